//! The types that a field, a list or a map can hold.

use std::{error::Error, fmt};

use super::{IntoBytes, Message};
use crate::engine::{
    Blob, Handle, ListCell, Shape, ValueCell, View, cast_slice, cast_slice_mut, handle_of, try_unwrap, wrap_ref,
    wrap_slice, wrap_slice_mut,
};

/// A type that a field can hold: a number, `bool`, `str`, `[u8]`, or a generated enum or message.
///
/// It is not meant to be implemented by hand.
pub trait Element: 'static {
    /// What reading gives: a number or enum itself, and otherwise a reference.
    type Item<'a>: Copy + fmt::Debug + PartialEq;

    /// How a generated constant states a default.
    #[doc(hidden)]
    type Fallback: Copy + Sync;

    #[doc(hidden)]
    const SHAPE: Shape;

    #[doc(hidden)]
    const LIST_SHAPE: Shape;

    #[doc(hidden)]
    fn from_view(view: View<'_>) -> Option<Self::Item<'_>>;

    #[doc(hidden)]
    fn from_fallback<'a>(fallback: Self::Fallback) -> Self::Item<'a>;
}

/// An [`Element`] whose lists are slices: a number, `bool` or message.
pub trait Contiguous: Element + Sized {
    /// What a [`ListMut`](super::ListMut) holds: the number itself, or the message's builder.
    type Mut;

    #[doc(hidden)]
    fn slice(view: View<'_>) -> &[Self];

    #[doc(hidden)]
    fn mut_items(list: &ListCell) -> &[Self::Mut];

    #[doc(hidden)]
    fn mut_items_mut(list: &mut ListCell) -> &mut [Self::Mut];
}

/// What setters take for a `T`: the number or enum, `impl AsRef<str>`, [`impl IntoBytes`](IntoBytes), or a message or
/// its builder.
pub trait IntoElement<T: ?Sized> {
    /// The value, if copying it is as good as taking it.
    #[doc(hidden)]
    #[inline(always)]
    fn peek(&self) -> Option<View<'_>> {
        None
    }

    #[doc(hidden)]
    fn into_cell(self) -> ValueCell;
}

/// What a key of type `K` is looked up by: any string, or the number or a reference to it.
pub trait AsKey<K: ?Sized> {
    #[doc(hidden)]
    fn as_view(&self) -> View<'_>;
}

macro_rules! number {
    ($number:ty, $list:ident<$item:ty>, $cast:path, $cast_mut:path, |$bits:ident| $from_bits:expr, |$value:ident| $to_bits:expr) => {
        impl Element for $number {
            type Item<'a> = Self;
            type Fallback = Self;
            const SHAPE: Shape = Shape::Bits;
            const LIST_SHAPE: Shape = Shape::$list;

            #[inline(always)]
            fn from_view(view: View<'_>) -> Option<Self> {
                view.bits().map(|$bits| $from_bits)
            }

            fn from_fallback<'a>(fallback: Self) -> Self::Item<'a> {
                fallback
            }
        }

        impl Contiguous for $number {
            type Mut = Self;

            #[inline(always)]
            fn slice(view: View<'_>) -> &[Self] {
                if let View::$list(items) = view { $cast(items) } else { &[] }
            }

            #[inline]
            fn mut_items(list: &ListCell) -> &[Self] {
                $cast(list.items::<$item>())
            }

            #[inline]
            fn mut_items_mut(list: &mut ListCell) -> &mut [Self] {
                $cast_mut(list.items_mut_from::<$item>(0))
            }
        }

        impl IntoElement<$number> for $number {
            #[inline(always)]
            fn into_cell(self) -> ValueCell {
                let $value = self;
                ValueCell::Bits($to_bits)
            }
        }

        impl AsKey<$number> for $number {
            #[inline]
            fn as_view(&self) -> View<'_> {
                let $value = *self;
                View::Bits($to_bits)
            }
        }

        impl AsKey<$number> for &$number {
            #[inline]
            fn as_view(&self) -> View<'_> {
                (**self).as_view()
            }
        }
    };
}

number!(bool, Bools<bool>, std::convert::identity, std::convert::identity, |bits| bits != 0, |value| value.into());
number!(i32, Words32<u32>, cast_slice, cast_slice_mut, |bits| bits as i32, |value| (value as u32).into());
number!(u32, Words32<u32>, cast_slice, cast_slice_mut, |bits| bits as u32, |value| value.into());
number!(f32, Words32<u32>, cast_slice, cast_slice_mut, |bits| f32::from_bits(bits as u32), |value| value
    .to_bits()
    .into());
