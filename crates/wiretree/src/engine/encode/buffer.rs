//! Wire bytes under construction, and the encoding of single fields.

use crate::{
    engine::{Encoding, TableField},
    wire::varint::{self, Encoded},
};

/// Most small messages fit.
const INLINE: usize = 79;

/// A growing run of bytes. Its spare room is initialised, so a varint is written as one whole word.
#[derive(Clone)]
pub(crate) struct Buffer {
    len: usize,
    store: Store,
}

#[derive(Clone)]
enum Store {
    Inline([u8; INLINE]),
    Heap(Vec<u8>),
}

impl Default for Buffer {
    #[inline(always)]
    fn default() -> Self {
        Self { len: 0, store: Store::Inline([0; INLINE]) }
    }
}

impl Buffer {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn store(&self) -> &[u8] {
        match &self.store {
            Store::Inline(bytes) => bytes,
            Store::Heap(bytes) => bytes,
        }
    }

    #[inline(always)]
    fn store_mut(&mut self) -> &mut [u8] {
        match &mut self.store {
            Store::Inline(bytes) => bytes,
            Store::Heap(bytes) => bytes,
        }
    }

    pub(super) fn capacity(&self) -> usize {
        self.store().len()
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[u8] {
        &self.store()[..self.len]
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The `len` bytes after those written.
    #[inline(always)]
    fn room(&mut self, len: usize) -> &mut [u8] {
        let (start, end) = (self.len, self.len + len);
        if end > self.store().len() {
            self.grow(end);
        }
        &mut self.store_mut()[start..end]
    }

    #[inline(never)]
    fn grow(&mut self, needed: usize) {
        let capacity = needed.max(2 * self.store().len()).max(256);
        match &mut self.store {
            Store::Heap(bytes) => bytes.resize(capacity, 0),
            Store::Inline(inline) => {
                let mut bytes = Vec::with_capacity(capacity);
                bytes.extend_from_slice(inline);
                bytes.resize(capacity, 0);
                self.store = Store::Heap(bytes);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn copy(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }

    #[inline(always)]
    fn word(&mut self, encoded: Encoded) {
        self.room(8).copy_from_slice(&encoded.word.to_le_bytes());
        self.len += encoded.len;
    }

    #[inline(always)]
    fn two_words(&mut self, first: Encoded, second: Encoded) {
        // The first is a tag, which has at most five bytes. The mask says so to the compiler.
        let (room, at) = (self.room(15), first.len & 7);
        room[..8].copy_from_slice(&first.word.to_le_bytes());
        room[at..at + 8].copy_from_slice(&second.word.to_le_bytes());
        self.len += at + second.len;
    }

    #[inline(always)]
    pub(super) fn varint(&mut self, value: u64) {
        if let Some(encoded) = Encoded::checked(value) { self.word(encoded) } else { self.long_varint(value) }
    }

    #[inline(never)]
    fn long_varint(&mut self, value: u64) {
        self.word(Encoded { word: varint::scatter(value) | varint::CONTINUATIONS, len: 8 });
        self.word(Encoded::new(value >> 56));
    }

    #[inline(always)]
    fn tagged_varint(&mut self, field: &TableField, value: u64) {
        if let Some(encoded) = Encoded::checked(value) {
            self.two_words(field.tag, encoded);
        } else {
            self.word(field.tag);
            self.long_varint(value);
        }
    }

    /// A number with its tag.
    #[inline(always)]
    pub(crate) fn number(&mut self, field: &TableField, bits: u64) {
        match field.kind {
            Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32 => {
                self.two_words(field.tag, Encoded { word: bits, len: 4 })
            }
            Encoding::Double | Encoding::Fixed64 | Encoding::Sfixed64 => {
                self.two_words(field.tag, Encoded { word: bits, len: 8 })
            }
            kind => self.tagged_varint(field, kind.varint_of_bits(bits)),
        }
    }

    /// The tag and length that go before `len` bytes.
    #[inline(always)]
    pub(crate) fn header(&mut self, field: &TableField, len: usize) {
        self.tagged_varint(field, len as u64);
    }

    /// The tag, and one byte for a length that is not yet known. Gives that byte's position.
    #[inline(always)]
    pub(crate) fn open(&mut self, tag: Encoded) -> usize {
        self.two_words(tag, Encoded { word: 0, len: 1 });
        self.len - 1
    }

    /// Fills in the length at `at`, and moves all after it if one byte is not enough.
    #[inline(always)]
    pub(crate) fn close(&mut self, at: usize) {
        match self.len - at - 1 {
            len @ ..0x80 => self.set(at, len as u8),
            len => self.widen(at, Encoded::new(len as u64)),
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, byte: u8) {
        self.store_mut()[at] = byte;
    }

    #[inline(never)]
    fn widen(&mut self, at: usize, length: Encoded) {
        let end = self.len;
        self.room(length.len - 1);
        self.len += length.len - 1;
        let store = self.store_mut();
        store.copy_within(at + 1..end, at + length.len);
        store[at..at + length.len].copy_from_slice(&length.word.to_le_bytes()[..length.len]);
    }

    /// The body of a packed list.
    #[inline(always)]
    pub(crate) fn packed(&mut self, kind: Encoding, items: impl Iterator<Item = u64>) {
        match kind {
            Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32 => {
                items.for_each(|word| self.word(Encoded { word, len: 4 }))
            }
            Encoding::Double | Encoding::Fixed64 | Encoding::Sfixed64 => {
                items.for_each(|word| self.word(Encoded { word, len: 8 }))
            }
            Encoding::Int32 | Encoding::Enum => {
                items.for_each(|bits| self.varint(Encoding::Int32.varint_of_bits(bits)))
            }
            Encoding::Sint32 | Encoding::Sint64 => items.for_each(|bits| self.varint(kind.varint_of_bits(bits))),
            _ => items.for_each(|bits| self.varint(bits)),
        }
    }
}
