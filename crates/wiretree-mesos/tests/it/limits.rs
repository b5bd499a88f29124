use wiretree::prelude::*;
use wiretree_mesos::limits::{self, Subject, Violation};
use wiretree_mesos::{Resource, ResourceStatistics, ResourceUsage, Resources};

use crate::{all, disk, parse};

const MIB: u64 = 1 << 20;

fn snapshot(allocated: &[Resource], statistics: &str) -> ResourceUsage {
    let statistics: ResourceStatistics = wiretree::text::parse(format!("timestamp: 0 {statistics}")).unwrap();
    let mut usage = ResourceUsage::builder();
    let executor = usage.executors_mut().push_default().add_all_allocated(allocated).set_statistics(statistics);
    executor.executor_info_mut().executor_id_mut().set_value("e");
    usage.build_partial()
}

fn violation(allocated: &Resources, statistics: &str) -> Option<Violation> {
    limits::violations(&snapshot(&allocated.to_messages(), statistics)).unwrap().pop()
}

fn exceeded(allocated: &Resources, statistics: &str) -> Resources {
    violation(allocated, statistics).map(|violation| violation.resources()).unwrap_or_default()
}

#[test]
fn the_sample_breaks_a_limit_that_spans_two_roles() {
    let usage = ResourceUsage::parse_slice(include_bytes!("../../samples/usage.binpb")).unwrap();
    assert_eq!(usage, wiretree::text::parse(include_str!("../../samples/usage.txtpb")).unwrap());
    let violations = limits::violations(&usage).unwrap();
    assert_eq!(violations.len(), 1);
    assert_eq!(violations[0].limitation().resources(), parse("mem(*):16;mem(web):48").to_messages());
}

#[test]
fn reaching_the_limit_is_allowed() {
    let allocated = parse("cpus:1;mem(*):16;mem(role):32");
    assert_eq!(violation(&allocated, &format!("mem_rss_bytes: {}", 48 * MIB)), None);
    assert_eq!(exceeded(&allocated, &format!("mem_rss_bytes: {}", 48 * MIB + 1)), parse("mem(*):16;mem(role):32"));
}

#[test]
fn a_cgroups_total_counts_without_its_page_cache() {
    let used = |figures: &[(&str, u64)]| {
        let statistics =
            String::from_iter(figures.iter().map(|(name, mib)| format!("mem_{name}_bytes: {} ", mib * MIB)));
        limits::gauges(&snapshot(&[], &statistics).executors()[0]).unwrap()[0].used_bytes / MIB
    };
    assert_eq!(used(&[("rss", 10), ("total", 70)]), 70);
    assert_eq!(used(&[("rss", 10), ("total", 512), ("cache", 500)]), 12);
    assert_eq!(used(&[("rss", 10), ("total", 512), ("file", 500)]), 12);
    assert_eq!(used(&[("rss", 10), ("total", 400), ("cache", 500)]), 10);
    assert_eq!(used(&[("rss", 10), ("total", 512), ("cache", 500), ("unevictable", 90)]), 90);
}

#[test]
fn no_limit_on_memory_is_below_32_mib() {
    for (allocated, stated, limit) in [("mem(r):8", 0, "mem(r):8;mem:24"), ("", 16 * MIB, "mem:32")] {
        let using = |bytes| format!("mem_rss_bytes: {bytes} mem_limit_bytes: {stated}");
        assert_eq!(violation(&parse(allocated), &using(32 * MIB)), None);
        assert_eq!(exceeded(&parse(allocated), &using(32 * MIB + 1)), parse(limit));
    }
}

#[test]
fn the_fraction_of_a_mib_is_dropped() {
    let violation = violation(&parse("mem(r):64.5"), &format!("mem_rss_bytes: {}", 64 * MIB + 1)).unwrap();
    assert_eq!((violation.exceeded[0].limit_bytes, violation.resources()), (Some(64 * MIB), parse("mem(r):64.5")));
    assert_eq!(violation.exceeded[0].subject.reason(), "REASON_CONTAINER_LIMITATION_MEMORY");
}

#[test]
fn a_stated_limit_overrules_the_allocation() {
    let using = |used, limit| format!("mem_rss_bytes: {} mem_limit_bytes: {}", used * MIB, limit * MIB);
    assert_eq!(violation(&parse("mem(r):64"), &using(100, 128)), None);
    assert_eq!(exceeded(&parse("mem(r):64"), &using(200, 100)), parse("mem(r):64;mem:36"));
    assert_eq!(exceeded(&parse("mem(r):64"), &using(40, 32)), parse("mem:32"));
    assert_eq!(exceeded(&parse(""), &using(40, 32)), parse("mem:32"));
}

#[test]
fn without_a_figure_or_a_limit_there_is_no_violation() {
    assert_eq!(violation(&parse("mem:1;disk:1"), ""), None);
    assert_eq!(violation(&parse("cpus:1"), "mem_rss_bytes: 99999999 disk_used_bytes: 99999999"), None);
}

#[test]
fn memory_and_disk_share_one_limitation() {
    let allocated = parse("cpus:1;mem:32;disk:1;disk(r):1");
    let both = exceeded(&allocated, &format!("mem_rss_bytes: {0} disk_used_bytes: {0}", 33 * MIB));
    assert_eq!(both, parse("mem:32;disk:1;disk(r):1"));
}

#[test]
fn a_volume_has_a_quota_of_its_own() {
    let volume = all(&[&disk(8, "role: 'r' disk { persistence { id: 'v' } }")]);
    let allocated = parse("disk:2") + &volume;
    let using = |sandbox, volume| {
        format!(
            "disk_used_bytes: {} disk_statistics {{ persistence {{ id: 'v' }} used_bytes: {} }}",
            sandbox * MIB,
            volume * MIB
        )
    };
    assert_eq!(exceeded(&allocated, &using(3, 8)), parse("disk:2"));
    assert_eq!(exceeded(&allocated, &using(2, 9)), volume);
    assert_eq!(violation(&allocated, &using(2, 9)).unwrap().exceeded[0].subject, Subject::Volume("v".into()));
}

#[test]
fn a_mount_disk_is_never_over() {
    let mount = all(&[&disk(1, "disk { source { type: MOUNT } }")]);
    assert_eq!(violation(&mount, &format!("disk_limit_bytes: {MIB} disk_used_bytes: {}", 2 * MIB)), None);
    let volume = "disk_statistics { source { type: MOUNT } persistence { id: 'v' } limit_bytes: 1 used_bytes: 2 }";
    assert_eq!(violation(&parse(""), volume), None);
}

#[test]
fn an_invalid_allocation_is_an_error_that_names_the_executor() {
    let error = limits::violations(&snapshot(&[disk(1, "shared {}")], "")).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#""disk<SHARED>:1": only a persistent volume can be shared (allocated to executor "e")"#
    );
}
