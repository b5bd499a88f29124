//! Single values of a draft, lent out to be edited where they are.

#![forbid(unsafe_code)]

use super::{Blob, ValueCell, wrong_shape};
use crate::engine::{FieldKey, Handle, Shape, handle::low_half_mut};

/// Where a draft keeps the value of a singular field, an element of a list, or a value of a map.
pub enum Place<'a> {
    /// A number, bool or enum: its own bits, zero-extended.
    Bits(&'a mut u64),
    /// An enum in a list.
    Word32(&'a mut u32),
    /// A string or bytes.
    Blob(&'a mut Blob),
    /// A message.
    Message(&'a mut Handle),
}

impl<'a> Place<'a> {
    #[inline(always)]
    pub(crate) fn word64(self) -> &'a mut u64 {
        if let Self::Bits(bits) = self { bits } else { wrong_shape() }
    }

    #[inline(always)]
    pub(crate) fn word32(self) -> &'a mut u32 {
        if let Self::Word32(word) = self { word } else { low_half_mut(self.word64()) }
    }

    #[inline(always)]
    pub(crate) fn blob(self) -> &'a mut Blob {
        if let Self::Blob(blob) = self { blob } else { wrong_shape() }
    }

    #[inline(always)]
    pub(crate) fn message(self) -> &'a mut Handle {
        if let Self::Message(message) = self { message } else { wrong_shape() }
    }
}

impl ValueCell {
    #[inline(always)]
    pub(crate) fn place(&mut self) -> Place<'_> {
        match self {
            Self::Bits(bits) => Place::Bits(bits),
            Self::Blob(blob) => Place::Blob(blob),
            Self::Message(message) => Place::Message(message),
            Self::List(_) | Self::Map(_) => wrong_shape(),
        }
    }
}

impl Handle {
    /// The value of a singular field, which is set to a zero or an empty value if need be.
    #[inline]
    pub(crate) fn place(&mut self, key: FieldKey, shape: Shape) -> Place<'_> {
        match shape {
            Shape::Bits => Place::Bits(self.lend(key, shape, |_| 0)),
            Shape::Message => Place::Message(self.child_mut(key)),
            _ => Place::Blob(self.blob_mut(key, shape, || Blob::from_text(""))),
        }
    }
}
