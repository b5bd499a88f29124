//! In JSON and text, comments and skipped names go where the filter puts their message.

use expect_test::expect;

use crate::sandbox::Sandbox;

const PROTO: &str = r#"
syntax = "proto3";
import "google/protobuf/any.proto";
import "google/protobuf/struct.proto";
message M {
  enum E { ZERO = 0; ONE = 1; }
  reserved "owner";
  int32 id = 1;
  repeated int32 nums = 2;
  repeated M kids = 3;
  M left = 4;
  M right = 5;
  map<int32, M> slots = 6;
  E e = 7;
  repeated E es = 8;
  map<string, E> named = 9;
  google.protobuf.Any any = 10;
  google.protobuf.Struct json = 11;
}"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.proto", PROTO);
    sandbox
}

/// Each filter is run in place on `original`.
#[track_caller]
fn assert_edits(name: &str, original: &str, cases: &[(&str, &str)]) {
    let sandbox = sandbox();
    let flag = if name == "m.json" { "--ignore-unknown-fields" } else { "" };
    for (filter, expected) in cases {
        sandbox.write(name, original).run(&format!("edit '{filter}' {name} -i --proto m.proto {flag}")).bytes();
        assert_eq!(String::from_utf8(sandbox.read(name)).unwrap(), *expected, "{filter}");
    }
}

/// A line for each id and letter.
fn kids(kids: &[(u8, char)]) -> String {
    kids.iter().map(|(id, letter)| format!("kids {{ id: {id} owner: '{letter}' }} # {letter}\n")).collect()
}

#[test]
fn elements_are_followed_whatever_their_values() {
    assert_edits(
        "m.txtpb",
        &kids(&[(1, 'a'), (2, 'b'), (2, 'c')]),
        &[
            (".kids[].id += 1", &kids(&[(2, 'a'), (3, 'b'), (3, 'c')])),
            (".kids |= map(.id += 1)", &kids(&[(2, 'a'), (3, 'b'), (3, 'c')])),
            (".kids |= (reverse | map(.id += 1))", &kids(&[(3, 'c'), (3, 'b'), (2, 'a')])),
            (".kids |= [.[0, 2, 1]]", &kids(&[(1, 'a'), (2, 'c'), (2, 'b')])),
            (".kids[0] as $a | .kids[0] = .kids[2] | .kids[2] = $a", &kids(&[(2, 'c'), (2, 'b'), (1, 'a')])),
            ("del(.kids[1])", &kids(&[(1, 'a'), (2, 'c')])),
            ("del(.kids[2])", &kids(&[(1, 'a'), (2, 'b')])),
            ("{kids}", &kids(&[(1, 'a'), (2, 'b'), (2, 'c')])),
            ("del(.kids[2]) | .kids += [{id: 2}]", &(kids(&[(1, 'a'), (2, 'b')]) + "kids { id: 2 }\n")),
            (".kids = [.kids[0], {id: 2}]", &(kids(&[(1, 'a')]) + "kids { id: 2 }\n")),
            (".kids[2] = {id: 2}", &(kids(&[(1, 'a'), (2, 'b')]) + "kids { id: 2 } # c\n")),
            (".kids |= [.[0], (.[0] | .id = 7)]", &(kids(&[(1, 'a')]) + "kids { id: 7 owner: 'a' }\n")),
        ],
    );
    let rebuilt = (".kids |= map({id: (.id + 1)})", "kids { id: 2 } # a\nkids { id: 3 } # b\n");
    assert_edits("m.txtpb", "kids { id: 1 } # a\nkids { id: 2 } # b\n", &[rebuilt]);
    assert_edits(
        "m.txtpb",
        "nums: [\n  1, # batch\n  3 # channels\n]\n",
        &[
            (".nums[0] = 3 | .nums[1] = 1", "nums: [\n  3, # batch\n  1 # channels\n]\n"),
            (".nums = [3, 8]", "nums: [\n  3, # channels\n  8\n]\n"),
            (".nums |= map(. + 2)", "nums: [\n  3, # batch\n  5 # channels\n]\n"),
            ("del(.nums[0]) | .nums[0] = 1", "nums: [\n  1 # channels\n]\n"),
            (".nums |= reverse", "nums: [\n  3, # channels\n  1 # batch\n]\n"),
            ("del(.nums[1]) | .nums += [4]", "nums: [\n  1, # batch\n  4\n]\n"),
        ],
    );
}

