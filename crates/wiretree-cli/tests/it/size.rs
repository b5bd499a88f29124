use std::collections::BTreeMap;

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, number, orders, shop};

#[test]
fn lists_paths_and_large_elements() {
    shop().write("m.onnx", model()).session(&["size m.onnx --top 6", "size m.onnx --depth 1 --json"], expect![[r#"
        $ wiretree size m.onnx --top 6
           size   share                        count  path
        4.4 KiB  100.0%  ████████████████████      1  (the message)
        4.4 KiB   99.8%  ████████████████████      1  graph
        4.3 KiB   99.1%  ███████████████████▉      2  graph.initializer
        4.3 KiB   98.7%  ███████████████████▊      2  graph.initializer.raw_data
           24 B    0.5%  ▏                         2  graph.node
           14 B    0.3%  ▏                         2  graph.node.op_type
            6 B    0.1%                            1  producer_name
        and 6 smaller paths; --top 0 lists all

           size  share                        largest elements
        3.9 KiB  89.9%  ██████████████████    graph.initializer[0]  w
          411 B   9.2%  █▉                    graph.initializer[1]  b
        $ wiretree size m.onnx --depth 1 --json
        {"bytes":4463,"elements":[{"bytes":4012,"name":"w","path":"graph.initializer[0]"},{"bytes":411,"name":"b","path":"graph.initializer[1]"}],"paths":[{"bytes":4455,"count":1,"path":"graph"},{"bytes":6,"count":1,"path":"producer_name"},{"bytes":2,"count":1,"path":"ir_version"}],"records":1}
    "#]]);
}

#[test]
fn counts_maps_by_key_and_streams_as_a_whole() {
    shop().write("s.bin", orders(1..101)).session(
        &["size order.bin --top 0 $ORDER", "size s.bin --framing delimited $ORDER", "size s.bin --framing delimited"],
        expect![[r#"
            $ wiretree size order.bin --top 0 $ORDER
             size   share                        count  path
            182 B  100.0%  ████████████████████      1  (the message)
             54 B   29.7%  █████▉                    3  items
             40 B   22.0%  ████▍                     1  extra
             31 B   17.0%  ███▍                      1  extra.type_url
             27 B   14.8%  ███                       3  items.price
             23 B   12.6%  ██▌                       1  customer
             15 B    8.2%  █▋                        1  customer.emails
             15 B    8.2%  █▋                        3  items.name
             14 B    7.7%  █▌                        1  weights
             13 B    7.1%  █▍                        1  labels
             13 B    7.1%  █▍                        1  labels["gift"]
             11 B    6.0%  █▎                        1  id
             11 B    6.0%  █▎                        1  shelves
             11 B    6.0%  █▎                        1  shelves[...]
              8 B    4.4%  ▉                         1  receipt
              7 B    3.8%  ▊                         1  extra.value
              6 B    3.3%  ▋                         1  customer.full_name
              6 B    3.3%  ▋                         3  items.count
              6 B    3.3%  ▋                         1  card
              5 B    2.7%  ▌                         1  shelves[...].name
              2 B    1.1%  ▎                         1  status

            size  share        largest elements
            18 B   9.9%  ██    items[0]  tea
            18 B   9.9%  ██    items[1]  cup
            18 B   9.9%  ██    items[2]  tea
            $ wiretree size s.bin --framing delimited $ORDER
             size   share                        count  path
            800 B  100.0%  ████████████████████    100  (the records, without framing)
            600 B   75.0%  ███████████████         100  note
            200 B   25.0%  █████                   100  id
            $ wiretree size s.bin --framing delimited
             size   share                        count  path
            800 B  100.0%  ████████████████████    100  (the records, without framing)
            600 B   75.0%  ███████████████         100  14
            200 B   25.0%  █████                   100  1
        "#]],
    );
}

#[test]
fn the_outermost_paths_add_up_to_the_file() {
    let sandbox = shop();
    let report: serde_json::Value = sandbox.run("size order.bin --depth 1 --json $ORDER").text().parse().unwrap();
    let sum: u64 = report["paths"].as_array().unwrap().iter().map(|path| path["bytes"].as_u64().unwrap()).sum();
    assert_eq!(sum, sandbox.read("order.bin").len() as u64);
}

/// A stream of records that each wind 90 levels down through the fields 1 to 3, and the fields that each takes.
fn winding_records(records: usize) -> (Vec<u8>, Vec<Vec<u32>>) {
    let mut random = fastrand::Rng::with_seed(1);
    let paths = Vec::from_iter((0..records).map(|_| Vec::from_iter((0..90).map(|_| random.u32(1..=3)))));
    let mut stream = Vec::new();
    for path in &paths {
        let record = path.iter().rev().fold(Vec::new(), |inner, field| nested(*field, inner));
        wiretree::stream::write_record(&mut stream, &record).unwrap();
    }
    (stream, paths)
}

#[test]
fn endless_paths_are_cut_short_and_the_rest_stay_exact() {
    let (sandbox, (stream, paths)) = (Sandbox::new(), winding_records(2000));
    sandbox.write("t.proto", "syntax = 'proto3'; message T { T f1 = 1; T f2 = 2; T f3 = 3; }").write("t.bin", stream);
    let size = |flags: &str| -> serde_json::Value {
        sandbox.run(&format!("size t.bin --framing delimited --proto t.proto --json {flags}")).text().parse().unwrap()
    };
    let all = size("");
    let depth = all["cut_at_depth"].as_u64().unwrap() as usize;
    assert!((10..90).contains(&depth), "{depth}");

    let mut counts = BTreeMap::<String, u64>::new();
    for path in paths {
        let names = Vec::from_iter(path.iter().map(|field| format!("f{field}")));
        (1..=depth).for_each(|steps| *counts.entry(names[..steps].join(".")).or_default() += 1);
    }
    let rows = all["paths"].as_array().unwrap().iter();
    assert!(counts == rows.map(|row| (row["path"].as_str().unwrap().into(), row["count"].as_u64().unwrap())).collect());

    let asked_for = size(&format!("--depth {depth}"));
    assert!(asked_for["cut_at_depth"].is_null() && asked_for["paths"] == all["paths"]);
}

#[test]
fn elements_are_listed_only_so_deep() {
    let sandbox = Sandbox::new();
    sandbox.write("t.proto", "syntax = 'proto3'; message T { repeated T kids = 1; }");
    sandbox.write("t.bin", (0..500).fold(Vec::new(), |inner, _| nested(1, inner)));
    let report: serde_json::Value =
        sandbox.run("size t.bin --proto t.proto --max-depth 500 --json").text().parse().unwrap();
    let elements = report["elements"].as_array().unwrap();
    assert_eq!((elements.len(), &elements[99]["path"]), (100, &["kids[0]"; 100].join(".").into()));
}

#[test]
fn endless_numbers_are_counted_together() {
    let sandbox = Sandbox::new();
    sandbox.write("wide.bin", (1001..=6000).flat_map(|field| number(field * 1000, 1)).collect::<Vec<_>>());
    sandbox.run("size wide.bin --top 2").shows(expect![[r#"
            size   share                        count  path
        24.4 KiB  100.0%  ████████████████████      1  (the message)
        19.5 KiB   80.0%  ████████████████       4000  (other numbers)
             5 B    0.0%                            1  1001000
        and 999 smaller paths; --top 0 lists all
    "#]]);
}
