//! Messages to a record batch, row by row.

use std::{fmt, mem};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Fields;
use wiretree::{Reflect, reflect::DynamicMessage};

use crate::{
    Error, ErrorKind, Mapping, Remedy,
    columns::{MessageColumns, Size, reparse},
    examples::ExampleColumns,
};

const FULL_ROWS: usize = 1 << 16;
const FULL_SIZE: usize = 8 << 20;

/// Collects messages as the rows of a batch. [`Mapping::builder`] makes one.
pub struct BatchBuilder {
    mapping: Mapping,
    table: Table,
    /// The bytes that even a blank row takes.
    width: usize,
    rows: usize,
    size: Size,
}

impl BatchBuilder {
    pub(crate) fn new(mapping: Mapping, table: Table) -> Self {
        Self { mapping, width: table.width(), table, rows: 0, size: Size::default() }
    }

    /// Adds a row. A message of the same name from another pool is parsed again first.
    ///
    /// # Errors
    ///
    /// If the message is of another type, a value does not fit its column, or the batch would pass 2 GiB. The builder
    /// then is as it was before.
    pub fn push(&mut self, message: &impl Reflect) -> Result<(), Error> {
        self.push_row(Some(message.as_dynamic()))
    }

    /// Adds a row with nothing set.
    pub(crate) fn push_blank(&mut self) -> Result<(), Error> {
        self.push_row(None)
    }

    fn push_row(&mut self, message: Option<&DynamicMessage>) -> Result<(), Error> {
        let before = self.size;
        let Err(mut error) = self.fill(message) else {
            self.rows += 1;
            return Ok(());
        };
        self.table.truncate(self.rows);
        self.size = before;
        if matches!(error.kind(), ErrorKind::TooLarge) {
            error = error.with_remedy(if self.is_full() { Remedy::SmallerBatches } else { Remedy::ChooseColumns });
        }
        Err(error.in_row(self.rows as u64))
    }

    #[inline]
    fn fill(&mut self, message: Option<&DynamicMessage>) -> Result<(), Error> {
        self.size.add(self.width)?;
        let Some(message) = message else { return Ok(()) };
        let (ours, theirs) = (self.mapping.message_type(), message.descriptor_ref());
        if ours == theirs {
            self.table.set(self.rows, message, &mut self.size)
        } else if ours.full_name() == theirs.full_name() {
            self.table.set(self.rows, &reparse(ours, message)?, &mut self.size)
        } else {
            Err(Error::schema(format!("expected a {}, found a {}", ours.full_name(), theirs.full_name())))
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// About how many bytes the batch will take.
    pub fn size(&self) -> usize {
        self.size.bytes()
    }

    /// Whether the batch has a good size for streaming: 65,536 rows or 8 MiB. More can be added all the same.
    pub fn is_full(&self) -> bool {
        self.rows >= FULL_ROWS || self.size() >= FULL_SIZE
    }

    /// Takes the rows, which leaves the builder ready for the next batch.
    pub fn finish(&mut self) -> RecordBatch {
        self.size = Size::default();
        let columns = self.table.finish(mem::take(&mut self.rows));
        RecordBatch::try_new(self.mapping.schema().clone(), columns).expect("the schema was made from these columns")
    }
}

impl fmt::Debug for BatchBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchBuilder").field("mapping", &self.mapping).field("rows", &self.rows).finish()
    }
}

/// The top-level columns, of which there is at least one.
#[derive(Clone)]
pub(crate) enum Table {
    Fields(Box<MessageColumns>),
    Features(Box<ExampleColumns>),
}

impl Table {
    pub fn fields(&self) -> Fields {
        match self {
            Self::Fields(table) => table.columns.fields(),
            Self::Features(table) => table.fields(),
        }
    }

    fn width(&self) -> usize {
        match self {
            Self::Fields(table) => table.columns.width(),
            Self::Features(table) => table.width(),
        }
    }

    fn set(&mut self, row: usize, message: &DynamicMessage, size: &mut Size) -> Result<(), Error> {
        match self {
            Self::Fields(table) => table.set(row, message, size),
            Self::Features(table) => table.set(row, message, size),
        }
    }

    fn truncate(&mut self, rows: usize) {
        match self {
            Self::Fields(table) => table.columns.truncate(rows),
            Self::Features(table) => table.truncate(rows),
        }
    }

    fn finish(&mut self, rows: usize) -> Vec<ArrayRef> {
        match self {
            Self::Fields(table) => table.columns.finish(rows),
            Self::Features(table) => table.finish(rows),
        }
    }
}
