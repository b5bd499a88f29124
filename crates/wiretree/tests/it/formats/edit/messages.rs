//! Random messages, and random edits of them. Values come from small sets, so that they often collide.

use fastrand::Rng;
use wiretree::reflect::{DynamicBuilder, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value};

use crate::formats::{from_text, ty};

const STRINGS: [&str; 7] = ["", "a", "b", "# c", "it's \"d\"", "Köln\n", "\\{[,"];
const FLOATS: [f64; 8] = [0.0, -0.0, 1.0, -2.5, 0.1, 1e30, f64::INFINITY, f64::NAN];

pub fn message(rng: &mut Rng, of: &MessageDescriptor, depth: u32) -> DynamicMessage {
    let mut builder = DynamicBuilder::new(of);
    let samples: &[&str] = match of.full_name() {
        "google.protobuf.Timestamp" | "google.protobuf.Duration" => &["", "seconds: 5", "seconds: 9 nanos: 1000"],
        "google.protobuf.FieldMask" => &["", "paths: 'a_b'", "paths: ['a_b', 'c.d']"],
        "google.protobuf.Value" if depth > 0 && rng.bool() => {
            let field = of.field_by_name(pick(rng, &["struct_value", "list_value"])).unwrap();
            store(rng, &mut builder, &field, depth + 1);
            return builder.into_partial();
        }
        "google.protobuf.Value" => &["null_value: 0", "number_value: 1.5", "string_value: 'a'", "bool_value: true"],
        "google.protobuf.Any" if rng.u8(..8) > 0 => {
            let names = ["depot.Order", "depot.Tilt", "google.protobuf.Duration", "google.protobuf.Struct"];
            let held = ty(pick(rng, &names));
            return pack(pick(rng, &["a", "b.c/d"]), &message(rng, &held, depth));
        }
        "google.protobuf.Any" => &[""],
        _ => {
            let fields = all_fields(of);
            for _ in 0..rng.usize(..=fields.len().min(6) + 1) {
                if let Some(field) = rng.choice(&fields) {
                    store(rng, &mut builder, field, depth);
                }
            }
            return builder.into_partial();
        }
    };
    from_text(of.full_name(), pick(rng, samples))
}

/// The message with one change somewhere in it.
pub fn changed(rng: &mut Rng, old: &DynamicMessage) -> DynamicMessage {
    let of = old.descriptor();
    if let Some(held) = unpack(old).filter(|_| rng.u8(..4) > 0) {
        return pack(pick(rng, &["a", "b.c/d"]), &changed(rng, &held));
    }
    let present: Vec<_> = old.fields().map(|(field, _)| field).collect();
    let is_free = |field: &FieldDescriptor| {
        let is_container = matches!(of.name(), "Struct" | "ListValue");
        !of.full_name().starts_with("google.") || is_container || field.kind() == Kind::Message
    };
    let candidates = if rng.u8(..4) > 0 || of.name() == "Value" { present } else { all_fields(&of) };
    let Some(field) = rng.choice(candidates).filter(is_free) else { return message(rng, &of, 1) };

    let mut new = old.to_builder();
    match (old.field(&field), rng.u8(..6)) {
        (_, 0) if of.name() != "Value" => _ = new.clear_field(&field).unwrap(),
        (Value::Message(child), _) => _ = new.set_field(&field, Value::Message(&changed(rng, child))).unwrap(),
        (Value::List(list), action @ 1..=4) if !list.is_empty() => {
            let (from, to) = (rng.usize(..list.len()), rng.usize(..list.len()));
            new.remove_repeated_field(&field, from).unwrap();
            let mut insert = |at, value: Value<'_>| _ = new.insert_repeated_field(&field, at, value).unwrap();
            match (list.get(from).unwrap(), action) {
                (_, 1) => {}
                (Value::Message(child), 2) => insert(from, Value::Message(&changed(rng, child))),
                (element, 3) => insert(to, element),
                (element, _) => {
                    insert(from, element);
                    with_value(rng, &field, 1, |value| insert(to, value));
                }
            }
        }
        (Value::Map(map), action @ 1..=4) if !map.is_empty() => {
            let (key, value) = map.iter().nth(rng.usize(..map.len())).unwrap();
            new.remove_map_entry(&field, key).unwrap();
            let mut put = |key: Value<'_>, value: Value<'_>| _ = new.put_map_entry(&field, key, value).unwrap();
            match (value, action) {
                (_, 1) => {}
                (_, 2) => with_value(rng, &field.map_key().unwrap(), 0, |key| put(key, value)),
                (Value::Message(child), _) => put(key, Value::Message(&changed(rng, child))),
                _ => with_value(rng, &field.map_value().unwrap(), 0, |value| put(key, value)),
            }
        }
        _ => store(rng, &mut new, &field, 2),
    }
    new.into_partial()
}

