use expect_test::expect;
use wiretree::prelude::*;
use wiretree_mesos::ResourceUsage;

use crate::sandbox::Sandbox;

const MONITOR_REPLY: &str = include_str!("../../../wiretree-mesos/samples/monitor-statistics.json");
const SNAPSHOT: &[u8] = include_bytes!("../../../wiretree-mesos/samples/usage.binpb");

#[test]
fn resources_are_computed_from_left_to_right() {
    let run = |arguments: &str| Sandbox::new().run(&format!("mesos resources {arguments}")).text();
    assert_eq!(run("'mem(*):1;mem(role):2'"), "mem:1; mem(reservations: [(STATIC,role)]):2\n");
    assert_eq!(run("cpus:1 --minus cpus:2 --plus cpus:3"), "cpus:3\n");
    assert_eq!(run("cpus:1 --plus cpus:3 --minus cpus:2 --minus cpus:2"), "{}\n");
    assert_eq!(run("'mem:1;mem(*):2' --default-role r --summary"), "cpus:0; disk:0; gpus:0; mem:3\n");
    assert_eq!(run("'a\x1b[0m:1'"), "a\\u001b[0m:1\n");
}

#[test]
fn resources_as_json_parse_back() {
    let sandbox = Sandbox::new();
    let json = sandbox.run("mesos resources 'mem(web):0.5;ports:[1-2]' --json").text();
    sandbox.run(&format!("mesos resources '{json}'")).shows(expect![[r#"
        mem(reservations: [(STATIC,web)]):0.5; ports:[1-2]
    "#]]);
    sandbox.run(&format!("mesos resources '{json}' --summary --json")).shows(expect![[r#"
        {"cpus":0.0,"disk":0.0,"gpus":0.0,"mem":0.5,"ports":"[1-2]"}
    "#]]);
}

#[test]
fn contains_says_what_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.run("mesos resources 'cpus:2;ports:[1-9]' --contains cpus:2").shows(expect![[r#"
        cpus:2; ports:[1-9]
    "#]]);
    sandbox.run("mesos resources 'cpus:2;ports:[1-9]' --contains 'cpus:1;ports:[8-12]'").shows(expect![[r#"
        cpus:2; ports:[1-9]
        --- stderr
        missing: ports:[10-12]
        --- status 1
    "#]]);
}

#[test]
fn bad_resources_are_refused_and_doubtful_ones_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.run("mesos resources cpus:1 --plus 'cpus:1;mem:2GB'").shows(expect![[r#"
        --- stderr
        error: bad resources in --plus: "mem:2GB": "2GB" is not a number, [ranges] or a {set}; write MiB, without a unit
        --- status 2
    "#]]);
    sandbox.run("mesos resources cpus:1 --default-role a//b").shows(expect![[r#"
        --- stderr
        error: bad --default-role: "a//b": the role "a//b" is empty or has an empty part
        --- status 2
    "#]]);
    let json = r#"[{"name": "cpus", "type": "SCALAR", "scalar": {"value": 1}, "revocable": {}, "rol": "web"}]"#;
    sandbox.run(&format!("mesos resources '{json}'")).shows(expect![[r#"
        cpus{REV}:1
        --- stderr
        warning: TEXT: ignored, as Mesos would: line 1, column 78: [0]: expected a field of mesos.Resource, found `rol`
    "#]]);
    sandbox.run(&format!("mesos resources '{json}' --agent-flag")).shows(expect![[r#"
        --- stderr
        error: bad resources in TEXT: "cpus{REV}:1": a revocable resource can only be created in a running cluster
        --- status 2
    "#]]);
}

#[test]
fn limits_reads_an_agents_reply() {
    let sandbox = Sandbox::new();
    sandbox.run_with_stdin("mesos limits -", MONITOR_REPLY).shows(expect![[r#"
        cache.1 of marathon is over its limit
          memory: 200.0 MiB used of 64.0 MiB, 136.0 MiB over
          limitation: mem:64
        etl.7 of chronos is over its limit
          disk: 1.5 GiB used of 1.0 GiB, 512.0 MiB over
          limitation: disk:1024
        --- status 1
    "#]]);
    sandbox.run_with_stdin("mesos limits - --json", MONITOR_REPLY).shows(expect![[r#"
        {"container_id":"","exceeded":[{"limit_bytes":67108864,"reason":"REASON_CONTAINER_LIMITATION_MEMORY","resource":"mem","used_bytes":209715200,"volume":null}],"executor_id":"cache.1","framework_id":"marathon","limitation":{"resources":[{"name":"mem","scalar":{"value":64.0},"type":"SCALAR"}]},"record":0,"timestamp":1767225600.25}
        {"container_id":"","exceeded":[{"limit_bytes":1073741824,"reason":"REASON_CONTAINER_LIMITATION_DISK","resource":"disk","used_bytes":1610612736,"volume":null}],"executor_id":"etl.7","framework_id":"chronos","limitation":{"resources":[{"name":"disk","scalar":{"value":1024.0},"type":"SCALAR"}]},"record":0,"timestamp":1767225600.25}
        --- status 1
    "#]]);
    let unmeasured = r#"[{"executor_id": "new", "statistics": {"timestamp": 1, "memRssBytes": 1}}]"#;
    sandbox.run_with_stdin("mesos limits -", unmeasured).shows(expect![[r#"
        --- stderr
        warning: standard input: "new" was not checked: it has no memory or disk figure with a limit
        error: standard input: nothing was checked: no executor has a memory or disk figure with a limit
        --- status 2
    "#]]);
}

#[test]
fn limits_gives_the_same_answer_for_every_form_of_a_snapshot() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_with_stdin("mesos limits -", SNAPSHOT);
    expected.shows(expect![[r#"
        cache.1 is over its limit
          memory: 200.0 MiB used of 64.0 MiB, 136.0 MiB over
          limitation: mem:16; mem(reservations: [(STATIC,web)]):48
        --- status 1
    "#]]);

    let usage = ResourceUsage::parse_slice(SNAPSHOT).unwrap();
    let line = wiretree::json::to_string(&usage).unwrap();
    let pretty = wiretree::json::to_string_with(&usage, &wiretree::json::Options::new().pretty(true)).unwrap();
    let (mut delimited, mut recordio) = (Vec::new(), Vec::new());
    usage.write_delimited_to(&mut delimited).unwrap();
    wiretree_mesos::recordio::write(&mut recordio, SNAPSHOT).unwrap();
    for (flags, input) in [
        ("", delimited.repeat(3)),
        ("", format!("\u{feff}{line}\r\n{line}\r\n").into()),
        ("", format!("\n[{line},\n{line}]").into()),
        ("", format!("\n{pretty}").into()),
        ("", pretty.into()),
        ("--framing recordio", recordio),
    ] {
        assert_eq!(sandbox.run_with_stdin(&format!("mesos limits - {flags}"), input).to_string(), expected.to_string());
    }
}

#[test]
fn a_record_whose_length_looks_like_json_is_still_binary() {
    let mut first_bytes = Vec::new();
    for padding in 0..40 {
        let mut usage = ResourceUsage::parse_slice(SNAPSHOT).unwrap().to_builder();
        usage.clear_total().executors_mut()[0].executor_info_mut().set_name("x".repeat(padding));
        usage.executors_mut()[0].allocated_mut().remove(0);
        let mut stream = Vec::new();
        usage.write_delimited_to(&mut stream).unwrap();
        if matches!(stream[0], b'[' | b'{') {
            first_bytes.push(stream[0]);
            assert_eq!(Sandbox::new().run_with_stdin("mesos limits -", stream).status, 1);
        }
    }
    assert_eq!(first_bytes, b"[{");
}

#[test]
fn limits_fails_when_it_checked_nothing() {
    for input in ["", "[]", "{}\n", r#"[{"executor_id": "new"}]"#] {
        let run = Sandbox::new().run_with_stdin("mesos limits -", input);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains("nothing was checked"), "{run}");
    }
}

#[test]
fn limits_reads_replies_that_were_appended_to_one_file() {
    let reply = |mib: u64| {
        let statistics = format!(r#"{{"timestamp": 1, "mem_limit_bytes": 67108864, "mem_rss_bytes": {}}}"#, mib << 20);
        format!(r#"[{{"container_id": "c-1", "statistics": {statistics}}}]"#)
    };
    let polls = format!("{}\n{}{}\n", reply(1), reply(2), reply(65));
    Sandbox::new().run_with_stdin("mesos limits -", polls).shows(expect![[r#"
        c-1 is over its limit, from record 2
          memory: 65.0 MiB used of 64.0 MiB, 1.0 MiB over
          limitation: mem:64
        --- status 1
    "#]]);
}

#[test]
fn limits_names_a_bad_record() {
    let executor = r#""executor_info": {"executor_id": {"value": "e"}}, "container_id": {"value": "c"}"#;
    let negative = r#""allocated": [{"name": "mem", "type": "SCALAR", "scalar": {"value": -1}}]"#;
    let sandbox = Sandbox::new();
    sandbox.write("bad.jsonl", format!("{{}}\n{{\"executors\": [{{{executor}, {negative}}}]}}\n"));
    sandbox.run("mesos limits bad.jsonl").shows(expect![[r#"
        --- stderr
        error: bad.jsonl: record 1: "mem:-1": the amount is negative (allocated to executor "e")
        --- status 2
    "#]]);
    sandbox.run_with_stdin("mesos limits -", b"\x00\x09\x12").shows(expect![[r#"
        --- stderr
        error: standard input: record 1, at byte 1: the input ends 8 bytes early
        --- status 2
    "#]]);
    sandbox.run_with_stdin("mesos limits -", "[{\"executor_id\": \"a\"},\n{\"statistics\": {}}]").shows(expect![[r#"
        --- stderr
        error: standard input: line 2, column 17: [1].statistics: missing required field `timestamp` of mesos.ResourceStatistics
        --- status 2
    "#]]);
}

#[cfg(target_os = "linux")]
mod usage {
    use super::*;

    #[test]
    fn a_process_that_holds_200_mib_against_64_is_reported() {
        let held = std::hint::black_box(vec![1_u8; 200 << 20]);
        let (sandbox, pid) = (Sandbox::new(), std::process::id());
        let table = sandbox.run(&format!("mesos usage --pid {pid} --allocated mem:64 -o usage.bin")).text();
        drop(held);
        assert!(table.contains("64.0 MiB") && table.ends_with("over its limit\n"), "{table}");

        let limits = sandbox.run("mesos limits usage.bin --json");
        let report: serde_json::Value = serde_json::from_slice(&limits.stdout).unwrap();
        assert_eq!((limits.status, &report["executor_id"]), (1, &format!("pid-{pid}").into()));
        assert!(report["exceeded"][0]["used_bytes"].as_u64() >= Some(200 << 20));
        assert_eq!(report["limitation"]["resources"][0]["scalar"]["value"].as_f64(), Some(64.0));
    }

    fn with_cgroups() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("web/cpu.stat", "user_usec 5\nsystem_usec 1\n").write("web/memory.current", "104857600\n");
        sandbox.write("idle/cpu.stat", "user_usec 5\nsystem_usec 1\n");
        sandbox
    }

    #[test]
    fn the_table_shows_use_against_allocation() {
        let arguments = "--cgroup web --allocated 'cpus:0.5;mem:32;mem(r):32' --cgroup idle --allocated 'mem:8;disk:1'";
        with_cgroups().run(&format!("mesos usage {arguments}")).shows(expect![[r#"
            EXECUTOR     NAME  RESOURCE       USED  ALLOCATED  SHARE
            cgroup-web   web   cpus           0.00       0.50     0%
                               mem       100.0 MiB   64.0 MiB   156%  over its limit
            cgroup-idle  idle  cpus           0.00          -      -
                               mem               -    8.0 MiB      -
                               disk              -    1.0 MiB      -
        "#]]);
    }

    #[test]
    fn limits_reads_the_output_under_any_name() {
        let sandbox = with_cgroups();
        for name in ["usage", "usage.bin", "usage.json", "usage.jsonl"] {
            sandbox
                .run(&format!("mesos usage --cgroup web --allocated mem:64 --every 0s --count 2 --json -o {name}"))
                .text();
            assert_eq!(sandbox.run(&format!("mesos limits {name}")).status, 1, "{name}");
        }
    }

    #[test]
    fn executors_keep_the_order_of_their_flags() {
        let pid = std::process::id();
        let sources =
            format!("--cgroup web --pid {pid} --cgroup idle --allocated mem:1 --allocated mem:2 --allocated mem:3");
        let json = with_cgroups()
            .run(&format!("mesos usage {sources} --limits mem:9 --total cpus:7 --every 1ms --count 3 --json"));
        let snapshots =
            Vec::from_iter(json.text().lines().map(|line| wiretree::json::parse::<ResourceUsage>(line).unwrap()));
        assert_eq!((snapshots.len(), snapshots[2].total()[0].to_string()), (3, "cpus:7".into()));
        let described = Vec::from_iter(snapshots[2].executors().iter().map(|executor| {
            let id = executor.executor_info().executor_id().value();
            format!("{id} {} {}", executor.allocated()[0], executor.statistics().mem_limit_bytes() >> 20)
        }));
        assert_eq!(described, ["cgroup-web mem:1 9", &format!("pid-{pid} mem:2 9"), "cgroup-idle mem:3 9"]);
    }

    #[test]
    fn sampling_without_a_count_ends_with_the_last_executor() {
        use std::io::{BufRead, BufReader};
        use std::process::Stdio;

        let sandbox = with_cgroups();
        let mut command = sandbox.command("mesos usage --cgroup idle --allocated mem:1 --every 5ms --json");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().contains("statistics"));
        std::fs::remove_dir_all(sandbox.path("idle")).unwrap();
        assert!(!lines.last().unwrap().contains("statistics"));
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.starts_with(b"warning: cgroup-idle has ended"));
    }

    #[test]
    fn mistakes_are_refused_before_anything_is_written() {
        let sandbox = with_cgroups();
        let refusals = [
            "--pid 2147483647",
            "--cgroup .",
            "--cgroup web --sandbox absent",
            "--cgroup web --allocated mem:2",
            "--cgroup web --limits disk:1",
        ]
        .map(|arguments| sandbox.run(&format!("mesos usage --allocated mem:1 -o out {arguments}")).to_string());
        expect![[r#"
            --- stderr
            error: there is no process 2147483647
            --- status 2
            --- stderr
            error: . is not a cgroup v2 folder
            --- status 2
            --- stderr
            error: cannot read absent: No such file or directory (os error 2)
            --- status 2
            --- stderr
            error: --allocated is given 2 times for 1 executor; give it once, or once for each
            --- status 2
            --- stderr
            error: --limits takes cpus and mem, not disk:1
            --- status 2
        "#]]
        .assert_eq(&refusals.concat());
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn one_name_cannot_gain_a_second_type() {
    Sandbox::new().run("mesos resources a:1 --plus 'a:[1-2]' --summary").shows(expect![[r#"
        --- stderr
        error: bad --plus: "a" is RANGES here, but SCALAR earlier
        --- status 2
    "#]]);
}

#[cfg(target_os = "linux")]
#[test]
fn usage_writes_the_format_that_the_name_promises() {
    let sandbox = Sandbox::new();
    sandbox.write("web/memory.current", "104857600\n");
    for name in ["u.bin", "u.jsonl", "u.txtpb", "u.tfrecord.gz"] {
        sandbox.run(&format!("mesos usage --cgroup web --allocated mem:64 --json -o {name}")).bytes();
        assert_eq!(sandbox.run(&format!("mesos limits {name}")).status, 1, "{name}");
    }
}
