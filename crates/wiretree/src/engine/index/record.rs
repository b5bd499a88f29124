//! Reading a parsed message.
//!
//! ```text
//! present | table | document | span | rest | slot 0 | slot 1 | ...
//! ```
//!
//! A slot is written only if its bit in `present` is set. `rest` leads to the fields that have no slot, and to the
//! unknown ones.

use std::{marker::PhantomData, ops::Range, ptr::NonNull, str};

use bytes::Bytes;

use super::{
    Span,
    arena::items,
    document::{Document, Outlier},
};
use crate::engine::{
    Entries, ExtensionRegistry, Handle, SLOTS, Shape, Table, TableField, View, handle::Head, present, view::Blobs,
};

/// The value of a field: a number, a [`Span`], or a pointer to a record or list.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) union Word {
    pub(super) bits: u64,
    pub(super) pointer: NonNull<()>,
}

/// An entry of a parsed map.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// The bits of a number, or of a span.
    pub(super) key: u64,
    pub(super) value: Word,
}

#[repr(C, align(8))]
pub(super) struct RecordHead {
    pub(super) head: Head,
    pub(super) span: Span,
    pub(super) rest: Option<NonNull<Rest>>,
}

#[derive(Default)]
pub(super) struct Rest {
    /// A list of [`Listed`], by ascending field number.
    pub(super) listed: Option<NonNull<()>>,
    /// A list of [`Span`].
    pub(super) unknown: Option<NonNull<()>>,
}

/// A field that has no slot.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub(super) field: NonNull<TableField>,
    pub(super) word: Word,
}

/// The quick answer to where a field is.
pub(crate) enum Slot<'a> {
    Here(View<'a>),
    Absent,
    /// It takes the slow way to tell.
    Elsewhere,
}

/// A parsed message.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pointer: NonNull<RecordHead>,
    handle: PhantomData<&'a Handle>,
}

/// A document, as far as reading spans needs it.
#[derive(Clone, Copy)]
struct DocumentRef<'a>(&'a Document);

// SAFETY: these are shared references into a finished index, which is immutable.
unsafe impl Send for Record<'_> {}
// SAFETY: as above.
unsafe impl Sync for Record<'_> {}
// SAFETY: as above.
unsafe impl Sync for Document {}
// SAFETY: as above.
unsafe impl Sync for Listed {}
// SAFETY: as above.
unsafe impl Sync for Pair {}

impl Word {
    #[inline(always)]
    pub(super) fn of_bits(bits: u64) -> Self {
        Self { bits }
    }

    /// The word of a message that stays alive as long as the index: a default instance.
    pub(super) fn of_default(table: &Table) -> Self {
        Self { pointer: table.default_instance().0.cast() }
    }

    /// # Safety
    ///
    /// The word holds a number or a span.
    #[inline(always)]
    pub(super) unsafe fn to_bits(self) -> u64 {
        // SAFETY: by the contract.
        unsafe { self.bits }
    }

    /// # Safety
    ///
    /// The word holds a record or a list.
    pub(super) unsafe fn address(self) -> usize {
        // SAFETY: by the contract.
        unsafe { self.pointer.addr().get() }
    }
}

impl Span {
    #[inline(always)]
    pub(super) fn to_word(self) -> Word {
        Word { bits: self.0 }
    }

    #[inline(always)]
    pub(super) fn to_bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(super) fn of_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Handle {
    /// The field at `index`, if it is in a slot and has the shape that the caller expects, which is not a map's.
    #[inline(always)]
    pub(crate) fn slot(&self, index: usize, shape: Shape) -> Slot<'_> {
        let present = self.head().present;
        if index >= SLOTS || present >> index & 1 == 0 {
            return if present & present::ELSEWHERE == 0 { Slot::Absent } else { Slot::Elsewhere };
        }
        if self.table().slot_shape(index) != shape {
            return Slot::Elsewhere;
        }
        // SAFETY: only records have presence bits. The slot is written, for the shape that was just checked.
        unsafe {
            let record = Record::of(self);
            let word = record.slot(index);
            if matches!(shape, Shape::Text | Shape::Bytes) && Span(word.bits).range().is_none() {
                return Slot::Elsewhere;
            }
            Slot::Here(record.document().view(word, shape))
        }
    }
}

impl<'a> Record<'a> {
    /// # Safety
    ///
    /// The handle points to a record.
    #[inline(always)]
    pub(in crate::engine) unsafe fn of(handle: &'a Handle) -> Self {
        Self { pointer: handle.0.cast(), handle: PhantomData }
    }

