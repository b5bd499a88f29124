//! What messages hold once each `Any` is unpacked. The same payload can have many encodings: writers order the entries
//! of a map as they please.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Options, tolerance};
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

/// Gives the same hash to messages between which there are no changes. Has no random seed, so a diff is the same on every
/// run.
#[derive(Clone, Copy)]
pub(super) struct Hashing<'a> {
    pub scope: Scope<'a>,
    /// Floats that are equal under a tolerance have nothing in common that could be hashed.
    ignores_floats: bool,
}

impl<'a> Hashing<'a> {
    /// For `root` and its parts.
    pub fn new(root: &'a DynamicMessage, options: &'a Options) -> Self {
        Self { scope: options.text.scope(root), ignores_floats: options.tolerance.is_some() }
    }

    pub fn message(self, message: &DynamicMessage, depth: Depth) -> u64 {
        let mut state = DefaultHasher::new();
        let payload = payload(message, self.scope, depth);
        for (field, value) in message.present().filter(|(field, _)| payload.is_none() || field.number != PAYLOAD) {
            // A float without presence is absent where it is zero, which may be close to where it is not.
            if !self.ignores(value) {
                (field.number, self.value(value, depth)).hash(&mut state);
            }
        }
        payload.map(|payload| self.value(Value::Message(&payload), depth)).hash(&mut state);
        comparable_unknown(message.handle().unknown_pieces(), depth).hash(&mut state);
        state.finish()
    }

    /// For any value of a message at `depth`.
    pub fn value(self, value: Value<'_>, depth: Depth) -> u64 {
        let mut state = DefaultHasher::new();
        match value {
            Value::Message(message) => return depth.descend(|depth| self.message(message, depth)),
            Value::List(list) if matches!(list.get(0), Some(Value::Message(_))) => {
                list.iter().for_each(|element| self.value(element, depth).hash(&mut state));
            }
            Value::List(list) if list.get(0).is_some_and(|first| self.ignores(first)) => list.len().hash(&mut state),
            // An entry is a level of its own, as it is on the wire.
            Value::Map(map) => {
                map.iter().for_each(|(key, value)| (key, self.value(value, depth.next())).hash(&mut state))
            }
            _ if self.ignores(value) => {}
            _ => value.hash(&mut state),
        }
        state.finish()
    }

    fn ignores(self, value: Value<'_>) -> bool {
        self.ignores_floats && tolerance::float(value).is_some()
    }
}
