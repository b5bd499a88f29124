//! Columns under construction. An empty tree of them is also the plan for a type.
//!
//! A column is only touched by the rows that have a value for it; the others are zero or null once it is finished. So
//! the time for a message goes by the fields that it has, and not by those of its type.

mod buffers;
mod enum_names;
mod lists;
mod message;
mod values;

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::NullBuffer;
use arrow_schema::{Field, FieldRef, Fields};
use wiretree::reflect::{FieldDescriptor, Value};

use self::buffers::Slots;
pub(crate) use self::{
    buffers::Size,
    message::{MessageColumns, refuse_unknown, reparse},
    values::Values,
};
use crate::{Error, metadata, names};

/// Values with a name and, if it is nullable, the rows that have one.
#[derive(Clone)]
pub(crate) struct Column {
    field: FieldRef,
    is_set: Option<Slots<bool>>,
    values: Values,
}

impl Column {
    pub fn required(name: &str, values: Values) -> Self {
        Self::new(Field::new(name, values.data_type(), false), values)
    }

    pub fn nullable(name: &str, values: Values) -> Self {
        Self::new(Field::new(name, values.data_type(), true), values)
    }

    pub fn of_field(field: &FieldDescriptor, values: Values) -> Self {
        let column = Field::new(names::column(field), values.data_type(), field.has_presence());
        Self::new(column.with_metadata([(metadata::FIELD_NUMBER, field.number().to_string())]), values)
    }

    fn new(field: Field, values: Values) -> Self {
        Self { is_set: field.is_nullable().then(Slots::default), field: Arc::new(field), values }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, value: Value<'_>, size: &mut Size) -> Result<(), Error> {
        self.open(row).set(row, value, size)
    }

    /// Makes a row not null, and gives the values to fill it.
    #[inline(always)]
    pub fn open(&mut self, row: usize) -> &mut Values {
        if let Some(is_set) = &mut self.is_set {
            is_set.set(row, true);
        }
        &mut self.values
    }

    /// The bytes that each row takes, whatever it holds. It is never zero.
    fn width(&self) -> usize {
        self.values.width() + usize::from(self.is_set.is_some())
    }

    fn truncate(&mut self, rows: usize) {
        self.is_set.iter_mut().for_each(|is_set| is_set.truncate(rows));
        self.values.truncate(rows);
    }

    fn finish(&mut self, rows: usize) -> ArrayRef {
        let nulls = self.is_set.as_mut().map(|is_set| NullBuffer::new(is_set.finish_bits(rows)));
        self.values.finish(self.field.data_type(), rows, nulls.filter(|nulls| nulls.null_count() > 0))
    }
}

/// Columns side by side, as in a struct or a batch.
#[derive(Clone, Default)]
pub(crate) struct Columns(pub Vec<Column>);

impl Columns {
    pub fn fields(&self) -> Fields {
        self.0.iter().map(|column| column.field.clone()).collect()
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(Column::width).sum()
    }

    pub fn truncate(&mut self, rows: usize) {
        self.0.iter_mut().for_each(|column| column.truncate(rows));
    }

    pub fn finish(&mut self, rows: usize) -> Vec<ArrayRef> {
        self.0.iter_mut().map(|column| column.finish(rows)).collect()
    }
}
