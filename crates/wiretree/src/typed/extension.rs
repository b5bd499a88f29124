//! Extensions, as generated constants.

use std::{fmt, marker::PhantomData};

use super::{Element, IntoElement, List, Message};
use crate::engine::{ExtensionRegistry, FieldKey, GeneratedExtension, ListCell, TableField, ValueCell, View};

/// An extension of the message `M` that holds a `T`. Generated code declares one for each in the schema.
///
/// Read it with [`Message::extension`], and write it with [`Builder::set_extension`](super::Builder::set_extension).
pub struct Extension<M, T: ExtensionType + ?Sized> {
    site: Site,
    pub(super) fallback: T::Fallback,
    extendee: PhantomData<fn() -> M>,
}

/// Where a generated schema has an extension.
#[derive(Clone, Copy)]
pub enum Site {
    /// At this index among the fields of the message that it extends.
    Own(usize),
    /// In a static of its own, because another run generated that message.
    Foreign(&'static GeneratedExtension),
}

impl<M, T: ExtensionType + ?Sized> Extension<M, T> {
    #[doc(hidden)]
    pub const fn new(site: Site, fallback: T::Fallback) -> Self {
        Self { site, fallback, extendee: PhantomData }
    }

    pub(crate) fn key(&self) -> FieldKey {
        match self.site {
            Site::Own(index) => FieldKey::Own(index),
            Site::Foreign(extension) => FieldKey::Foreign(extension.field()),
        }
    }
}

impl<M: Message, T: ExtensionType + ?Sized> Extension<M, T> {
    pub(crate) fn field(&self) -> &'static TableField {
        M::table().field(self.key())
    }

    /// The field number.
    pub fn number(&self) -> u32 {
        self.field().number
    }

    /// The extension's descriptor.
    #[cfg(feature = "reflect")]
    pub fn descriptor(&self) -> crate::reflect::FieldDescriptor {
        crate::reflect::Described::of_type::<M>().field(M::table().field(self.key())).to_descriptor()
    }
}

impl<M: Message, T: ExtensionType + ?Sized> fmt::Debug for Extension<M, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", M::table().name(), M::table().field(self.key()).name)
    }
}

/// Marks an [`Extension`] as a list of `T`.
#[derive(Debug)]
pub struct Repeated<T: ?Sized>(PhantomData<T>);

/// What an [`Extension`] can hold: an [`Element`], or a [`Repeated`] one.
pub trait ExtensionType {
    /// What reading gives.
    type Value<'a>;

    #[doc(hidden)]
    type Fallback: Copy + Sync;

    #[doc(hidden)]
    fn read(view: Option<View<'_>>, fallback: Self::Fallback) -> Self::Value<'_>;
}

impl<T: Element + ?Sized> ExtensionType for T {
    type Value<'a> = T::Item<'a>;
    type Fallback = T::Fallback;

    fn read(view: Option<View<'_>>, fallback: T::Fallback) -> T::Item<'_> {
        view.and_then(T::from_view).unwrap_or_else(|| T::from_fallback(fallback))
    }
}

impl<T: Element + ?Sized> ExtensionType for Repeated<T> {
    type Value<'a> = List<'a, T>;
    type Fallback = ();

    fn read(view: Option<View<'_>>, (): ()) -> List<'_, T> {
        List::new(view)
    }
}

/// What an [`Extension`] is set to: what a setter takes, or for a list an iterator of that.
pub trait IntoExtension<T: ?Sized> {
    #[doc(hidden)]
    fn into_extension(self) -> ValueCell;
}

impl<T: Element + ?Sized, V: IntoElement<T>> IntoExtension<T> for V {
    fn into_extension(self) -> ValueCell {
        self.into_cell()
    }
}

impl<T: Element + ?Sized, I: IntoIterator<Item: IntoElement<T>>> IntoExtension<Repeated<T>> for I {
    fn into_extension(self) -> ValueCell {
        let mut list = ListCell::new(T::LIST_SHAPE, 0);
        list.extend(T::LIST_SHAPE, self.into_iter().map(IntoElement::into_cell));
        ValueCell::List(list)
    }
}

impl ExtensionRegistry {
    /// Registers an extension, in place of any with the same number on the same message.
    pub fn add<M, T: ExtensionType + ?Sized>(&mut self, extension: &Extension<M, T>) -> &mut Self {
        if let FieldKey::Foreign(field) = extension.key() {
            self.add_field(field);
        }
        self
    }
}
