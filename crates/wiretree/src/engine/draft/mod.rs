//! Drafts: messages that are being built or edited.
//!
//! A draft is a [record](super::record) on the heap, with a few words in front of it:
//!
//! ```text
//! count | changed | extras | base_rest | notes | present | table | document | span | slot 0 | slot 1 | ...
//! ```
//!
//! One that is opened over a parsed message, its base, starts as a copy of that record, so its slots still point into
//! the document. Setting a field stores a value that the draft owns, and sets the field's bit in `changed`. That bit
//! says both who frees the value, and that the field's bytes in `span` are out of date.
//!
//! This file has the layout, and how to read it. [`open`] and [`free`] make and unmake a draft, [`store`] writes its
//! slots, and [`edit`] has what the edits mean.

#![allow(unsafe_code)]

mod blob;
mod block;
mod cell;
mod detach;
mod edit;
mod free;
mod list;
mod map;
mod merge;
mod open;
mod place;
mod retained;
mod share;
mod store;
mod unknown;

use std::{
    marker::PhantomData,
    mem::offset_of,
    ptr::NonNull,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

pub use blob::{Blob, Repaired};
pub use cell::ValueCell;
pub(crate) use cell::{SlotValue, wrong_shape};
pub use list::ListCell;
pub(super) use list::{ItemType, ListItem};
pub use map::MapCell;
pub(super) use map::MapCellIter;
pub(crate) use merge::Merge;
pub use place::Place;
use smallvec::SmallVec;
use unknown::Unknown;

use super::{
    Handle, Table, TableField,
    handle::Count,
    index::{Document, Rest, Span},
    present,
    record::{Record, RecordHead, Slots, StoredField, StoredFields, Word},
};

#[repr(C)]
struct DraftHead {
    count: Count,
    /// The presence bits of the fields that were set, cleared or lent out. The draft owns those that are present.
    changed: u64,
    extras: Option<Box<Extras>>,
    /// The rest of its base. Its own record never has one.
    base_rest: Option<NonNull<Rest>>,
    /// Bits of [`note`]. A setter takes its short way only if there are none.
    notes: AtomicU32,
    /// How often it has looked small beside its document, without being so.
    weighings: AtomicU32,
    record: RecordHead,
}

/// What can be noted on a draft, even a shared one.
pub(super) mod note {
    /// No required field is missing, so building again checks only what was edited since.
    pub(in crate::engine) const COMPLETE: u32 = 1;
    /// It is small beside its document, and is to be copied out of it before the next edit.
    pub(super) const SMALL: u32 = 2;
    /// It has a [`Extras`](super::Extras). This is the one note that outlasts an edit.
    pub(super) const EXTRAS: u32 = 4;
}

/// What most drafts do not have.
#[derive(Clone, Default)]
struct Extras {
    unknown: Unknown,
    /// By ascending field number.
    changes: Vec<Unslotted>,
}

/// The new value of a field that has no slot, or `None` if it was cleared.
pub(super) struct Unslotted {
    field: NonNull<TableField>,
    word: Option<Word>,
}

/// A draft, to read.
#[derive(Clone, Copy)]
pub(crate) struct Draft<'a>(NonNull<DraftHead>, PhantomData<&'a Handle>);

/// A draft that nobody shares, to edit.
pub(super) struct DraftMut<'a>(NonNull<DraftHead>, PhantomData<&'a mut Handle>);

// SAFETY: it is a shared reference to a draft, which nobody writes to while it is borrowed.
unsafe impl Send for Draft<'_> {}
// SAFETY: as above.
unsafe impl Sync for Draft<'_> {}
// SAFETY: a change points to an immutable field, and owns a value that is `Sync`.
unsafe impl Sync for Unslotted {}

#[inline(always)]
fn size_for(table: &Table) -> usize {
    size_of::<DraftHead>() + table.slot_count() * size_of::<Word>()
}

#[inline(always)]
fn record_of(draft: NonNull<DraftHead>) -> NonNull<RecordHead> {
    // SAFETY: this is only ever called with a draft, of which the record is a part.
    unsafe { draft.byte_add(offset_of!(DraftHead, record)).cast() }
}

impl Handle {
    /// # Safety
    ///
    /// The handle points to a draft.
    #[inline(always)]
    pub(super) unsafe fn as_draft(&self) -> Draft<'_> {
        // SAFETY: a handle to a draft points to the record in it.
        Draft(unsafe { self.0.byte_sub(offset_of!(DraftHead, record)).cast() }, PhantomData)
    }
}

