//! The memory of drafts and their values: small blocks, which each thread keeps for reuse.
//!
//! A draft takes a block for itself and one for each string or list. Taking one from a list that no other thread
//! touches costs a fraction of a call to the allocator.
//!
//! A thread starts with little room for spare blocks, and earns more only by asking again for what it had to give back.
//! So one that builds large messages over and over keeps enough for one, and one that built just one keeps next to nothing.

#![allow(unsafe_code)]

use std::{
    alloc::{self, Layout},
    cell::Cell,
    marker::PhantomData,
    mem::ManuallyDrop,
    ops::Deref,
    ptr::NonNull,
};

use crate::engine::handle::Count;

/// Blocks are aligned to this many bytes, and their sizes are rounded up to it.
const WORD: usize = 8;

/// Blocks of fewer words than this are kept. The widest draft is one of them.
const SIZES: usize = 72;

/// The words that a thread may keep at first, and at most.
const FIRST_ROOM: usize = (32 << 10) / WORD;
const MAX_ROOM: usize = (4 << 20) / WORD;

/// Tools that watch the allocator must see every block come and go.
const KEEPS_NONE: bool = cfg!(any(miri, wiretree_asan));

/// A block that is not in use. It starts with the next one of its size.
type Spare = Option<NonNull<u8>>;

struct Spares {
    by_size: [Cell<Spare>; SIZES],
    /// How many more words may be kept. It is zero unless the thread has a live [`Cleanup`].
    room: Cell<usize>,
    /// The words that it may keep in all, or zero if it has not started.
    limit: Cell<usize>,
    /// The words that were given back for lack of room, and have not been asked for again.
    overflow: Cell<usize>,
    /// The size that last had to give up a block.
    last_evicted: Cell<usize>,
}

/// Frees the spare blocks when their thread ends. Were that up to [`Spares`], each use would have to ask whether it had.
struct Cleanup;

thread_local! {
    static SPARES: Spares = const {
        Spares { by_size: [const { Cell::new(None) }; SIZES], room: Cell::new(0), limit: Cell::new(0), overflow: Cell::new(0), last_evicted: Cell::new(0) }
    };
    static CLEANUP: Cleanup = const { Cleanup };
}

impl Spares {
    #[inline(always)]
    fn take(&self, words: usize) -> Spare {
        let first = self.by_size.get(words)?;
        let block = first.get()?;
        // SAFETY: `keep` wrote the link, and nothing else has touched the block since.
        first.set(unsafe { block.cast::<Spare>().read() });
        self.room.set(self.room.get() + words);
        Some(block)
    }

    /// Says whether there was room for the block.
    ///
    /// # Safety
    ///
    /// As for [`free`].
    #[inline(always)]
    unsafe fn keep(&self, block: NonNull<u8>, words: usize) -> bool {
        if words >= SIZES || words > self.room.get() {
            return false;
        }
        let (first, room) = (&self.by_size[words], self.room.get() - words);
        // SAFETY: the block is ours, and has at least one word.
        unsafe { block.cast::<Spare>().write(first.replace(Some(block))) };
        self.room.set(room);
        true
    }

    /// Frees a kept block, if there is one of this size, and says whether there was.
    fn evict(&self, words: usize) -> bool {
        // SAFETY: the block was allocated with that many words, and is no longer in the list.
        self.take(words).map(|block| unsafe { alloc::dealloc(block.as_ptr(), layout(words)) }).is_some()
    }

    /// Makes room for a block that has to be allocated, so that it can be kept when it is freed.
    #[inline]
    fn note_miss(&self, words: usize) {
        let (room, limit) = (self.room.get(), self.limit.get());
        if limit == 0 {
            self.start();
        } else if self.overflow.get() >= words && limit + words <= MAX_ROOM {
            self.overflow.update(|overflow| overflow - words);
            self.limit.set(limit + words);
            self.room.set(room + words);
        } else if room < words {
            self.evict_any();
        }
    }

    #[cold]
    fn start(&self) {
        match CLEANUP.try_with(|_| {}) {
            Ok(()) if !KEEPS_NONE => [&self.room, &self.limit].iter().for_each(|words| words.set(FIRST_ROOM)),
            _ => self.stop(),
        }
    }

    /// Frees all blocks, and keeps none from here on.
    fn stop(&self) {
        (0..SIZES).for_each(|words| while self.evict(words) {});
        self.room.set(0);
        self.limit.set(MAX_ROOM);
    }

    /// Blocks of sizes that the program no longer asks for must not keep out those that it does.
    #[cold]
    fn evict_any(&self) {
        let mut sizes = (self.last_evicted.get()..SIZES).chain(0..self.last_evicted.get());
        self.last_evicted.set(sizes.find(|words| self.evict(*words)).unwrap_or(0));
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        _ = SPARES.try_with(Spares::stop);
    }
}

#[inline(always)]
fn layout(words: usize) -> Layout {
    Layout::from_size_align(words.saturating_mul(WORD), WORD).expect("the value fits in the address space")
}

/// A block of `size` bytes, aligned to a word.
#[inline(always)]
pub(super) fn allocate(size: usize) -> NonNull<u8> {
    allocate_with(size, |block| block)
}

