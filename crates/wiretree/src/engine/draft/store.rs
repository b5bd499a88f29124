//! Writing the slots of a draft.

use std::marker::PhantomData;

use super::{DraftMut, SlotValue, Unslotted, ValueCell, record_of, wrong_shape};
use crate::engine::{
    Handle, Shape, TableField, present,
    record::{self, StoredField, Word},
};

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
    pub(super) fn try_store<T: SlotValue>(&mut self, index: usize, shape: Shape, value: T) -> Result<(), T> {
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
    pub(super) fn try_lend<T: SlotValue>(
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

/// The long ways, for any field.
impl<'a> DraftMut<'a> {
    /// The value of a field, which the draft must own.
    pub(super) fn lend<T: SlotValue>(mut self, field: &TableField) -> &'a mut T {
        let is_owned = self.as_draft().get(field).is_some_and(StoredField::is_owned);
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

    /// Sets or clears one field, and leaves its oneof and the unknown fields as they are.
    pub(super) fn replace(&mut self, field: &'a TableField, cell: Option<ValueCell>) {
        assert!(field.container() == self.table());
        let word = cell.map(|cell| cell.into_word(field.shape));
        self.spare_unknown(field);
        let Some(index) = field.slot() else {
            self.head().record.head.present |= present::ELSEWHERE;
            *self.change_of(field) = Unslotted { field: field.into(), word };
            return;
        };
        let was_owned = self.as_draft().owned_pointers() & field.bit != 0;
        let head = self.head();
        head.changed |= field.bit;
        head.record.head.present = head.record.head.present & !field.bit | word.map_or(0, |_| field.bit);
        // SAFETY: the field is of this table and has a slot. What the draft owned there is dropped once, at the end.
        unsafe {
            let slot = record::slot(record_of(self.0), index);
            let _old = was_owned.then(|| ValueCell::from_word(slot.read(), field.shape));
            word.inspect(|word| slot.write(*word));
        }
    }

    /// The change with the number of `field`, which is added as a cleared one if there is none.
    fn change_of(&mut self, field: &TableField) -> &mut Unslotted {
        let changes = &mut self.extras_or_default().changes;
        let at = changes.binary_search_by_key(&field.number, |change| change.field().number).unwrap_or_else(|at| {
            changes.insert(at, Unslotted { field: field.into(), word: None });
            at
        });
        &mut changes[at]
    }
}
