//! Walks two messages side by side.

use std::{
    collections::{BTreeMap, BTreeSet},
    ptr,
    sync::Arc,
};

use super::{
    Change, Counterparts, Options, Summary, align,
    change::{HeldValue, Holders},
    contents::{self, Hashing, PAYLOAD},
    tolerance::{Tolerance, are_close},
};
use crate::{
    FieldPath, MapKey, PathStep, ReflectError,
    engine::comparable_unknown,
    reflect::{DynamicMessage, FieldRef, MessageRef, Value, ValueList, ValueMap},
    stack::Depth,
    text, wire,
};

type Messages<'a> = [&'a DynamicMessage; 2];

#[derive(Default)]
pub(super) struct Found {
    pub changes: Vec<Change>,
    pub counterparts: Vec<Counterparts>,
}

pub(super) fn run(
    messages: Messages<'_>,
    wanted: Option<MessageRef<'_>>,
    options: &Options,
) -> Result<Found, ReflectError> {
    messages[0].check_same_type(messages[1])?;
    let text = Arc::new(options.text.clone().for_parts_of(messages[0]));
    let (hashing, tolerance) = (Hashing::new(messages[0], options), options.tolerance);
    let mut walk =
        Walk { hashing, tolerance, text, wanted, path: FieldPath::ROOT, holders: None, found: Found::default() };
    walk.messages(messages, Depth::ROOT);
    Ok(walk.found)
}

struct Walk<'a> {
    hashing: Hashing<'a>,
    tolerance: Option<Tolerance>,
    text: Arc<text::Options>,
    /// The type whose counterparts are gathered. If there is one, equal parts are walked too.
    wanted: Option<MessageRef<'a>>,
    path: FieldPath,
    holders: Option<Arc<Holders>>,
    found: Found,
}

