//! The lists that a draft owns. Each is one block, a [`CellHead`] and then the items, which drafts share until one of
//! them edits it.

#![allow(unsafe_code)]

use std::{
    mem::{self, ManuallyDrop, MaybeUninit},
    ops::Range,
    ptr::{self, NonNull},
    slice,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{Blob, Place, ValueCell, block, wrong_shape};
use crate::{
    engine::{Handle, Shape, View, handle::Count, view::Blobs},
    stack::Depth,
};

/// The bytes of items that a new list has room for.
const FIRST_ROOM: usize = 32;

/// A list. It knows for itself what its items are, whichever field it is put in.
#[repr(transparent)]
pub struct ListCell(NonNull<CellHead>);

// SAFETY: what a list shares is immutable or atomic, and all its items are `Send` and `Sync`.
unsafe impl Send for ListCell {}
// SAFETY: as above.
unsafe impl Sync for ListCell {}

#[repr(C, align(8))]
struct CellHead {
    count: Count,
    len: usize,
    capacity: usize,
    /// How many messages at the start are known to lack no required field. It keeps `build()` after each push cheap.
    complete: AtomicU32,
    item_type: ItemType,
    /// Whether it was emptied, which overrides the unknown entries of its field.
    was_cleared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ItemType {
    Bool,
    Word32,
    Word64,
    Blob,
    Message,
}

/// What a list holds.
///
/// # Safety
///
/// No other type has the same `TYPE`, and this one is aligned to at most a word.
pub(crate) unsafe trait ListItem: Clone + Send + Sync {
    const TYPE: ItemType;

    fn from_cell(cell: ValueCell) -> Self;
}

macro_rules! items {
    ($($ty:ty: $variant:ident = |$cell:ident| $from_cell:expr,)*) => {$(
        // SAFETY: each variant is named once below, and no type there is wider than a word.
        unsafe impl ListItem for $ty {
            const TYPE: ItemType = ItemType::$variant;

            #[inline(always)]
            fn from_cell($cell: ValueCell) -> Self {
                $from_cell
            }
        }
    )*};
}

items! {
    bool: Bool = |cell| cell.into_bits() != 0,
    u32: Word32 = |cell| cell.into_bits() as u32,
    u64: Word64 = |cell| cell.into_bits(),
    Blob: Blob = |cell| cell.into_blob(),
    Handle: Message = |cell| cell.into_message(),
}

/// Evaluates `body` with `T` as the Rust type of an [`ItemType`].
macro_rules! with_type {
    ($item_type:expr, |$T:ident| $body:expr) => {
        match $item_type {
            ItemType::Bool => with_type!(@ $T = bool, $body),
            ItemType::Word32 => with_type!(@ $T = u32, $body),
            ItemType::Word64 => with_type!(@ $T = u64, $body),
            ItemType::Blob => with_type!(@ $T = Blob, $body),
            ItemType::Message => with_type!(@ $T = Handle, $body),
        }
    };
    (@ $T:ident = $ty:ty, $body:expr) => {{
        type $T = $ty;
        $body
    }};
}

impl ItemType {
    #[inline(always)]
    pub(in crate::engine) fn of(shape: Shape) -> Self {
        match shape {
            Shape::Bools => Self::Bool,
            Shape::Words32 => Self::Word32,
            Shape::Words64 => Self::Word64,
            Shape::Texts | Shape::Blobs => Self::Blob,
            Shape::Messages => Self::Message,
            _ => wrong_shape(),
        }
    }
}

#[inline(always)]
fn block_size<T>(capacity: usize) -> usize {
    size_of::<T>().saturating_mul(capacity).saturating_add(size_of::<CellHead>())
}

/// The block. All that is unsafe about a list is here.
impl ListCell {
    #[inline]
    fn with_capacity<T: ListItem>(capacity: usize) -> Self {
        let capacity = capacity.max(FIRST_ROOM / size_of::<T>());
        block::allocate_with(block_size::<T>(capacity), move |block| {
            let (count, complete) = (Count::one(), AtomicU32::new(0));
            let head = CellHead { count, len: 0, capacity, complete, item_type: T::TYPE, was_cleared: false };
            // SAFETY: the block is new, and starts with room for the head.
            unsafe { block.cast().write(head) };
            Self(block.cast())
        })
    }

    #[inline(always)]
    fn head(&self) -> &CellHead {
        // SAFETY: the block lives while a count on it is held.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn start<T>(&self) -> NonNull<T> {
        // SAFETY: the items follow the head in one block.
        unsafe { self.0.add(1).cast() }
    }

    /// The items, or none if they are not of this type.
    #[inline(always)]
    pub(crate) fn items<T: ListItem>(&self) -> &[T] {
        let len = if self.head().item_type == T::TYPE { self.len() } else { 0 };
        // SAFETY: that many items of this type are written.
        unsafe { slice::from_raw_parts(self.start().as_ptr(), len) }
    }

    /// Makes this the only owner of a block of `T` with room for `additional` more, and gives its head and all its room.
    #[inline(always)]
    fn edit<T: ListItem>(&mut self, additional: usize) -> (&mut CellHead, &mut [MaybeUninit<T>]) {
        let head = self.head();
        if head.item_type != T::TYPE || !head.count.is_one() || additional > head.capacity - head.len {
            self.make_room::<T>(additional);
        }
        // SAFETY: with a count of one, this exclusive borrow is the only way to the block, which has that capacity.
        unsafe {
            let room = slice::from_raw_parts_mut(self.start().as_ptr(), self.head().capacity);
            (self.0.as_mut(), room)
        }
    }

    #[inline(never)]
    fn make_room<T: ListItem>(&mut self, additional: usize) {
        let CellHead { len, capacity, item_type, was_cleared, .. } = *self.head();
        if item_type != T::TYPE {
            wrong_shape();
        }
        let needed = len.saturating_add(additional);
        if self.head().count.is_one() {
            return self.set_capacity::<T>(needed.max(2 * capacity));
        }
        let mut copy = Self::with_capacity::<T>(needed);
        copy.extend_with(self.items::<T>().iter().cloned());
        let head = copy.edit::<T>(0).0;
        (*head.complete.get_mut(), head.was_cleared) = (self.head().complete.load(Relaxed), was_cleared);
        *self = copy;
    }

    fn set_capacity<T: ListItem>(&mut self, capacity: usize) {
        let head = self.edit::<T>(0).0;
        let (size, capacity) = (block_size::<T>(head.capacity), capacity.max(head.len));
        // SAFETY: the block is ours alone and has that size, and the new one has room for all the items.
        unsafe {
            self.0 = block::resize(self.0.cast(), size, block_size::<T>(capacity)).cast();
            self.0.as_mut().capacity = capacity;
        }
    }

    /// The items from `first` on, to change in place.
    #[inline(always)]
    pub(crate) fn items_mut_from<T: ListItem>(&mut self, first: usize) -> &mut [T] {
        let (head, room) = self.edit::<T>(0);
        if T::TYPE == ItemType::Message && *head.complete.get_mut() as usize > first {
            *head.complete.get_mut() = first as u32;
        }
        // SAFETY: the first `len` items are written.
        unsafe { room[first..head.len].assume_init_mut() }
    }

    #[inline(always)]
    fn push_item<T: ListItem>(&mut self, item: T) {
        let (head, room) = self.edit::<T>(1);
        // SAFETY: there is room for one more.
        unsafe { room.get_unchecked_mut(head.len) }.write(item);
        head.len += 1;
    }

    #[inline(always)]
    fn extend_with<T: ListItem>(&mut self, mut items: impl Iterator<Item = T>) {
        /// Counts in a register, and tells the head even if the iterator panics.
        struct Len<'a>(usize, &'a mut usize);

        impl Drop for Len<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                *self.1 = self.0;
            }
        }

        let expected = items.size_hint().0;
        let (head, room) = self.edit::<T>(expected);
        let mut len = Len(head.len, &mut head.len);
        for (place, item) in room[len.0..][..expected].iter_mut().zip(&mut items) {
            place.write(item);
            len.0 += 1;
        }
        drop(len);
        items.for_each(|item| self.push_item(item));
    }

    fn shorten<T: ListItem>(&mut self, len: usize) {
        if len >= self.len() {
            return;
        }
        let dropped: *mut [T] = self.items_mut_from(len);
        // SAFETY: the list is ours alone now, and no longer counts the items that are dropped.
        unsafe {
            self.0.as_mut().len = len;
            dropped.drop_in_place();
        }
        // A list that has lost most of its items gives their room back.
        if self.head().capacity > 4 * len + FIRST_ROOM {
            self.set_capacity::<T>(2 * len);
        }
    }

    /// Drops it as part of a draft at `depth`.
    #[inline(always)]
    pub(super) fn drop_at(self, depth: Depth) {
        let list = ManuallyDrop::new(self);
        if !list.head().count.decrement() {
            return;
        }
        // SAFETY: the last holder moves each item out, and frees the block.
        unsafe {
            let item_size = match list.head().item_type {
                ItemType::Message => {
                    list.items::<Handle>().iter().for_each(|message| ptr::read(message).drop_below(depth));
                    size_of::<Handle>()
                }
                ItemType::Blob => {
                    list.items::<Blob>().iter().for_each(|blob| drop(ptr::read(blob)));
                    size_of::<Blob>()
                }
                _ => list.item_size(),
            };
            block::free(list.0.cast(), size_of::<CellHead>() + item_size * list.head().capacity);
        }
    }

    #[inline(always)]
    fn item_size(&self) -> usize {
        with_type!(self.head().item_type, |T| size_of::<T>())
    }
}

