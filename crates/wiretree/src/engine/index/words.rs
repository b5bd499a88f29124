//! Reading the words that the parser made.

use std::{ops::Range, ptr::NonNull, str};

use super::{
    Document, Span,
    arena::items,
    document::{Outlier, SharedDocument},
};
use crate::engine::{Entries, Shape, Table, TableField, View, record::Word, view::Blobs};

/// An entry of a parsed map.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// The bits of a number, or of a span.
    pub(super) key: u64,
    pub(super) value: Word,
}

/// What a record keeps outside its slots.
pub(in crate::engine) struct Rest {
    pub(in crate::engine) span: Span,
    /// Whether the message replaced another member of its oneof while it was parsed.
    pub(in crate::engine) is_displacing: bool,
    /// A list of [`Listed`], by ascending field number.
    pub(super) listed: Option<NonNull<()>>,
    /// A list of [`Span`].
    pub(super) unknown: Option<NonNull<()>>,
}

/// A field that has no slot.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Listed {
    pub(super) field: NonNull<TableField>,
    pub(super) word: Word,
}

// SAFETY: it is part of a finished index, which is immutable.
unsafe impl Sync for Listed {}

impl Rest {
    #[inline(always)]
    pub(in crate::engine) fn listed(&self) -> &[Listed] {
        // SAFETY: the list is in the same index, and has that item type.
        self.listed.map_or(&[], |pointer| unsafe { items(Word { pointer }) })
    }

    #[inline(always)]
    pub(in crate::engine) fn unknown(&self) -> &[Span] {
        // SAFETY: as above.
        self.unknown.map_or(&[], |pointer| unsafe { items(Word { pointer }) })
    }
}

impl Listed {
    #[inline]
    pub(in crate::engine) fn field(&self) -> &TableField {
        // SAFETY: it is a field of the record's table, or an immortal one (invariant 3).
        unsafe { self.field.as_ref() }
    }

    #[inline]
    pub(in crate::engine) fn word(&self) -> &Word {
        &self.word
    }
}

impl Word {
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
    /// # Safety
    ///
    /// The word holds a span.
    #[inline(always)]
    pub(in crate::engine) unsafe fn in_word(word: Word) -> Self {
        // SAFETY: by the contract.
        Self(unsafe { word.bits })
    }

    #[inline(always)]
    pub(in crate::engine) fn to_word(self) -> Word {
        Word { bits: self.0 }
    }

    #[inline(always)]
    pub(super) fn of_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Document {
    /// The bytes of one of this document's spans.
    #[inline(always)]
    pub(in crate::engine) fn bytes(&self, span: Span) -> &[u8] {
        match span.range() {
            // SAFETY: spans were made from this input (invariant 4).
            Some(range) => unsafe { self.input.get_unchecked(range) },
            None => self.outlier_bytes(span),
        }
    }

    #[cold]
    fn outlier_bytes(&self, span: Span) -> &[u8] {
        span.bytes(&self.input, self.outliers())
    }

    /// # Safety
    ///
    /// The span was stored in a string field of this document.
    #[inline(always)]
    unsafe fn text(&self, span: Span) -> View<'_> {
        if span.is_outlier()
            && let Outlier::Repaired(repaired) = span.outlier(self.outliers())
        {
            return View::Repaired(repaired);
        }
        // SAFETY: the parser validated every string that it did not repair (invariant 4).
        View::Text(unsafe { str::from_utf8_unchecked(self.bytes(span)) })
    }

