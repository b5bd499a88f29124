//! A parsed input together with its index, and the index while it is being built.

use std::{
    mem,
    ops::{Deref, Range},
    ptr::NonNull,
};

use bytes::Bytes;

use super::{
    List, OpenRecord, Run, Word,
    arena::{Arena, Chunks, words_for},
    forecast::Forecast,
};
use crate::engine::{
    ExtensionRegistry, Handle, Repaired, Table, handle::Count, record::RecordHead, schema::SharedSchema,
};

/// They are rare, and every small message has a document.
type Outliers = Option<Box<Vec<Outlier>>>;

/// It lives at the start of its own first chunk, so that a small message takes one allocation.
pub(in crate::engine) struct Document {
    pub(in crate::engine) count: Count,
    pub(super) input: Bytes,
    outliers: Outliers,
    /// Whether no message in it lacks a required field.
    is_complete: bool,
    /// What it was parsed with.
    extensions: Option<ExtensionRegistry>,
    _schema: Option<SharedSchema>,
    chunks: Chunks,
}

// SAFETY: a document is immutable but for its count, which is atomic.
unsafe impl Sync for Document {}

impl Document {
    /// # Safety
    ///
    /// The caller holds a count, and does not use the document again.
    #[inline]
    pub(in crate::engine) unsafe fn release(document: NonNull<Self>) {
        // SAFETY: by the contract.
        unsafe {
            if document.as_ref().count.decrement() {
                Self::free(document);
            }
        }
    }

    /// # Safety
    ///
    /// Nobody holds a count on it any more.
    #[inline(never)]
    unsafe fn free(document: NonNull<Self>) {
        // SAFETY: the chunks are taken out of the document, which lies in one of them, and are freed after it is dropped.
        unsafe {
            let _chunks = mem::take(&mut (*document.as_ptr()).chunks);
            document.drop_in_place();
        }
    }

    pub(super) fn share_self(&self) -> SharedDocument {
        self.count.increment();
        SharedDocument(self.into())
    }

    #[inline(always)]
    pub(in crate::engine) fn input(&self) -> &Bytes {
        &self.input
    }

    pub(super) fn outliers(&self) -> &[Outlier] {
        self.outliers.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether it is known that no required field is missing.
    #[inline(always)]
    pub(in crate::engine) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The registry that it was parsed with.
    pub(in crate::engine) fn extensions(&self) -> Option<&ExtensionRegistry> {
        self.extensions.as_ref()
    }

    /// Where `bytes` lie in the input, if they do.
    pub(in crate::engine) fn locate(&self, bytes: &[u8]) -> Option<Range<usize>> {
        let start = bytes.as_ptr().addr().checked_sub(self.input.as_ptr().addr())?;
        (start <= self.input.len() && bytes.len() <= self.input.len() - start).then(|| start..start + bytes.len())
    }

    /// An owner of `bytes`, if the input holds them.
    pub(in crate::engine) fn slice(&self, bytes: &[u8]) -> Option<Bytes> {
        self.locate(bytes).map(|range| self.input.slice(range))
    }

    /// An owner of `bytes`. They are copied only if the input does not hold them, or they are small beside it.
    pub(in crate::engine) fn share(&self, bytes: &[u8]) -> Bytes {
        match self.locate(bytes).filter(|_| bytes.len() >= self.small_limit(bytes.len())) {
            Some(range) => self.input.slice(range),
            None => Bytes::copy_from_slice(bytes),
        }
    }

    /// A shorter input is not worth letting go of.
    pub(in crate::engine) const MIN_INPUT: usize = 512;

    /// The size below which what is left of a part of `part_len` bytes is small beside this document, and so is better
    /// copied than left to keep all of it alive. A bulky part is small only once it has lost most of its own bytes.
    pub(in crate::engine) fn small_limit(&self, part_len: usize) -> usize {
        const BULKY: usize = 128 << 10;
        if self.input.len() < Self::MIN_INPUT { 0 } else { (self.input.len() / 4).min(BULKY.max(part_len / 4)) }
    }

    /// The bytes that it takes beside its input.
    pub(in crate::engine) fn index_size(&self) -> usize {
        let size = |outlier: &Outlier| match outlier {
            Outlier::Long(_) => 0,
            Outlier::Repaired(repaired) => size_of::<Repaired>() + repaired.bytes().len() + repaired.text().len(),
            Outlier::Made(bytes) => bytes.len(),
        };
        self.chunks.size() + size_of_val(self.outliers()) + self.outliers().iter().map(size).sum::<usize>()
    }
}

/// Holds a count on a document.
pub(super) struct SharedDocument(NonNull<Document>);

impl Deref for SharedDocument {
    type Target = Document;

