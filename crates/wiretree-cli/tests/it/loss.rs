//! A file that is written holds all that its input did, unless the user says otherwise, and can be read again.

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, number, orders, shop};

fn delimited(records: &[&[u8]]) -> Vec<u8> {
    let mut stream = Vec::new();
    records.iter().for_each(|record| wiretree::stream::write_record(&mut stream, record).unwrap());
    stream
}

/// Orders with the unknown field 99 in various places.
fn newer_orders() -> Sandbox {
    let (sandbox, known) = (shop(), [number(1, 1), nested(14, "a note that is long enough")].concat());
    let item = [nested(1, "tea"), number(99, 1)].concat();
    let any = |ty: &str, payload: &[u8]| nested(13, [nested(1, format!("x/shop.{ty}")), nested(2, payload)].concat());
    let order = |fields: Vec<u8>| [known.clone(), fields].concat();
    sandbox
        .write("root.bin", order(number(99, 1)))
        .write("list.bin", order(nested(3, &item)))
        .write("map.bin", order(nested(6, [number(1, 7), nested(2, &item)].concat())))
        .write("any.bin", order(any("Order", &any("Item", &item))))
        .write("stream.bin", delimited(&[&known, &order(number(99, 1)), &order(number(99, 2))]));
    sandbox
}

