//! The layout that parsed messages and drafts share, and reading fields out of it.
//!
//! ```text
//! present | table | document | span | slot 0 | slot 1 | ...
//! ```
//!
//! A slot is written only if its bit in `present` is set. `span` is the message's bytes in the document. The few
//! records that have unknown fields, or fields without a slot, keep their span with those in a [`Rest`], and point to that.

#![allow(unsafe_code)]

use std::{marker::PhantomData, ptr::NonNull};

use bytes::Bytes;

use crate::engine::{
    Blob, Entries, Handle, ListCell, MapCell, SLOTS, Shape, TableField, ValueCell, View,
    draft::{ItemType, ListItem, Unslotted},
    handle::Head,
    index::{Document, Listed, ParsedBlob, Rest, Span},
    present,
};

/// What a slot holds: a number, a [`Span`], or a pointer. Its field's [`Shape`] says which.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) union Word {
    pub(super) bits: u64,
    pub(super) pointer: NonNull<()>,
}

// SAFETY: a word is plain data. Whoever follows its pointer answers for that.
unsafe impl Send for Word {}
// SAFETY: as above.
unsafe impl Sync for Word {}

/// What stands before the slots.
#[repr(C, align(8))]
pub(super) struct RecordHead {
    pub(super) head: Head,
    /// A span, or a pointer to a [`Rest`] if [`present::REST`] says so.
    span_or_rest: Word,
}

impl RecordHead {
    #[inline(always)]
    pub(super) fn new(mut head: Head, span: Span) -> Self {
        head.present &= !present::REST;
        Self { head, span_or_rest: span.to_word() }
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> Option<NonNull<Rest>> {
        // SAFETY: only `set_rest` sets that flag.
        (self.head.present & present::REST != 0).then(|| unsafe { self.span_or_rest.pointer.cast() })
    }

    /// # Safety
    ///
    /// `rest` is written, has this record's span, is no other record's, and lives as long as this one.
    pub(super) unsafe fn set_rest(&mut self, rest: NonNull<Rest>) {
        self.head.present |= present::REST;
        self.span_or_rest = Word { pointer: rest.cast() };
    }

    #[inline(always)]
    pub(super) fn span(&self) -> Span {
        // SAFETY: by the contract of `set_rest`; and without a rest, the word is a span.
        unsafe { self.rest().map_or_else(|| Span::in_word(self.span_or_rest), |rest| rest.as_ref().span) }
    }

    #[inline(always)]
    pub(super) fn set_span(&mut self, span: Span) {
        match self.rest() {
            // SAFETY: the rest is this record's alone.
            Some(mut rest) => unsafe { rest.as_mut().span = span },
            None => self.span_or_rest = span.to_word(),
        }
    }
}

/// A parsed message.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a>(NonNull<RecordHead>, PhantomData<&'a Handle>);

// SAFETY: it is a shared reference into a finished index, which is immutable.
unsafe impl Send for Record<'_> {}
// SAFETY: as above.
unsafe impl Sync for Record<'_> {}

/// The quick answer to where a field is.
pub(crate) enum Lookup<'a> {
    Here(View<'a>),
    Absent,
    /// It takes [`Handle::view`] to tell.
    Elsewhere,
}

impl Handle {
    /// The field at `index`, if it is in a slot and has the shape that the caller expects, which is not a map's.
    #[inline(always)]
    pub(crate) fn look_up(&self, index: usize, shape: Shape) -> Lookup<'_> {
        let Head { present, document, .. } = *self.head();
        if index >= SLOTS || present >> index & 1 == 0 {
            return if present & present::ELSEWHERE == 0 { Lookup::Absent } else { Lookup::Elsewhere };
        }
        // A number or a message looks the same in a draft. A string or a list there may be the draft's own.
        let may_be_owned = !matches!(shape, Shape::Bits | Shape::Message) && present & present::DRAFT != 0;
        if may_be_owned || self.table().slot_shape(index) != Some(shape) {
            return Lookup::Elsewhere;
        }
        // SAFETY: a default instance has no presence bits, so this has slots. The slot is written, for the shape that
        // was just checked. The last two arms are reached only for a parsed message, which has a document.
        unsafe {
            let word = slot(self.0.cast(), index).as_ref();
            match shape {
                Shape::Bits => Lookup::Here(View::Bits(word.bits)),
                Shape::Message => Lookup::Here(View::Message(word.as_value())),
                Shape::Text | Shape::Bytes if Span::in_word(*word).is_outlier() => Lookup::Elsewhere,
                _ => Lookup::Here(document.unwrap_unchecked().as_ref().view(word, shape)),
            }
        }
    }
}