    #[inline(always)]
    fn deref(&self) -> &Document {
        // SAFETY: the count keeps it alive.
        unsafe { self.0.as_ref() }
    }
}

impl Clone for SharedDocument {
    fn clone(&self) -> Self {
        self.share_self()
    }
}

impl Drop for SharedDocument {
    fn drop(&mut self) {
        // SAFETY: this gives up the count that `share_self` took.
        unsafe { Document::release(self.0) }
    }
}

/// A piece of the input in one word: 40 bits of offset and 24 of length, or else the position of an [`Outlier`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) struct Span(pub(super) u64);

/// What does not fit in a [`Span`].
pub(super) enum Outlier {
    Long(Range<usize>),
    Repaired(Box<Repaired>),
    /// Bytes that the input does not hold in this form.
    Made(Box<[u8]>),
}

impl Span {
    /// The largest input that spans can address.
    pub(super) const MAX_INPUT: u64 = (1 << 40) - 1;

    /// In place of the bytes of a message that came in several pieces, or in part.
    pub(in crate::engine) const NONE: Self = Self(u64::MAX);

    const OUTLIER: u64 = (1 << 24) - 1;

    /// For a length that is known to be short.
    #[inline(always)]
    pub(super) fn short(start: usize, len: usize) -> Self {
        debug_assert!((len as u64) < Self::OUTLIER);
        Self((start as u64) << 24 | len as u64)
    }

    #[inline(always)]
    pub(super) fn range(self) -> Option<Range<usize>> {
        let (start, len) = ((self.0 >> 24) as usize, self.0 & Self::OUTLIER);
        (len != Self::OUTLIER).then(|| start..start + len as usize)
    }

    /// The length of a span that has a range.
    #[inline(always)]
    pub(super) fn short_len(self) -> usize {
        (self.0 & Self::OUTLIER) as usize
    }

    #[inline(always)]
    pub(in crate::engine) fn is_outlier(self) -> bool {
        self.range().is_none()
    }

    /// The outlier of a span that has no range.
    pub(super) fn outlier(self, outliers: &[Outlier]) -> &Outlier {
        &outliers[(self.0 >> 24) as usize]
    }

    #[inline]
    pub(super) fn bytes<'a>(self, input: &'a [u8], outliers: &'a [Outlier]) -> &'a [u8] {
        match self.range() {
            Some(range) => &input[range],
            None => match self.outlier(outliers) {
                Outlier::Long(range) => &input[range.clone()],
                Outlier::Repaired(repaired) => repaired.bytes(),
                Outlier::Made(bytes) => bytes,
            },
        }
    }
}

/// An index while it is being built. Its records and runs must not outlive it.
pub(super) struct OpenIndex {
    pub(super) arena: Arena,
    pub(super) document: NonNull<Document>,
    outliers: Outliers,
    /// A flat type needs none.
    forecast: Option<Forecast>,
}

/// The words of a document and its outermost records.
#[inline(always)]
fn root_words(table: &Table, roots: usize) -> usize {
    words_for::<Document>(1) + roots * (words_for::<RecordHead>(1) + table.slot_count())
}

impl OpenIndex {
    /// For an input that is so many messages of one type.
    #[inline(always)]
    pub(super) fn new(table: &Table, roots: usize, input_len: usize) -> Self {
        let forecast = (!table.is_flat()).then(|| Forecast::of(table));
        let expected = forecast.map_or(0, |forecast| forecast.words(input_len));
        let (arena, document) = Arena::new(expected.saturating_add(root_words(table, roots)), words_for::<Document>(1));
        Self { arena, document: document.cast(), outliers: None, forecast }
    }

    /// Whether the input before `offset` has paid for the index so far.
    ///
    /// If not, records get no slots, which keeps any index within 64 times its input.
    #[inline(always)]
    pub(super) fn affords_slots(&self, offset: usize) -> bool {
        offset >= self.arena.price
    }

