//! The files that people have open with no pipe and few flags, and what is written can be read back.

use std::io::Write;

use expect_test::expect;
use wiretree_records::{Compression, Compressor};

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, number, orders, shop};

fn compressed(bytes: &[u8], compression: Compression) -> Vec<u8> {
    let mut compressor = Compressor::new(Vec::new(), compression);
    compressor.write_all(bytes).unwrap();
    compressor.finish().unwrap()
}

fn ids(sandbox: &Sandbox, input: &str) -> String {
    sandbox.run(&format!("query -j .id {input} $ORDER")).text()
}

#[test]
fn what_is_written_reads_back_by_its_name() {
    let sandbox = shop();
    sandbox.write("s.bin", orders(1..4));
    for name in
        ["s.json", "s.binpb", "s.txtpb.gz", "s.jsonl.zst", "s.pb.zz", "s.b64.sz", "s.hex", "s.tfrec.gz-00001-of-00002"]
    {
        sandbox.run(&format!("convert s.bin -o {name} $ORDER")).bytes();
        sandbox.run(&format!("edit -i '.id += 1' {name} $ORDER")).bytes();
        assert_eq!(ids(&sandbox, name), "234", "{name}");
    }
    assert!(sandbox.read("s.jsonl.zst").starts_with(b"\x28\xb5\x2f\xfd"));
    assert!(sandbox.read("s.tfrec.gz-00001-of-00002").starts_with(b"\x1f\x8b"));
}

