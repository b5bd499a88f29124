//! Reading any message the same way, be it parsed or a draft.

use std::ops::Range;

use crate::engine::{
    Blob, Body, Encoding, FieldKey, Handle, MapCell, Repaired, SLOTS, Shape, TableField,
    draft::MapCellIter,
    index::{ParsedBlobs, ParsedEntries},
    record::{Slots, StoredField, StoredFields},
};
use crate::path::MapKey;

/// The value of a field, borrowed from its message. The variants follow [`Shape`](crate::engine::Shape).
#[derive(Clone, Copy)]
// With a tag of its own, and not one folded into a variant's, the compiler joins a match to the code that made the view.
#[repr(u8)]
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
            Self::Bits(0) | Self::Text("") | Self::Bytes([]) => field.has_presence(),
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

    #[inline]
    pub(crate) fn get(self, key: View<'_>) -> Option<View<'a>> {
        match self {
            Self::Empty => None,
            Self::Draft(map) => map.get(key),
            Self::Parsed(entries) => entries.find(key),
        }
    }

    /// Like [`Self::get`] for a number, where it lies.
    pub(crate) fn get_bits(self, key: View<'_>) -> Option<&'a u64> {
        match self {
            Self::Empty => None,
            Self::Draft(map) => map.get_bits(key),
            Self::Parsed(entries) => entries.find_bits(key),
        }
    }

    #[inline]
    pub(crate) fn iter(self) -> EntriesIter<'a> {
        match self {
            Self::Empty => EntriesIter::Empty,
            Self::Parsed(entries) => EntriesIter::Parsed(entries, 0..entries.len()),
            Self::Draft(map) => EntriesIter::Draft(map.iter()),
        }
    }
}

impl Encoding {
    /// A copy of a key that has this encoding.
    pub(crate) fn map_key(self, key: View<'_>) -> MapKey {
        let Some(bits) = key.bits() else { return MapKey::String(key.bytes().unwrap_or_default().into()) };
        match self {
            Self::Bool => MapKey::Bool(bits != 0),
            Self::Int32 | Self::Sint32 | Self::Sfixed32 => MapKey::I32(bits as i32),
            Self::Int64 | Self::Sint64 | Self::Sfixed64 => MapKey::I64(bits as i64),
            Self::Uint32 | Self::Fixed32 => MapKey::U32(bits as u32),
            _ => MapKey::U64(bits),
        }
    }
}

#[derive(Clone)]
pub(crate) enum EntriesIter<'a> {
    Empty,
    Parsed(ParsedEntries<'a>, Range<usize>),
    Draft(MapCellIter<'a>),
}

impl<'a> Iterator for EntriesIter<'a> {
    type Item = (View<'a>, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Parsed(entries, indices) => entries.get(indices.next()?),
            Self::Draft(entries) => entries.take::<false>(),
            Self::Empty => None,
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Parsed(_, indices) => indices.size_hint(),
            Self::Draft(entries) => (entries.len(), Some(entries.len())),
            Self::Empty => (0, Some(0)),
        }
    }
}

impl DoubleEndedIterator for EntriesIter<'_> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Self::Item> {
        match self {
            Self::Parsed(entries, indices) => entries.get(indices.next_back()?),
            Self::Draft(entries) => entries.take::<true>(),
            Self::Empty => None,
        }
    }
}

impl ExactSizeIterator for EntriesIter<'_> {}

/// The fields of a message that are set, by ascending number.
#[derive(Clone)]
pub(crate) struct SetFields<'a>(pub(super) StoredFields<'a>);

impl<'a> Iterator for SetFields<'a> {
    type Item = (&'a TableField, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let stored = self.0.next()?;
            let (field, view) = (stored.field(), stored.view());
            if view.is_set(field) {
                return Some((field, view));
            }
        }
    }
}

/// The same for a parsed message that has all its fields in slots, as nearly every one does.
#[cfg_attr(not(feature = "reflect"), expect(dead_code))]
pub(crate) struct SlottedFields<'a>(Slots<'a>);

