//! The memory of drafts and their values: small blocks, of which each thread keeps a few for reuse.
//!
//! A draft takes a block for itself and one for each string or list. Taking one from a list that no other thread
//! touches costs a fraction of a call to the allocator.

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

/// The most words that a thread keeps. Tools that watch the allocator must see every block come and go.
const MAX_KEPT: usize = if cfg!(any(miri, wiretree_asan)) { 0 } else { (256 << 10) / WORD };

/// A block that is not in use. It starts with the next one of its size.
type Spare = Option<NonNull<u8>>;

struct Spares {
    by_size: [Cell<Spare>; SIZES],
    /// How many more words may be kept.
    room: Cell<usize>,
    /// The size that last had to give up a block.
    last_evicted: Cell<usize>,
}

thread_local! {
    static SPARES: Spares = const {
        Spares { by_size: [const { Cell::new(None) }; SIZES], room: Cell::new(MAX_KEPT), last_evicted: Cell::new(0) }
    };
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
        let Some((first, room)) = self.by_size.get(words).zip(self.room.get().checked_sub(words)) else { return false };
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

    /// Blocks of sizes that the program no longer asks for must not keep out those that it does.
    #[cold]
    fn make_room(&self) {
        let sizes = (self.last_evicted.get()..SIZES).chain(0..self.last_evicted.get());
        self.last_evicted.set({ sizes }.find(|words| self.evict(*words)).unwrap_or(0));
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        (0..SIZES).for_each(|words| while self.evict(words) {});
    }
}

#[inline(always)]
fn layout(words: usize) -> Layout {
    Layout::from_size_align(words.saturating_mul(WORD), WORD).expect("the value fits in the address space")
}

/// A block of `size` bytes, aligned to a word.
#[inline(always)]
pub(super) fn allocate(size: usize) -> NonNull<u8> {
    let words = size.div_ceil(WORD);
    SPARES.try_with(|spares| spares.take(words)).ok().flatten().unwrap_or_else(|| allocate_anew(words))
}

#[inline(never)]
fn allocate_anew(words: usize) -> NonNull<u8> {
    assert!(words != 0);
    _ = SPARES.try_with(|spares| {
        if words < SIZES && spares.room.get() < words {
            spares.make_room();
        }
    });
    // SAFETY: the layout is not empty.
    NonNull::new(unsafe { alloc::alloc(layout(words)) }).unwrap_or_else(|| alloc::handle_alloc_error(layout(words)))
}

/// # Safety
///
/// The block came from this module with this size, and is not used again.
#[inline(always)]
pub(super) unsafe fn free(block: NonNull<u8>, size: usize) {
    let words = size.div_ceil(WORD);
    // SAFETY: by the contract; and that layout was valid when the block was allocated.
    unsafe {
        if SPARES.try_with(|spares| spares.keep(block, words)) != Ok(true) {
            alloc::dealloc(block.as_ptr(), Layout::from_size_align_unchecked(words * WORD, WORD));
        }
    }
}

/// A block of `new_size` bytes that starts with what `block` held.
///
/// # Safety
///
/// As for [`free`].
pub(super) unsafe fn resize(block: NonNull<u8>, size: usize, new_size: usize) -> NonNull<u8> {
    let (words, new_layout) = (size.div_ceil(WORD), layout(new_size.div_ceil(WORD).max(1)));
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
