//! Measuring the fields that a schema does not describe.

use wiretree::reflect::{DynamicMessage, Value};

/// The bytes of unknown fields in `message` and the messages below it, of which at most `most` are looked at.
pub fn bytes_in(message: &DynamicMessage, most: usize) -> u64 {
    let mut pending = vec![message];
    let mut room = most.saturating_sub(1);
    let mut bytes = 0;
    while let Some(message) = pending.pop() {
        bytes += message.unknown_fields().as_bytes().len() as u64;
        let before = pending.len();
        pending.extend(message.fields().flat_map(|(_, value)| messages_in(value)).take(room));
        room -= pending.len() - before;
    }
    bytes
}

/// The messages that a field holds: itself, its elements or its values.
pub fn messages_in(value: Value<'_>) -> impl Iterator<Item = &DynamicMessage> {
    let elements = value.as_list().into_iter().flatten();
    let entries = value.as_map().into_iter().flatten().map(|(_, value)| value);
    value.as_message().into_iter().chain(elements.chain(entries).map_while(|value| value.as_message()))
}
