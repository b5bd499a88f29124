//! What users stored with an earlier release opens whole.

use std::fs;
use std::path::Path;

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::shop;

const ORDERS: [&str; 3] = [
    concat!(
        r#"{"id":"18446744073709551615","customer":{"fullName":"Zoë"},"items":[{"name":"tea","count":2,"price":3.5}],"#,
        r#""status":"PAID","labels":{"gift":"yes"},"receipt":"dG90YWz/","weights":[0.1,"NaN"],"#,
        r#""placedAt":"2026-01-02T03:04:05.600Z","extra":{"@type":"type.googleapis.com/shop.Item","name":"bow"},"#,
        r#""note":"a\n# record 7\r\n"}"#,
    ),
    "{}",
    r#"{"id":"3","discount":0,"card":"4242"}"#,
];

fn version_1() -> Sandbox {
    let sandbox = shop();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/v1")).unwrap().map(Result::unwrap) {
        sandbox.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn messages_in_every_format_and_framing() {
    let sandbox = version_1();
    for (file, records) in [
        ("order.binpb", 1),
        ("order.json", 1),
        ("order.txtpb", 1),
        ("orders.jsonl", 3),
        ("orders.txtpb", 3),
        ("orders.tfrecord", 3),
        ("orders.tfrecord.gz", 3),
        ("orders.tfrecord.zz", 3),
        ("orders.delimited --framing delimited", 3),
        ("orders.recordio --framing recordio", 3),
        ("orders.grpc --framing grpc", 3),
    ] {
        let json = sandbox.run(&format!("convert {file} --to json --compact $ORDER")).text();
        let values = |line: &str| line.parse::<serde_json::Value>().unwrap();
        let expected = Vec::from_iter(ORDERS[..records].iter().copied().map(values));
        assert_eq!(Vec::from_iter(json.lines().map(values)), expected, "{file}");
    }
}

#[test]
fn heartbeat_logs() {
    let sandbox = version_1();
    for file in ["heartbeats.bin", "heartbeats.jsonl"] {
        sandbox.run(&format!("yarn metrics {file}")).shows(expect![[r#"
            RM    TYPE           PENDING  REQUESTED  FULFILLED      P50       P75       P90       P95       P99
            East  Guaranteed           1          4          3  1022 ms  94025 ms  94025 ms  94025 ms  94025 ms
            West  Opportunistic        0          2          2    41 ms   1038 ms   1038 ms   1038 ms   1038 ms
            West  Promote              0          -          1  1044 ms   1044 ms   1044 ms   1044 ms   1044 ms

            RM    SUCCESSES  FAILURES  FAILOVERS    P50    P75     P90     P95     P99
            East          3         0          1  22 ms  25 ms   25 ms   25 ms   25 ms
            West          3         1          0  41 ms  44 ms  900 ms  900 ms  900 ms
        "#]]);
    }
}

#[test]
fn usage_snapshots() {
    let sandbox = version_1();
    let figures = "'.executors[].statistics | [.cpus_user_time_secs, .mem_rss_bytes]' -t mesos.ResourceUsage";
    for file in ["usage.bin", "usage.jsonl", "usage.txtpb"] {
        let read = sandbox.run(&format!("query -c {figures} {file} --framing delimited")).text();
        assert_eq!(read, "[1.5,94371840]\n".repeat(2), "{file}");
        sandbox.run(&format!("mesos limits {file}")).shows(expect![[r#"
            cgroup-web is over its limit
              memory: 100.0 MiB used of 64.0 MiB, 36.0 MiB over
              limitation: mem:16; mem(reservations: [(STATIC,web)]):48
            --- status 1
        "#]]);
    }
}
