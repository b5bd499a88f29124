//! Input that parses, but as something other than it is.

use std::io::Write;

use expect_test::expect;
use flate2::write::GzEncoder;
use wiretree_tensorflow::tfrecord;

use crate::sandbox::Sandbox;
use crate::shop::{nested, number, orders, shop};

/// Fields that all repeat, so that records would merge without an error.
const TEXT_STREAM: &str = "# record 0\nweights: 1\n# record 1\n# record 2\nweights: 2\nweights: 3\n";

#[test]
fn markers_survive_what_editors_and_people_add() {
    let sandbox = shop();
    let utf16 = Vec::from_iter(format!("\u{feff}# head\r\n{TEXT_STREAM}").encode_utf16().flat_map(u16::to_le_bytes));
    let variants = [
        format!("# fixtures\n\n{TEXT_STREAM}\n# the end"),
        format!("{}{TEXT_STREAM}", "# a long licence\n".repeat(20_000)),
        format!("\u{feff}\n{TEXT_STREAM}"),
        TEXT_STREAM.replace('\n', " \t\r\n\r\n"),
        TEXT_STREAM.replace("# record ", "#record  "),
        TEXT_STREAM.replace("# record 2", "\u{feff}# record 0  # from another file"),
        TEXT_STREAM.replace("weights", "# record keeping is dull\n# record 1 of the survey\n# records 5\nweights"),
        TEXT_STREAM.lines().map(|line| format!("    {line}\n")).collect(),
    ];
    for text in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        sandbox.write("s.txtpb", &text);
        for input in ["s.txtpb", "s.txtpb --framing lines", "- --from text"] {
            let read = sandbox.run_with_stdin(&format!("query -c '.weights | length' {input} $ORDER"), &text);
            assert_eq!(read.to_string(), "1\n0\n2\n", "{input}: {}", text[..60].escape_ascii());
        }
    }
}

#[test]
fn a_comment_in_a_lone_message_is_no_marker() {
    let text = "# record keeping\nweights: 1\ncustomer {\n# record 1\n}\n# record 2 is next\nweights: 2\n";
    let read = shop().write("m.txtpb", text).run("check m.txtpb $ORDER");
    assert_eq!(read.text(), "m.txtpb: ok, 1 message of shop.Order\n");
}