#[test]
fn unknown_fields_are_not_left_out_of_a_file() {
    let sandbox = newer_orders();
    sandbox.write("old.json", "{}").refuses(
        &[
            "convert root.bin -o old.json $ORDER",
            "convert list.bin -o new.txtpb $ORDER",
            "edit '.id = 2' map.bin -o new.json $ORDER",
            "convert any.bin -o new.json $ORDER",
            "convert any.bin -o new.txtpb $ORDER",
            "convert root.bin --to json -o root.bin $ORDER",
            "convert stream.bin --framing delimited -o new.jsonl $ORDER",
        ],
        expect![[r#"
            error: root.bin: JSON cannot hold unknown fields, such as number 99 of shop.Order; nothing was written, and --allow-loss accepts the loss
            error: list.bin: the text format cannot hold unknown fields, such as number 99 of shop.Item; nothing was written, and --allow-loss accepts the loss
            error: map.bin: JSON cannot hold unknown fields, such as number 99 of shop.Item; nothing was written, and --allow-loss accepts the loss
            error: any.bin: JSON cannot hold unknown fields, such as number 99 of shop.Item; nothing was written, and --allow-loss accepts the loss
            error: any.bin: the text format cannot hold unknown fields, such as number 99 of shop.Item; nothing was written, and --allow-loss accepts the loss
            error: root.bin: JSON cannot hold unknown fields, such as number 99 of shop.Order; nothing was written, and --allow-loss accepts the loss
            error: stream.bin: record 1: JSON cannot hold unknown fields, such as number 99 of shop.Order; nothing was written, and --allow-loss accepts the loss
        "#]],
    );
    sandbox.run("convert root.bin -o old.json --compact --allow-loss $ORDER").bytes();
    assert_eq!(sandbox.read("old.json"), b"{\"id\":\"1\",\"note\":\"a note that is long enough\"}\n");
}

#[test]
fn on_standard_output_unknown_fields_are_one_warning() {
    newer_orders().session(
        &["convert stream.bin --framing delimited --to json $ORDER", "convert any.bin --to json -c -o - $ORDER"],
        expect![[r#"
            $ wiretree convert stream.bin --framing delimited --to json $ORDER
            {"id":"1","note":"a note that is long enough"}
            {"id":"1","note":"a note that is long enough"}
            {"id":"1","note":"a note that is long enough"}
            --- stderr
            warning: JSON cannot hold unknown fields, so they are left out; `wiretree show` prints them
            $ wiretree convert any.bin --to json -c -o - $ORDER
            {"id":"1","extra":{"@type":"x/shop.Order","extra":{"@type":"x/shop.Item","name":"tea"}},"note":"a note that is long enough"}
            --- stderr
            warning: JSON cannot hold unknown fields, so they are left out; `wiretree show` prints them
        "#]],
    );
}

#[test]
fn rebuilding_a_message_loses_its_unknown_fields() {
    let (sandbox, edit) = (newer_orders(), "edit '{id}' stream.bin --framing delimited $ORDER");
    sandbox.refuses(&[&format!("{edit} -i"), &format!("{edit} -o new.bin")], expect![[r#"
        error: stream.bin: record 1: the filter rebuilt the message from its known parts, which loses its unknown fields; nothing was written, and --allow-loss accepts the loss
        error: stream.bin: record 1: the filter rebuilt the message from its known parts, which loses its unknown fields; nothing was written, and --allow-loss accepts the loss
    "#]]);

    let piped = sandbox.run(&format!("{edit} -o -"));
    assert_eq!((piped.status, piped.stderr.lines().count()), (0, 1));
    assert!(piped.stderr.starts_with("warning: stream.bin: record 1: the filter rebuilt"), "{piped}");
    sandbox.run(&format!("{edit} -i --allow-loss")).bytes();
    assert_eq!(sandbox.read("stream.bin"), delimited(&[&number(1, 1)[..]; 3]));
}

#[test]
fn an_input_is_not_replaced_by_fewer_records() {
    let sandbox = shop();
    sandbox.write("s.bin", orders(1..4));
    std::fs::hard_link(sandbox.path("s.bin"), sandbox.path("same.bin")).unwrap();
    sandbox.refuses(
        &[
            "edit 'select(.id == 9)' s.bin -i --framing delimited $ORDER",
            "edit 'select(.id > 1)' s.bin -o ./s.bin --framing delimited $ORDER",
            "edit 'select(.id > 1)' s.bin -o same.bin --framing delimited $ORDER",
            "edit 'select(.id > 1) | ., .' s.bin -i --framing delimited $ORDER",
        ],
        expect![[r#"
            error: s.bin: the filter kept 0 of 3 records; nothing was written, and --allow-loss accepts the loss
            error: s.bin: the filter kept 2 of 3 records; nothing was written, and --allow-loss accepts the loss
            error: s.bin: the filter kept 2 of 3 records; nothing was written, and --allow-loss accepts the loss
            error: s.bin: the filter kept 2 of 3 records; nothing was written, and --allow-loss accepts the loss
        "#]],
    );
    sandbox.session(
        &[
            "edit 'select(.id > 1)' s.bin -o some.bin --framing delimited $ORDER",
            "edit 'select(.id > 2)' s.bin -i --allow-loss --framing delimited $ORDER",
            "edit '., .' s.bin -i --framing delimited $ORDER",
        ],
        expect![[r#"
            $ wiretree edit 'select(.id > 1)' s.bin -o some.bin --framing delimited $ORDER
            --- stderr
            note: kept 2 of 3 records
            $ wiretree edit 'select(.id > 2)' s.bin -i --allow-loss --framing delimited $ORDER
            --- stderr
            note: kept 1 of 3 records
            $ wiretree edit '., .' s.bin -i --framing delimited $ORDER
        "#]],
    );
    assert_eq!([sandbox.read("some.bin"), sandbox.read("s.bin")], [orders([2, 3]), orders([3, 3])]);
}

#[test]
fn nor_without_anything_else_that_it_held() {
    let (sandbox, frame) = (shop(), b"\0\0\0\0\x02\x08\x01");
    sandbox
        .write("call.bin", [&frame[..], b"\x80\0\0\0\x0fgrpc-status:0\r\n"].concat())
        .write("cut.bin", &orders(1..4)[..20])
        .write("noted.txtpb", "id: 1  # the first\n")
        .write("newer.json", r#"{"id": 1, "colour": "red"}"#);
    sandbox.refuses(
        &[
            "edit . call.bin -i --framing grpc $ORDER",
            "convert cut.bin -o cut.bin --salvage --framing delimited $ORDER",
            "convert noted.txtpb -o noted.txtpb $ORDER",
            "convert newer.json -o newer.json --ignore-unknown-fields $ORDER",
        ],
        expect![[r#"
            warning: call.bin: byte 7: gRPC-Web's trailers are no message, and are left out
            error: call.bin: replacing the file would lose gRPC-Web trailers; nothing was written, and --allow-loss accepts the loss
            warning: cut.bin: record 2, at byte 18: the input ends 7 bytes early; only what comes before that was read
            error: cut.bin: replacing the file would lose a damaged part; nothing was written, and --allow-loss accepts the loss
            error: noted.txtpb: replacing the file would lose its comments; nothing was written, and --allow-loss accepts the loss
            error: newer.json: replacing the file would lose names that the schema lacks; nothing was written, and --allow-loss accepts the loss
        "#]],
    );
    assert_eq!(sandbox.run("edit . call.bin -o copy.bin --framing grpc $ORDER").status, 0);
    assert_eq!(sandbox.run("edit . call.bin -i --allow-loss --framing grpc $ORDER").status, 0);
    assert_eq!([sandbox.read("copy.bin"), sandbox.read("call.bin")], [frame, frame]);

    sandbox
        .write("plain.txtpb", "# record 0\nnote:'it\\'s #1'\n")
        .run("convert plain.txtpb -o plain.txtpb $ORDER")
        .bytes();
    assert!(sandbox.read("plain.txtpb").starts_with(b"# record 0\nnote: \"it"));
}

#[test]
fn what_is_too_deep_to_read_is_not_written() {
    let sandbox = shop();
    sandbox.write("empty.json", "{}").write("group.bin", [&nested(14, "a note")[..], b"\x9b\x06\x9c\x06"].concat());
    // A map's entry and an unknown group are each a level.
    let cases = [
        ("empty.json", ".", 100, &["bin", "json", "txtpb"][..]),
        ("empty.json", "{labels: {a: \"b\"}}", 99, &["bin", "json", "txtpb"]),
        ("empty.json", "{shelves: {\"1\": {}}}", 98, &["bin", "json", "txtpb"]),
        ("group.bin", ".", 99, &["bin"]),
    ];
    for (input, innermost, most, extensions) in cases {
        for extension in extensions {
            let edit = |levels: u32, flags| {
                let filter = format!("reduce range({levels}) as $_ ({innermost}; {{parts: [.]}})");
                sandbox.run(&format!("edit '{filter}' {input} -o deep.{extension} {flags} $ORDER"))
            };
            let check = |flags| sandbox.run(&format!("check deep.{extension} {flags} $ORDER")).status;
            edit(most, "").bytes();
            let refused = edit(most + 1, "--allow-loss");
            assert!(refused.status == 2 && refused.stderr.contains("could not be read back"), "{refused}");
            assert_eq!(check(""), 0);
            edit(most + 1, "--max-depth 101").bytes();
            assert_eq!((check(""), check("--max-depth 101")), (1, 0), "{innermost} as {extension}");
        }
    }
}

#[test]
fn a_name_must_not_promise_another_format() {
    let sandbox = shop();
    sandbox.write("m.onnx", model()).refuses(
        &[
            "convert m.onnx -o m.yaml",
            "convert m.onnx -o m.onnx.TXT",
            "convert m.onnx -o m.onnxtxt",
            "edit . m.onnx -o m.orc",
            "convert m.onnx -o m.avro-00000-of-00002",
            "convert m.onnx -o m.onnx.xz",
            "tfdbg capture shop.proto -o sources.txt",
            "compile shop.proto -o shop.json",
        ],
        expect![[r#"
            error: m.yaml: wiretree does not write .yaml; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: m.onnx.TXT: wiretree does not write .txt; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: m.onnxtxt: wiretree does not write .onnxtxt; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: m.orc: wiretree does not write .orc; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: m.avro-00000-of-00002: wiretree does not write .avro; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: m.onnx.xz: wiretree does not write .xz; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: sources.txt: wiretree does not write .txt; end the name in .binpb, .json or .txtpb
            error: compile writes binary, but the name shop.json promises something else; name it .binpb, and convert that
        "#]],
    );
    let insisted = sandbox.run("convert m.onnx -o m.txt --to text");
    assert_eq!(insisted.stderr, "note: to read m.txt back, say --type onnx.ModelProto --from text\n");
    sandbox.run("edit '.ir_version = 9' m.txt -i --from text -t onnx.ModelProto").bytes();
    assert!(sandbox.read("m.txt").starts_with(b"ir_version: 9\n"));
    sandbox.run("compile shop.proto -o shop.proto.desc").bytes();
}

#[test]
fn onnxjson_is_json() {
    let sandbox = Sandbox::new();
    sandbox.write("m.onnx", model()).run("convert m.onnx -o m.onnxjson").bytes();
    assert_eq!(sandbox.read("m.onnxjson"), sandbox.run("convert m.onnx --to json").bytes());
    assert_eq!(sandbox.run("convert m.onnxjson --to binary").bytes(), model());
}
