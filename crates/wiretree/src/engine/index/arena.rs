//! The memory of an index: chunks that never move, and lists that grow inside them.

use std::{
    alloc::{self, Layout},
    marker::PhantomData,
    mem::MaybeUninit,
    ptr::NonNull,
    slice,
};

use super::Word;

const WORD: usize = size_of::<Word>();

/// Chunks stop growing at this many words, which bounds what the last one wastes.
const MAX_CHUNK: usize = 4096;

/// A request for more words gets a chunk of its own, which bounds what any other wastes.
const LARGE: usize = MAX_CHUNK / 16;

/// What a byte of input pays for, and what any input may take besides. Real data is far from these.
const WORDS_PER_BYTE: usize = 5;
const FREE_WORDS: usize = 1024;

/// The start of every chunk.
#[repr(C, align(8))]
struct Chunk {
    next: Option<NonNull<Chunk>>,
    /// In bytes, with this head.
    size: usize,
}

impl Chunk {
    /// A chunk, and the words after its head.
    #[inline(always)]
    fn allocate(words: usize, next: Option<NonNull<Self>>) -> (NonNull<Self>, NonNull<Word>) {
        let layout = words.checked_add(words_for::<Self>(1)).and_then(|words| Layout::array::<Word>(words).ok());
        let layout = layout.expect("the index fits in the address space");
        // SAFETY: the layout is not empty, and has room for a `Chunk` and then the words.
        unsafe {
            let chunk = NonNull::new(alloc::alloc(layout).cast::<Self>());
            let chunk = chunk.unwrap_or_else(|| alloc::handle_alloc_error(layout));
            chunk.write(Self { next, size: layout.size() });
            let start = chunk.add(1).cast();
            sanitizer::poison(start, words);
            (chunk, start)
        }
    }
}

/// Owns a chain of chunks.
#[derive(Default)]
pub(super) struct Chunks(Option<NonNull<Chunk>>);

impl Chunks {
    fn add(&mut self, words: usize) -> NonNull<Word> {
        let (chunk, start) = Chunk::allocate(words, self.0);
        self.0 = Some(chunk);
        start
    }

    /// The bytes in all chunks.
    pub(super) fn size(&self) -> usize {
        // SAFETY: each chunk in the chain starts with its head.
        let read = |chunk: NonNull<Chunk>| unsafe { chunk.read() };
        std::iter::successors(self.0.map(read), |chunk| chunk.next.map(read)).map(|chunk| chunk.size).sum()
    }
}

impl Drop for Chunks {
    #[inline]
    fn drop(&mut self) {
        while let Some(chunk) = self.0 {
            // SAFETY: each chunk is in the chain once, and was allocated with the size that it holds.
            unsafe {
                let Chunk { next, size } = chunk.read();
                alloc::dealloc(chunk.as_ptr().cast(), Layout::from_size_align_unchecked(size, WORD));
                self.0 = next;
            }
        }
    }
}

/// A bump allocator of words.
pub(super) struct Arena {
    next: NonNull<Word>,
    /// The address where the current chunk ends.
    end: usize,
    /// The words in all chunks.
    total: usize,
    /// The words that it is expected to need in all.
    expected: usize,
    /// How much input pays for all chunks before the newest.
    pub(super) price: usize,
    pub(super) chunks: Chunks,
}

#[inline(always)]
pub(super) const fn words_for<T>(count: usize) -> usize {
    const { assert!(align_of::<T>() <= WORD) };
    size_of::<T>().saturating_mul(count).div_ceil(WORD)
}

impl Arena {
    /// An arena, and its first `taken` words.
    ///
    /// Nothing here takes the arena's address, so it is written straight to where it will live. A copy would load in wide
    /// pieces what was just stored in narrow ones, and wait for those stores.
    #[inline(always)]
    pub(super) fn new(expected: usize, taken: usize) -> (Self, NonNull<Word>) {
        let words = expected.min(MAX_CHUNK).max(taken);
        let (chunk, start) = Chunk::allocate(words, None);
        sanitizer::unpoison(start, taken);
        // SAFETY: the chunk has at least that many words.
        let (next, end) = (unsafe { start.add(taken) }, start.addr().get() + words * WORD);
        (Self { next, end, total: words, expected, price: 0, chunks: Chunks(Some(chunk)) }, start)
    }

    /// The words that were given out, or passed over at the end of a chunk.
    #[inline(always)]
    pub(super) fn used(&self) -> usize {
        self.total - self.left()
    }

    #[inline(always)]
    fn left(&self) -> usize {
        (self.end - self.next.addr().get()) / WORD
    }

