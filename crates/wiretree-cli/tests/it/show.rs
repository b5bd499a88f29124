use expect_test::expect;

use crate::sandbox::{Run, Sandbox};
use crate::shop::{model, nested, number, orders, shop};

#[test]
fn prints_a_tree() {
    shop().session(
        &["show order.bin $ORDER"],
        expect![[r#"
        $ wiretree show order.bin $ORDER
        id: 18446744073709551615
        customer {
          full_name: "Zoë"
          emails: "z@example.com"
        }
        items {
          name: "tea"
          count: 2
          price: 3.5
        }
        items {
          name: "cup"
          count: 1
          price: 12
        }
        items {
          name: "tea"
          count: 5
          price: 0.1
        }
        status: PAID
        labels {
          key: "gift"
          value: "yes"
        }
        shelves {
          key: 7
          value {
            name: "jam"
          }
        }
        receipt: "total\377"
        weights: [0.1, 2, nan]
        card: "4242"
        extra {
          [type.googleapis.com/shop.Item] {
            name: "bow"
          }
        }
    "#]],
    );
}

#[test]
fn abbreviates_weights_unless_told_not_to() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.onnx", model()).session(&["show tiny.onnx"], expect![[r#"
        $ wiretree show tiny.onnx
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
            raw_data: "\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007"...  # 4000 bytes
          }
          initializer {
            dims: [100]
            name: "b"
            raw_data: "\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007\007"...  # 400 bytes
          }
          input {
            name: "x"
          }
        }
    "#]]);
    assert_eq!(sandbox.run("show --full tiny.onnx").text().matches("\\007").count(), 4400);
}

#[test]
fn guesses_without_a_schema_and_keeps_unknown_fields_in_sight() {
    let sandbox = shop();
    sandbox
        .write("newer.bin", [nested(2, nested(1, "Ann Lee")), nested(14, "at the back door"), number(99, 5)].concat());
    sandbox.session(
        &["show newer.bin", "show newer.bin $ORDER"],
        expect![[r#"
        $ wiretree show newer.bin
        2 {
          1: "Ann Lee"
        }
        14: "at the back door"
        99: 5
        $ wiretree show newer.bin $ORDER
        customer {
          full_name: "Ann Lee"
        }
        note: "at the back door"
        99: 5
    "#]],
    );
}

#[test]
fn numbers_the_records_of_a_stream() {
    shop().write("s.bin", orders(1..9)).session(
        &["show s.bin --framing delimited -n 2 $ORDER"],
        expect![[r#"
        $ wiretree show s.bin --framing delimited -n 2 $ORDER
        # record 0
        id: 1
        note: "note"
        # record 1
        id: 2
        note: "note"
    "#]],
    );
}

#[test]
fn takes_the_schema_from_a_descriptor_set_an_include_path_or_its_only_message() {
    let sandbox = shop();
    let compiled =
        wiretree_compiler::Compiler::new().include_imports(true).compile([sandbox.path("shop.proto")]).unwrap();
    sandbox.write("shop.binpb", wiretree::Message::to_vec(compiled.descriptor_set()));
    sandbox.write("api/one.proto", "syntax = 'proto3'; import 'shop.proto'; message One { shop.Order order = 1; }");
    let expected = sandbox.run("show order.bin $ORDER").text();
    for flags in
        ["--descriptor-set shop.binpb --type shop.Order", "--proto api/one.proto -I api -I . --type .shop.Order"]
    {
        assert_eq!(sandbox.run(&format!("show order.bin {flags}")).text(), expected, "{flags}");
    }
    assert_eq!(sandbox.run_with_stdin("show - --proto old.proto", nested(1, "a")).text(), "id: \"a\"\n");
}

#[test]
fn says_what_is_wrong_with_the_choice_of_schema() {
    shop().write("bad.proto", "syntax = 'proto3';\nmessage A { strin a = 1; }\n").session(
        &[
            "show order.bin --type Model",
            "show order.bin --type mesos.ResourceUsge",
            "show order.bin --type acme.Widget",
            "show order.bin --proto shop.proto --type shop.Ordr",
            "show order.bin --proto shop.proto",
            "show order.bin --proto bad.proto",
            "show order.bin --descriptor-set shop.proto",
            "show order.txtpb",
        ],
        expect![[r#"
            $ wiretree show order.bin --type Model
            --- stderr
            error: there is no message Model; did you mean onnx.ModelProto?
            --- status 2
            $ wiretree show order.bin --type mesos.ResourceUsge
            --- stderr
            error: there is no message mesos.ResourceUsge; did you mean mesos.ResourceUsage?
            --- status 2
            $ wiretree show order.bin --type acme.Widget
            --- stderr
            error: no message acme.Widget is built in; give its schema with --proto or --descriptor-set
            --- status 2
            $ wiretree show order.bin --proto shop.proto --type shop.Ordr
            --- stderr
            error: there is no message shop.Ordr; did you mean shop.Order?
            --- status 2
            $ wiretree show order.bin --proto shop.proto
            --- stderr
            error: choose a message with --type; the schema has shop.Order, shop.Customer, shop.Item
            --- status 2
            $ wiretree show order.bin --proto bad.proto
            --- stderr
            error: cannot find type `strin`
             --> bad.proto:2:13
              |
            2 | message A { strin a = 1; }
              |             ^^^^^
              |
              = help: did you mean `string`?
            --- status 2
            $ wiretree show order.bin --descriptor-set shop.proto
            --- stderr
            error: shop.proto is not a FileDescriptorSet (a .proto file goes with --proto): at byte 0, in 14: a tag has wire type 7, which does not exist
            --- status 2
            $ wiretree show order.txtpb
            --- stderr
            error: the type of the message is not known; name it with --type, and give its schema with --proto or --descriptor-set unless it is built in
            --- status 2
        "#]],
    );
}

#[test]
fn reports_a_missing_required_field_and_does_not_invent_it() {
    shop().write("job.bin", number(3, 4)).session(
        &["show job.bin --proto old.proto"],
        expect![[r#"
        $ wiretree show job.bin --proto old.proto
        tries: 4
        --- stderr
        warning: job.bin: missing required fields: id
    "#]],
    );
}

#[test]
fn nothing_from_a_file_can_steer_a_terminal() {
    let sandbox = shop();
    let hostile = "\x1b[2J\u{9b}\u{202e}\x07";
    sandbox.write("a.bin", [nested(5, nested(1, hostile)), nested(7, hostile), nested(14, hostile)].concat());
    for command in [
        "show a.bin",
        "query . a.bin",
        "query 'error(.note)' a.bin",
        "size a.bin",
        "size --json a.bin",
        "diff order.bin a.bin",
    ] {
        let seen = sandbox.run(&format!("{command} $ORDER")).to_string();
        assert!(seen.contains("[2J") && !seen.contains(['\x1b', '\u{9b}', '\u{202e}', '\x07']), "{command}: {seen:?}");
    }
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let sandbox = shop();
    for command in ["show order.bin", "query . order.bin", "size order.bin", "check order.bin"] {
        let is_colored = |flags, environment: &[(&str, &str)]| {
            let mut command = sandbox.command(&format!("{command} $ORDER {flags}"));
            Run::of(command.envs(environment.iter().copied())).text().contains('\x1b')
        };
        assert!(!is_colored("", &[]) && is_colored("--color always", &[]), "{command}");
        assert!(is_colored("", &[("CLICOLOR_FORCE", "1")]), "{command}");
        assert!(!is_colored("", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), "{command}");
    }
}
