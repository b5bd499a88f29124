//! Which filters lose unknown fields.

use wiretree::reflect::DynamicMessage;

use crate::sample::{SAMPLE, assert_cases, edit, query};

fn field(tag: &[u8], body: &[u8]) -> Vec<u8> {
    [tag, &[body.len() as u8], body].concat()
}

/// Unknown fields stand in `.child`, `.kids[1]`, `.slots[1]`, the payload of `.any`, and at the root if it is asked for.
fn assert_losses(at_the_root: bool, cases: &str) {
    let (plain, unknown) = (b"\x0a\x01a", b"\x98\x06\x01");
    let marked = [&b"\x0a\x01b"[..], unknown].concat();
    let fields = [
        field(b"\xa2\x01", &marked),
        field(b"\xaa\x01", plain),
        field(b"\xaa\x01", &marked),
        field(b"\xb2\x01", &[&b"\x08\x01"[..], &field(b"\x12", &marked)].concat()),
        field(b"\x82\x02", &[field(b"\x0a", b"x/Sample"), field(b"\x12", &marked)].concat()),
        if at_the_root { unknown.to_vec() } else { Vec::new() },
    ];
    let message = DynamicMessage::parse(&SAMPLE, fields.concat()).unwrap();
    assert_cases(cases, |code| edit(&message, code).unwrap().lost_unknown_fields.unwrap_or("nothing".to_owned()));
}

#[test]
fn rebuilding_a_message_as_an_object_is_a_loss() {
    assert_losses(
        false,
        r#"
        .child |= {name} => .child
        .child = {name: .child.name} => .child
        .child |= with_entries(.) => .child
        .child |= (to_entries | from_entries) => .child
        .child |= (tojson | fromjson) => .child
        .child |= pick(.name) => .child
        .child |= {big: 1} + . => .child
        .kids |= map({name}) => .kids[1]
        .kids |= (reverse | map({name})) => .kids[1]
        .slots[] |= {name} => .slots[1]
        .slots |= map_values({name}) => .slots[1]
        .any |= with_entries(.) => .any
        .any = {"@type": "x/Sample", name: .any.name} => .any
        .any |= (tojson | fromjson) => .any
        tojson | fromjson | del(.kids, .slots, .any) => .any
        .child.child = (.kids[1] | {name}) | del(.kids) => .kids[1]
        .slots[2] = (.slots[1] | tojson | fromjson) | del(.slots[1]) => .slots[1]
        .json.moved = .child | del(.child) => .child
        .kids = [.kids[] as $kid | {name: $kid.name}] => .kids[1]
        .child |= reduce to_entries[] as $entry ({}; .[$entry.key] = $entry.value) => .child
        "#,
    );
    assert_losses(true, "{child, kids, slots, any} => .");
}

#[test]
fn a_copy_elsewhere_does_not_make_up_for_a_loss() {
    assert_losses(false, ".kids += [.kids[1], .kids[1]] | .child |= {name} => .child");
}

#[test]
fn deleting_moving_and_changing_are_no_loss() {
    assert_losses(
        true,
        r#"
        del(.child, .kids[1], .slots[1], .any) => nothing
        .child = null | .kids = [] | .slots = {} => nothing
        .kids |= map(select(.name == "a")) => nothing
        .kids |= sort_by(.name) + [{name: "new"}] => nothing
        .kids |= .[:1] + [{name: "new", data: ("a" | tobytes)}] => nothing
        .child = {} | .slots[1] = {child: {name: $ENV.HOME}} => nothing
        .kids[0] |= {name} => nothing
        .any["@type"] = "elsewhere/Sample" => nothing
        walk(if type == "string" then sub("^x"; "y") end) => nothing
        .slots |= with_entries(.key = "2") => nothing
        .child += {big: 1} | .any.big = 1 | . * {child: {name: "c"}} => nothing
        .child = {child: .child} => nothing
        .name = (.child | {name} | tojson) => nothing
        walk(if type == "string" and . == "b" then "c" end) => nothing
        "#,
    );
    assert_losses(false, "{child, kids} => nothing");
}

#[test]
fn rebuilding_a_list_loses_the_values_that_its_closed_enum_lacks() {
    let message = DynamicMessage::parse(&SAMPLE, &b"\x82\x01\x03\x00\x07\x01"[..]).unwrap();
    let cases = r#"
        .sizes |= reverse => .sizes
        del(.sizes[0]) => nothing
        .sizes = [.sizes[] | "SMALL"] => .sizes
        .sizes = ["LARGE", "LARGE"] => nothing
        del(.sizes) => nothing
        .sizes += ["SMALL"] | .sizes[0] = "LARGE" => nothing
        .sizes |= map(.) => nothing
    "#;
    assert_cases(cases, |code| edit(&message, code).unwrap().lost_unknown_fields.unwrap_or("nothing".to_owned()));
    let shortened = edit(&message, "del(.sizes[0])").unwrap().message;
    assert_eq!((query(&shortened, ".sizes"), shortened.unknown_fields().len()), (r#"["LARGE"]"#.to_owned(), 1));
}