/// # Safety
///
/// The record has slots, and `index` is at most their number.
#[inline(always)]
pub(super) unsafe fn slot(record: NonNull<RecordHead>, index: usize) -> NonNull<Word> {
    // SAFETY: the slots follow the head in one allocation.
    unsafe { record.add(1).cast::<Word>().add(index) }
}

impl Word {
    #[inline(always)]
    pub(super) fn of_bits(bits: u64) -> Self {
        Self { bits }
    }

    /// # Safety
    ///
    /// The word holds a `T`. A pointer to a record counts as a handle, which is only lent.
    #[inline(always)]
    pub(super) unsafe fn as_value<T>(&self) -> &T {
        // SAFETY: by the contract.
        unsafe { NonNull::from(self).cast().as_ref() }
    }
}

impl<'a> Record<'a> {
    /// # Safety
    ///
    /// `record` is a parsed message or the copy of one that a draft starts as, and stays as it is for `'a`. Only a
    /// parsed message is asked for its slots.
    #[inline(always)]
    pub(super) unsafe fn at(record: NonNull<RecordHead>) -> Self {
        Self(record, PhantomData)
    }

    #[inline(always)]
    fn head(self) -> &'a RecordHead {
        // SAFETY: by the contract of `at`.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(super) fn document(self) -> &'a Document {
        // SAFETY: every parsed message has a document, which its handle keeps alive.
        unsafe { self.head().head.document.unwrap_unchecked().as_ref() }
    }

    #[inline(always)]
    fn rest(self) -> Option<&'a Rest> {
        // SAFETY: the rest is in the document's index.
        self.head().rest().map(|rest| unsafe { rest.as_ref() })
    }

    /// Whether it may have fields that are unknown or have no slot.
    #[inline(always)]
    pub(super) fn has_rest(self) -> bool {
        self.head().rest().is_some()
    }

    /// Whether it replaced another member of its oneof while it was parsed.
    pub(super) fn is_displacing(self) -> bool {
        self.rest().is_some_and(|rest| rest.is_displacing)
    }

    #[inline(always)]
    pub(super) fn listed(self) -> &'a [Listed] {
        self.rest().map_or(&[], Rest::listed)
    }

    /// The pieces that hold the unknown fields.
    #[inline]
    pub(super) fn unknown(self) -> impl Iterator<Item = &'a [u8]> {
        self.rest().map_or(&[][..], Rest::unknown).iter().map(move |span| self.document().bytes(*span))
    }

    #[inline(always)]
    pub(super) fn slots(self) -> Slots<'a> {
        // SAFETY: every word of a parsed message is its document's.
        unsafe { Slots::of(self.0, 0, Some(self.document())) }
    }

    #[inline(always)]
    pub(super) fn stored_fields(self) -> StoredFields<'a> {
        StoredFields { slots: self.slots(), listed: self.listed(), changes: &[] }
    }

    /// The bytes that the message came from, unless they were several pieces.
    #[inline]
    pub(super) fn original(self) -> Option<&'a [u8]> {
        Some(self.head().span()).filter(|span| *span != Span::NONE).map(|span| self.document().bytes(span))
    }

    /// An owner of bytes that were read from this message. They are not copied if the input holds them.
    pub(crate) fn share(self, bytes: &[u8]) -> Bytes {
        self.document().share(bytes)
    }

    /// Asks for the memory that a walk from here reads first: the records that follow, and the input.
    ///
    /// A small message that was parsed long ago otherwise costs one cache miss after another.
    #[inline(always)]
    pub(super) fn prefetch(self) {
        const LINE: usize = 64;
        (1..10).for_each(|line| prefetch(self.0.as_ptr().cast::<u8>().wrapping_add(line * LINE)));
        if let Some(original) = self.original() {
            (0..2).for_each(|line| prefetch(original.as_ptr().wrapping_add(line * LINE)));
        }
    }
}

#[inline(always)]
fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is a hint that reads nothing, whatever the address, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// A field together with its word, which was made for the field's shape.
#[derive(Clone, Copy)]
pub(super) struct StoredField<'a> {
    field: &'a TableField,
    word: &'a Word,
    /// The document that the word is from, or `None` if a draft owns the value.
    document: Option<&'a Document>,
}

