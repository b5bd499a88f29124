//! The values that a draft owns, on their way into and out of its slots.

#![allow(unsafe_code)]

use std::{
    mem::ManuallyDrop,
    ptr::{self, NonNull},
};

use super::{Blob, ListCell, MapCell};
use crate::{
    engine::{Entries, Handle, Shape, TableField, View, index::Document, record::Word},
    stack::Depth,
};

/// The value of a field, or of an element. Each kind is one word, and describes itself.
#[derive(Clone)]
pub enum ValueCell {
    /// A number, bool or enum: its own bits, zero-extended.
    Bits(u64),
    /// A string or bytes.
    Blob(Blob),
    /// A message.
    Message(Handle),
    /// A list.
    List(ListCell),
    /// A map.
    Map(MapCell),
}

/// What a draft keeps in the slots of some shapes.
///
/// # Safety
///
/// The type fits in a word, and is the one that [`ValueCell::from_word`] reads for each shape that it claims.
pub(crate) unsafe trait SlotValue: Sized {
    fn is_for(shape: Shape) -> bool;

    fn into_cell(self) -> ValueCell;
}

macro_rules! slot_values {
    ($($variant:ident($ty:ty) if |$shape:ident| $is_for:expr,)*) => {
        $(
            const _: () = assert!(size_of::<$ty>() <= size_of::<Word>());

            // SAFETY: the size was just checked, and `from_word` is made from the same list.
            unsafe impl SlotValue for $ty {
                #[inline(always)]
                fn is_for($shape: Shape) -> bool {
                    $is_for
                }

                #[inline(always)]
                fn into_cell(self) -> ValueCell {
                    ValueCell::$variant(self)
                }
            }
        )*

        impl ValueCell {
            /// # Panics
            ///
            /// If a slot of this shape holds another kind of value.
            #[inline(always)]
            pub(super) fn into_word(self, shape: Shape) -> Word {
                match &*ManuallyDrop::new(self) {
                    // SAFETY: the cell is not dropped, so its value is moved.
                    $(Self::$variant(value) if <$ty>::is_for(shape) => Word::holding(unsafe { ptr::read(value) }),)*
                    // SAFETY: as above.
                    other => refuse(unsafe { ptr::read(other) }),
                }
            }

            /// # Safety
            ///
            /// The word was made from a cell for this shape, and is not used again.
            #[inline(always)]
            pub(super) unsafe fn from_word(word: Word, shape: Shape) -> Self {
                $(if <$ty>::is_for(shape) {
                    // SAFETY: by the contract.
                    return Self::$variant(unsafe { NonNull::from(&word).cast().read() });
                })*
                unreachable!("every shape has its kind of cell")
            }
        }
    };
}

slot_values! {
    Message(Handle) if |shape| shape == Shape::Message,
    Blob(Blob) if |shape| matches!(shape, Shape::Text | Shape::Bytes),
    List(ListCell) if |shape| shape.is_list(),
    Map(MapCell) if |shape| shape == Shape::Map,
    Bits(u64) if |shape| shape == Shape::Bits,
}

impl Word {
    #[inline(always)]
    pub(super) fn holding<T: SlotValue>(value: T) -> Self {
        let mut word = Self::of_bits(0);
        // SAFETY: the value fits in a word.
        unsafe { NonNull::from(&mut word).cast().write(value) };
        word
    }
}

impl ValueCell {
    /// # Safety
    ///
    /// The word was made from a cell for this shape.
    #[inline]
    pub(in crate::engine) unsafe fn clone_from_word(word: Word, shape: Shape) -> Self {
        // SAFETY: by the contract; and the word keeps what it owns, since this copy of it is never dropped.
        Self::clone(&ManuallyDrop::new(unsafe { Self::from_word(word, shape) }))
    }