    #[inline(always)]
    fn head(self) -> &'a RecordHead {
        // SAFETY: the handle keeps the record alive.
        unsafe { self.pointer.as_ref() }
    }

    #[inline(always)]
    fn document(self) -> DocumentRef<'a> {
        // SAFETY: every record has a document, which the handle keeps alive.
        DocumentRef(unsafe { self.head().head.document.unwrap_unchecked().as_ref() })
    }

    /// # Safety
    ///
    /// The presence bit of `index` is set.
    #[inline(always)]
    unsafe fn slot(self, index: usize) -> &'a Word {
        // SAFETY: a set bit means that the slot exists and is written (invariant 4).
        unsafe { self.pointer.add(1).cast::<Word>().add(index).as_ref() }
    }

    #[inline(always)]
    fn rest<T>(self, list: impl FnOnce(&Rest) -> Option<NonNull<()>>) -> &'a [T] {
        // SAFETY: the rest and its lists are in the index, and both callers name the list's own item type.
        unsafe { self.head().rest.and_then(|rest| list(rest.as_ref())).map_or(&[], |pointer| items(Word { pointer })) }
    }

    #[inline(always)]
    fn listed(self) -> &'a [Listed] {
        self.rest(|rest| rest.listed)
    }

    #[inline(always)]
    pub(crate) fn has_unknown(self) -> bool {
        !self.rest::<Span>(|rest| rest.unknown).is_empty()
    }

    /// The pieces that hold the unknown fields.
    #[inline]
    pub(crate) fn unknown(self) -> impl Iterator<Item = &'a [u8]> {
        self.rest::<Span>(|rest| rest.unknown).iter().map(move |span| self.document().bytes(*span))
    }

    /// The value of a field, be it a zero without presence or an empty list.
    pub(crate) fn get(self, field: &TableField) -> Option<View<'a>> {
        let RecordFields { slotted, listed, fields, .. } = self.fields();
        let index = field.index as usize;
        // SAFETY: the word is read as the field that the record itself has for it.
        unsafe {
            if index < SLOTS && slotted >> index & 1 != 0 {
                return Some(self.document().field(self.slot(index), &fields[index]));
            }
            let found = &listed[listed.binary_search_by_key(&field.number, |listed| listed.field().number).ok()?];
            (found.field() == field).then(|| self.document().field(&found.word, found.field()))
        }
    }

    #[inline(always)]
    pub(crate) fn fields(self) -> RecordFields<'a> {
        let head = &self.head().head;
        RecordFields {
            record: self,
            slotted: head.present & present::FIELDS,
            fields: &head.table.fields()[..head.table.slot_count()],
            listed: self.listed(),
        }
    }

    /// The bytes that the message came from, unless they were several pieces.
    #[inline]
    pub(crate) fn original(self) -> Option<&'a [u8]> {
        Some(self.head().span).filter(|span| *span != Span::NONE).map(|span| self.document().bytes(span))
    }

    /// Asks for the memory that a walk from here reads first: the records that follow, and the input.
    ///
    /// A small message that was parsed long ago otherwise costs one cache miss after another.
    #[inline(always)]
    pub(crate) fn prefetch(self) {
        const LINE: usize = 64;
        (1..10).for_each(|line| prefetch(self.pointer.as_ptr().cast::<u8>().wrapping_add(line * LINE)));
        if let Some(original) = self.original() {
            (0..2).for_each(|line| prefetch(original.as_ptr().wrapping_add(line * LINE)));
        }
    }

    /// Where `bytes` lie in the input, if they do.
    pub(crate) fn locate(self, bytes: &[u8]) -> Option<Range<usize>> {
        let input = &self.document().0.input;
        let start = bytes.as_ptr().addr().checked_sub(input.as_ptr().addr())?;
        (start <= input.len() && bytes.len() <= input.len() - start).then(|| start..start + bytes.len())
    }

    /// An owner of bytes that were read from this message. They are not copied if the input holds them.
    pub(crate) fn share(self, bytes: &[u8]) -> Bytes {
        self.locate(bytes).map_or_else(|| Bytes::copy_from_slice(bytes), |range| self.document().0.input.slice(range))
    }

    /// Whether it is known that no required field is missing.
    #[inline]
    pub(crate) fn is_complete(self) -> bool {
        self.document().0.is_complete
    }

    /// The registry that it was parsed with.
    pub(crate) fn extensions(self) -> Option<&'a ExtensionRegistry> {
        self.document().0.extensions.as_ref()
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

impl Listed {
    #[inline]
    pub(super) fn field(&self) -> &TableField {
        // SAFETY: it is a field of the record's table, or an immortal one (invariant 3).
        unsafe { self.field.as_ref() }
    }
}