impl Clone for ListCell {
    #[inline]
    fn clone(&self) -> Self {
        self.head().count.increment();
        Self(self.0)
    }
}

impl Drop for ListCell {
    fn drop(&mut self) {
        Self(self.0).drop_at(Depth::ROOT);
    }
}

/// What a list can do. Where a caller passes the list's shape, a constant lets it inline just that case.
impl ListCell {
    #[inline(always)]
    pub(crate) fn new(shape: Shape, capacity: usize) -> Self {
        with_type!(ItemType::of(shape), |T| Self::with_capacity::<T>(capacity))
    }

    #[inline]
    pub(super) fn collect<T: ListItem>(items: impl Iterator<Item = T>) -> Self {
        // With room for the element that is about to be added.
        let mut list = Self::with_capacity::<T>(items.size_hint().0 + 1);
        list.extend_with(items);
        list
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.head().len
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        match self.head().item_type {
            ItemType::Bool => View::Bools(self.items()),
            ItemType::Word32 => View::Words32(self.items()),
            ItemType::Word64 => View::Words64(self.items()),
            ItemType::Blob => View::Blobs(Blobs::Draft(self.items())),
            ItemType::Message => View::Messages(self.items()),
        }
    }

    /// The start and size of its block.
    #[inline(always)]
    pub(super) fn allocation(&self) -> (*const u8, usize) {
        (self.0.as_ptr().cast(), size_of::<CellHead>() + self.item_size() * self.head().capacity)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, shape: Shape, cell: ValueCell) {
        with_type!(ItemType::of(shape), |T| self.push_item(T::from_cell(cell)));
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, shape: Shape, cells: impl Iterator<Item = ValueCell>) {
        with_type!(ItemType::of(shape), |T| self.extend_with(cells.map(T::from_cell)));
    }

