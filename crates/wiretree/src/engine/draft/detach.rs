//! Copies that let go of the input, and the rule for making one unasked.
//!
//! Any part of a parsed message keeps its whole document alive. That is the point while most of the document is in use,
//! and a leak in effect once little is. So a message that is small beside its document is copied out of it when it is
//! put into another message, and when it is built.
//!
//! A bulky part, such as a tensor of a model, is not copied just for being a part: its new parent may well take all
//! the others too. The parent is anchored to the document instead, and is weighed against it when it is built.

#![forbid(unsafe_code)]

use std::{ptr, sync::atomic::Ordering::Relaxed};

use bytes::Bytes;

use super::{Blob, Draft, ListCell, ValueCell, note};
use crate::{
    engine::{
        Body, Entries, Handle, ParseOptions, View,
        encode::{Part, patch},
        index::Document,
    },
    stack::Depth,
};

/// A parent is not anchored to a shorter input, which would cost more than it can save.
const MIN_ANCHOR: usize = 16 << 10;

/// How many elements of a list or map an estimate looks at, and how many values in all.
const SAMPLES: usize = 16;
const MAX_STEPS: usize = 512;

impl Handle {
    /// An equal message that writes the same bytes, and shares no input with this one.
    pub(crate) fn detach(&self) -> Self {
        Copier { only: None }.message(self, Depth::ROOT)
    }

    /// The same, but it may still share any input other than its own document's.
    pub(super) fn copied_out(&self) -> Self {
        Copier { only: self.document() }.message(self, Depth::ROOT)
    }

    /// This message, or a copy if it is small beside its document.
    #[inline(always)]
    pub(crate) fn unburdened(self) -> Self {
        #[inline(never)]
        fn weighed(message: Handle) -> Handle {
            if message.is_small_beside_document() { message.copied_out() } else { message }
        }
        if self.input_len() >= Document::MIN_INPUT { weighed(self) } else { self }
    }

    #[inline(always)]
    fn input_len(&self) -> usize {
        self.document().map_or(0, |document| document.input().len())
    }

    /// Prepares a message to be put into this one.
    #[inline(always)]
    pub(crate) fn adopt(&mut self, child: Self) -> Self {
        #[inline(never)]
        fn weighed(parent: &mut Handle, child: Handle) -> Handle {
            if parent.document().map(ptr::from_ref) == child.document().map(ptr::from_ref) {
                return child;
            }
            let child = child.unburdened();
            if child.input_len() >= MIN_ANCHOR {
                parent.edit().anchor_to_document_of(&child);
            }
            child
        }
        if child.input_len() >= Document::MIN_INPUT { weighed(self, child) } else { child }
    }

    /// The same for all the messages in a value.
    pub(crate) fn adopt_cell(&mut self, cell: ValueCell) -> ValueCell {
        match cell {
            ValueCell::Message(child) => ValueCell::Message(self.adopt(child)),
            ValueCell::List(list) if !list.items::<Self>().is_empty() => {
                ValueCell::List(ListCell::collect(list.items::<Self>().iter().map(|child| self.adopt(child.clone()))))
            }
            ValueCell::Map(map) => ValueCell::Map(map.map_values(|value| self.adopt_cell(value))),
            cell => cell,
        }
    }

    /// What building gives: a second handle, or a copy if edits have dropped most of the document.
    #[inline(always)]
    pub(crate) fn build(&self) -> Self {
        if self.draft().is_some() { self.clone().unburdened() } else { self.clone() }
    }

    fn is_small_beside_document(&self) -> bool {
        let base = self.draft().map_or_else(|| self.original(), Draft::original).map_or(usize::MAX, <[u8]>::len);
        let limit = self.document().map_or(0, |document| document.small_limit(base));
        match (self.original(), self.draft()) {
            (Some(original), _) => original.len() < limit,
            (_, Some(draft)) if draft.has_note(note::SMALL) => true,
            (_, draft) => {
                let mut estimate = Estimate { room: limit, steps: MAX_STEPS };
                let looks_small = estimate.message(self, 1, Depth::ROOT).is_some() || estimate.steps == 0;
                let is_small =
                    looks_small && draft.is_none_or(Draft::may_be_measured) && self.serialized_size() < limit;
                draft.filter(|_| is_small).inspect(|draft| draft.add_note(note::SMALL));
                is_small
            }
        }
    }

    /// A new draft with what `cell` makes of each value, and `unknown` of each piece of the unknown fields.
    pub(super) fn rebuilt(
        &self,
        mut cell: impl FnMut(ValueCell) -> ValueCell,
        unknown: impl Fn(&[u8]) -> Bytes,
    ) -> Self {
        let mut copy = Self::empty_draft(self.table());
        self.stored_fields().for_each(|stored| copy.set_cell(stored.field().key(), cell(stored.to_cell())));
        self.unknown_pieces().for_each(|piece| copy.add_unknown(unknown(piece)));
        copy
    }
}

