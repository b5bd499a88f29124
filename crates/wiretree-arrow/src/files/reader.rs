//! Reading a table in whichever format its first bytes name.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};

use super::ipc::{WholeStream, io_error, open_file};
use super::{TableFormat, parquet};

type Decoder = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>;

/// The batches of a Parquet or Arrow file, or of an Arrow stream. It ends after its first error.
///
/// Damage is an error of the kind `InvalidData`, and any other kind is a failure of the system.
pub struct TableReader {
    format: TableFormat,
    schema: SchemaRef,
    decoder: Option<Decoder>,
    /// How many more there should be, where the file says.
    rows_left: Option<i64>,
}

impl TableReader {
    /// Reads all of a regular file, wherever its position is.
    ///
    /// # Errors
    /// If it is no table, or its schema cannot be read.
    pub fn new(mut file: File) -> io::Result<Self> {
        file.rewind()?;
        let (format, head) = recognize(&mut file)?;
        if format != TableFormat::ArrowStream {
            ensure_signed_at_end(&mut file, format, &head)?;
        }
        file.rewind()?;
        guarded(format, || match format {
            TableFormat::Parquet => {
                let (schema, rows, batches) = parquet::open(file)?;
                Ok(Self { rows_left: Some(rows), ..Self::of(format, schema, Box::new(batches)) })
            }
            TableFormat::Arrow => {
                let batches = open_file(file).map_err(io_error)?;
                Ok(Self::of(format, batches.schema(), Box::new(batches)))
            }
            _ => Self::of_stream(file),
        })
    }

    /// Reads a pipe. Parquet and Arrow files have their index at the end, so those are copied to a temporary file first.
    ///
    /// # Errors
    /// As [`TableReader::new`].
    pub fn from_pipe(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let (format, head) = recognize(&mut pipe)?;
        let mut whole = io::Cursor::new(head).chain(pipe);
        if format == TableFormat::ArrowStream {
            return guarded(format, || Self::of_stream(whole));
        }
        let copy = tempfile::tempfile().and_then(|mut copy| io::copy(&mut whole, &mut copy).map(|_| copy));
        Self::new(copy.map_err(|error| io::Error::other(format!("cannot copy it to a temporary file: {error}")))?)
    }

    fn of_stream(input: impl Read + Send + 'static) -> io::Result<Self> {
        let batches = WholeStream::new(input).map_err(io_error)?;
        Ok(Self::of(TableFormat::ArrowStream, batches.schema(), Box::new(batches)))
    }

    /// To be called under guard. Arrow panics at an array of an impossible type, such as a map without keys, and that
    /// must happen here and not to whoever uses the schema.
    fn of(format: TableFormat, schema: SchemaRef, decoder: Decoder) -> Self {
        drop(RecordBatch::new_empty(schema.clone()));
        Self { format, schema, decoder: Some(decoder), rows_left: None }
    }

    /// The format that the content has turned out to have.
    pub fn format(&self) -> TableFormat {
        self.format
    }

    /// With its metadata, from which [`Mapping::from_schema`](crate::Mapping::from_schema) takes the type of the messages.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }
}

impl Iterator for TableReader {
    type Item = io::Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let decoder = self.decoder.as_mut()?;
        let next = guarded(self.format, || {
            let batch = decoder.next().transpose().map_err(io_error)?;
            match (&batch, &mut self.rows_left) {
                (Some(batch), Some(left)) => *left = left.saturating_sub(batch.num_rows() as i64),
                (None, Some(left)) if *left != 0 => return Err(invalid("it has not as many rows as its footer says")),
                _ => {}
            }
            Ok(batch)
        });
        self.decoder.take_if(|_| !matches!(next, Ok(Some(_))));
        next.transpose()
    }
}

/// The format of an input, and the bytes that were read to tell it.
fn recognize(input: &mut impl Read) -> io::Result<(TableFormat, Vec<u8>)> {
    let mut head = Vec::new();
    input.take(TableFormat::LONGEST_SIGNATURE as u64).read_to_end(&mut head)?;
    match TableFormat::of_content(&head) {
        Some(format) => Ok((format, head)),
        None if head.is_empty() => Err(invalid("the file is empty")),
        None => Err(invalid("it does not begin as Parquet or Arrow does")),
    }
}

/// Both kinds of file end as they begin. To be cut short is their commonest damage, and deserves plain words.
fn ensure_signed_at_end(file: &mut File, format: TableFormat, head: &[u8]) -> io::Result<()> {
    let signature = if format == TableFormat::Parquet { &head[..4] } else { head };
    let mut tail = Vec::new();
    file.seek(SeekFrom::End(-(signature.len() as i64)))?;
    file.read_to_end(&mut tail)?;
    if tail == signature {
        return Ok(());
    }
    Err(invalid(format!("the {format} file has no footer, so it is cut short or still being written")))
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic of this thread would now become a [`TableReader`]'s error, so that a panic hook need not print it.
pub fn is_catching_panics() -> bool {
    IS_GUARDED.get()
}

/// Runs a decoder, and names the format in any damage. The libraries meet some damage with a panic.
fn guarded<T>(format: TableFormat, decode: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(invalid("its parts do not fit together"))).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => invalid(format!("the {format} file ends early")),
        // That kind comes of a seek to before the start.
        kind if error.raw_os_error().is_some() && kind != io::ErrorKind::InvalidInput => error,
        _ => invalid(format!("the {format} file cannot be decoded: {error}")),
    })
}
