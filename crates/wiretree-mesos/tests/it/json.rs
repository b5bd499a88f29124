//! Where Mesos's JSON differs from ProtoJSON.

use wiretree::prelude::*;
use wiretree_mesos::{CommandInfo, ExecutorInfo, Resource, ResourceStatistics, json};

use crate::{disk, parse};

#[test]
fn writing_uses_schema_names_bare_integers_and_declared_defaults() {
    let ports = json::list_to_string(&parse("ports:[1-18446744073709551615]").to_messages()).unwrap();
    assert_eq!(
        ports,
        r#"[{"name":"ports","type":"RANGES","ranges":{"range":[{"begin":1,"end":18446744073709551615}]}}]"#
    );
    assert_eq!(json::to_string(&CommandInfo::default()).unwrap(), r#"{"shell":true}"#);
    let unlimited = ResourceStatistics::builder().set_timestamp(1.5).set_cpus_limit(f64::INFINITY).build().unwrap();
    assert_eq!(json::to_string(&unlimited).unwrap(), r#"{"timestamp":1.5,"cpus_limit":"Infinity"}"#);
}

#[test]
fn reading_ignores_unknown_keys_and_camel_case_is_one() {
    let text = r#"{"timestamp": 1, "mem_rss_bytes": "7", "memLimitBytes": 9, "mem_kmem_usage_bytes": {"a": [1]}}"#;
    let statistics: ResourceStatistics = json::parse(text).unwrap();
    assert_eq!((statistics.mem_rss_bytes(), statistics.has_mem_limit_bytes()), (7, false));
}

#[test]
fn enums_go_by_name_and_an_unknown_one_matters_only_where_required() {
    let info: ExecutorInfo =
        json::parse(r#"{"executor_id": {"value": "e"}, "type": "NEWER", "data": "aGk="}"#).unwrap();
    assert_eq!((info.has_type(), info.data()), (false, &b"hi"[..]));

    let resource =
        |kind| json::parse::<Resource>(format!(r#"{{"name": "disk", "type": {kind}, "scalar": {{"value": 1}}}}"#));
    assert_eq!(resource("\"SCALAR\"").unwrap(), disk(1, ""));
    assert!(resource("\"NEWER\"").is_err() && resource("0").is_err());
}

#[test]
fn a_monitor_reply_becomes_a_snapshot_and_back() {
    let usage = json::parse_monitor_statistics(include_str!("../../samples/monitor-statistics.json")).unwrap();
    assert!(usage.is_initialized());
    let info = usage.executors()[2].executor_info();
    assert_eq!(
        [info.executor_id().value(), info.name(), info.framework_id().value()],
        ["etl.7", "nightly import", "chronos"]
    );
    assert_eq!(usage.executors()[2].statistics().disk_used_bytes(), 1536 << 20);

    let mut with_unmeasured = usage.to_builder();
    with_unmeasured.add_executors(usage.executors()[0].to_builder().clear_statistics());
    let reply = json::monitor_statistics_to_string(&with_unmeasured).unwrap();
    assert!(reply.starts_with(r#"[{"executor_id":"web.1","executor_name":"nginx","framework_id":"marathon","#));
    assert_eq!(json::parse_monitor_statistics(reply).unwrap(), usage);
}

#[test]
fn a_containers_reply_keeps_its_container_ids() {
    let reply = r#"[{"container_id": "c", "executor_id": "e", "status": {"executor_pid": 7}}, {"container_id": "n"}]"#;
    let usage = json::parse_monitor_statistics(reply).unwrap();
    assert_eq!(Vec::from_iter(usage.executors().iter().map(|executor| executor.container_id().value())), ["c", "n"]);
}

#[test]
fn a_bad_entry_of_a_reply_is_named() {
    let reply = r#"[{"executor_id": "a"}, {"executor_id": "b", "statistics": {"timestamp": 1, "mem_rss_bytes": -1}}]"#;
    assert_eq!(json::parse_monitor_statistics(reply).unwrap_err().path(), "[1].statistics.mem_rss_bytes");
}