number!(i64, Words64<u64>, cast_slice, cast_slice_mut, |bits| bits as i64, |value| value as u64);
number!(u64, Words64<u64>, cast_slice, cast_slice_mut, |bits| bits, |value| value);
number!(f64, Words64<u64>, cast_slice, cast_slice_mut, |bits| f64::from_bits(bits), |value| value.to_bits());

impl Element for str {
    type Item<'a> = &'a str;
    type Fallback = &'static str;
    const SHAPE: Shape = Shape::Text;
    const LIST_SHAPE: Shape = Shape::Texts;

    #[inline(always)]
    fn from_view(view: View<'_>) -> Option<&str> {
        view.text()
    }

    fn from_fallback<'a>(fallback: &'static str) -> Self::Item<'a> {
        fallback
    }
}

impl<S: AsRef<str>> IntoElement<str> for S {
    #[inline(always)]
    fn peek(&self) -> Option<View<'_>> {
        Some(View::Text(self.as_ref()))
    }

    #[inline(always)]
    fn into_cell(self) -> ValueCell {
        ValueCell::Blob(Blob::from_text(self.as_ref()))
    }
}

impl<S: AsRef<str>> AsKey<str> for S {
    #[inline]
    fn as_view(&self) -> View<'_> {
        View::Text(self.as_ref())
    }
}

impl Element for [u8] {
    type Item<'a> = &'a [u8];
    type Fallback = &'static [u8];
    const SHAPE: Shape = Shape::Bytes;
    const LIST_SHAPE: Shape = Shape::Blobs;

    #[inline(always)]
    fn from_view(view: View<'_>) -> Option<&[u8]> {
        view.bytes()
    }

    fn from_fallback<'a>(fallback: &'static [u8]) -> Self::Item<'a> {
        fallback
    }
}

impl<B: IntoBytes> IntoElement<[u8]> for B {
    #[inline(always)]
    fn peek(&self) -> Option<View<'_>> {
        self.borrowed().map(View::Bytes)
    }

    #[inline(always)]
    fn into_cell(self) -> ValueCell {
        ValueCell::Blob(match self.borrowed() {
            Some(bytes) => Blob::from_slice(bytes),
            None => Blob::from_bytes(self.into_bytes()),
        })
    }
}

impl<M: Message> Element for M {
    type Item<'a> = &'a M;
    type Fallback = ();
    const SHAPE: Shape = Shape::Message;
    const LIST_SHAPE: Shape = Shape::Messages;

    #[inline(always)]
    fn from_view(view: View<'_>) -> Option<&M> {
        view.message().map(wrap_ref)
    }

    fn from_fallback<'a>((): ()) -> Self::Item<'a> {
        M::default_instance()
    }
}

impl<M: Message> Contiguous for M {
    type Mut = M::Builder;

    #[inline(always)]
    fn slice(view: View<'_>) -> &[M] {
        if let View::Messages(messages) = view { wrap_slice(messages) } else { &[] }
    }

    #[inline]
    fn mut_items(list: &ListCell) -> &[M::Builder] {
        wrap_slice(list.items::<Handle>())
    }

    #[inline]
    fn mut_items_mut(list: &mut ListCell) -> &mut [M::Builder] {
        wrap_slice_mut(list.items_mut_from(0))
    }
}

impl<M: Message, A: AsRef<M>> IntoElement<M> for A {
    #[inline(always)]
    fn peek(&self) -> Option<View<'_>> {
        Some(View::Message(handle_of(self.as_ref())))
    }

    #[inline(always)]
    fn into_cell(self) -> ValueCell {
        // Moving a message or builder saves two atomic operations on its count.
        let moved = try_unwrap::<M::Builder, A>(self).or_else(try_unwrap::<M, A>);
        ValueCell::Message(moved.unwrap_or_else(|other| handle_of(other.as_ref()).clone()))
    }
}

/// A name that is not one of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseEnumError {
    name: Box<str>,
    enum_name: &'static str,
}

impl ParseEnumError {
    /// The error for `name`, which the enum called `enum_name` does not have.
    pub fn new(enum_name: &'static str, name: &str) -> Self {
        Self { name: name.into(), enum_name }
    }
}

impl fmt::Display for ParseEnumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a value of {}", self.name, self.enum_name)
    }
}

impl Error for ParseEnumError {}
