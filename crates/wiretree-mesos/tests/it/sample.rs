//! Sampling real child processes, and folders laid out like cgroups.

use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;
use wiretree::prelude::*;
use wiretree_mesos::sample::{self, Sampler, Source, Workload};
use wiretree_mesos::{ResourceStatistics, Resources, limits};

use crate::{all, disk, parse};

const MIB: u64 = 1 << 20;

/// A shell that has run `script` up to its first line of output. It ends when its input is closed.
struct Shell(Child);

impl Shell {
    fn start(script: &str) -> Self {
        let mut child =
            Command::new("sh").args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        Self(child)
    }

    fn workload(&self, allocated: &str) -> Workload {
        Workload::new(Source::ProcessTree(self.0.id()), parse(allocated))
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

fn sampler(workload: Workload) -> io::Result<Sampler> {
    let mut sampler = Sampler::new(parse("cpus:4;mem:1024"));
    sampler.add(workload)?;
    Ok(sampler)
}

fn statistics(sampler: &Sampler) -> Option<ResourceStatistics> {
    sampler.snapshot().unwrap().executors()[0].statistics_opt().cloned()
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn cgroup(folder: &Path, allocated: &str) -> Workload {
    Workload::new(Source::Cgroup(folder.into()), parse(allocated))
}

#[test]
fn a_grandchilds_memory_and_time_count() {
    let grandchild = r"held=$(head -c 40000000 /dev/zero | tr \\0 x); echo ready; read line";
    let tree = Shell::start(&format!("( ( {grandchild} ); true ); true"));
    let idle = Shell::start("echo ready; read line");
    let mut sampler = sampler(tree.workload("cpus:0.5;mem(*):16;mem(web):16").id("tree")).unwrap();
    sampler.add(idle.workload("mem:16")).unwrap();

    let usage = sampler.snapshot().unwrap();
    assert!(usage.is_initialized());
    assert_eq!(Resources::from_messages(usage.total()), Ok(parse("cpus:4;mem:1024")));
    let statistics = usage.executors()[0].statistics();
    assert!(statistics.mem_rss_bytes() > 40_000_000);
    assert!(statistics.cpus_user_time_secs() + statistics.cpus_system_time_secs() > 0.0);
    assert_eq!((statistics.cpus_soft_limit(), statistics.mem_limit_bytes()), (0.5, 32 * MIB));
    assert_eq!(usage.executors()[1].executor_info().executor_id().value(), format!("pid-{}", idle.0.id()));

    let violations = limits::violations(&usage).unwrap();
    assert_eq!(violations.len(), 1);
    assert_eq!(violations[0].executor.executor_info().executor_id().value(), "tree");
    assert_eq!(violations[0].resources(), parse("mem(*):16;mem(web):16"));
}

#[test]
fn a_process_that_has_exited_has_no_statistics() {
    let mut shell = Shell::start("echo ready; read line");
    let sampler = sampler(shell.workload("mem:1")).unwrap();
    assert!(statistics(&sampler).is_some());

    // Not yet waited for, it lingers as a zombie.
    drop(shell.0.stdin.take());
    let deadline = Instant::now() + Duration::from_secs(30);
    while statistics(&sampler).is_some() {
        assert!(Instant::now() < deadline, "a zombie still has statistics");
        thread::sleep(Duration::from_millis(5));
    }
    drop(shell);
    assert_eq!(statistics(&sampler), None);
}

#[test]
fn children_that_come_and_go_are_no_error() {
    let shell =
        Shell::start("(i=0; while [ $i -lt 1500 ]; do (:); i=$((i+1)); done) & echo ready; read line; kill $! 2>&-");
    let sampler = sampler(shell.workload("mem:64")).unwrap();
    for _ in 0..40 {
        assert!(statistics(&sampler).unwrap().mem_rss_bytes() > 0);
    }
}

#[test]
fn what_does_not_exist_at_the_start_is_an_error() {
    for pid in [0, i32::MAX as u32, u32::MAX] {
        let error = sampler(Workload::new(Source::ProcessTree(pid), parse(""))).unwrap_err();
        assert_eq!(error.to_string(), format!("there is no process {pid}"));
    }
    let refusal = |folder: &Path| sampler(cgroup(folder, "")).unwrap_err();
    assert_eq!(refusal(&folder(&[]).path().join("absent")).kind(), ErrorKind::NotFound);
    assert!(refusal(folder(&[]).path()).to_string().ends_with("is not a cgroup v2 folder"));
    assert!(refusal(folder(&[("tasks", ""), ("memory.stat", "")]).path()).to_string().contains("version 1"));
}

#[test]
fn a_thread_is_not_taken_for_its_process() {
    let thread_id =
        || fs::read_link("/proc/thread-self").unwrap().file_name().unwrap().to_str().unwrap().parse().unwrap();
    let refusal =
        thread::spawn(move || sampler(Workload::new(Source::ProcessTree(thread_id()), parse(""))).unwrap_err());
    assert!(refusal.join().unwrap().to_string().ends_with(&format!("its process is {}", std::process::id())));
}

#[test]
fn every_counter_of_a_cgroup_reaches_its_field() {
    let folder = folder(&[
        (
            "cpu.stat",
            "usage_usec 9\nuser_usec 1500000\nsystem_usec 250000\nnr_periods 40\nnr_throttled 3\nthrottled_usec 125000\n",
        ),
        ("cpu.max", "50000 100000\n"),
        ("memory.current", "900\n"),
        ("memory.stat", "anon 500\nfile 300\nkernel 100\nfile_mapped 20\nunevictable 4\n"),
        ("cgroup.procs", ""),
        ("cgroup.threads", ""),
        ("leaf/cgroup.procs", "10\n11\n"),
        ("leaf/cgroup.threads", "10\n11\n12\n"),
    ]);
    let expected = "timestamp: 0 cpus_user_time_secs: 1.5 cpus_system_time_secs: 0.25 cpus_nr_periods: 40
        cpus_nr_throttled: 3 cpus_throttled_time_secs: 0.125 cpus_limit: 0.5 cpus_soft_limit: 0.5
        mem_total_bytes: 900 mem_rss_bytes: 500 mem_anon_bytes: 500 mem_file_bytes: 300 mem_cache_bytes: 300
        mem_mapped_file_bytes: 20 mem_unevictable_bytes: 4 mem_limit_bytes: 1048576 mem_soft_limit_bytes: 1048576
        processes: 2 threads: 3";
    let measured = statistics(&sampler(cgroup(folder.path(), "cpus:0.5;mem:1")).unwrap()).unwrap();
    assert!(measured.timestamp() > 1.7e9);
    assert_eq!(measured.to_builder().set_timestamp(0.0).build_partial(), wiretree::text::parse(expected).unwrap());
}

#[test]
fn a_missing_controller_leaves_its_fields_unset_and_a_removed_cgroup_all() {
    let folder = folder(&[("cpu.stat", "user_usec 2000000\nsystem_usec 0\n"), ("cpu.max", "max 100000\n")]);
    let sampler = sampler(cgroup(folder.path(), "cpus:1")).unwrap();
    let measured = statistics(&sampler).unwrap();
    assert_eq!(measured.cpus_user_time_secs(), 2.0);
    assert!(!measured.has_mem_total_bytes() && !measured.has_cpus_nr_periods() && !measured.has_cpus_limit());
    drop(folder);
    assert_eq!(statistics(&sampler), None);
}

#[test]
fn a_garbled_counter_is_an_error_that_names_its_file() {
    let folder = folder(&[("memory.stat", "anon lots\n")]);
    let error = sampler(cgroup(folder.path(), "")).unwrap().snapshot().unwrap_err().to_string();
    assert!(error.ends_with("memory.stat: expected a whole number in \"anon lots\""), "{error}");
}

#[test]
fn declared_limits_overrule_the_allocation() {
    let folder = folder(&[("cpu.stat", "")]);
    let workload = cgroup(folder.path(), "cpus:1;mem:64").mem_limit(128.0).cpus_limit(f64::INFINITY);
    let measured = statistics(&sampler(workload).unwrap()).unwrap();
    assert_eq!((measured.mem_soft_limit_bytes(), measured.mem_limit_bytes()), (64 * MIB, 128 * MIB));
    assert_eq!(measured.cpus_limit_opt(), sample::host_resources().unwrap().scalar("cpus"));
}

#[test]
fn a_sandbox_is_measured_as_du_measures_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = String::from_iter((0..3 * MIB).map(|_| rng.alphanumeric()));
    let (group, sandbox) = (folder(&[("cpu.stat", "")]), folder(&[("logs/out", &noise)]));
    let path = |name| sandbox.path().join(name);
    fs::hard_link(path("logs/out"), path("again")).unwrap();
    std::os::unix::fs::symlink(path("logs"), path("link")).unwrap();
    fs::File::create(path("hole")).unwrap().set_len(100 * MIB).unwrap();

    let usage = sampler(cgroup(group.path(), "disk(r):1").sandbox(sandbox.path())).unwrap().snapshot().unwrap();
    let used = usage.executors()[0].statistics().disk_used_bytes();
    assert!((2 * MIB..4 * MIB).contains(&used), "{used}");
    assert_eq!(limits::violations(&usage).unwrap()[0].resources(), parse("disk(r):1"));
}

#[test]
fn a_persistent_volume_counts_against_its_own_size_and_not_the_sandbox() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = String::from_iter((0..3 * MIB).map(|_| rng.alphanumeric()));
    let (group, sandbox) = (folder(&[("cpu.stat", "")]), folder(&[("db/data/blob", &noise)]));
    let mount = "role: 'r' disk { persistence { id: 'v' } volume { container_path: './db/data/' mode: RW } }";
    for (mib, is_over) in [(100, false), (1, true)] {
        let volume = all(&[&disk(mib, mount)]);
        let workload = Workload::new(Source::Cgroup(group.path().into()), parse("disk:1") + &volume);
        let usage = sampler(workload.sandbox(sandbox.path())).unwrap().snapshot().unwrap();
        let exceeded = limits::violations(&usage).unwrap().pop().map(|violation| violation.resources());
        assert_eq!(exceeded, is_over.then_some(volume));
    }
}

#[test]
fn an_emptied_cgroup_has_ended() {
    let folder = folder(&[("cpu.stat", "user_usec 1\n"), ("cgroup.events", "populated 1\nfrozen 0\n")]);
    let sampler = sampler(cgroup(folder.path(), "mem:64")).unwrap();
    assert!(statistics(&sampler).is_some());
    fs::write(folder.path().join("cgroup.events"), "populated 0\nfrozen 0\n").unwrap();
    assert_eq!(statistics(&sampler), None);
}

#[test]
fn shared_memory_is_no_cache() {
    for (shmem, violations) in [(0, 0), (100 * MIB, 1)] {
        let stat = format!("anon 0\nfile {}\nshmem {shmem}\n", 500 * MIB);
        let folder = folder(&[("memory.stat", &stat), ("memory.current", &(500 * MIB).to_string())]);
        let usage = sampler(cgroup(folder.path(), "mem:64")).unwrap().snapshot().unwrap();
        assert_eq!(limits::violations(&usage).unwrap().len(), violations);
    }
}

#[test]
fn the_rate_of_cpu_use_counts_children_that_have_exited() {
    let busy = "(i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done)";
    let mut command = Command::new("sh");
    command.args(["-c", &format!("read line; {busy}; echo done; read line")]);
    let mut shell = Shell(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let sampler = sampler(shell.workload("cpus:1")).unwrap();
    let before = sampler.sample().unwrap();
    io::Write::write_all(shell.0.stdin.as_mut().unwrap(), b"\n").unwrap();
    BufReader::new(shell.0.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(sampler.sample().unwrap().cpus_used_since(&before, 0) > Some(0.0));
}
