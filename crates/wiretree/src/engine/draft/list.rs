//! The lists that a draft owns.

use smallvec::SmallVec;

use super::{Cell, wrong_shape};
use crate::engine::{Blob, Handle, Shape, View, view::Blobs};

/// A list.
#[derive(Clone)]
pub struct ListCell {
    pub(crate) items: Items,
    /// Whether it was emptied, which overrides the unknown entries of its field.
    pub(super) was_cleared: bool,
}

/// The elements of a list, held so that they can be lent as a slice.
#[derive(Clone)]
pub(crate) enum Items {
    /// Of bools.
    Bools(SmallVec<[bool; 16]>),
    /// Of 32-bit numbers or enums.
    Words32(SmallVec<[u32; 4]>),
    /// Of 64-bit numbers.
    Words64(SmallVec<[u64; 2]>),
    /// Of strings or bytes.
    Blobs(Vec<Blob>),
    /// Of messages.
    Messages(SmallVec<[Handle; 2]>),
}

/// Evaluates `body` with the list's vector, and with the function that turns a cell into one of its items.
macro_rules! with_items {
    ($list:expr, |$items:ident, $item:pat_param| $body:expr) => {
        match $list {
            Items::Bools($items) => with_items!(@ $item, |cell: Cell| cell.into_bits() != 0, $body),
            Items::Words32($items) => with_items!(@ $item, |cell: Cell| cell.into_bits() as u32, $body),
            Items::Words64($items) => with_items!(@ $item, Cell::into_bits, $body),
            Items::Blobs($items) => with_items!(@ $item, Cell::into_blob, $body),
            Items::Messages($items) => with_items!(@ $item, Cell::into_message, $body),
        }
    };
    (@ $item:pat_param, $convert:expr, $body:expr) => {{
        let $item = $convert;
        $body
    }};
}

impl ListCell {
    #[inline(always)]
    pub(crate) fn new(shape: Shape) -> Self {
        Self::of(match shape {
            Shape::Bools => Items::Bools(SmallVec::new()),
            Shape::Words32 => Items::Words32(SmallVec::new()),
            Shape::Words64 => Items::Words64(SmallVec::new()),
            Shape::Texts | Shape::Blobs => Items::Blobs(Vec::new()),
            Shape::Messages => Items::Messages(SmallVec::new()),
            _ => wrong_shape(),
        })
    }

    #[inline(always)]
    pub(super) fn of(items: Items) -> Self {
        Self { items, was_cleared: false }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        match &self.items {
            Items::Bools(items) => View::Bools(items),
            Items::Words32(items) => View::Words32(items),
            Items::Words64(items) => View::Words64(items),
            Items::Blobs(items) => View::Blobs(Blobs::Draft(items)),
            Items::Messages(items) => View::Messages(items),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        with_items!(&self.items, |items, _| items.len())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, cell: Cell) {
        with_items!(&mut self.items, |items, item| items.push(item(cell)));
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, cells: impl Iterator<Item = Cell>) {
        with_items!(&mut self.items, |items, item| items.extend(cells.map(item)));
    }

    #[track_caller]
    pub(crate) fn insert(&mut self, index: usize, cell: Cell) {
        assert!(index <= self.len(), "insertion index (is {index}) should be <= len (is {})", self.len());
        with_items!(&mut self.items, |items, item| items.insert(index, item(cell)));
    }

    #[track_caller]
    pub(crate) fn set(&mut self, index: usize, cell: Cell) {
        with_items!(&mut self.items, |items, item| items[index] = item(cell));
    }

    #[track_caller]
    pub(crate) fn remove(&mut self, index: usize) {
        assert!(index < self.len(), "removal index (is {index}) should be < len (is {})", self.len());
        with_items!(&mut self.items, |items, _| _ = items.remove(index));
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.was_cleared |= len == 0;
        with_items!(&mut self.items, |items, _| items.truncate(len));
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(View<'_>) -> bool) {
        let mut verdicts = self.view().elements().map(keep).collect::<Vec<_>>().into_iter();
        with_items!(&mut self.items, |items, _| items.retain(|_| verdicts.next() == Some(true)));
    }

    pub(crate) fn append(&mut self, other: Self) {
        match (&mut self.items, other.items) {
            (Items::Bools(items), Items::Bools(more)) => items.extend_from_slice(&more),
            (Items::Words32(items), Items::Words32(more)) => items.extend_from_slice(&more),
            (Items::Words64(items), Items::Words64(more)) => items.extend_from_slice(&more),
            (Items::Blobs(items), Items::Blobs(more)) => items.extend(more),
            (Items::Messages(items), Items::Messages(more)) => items.extend(more),
            _ => wrong_shape(),
        }
    }

    #[inline(always)]
    pub(crate) fn messages_mut(&mut self) -> &mut [Handle] {
        if let Items::Messages(messages) = &mut self.items { messages } else { wrong_shape() }
    }
}
