//! The edits that typed accessors, reflection and the text parsers are all made of.
//!
//! Each panics if its key is not one of the message's, or its value does not have the field's shape.

#![forbid(unsafe_code)]

use bytes::Bytes;

use super::{Blob, DraftMut, ListCell, MapCell, SlotValue, ValueCell, wrong_shape};
use crate::engine::{FieldKey, Handle, Label, Shape, TableField};

impl Handle {
    /// Sets the field at `index`, whose shape the caller knows, and clears the rest of its oneof.
    #[inline(always)]
    pub(crate) fn store<T: SlotValue>(&mut self, index: usize, shape: Shape, value: T) {
        #[inline(never)]
        fn carefully<T: SlotValue>(handle: &mut Handle, index: usize, shape: Shape, value: T) {
            handle.edit();
            if let Err(value) = handle.try_store(index, shape, value) {
                handle.set_cell(FieldKey::Own(index), value.into_cell());
            }
        }
        if let Err(value) = self.try_store(index, shape, value) {
            carefully(self, index, shape, value);
        }
    }

    /// Sets any field, and clears the rest of its oneof.
    pub(crate) fn set_cell(&mut self, key: FieldKey, cell: ValueCell) {
        let mut draft = self.edit();
        let field = draft.table().field(key);
        draft.drop_unknown_rivals(field);
        draft.set(field, cell.fit(field));
    }

    /// Appends to a list.
    pub(crate) fn push_cell(&mut self, key: FieldKey, cell: ValueCell) {
        let field = self.table().field(key);
        let (shape, cell) = (field.shape, cell.fit(field));
        self.list_cell_mut(key, shape, 1).push(shape, cell);
    }

    pub(crate) fn clear_key(&mut self, key: FieldKey) {
        let mut draft = self.edit();
        let field = draft.table().field(key);
        draft.drop_unknown(field);
        if draft.as_draft().get(field).is_some() {
            draft.clear_rivals(field);
            draft.replace(field, None);
        } else if matches!(field.label, Label::Oneof(_)) {
            // The base's bytes may still hold a value that a later member displaced.
            draft.forget_original();
        }
    }

    /// Clears whichever member of the oneof at `index` is set.
    pub fn clear_oneof(&mut self, index: usize) {
        let mut draft = self.edit();
        let table = draft.table();
        for member in table.oneof(index).members.iter().map(|index| &table.fields()[*index]) {
            draft.drop_unknown(member);
            draft.replace(member, None);
        }
    }

    /// Clears all fields, unknown ones too.
    pub(crate) fn reset(&mut self) {
        *self = self.table().default_instance().clone();
    }

    /// The message in a field, which is set to an empty one if need be.
    #[inline(always)]
    pub(crate) fn child_mut(&mut self, key: FieldKey) -> &mut Self {
        self.lend(key, Shape::Message, |field| Self::empty_draft(field.child().unwrap_or_else(|| wrong_shape())))
    }

    /// The string or bytes in a field, which is set to `default` if need be.
    #[inline(always)]
    pub(crate) fn blob_mut(&mut self, key: FieldKey, shape: Shape, default: impl Fn() -> Blob + Copy) -> &mut Blob {
        self.lend(key, shape, move |_| default())
    }

    /// The list in a field. If it is new, it gets room for `expected` elements.
    #[inline(always)]
    pub(crate) fn list_cell_mut(&mut self, key: FieldKey, shape: Shape, expected: usize) -> &mut ListCell {
        self.lend(
            key,
            shape,
            #[inline(always)]
            move |_| ListCell::new(shape, expected),
        )
    }

    #[inline(always)]
    pub(crate) fn map_cell_mut(&mut self, key: FieldKey) -> &mut MapCell {
        self.lend(key, Shape::Map, MapCell::new)
    }

    /// The value of a field, to edit in place. It is made by `empty` if the field has none.
    #[inline(always)]
    pub(super) fn lend<T: SlotValue>(
        &mut self,
        key: FieldKey,
        shape: Shape,
        empty: impl Fn(&TableField) -> T + Copy,
    ) -> &mut T {
        #[inline(never)]
        fn carefully<T: SlotValue>(handle: &mut Handle, key: FieldKey, empty: impl Fn(&TableField) -> T) -> &mut T {
            let mut draft = handle.edit();
            let field = draft.table().field(key);
            if !draft.take_over(field) {
                draft.set(field, empty(field).into_cell());
            }
            draft.watch_unknown(field);
            draft.lend(field)
        }
        let FieldKey::Own(index) = key else { return carefully(self, key, empty) };
        self.try_lend(index, shape, empty).unwrap_or_else(move |handle| carefully(handle, FieldKey::Own(index), empty))
    }

    /// Appends whole, well-formed fields to the unknown ones.
    pub(crate) fn add_unknown(&mut self, piece: Bytes) {
        self.edit().add_unknown(piece);
    }

    pub(crate) fn clear_unknown(&mut self) {
        self.edit().clear_unknown();
    }
}

impl<'a> DraftMut<'a> {
    /// Sets a field, and clears the rest of its oneof.
    fn set(&mut self, field: &'a TableField, cell: ValueCell) {
        if field.index == TableField::FOREIGN || self.extras().is_some() {
            self.clear_namesake(field);
        }
        self.replace(field, Some(cell));
        self.clear_rivals(field);
    }

    /// An extension from another schema may have the number of one that has a slot. Only one of the two can be set.
    #[cold]
    fn clear_namesake(&mut self, field: &TableField) {
        match self.table().field_by_number(field.number) {
            Some(own) if own != field => self.replace(own, None),
            Some(own) if own.slot().is_some() => {
                self.extras_or_default().changes.retain(|change| change.field().number != field.number)
            }
            _ => {}
        }
    }

    /// Clears the other members of the field's oneof. Those that are not set count as changed too, because the base's
    /// bytes may hold values of theirs that were displaced.
    #[inline]
    fn clear_rivals(&mut self, field: &TableField) {
        let Label::Oneof(oneof) = field.label else { return };
        let (table, has_base) = (self.table(), self.as_draft().original().is_some());
        for member in table.oneof(oneof as usize).members.iter().map(|index| &table.fields()[*index]) {
            if member != field && (has_base || self.as_draft().get(member).is_some()) {
                self.replace(member, None);
            }
        }
    }

    /// Prepares a field to be edited in place. Makes its value the draft's own, and says whether it has one.
    #[inline(never)]
    fn take_over(&mut self, field: &'a TableField) -> bool {
        if !field.shape.is_list() && field.shape != Shape::Map {
            self.drop_unknown_rivals(field);
        }
        let Some(stored) = self.as_draft().get(field) else { return false };
        if !stored.is_owned() {
            let cell = stored.to_cell();
            self.set(field, cell);
        }
        true
    }
}