/// Lets `fill` have such a block. No call comes before `fill` if a spare one is at hand, so no registers are saved.
#[inline(always)]
pub(super) fn allocate_with<T>(size: usize, fill: impl FnOnce(NonNull<u8>) -> T) -> T {
    #[inline(never)]
    fn anew<T>(words: usize, fill: impl FnOnce(NonNull<u8>) -> T) -> T {
        fill(allocate_anew(words))
    }
    let words = words_in(size);
    match SPARES.try_with(|spares| spares.take(words)) {
        Ok(Some(block)) => fill(block),
        _ => anew(words, fill),
    }
}

#[inline(always)]
fn words_in(size: usize) -> usize {
    size.saturating_add(WORD - 1) / WORD
}

#[inline]
fn allocate_anew(words: usize) -> NonNull<u8> {
    assert!(words != 0);
    if words < SIZES {
        _ = SPARES.try_with(|spares| spares.note_miss(words));
    }
    // SAFETY: the layout is not empty.
    NonNull::new(unsafe { alloc::alloc(layout(words)) }).unwrap_or_else(|| alloc::handle_alloc_error(layout(words)))
}

/// # Safety
///
/// The block came from this module with this size, and is not used again.
#[inline(always)]
pub(super) unsafe fn free(block: NonNull<u8>, size: usize) {
    /// # Safety
    ///
    /// As for [`free`].
    #[inline(never)]
    unsafe fn give_back(block: NonNull<u8>, words: usize) {
        if words < SIZES {
            _ = SPARES.try_with(|spares| spares.overflow.update(|overflow| (overflow + words).min(MAX_ROOM)));
        }
        // SAFETY: that is the layout that it was allocated with.
        unsafe { alloc::dealloc(block.as_ptr(), Layout::from_size_align_unchecked(words * WORD, WORD)) }
    }
    // SAFETY: by the contract, which also bounds the size.
    unsafe {
        let words = size.unchecked_add(WORD - 1) / WORD;
        if SPARES.try_with(|spares| spares.keep(block, words)) != Ok(true) {
            give_back(block, words);
        }
    }
}

/// A block of `new_size` bytes that starts with what `block` held.
///
/// # Safety
///
/// As for [`free`].
pub(super) unsafe fn resize(block: NonNull<u8>, size: usize, new_size: usize) -> NonNull<u8> {
    let (words, new_layout) = (words_in(size), layout(words_in(new_size).max(1)));
    // SAFETY: by the contract; and only as much is copied as both blocks have.
    unsafe {
        if words >= SIZES {
            let resized = alloc::realloc(block.as_ptr(), layout(words), new_layout.size());
            return NonNull::new(resized).unwrap_or_else(|| alloc::handle_alloc_error(new_layout));
        }
        let resized = allocate(new_size);
        resized.copy_from_nonoverlapping(block, size.min(new_size));
        free(block, size);
        resized
    }
}

/// Like an `Arc`, in a block. It has no weak count, so asking whether it is shared is a plain load.
#[repr(transparent)]
pub(super) struct Counted<T>(NonNull<(Count, T)>, PhantomData<T>);

// SAFETY: as for an `Arc`.
unsafe impl<T: Send + Sync> Send for Counted<T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Sync for Counted<T> {}

impl<T> Counted<T> {
    pub(super) const SIZE: usize = size_of::<(Count, T)>();

    #[inline]
    pub(super) fn new(value: T) -> Self {
        const { assert!(align_of::<T>() <= WORD) };
        let block = allocate(Self::SIZE).cast();
        // SAFETY: the block is new, and has that size.
        unsafe { block.write((Count::one(), value)) };
        Self(block, PhantomData)
    }

    #[inline(always)]
    fn count(&self) -> &Count {
        // SAFETY: the block lives while a count on it is held.
        unsafe { &(*self.0.as_ptr()).0 }
    }

    /// The value, which is copied first if it is shared.
    #[inline(always)]
    pub(super) fn make_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        if !self.count().is_one() {
            self.unshare();
        }
        // SAFETY: with a count of one, this exclusive borrow is the only way to the value.
        unsafe { &mut (*self.0.as_ptr()).1 }
    }

    #[cold]
    fn unshare(&mut self)
    where
        T: Clone,
    {
        *self = Self::new(T::clone(self));
    }

    /// Gives up the count, and gives the value if that was the last one.
    #[inline]
    pub(super) fn into_last(self) -> Option<T> {
        let this = ManuallyDrop::new(self);
        // SAFETY: the last holder moves the value out, and frees the block.
        this.count().decrement().then(|| unsafe {
            let (_, value) = this.0.read();
            free(this.0.cast(), Self::SIZE);
            value
        })
    }

    pub(super) fn into_raw(self) -> NonNull<u8> {
        ManuallyDrop::new(self).0.cast()
    }

    /// # Safety
    ///
    /// `block` comes from [`Self::into_raw`] for the same `T`, and stands for one count.
    #[inline(always)]
    pub(super) unsafe fn from_raw(block: NonNull<u8>) -> Self {
        Self(block.cast(), PhantomData)
    }
}

impl<T> Deref for Counted<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the block lives while a count on it is held, and is written only through an exclusive borrow.
        unsafe { &(*self.0.as_ptr()).1 }
    }
}

impl<T> Clone for Counted<T> {
    #[inline]
    fn clone(&self) -> Self {
        self.count().increment();
        Self(self.0, PhantomData)
    }
}

impl<T> Drop for Counted<T> {
    #[inline]
    fn drop(&mut self) {
        drop(Self(self.0, PhantomData).into_last());
    }
}
