//! Parsing and reading many messages at once gives what each gives alone.

use wiretree::{
    ParseOptions,
    reflect::{DynamicMessage, FieldReader, Kind, Value},
};
use wiretree_reference::{assert_adjacent_agreement, random_wire, sample};

use crate::properties::for_each_schema;

#[test]
fn adjacent_messages_parse_as_they_do_alone() {
    let mut verdicts = [0; 2];
    for_each_schema(|ty, rng| {
        let mut inputs: Vec<_> = (0..rng.usize(..5)).map(|_| random_wire::message(ty, rng)).collect();
        if let Some(input) = inputs.first_mut().filter(|_| rng.u8(..4) == 0) {
            *input = random_wire::mutation(input, rng);
        }
        rng.shuffle(&mut inputs);
        verdicts[usize::from(assert_adjacent_agreement(ty, &inputs, rng.bool()))] += 1;
    });
    assert!(verdicts.iter().all(|count| *count > 10), "{verdicts:?} were refused and accepted");
}

/// Their records take more than the input pays for, so the children of the later ones get no slots.
#[test]
fn many_short_messages_of_a_wide_type_parse_side_by_side() {
    let inputs = [Vec::new(), b"\x0a\x02\x18\x01".to_vec()].into_iter().cycle().take(200);
    assert!(assert_adjacent_agreement(&sample::message("Wide"), &Vec::from_iter(inputs), false));
}

#[test]
fn a_field_reader_agrees_with_reflection() {
    for_each_schema(|ty, rng| {
        let options = ParseOptions::new().allow_partial(true);
        let Ok(parsed) = DynamicMessage::parse_with(ty, random_wire::message(ty, rng), &options) else { return };
        let mut built = DynamicMessage::builder(ty);
        parsed.field_refs().for_each(|(field, _)| _ = built.set_field(field, parsed.field_exact(field)).unwrap());
        for message in [&parsed, &built.into_partial(), &DynamicMessage::new(ty)] {
            assert_eq!(message.has_unknown_fields(), !message.unknown_fields().is_empty());
            for field in ty.field_refs() {
                let (reader, expected) = (FieldReader::new(field), message.field_exact(field));
                let found = match expected {
                    Value::Map(_) => Some(Value::Map(reader.map(message))),
                    Value::List(list) if field.kind() == Kind::Message => {
                        assert!(list.iter().eq(reader.messages(message).iter().map(Value::Message)));
                        Some(expected)
                    }
                    Value::List(_) => Some(Value::List(reader.list(message))),
                    Value::Message(_) => reader.message(message).map(Value::Message),
                    _ if field.kind() == Kind::Bytes => reader.bytes(message).map(Value::Bytes),
                    _ if field.kind() == Kind::String => {
                        reader.text(message).map(|text| text.map_or_else(Value::Bytes, Value::String))
                    }
                    _ => reader.bits(message).map(|bits| like(expected, bits)),
                };
                match found {
                    Some(found) => assert_eq!(found, expected),
                    None => assert!(!message.has_field(field)),
                }
                assert!(!field.has_presence() || found.is_some() == message.has_field(field));
            }
        }
    });
}

/// The value of the same variant that has these bits.
fn like(value: Value<'_>, bits: u64) -> Value<'static> {
    let low = || u32::try_from(bits).unwrap();
    match value {
        Value::Bool(_) => Value::Bool(low() == 1),
        Value::I32(_) => Value::I32(low().cast_signed()),
        Value::Enum(_) => Value::Enum(low().cast_signed()),
        Value::U32(_) => Value::U32(low()),
        Value::F32(_) => Value::F32(f32::from_bits(low())),
        Value::I64(_) => Value::I64(bits.cast_signed()),
        Value::F64(_) => Value::F64(f64::from_bits(bits)),
        _ => Value::U64(bits),
    }
}

#[test]
#[should_panic = "it belongs to Node, not to Wide"]
fn a_field_reader_refuses_another_type() {
    FieldReader::new(&sample::field("number")).bits(&DynamicMessage::new(&sample::message("Wide")));
}
