//! Writing a table in any format.

use std::io::{self, Write};

use arrow_array::RecordBatch;
use arrow_ipc::writer::{FileWriter, StreamWriter};
use arrow_schema::SchemaRef;

use super::TableFormat;
use super::csv::CsvWriter;
use super::ipc::io_error;
use super::parquet::ParquetWriter;

/// Writes the batches of a [`Mapping`](crate::Mapping) to a file or a pipe. End with [`finish`](Self::finish).
///
/// In CSV a nested field has a dotted name, a list or a map is JSON, bytes are base64, a timestamp is RFC 3339 and a
/// duration is seconds. A null is nothing, and an empty string is `""`. Text that a spreadsheet would run as a formula
/// gets an apostrophe in front.
pub struct TableWriter<W: Write> {
    schema: SchemaRef,
    encoder: Encoder<W>,
}

enum Encoder<W: Write> {
    Parquet(Box<ParquetWriter<W>>),
    Arrow(Box<FileWriter<W>>),
    ArrowStream(Box<StreamWriter<W>>),
    Csv(CsvWriter<W>),
}

impl<W: Write> TableWriter<W> {
    /// About how many bytes a writer holds, unless it is told otherwise.
    pub const MEMORY: usize = 64 << 20;

    /// Writes to `out`, which should have a buffer.
    ///
    /// # Errors
    /// If `out` fails, or the format cannot hold the schema.
    pub fn new(out: W, format: TableFormat, schema: &SchemaRef) -> io::Result<Self> {
        Self::with_memory(out, format, schema, Self::MEMORY)
    }

    /// As [`TableWriter::new`], for a writer that holds about `memory` bytes. Half of that is a row group of Parquet.
    ///
    /// # Errors
    /// As [`TableWriter::new`].
    pub fn with_memory(out: W, format: TableFormat, schema: &SchemaRef, memory: usize) -> io::Result<Self> {
        let encoder = match format {
            TableFormat::Parquet => Encoder::Parquet(Box::new(ParquetWriter::new(out, schema, memory)?)),
            TableFormat::Arrow => Encoder::Arrow(Box::new(FileWriter::try_new(out, schema).map_err(io_error)?)),
            TableFormat::ArrowStream => {
                Encoder::ArrowStream(Box::new(StreamWriter::try_new(out, schema).map_err(io_error)?))
            }
            TableFormat::Csv => Encoder::Csv(CsvWriter::new(out, schema, memory)?),
        };
        Ok(Self { schema: schema.clone(), encoder })
    }

    /// Adds rows.
    ///
    /// # Errors
    /// If the output fails, or the batch has other columns than the schema. After an error the table is unusable.
    pub fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        if batch.schema_ref().fields() != self.schema.fields() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the batch has other columns than the table"));
        }
        match &mut self.encoder {
            Encoder::Parquet(writer) => writer.write(batch),
            Encoder::Arrow(writer) => writer.write(batch).map_err(io_error),
            Encoder::ArrowStream(writer) => writer.write(batch).map_err(io_error),
            Encoder::Csv(writer) => writer.write(batch),
        }
    }

    /// Ends the table, and gives the output for the caller to flush.
    ///
    /// # Errors
    /// As [`TableWriter::write`].
    pub fn finish(self) -> io::Result<W> {
        match self.encoder {
            Encoder::Parquet(writer) => writer.finish(),
            Encoder::Arrow(writer) => writer.into_inner().map_err(io_error),
            Encoder::ArrowStream(writer) => writer.into_inner().map_err(io_error),
            Encoder::Csv(writer) => writer.finish(),
        }
    }
}