    #[track_caller]
    pub(crate) fn insert(&mut self, index: usize, cell: ValueCell) {
        assert!(index <= self.len(), "insertion index (is {index}) should be <= len (is {})", self.len());
        with_type!(self.head().item_type, |T| {
            self.push_item(T::from_cell(cell));
            self.items_mut_from::<T>(index).rotate_right(1);
        });
    }

    #[track_caller]
    pub(crate) fn set(&mut self, index: usize, cell: ValueCell) {
        assert!(index < self.len(), "index out of bounds: the len is {} but the index is {index}", self.len());
        with_type!(self.head().item_type, |T| self.items_mut_from::<T>(index)[0] = T::from_cell(cell));
    }

    #[track_caller]
    pub(crate) fn remove(&mut self, index: usize) {
        assert!(index < self.len(), "removal index (is {index}) should be < len (is {})", self.len());
        self.remove_range(index..index + 1);
    }

    /// For a range that lies within the list.
    pub(crate) fn remove_range(&mut self, range: Range<usize>) {
        with_type!(self.head().item_type, |T| {
            self.items_mut_from::<T>(range.start).rotate_left(range.len());
            self.shorten::<T>(self.len() - range.len());
        });
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        with_type!(self.head().item_type, |T| _ = self.edit::<T>(additional));
    }

