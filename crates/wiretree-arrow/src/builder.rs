//! Messages to a record batch, row by row.

use std::{fmt, mem};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Fields;
use wiretree::{ParseOptions, Reflect, reflect::DynamicMessage};

use crate::{
    Error, ErrorKind, Mapping, Remedy,
    columns::{Columns, MessageColumns, Rows, Size, for_each},
    examples::ExampleColumns,
    room::{SAMPLE_ROWS, growth},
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
        if self.rows == SAMPLE_ROWS {
            self.expect_rows(FULL_ROWS.min(FULL_SIZE / self.size().div_ceil(SAMPLE_ROWS)));
        }
        let (message, row) = (message.as_dynamic(), self.rows);
        let (ours, theirs) = (self.mapping.message_type(), message.descriptor_ref());
        let outcome = if ours == theirs {
            self.append(1, &[(row, message)])
        } else if ours.full_name() == theirs.full_name() {
            // It was accepted once, so no limit applies.
            let options = ParseOptions::new().allow_partial(true).max_size(usize::MAX).max_depth(usize::MAX);
            let message = DynamicMessage::parse_with(ours, message.to_bytes(), &options).map_err(Error::from);
            message.and_then(|message| self.append(1, &[(row, &message)]))
        } else {
            Err(Error::schema(format!("expected a {}, found a {}", ours.full_name(), theirs.full_name())))
        };
        outcome.map_err(|error| error.in_row(row as u64))
    }

    /// Adds `count` rows, or none. Those that have a message, which is of the mapping's own type, are in `rows`.
    ///
    /// The error is that of the first column with one, and may not be in the first row with one.
    pub(crate) fn append(&mut self, count: usize, rows: &Rows<'_>) -> Result<(), Error> {
        let before = self.size;
        let filled =
            self.size.add(count.saturating_mul(self.width)).and_then(|()| self.table.fill(rows, &mut self.size));
        let Err(error) = filled else {
            self.rows += count;
            return Ok(());
        };
        self.table.visit(|columns| columns.truncate(self.rows));
        self.size = before;
        Err(match error.kind() {
            ErrorKind::TooLarge if self.is_full() => error.with_remedy(Remedy::SmallerBatches),
            ErrorKind::TooLarge => error.with_remedy(Remedy::ChooseColumns),
            _ => error,
        })
    }

    /// Makes room for so many rows in all, if they are like those so far.
    pub(crate) fn expect_rows(&mut self, rows: usize) {
        let factor = growth(self.rows, rows, self.size());
        self.table.visit(|columns| columns.expect_growth(factor));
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

    fn fill(&mut self, rows: &Rows<'_>, size: &mut Size) -> Result<(), Error> {
        match self {
            Self::Fields(table) => table.fill(rows, size),
            Self::Features(table) => for_each(rows, |row, example| table.set(row, example, size)),
        }
    }

    fn visit(&mut self, visit: impl Fn(&mut Columns)) {
        match self {
            Self::Fields(table) => visit(&mut table.columns),
            Self::Features(table) => table.all_columns().into_iter().for_each(visit),
        }
    }

    fn finish(&mut self, rows: usize) -> Vec<ArrayRef> {
        match self {
            Self::Fields(table) => table.columns.finish(rows),
            Self::Features(table) => table.finish(rows),
        }
    }
}
