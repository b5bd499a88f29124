//! Printers that use every freedom of the two formats at random.

use fastrand::Rng;
use wiretree::json;
use wiretree::reflect::{DynamicMessage, FieldDescriptor, Value};

use super::messages::{all_fields, pick, unpack};

pub fn text(rng: &mut Rng, message: &DynamicMessage) -> String {
    let mut tokens = Vec::new();
    text_fields(rng, message, &mut tokens);
    let gaps =
        ["", "", " ", " ", "\n", "\n  ", "\r\n\t", "\n\n", " # a, }\n", "\n# \"b\n# c\n  ", "\n\n# d\n\n", "#\r\n"];
    let mut text = scatter(rng, &tokens, &gaps);
    text.push_str(pick(rng, &["", "", "# the end"]));
    text
}

pub fn json(rng: &mut Rng, message: &DynamicMessage) -> String {
    let mut tokens = Vec::new();
    json_message(rng, message, &mut tokens);
    scatter(rng, &tokens, &["", "", " ", "\n", "\n  ", "\r\n\t", "\n\n"])
}

/// Joins tokens with a few kinds of gap.
fn scatter(rng: &mut Rng, tokens: &[String], gaps: &[&str]) -> String {
    let gaps: Vec<_> = (0..rng.u8(1..6)).map(|_| pick(rng, gaps)).collect();
    let mut text = [pick(rng, &["", "", "", "\u{feff}"]), pick(rng, &gaps)].concat();
    for token in tokens {
        let is_in_word = |character: char| character.is_ascii_alphanumeric() || "._".contains(character);
        if text.ends_with(is_in_word) && token.starts_with(is_in_word) {
            text.push(' ');
        }
        text.extend([token.as_str(), pick(rng, &gaps)]);
    }
    text
}

/// The fields that are set, and a few that are not but can be spelled out all the same.
fn spelled_fields<'a>(rng: &mut Rng, message: &'a DynamicMessage) -> Vec<(FieldDescriptor, Value<'a>)> {
    let mut fields: Vec<_> = message.fields().map(|(field, value)| (field.number(), value)).collect();
    let all = all_fields(&message.descriptor());
    for field in &all {
        if !field.has_presence() && fields.iter().all(|&(number, _)| number != field.number()) && rng.u8(..8) == 0 {
            fields.push((field.number(), if field.is_repeated() { message.field(field) } else { zero(field) }));
        }
    }
    if rng.bool() {
        rng.shuffle(&mut fields);
    }
    let declared = |number| all.iter().find(|field| field.number() == number).unwrap().clone();
    fields.into_iter().map(|(number, value)| (declared(number), value)).collect()
}

fn zero(field: &FieldDescriptor) -> Value<'static> {
    match field.default_value() {
        Value::String(_) => Value::String(""),
        Value::Bytes(_) => Value::Bytes(b""),
        Value::Enum(_) => Value::Enum(0),
        Value::Bool(_) => Value::Bool(false),
        Value::F32(_) => Value::F32(0.0),
        Value::F64(_) => Value::F64(0.0),
        Value::U64(_) => Value::U64(0),
        Value::I64(_) => Value::I64(0),
        _ => Value::I32(0),
    }
}

fn text_fields(rng: &mut Rng, message: &DynamicMessage, out: &mut Vec<String>) {
    if let Some(held) = unpack(message).filter(|_| rng.u8(..4) > 0) {
        let (_, url) = message.fields().next().unwrap();
        out.push(format!("[{}]", url.as_str().unwrap()));
        return text_block(rng, out, |rng, out| text_fields(rng, &held, out));
    }
    // The members of each field keep their order, but those of different fields may alternate.
    let mut series: Vec<_> =
        spelled_fields(rng, message).iter().map(|(field, value)| text_members(rng, field, *value)).collect();
    while !series.is_empty() {
        let next = if rng.u8(..4) == 0 { rng.usize(..series.len()) } else { 0 };
        out.extend(series[next].remove(0));
        series.retain(|members| !members.is_empty());
    }
    if message.descriptor().name() == "Order" && rng.u8(..8) == 0 {
        out.extend(["price", ":", "3"].map(String::from));
    }
}

