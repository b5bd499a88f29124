//! What the parser's fast loop does for each field number, and the encoder for each field.

use super::{Encoding, Label, Oneof, Shape, Style, TableField, TableRef};
use crate::{engine::present, wire::WireType};

/// The field numbers below this have tags of one byte.
const NEAR: usize = 16;

/// The field numbers below this have tags of up to two bytes. Higher ones are rare, and have no steps.
const FAR: u32 = 2048;

/// The steps of a table, to be found by the first two bytes at a tag.
#[repr(C)]
pub(in crate::engine) struct Steps {
    /// By field number.
    near: [Step; NEAR],
    /// By field number, the position in `far` followed by `unslotted`. Numbers may be sparse, and steps are large.
    positions: Box<[u16]>,
    far: Box<[Step]>,
    unslotted: Box<[Step]>,
}

/// How to read a field that arrives as declared and for the first time.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Step {
    /// Bits of a record that make this arrival irregular: the field's own, those of its oneof, and having no slots.
    pub(in crate::engine) conflicts: u64,
    pub(in crate::engine) op: Op,
    pub(in crate::engine) tag: ShortTag,
    /// The field's position in its table.
    pub(in crate::engine) index: u16,
    pub(in crate::engine) is_list: bool,
}

/// A tag as it is written, in one byte and then a zero, or in two.
#[derive(Clone, Copy)]
#[repr(align(2))]
pub(in crate::engine) struct ShortTag([u8; 2]);

impl ShortTag {
    /// The number zero, which no field has, with a wire type that does not exist.
    const NONE: Self = Self([7, 0]);

    /// `None` if the number needs more bytes.
    pub(in crate::engine) fn new(wire_type: WireType, number: u32) -> Option<Self> {
        (number < FAR).then(|| Self((wire_type.encoded_tag(number).word as u16).to_le_bytes()))
    }

    #[inline(always)]
    pub(in crate::engine) fn bytes(self) -> [u8; 2] {
        self.0
    }

    /// The end tag that goes with this start tag.
    #[inline(always)]
    pub(in crate::engine) fn of_group_end(self) -> Self {
        Self([self.0[0] & !7 | WireType::EndGroup as u8, self.0[1]])
    }

    #[inline(always)]
    pub(in crate::engine) fn number(self) -> u32 {
        (u32::from(self.0[0] & 0x7f) + (u32::from(self.0[1]) << 7)) >> 3
    }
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
    /// A signed varint, of the width of the mask.
    Zigzag {
        mask: u64,
    },
    Fixed32,
    Fixed64,
    Text,
    Bytes,
    /// One message, or a list of them.
    Message(TableRef),
    Group(TableRef),
    Texts,
    Blobs,
    Packed(Encoding),
    /// A list of numbers with a tag for each.
    Unpacked(Encoding),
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

impl Steps {
    pub(super) fn plan(fields: &[TableField], oneofs: &[Oneof], style: Style) -> Self {
        const GAP: Step = Step { conflicts: 0, op: Op::General, tag: ShortTag::NONE, index: 0, is_list: false };
        let (mut near, mut positions, mut far, mut unslotted) = ([GAP; NEAR], Vec::new(), Vec::new(), Vec::new());
        // In a MessageSet a group is an item, whatever field has its number.
        for field in fields.iter().filter(|_| style != Style::MessageSet) {
            let Some(step) = Step::of(field, oneofs) else { break };
            if let Some(place) = near.get_mut(field.number as usize) {
                *place = step;
                continue;
            }
            positions.resize(field.number as usize, u16::MAX);
            positions.push((far.len() + unslotted.len()) as u16);
            if field.slot().is_some() { far.push(step) } else { unslotted.push(step) }
        }
        Self { near, positions: positions.into(), far: far.into(), unslotted: unslotted.into() }
    }

    /// The step of the field that `bytes` start with, if it has a slot, and the length of its tag.
    #[inline(always)]
    pub(in crate::engine) fn slotted<const N: usize>(&self, bytes: &[u8; N]) -> Option<(&Step, usize)> {
        // The first of two bytes matches no step here.
        let step = &self.near[usize::from(bytes[0] & 0x78) / 8];
        if step.tag.0[0] == bytes[0] {
            return Some((step, 1));
        }
        Some((self.find_far([bytes[0], bytes[1]], &self.far, 0)?, 2))
    }

    /// The same for a field that has no slot. Its tag has two bytes.
    #[inline(always)]
    pub(in crate::engine) fn unslotted<const N: usize>(&self, bytes: &[u8; N]) -> Option<&Step> {
        self.find_far([bytes[0], bytes[1]], &self.unslotted, self.far.len())
    }

    #[inline(always)]
    pub(in crate::engine) fn has_unslotted(&self) -> bool {
        !self.unslotted.is_empty()
    }

    /// The steps of a map entry's key and value.
    #[inline(always)]
    pub(in crate::engine) fn of_entry(&self) -> (&Step, &Step) {
        (&self.near[1], &self.near[2])
    }

    #[inline(always)]
    fn find_far<'s>(&self, bytes: [u8; 2], steps: &'s [Step], first_position: usize) -> Option<&'s Step> {
        let position = usize::from(*self.positions.get(ShortTag(bytes).number() as usize)?);
        steps.get(position.wrapping_sub(first_position)).filter(|step| step.tag.0 == bytes)
    }
}

impl Step {
    fn of(field: &TableField, oneofs: &[Oneof]) -> Option<Self> {
        let wire_type = if field.label == Label::Packed { WireType::LengthDelimited } else { field.kind.wire_type() };
        let rivals = if let Label::Oneof(oneof) = field.label { oneofs[oneof as usize].bits } else { field.bit };
        Some(Self {
            conflicts: rivals | present::SLOTLESS,
            op: op_of(field),
            tag: ShortTag::new(wire_type, field.number)?,
            index: field.index as u16,
            is_list: field.shape.is_list(),
        })
    }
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
        (Shape::Bits, Encoding::Sint32, _) => Op::Zigzag { mask: u32::MAX.into() },
        (Shape::Bits, Encoding::Sint64, _) => Op::Zigzag { mask: u64::MAX },
        (Shape::Bits, Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32, _) => Op::Fixed32,
        (Shape::Bits, ..) => Op::Fixed64,
        (Shape::Text, ..) => Op::Text,
        (Shape::Bytes, ..) => Op::Bytes,
        (Shape::Texts, ..) => Op::Texts,
        (Shape::Blobs, ..) => Op::Blobs,
        (Shape::Message | Shape::Messages, Encoding::Message, Some(child)) => Op::Message(child),
        (Shape::Message | Shape::Messages, Encoding::Group, Some(child)) => Op::Group(child),
        (Shape::Bools | Shape::Words32 | Shape::Words64, kind, _) if field.label == Label::Packed => Op::Packed(kind),
        (Shape::Bools | Shape::Words32 | Shape::Words64, kind, _) => Op::Unpacked(kind),
        (Shape::Message | Shape::Messages | Shape::Map, ..) => Op::General,
    }
}
