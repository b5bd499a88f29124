//! Parquet, Arrow and CSV.

use std::fmt::Write;
use std::sync::Arc;

use expect_test::expect;
use wiretree_arrow::arrow_array::{ArrayRef, Int32Array, RecordBatch, StringArray};
use wiretree_arrow::files::{TableFormat, TableReader, TableWriter};

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, number, orders, shop};

const EVENT_PROTO: &str = r#"
syntax = "proto3";
import "google/protobuf/duration.proto";
import "google/protobuf/timestamp.proto";
message Event {
  int64 id = 1;
  Geo geo = 2;
  repeated Geo stops = 3;
  map<int32, double> scores = 4;
  google.protobuf.Timestamp at = 5;
  google.protobuf.Duration took = 6;
  bytes blob = 7;
  string token = 8 [debug_redact = true];
  message Geo {
    string country = 1;
    optional uint64 zip = 2;
  }
}
"#;

const EVENTS: &str = r#"
{"id": "-9007199254740993", "geo": {"country": "=cmd()"}, "stops": [{"country": "a\"b", "zip": "18446744073709551615"}, {}], "scores": {"-1": "NaN", "2": 0.5}, "at": "2020-02-29T01:02:03.000000004Z", "took": "-1.5s", "blob": "+w==", "token": "s3cret"}
{"took": "10s"}
"#;

fn events() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.proto", EVENT_PROTO).write("e.jsonl", EVENTS.trim_start());
    sandbox.run("convert e.jsonl --proto e.proto -o e.parquet").bytes();
    sandbox
}

/// Orders as another program might write them: without a type, and with a narrower id.
fn foreign(columns: &[&str], ids: impl IntoIterator<Item = i32>) -> Vec<u8> {
    let ids = Int32Array::from_iter_values(ids);
    let notes: ArrayRef = Arc::new(StringArray::from_iter_values(ids.values().iter().map(|_| "note")));
    let arrays = std::iter::once(Arc::new(ids) as ArrayRef).chain(std::iter::repeat(notes));
    let batch = RecordBatch::try_from_iter(columns.iter().zip(arrays)).unwrap();
    let mut writer = TableWriter::new(Vec::new(), TableFormat::Parquet, batch.schema_ref()).unwrap();
    writer.write(&batch).unwrap();
    writer.finish().unwrap()
}

#[test]
fn a_message_comes_back_equal_with_no_flags() {
    let sandbox = shop();
    let canonical = sandbox.run("convert order.bin $ORDER --canonical --to-framing delimited").bytes();
    for name in ["t.parquet", "t.arrow", "t.arrows", "t.feather", "part-0.snappy.parquet"] {
        sandbox.run(&format!("convert order.bin $ORDER -o {name}")).bytes();
        assert_eq!(sandbox.run(&format!("convert {name} --canonical")).bytes(), canonical, "{name}");
        // Under any name, and through a pipe.
        sandbox.write("copy.bin", sandbox.read(name));
        sandbox.run("diff order.bin copy.bin").bytes();
        assert_eq!(sandbox.run_with_stdin("convert - --canonical", sandbox.read(name)).bytes(), canonical, "{name}");
    }
    assert!(sandbox.run("convert t.arrow --to parquet").bytes().starts_with(b"PAR1"));
    assert!(sandbox.run("convert t.arrow -o -").bytes().starts_with(b"ARROW1"));
}

