//! Writing Parquet, with the columns encoded and compressed side by side while the caller makes the next batches.
//!
//! Threads share out columns and not row groups, so that a row group can be long, which compresses best, and memory does
//! not grow with the number of cores.

use std::io::{self, Write};
use std::panic;
use std::thread::{self, JoinHandle};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowLeafColumn, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::io_error;
use crate::files::ahead::STACK_SIZE;
use crate::files::parallel::{self, Backlog};

const MOST_GROUP_ROWS: usize = 1 << 20;
/// A column with more distinct values than fit in this gains little from a dictionary, and is quicker without.
const LARGEST_DICTIONARY: usize = 256 << 10;

pub struct ParquetWriter<W> {
    out: W,
    /// The library wants an output that can go to another thread, so it writes to a buffer that is emptied into `out`.
    file: SerializedFileWriter<Vec<u8>>,
    factory: ArrowRowGroupWriterFactory,
    backlog: Backlog,
    /// The encoded bytes at which a row group ends.
    group_size: usize,
    encoding: Option<JoinHandle<Result<Encoded>>>,
}

/// A row group that is being filled.
struct Group {
    columns: Vec<ArrowColumnWriter>,
    rows: usize,
}

enum Encoded {
    Open(Group),
    Closed(Vec<ArrowColumnChunk>),
}

impl<W: Write> ParquetWriter<W> {
    pub fn new(out: W, schema: &SchemaRef, memory: usize) -> io::Result<Self> {
        // Statistics and offsets of single pages would stay in memory until the end of the file.
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_page_size_limit(LARGEST_DICTIONARY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        let writer = ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties.build()));
        let (file, factory) = writer.and_then(ArrowWriter::into_serialized_writer).map_err(io_error)?;
        Ok(Self { out, file, factory, backlog: Backlog::new(memory / 8), group_size: memory / 2, encoding: None })
    }

    pub fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        let Some(batches) = self.backlog.push(batch) else { return Ok(()) };
        let ((mut group, closed), group_size) = (self.open_group().map_err(io_error)?, self.group_size);
        let encode = move || {
            group.append(&batches)?;
            let is_full = group.rows >= MOST_GROUP_ROWS || group.size() >= group_size;
            Ok(if is_full { Encoded::Closed(group.close()?) } else { Encoded::Open(group) })
        };
        self.encoding = Some(thread::Builder::new().stack_size(STACK_SIZE).spawn(encode)?);
        closed.map_or(Ok(()), |chunks| self.put(chunks)).map_err(io_error)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.end_last_group().map_err(io_error)?;
        self.out.write_all(&self.file.into_inner().map_err(io_error)?)?;
        Ok(self.out)
    }

    fn end_last_group(&mut self) -> Result<()> {
        let (mut group, closed) = self.open_group()?;
        closed.map_or(Ok(()), |chunks| self.put(chunks))?;
        group.append(&self.backlog.take())?;
        if group.rows > 0 { self.put(group.close()?) } else { Ok(()) }
    }

    /// Waits for the batches that are being encoded, and gives the group that the next belong in, and any that they filled.
    fn open_group(&mut self) -> Result<(Group, Option<Vec<ArrowColumnChunk>>)> {
        let encoded = self.encoding.take().map(|it| it.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        let closed = match encoded.transpose()? {
            Some(Encoded::Open(group)) => return Ok((group, None)),
            Some(Encoded::Closed(chunks)) => Some(chunks),
            None => None,
        };
        let index = self.file.flushed_row_groups().len() + usize::from(closed.is_some());
        Ok((Group { columns: self.factory.create_column_writers(index)?, rows: 0 }, closed))
    }

    fn put(&mut self, chunks: Vec<ArrowColumnChunk>) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
        group.close()?;
        self.out.write_all(self.file.inner())?;
        self.file.inner_mut().clear();
        Ok(())
    }
}

impl Group {
    fn append(&mut self, batches: &[RecordBatch]) -> Result<()> {
        let leaves = parallel::map(batches.iter(), leaves_of)?;
        parallel::map(self.columns.iter_mut().enumerate(), |(index, column)| {
            leaves.iter().try_for_each(|of_batch| column.write(&of_batch[index]))
        })?;
        self.rows += batches.iter().map(RecordBatch::num_rows).sum::<usize>();
        Ok(())
    }

    fn size(&self) -> usize {
        self.columns.iter().map(ArrowColumnWriter::get_estimated_total_bytes).sum()
    }

    fn close(self) -> Result<Vec<ArrowColumnChunk>> {
        parallel::map(self.columns.into_iter(), ArrowColumnWriter::close)
    }
}

/// Parquet has a column for each leaf of a nested type.
fn leaves_of(batch: &RecordBatch) -> Result<Vec<ArrowLeafColumn>> {
    let mut leaves = Vec::new();
    for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        leaves.extend(compute_leaves(field, column)?);
    }
    Ok(leaves)
}
