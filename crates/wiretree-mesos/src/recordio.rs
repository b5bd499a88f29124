//! RecordIO, the framing of Mesos's streaming HTTP replies: a length in decimal, a line feed, and that many bytes.
//!
//! ```
//! use wiretree_mesos::recordio;
//!
//! let mut stream = Vec::new();
//! recordio::write(&mut stream, b"hello")?;
//! assert_eq!(stream, b"5\nhello");
//!
//! let records = recordio::Reader::new(&stream[..]).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(records, [&b"hello"[..]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::{self, Read, Write};

use wiretree::Bytes;
pub use wiretree_records::{Error, ErrorKind};
use wiretree_records::{FrameReader, Framing, write_frame};

/// Writes one record.
///
/// # Errors
///
/// If writing fails.
pub fn write(out: impl Write, payload: &[u8]) -> io::Result<()> {
    write_frame(out, Framing::Recordio, payload)
}

/// Iterates over the payloads of a stream. An error ends the iteration, since nothing marks where the next record begins.
#[derive(Debug)]
pub struct Reader<R: Read>(FrameReader<R>);

impl<R: Read> Reader<R> {
    /// Reads records of up to 2 GiB. `input` needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self(FrameReader::new(input, Framing::Recordio))
    }

    /// Sets the length above which a record is refused unread.
    pub fn max_size(self, bytes: u64) -> Self {
        Self(self.0.max_size(bytes))
    }

    /// The offset in the stream at which the next record begins.
    pub fn offset(&self) -> u64 {
        self.0.offset()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Bytes, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}
