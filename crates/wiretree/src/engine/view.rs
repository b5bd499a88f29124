//! Reading any message the same way, be it parsed or a draft.

use std::{cmp::Ordering, collections::btree_map, ops::Range};

use crate::engine::{
    Blob, Body, Cell, Encoding, FieldKey, Handle, Label, MapCell, Repaired, TableField,
    draft::DraftFields,
    index::{ParsedBlobs, ParsedEntries, RecordFields},
};

/// The value of a field, borrowed from its message. The variants follow [`Shape`](crate::engine::Shape).
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// A number, bool or enum: its own bits, zero-extended.
    Bits(u64),
    /// A string.
    Text(&'a str),
    /// A string that is not UTF-8.
    Repaired(&'a Repaired),
    /// Bytes.
    Bytes(&'a [u8]),
    /// A message.
    Message(&'a Handle),
    /// A list of bools.
    Bools(&'a [bool]),
    /// A list of 32-bit numbers or enums.
    Words32(&'a [u32]),
    /// A list of 64-bit numbers.
    Words64(&'a [u64]),
    /// A list of strings or bytes.
    Blobs(Blobs<'a>),
    /// A list of messages.
    Messages(&'a [Handle]),
    /// A map.
    Map(Entries<'a>),
}

impl<'a> View<'a> {
    /// Stands for any list that is not set.
    pub(crate) const EMPTY_LIST: Self = Self::Words32(&[]);

    /// The bits of a number, bool or enum.
    #[inline(always)]
    pub fn bits(self) -> Option<u64> {
        if let Self::Bits(bits) = self { Some(bits) } else { None }
    }

    #[inline(always)]
    pub(crate) fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Repaired(repaired) => Some(repaired.text()),
            _ => None,
        }
    }

    /// The exact bytes of a string or bytes value.
    #[inline(always)]
    pub(crate) fn bytes(self) -> Option<&'a [u8]> {
        match self {
            Self::Text(text) => Some(text.as_bytes()),
            Self::Repaired(repaired) => Some(repaired.bytes()),
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn message(self) -> Option<&'a Handle> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }

    /// The length of a list or map.
    #[inline(always)]
    pub(crate) fn count(self) -> Option<usize> {
        match self {
            Self::Bools(items) => Some(items.len()),
            Self::Words32(items) => Some(items.len()),
            Self::Words64(items) => Some(items.len()),
            Self::Blobs(items) => Some(items.len()),
            Self::Messages(items) => Some(items.len()),
            Self::Map(entries) => Some(entries.len()),
            _ => None,
        }
    }

    /// An element of a list.
    #[inline(always)]
    pub(crate) fn element(self, index: usize) -> Option<Self> {
        match self {
            Self::Bools(items) => items.get(index).map(|item| Self::Bits((*item).into())),
            Self::Words32(items) => items.get(index).map(|item| Self::Bits((*item).into())),
            Self::Words64(items) => items.get(index).map(|item| Self::Bits(*item)),
            Self::Blobs(items) => items.get(index),
            Self::Messages(items) => items.get(index).map(Self::Message),
            _ => None,
        }
    }

    /// The elements of a list.
    #[inline]
    pub(crate) fn elements(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..self.count().unwrap_or(0)).filter_map(move |index| self.element(index))
    }

    /// False for an empty list or map, and for a zero in a field without presence. Those may be stored, but do not count.
    #[inline(always)]
    pub(crate) fn is_set(self, field: &TableField) -> bool {
        match self {
            Self::Bits(0) | Self::Text("") | Self::Bytes([]) => field.label != Label::Implicit,
            _ => self.count() != Some(0),
        }
    }
}

/// A list of strings or bytes.
#[derive(Clone, Copy)]
pub enum Blobs<'a> {
    /// In an index.
    Parsed(ParsedBlobs<'a>),
    /// In a draft.
    Draft(&'a [Blob]),
}

impl<'a> Blobs<'a> {
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Parsed(blobs) => blobs.len(),
            Self::Draft(blobs) => blobs.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> Option<View<'a>> {
        match self {
            Self::Parsed(blobs) => blobs.get(index),
            Self::Draft(blobs) => blobs.get(index).map(Blob::view),
        }
    }
}

/// The entries of a map, by ascending key: numbers by value and strings by their bytes.
#[derive(Clone, Copy)]
pub enum Entries<'a> {
    /// Not set.
    Empty,
    /// In an index.
    Parsed(ParsedEntries<'a>),
    /// In a draft.
    Draft(&'a MapCell),
}

impl<'a> Entries<'a> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Parsed(entries) => entries.len(),
            Self::Draft(map) => map.len(),
        }
    }

    pub(crate) fn get(self, key: View<'_>) -> Option<View<'a>> {
        match self {
            Self::Empty => None,
            Self::Draft(map) => map.get(key),
            Self::Parsed(entries) => {
                let mut candidates = 0..entries.len();
                while !candidates.is_empty() {
                    let middle = candidates.start.midpoint(candidates.end);
                    let (found, value) = entries.get(middle)?;
                    match compare_keys(entries.key_field().kind, found, key) {
                        Ordering::Less => candidates.start = middle + 1,
                        Ordering::Greater => candidates.end = middle,
                        Ordering::Equal => return Some(value),
                    }
                }
                None
            }
        }
    }

    #[inline]
    pub(crate) fn iter(self) -> EntriesIter<'a> {
        match self {
            Self::Empty => EntriesIter::Draft(Encoding::Bool, btree_map::Iter::default()),
            Self::Parsed(entries) => EntriesIter::Parsed(entries, 0..entries.len()),
            Self::Draft(map) => EntriesIter::Draft(map.key_kind(), map.iter()),
        }
    }
}

fn compare_keys(kind: Encoding, a: View<'_>, b: View<'_>) -> Ordering {
    match (a, b) {
        (View::Bits(a), View::Bits(b)) => kind.rank(a).cmp(&kind.rank(b)),
        _ => a.bytes().cmp(&b.bytes()),
    }
}

#[derive(Clone)]
pub(crate) enum EntriesIter<'a> {
    Parsed(ParsedEntries<'a>, Range<usize>),
    Draft(Encoding, btree_map::Iter<'a, Blob, Cell>),
}

impl<'a> Iterator for EntriesIter<'a> {
    type Item = (View<'a>, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Parsed(entries, indices) => entries.get(indices.next()?),
            Self::Draft(kind, entries) => MapCell::view_entry(*kind, entries.next()?),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Parsed(_, indices) => indices.size_hint(),
            Self::Draft(_, entries) => entries.size_hint(),
        }
    }
}

impl DoubleEndedIterator for EntriesIter<'_> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        match self {
            Self::Parsed(entries, indices) => entries.get(indices.next_back()?),
            Self::Draft(kind, entries) => MapCell::view_entry(*kind, entries.next_back()?),
        }
    }
}

impl ExactSizeIterator for EntriesIter<'_> {}

/// The stored fields of a message, by ascending number.
#[derive(Clone)]
pub(crate) enum StoredFields<'a> {
    Parsed(RecordFields<'a>),
    /// The fields on the tape, and then the others.
    Draft(Option<RecordFields<'a>>, DraftFields<'a>),
    None,
}

impl<'a> Iterator for StoredFields<'a> {
    type Item = (&'a TableField, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Parsed(fields) => fields.next(),
            Self::Draft(taped, entries) => taped.as_mut().and_then(Iterator::next).or_else(|| entries.next()),
            Self::None => None,
        }
    }
}

/// The fields of a message that are set, by ascending number.
#[derive(Clone)]
pub(crate) struct Fields<'a>(StoredFields<'a>);

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a TableField, View<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (field, view) = self.0.next()?;
            if view.is_set(field) {
                return Some((field, view));
            }
        }
    }
}

