//! Generated messages and enums as themselves, an enum as its number, and the wrapper messages as what they wrap.

use crate::{
    Element, IntoElement, Message, ProtoError, ProtoErrorKind,
    derive::{
        decode::{Decode, Source},
        encode::Encode,
        kind::{self, Enum},
        outline::Outlined,
        types::pointers::Lent,
    },
    engine::{View, handle_of, wrap},
    well_known::{BoolValue, DoubleValue, Empty, FloatValue, Int32Value, Int64Value, UInt32Value, UInt64Value},
    writer::{Form, Slot},
};

/// What the impls of a generated message call.
impl<M: Message> kind::Message<M> {
    /// Writes the message's own bytes.
    #[inline]
    pub fn write_copy(message: &M, slot: Slot<'_>) -> Result<(), ProtoError> {
        slot.message(|out| out.copy(handle_of(message)));
        Ok(())
    }

    /// A handle to the message, or a copy if that would keep a far larger input alive.
    #[inline]
    pub fn keep(message: &M) -> Result<M, ProtoError> {
        Ok(wrap(handle_of(message).clone().unburdened()))
    }
}

impl<'a: 'b, 'b, M: Message, P> Decode<'a, kind::Message<M>, P> for Lent<'b, M> {
    #[inline(always)]
    fn decode(message: &'a M, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(Lent(message))
    }
}

/// What the impls of a generated or derived enum call.
impl<E: Outlined + Copy + IntoElement<E> + for<'a> Element<Item<'a> = E>> Enum<E> {
    /// Writes a value's number.
    #[inline(always)]
    pub fn write_value(value: &E, slot: Slot<'_>) -> Result<(), ProtoError> {
        slot.number(value.into_cell().into_bits() as i32);
        Ok(())
    }

    /// The value of a number. An open enum has one for every number.
    #[inline(always)]
    pub fn value(number: i32) -> Result<E, ProtoError> {
        E::from_view(View::Bits(number.cast_unsigned().into())).ok_or_else(|| Self::no_variant(number, E::OUTLINE.name))
    }

    /// The error for a number that the enum called `name` has no variant for.
    #[cold]
    pub fn no_variant(number: i32, name: &str) -> ProtoError {
        let reason = match E::OUTLINE.entries.iter().find(|value| value.number == number) {
            Some(value) => format!("{name} has no variant for {}", value.name),
            None => format!("{name} has no variant for the number {number}"),
        };
        ProtoError::of(ProtoErrorKind::UnknownVariant, &reason)
    }
}

impl<E: Outlined + Copy + IntoElement<E> + for<'a> Element<Item<'a> = E>, P> Encode<Enum<E>, P> for i32 {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        if const { matches!(E::OUTLINE.is_open_enum, Some(false)) } {
            Enum::<E>::value(*self)?;
        }
        slot.number(*self);
        Ok(())
    }
}

impl<'a, E: 'static, P> Decode<'a, Enum<E>, P> for i32 {
    #[inline(always)]
    fn decode(number: i32, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(number)
    }
}

impl<P> Encode<kind::Message<Empty>, P> for () {
    #[inline]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        slot.message(|_| Ok(()))
    }
}

impl<'a, P> Decode<'a, kind::Message<Empty>, P> for () {
    #[inline]
    fn decode(_: &'a Empty, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(())
    }
}

macro_rules! wrappers {
    ($($wrapper:ident: $type:ty,)*) => {$(
        impl<P> Encode<kind::Message<$wrapper>, P> for $type {
            #[inline]
            fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
                slot.message(|out| out.slot(1, Form::UnlessZero).scalar(*self));
                Ok(())
            }
        }

        impl<'a, P> Decode<'a, kind::Message<$wrapper>, P> for $type {
            #[inline]
            fn decode(wrapper: &'a $wrapper, _: Source<'a>) -> Result<Self, ProtoError> {
                Ok(wrapper.value())
            }
        }
    )*};
}

wrappers! {
    BoolValue: bool,
    Int32Value: i32,
    Int64Value: i64,
    UInt32Value: u32,
    UInt64Value: u64,
    FloatValue: f32,
    DoubleValue: f64,
}
