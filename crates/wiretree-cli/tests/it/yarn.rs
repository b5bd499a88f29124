use expect_test::expect;
use wiretree::prelude::*;
use wiretree_yarn::Heartbeat;

use crate::sandbox::Sandbox;

const SAMPLE: &str = include_str!("../../../wiretree-yarn/samples/heartbeats.jsonl");

/// A heartbeat that asks for `count` containers under request id 7.
fn asking(rm_id: &str, count: u32) -> String {
    let ask = serde_json::json!({
        "priority": {}, "capability": {}, "resource_name": "*", "num_containers": count, "allocation_request_id": 7,
    });
    let heartbeat = serde_json::json!({"rm_id": rm_id, "received_ms": 20, "request": {"ask": [ask]}, "response": {}});
    format!("{heartbeat}\n")
}

#[test]
fn the_table() {
    Sandbox::new().write("log.jsonl", SAMPLE).run("yarn metrics log.jsonl").shows(expect![[r#"
        RM    TYPE           PENDING  REQUESTED  FULFILLED      P50       P75       P90       P95       P99
        East  Guaranteed           1          4          3  1022 ms  94025 ms  94025 ms  94025 ms  94025 ms
        West  Opportunistic        0          2          2    41 ms   1038 ms   1038 ms   1038 ms   1038 ms
        West  Promote              0          -          1  1044 ms   1044 ms   1044 ms   1044 ms   1044 ms

        RM    SUCCESSES  FAILURES  FAILOVERS    P50    P75     P90     P95     P99
        East          3         0          1  22 ms  25 ms   25 ms   25 ms   25 ms
        West          3         1          0  41 ms  44 ms  900 ms  900 ms  900 ms
    "#]]);
}

#[test]
fn json_has_hadoops_names() {
    Sandbox::new().run_with_stdin("yarn metrics - --json", asking("Sc2", 3)).shows(expect![[r#"
        {"GPendingSc2":3,"GRequestedOpsSc2":3,"HeartbeatLatencySc250thPercentileLatency":20,"HeartbeatLatencySc275thPercentileLatency":20,"HeartbeatLatencySc290thPercentileLatency":20,"HeartbeatLatencySc295thPercentileLatency":20,"HeartbeatLatencySc299thPercentileLatency":20,"HeartbeatLatencySc2NumOps":1,"HeartbeatSuccessSc2":1}
    "#]]);
}

#[test]
fn an_id_stays_a_label_value() {
    let log = asking("a\"} 1\nup{b=\"\\", 3);
    Sandbox::new().run_with_stdin("yarn metrics - --prometheus", log).shows(expect![[r##"
        # HELP yarn_relayer_heartbeat_latency_seconds Length of calls (HeartbeatLatency).
        # TYPE yarn_relayer_heartbeat_latency_seconds summary
        yarn_relayer_heartbeat_latency_seconds{rm_id="a\"} 1\nup{b=\"\\",quantile="0.5"} 0.02
        yarn_relayer_heartbeat_latency_seconds{rm_id="a\"} 1\nup{b=\"\\",quantile="0.75"} 0.02
        yarn_relayer_heartbeat_latency_seconds{rm_id="a\"} 1\nup{b=\"\\",quantile="0.9"} 0.02
        yarn_relayer_heartbeat_latency_seconds{rm_id="a\"} 1\nup{b=\"\\",quantile="0.95"} 0.02
        yarn_relayer_heartbeat_latency_seconds{rm_id="a\"} 1\nup{b=\"\\",quantile="0.99"} 0.02
        yarn_relayer_heartbeat_latency_seconds_sum{rm_id="a\"} 1\nup{b=\"\\"} 0.02
        yarn_relayer_heartbeat_latency_seconds_count{rm_id="a\"} 1\nup{b=\"\\"} 1
        # HELP yarn_relayer_heartbeat_success_total Calls answered (HeartbeatSuccess).
        # TYPE yarn_relayer_heartbeat_success_total counter
        yarn_relayer_heartbeat_success_total{rm_id="a\"} 1\nup{b=\"\\"} 1
        # HELP yarn_relayer_pending Containers or updates outstanding (Pending).
        # TYPE yarn_relayer_pending gauge
        yarn_relayer_pending{rm_id="a\"} 1\nup{b=\"\\",request_type="Guaranteed"} 3
        # HELP yarn_relayer_requested_ops_total Containers asked for (RequestedOps).
        # TYPE yarn_relayer_requested_ops_total counter
        yarn_relayer_requested_ops_total{rm_id="a\"} 1\nup{b=\"\\",request_type="Guaranteed"} 3
    "##]]);
}

#[test]
fn delimited_records_give_the_same_as_json_lines() {
    let mut stream = Vec::new();
    for line in SAMPLE.lines() {
        wiretree::json::parse::<Heartbeat>(line).unwrap().write_delimited_to(&mut stream).unwrap();
    }
    let run = |log: &[u8]| Sandbox::new().run_with_stdin("yarn metrics - --prometheus", log).text();
    assert_eq!(run(&stream), run(SAMPLE.as_bytes()));
}

#[test]
fn a_refused_record_is_named_and_can_be_passed() {
    let sandbox = Sandbox::new();
    sandbox.write("log.jsonl", [asking("a", 1), asking("a", 2), asking("b", 5), "{}".into()].concat());
    sandbox.run("yarn metrics log.jsonl").shows(expect![[r#"
        --- stderr
        error: log.jsonl: record 1: request: ask[0]: request id 7 goes from 1 to 2 containers; only id 0 may ask for more (an ask without an id has id -1)
        --- status 2
    "#]]);
    sandbox.run("yarn metrics log.jsonl --keep-going").shows(expect![[r#"
        RM  TYPE        PENDING  REQUESTED  FULFILLED  P50  P75  P90  P95  P99
        a   Guaranteed        1          1          -    -    -    -    -    -
        b   Guaranteed        5          5          -    -    -    -    -    -

        RM  SUCCESSES  FAILURES  FAILOVERS    P50    P75    P90    P95    P99
        a           1         0          0  20 ms  20 ms  20 ms  20 ms  20 ms
        b           1         0          0  20 ms  20 ms  20 ms  20 ms  20 ms
        --- stderr
        warning: log.jsonl: record 1: request: ask[0]: request id 7 goes from 1 to 2 containers; only id 0 may ask for more (an ask without an id has id -1)
        warning: log.jsonl: 1 call without an answer; only what was asked for is counted
        warning: log.jsonl: 1 record without rm_id, counted as a resource manager apart
    "#]]);
}

#[test]
fn unreadable_logs_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run_with_stdin("yarn metrics -", "{}\n{\"rm\": \"a\"}\n").shows(expect![[r#"
        --- stderr
        error: standard input: record 1, line 2, column 2: expected a field of wiretree.yarn.Heartbeat, found `rm`
        --- status 2
    "#]]);
    sandbox.run_with_stdin("yarn metrics -", "[{}]").shows(expect![[r#"
        --- stderr
        error: standard input: no record has a request, a response or a failure; is this a log of heartbeats?
        --- status 2
    "#]]);
    // A failure that this version does not know must not pass for a success.
    sandbox.run_with_stdin("yarn metrics -", b"\x04\x18\x01\x30\x09").shows(expect![[r#"
        --- stderr
        error: standard input: record 0: the failure is neither NOT_REGISTERED nor OTHER
        --- status 2
    "#]]);
}

#[test]
fn records_of_another_type_are_refused() {
    Sandbox::new().write("orders.bin", crate::shop::orders(1..3)).run("yarn metrics orders.bin").shows(expect![[r#"
        --- stderr
        warning: orders.bin: the first record is mostly unknown fields for wiretree.yarn.Heartbeat (100% of its bytes); is that the right type?
        error: orders.bin: no record has a request, a response or a failure; is this a log of heartbeats?
        --- status 2
    "#]]);
}
