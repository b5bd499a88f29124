use wiretree::{
    Builder, Message, ParseErrorKind, ParseOptions, Reflect, ReflectError,
    reflect::{DescriptorPool, DynamicBuilder, DynamicMessage, Value, ValueList, ValueMap, ValueSlice},
    well_known::{self, Any, Duration, FieldMask},
};

use super::{SET, field, message, order, ty};

#[test]
fn fields_read_the_same_parsed_or_drafted() {
    let parsed = order(
        r#"order_id: 7 priority: 0 state: STATE_PAID sizes: [-1, 2] total: -0.0 voucher: ""
           history { key: 3 value: 9 } history { key: -3 }"#,
    );
    let mut drafted = DynamicBuilder::new(&parsed.descriptor());
    for (field, value) in parsed.fields() {
        drafted.set_field(&field, value).unwrap();
    }
    for read in [&parsed, &drafted] {
        let numbers: Vec<_> = read.fields().map(|(field, _)| field.number()).collect();
        assert_eq!(numbers, [1, 3, 4, 6, 8, 9, 15]);
        assert_eq!(read.field(&field("shop.Order.order_id")), Value::U64(7));
        assert_eq!(read.field(&field("shop.Order.state")), Value::Enum(5));
        assert_ne!(read.field(&field("shop.Order.total")), Value::F64(0.0));
        assert_eq!(read.field(&field("shop.Order.sizes")), ValueList::from(&[Value::I32(-1), Value::I32(2)]).into());

        let history = read.field(&field("shop.Order.history")).as_map().unwrap();
        assert_eq!(history, ValueMap::from(&[(Value::I32(-3), Value::Enum(0)), (Value::I32(3), Value::Enum(9))]));
        assert_eq!(
            [Value::I32(3), Value::U32(3), "3".into()].map(|key| history.get(key)),
            [Some(Value::Enum(9)), None, None]
        );

        let payment = read.descriptor().oneofs().next().unwrap();
        assert_eq!(read.oneof_field(&payment), Some(field("shop.Order.voucher")));
        assert_eq!(
            ["priority", "note", "tags"].map(|name| read.has_field(&field(&format!("shop.Order.{name}")))),
            [true, false, false]
        );
    }
    assert_eq!(drafted.to_canonical_vec(), parsed.to_canonical_vec());
}