#[test]
fn a_file_that_will_need_flags_is_told_of() {
    shop().write("s.jsonl", "{\"id\":1}\n{\"id\":2}\n").write("empty.jsonl", "{}\n{}\n").session(
        &[
            "convert s.jsonl --to text -o s.out $ORDER",
            "convert empty.jsonl -o e.binpb $ORDER",
            "convert s.jsonl --limit 0 -o none.json $ORDER",
            "check none.json --framing delimited $ORDER",
        ],
        expect![[r#"
            $ wiretree convert s.jsonl --to text -o s.out $ORDER
            --- stderr
            note: to read s.out back, say --from text
            $ wiretree convert empty.jsonl -o e.binpb $ORDER
            --- stderr
            note: to read e.binpb back, say --framing delimited
            $ wiretree convert s.jsonl --limit 0 -o none.json $ORDER
            --- stderr
            note: to read none.json back, say --framing delimited
            $ wiretree check none.json --framing delimited $ORDER
            none.json: ok, 0 records of shop.Order
        "#]],
    );
}

#[test]
fn content_tells_what_a_name_does_not() {
    let sandbox = shop();
    sandbox.write("s.bin", orders(1..4));
    let tfrecord = sandbox.run("convert s.bin --to-framing tfrecord $ORDER").bytes();
    let files: [(&str, &[u8]); 9] = [
        ("train-00000-of-01024", &tfrecord),
        ("zlib", &compressed(&tfrecord, Compression::Zlib)),
        ("gzip.jsonl", &compressed(b"{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n", Compression::Gzip)),
        ("array.json", b"[\n  {\"id\": 1},\n  {\"id\": 2},\n  {\"id\": 3}\n]\n"),
        ("pretty.log", b"{\n  \"id\": 1\n}\n{\n  \"id\": 2\n}\n{\n  \"id\": 3\n}\n"),
        ("events.bin", b"8\n{\"id\":1}8\n{\"id\":2}9\n{\"id\":3}\n"),
        ("u32.bin", b"\0\0\0\x02\x08\x01\0\0\0\x02\x08\x02\0\0\0\x02\x08\x03"),
        ("kafka.bin", b"\0\0\0\0\x07\0\x08\x7b"),
        ("k8s.bin", b"k8s\0\x0a\x09\x0a\x02v1\x12\x03Pod\x12\x02\x08\x7b\x1a\0\x22\0"),
    ];
    for (name, bytes) in files {
        assert_eq!(ids(sandbox.write(name, bytes), name), "123", "{name}");
        assert_eq!(sandbox.run_with_stdin("query -j .id $ORDER", bytes).text(), "123", "{name}");
        sandbox.run(&format!("edit -i . {name} $ORDER")).bytes();
        assert_eq!(sandbox.read(name), bytes, "{name}");
    }
    assert_eq!(ids(&sandbox, "events.bin --from json --framing recordio"), "123");
    sandbox.write("model.onnx.gz", compressed(&model(), Compression::Gzip));
    assert!(sandbox.run("onnx info model.onnx.gz").to_string().contains("MatMul"));
}

#[test]
fn the_kits_and_schemas_are_read_compressed_too() {
    let sandbox = shop();
    let set = sandbox.run("compile shop.proto --include-imports").bytes();
    sandbox.write("set.gz", compressed(&set, Compression::Gzip)).write("one.bin", number(1, 4));
    assert_eq!(sandbox.run("query .id one.bin --descriptor-set set.gz -t shop.Order").text(), "4\n");

    let replies = include_bytes!("../../../wiretree-mesos/samples/monitor-statistics.json");
    sandbox.write("plain", replies).write("packed", compressed(replies, Compression::Zstd));
    let [plain, packed] = ["plain", "packed"].map(|name| sandbox.run(&format!("mesos limits {name}")));
    assert!(plain.status < 2 && (plain.status, plain.stdout) == (packed.status, packed.stdout));

    sandbox
        .write("e.jsonl", r#"{"features": {"feature": {"label": {}}}}"#)
        .run("convert e.jsonl -o e.tfrecord")
        .bytes();
    sandbox.write("train-00000-of-00001", sandbox.read("e.tfrecord"));
    assert_eq!(sandbox.run("query -r '.features.feature | keys[]' train-00000-of-00001").text(), "label\n");
}

#[test]
fn an_edit_keeps_what_is_around_the_records() {
    let sandbox = shop();
    let array = "[\r\n  {\"id\": 1},\r\n  {\"id\": 2}\r\n]\r\n";
    for (text, filter, edited) in [
        (array, "select(.id == 2)", "[\r\n  {\"id\": 2}\r\n]\r\n"),
        (array, "empty", "[\r\n]\r\n"),
        ("[{\"id\": 1}] [{\"id\": 2}]", "., (.id = 9)", "[{\"id\": 1},{\"id\": 9}] [{\"id\": 2},{\"id\": 9}]"),
        ("{\"id\": 1} {\"id\": 2}", ".id += 1", "{\"id\": 2} {\"id\": 3}"),
        ("9\n{\"id\": 1}", ".id = 100", "11\n{\"id\": 100}"),
        ("\0\0\0\0\x07\0\x08\x01", ".id = 2", "\0\0\0\0\x07\0\x08\x02"),
    ] {
        sandbox.write("f", text).run(&format!("edit -i --allow-loss '{filter}' f $ORDER"));
        assert_eq!(String::from_utf8(sandbox.read("f")).unwrap(), edited);
    }
    sandbox
        .write("c.txtpb.gz", compressed(b"# mine\nid: 1\n", Compression::Gzip))
        .refuses(&["convert f -o f $ORDER", "convert c.txtpb.gz -o c.txtpb.gz $ORDER"], expect![[r#"
            error: f: replacing the file would lose the envelopes of its messages; nothing was written, and --allow-loss accepts the loss
            error: c.txtpb.gz: replacing the file would lose its comments; nothing was written, and --allow-loss accepts the loss
        "#]]);
}

#[test]
fn grpc_bodies_of_every_kind() {
    let frame = |flags: u8, payload: &[u8]| [&[flags], &(payload.len() as u32).to_be_bytes()[..], payload].concat();
    let (sandbox, message) = (shop(), number(1, 5));
    for compression in [Compression::Gzip, Compression::Zlib, Compression::Zstd, Compression::Snappy] {
        sandbox.write("b.grpc", [frame(1, &compressed(&message, compression)), frame(1, b"")].concat());
        assert_eq!(ids(&sandbox, "b.grpc --framing grpc"), "50", "{compression:?}");
    }
    let ending = |flags, payload: &[u8]| [frame(0, &message), frame(flags, payload)].concat();
    sandbox
        .write("gzipped", ending(0x81, &compressed(b"grpc-status: 0\r\n", Compression::Gzip)))
        .write("failed", ending(0x80, b"Grpc-Status: 13\r\ngrpc-message: disk%20100%25%20full%E2%80%A6\r\n"))
        .write("connect", ending(2, b"{\"metadata\": {\"error\": [\"no\"]}}"))
        .write("refused", ending(2, b"{\"error\": {\"code\": \"unavailable\"}}"))
        .write("text", "AAAAAAIIBQ==gAAAAA9ncnBjLXN0YXR1czowDQo=\n")
        .session(
            &["check gzipped failed connect refused text --framing grpc $ORDER", "query .id text failed $ORDER"],
            expect![[r#"
                $ wiretree check gzipped failed connect refused text --framing grpc $ORDER
                gzipped: ok, 1 record of shop.Order
                failed: record 1, at byte 7: the call failed with status 13 (INTERNAL): disk 100% full…
                connect: ok, 1 record of shop.Order
                refused: record 1, at byte 7: the call failed with {"error": {"code": "unavailable"}}
                text: ok, 1 record of shop.Order
                --- stderr
                warning: gzipped: byte 7: gRPC-Web's trailers are no message, and are left out
                warning: connect: byte 7: gRPC-Web's trailers are no message, and are left out
                warning: text: byte 7: gRPC-Web's trailers are no message, and are left out
                --- status 1
                $ wiretree query .id text failed $ORDER
                5
                5
                --- stderr
                warning: text: byte 7: gRPC-Web's trailers are no message, and are left out
                error: failed: record 1, at byte 7: the call failed with status 13 (INTERNAL): disk 100% full…; --salvage reads what comes before that
                --- status 2
            "#]],
        );
}

#[test]
fn hints_name_flags_that_work() {
    let sandbox = shop();
    sandbox
        .write("lines", "CAE=\nCAI=\n")
        .write("digits", "0801")
        .write("deflated", compressed(&number(1, 1), Compression::Zlib));
    sandbox.write("any.json", r#"{"extra": {"@type": "type.googleapis.com/other.Thing"}}"#);
    sandbox.write("any.bin", nested(13, nested(1, "type.googleapis.com/other.Thing")));
    sandbox.write("false.bin", b"\xff\xff\xff\xff\x0f\x08\x01").session(
        &[
            "check lines digits deflated any.json $ORDER",
            "query .id lines --from base64 $ORDER",
            "check false.bin --framing delimited $ORDER",
            "convert any.bin --to json -o any.out.json $ORDER",
        ],
        expect![[r#"
            $ wiretree check lines digits deflated any.json $ORDER
            lines: at byte 0, in 8: the input ends early; it reads with --from base64
            digits: it is mostly unknown fields for shop.Order (100% of its bytes); it reads with --from hex
            deflated: at byte 4: a tag has field number 0; it reads with --compression zlib
            any.json: line 1, column 21, in extra: expected a type that the schema has, found `other.Thing`; give its schema too, with --proto or --descriptor-set
            --- status 1
            $ wiretree query .id lines --from base64 $ORDER
            1
            2
            $ wiretree check false.bin --framing delimited $ORDER
            false.bin: record 0, at byte 0: the message is larger than the limit of 2.0 GiB
            --- status 1
            $ wiretree convert any.bin --to json -o any.out.json $ORDER
            --- stderr
            error: any.bin: in extra: expected a type that the schema has, found `other.Thing`; give its schema too, with --proto or --descriptor-set
            --- status 2
        "#]],
    );
}

#[test]
fn base64_in_json_may_be_broken_into_lines() {
    let run =
        shop().write("a.json", r#"{"receipt":"dGVh\r\ndGVh\n"}"#).run("query -r '.receipt | @base64d' a.json $ORDER");
    assert_eq!(run.text(), "teatea\n");
}

#[test]
fn an_empty_shard_is_whole() {
    let sandbox = shop();
    let names = ["a.tfrecord", "a.tfrecord.gz-00001-of-00002", "a.jsonl", "train-00001-of-00002"];
    for name in names {
        assert_eq!(
            sandbox.write(name, "").run(&format!("check {name} $ORDER")).text(),
            format!("{name}: ok, 0 records of shop.Order\n")
        );
    }
    assert_eq!(ids(&sandbox, &names.join(" ")), "");
}

#[test]
fn salvage_goes_past_damaged_records_and_counts_them() {
    let sandbox = shop();
    let mut file = sandbox.write("s.bin", orders(1..7)).run("convert s.bin --to-framing tfrecord $ORDER").bytes();
    let size = file.len() / 6;
    [1, 3].into_iter().for_each(|record| file[record * size + 13] ^= 1);
    sandbox.write("s.tfrecord", &file[..file.len() - 1]).session(
        &[
            "query .id s.tfrecord $ORDER",
            "query --salvage .id s.tfrecord $ORDER",
            "convert --salvage s.tfrecord -o s.tfrecord $ORDER",
        ],
        expect![[r#"
            $ wiretree query .id s.tfrecord $ORDER
            1
            --- stderr
            error: s.tfrecord: record 1, at byte 24: the checksum of the payload is wrong; --salvage skips such records
            --- status 2
            $ wiretree query --salvage .id s.tfrecord $ORDER
            1
            3
            5
            --- stderr
            warning: s.tfrecord: record 1, at byte 24: the checksum of the payload is wrong; the record is skipped
            warning: s.tfrecord: skipped 2 damaged records
            warning: s.tfrecord: record 5, at byte 120: the input ends 1 byte early; only what comes before that was read
            $ wiretree convert --salvage s.tfrecord -o s.tfrecord $ORDER
            --- stderr
            warning: s.tfrecord: record 1, at byte 24: the checksum of the payload is wrong; the record is skipped
            warning: s.tfrecord: skipped 2 damaged records
            warning: s.tfrecord: record 5, at byte 120: the input ends 1 byte early; only what comes before that was read
            error: s.tfrecord: replacing the file would lose a damaged part; nothing was written, and --allow-loss accepts the loss
            --- status 2
        "#]],
    );
}

#[test]
fn a_type_that_the_new_name_does_not_tell_is_told_of() {
    let sandbox = Sandbox::new();
    sandbox.write("e.tfrecord.jsonl", r#"{"features": {"feature": {"label": {}}}}"#).write("m.onnx", model());
    sandbox.write("events.out.tfevents.1.onnx.jsonl", r#"{"step": 3}"#).session(
        &[
            "convert m.onnx -o m.json",
            "convert m.onnx -o m.onnx.json",
            "convert m.onnx -o m.json -t ModelProto",
            "convert events.out.tfevents.1.onnx.jsonl -o first.tfrecord",
            "convert e.tfrecord.jsonl --to text -o e.out",
            "convert e.tfrecord.jsonl --to binary --to-framing tfrecord --shards 2 -o train",
            "query -c .features train-00001-of-00002 train-00000-of-00002",
        ],
        expect![[r#"
            $ wiretree convert m.onnx -o m.json
            --- stderr
            note: to read m.json back, say --type onnx.ModelProto
            $ wiretree convert m.onnx -o m.onnx.json
            $ wiretree convert m.onnx -o m.json -t ModelProto
            $ wiretree convert events.out.tfevents.1.onnx.jsonl -o first.tfrecord
            --- stderr
            note: to read first.tfrecord back, say --type tensorflow.Event
            $ wiretree convert e.tfrecord.jsonl --to text -o e.out
            --- stderr
            note: to read e.out back, say --type tensorflow.Example --from text
            $ wiretree convert e.tfrecord.jsonl --to binary --to-framing tfrecord --shards 2 -o train
            $ wiretree query -c .features train-00001-of-00002 train-00000-of-00002
            {"feature":{"label":{}}}
        "#]],
    );
}

#[test]
fn what_no_flag_can_open_is_called_by_its_name() {
    let (sandbox, gzip) = (shop(), |bytes: &[u8]| compressed(bytes, Compression::Gzip));
    sandbox.write("twice.gz", gzip(&gzip(&number(1, 1)))).write("crlf", "8\r\n{\"id\":1}8\r\n{\"id\":2}");
    sandbox.write("a.tar.gz", gzip(&[&b"order.bin"[..], &[0; 248], b"ustar"].concat()));
    sandbox.write("model/saved_model.pb", "").refuses(
        &["twice.gz $ORDER", "crlf $ORDER", "a.tar.gz", "model", "query . model", "edit -i . missing"],
        expect![[r#"
            error: twice.gz: at byte 0: a tag has wire type 7, which does not exist; this looks like a file that was compressed twice: unpack it once
            error: crlf: at byte 2, in 1: the input ends 105 bytes early; this looks like RecordIO whose line ends were changed, as by an editor: its lengths need LF
            error: a.tar.gz: at byte 0: a tag has wire type 7, which does not exist; this looks like a tar archive: take its files out with `tar -xf`
            error: model is a folder, not a file; all of the model but its variables is in model/saved_model.pb
            error: model is a folder, not a file; all of the model but its variables is in model/saved_model.pb
            error: cannot open missing: No such file or directory (os error 2)
        "#]],
    );
}
