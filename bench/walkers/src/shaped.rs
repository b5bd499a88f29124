//! Structs with the very shape that prost gives a message, and wiretree's derives on them.

use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor, OneofDescriptor};

use crate::{names, prost::is_option};

const DERIVES: &str = "#[derive(wiretree::ToProto, wiretree::FromProto)]";

/// The struct of a message, and an enum for each of its oneofs. wiretree's own types are in `crate::types`.
pub fn structure(message: &MessageDescriptor) -> String {
    let target = format!("message = crate::types::{}", names::path(message.full_name()));
    let (mut fields, mut enums) = (String::new(), String::new());
    for field in message.fields().filter(|field| field.containing_oneof().is_none_or(|oneof| oneof.is_synthetic())) {
        fields += &format!("{}: {},\n", names::snake(field.name()), field_type(&field));
    }
    for oneof in message.oneofs().filter(|oneof| !oneof.is_synthetic()) {
        let (name, ty) = (oneof.name(), names::camel(oneof.full_name()) + "Oneof");
        fields += &format!("{}: Option<{ty}>,\n", names::snake(name));
        enums += &format!("{DERIVES}\n#[proto({target}, oneof = {name:?})]\nenum {ty} {{\n{}}}\n", variants(&oneof));
    }
    format!("{DERIVES}\n#[proto({target})]\npub struct {} {{\n{fields}}}\n{enums}", names::camel(message.full_name()))
}

fn variants(oneof: &OneofDescriptor) -> String {
    oneof.fields().map(|field| format!("{}({}),\n", names::camel(field.name()), singular_type(&field))).collect()
}

fn field_type(field: &FieldDescriptor) -> String {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            let (key, value) = (entry.map_entry_key_field().kind(), entry.map_entry_value_field().kind());
            format!("std::collections::HashMap<{}, {}>", value_type(&key), value_type(&value))
        }
        kind if field.is_list() => format!("Vec<{}>", value_type(&kind)),
        _ if is_option(field) => format!("Option<{}>", singular_type(field)),
        _ => singular_type(field),
    }
}

/// In a box only where the struct would otherwise hold itself.
fn singular_type(field: &FieldDescriptor) -> String {
    let mut reached: Vec<_> = field.kind().as_message().cloned().into_iter().collect();
    let mut next = 0;
    while let Some(message) = reached.get(next).cloned() {
        for field in message.fields().filter(|field| !field.is_list() && !field.is_map()) {
            reached.extend(field.kind().as_message().filter(|child| !reached.contains(child)).cloned());
        }
        next += 1;
    }
    let ty = value_type(&field.kind());
    if reached.contains(field.parent_message()) { format!("Box<{ty}>") } else { ty }
}

fn value_type(kind: &Kind) -> String {
    String::from(match kind {
        Kind::Message(message) => return names::camel(message.full_name()),
        Kind::Double => "f64",
        Kind::Float => "f32",
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 | Kind::Enum(_) => "i32",
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => "i64",
        Kind::Uint32 | Kind::Fixed32 => "u32",
        Kind::Uint64 | Kind::Fixed64 => "u64",
        Kind::Bool => "bool",
        Kind::String => "String",
        Kind::Bytes => "Vec<u8>",
    })
}