impl Walk<'_> {
    fn messages(&mut self, messages: Messages<'_>, depth: Depth) {
        match self.wanted {
            None if same_bytes(messages) => return,
            Some(ty) if ty.table() == messages[0].handle().table() => {
                let pair = Counterparts { path: self.path.to_string(), messages: messages.map(Clone::clone) };
                self.found.counterparts.push(pair);
            }
            _ => {}
        }
        let outer = self.holders.take();
        self.holders = Some(Arc::new(Holders { messages: messages.map(Clone::clone), outer: outer.clone() }));
        let mut fields: Vec<_> = messages.iter().flat_map(|message| message.present()).map(|set| set.0).collect();
        fields.sort_by_key(|field| field.number);
        fields.dedup_by(|a, b| ptr::eq(a.def(), b.def()));
        for field in fields {
            let is_payload = field.number == PAYLOAD && text::is_any(messages[0].message_ref());
            if is_payload && self.payloads(messages, field, depth) {
                continue;
            }
            let is_secret = field.is_redacted()
                || (is_payload && messages.iter().any(|any| self.hashing.scope.may_hold_redacted(any)));
            let compare = if is_secret && self.text.redact { Self::redacted_field } else { Self::field };
            self.step(PathStep::named(field.path_name()), |walk| compare(walk, messages, field, depth));
        }
        self.unknown_fields(messages, depth);
        self.holders = outer;
    }

    /// Makes one change of all those in a field, because indices, keys and lengths tell of its value too.
    fn redacted_field(&mut self, messages: Messages<'_>, field: FieldRef<'_>, depth: Depth) {
        let earlier = self.found.changes.len();
        self.field(messages, field, depth);
        if self.found.changes.drain(earlier..).count() > 0 {
            let has_value = |message: &DynamicMessage| {
                message.read(field).is_some() || !(field.has_presence() || field.is_repeated())
            };
            let sides = messages.map(|message| has_value(message).then(|| HeldValue::Field(message.clone())));
            self.report(Some(field), sides, None).is_redacted = true;
        }
    }

    fn field(&mut self, messages: Messages<'_>, field: FieldRef<'_>, depth: Depth) {
        let read = |side: usize| messages[side].read(field).or((!field.has_presence()).then(|| field.default_value()));
        match [read(0), read(1)] {
            [Some(Value::List(a)), Some(Value::List(b))] => self.lists(messages, field, [a, b], depth),
            [Some(Value::Map(a)), Some(Value::Map(b))] => self.maps(messages, field, [a, b], depth),
            values => self.values(field, values, |side| HeldValue::Field(messages[side].clone()), depth),
        }
    }

    fn lists(&mut self, messages: Messages<'_>, field: FieldRef<'_>, lists: [ValueList<'_>; 2], depth: Depth) {
        if let Some(summary) = field.kind.is_packable().then(|| Summary::of_numbers(lists, self.tolerance)).flatten() {
            if summary.differing > 0 {
                self.report(
                    Some(field),
                    messages.map(|message| Some(HeldValue::Field(message.clone()))),
                    Some(summary),
                );
            }
            return;
        }
        let ([before, after], tolerance) = (lists, self.tolerance);
        let start = before.iter().zip(after).take_while(|&(a, b)| plainly_equal(a, b, tolerance)).count();
        let from_the_end = before.iter().rev().zip(after.iter().rev()).take(before.len().min(after.len()) - start);
        let end = from_the_end.take_while(|&(a, b)| plainly_equal(a, b, tolerance)).count();
        let ends = lists.map(|list| list.len() - end);
        let (equal_start, equal_end) = if self.wanted.is_some() { (0..start, 0..end) } else { (0..0, 0..0) };
        let aligned = align::pairs(lists, ends.map(|end| start..end), self.hashing, depth);

        let mut element = |indices: [Option<usize>; 2]| {
            let shown = indices[1].or(indices[0]).unwrap_or_default();
            let values = [0, 1].map(|side| lists[side].get(indices[side]?));
            let place = |side: usize| HeldValue::Element(messages[side].clone(), indices[side].unwrap_or_default());
            self.step(PathStep::Index(shown), |walk| walk.values(field, values, place, depth));
        };
        equal_start.for_each(|index| element([Some(index); 2]));
        let mut next = [start; 2];
        for pair in aligned.into_iter().chain([ends]) {
            (next[0]..pair[0]).for_each(|removed| element([Some(removed), None]));
            (next[1]..pair[1]).for_each(|added| element([None, Some(added)]));
            if pair != ends {
                element(pair.map(Some));
            }
            next = pair.map(|index| index + 1);
        }
        equal_end.for_each(|index| element(ends.map(|end| Some(end + index))));
    }

    fn maps(&mut self, messages: Messages<'_>, field: FieldRef<'_>, maps: [ValueMap<'_>; 2], depth: Depth) {
        // An entry is a level of its own, as it is on the wire.
        let (depth, skips_equal) = (depth.next(), self.wanted.is_none());
        let stands_out = |side: usize| {
            let is_kept =
                move |&(key, value): &_| maps[1 - side].get(key).is_some_and(|kept| plainly_equal(value, kept, None));
            maps[side]
                .iter()
                .filter(move |entry| !(skips_equal && is_kept(entry)))
                .filter_map(|(key, _)| MapKey::of(key))
        };
        for key in stands_out(0).chain(stands_out(1)).collect::<BTreeSet<_>>() {
            let values = maps.map(|map| map.get(key.value()));
            let place = |side: usize| HeldValue::Entry(messages[side].clone(), key.clone());
            self.step(PathStep::Key(key.clone()), |walk| walk.values(field, values, place, depth));
        }
    }

    /// Compares two singular values or elements, of which one may be missing.
    fn values(
        &mut self,
        field: FieldRef<'_>,
        values: [Option<Value<'_>>; 2],
        place: impl Fn(usize) -> HeldValue,
        depth: Depth,
    ) {
        let summary = match values {
            [Some(Value::Message(a)), Some(Value::Message(b))] if a.handle().table() == b.handle().table() => {
                return depth.descend(|depth| self.messages([a, b], depth));
            }
            [None, None] => return,
            [Some(a), Some(b)] if are_close(a, b, self.tolerance) => return,
            [a, b] => a.zip(b).and_then(|pair| Summary::of_blobs(pair.into())),
        };
        self.report(Some(field), [0, 1].map(|side| values[side].map(|_| place(side))), summary);
    }

    /// Compares what two `Any`s hold. Returns `false` if one cannot be unpacked, so that their bytes must be compared.
    fn payloads(&mut self, anys: Messages<'_>, field: FieldRef<'_>, depth: Depth) -> bool {
        let payloads = anys.map(|any| contents::payload(any, self.hashing.scope, depth));
        if (0..2).any(|side| payloads[side].is_none() && anys[side].read(field).is_some()) {
            return false;
        }
        let step = |payload: &DynamicMessage| PathStep::Payload(payload.message_ref().full_name[..].into());
        match payloads {
            [Some(a), Some(b)] if a.handle().table() == b.handle().table() => {
                self.step(step(&a), |walk| depth.descend(|depth| walk.messages([&a, &b], depth)));
            }
            _ => {
                for (side, payload) in payloads.iter().enumerate() {
                    let Some(payload) = payload else { continue };
                    let sides = [0, 1].map(|other| (other == side).then(|| HeldValue::Payload(payload.clone())));
                    self.step(step(payload), |walk| _ = walk.report(Some(field), sides, None));
                }
            }
        }
        true
    }

    fn unknown_fields(&mut self, messages: Messages<'_>, depth: Depth) {
        let mut by_number: BTreeMap<u32, [Vec<u8>; 2]> = BTreeMap::new();
        for side in [0, 1] {
            let bytes = comparable_unknown(messages[side].handle().unknown_pieces(), depth);
            for field in wire::Reader::new(&bytes).flatten() {
                by_number.entry(field.number).or_default()[side].extend(&bytes[field.range]);
            }
        }
        for (number, encodings) in by_number.into_iter().filter(|(_, [a, b])| a != b) {
            let is_redacted = self.text.redact && messages[0].message_ref().redacts_number(number);
            let is_summarised = !is_redacted && encodings.iter().all(|bytes| !bytes.is_empty());
            let summary =
                is_summarised.then(|| Summary::of_blobs(encodings.each_ref().map(|bytes| Value::Bytes(bytes))));
            let sides = encodings.map(|bytes| (!bytes.is_empty()).then(|| HeldValue::Unknown(bytes.into())));
            self.step(PathStep::Unknown(number), |walk| {
                walk.report(None, sides, summary.flatten()).is_redacted = is_redacted
            });
        }
    }

    fn report(
        &mut self,
        field: Option<FieldRef<'_>>,
        sides: [Option<HeldValue>; 2],
        summary: Option<Summary>,
    ) -> &mut Change {
        self.found.changes.push_mut(Change {
            path: self.path.clone(),
            field: field.map(FieldRef::to_descriptor),
            holders: self.holders.clone(),
            sides,
            summary,
            is_redacted: false,
            text: self.text.clone(),
        })
    }

    fn step(&mut self, step: PathStep, inside: impl FnOnce(&mut Self)) {
        let inner = self.path.join(step);
        let outer = std::mem::replace(&mut self.path, inner);
        inside(self);
        self.path = outer;
    }
}

fn same_bytes(messages: Messages<'_>) -> bool {
    let [a, b] = messages.map(DynamicMessage::handle);
    a.ptr_eq(b) || a.original().is_some_and(|bytes| b.original() == Some(bytes))
}

/// Equality as far as it shows without walking a message.
fn plainly_equal(a: Value<'_>, b: Value<'_>, tolerance: Option<Tolerance>) -> bool {
    match (a, b) {
        (Value::Message(a), Value::Message(b)) => same_bytes([a, b]),
        _ => are_close(a, b, tolerance),
    }
}
