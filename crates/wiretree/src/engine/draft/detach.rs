//! Copies that let go of the input.

use bytes::Bytes;

use super::{Cell, Draft, Items, ListCell};
use crate::{
    engine::{Body, Handle, ParseOptions},
    stack::Depth,
};

impl Handle {
    /// An equal message that writes the same bytes, and shares no memory with this one.
    pub(crate) fn detach(&self) -> Self {
        self.detach_at(Depth::ROOT)
    }

    fn detach_at(&self, depth: Depth) -> Self {
        if let Body::Parsed(record) = self.body()
            && let Some(original) = record.original()
        {
            let options = ParseOptions::trusting(record.extensions().cloned());
            return Self::parse(self.table(), Bytes::copy_from_slice(original), &options).expect("it parsed before");
        }
        let mut copy = Self::from_draft(self.table(), Draft::default());
        for key in self.fields().map(|(field, _)| field.key()) {
            if let Some(cell) = self.cell(key) {
                copy.set_cell(key, depth.descend(|depth| detach(cell, depth)));
            }
        }
        self.unknown_pieces().for_each(|piece| copy.add_unknown(Bytes::copy_from_slice(piece)));
        copy
    }
}

fn detach(cell: Cell, depth: Depth) -> Cell {
    match cell {
        Cell::Blob(blob) => Cell::Blob(blob.detach()),
        Cell::Message(message) => Cell::Message(message.detach_at(depth)),
        Cell::List(list) => Cell::List(ListCell::of(match list.items {
            Items::Blobs(blobs) => Items::Blobs(blobs.iter().map(|blob| blob.detach()).collect()),
            Items::Messages(messages) => {
                Items::Messages(messages.iter().map(|message| message.detach_at(depth)).collect())
            }
            numbers => numbers,
        })),
        Cell::Map(map) => Cell::Map(map.map_entries(|(key, value)| (key.detach(), detach(value, depth)))),
        cell => cell,
    }
}
