//! Columns of lists and maps.

use std::{mem, sync::Arc};

use arrow_array::{ArrayRef, ListArray, MapArray, StructArray};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field, FieldRef};
use wiretree::{
    MapKey, PathStep,
    reflect::{ValueList, ValueMap, ValueSlice},
};

use super::{Column, Size, Values, buffers::Ends};
use crate::{Error, error::key_step};

/// The elements of all rows' lists, one after another. A map is a list with a key beside each element.
#[derive(Clone)]
pub(crate) struct Lists {
    ends: Ends,
    /// The number of elements so far.
    count: usize,
    /// The bytes that each of them takes at least.
    width: usize,
    keys: Option<Column>,
    elements: Column,
    /// Arrow's description of an element or entry.
    child: FieldRef,
}

impl Lists {
    pub(super) fn new(keys: Option<Column>, elements: Column) -> Self {
        let child = match &keys {
            Some(keys) => Field::new_struct("entries", [keys.field.clone(), elements.field.clone()], false).into(),
            None => elements.field.clone(),
        };
        let width = keys.as_ref().map_or(0, Column::width) + elements.width();
        Self { ends: Ends::default(), count: 0, width, keys, elements, child }
    }

    pub(super) fn data_type(&self) -> DataType {
        if self.keys.is_some() { DataType::Map(self.child.clone(), false) } else { DataType::List(self.child.clone()) }
    }

    /// Gives a row `len` elements that are yet to be set, and returns the index of the first.
    #[inline(always)]
    pub fn reserve(&mut self, row: usize, len: usize, size: &mut Size) -> Result<usize, Error> {
        size.add(len.saturating_mul(self.width))?;
        self.count += len;
        self.ends.set(row, self.count);
        Ok(self.count - len)
    }

    pub fn elements(&mut self) -> &mut Column {
        &mut self.elements
    }

    /// The elements must not be nullable.
    #[inline(never)]
    pub(super) fn set_list(&mut self, row: usize, list: ValueList<'_>, size: &mut Size) -> Result<(), Error> {
        let at = |index| move |error: Error| error.within(PathStep::Index(index));
        let elements = list.iter();
        let first = self.reserve(row, elements.len(), size)?;
        match (list.as_slice(), &mut self.elements.values) {
            (Some(ValueSlice::Message(messages)), Values::Messages(columns)) => {
                for (index, message) in messages.iter().enumerate() {
                    columns.set(first + index, message, size).map_err(at(index))?;
                }
            }
            (slice, values) => {
                if !slice.is_some_and(|slice| values.copy(first, slice)) {
                    for (index, element) in elements.enumerate() {
                        values.set(first + index, element, size).map_err(at(index))?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn set_map(&mut self, row: usize, map: ValueMap<'_>, size: &mut Size) -> Result<(), Error> {
        let entries = map.iter();
        let first = self.reserve(row, entries.len(), size)?;
        let keys = self.keys.as_mut().expect("the column was planned for a map");
        for (index, (key, value)) in (first..).zip(entries) {
            let at_key = |error: Error| error.within(MapKey::of(key).map_or(PathStep::UnnamedKey, key_step));
            keys.values.set(index, key, size).map_err(at_key)?;
            self.elements.values.set(index, value, size).map_err(at_key)?;
        }
        Ok(())
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.count = self.ends.truncate(rows);
        self.keys.iter_mut().chain([&mut self.elements]).for_each(|column| column.truncate(self.count));
    }

    pub(super) fn finish(&mut self, rows: usize, nulls: Option<NullBuffer>) -> ArrayRef {
        let (child, offsets, count) = (self.child.clone(), self.ends.finish(rows), mem::take(&mut self.count));
        let elements = self.elements.finish(count);
        let Some(keys) = &mut self.keys else { return Arc::new(ListArray::new(child, offsets, elements, nulls)) };
        let fields = [keys.field.clone(), self.elements.field.clone()];
        let entries = StructArray::new(fields.into(), vec![keys.finish(count), elements], None);
        Arc::new(MapArray::new(child, offsets, entries, nulls, false))
    }
}