fn text_members(rng: &mut Rng, field: &FieldDescriptor, value: Value<'_>) -> Vec<Vec<String>> {
    let mut values: Vec<_> = match value {
        Value::List(list) => list.iter().map(|element| text_value(rng, field, element)).collect(),
        Value::Map(map) => map.iter().map(|entry| text_entry(rng, field, entry.into())).collect(),
        _ => vec![text_value(rng, field, value)],
    };
    if field.is_map() {
        rng.shuffle(&mut values);
        // Of two entries for one key, the last counts.
        values.extend(values.first().filter(|_| rng.u8(..8) == 0).cloned());
    }
    let name = match field.message_type() {
        _ if field.is_extension() => format!("[{}]", field.full_name()),
        Some(group) if field.is_group() && rng.bool() => group.name().into(),
        _ => field.name().into(),
    };
    let mut members = Vec::new();
    while members.is_empty() || !values.is_empty() {
        let mut member = vec![name.clone()];
        member.extend((field.message_type().is_none() || rng.bool()).then(|| ":".into()));
        if values.is_empty() || field.is_repeated() && rng.u8(..3) == 0 {
            let elements: Vec<_> = values.drain(..rng.usize(..=values.len())).collect();
            member.extend(["[".into()].into_iter().chain(elements.join(&",".to_owned())).chain(["]".into()]));
        } else {
            member.extend(values.remove(0));
        }
        member.extend(pick(rng, &[None, None, None, Some(","), Some(";")]).map(String::from));
        members.push(member);
    }
    members
}

