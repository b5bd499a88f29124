//! Merging one message into another.

use super::Cell;
use crate::{
    engine::{Handle, View, present},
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
        self.merge_at(source, how, Depth::ROOT);
    }

    fn merge_at(&mut self, source: &Self, how: Merge, depth: Depth) {
        let displaces = how == Merge::Wire && source.present_bits() & present::DISPLACING != 0;
        if displaces || self.taped().is_some_and(<[u8]>::is_empty) {
            *self = source.clone();
            return;
        }
        for (field, view) in source.stored_fields().filter(|(field, view)| how == Merge::Wire || view.is_set(field)) {
            let key = field.key();
            if let View::Message(child) = view {
                let target = self.child_mut(key);
                depth.descend(|depth| target.merge_at(child, how, depth));
                continue;
            }
            match source.cell(key) {
                Some(Cell::List(list)) => self.list_cell_mut(key).append(list),
                Some(Cell::Map(map)) => self.map_cell_mut(key).append(map),
                Some(cell) => self.set_cell(key, cell),
                None => {}
            }
        }
        source.shared_unknown().into_iter().for_each(|piece| self.add_unknown(piece));
    }
}
