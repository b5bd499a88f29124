//! Strings and bytes.

use crate::{
    Bytes, ProtoError, ProtoErrorKind,
    derive::{
        decode::{Decode, Source},
        encode::Encode,
        kind::{self, Kind, LaxString, Text},
        types::pointers::Lent,
    },
    well_known::{BytesValue, StringValue},
    writer::{Form, Slot},
};

/// A kind that holds one string or one run of bytes.
pub trait Blob: Kind {
    #[inline(always)]
    fn write(bytes: &[u8], slot: Slot<'_>) {
        slot.scalar(bytes);
    }
}

/// A kind that Rust's strings fit.
pub trait HoldsText: Blob {
    fn text<'a>(raw: Self::Raw<'a>) -> Result<&'a str, ProtoError>;
}

/// A kind that any bytes fit.
pub trait HoldsBytes: Blob {
    fn bytes<'a>(raw: Self::Raw<'a>) -> &'a [u8];
}

impl<const IS_VERIFIED: bool> Blob for Text<IS_VERIFIED> {}

impl<const IS_VERIFIED: bool> HoldsText for Text<IS_VERIFIED> {
    #[inline(always)]
    fn text<'a>(raw: Self::Raw<'a>) -> Result<&'a str, ProtoError> {
        raw.map_err(|_| ProtoError::of(ProtoErrorKind::InvalidUtf8, &"the string is not UTF-8"))
    }
}

impl HoldsBytes for LaxString {
    #[inline(always)]
    fn bytes<'a>(raw: Self::Raw<'a>) -> &'a [u8] {
        raw.map_or_else(|bytes| bytes, str::as_bytes)
    }
}

impl Blob for kind::Bytes {}

impl HoldsBytes for kind::Bytes {
    #[inline(always)]
    fn bytes<'a>(raw: Self::Raw<'a>) -> &'a [u8] {
        raw
    }
}

impl Blob for kind::Message<StringValue> {
    #[inline]
    fn write(bytes: &[u8], slot: Slot<'_>) {
        slot.message(|out| out.slot(1, Form::UnlessZero).scalar(bytes));
    }
}

impl HoldsText for kind::Message<StringValue> {
    #[inline]
    fn text<'a>(raw: Self::Raw<'a>) -> Result<&'a str, ProtoError> {
        Ok(raw.value())
    }
}

impl Blob for kind::Message<BytesValue> {
    #[inline]
    fn write(bytes: &[u8], slot: Slot<'_>) {
        kind::Message::<StringValue>::write(bytes, slot);
    }
}

impl HoldsBytes for kind::Message<BytesValue> {
    #[inline]
    fn bytes<'a>(raw: Self::Raw<'a>) -> &'a [u8] {
        raw.value()
    }
}

macro_rules! encodes {
    ($($holds:ident: $type:ty,)*) => {$(
        impl<K: $holds, P> Encode<K, P> for $type {
            #[inline(always)]
            fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
                K::write(self.as_ref(), slot);
                Ok(())
            }
        }
    )*};
}

encodes! {
    HoldsText: str,
    HoldsText: String,
    HoldsBytes: [u8],
    HoldsBytes: Bytes,
}

impl<'a, K: HoldsText, P> Decode<'a, K, P> for String {
    #[inline(always)]
    fn decode(raw: K::Raw<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        K::text(raw).map(Self::from)
    }
}

impl<'a: 'b, 'b, K: HoldsText, P> Decode<'a, K, P> for Lent<'b, str> {
    #[inline(always)]
    fn decode(raw: K::Raw<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        K::text(raw).map(Lent)
    }
}

impl<'a, K: HoldsBytes, P> Decode<'a, K, P> for Vec<u8> {
    #[inline(always)]
    fn decode(raw: K::Raw<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(K::bytes(raw).to_vec())
    }
}

impl<'a, K: HoldsBytes, P> Decode<'a, K, P> for Bytes {
    #[inline]
    fn decode(raw: K::Raw<'a>, source: Source<'a>) -> Result<Self, ProtoError> {
        Ok(source.share(K::bytes(raw)))
    }
}

impl<'a: 'b, 'b, K: HoldsBytes, P> Decode<'a, K, P> for Lent<'b, [u8]> {
    #[inline(always)]
    fn decode(raw: K::Raw<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(Lent(K::bytes(raw)))
    }
}

impl<'a, K: HoldsBytes, P, const N: usize> Decode<'a, K, P> for [u8; N] {
    #[inline]
    fn decode(raw: K::Raw<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        let bytes = K::bytes(raw);
        bytes.try_into().map_err(|_| ProtoError::wrong_length(bytes.len(), N))
    }
}
