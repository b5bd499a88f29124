use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, orders, shop};

#[test]
fn lists_one_line_for_each_change() {
    let sandbox = shop();
    let edit = r#".items = [{name: "jam"}] + .items | .items[2].count = 9 | del(.card) | .labels.to = "me""#;
    sandbox.run(&format!("edit '{edit}' order.bin -o new.json $ORDER")).bytes();
    sandbox.session(
        &["diff order.bin new.json $ORDER", "diff -q order.bin new.json $ORDER", "diff order.bin order.txtpb $ORDER"],
        expect![[r#"
            $ wiretree diff order.bin new.json $ORDER
            + items[0]: { name: "jam" }
            ~ items[2].count: 1 -> 9
            + labels["to"]: "me"
            - card: "4242"
            --- status 1
            $ wiretree diff -q order.bin new.json $ORDER
            --- status 1
            $ wiretree diff order.bin order.txtpb $ORDER
        "#]],
    );
}

#[test]
fn summarises_a_flipped_weight() {
    let (sandbox, mut flipped) = (Sandbox::new(), model());
    flipped[1000] ^= 1;
    sandbox.write("a.onnx", model()).write("b.onnx", flipped).session(
        &["diff a.onnx b.onnx"],
        expect![[r#"
        $ wiretree diff a.onnx b.onnx
        ~ graph.initializer[0].raw_data: 1 of 4000 bytes differs, first at 953
        --- status 1
    "#]],
    );
}

#[test]
fn aligns_the_records_of_streams() {
    let sandbox = shop();
    sandbox.write("a.bin", orders(1..500));
    sandbox.write("b.bin", orders([900].into_iter().chain(1..200).chain(202..300).chain([901]).chain(301..501)));
    sandbox.session(
        &["diff a.bin b.bin --framing delimited $ORDER", "diff a.bin a.bin --framing delimited $ORDER"],
        expect![[r#"
            $ wiretree diff a.bin b.bin --framing delimited $ORDER
            record 0: added (9 B)
            record 199: removed (9 B)
            record 200: removed (9 B)
            record 298: ~ id: 300 -> 901
            record 498: added (9 B)
            --- status 1
            $ wiretree diff a.bin a.bin --framing delimited $ORDER
        "#]],
    );
}

#[test]
fn an_any_goes_by_its_contents() {
    let order = |keys: &[&str]| {
        let labels: Vec<u8> = keys.iter().flat_map(|key| nested(5, nested(1, key))).collect();
        nested(13, [nested(1, "x/shop.Order"), nested(2, labels)].concat())
    };
    let stream = |records: &[&[&str]]| {
        let mut stream = Vec::new();
        records.iter().for_each(|keys| wiretree::stream::write_record(&mut stream, &order(keys)).unwrap());
        stream
    };
    let (ab, ba) = (&["a", "b"][..], &["b", "a"][..]);
    let sandbox = shop();
    sandbox.write("ab.bin", order(ab)).write("ba.bin", order(ba)).write("b.bin", order(&["b"]));
    sandbox
        .write("s.bin", stream(&[ab, ba]))
        .write("t.bin", stream(&[ba, ab]))
        .write("u.bin", stream(&[&["c"], ba]))
        .write("v.bin", stream(&[ab]));
    sandbox.session(
        &[
            "diff ab.bin ba.bin $ORDER",
            "diff -q ab.bin ba.bin $ORDER",
            "diff ab.bin b.bin $ORDER",
            "diff s.bin t.bin --framing delimited $ORDER",
            "diff v.bin u.bin --framing delimited $ORDER",
        ],
        expect![[r#"
            $ wiretree diff ab.bin ba.bin $ORDER
            $ wiretree diff -q ab.bin ba.bin $ORDER
            $ wiretree diff ab.bin b.bin $ORDER
            - extra.[shop.Order].labels["a"]: ""
            --- status 1
            $ wiretree diff s.bin t.bin --framing delimited $ORDER
            $ wiretree diff v.bin u.bin --framing delimited $ORDER
            record 0: added (23 B)
            --- status 1
        "#]],
    );
}
