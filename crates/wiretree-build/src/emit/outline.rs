//! What the derives need to know of a message or an enum. The runtime's macro drops it unless its feature `derive` is on.

use std::collections::{HashMap, HashSet};

use wiretree::reflect::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Value};

use super::{code::Code, element::byte_string, module::Module, oneof};
use crate::names::{Item, Scope, camel, snake};

const MACRO: &str = "::wiretree::__private::outline!";

pub(super) fn write_message(code: &mut Code, module: Module, message: &MessageDescriptor) {
    let mut fields: Vec<_> = message.fields().collect();
    fields.sort_by_key(FieldDescriptor::number);
    let oneofs: Vec<_> = message.oneofs().map(|oneof| (oneof::members(&oneof), oneof)).collect();
    let members: HashMap<_, _> = oneofs
        .iter()
        .flat_map(|(members, oneof)| members.iter().map(move |(field, name)| (field.number(), (name, oneof, members))))
        .collect();
    let name = module.generator.names.get(Item::Type, message.full_name());

    let (mut entries, mut scope) = (Vec::new(), Scope::default());
    for field in &fields {
        let Some(&(variant, oneof, members)) = members.get(&field.number()) else {
            entries.push(entry(module, field, &scope.claim(snake(field.name())), None));
            continue;
        };
        if members[0].0.number() == field.number() {
            let (rust_name, at) = (scope.claim(snake(oneof.name())), entries.len());
            let closed = if members.iter().any(|(field, _)| holds_closed_enum(field)) { ".closed()" } else { "" };
            let entry = format!("__::Entry::oneof({:?}, {:?}, {})", oneof.name(), unraw(&rust_name), oneof.index());
            entries.push(format!("__::Optional<__::Oneof<{name}, {at}>> = {entry}{closed}"));
        }
        entries.push(entry(module, field, variant, Some(oneof.index())));
    }

    code.gap();
    code.block(MACRO, |code| {
        code.block(format!("message {name} {:?}", message.full_name()), |code| {
            entries.iter().enumerate().for_each(|(at, entry)| code.line(format!("{at}: {entry},")));
        });
    });
}

pub(super) fn write_enum(code: &mut Code, module: Module, enumeration: &EnumDescriptor) {
    let full_name = enumeration.full_name();
    let (name, variants) = (module.generator.names.get(Item::Type, full_name), &module.generator.variants[full_name]);
    let mut numbers = HashSet::new();

    code.gap();
    code.block(MACRO, |code| {
        code.block(format!("enum {name} {full_name:?} open: {}", !enumeration.is_closed()), |code| {
            for value in enumeration.values().filter(|value| numbers.insert(value.number())) {
                let (name, number) = (value.name(), value.number());
                code.line(format!("__::Entry::value({name:?}, {:?}, {number}),", variants[&number]));
            }
        });
    });
}

/// The kind of a field, and its entry. `oneof` is the index of the oneof that it is a member of.
fn entry(module: Module, field: &FieldDescriptor, rust_name: &str, oneof: Option<usize>) -> String {
    let (single, declared) = (kind(module, field), type_name(field));
    let (kind, label, declared) = match (field.map_key().zip(field.map_value()), oneof) {
        (Some((key, value)), _) => (
            format!("__::Map<{}, {}>", kind(module, &key), kind(module, &value)),
            "Map".to_owned(),
            format!("map<{}, {}>", type_name(&key), type_name(&value)),
        ),
        (_, Some(oneof)) => (single, format!("Oneof({oneof})"), declared),
        _ if field.is_list() => {
            let label = if field.is_packed() { "Packed" } else { "Repeated" };
            (format!("__::List<{single}>"), label.to_owned(), format!("repeated {declared}"))
        }
        _ if field.is_required() => (single, "Required".to_owned(), format!("required {declared}")),
        _ if field.has_presence() => (format!("__::Optional<{single}>"), "Optional".to_owned(), declared),
        _ => (single, "Implicit".to_owned(), declared),
    };
    let index = module.generator.layout.field_index(field).expect("a generated message's table has all its fields");
    let names = [field.name(), unraw(rust_name), &declared];
    let mut entry = format!("{kind} = __::Entry::field({names:?}, {}, {index}, __::Label::{label})", field.number());
    if field.is_group() {
        entry += ".group()";
    }
    if oneof.is_none() && holds_closed_enum(field) {
        entry += ".closed()";
    }
    if let Some(default) = default(field) {
        entry += &format!(".or(__::View::{default})");
    }
    entry
}

/// The kind of one value of a field. The entry of a map has none.
fn kind(module: Module, field: &FieldDescriptor) -> String {
    match (field.message_type(), field.enum_type()) {
        _ if field.is_map() => String::new(),
        (Some(message), _) => format!("__::Message<{}>", module.message_path(&message)),
        (_, Some(enumeration)) => format!("__::Enum<{}>", module.enum_path(&enumeration)),
        _ if field.kind() == Kind::String && !field.verifies_utf8() => "__::LaxString".to_owned(),
        _ => format!("__::{}", camel(&field.kind().to_string())),
    }
}

fn type_name(field: &FieldDescriptor) -> String {
    match (field.message_type(), field.enum_type()) {
        (Some(message), _) => message.full_name().to_owned(),
        (_, Some(enumeration)) => enumeration.full_name().to_owned(),
        _ => field.kind().to_string(),
    }
}

fn holds_closed_enum(field: &FieldDescriptor) -> bool {
    field.map_value().as_ref().unwrap_or(field).enum_type().is_some_and(|enumeration| enumeration.is_closed())
}

/// The default as the engine would hold it, unless it is zero or empty.
fn default(field: &FieldDescriptor) -> Option<String> {
    let bits = match field.default_value() {
        Value::Bool(value) => value.into(),
        Value::I32(value) | Value::Enum(value) => value.cast_unsigned().into(),
        Value::I64(value) => value.cast_unsigned(),
        Value::U32(value) => value.into(),
        Value::U64(value) => value,
        Value::F32(value) => value.to_bits().into(),
        Value::F64(value) => value.to_bits(),
        Value::String(_) | Value::Bytes(_) if !field.default_bytes().is_empty() => {
            return Some(match str::from_utf8(field.default_bytes()) {
                Ok(text) if field.kind() == Kind::String => format!("Text({text:?})"),
                _ => format!("Bytes({})", byte_string(field.default_bytes())),
            });
        }
        _ => 0,
    };
    (bits != 0).then(|| format!("Bits({bits:#x})"))
}

fn unraw(identifier: &str) -> &str {
    identifier.trim_start_matches("r#")
}
