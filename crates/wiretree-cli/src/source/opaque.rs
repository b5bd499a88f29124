//! Telling the bulk of a large message, such as weights, from the parts that give it its meaning.

use std::ops::Range;

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};
use wiretree::wire::{self, Value};

/// A shorter value costs less to copy than to set apart.
const SHORTEST: usize = 64 << 10;

/// Where `message` has long values that are neither text nor fields, in order. Damage ends the search in its message.
pub fn opaque_values(ty: &MessageDescriptor, message: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut open = vec![(ty.clone(), 0, wire::Reader::new(message))];
    while let Some((ty, start, fields)) = open.last_mut() {
        let Some(Ok(wire::Field { number, value, range, .. })) = fields.next() else {
            open.pop();
            continue;
        };
        let Value::LengthDelimited(content) = value else { continue };
        if content.len() < SHORTEST {
            continue;
        }
        let place = *start + range.end - content.len()..*start + range.end;
        let field = ty.field_by_number(number).or_else(|| ty.extension_by_number(number));
        match field.as_ref().and_then(FieldDescriptor::message_type) {
            // The payload of an `Any` is parsed when it is asked for.
            Some(child) if child.full_name() == "google.protobuf.Any" => {}
            Some(child) => open.push((child, place.start, wire::Reader::new(content))),
            None if field.is_none_or(|field| field.kind() != Kind::String) => found.push(place),
            None => {}
        }
    }
    found
}