impl Draft<'_> {
    /// A loop may build after every edit. So a draft that keeps looking smaller than it is is measured only the first,
    /// second, fourth, eighth... time.
    fn may_be_measured(self) -> bool {
        let weighings = self.head().weighings.load(Relaxed).wrapping_add(1);
        self.head().weighings.store(weighings, Relaxed);
        weighings.is_power_of_two()
    }
}

/// Adds up roughly the encoded size of a message, in bounded time. It gives `None` when it runs out of room or of steps.
///
/// Each method takes how many values the one at hand stands for, as a sample of them.
struct Estimate {
    room: usize,
    steps: usize,
}

impl Estimate {
    #[inline]
    fn add(&mut self, bytes: usize, weight: usize) -> Option<()> {
        self.steps = self.steps.checked_sub(1)?;
        self.room = self.room.checked_sub(bytes.checked_mul(weight)?)?;
        Some(())
    }

    #[inline]
    fn message(&mut self, message: &Handle, weight: usize, depth: Depth) -> Option<()> {
        match message.original() {
            Some(original) => self.add(original.len(), weight),
            None => depth.descend(|depth| self.fields(message, weight, depth)),
        }
    }

    fn fields(&mut self, message: &Handle, weight: usize, depth: Depth) -> Option<()> {
        for (_, view) in message.fields() {
            // Every value takes a byte at least.
            let count = view.count().unwrap_or(1);
            self.add(count, weight)?;
            let stride = (count / SAMPLES).max(1);
            let (mut indices, weight) = ((0..count / stride).map(|at| at * stride), weight.checked_mul(stride)?);
            let mut add = |value: View<'_>| self.value(value, weight, depth);
            match view {
                View::Messages(_) | View::Blobs(_) => indices.try_for_each(|at| add(view.element(at)?))?,
                // Iterating a draft's map would sort it.
                View::Map(Entries::Draft(map)) => {
                    let parsed =
                        map.base().into_iter().flat_map(|base| (0..base.len()).filter_map(move |at| base.get(at)));
                    let parts =
                        parsed.flat_map(|(key, value)| [key, value]).chain(map.own_cells().map(ValueCell::view));
                    parts.take(2 * indices.len()).try_for_each(add)?
                }
                View::Map(entries) => {
                    entries.iter().take(indices.len()).try_for_each(|entry| add(entry.0).and(add(entry.1)))?
                }
                _ => add(view)?,
            }
        }
        message.unknown_pieces().try_for_each(|piece| self.add(piece.len(), weight))
    }

    #[inline]
    fn value(&mut self, view: View<'_>, weight: usize, depth: Depth) -> Option<()> {
        match view {
            View::Message(message) => self.message(message, weight, depth),
            _ => self.add(view.bytes().map_or(0, <[u8]>::len), weight),
        }
    }
}

#[derive(Clone, Copy)]
struct Copier<'a> {
    /// If set, the messages that are not from this document are shared.
    only: Option<&'a Document>,
}

impl Copier<'_> {
    fn message(self, message: &Handle, depth: Depth) -> Handle {
        let is_from = |only: &Document| message.document().is_some_and(|document| ptr::eq(document, only));
        let parse = |bytes: Bytes| {
            let options = ParseOptions::trusting(message.document().and_then(Document::extensions).cloned());
            Handle::parse(message.table(), bytes, &options).expect("it parsed before")
        };
        let copy = |cell| depth.descend(|depth| self.cell(cell, depth));
        match message.body() {
            _ if !self.only.is_none_or(is_from) => message.clone(),
            Body::Default => message.clone(),
            Body::Parsed(record) if let Some(original) = record.original() => parse(Bytes::copy_from_slice(original)),
            // The fields that were not changed become a new base, on which the changes are made again.
            Body::Draft(draft) if let Some(original) = draft.original() => {
                let changed = draft.changed_fields();
                let kept = patch(original, &changed, Vec::new(), |mut kept, part| {
                    if let Part::Kept(bytes) = part {
                        kept.push(bytes);
                    }
                    kept
                });
                let mut rebased = parse(kept.concat().into());
                for stored in changed.iter().filter_map(|field| draft.get(field)) {
                    rebased.set_cell(stored.field().key(), copy(stored.to_cell()));
                }
                rebased
            }
            _ => message.rebuilt(copy, Bytes::copy_from_slice),
        }
    }

    fn cell(self, cell: ValueCell, depth: Depth) -> ValueCell {
        match cell {
            ValueCell::Bits(_) => cell,
            ValueCell::Blob(blob) => ValueCell::Blob(blob.detach()),
            ValueCell::Message(message) => ValueCell::Message(self.message(&message, depth)),
            ValueCell::List(list) => ValueCell::List(match list.view() {
                View::Blobs(_) => ListCell::collect(list.items().iter().map(Blob::detach)),
                View::Messages(messages) => ListCell::collect(messages.iter().map(|item| self.message(item, depth))),
                _ => list,
            }),
            ValueCell::Map(map) => ValueCell::Map(map.map_values(|value| self.cell(value, depth))),
        }
    }
}
