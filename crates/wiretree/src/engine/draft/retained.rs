//! How much memory a message keeps alive.

#![forbid(unsafe_code)]

use std::collections::HashMap;

use super::{Blob, Extras, Unslotted, ValueCell, size_for};
use crate::engine::{Body, Handle, index::Document};

/// The pieces of memory that have been seen. Each counts once, however often it is shared.
#[derive(Default)]
struct Tally {
    sizes: HashMap<*const u8, usize>,
    /// A work list takes any depth.
    pending: Vec<ValueCell>,
}

impl Handle {
    pub(crate) fn retained_size(&self) -> usize {
        let mut tally = Tally::default();
        tally.message(self);
        while let Some(cell) = tally.pending.pop() {
            tally.cell(&cell);
        }
        tally.sizes.into_values().sum()
    }
}

impl Tally {
    /// Says whether the memory is new.
    fn add(&mut self, start: *const u8, size: usize) -> bool {
        let known = self.sizes.entry(start).or_default();
        let is_new = *known == 0;
        *known = size.max(*known);
        is_new
    }

    fn document(&mut self, document: &Document) {
        if !self.sizes.contains_key(&(&raw const *document).cast()) {
            self.add((&raw const *document).cast(), document.index_size());
            self.add(document.input().as_ptr(), document.input().len());
        }
    }

    fn message(&mut self, message: &Handle) {
        message.document().inspect(|document| self.document(document));
        let Body::Draft(draft) = message.body() else { return };
        if !self.add(draft.0.as_ptr().cast(), size_for(draft.table())) {
            return;
        }
        if let Some(extras) = &draft.head().extras {
            self.add(
                (&raw const **extras).cast(),
                size_of::<Extras>() + extras.changes.capacity() * size_of::<Unslotted>(),
            );
        }
        for piece in draft.shared_unknown() {
            if draft.document().and_then(|document| document.locate(&piece)).is_none() {
                self.add(piece.as_ptr(), piece.len());
            }
        }
        self.pending.extend(draft.stored_fields().filter(|stored| stored.is_owned()).map(|stored| stored.to_cell()));
    }

    fn blob(&mut self, blob: &Blob) {
        blob.for_each_allocation(|start, size| _ = self.add(start, size));
    }

    fn cell(&mut self, cell: &ValueCell) {
        match cell {
            ValueCell::Bits(_) => {}
            ValueCell::Blob(blob) => self.blob(blob),
            ValueCell::Message(message) => self.message(message),
            ValueCell::List(list) => {
                let (start, size) = list.allocation();
                if self.add(start, size) {
                    list.items().iter().for_each(|blob| self.blob(blob));
                    list.items().iter().for_each(|message| self.message(message));
                }
            }
            ValueCell::Map(map) => {
                let mut is_new = false;
                map.for_each_allocation(|start, size| is_new |= size != 0 && self.add(start, size));
                if is_new {
                    map.base().inspect(|base| self.document(base.document()));
                    self.pending.extend(map.own_cells().cloned());
                }
            }
        }
    }
}
