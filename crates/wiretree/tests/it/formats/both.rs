//! What must hold for both formats.

use std::io::{self, Write};

use wiretree::descriptor::FieldOptions;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicBuilder, DynamicMessage, Value};
use wiretree::well_known::Any;
use wiretree::{TextError, json, text};

use super::{ORDER_JSON, ORDER_TEXT, POOL, from_bytes, from_text, ty};

#[track_caller]
fn assert_forms(name: &str, bytes: &[u8], as_json: &str, as_text: &str) {
    let message = from_bytes(name, bytes);
    assert_eq!(json::to_string(&message).unwrap(), as_json);
    assert_eq!(text::to_string_with(&message, &text::Options::new().single_line(true)).unwrap(), as_text);
    assert_eq!(json::parse_dynamic(&ty(name), as_json).unwrap().to_vec(), bytes);
    assert_eq!(from_text(name, as_text).to_vec(), bytes);
}

#[test]
fn every_kind_of_field_round_trips() {
    let order = from_text("depot.Order", ORDER_TEXT);
    assert_eq!(text::to_string(&order).unwrap(), ORDER_TEXT);
    assert_eq!(json::to_string(&order).unwrap(), ORDER_JSON);
    assert_eq!(json::parse_dynamic(&ty("depot.Order"), ORDER_JSON).unwrap().to_vec(), order.to_canonical_vec());
}

#[test]
fn floats_that_are_not_finite_are_kept() {
    let bytes = b"\x0a\x0c\0\0\xc0\x7f\0\0\x80\x7f\0\0\x80\xff";
    assert_forms(
        "depot.Loss",
        bytes,
        r#"{"steps":["NaN","Infinity","-Infinity"]}"#,
        "steps: nan steps: inf steps: -inf",
    );
}

