//! Streams of messages, each behind its length, as Java's `writeDelimitedTo` writes them.
//!
//! ```
//! use wiretree::{prelude::*, stream::DelimitedReader, well_known::Duration};
//!
//! let mut file = Vec::new();
//! for seconds in [1, 2] {
//!     Duration::builder().set_seconds(seconds).write_delimited_to(&mut file)?;
//! }
//! let durations: Vec<Duration> = DelimitedReader::new(&file[..]).messages().collect::<Result<_, _>>()?;
//! assert_eq!(durations[1].seconds(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{
    io::{self, BufRead, Read, Write},
    iter,
};

use bytes::Bytes;

use crate::{
    Message, ParseOptions,
    engine::{Handle, Table, wrap},
    error::{Cause, ParseError, WireFault},
    wire::{self, varint},
};

/// What is set aside on the word of a length alone. A longer record's buffer grows as its bytes arrive.
const MAX_UNPROVEN: u64 = 16 << 10;

/// An iterator over the records of a stream. It ends after the first error, and a cut record is always one.
#[derive(Debug)]
pub struct DelimitedReader<R> {
    reader: R,
    options: ParseOptions,
    offset: u64,
    records: u64,
    has_failed: bool,
}

impl<R: BufRead> DelimitedReader<R> {
    /// Reads with the default limits.
    pub fn new(reader: R) -> Self {
        Self::with_options(reader, &ParseOptions::new())
    }

    /// Reads with these options, whose size limit is that of each record.
    pub fn with_options(reader: R, options: &ParseOptions) -> Self {
        Self { reader, options: options.clone(), offset: 0, records: 0, has_failed: false }
    }

    /// Where the next record's length starts, which is where the last record ended.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Parses each record. One that does not parse gives an error, and the records after it still follow.
    pub fn messages<M: Message>(mut self) -> impl Iterator<Item = Result<M, ParseError>> {
        iter::from_fn(move || {
            Some(self.next()?.and_then(|record| {
                let start = self.offset - record.len() as u64;
                let message = Handle::parse(M::table(), record, &self.options);
                message.map(wrap).map_err(|error| error.after(start).in_record(self.records - 1))
            }))
        })
    }
}

impl<R: BufRead> Iterator for DelimitedReader<R> {
    type Item = Result<Bytes, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        match read_record(&mut self.reader, &self.options).transpose()? {
            Ok((record, prefix_len)) => {
                self.offset += prefix_len + record.len() as u64;
                self.records += 1;
                Some(Ok(record))
            }
            Err(error) => {
                self.has_failed = true;
                Some(Err(error.after(self.offset).in_record(self.records)))
            }
        }
    }
}

/// Writes bytes that are already encoded as one record.
///
/// # Errors
///
/// If writing fails.
pub fn write_record(mut writer: impl Write, record: &[u8]) -> io::Result<()> {
    let mut prefix = Vec::with_capacity(varint::MAX_LEN);
    wire::write_varint(&mut prefix, record.len() as u64);
    writer.write_all(&prefix)?;
    writer.write_all(record)
}

/// The next record and the length of its prefix. Nothing after the record is read.
fn read_record(reader: &mut dyn Read, options: &ParseOptions) -> Result<Option<(Bytes, u64)>, ParseError> {
    let fail = |cause| ParseError::new(cause, 0);
    let mut prefix = [0; varint::MAX_LEN];
    let mut prefix_len = 0;
    while prefix_len < prefix.len() && prefix[..prefix_len].last().is_none_or(|byte| *byte >= 0x80) {
        // Not `read_exact`, which would make the end of the stream look like a decompressor's cut input.
        match reader.read(&mut prefix[prefix_len..=prefix_len]) {
            Ok(0) if prefix_len == 0 => return Ok(None),
            Ok(0) => break,
            Ok(_) => prefix_len += 1,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(fail(Cause::Io(error))),
        }
    }
    let (len, _) = varint::read_bytewise(&prefix[..prefix_len], 0).map_err(|fault| fail(Cause::Wire(fault)))?;
    options.check_size(len)?;

    let mut record = Vec::with_capacity(len.min(MAX_UNPROVEN) as usize);
    reader.take(len).read_to_end(&mut record).map_err(|error| fail(Cause::Io(error)))?;
    match len - record.len() as u64 {
        0 => Ok(Some((record.into(), prefix_len as u64))),
        missing => Err(fail(Cause::Wire(WireFault::Cut(Some(missing))))),
    }
}

impl Handle {
    /// Parses all that `reader` gives.
    pub(crate) fn parse_from(table: &Table, reader: &mut dyn Read, options: &ParseOptions) -> Result<Self, ParseError> {
        let mut input = Vec::new();
        match reader.take(options.size_limit() + 1).read_to_end(&mut input) {
            Ok(_) => Self::parse(table, input.into(), options),
            Err(error) => Err(ParseError::new(Cause::Io(error), input.len() as u64)),
        }
    }

    /// Parses the next record. Offsets in errors count from the start of its length.
    pub(crate) fn parse_delimited_from(
        table: &Table,
        reader: &mut dyn Read,
        options: &ParseOptions,
    ) -> Result<Option<Self>, ParseError> {
        let Some((record, prefix_len)) = read_record(reader, options)? else { return Ok(None) };
        Self::parse(table, record, options).map(Some).map_err(|error| error.after(prefix_len))
    }
}
