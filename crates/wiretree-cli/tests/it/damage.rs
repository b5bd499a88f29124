use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, orders, shop};

#[test]
fn a_cut_model_is_located_and_salvaged() {
    Sandbox::new().write("whole.onnx", model()).write("cut.onnx", &model()[..2000]).session(
        &[
            "check whole.onnx cut.onnx",
            "check --json cut.onnx",
            "query '.graph.node | length' cut.onnx",
            "query --salvage '.graph.node | length' cut.onnx",
            "show --salvage cut.onnx",
            "convert --salvage cut.onnx -o rescued.onnx",
            "check rescued.onnx",
        ],
        expect![[r#"
            $ wiretree check whole.onnx cut.onnx
            whole.onnx: ok, 1 message of onnx.ModelProto
            cut.onnx: at byte 44, in graph.initializer[0].raw_data: the input ends 2463 bytes early
            --- status 1
            $ wiretree check --json cut.onnx
            {"damage":{"cause":"the input ends 2463 bytes early","column":null,"hint":null,"line":null,"missing_bytes":2463,"offset":44,"path":"graph.initializer[0].raw_data","record":null},"file":"cut.onnx","ok":false,"records":0,"type":"onnx.ModelProto"}
            --- status 1
            $ wiretree query '.graph.node | length' cut.onnx
            --- stderr
            error: cut.onnx: at byte 44, in graph.initializer[0].raw_data: the input ends 2463 bytes early; --salvage reads what comes before that
            --- status 2
            $ wiretree query --salvage '.graph.node | length' cut.onnx
            2
            --- stderr
            warning: cut.onnx: at byte 44, in graph.initializer[0].raw_data: the input ends 2463 bytes early; only what comes before that was read
            $ wiretree show --salvage cut.onnx
            ir_version: 8
            producer_name: "test"
            graph {
              node {
                input: "x"
                op_type: "MatMul"
              }
              node {
                input: "y"
                op_type: "Relu"
              }
              initializer {
                dims: [1000]
                name: "w"
              }
            }
            --- stderr
            warning: cut.onnx: at byte 44, in graph.initializer[0].raw_data: the input ends 2463 bytes early; only what comes before that was read
            $ wiretree convert --salvage cut.onnx -o rescued.onnx
            --- stderr
            warning: cut.onnx: at byte 44, in graph.initializer[0].raw_data: the input ends 2463 bytes early; only what comes before that was read
            $ wiretree check rescued.onnx
            rescued.onnx: ok, 1 message of onnx.ModelProto
        "#]],
    );
}

#[test]
fn a_cut_stream_is_located_and_salvaged_in_every_framing() {
    let sandbox = shop();
    sandbox.write("s.bin", orders(1..4));
    let reports = ["delimited", "tfrecord", "recordio", "grpc"].map(|framing| {
        let whole = sandbox.run(&format!("convert s.bin --framing delimited --to-framing {framing}")).bytes();
        sandbox.write(framing, &whole[..whole.len() - 3]);
        let salvaged = sandbox.run(&format!("query --salvage .id {framing} --framing {framing} $ORDER"));
        assert_eq!((salvaged.status, &salvaged.stdout[..]), (0, &b"1\n2\n"[..]), "{framing}");
        assert!(salvaged.stderr.starts_with("warning:"), "{framing}");
        sandbox.run(&format!("check {framing} --framing {framing} $ORDER")).to_string()
    });
    expect![[r#"
        delimited: record 2, at byte 18: the input ends 3 bytes early
        --- status 1
        tfrecord: record 2, at byte 48: the input ends 3 bytes early
        --- status 1
        recordio: record 2, at byte 20: the input ends 3 bytes early
        --- status 1
        grpc: record 2, at byte 26: the input ends 3 bytes early
        --- status 1
    "#]]
    .assert_eq(&reports.concat());
}

#[test]
fn damage_inside_a_record_has_its_offset_in_the_file() {
    let (sandbox, mut stream) = (shop(), orders(1..4));
    stream[14] = 0xff;
    sandbox.write("s.bin", stream).write("s.jsonl", "{}\n\n{\"items\": [{\"count\": true}]}\n");
    sandbox.write("s.txtpb", "# record 0\nid: 1\n# record 1\nid: x\n").session(
        &[
            "check s.bin --framing delimited $ORDER",
            "check s.jsonl s.txtpb $ORDER",
            "query .id s.bin --framing delimited $ORDER",
            "query -n '[inputs?] | length' s.bin --framing delimited $ORDER",
        ],
        expect![[r#"
            $ wiretree check s.bin --framing delimited $ORDER
            s.bin: record 1, at byte 12, in note: the string is not UTF-8 from its byte 0 on
            --- status 1
            $ wiretree check s.jsonl s.txtpb $ORDER
            s.jsonl: record 1, line 3, column 22, in items[0].count: expected an integer from -2147483648 to 2147483647, found `true`
            s.txtpb: record 1, line 4, column 5, in id: expected an integer from 0 to 18446744073709551615, found `x`
            --- status 1
            $ wiretree query .id s.bin --framing delimited $ORDER
            1
            --- stderr
            error: s.bin: record 1, at byte 12, in note: the string is not UTF-8 from its byte 0 on; --salvage skips such records
            --- status 2
            $ wiretree query -n '[inputs?] | length' s.bin --framing delimited $ORDER
            --- stderr
            error: s.bin: record 1, at byte 12, in note: the string is not UTF-8 from its byte 0 on; --salvage skips such records
            --- status 2
        "#]],
    );
}

#[test]
fn files_that_are_something_else_are_named() {
    let sandbox = shop();
    sandbox.write("lfs.onnx", "version https://git-lfs.github.com/spec/v1\noid sha256:759c\nsize 90387606\n");
    sandbox.write("empty.onnx", "").write("page.onnx", "<!DOCTYPE html>\n<title>Not found</title>");
    sandbox.write("other.onnx", nested(40, "a message of another type")).write("json.onnx", "{\"irVersion\": \"8\"}\n");
    sandbox
        .write("zip.onnx", b"PK\x03\x04\0\0\x08\x08")
        .write("stream.bin", orders(1..4))
        .write("job.bin", nested(2, "x"));
    sandbox.run("convert stream.bin --framing delimited --to-framing tfrecord -o records.bin").bytes();
    sandbox.session(
        &[
            "check lfs.onnx empty.onnx page.onnx other.onnx json.onnx zip.onnx",
            "check stream.bin records.bin $ORDER",
            "check job.bin --proto old.proto",
            "check order.bin",
            "show lfs.onnx",
            "show empty.onnx",
            "query .ir_version other.onnx",
        ],
        expect![[r#"
            $ wiretree check lfs.onnx empty.onnx page.onnx other.onnx json.onnx zip.onnx
            lfs.onnx: this is a Git LFS pointer, not the 86.2 MiB of content that it stands for; fetch that with `git lfs pull`
            empty.onnx: the file is empty
            page.onnx: at byte 0: group 7 ends but never started; this looks like a web page, as a failed download leaves
            other.onnx: it is mostly unknown fields for onnx.ModelProto (100% of its bytes); is that the right type?
            json.onnx: the model has no graph
            zip.onnx: at byte 2: a tag has field number 0; this looks like a zip archive, as PyTorch and Keras models are
            --- status 1
            $ wiretree check stream.bin records.bin $ORDER
            stream.bin: ok, 3 records of shop.Order
            records.bin: ok, 3 records of shop.Order
            $ wiretree check job.bin --proto old.proto
            job.bin: missing required fields: id
            --- status 1
            $ wiretree check order.bin
            order.bin: ok, 1 message of an unknown type, so only the outermost fields were checked
            $ wiretree show lfs.onnx
            --- stderr
            error: lfs.onnx: this is a Git LFS pointer, not the 86.2 MiB of content that it stands for; fetch that with `git lfs pull`
            --- status 2
            $ wiretree show empty.onnx
            --- stderr
            warning: empty.onnx: the file is empty
            $ wiretree query .ir_version other.onnx
            null
            --- stderr
            warning: other.onnx: it is mostly unknown fields for onnx.ModelProto (100% of its bytes); is that the right type?
        "#]],
    );
}

#[test]
fn limits_refuse_and_can_be_raised() {
    let sandbox = shop();
    sandbox.write("deep.bin", (0..3000).fold(Vec::new(), |inner, _| nested(15, inner))).write("s.bin", orders(1..3));
    assert!(
        sandbox
            .run("check deep.bin $ORDER")
            .to_string()
            .ends_with("limit of 100; raise the limit with --max-depth\n--- status 1\n")
    );
    assert_eq!(sandbox.run("query '[.. | objects] | length' deep.bin --max-depth 3000 $ORDER").text(), "3001\n");
    sandbox.session(
        &["show order.bin --max-size 100 $ORDER", "check s.bin --framing delimited --max-size 4B $ORDER"],
        expect![[r#"
            $ wiretree show order.bin --max-size 100 $ORDER
            --- stderr
            error: order.bin: at byte 0: the message is larger than the limit of 100 B; raise the limit with --max-size
            --- status 2
            $ wiretree check s.bin --framing delimited --max-size 4B $ORDER
            s.bin: record 0, at byte 0: the message is larger than the limit of 4 B; raise the limit with --max-size
            --- status 1
        "#]],
    );
    assert!(sandbox.run_with_stdin("show - --max-size 1KiB", model()).stderr.contains("limit of 1.0 KiB"));
}

#[test]
fn a_file_that_cannot_be_read_is_trouble_and_not_damage() {
    for file in ["absent.onnx", "."] {
        assert_eq!(Sandbox::new().run(&format!("check {file}")).status, 2, "{file}");
    }
}

#[test]
fn check_goes_on_after_a_file_that_it_cannot_open() {
    Sandbox::new().write("whole.onnx", model()).run("check gone.onnx whole.onnx").shows(expect![[r#"
        whole.onnx: ok, 1 message of onnx.ModelProto
        --- stderr
        error: cannot open gone.onnx: No such file or directory (os error 2)
        --- status 2
    "#]]);
}

#[test]
fn indented_json_objects_are_a_stream() {
    shop().write("orders.json", "{\n  \"id\": 1\n}\n".repeat(2)).session(
        &["check orders.json $ORDER", "check orders.json --framing lines $ORDER"],
        expect![[r#"
            $ wiretree check orders.json $ORDER
            orders.json: ok, 2 records of shop.Order
            $ wiretree check orders.json --framing lines $ORDER
            orders.json: ok, 2 records of shop.Order
        "#]],
    );
}
