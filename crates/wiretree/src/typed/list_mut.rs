//! Editing lists.

use std::{
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use super::{Contiguous, Element, IntoElement, List, Message};
use crate::engine::{Handle, ListCell, Shape, ValueCell, wrap_mut};

/// A repeated field of a builder. Values are given as the field's setter takes them, and a bad index panics.
///
/// A list of numbers derefs to a slice of them, and a list of messages to a slice of their builders.
///
/// ```
/// use wiretree::{prelude::*, well_known::ListValue};
///
/// let mut list = ListValue::builder();
/// let values = list.values_mut();
/// values.push_default().set_number_value(1.0);
/// values.insert_default(0).set_bool_value(true);
/// values[1].set_string_value("one");
/// values.retain(|value| value.has_string_value());
/// assert_eq!(list.values()[0].string_value(), "one");
/// ```
#[repr(transparent)]
pub struct ListMut<T: ?Sized>(ListCell, PhantomData<fn(&T) -> &T>);

impl<T: Element + ?Sized> ListMut<T> {
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn of(list: &mut ListCell) -> &mut Self {
        // SAFETY: this is a transparent struct around the list, which describes itself.
        unsafe { &mut *std::ptr::from_mut(list).cast() }
    }

    /// The list, to read.
    pub fn as_list(&self) -> List<'_, T> {
        List::new(Some(self.0.view()))
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Appends an element.
    #[inline]
    pub fn push(&mut self, value: impl IntoElement<T>) {
        self.0.push(T::LIST_SHAPE, value.into_cell().unburdened());
    }

    /// Appends elements.
    #[inline]
    pub fn extend(&mut self, values: impl IntoIterator<Item: IntoElement<T>>) {
        self.0.extend(T::LIST_SHAPE, values.into_iter().map(|value| value.into_cell().unburdened()));
    }

    /// Inserts an element before the one at `index`, or at the end if that is the length.
    #[track_caller]
    pub fn insert(&mut self, index: usize, value: impl IntoElement<T>) {
        self.0.insert(index, value.into_cell().unburdened());
    }

    /// Replaces the element at `index`.
    #[track_caller]
    pub fn set(&mut self, index: usize, value: impl IntoElement<T>) {
        self.0.set(index, value.into_cell().unburdened());
    }

    /// Removes the element at `index`.
    #[track_caller]
    pub fn remove(&mut self, index: usize) {
        self.0.remove(index);
    }

    /// Keeps the elements for which `keep` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(T::Item<'_>) -> bool) {
        self.0.retain(|view| T::from_view(view).is_some_and(&mut keep));
    }

    /// Keeps the first `len` elements.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Removes all elements.
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}

impl<M: Message> ListMut<M> {
    /// Appends an empty message, and gives its builder.
    #[inline]
    pub fn push_default(&mut self) -> &mut M::Builder {
        let index = self.len();
        self.0.push(Shape::Messages, ValueCell::Message(Handle::empty_draft(M::table())));
        wrap_mut(&mut self.0.items_mut_from(index)[0])
    }

    /// Inserts an empty message, and gives its builder.
    #[track_caller]
    pub fn insert_default(&mut self, index: usize) -> &mut M::Builder {
        self.insert(index, M::default_instance());
        &mut self[index]
    }
}

impl<T: Contiguous> Deref for ListMut<T> {
    type Target = [T::Mut];

    #[inline]
    fn deref(&self) -> &Self::Target {
        T::mut_items(&self.0)
    }
}

impl<T: Contiguous> DerefMut for ListMut<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        T::mut_items_mut(&mut self.0)
    }
}

impl<'a, T: Contiguous> IntoIterator for &'a mut ListMut<T> {
    type Item = &'a mut T::Mut;
    type IntoIter = std::slice::IterMut<'a, T::Mut>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Element + ?Sized> fmt::Debug for ListMut<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_list().fmt(f)
    }
}
