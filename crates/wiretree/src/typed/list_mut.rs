//! Editing lists.

use std::{
    borrow::Borrow,
    cmp::Ordering,
    fmt,
    marker::PhantomData,
    ops::{Bound, Deref, DerefMut, Index, RangeBounds},
    vec,
};

use super::{Contiguous, Element, IntoElement, List, ListIter, Listed, Message, element::owned};
use crate::engine::{Handle, ListCell, Shape, ValueCell, wrap_mut};

/// A repeated field of a builder. Values are given as the field's setter takes them, and a bad index panics.
///
/// A list of numbers derefs to a slice of them, and a list of messages to a slice of their builders. One of strings,
/// bytes or enums has the methods of a slice that are most used. An element that is taken out is a value of its own: the
/// number or enum, a `String`, a `Vec<u8>` or the message.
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

    /// Removes the last element, and gives it.
    pub fn pop(&mut self) -> Option<T::Owned> {
        let last = self.as_list().last().map(owned::<T>)?;
        self.remove(self.len() - 1);
        Some(last)
    }

    /// Removes the element at `index`, and gives it. The last one takes its place.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> T::Owned {
        let (removed, last) = (owned::<T>(self.as_list().at(index)), self.len() - 1);
        self.0.swap(index, last);
        self.remove(last);
        removed
    }

    /// Removes the elements in `range` at once, and gives them.
    #[track_caller]
    pub fn drain(&mut self, range: impl RangeBounds<usize>) -> vec::IntoIter<T::Owned> {
        let start = match range.start_bound() {
            Bound::Included(start) => *start,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(last) => last.saturating_add(1),
            Bound::Excluded(end) => *end,
            Bound::Unbounded => self.len(),
        };
        assert!(start <= end && end <= self.len(), "range {start}..{end} is not within a list of {}", self.len());
        let list = self.as_list();
        let removed: Vec<_> = (start..end).map(|index| owned::<T>(list.at(index))).collect();
        self.0.remove_range(start..end);
        removed.into_iter()
    }

    /// Of each run of equal elements, keeps the first.
    pub fn dedup(&mut self) {
        let list = self.as_list();
        let is_new = |index: usize| index == 0 || list.get(index) != list.get(index - 1);
        let verdicts: Vec<_> = (0..list.len()).map(is_new).collect();
        self.0.keep_only(&verdicts);
    }

    /// Makes room for `additional` more elements.
    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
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

/// What the other lists have from the slices that they deref to.
impl<T: Listed + ?Sized> ListMut<T> {
    /// The element at `index`.
    pub fn get(&self, index: usize) -> Option<T::Item<'_>> {
        self.as_list().get(index)
    }

    /// The element at `index`, to edit.
    pub fn get_mut(&mut self, index: usize) -> Option<T::ItemMut<'_>> {
        self.0.places_from(index.min(self.0.len())).next().map(T::from_place)
    }

    /// The first element.
    pub fn first(&self) -> Option<T::Item<'_>> {
        self.as_list().first()
    }

    /// The last element.
    pub fn last(&self) -> Option<T::Item<'_>> {
        self.as_list().last()
    }

    /// The last element, to edit.
    pub fn last_mut(&mut self) -> Option<T::ItemMut<'_>> {
        self.get_mut(self.len().checked_sub(1)?)
    }

    /// The elements, in order.
    pub fn iter(&self) -> ListIter<'_, T> {
        self.as_list().iter()
    }

    /// The elements in order, to edit.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = T::ItemMut<'_>> {
        self.0.places_from(0).map(T::from_place)
    }

    /// Whether any element equals `value`.
    pub fn contains<U: ?Sized>(&self, value: &U) -> bool
    where
        T: PartialEq<U>,
    {
        self.as_list().contains(value)
    }

    /// Swaps two elements.
    #[track_caller]
    pub fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }

    /// Reverses the order of the elements.
    pub fn reverse(&mut self) {
        self.0.reverse();
    }

    /// Sorts strings and bytes by their bytes, and enums by their numbers.
    pub fn sort(&mut self)
    where
        T: Ord,
    {
        self.sort_by(T::cmp);
    }

    /// The same as [`sort`](Self::sort).
    pub fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        self.sort();
    }

    /// Sorts by a key. Elements with equal keys keep their order.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Sorts by a comparison. Equal elements keep their order.
    pub fn sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let mut items: Vec<_> = self.iter().enumerate().collect();
        items.sort_by(|a, b| compare(a.1.borrow(), b.1.borrow()));
        let sources = items.into_iter().map(|(index, _)| index).collect();
        self.0.permute(sources);
    }
}

macro_rules! indexed {
    ($($element:ty),*) => {$(
        impl Index<usize> for ListMut<$element> {
            type Output = $element;

            #[track_caller]
            fn index(&self, index: usize) -> &$element {
                self.as_list().at(index)
            }
        }
    )*};
}

indexed!(str, [u8]);

impl<T: Element + ?Sized, V: IntoElement<T>> Extend<V> for ListMut<T> {
    fn extend<I: IntoIterator<Item = V>>(&mut self, values: I) {
        Self::extend(self, values);
    }
}

impl<T: Contiguous + IntoElement<T> + Copy> ListMut<T> {
    /// Appends numbers.
    #[inline]
    pub fn extend_from_slice(&mut self, numbers: &[T]) {
        self.extend(numbers.iter().copied());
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
