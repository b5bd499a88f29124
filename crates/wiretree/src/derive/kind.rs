//! The types of the schema language as Rust types, which choose the impls for a field, and how each is read.
//!
//! Generated outlines name everything through this module.

use std::marker::PhantomData;

pub use super::outline::Entry;
pub use crate::engine::{Label, View};
use crate::{
    Contiguous, Element,
    engine::{Entries, Handle, Shape},
    writer::{Fixed, Packable, Zigzag},
};

/// What a field holds, apart from whether it can be absent.
pub trait Kind: 'static {
    /// The value as the message lends it.
    type Raw<'a>: Copy;

    /// Whether its values are messages, enums or oneofs, for which a program may derive types of its own.
    const IS_DERIVABLE: bool = false;

    /// The value of the field at `index`, unless it is absent.
    fn get(message: &Handle, index: usize) -> Option<Self::Raw<'_>>;

    /// What an absent field reads as, given what the schema states. A message or a oneof has no such value.
    fn default<'a>(stated: Option<View<'a>>) -> Option<Self::Raw<'a>>;
}

/// A kind that lists and maps can hold.
pub trait Single: Kind {
    /// How the engine holds a list of these.
    const LIST_SHAPE: Shape;

    /// The value in a view of this kind.
    fn raw(view: View<'_>) -> Option<Self::Raw<'_>>;

    /// The elements of a list of this kind.
    fn items(list: View<'_>) -> impl ExactSizeIterator<Item = Self::Raw<'_>>;
}

/// A kind with its presence. A kind by itself is a field that always has a value.
pub trait Field {
    /// What it holds.
    type Kind: Kind;
    /// [`Always`] or [`Maybe`].
    type Presence;
}

/// The presence of a field that has none, of a required one, and of an element.
pub enum Always {}

/// The presence of a field that can be absent. Only such a field fits an `Option`.
pub enum Maybe {}

/// A field that can be absent.
pub struct Optional<K>(PhantomData<K>);

impl<K: Kind> Field for K {
    type Kind = K;
    type Presence = Always;
}

impl<K: Kind> Field for Optional<K> {
    type Kind = K;
    type Presence = Maybe;
}

/// A number or `bool`, which the writer knows as `W`.
pub struct Number<W>(PhantomData<W>);

/// One of the writer's types for a number or `bool`.
pub trait Numeric: Packable + 'static {
    /// The type that getters give.
    type Native: Copy + Default + Contiguous + for<'a> Element<Item<'a> = Self::Native>;

    /// The value with its encoding.
    fn new(value: Self::Native) -> Self;
}

macro_rules! numbers {
    ($($name:ident: $native:ty $(as $encoding:ident)?,)*) => {$(
        numbers!(@one $name: $native, numbers!(@written $native $(, $encoding)?), $($encoding)?);
    )*};
    (@written $native:ty) => { $native };
    (@written $native:ty, $encoding:ident) => { $encoding<$native> };
    (@one $name:ident: $native:ty, $written:ty, $($encoding:ident)?) => {
        /// The schema's type of this name.
        pub type $name = Number<$written>;

        impl Numeric for $written {
            type Native = $native;

            #[inline(always)]
            fn new(value: $native) -> Self {
                $(let value = $encoding(value);)?
                value
            }
        }
    };
}

numbers! {
    Bool: bool,
    Float: f32,
    Double: f64,
    Int32: i32,
    Int64: i64,
    Uint32: u32,
    Uint64: u64,
    Sint32: i32 as Zigzag,
    Sint64: i64 as Zigzag,
    Fixed32: u32 as Fixed,
    Fixed64: u64 as Fixed,
    Sfixed32: i32 as Fixed,
    Sfixed64: i64 as Fixed,
}

impl<W: Numeric> Kind for Number<W> {
    type Raw<'a> = W::Native;

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<W::Native> {
        message.get::<W::Native>(index)
    }

    #[inline(always)]
    fn default<'a>(stated: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        Some(stated.and_then(Self::raw).unwrap_or_default())
    }
}

impl<W: Numeric> Single for Number<W> {
    const LIST_SHAPE: Shape = W::Native::LIST_SHAPE;

    #[inline(always)]
    fn raw(view: View<'_>) -> Option<W::Native> {
        W::Native::from_view(view)
    }

    #[inline(always)]
    fn items(list: View<'_>) -> impl ExactSizeIterator<Item = Self::Raw<'_>> {
        W::Native::slice(list).iter().copied()
    }
}

/// The enum `E`, which is read as its number.
pub struct Enum<E>(PhantomData<E>);

impl<E: 'static> Kind for Enum<E> {
    type Raw<'a> = i32;
    const IS_DERIVABLE: bool = true;

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<i32> {
        Int32::get(message, index)
    }

    #[inline(always)]
    fn default<'a>(stated: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        Int32::default(stated)
    }
}