impl<'a> StoredField<'a> {
    /// # Safety
    ///
    /// The word was made for the field: by the parser in `document`, or else from a [`ValueCell`].
    #[inline(always)]
    pub(super) unsafe fn new(field: &'a TableField, word: &'a Word, document: Option<&'a Document>) -> Self {
        Self { field, word, document }
    }

    #[inline(always)]
    pub(super) fn field(self) -> &'a TableField {
        self.field
    }

    #[inline(always)]
    pub(super) fn is_owned(self) -> bool {
        self.document.is_none()
    }

    #[inline(always)]
    pub(super) fn view(self) -> View<'a> {
        self.view_as(self.field.shape)
    }

    /// The value, for a caller that knows its shape. With a constant, all but one arm falls away.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn view_as(self, shape: Shape) -> View<'a> {
        assert!(shape == self.field.shape);
        // SAFETY: each arm reads what the parser or a draft stores for its shape.
        unsafe {
            match (shape, self.document) {
                (Shape::Bits, _) => View::Bits(self.word.bits),
                (Shape::Message, _) => View::Message(self.word.as_value()),
                (Shape::Map, Some(document)) => View::Map(Entries::Parsed(document.entries(*self.word, self.field))),
                (_, Some(document)) => document.view(self.word, shape),
                (Shape::Text | Shape::Bytes, None) => self.word.as_value::<Blob>().view(),
                (Shape::Map, None) => self.word.as_value::<MapCell>().view(),
                (_, None) => self.word.as_value::<ListCell>().view(),
            }
        }
    }

    /// A string or bytes field: the draft's own value, or else a document's.
    #[inline(always)]
    pub(super) fn blob(self) -> Result<&'a Blob, ParsedBlob<'a>> {
        assert!(matches!(self.field.shape, Shape::Text | Shape::Bytes));
        // SAFETY: for those shapes the parser stores a span, and a draft a blob.
        unsafe {
            match self.document {
                Some(document) => Err(ParsedBlob::new(document, *self.word)),
                None => Ok(self.word.as_value()),
            }
        }
    }

    /// A list of numbers or messages.
    #[inline(always)]
    pub(super) fn items<T: ListItem>(self, shape: Shape) -> &'a [T] {
        assert!(shape == self.field.shape && T::TYPE == ItemType::of(shape) && T::TYPE != ItemType::Blob);
        // SAFETY: for those shapes the parser stores a list of `T`, and a draft a `ListCell`.
        unsafe {
            match self.document {
                Some(document) => document.items(*self.word),
                None => self.word.as_value::<ListCell>().items(),
            }
        }
    }

    /// The list, if it is one that a draft owns.
    #[inline(always)]
    pub(super) fn owned_list(self) -> Option<&'a ListCell> {
        // SAFETY: a draft stores a `ListCell` for every shape of list.
        (self.is_owned() && self.field.shape.is_list()).then(|| unsafe { self.word.as_value() })
    }

    /// An owned copy of the value. Messages, long strings and all that a draft owns are shared.
    pub(super) fn to_cell(self) -> ValueCell {
        match self.document {
            Some(document) => ValueCell::from_parsed(self.view(), document),
            // SAFETY: the word was made from a cell of this shape.
            None => unsafe { ValueCell::clone_from_word(*self.word, self.field.shape) },
        }
    }
}

/// The slots that are written, by ascending field number.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    record: NonNull<RecordHead>,
    /// The presence bits of those that are still to come.
    bits: u64,
    /// The bits of those that a draft owns.
    owned: u64,
    fields: &'a [TableField],
    document: Option<&'a Document>,
}

// SAFETY: it is a shared reference to a record or draft, which nobody writes to while it is borrowed.
unsafe impl Send for Slots<'_> {}
// SAFETY: as above.
unsafe impl Sync for Slots<'_> {}

impl<'a> Slots<'a> {
    const NONE: Self = Self { record: NonNull::dangling(), bits: 0, owned: 0, fields: &[], document: None };

    /// # Safety
    ///
    /// The record stays as it is for `'a`. Its slots in `owned` were made from cells, and the others in `document`.
    #[inline(always)]
    pub(super) unsafe fn of(record: NonNull<RecordHead>, owned: u64, document: Option<&'a Document>) -> Self {
        // SAFETY: by the contract.
        let head: &'a Head = unsafe { &record.as_ref().head };
        Self { record, bits: head.present & present::FIELDS, owned, fields: head.table.fields(), document }
    }

