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
        Body, Handle, ParseOptions, View,
        encode::{Part, patch},
        index::Document,
    },
    stack::Depth,
};

/// A shorter input is not worth letting go of.
const MIN_INPUT: usize = 512;

/// A message is small if its document's input is at least this many times as long.
const SMALL_SHARE: usize = 4;

/// A message of this many bytes is bulky. It is small only if it has also dropped most of its own base.
const BULKY: usize = 128 << 10;

/// How many values a quick weighing looks at.
const QUICK_STEPS: usize = 256;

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
        if self.input_len() >= MIN_INPUT { weighed(self) } else { self }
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
            if child.input_len() >= BULKY {
                parent.edit().anchor_to_document_of(&child);
            }
            child
        }
        if child.input_len() >= MIN_INPUT { weighed(self, child) } else { child }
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
        let limit = (self.input_len() / SMALL_SHARE).min(BULKY.max(base / SMALL_SHARE));
        let mut scale = Scale { room: limit, steps: usize::MAX };
        match (self.original(), self.draft()) {
            (Some(original), _) => return original.len() < limit,
            (_, Some(draft)) if draft.has_note(note::SMALL) => return true,
            (_, Some(draft)) => scale.steps = draft.steps_to_weigh(),
            _ => {}
        }
        // The scale stops early, but sees no overwritten values, which are written back all the same.
        let is_small = scale.message(self, Depth::ROOT).is_some() && self.serialized_size() < limit;
        self.draft().filter(|_| is_small).inspect(|draft| draft.add_note(note::SMALL));
        is_small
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
    /// A loop may build after every edit, so only the first, second, fourth, eighth... weighing may take long.
    fn steps_to_weigh(self) -> usize {
        let weighings = self.head().weighings.load(Relaxed).wrapping_add(1);
        self.head().weighings.store(weighings, Relaxed);
        if weighings.is_power_of_two() { usize::MAX } else { QUICK_STEPS }
    }
}

/// Adds up no more than the encoded size of a message. It gives `None` as soon as it runs out of room or of steps.
struct Scale {
    room: usize,
    steps: usize,
}

impl Scale {
    #[inline]
    fn add(&mut self, bytes: usize) -> Option<()> {
        (self.room, self.steps) = (self.room.checked_sub(bytes)?, self.steps.checked_sub(1)?);
        Some(())
    }

    #[inline]
    fn message(&mut self, message: &Handle, depth: Depth) -> Option<()> {
        match message.original() {
            Some(original) => self.add(original.len()),
            None => depth.descend(|depth| self.fields(message, depth)),
        }
    }

    fn fields(&mut self, message: &Handle, depth: Depth) -> Option<()> {
        for (_, view) in message.fields() {
            // Every value takes a byte at least.
            self.add(view.count().unwrap_or(1))?;
            match view {
                View::Messages(messages) => messages.iter().try_for_each(|message| self.message(message, depth))?,
                View::Blobs(_) => view.elements().try_for_each(|element| self.value(element, depth))?,
                View::Map(entries) => entries.iter().try_for_each(|(key, value)| {
                    self.value(key, depth)?;
                    self.value(value, depth)
                })?,
                _ => self.value(view, depth)?,
            }
        }
        message.unknown_pieces().try_for_each(|piece| self.add(piece.len()))
    }

    #[inline]
    fn value(&mut self, view: View<'_>, depth: Depth) -> Option<()> {
        match view {
            View::Message(message) => self.message(message, depth),
            _ => self.add(view.bytes().map_or(0, <[u8]>::len)),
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
