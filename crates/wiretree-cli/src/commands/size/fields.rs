//! Fields as they stand on the wire, and their names in a path.

use wiretree::reflect::{FieldDescriptor, MessageDescriptor};
use wiretree::wire::{self, Value};

/// The number, value and size of each field of a message that has been parsed, and so is well formed.
pub fn fields(message: &[u8]) -> impl Iterator<Item = (u32, Value<'_>, u64)> {
    wire::Reader::new(message).flatten().map(|field| (field.number, field.value, field.range.len() as u64))
}

pub fn body(value: Value<'_>) -> Option<&[u8]> {
    if let Value::LengthDelimited(body) | Value::Group(body) = value { Some(body) } else { None }
}

pub fn find_field(ty: &MessageDescriptor, number: u32) -> Option<FieldDescriptor> {
    ty.field_by_number(number).or_else(|| ty.extension_by_number(number))
}

pub fn name_of(field: Option<&FieldDescriptor>, number: u32) -> String {
    match field {
        Some(field) if field.is_extension() => format!("({})", field.full_name()),
        Some(field) => field.name().to_owned(),
        None => number.to_string(),
    }
}

pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}