#[test]
fn lent_fields_are_the_same_stepped_or_folded() {
    let parsed = order(
        r#"order_id: 7 note: "n" lines { sku: "a" } sizes: 1 by_sku { key: "k" } parent {} photo: "p" tags: "t""#,
    );
    // A zero, an empty string and an empty list are stored, but not set.
    let padded = [b"\x20\x00\x12\x00\x32\x00\x98\x06\x01", &order("parent {}").to_vec()[..]].concat();
    let mut edited = parsed.to_builder();
    edited.clear_field(&field("shop.Order.note")).unwrap().set_field(&field("shop.Order.total"), 1.0.into()).unwrap();
    for (message, numbers) in [
        (&parsed, &[1, 2, 5, 6, 7, 11, 12, 14][..]),
        (&DynamicMessage::parse(&parsed.descriptor(), padded).unwrap(), &[11]),
        (&edited, &[1, 5, 6, 7, 11, 12, 14, 15]),
        (&DynamicMessage::new(&parsed.descriptor()), &[]),
    ] {
        let declared = message.descriptor_ref().field_refs();
        let expected: Vec<_> =
            declared.iter().filter_map(|field| Some((field, message.field_if_set(field)?))).collect();
        assert_eq!(expected.iter().map(|(field, _)| field.number()).collect::<Vec<_>>(), numbers);
        for stepped in 0..=numbers.len() {
            let mut fields = message.field_refs();
            let mut found: Vec<_> = (0..stepped).map_while(|_| fields.next()).collect();
            fields.for_each(|item| found.push(item));
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn a_clone_of_a_lent_descriptor_keeps_its_pool() {
    let (by_sku, state) = {
        let ty = DescriptorPool::from_files(SET.file()).unwrap().message("shop.Order").unwrap();
        let message = DynamicMessage::parse(&ty, b"\x20\x05").unwrap();
        let by_sku = ty.field_refs()[ty.field_position("by_sku").unwrap()].clone();
        (by_sku, message.field_refs().next().unwrap().0.clone())
    };
    assert_eq!(by_sku.map_field_refs().unwrap().each_ref().map(|field| field.name()), ["key", "value"]);
    assert_eq!((state.enum_name(5), state.enum_number("STATE_SETTLED")), (Some("STATE_PAID"), Some(5)));
    assert_eq!((state.map_field_refs(), state.enum_name(6), by_sku.enum_name(0)), (None, None, None));
}

#[test]
fn lists_of_numbers_and_messages_are_slices() {
    let parsed = order(r#"lines { sku: "a" } sizes: [-1, 2] tags: "t""#);
    let mut drafted = DynamicBuilder::new(&parsed.descriptor());
    parsed.field_refs().for_each(|(field, value)| _ = drafted.set_field(field, value).unwrap());
    for read in [&parsed, &drafted] {
        let slice = |name: &str| read.field(&field(&format!("shop.Order.{name}"))).as_list().unwrap().as_slice();
        assert!(matches!(slice("sizes"), Some(ValueSlice::I32([-1, 2]))));
        assert!(matches!(slice("lines"), Some(ValueSlice::Message([line])) if line.to_vec() == b"\x0a\x01a"));
        assert!(slice("tags").is_none());
    }
}

#[test]
fn an_unset_field_reads_as_its_default() {
    let record = DynamicMessage::new(&ty("legacy.Record"));
    assert_eq!(record.field(&field("legacy.origin")), Value::String("here"));
    assert_eq!(record.field_exact(&field("legacy.Record.title")), Value::Bytes(b"caf\xe9"));
    assert_eq!(record.field(&field("legacy.Record.moods")).as_map().map(|map| map.len()), Some(0));
    let part = record.field(&field("legacy.Record.part")).as_message().unwrap();
    assert_eq!(part.field(&field("legacy.Record.Part.flag")), Value::Bool(true));
}

#[test]
fn a_string_that_is_not_utf8_can_be_read_and_written_exactly() -> Result<(), ReflectError> {
    let (name, names, moods) =
        (field("legacy.Record.name"), field("legacy.Record.names"), field("legacy.Record.moods"));
    let bad = Value::Bytes(b"a\xff");
    let mut record = DynamicBuilder::new(&ty("legacy.Record"));
    record.set_field(&name, bad)?.add_repeated_field(&names, bad)?.put_map_entry(&moods, bad, Value::Enum(2))?;
    for read in [&record, &DynamicMessage::parse(&record.descriptor(), record.to_vec()).unwrap()] {
        assert_eq!((read.field(&name), read.field_exact(&name)), (Value::String("a\u{fffd}"), bad));
        assert_eq!(read.field(&names).as_list().unwrap().get(0), Some(Value::String("a\u{fffd}")));
        assert_eq!(read.field_exact(&names).as_list().unwrap().get(0), Some(bad));
        assert_eq!(read.field_exact(&moods).as_map().unwrap().iter().next(), Some((bad, Value::Enum(2))));
    }
    Ok(())
}

#[test]
fn edits_reach_into_lists_maps_and_children() -> Result<(), ReflectError> {
    let [lines, sizes, by_sku, parent, barter] =
        ["lines", "sizes", "by_sku", "parent", "barter"].map(|name| field(&format!("shop.Order.{name}")));
    let count = field("shop.Order.Line.count");
    let before = order(r#"sizes: [1, 2, 3] lines { sku: "a" } by_sku { key: "gone" } voucher: "v""#);

    let mut edit = before.to_builder();
    edit.remove_repeated_field(&sizes, 0)?.set_repeated_field(&sizes, 1, 9.into())?.insert_repeated_field(
        &sizes,
        2,
        4.into(),
    )?;
    edit.repeated_field_mut(&lines, 0)?.set_field(&count, 1.into())?;
    edit.add_repeated_message(&lines)?.set_field(&count, 2.into())?;
    edit.remove_map_entry(&by_sku, "gone".into())?.map_value_mut(&by_sku, "new".into())?.set_field(&count, 3.into())?;
    edit.field_mut(&parent)?.field_mut(&barter)?;
    edit.clear_oneof(&barter.containing_oneof().unwrap())?;

    let expected = r#"sizes: [2, 9, 4] lines { sku: "a" count: 1 } lines { count: 2 }
                      by_sku { key: "new" value { count: 3 } } parent { barter {} }"#;
    assert_eq!(edit.build().unwrap(), order(expected));
    assert_eq!(before.field(&sizes).as_list().unwrap().len(), 3);
    Ok(())
}

#[test]
fn a_refused_edit_says_why_and_keeps_the_very_bytes() {
    type Edit = fn(&mut DynamicBuilder) -> Result<&mut DynamicBuilder, ReflectError>;
    let refusals: [(Edit, &str); 16] = [
        (
            |order| order.set_field(&field("shop.Order.priority"), Value::I64(1)),
            "shop.Order.priority: expected Value::I32, found Value::I64",
        ),
        (
            |order| order.set_field(&field("shop.Order.state"), Value::I32(5)),
            "shop.Order.state: expected Value::Enum, found Value::I32",
        ),
        (
            |order| order.set_field(&field("shop.Order.note"), Value::Bytes(b"a\xff")),
            "shop.Order.note: the string must be UTF-8: invalid utf-8 sequence of 1 bytes from index 1",
        ),
        (
            |order| order.set_field(&field("shop.Order.sizes"), 1.into()),
            "shop.Order.sizes: expected Value::List, found Value::I32",
        ),
        (
            |order| order.set_field(&field("shop.Order.sizes"), ValueList::from(&[1.into(), "x".into()]).into()),
            "shop.Order.sizes: element 1: expected Value::I32, found Value::String",
        ),
        (
            |order| order.set_field(&field("shop.Order.parent"), Duration::default().as_dynamic().into()),
            "shop.Order.parent: expected a shop.Order, found a google.protobuf.Duration",
        ),
        (
            |order| order.set_field(&field("shop.Order.detail"), Any::default().as_dynamic().into()),
            "shop.Order.detail: the google.protobuf.Any is from another pool; parse its bytes with this pool's type",
        ),
        (
            |order| order.clear_field(&field("legacy.origin")),
            "legacy.origin: it belongs to legacy.Record, not to shop.Order",
        ),
        (
            |order| order.clear_oneof(&ty("modern.Sample").oneofs().next().unwrap()),
            "modern.Sample.choice: it belongs to modern.Sample, not to shop.Order",
        ),
        (
            |order| order.add_repeated_field(&field("shop.Order.note"), "x".into()),
            "shop.Order.note: the field is not repeated",
        ),
        (
            |order| order.set_repeated_field(&field("shop.Order.sizes"), 1, 1.into()),
            "shop.Order.sizes: index 1 is out of range for a list of length 1",
        ),
        (
            |order| order.add_repeated_message(&field("shop.Order.tags")),
            "shop.Order.tags: the field does not hold messages",
        ),
        (|order| order.field_mut(&field("shop.Order.lines")), "shop.Order.lines: the field is repeated"),
        (
            |order| order.put_map_entry(&field("shop.Order.history"), "1".into(), Value::Enum(0)),
            "shop.Order.history: key: expected Value::I32, found Value::String",
        ),
        (
            |order| order.map_value_mut(&field("shop.Order.history"), 1.into()),
            "shop.Order.history: the field does not hold messages",
        ),
        (
            |order| order.merge_from_dynamic(&Duration::default()),
            "shop.Order: expected a shop.Order, found a google.protobuf.Duration",
        ),
    ];
    // Out of order and unpacked, so that any rewrite would show.
    let bytes = b"\x30\x02\x08\x07";
    for (edit, expected) in refusals {
        let mut order = DynamicMessage::parse(&ty("shop.Order"), bytes).unwrap().to_builder();
        assert_eq!(edit(&mut order).unwrap_err().to_string(), expected);
        assert_eq!(order.to_vec(), bytes, "{expected}");
    }
}

#[test]
fn only_an_open_enum_takes_an_undeclared_number() {
    let mut record = DynamicBuilder::new(&ty("legacy.Record"));
    let error = record.set_field(&field("legacy.Record.colour"), Value::Enum(-9)).unwrap_err();
    assert_eq!(error.to_string(), "legacy.Record.colour: the closed enum legacy.Colour has no value -9");
    assert!(record.put_map_entry(&field("legacy.Record.moods"), "k".into(), Value::Enum(1)).is_err());

    let mut edit = order("").to_builder();
    assert_eq!(edit.set_field(&field("shop.Order.state"), Value::Enum(9)).unwrap().to_vec(), b"\x20\x09");
}

#[test]
#[should_panic = "shop.Order.note: the descriptor and the shop.Order are from different pools"]
fn reading_with_a_descriptor_of_another_pool_panics() {
    let other = DescriptorPool::from_files(SET.file()).unwrap().message("shop.Order").unwrap();
    order("").field(&other.field_by_name("note").unwrap());
}

#[test]
fn extensions_of_the_pool_are_parsed_and_checked() {
    let record = message("legacy.Record", r#"name: "a" [legacy.origin]: "there""#);
    let parsed = DynamicMessage::parse(&record.descriptor(), record.to_vec()).unwrap();
    assert_eq!(parsed.fields().last(), Some((field("legacy.origin"), Value::String("there"))));
    assert!(parsed.unknown_fields().is_empty());

    let mut edit = parsed.to_builder();
    edit.add_repeated_message(&field("legacy.Record.twins")).unwrap();
    assert_eq!(edit.build().unwrap_err().paths(), ["(legacy.Record.twins)[0].name"]);
}

#[test]
fn a_generated_builder_is_edited_by_descriptors() -> Result<(), ReflectError> {
    let paths = FieldMask::descriptor().field_by_name("paths").unwrap();
    let mut mask = FieldMask::builder();
    mask.add_repeated_field(&paths, "a".into())?.add_paths("b").set_repeated_field(&paths, 0, "c".into())?;
    mask.merge_from_dynamic(&DynamicMessage::parse(&FieldMask::descriptor(), b"\x0a\x01d").unwrap())?;
    assert_eq!(mask.paths(), ["c", "b", "d"]);
    assert!(mask.clear_field(&paths)?.paths().is_empty());

    let kind = well_known::Value::descriptor().oneof_by_name("kind").unwrap();
    assert!(well_known::Value::from(true).to_builder().clear_oneof(&kind)?.kind().is_none());
    Ok(())
}

#[test]
fn a_dynamic_message_becomes_the_generated_one_of_its_name() {
    let any = message("google.protobuf.Any", r#"type_url: "x/y""#);
    assert_eq!(any.to_message::<Any>().unwrap().type_url(), "x/y");
    assert_eq!(Duration::new(1, 2).as_dynamic().to_message::<Duration>().unwrap(), Duration::new(1, 2));
    let error = any.to_message::<Duration>().unwrap_err().to_string();
    assert!(error.ends_with("expected a google.protobuf.Duration, found a google.protobuf.Any"), "{error}");
}

#[test]
fn streams_limits_and_salvage_work_as_for_generated_messages() {
    let (ty, whole) = (ty("shop.Order"), order(r#"order_id: 7 note: "fragile""#));
    let mut stream = Vec::new();
    whole.write_delimited_to(&mut stream).unwrap();
    let mut reader = &stream[..];
    assert_eq!(DynamicMessage::parse_delimited_from(&ty, &mut reader).unwrap().as_ref(), Some(&whole));
    assert_eq!(DynamicMessage::parse_delimited_from(&ty, &mut reader).unwrap(), None);
    assert_eq!(DynamicMessage::parse_from(&ty, &stream[1..]).unwrap(), whole);

    let error = DynamicMessage::parse_slice_with(&ty, &stream[1..], &ParseOptions::new().max_size(3)).unwrap_err();
    assert_eq!(error.kind(), ParseErrorKind::TooLarge);
    let (intact, error) = DynamicMessage::salvage(&ty, &stream[1..6], &ParseOptions::new());
    assert_eq!((intact, error.unwrap().path()), (order("order_id: 7"), "note".to_owned()));
}

#[test]
fn a_message_keeps_its_pool_alive() {
    let child = {
        let ty = DescriptorPool::from_files(SET.file()).unwrap().message("shop.Order").unwrap();
        let empty = DynamicMessage::new(&ty);
        empty.field(&ty.field_by_name("barter").unwrap()).as_message().unwrap().clone()
    };
    let name = std::thread::spawn(move || child.descriptor().containing_type().unwrap().full_name().to_owned());
    assert_eq!(name.join().unwrap(), "shop.Order");
}
