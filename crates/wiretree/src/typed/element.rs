//! The types that a field, a list or a map can hold.

use std::{borrow::Borrow, fmt};

use super::{IntoBytes, Message};
use crate::engine::{
    Blob, Entries, Handle, ListCell, Place, Shape, ValueCell, View, handle_of, try_unwrap, wrap_mut, wrap_ref,
    wrap_slice, wrap_slice_mut,
};

/// A type that a field can hold: a number, `bool`, `str`, `[u8]`, or a generated enum or message.
///
/// It is not meant to be implemented by hand.
pub trait Element: ToOwned + 'static {
    /// What reading gives: a number or enum itself, and otherwise a reference.
    type Item<'a>: Copy + fmt::Debug + PartialEq + Borrow<Self>;

    /// What editing in place gives: a mutable reference to the number, or to a `String`, a `Vec<u8>` or the message's
    /// builder, or an [`EnumMut`](super::EnumMut).
    type ItemMut<'a>;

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
    fn from_place(place: Place<'_>) -> Self::ItemMut<'_>;

    #[doc(hidden)]
    fn from_fallback<'a>(fallback: Self::Fallback) -> Self::Item<'a>;
}

/// An item as a value of its own: the number or enum, a `String`, a `Vec<u8>`, or a clone of the message.
#[inline]
pub(super) fn owned<T: Element + ?Sized>(item: T::Item<'_>) -> T::Owned {
    T::to_owned(item.borrow())
}

/// An [`Element`] whose lists are not slices: `str`, `[u8]` or an enum.
pub trait Listed: Element {}

impl Listed for str {}

impl Listed for [u8] {}

/// An [`Element`] that indexing a map can lend. That is all but enums, which are held as their numbers.
pub trait Addressable: Element {
    #[doc(hidden)]
    fn in_map<'a>(entries: Entries<'a>, key: View<'_>) -> Option<&'a Self>;
}

impl Addressable for str {
    fn in_map<'a>(entries: Entries<'a>, key: View<'_>) -> Option<&'a Self> {
        entries.get(key)?.text()
    }
}

impl Addressable for [u8] {
    fn in_map<'a>(entries: Entries<'a>, key: View<'_>) -> Option<&'a Self> {
        entries.get(key)?.bytes()
    }
}

impl<M: Message> Addressable for M {
    fn in_map<'a>(entries: Entries<'a>, key: View<'_>) -> Option<&'a Self> {
        entries.get(key)?.message().map(wrap_ref)
    }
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

/// What setters take for a `T`: the enum, the number or a reference to it, `impl AsRef<str>`, [`impl IntoBytes`](IntoBytes), or a message or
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

impl Element for str {
    type Item<'a> = &'a str;
    type ItemMut<'a> = &'a mut String;
    type Fallback = &'static str;
    const SHAPE: Shape = Shape::Text;
    const LIST_SHAPE: Shape = Shape::Texts;

    #[inline(always)]
    fn from_view(view: View<'_>) -> Option<&str> {
        view.text()
    }

    #[inline]
    fn from_place(place: Place<'_>) -> &mut String {
        place.blob().string_mut()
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
    type ItemMut<'a> = &'a mut Vec<u8>;
    type Fallback = &'static [u8];
    const SHAPE: Shape = Shape::Bytes;
    const LIST_SHAPE: Shape = Shape::Blobs;

    #[inline(always)]
    fn from_view(view: View<'_>) -> Option<&[u8]> {
        view.bytes()
    }

    #[inline]
    fn from_place(place: Place<'_>) -> &mut Vec<u8> {
        place.blob().vec_mut()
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
    type ItemMut<'a> = &'a mut M::Builder;
    type Fallback = ();
    const SHAPE: Shape = Shape::Message;
    const LIST_SHAPE: Shape = Shape::Messages;

    #[inline(always)]
    fn from_view(view: View<'_>) -> Option<&M> {
        view.message().map(wrap_ref)
    }

    #[inline(always)]
    fn from_place(place: Place<'_>) -> &mut M::Builder {
        wrap_mut(place.message())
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