    #[inline]
    pub(super) fn span(&mut self, range: Range<usize>) -> Span {
        if (range.len() as u64) < Span::OUTLIER {
            Span::short(range.start, range.len())
        } else {
            self.outlier(Outlier::Long(range))
        }
    }

    /// A span for a string that is not UTF-8.
    pub(super) fn repaired_span(&mut self, bytes: &[u8]) -> Span {
        let repaired = Box::new(Repaired::new(bytes));
        self.arena.charge(words_for::<Repaired>(1) + words_for::<u8>(bytes.len() + repaired.text().len()));
        self.outlier(Outlier::Repaired(repaired))
    }

    pub(super) fn made_span(&mut self, bytes: Vec<u8>) -> Span {
        self.arena.charge(words_for::<u8>(bytes.len()));
        self.outlier(Outlier::Made(bytes.into()))
    }

    fn outlier(&mut self, outlier: Outlier) -> Span {
        // Twice its size, since the vector grows by doubling.
        self.arena.charge(words_for::<Outlier>(2));
        let outliers = self.outliers.get_or_insert_default();
        outliers.push(outlier);
        Span((outliers.len() as u64 - 1) << 24 | Span::OUTLIER)
    }

    #[inline]
    pub(super) fn bytes<'a>(&'a self, input: &'a [u8], span: Span) -> &'a [u8] {
        span.bytes(input, self.outliers.as_deref().map_or(&[], Vec::as_slice))
    }

    #[inline(always)]
    pub(super) fn run<'a, T: Copy>(&mut self, capacity: usize) -> Run<'a, T> {
        self.arena.run(capacity)
    }

    /// A run of exactly these items.
    #[inline(always)]
    pub(super) fn list<'a, T: Copy>(&mut self, items: &[T]) -> Run<'a, T> {
        let mut run = self.run(items.len());
        run.fill(items.iter().copied());
        run
    }

    /// A run, if it fits in the current chunk.
    #[inline(always)]
    pub(super) fn run_in_room<'a, T: Copy>(&mut self, capacity: usize) -> Option<Run<'a, T>> {
        self.arena.run_in_room(capacity)
    }

    /// A run over the rest of the chunk, for a list whose elements allocate nothing. It is to be closed.
    #[inline(always)]
    pub(super) fn greedy_run<'a, T: Copy>(&mut self) -> Run<'a, T> {
        self.arena.greedy_run()
    }

    /// Finishes a run, and takes back its spare room.
    #[inline(always)]
    pub(super) fn close<T: Copy>(&mut self, mut run: Run<'_, T>) -> List {
        self.arena.trim(&mut run);
        run.finish()
    }

    /// The list `earlier`, if there is one, with `items` appended.
    ///
    /// # Safety
    ///
    /// `earlier` is a list of `T` in this index, and is not used again.
    #[inline]
    pub(super) unsafe fn append<'a, T: Copy>(&mut self, earlier: Option<Word>, items: &[T]) -> Run<'a, T> {
        let Some(earlier) = earlier else { return self.list(items) };
        // SAFETY: by the contract.
        let mut run = unsafe { Run::reopen(earlier) };
        self.arena.reserve(&mut run, items.len());
        run.fill(items.iter().copied());
        run
    }

    #[inline(always)]
    pub(super) fn push<T: Copy>(&mut self, run: &mut Run<'_, T>, item: T) {
        run.push(&mut self.arena, item);
    }

    /// Joins the index with its input, and gives the handle to `root`. The index is counted once for each of its `roots`.
    ///
    /// # Safety
    ///
    /// `root` is a record of this index, all of whose spans were made from `input`. Neither the index nor
    /// any run is used again, and a record only to become the handle of another root.
    #[inline(always)]
    pub(super) unsafe fn finish(
        &mut self,
        root: OpenRecord<'_>,
        roots: usize,
        input: Bytes,
        is_complete: bool,
        extensions: Option<ExtensionRegistry>,
    ) -> Handle {
        if let Some(forecast) = self.forecast {
            forecast.learn(input.len(), self.arena.used() - root_words(root.table(), roots));
        }
        let document = Document {
            count: Count::new(roots),
            input,
            outliers: self.outliers.take(),
            is_complete,
            extensions,
            _schema: root.table().home().keep_alive(),
            chunks: mem::take(&mut self.arena.chunks),
        };
        // SAFETY: the place was set aside in `new`, and every record of the index already points to it.
        unsafe { self.document.write(document) };
        Handle(root.head())
    }
}
