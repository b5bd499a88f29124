//! Drafts: messages that are being built or edited.
//!
//! A draft is a [record](super::record) on the heap, with a few words in front of it:
//!
//! ```text
//! count | changed | rare | notes | present | table | document | span | rest | slot 0 | slot 1 | ...
//! ```
//!
//! One that is opened over a parsed message, its base, starts as a copy of that record, so its slots still point into
//! the document. Setting a field stores a value that the draft owns, and sets the field's bit in `changed`. That bit
//! says both who frees the value, and that the field's bytes in `span` are out of date.
//!
//! This file has the memory of a draft. [`edit`] has what the edits mean.

#![allow(unsafe_code)]

mod blob;
mod block;
mod cell;
mod detach;
mod edit;
mod list;
mod map;
mod merge;
mod retained;
mod unknown;

use std::{
    marker::PhantomData,
    mem::{self, offset_of},
    ptr::NonNull,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

pub use blob::{Blob, Repaired};
pub use cell::Cell;
pub(crate) use cell::{SlotValue, wrong_shape};
pub use list::ListCell;
pub(super) use list::{Item, ItemType};
pub use map::MapCell;
pub(super) use map::MapCellIter;
pub(crate) use merge::Merge;
use smallvec::SmallVec;
use unknown::Unknown;

use super::{
    Body, Handle, Shape, Style, Table, TableField,
    handle::{Count, Head},
    index::{Document, Span},
    present,
    record::{self, Record, RecordHead, Slots, Stored, StoredFields, Word},
};
use crate::stack::Depth;

#[repr(C)]
struct DraftHead {
    count: Count,
    /// The presence bits of the fields that were set, cleared or lent out. The draft owns those that are present.
    changed: u64,
    rare: Option<Box<Rare>>,
    /// Bits of [`note`]. A setter takes its short way only if there are none.
    notes: AtomicU32,
    /// How often it was weighed against its document.
    weighings: AtomicU32,
    record: RecordHead,
}

/// What can be noted on a draft, even a shared one.
pub(super) mod note {
    /// No required field is missing, so building again checks only what was edited since.
    pub(in crate::engine) const COMPLETE: u32 = 1;
    /// It is small beside its document, and is to be copied out of it before the next edit.
    pub(super) const SMALL: u32 = 2;
    /// It has a [`Rare`](super::Rare). This is the one note that outlasts an edit.
    pub(super) const RARE: u32 = 4;
}

/// What most drafts do not have.
#[derive(Clone, Default)]
struct Rare {
    unknown: Unknown,
    /// By ascending field number.
    changes: Vec<Change>,
}

/// The new value of a field that has no slot, or `None` if it was cleared.
pub(super) struct Change {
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
unsafe impl Sync for Change {}

#[inline(always)]
fn size_for(table: &Table) -> usize {
    size_of::<DraftHead>() + table.slot_count() * size_of::<Word>()
}

#[inline(always)]
fn record_of(draft: NonNull<DraftHead>) -> NonNull<RecordHead> {
    // SAFETY: this is only ever called with a draft, of which the record is a part.
    unsafe { draft.byte_add(offset_of!(DraftHead, record)).cast() }
}

/// Making and freeing drafts.
impl Handle {
    /// # Safety
    ///
    /// The handle points to a draft.
    #[inline(always)]
    pub(super) unsafe fn as_draft(&self) -> Draft<'_> {
        // SAFETY: a handle to a draft points to the record in it.
        Draft(unsafe { self.0.byte_sub(offset_of!(DraftHead, record)).cast() }, PhantomData)
    }

    /// # Safety
    ///
    /// The caller hands over a count on the record's document, and writes the slots that are said to be present.
    #[inline(always)]
    unsafe fn allocate_draft(record: RecordHead) -> Self {
        // SAFETY: by the contract.
        unsafe { Self::write_draft(block::allocate(size_for(&record.head.table)), record) }
    }

    /// # Safety
    ///
    /// As for [`Self::allocate_draft`], and `block` is a new one of the size for the record's table.
    #[inline(always)]
    unsafe fn write_draft(block: NonNull<u8>, record: RecordHead) -> Self {
        let (count, notes, weighings) = (Count::one(), AtomicU32::new(0), AtomicU32::new(0));
        // SAFETY: the block starts with room for the head.
        unsafe { block.cast().write(DraftHead { count, changed: 0, rare: None, notes, weighings, record }) };
        let draft = Self(record_of(block.cast()).cast());
        if draft.table().home().is_immortal() { draft } else { draft.holding_schema() }
    }

    #[inline(never)]
    fn holding_schema(self) -> Self {
        self.table().home().add_count();
        self
    }

    #[inline(never)]
    pub(crate) fn empty_draft(table: &Table) -> Self {
        block::allocate_with(
            size_for(table),
            #[inline(always)]
            move |block| {
                let head = Head { present: present::DRAFT, table: table.home().table(), document: None };
                // SAFETY: it has no document and no fields.
                unsafe { Self::write_draft(block, RecordHead { head, span: Span::NONE, rest: None }) }
            },
        )
    }

    /// A draft whose record is a copy of this one's, and that owns none of its slots.
    ///
    /// # Safety
    ///
    /// The handle points to a draft or to a record with slots. The caller hands over a count on its document.
    #[inline(always)]
    unsafe fn copy_record(&self) -> Self {
        // SAFETY: both records have the slots of their one table. Those that are not written are copied as they are.
        unsafe {
            let mut record = self.0.cast::<RecordHead>().read();
            record.head.present = record.head.present & !present::DISPLACING | present::DRAFT;
            let copy = Self::allocate_draft(record);
            let slots = |handle: &Self| record::slot(handle.0.cast(), 0);
            slots(&copy).copy_from_nonoverlapping(slots(self), self.table().slot_count());
            copy
        }
    }

    /// Makes this the only handle to a draft, copying on write.
    #[inline(always)]
    pub(super) fn edit(&mut self) -> DraftMut<'_> {
        let is_ready = |draft: Draft<'_>| draft.head().count.is_one() && !draft.has_note(!note::RARE);
        if !self.draft().is_some_and(is_ready) {
            self.open();
        }
        // SAFETY: there is now a draft that only this exclusive borrow leads to.
        DraftMut(unsafe { self.as_draft() }.0, PhantomData)
    }

    #[inline(never)]
    fn open(&mut self) {
        match self.body() {
            // A default instance holds no count, so there is nothing to drop.
            Body::Default => mem::forget(mem::replace(self, Self::empty_draft(self.table()))),
            Body::Parsed(_) => self.open_record(),
            Body::Draft(_) => self.open_draft(),
        }
    }

    #[inline(never)]
    fn open_record(&mut self) {
        let Body::Parsed(record) = self.body() else { return };
        if self.present_bits() & present::SLOTLESS != 0 {
            *self = self.rebuilt(|cell| cell, |piece| record.share(piece));
            return;
        }
        record.prefetch();
        // SAFETY: the record has slots, and this handle's count on the document goes to the draft.
        mem::forget(mem::replace(self, unsafe { self.copy_record() }));
        let mut draft = self.edit();
        if draft.as_draft().has_rest() {
            draft.inherit_all_unknown();
        }
        // Its bytes do not go by the numbers of its fields.
        if draft.table().style() == Style::MessageSet {
            draft.forget_original();
        }
    }

    #[inline(never)]
    fn open_draft(&mut self) {
        let Some(draft) = self.draft() else { return };
        if draft.has_note(note::SMALL) {
            *self = self.copied_out();
            self.edit();
        } else if draft.head().count.is_one() {
            draft.head().notes.store(if draft.head().rare.is_some() { note::RARE } else { 0 }, Relaxed);
        } else {
            *self = self.fork(draft);
        }
    }

    /// A draft that shares all the values of `draft`, which this handle points to.
    fn fork(&self, draft: Draft<'_>) -> Self {
        let rare = draft.head().rare.clone();
        draft.document().inspect(|document| document.count.increment());
        // SAFETY: that count goes to the fork, and so does one on each value that is marked as its own.
        unsafe {
            let fork = self.copy_record();
            draft.slots().only(draft.owned_pointers()).for_each(|stored| mem::forget(stored.to_cell()));
            let head = fork.as_draft().0.as_mut();
            *head.notes.get_mut() = if rare.is_some() { note::RARE } else { 0 };
            (head.changed, head.rare) = (draft.head().changed, rare);
            *head.weighings.get_mut() = draft.head().weighings.load(Relaxed);
            fork
        }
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
        // SAFETY: a draft with a document started as a copy of a parsed record.
        self.document().map(|_| unsafe { Record::at(record_of(self.0)) })
    }

    /// The bytes of its base, if writing it comes down to replacing the [changed fields](Self::changed_fields) in them.
    #[inline(always)]
    pub(super) fn original(self) -> Option<&'a [u8]> {
        self.base()?.original()
    }

    #[inline(always)]
    fn changes(self) -> &'a [Change] {
        self.head().rare.as_ref().map_or(&[], |rare| &rare.changes)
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
            fields.extend(self.changes().iter().map(Change::field));
            fields.sort_unstable_by_key(|field| field.number);
        }
        fields
    }

    /// Whether it may have fields that are unknown or have no slot.
    #[inline(always)]
    pub(super) fn has_rest(self) -> bool {
        self.head().rare.is_some() || self.head().record.rest.is_some()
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
        self.head().record.head.document.is_none() & self.head().rare.is_none()
    }

    #[inline(always)]
    pub(super) fn stored_fields(self) -> StoredFields<'a> {
        // SAFETY: the base's listed fields are in the document.
        unsafe { StoredFields::new(self.slots(), self.base().map_or(&[], Record::listed), self.changes()) }
    }

    #[inline(always)]
    pub(super) fn get(self, field: &TableField) -> Option<Stored<'a>> {
        if field.bit != 0 { self.slots().only(field.bit).next() } else { self.get_unslotted(field) }
    }

    #[inline(never)]
    fn get_unslotted(self, field: &TableField) -> Option<Stored<'a>> {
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

    /// Gives up a count on a draft whose parent is at `depth`.
    ///
    /// # Safety
    ///
    /// The caller holds a count, and does not use the draft again.
    #[inline(always)]
    pub(super) unsafe fn release(self, depth: Depth) {
        if self.count().decrement() {
            // SAFETY: that was the last count.
            unsafe { self.free(depth) }
        }
    }

    /// # Safety
    ///
    /// Nobody holds a count on it any more.
    #[inline(never)]
    unsafe fn free(self, depth: Depth) {
        if !self.is_plain() || !self.table().home().is_immortal() {
            // SAFETY: by the contract.
            return unsafe { self.free_any(depth) };
        }
        // Many drafts hold only numbers and inline strings. They are done here, with no registers to save.
        let mut owned = self.owned_pointers();
        // SAFETY: by the contract; and each slot is read as the kind of value that its field has.
        unsafe {
            while owned != 0 {
                let slot = record::slot(record_of(self.0), owned.trailing_zeros() as usize);
                if owned & !self.table().bits().blobs != 0 || slot.cast::<Blob>().as_ref().as_inline().is_none() {
                    return match depth.shallow() {
                        Some(depth) => self.free_with(owned, depth),
                        None => self.free_any(depth),
                    };
                }
                owned &= owned - 1;
            }
            block::free(self.0.cast(), size_for(self.table()));
        }
    }

    /// Frees the values in the slots of `owned`, and then the block.
    ///
    /// # Safety
    ///
    /// As for [`Self::free`]. The draft owns those values, and the caller sees to whatever else it holds.
    #[inline(never)]
    unsafe fn free_with(self, mut owned: u64, depth: Depth) {
        // SAFETY: each slot is read once, as the kind of value that its field has.
        unsafe {
            let table = self.table();
            while owned != 0 {
                let index = owned.trailing_zeros() as usize % 64;
                let (slot, bits) = (record::slot(record_of(self.0), index), table.bits());
                match 1 << index {
                    bit if bits.blobs & bit != 0 => drop(slot.cast::<Blob>().read()),
                    bit if bits.messages & bit != 0 => slot.cast::<Handle>().read().drop_below(depth),
                    bit if bits.maps & bit != 0 => slot.cast::<MapCell>().read().drop_at(depth),
                    _ => slot.cast::<ListCell>().read().drop_at(depth),
                }
                owned &= owned - 1;
            }
            block::free(self.0.cast(), size_for(table));
        }
    }

    /// # Safety
    ///
    /// As for [`Self::free`].
    #[inline(never)]
    unsafe fn free_any(mut self, depth: Depth) {
        // SAFETY: by the contract. The schema goes last, since all the others read its tables.
        depth.descend(|depth| unsafe {
            let (_schema, document) = (self.table().home().take_count(), self.head().record.head.document);
            if let Some(rare) = self.0.as_mut().rare.take() {
                rare.drop_at(depth);
            }
            self.free_with(self.owned_pointers(), depth);
            document.inspect(|document| Document::release(*document));
        });
    }
}

