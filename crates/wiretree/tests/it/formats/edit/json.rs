use wiretree::json::{self, Editor, Options};

use crate::formats::ty;

/// The editor sees only the message of `expected`, and has to arrive at its bytes.
#[track_caller]
fn assert_edit_with(editor: &mut Editor, original: &str, expected: &str) {
    let lenient = Options::new().ignore_unknown_fields(true);
    let edited = json::parse_dynamic_with(&ty("depot.Order"), expected, &lenient).unwrap();
    assert_eq!(String::from_utf8(editor.edit(original, &edited).unwrap().text).unwrap(), expected);
}

#[track_caller]
fn assert_edits(cases: &[(&str, &str)]) {
    for (original, expected) in cases {
        assert_edit_with(&mut Editor::new(&Options::new()), original, expected);
    }
}

#[test]
fn a_changed_value_is_spelled_like_the_old_one() {
    assert_edits(&[
        (r#"{"note":"\u0061", "order_id" : 1, "serial":"1"}"#, r#"{"note":"\u0061", "order_id" : 2, "serial":"2"}"#),
        (r#"{"kinds":{"1":1,"2":"KIND_PARCEL"}}"#, r#"{"kinds":{"1":0,"2":"KIND_UNSPECIFIED"}}"#),
        (r#"{"label":"-_8","counts":["1",1e1]}"#, r#"{"label":"_-8","counts":["2",1e1]}"#),
        (r#"{"note":null,"next":null,"cash":null}"#, r#"{"note":"a","next":{"cash":true},"cash":null}"#),
    ]);
}

#[test]
fn a_new_field_is_named_and_laid_out_like_the_others() {
    assert_edits(&[
        ("{}\n", "{\"orderId\":\"1\"}\n"),
        (r#"{"order_id": 1}"#, r#"{"order_id": 1, "by_name": {"a": {"order_id": 2}}}"#),
        (r#"{ "kind": 1, "note": "a" }"#, r#"{ "kind": 1, "note": "a", "next": { "kind": 1 } }"#),
        (
            "\u{feff}{\r\n\t\"counts\": [1]\r\n}\r\n",
            "\u{feff}{\r\n\t\"counts\": [1, 2],\r\n\t\"next\": {\r\n\t\t\"counts\": [3, 4]\r\n\t}\r\n}\r\n",
        ),
        ("{\n    \"parts\": []\n}", "{\n    \"parts\": [\n        {\n            \"note\": \"a\"\n        }\n    ]\n}"),
    ]);
}

#[test]
fn removing_takes_the_right_comma() {
    let original = "{\n  \"note\": \"a\",\n  \"counts\": [1, 2, 3],\n  \"cash\": true\n}\n";
    assert_edits(&[
        (original, "{\n  \"counts\": [2, 3],\n  \"cash\": true\n}\n"),
        (original, "{\n  \"note\": \"a\",\n  \"counts\": [1, 2]\n}\n"),
        (original, "{}\n"),
    ]);
}

#[test]
fn well_known_types_keep_what_did_not_change() {
    assert_edits(&[
        (
            r#"{"placed":"2020-01-01T01:00:00+01:00","wait":"1.5s"}"#,
            r#"{"placed":"2020-01-01T01:00:00+01:00","wait":"2s"}"#,
        ),
        (r#"{"free": {"z": [1.50, 2], "a": null}}"#, r#"{"free": {"z": [1.50, "b"], "a": null, "m": {"k": true}}}"#),
        (r#"{"limit": 5}"#, r#"{"limit": 0}"#),
        (r#"{"extra":{"y":1e0,"@type":"x/depot.Tilt","x":1}}"#, r#"{"extra":{"y":1e0,"@type":"x/depot.Tilt","x":2}}"#),
        (
            r#"{"extra":{"value":"1s", "@type":"x/google.protobuf.Duration"}}"#,
            r#"{"extra":{"value":"2s", "@type":"x/google.protobuf.Duration"}}"#,
        ),
    ]);
}

#[test]
fn moved_elements_keep_their_spelling() {
    let [a, b] = [r#"{"note":"a", "order_id":1e1}"#, r#"{ "orderId": "2" }"#];
    assert_edits(&[(&format!(r#"{{"parts":[{a}, {b}]}}"#), &format!(r#"{{"parts":[{b}, {a}]}}"#))]);
}

#[test]
fn earlier_records_decide_what_a_record_does_not_show() {
    let mut editor = Editor::new(&Options::new());
    assert_edit_with(&mut editor, r#"{"order_id": 1}"#, r#"{"order_id": 1}"#);
    assert_edit_with(&mut editor, "{}", r#"{"order_id": 2}"#);
    assert_edit_with(&mut Editor::new(&Options::new()).prefer_schema_names(true), "{}", r#"{"order_id":"2"}"#);
}

#[test]
fn a_style_that_is_asked_for_changes_only_that() {
    let original = "{\"next\": {\"orderId\": 1},\n \"kind\": \"KIND_PARCEL\", \"note\": \"a b\"}\n";
    for (mut editor, expected) in [
        (Editor::new(&Options::new().schema_names(true)), original.replace("orderId", "order_id")),
        (Editor::new(&Options::new().enums_as_numbers(true)), original.replace("\"KIND_PARCEL\"", "1")),
        (
            Editor::new(&Options::new()).compact(true),
            "{\"next\":{\"orderId\":1},\"kind\":\"KIND_PARCEL\",\"note\":\"a b\"}\n".into(),
        ),
    ] {
        assert_edit_with(&mut editor, original, &expected);
    }
}

#[test]
fn what_the_parser_skips_stays() {
    let mut editor = Editor::new(&Options::new().ignore_unknown_fields(true));
    let original = r#"{"new":{"a":[1]},"kind":"NEW","kinds":{"1":"NEW","2":1},"note":"a"}"#;
    assert_edit_with(&mut editor, original, r#"{"new":{"a":[1]},"kind":"NEW","kinds":{"1":"NEW"},"note":"b"}"#);
}
