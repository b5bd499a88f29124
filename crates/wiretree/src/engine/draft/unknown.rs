//! The unknown fields of a draft.
//!
//! An unknown field may have the number of a known one: a value that a closed enum lacks, a map entry that holds one,
//! an extension that was not registered. It is written after the known fields, so for a reader that understands it, it
//! would override an edit. An edit therefore drops what it replaces:
//!
//! | Edit | Drops |
//! |---|---|
//! | setting or clearing a field, or lending its message to be edited | all with its number |
//! | the same for a member of a oneof, short of clearing it alone | all with the number of any member |
//! | putting or removing a key of a map | the entries with that key |
//! | adding, changing or removing elements of a list | nothing: they are other elements |

#![forbid(unsafe_code)]

use std::{collections::BTreeSet, mem};

use bytes::Bytes;

use super::{Draft, DraftMut, ListCell, MapCell};
use crate::{
    engine::{Entries, Label, Shape, Style, Table, TableField, View, record::StoredField},
    wire::{self, Reader, Value},
};

#[derive(Clone, Default)]
pub(super) struct Unknown {
    /// Each holds whole, well-formed fields.
    pieces: Vec<Bytes>,
    /// The numbers that occur, so that an edit of any other need not read the pieces.
    numbers: BTreeSet<u32>,
    /// Whether a list or map with one of those numbers was lent out. It cannot reach the draft while it is edited, so
    /// it notes what it overrides, and that is left out when the pieces are read.
    may_be_overridden: bool,
}

impl Unknown {
    fn has(&self, number: u32) -> bool {
        self.numbers.contains(&number)
    }

    fn add(&mut self, table: &Table, piece: Bytes) {
        self.numbers.extend(Reader::new(&piece).flatten().map(|entry| number_of(table, &entry)));
        self.pieces.push(piece);
    }

    /// Says whether any had that number.
    fn remove(&mut self, table: &Table, number: u32) -> bool {
        let had_any = self.numbers.remove(&number);
        if had_any {
            self.pieces = self.shared_without(|entry| number_of(table, entry) == number);
        }
        had_any
    }

    /// The pieces, cut around the entries for which `is_dropped` holds.
    fn cut_around(
        &self,
        is_dropped: impl Fn(&wire::Field<'_>) -> bool + Copy,
    ) -> impl Iterator<Item = (&Bytes, &[u8])> {
        self.pieces.iter().flat_map(move |piece| {
            let kept = Reader::new(piece).flatten().filter(move |entry| !is_dropped(entry));
            kept.map(move |entry| (piece, &piece[entry.range]))
        })
    }

    fn shared_without(&self, is_dropped: impl Fn(&wire::Field<'_>) -> bool + Copy) -> Vec<Bytes> {
        self.cut_around(is_dropped).map(|(piece, kept)| piece.slice_ref(kept)).collect()
    }
}

impl<'a> Draft<'a> {
    /// The unknown fields, in pieces that each hold whole fields.
    pub(in crate::engine) fn unknown(self) -> Vec<&'a [u8]> {
        match self.head().extras.as_ref().map(|extras| &extras.unknown) {
            Some(unknown) if unknown.may_be_overridden => {
                unknown.cut_around(|entry| self.overrides(entry)).map(|(_, kept)| kept).collect()
            }
            Some(unknown) => unknown.pieces.iter().map(|piece| &piece[..]).collect(),
            None => Vec::new(),
        }
    }

    pub(super) fn shared_unknown(self) -> Vec<Bytes> {
        match self.head().extras.as_ref().map(|extras| &extras.unknown) {
            Some(unknown) if unknown.may_be_overridden => unknown.shared_without(|entry| self.overrides(entry)),
            Some(unknown) => unknown.pieces.clone(),
            None => Vec::new(),
        }
    }

    /// Whether an edit of a list or map has replaced an unknown entry.
    fn overrides(self, unknown: &wire::Field<'_>) -> bool {
        let changed = self.changes().iter().map(|change| change.field()).find(|field| field.number == unknown.number);
        let field = changed.or_else(|| self.table().field_by_number(unknown.number));
        let Some(stored) = field.and_then(|field| self.get(field)) else { return false };
        match stored.view() {
            View::Map(Entries::Draft(map)) => map.overrides(key_of(stored.field(), unknown.value)),
            _ => stored.owned_list().is_some_and(ListCell::was_cleared),
        }
    }
}

/// The base's bytes hold its unknown fields among the others. So whatever changes them also gives up those bytes.
impl<'a> DraftMut<'a> {
    /// Takes over the unknown fields of the base.
    #[cold]
    pub(super) fn inherit_all_unknown(&mut self) {
        let Some((document, rest)) = self.as_draft().document().zip(self.as_draft().base_rest()) else { return };
        let pieces: Vec<_> = rest.unknown().iter().map(|span| document.share(document.bytes(*span))).collect();
        pieces.into_iter().for_each(|piece| self.inherit_unknown(piece));
    }

