//! Freeing drafts. It recurses, and is told its depth so that the stack can grow under drafts that nest very deep.

use super::{Blob, Draft, Extras, ListCell, MapCell, Unslotted, block, record_of, size_for};
use crate::{
    engine::{Handle, index::Document, record},
    stack::Depth,
};

impl Draft<'_> {
    /// Gives up a count on a draft whose parent is at `depth`.
    ///
    /// # Safety
    ///
    /// The caller holds a count, and does not use the draft again.
    #[inline(always)]
    pub(in crate::engine) unsafe fn release(self, depth: Depth) {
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
            if let Some(extras) = self.0.as_mut().extras.take() {
                extras.drop_at(depth);
            }
            self.free_with(self.owned_pointers(), depth);
            document.inspect(|document| Document::release(*document));
        });
    }
}

impl Extras {
    #[cold]
    fn drop_at(mut self, depth: Depth) {
        self.changes.iter_mut().filter_map(Unslotted::take).for_each(|cell| cell.drop_at(depth));
    }
}