    /// An owned copy of a value of `document`.
    pub(in crate::engine) fn from_parsed(view: View<'_>, document: &Document) -> Self {
        match view {
            View::Bits(bits) => Self::Bits(bits),
            View::Text(_) | View::Repaired(_) | View::Bytes(_) => Self::Blob(Blob::from_parsed(view, document)),
            View::Message(message) => Self::Message(message.clone()),
            View::Bools(items) => Self::List(ListCell::collect(items.iter().copied())),
            View::Words32(items) => Self::List(ListCell::collect(items.iter().copied())),
            View::Words64(items) => Self::List(ListCell::collect(items.iter().copied())),
            View::Messages(items) => Self::List(ListCell::collect(items.iter().cloned())),
            View::Blobs(items) => Self::List(ListCell::collect(
                (0..items.len()).map(|at| Blob::from_parsed(items.get(at).unwrap_or(View::Bytes(&[])), document)),
            )),
            View::Map(Entries::Parsed(entries)) => Self::Map(MapCell::over(entries)),
            View::Map(_) => unreachable!("a document holds only parsed maps"),
        }
    }

    /// Prepares a value for a list or map, which knows no parent to [adopt](Handle::adopt) it.
    #[inline(always)]
    pub(crate) fn unburdened(self) -> Self {
        match self {
            Self::Message(_) => Self::Message(self.into_message().unburdened()),
            _ => self,
        }
    }

    /// Makes bytes that go into a string field readable as a string.
    #[inline(always)]
    pub(super) fn fit(self, field: &TableField) -> Self {
        match self {
            Self::Blob(blob) if field.kind.is_text() => Self::Blob(blob.into_text()),
            cell => cell,
        }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        match self {
            Self::Bits(bits) => View::Bits(*bits),
            Self::Blob(blob) => blob.view(),
            Self::Message(message) => View::Message(message),
            Self::List(list) => list.view(),
            Self::Map(map) => map.view(),
        }
    }

    /// Like [`Self::view`] for what a map can hold, with less code.
    #[inline(always)]
    pub(super) fn element_view(&self) -> View<'_> {
        match self {
            Self::Bits(bits) => View::Bits(*bits),
            Self::Blob(blob) => blob.view(),
            Self::Message(message) => View::Message(message),
            Self::List(_) | Self::Map(_) => View::EMPTY_LIST,
        }
    }

    #[inline(always)]
    pub(crate) fn into_bits(self) -> u64 {
        self.into_value(Shape::Bits)
    }

    #[inline(always)]
    pub(crate) fn into_blob(self) -> Blob {
        self.into_value(Shape::Bytes)
    }

    #[inline(always)]
    pub(crate) fn into_message(self) -> Handle {
        self.into_value(Shape::Message)
    }

    /// Unlike a `match`, this leaves the optimiser no call to drop a cell with.
    #[inline(always)]
    fn into_value<T: SlotValue>(self, shape: Shape) -> T {
        assert!(T::is_for(shape));
        // SAFETY: the word holds the kind of value that is for that shape.
        unsafe { NonNull::from(&self.into_word(shape)).cast().read() }
    }

    #[inline(always)]
    pub(crate) fn message_mut(&mut self) -> &mut Handle {
        self.place().message()
    }

    /// Drops it as part of a draft at `depth`, so that the stack can grow under drafts that nest very deep.
    #[inline(always)]
    pub(super) fn drop_at(self, depth: Depth) {
        match self {
            Self::Bits(_) => {}
            Self::Blob(blob) => drop(blob),
            Self::Message(message) => message.drop_below(depth),
            Self::List(list) => list.drop_at(depth),
            Self::Map(map) => map.drop_at(depth),
        }
    }
}

#[cold]
fn refuse(_cell: ValueCell) -> ! {
    wrong_shape()
}

/// Only a call that generated code would never make gets here.
#[cold]
#[track_caller]
pub(crate) fn wrong_shape() -> ! {
    panic!("the value does not have the shape of its field")
}
