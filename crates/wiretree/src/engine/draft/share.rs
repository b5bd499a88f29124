//! Handing out a string or bytes value as `Bytes`, by finding the memory that it lies in.

#![forbid(unsafe_code)]

use std::collections::VecDeque;

use bytes::Bytes;

use super::{Blob, ValueCell};
use crate::engine::Handle;

/// Looking at one value takes about as long as copying this many bytes.
const BYTES_PER_STEP: usize = 16;

/// Enough to get through the fields of a message and of its children, however short the value is.
const MIN_STEPS: usize = 256;

impl Handle {
    /// An owner of `part`, which was read from this message or one within it. Any other bytes are copied.
    pub fn share(&self, part: &[u8]) -> Bytes {
        let mut search = Search { part, steps: MIN_STEPS + part.len() / BYTES_PER_STEP, pending: VecDeque::new() };
        let mut found = search.message(self);
        while found.is_none()
            && let Some(cell) = search.pending.pop_front()
        {
            found = search.cell(&cell);
        }
        found.unwrap_or_else(|| Bytes::copy_from_slice(part))
    }
}

/// A walk over the values that drafts own, nearest first. It gives up once a copy would have been as quick, so that
/// sharing each element of a long list is not quadratic.
struct Search<'a> {
    part: &'a [u8],
    steps: usize,
    pending: VecDeque<ValueCell>,
}

impl Search<'_> {
    fn message(&mut self, message: &Handle) -> Option<Bytes> {
        if let Some(bytes) = message.document().and_then(|document| document.slice(self.part)) {
            return Some(bytes);
        }
        let owned = message.draft()?.stored_fields().filter(|stored| stored.is_owned());
        self.queue(owned.map(|stored| stored.to_cell()))
    }

    fn cell(&mut self, cell: &ValueCell) -> Option<Bytes> {
        match cell {
            ValueCell::Bits(_) | ValueCell::Blob(_) => None,
            ValueCell::Message(message) => self.message(message),
            ValueCell::List(list) => {
                let blobs = list.items::<Blob>().iter().cloned().map(ValueCell::Blob);
                self.queue(blobs.chain(list.items::<Handle>().iter().cloned().map(ValueCell::Message)))
            }
            ValueCell::Map(map) => {
                let in_base = map.base().and_then(|base| base.document().slice(self.part));
                in_base.or_else(|| self.queue(map.own_cells().cloned()))
            }
        }
    }

    /// Looks into the strings and bytes among `cells`, and leaves the others for later.
    fn queue(&mut self, cells: impl Iterator<Item = ValueCell>) -> Option<Bytes> {
        for cell in cells {
            self.steps = self.steps.checked_sub(1)?;
            match cell {
                ValueCell::Blob(blob) if let Some(bytes) = blob.share(self.part) => return Some(bytes),
                ValueCell::Bits(_) | ValueCell::Blob(_) => {}
                _ => self.pending.push_back(cell),
            }
        }
        None
    }
}
