//! What messages hold once each `Any` is unpacked. The same payload can have many encodings: writers order the entries
//! of a map as they please.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{
    engine::comparable_unknown,
    reflect::{DynamicMessage, Value},
    stack::Depth,
    text,
    textual::Scope,
};

/// The number of an `Any`'s field `value`.
pub(super) const PAYLOAD: u32 = 2;

/// The message inside, if this is an `Any` that can be unpacked at `depth`.
pub(super) fn payload(message: &DynamicMessage, scope: Scope<'_>, depth: Depth) -> Option<DynamicMessage> {
    let (_, payload) = text::is_any(message.message_ref()).then(|| scope.unpack(message, depth))?.ok()?;
    Some(payload)
}

/// The same for messages between which there are no changes. Has no random seed, so a diff is the same on every run.
pub(super) fn hash_of_message(message: &DynamicMessage, scope: Scope<'_>, depth: Depth) -> u64 {
    let mut state = DefaultHasher::new();
    let payload = payload(message, scope, depth);
    for (field, value) in message.present().filter(|(field, _)| payload.is_none() || field.number != PAYLOAD) {
        (field.number, hash(value, scope, depth)).hash(&mut state);
    }
    payload.map(|payload| hash(Value::Message(&payload), scope, depth)).hash(&mut state);
    comparable_unknown(message.handle().unknown_pieces(), depth).hash(&mut state);
    state.finish()
}

/// [`hash_of_message`] for any value of a message at `depth`.
pub(super) fn hash(value: Value<'_>, scope: Scope<'_>, depth: Depth) -> u64 {
    let mut state = DefaultHasher::new();
    match value {
        Value::Message(message) => return depth.descend(|depth| hash_of_message(message, scope, depth)),
        Value::List(list) if matches!(list.get(0), Some(Value::Message(_))) => {
            list.iter().for_each(|element| hash(element, scope, depth).hash(&mut state));
        }
        // An entry is a level of its own, as it is on the wire.
        Value::Map(map) => map.iter().for_each(|(key, value)| (key, hash(value, scope, depth.next())).hash(&mut state)),
        _ => value.hash(&mut state),
    }
    state.finish()
}