impl<'a> DocumentRef<'a> {
    #[inline(always)]
    fn bytes(self, span: Span) -> &'a [u8] {
        match span.range() {
            // SAFETY: spans were made from this input (invariant 4).
            Some(range) => unsafe { self.0.input.get_unchecked(range) },
            None => self.outlier_bytes(span),
        }
    }

    #[cold]
    fn outlier_bytes(self, span: Span) -> &'a [u8] {
        span.bytes(&self.0.input, &self.0.outliers)
    }

    /// # Safety
    ///
    /// The span was stored in a string field of this document.
    #[inline(always)]
    unsafe fn text(self, span: Span) -> View<'a> {
        if span.range().is_none()
            && let Outlier::Repaired(repaired) = span.outlier(&self.0.outliers)
        {
            return View::Repaired(repaired);
        }
        // SAFETY: the parser validated every string that it did not repair (invariant 4).
        View::Text(unsafe { str::from_utf8_unchecked(self.bytes(span)) })
    }

    /// # Safety
    ///
    /// The word is in this document and was made for `shape`. A map, which needs its field, reads as empty.
    #[inline(always)]
    unsafe fn view(self, word: &'a Word, shape: Shape) -> View<'a> {
        // SAFETY: each arm reads what the parser stores for its shape. A pointer to a record is a borrowed handle.
        unsafe {
            match shape {
                Shape::Bits => View::Bits(word.bits),
                Shape::Text => self.text(Span(word.bits)),
                Shape::Bytes => View::Bytes(self.bytes(Span(word.bits))),
                Shape::Message => View::Message(NonNull::from(word).cast().as_ref()),
                Shape::Bools => View::Bools(items(*word)),
                Shape::Words32 => View::Words32(items(*word)),
                Shape::Words64 => View::Words64(items(*word)),
                Shape::Texts | Shape::Blobs => View::Blobs(Blobs::Parsed(ParsedBlobs {
                    document: self,
                    spans: items(*word),
                    is_text: shape == Shape::Texts,
                })),
                Shape::Messages => View::Messages(items(*word)),
                Shape::Map => View::Map(Entries::Empty),
            }
        }
    }

    /// # Safety
    ///
    /// The word is in this document and was made for `field`.
    #[inline(always)]
    unsafe fn field(self, word: &'a Word, field: &'a TableField) -> View<'a> {
        // SAFETY: by the contract; a map is a list of pairs.
        unsafe {
            match field.shape {
                Shape::Map => View::Map(field.map_fields().map_or(Entries::Empty, |fields| {
                    Entries::Parsed(ParsedEntries { document: self, pairs: items(*word), fields })
                })),
                shape => self.view(word, shape),
            }
        }
    }
}

/// The stored fields of a record, by ascending number.
#[derive(Clone)]
pub(crate) struct RecordFields<'a> {
    record: Record<'a>,
    slotted: u64,
    /// Those that have slots.
    fields: &'a [TableField],
    listed: &'a [Listed],
}

impl<'a> Iterator for RecordFields<'a> {
    type Item = (&'a TableField, View<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // With no bit left this is 64, where there is no slot.
        let index = self.slotted.trailing_zeros() as usize;
        let slotted = self.fields.get(index);
        let (field, word) = match self.listed.split_first() {
            Some((listed, others)) if slotted.is_none_or(|field| listed.field().number < field.number) => {
                self.listed = others;
                (listed.field(), &listed.word)
            }
            _ => {
                let field = slotted?;
                self.slotted &= self.slotted - 1;
                // SAFETY: the bit of `index` was set.
                (field, unsafe { self.record.slot(index) })
            }
        };
        // SAFETY: the word is read as the field that the record itself has for it.
        Some((field, unsafe { self.record.document().field(word, field) }))
    }
}

/// A parsed list of strings or bytes.
#[derive(Clone, Copy)]
pub struct ParsedBlobs<'a> {
    document: DocumentRef<'a>,
    spans: &'a [Span],
    is_text: bool,
}

impl<'a> ParsedBlobs<'a> {
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> Option<View<'a>> {
        let span = *self.spans.get(index)?;
        // SAFETY: `is_text` says that the spans are a string field's.
        Some(if self.is_text { unsafe { self.document.text(span) } } else { View::Bytes(self.document.bytes(span)) })
    }
}

/// A parsed map, sorted by key.
#[derive(Clone, Copy)]
pub struct ParsedEntries<'a> {
    document: DocumentRef<'a>,
    pairs: &'a [Pair],
    fields: &'a [TableField; 2],
}

impl<'a> ParsedEntries<'a> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.pairs.len()
    }

    #[inline]
    pub(crate) fn key_field(self) -> &'a TableField {
        &self.fields[0]
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> Option<(View<'a>, View<'a>)> {
        let (pair, [key, value]) = (self.pairs.get(index)?, self.fields);
        // SAFETY: a pair holds the words of an entry's key and value fields.
        unsafe {
            let key = if key.shape == Shape::Text { self.document.text(Span(pair.key)) } else { View::Bits(pair.key) };
            Some((key, self.document.view(&pair.value, value.shape)))
        }
    }
}
