use wiretree::reflect::DynamicMessage;
use wiretree::text::{self, Options, Token};

use super::{from_bytes, from_text, ty};

fn order(text: &str) -> DynamicMessage {
    from_text("depot.Order", text)
}

fn raw(bytes: &[u8], options: Options) -> String {
    let mut out = Vec::new();
    text::raw_to_writer(bytes, &mut out, &options.single_line(true)).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn other_spellings_give_the_same_message() {
    for (canonical, other) in [
        ("order_id: -255", "order_id : - 0xFf;"),
        ("counts: 8 counts: 1 counts: 2", "counts: [010, 1], counts: [] counts: 2"),
        (
            r#"note: "six o\'clock, 3\" é""#,
            r#"note: "six o'clock, " # and then
            '3" \u00e9'"#,
        ),
        ("kind: KIND_PARCEL cash: true", "cash: t kind: 1"),
        ("parts { } parts { }", "parts: [<>, {}]"),
        ("kinds { key: 0 value: 2 }", "kinds { value: 1 } kinds { value: 2 }"),
        (
            "extra { [a.b/depot.Tilt] { x: 0.5 y: -inf } }",
            "extra { [ a . b / depot . Tilt ]: < y: -Infinity x: .5f > }",
        ),
        ("", "price: [1, -2] price { any: 'thing' }"),
    ] {
        assert_eq!(text::to_string_with(&order(other), &text::Options::new().single_line(true)).unwrap(), canonical);
        assert_eq!(order(other), order(canonical));
    }
}

#[test]
fn errors_say_where_and_what_was_expected() {
    for (input, column, message) in [
        ("}", 1, "expected the name of a field, found `}`"),
        ("nope: 1", 1, "expected a field of depot.Order, found `nope`"),
        ("[a.b]: 1", 1, "expected an extension of depot.Order, found `a.b`"),
        ("note 'a'", 6, "note: expected `:`, found `'a'`"),
        ("note: a", 7, "note: expected a string in quotes, found `a`"),
        ("note: 'a\n'", 7, "note: expected this string to be closed on the same line"),
        (r"note: 'a\x'", 9, r"note: expected hex digits after `\x`"),
        (r"note: '\xff'", 7, "note: expected a string, found bytes that are not UTF-8"),
        (r"note: '\ud83d\ude00'", 8, r"note: expected `\U` and eight hex digits in place of surrogates"),
        ("note: 'a' note: 'b'", 11, "note: expected this field only once"),
        ("cash: 0 card: ''", 9, "card: expected one member of the oneof, but `cash` is already set"),
        ("cash: 2", 7, "cash: expected `true` or `false`, found `2`"),
        ("serial: -0", 9, "serial: expected an integer from 0 to 18446744073709551615, found `-0`"),
        ("counts: [1 2]", 12, "counts: expected `,` or `]`, found `2`"),
        ("parts {} parts { kind: BOX }", 24, "parts[1].kind: expected a value of depot.Kind, found `BOX`"),
        ("next { next < }", 15, "next.next: expected `>`, found `}`"),
        ("next {", 7, "next: expected `}`, found the end of the input"),
    ] {
        let error = text::parse_dynamic(&ty("depot.Order"), input).unwrap_err();
        assert_eq!(error.to_string(), format!("line 1, column {column}: {message}"), "{input}");
    }
}

/// protoc 35.1 refuses each of these.
#[test]
fn a_singular_message_given_twice_is_refused_unless_it_is_to_be_merged() {
    for (name, twice, path, merged) in [
        ("depot.Order", "next { note: 'a' } next { order_id: 1 }", "next", "next { order_id: 1 note: 'a' }"),
        ("depot.Order", "next {} next {}", "next", "next {}"),
        ("depot.Order", "free { list_value {} list_value {} }", "free.list_value", "free { list_value {} }"),
        ("depot.Order", "by_name { value {} value { cash: t } }", "by_name[...]", "by_name { value { cash: t } }"),
        ("legacy.Job", "id: '' RetryPolicy {} retrypolicy {}", "retrypolicy", "id: '' RetryPolicy {}"),
        (
            "legacy.Set",
            "[legacy.Item] { size: 1 } [legacy.Item.item] {}",
            "(legacy.Item.item)",
            "[legacy.Item] { size: 1 }",
        ),
    ] {
        let error = text::parse_dynamic(&ty(name), twice).unwrap_err();
        assert_eq!((error.path(), error.message()), (path, "expected this field only once"));
        let message = text::parse_dynamic_with(&ty(name), twice, &Options::new().merge_messages(true));
        assert_eq!(message.unwrap(), from_text(name, merged));
    }
    for never in [
        "kinds { key: 1 key: 2 }",
        "extra { [/depot.Tilt] {} [/depot.Tilt] {} }",
        "extra { [/depot.Tilt] {} type_url: 'a' }",
    ] {
        assert!(text::parse_dynamic_with(&ty("depot.Order"), never, &Options::new().merge_messages(true)).is_err());
    }
}

#[test]
fn unknown_fields_and_enum_names_can_be_ignored() {
    let input = "x { [a/b] <> y: ['a' 'b'] 7: -inf } [a.b]: [{}] kind: NEW kinds { key: 1 value: NEW } note: 'kept'";
    let message = text::parse_dynamic_with(&ty("depot.Order"), input, &Options::new().ignore_unknown_fields(true));
    assert_eq!(message.unwrap(), order("note: 'kept'"));
}

#[test]
fn debug_redacts_and_shows_unknown_fields() {
    let message = order("next { card: '4242' } extra { [/depot.Order] { card: '4242' } }");
    assert_eq!(
        format!("{message:?}"),
        "Order { next { card: [REDACTED] } extra { [/depot.Order] { card: [REDACTED] } } }"
    );
    assert_eq!(text::to_string(&message).unwrap().matches("4242").count(), 2);

    let newer = from_bytes("depot.Tilt", b"\x1a\x02\x08\x01");
    assert_eq!(format!("{newer:#?}"), "Tilt {\n  3 {\n    1: 1\n  }\n}");
    assert_eq!(text::to_string(&newer).unwrap(), "");
}

#[test]
fn long_values_can_be_abbreviated() {
    let message = order("note: 'not cut' label: 'aéé' counts: [1, 2, 3] next { label: 'abcd' counts: 1 }");
    let options = Options::new().abbreviate_bytes(4).abbreviate_lists(2).readable_bytes(true);
    let lines = [
        r#"note: "not cut""#,
        r#"label: "aé"...  # 5 bytes"#,
        "counts: [1, 2, ...]  # 3 values",
        "next {",
        r#"  label: "abcd""#,
        "  counts: 1",
        "}\n",
    ];
    let printed = text::to_string_with(&message, &options).unwrap();
    assert_eq!(printed, lines.join("\n"));
    assert!(text::parse_dynamic(&ty("depot.Order"), printed).is_err(), "what was cut must not be read as whole");
}

#[test]
fn tokens_can_be_highlighted() {
    let options = Options::new().single_line(true).highlight(|token| match token {
        Token::Name => ("<", ">"),
        Token::String => ("(", ")"),
        Token::Number => ("#", ""),
        _ => ("*", "*"),
    });
    let printed = text::to_string_with(&order("order_id: 1 note: 'a' cash: true"), &options).unwrap();
    assert_eq!(printed, r#"<order_id>: #1 <note>: ("a") <cash>: *true*"#);
}

#[test]
fn without_a_schema_text_and_messages_are_guessed() {
    assert_eq!(raw(b"\x0a\x02hi\x0a\x04\x0a\x02hi\x0a\0", Options::new()), r#"1: "hi" 1 { 1: "hi" } 1: """#);
    assert_eq!(raw("\x0a\x04é\n\x1b".as_bytes(), Options::new()), r#"1: "é\n\033""#);
    assert_eq!(raw(b"\x0b\x15\x01\0\0\0\x0c", Options::new()), "1 { 2: 0x00000001 }");
    assert_eq!(raw(b"\x0a\x03\xff\xff\xff", Options::new().abbreviate_bytes(1)), r#"1: "\377"... (3 bytes)"#);
    assert_eq!(raw(b"\x0a\x04\x0a\x02\x08\x01", Options::new().max_depth(1)), r#"1 { 1: "\010\001" }"#);

    let mut out = Vec::new();
    let error = text::raw_to_writer(b"\x08\x01\x12\x05a", &mut out, &Options::new()).unwrap_err();
    assert_eq!((error.to_string().as_str(), out.len()), ("at byte 2: the input ends 4 bytes early", 0));
}