/// The short ways of setters. With a constant index and shape, each is a dozen instructions.
impl Handle {
    /// The draft, if nobody shares it, nothing is noted on it, and the field at `index` has a slot of this shape.
    #[inline(always)]
    fn ready_for<T: SlotValue>(&mut self, index: usize, shape: Shape) -> Option<DraftMut<'_>> {
        let draft = self.draft()?;
        let fits = T::is_for(shape) && draft.table().slot_shape(index) == Some(shape);
        (draft.count().is_one() && !draft.has_note(!0) && fits).then_some(DraftMut(draft.0, PhantomData))
    }

    /// Stores `value` in the field at `index`. Gives it back if another is in the way: one of its oneof, or its own if
    /// that may have to be freed.
    #[inline(always)]
    fn try_store<T: SlotValue>(&mut self, index: usize, shape: Shape, value: T) -> Result<(), T> {
        let Some(mut draft) = self.ready_for::<T>(index, shape) else { return Err(value) };
        // SAFETY: the table has a field for each slot.
        let (bit, rivals) = (1 << index, unsafe { draft.table().fields().get_unchecked(index) }.rivals);
        let (head, replaceable) = (draft.head(), if shape == Shape::Bits { bit } else { 0 });
        if head.record.head.present & !replaceable & rivals != 0 {
            return Err(value);
        }
        head.record.head.present |= bit;
        head.changed |= rivals;
        // SAFETY: the field has a slot.
        unsafe { record::slot(record_of(draft.0), index).write(Word::holding(value)) };
        Ok(())
    }

    /// The value of the field at `index` if the draft owns one, or can store the one that `empty` makes.
    #[inline(always)]
    fn try_lend<T: SlotValue>(
        &mut self,
        index: usize,
        shape: Shape,
        empty: impl FnOnce(&TableField) -> T,
    ) -> Result<&mut T, &mut Self> {
        let Some(mut draft) = self.ready_for::<T>(index, shape) else { return Err(self) };
        let (table, head) = (draft.table(), draft.head());
        if head.changed & head.record.head.present & 1 << index == 0 {
            // SAFETY: the table has a field for each slot.
            let field = unsafe { table.fields().get_unchecked(index) };
            if head.record.head.present & field.rivals != 0 {
                return Err(self);
            }
            let word = Word::holding(empty(field));
            head.record.head.present |= 1 << index;
            head.changed |= field.rivals;
            // SAFETY: the field has a slot.
            unsafe { record::slot(record_of(draft.0), index).write(word) };
        }
        // SAFETY: the slot holds a `T` that the draft owns. Any other may take its place, since a `T` describes itself.
        Ok(unsafe { record::slot(record_of(draft.0), index).cast().as_mut() })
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

    fn rare(&mut self) -> Option<&mut Rare> {
        self.head().rare.as_deref_mut()
    }

    fn rare_or_default(&mut self) -> &mut Rare {
        *self.head().notes.get_mut() |= note::RARE;
        self.head().rare.get_or_insert_default()
    }

    /// From here on the draft is written field by field, and not as its base's bytes with some fields replaced.
    fn forget_original(&mut self) {
        self.head().record.span = Span::NONE;
    }

    /// The value of a field, which the draft must own.
    fn lend<T: SlotValue>(mut self, field: &TableField) -> &'a mut T {
        let is_owned = self.as_draft().get(field).is_some_and(Stored::is_owned);
        if !is_owned || !T::is_for(field.shape) || field.container() != self.table() {
            wrong_shape();
        }
        let word = match field.slot() {
            // SAFETY: the field is of this table, and has a slot.
            Some(index) => unsafe { record::slot(record_of(self.0), index) },
            None => self.change_of(field).word.as_mut().expect("the draft owns a value").into(),
        };
        // SAFETY: as in `try_lend`.
        unsafe { word.cast().as_mut() }
    }

    /// Sets or clears one field, without regard to its oneof or to unknown fields.
    fn replace(&mut self, field: &'a TableField, cell: Option<Cell>) {
        assert!(field.container() == self.table());
        let word = cell.map(|cell| cell.into_word(field.shape));
        let Some(index) = field.slot() else {
            self.head().record.head.present |= present::ELSEWHERE;
            *self.change_of(field) = Change { field: field.into(), word };
            return;
        };
        let was_owned = self.as_draft().owned_pointers() & field.bit != 0;
        let head = self.head();
        head.changed |= field.bit;
        head.record.head.present = head.record.head.present & !field.bit | word.map_or(0, |_| field.bit);
        // SAFETY: the field is of this table and has a slot. What the draft owned there is dropped once, at the end.
        unsafe {
            let slot = record::slot(record_of(self.0), index);
            let _old = was_owned.then(|| Cell::from_word(slot.read(), field.shape));
            word.inspect(|word| slot.write(*word));
        }
    }

    /// The change with the number of `field`, which is added as a cleared one if there is none.
    fn change_of(&mut self, field: &TableField) -> &mut Change {
        let changes = &mut self.rare_or_default().changes;
        let at = changes.binary_search_by_key(&field.number, |change| change.field().number).unwrap_or_else(|at| {
            changes.insert(at, Change { field: field.into(), word: None });
            at
        });
        &mut changes[at]
    }

    /// A shorter borrow of the same draft.
    #[inline(always)]
    fn reborrow(&mut self) -> DraftMut<'_> {
        DraftMut(self.0, PhantomData)
    }
}

impl Rare {
    #[cold]
    fn drop_at(mut self: Box<Self>, depth: Depth) {
        self.changes.iter_mut().filter_map(Change::take).for_each(|cell| cell.drop_at(depth));
    }
}

impl Change {
    #[inline]
    pub(super) fn field(&self) -> &TableField {
        // SAFETY: it is a field of the draft's table, or an immortal one (invariant 3).
        unsafe { self.field.as_ref() }
    }

    #[inline]
    pub(super) fn stored(&self) -> Option<Stored<'_>> {
        // SAFETY: the word was made from a cell for this field.
        self.word.as_ref().map(|word| unsafe { Stored::new(self.field(), word, None) })
    }

    fn take(&mut self) -> Option<Cell> {
        // SAFETY: as above, and the change no longer has it.
        self.word.take().map(|word| unsafe { Cell::from_word(word, self.field().shape) })
    }
}

impl Clone for Change {
    fn clone(&self) -> Self {
        Self { field: self.field, word: self.stored().map(|stored| stored.to_cell().into_word(self.field().shape)) }
    }
}

impl Drop for Change {
    fn drop(&mut self) {
        drop(self.take());
    }
}