impl<'a> Draft<'a> {
    #[inline(always)]
    fn head(self) -> &'a DraftHead {
        // SAFETY: the handle that this was borrowed from keeps the draft alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(super) fn count(self) -> &'a Count {
        &self.head().count
    }

    #[inline(always)]
    pub(super) fn table(self) -> &'a Table {
        &self.head().record.head.table
    }

    #[inline(always)]
    pub(super) fn document(self) -> Option<&'a Document> {
        // SAFETY: a draft holds a count on its document.
        self.head().record.head.document.map(|document| unsafe { document.as_ref() })
    }

    /// What it has kept of its base, which is not to be asked for slots.
    #[inline(always)]
    fn base(self) -> Option<Record<'a>> {
        // SAFETY: a draft with a document started as a copy of a parsed record, or has no span.
        self.document().map(|_| unsafe { Record::at(record_of(self.0)) })
    }

    #[inline(always)]
    fn base_rest(self) -> Option<&'a Rest> {
        // SAFETY: it is in the document that the draft holds a count on.
        self.head().base_rest.map(|rest| unsafe { rest.as_ref() })
    }

    /// The bytes of its base, if writing it comes down to replacing the [changed fields](Self::changed_fields) in them.
    #[inline(always)]
    pub(super) fn original(self) -> Option<&'a [u8]> {
        self.base()?.original()
    }

    #[inline(always)]
    fn changes(self) -> &'a [Unslotted] {
        self.head().extras.as_ref().map_or(&[], |extras| &extras.changes)
    }

    /// The fields that may differ from the base's, by ascending number.
    #[inline(always)]
    pub(super) fn changed_fields(self) -> SmallVec<[&'a TableField; 8]> {
        let (mut fields, mut bits) = (SmallVec::<[&TableField; 8]>::new(), self.head().changed & present::FIELDS);
        while bits != 0 {
            fields.push(&self.table().fields()[bits.trailing_zeros() as usize]);
            bits &= bits - 1;
        }
        if !self.changes().is_empty() {
            fields.extend(self.changes().iter().map(Unslotted::field));
            fields.sort_unstable_by_key(|field| field.number);
        }
        fields
    }

    /// Whether it may have fields that are unknown or have no slot.
    #[inline(always)]
    pub(super) fn has_rest(self) -> bool {
        self.head().extras.is_some() || self.head().base_rest.is_some()
    }

    #[inline(always)]
    pub(super) fn slots(self) -> Slots<'a> {
        // SAFETY: a slot that is present was either made from a cell and marked as changed, or copied from the base.
        unsafe { Slots::of(record_of(self.0), self.head().changed, self.document()) }
    }

    #[inline(always)]
    pub(super) fn owned_slots(self) -> Slots<'a> {
        self.slots().only_owned()
    }

    /// Whether its own slots are all there is to it.
    #[inline(always)]
    pub(super) fn is_plain(self) -> bool {
        self.head().record.head.document.is_none() & self.head().extras.is_none()
    }

    #[inline(always)]
    pub(super) fn stored_fields(self) -> StoredFields<'a> {
        // SAFETY: the base's listed fields are in the document.
        unsafe { StoredFields::new(self.slots(), self.base_rest().map_or(&[], Rest::listed), self.changes()) }
    }

    #[inline(always)]
    pub(super) fn get(self, field: &TableField) -> Option<StoredField<'a>> {
        if field.bit != 0 { self.slots().only(field.bit).next() } else { self.get_unslotted(field) }
    }

    #[inline(never)]
    fn get_unslotted(self, field: &TableField) -> Option<StoredField<'a>> {
        self.stored_fields().get(field)
    }

    /// The presence bits of the values that it owns and has to free.
    #[inline(always)]
    fn owned_pointers(self) -> u64 {
        self.head().changed & self.head().record.head.present & self.table().bits().pointers
    }

    #[inline(always)]
    pub(super) fn has_note(self, note: u32) -> bool {
        self.head().notes.load(Relaxed) & note != 0
    }

    /// If two threads race, one note may be lost, and is then found out again.
    #[inline(always)]
    pub(super) fn add_note(self, note: u32) {
        self.head().notes.store(self.head().notes.load(Relaxed) | note, Relaxed);
    }
}

impl<'a> DraftMut<'a> {
    #[inline(always)]
    fn head(&mut self) -> &mut DraftHead {
        // SAFETY: this is the only way to the draft.
        unsafe { self.0.as_mut() }
    }

    #[inline(always)]
    fn as_draft(&self) -> Draft<'_> {
        Draft(self.0, PhantomData)
    }

    #[inline(always)]
    fn table(&self) -> &'a Table {
        // SAFETY: the table is not in the draft, which holds a count on its schema.
        unsafe { NonNull::from(self.as_draft().table()).as_ref() }
    }

    fn extras(&mut self) -> Option<&mut Extras> {
        self.head().extras.as_deref_mut()
    }

    fn extras_or_default(&mut self) -> &mut Extras {
        *self.head().notes.get_mut() |= note::EXTRAS;
        self.head().extras.get_or_insert_default()
    }

    /// From here on the draft is written field by field, and not as its base's bytes with some fields replaced.
    fn forget_original(&mut self) {
        self.head().record.set_span(Span::NONE);
    }

    /// A shorter borrow of the same draft.
    #[inline(always)]
    fn reborrow(&mut self) -> DraftMut<'_> {
        DraftMut(self.0, PhantomData)
    }
}

impl Unslotted {
    #[inline]
    pub(super) fn field(&self) -> &TableField {
        // SAFETY: it is a field of the draft's table, or an immortal one (invariant 3).
        unsafe { self.field.as_ref() }
    }

    #[inline]
    pub(super) fn stored(&self) -> Option<StoredField<'_>> {
        // SAFETY: the word was made from a cell for this field.
        self.word.as_ref().map(|word| unsafe { StoredField::new(self.field(), word, None) })
    }

    fn take(&mut self) -> Option<ValueCell> {
        // SAFETY: as above, and the change no longer has it.
        self.word.take().map(|word| unsafe { ValueCell::from_word(word, self.field().shape) })
    }
}

impl Clone for Unslotted {
    fn clone(&self) -> Self {
        Self { field: self.field, word: self.stored().map(|stored| stored.to_cell().into_word(self.field().shape)) }
    }
}

impl Drop for Unslotted {
    fn drop(&mut self) {
        drop(self.take());
    }
}
