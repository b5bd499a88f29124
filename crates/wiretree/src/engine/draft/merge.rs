//! Merging one message into another.

#![forbid(unsafe_code)]

use bytes::Bytes;

use super::{ValueCell, blob::MAX_COPIED};
use crate::{
    engine::{Body, Handle, View},
    stack::Depth,
};

/// What the source of a merge stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Merge {
    /// Its values.
    Values,
    /// Bytes that were just parsed, which act as if they followed the target's own: a zero overwrites even without
    /// presence, and a oneof that switched away and back starts afresh.
    Wire,
}

impl Handle {
    /// # Panics
    ///
    /// If the messages are of different types.
    #[track_caller]
    pub(crate) fn merge(&mut self, source: &Self, how: Merge) {
        let (ours, theirs) = (self.table(), source.table());
        assert!(ours == theirs, "cannot merge a {} into a {} of another type", theirs.name(), ours.name());
        let source = self.adopt(source.clone());
        self.merge_at(&source, how, Depth::ROOT);
    }

    fn merge_at(&mut self, source: &Self, how: Merge, depth: Depth) {
        let displaces = how == Merge::Wire && source.record().is_some_and(|record| record.is_displacing());
        if displaces || self.is_blank() {
            *self = source.clone();
            return;
        }
        for stored in source.stored_fields() {
            let (field, key) = (stored.field(), stored.field().key());
            match stored.view() {
                view if how == Merge::Values && !view.is_set(field) => {}
                View::Message(child) => {
                    let target = self.child_mut(key);
                    depth.descend(|depth| target.merge_at(child, how, depth));
                }
                _ => match stored.to_cell() {
                    ValueCell::List(list) => self.list_cell_mut(key, field.shape, list.len()).append(&list),
                    ValueCell::Map(map) => self.map_cell_mut(key).append(map),
                    cell => self.set_cell(key, cell),
                },
            }
        }
        for piece in source.shared_unknown() {
            self.add_unknown(if piece.len() > MAX_COPIED { piece } else { Bytes::copy_from_slice(&piece) });
        }
    }

    /// Whether it is known to hold nothing at all.
    fn is_blank(&self) -> bool {
        match self.body() {
            Body::Parsed(_) => false,
            Body::Draft(draft) => !draft.has_rest() && draft.slots().next().is_none(),
            Body::Default => true,
        }
    }

    /// Owners of the pieces that hold the unknown fields.
    fn shared_unknown(&self) -> Vec<Bytes> {
        match self.body() {
            Body::Parsed(record) => record.unknown().map(|piece| record.share(piece)).collect(),
            Body::Draft(draft) => draft.shared_unknown(),
            Body::Default => Vec::new(),
        }
    }
}
