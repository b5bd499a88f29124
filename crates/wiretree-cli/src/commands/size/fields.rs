//! Fields as they stand on the wire.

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