impl Handle {
    /// The value of a field that is set.
    ///
    /// # Panics
    ///
    /// If the key is not one of this message's.
    pub(crate) fn view(&self, key: FieldKey) -> Option<View<'_>> {
        let field = self.table().field(key);
        let stored = match self.body() {
            Body::Parsed(record) => record.get(field),
            Body::Draft(draft) => draft.get(field),
            Body::Default => None,
        };
        stored.filter(|view| view.is_set(field))
    }

    #[inline]
    pub(crate) fn fields(&self) -> Fields<'_> {
        Fields(self.stored_fields())
    }

    /// Like [`Self::fields`], with those that are stored but do not count as set.
    #[inline]
    pub(crate) fn stored_fields(&self) -> StoredFields<'_> {
        match self.body() {
            Body::Parsed(record) => StoredFields::Parsed(record.fields()),
            Body::Draft(draft) => StoredFields::Draft(draft.taped_fields(self.table()), draft.entries(self.table())),
            Body::Default => StoredFields::None,
        }
    }

    /// The unknown fields as wire bytes, in pieces that each hold whole fields.
    #[inline]
    pub(crate) fn unknown_pieces(&self) -> impl Iterator<Item = &[u8]> {
        let (parsed, drafted) = match self.body() {
            Body::Parsed(record) => (Some(record.unknown()), None),
            Body::Draft(draft) => (None, Some(draft.unknown(self.table()))),
            Body::Default => (None, None),
        };
        parsed.into_iter().flatten().chain(drafted.into_iter().flatten())
    }

    /// The whole encoding, if it is at hand: as the one piece that the message was parsed from, or on a tape.
    #[inline]
    pub(crate) fn original(&self) -> Option<&[u8]> {
        match self.body() {
            Body::Parsed(record) => record.original(),
            _ => self.taped(),
        }
    }
}
