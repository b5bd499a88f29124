//! What the parser's fast loop does for each field number, and the encoder for each field.

use super::{Encoding, Label, Oneof, Shape, TableField, TableRef};
use crate::{engine::SLOTS, wire::WireType};

/// Larger numbers are rare, and would make the array of steps long.
const MAX_STEP_NUMBER: u32 = 511;

/// How to read a field that arrives as declared and for the first time.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Step {
    /// Presence bits that make this arrival irregular: the field's own, and those of its oneof.
    pub(in crate::engine) conflicts: u64,
    pub(in crate::engine) op: Op,
    pub(in crate::engine) tag: u32,
    pub(in crate::engine) slot: u8,
}

#[derive(Clone, Copy)]
pub(in crate::engine) enum Op {
    /// Left to the general path.
    General,
    /// A varint, cut to the width of the mask.
    Varint {
        mask: u64,
    },
    /// A bool or closed enum, with a bit for each number below 64 that stands for itself.
    Small {
        known: u64,
    },
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Text,
    Bytes,
    Message(TableRef),
    Texts,
    Blobs,
    Messages(TableRef),
    PackedVarints32,
    PackedVarints64,
    /// Any other list of numbers.
    Numbers,
    Map,
}

/// How to write a field. The common kinds have an op each, so that one jump leads to all that is done for them.
#[derive(Clone, Copy)]
pub(in crate::engine) enum WriteOp {
    /// A varint of the bits as they are.
    Unsigned,
    /// A varint of 32 bits with their sign extended.
    Int32,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    /// A string or bytes.
    Blob,
    Message,
    Messages,
    Words32,
    Words64,
    /// Any other list, a map, a group or an item of a MessageSet.
    Other,
}

impl WriteOp {
    pub(super) fn of(shape: Shape, kind: Encoding, is_set_item: bool) -> Self {
        match (shape, kind, kind.wire_type()) {
            (Shape::Bits, Encoding::Int32 | Encoding::Enum, _) => Self::Int32,
            (Shape::Bits, Encoding::Sint32, _) => Self::Sint32,
            (Shape::Bits, Encoding::Sint64, _) => Self::Sint64,
            (Shape::Bits, _, WireType::Fixed32) => Self::Fixed32,
            (Shape::Bits, _, WireType::Fixed64) => Self::Fixed64,
            (Shape::Bits, ..) => Self::Unsigned,
            (Shape::Text | Shape::Bytes, ..) => Self::Blob,
            (Shape::Message, Encoding::Message, _) if !is_set_item => Self::Message,
            (Shape::Messages, Encoding::Message, _) => Self::Messages,
            (Shape::Words32, ..) => Self::Words32,
            (Shape::Words64, ..) => Self::Words64,
            _ => Self::Other,
        }
    }
}

/// The steps of a table, indexed by field number.
pub(super) fn plan(fields: &[TableField], oneofs: &[Oneof]) -> Box<[Step]> {
    const GAP: Step = Step { conflicts: 0, op: Op::General, tag: 0, slot: 0 };
    let mut steps = Vec::new();
    for field in fields.iter().take(SLOTS).take_while(|field| field.number <= MAX_STEP_NUMBER) {
        let wire_type = if field.label == Label::Packed { WireType::LengthDelimited } else { field.kind.wire_type() };
        steps.resize(field.number as usize, GAP);
        steps.push(Step {
            conflicts: if let Label::Oneof(oneof) = field.label { oneofs[oneof as usize].bits } else { field.bit },
            op: op_of(field),
            tag: wire_type.tag(field.number) as u32,
            slot: field.index as u8,
        });
    }
    steps.into()
}

fn op_of(field: &TableField) -> Op {
    if let Some(numbers) = &field.known_numbers {
        let known =
            numbers.iter().filter(|number| (0..64).contains(*number)).fold(0, |bits, number| bits | 1 << number);
        return if field.shape == Shape::Bits { Op::Small { known } } else { Op::General };
    }
    match (field.shape, field.kind, field.child) {
        (Shape::Bits, Encoding::Int32 | Encoding::Uint32 | Encoding::Enum, _) => Op::Varint { mask: u32::MAX.into() },
        (Shape::Bits, Encoding::Int64 | Encoding::Uint64, _) => Op::Varint { mask: u64::MAX },
        (Shape::Bits, Encoding::Bool, _) => Op::Small { known: 0b11 },
        (Shape::Bits, Encoding::Sint32, _) => Op::Sint32,
        (Shape::Bits, Encoding::Sint64, _) => Op::Sint64,
        (Shape::Bits, Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32, _) => Op::Fixed32,
        (Shape::Bits, ..) => Op::Fixed64,
        (Shape::Text, ..) => Op::Text,
        (Shape::Bytes, ..) => Op::Bytes,
        (Shape::Texts, ..) => Op::Texts,
        (Shape::Blobs, ..) => Op::Blobs,
        (Shape::Message, Encoding::Message, Some(child)) => Op::Message(child),
        (Shape::Messages, Encoding::Message, Some(child)) => Op::Messages(child),
        (Shape::Message | Shape::Messages, ..) => Op::General,
        (_, Encoding::Int32 | Encoding::Uint32 | Encoding::Enum, _) if field.label == Label::Packed => {
            Op::PackedVarints32
        }
        (_, Encoding::Int64 | Encoding::Uint64, _) if field.label == Label::Packed => Op::PackedVarints64,
        (Shape::Bools | Shape::Words32 | Shape::Words64, ..) => Op::Numbers,
        (Shape::Map, ..) => Op::Map,
    }
}
