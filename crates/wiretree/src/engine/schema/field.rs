//! One field of a table.

use std::{ptr, sync::OnceLock};

use super::{FieldSpec, Label, Link, Schema, Style, Table, TableRef, Type, WriteOp};
use crate::{
    engine::SLOTS,
    wire::{
        WireType,
        varint::{self, Encoded},
    },
};

/// All that the engine knows of a field or extension.
pub struct TableField {
    pub(crate) number: u32,
    /// The position in its table, or [`TableField::FOREIGN`].
    pub(crate) index: u32,
    pub(crate) kind: Encoding,
    pub(crate) shape: Shape,
    pub(crate) label: Label,
    /// Whether it is written as an item of a MessageSet.
    pub(crate) is_set_item: bool,
    /// Its presence bit, or zero if it has none.
    pub(crate) bit: u64,
    /// The presence bits of itself and of its oneof.
    pub(crate) rivals: u64,
    pub(in crate::engine) write_op: WriteOp,
    /// The tag that it is written with.
    pub(crate) tag: Encoded,
    pub(super) child: Option<TableRef>,
    /// The sorted numbers of a closed enum.
    pub(super) known_numbers: Option<Box<[i32]>>,
    pub(crate) name: Box<str>,
    container: TableRef,
    /// The immortal schema that declares a foreign extension, and its position among that schema's.
    origin: OnceLock<(&'static Schema, usize)>,
}

/// A field's type, as far as it matters to the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Double,
    Float,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Bool,
    Enum,
    String,
    LaxString,
    Bytes,
    Message,
    Group,
}

/// How a field's value is held in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A number, bool or enum: its own bits, zero-extended.
    Bits,
    /// A string.
    Text,
    /// Bytes.
    Bytes,
    /// A message.
    Message,
    /// A list of bools.
    Bools,
    /// A list of 32-bit numbers or enums.
    Words32,
    /// A list of 64-bit numbers.
    Words64,
    /// A list of strings.
    Texts,
    /// A list of bytes values.
    Blobs,
    /// A list of messages.
    Messages,
    /// A map.
    Map,
}

impl Shape {
    #[inline(always)]
    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Bools | Self::Words32 | Self::Words64 | Self::Texts | Self::Blobs | Self::Messages)
    }
}

/// Names a field without borrowing its table.
#[derive(Clone, Copy)]
pub(crate) enum FieldKey {
    /// The field at this index of the message's table.
    Own(usize),
    /// An extension that another schema declares.
    Foreign(&'static TableField),
}

impl TableField {
    pub(crate) const FOREIGN: u32 = u32::MAX;

    /// Follows no link, since the tables may not exist yet.
    pub(super) fn new(
        FieldSpec(number, name, label, ty): FieldSpec<'_>,
        index: u32,
        (container, style): (TableRef, Style),
        resolve: &dyn Fn(Link) -> TableRef,
    ) -> Self {
        let kind = Encoding::of(ty);
        let label = if label == Label::Packed && !kind.is_number() { Label::Repeated } else { label };
        let shape = match label {
            Label::Map => Shape::Map,
            Label::Repeated | Label::Packed => kind.list_shape(),
            _ => kind.shape(),
        };
        let wire_type = if label == Label::Packed { WireType::LengthDelimited } else { kind.wire_type() };
        let bit = if (index as usize) < SLOTS { 1 << index } else { 0 };
        let is_set_item = style == Style::MessageSet && shape == Shape::Message;
        let known_numbers = if let Type::ClosedEnum(numbers) = ty { Some(Box::<[i32]>::from(numbers)) } else { None };
        Self {
            number,
            index,
            kind,
            shape,
            label,
            is_set_item,
            bit,
            rivals: bit,
            write_op: WriteOp::of(shape, kind, is_set_item),
            tag: Encoded::new(wire_type.tag(number)),
            child: ty.link().map(resolve),
            known_numbers: known_numbers.map(|mut numbers| {
                numbers.sort_unstable();
                numbers
            }),
            name: name.into(),
            container,
            origin: OnceLock::new(),
        }
    }

    /// Ties a foreign extension to its schema. That lives for ever, so any message may refer to the extension.
    pub(crate) fn set_origin(&self, schema: &'static Schema, index: usize) {
        self.origin.get_or_init(|| (schema, index));
    }

    pub(crate) fn origin(&self) -> Option<(&'static Schema, usize)> {
        self.origin.get().copied()
    }

    pub(crate) fn key(&self) -> FieldKey {
        self.origin()
            .map_or(FieldKey::Own(self.index as usize), |(schema, index)| FieldKey::Foreign(schema.extensions()[index]))
    }

    /// The index of its slot.
    #[inline(always)]
    pub(crate) fn slot(&self) -> Option<usize> {
        Some(self.index as usize).filter(|index| *index < SLOTS)
    }

    /// Whether a zero or an empty string counts as a value.
    #[inline(always)]
    pub(crate) fn has_presence(&self) -> bool {
        !matches!(self.label, Label::Implicit)
    }

