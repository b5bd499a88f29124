//! Rows to encoded messages, with no message in between.
//!
//! Each column of a batch is first bound to its field, which settles the cast and borrows the column's buffers. The
//! column's own type says which form it has, so our tables and those of others take the same way.

mod element;
mod features;
mod fields;
mod output;
mod repeated;
mod scalars;
mod times;

use arrow_array::{Array, ArrayRef, BinaryArray, LargeBinaryArray, RecordBatch, StructArray, new_empty_array};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{Fields, Schema};
use wiretree::{
    Bytes, ParseOptions,
    reflect::{DynamicMessage, MessageDescriptor},
};

use self::{features::FeatureRows, fields::MessageRows, output::Output};
use crate::{Error, ErrorKind, Remedy, room::SAMPLE_ROWS};

/// What an [`Encoder`] lets pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EncodeOptions {
    /// Leaves out a column that names no field, which is otherwise an error.
    pub ignore_unknown_columns: bool,
    /// Lets required fields be missing.
    pub allow_partial: bool,
    /// How deep the messages in binary columns may nest; 100 by default.
    pub max_depth: usize,
}

impl Default for EncodeOptions {
    fn default() -> Self {
        Self { ignore_unknown_columns: false, allow_partial: false, max_depth: 100 }
    }
}

impl EncodeOptions {
    fn for_parsing(&self) -> ParseOptions {
        ParseOptions::new().allow_partial(self.allow_partial).max_depth(self.max_depth)
    }
}

/// Turns rows into messages of one type. Columns are matched to fields by name, and cast where that loses nothing.
#[derive(Clone, Debug)]
pub struct Encoder {
    ty: MessageDescriptor,
    options: EncodeOptions,
}

impl Encoder {
    /// For a table that a [`Mapping`](crate::Mapping) made, [`from_schema`](crate::Mapping::from_schema) has the type.
    pub fn new(ty: &MessageDescriptor, options: &EncodeOptions) -> Self {
        Self { ty: ty.clone(), options: options.clone() }
    }

    /// Checks the names and types of columns before there are any rows.
    ///
    /// # Errors
    ///
    /// If a column names no field, or no value of its type could fit the field.
    pub fn check(&self, schema: &Schema) -> Result<(), Error> {
        let columns: Vec<_> = schema.fields().iter().map(|field| new_empty_array(field.data_type())).collect();
        self.write(schema.fields(), &columns, 0, None).map(drop)
    }

    /// An encoded message for each row.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check), or if a row is no valid message.
    pub fn encode(&self, batch: &RecordBatch) -> Result<LargeBinaryArray, Error> {
        self.write(batch.schema_ref().fields(), batch.columns(), batch.num_rows(), None)
    }

    /// Like [`encode`](Self::encode), for a column of structs. A null stays a null.
    ///
    /// # Errors
    ///
    /// As [`encode`](Self::encode).
    pub fn encode_rows(&self, rows: &StructArray) -> Result<LargeBinaryArray, Error> {
        self.write(rows.fields(), rows.columns(), rows.len(), rows.nulls())
    }

    /// A message for each row. They share one buffer.
    ///
    /// # Errors
    ///
    /// As [`encode`](Self::encode).
    pub fn messages(&self, batch: &RecordBatch) -> Result<Vec<DynamicMessage>, Error> {
        let (offsets, bytes, _) = self.encode(batch)?.into_parts();
        let (bytes, options) = (Bytes::from_owner(bytes), self.options.for_parsing());
        let parse = |(row, ends): (u64, &[i64])| {
            DynamicMessage::parse_with(&self.ty, bytes.slice(ends[0] as usize..ends[1] as usize), &options)
                .map_err(|error| Error::from(error).in_row(row))
        };
        (0..).zip(offsets.windows(2)).map(parse).collect()
    }

    fn write(
        &self,
        fields: &Fields,
        columns: &[ArrayRef],
        rows: usize,
        nulls: Option<&NullBuffer>,
    ) -> Result<LargeBinaryArray, Error> {
        match FeatureRows::bind(&self.ty, fields, columns, &self.options)? {
            Some(features) => write_rows(rows, nulls, |row, out| features.write(row, out)),
            None => {
                let messages = MessageRows::bind(&self.ty, fields, columns, &self.options)?;
                write_rows(rows, nulls, |row, out| messages.write(row, out))
            }
        }
    }
}

fn write_rows(
    rows: usize,
    nulls: Option<&NullBuffer>,
    write: impl Fn(usize, &mut Output) -> Result<(), Error>,
) -> Result<LargeBinaryArray, Error> {
    let (mut offsets, mut out) = (Vec::with_capacity(rows + 1), Output::default());
    offsets.push(0);
    for row in 0..rows {
        if row == SAMPLE_ROWS {
            out.expect_rows(row, rows);
        }
        if nulls.is_none_or(|nulls| nulls.is_valid(row)) {
            write(row, &mut out).map_err(|error| error.in_row(row as u64))?;
        }
        offsets.push(out.len() as i64);
    }
    Ok(LargeBinaryArray::new(OffsetBuffer::new(offsets.into()), out.into_vec().into(), nulls.cloned()))
}

/// The same values with 32-bit offsets, for readers that take no others. The bytes are shared.
///
/// # Errors
///
/// If they take more than 2 GiB.
pub fn to_binary(column: LargeBinaryArray) -> Result<BinaryArray, Error> {
    let (offsets, bytes, nulls) = column.into_parts();
    let start = offsets[0];
    let offsets: Result<Vec<i32>, _> = offsets.iter().map(|offset| (offset - start).try_into()).collect();
    let offsets = offsets.map_err(|_| Error::new(ErrorKind::TooLarge).with_remedy(Remedy::SmallerBatches))?;
    Ok(BinaryArray::new(OffsetBuffer::new(offsets.into()), bytes.slice(start as usize), nulls))
}

/// Says that no value of a column's type is a `wanted`.
#[cold]
fn mismatch(column: &dyn Array, wanted: impl std::fmt::Display) -> Error {
    let ty = column.data_type().to_string();
    // The type of a struct or list goes on to describe all that is inside.
    let ty = if column.data_type().is_nested() { ty.split('(').next().unwrap_or_default() } else { &ty };
    Error::schema(format!("a column of {ty} cannot be read as {wanted}"))
}