#[test]
fn long_shards_keep_their_order_and_take_a_selection() {
    let sandbox = shop();
    sandbox.write("a.bin", orders(1..9000)).write("b.bin", orders([])).write("c.bin", orders(9000..15_000));
    let convert = |rest| sandbox.run(&format!("convert a.bin b.bin c.bin --framing delimited $ORDER {rest}")).bytes();
    let back = |rest| sandbox.run(&format!("convert --to binary {rest}")).bytes();
    convert("-o all.parquet");
    assert_eq!(back("all.parquet"), orders(1..15_000));
    convert("--skip 7999 --limit 2000 --shards 3 -o some.arrow");
    assert_eq!(back("some.arrow-00001-of-00003"), orders((8001..10_000).step_by(3)));
    convert("--sample 0.1 -o sample.parquet");
    assert_eq!(back("sample.parquet"), convert("--sample 0.1 --to binary"));
    convert("--limit 0 -o none.parquet");
    sandbox.session(
        &["query -n '[inputs.id] | add' all.parquet none.parquet", "check all.parquet none.parquet"],
        expect![[r#"
            $ wiretree query -n '[inputs.id] | add' all.parquet none.parquet
            112492500
            $ wiretree check all.parquet none.parquet
            all.parquet: ok, 14999 records of shop.Order
            none.parquet: ok, 0 records of shop.Order
        "#]],
    );
}

#[test]
fn other_commands_read_tables() {
    events().session(
        &[
            "show e.parquet",
            "query -c '[.id, .geo.country]' e.parquet",
            "check --json e.parquet",
            "diff e.jsonl e.parquet",
            "size e.parquet --top 2",
            "edit 'select(.id == 0)' e.parquet -o - --to json",
        ],
        expect![[r#"
            $ wiretree show e.parquet
            # record 0
            id: -9007199254740993
            geo {
              country: "=cmd()"
            }
            stops {
              country: "a\"b"
              zip: 18446744073709551615
            }
            stops {
            }
            scores {
              key: -1
              value: nan
            }
            scores {
              key: 2
              value: 0.5
            }
            at {
              seconds: 1582938123
              nanos: 4
            }
            took {
              seconds: -1
              nanos: -500000000
            }
            blob: "\373"
            token: [REDACTED]
            # record 1
            took {
              seconds: 10
            }
            $ wiretree query -c '[.id, .geo.country]' e.parquet
            [-9007199254740993,"=cmd()"]
            [0,null]
            $ wiretree check --json e.parquet
            {"damage":null,"file":"e.parquet","ok":true,"records":2,"type":"Event"}
            $ wiretree diff e.jsonl e.parquet
            $ wiretree size e.parquet --top 2
             size   share                        count  path
            125 B  100.0%  ████████████████████      2  (the records, without framing)
             35 B   28.0%  █████▋                    2  scores
             35 B   28.0%  █████▋                    2  scores[...]
            and 14 smaller paths; --top 0 lists all
            $ wiretree edit 'select(.id == 0)' e.parquet -o - --to json
            {"took":"10s"}
        "#]],
    );
}

#[test]
fn csv_is_flat_exact_and_runs_nothing() {
    let sandbox = events();
    sandbox.run("convert e.parquet -o e.csv.gz").bytes();
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&sandbox.read("e.csv.gz")[..])).unwrap();
    assert_eq!(unpacked, sandbox.run("convert e.jsonl --proto e.proto --to csv").text());
    sandbox.session(
        &[
            "convert e.parquet --to csv",
            "convert e.parquet --to csv --columns geo.zip",
            "convert e.parquet --to csv --columns at,took --time struct",
        ],
        expect![[r#"
            $ wiretree convert e.parquet --to csv
            id,geo.country,geo.zip,stops,scores,at,took,blob,token
            -9007199254740993,'=cmd(),,"[{""country"":""a\""b"",""zip"":18446744073709551615},{""country"":"""",""zip"":null}]","{""-1"":""NaN"",""2"":0.5}",2020-02-29T01:02:03.000000004Z,-1.5,'+w==,s3cret
            0,,,[],{},,10,"",""
            $ wiretree convert e.parquet --to csv --columns geo.zip
            geo.zip
            ""
            ""
            $ wiretree convert e.parquet --to csv --columns at,took --time struct
            at.seconds,at.nanos,took.seconds,took.nanos
            1582938123,4,-1,-500000000
            ,,10,0
        "#]],
    );
}

#[test]
fn columns_that_were_left_out_do_not_come_back_as_zeros() {
    events().session(
        &[
            "convert e.parquet --columns geo.country,took -o part.arrow",
            "convert part.arrow --to csv",
            "convert part.arrow e.parquet -o both.csv",
            "convert part.arrow --columns took --time struct --to csv",
            "convert part.arrow --columns geo -o geo.csv",
            "convert e.parquet --columns geo.contry -o part.arrow",
            "convert e.parquet --columns id --to json",
        ],
        expect![[r#"
            $ wiretree convert e.parquet --columns geo.country,took -o part.arrow
            $ wiretree convert part.arrow --to csv
            geo.country,took
            '=cmd(),-1.5
            ,10
            $ wiretree convert part.arrow e.parquet -o both.csv
            --- stderr
            error: e.parquet has other columns than the first input; say which to write with --columns
            --- status 2
            $ wiretree convert part.arrow --columns took --time struct --to csv
            took.seconds,took.nanos
            -1,-500000000
            10,0
            $ wiretree convert part.arrow --columns geo -o geo.csv
            --- stderr
            error: part.arrow: it was written with only the columns geo.country,took
            --- status 2
            $ wiretree convert e.parquet --columns geo.contry -o part.arrow
            --- stderr
            error: in geo: Event.Geo has no field "contry"
            --- status 2
            $ wiretree convert e.parquet --columns id --to json
            --- stderr
            error: --columns and the other flags for tables need an output in Parquet, Arrow or CSV
            --- status 2
        "#]],
    );
}

#[test]
fn columns_that_were_added_under_our_metadata_are_kept() {
    let sandbox = events();
    let open = |columns: &str| {
        let file = sandbox.run(&format!("convert e.parquet --columns {columns} --to arrows")).bytes();
        TableReader::from_pipe(std::io::Cursor::new(file)).unwrap()
    };
    for (before, after) in [("id", "id,took"), ("geo.zip", "geo"), ("stops.zip", "stops")] {
        let batch = open(after).next().unwrap().unwrap();
        let schema = Arc::new(batch.schema().as_ref().clone().with_metadata(open(before).schema().metadata().clone()));
        let mut writer = TableWriter::new(Vec::new(), TableFormat::Parquet, &schema).unwrap();
        writer.write(&RecordBatch::try_new(schema, batch.columns().to_vec()).unwrap()).unwrap();
        sandbox.write("added.parquet", writer.finish().unwrap());
        sandbox.run("convert added.parquet -o copy.arrow").bytes();
        sandbox.run("diff added.parquet copy.arrow").bytes();
    }
}

#[test]
fn a_table_of_some_columns_becomes_another_with_no_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("r.proto", "syntax = 'proto2'; message R { required int32 a = 1; optional int32 b = 2; }");
    sandbox.write("r.json", r#"{"a": 1, "b": 2}"#).run("convert r.json --proto r.proto --columns b -o r.arrow").bytes();
    assert_eq!(sandbox.run("convert r.arrow --to csv").bytes(), b"b\n2\n");

    sandbox.write("e.json", r#"{"features": {"feature": {"a": {"int64List": {"value": [1]}}}}}"#);
    sandbox.run("convert e.json --type tensorflow.Example --columns a -o flat.arrow").bytes();
    sandbox.run("convert flat.arrow --nested-examples -o nested.arrow").bytes();
    sandbox.run("diff flat.arrow nested.arrow").bytes();
}

#[test]
fn an_empty_shard_is_no_row() {
    let sandbox = shop();
    sandbox.write("none.binpb", "").write("two.binpb", orders(1..3)).write("lone.binpb", number(1, 7));
    let ids = |arguments: &str| sandbox.run(&format!("convert {arguments} $ORDER --columns id --to csv")).bytes();
    assert_eq!(ids("none.binpb two.binpb none.binpb"), b"id\n1\n2\n");
    assert_eq!(ids("none.binpb none.binpb"), b"id\n");
    assert_eq!(ids("none.binpb"), b"id\n");
    assert_eq!(sandbox.run("query .id none.binpb two.binpb $ORDER").bytes(), b"1\n2\n");

    // Among lone messages it is one too, and so it is on the user's word.
    let rows = |arguments: &str| {
        sandbox.run(&format!("convert {arguments} $ORDER -o t.parquet"));
        sandbox.run("query .id t.parquet").bytes()
    };
    assert_eq!(rows("none.binpb lone.binpb"), b"0\n7\n");
    assert_eq!(rows("none.binpb --framing none"), b"0\n");
}

#[test]
fn a_shard_of_one_record_is_not_taken_for_a_message() {
    // The length of 13 is also the tag of `ratio`, which would swallow the id.
    let sandbox = Sandbox::new();
    sandbox.write("m.proto", "syntax = 'proto3'; message M { float ratio = 1; int32 id = 2; string note = 3; }");
    let record = |id, note| [number(2, id), nested(3, note)].concat();
    let short = [&[13], &number(2, 1 << 14)[..], &nested(3, "seven!!")].concat();
    sandbox.write("short.binpb", short).write("long.binpb", [&[5], &record(7, "a")[..]].concat().repeat(9));
    let ids = sandbox.run("convert short.binpb long.binpb --proto m.proto --limit 2 --columns id --to csv").text();
    assert_eq!(ids, "id\n16384\n7\n");
}

#[test]
fn what_does_not_fit_names_the_flag_that_holds_it() {
    let sandbox = events();
    sandbox.write("late.jsonl", "{}\n{\"at\": \"9999-01-01T00:00:00Z\"}\n");
    sandbox
        .write("old.proto", "syntax = 'proto2'; message Old { optional string s = 1; }")
        .write("old.bin", nested(1, [0xff]));
    sandbox.refuses(
        &["convert late.jsonl --proto e.proto -o e.parquet", "convert old.bin --proto old.proto -o e.parquet"],
        expect![[r#"
            error: late.jsonl: record 1, in at: the timestamp of 253370764800 s and 0 ns does not fit a column of nanoseconds; --time us holds it
            error: old.bin: in s: the string is not UTF-8; --binary-strings holds it
        "#]],
    );
    for flags in ["late.jsonl --proto e.proto --time us", "old.bin --proto old.proto --binary-strings"] {
        sandbox.run(&format!("convert {flags} -o t.parquet")).bytes();
        sandbox.run("convert t.parquet -o t.arrow").bytes();
        sandbox.run(&format!("diff t.arrow {}", flags.split(' ').next().unwrap())).bytes();
    }
}

#[test]
fn unknown_fields_are_refused_kept_or_dropped() {
    let sandbox = shop();
    let mut stream = orders(1..3000);
    wiretree::stream::write_record(&mut stream, &[number(1, 7), nested(2, number(99, 1))].concat()).unwrap();
    stream.extend(orders(1..3000));
    sandbox.write("new.bin", &stream);
    sandbox.refuses(&["convert new.bin --framing delimited $ORDER -o t.parquet"], expect![[r#"
        error: new.bin: record 2999, in customer: field 99 is not in the schema, and has no column; --keep-unknown-fields adds columns for such fields, and --allow-loss drops them
    "#]]);
    sandbox.run("convert new.bin --framing delimited $ORDER -o kept.parquet --keep-unknown-fields").bytes();
    assert_eq!(sandbox.run("convert kept.parquet --to binary").bytes(), stream);
    sandbox.run("convert new.bin --framing delimited $ORDER -o less.parquet --allow-loss").bytes();
    sandbox.session(
        &["diff kept.parquet less.parquet"],
        expect![[r#"
        $ wiretree diff kept.parquet less.parquet
        record 2999: - customer.99: 1
        --- status 1
    "#]],
    );
}

#[test]
fn a_feature_that_appears_last_has_its_column() {
    let sandbox = Sandbox::new();
    let mut lines = String::new();
    for (name, value) in (0..4000).map(|n| ("label", n)).chain([("=late", 1)]) {
        writeln!(lines, r#"{{"features":{{"feature":{{"{name}":{{"int64List":{{"value":[{value}]}}}}}}}}}}"#).unwrap();
    }
    sandbox.write("all.jsonl", lines).run("convert all.jsonl -o all.tfrecord").bytes();
    sandbox.run("convert all.tfrecord -o all.parquet").bytes();
    sandbox.run("diff all.tfrecord all.parquet").bytes();
    let examples = sandbox.read("all.tfrecord");
    sandbox.write("cut.tfrecord", &examples[..100]);
    sandbox
        .session(&["convert all.parquet --skip 3998 --to csv", "convert cut.tfrecord --salvage --to csv"], expect![[r#"
            $ wiretree convert all.parquet --skip 3998 --to csv
            '=late,label
            ,[3998]
            ,[3999]
            [1],
            $ wiretree convert cut.tfrecord --salvage --to csv
            label
            [0]
            [1]
            --- stderr
            warning: cut.tfrecord: record 2, at byte 68: the input ends 2 bytes early; only what comes before that was read
        "#]]);
    sandbox.run_with_stdin("convert - -t tensorflow.Example --to csv", &examples).shows(expect![[r#"
        --- stderr
        error: examples are read twice, to find all features, and a pipe cannot be; save it to a file, or say --nested-examples
        --- status 2
    "#]]);
    sandbox.run_with_stdin("convert - -t tensorflow.Example --to csv --nested-examples", &examples).bytes();
}

#[test]
fn the_tables_of_others_go_by_column_name() {
    let sandbox = shop();
    sandbox
        .write("o.parquet", foreign(&["id", "note"], 1..4))
        .write("more.parquet", foreign(&["id", "note", "extra2"], 1..2));
    sandbox.write("bad.parquet", foreign(&["id"], (0..2000).chain([-1, 5])));
    assert_eq!(sandbox.run("convert o.parquet $ORDER --to binary").bytes(), orders(1..4));
    sandbox.session(
        &[
            "show o.parquet",
            "query .id more.parquet $ORDER",
            "query .id more.parquet $ORDER --ignore-unknown-fields",
            "check bad.parquet --json $ORDER",
            "query -n --salvage '[inputs] | length' bad.parquet $ORDER",
        ],
        expect![[r#"
            $ wiretree show o.parquet
            --- stderr
            error: o.parquet: the type of the message is not known; name it with --type, and give its schema with --proto or --descriptor-set unless it is built in
            --- status 2
            $ wiretree query .id more.parquet $ORDER
            --- stderr
            error: more.parquet: shop.Order has no field for the column "extra2"; --ignore-unknown-fields skips such columns
            --- status 2
            $ wiretree query .id more.parquet $ORDER --ignore-unknown-fields
            1
            $ wiretree check bad.parquet --json $ORDER
            {"damage":{"cause":"no uint64 is exactly -1","column":null,"hint":null,"line":null,"missing_bytes":null,"offset":null,"path":"id","record":2000},"file":"bad.parquet","ok":false,"records":2000,"type":"shop.Order"}
            --- status 1
            $ wiretree query -n --salvage '[inputs] | length' bad.parquet $ORDER
            2000
            --- stderr
            warning: bad.parquet: record 2000, in id: no uint64 is exactly -1; only what comes before that was read
        "#]],
    );
}

#[test]
fn damage_is_told_and_nothing_is_written() {
    let sandbox = events();
    sandbox.run("convert e.parquet -o e.arrows").bytes();
    let (parquet, stream) = (sandbox.read("e.parquet"), sandbox.read("e.arrows"));
    let noise = [&parquet[..4], &[0xff; 20], &parquet[24..]].concat();
    sandbox.write("cut.parquet", &parquet[..500]).write("noise.parquet", noise).write("empty.arrow", "");
    sandbox.write("cut.arrows", &stream[..stream.len() - 8]).write("json.parquet", EVENTS);
    sandbox.session(
        &[
            "check cut.parquet noise.parquet empty.arrow cut.arrows json.parquet",
            "check json.parquet --from json --proto e.proto",
        ],
        expect![[r#"
            $ wiretree check cut.parquet noise.parquet empty.arrow cut.arrows json.parquet
            cut.parquet: the Parquet file has no footer, so it is cut short or still being written
            noise.parquet: record 0: the Parquet file cannot be decoded: Unexpected struct field type 15
            empty.arrow: the file is empty
            cut.arrows: record 2: the Arrow stream file cannot be decoded: it ends without its last marker, so it may be cut short
            json.parquet: it does not begin as Parquet or Arrow does
            --- status 1
            $ wiretree check json.parquet --from json --proto e.proto
            json.parquet: ok, 2 records of Event
        "#]],
    );
    sandbox.refuses(
        &["convert cut.parquet -o e.jsonl", "convert cut.arrows -o e.parquet", "query . cut.parquet"],
        expect![[r#"
            error: cut.parquet: the Parquet file has no footer, so it is cut short or still being written
            error: cut.arrows: record 2: the Arrow stream file cannot be decoded: it ends without its last marker, so it may be cut short; --salvage reads what comes before that
            error: cut.parquet: the Parquet file has no footer, so it is cut short or still being written
        "#]],
    );
}

#[test]
fn no_input_is_lost_and_no_name_lies() {
    let sandbox = events();
    sandbox.write("m.onnx", model()).run("convert m.onnx -o m.parquet").bytes();
    sandbox.write("e.csv", "id\n1\n");
    sandbox.refuses(
        &[
            "convert e.parquet -o e.parquet --columns id",
            "convert e.parquet -o e.parquet --to json",
            "convert e.jsonl --proto e.proto -o e.jsonl --to csv",
            "convert e.parquet e.parquet -o e.parquet",
            "convert e.parquet m.parquet -o both.parquet",
            "convert e.parquet -o e.parquet.gz",
            "convert e.parquet -o e.csv.xz",
            "convert e.parquet -o e.arrow --to-framing tfrecord",
            "convert e.csv --proto e.proto -o e.arrow",
            "edit . e.parquet --in-place",
            "edit . e.jsonl --proto e.proto -o e.arrow",
        ],
        expect![[r#"
            error: e.parquet: replacing the file would lose whatever the new table has no column for; nothing was written, and --allow-loss accepts the loss
            error: e.parquet: replacing the file would lose its columns and their metadata; nothing was written, and --allow-loss accepts the loss
            error: e.jsonl: replacing the file would lose whatever the new table has no column for; nothing was written, and --allow-loss accepts the loss
            error: the output would overwrite e.parquet, which is an input
            error: m.parquet: it holds onnx.ModelProto, and not Event as another file suggests; say which is meant with --type
            error: no program would open Parquet inside gzip; end the name in .parquet
            error: e.csv.xz: wiretree does not write .xz; end the name in .binpb, .json or .txtpb, or choose a format with --to
            error: --to-framing and --canonical are not for Arrow
            error: e.csv: wiretree writes CSV but does not read it; if this is another format, say --from
            error: `edit` does not write tables; write records, as with -o edited.binpb, and `convert` those
            error: `edit` does not write tables; write records, as with -o edited.binpb, and `convert` those
        "#]],
    );
    // What the output holds now says nothing about the input's type.
    sandbox.run("convert m.onnx -o e.parquet").bytes();
    sandbox.run("diff m.onnx e.parquet").bytes();
}
