//! Finding types with little typing, and listing and describing them.

use expect_test::expect;

use crate::sandbox::{Run, Sandbox};
use crate::shop::shop;

const MONEY: &str = "syntax = 'proto3'; package acme.money; message Amount { int32 cents = 1; }";
const BILL: &str = "syntax = 'proto3';
package acme.sales;
import 'money/amount.proto';
import 'google/protobuf/empty.proto';

// What is owed.
message Bill {
  acme.money.Amount total = 1; // With tax.
  enum State { OPEN = 0; }
}";

/// A tree of schemas, one of which has an import that it does not use, and a `Bill` of 7 cents.
fn acme() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("proto/money/amount.proto", MONEY).write("proto/sales/bill.proto", BILL);
    sandbox.write("proto/.cache/junk.proto", "junk").write("bill.bin", [10, 2, 8, 7]);
    sandbox
}

fn with_path(sandbox: &Sandbox, folders: &[&str], arguments: &str) -> Run {
    Run::of(sandbox.command(arguments).env("WIRETREE_PROTO_PATH", std::env::join_paths(folders).unwrap()))
}

#[test]
fn a_file_alone_is_shown() {
    let sandbox = shop();
    let expected = sandbox.run("show order.bin $ORDER").text();
    sandbox.write("plain", sandbox.read("order.bin")).write("size", "");
    for arguments in ["order.bin $ORDER", "$ORDER order.bin", "--color never ./order.bin $ORDER", "plain $ORDER"] {
        assert_eq!(sandbox.run(arguments).text(), expected, "{arguments}");
    }
    assert_eq!(sandbox.run_with_stdin("-", [8, 1]).text(), "1: 1\n");

    for (arguments, complaint) in [
        ("shwo order.bin", "'show'"),
        ("--color never qeury . order.bin", "'query'"),
        ("missing.bin", "missing.bin"),
        ("order.bin --ful", "'--full'"),
        ("--verison", "'--version'"),
        ("onnx order.bin", "wiretree onnx"),
        ("size", "wiretree size"),
    ] {
        let run = sandbox.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(complaint), "{arguments}\n{run}");
    }
}