impl<E: 'static> Single for Enum<E> {
    const LIST_SHAPE: Shape = Shape::Words32;

    #[inline(always)]
    fn raw(view: View<'_>) -> Option<i32> {
        Int32::raw(view)
    }

    #[inline(always)]
    fn items(list: View<'_>) -> impl ExactSizeIterator<Item = Self::Raw<'_>> {
        Int32::items(list)
    }
}

/// A string. One whose UTF-8 is not verified may be read as an `Err` with its bytes.
pub struct Text<const IS_VERIFIED: bool>;

/// A string that is UTF-8.
pub type String = Text<true>;

/// A string that need not be UTF-8.
pub type LaxString = Text<false>;

impl<const IS_VERIFIED: bool> Kind for Text<IS_VERIFIED> {
    type Raw<'a> = Result<&'a str, &'a [u8]>;

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<Self::Raw<'_>> {
        message.read(index, || Shape::Text, |view| view.and_then(Self::raw))
    }

    #[inline(always)]
    fn default<'a>(stated: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        stated.map_or(Some(Ok("")), Self::raw)
    }
}

impl<const IS_VERIFIED: bool> Single for Text<IS_VERIFIED> {
    const LIST_SHAPE: Shape = Shape::Texts;

    #[inline(always)]
    fn raw(view: View<'_>) -> Option<Self::Raw<'_>> {
        if let View::Text(text) = view { Some(Ok(text)) } else { view.bytes().map(Err) }
    }

    #[inline(always)]
    fn items(list: View<'_>) -> impl ExactSizeIterator<Item = Self::Raw<'_>> {
        blobs::<Self>(list)
    }
}

/// Bytes.
pub struct Bytes;

impl Kind for Bytes {
    type Raw<'a> = &'a [u8];

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<&[u8]> {
        message.get::<[u8]>(index)
    }

    #[inline(always)]
    fn default<'a>(stated: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        stated.map_or(Some(&[]), Self::raw)
    }
}

impl Single for Bytes {
    const LIST_SHAPE: Shape = Shape::Blobs;

    #[inline(always)]
    fn raw(view: View<'_>) -> Option<&[u8]> {
        view.bytes()
    }

    #[inline(always)]
    fn items(list: View<'_>) -> impl ExactSizeIterator<Item = Self::Raw<'_>> {
        blobs::<Self>(list)
    }
}

#[inline(always)]
fn blobs<K: Single>(list: View<'_>) -> impl ExactSizeIterator<Item = K::Raw<'_>> {
    (0..list.count().unwrap_or(0)).map(
        #[inline(always)]
        move |index| list.element(index).and_then(K::raw).expect("a list of strings or bytes holds only those"),
    )
}

/// The message or group `M`.
pub struct Message<M>(PhantomData<M>);

impl<M: crate::Message> Kind for Message<M> {
    type Raw<'a> = &'a M;
    const IS_DERIVABLE: bool = true;

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<&M> {
        message.get::<M>(index)
    }

    #[inline(always)]
    fn default<'a>(_: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        None
    }
}

impl<M: crate::Message> Single for Message<M> {
    const LIST_SHAPE: Shape = Shape::Messages;

    #[inline(always)]
    fn raw(view: View<'_>) -> Option<&M> {
        M::from_view(view)
    }

    #[inline(always)]
    fn items(list: View<'_>) -> impl ExactSizeIterator<Item = Self::Raw<'_>> {
        M::slice(list).iter()
    }
}

/// A list.
pub struct List<K>(PhantomData<K>);

impl<K: Single> Kind for List<K> {
    type Raw<'a> = View<'a>;
    const IS_DERIVABLE: bool = K::IS_DERIVABLE;

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<View<'_>> {
        message.read(index, || K::LIST_SHAPE, |view| view)
    }

    #[inline(always)]
    fn default<'a>(_: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        Some(View::EMPTY_LIST)
    }
}

/// A map. It is read as its entries and its index, by which an error finds out how to print a key.
pub struct Map<K, V>(PhantomData<(K, V)>);

impl<K: Single, V: Single> Kind for Map<K, V> {
    type Raw<'a> = (Entries<'a>, usize);
    const IS_DERIVABLE: bool = V::IS_DERIVABLE;

    #[inline]
    fn get(message: &Handle, index: usize) -> Option<Self::Raw<'_>> {
        if let View::Map(entries) = message.view_as(index, Shape::Map)? { Some((entries, index)) } else { None }
    }

    #[inline(always)]
    fn default<'a>(_: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        Some((Entries::Empty, 0))
    }
}

/// The oneof at position `AT` of the outline of `M`. It is read as the index of the member that is set.
pub struct Oneof<M, const AT: usize>(PhantomData<M>);

impl<M: 'static, const AT: usize> Kind for Oneof<M, AT> {
    type Raw<'a> = usize;
    const IS_DERIVABLE: bool = true;

    #[inline(always)]
    fn get(message: &Handle, index: usize) -> Option<usize> {
        message.oneof_case(index)
    }

    #[inline(always)]
    fn default<'a>(_: Option<View<'a>>) -> Option<Self::Raw<'a>> {
        None
    }
}
