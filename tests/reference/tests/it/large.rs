//! Inputs that are large, or large enough that quadratic work would never end.

use wiretree::{
    Bytes, ParseOptions,
    prelude::*,
    reflect::{DynamicMessage, Value},
    well_known::{Any, ListValue},
    wire,
};
use wiretree_reference::{
    assert_agreement, awkward,
    sample::{delimited, field, message},
};

#[test]
fn both_parsers_agree_on_the_awkward_shapes() {
    for (name, make) in awkward::SHAPES {
        assert!(assert_agreement(&message("Node"), &make(700), 100), "{name}");
    }
}

#[test]
fn strings_and_messages_too_long_for_one_word_read_the_same() {
    for len in [(1 << 21) - 1, 1 << 21, (1 << 24) - 2, (1 << 24) - 1, 1 << 24] {
        let text = "x".repeat(len - 2) + "é";
        let input =
            [delimited(2, &delimited(4, text.as_bytes())), delimited(2, b"\x18\x01"), delimited(20, text.as_bytes())]
                .concat();
        let parsed = DynamicMessage::parse(&message("Node"), &input).unwrap();
        let first = parsed.field(&field("children")).as_list().unwrap().get(0).unwrap();
        assert!(first.as_message().unwrap().field(&field("text")) == Value::String(&text));
        assert!(parsed.to_canonical_vec() == input);
        assert!(Any::parse(delimited(1, text.as_bytes())).unwrap().type_url() == text);
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn offsets_reach_past_four_gibibytes() {
    const BLOB: usize = 5 << 30;
    let mut head = vec![0x12];
    wire::write_varint(&mut head, BLOB as u64);
    let tail = delimited(1, b"after the blob");
    // Zeroed pages that are never touched take no memory.
    let mut input = vec![0; head.len() + BLOB + tail.len()];
    input[..head.len()].copy_from_slice(&head);
    input[head.len() + BLOB..].copy_from_slice(&tail);
    let input = Bytes::from(input);

    assert_eq!(Any::parse(input.clone()).unwrap_err().kind(), wiretree::ParseErrorKind::TooLarge);
    let parsed = Any::parse_with(input.clone(), &ParseOptions::new().max_size(input.len())).unwrap();
    assert_eq!((parsed.type_url(), parsed.value().len()), ("after the blob", BLOB));
    assert_eq!(parsed.to_builder().set_type_url("after the blob!").serialized_size(), input.len() + 1);
}

#[test]
fn building_after_each_put_checks_only_that_value() {
    let strict = message("Strict");
    let [id, others] = ["id", "others"].map(|name| strict.field_by_name(name).unwrap());
    let mut builder = DynamicMessage::builder(&strict);
    let value = builder.set_field(&id, Value::I32(1)).unwrap().build().unwrap();
    for key in (0..50_000).chain(0..50_000) {
        builder.put_map_entry(&others, Value::I32(key), Value::Message(&value)).unwrap().build().unwrap();
    }
    builder.map_value_mut(&others, Value::I32(49_999)).unwrap().clear_field(&id).unwrap();
    builder.remove_map_entry(&others, Value::I32(7)).unwrap();
    assert_eq!(builder.build().unwrap_err().paths().len(), 1);
}

#[test]
fn building_after_each_edit_does_not_measure_the_message_each_time() {
    // Each number takes eleven bytes, and looks like one.
    let input = b"\x28\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01".repeat(40_000);
    let mut builder = DynamicMessage::parse(&message("Node"), input).unwrap().to_builder();
    for number in 0..50_000 {
        builder.set_field(&field("number"), Value::I32(number)).unwrap().build().unwrap();
    }
    assert_eq!(builder.serialized_size(), 440_004);
}

#[test]
fn merging_unknown_elements_again_and_again_keeps_them_all() {
    let mut builder = DynamicMessage::builder(&message("Node"));
    for _ in 0..50_000 {
        builder.merge_from_bytes(b"\x48\x01\x48\x63").unwrap();
    }
    assert_eq!(builder.unknown_fields().len(), 50_000);
}

#[test]
fn reads_and_writes_alternate_without_copying_the_builder() {
    let mut list = ListValue::builder();
    for count in 1..=100_000 {
        list.values_mut().push_default().set_number_value(count as f64);
        assert_eq!(list.build().values().len(), count);
    }
    assert_eq!(list.values()[99_999].number_value(), 100_000.0);
}
