//! The wire format, without schemas.
//!
//! ```
//! use wiretree::wire::{self, Value};
//!
//! let mut bytes = Vec::new();
//! wire::write_field(&mut bytes, 1, Value::Varint(150));
//! wire::write_field(&mut bytes, 2, Value::LengthDelimited(b"hi"));
//! assert_eq!(bytes, b"\x08\x96\x01\x12\x02hi");
//!
//! let fields: Vec<_> = wire::Reader::new(&bytes).collect::<Result<_, _>>()?;
//! assert_eq!((fields[1].number, fields[1].value), (2, Value::LengthDelimited(b"hi")));
//! # Ok::<(), wiretree::ParseError>(())
//! ```

mod output;
pub(crate) mod read;
mod reader;
mod sink;
pub(crate) mod varint;

pub(crate) use output::Output;
pub use reader::{Field, Reader};
pub(crate) use sink::{Open, Sink};
pub use varint::{read_varint, write_varint};

/// The largest field number.
pub const MAX_FIELD_NUMBER: u32 = (1 << 29) - 1;

/// A value as the wire holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    /// An integer, bool or enum.
    Varint(u64),
    /// A `fixed64`, `sfixed64` or `double`.
    Fixed64(u64),
    /// A string, bytes, a message or a packed list.
    LengthDelimited(&'a [u8]),
    /// The fields between a group's start and end tags.
    Group(&'a [u8]),
    /// A `fixed32`, `sfixed32` or `float`.
    Fixed32(u32),
}

impl Value<'_> {
    pub(crate) fn wire_type(self) -> WireType {
        match self {
            Self::Varint(_) => WireType::Varint,
            Self::Fixed64(_) => WireType::Fixed64,
            Self::LengthDelimited(_) => WireType::LengthDelimited,
            Self::Group(_) => WireType::StartGroup,
            Self::Fixed32(_) => WireType::Fixed32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WireType {
    Varint = 0,
    Fixed64 = 1,
    LengthDelimited = 2,
    StartGroup = 3,
    EndGroup = 4,
    Fixed32 = 5,
}

impl WireType {
    #[inline(always)]
    pub(crate) const fn tag(self, number: u32) -> u64 {
        (number as u64) << 3 | self as u64
    }

    #[inline(always)]
    pub(crate) const fn encoded_tag(self, number: u32) -> varint::Encoded {
        match self.tag(number) {
            word @ ..0x80 => varint::Encoded { word, len: 1 },
            tag => varint::Encoded::new(tag),
        }
    }
}

/// Appends one field to `out`.
///
/// # Panics
///
/// If `number` is zero or above [`MAX_FIELD_NUMBER`].
pub fn write_field(out: &mut Vec<u8>, number: u32, value: Value<'_>) {
    assert!((1..=MAX_FIELD_NUMBER).contains(&number), "{number} is not a field number");
    let mut sink = Sink::from(std::mem::take(out));
    sink.field(number, value);
    *out = sink.into_vec();
}