#[test]
fn zeros_that_say_something_are_kept() {
    assert_forms("depot.Tilt", b"\x0d\0\0\0\x80\x11\0\0\0\0\0\0\0\x80", r#"{"x":-0.0,"y":-0.0}"#, "x: -0 y: -0");
    assert_forms("legacy.Attr", b"\x0a\x03dim\x18\0", r#"{"name":"dim","i":"0"}"#, r#"name: "dim" i: 0"#);
}

#[test]
fn keywords_are_ordinary_names() {
    assert_forms(
        "depot.Words",
        b"\x08\x01\x10\x02\x18\x03\x20\x04\x28\x05\x30\x06\x38\x07\x40\x08",
        r#"{"box":1,"type":2,"self":3,"super":4,"crate":5,"async":6,"gen":7,"match":8}"#,
        "box: 1 type: 2 self: 3 super: 4 crate: 5 async: 6 gen: 7 match: 8",
    );
}

#[test]
fn groups_extensions_and_message_sets_have_their_own_names() {
    assert_forms(
        "legacy.Job",
        b"\x0a\0\x3b\x40\x03\x3c\xa2\x06\x01\x50",
        r#"{"id":"","retrypolicy":{"times":3},"[legacy.ports]":[80]}"#,
        r#"id: "" RetryPolicy { times: 3 } [legacy.ports]: 80"#,
    );
    let item = b"\x0b\x10\x80\xa8\xd6\xb9\x07\x1a\x02\x08\x01\x0c";
    assert_forms("legacy.Set", item, r#"{"[legacy.Item.item]":{"size":1}}"#, "[legacy.Item] { size: 1 }");
}

#[test]
fn a_string_that_is_not_utf8_survives_text_and_is_refused_by_json() {
    let town = from_bytes("legacy.Town", b"\x0a\x04K\xf6ln\x10\x09");
    assert_eq!(text::to_string(&town).unwrap(), "name: \"K\\366ln\"\nzip: 9\n");
    assert_eq!(from_text("legacy.Town", r#"name: "K\366ln" zip: 9"#), town);
    let error = json::to_string(&town).unwrap_err();
    assert_eq!((error.line(), error.path(), error.message().contains("not UTF-8")), (0, "name", true));
}

#[test]
fn a_missing_required_field_is_reported_and_never_invented() {
    let job = ty("legacy.Job");
    let errors = [
        json::parse_dynamic(&job, "{\"id\":\"\",\"steps\":[{\"cpus\":4\n}]}"),
        text::parse_dynamic(&job, "id: '' steps { cpus: 4\n}"),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert_eq!(error.to_string(), "line 2, column 1: steps[0]: missing required field `id` of legacy.Job");
    }
    assert!(text::parse_dynamic(&job, "id: '' named { key: 'no value' }").is_err());

    let partial = json::parse_dynamic_with(&job, r#"{"cpus":4}"#, &json::Options::new().allow_partial(true)).unwrap();
    assert_eq!((partial.to_vec(), text::to_string(&partial).unwrap()), (vec![0x10, 4], "cpus: 4\n".to_owned()));
    assert_eq!(text::parse_dynamic_with(&job, "cpus: 4", &text::Options::new().allow_partial(true)).unwrap(), partial);
}

#[test]
fn generated_messages_find_other_types_in_the_pool_of_the_options() {
    let (json_options, text_options) = (json::Options::new().pool(&POOL), text::Options::new().pool(&POOL));
    let any: Any = text::parse_with("[x/depot.Tilt] { x: 2 }", &text_options).unwrap();
    assert_eq!(json::to_string_with(&any, &json_options).unwrap(), r#"{"@type":"x/depot.Tilt","x":2.0}"#);
    assert_eq!(json::parse_with::<Any>(r#"{"x":2,"@type":"x/depot.Tilt"}"#, &json_options).unwrap(), any);

    assert!(json::to_string(&any).unwrap_err().message().contains("`depot.Tilt`"));
    assert_eq!(text::to_string(&any).unwrap(), "type_url: \"x/depot.Tilt\"\nvalue: \"\\r\\000\\000\\000@\"\n");

    let error = json::parse_with::<FieldOptions>(r#"{"[legacy.unit]":"kg"}"#, &json_options).unwrap_err();
    assert!(error.message().contains("of another pool"), "{error}");
    assert_forms(
        "google.protobuf.FieldOptions",
        b"\x82\xb5\x18\x02kg",
        r#"{"[legacy.unit]":"kg"}"#,
        r#"[legacy.unit]: "kg""#,
    );
}

#[test]
fn files_as_people_save_them_give_the_same_message() {
    let order = from_text("depot.Order", ORDER_TEXT);
    let pretty = json::to_string_with(&order, &json::Options::new().pretty(true)).unwrap();
    let saved = |text: &str| format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(json::parse_dynamic(&ty("depot.Order"), saved(&pretty)).unwrap(), order);
    assert_eq!(from_text("depot.Order", &saved(&format!("# proto-message: Order\n{ORDER_TEXT}"))), order);

    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for error in [json::parse::<Any>(&utf16), text::parse::<Any>(&utf16)].map(Result::unwrap_err) {
        assert!(error.message().contains("UTF-8"), "{error}");
    }
}

#[test]
fn positions_count_characters_after_the_byte_order_mark() {
    let errors = [
        json::parse_dynamic(&ty("depot.Order"), "\u{feff}{\"note\":\"é\",\"x\":1}"),
        text::parse_dynamic(&ty("depot.Order"), "\u{feff}note: \"é\"   x: 1"),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert_eq!((error.line(), error.column(), error.offset()), (1, 13, 16));
    }
}

fn nested_json(depth: usize) -> String {
    format!("{}{{}}{}", r#"{"next":"#.repeat(depth), "}".repeat(depth))
}

fn nested_text(depth: usize) -> String {
    format!("{}{}", "next { ".repeat(depth), "} ".repeat(depth)).trim_end().to_owned()
}

#[test]
fn the_depth_limit_is_that_of_the_binary_format() {
    let order = ty("depot.Order");
    let deepest = json::parse_dynamic(&order, nested_json(100)).unwrap();
    assert_eq!(from_text("depot.Order", &nested_text(100)), from_bytes("depot.Order", &deepest.to_vec()));

    let json_options = json::Options::new().ignore_unknown_fields(true);
    let text_options = text::Options::new().ignore_unknown_fields(true);
    let endless = |start: &str, level: &str| start.to_owned() + &level.repeat(100_000);
    let refused = [
        json::parse_dynamic(&order, nested_json(101)),
        json::parse_dynamic(&order, endless(r#"{"free":"#, "[")),
        json::parse_dynamic(&order, endless(r#"{"extra":"#, r#"{"value":"#)),
        json::parse_dynamic_with(&order, endless(r#"{"unknown":"#, "["), &json_options),
        text::parse_dynamic(&order, nested_text(101)),
        text::parse_dynamic_with(&order, endless("", "unknown <"), &text_options),
    ];
    for error in refused.map(Result::unwrap_err) {
        assert_eq!(error.message(), "nesting is over the depth limit of 100");
        assert!(error.offset() < 1000);
    }
}

#[test]
fn the_size_limit_holds() {
    assert!(json::parse_with::<Any>("{ }", &json::Options::new().max_size(3)).is_ok());
    let error = text::parse_with::<Any>("#   ", &text::Options::new().max_size(3)).unwrap_err();
    assert_eq!(error.message(), "the input is over the size limit of 3 bytes");
}

#[test]
fn messages_of_any_depth_are_printed_and_read() {
    const DEPTH: usize = 10_000;
    let (json_options, text_options) = (json::Options::new().max_depth(DEPTH), text::Options::new().max_depth(DEPTH));
    let deep = json::parse_dynamic_with(&ty("depot.Order"), nested_json(DEPTH), &json_options).unwrap();
    assert!(text::parse_dynamic_with(&ty("depot.Order"), nested_text(DEPTH), &text_options).unwrap() == deep);
    assert!(json::to_string(&deep).unwrap() == nested_json(DEPTH));
    assert!(format!("{deep:?}") == format!("Order {{ {} }}", nested_text(DEPTH)));
    assert_broken_pipe(json::to_writer(&deep, Closed));
    assert_broken_pipe(text::to_writer(&deep, Closed));
}

#[test]
fn any_inside_any_is_unpacked_only_up_to_the_depth_limit() {
    let wrap = |inner: Any, _| Any::builder().set_type_url("x/google.protobuf.Any").set_value(inner.to_vec()).build();
    let onion = (0..500).fold(Any::default(), wrap);
    assert_eq!(json::to_string(&onion).unwrap_err().message(), "nesting is over the depth limit of 100");
    assert!(text::parse::<Any>(text::to_string(&onion).unwrap()).unwrap() == onion);
}

struct Closed;

impl Write for Closed {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[track_caller]
fn assert_broken_pipe(outcome: Result<(), TextError>) {
    assert_eq!(io::Error::from(outcome.unwrap_err()).kind(), io::ErrorKind::BrokenPipe);
}

#[derive(Default)]
struct Pieces(Vec<Vec<u8>>);

impl Write for Pieces {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.push(piece.to_vec());
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn long_values_reach_a_writer_in_pieces() {
    let order = ty("depot.Order");
    let mut large = DynamicBuilder::new(&order);
    large.set_field(&order.field_by_name("note").unwrap(), Value::String(&"a東".repeat(100_000))).unwrap();
    large.set_field(&order.field_by_name("label").unwrap(), Value::Bytes(&b"ab".repeat(200_000))).unwrap();

    let [mut as_json, mut as_text]: [Pieces; 2] = Default::default();
    json::to_writer(&large, &mut as_json).unwrap();
    text::to_writer(&large, &mut as_text).unwrap();
    assert!(as_json.0.iter().chain(&as_text.0).all(|piece| piece.len() < 150_000));
    assert!(json::parse_dynamic(&order, as_json.0.concat()).unwrap() == *large);
    assert!(text::parse_dynamic(&order, as_text.0.concat()).unwrap() == *large);
}

/// Every prefix of the samples, and the samples with each byte dropped or replaced.
#[test]
fn damaged_input_is_an_error_or_a_message_that_round_trips() {
    type Parse = fn(&[u8]) -> Result<DynamicMessage, TextError>;
    let formats: [(&str, Parse); 2] = [
        (ORDER_JSON, |input| json::parse_dynamic(&ty("depot.Order"), input)),
        (ORDER_TEXT, |input| text::parse_dynamic(&ty("depot.Order"), input)),
    ];
    for (sample, parse) in formats {
        let sample = sample.as_bytes();
        for (at, stray) in (0..sample.len()).zip(b"\\\"{[-9e\xc3,".iter().cycle()) {
            let (before, after) = (&sample[..at], &sample[at + 1..]);
            for input in [before.to_vec(), [before, after].concat(), [before, &[*stray], after].concat()] {
                match parse(&input) {
                    Ok(message) => {
                        let reread = DynamicMessage::parse(&message.descriptor(), message.to_vec());
                        assert_eq!(from_text("depot.Order", &text::to_string(&message).unwrap()), reread.unwrap());
                    }
                    Err(error) => assert!(error.line() > 0 && error.offset() <= input.len(), "{error}"),
                }
            }
        }
    }
}

/// An order `outer` levels down holds an `Any`, whose order has `inner` more levels. Every third step is through a map.
fn any_between(outer: usize, inner: usize) -> DynamicMessage {
    let nest = |levels: usize, core: &str| {
        let (by_map, plain) = (levels / 3, levels - 2 * (levels / 3));
        ["by_name { key: 'k' value { ".repeat(by_map), "next { ".repeat(plain), core.to_owned(), "} ".repeat(levels)]
            .concat()
    };
    let text = nest(outer, &format!("extra {{ [x/depot.Order] {{ {} }} }}", nest(inner, "note: 'core'")));
    let deep = text::parse_dynamic_with(&ty("depot.Order"), text, &text::Options::new().max_depth(1000)).unwrap();
    from_bytes("depot.Order", &deep.to_vec())
}

#[test]
fn the_levels_around_an_any_and_inside_it_share_one_limit() {
    let order = ty("depot.Order");
    for outer in [0, 1, 50, 98] {
        // The `Any` and its payload are a level each.
        let (fits, too_deep) = (any_between(outer, 98 - outer), any_between(outer, 99 - outer));
        assert!(json::parse_dynamic(&order, json::to_string(&fits).unwrap()).unwrap() == fits);
        assert!(text::to_string(&fits).unwrap().contains("[x/depot.Order]"));
        assert!(format!("{fits:?}").contains("core"));

        assert_eq!(json::to_string(&too_deep).unwrap_err().message(), "nesting is over the depth limit of 100");
        let as_bytes = text::to_string(&too_deep).unwrap();
        assert!(!as_bytes.contains("[x/depot.Order]") && from_text("depot.Order", &as_bytes) == too_deep);
        let debug = format!("{too_deep:?}");
        assert!(debug.contains("value: [REDACTED]") && !debug.contains("core"), "what is to be hidden is not known");

        let as_json = json::to_string_with(&too_deep, &json::Options::new().max_depth(101)).unwrap();
        let as_text = text::to_string_with(&too_deep, &text::Options::new().max_depth(101)).unwrap();
        for refused in [json::parse_dynamic(&order, as_json), text::parse_dynamic(&order, as_text)] {
            assert_eq!(refused.unwrap_err().message(), "nesting is over the depth limit of 100");
        }
    }
}
