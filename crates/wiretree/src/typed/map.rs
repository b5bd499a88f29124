//! Reading maps.

use std::{fmt, iter::FusedIterator, marker::PhantomData, ops::Index};

use super::{Addressable, AsKey, Element};
use crate::engine::{Entries, EntriesIter, View};

/// A map field, borrowed from its message. Its entries are in the order of their keys.
///
/// It can be indexed, unless its values are enums. What that gives is borrowed from this value, and what
/// [`get`](Self::get) gives from the message, so it is `get` that lets a function return a value.
///
/// ```
/// use wiretree::{prelude::*, well_known::{Struct, Value}};
///
/// let object = Struct::builder().put_fields("answer", Value::builder().set_number_value(42.0)).build();
/// assert_eq!(object.fields().get("answer").map(Value::number_value), Some(42.0));
/// ```
pub struct Map<'a, K: ?Sized, V: ?Sized> {
    entries: Entries<'a>,
    types: PhantomData<fn(&K, &V)>,
}

impl<'a, K: Element + ?Sized, V: Element + ?Sized> Map<'a, K, V> {
    #[inline]
    pub(super) fn new(entries: Entries<'a>) -> Self {
        Self { entries, types: PhantomData }
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: impl AsKey<K>) -> Option<V::Item<'a>> {
        self.entries.get(key.as_view()).and_then(V::from_view)
    }

    /// Whether `key` has a value.
    pub fn contains_key(&self, key: impl AsKey<K>) -> bool {
        self.get(key).is_some()
    }

    /// Each key with its value.
    #[inline]
    pub fn iter(&self) -> MapIter<'a, K, V> {
        MapIter { entries: self.entries.iter(), types: PhantomData }
    }

    /// The keys.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K::Item<'a>> + ExactSizeIterator + use<'a, K, V> {
        self.iter().map(|entry| entry.0)
    }

    /// The values.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = V::Item<'a>> + ExactSizeIterator + use<'a, K, V> {
        self.iter().map(|entry| entry.1)
    }
}

impl<'a, K: Element + ?Sized, V: Addressable + ?Sized> Map<'a, K, V> {
    #[track_caller]
    pub(super) fn at(&self, key: impl AsKey<K>) -> &'a V {
        let Some(value) = V::in_map(self.entries, key.as_view()) else {
            panic!("the map has no entry for this key");
        };
        value
    }
}

impl<K: Element + ?Sized, V: Addressable + ?Sized, Q: AsKey<K>> Index<Q> for Map<'_, K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: Q) -> &V {
        self.at(key)
    }
}

impl<K: ?Sized, V: ?Sized> Clone for Map<'_, K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: ?Sized, V: ?Sized> Copy for Map<'_, K, V> {}

impl<K: Element + ?Sized, V: Element + ?Sized> fmt::Debug for Map<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<K: Element + ?Sized, V: Element + ?Sized> PartialEq for Map<'_, K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<'a, K: Element + ?Sized, V: Element + ?Sized> IntoIterator for Map<'a, K, V> {
    type Item = (K::Item<'a>, V::Item<'a>);
    type IntoIter = MapIter<'a, K, V>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, K: Element + ?Sized, V: Element + ?Sized> IntoIterator for &Map<'a, K, V> {
    type Item = (K::Item<'a>, V::Item<'a>);
    type IntoIter = MapIter<'a, K, V>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// An iterator over a [`Map`].
pub struct MapIter<'a, K: ?Sized, V: ?Sized> {
    entries: EntriesIter<'a>,
    types: PhantomData<fn(&K, &V)>,
}

#[inline(always)]
fn typed<'a, K: Element + ?Sized, V: Element + ?Sized>(
    (key, value): (View<'a>, View<'a>),
) -> Option<(K::Item<'a>, V::Item<'a>)> {
    K::from_view(key).zip(V::from_view(value))
}

impl<'a, K: Element + ?Sized, V: Element + ?Sized> Iterator for MapIter<'a, K, V> {
    type Item = (K::Item<'a>, V::Item<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        typed::<K, V>(self.entries.next()?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entries.size_hint()
    }
}

impl<K: Element + ?Sized, V: Element + ?Sized> DoubleEndedIterator for MapIter<'_, K, V> {
    fn next_back(&mut self) -> Option<Self::Item> {
        typed::<K, V>(self.entries.next_back()?)
    }
}

impl<K: Element + ?Sized, V: Element + ?Sized> ExactSizeIterator for MapIter<'_, K, V> {}

impl<K: Element + ?Sized, V: Element + ?Sized> FusedIterator for MapIter<'_, K, V> {}

impl<K: ?Sized, V: ?Sized> Clone for MapIter<'_, K, V> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), types: PhantomData }
    }
}

impl<K: Element + ?Sized, V: Element + ?Sized> fmt::Debug for MapIter<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
