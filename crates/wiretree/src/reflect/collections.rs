//! Lists and maps of [`Value`]s: borrowed from a message, or from a slice in order to set a field.

use std::{fmt, iter::FusedIterator, ops::Range, slice};

use super::{DynamicMessage, Value, convert::BadText};
use crate::engine::{Encoding, Entries, EntriesIter, Handle, TableField, View, cast_slice, wrap_slice};

/// A list or map field of a message. It is looked up again when it is read, which keeps [`Value`] small.
#[derive(Clone, Copy)]
pub(super) struct Collection<'a> {
    pub message: &'a Handle,
    pub field: &'a TableField,
    pub bad_text: BadText,
}

impl<'a> Collection<'a> {
    #[inline(always)]
    fn view(self) -> View<'a> {
        self.message.stored_view(self.field).unwrap_or(View::EMPTY_LIST)
    }

    /// A map's entries, and the encodings of their keys and values.
    #[inline]
    fn entries(self) -> (Entries<'a>, [Encoding; 2]) {
        let entries = if let View::Map(entries) = self.view() { entries } else { Entries::Empty };
        let [key, value] = self.field.map_fields().expect("the field is a map");
        (entries, [key.kind, value.kind])
    }
}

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
    Stored(Collection<'a>),
    Given(&'a [Value<'a>]),
}

impl<'a> ValueList<'a> {
    #[inline]
    pub(super) fn stored(list: Collection<'a>) -> Self {
        Self(Elements::Stored(list))
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at `index`.
    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        self.iter().nth(index)
    }

    /// The elements in order.
    #[inline(always)]
    pub fn iter(&self) -> ValueListIter<'a> {
        let (source, len) = match self.0 {
            Elements::Stored(list) => {
                let view = list.view();
                (Source::Stored(view, list.field.kind, list.bad_text), view.count().unwrap_or(0))
            }
            Elements::Given(values) => (Source::Given(values), values.len()),
        };
        ValueListIter { source, indices: 0..len }
    }

    /// The elements as they lie in the message, which is the quickest way to read many.
    ///
    /// It is `None` for strings and bytes, for a field that is not set, and for a list that was made from [`Value`]s.
    #[inline(always)]
    pub fn as_slice(&self) -> Option<ValueSlice<'a>> {
        let Elements::Stored(list) = self.0 else { return None };
        Some(match (list.view(), list.field.kind) {
            (View::Messages(messages), _) => ValueSlice::Message(wrap_slice(messages)),
            (View::Bools(bools), _) => ValueSlice::Bool(bools),
            (View::Words32(words), Encoding::Float) => ValueSlice::F32(cast_slice(words)),
            (View::Words32(words), Encoding::Enum) => ValueSlice::Enum(cast_slice(words)),
            (View::Words32(words), Encoding::Uint32 | Encoding::Fixed32) => ValueSlice::U32(words),
            (View::Words32(words), _) => ValueSlice::I32(cast_slice(words)),
            (View::Words64(words), Encoding::Double) => ValueSlice::F64(cast_slice(words)),
            (View::Words64(words), Encoding::Uint64 | Encoding::Fixed64) => ValueSlice::U64(words),
            (View::Words64(words), _) => ValueSlice::I64(cast_slice(words)),
            _ => return None,
        })
    }
}

/// The elements of a list, by the variant of [`Value`] that each would be.
#[derive(Clone, Copy, Debug)]
pub enum ValueSlice<'a> {
    /// Of `bool`.
    Bool(&'a [bool]),
    /// Of `int32`, `sint32` or `sfixed32`.
    I32(&'a [i32]),
    /// Of `int64`, `sint64` or `sfixed64`.
    I64(&'a [i64]),
    /// Of `uint32` or `fixed32`.
    U32(&'a [u32]),
    /// Of `uint64` or `fixed64`.
    U64(&'a [u64]),
    /// Of `float`.
    F32(&'a [f32]),
    /// Of `double`.
    F64(&'a [f64]),
    /// The numbers of enum values.
    Enum(&'a [i32]),
    /// Of messages or groups.
    Message(&'a [DynamicMessage]),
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
#[derive(Clone)]
pub struct ValueListIter<'a> {
    source: Source<'a>,
    indices: Range<usize>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Stored(View<'a>, Encoding, BadText),
    Given(&'a [Value<'a>]),
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn get(self, index: usize) -> Option<Value<'a>> {
        match self {
            Self::Stored(view, kind, bad_text) => Some(Value::of_element(view.element(index)?, kind, bad_text)),
            Self::Given(values) => values.get(index).copied(),
        }
    }
}

impl fmt::Debug for ValueListIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<'a> Iterator for ValueListIter<'a> {
    type Item = Value<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Value<'a>> {
        self.source.get(self.indices.next()?)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Value<'a>> {
        self.source.get(self.indices.nth(skipped)?)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for ValueListIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.source.get(self.indices.next_back()?)
    }
}

/// The entries of a map field.
///
/// Those of a message are ordered by key. Those of a slice stay as they are given, and the last with a key counts.
#[derive(Clone, Copy)]
pub struct ValueMap<'a>(Pairs<'a>);

#[derive(Clone, Copy)]
enum Pairs<'a> {
    Stored(Collection<'a>),
    Given(&'a [(Value<'a>, Value<'a>)]),
}

impl<'a> ValueMap<'a> {
    #[inline]
    pub(super) fn stored(map: Collection<'a>) -> Self {
        Self(Pairs::Stored(map))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        match self.0 {
            Pairs::Stored(map) => map.view().count().unwrap_or(0),
            Pairs::Given(entries) => entries.len(),
        }
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value for `key`. A key of another type than the map's is never found.
    pub fn get(&self, key: Value<'_>) -> Option<Value<'a>> {
        match self.0 {
            Pairs::Stored(map) => {
                let (entries, [key_kind, value_kind]) = map.entries();
                Some(Value::of_element(entries.get(key.to_key(key_kind)?)?, value_kind, map.bad_text))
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
            Pairs::Stored(map) => {
                let (entries, kinds) = map.entries();
                PairsIter::Stored(entries.iter(), kinds, map.bad_text)
            }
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

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            PairsIter::Stored(entries, [key_kind, value_kind], bad_text) => {
                let (key, value) = entries.next()?;
                Some((Value::of_element(key, *key_kind, *bad_text), Value::of_element(value, *value_kind, *bad_text)))
            }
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
