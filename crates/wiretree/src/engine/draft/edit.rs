//! The edits that typed accessors, reflection and the text parsers are all made of.
//!
//! Each panics if its key is not one of the message's, and expects a value of the field's shape.

use bytes::Bytes;

use super::{Cell, ListCell, MapCell, wrong_shape};
use crate::engine::{Body, FieldKey, Handle};

impl Handle {
    /// Sets a field, and clears the rest of its oneof.
    pub(crate) fn set_cell(&mut self, key: FieldKey, cell: Cell) {
        if !self.try_append_cell(key, &cell) {
            let (table, draft) = self.edit();
            let field = table.field(key);
            draft.drop_unknown_rivals(table, field);
            draft.set(table, field, cell.fit(field));
        }
    }

    /// Appends to a list.
    pub(crate) fn push_cell(&mut self, key: FieldKey, cell: Cell) {
        if !self.try_append_cell(key, &cell) {
            let cell = cell.fit(self.table().field(key));
            self.list_cell_mut(key).push(cell);
        }
    }

    /// A buffer that was moved in stays where it is.
    fn try_append_cell(&mut self, key: FieldKey, cell: &Cell) -> bool {
        match (key, cell) {
            (_, Cell::Blob(blob)) if !blob.is_inline() => false,
            (FieldKey::Own(index), _) => cell.view().is_some_and(|view| self.try_append(index, view)),
            (FieldKey::Foreign(_), _) => false,
        }
    }

    pub(crate) fn clear_key(&mut self, key: FieldKey) {
        let (table, draft) = self.edit();
        draft.drop_unknown(table, table.field(key));
        draft.clear(table, table.field(key));
    }

    /// Clears whichever member of the oneof at `index` is set.
    pub fn clear_oneof(&mut self, index: usize) {
        let (table, draft) = self.edit();
        draft.drop_unknown_members(table, index);
        draft.clear_oneof(table, index as u32);
    }

    /// Clears all fields, unknown ones too.
    pub(crate) fn reset(&mut self) {
        *self = self.table().default_instance().clone();
    }

    /// The message in a field, which is set to an empty one if need be.
    #[inline]
    pub(crate) fn child_mut(&mut self, key: FieldKey) -> &mut Self {
        let (table, draft) = self.edit();
        let field = table.field(key);
        let empty = || Cell::Message(field.child().unwrap_or_else(|| wrong_shape()).default_instance().clone());
        draft.drop_unknown_rivals(table, field);
        draft.cell_mut(table, field, empty).message_mut()
    }

    #[inline]
    pub(crate) fn list_cell_mut(&mut self, key: FieldKey) -> &mut ListCell {
        let (table, draft) = self.edit();
        let field = table.field(key);
        draft.watch_unknown(field);
        match draft.cell_mut(table, field, || Cell::List(ListCell::new(field.shape))) {
            Cell::List(list) => list,
            _ => wrong_shape(),
        }
    }

    #[inline]
    pub(crate) fn map_cell_mut(&mut self, key: FieldKey) -> &mut MapCell {
        let (table, draft) = self.edit();
        let field = table.field(key);
        let has_unknown = draft.watch_unknown(field);
        match draft.cell_mut(table, field, || Cell::Map(MapCell::new(field))) {
            Cell::Map(map) => {
                if has_unknown {
                    map.noting_edits()
                } else {
                    map
                }
            }
            _ => wrong_shape(),
        }
    }

    /// An owned copy of a stored value. Messages and long strings in it are shared.
    pub(crate) fn cell(&self, key: FieldKey) -> Option<Cell> {
        let field = self.table().field(key);
        match self.body() {
            Body::Parsed(record) => record.get(field).map(|view| Cell::from_parsed(view, field, record)),
            Body::Draft(draft) => draft.cell(field),
            Body::Default => None,
        }
    }

    /// Appends whole, well-formed fields to the unknown ones.
    pub(crate) fn add_unknown(&mut self, piece: Bytes) {
        let (table, draft) = self.edit();
        draft.add_unknown(table, piece);
    }

    /// Owners of the pieces that hold the unknown fields.
    pub(crate) fn shared_unknown(&self) -> Vec<Bytes> {
        match self.body() {
            Body::Parsed(record) => record.unknown().map(|piece| record.share(piece)).collect(),
            Body::Draft(draft) => draft.shared_unknown(self.table()),
            Body::Default => Vec::new(),
        }
    }
}
