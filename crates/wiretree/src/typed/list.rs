//! Reading lists that are not slices.

use std::{
    borrow::Borrow,
    fmt,
    iter::FusedIterator,
    marker::PhantomData,
    ops::{Index, Range},
};

use super::Element;
use crate::engine::View;

/// A repeated field of strings, bytes or enums, borrowed from its message.
///
/// Strings and bytes can be indexed. What that gives is borrowed from this value, and what [`get`](Self::get) gives from
/// the message, so it is `get` that lets a function return an element.
///
/// ```
/// use wiretree::{prelude::*, well_known::FieldMask};
///
/// let mask = FieldMask::builder().add_all_paths(["name", "size"]).build();
/// assert_eq!(mask.paths(), ["name", "size"]);
/// assert_eq!((mask.paths().get(1), &mask.paths()[1]), (Some("size"), "size"));
/// assert!(mask.paths().contains("name"));
/// ```
pub struct List<'a, T: ?Sized> {
    view: View<'a>,
    element: PhantomData<fn() -> &'a T>,
}

impl<'a, T: Element + ?Sized> List<'a, T> {
    #[inline(always)]
    pub(super) fn new(view: Option<View<'a>>) -> Self {
        Self { view: view.unwrap_or(View::EMPTY_LIST), element: PhantomData }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.view.count().unwrap_or(0)
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at `index`.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<T::Item<'a>> {
        self.view.element(index).and_then(T::from_view)
    }

    #[inline]
    #[track_caller]
    pub(super) fn at(&self, index: usize) -> T::Item<'a> {
        let Some(item) = self.get(index) else {
            panic!("index out of bounds: the len is {} but the index is {index}", self.len());
        };
        item
    }

    /// The first element.
    pub fn first(&self) -> Option<T::Item<'a>> {
        self.get(0)
    }

    /// The last element.
    pub fn last(&self) -> Option<T::Item<'a>> {
        self.iter().next_back()
    }

    /// Whether any element equals `value`.
    pub fn contains<U: ?Sized>(&self, value: &U) -> bool
    where
        T: PartialEq<U>,
    {
        self.iter().any(|item| <T::Item<'a> as Borrow<T>>::borrow(&item) == value)
    }

    /// The elements, in order.
    #[inline]
    pub fn iter(&self) -> ListIter<'a, T> {
        ListIter { list: *self, indices: 0..self.len() }
    }

    /// The elements, collected.
    pub fn to_vec(&self) -> Vec<T::Item<'a>> {
        self.iter().collect()
    }
}

impl List<'_, str> {
    /// The strings, with `separator` between them.
    pub fn join(&self, separator: &str) -> String {
        self.to_vec().join(separator)
    }
}

impl<'a, T: Element<Item<'a> = &'a T> + ?Sized> Index<usize> for List<'a, T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: usize) -> &T {
        self.at(index)
    }
}

impl<T: ?Sized> Clone for List<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for List<'_, T> {}

impl<T: Element + ?Sized> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<T: Element + ?Sized> PartialEq for List<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

macro_rules! compares_with {
    ($([$($generics:tt)*] $items:ty),*) => {$(
        impl<'a, T: Element + ?Sized, U, $($generics)*> PartialEq<$items> for List<'a, T>
        where
            T::Item<'a>: PartialEq<U>,
        {
            fn eq(&self, items: &$items) -> bool {
                self.len() == items.len() && self.iter().zip(items.iter()).all(|(ours, theirs)| ours == *theirs)
            }
        }
    )*};
}

compares_with!([] [U], [] &[U], [] Vec<U>, [const N: usize] [U; N], [const N: usize] &[U; N]);

impl<'a, T: Element + ?Sized> IntoIterator for List<'a, T> {
    type Item = T::Item<'a>;
    type IntoIter = ListIter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Element + ?Sized> IntoIterator for &List<'a, T> {
    type Item = T::Item<'a>;
    type IntoIter = ListIter<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// An iterator over a [`List`].
pub struct ListIter<'a, T: ?Sized> {
    list: List<'a, T>,
    indices: Range<usize>,
}

impl<'a, T: Element + ?Sized> Iterator for ListIter<'a, T> {
    type Item = T::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.list.get(self.indices.next()?)
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.list.get(self.indices.nth(n)?)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<T: Element + ?Sized> DoubleEndedIterator for ListIter<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.list.get(self.indices.next_back()?)
    }
}

impl<T: Element + ?Sized> ExactSizeIterator for ListIter<'_, T> {}

impl<T: Element + ?Sized> FusedIterator for ListIter<'_, T> {}

impl<T: ?Sized> Clone for ListIter<'_, T> {
    fn clone(&self) -> Self {
        Self { list: self.list, indices: self.indices.clone() }
    }
}

impl<T: Element + ?Sized> fmt::Debug for ListIter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