    /// # Safety
    ///
    /// The word is from this document and was made for `shape`. A map, which needs its field, reads as empty.
    #[inline(always)]
    pub(in crate::engine) unsafe fn view<'a>(&'a self, word: &'a Word, shape: Shape) -> View<'a> {
        // SAFETY: each arm reads what the parser stores for its shape.
        unsafe {
            match shape {
                Shape::Bits => View::Bits(word.bits),
                Shape::Text => self.text(Span(word.bits)),
                Shape::Bytes => View::Bytes(self.bytes(Span(word.bits))),
                Shape::Message => View::Message(word.as_value()),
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
    /// The word is from this document, and was made for a list of `T`.
    #[inline(always)]
    pub(in crate::engine) unsafe fn items<T>(&self, word: Word) -> &[T] {
        // SAFETY: by the contract.
        unsafe { items(word) }
    }

    /// # Safety
    ///
    /// The word is from this document and was made for `field`, which is a map.
    #[inline(always)]
    pub(in crate::engine) unsafe fn entries<'a>(&'a self, word: Word, field: &'a TableField) -> ParsedEntries<'a> {
        let fields = field.map_fields().expect("tables are checked");
        // SAFETY: a map is a list of pairs.
        ParsedEntries { document: self, pairs: unsafe { items(word) }, fields }
    }
}

/// A parsed list of strings or bytes.
#[derive(Clone, Copy)]
pub struct ParsedBlobs<'a> {
    document: &'a Document,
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

    #[inline(always)]
    pub(in crate::engine) fn iter(self) -> impl Iterator<Item = ParsedBlob<'a>> {
        let input = &self.document.input[..];
        self.spans.iter().map(move |span| ParsedBlob { document: self.document, input, span: *span })
    }
}

/// A parsed string or bytes value.
#[derive(Clone, Copy)]
pub(in crate::engine) struct ParsedBlob<'a> {
    document: &'a Document,
    input: &'a [u8],
    span: Span,
}

impl<'a> ParsedBlob<'a> {
    /// # Safety
    ///
    /// The word is a span of `document`.
    #[inline(always)]
    pub(in crate::engine) unsafe fn new(document: &'a Document, word: Word) -> Self {
        // SAFETY: by the contract.
        Self { document, input: &document.input, span: unsafe { Span::in_word(word) } }
    }

    #[inline(always)]
    pub(in crate::engine) fn is_empty(self) -> bool {
        self.span.range().is_some_and(|range| range.end - range.start == 0)
    }

    #[inline(always)]
    pub(in crate::engine) fn bytes(self) -> &'a [u8] {
        self.document.bytes(self.span)
    }

    /// Its length, if it is no longer than `N`, and as many bytes of the input from its start on, if there are that many.
    #[inline(always)]
    pub(in crate::engine) fn as_block<const N: usize>(self) -> Option<(&'a [u8; N], usize)> {
        let Range { start, end } = self.span.range()?;
        // SAFETY: the block ends within the input.
        (end - start <= N && start + N <= self.input.len())
            .then(|| (unsafe { &*self.input.as_ptr().add(start).cast() }, end - start))
    }
}

/// A parsed map, sorted by key.
#[derive(Clone, Copy)]
pub struct ParsedEntries<'a> {
    document: &'a Document,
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

    pub(in crate::engine) fn document(self) -> &'a Document {
        self.document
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

    /// The value of `key`.
    pub(in crate::engine) fn find(self, key: View<'_>) -> Option<View<'a>> {
        Some(self.get(self.position(key)?)?.1)
    }

    /// The value of `key` where it lies, if it is a number.
    pub(in crate::engine) fn find_bits(self, key: View<'_>) -> Option<&'a u64> {
        let pair = &self.pairs[self.position(key)?];
        // SAFETY: the word was made for the shape of the value field.
        if self.fields[1].shape == Shape::Bits { Some(unsafe { &pair.value.bits }) } else { None }
    }

    #[inline(always)]
    fn position(self, key: View<'_>) -> Option<usize> {
        let kind = self.key_field().kind;
        let at = match key {
            View::Bits(bits) => self.pairs.binary_search_by_key(&kind.rank(bits), |pair| kind.rank(pair.key)),
            _ if kind.is_text() => {
                self.pairs.binary_search_by_key(&key.bytes()?, |pair| self.document.bytes(Span(pair.key)))
            }
            _ => return None,
        };
        at.ok()
    }

    pub(in crate::engine) fn share(self) -> SharedEntries {
        SharedEntries { document: self.document.share_self(), pairs: self.pairs.into(), fields: self.fields.into() }
    }
}

/// A parsed map that keeps its document alive.
#[derive(Clone)]
pub(in crate::engine) struct SharedEntries {
    document: SharedDocument,
    pairs: NonNull<[Pair]>,
    fields: NonNull<[TableField; 2]>,
}

// SAFETY: all that it points to is immutable, and the document's count is atomic.
unsafe impl Send for SharedEntries {}
// SAFETY: as above.
unsafe impl Sync for SharedEntries {}

impl SharedEntries {
    #[inline]
    pub(in crate::engine) fn get(&self) -> ParsedEntries<'_> {
        // SAFETY: the pairs are in the document, which also keeps the schema of the fields alive.
        unsafe { ParsedEntries { document: &self.document, pairs: self.pairs.as_ref(), fields: self.fields.as_ref() } }
    }
}
