use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use expect_test::expect;
use flate2::write::GzEncoder;

use crate::sandbox::Run;
use crate::shop::{number, orders, shop};

#[test]
fn every_framing_converts_to_every_other() {
    // The first record is empty, which each of them must keep.
    let (sandbox, original) = (shop(), [&[0], &orders(1..4)[..]].concat());
    let layouts = ["binary tfrecord", "binary recordio", "json lines", "binary grpc", "text lines", "binary delimited"];
    let (mut stream, mut from) = (original.clone(), ("binary", "delimited"));
    for to in layouts.map(|layout| layout.split_once(' ').unwrap()) {
        let flags = format!("--from {} --framing {} --to {} --to-framing {}", from.0, from.1, to.0, to.1);
        (stream, from) = (sandbox.run_with_stdin(&format!("convert - {flags} $ORDER"), stream).bytes(), to);
    }
    assert_eq!(stream, original);
}

#[test]
fn framings_have_their_exact_bytes() {
    let framed = |framing| shop().run_with_stdin(&format!("convert - --to-framing {framing}"), number(1, 5)).bytes();
    assert_eq!(framed("delimited"), b"\x02\x08\x05");
    assert_eq!(framed("recordio"), b"2\n\x08\x05");
    assert_eq!(framed("grpc"), b"\0\0\0\0\x02\x08\x05");
}

#[test]
fn grpc_frames_may_be_gzipped_or_hold_trailers() {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&number(1, 5)).unwrap();
    let gzipped = gzip.finish().unwrap();
    let body = [&[1, 0, 0, 0, gzipped.len() as u8], &gzipped[..], b"\x80\0\0\0\x0fgrpc-status:0\r\n"].concat();
    shop().run_with_stdin("query .id - --framing grpc $ORDER", body).shows(expect![[r#"
        5
        --- stderr
        warning: standard input: byte 27: gRPC-Web's trailers are no message, and are left out
    "#]]);
}

#[test]
fn tfrecord_files_need_no_flags_and_stay_compressed() {
    let sandbox = shop();
    let example =
        |label| format!(r#"{{"features": {{"feature": {{"label": {{"int64List": {{"value": [{label}]}}}}}}}}}}"#);
    sandbox.write("in.jsonl", [example(3), example(7)].join("\n")).session(
        &[
            "convert in.jsonl -o train.tfrecord.gz",
            "edit -i '.features.feature.label.int64_list.value[0] += 1' train.tfrecord.gz",
            "convert train.tfrecord.gz -o train.tfrecords-00001-of-00002",
            "convert train.tfrecords-00001-of-00002 --to json",
            "check train.tfrecord.gz",
            "convert train.tfrecord.gz --to-framing none -o one.bin",
        ],
        expect![[r#"
            $ wiretree convert in.jsonl -o train.tfrecord.gz
            $ wiretree edit -i '.features.feature.label.int64_list.value[0] += 1' train.tfrecord.gz
            $ wiretree convert train.tfrecord.gz -o train.tfrecords-00001-of-00002
            $ wiretree convert train.tfrecords-00001-of-00002 --to json
            {"features":{"feature":{"label":{"int64List":{"value":["4"]}}}}}
            {"features":{"feature":{"label":{"int64List":{"value":["8"]}}}}}
            $ wiretree check train.tfrecord.gz
            train.tfrecord.gz: ok, 2 records of tensorflow.Example
            $ wiretree convert train.tfrecord.gz --to-framing none -o one.bin
            --- stderr
            error: train.tfrecord.gz: record 1: there is more than one message, and the output holds just one; give it a framing with --to-framing
            --- status 2
        "#]],
    );
    assert!(sandbox.read("train.tfrecord.gz").starts_with(b"\x1f\x8b") && !sandbox.path("one.bin").exists());
}

#[test]
fn a_live_stream_is_answered_record_by_record() {
    let sandbox = shop();
    let mut command = sandbox.command("query .id - --framing delimited $ORDER");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for id in 1..4 {
        input.write_all(&orders([id])).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), id.to_string());
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_keeps_its_answer() {
    let sandbox = shop();
    sandbox.write("a.bin", orders(1..9)).write("b.bin", orders(2..9)).write("cut.bin", b"\x05");
    let commands =
        ["show a.bin", "query . a.bin", "convert a.bin --to json", "convert a.bin --to-framing tfrecord", "size a.bin"];
    for (command, status) in
        commands.map(|command| (command, 0)).into_iter().chain([("diff a.bin b.bin", 1), ("check cut.bin", 1)])
    {
        let (_, writer) = std::io::pipe().unwrap();
        let run = Run::of(sandbox.command(&format!("{command} --framing delimited $ORDER")).stdout(writer));
        assert_eq!((run.status, run.stderr.as_str()), (status, ""), "{command}");
    }
}

/// A file this long is shared out among threads; from a pipe, it is read in turn.
#[test]
fn threads_change_neither_the_output_nor_the_errors() {
    let (sandbox, whole) = (shop(), orders(1..30_000));
    let mut corrupt = whole.clone();
    corrupt[whole.len() - 500 * orders([29_999]).len() - 1] = 0xff;
    let cut = &whole[..whole.len() - 1];
    let cases = [
        ("query .id", &whole[..], 0),
        ("query 'if .id == 20000 then .oops else .id end'", &whole, 2),
        ("query '.id, (select(.id == 20000) | halt)'", &whole, 0),
        ("query .id", &corrupt, 2),
        ("query --salvage .id", cut, 0),
        ("check", &corrupt, 1),
    ];
    for (command, stream, status) in cases {
        let shared = sandbox.write("s.bin", stream).run(&format!("{command} s.bin --framing delimited $ORDER"));
        let in_turn = sandbox.run_with_stdin(&format!("{command} - --framing delimited $ORDER"), stream);
        assert_eq!(shared.status, status, "{command}");
        assert!(
            shared.to_string() == in_turn.to_string().replace("standard input", "s.bin"),
            "{command}: {}",
            shared.stderr
        );
    }
}

#[test]
fn a_late_record_that_lacks_a_required_field_is_found() {
    let mut stream = b"\x03\x0a\x01a".repeat(1000);
    stream.extend(b"\x02\x18\x01\x02\x18\x02");
    shop().write("s.bin", stream).session(
        &[
            "check s.bin --framing delimited --proto old.proto",
            r#"query 'select(has("tries")).tries' s.bin --framing delimited --proto old.proto"#,
        ],
        expect![[r#"
            $ wiretree check s.bin --framing delimited --proto old.proto
            s.bin: record 1000: missing required fields: id
            --- status 1
            $ wiretree query 'select(has("tries")).tries' s.bin --framing delimited --proto old.proto
            1
            2
            --- stderr
            warning: s.bin: record 1000: missing required fields: id
        "#]],
    );
}
