//! Columns of lists and maps.

use std::{mem, sync::Arc};

use arrow_array::{ArrayRef, ListArray, MapArray, StructArray};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field, FieldRef};
use wiretree::{
    MapKey, PathStep,
    reflect::{Kind, Value, ValueList, ValueMap},
};

use super::{Children, Column, Size, Values, buffers::Ends, fill::Source, for_each};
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

    #[inline(never)]
    pub(super) fn fill(&mut self, source: Source<'_>, size: &mut Size) -> Result<(), Error> {
        // Elements that are messages are set last, all at once.
        let (first, mut children) = (self.count, Children::new());
        for_each(source.rows, |row, message| match source.kind {
            _ if self.keys.is_some() => self.set_map(row, source.reader.map(message), &mut children, size),
            Kind::Message => {
                let messages = source.reader.messages(message);
                let first = self.reserve(row, messages.len(), size)?;
                children.extend((first..first + messages.len()).zip(messages));
                Ok(())
            }
            _ => self.set_scalars(row, source.reader.list(message), size),
        })?;
        self.elements.values.set_messages(&children, size).map_err(|error| locate(error, source, first))
    }

    /// Sets a row to a list of anything but messages. The elements must not be nullable.
    #[inline(always)]
    pub fn set_scalars(&mut self, row: usize, list: ValueList<'_>, size: &mut Size) -> Result<(), Error> {
        let elements = list.iter();
        if elements.len() == 0 {
            return Ok(());
        }
        let (first, values) = (self.reserve(row, elements.len(), size)?, &mut self.elements.values);
        let is_text = matches!(values, Values::Strings(_) | Values::Binary(_));
        if is_text || !list.as_slice().is_some_and(|slice| values.copy(first, slice)) {
            for (index, element) in elements.enumerate() {
                values.set(first + index, element, size).map_err(|error| error.within(PathStep::Index(index)))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn set_map<'a>(
        &mut self,
        row: usize,
        map: ValueMap<'a>,
        children: &mut Children<'a>,
        size: &mut Size,
    ) -> Result<(), Error> {
        let entries = map.iter();
        let first = self.reserve(row, entries.len(), size)?;
        let keys = self.keys.as_mut().expect("the column was planned for a map");
        for (index, (key, value)) in (first..).zip(entries) {
            let at_key = |error: Error| error.within(step_to(key));
            keys.values.set(index, key, size).map_err(at_key)?;
            match value {
                Value::Message(message) => children.push((index, message)),
                value => self.elements.values.set(index, value, size).map_err(at_key)?,
            }
        }
        Ok(())
    }

    pub(super) fn expect_growth(&mut self, factor: f32) {
        self.ends.expect_growth(factor);
        self.keys.iter_mut().chain([&mut self.elements]).for_each(|column| column.values.expect_growth(factor));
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

/// Moves an error from the row of an element to that of its list. `first` is the first element of the source's rows.
#[cold]
fn locate(error: Error, source: Source<'_>, first: usize) -> Error {
    let mut index = error.row().map_or(0, |element| element as usize - first);
    for &(row, message) in source.rows {
        let map = source.reader.map(message);
        let len = map.len() + source.reader.messages(message).len();
        if index < len {
            let step = map.iter().nth(index).map_or(PathStep::Index(index), |(key, _)| step_to(key));
            return error.within(step).in_row(row as u64);
        }
        index -= len;
    }
    error
}

#[cold]
fn step_to(key: Value<'_>) -> PathStep {
    MapKey::of(key).map_or(PathStep::UnnamedKey, key_step)
}