#[test]
fn so_are_entries_and_what_is_in_an_any_or_a_struct() {
    let slots = |[a, b]: [u8; 2]| {
        format!("slots {{ key: {a} value {{ owner: 'a' }} }} # a\nslots {{ key: {b} value {{ owner: 'b' }} }} # b\n")
    };
    assert_edits(
        "m.txtpb",
        &slots([1, 2]),
        &[(".slots |= with_entries(.key |= (tonumber + 1 | tostring))", &slots([2, 3]))],
    );

    let any = |kids: String| format!("any {{ [x/M] {{\n{kids}}} }}\n");
    assert_edits(
        "m.txtpb",
        &any(kids(&[(1, 'a'), (2, 'b')])),
        &[
            (".any.kids |= (reverse | map(.id += 1))", &any(kids(&[(3, 'b'), (2, 'a')]))),
            (r#".any["@type"] = "y/M" | .any.kids[].id += 1"#, &any(kids(&[(2, 'a'), (3, 'b')])).replace("x/M", "y/M")),
        ],
    );
    assert_edits(
        "m.json",
        r#"{"json": {"a": [9007199254740993, 9007199254740992]}}"#,
        &[
            ("del(.json.a[0])", r#"{"json": {"a": [9007199254740992]}}"#),
            ("del(.json.a[1])", r#"{"json": {"a": [9007199254740993]}}"#),
            (".json.b = [.json.a[0]] | del(.json.a)", r#"{"json": {"b": [9007199254740993]}}"#),
        ],
    );
}

#[test]
fn a_message_takes_its_text_to_another_field() {
    let left = "# above\nleft {\n  # inside\n  id: 0x1 # why\n\n  owner: 'a'\n} # after\n";
    let nested = "right {\n  # above\n  left {\n    # inside\n    id: 0x1 # why\n\n    owner: 'a'\n  } # after\n}\n";
    let file = |rest: &str| format!("id: 5\n{rest}");
    assert_edits(
        "m.txtpb",
        &file(left),
        &[
            (".right = .left | del(.left)", &file(&left.replace("left", "right"))),
            (".kids = [.left | .id = 2] | del(.left)", &file(&left.replace("left", "kids").replace("0x1", "0x2"))),
            (".right.left = .left | del(.left)", &file(nested)),
            (".right = .left", &file(&format!("{left}right {{\n  # inside\n  id: 0x1 # why\n\n  owner: 'a'\n}}\n"))),
        ],
    );
    assert_edits("m.txtpb", &file(nested), &[(".left = .right.left | del(.right)", &file(left))]);
    assert_edits(
        "m.json",
        r#"{"left": {"a": 1}, "right": {"b": 2}}"#,
        &[
            (".left as $a | .left = .right | .right = $a", r#"{"left": {"b": 2}, "right": {"a": 1}}"#),
            (".slots[3] = .right | del(.right)", r#"{"left": {"a": 1}, "slots": {"3": {"b": 2}}}"#),
            (".right = {}", r#"{"left": {"a": 1}, "right": {}}"#),
            ("del(.left)", r#"{"right": {"b": 2}}"#),
        ],
    );
}

#[test]
fn a_field_that_is_set_to_zero_stays_and_one_that_is_deleted_goes() {
    assert_edits(
        "m.txtpb",
        "id: 1 # a\nnums: [1] # b\ne: ZERO # c\n",
        &[
            (".id = 0 | del(.nums)", "id: 0 # a\ne: ZERO # c\n"),
            ("del(.id, .e) | .nums = []", "nums: [] # b\n"),
            ("del(.nums) | .nums = []", "id: 1 # a\nnums: [] # b\ne: ZERO # c\n"),
            ("{e}", "e: ZERO # c\n"),
        ],
    );
}

#[test]
fn an_enum_name_that_the_schema_lacks_gives_way_to_an_edit_of_its_field() {
    assert_edits(
        "m.json",
        r#"{"e":"NEW"}"#,
        &[(r#".e = "ZERO""#, r#"{"e":"ZERO"}"#), ("del(.e)", "{}"), (".", r#"{"e":"NEW"}"#)],
    );
    assert_edits(
        "m.json",
        r#"{"es":["NEW","ONE"]}"#,
        &[
            (r#".es = ["ONE"]"#, r#"{"es":["ONE"]}"#),
            (r#".es |= map("ZERO")"#, r#"{"es":["NEW","ZERO"]}"#),
            ("del(.es)", "{}"),
        ],
    );
    assert_edits(
        "m.json",
        r#"{"named":{"a":"NEW"}}"#,
        &[
            (r#".named.a = "ONE""#, r#"{"named":{"a":"ONE"}}"#),
            (r#".named.b = "ONE""#, r#"{"named":{"a":"NEW","b":"ONE"}}"#),
            ("del(.named.a)", r#"{"named":{}}"#),
        ],
    );
}

#[test]
fn skipped_names_are_not_lost_with_the_input() {
    let sandbox = sandbox();
    sandbox.write("m.txtpb", "kids { id: 1 owner: 'a' }\n").write("m.json", r#"{"left": {"id": 1, "a": 2}}"#);
    sandbox.refuses(
        &[
            "convert m.txtpb -o m.txtpb --proto m.proto",
            "edit . m.txtpb -o m.txtpb --to json --proto m.proto",
            "edit '.kids |= map({id})' m.txtpb -i --proto m.proto",
            "edit '.kids[0]' m.txtpb -i --proto m.proto",
            "edit '.right = (.left | {id}) | del(.left)' m.json -i --ignore-unknown-fields --proto m.proto",
        ],
        expect![[r#"
            error: m.txtpb: replacing the file would lose the values of reserved names; nothing was written, and --allow-loss accepts the loss
            error: m.txtpb: replacing the file would lose the values of reserved names; nothing was written, and --allow-loss accepts the loss
            error: m.txtpb: replacing the file would lose the values of reserved names; nothing was written, and --allow-loss accepts the loss
            error: m.txtpb: replacing the file would lose the values of reserved names; nothing was written, and --allow-loss accepts the loss
            error: m.json: replacing the file would lose names that the schema lacks; nothing was written, and --allow-loss accepts the loss
        "#]],
    );
    sandbox.run("convert m.txtpb -o m.txtpb --allow-loss --proto m.proto").bytes();
    assert_eq!(sandbox.read("m.txtpb"), b"kids {\n  id: 1\n}\n");
}
