//! Equality and hashing by value, as in Java: NaN equals NaN, 0.0 differs from -0.0, and unknown fields count.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use crate::{
    engine::{Encoding, Handle, TableField, View},
    stack::Depth,
    wire::{self, Reader, Value},
};

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        messages_equal(self, other, Depth::ROOT)
    }
}

impl Eq for Handle {}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // A work list takes any depth.
        let mut pending = Unhashed::from_slice(&[self]);
        while let Some(message) = pending.pop() {
            for (field, view) in message.fields() {
                state.write_u32(field.number);
                hash_value(field, view, state, &mut pending);
            }
            state.write_u32(0);
            unknown_of(message, Depth::ROOT).hash(state);
        }
    }
}

fn messages_equal(a: &Handle, b: &Handle, depth: Depth) -> bool {
    if a.table() != b.table() {
        return false;
    }
    if a.ptr_eq(b) || plain_bytes(a).is_some_and(|bytes| plain_bytes(b) == Some(bytes)) {
        return true;
    }
    let mut others = b.fields();
    let is_matched = |(field, view)| {
        others.next().is_some_and(|other| other.0 == field && values_equal(field, view, other.1, depth))
    };
    a.fields().all(is_matched) && others.next().is_none() && unknown_of(a, depth) == unknown_of(b, depth)
}

/// The bytes of a message that nothing but its bytes had a part in.
fn plain_bytes(message: &Handle) -> Option<&[u8]> {
    message.original().filter(|_| message.document().is_none_or(|document| document.extensions().is_none()))
}

fn unknown_of(message: &Handle, depth: Depth) -> Vec<u8> {
    comparable_unknown(message.unknown_pieces(), depth)
}

/// Whether two values of `field`, or two of its elements, are equal.
pub(crate) fn values_equal(field: &TableField, a: View<'_>, b: View<'_>, depth: Depth) -> bool {
    match (a, b) {
        (View::Bits(a), View::Bits(b)) => one_nan(field.kind, a) == one_nan(field.kind, b),
        (View::Message(a), View::Message(b)) => depth.descend(|depth| messages_equal(a, b, depth)),
        _ if a.count() != b.count() => false,
        (View::Map(a), View::Map(b)) => field.map_fields().is_some_and(|[key, value]| {
            a.iter()
                .zip(b.iter())
                .all(|(a, b)| values_equal(key, a.0, b.0, depth) && values_equal(value, a.1, b.1, depth))
        }),
        _ => a.bytes() == b.bytes() && a.elements().zip(b.elements()).all(|(a, b)| values_equal(field, a, b, depth)),
    }
}

fn one_nan(kind: Encoding, bits: u64) -> u64 {
    match kind {
        Encoding::Float if f32::from_bits(bits as u32).is_nan() => u64::MAX,
        Encoding::Double if f64::from_bits(bits).is_nan() => u64::MAX,
        _ => bits,
    }
}

/// Messages that are still to be hashed.
type Unhashed<'a> = SmallVec<[&'a Handle; 16]>;

fn hash_value<'a>(field: &TableField, view: View<'a>, state: &mut impl Hasher, pending: &mut Unhashed<'a>) {
    view.count().inspect(|count| state.write_usize(*count));
    match (view, field.map_fields()) {
        (View::Bits(bits), _) => state.write_u64(one_nan(field.kind, bits)),
        (View::Message(message), _) => pending.push(message),
        (View::Map(entries), Some([key_field, value_field])) => entries.iter().for_each(|(key, value)| {
            hash_value(key_field, key, state, pending);
            hash_value(value_field, value, state, pending);
        }),
        _ => match view.bytes() {
            Some(bytes) => bytes.hash(state),
            None => view.elements().for_each(|element| hash_value(field, element, state, pending)),
        },
    }
}

/// Bytes that are the same for unknown fields that are equal. As in Java, order counts only within a number and type.
pub(crate) fn comparable_unknown<'a>(pieces: impl Iterator<Item = &'a [u8]>, depth: Depth) -> Vec<u8> {
    let mut sorted: Vec<_> = pieces.flat_map(Reader::new).flatten().map(|field| (field.number, field.value)).collect();
    sorted.sort_by_key(|(number, value)| (*number, value.wire_type()));
    let mut bytes = Vec::new();
    for (number, value) in sorted {
        if let Value::Group(group) = value {
            let group = depth.descend(|depth| comparable_unknown([group].into_iter(), depth));
            wire::write_field(&mut bytes, number, Value::Group(&group));
        } else {
            wire::write_field(&mut bytes, number, value);
        }
    }
    bytes
}
