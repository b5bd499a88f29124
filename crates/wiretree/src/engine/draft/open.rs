//! Making drafts: empty ones, and copies on write of records and of shared drafts.

use std::{
    marker::PhantomData,
    mem,
    ptr::NonNull,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{Draft, DraftHead, DraftMut, block, note, record_of, size_for};
use crate::engine::{
    Body, Handle, Style, Table,
    handle::{Count, Head},
    index::{Document, Span},
    present,
    record::{self, RecordHead},
};

impl DraftMut<'_> {
    /// Gives the draft the document of `other`, if that is longer than its own and it reads nothing from its own. It then
    /// has a base with no fields and no bytes.
    pub(super) fn anchor_to_document_of(&mut self, other: &Handle) {
        let input_len = |document: Option<&Document>| document.map_or(0, |document| document.input().len());
        let is_longer = input_len(other.document()) > input_len(self.as_draft().document());
        let DraftHead { changed, base_rest, record, .. } = self.head();
        let reads_base = record.head.present & present::FIELDS & !*changed != 0 || base_rest.is_some();
        if let Some(document) = other.document().filter(|_| is_longer && !reads_base && record.span() == Span::NONE) {
            document.count.increment();
            // SAFETY: the draft held a count on the old document, and nothing in it points there.
            mem::replace(&mut record.head.document, other.head().document)
                .inspect(|old| unsafe { Document::release(*old) });
        }
    }
}

impl Handle {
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
        unsafe {
            block.cast().write(DraftHead {
                count,
                changed: 0,
                extras: None,
                base_rest: None,
                notes,
                weighings,
                record,
            });
        }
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
                unsafe { Self::write_draft(block, RecordHead::new(head, Span::NONE)) }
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
            let record = self.0.cast::<RecordHead>().as_ref();
            let head = Head { present: record.head.present | present::DRAFT, ..record.head };
            let copy = Self::allocate_draft(RecordHead::new(head, record.span()));
            copy.as_draft().0.as_mut().base_rest = self.draft().map_or(record.rest(), |draft| draft.head().base_rest);
            let slots = |handle: &Self| record::slot(handle.0.cast(), 0);
            slots(&copy).copy_from_nonoverlapping(slots(self), self.table().slot_count());
            copy
        }
    }

    /// Makes this the only handle to a draft, copying on write.
    #[inline(always)]
    pub(super) fn edit(&mut self) -> DraftMut<'_> {
        let is_ready = |draft: Draft<'_>| draft.head().count.is_one() && !draft.has_note(!note::EXTRAS);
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
            draft.head().notes.store(if draft.head().extras.is_some() { note::EXTRAS } else { 0 }, Relaxed);
        } else {
            *self = self.fork(draft);
        }
    }

    /// A draft that shares all the values of `draft`, which this handle points to.
    fn fork(&self, draft: Draft<'_>) -> Self {
        let extras = draft.head().extras.clone();
        draft.document().inspect(|document| document.count.increment());
        // SAFETY: that count goes to the fork, and so does one on each value that is marked as its own.
        unsafe {
            let fork = self.copy_record();
            draft.slots().only(draft.owned_pointers()).for_each(|stored| mem::forget(stored.to_cell()));
            let head = fork.as_draft().0.as_mut();
            *head.notes.get_mut() = if extras.is_some() { note::EXTRAS } else { 0 };
            (head.changed, head.extras) = (draft.head().changed, extras);
            *head.weighings.get_mut() = draft.head().weighings.load(Relaxed);
            fork
        }
    }
}