#[cfg(feature = "reflect")]
impl<'a> SlottedFields<'a> {
    /// One flat loop, with a call of `step` for each common shape. Once that is inlined, its own matches fall away.
    #[inline(always)]
    pub(crate) fn try_fold<T, E>(
        self,
        mut result: T,
        mut step: impl FnMut(T, &'a TableField, View<'a>) -> Result<T, E>,
    ) -> Result<T, E> {
        for stored in self.0 {
            let field = stored.field();
            macro_rules! step_if_set {
                ($view:expr) => {{
                    let view = $view;
                    if view.is_set(field) { step(result, field, view)? } else { result }
                }};
            }
            result = match field.shape {
                Shape::Bits => step_if_set!(stored.view_as(Shape::Bits)),
                Shape::Text => step_if_set!(stored.view_as(Shape::Text)),
                Shape::Message => step_if_set!(stored.view_as(Shape::Message)),
                _ => step_if_set!(stored.view()),
            };
        }
        Ok(result)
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
        self.stored_view(field).filter(|view| view.is_set(field))
    }

    /// What is stored for one of this message's fields, though it may not count as set.
    #[inline(always)]
    pub(crate) fn stored_view(&self, field: &TableField) -> Option<View<'_>> {
        #[inline(never)]
        fn anywhere<'a>(message: &'a Handle, field: &TableField) -> Option<StoredField<'a>> {
            message.stored_fields().get(field)
        }
        let slotted = self.record().and_then(|record| record.slots().only(field.bit).next());
        Some(slotted.or_else(|| anywhere(self, field))?.view())
    }

    /// The same for the field at `index`, if it has the shape that the caller expects.
    #[inline(always)]
    pub(crate) fn view_as(&self, index: usize, shape: Shape) -> Option<View<'_>> {
        match self.draft().filter(|_| index < SLOTS).and_then(|draft| draft.slots().only(1 << index).next()) {
            Some(stored) if stored.field().shape == shape => Some(stored.view_as(shape)),
            _ => self.view(FieldKey::Own(index)),
        }
    }

    #[inline]
    pub(crate) fn fields(&self) -> SetFields<'_> {
        SetFields(self.stored_fields())
    }

    #[cfg(feature = "reflect")]
    #[inline(always)]
    pub(crate) fn slotted_fields(&self) -> Option<SlottedFields<'_>> {
        let record = self.record()?;
        if record.listed().is_empty() { Some(SlottedFields(record.slots())) } else { None }
    }

    /// Like [`Self::fields`], with those that are stored but do not count as set.
    #[inline(always)]
    pub(super) fn stored_fields(&self) -> StoredFields<'_> {
        match self.body() {
            Body::Parsed(record) => record.stored_fields(),
            Body::Draft(draft) => draft.stored_fields(),
            Body::Default => StoredFields::NONE,
        }
    }

    /// False only if there are no unknown fields. It is quicker than looking for them.
    #[cfg(any(feature = "derive", feature = "reflect"))]
    #[inline(always)]
    pub(crate) fn may_have_unknown(&self) -> bool {
        self.record().is_none_or(|record| record.has_rest())
    }

    /// The unknown fields as wire bytes, in pieces that each hold whole fields.
    #[inline]
    pub(crate) fn unknown_pieces(&self) -> impl Iterator<Item = &[u8]> {
        let (parsed, drafted) = match self.body() {
            Body::Parsed(record) if record.has_rest() => (Some(record.unknown()), Vec::new()),
            Body::Draft(draft) if draft.has_rest() => (None, draft.unknown()),
            _ => (None, Vec::new()),
        };
        parsed.into_iter().flatten().chain(drafted)
    }

    /// The whole encoding, if it is at hand: that of a default instance, or the one piece that a message was parsed from.
    #[inline(always)]
    pub(crate) fn original(&self) -> Option<&[u8]> {
        match self.body() {
            Body::Parsed(record) => record.original(),
            Body::Draft(_) => None,
            Body::Default => Some(&[]),
        }
    }
}