#[test]
fn markers_that_are_in_doubt_are_refused() {
    let sandbox = shop();
    sandbox
        .write("headless.txtpb", TEXT_STREAM.replace("# record 0\n", ""))
        .write("worded.txtpb", TEXT_STREAM.replace("# record 2", "# record 2 (fixed)"))
        .write("cr.txtpb", TEXT_STREAM.replace('\n', "\r"));
    sandbox.session(
        &[
            "check headless.txtpb worded.txtpb cr.txtpb $ORDER",
            "check headless.txtpb --framing none $ORDER",
            "check headless.txtpb --framing delimited $ORDER",
        ],
        expect![[r#"
            $ wiretree check headless.txtpb worded.txtpb cr.txtpb $ORDER
            headless.txtpb: lines `# record N` divide this into records, but none comes before the first; say --framing delimited for a stream, or --framing none for one message
            worded.txtpb: record 1, line 4, column 1: this comment may or may not begin a record; write it like the other `# record N` lines, or reword it
            cr.txtpb: the lines end in CR alone, which does not end a comment; save them with LF
            --- status 1
            $ wiretree check headless.txtpb --framing none $ORDER
            headless.txtpb: ok, 1 message of shop.Order
            $ wiretree check headless.txtpb --framing delimited $ORDER
            headless.txtpb: ok, 3 records of shop.Order
        "#]],
    );
}

#[test]
fn a_mangled_marker_does_not_merge_two_records() {
    let sandbox = shop();
    for marker in ["# Record 1", "# record: 1", "# record #1", "# record1", "weights: 2 # record 1"] {
        let run = sandbox.write("s.txtpb", format!("# record 0\nweights: 1\n{marker}\nweights: 3\n"));
        let verdict = run.run("check s.txtpb $ORDER").to_string();
        assert!(
            verdict.contains("line 3, column 1: this comment may or may not begin a record"),
            "{marker}: {verdict}"
        );
    }
    sandbox.write("s.txtpb", "# record 0\nnote: \"# record 1\"\nid: 1 # record 0\nweights: 3\n");
    assert_eq!(sandbox.run("check s.txtpb $ORDER").text(), "s.txtpb: ok, 1 record of shop.Order\n");
}

#[test]
fn json_lines_may_end_in_cr() {
    shop().write("s.jsonl", "{}\r{}\r").run("check s.jsonl $ORDER").shows(expect![[r#"
        s.jsonl: ok, 2 records of shop.Order
    "#]]);
}

#[test]
fn a_stream_is_not_taken_for_one_message() {
    let sandbox = shop();
    // The length of each record is also the tag of `full_name`.
    sandbox.write("two.bin", b"\x0a\x0a\x08alice123\x0a\x0a\x08bobby456");
    sandbox.write("merged.bin", [number(1, 1), number(1, 2)].concat());
    sandbox.write("many.bin", orders(1..9)).session(
        &[
            "edit -i '.emails = [\"x\"]' two.bin --proto shop.proto -t shop.Customer",
            "check two.bin --proto shop.proto -t shop.Customer",
            "query .full_name two.bin --framing delimited --proto shop.proto -t shop.Customer",
            "query .full_name two.bin --framing none --proto shop.proto -t shop.Customer",
            "query .id merged.bin $ORDER",
            "query --salvage .id many.bin $ORDER",
        ],
        expect![[r#"
            $ wiretree edit -i '.emails = ["x"]' two.bin --proto shop.proto -t shop.Customer
            --- stderr
            error: two.bin: this sets full_name twice, and also reads as a stream of records; say --framing delimited for a stream, or --framing none for one message
            --- status 2
            $ wiretree check two.bin --proto shop.proto -t shop.Customer
            two.bin: this sets full_name twice, and also reads as a stream of records; say --framing delimited for a stream, or --framing none for one message
            --- status 1
            $ wiretree query .full_name two.bin --framing delimited --proto shop.proto -t shop.Customer
            "alice123"
            "bobby456"
            $ wiretree query .full_name two.bin --framing none --proto shop.proto -t shop.Customer
            "bobby456"
            $ wiretree query .id merged.bin $ORDER
            2
            $ wiretree query --salvage .id many.bin $ORDER
            1
            2
            3
            4
            5
            6
            7
            8
        "#]],
    );
}

#[test]
fn sequence_examples_are_not_taken_for_examples() {
    let context = nested(1, nested(1, [nested(1, "a long name, so that most of it is known"), nested(2, "")].concat()));
    let lists = nested(2, nested(1, nested(1, "ev")));
    let mut writer = tfrecord::Writer::new(Vec::new());
    (0..300).for_each(|_| writer.write_record(&context).unwrap());
    writer.write_record(&[context, lists].concat()).unwrap();
    Sandbox::new().write("s.tfrecord", writer.finish().unwrap()).session(
        &[
            "check s.tfrecord",
            "query empty s.tfrecord",
            "size s.tfrecord",
            "query empty s.tfrecord -t tensorflow.Example",
            "query '.feature_lists.feature_list // {} | keys[]' s.tfrecord -t tensorflow.SequenceExample",
        ],
        expect![[r#"
            $ wiretree check s.tfrecord
            s.tfrecord: record 300, at byte 19212: this is a SequenceExample, whose feature lists an Example lacks; read it with --type tensorflow.SequenceExample
            --- status 1
            $ wiretree query empty s.tfrecord
            --- stderr
            error: s.tfrecord: record 300, at byte 19212: this is a SequenceExample, whose feature lists an Example lacks; read it with --type tensorflow.SequenceExample
            --- status 2
            $ wiretree size s.tfrecord
            --- stderr
            error: s.tfrecord: record 300, at byte 19212: this is a SequenceExample, whose feature lists an Example lacks; read it with --type tensorflow.SequenceExample
            --- status 2
            $ wiretree query empty s.tfrecord -t tensorflow.Example
            --- stderr
            warning: s.tfrecord: at byte 19212: this is a SequenceExample, whose feature lists an Example lacks; read it with --type tensorflow.SequenceExample
            $ wiretree query '.feature_lists.feature_list // {} | keys[]' s.tfrecord -t tensorflow.SequenceExample
            "ev"
        "#]],
    );
}

#[test]
fn a_compressed_grpc_frame_expands_only_so_far() {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&nested(7, vec![0; 64 << 20])).unwrap();
    let gzipped = gzip.finish().unwrap();
    shop().write("b.grpc", [&[1], &(gzipped.len() as u32).to_be_bytes()[..], &gzipped].concat()).session(
        &["check b.grpc --framing grpc $ORDER", "check b.grpc --framing grpc --max-size 65MiB $ORDER"],
        expect![[r#"
            $ wiretree check b.grpc --framing grpc $ORDER
            b.grpc: record 0, at byte 0: the message is larger than the limit of 64.0 MiB; raise the limit with --max-size
            --- status 1
            $ wiretree check b.grpc --framing grpc --max-size 65MiB $ORDER
            b.grpc: ok, 1 record of shop.Order
        "#]],
    );
}

/// The first limit on address space leaves room for the command's own thread and none for a worker, the second for neither.
#[cfg(target_os = "linux")]
#[test]
fn where_threads_cannot_start_one_does_the_work() {
    let sandbox = shop();
    sandbox.write("s.bin", orders(1..=1000));
    let ids = String::from_iter((1..=1000).map(|id| format!("{id}\n")));
    for kib in [500_000, 200_000] {
        let script = format!(
            "ulimit -v {kib}; exec \"$0\" query .id s.bin --framing delimited --proto shop.proto -t shop.Order"
        );
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_wiretree")]).current_dir(sandbox.path(""));
        assert_eq!(crate::sandbox::Run::of(&mut shell).text(), ids, "{kib} KiB");
    }
}

#[test]
fn markers_that_all_have_remarks_do_not_merge_their_records() {
    let sandbox = shop();
    sandbox.write("s.txtpb", "# record 0: first\nweights: 1\n# record 1: second\nweights: 2\n");
    sandbox
        .write("m.txtpb", "# record 0 of the survey\n# record keeping\nweights: 1\n# record 7 is next\nweights: 2\n");
    sandbox.session(
        &[
            "check s.txtpb m.txtpb $ORDER",
            "check s.txtpb --framing delimited $ORDER",
            "check s.txtpb --framing none $ORDER",
        ],
        expect![[r#"
            $ wiretree check s.txtpb m.txtpb $ORDER
            s.txtpb: line 3, column 1: this comment may or may not begin a record; begin each record with a line that is just `# record N`, or say --framing none for one message
            m.txtpb: ok, 1 message of shop.Order
            --- status 1
            $ wiretree check s.txtpb --framing delimited $ORDER
            s.txtpb: record 0, line 3, column 1: this comment may or may not begin a record; write it like the other `# record N` lines, or reword it
            --- status 1
            $ wiretree check s.txtpb --framing none $ORDER
            s.txtpb: ok, 1 message of shop.Order
        "#]],
    );
}

#[test]
fn half_a_character_of_utf16_is_an_error() {
    let sandbox = shop();
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    let start = units("\u{feff}{\"note\":\"😀\u{fffd}\"}\n{\"note\":\"");
    for (name, rest) in [("high", [0xd83d, 0x22, 0x7d]), ("low", [0xde00, 0x22, 0x7d]), ("cut", [0x22, 0x7d, 0xd83d])] {
        let text = || start.iter().chain(&rest);
        sandbox.write(&format!("{name}.jsonl"), Vec::from_iter(text().flat_map(|unit| unit.to_le_bytes())));
        sandbox.write(&format!("{name}.json"), Vec::from_iter(text().flat_map(|unit| unit.to_be_bytes())));
    }
    sandbox.session(
        &["check high.jsonl low.jsonl cut.jsonl high.json $ORDER"],
        expect![[r#"
            $ wiretree check high.jsonl low.jsonl cut.jsonl high.json $ORDER
            high.jsonl: record 1, line 2, column 1: the text is marked as UTF-16, but has half a character at byte 50
            low.jsonl: record 1, line 2, column 1: the text is marked as UTF-16, but has half a character at byte 50
            cut.jsonl: record 2, line 2, column 12: the text is marked as UTF-16, but has half a character at byte 54
            high.json: record 1, line 2, column 1: the text is marked as UTF-16, but has half a character at byte 50
            --- status 1
        "#]],
    );
}

#[test]
fn the_users_schema_wins_over_the_name_of_a_file() {
    let sandbox = shop();
    sandbox.write("q.proto", "syntax = 'proto3'; message Q { int32 id = 2; }").write("q.jsonl", "{\"id\":7}\n");
    sandbox.write("none.proto", "syntax = 'proto3';");
    sandbox.session(
        &[
            "convert q.jsonl -o q.tfrecord --proto q.proto",
            "query -c . q.tfrecord --proto q.proto",
            "query -c . q.tfrecord --proto shop.proto",
            "query -c . q.tfrecord --proto none.proto",
        ],
        expect![[r#"
            $ wiretree convert q.jsonl -o q.tfrecord --proto q.proto
            $ wiretree query -c . q.tfrecord --proto q.proto
            {"id":7}
            $ wiretree query -c . q.tfrecord --proto shop.proto
            --- stderr
            error: choose a message with --type; the schema has shop.Order, shop.Customer, shop.Item
            --- status 2
            $ wiretree query -c . q.tfrecord --proto none.proto
            {}
            --- stderr
            warning: q.tfrecord: the first record is mostly unknown fields for tensorflow.Example (100% of its bytes); is that the right type?
        "#]],
    );
}

#[test]
fn the_hex_ids_of_opentelemetry_are_not_taken_for_base64() {
    let sandbox = crate::sandbox::Sandbox::new();
    let schema = "package opentelemetry.proto.trace.v1; message Span { bytes span_id = 1; repeated Span links = 2; }";
    sandbox.write("t.proto", format!("syntax = 'proto3'; {schema}"));
    sandbox.write("hex.json", r#"{"links": [{"spanId": "00f067aa0ba902b7"}]}"#);
    sandbox.write("base64.json", r#"{"links": [{"spanId": "APBnqgupArc="}]}"#);
    let query = |input| format!("query -r '.links[].span_id | @hex' --proto t.proto {input}");
    sandbox.refuses(
        &[&query("hex.json")],
        expect![[r#"
        error: hex.json: OpenTelemetry's ids are in hex here, not base64; say --hex-bytes=span_id
    "#]],
    );
    for input in ["hex.json --hex-bytes=span_id", "base64.json"] {
        assert_eq!(sandbox.run(&query(input)).text(), "00f067aa0ba902b7\n");
    }
}
