//! Numbers. One is written only to a field that holds all values of its type, and read from any field whose value it
//! holds exactly.

use std::{borrow::Borrow, fmt::Display, num::NonZero};

use crate::{
    Contiguous, ProtoError, ProtoErrorKind, ProtoValue,
    derive::{
        decode::{Decode, Source},
        encode::Encode,
        kind::{Number, Numeric},
    },
    engine::View,
    writer::Slot,
};

/// A number that every `N` can hold.
pub trait Widen<N>: Copy {
    fn widen(self) -> N;
}

/// A number that may hold the value of an `N`.
pub trait Narrow<N>: Sized {
    const NAME: &str;

    fn narrow(value: N) -> Option<Self>;
}

macro_rules! widens {
    ($($native:ty: $($type:ty)*;)*) => {$($(
        impl Widen<$native> for $type {
            #[inline(always)]
            fn widen(self) -> $native {
                self as $native
            }
        }
    )*)*};
}

// A `usize` has 64 bits at most. What it has on one platform must not decide whether a program compiles on another.
widens! {
    bool: bool;
    i32: i8 i16 i32 u8 u16;
    i64: i8 i16 i32 i64 isize u8 u16 u32;
    u32: u8 u16 u32;
    u64: u8 u16 u32 u64 usize;
    f32: f32;
    f64: f32 f64;
}

macro_rules! narrows {
    ($($type:ty: $($native:ty)* => |$value:ident| $narrowed:expr;)*) => {$($(
        impl Narrow<$native> for $type {
            const NAME: &str = stringify!($type);

            #[inline(always)]
            fn narrow($value: $native) -> Option<Self> {
                $narrowed
            }
        }
    )*)*};
}

narrows! {
    bool: bool => |value| Some(value);
    f32: f32 => |value| Some(value);
    f32: f64 => |value| Some(value as f32).filter(|narrow| f64::from(*narrow) == value || value.is_nan());
    f64: f32 => |value| Some(value.into());
    f64: f64 => |value| Some(value);
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl<W: Numeric, P> Encode<Number<W>, P> for $type
        where
            Self: Widen<W::Native>,
        {
            #[inline(always)]
            fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
                slot.number(W::new(self.widen()));
                Ok(())
            }

            #[inline(always)]
            fn encode_all(items: &[Self], slot: Slot<'_>) -> Result<(), ProtoError> {
                slot.numbers(items.iter().map(|item| W::new(item.widen())));
                Ok(())
            }
        }

        impl<'a, W: Numeric<Native: Display>, P> Decode<'a, Number<W>, P> for $type
        where
            Self: Narrow<W::Native>,
        {
            #[inline(always)]
            fn decode(value: W::Native, _: Source<'a>) -> Result<Self, ProtoError> {
                narrow(value)
            }

            #[inline]
            fn decode_all(list: View<'a>, _: Source<'a>) -> Result<Vec<Self>, ProtoError> {
                narrow_all(W::Native::slice(list))
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        narrows!($type: i32 i64 u32 u64 => |value| Self::try_from(value).ok(););
        numbers!($type);

        impl ProtoValue for NonZero<$type> {
            type Repr = $type;

            #[inline(always)]
            fn to_repr(&self) -> impl Borrow<$type> {
                self.get()
            }

            #[inline]
            fn from_repr(value: $type) -> Result<Self, ProtoError> {
                Self::new(value).ok_or_else(|| ProtoError::of(ProtoErrorKind::OutOfRange, &"the value must not be zero"))
            }
        }
    )*};
}

numbers!(bool f32 f64);
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[inline(always)]
fn narrow<N: Copy + Display, T: Narrow<N>>(value: N) -> Result<T, ProtoError> {
    T::narrow(value).ok_or_else(|| ProtoError::out_of_range(value, T::NAME))
}

/// In two passes, since the first falls away where nothing can fail, and the second is then a plain copy.
#[inline]
fn narrow_all<N: Copy + Display, T: Narrow<N> + Default>(values: &[N]) -> Result<Vec<T>, ProtoError> {
    for (index, value) in values.iter().enumerate() {
        narrow::<N, T>(*value).map_err(|error| error.at_index(index))?;
    }
    Ok(values.iter().map(|value| T::narrow(*value).unwrap_or_default()).collect())
}