    fn inherit_unknown(&mut self, piece: Bytes) {
        let table = self.table();
        self.extras_or_default().unknown.add(table, piece);
    }

    /// `piece` is whole, well-formed fields. Earlier edits do not override them.
    pub(super) fn add_unknown(&mut self, piece: Bytes) {
        if piece.is_empty() {
            return;
        }
        self.forget_original();
        self.settle_overrides();
        self.inherit_unknown(piece);
    }

    /// Drops the unknown entries that edits of lists and maps override, after which those edits are forgotten.
    fn settle_overrides(&mut self) {
        let has_any = |stored: &StoredField<'_>| match stored.view() {
            View::Map(Entries::Draft(map)) => map.has_noted_edits(),
            _ => stored.owned_list().is_some_and(ListCell::was_cleared),
        };
        let keys: Vec<_> = self.as_draft().stored_fields().filter(has_any).map(|stored| stored.field().key()).collect();
        if !keys.is_empty() && self.extras().is_some_and(|extras| extras.unknown.may_be_overridden) {
            let kept = self.as_draft().shared_unknown();
            self.clear_unknown();
            kept.into_iter().for_each(|piece| self.inherit_unknown(piece));
        }
        self.extras_or_default().unknown.may_be_overridden = false;
        let table = self.table();
        for field in keys.into_iter().map(|key| table.field(key)) {
            match field.shape {
                Shape::Map => self.reborrow().lend::<MapCell>(field).forget_edits(),
                _ => self.reborrow().lend::<ListCell>(field).set_was_cleared(false),
            }
        }
    }

    pub(super) fn clear_unknown(&mut self) {
        if self.extras().is_some_and(|extras| !mem::take(&mut extras.unknown).pieces.is_empty()) {
            self.forget_original();
        }
    }

    /// Prepares to change a field. A patch would cut out the unknown entries with its number too.
    #[inline]
    pub(super) fn spare_unknown(&mut self, field: &TableField) {
        if self.extras().is_some_and(|extras| extras.unknown.has(field.number)) {
            self.forget_original();
        }
    }

    /// Drops the unknown entries with the number of `field`.
    #[inline]
    pub(super) fn drop_unknown(&mut self, field: &TableField) {
        let table = self.table();
        if self.extras().is_some_and(|extras| extras.unknown.remove(table, field.number)) {
            self.forget_original();
        }
    }

    /// Drops the unknown entries that would override a value of `field`.
    #[inline]
    pub(super) fn drop_unknown_rivals(&mut self, field: &TableField) {
        let table = self.table();
        match field.label {
            _ if self.extras().is_none() => {}
            Label::Oneof(oneof) => {
                table.oneof(oneof as usize).members.iter().for_each(|index| self.drop_unknown(&table.fields()[*index]))
            }
            _ => self.drop_unknown(field),
        }
    }

    /// Prepares to lend out a list or map that the draft owns, in case it has unknown entries.
    #[inline]
    pub(super) fn watch_unknown(&mut self, field: &'a TableField) {
        let Some(extras) = self.extras().filter(|extras| extras.unknown.has(field.number)) else { return };
        extras.unknown.may_be_overridden = true;
        self.forget_original();
        if field.shape == Shape::Map {
            self.reborrow().lend::<MapCell>(field).start_noting_edits();
        }
    }
}

/// The number of the field that an entry is a value of. An item of a MessageSet has it inside.
fn number_of(table: &Table, entry: &wire::Field<'_>) -> u32 {
    let type_id = |part: wire::Field<'_>| match (part.number, part.value) {
        (2, Value::Varint(number)) => Some(number as u32),
        _ => None,
    };
    match (table.style(), entry.number, entry.value) {
        (Style::MessageSet, 1, Value::Group(item)) => Reader::new(item).flatten().find_map(type_id).unwrap_or(1),
        _ => entry.number,
    }
}

/// The key of an unknown entry of a map, if it is an entry at all.
fn key_of<'a>(map: &TableField, entry: Value<'a>) -> Option<View<'a>> {
    let (Some([key, _]), Value::LengthDelimited(entry)) = (map.map_fields(), entry) else { return None };
    let parts = Reader::new(entry).flatten();
    let last = parts.filter(|part| part.number == 1 && part.value.wire_type() == key.kind.wire_type()).last();
    Some(match last.map(|part| part.value) {
        Some(Value::Varint(varint)) => View::Bits(key.kind.bits_of_varint(varint)),
        Some(Value::Fixed32(bits)) => View::Bits(bits.into()),
        Some(Value::Fixed64(bits)) => View::Bits(bits),
        Some(Value::LengthDelimited(text) | Value::Group(text)) => View::Bytes(text),
        None if key.kind.is_text() => View::Bytes(&[]),
        None => View::Bits(0),
    })
}
