//! Dividing a large file among readers that do not talk to each other, as on a cluster.
//!
//! The plan follows the lengths from the start of the file, as a reader of the whole would. A search for the next header
//! from the middle would be quicker, but only TFRecord has one that can be recognised, a payload can hold such headers
//! too, and a damaged one would be passed over.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use super::{Input, ReadOptions, Reader};
use crate::frames::hop;
use crate::window::BLOCK;
use crate::{Compression, Envelope, Error, Format, Framing, Layout};

/// A file, or some of its records. It is plain data, so it can be sent to another process.
///
/// Read in order, the splits of a file give the records and the first error of the whole file, with the same numbers and
/// offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The file.
    pub path: PathBuf,
    /// `None` for all of it.
    pub part: Option<Part>,
}

/// Whole records of a binary file, and what only the start of that file could tell about them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// From the header of the first record to the end of the last.
    pub bytes: Range<u64>,
    /// The number of the first record in the file.
    pub first_record: u64,
    /// When the plan was made. A file of another size is refused.
    pub file_size: u64,
    /// Of the file.
    pub framing: Framing,
    /// Of the file's first record.
    pub envelope: Envelope,
}

impl Split {
    /// All of a file.
    pub fn whole(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), part: None }
    }

    /// Divides a file into splits, each of which ends with the record that brings it to `size` bytes.
    ///
    /// A file that is compressed, is not binary, or holds one message or the body of a gRPC call is one split. Of a larger
    /// file than `size` this reads the headers up to the last split, and no payload but the first.
    ///
    /// # Errors
    ///
    /// If the system cannot read the file. Damage is left to the reader of the split that holds it.
    pub fn plan(path: impl Into<PathBuf>, options: &ReadOptions, size: u64) -> Result<Vec<Self>, Error> {
        let whole = Self::whole(path);
        let file_size = fs::metadata(&whole.path)?.len();
        if file_size <= size {
            return Ok(vec![whole]);
        }
        let mut reader = whole.reader(options)?;
        let Layout { format, framing, compression } = reader.layout();
        let is_plain = format == Format::Binary && compression == Compression::None;
        // Not every frame of a gRPC call is a record. The first record is read because it tells the envelope.
        if !is_plain || matches!(framing, Framing::None | Framing::Grpc) || reader.read_raw().is_err() {
            return Ok(vec![whole]);
        }

        let mut rest = Part { bytes: 0..file_size, first_record: 0, file_size, framing, envelope: reader.envelope() };
        let mut file = BufReader::with_capacity(BLOCK, File::open(&whole.path)?);
        let (mut parts, mut offset, mut records) = (Vec::new(), 0, 0);
        while file_size - rest.bytes.start > size
            && let Some(distance) = hop(&mut file, framing, file_size - offset)?
        {
            (offset, records) = (offset + distance, records + 1);
            if offset - rest.bytes.start >= size {
                parts.push(Part { bytes: rest.bytes.start..offset, ..rest });
                (rest.bytes.start, rest.first_record) = (offset, records);
            }
        }
        parts.push(rest);
        Ok(parts.into_iter().map(|part| Self { path: whole.path.clone(), part: Some(part) }).collect())
    }

    /// Opens the file, to read just these records. The options should be those of the plan.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, or its size has changed since the plan.
    pub fn reader(&self, options: &ReadOptions) -> Result<Reader<'static>, Error> {
        let Some(part) = &self.part else { return Ok(Reader::new(Input::file(&self.path)?, options)) };
        let mut file = File::open(&self.path)?;
        let (size, planned) = (file.metadata()?.len(), part.file_size);
        if size != planned {
            return Err(Error::invalid(format_args!("the file has {size} bytes, but had {planned} when it was split")));
        }
        let Range { start, end } = part.bytes;
        file.seek(SeekFrom::Start(start))?;
        let input = Input { start, ..Input::new(file.take(end.saturating_sub(start))).named(&self.path).sized(size) };
        let options = options.clone().layout(Layout::new(Format::Binary, part.framing)).envelope(part.envelope);
        let mut reader = Reader::new(input, &options);
        (reader.next_number, reader.passed_over) = (part.first_record, part.first_record);
        Ok(reader)
    }
}