pub fn unpack(any: &DynamicMessage) -> Option<DynamicMessage> {
    let of = Some(any.descriptor()).filter(|of| of.full_name() == "google.protobuf.Any")?;
    let [url, payload] = [1, 2].map(|number| any.field(&of.field_by_number(number).unwrap()));
    let (_, name) = url.as_str()?.rsplit_once('/')?;
    Some(DynamicMessage::parse_slice(&ty(name), payload.as_bytes()?).unwrap())
}

fn pack(host: &str, held: &DynamicMessage) -> DynamicMessage {
    let of = ty("google.protobuf.Any");
    let (url, payload) = (format!("{host}/{}", held.descriptor().full_name()), held.to_canonical_vec());
    let mut any = DynamicBuilder::new(&of);
    for (field, value) in of.fields().zip([Value::String(&url), Value::Bytes(&payload)]) {
        any.set_field(&field, value).unwrap();
    }
    any.into_partial()
}

pub fn all_fields(of: &MessageDescriptor) -> Vec<FieldDescriptor> {
    of.fields().chain(of.extensions()).collect()
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Sets a field, or adds a few values to it.
fn store(rng: &mut Rng, builder: &mut DynamicBuilder, field: &FieldDescriptor, depth: u32) {
    if depth == 0 && field.kind() == Kind::Message {
        return;
    } else if !field.is_repeated() {
        return with_value(rng, field, depth, |value| _ = builder.set_field(field, value).unwrap());
    }
    for _ in 0..rng.u8(1..4) {
        match field.map_key().zip(field.map_value()) {
            Some((key, value)) => with_value(&mut rng.fork(), &key, 0, |key| {
                with_value(rng, &value, depth, |value| _ = builder.put_map_entry(field, key, value).unwrap());
            }),
            None => with_value(rng, field, depth, |value| _ = builder.add_repeated_field(field, value).unwrap()),
        }
    }
}

fn with_value(rng: &mut Rng, field: &FieldDescriptor, depth: u32, take: impl FnOnce(Value<'_>)) {
    if let Some(of) = field.message_type() {
        return take(Value::Message(&message(rng, &of, depth.saturating_sub(1))));
    }
    take(match field.kind() {
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Int32 | Kind::Sint32 => Value::I32(pick(rng, &[0, 1, 2, -1, 80, i32::MIN])),
        Kind::Int64 | Kind::Sint64 => Value::I64(pick(rng, &[0, 1, 2, -9, i64::MAX, i64::MIN])),
        Kind::Uint64 | Kind::Fixed64 => Value::U64(pick(rng, &[0, 1, 255, u64::MAX])),
        Kind::Float => Value::F32(pick(rng, &FLOATS) as f32),
        Kind::Double => Value::F64(pick(rng, &FLOATS)),
        Kind::String => Value::String(pick(rng, &STRINGS)),
        Kind::Bytes => Value::Bytes(pick(rng, &[&b""[..], b"a", b"\xfb\xff", b"\0'\"", "é".as_bytes()])),
        Kind::Enum if field.enum_type().unwrap().is_closed() => Value::Enum(rng.i32(1..=2)),
        Kind::Enum => Value::Enum(pick(rng, &[0, 1, 7])),
        kind => unreachable!("the schemas have no {kind}"),
    });
}
