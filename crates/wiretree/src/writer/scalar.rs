//! How each type of number, string and bytes is written. The Rust type of a value chooses its encoding.

use crate::wire::{Sink, WireType, varint::zigzag};

/// A `sint32` or `sint64`.
#[derive(Clone, Copy, Debug)]
pub struct Zigzag<T>(pub T);

/// An integer of fixed width.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<T>(pub T);

/// The value of a field that is not a message.
pub trait Scalar: Copy {
    /// Whether a field without presence leaves it out. `-0.0` is not zero.
    fn is_zero(self) -> bool;

    fn write(self, number: u32, sink: &mut Sink);
}

/// A [`Scalar`] whose lists can be packed.
pub trait Packable: Scalar {
    /// Writes the values without tags.
    fn pack(values: impl Iterator<Item = Self>, sink: &mut Sink);
}

macro_rules! varints {
    ($($type:ty => |$value:pat_param| $varint:expr,)*) => {$(
        impl Scalar for $type {
            #[inline(always)]
            fn is_zero(self) -> bool {
                let $value = self;
                $varint == 0
            }

            #[inline(always)]
            fn write(self, number: u32, sink: &mut Sink) {
                let $value = self;
                sink.varint_field(WireType::Varint.encoded_tag(number), $varint);
            }
        }

        impl Packable for $type {
            #[inline]
            fn pack(values: impl Iterator<Item = Self>, sink: &mut Sink) {
                for $value in values {
                    sink.varint($varint);
                }
            }
        }
    )*};
}

varints! {
    bool => |value| u64::from(value),
    i32 => |value| value as u64,
    i64 => |value| value as u64,
    u32 => |value| u64::from(value),
    u64 => |value| value,
    Zigzag<i32> => |Zigzag(value)| zigzag(value.into()),
    Zigzag<i64> => |Zigzag(value)| zigzag(value),
}

macro_rules! fixed {
    ($wire_type:ident, $write:ident: $($type:ty => |$value:pat_param| $bits:expr,)*) => {$(
        impl Scalar for $type {
            #[inline(always)]
            fn is_zero(self) -> bool {
                let $value = self;
                $bits == 0
            }

            #[inline(always)]
            fn write(self, number: u32, sink: &mut Sink) {
                let $value = self;
                sink.$write(WireType::$wire_type.encoded_tag(number), $bits);
            }
        }

        impl Packable for $type {
            #[inline]
            fn pack(values: impl Iterator<Item = Self>, sink: &mut Sink) {
                sink.copy_each(values.map(|$value| $bits.to_le_bytes()));
            }
        }
    )*};
}

fixed! { Fixed32, fixed32_field:
    f32 => |value| value.to_bits(),
    Fixed<i32> => |Fixed(value)| value as u32,
    Fixed<u32> => |Fixed(value)| value,
}

fixed! { Fixed64, fixed64_field:
    f64 => |value| value.to_bits(),
    Fixed<i64> => |Fixed(value)| value as u64,
    Fixed<u64> => |Fixed(value)| value,
}

impl Scalar for &[u8] {
    #[inline(always)]
    fn is_zero(self) -> bool {
        self.is_empty()
    }

    #[inline(always)]
    fn write(self, number: u32, sink: &mut Sink) {
        sink.bytes_field(WireType::LengthDelimited.encoded_tag(number), self);
    }
}

impl Scalar for &str {
    #[inline(always)]
    fn is_zero(self) -> bool {
        self.is_empty()
    }

    #[inline(always)]
    fn write(self, number: u32, sink: &mut Sink) {
        self.as_bytes().write(number, sink);
    }
}
