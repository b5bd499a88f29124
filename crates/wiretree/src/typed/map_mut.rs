//! Editing maps.

use std::{fmt, marker::PhantomData, ops::Index, vec};

use super::{Addressable, AsKey, Element, IntoElement, Map, MapIter, Message, element::owned};
use crate::engine::{Entries, Handle, MapCell, ValueCell, View, wrap_mut};

/// Lends `key` without copying it, since a map needs its own copy only of a new one.
#[inline(always)]
fn with_key<K: ?Sized, R>(key: impl IntoElement<K>, use_key: impl FnOnce(View<'_>) -> R) -> R {
    match key.peek() {
        Some(view) => use_key(view),
        None => use_key(key.into_cell().view()),
    }
}

/// A map field of a builder. Keys and values are given as setters take them, and come in the order of their keys.
///
/// ```
/// use wiretree::{prelude::*, well_known::Struct};
///
/// let mut counts = Struct::builder();
/// for word in ["to", "be", "or", "not", "to", "be"] {
///     let count = counts.fields_mut().entry(word).or_default();
///     count.set_number_value(count.number_value() + 1.0);
/// }
/// assert_eq!(counts.fields()["be"].number_value(), 2.0);
/// ```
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

    /// The value of `key`, to edit.
    #[inline]
    pub fn get_mut(&mut self, key: impl AsKey<K>) -> Option<V::ItemMut<'_>> {
        self.0.get_mut(key.as_view()).map(|cell| V::from_place(cell.place()))
    }

    /// The entry for `key`, whether or not it has a value. The key is copied only if it is added.
    #[inline]
    pub fn entry<Q: AsKey<K>>(&mut self, key: Q) -> MapEntry<'_, K, V, Q> {
        MapEntry { map: self, key }
    }

    /// Each key with its value.
    pub fn iter(&self) -> MapIter<'_, K, V> {
        self.as_map().iter()
    }

    /// The keys.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K::Item<'_>> + ExactSizeIterator {
        self.as_map().keys()
    }

    /// The values.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = V::Item<'_>> + ExactSizeIterator {
        self.as_map().values()
    }

    /// Each key with its value, to edit.
    pub fn iter_mut(&mut self) -> vec::IntoIter<(K::Item<'_>, V::ItemMut<'_>)> {
        let entries = self.0.entries_mut().into_iter();
        let typed = entries.filter_map(|(key, value)| Some((K::from_view(key)?, V::from_place(value))));
        typed.collect::<Vec<_>>().into_iter()
    }

    /// The values, to edit.
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = V::ItemMut<'_>> + ExactSizeIterator {
        self.0.entries_mut().into_iter().map(|(_, value)| V::from_place(value))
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

    /// Removes `key`, and gives its value: the number or enum, a `String`, a `Vec<u8>` or the message.
    pub fn take(&mut self, key: impl AsKey<K>) -> Option<V::Owned> {
        let value = Entries::Draft(&self.0).get(key.as_view()).and_then(V::from_view).map(owned::<V>);
        self.remove(key);
        value
    }

    /// Removes all entries at once, and gives them.
    pub fn drain(&mut self) -> vec::IntoIter<(K::Owned, V::Owned)> {
        let entries: Vec<_> = self.iter().map(|(key, value)| (owned::<K>(key), owned::<V>(value))).collect();
        self.retain(|_, _| false);
        entries.into_iter()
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

impl<K: Element + ?Sized, V: Addressable + ?Sized, Q: AsKey<K>> Index<Q> for MapMut<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: Q) -> &V {
        self.as_map().at(key)
    }
}

impl<K: Element + ?Sized, V: Element + ?Sized, A: IntoElement<K>, B: IntoElement<V>> Extend<(A, B)> for MapMut<K, V> {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, entries: I) {
        Self::extend(self, entries);
    }
}

impl<'a, K: Element + ?Sized, V: Element + ?Sized> IntoIterator for &'a mut MapMut<K, V> {
    type Item = (K::Item<'a>, V::ItemMut<'a>);
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// A key of a [`MapMut`], which may or may not have a value.
pub struct MapEntry<'a, K: ?Sized, V: ?Sized, Q> {
    map: &'a mut MapMut<K, V>,
    key: Q,
}

impl<'a, K: Element + ?Sized, V: Element + ?Sized, Q: AsKey<K>> MapEntry<'a, K, V, Q> {
    /// The key.
    pub fn key(&self) -> &Q {
        &self.key
    }

    /// Edits the value, if there is one.
    #[inline]
    pub fn and_modify(self, modify: impl FnOnce(V::ItemMut<'_>)) -> Self {
        if let Some(cell) = self.map.0.get_mut(self.key.as_view()) {
            modify(V::from_place(cell.place()));
        }
        self
    }

    /// The value, which is set to `default` if there is none.
    #[inline]
    pub fn or_insert(self, default: impl IntoElement<V>) -> V::ItemMut<'a> {
        self.or_insert_with(|| default)
    }

    /// The value, which is set to what `default` gives if there is none.
    #[inline]
    pub fn or_insert_with<D: IntoElement<V>>(self, default: impl FnOnce() -> D) -> V::ItemMut<'a> {
        let cell = self.map.0.get_or_insert_with(self.key.as_view(), || default().into_cell().unburdened());
        V::from_place(cell.place())
    }

    /// The value, which is set to its type's default if there is none.
    #[inline]
    pub fn or_default(self) -> V::ItemMut<'a>
    where
        V::Owned: Default + IntoElement<V>,
    {
        self.or_insert_with(V::Owned::default)
    }
}

impl<K: ?Sized, V: ?Sized, Q: fmt::Debug> fmt::Debug for MapEntry<'_, K, V, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MapEntry").field(&self.key).finish()
    }
}
