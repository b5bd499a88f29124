//! Lists and maps of [`Value`]s: borrowed from a message, or from a slice in order to set a field.

use std::{fmt, iter::FusedIterator, ops::Range, slice};

use super::{Value, convert::BadText};
use crate::engine::{Encoding, Entries, EntriesIter, View};

/// The elements of a repeated field.
///
/// ```
/// use wiretree::prelude::*;
/// use wiretree::reflect::{Value, ValueList};
/// use wiretree::well_known::FieldMask;
///
/// let paths = FieldMask::descriptor().field_by_name("paths").expect("in the schema");
/// let mut mask = FieldMask::builder();
/// mask.set_field(&paths, ValueList::from(&["a".into(), "b".into()]).into())?;
///
/// let list = mask.as_dynamic().field(&paths).as_list().expect("the field is repeated");
/// assert_eq!((list.len(), list.get(1)), (2, Some(Value::String("b"))));
/// # Ok::<(), wiretree::ReflectError>(())
/// ```
#[derive(Clone, Copy)]
pub struct ValueList<'a>(Elements<'a>);

#[derive(Clone, Copy)]
enum Elements<'a> {
    Stored(View<'a>, Encoding, BadText),
    Given(&'a [Value<'a>]),
}

impl<'a> ValueList<'a> {
    #[inline]
    pub(super) fn stored(view: View<'a>, kind: Encoding, bad_text: BadText) -> Self {
        Self(Elements::Stored(view, kind, bad_text))
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        match self.0 {
            Elements::Stored(view, ..) => view.count().unwrap_or(0),
            Elements::Given(values) => values.len(),
        }
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        match self.0 {
            Elements::Stored(view, kind, bad_text) => Some(Value::of_element(view.element(index)?, kind, bad_text)),
            Elements::Given(values) => values.get(index).copied(),
        }
    }

    /// The elements in order.
    #[inline]
    pub fn iter(&self) -> ValueListIter<'a> {
        ValueListIter { list: *self, indices: 0..self.len() }
    }
}

impl Default for ValueList<'_> {
    fn default() -> Self {
        Self(Elements::Given(&[]))
    }
}

impl<'a, S: AsRef<[Value<'a>]> + ?Sized> From<&'a S> for ValueList<'a> {
    fn from(values: &'a S) -> Self {
        Self(Elements::Given(values.as_ref()))
    }
}

impl fmt::Debug for ValueList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

/// An iterator over a [`ValueList`].
#[derive(Clone, Debug)]
pub struct ValueListIter<'a> {
    list: ValueList<'a>,
    indices: Range<usize>,
}

impl<'a> Iterator for ValueListIter<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        self.list.get(self.indices.next()?)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Value<'a>> {
        self.list.get(self.indices.nth(skipped)?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for ValueListIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.list.get(self.indices.next_back()?)
    }
}

/// The entries of a map field.
///
/// Those of a message are ordered by key. Those of a slice stay as they are given, and the last with a key counts.
#[derive(Clone, Copy)]
pub struct ValueMap<'a>(Pairs<'a>);

#[derive(Clone, Copy)]
enum Pairs<'a> {
    Stored(Entries<'a>, [Encoding; 2], BadText),
    Given(&'a [(Value<'a>, Value<'a>)]),
}

impl<'a> ValueMap<'a> {
    #[inline]
    pub(super) fn stored(entries: Entries<'a>, kinds: [Encoding; 2], bad_text: BadText) -> Self {
        Self(Pairs::Stored(entries, kinds, bad_text))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value for `key`. A key of another type than the map's is never found.
    pub fn get(&self, key: Value<'_>) -> Option<Value<'a>> {
        match self.0 {
            Pairs::Stored(entries, [key_kind, value_kind], bad_text) => {
                Some(Value::of_element(entries.get(key.to_key(key_kind)?)?, value_kind, bad_text))
            }
            Pairs::Given(entries) => entries.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1),
        }
    }

    /// Whether there is a value for `key`.
    pub fn contains_key(&self, key: Value<'_>) -> bool {
        self.get(key).is_some()
    }

    /// The keys and values.
    #[inline]
    pub fn iter(&self) -> ValueMapIter<'a> {
        ValueMapIter(match self.0 {
            Pairs::Stored(entries, kinds, bad_text) => PairsIter::Stored(entries.iter(), kinds, bad_text),
            Pairs::Given(entries) => PairsIter::Given(entries.iter()),
        })
    }
}

impl Default for ValueMap<'_> {
    fn default() -> Self {
        Self(Pairs::Given(&[]))
    }
}

impl<'a, S: AsRef<[(Value<'a>, Value<'a>)]> + ?Sized> From<&'a S> for ValueMap<'a> {
    fn from(entries: &'a S) -> Self {
        Self(Pairs::Given(entries.as_ref()))
    }
}

impl fmt::Debug for ValueMap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

/// An iterator over a [`ValueMap`].
#[derive(Clone)]
pub struct ValueMapIter<'a>(PairsIter<'a>);

#[derive(Clone)]
enum PairsIter<'a> {
    Stored(EntriesIter<'a>, [Encoding; 2], BadText),
    Given(slice::Iter<'a, (Value<'a>, Value<'a>)>),
}

impl<'a> Iterator for ValueMapIter<'a> {
    type Item = (Value<'a>, Value<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            PairsIter::Stored(entries, [key_kind, value_kind], bad_text) => entries.next().map(|(key, value)| {
                (Value::of_element(key, *key_kind, *bad_text), Value::of_element(value, *value_kind, *bad_text))
            }),
            PairsIter::Given(entries) => entries.next().copied(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            PairsIter::Stored(entries, ..) => entries.size_hint(),
            PairsIter::Given(entries) => entries.size_hint(),
        }
    }
}

impl fmt::Debug for ValueMapIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

macro_rules! collections {
    ($($collection:ident yields $item:ty, by $iter:ident;)*) => {$(
        impl ExactSizeIterator for $iter<'_> {}

        impl FusedIterator for $iter<'_> {}

        collections!(@iterable $collection<'a>, $item, $iter);
        collections!(@iterable &$collection<'a>, $item, $iter);

        impl PartialEq for $collection<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.len() == other.len() && self.iter().eq(other)
            }
        }

        impl Eq for $collection<'_> {}
    )*};
    (@iterable $collection:ty, $item:ty, $iter:ident) => {
        impl<'a> IntoIterator for $collection {
            type Item = $item;
            type IntoIter = $iter<'a>;

            #[inline]
            fn into_iter(self) -> $iter<'a> {
                self.iter()
            }
        }
    };
}

collections! {
    ValueList yields Value<'a>, by ValueListIter;
    ValueMap yields (Value<'a>, Value<'a>), by ValueMapIter;
}