    #[inline(always)]
    pub(super) fn alloc(&mut self, words: usize) -> NonNull<Word> {
        let start = self.next;
        // No address is so high that a chunk more would overflow 64 bits.
        if words > MAX_CHUNK || start.addr().get() as u64 + (words * WORD) as u64 > self.end as u64 {
            return self.alloc_in_new_chunk(words);
        }
        // SAFETY: the chunk has that many words left.
        self.next = unsafe { start.add(words) };
        sanitizer::unpoison(start, words);
        start
    }

    #[cold]
    #[inline(never)]
    fn alloc_in_new_chunk(&mut self, words: usize) -> NonNull<Word> {
        if words > LARGE {
            self.charge(words);
            let start = self.chunks.add(words);
            sanitizer::unpoison(start, words);
            return start;
        }
        self.charge(0);
        // What is still expected; or, past that, enough that the number of small chunks is only logarithmic.
        let wanted = self.expected.checked_sub(self.total).filter(|left| *left > 0).unwrap_or(self.total / 2);
        let size = wanted.clamp(words, MAX_CHUNK);
        self.next = self.chunks.add(size);
        self.end = self.next.addr().get() + size * WORD;
        self.total += size;
        self.alloc(words)
    }

    /// Counts memory that the index holds outside its shared chunks.
    pub(super) fn charge(&mut self, words: usize) {
        self.total += words;
        self.price = self.total.saturating_sub(FREE_WORDS).div_ceil(WORDS_PER_BYTE);
    }

    /// A run, if it fits in the current chunk.
    #[inline(always)]
    pub(super) fn run_in_room<'a, T: Copy>(&mut self, capacity: usize) -> Option<Run<'a, T>> {
        (words_for::<T>(capacity) < self.left()).then(|| self.run(capacity))
    }

    #[inline(always)]
    pub(super) fn run<'a, T: Copy>(&mut self, capacity: usize) -> Run<'a, T> {
        let head = self.alloc(1 + words_for::<T>(capacity)).cast();
        Run { head, len: 0, capacity, items: PhantomData }
    }

    /// A run over the rest of the chunk, for a list whose elements allocate nothing. It is to be trimmed.
    #[inline(always)]
    pub(super) fn greedy_run<'a, T: Copy>(&mut self) -> Run<'a, T> {
        self.run(self.left().saturating_sub(1).max(1) * WORD / size_of::<T>())
    }

    /// Takes back the unused end of a run, if nothing was allocated after it.
    #[inline(always)]
    pub(super) fn trim<T: Copy>(&mut self, run: &mut Run<'_, T>) {
        let (used, held) = (words_for::<T>(run.len), words_for::<T>(run.capacity));
        // SAFETY: the run's allocation has `held` words after its head. If it ends at `next` it lies in this chunk,
        // since every chunk starts with a header and `next` is past that.
        unsafe {
            let items = run.items().cast::<Word>();
            if items.add(held) == self.next {
                self.next = items.add(used);
                sanitizer::poison(self.next, held - used);
            }
        }
        run.capacity = run.len;
    }

    #[inline(always)]
    pub(super) fn reserve<T: Copy>(&mut self, run: &mut Run<'_, T>, additional: usize) {
        if additional > run.capacity - run.len {
            let capacity = run.len.saturating_add(additional).max(run.capacity + run.capacity / 2).next_power_of_two();
            (run.head, run.capacity) = (self.relocate(run.as_slice(), capacity), capacity);
        }
    }

    #[cold]
    #[inline(never)]
    fn relocate<T: Copy>(&mut self, items: &[T], capacity: usize) -> NonNull<ListHead> {
        let grown = self.run::<T>(capacity);
        // SAFETY: the new run is a separate allocation, with room for at least as many items.
        unsafe { grown.items().copy_from_nonoverlapping(NonNull::from(items).cast(), items.len()) };
        grown.head
    }
}

/// Tells AddressSanitizer which words of a chunk are free, so that it sees an overrun inside one.
mod sanitizer {
    use super::{NonNull, Word};

    #[cfg(wiretree_asan)]
    unsafe extern "C" {
        safe fn __asan_poison_memory_region(start: NonNull<Word>, size: usize);
        safe fn __asan_unpoison_memory_region(start: NonNull<Word>, size: usize);
    }

    #[inline(always)]
    pub(super) fn poison(_start: NonNull<Word>, _words: usize) {
        #[cfg(wiretree_asan)]
        __asan_poison_memory_region(_start, _words * super::WORD);
    }

    #[inline(always)]
    pub(super) fn unpoison(_start: NonNull<Word>, _words: usize) {
        #[cfg(wiretree_asan)]
        __asan_unpoison_memory_region(_start, _words * super::WORD);
    }

