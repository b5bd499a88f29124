//! Reading and editing messages that lie in bytes.

use wiretree::reflect::DynamicMessage;

use crate::sample::{SAMPLE, assert_cases, assert_edits, assert_queries, edit, query, sample};

/// A `Sample` whose fields are out of order and padded, with an unknown one between: `big: 5`, `99: 1`, `name: "a"`.
const ODD: &str = r"\x10\x85\x00\x98\x06\x01\x0a\x01a";

fn holding_odd_bytes() -> DynamicMessage {
    sample(&format!(r#"data: "{ODD}" blobs: ["{ODD}", "{ODD}"] any {{ type_url: "x/Sample" value: "{ODD}" }}"#))
}

#[test]
fn decode_reads_bytes_as_a_message() {
    assert_queries(
        r#"data: "\x0a\x01a\x2a\x02\x10\x07" blobs: ["\x08\x3c", "\x0a\x05"] name: "EAc=""#,
        r#"
        .data | decode("Sample") | .name, .count, (.data | decode("x/Sample")) => "a" 1 {"big":7}
        .blobs[0] | decode("google.protobuf.Duration") => "60s"
        .name | frombase64 | decode(".Sample").big => 7
        .child.data | decode("Sample") => {}
        path(.data | decode("Sample").name) as $path | $path, getpath($path) => ["data",{"decode":"Sample"},"name"] "a"
        .data | decode("Sample").child.nme => error: decode("Sample").child.nme: Sample has no field nme; did you mean name?
        .data | decode("Sampel") => error: cannot decode: the schema has no Sampel; did you mean Sample?
        .data | decode(1) => error: cannot use 1 as name of a message type
        .name | decode("Sample") => error: cannot decode "EAc=" as Sample: pass a string through `frombase64`, `fromhex` or `tobytes` first
        .child | decode("Sample") => error: cannot decode .child (null) as Sample: expected bytes
        [.blobs[] | try (decode("Sample") | "whole") catch .[:32]] => ["whole","cannot decode 2 bytes as Sample:"]
        "#,
    );
}

#[test]
fn an_edit_through_bytes_keeps_all_that_it_does_not_touch() {
    let message = holding_odd_bytes();
    let ways = [
        (".data", ".data", r#"decode("Sample")"#),
        (".blobs[1]", ".blobs[1]", r#"decode("Sample")"#),
        (".any.value", ".any", "unpack"),
    ];
    for (bytes, holder, open) in ways {
        let cases = r#"
            (HOLDER | OPEN | .name) = "b" => "0a0162108500980601"
            (HOLDER | OPEN).name += "b" => "0a026162108500980601"
            (HOLDER | OPEN) |= (.name = "b") => "0a0162108500980601"
            HOLDER |= (OPEN | .name = "b") => "0a0162108500980601"
            (HOLDER | OPEN | .name, .name) += "b" => "0a03616262108500980601"
            del(HOLDER | OPEN | .name) => "108500980601"
            (HOLDER | OPEN | .name, .big) |= select(. == 5) => "108500980601"
            (HOLDER | OPEN | .big) = 5 => "1085009806010a0161"
            (HOLDER | OPEN | .name, .big) |= . => "1085009806010a0161"
            HOLDER |= OPEN => "1085009806010a0161"
        "#;
        assert_cases(&cases.replace("HOLDER", holder).replace("OPEN", open), |code| {
            let edited = edit(&message, code).unwrap();
            assert_eq!(edited.lost_unknown_fields, None, "{code}");
            assert_eq!(query(&edited.message, ".any.type_url, (.blobs[0] | length)"), r#""x/Sample" 9"#, "{code}");
            query(&edited.message, &format!("{bytes} | @hex"))
        });
    }
}

#[test]
fn an_edit_creates_and_deletes_bytes_only_where_it_must() {
    assert_edits(
        r#"blobs: ["\x10\x01", "\x10\x02"]"#,
        r#"
        del(.blobs) | (.child.data | decode("Sample").data | decode("Sample").big) = 1 => {"child":{"data":"KgIQAQ=="}}
        del(.blobs) | (.child.data | decode("Sample") | .big, .name) = null => {}
        del(.blobs) | .data |= (decode("Sample") | del(.name)) => {}
        (.blobs[] | decode("Sample")) |= select(.big == 2) => {"blobs":["EAI="]}
        .blobs |= map(decode("Sample") | .big += 2) => {"blobs":["EAM=","EAQ="]}
        {child: (.blobs[0] | decode("Sample"))} => {"child":{"big":"1"}}
        del(.blobs) | (.data | decode("google.protobuf.Duration")) = "1s" => {"data":"CAE="}
        (.blobs[0] | decode("Sample").big) = "x" => error: decode("Sample").big: expected int64, found "x"
        "#,
    );
}

#[test]
fn an_edit_may_not_take_a_required_field_out_of_bytes() {
    assert_edits(
        r#"data: "\x0a\x01a" blobs: "\x10\x01""#,
        r#"
        del(.data | decode("Strict").name) => error: decode("Strict"): missing required fields: name
        (.blobs[0] | decode("Strict").plain) = 2 => {"data":"CgFh","blobs":["EAI="]}
        "#,
    );
}

#[test]
fn rebuilding_a_message_in_bytes_is_a_loss() {
    let message = holding_odd_bytes();
    let with_unknown_field = DynamicMessage::parse(&SAMPLE, [&message.to_vec()[..], b"\x98\x06\x01"].concat()).unwrap();
    let cases = r#"
        (.data | decode("Sample")) |= {name} => decode("Sample")
        (.any | unpack) |= {name} => .any
        .child = (.data | decode("Sample") | {name}) => decode("Sample")
        (.blobs[0] | decode("Sample")) |= {name} | (.blobs[1] | decode("Sample").big) = 1 => decode("Sample")
        (.data | decode("Sample")) |= (.child = {name}) => nothing
        (.data | decode("Sample")) = {name: "new"} => nothing
    "#;
    for message in [message, with_unknown_field] {
        assert_cases(cases, |code| edit(&message, code).unwrap().lost_unknown_fields.unwrap_or("nothing".to_owned()));
    }
}