    #[track_caller]
    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        with_type!(self.head().item_type, |T| self.items_mut_from::<T>(0).swap(a, b));
    }

    pub(crate) fn reverse(&mut self) {
        with_type!(self.head().item_type, |T| self.items_mut_from::<T>(0).reverse());
    }

    /// Moves the item at `sources[i]` to `i`. Each position must be a source once.
    pub(crate) fn permute(&mut self, mut sources: Vec<usize>) {
        for start in 0..sources.len() {
            // The item that was at `start` is passed along its cycle, and a position that is done names itself.
            let mut at = start;
            loop {
                let source = mem::replace(&mut sources[at], at);
                if source == start {
                    break;
                }
                self.swap(at, source);
                at = source;
            }
        }
    }

    /// The items of a list of strings, bytes or enums, from `first` on.
    pub(crate) fn places_from(&mut self, first: usize) -> impl DoubleEndedIterator<Item = Place<'_>> {
        let (blobs, words): (&mut [Blob], &mut [u32]) = match self.head().item_type {
            ItemType::Blob => (self.items_mut_from(first), &mut []),
            _ => (&mut [], self.items_mut_from(first)),
        };
        blobs.iter_mut().map(Place::Blob).chain(words.iter_mut().map(Place::Word32))
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        with_type!(self.head().item_type, |T| self.shorten::<T>(len));
        if len == 0 {
            self.set_was_cleared(true);
        }
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(View<'_>) -> bool) {
        // All verdicts come first, so that a panic in `keep` changes nothing.
        self.keep_only(&self.view().elements().map(keep).collect::<Vec<_>>());
    }

    pub(crate) fn keep_only(&mut self, verdicts: &[bool]) {
        with_type!(self.head().item_type, |T| {
            let (items, mut kept) = (self.items_mut_from::<T>(0), 0);
            for at in (0..items.len()).filter(|at| verdicts[*at]) {
                items.swap(kept, at);
                kept += 1;
            }
            self.shorten::<T>(kept);
        });
    }

    pub(super) fn append(&mut self, other: &Self) {
        with_type!(other.head().item_type, |T| self.extend_with(other.items::<T>().iter().cloned()));
    }

    pub(super) fn was_cleared(&self) -> bool {
        self.head().was_cleared
    }

    pub(super) fn set_was_cleared(&mut self, was_cleared: bool) {
        with_type!(self.head().item_type, |T| self.edit::<T>(0).0.was_cleared = was_cleared);
    }

    /// Whether `is_complete` holds for every message. It is asked only about those that have changed since it last did.
    #[inline(always)]
    pub(in crate::engine) fn all_complete(&self, is_complete: impl Fn(&Handle) -> bool) -> bool {
        let (messages, known) = (self.items::<Handle>(), &self.head().complete);
        for message in messages.get(known.load(Relaxed) as usize..).unwrap_or_default() {
            if !is_complete(message) {
                return false;
            }
        }
        // A count that wraps around only has some messages asked about again.
        known.store(messages.len() as u32, Relaxed);
        true
    }
}
