//! Drafts: messages that are being built or edited.
//!
//! A draft is a [`Tape`] of its first fields, and then a list of entries by ascending number. One that is opened over a
//! parsed message inherits its values, and copies only those that are then edited.

mod append;
mod blob;
mod cell;
mod detach;
mod edit;
mod list;
mod map;
mod merge;
mod tape;
mod unknown;

use std::{
    iter, mem, slice,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

pub use blob::{Blob, Repaired};
use bytes::Bytes;
pub use cell::Cell;
pub(crate) use cell::wrong_shape;
pub(crate) use list::Items;
pub use list::ListCell;
pub use map::MapCell;
pub(crate) use merge::Merge;
use tape::Tape;
use unknown::Unknown;

use crate::{
    engine::{
        FieldKey, Handle, Label, Table, TableField, View,
        index::{Record, RecordFields},
        present,
    },
    wire,
};

#[derive(Default)]
pub(crate) struct Draft {
    tape: Tape,
    entries: Vec<Entry>,
    /// The parsed message that [`Cell::Inherited`] refers to.
    base: Option<Handle>,
    rare: Option<Box<Rare>>,
    /// Set once no required field was found missing, so that building again checks only what was edited since.
    is_complete: AtomicBool,
}

#[derive(Clone)]
struct Entry {
    number: u32,
    index: u32,
    cell: Cell,
}

#[derive(Clone, Default)]
struct Rare {
    unknown: Unknown,
    /// The fields of the entries whose index is [`TableField::FOREIGN`].
    foreign: Vec<&'static TableField>,
}

impl Draft {
    /// A draft with the same contents as a parsed message.
    pub(crate) fn over(base: &Handle) -> Self {
        let mut draft = Self::default();
        base.record().inspect(|record| record.prefetch());
        draft.inherit(base.clone());
        if base.record().is_some_and(Record::has_unknown) {
            base.shared_unknown().into_iter().for_each(|piece| draft.add_unknown(base.table(), piece));
        }
        draft
    }

    /// A copy to edit. A long tape is parsed once and inherited by every copy, so that none pays for its length.
    pub(crate) fn fork(&self, table: &Table) -> Self {
        let (entries, rare) = (self.entries.clone(), self.rare.clone());
        let mut fork = Self { entries, base: self.base.clone(), rare, ..Self::default() };
        if self.tape.is_long() {
            fork.inherit(self.tape.parsed(table).clone());
        } else {
            fork.tape = self.tape.clone();
        }
        fork
    }

    /// Puts the fields of a parsed message before the entries.
    fn inherit(&mut self, base: Handle) {
        let slotted = (base.present_bits() & present::FIELDS).count_ones() as usize;
        // With room for the field that is about to be set.
        let room = Vec::with_capacity(slotted + self.entries.len() + 1);
        let mut later = mem::replace(&mut self.entries, room);
        for (field, view) in base.fields() {
            let cell = || view.bits().map_or(Cell::Inherited, Cell::Bits);
            if field.index == TableField::FOREIGN {
                self.insert(base.table(), field, cell());
            } else {
                self.entries.extend(iter::once_with(|| Entry {
                    number: field.number,
                    index: field.index,
                    cell: cell(),
                }));
            }
        }
        self.entries.append(&mut later);
        self.base = Some(base);
    }

    /// Turns the tape into entries, if it stands in the way of editing `field`.
    #[inline(always)]
    fn make_way(&mut self, table: &Table, field: &TableField) {
        if !self.tape.precedes(field) {
            self.thaw(table);
        }
    }

    #[inline(never)]
    fn thaw(&mut self, table: &Table) {
        let base = mem::take(&mut self.tape).parsed(table).clone();
        self.inherit(base);
    }

    fn base(&self) -> Option<Record<'_>> {
        self.base.as_ref()?.record()
    }

    /// Whether dropping it drops no other draft.
    #[inline(always)]
    pub(crate) fn is_leaf(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many required fields the tape has, or `None` if a message on it lacks one.
    #[inline(always)]
    pub(crate) fn required_on_tape(&self, table: &Table) -> Option<usize> {
        self.tape.missing_bits(table).map(|missing| (table.required_bits() & !missing).count_ones() as usize)
    }

    /// Whether the tape is all there is, and lacks no required field.
    #[inline(always)]
    pub(crate) fn is_complete_tape(&self, table: &Table) -> bool {
        self.entries.is_empty() && self.tape.missing_bits(table) == Some(0)
    }

    /// Notes that an edit may follow.
    #[inline(always)]
    pub(crate) fn touch(&mut self) {
        *self.is_complete.get_mut() = false;
    }

    #[inline]
    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete.load(Relaxed)
    }

    #[inline]
    pub(crate) fn mark_complete(&self) {
        self.is_complete.store(true, Relaxed);
    }

    #[inline(always)]
    fn field_of<'a>(&self, entry: &Entry, fields: &'a [TableField]) -> Option<&'a TableField> {
        fields.get(entry.index as usize).or_else(|| self.foreign(entry.number))
    }

    #[cold]
    fn foreign(&self, number: u32) -> Option<&'static TableField> {
        self.rare.as_ref()?.foreign.iter().copied().find(|field| field.number == number)
    }

    /// Where the field's entry is, or else where it would go.
    #[inline]
    fn search(&self, field: &TableField) -> Result<usize, usize> {
        let at = self.entries.binary_search_by_key(&field.number, |entry| entry.number)?;
        // Extensions from different schemas may share a number.
        let is_same = self.entries[at].index == field.index
            && (field.index != TableField::FOREIGN || self.foreign(field.number) == Some(field));
        if is_same { Ok(at) } else { Err(at) }
    }

    #[inline(always)]
    fn view_of<'a>(&'a self, cell: &'a Cell, field: &TableField) -> Option<View<'a>> {
        cell.view().or_else(|| self.inherited(field))
    }

    #[inline(never)]
    fn inherited(&self, field: &TableField) -> Option<View<'_>> {
        self.base()?.get(field)
    }

    pub(crate) fn get(&self, field: &TableField) -> Option<View<'_>> {
        if self.tape.has(field) {
            return self.tape.record(field.container())?.get(field);
        }
        self.view_of(&self.entries[self.search(field).ok()?].cell, field)
    }

    /// An owned copy of a field's value.
    fn cell(&self, field: &TableField) -> Option<Cell> {
        if self.tape.has(field) {
            return self.tape.parsed(field.container()).cell(field.key());
        }
        match &self.entries[self.search(field).ok()?].cell {
            Cell::Inherited => Some(Cell::from_parsed(self.inherited(field)?, field, self.base()?)),
            cell => Some(cell.clone()),
        }
    }

    #[inline(always)]
    pub(crate) fn tape_bytes(&self) -> &[u8] {
        self.tape.bytes()
    }

    pub(crate) fn taped_fields(&self, table: &Table) -> Option<RecordFields<'_>> {
        self.tape.record(table).map(Record::fields)
    }

    /// The fields after the tape.
    #[inline(always)]
    pub(crate) fn entries<'a>(&'a self, table: &'a Table) -> DraftFields<'a> {
        DraftFields { draft: self, fields: table.fields(), entries: self.entries.iter() }
    }

    /// Whether the field can simply go at the end, as it can whenever fields are set in order.
    #[inline(always)]
    fn goes_last(&self, field: &TableField) -> bool {
        field.index != TableField::FOREIGN
            && self
                .entries
                .last()
                .is_none_or(|last| last.number < field.number && !matches!(field.label, Label::Oneof(_)))
    }

    #[inline(always)]
    fn set(&mut self, table: &Table, field: &TableField, cell: Cell) -> &mut Cell {
        self.make_way(table, field);
        if !self.goes_last(field) {
            return self.insert(table, field, cell);
        }
        let at = self.entries.len();
        self.entries.push(Entry { number: field.number, index: field.index, cell });
        &mut self.entries[at].cell
    }

    #[inline(never)]
    fn insert(&mut self, table: &Table, field: &TableField, cell: Cell) -> &mut Cell {
        if let Label::Oneof(oneof) = field.label {
            self.clear_oneof(table, oneof);
        }
        if let FieldKey::Foreign(field) = field.key() {
            let foreign = &mut self.rare.get_or_insert_default().foreign;
            foreign.retain(|other| other.number != field.number);
            foreign.push(field);
        }
        let entry = Entry { number: field.number, index: field.index, cell };
        let at = self.entries.partition_point(|entry| entry.number < field.number);
        match self.entries.get_mut(at) {
            Some(old) if old.number == field.number => *old = entry,
            _ => self.entries.insert(at, entry),
        }
        &mut self.entries[at].cell
    }

    /// The field's own cell, made by `empty` if it has none.
    #[inline(always)]
    fn cell_mut(&mut self, table: &Table, field: &TableField, empty: impl FnOnce() -> Cell) -> &mut Cell {
        self.make_way(table, field);
        let found = match self.entries.last() {
            Some(last) if last.index == field.index && field.index != TableField::FOREIGN => {
                Some(self.entries.len() - 1)
            }
            Some(last) if last.number >= field.number => self.search(field).ok(),
            _ => None,
        };
        let Some(at) = found else { return self.set(table, field, empty()) };
        if matches!(self.entries[at].cell, Cell::Inherited) {
            self.take_over(at, field);
        }
        &mut self.entries[at].cell
    }

    #[inline(never)]
    fn take_over(&mut self, at: usize, field: &TableField) {
        if let Some(cell) = self.cell(field) {
            self.entries[at].cell = cell;
        }
    }

    fn clear(&mut self, table: &Table, field: &TableField) {
        if self.tape.has(field) {
            self.thaw(table);
        }
        if let Ok(at) = self.search(field) {
            self.entries.remove(at);
        }
    }

    fn clear_oneof(&mut self, table: &Table, oneof: u32) {
        if self.tape.has_any(table.oneof(oneof as usize).bits) {
            self.thaw(table);
        }
        let is_member =
            |entry: &Entry| table.fields().get(entry.index as usize).is_some_and(|f| f.label == Label::Oneof(oneof));
        if let Some(at) = self.entries.iter().position(is_member) {
            self.entries.remove(at);
        }
    }

    #[inline]
    pub(crate) fn may_have_unknown(&self) -> bool {
        self.rare.is_some()
    }

    /// The unknown fields, in pieces that each hold whole fields.
    pub(crate) fn unknown<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a [u8]> {
        self.rare.iter().flat_map(move |rare| rare.unknown.pieces(move |entry| self.overrides(table, entry)))
    }

    fn shared_unknown(&self, table: &Table) -> Vec<Bytes> {
        self.rare
            .as_ref()
            .map_or_else(Vec::new, |rare| rare.unknown.shared_without(|entry| self.overrides(table, entry)))
    }

    /// Whether an edit of a list or map has replaced an unknown entry.
    fn overrides(&self, table: &Table, unknown: &wire::Field<'_>) -> bool {
        let Ok(at) = self.entries.binary_search_by_key(&unknown.number, |entry| entry.number) else { return false };
        match (&self.entries[at].cell, self.field_of(&self.entries[at], table.fields())) {
            (Cell::List(list), _) => list.was_cleared,
            (Cell::Map(map), Some(field)) => map.overrides(unknown::key_of(field, unknown.value)),
            _ => false,
        }
    }

    /// Prepares to lend out a list or map, and says whether it has unknown entries.
    #[inline]
    fn watch_unknown(&mut self, field: &TableField) -> bool {
        let rare = self.rare.as_mut().filter(|rare| rare.unknown.has(field.number));
        rare.map(|rare| rare.unknown.may_be_overridden = true).is_some()
    }

    #[inline]
    fn drop_unknown(&mut self, table: &Table, field: &TableField) {
        if let Some(rare) = &mut self.rare {
            rare.unknown.remove(table, field.number);
        }
    }

    /// Drops the unknown entries that would override a value of `field`.
    #[inline]
    fn drop_unknown_rivals(&mut self, table: &Table, field: &TableField) {
        match field.label {
            Label::Oneof(oneof) => self.drop_unknown_members(table, oneof as usize),
            _ => self.drop_unknown(table, field),
        }
    }

    fn drop_unknown_members(&mut self, table: &Table, oneof: usize) {
        if self.rare.is_some() {
            table.oneof(oneof).members.iter().for_each(|index| self.drop_unknown(table, &table.fields()[*index]));
        }
    }

    /// `piece` is whole, well-formed fields. Earlier edits do not override them.
    pub(crate) fn add_unknown(&mut self, table: &Table, piece: Bytes) {
        if piece.is_empty() {
            return;
        }
        if self.rare.as_ref().is_some_and(|rare| rare.unknown.may_be_overridden) {
            let kept = self.shared_unknown(table);
            self.clear_unknown();
            kept.into_iter().for_each(|piece| self.rare.get_or_insert_default().unknown.add(table, piece));
        }
        for entry in &mut self.entries {
            match &mut entry.cell {
                Cell::List(list) => list.was_cleared = false,
                Cell::Map(map) => map.forget_edits(),
                _ => {}
            }
        }
        self.rare.get_or_insert_default().unknown.add(table, piece);
    }

    pub(crate) fn clear_unknown(&mut self) {
        if let Some(rare) = &mut self.rare {
            rare.unknown = Unknown::default();
        }
    }

    /// Empties the draft, and moves the messages in it to `orphans`.
    pub(crate) fn give_up_children(&mut self, orphans: &mut Vec<Handle>) {
        mem::take(&mut self.entries).into_iter().for_each(|entry| entry.cell.give_up_children(orphans));
    }
}

/// The entries of a draft, by ascending number.
#[derive(Clone)]
pub(crate) struct DraftFields<'a> {
    draft: &'a Draft,
    fields: &'a [TableField],
    entries: slice::Iter<'a, Entry>,
}

impl<'a> Iterator for DraftFields<'a> {
    type Item = (&'a TableField, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.entries.next()?;
        let field = self.draft.field_of(entry, self.fields)?;
        Some((field, self.draft.view_of(&entry.cell, field)?))
    }
}