    /// Those that a draft owns.
    #[inline(always)]
    pub(super) fn only_owned(self) -> Self {
        Self { document: None, ..self.only(self.owned) }
    }

    /// Those whose presence bits are in `mask`.
    #[inline(always)]
    pub(super) fn only(self, mask: u64) -> Self {
        Self { bits: self.bits & mask, ..self }
    }

    #[inline(always)]
    fn peek(&self) -> Option<StoredField<'a>> {
        if self.bits == 0 {
            return None;
        }
        let index = self.bits.trailing_zeros() as usize;
        let document = self.document.filter(|_| self.owned >> index & 1 == 0);
        // SAFETY: a presence bit means that the table has that field, and that its slot is written (invariant 4).
        unsafe { Some(StoredField::new(self.fields.get_unchecked(index), slot(self.record, index).as_ref(), document)) }
    }
}

impl<'a> Iterator for Slots<'a> {
    type Item = StoredField<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<StoredField<'a>> {
        let stored = self.peek()?;
        self.bits &= self.bits - 1;
        Some(stored)
    }
}

/// All that a message stores, by ascending field number. That may include empty lists, and zeros without presence.
#[derive(Clone, Copy)]
pub(super) struct StoredFields<'a> {
    slots: Slots<'a>,
    /// The parsed fields that have no slot.
    listed: &'a [Listed],
    /// A draft's edits of such fields. Each hides the listed field with its number.
    changes: &'a [Unslotted],
}

impl<'a> StoredFields<'a> {
    pub(super) const NONE: Self = Self { slots: Slots::NONE, listed: &[], changes: &[] };

    /// # Safety
    ///
    /// `listed` is in the document of `slots`.
    #[inline(always)]
    pub(super) unsafe fn new(slots: Slots<'a>, listed: &'a [Listed], changes: &'a [Unslotted]) -> Self {
        Self { slots, listed, changes }
    }

    #[inline(always)]
    pub(super) fn get(self, field: &TableField) -> Option<StoredField<'a>> {
        self.slots.only(field.bit).next().or_else(|| Self::get_unslotted(self, field))
    }

    #[inline(always)]
    fn get_unslotted(self, field: &TableField) -> Option<StoredField<'a>> {
        let found = match self.changes.binary_search_by_key(&field.number, |change| change.field().number) {
            Ok(at) => self.changes[at].stored()?,
            Err(_) => {
                let at = self.listed.binary_search_by_key(&field.number, |listed| listed.field().number).ok()?;
                self.stored(&self.listed[at])?
            }
        };
        // Extensions from different schemas may share a number.
        (found.field == field).then_some(found)
    }

    #[inline(always)]
    fn stored(&self, listed: &'a Listed) -> Option<StoredField<'a>> {
        // SAFETY: the parser made the word for that field, in this document.
        Some(unsafe { StoredField::new(listed.field(), listed.word(), Some(self.slots.document?)) })
    }

    /// The field with the lowest number in any of the three places, and what is left after it.
    #[inline(never)]
    fn split_first(mut self) -> Option<(StoredField<'a>, Self)> {
        loop {
            let number = |field: Option<&TableField>| field.map_or(u32::MAX, |field| field.number);
            let slotted = number(self.slots.peek().map(StoredField::field));
            let listed = number(self.listed.first().map(Listed::field));
            let changed = number(self.changes.first().map(Unslotted::field));
            if slotted <= listed.min(changed) {
                return self.slots.next().map(|stored| (stored, self));
            }
            let parsed = if listed <= changed { self.listed.split_off_first() } else { None };
            if listed < changed {
                return Some((self.stored(parsed?)?, self));
            }
            if let Some(stored) = self.changes.split_off_first()?.stored() {
                return Some((stored, self));
            }
        }
    }
}

impl<'a> Iterator for StoredFields<'a> {
    type Item = StoredField<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<StoredField<'a>> {
        if self.listed.is_empty() && self.changes.is_empty() {
            return self.slots.next();
        }
        // By value, so that the common case above keeps its state in registers.
        let (stored, rest) = self.split_first().unzip();
        *self = rest.unwrap_or(Self::NONE);
        stored
    }
}