fn text_entry(rng: &mut Rng, map: &FieldDescriptor, entry: [Value<'_>; 2]) -> Vec<String> {
    let mut parts: Vec<_> = map.message_type().unwrap().fields().zip(entry).collect();
    parts.retain(|(field, value)| *value != field.default_value() || rng.bool());
    rng.shuffle(&mut parts);
    let mut tokens = Vec::new();
    text_block(rng, &mut tokens, |rng, out| {
        out.extend(parts.iter().flat_map(|(field, value)| text_members(rng, field, *value)).flatten());
    });
    tokens
}

fn text_block(rng: &mut Rng, out: &mut Vec<String>, inside: impl FnOnce(&mut Rng, &mut Vec<String>)) {
    let [open, close] = pick(rng, &[["{", "}"], ["{", "}"], ["<", ">"]]);
    out.push(open.into());
    inside(rng, out);
    out.push(close.into());
}

fn text_value(rng: &mut Rng, field: &FieldDescriptor, value: Value<'_>) -> Vec<String> {
    let mut tokens = Vec::new();
    match value {
        Value::Message(message) => text_block(rng, &mut tokens, |rng, out| text_fields(rng, message, out)),
        Value::String(text) => tokens = literals(rng, text.as_bytes()),
        Value::Bytes(bytes) => tokens = literals(rng, bytes),
        Value::Bool(value) => {
            tokens.push(pick(rng, &[["false", "true"], ["f", "t"], ["0", "1"]])[usize::from(value)].into())
        }
        Value::Enum(number) => match field.enum_type().unwrap().value_by_number(number).filter(|_| rng.bool()) {
            Some(named) => tokens.push(named.name().into()),
            None => tokens = integer(rng, number.into()),
        },
        Value::I32(number) => tokens = integer(rng, number.into()),
        Value::I64(number) => tokens = integer(rng, number.into()),
        Value::U64(number) => tokens = integer(rng, number.into()),
        Value::F32(number) if number.is_finite() && rng.bool() => tokens.push(format!("{number:?}f")),
        Value::F32(number) => tokens.push(number.to_string()),
        Value::F64(number) => tokens.push(format!("{number:e}")),
        other => unreachable!("the schemas have no {other:?}"),
    }
    tokens
}

fn integer(rng: &mut Rng, number: i128) -> Vec<String> {
    let magnitude = number.unsigned_abs();
    let digits = match rng.u8(..4) {
        0 => format!("0x{magnitude:02X}"),
        1 => format!("0{magnitude:o}"),
        _ => magnitude.to_string(),
    };
    (number < 0).then(|| "-".into()).into_iter().chain([digits]).collect()
}

/// One string literal or two, cut anywhere.
fn literals(rng: &mut Rng, bytes: &[u8]) -> Vec<String> {
    let pieces =
        if rng.u8(..4) == 0 { <[_; 2]>::from(bytes.split_at(rng.usize(..=bytes.len()))).into() } else { vec![bytes] };
    let quote = pick(rng, &['"', '\'']);
    pieces.into_iter().map(|piece| format!("{quote}{}{quote}", piece.escape_ascii())).collect()
}

fn json_message(rng: &mut Rng, message: &DynamicMessage, out: &mut Vec<String>) {
    let of = message.descriptor();
    if of.full_name().starts_with("google.") {
        return out.push(json::to_string_with(message, &json_options(rng)).unwrap());
    }
    let mut members = Vec::new();
    let spelled = spelled_fields(rng, message);
    for (field, value) in &spelled {
        let mut member = json_name(rng, field);
        json_value(rng, field, *value, &mut member);
        members.push(member);
    }
    let is_unset = |field: &FieldDescriptor| spelled.iter().all(|(other, _)| other != field) && field.name() != "free";
    if let Some(field) = rng.choice(all_fields(&of)).filter(is_unset) {
        let member = [json_name(rng, &field), vec!["null".into()]].concat();
        members.insert(rng.usize(..=members.len()), member);
    }
    enclose(["{", "}"], &members, out);
}

fn json_name(rng: &mut Rng, field: &FieldDescriptor) -> Vec<String> {
    let name = match pick(rng, &[field.name(), field.json_name()]) {
        _ if field.is_extension() => format!("[{}]", field.full_name()),
        name if rng.u8(..8) == 0 => name.replace('e', "\\u0065"),
        name => name.into(),
    };
    vec![format!("\"{name}\""), ":".into()]
}

fn json_value(rng: &mut Rng, field: &FieldDescriptor, value: Value<'_>, out: &mut Vec<String>) {
    let item = |rng: &mut Rng, mut tokens, value| {
        json_value(rng, field, value, &mut tokens);
        tokens
    };
    match value {
        Value::Message(message) => json_message(rng, message, out),
        Value::List(list) => {
            enclose(["[", "]"], &list.iter().map(|element| item(rng, Vec::new(), element)).collect::<Vec<_>>(), out);
        }
        Value::Map(map) => {
            let name = |key| json::value_to_string(&field.map_key().unwrap(), &key, &json::Options::new()).unwrap();
            let mut entries: Vec<_> =
                map.iter().map(|(key, value)| item(rng, vec![name(key), ":".into()], value)).collect();
            rng.shuffle(&mut entries);
            enclose(["{", "}"], &entries, out);
        }
        Value::I32(number) if rng.u8(..4) == 0 => out.push(format!("\"{number}\"")),
        Value::I32(number) if rng.u8(..4) == 0 => out.push(format!("{number}e0")),
        _ => out.push(json::value_to_string(field, &value, &json_options(rng)).unwrap()),
    }
}

fn json_options(rng: &mut Rng) -> json::Options {
    let options = json::Options::new().pretty(rng.bool()).schema_names(rng.bool());
    options.enums_as_numbers(rng.bool()).unquoted_int64(rng.bool())
}

fn enclose([open, close]: [&str; 2], items: &[Vec<String>], out: &mut Vec<String>) {
    out.extend([open.into()].into_iter().chain(items.join(&",".to_owned())).chain([close.into()]));
}
