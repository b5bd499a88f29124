//! The quick reading of one regular value, by its field's step.
//!
//! Nothing here decides that input is bad. If a step does not succeed, the general path takes over.

use super::{
    Indexer,
    window::{End, Piece, ValueWindow, part},
};
use crate::{
    engine::{
        index::{List, Word},
        schema::{Op, Step, TableRef},
    },
    wire::varint,
};

/// What came of a step.
pub(super) enum Stepped {
    /// A value, and the position after it.
    Value(Word, usize),
    /// The caller is to enter a message of this type.
    Message(TableRef),
    Group(TableRef),
    /// It is left to the general path.
    Irregular,
}

impl Indexer<'_> {
    /// Reads the value at `at`, where `window` starts, of a message that ends at `end`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn step(&mut self, step: &Step, window: &ValueWindow, at: usize, end: End) -> Stepped {
        let number = |number: Option<(u64, usize)>| match number {
            Some((bits, len)) if at + len <= end.get() => Stepped::Value(Word::of_bits(bits), at + len),
            _ => Stepped::Irregular,
        };
        let piece = |piece: Option<Piece>| match piece {
            Some(piece) => Stepped::Value(piece.span().to_word(), piece.end().get()),
            None => Stepped::Irregular,
        };
        let list = |list: Option<(List, usize)>| match list {
            Some((list, next)) => Stepped::Value(list.into(), next),
            None => Stepped::Irregular,
        };
        match step.op {
            Op::Varint { mask } => number(varint::read_padded(part(window, 0)).map(|(value, len)| (value & mask, len))),
            Op::Zigzag { mask } => number(
                varint::read_padded(part(window, 0)).map(|(value, len)| (varint::unzigzag(value & mask) & mask, len)),
            ),
            Op::Small { known } => {
                let value = u64::from(window[0]);
                number((value < 64 && known >> value & 1 != 0).then_some((value, 1)))
            }
            Op::Fixed32 => number(Some((u32::from_le_bytes(*part(window, 0)).into(), 4))),
            Op::Fixed64 => number(Some((u64::from_le_bytes(*part(window, 0)), 8))),
            Op::Text => piece(self.text(window, at, end)),
            Op::Bytes => piece(Piece::read(window, at, end)),
            Op::Message(table) => Stepped::Message(table),
            Op::Group(table) => Stepped::Group(table),
            Op::Texts => list(self.blobs::<true>(step.tag, window, at, end)),
            Op::Blobs => list(self.blobs::<false>(step.tag, window, at, end)),
            Op::Packed(kind) => match Piece::read(window, at, end) {
                Some(body) => list(self.packed(kind, body.range().start, body.end()).zip(Some(body.end().get()))),
                None => Stepped::Irregular,
            },
            Op::Unpacked(kind) => list(self.unpacked(kind, Some(step.tag), window, at, end)),
            Op::General => Stepped::Irregular,
        }
    }
}
