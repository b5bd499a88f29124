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

use std::collections::BTreeSet;

use bytes::Bytes;

use crate::{
    engine::{Style, Table, TableField, View},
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
    pub(super) may_be_overridden: bool,
}

impl Unknown {
    pub(super) fn has(&self, number: u32) -> bool {
        self.numbers.contains(&number)
    }

    pub(super) fn add(&mut self, table: &Table, piece: Bytes) {
        self.numbers.extend(Reader::new(&piece).flatten().map(|entry| number_of(table, &entry)));
        self.pieces.push(piece);
    }

    pub(super) fn remove(&mut self, table: &Table, number: u32) {
        if self.numbers.remove(&number) {
            self.pieces = self.shared_without(|entry| number_of(table, entry) == number);
        }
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

    pub(super) fn shared_without(&self, is_dropped: impl Fn(&wire::Field<'_>) -> bool + Copy) -> Vec<Bytes> {
        self.cut_around(is_dropped).map(|(piece, kept)| piece.slice_ref(kept)).collect()
    }

    pub(super) fn pieces(
        &self,
        is_overridden: impl Fn(&wire::Field<'_>) -> bool + Copy,
    ) -> impl Iterator<Item = &[u8]> {
        let whole = if self.may_be_overridden { &[] } else { &self.pieces[..] };
        let cut = self.may_be_overridden.then(|| self.cut_around(is_overridden).map(|(_, kept)| kept));
        whole.iter().map(|piece| &piece[..]).chain(cut.into_iter().flatten())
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
pub(super) fn key_of<'a>(map: &TableField, entry: Value<'a>) -> Option<View<'a>> {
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