#[test]
fn a_type_goes_by_the_end_of_its_name() {
    let sandbox = acme();
    sandbox.write("proto/old.proto", "syntax = 'proto3'; package old; message Amount {} message Example {}");
    sandbox.session(
        &[
            "query .total.cents bill.bin --proto proto -t Bill",
            "check bill.bin --proto proto -t Amount",
            "check bill.bin --proto proto -t ill",
            "check bill.bin --proto proto -t .Bill",
            "check bill.bin --proto proto -t ModelProto",
            "query -c . bill.bin -t BytesValue",
        ],
        expect![[r#"
            $ wiretree query .total.cents bill.bin --proto proto -t Bill
            7
            $ wiretree check bill.bin --proto proto -t Amount
            --- stderr
            error: Amount is the end of several names; say which: acme.money.Amount, old.Amount
            --- status 2
            $ wiretree check bill.bin --proto proto -t ill
            --- stderr
            error: there is no message ill; did you mean acme.sales.Bill?
            --- status 2
            $ wiretree check bill.bin --proto proto -t .Bill
            --- stderr
            error: there is no message Bill; did you mean acme.sales.Bill?
            --- status 2
            $ wiretree check bill.bin --proto proto -t ModelProto
            --- stderr
            error: there is no message ModelProto; did you mean onnx.ModelProto?
            --- status 2
            $ wiretree query -c . bill.bin -t BytesValue
            "CAc="
        "#]],
    );
}

#[test]
fn a_folder_of_schemas_needs_one_and_may_hold_links() {
    let sandbox = acme();
    sandbox.write("empty/README", "");
    sandbox.refuses(
        &["show bill.bin --proto empty"],
        expect![[r#"
        error: there is no .proto file in empty
    "#]],
    );
    #[cfg(unix)]
    for (target, link) in [("..", "proto/sales/up"), ("nowhere", "proto/dangling")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    for flags in ["--proto proto", "--proto proto/sales -I proto", "--proto proto/sales/bill.proto --proto proto"] {
        assert_eq!(sandbox.run(&format!("query .total.cents bill.bin -t Bill {flags}")).text(), "7\n", "{flags}");
    }
    let run = sandbox.run("convert bill.bin --to binary -o proto/money/amount.proto --proto proto -t Bill");
    assert!(run.status == 2 && sandbox.read("proto/money/amount.proto") == MONEY.as_bytes(), "{run}");
}

#[test]
fn the_given_schema_wins_over_the_name_of_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("onnx.proto", "syntax = 'proto3'; package onnx; message ModelProto { int32 theirs = 1; }");
    sandbox.write(
        "mine.proto",
        "syntax = 'proto3'; import 'onnx.proto'; message Mine { int32 mine = 1; onnx.ModelProto model = 2; }",
    );
    sandbox.write("two.proto", "syntax = 'proto3'; import 'onnx.proto'; message A {} message B {}");
    sandbox.write("m.onnx", [8, 1]).run("compile mine.proto --include-imports -o mine.binpb").bytes();
    for (flags, expected) in [
        ("--proto mine.proto", "mine: 1\n"),
        ("--descriptor-set mine.binpb", "mine: 1\n"),
        ("--proto two.proto", "theirs: 1\n"),
        ("", "ir_version: 1\n"),
    ] {
        assert_eq!(sandbox.run(&format!("m.onnx {flags}")).text(), expected, "{flags}");
    }
}

#[test]
fn only_the_compiling_commands_warn_about_a_schema() {
    let sandbox = acme();
    for command in ["show bill.bin -t Bill", "types", "describe Bill"] {
        assert_eq!(sandbox.run(&format!("{command} --proto proto")).stderr, "", "{command}");
    }
    for command in ["compile -o out.binpb", "generate -o out"] {
        let run = sandbox.run(&format!("{command} -I proto proto/sales/bill.proto proto/money/amount.proto"));
        assert!(run.status == 0 && run.stderr.contains("warning: nothing from"), "{run}");
    }
}

#[test]
fn the_search_path_has_types_and_imports() {
    let sandbox = acme();
    sandbox.write("other/money/amount.proto", "hidden by the first folder");
    sandbox.write("other/broken.proto", "syntax = 'proto3'; message ModelProto { oops }");
    sandbox.write("other/twin.proto", "syntax = 'proto3'; package acme.sales; message Bill { bytes twin = 1; }");
    sandbox.write(
        "tab.proto",
        "syntax = 'proto3'; import 'money/amount.proto'; message Tab { acme.money.Amount total = 1; }",
    );
    let run = |arguments: &str| with_path(&sandbox, &["missing", "proto", "other"], arguments);
    for flags in
        ["-t Bill", "-t acme.sales.Bill", "--proto tab.proto", "--proto sales/bill.proto", "--proto proto/sales"]
    {
        assert_eq!(run(&format!("query .total.cents bill.bin {flags}")).text(), "7\n", "{flags}");
    }
    let transcript =
        ["types acme.*l", "show bill.bin -t ModelProto", "show bill.bin -t Zebra", "describe amount.proto"];
    expect![[r#"
        acme.sales.Bill        message  sales/bill.proto
        acme.sales.Bill.State  enum     sales/bill.proto
        --- stderr
        warning: other/broken.proto is left out; give it to --proto to see why
        --- stderr
        error: expected a field name, found `}`
         --> other/broken.proto:1:46
          |
        1 | syntax = 'proto3'; message ModelProto { oops }
          |                                              ^
        --- status 2
        --- stderr
        error: no message Zebra is built in or in WIRETREE_PROTO_PATH; `wiretree types` lists those that are
        --- status 2
        syntax = "proto3";
        package acme.money;

        message Amount {
          int32 cents = 1;
        }
    "#]]
    .assert_eq(&transcript.map(|arguments| run(arguments).to_string()).concat());
}

#[test]
fn lists_and_describes() {
    acme().session(
        &[
            "types --proto proto",
            "types ONNX.model --json",
            "types zebra",
            "describe Bill --proto proto",
            "describe State --proto proto",
            "describe Duration",
            "describe Bil --proto proto",
        ],
        expect![[r#"
            $ wiretree types --proto proto
            acme.money.Amount      message  money/amount.proto
            acme.sales.Bill        message  sales/bill.proto
            acme.sales.Bill.State  enum     sales/bill.proto
            $ wiretree types ONNX.model --json
            {"file":"onnx/model.proto","kind":"message","name":"onnx.ModelProto"}
            $ wiretree types zebra
            --- stderr
            note: no name contains zebra
            --- status 1
            $ wiretree describe Bill --proto proto
            // acme.sales.Bill, of sales/bill.proto
            syntax = "proto3";
            package acme.sales;

            import "money/amount.proto";
            import "google/protobuf/empty.proto";

            // What is owed.
            message Bill {
              acme.money.Amount total = 1; // With tax.

              enum State {
                OPEN = 0;
              }
            }
            $ wiretree describe State --proto proto
            // acme.sales.Bill.State, of sales/bill.proto
            syntax = "proto3";
            package acme.sales;

            import "money/amount.proto";
            import "google/protobuf/empty.proto";

            message Bill {
              enum State {
                OPEN = 0;
              }
            }
            $ wiretree describe Duration
            // google.protobuf.Duration, of google/protobuf/duration.proto
            syntax = "proto3";
            package google.protobuf;

            message Duration {
              int64 seconds = 1;
              int32 nanos = 2;
            }
            $ wiretree describe Bil --proto proto
            --- stderr
            error: there is no definition Bil; did you mean acme.sales.Bill?
            --- status 2
        "#]],
    );
}

#[test]
fn every_built_in_file_compiles_back_from_its_description() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run("types --json").text();
    let file_of = |line: &str| line.parse::<serde_json::Value>().unwrap()["file"].as_str().unwrap().to_owned();
    let files: std::collections::BTreeSet<_> =
        listed.lines().map(file_of).filter(|file| !file.starts_with("google/")).collect();
    let texts: Vec<_> = files.iter().map(|file| sandbox.run(&format!("describe {file}")).text()).collect();
    assert!(texts.iter().any(|text| text.contains("message ModelProto {")));
    for (file, text) in files.iter().zip(&texts) {
        sandbox.write(&format!("proto/{file}"), text);
    }
    for (file, text) in files.iter().zip(&texts) {
        sandbox.run(&format!("compile -I proto {file} --include-imports -o set.binpb")).bytes();
        assert_eq!(sandbox.run(&format!("describe {file} --descriptor-set set.binpb")).text(), *text);
    }
}

#[test]
fn an_empty_schema_is_said_to_be_empty() {
    let run = Sandbox::new().write("a.proto", "").write("m.bin", "").run("m.bin --proto a.proto --type Order");
    assert_eq!(run.stderr, "error: there is no message Order; the schema has none\n");
}
