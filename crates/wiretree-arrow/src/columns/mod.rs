//! Columns under construction. An empty tree of them is also the plan for a type.
//!
//! They are filled one after another, each from many messages at once, so that what to do with a field is decided once
//! and the loop over the messages is tight. A column is only touched by the rows that have a value for it; the others
//! are zero or null once it is finished.
//!
//! An error has the row of the column where it was found, and each list around it turns that into a row of its own.

mod buffers;
mod enum_names;
mod fill;
mod lists;
mod message;
mod values;

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::NullBuffer;
use arrow_schema::{Field, FieldRef, Fields};
use smallvec::SmallVec;
use wiretree::reflect::{DynamicMessage, FieldDescriptor, Value};

use self::{buffers::Bits, lists::Lists};
pub(crate) use self::{
    buffers::Size,
    fill::for_each,
    message::{MessageColumns, refuse_unknown},
    values::Values,
};
use crate::{Error, metadata, names};

/// Messages, each with the row that it belongs to, in ascending order.
pub(crate) type Rows<'a> = [(usize, &'a DynamicMessage)];

/// The children of some rows. Those of a single row mostly need no allocation.
type Children<'a> = SmallVec<[(usize, &'a DynamicMessage); 8]>;

/// Values with a name and, if it is nullable, the rows that have one.
#[derive(Clone)]
pub(crate) struct Column {
    field: FieldRef,
    is_set: Option<Bits>,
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
        Self { is_set: field.is_nullable().then(Bits::default), field: Arc::new(field), values }
    }

    /// Sets a value that is no message, list or map.
    pub fn set(&mut self, row: usize, value: Value<'_>, size: &mut Size) -> Result<(), Error> {
        self.open(row).set(row, value, size)
    }

    /// Makes a row not null, in a column of lists, and gives those to fill it.
    #[inline(always)]
    pub fn open_list(&mut self, row: usize) -> &mut Lists {
        let Values::Lists(lists) = self.open(row) else { unreachable!("the column was planned for lists") };
        lists
    }

    #[inline(always)]
    fn open(&mut self, row: usize) -> &mut Values {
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
        let nulls = self.is_set.as_mut().map(|is_set| NullBuffer::new(is_set.finish(rows)));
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

    /// Makes room for `factor` times as many rows more, which spares moving the buffers as they grow.
    pub fn expect_growth(&mut self, factor: f32) {
        self.0.iter_mut().for_each(|column| column.values.expect_growth(factor));
    }

    pub fn truncate(&mut self, rows: usize) {
        self.0.iter_mut().for_each(|column| column.truncate(rows));
    }

    pub fn finish(&mut self, rows: usize) -> Vec<ArrayRef> {
        self.0.iter_mut().map(|column| column.finish(rows)).collect()
    }
}
