//! Types that only hold another: `Option`, references and smart pointers, and every [`ProtoValue`].

use std::{
    borrow::{Borrow, Cow},
    fmt::Display,
    rc::Rc,
    sync::Arc,
};

use crate::{
    ProtoError, ProtoValue,
    derive::{
        decode::{Decode, Source},
        encode::Encode,
        kind::{Kind, Maybe},
    },
    writer::Slot,
};

#[diagnostic::do_not_recommend]
impl<K, P, T: ProtoValue<Repr: Encode<K, P>>> Encode<K, P> for T {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        T::Repr::encode(self.to_repr().borrow(), slot)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, K: Kind, P, T: ProtoValue<Repr: Decode<'a, K, P>>> Decode<'a, K, P> for T {
    #[inline(always)]
    fn decode(raw: K::Raw<'a>, source: Source<'a>) -> Result<Self, ProtoError> {
        T::from_repr(T::Repr::decode(raw, source)?)
    }

    #[inline(always)]
    fn absent(default: Option<K::Raw<'a>>, source: Source<'a>) -> Result<Self, ProtoError> {
        T::from_repr(T::Repr::absent(default, source)?)
    }
}

impl<K, T: Encode<K>> Encode<K, Maybe> for Option<T> {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        if let Some(value) = self { value.encode(slot) } else { Ok(()) }
    }
}

impl<'a, K: Kind, T: Decode<'a, K>> Decode<'a, K, Maybe> for Option<T> {
    #[inline(always)]
    fn decode(raw: K::Raw<'a>, source: Source<'a>) -> Result<Self, ProtoError> {
        T::decode(raw, source).map(Some)
    }

    #[inline(always)]
    fn absent(_: Option<K::Raw<'a>>, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(None)
    }
}

/// What a `with` module gives for a value that it may be unable to write.
impl<K, P, T: Encode<K, P>, E: Display> Encode<K, P> for Result<T, E> {
    #[inline]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        self.as_ref().map_err(ProtoError::new)?.encode(slot)
    }
}

// Any crate may implement `ProtoValue` for a box of its own type, or a reference to it. Impls of `Encode` and `Decode`
// for those two would therefore overlap with the ones above, and so they are `ProtoValue`s themselves.

impl<T> ProtoValue for Box<T> {
    type Repr = T;

    #[inline(always)]
    fn to_repr(&self) -> impl Borrow<T> {
        &**self
    }

    #[inline(always)]
    fn from_repr(value: T) -> Result<Self, ProtoError> {
        Ok(Self::new(value))
    }
}

impl<'a, T: ?Sized> ProtoValue for &'a T {
    type Repr = Lent<'a, T>;

    #[inline(always)]
    fn to_repr(&self) -> impl Borrow<Lent<'a, T>> {
        Lent(*self)
    }

    #[inline(always)]
    fn from_repr(Lent(value): Lent<'a, T>) -> Result<Self, ProtoError> {
        Ok(value)
    }
}

/// A reference, as a type of this crate.
pub struct Lent<'a, T: ?Sized>(pub(super) &'a T);

impl<K, P, T: Encode<K, P> + ?Sized> Encode<K, P> for Lent<'_, T> {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        T::encode(self.0, slot)
    }
}

/// Each type is written as what it points to.
macro_rules! encodes_as {
    ($([$($generics:tt)*] $type:ty => $target:ty,)*) => {$(
        impl<K, P, $($generics)*> Encode<K, P> for $type
        where
            $target: Encode<K, P>,
        {
            #[inline(always)]
            fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
                <$target as Encode<K, P>>::encode(self, slot)
            }
        }
    )*};
}

encodes_as! {
    [] Box<str> => str,
    [T] Box<[T]> => [T],
    [T] Vec<T> => [T],
    [T, const N: usize] [T; N] => [T],
    [T: ?Sized] Arc<T> => T,
    [T: ?Sized] Rc<T> => T,
    [T: ToOwned + ?Sized] Cow<'_, T> => T,
}

/// Each type is read as another, and made from that.
macro_rules! decodes_from {
    ($([$($generics:tt)*] $type:ty = $make:ident($origin:ty),)*) => {$(
        impl<'a, K: Kind, P, $($generics)*> Decode<'a, K, P> for $type
        where
            $origin: Decode<'a, K, P>,
        {
            #[inline(always)]
            fn decode(raw: K::Raw<'a>, source: Source<'a>) -> Result<Self, ProtoError> {
                <$origin as Decode<'a, K, P>>::decode(raw, source).map(Self::$make)
            }

            #[inline(always)]
            fn absent(default: Option<K::Raw<'a>>, source: Source<'a>) -> Result<Self, ProtoError> {
                <$origin as Decode<'a, K, P>>::absent(default, source).map(Self::$make)
            }
        }
    )*};
}

decodes_from! {
    [] Box<str> = from(&'a str),
    [] Arc<str> = from(&'a str),
    [] Rc<str> = from(&'a str),
    [T] Box<[T]> = from(Vec<T>),
    [T] Arc<[T]> = from(Vec<T>),
    [T] Rc<[T]> = from(Vec<T>),
    [T] Arc<T> = new(T),
    [T] Rc<T> = new(T),
    [T: ToOwned + ?Sized] Cow<'_, T> = Owned(T::Owned),
}