    #[cfg(all(test, wiretree_asan))]
    #[test]
    fn only_allocated_words_can_be_touched() {
        unsafe extern "C" {
            safe fn __asan_address_is_poisoned(address: *const Word) -> i32;
        }
        let (mut arena, _) = super::Arena::new(32, 0);
        let mut run = arena.greedy_run::<u64>();
        run.push(&mut arena, 7);
        arena.trim(&mut run);
        let item = run.items().cast::<Word>().as_ptr();
        assert_eq!([item, item.wrapping_add(1)].map(|word| __asan_address_is_poisoned(word)), [0, 1]);
    }
}

/// The word before the items of a list: its length, above a byte that tells its capacity.
///
/// Most lists have no room to spare. One that has grown has room for a power of two, so the byte is a number of bits.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct ListHead(u64);

impl ListHead {
    #[inline(always)]
    fn new(len: usize, capacity: usize) -> Self {
        let bits = if capacity == len { 0 } else { capacity.ilog2() + 1 };
        Self((len as u64) << 8 | u64::from(bits))
    }

    #[inline(always)]
    fn len(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// No more than it was given.
    fn capacity(self) -> usize {
        self.len().max(((1u64 << (self.0 as u8)) >> 1) as usize)
    }
}

/// A finished list. Unlike a word, it is returned in a register.
#[derive(Clone, Copy)]
pub(super) struct List(NonNull<ListHead>);

impl From<List> for Word {
    #[inline(always)]
    fn from(list: List) -> Self {
        Self { pointer: list.0.cast() }
    }
}

/// A list in the index while it is being filled. Its length stays in a register until [`Run::finish`].
pub(super) struct Run<'a, T> {
    head: NonNull<ListHead>,
    len: usize,
    capacity: usize,
    items: PhantomData<&'a mut [T]>,
}

impl<T: Copy> Run<'_, T> {
    /// # Safety
    ///
    /// `word` comes from `finish` on a run of `T` whose index is still being built, and no other run of it is open.
    #[inline]
    pub(super) unsafe fn reopen(word: Word) -> Self {
        // SAFETY: by the contract, the word points to a written head.
        unsafe {
            let head = word.pointer.cast::<ListHead>();
            Self { head, len: head.read().len(), capacity: head.read().capacity(), items: PhantomData }
        }
    }

    #[inline(always)]
    fn items(&self) -> NonNull<T> {
        // SAFETY: the items follow the head in one allocation.
        unsafe { self.head.add(1).cast() }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        // SAFETY: the first `len` items are written.
        unsafe { slice::from_raw_parts(self.items().as_ptr(), self.len) }
    }

    #[inline(always)]
    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as above, and a run is the only way to its items.
        unsafe { slice::from_raw_parts_mut(self.items().as_ptr(), self.len) }
    }

    /// Appends as many items as there is room for.
    #[inline(always)]
    pub(super) fn fill(&mut self, items: impl Iterator<Item = T>) {
        // SAFETY: this is the rest of the run's allocation.
        let spare: &mut [MaybeUninit<T>] =
            unsafe { slice::from_raw_parts_mut(self.items().add(self.len).cast().as_ptr(), self.capacity - self.len) };
        for (place, item) in spare.iter_mut().zip(items) {
            place.write(item);
            self.len += 1;
        }
    }

    /// Appends the first `count` of `items`, or all if there are fewer. Storing all takes no loop.
    ///
    /// # Panics
    ///
    /// If there is no room for all.
    #[inline(always)]
    pub(super) fn push_some<const N: usize>(&mut self, items: [T; N], count: usize) {
        assert!(self.len + N <= self.capacity);
        // SAFETY: there is room.
        unsafe { self.items().add(self.len).cast().write(items) };
        self.len += count.min(N);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, arena: &mut Arena, item: T) {
        arena.reserve(self, 1);
        // SAFETY: there is room for one more.
        unsafe { self.items().add(self.len).write(item) };
        self.len += 1;
    }

    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub(super) fn finish(self) -> List {
        // SAFETY: the head is this run's own.
        unsafe { self.head.write(ListHead::new(self.len, self.capacity)) };
        List(self.head)
    }
}

/// The items of a finished list.
///
/// # Safety
///
/// `word` comes from [`Run::finish`] on a run of `T`, or of a type with the same layout, that stays as it is for `'a`.
#[inline(always)]
pub(super) unsafe fn items<'a, T>(word: Word) -> &'a [T] {
    // SAFETY: by the contract, the word points to a head that is followed by `len` written items.
    unsafe {
        let head = word.pointer.cast::<ListHead>();
        slice::from_raw_parts(head.add(1).cast().as_ptr(), head.read().len())
    }
}
