//! Reading and editing maps.

use std::{fmt, iter::FusedIterator, marker::PhantomData};

use super::{AsKey, Element, IntoElement, Message};
use crate::engine::{Entries, EntriesIter, Handle, MapCell, ValueCell, View, wrap_mut};

/// A map field, borrowed from its message. Its entries are in the order of their keys.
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

/// Lends `key` without copying it, since a map needs its own copy only of a new one.
#[inline(always)]
fn with_key<K: ?Sized, R>(key: impl IntoElement<K>, use_key: impl FnOnce(View<'_>) -> R) -> R {
    match key.peek() {
        Some(view) => use_key(view),
        None => use_key(key.into_cell().view()),
    }
}

/// A map field of a builder. Keys and values are given as setters take them.
#[repr(transparent)]
pub struct MapMut<K: ?Sized, V: ?Sized>(MapCell, PhantomData<fn(&K, &V)>);

impl<K: Element + ?Sized, V: Element + ?Sized> MapMut<K, V> {
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn of(map: &mut MapCell) -> &mut Self {
        // SAFETY: this is a transparent struct around the map, which describes itself.
        unsafe { &mut *std::ptr::from_mut(map).cast() }
    }

    /// The map, to read.
    pub fn as_map(&self) -> Map<'_, K, V> {
        Map::new(Entries::Draft(&self.0))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of `key`.
    #[inline]
    pub fn get(&self, key: impl AsKey<K>) -> Option<V::Item<'_>> {
        self.as_map().get(key)
    }

    /// Whether `key` has a value.
    pub fn contains_key(&self, key: impl AsKey<K>) -> bool {
        self.as_map().contains_key(key)
    }

    /// Sets the value of `key`, and says whether the key is new.
    #[inline]
    pub fn insert(&mut self, key: impl IntoElement<K>, value: impl IntoElement<V>) -> bool {
        with_key(key, |key| self.0.insert(key, value.into_cell().unburdened()))
    }

    /// Sets the value of each key.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = (impl IntoElement<K>, impl IntoElement<V>)>) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }

    /// Removes `key`, and says whether it was there.
    pub fn remove(&mut self, key: impl AsKey<K>) -> bool {
        self.0.remove(key.as_view())
    }

    /// Keeps the entries for which `keep` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(K::Item<'_>, V::Item<'_>) -> bool) {
        self.0.retain(|key, value| {
            K::from_view(key).zip(V::from_view(value)).is_some_and(|(key, value)| keep(key, value))
        });
    }

    /// Removes all entries.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<K: Element + ?Sized, M: Message> MapMut<K, M> {
    /// The builder of the value of `key`.
    pub fn get_mut(&mut self, key: impl AsKey<K>) -> Option<&mut M::Builder> {
        self.0.get_mut(key.as_view()).map(|cell| wrap_mut(cell.message_mut()))
    }

    /// The builder of the value of `key`, which is set to an empty message if it has none.
    #[inline]
    pub fn get_or_insert_default(&mut self, key: impl IntoElement<K>) -> &mut M::Builder {
        let empty = || ValueCell::Message(Handle::empty_draft(M::table()));
        wrap_mut(with_key(key, |key| self.0.get_or_insert_with(key, empty)).message_mut())
    }
}

impl<K: Element + ?Sized, V: Element + ?Sized> fmt::Debug for MapMut<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_map().fmt(f)
    }
}