    /// The message that this is a field or extension of.
    pub(crate) fn container(&self) -> &Table {
        &self.container
    }

    /// The table of a message, a group or a map's entry.
    #[inline]
    pub(crate) fn child(&self) -> Option<&Table> {
        self.child.as_deref()
    }

    /// The key and value fields of a map.
    #[inline]
    pub(crate) fn map_fields(&self) -> Option<&[TableField; 2]> {
        self.child().filter(|_| self.shape == Shape::Map).and_then(|entry| entry.fields().try_into().ok())
    }

    pub(crate) fn is_closed_enum(&self) -> bool {
        self.known_numbers.is_some()
    }

    /// False only for a number that a closed enum does not have.
    pub(crate) fn admits(&self, bits: u64) -> bool {
        self.known_numbers.as_ref().is_none_or(|known| known.binary_search(&(bits as i32)).is_ok())
    }

    /// Whether a value of this wire type is the field's. One that is not counts as an unknown field.
    pub(crate) fn arrives_as(&self, wire_type: WireType) -> bool {
        wire_type == self.kind.wire_type()
            || wire_type == WireType::LengthDelimited
                && matches!(self.shape, Shape::Bools | Shape::Words32 | Shape::Words64)
    }
}

impl PartialEq for TableField {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Encoding {
    fn of(ty: Type<'_>) -> Self {
        match ty {
            Type::Double => Self::Double,
            Type::Float => Self::Float,
            Type::Int32 => Self::Int32,
            Type::Int64 => Self::Int64,
            Type::Uint32 => Self::Uint32,
            Type::Uint64 => Self::Uint64,
            Type::Sint32 => Self::Sint32,
            Type::Sint64 => Self::Sint64,
            Type::Fixed32 => Self::Fixed32,
            Type::Fixed64 => Self::Fixed64,
            Type::Sfixed32 => Self::Sfixed32,
            Type::Sfixed64 => Self::Sfixed64,
            Type::Bool => Self::Bool,
            Type::String => Self::String,
            Type::LaxString => Self::LaxString,
            Type::Bytes => Self::Bytes,
            Type::OpenEnum | Type::ClosedEnum(_) => Self::Enum,
            Type::Message(_) => Self::Message,
            Type::Group(_) => Self::Group,
        }
    }

    #[inline]
    pub(crate) fn wire_type(self) -> WireType {
        match self {
            Self::Double | Self::Fixed64 | Self::Sfixed64 => WireType::Fixed64,
            Self::Float | Self::Fixed32 | Self::Sfixed32 => WireType::Fixed32,
            Self::String | Self::LaxString | Self::Bytes | Self::Message => WireType::LengthDelimited,
            Self::Group => WireType::StartGroup,
            _ => WireType::Varint,
        }
    }

    fn shape(self) -> Shape {
        match self {
            Self::String | Self::LaxString => Shape::Text,
            Self::Bytes => Shape::Bytes,
            Self::Message | Self::Group => Shape::Message,
            _ => Shape::Bits,
        }
    }

    fn list_shape(self) -> Shape {
        match self {
            Self::Bool => Shape::Bools,
            Self::Double | Self::Int64 | Self::Uint64 | Self::Sint64 | Self::Fixed64 | Self::Sfixed64 => Shape::Words64,
            Self::String | Self::LaxString => Shape::Texts,
            Self::Bytes => Shape::Blobs,
            Self::Message | Self::Group => Shape::Messages,
            _ => Shape::Words32,
        }
    }

    pub(crate) fn is_number(self) -> bool {
        self.shape() == Shape::Bits
    }

    #[inline]
    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::String | Self::LaxString)
    }

    /// The bits of the value that a varint of this kind stands for.
    #[inline(always)]
    pub(crate) fn bits_of_varint(self, varint: u64) -> u64 {
        let low = u64::from(varint as u32);
        match self {
            Self::Int32 | Self::Uint32 | Self::Enum => low,
            Self::Sint32 => (varint::unzigzag(low) as u32).into(),
            Self::Sint64 => varint::unzigzag(varint),
            Self::Bool => (varint != 0).into(),
            _ => varint,
        }
    }

    /// The inverse of [`Self::bits_of_varint`].
    #[inline(always)]
    pub(crate) fn varint_of_bits(self, bits: u64) -> u64 {
        match self {
            Self::Int32 | Self::Enum => bits as i32 as u64,
            Self::Sint32 => varint::zigzag((bits as i32).into()),
            Self::Sint64 => varint::zigzag(bits as i64),
            _ => bits,
        }
    }

    /// Flips the sign bit of a signed map key, so that keys sort as unsigned numbers. It is its own inverse.
    #[inline]
    pub(crate) fn rank(self, bits: u64) -> u64 {
        match self {
            Self::Int32 | Self::Sint32 | Self::Sfixed32 => bits ^ 1 << 31,
            Self::Int64 | Self::Sint64 | Self::Sfixed64 => bits ^ 1 << 63,
            _ => bits,
        }
    }
}
