//! TFRecord, the file of checksummed records that holds TensorFlow's training data, event logs and debugger dumps.
//!
//! Reading and writing both stream: memory is one buffer plus the largest record.
//!
//! ```
//! use wiretree::prelude::*;
//! use wiretree_tensorflow::tfrecord::{Compression, Reader, Writer};
//! use wiretree_tensorflow::{Example, Feature};
//!
//! let mut label = Feature::builder();
//! label.int64_list_mut().add_value(7);
//! let mut example = Example::builder();
//! example.features_mut().put_feature("label", &label);
//!
//! let mut writer = Writer::with_compression(Vec::new(), Compression::Gzip);
//! writer.write(&example.build())?;
//! let file = writer.finish()?;
//!
//! let examples = Reader::new(&file[..]).messages().collect::<Result<Vec<Example>, _>>()?;
//! assert_eq!(examples, [example.build()]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::{self, BufWriter, Read, Write};
use std::iter::FusedIterator;

use wiretree::{Bytes, Message};
pub use wiretree_records::{Compression, Error, ErrorKind, starts_with_tfrecord as starts_with_record};
use wiretree_records::{Compressor, FrameReader, Framing, write_frame};

/// An iterator over the payloads of a TFRecord file, with both checksums verified. It ends after its first error.
///
/// A payload is a slice of the reader's buffer and keeps that buffer, of 64 KiB or more, alive. Copy small payloads
/// that you mean to keep.
#[derive(Debug)]
pub struct Reader<R: Read>(FrameReader<R>);

impl<R: Read> Reader<R> {
    /// Reads the first bytes of `input`, which tell whether and how it is compressed. `input` needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self(FrameReader::new(input, Framing::Tfrecord))
    }

    /// Refuses records of more than `bytes`, before reading them. The default is 2 GiB.
    #[must_use]
    pub fn max_size(self, bytes: u64) -> Self {
        Self(self.0.max_size(bytes))
    }

    /// How the input is compressed.
    pub fn compression(&self) -> Compression {
        self.0.compression()
    }

    /// Where the next record's header starts, in bytes after decompression. Its payload starts twelve bytes later.
    pub fn offset(&self) -> u64 {
        self.0.offset()
    }

    /// Parses each record as an `M`, without a copy. A record that is whole but is no `M` gives an error and does not
    /// end the iteration.
    pub fn messages<M: Message>(self) -> impl Iterator<Item = Result<M, Error>> {
        self.0.messages()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Bytes, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

/// Writes a TFRecord file. End with [`finish`](Self::finish): dropping the writer hides errors, and does not end zstd.
#[derive(Debug)]
pub struct Writer<W: Write>(Compressor<BufWriter<W>>);

impl<W: Write> Writer<W> {
    /// Writes plain records to `output`, which needs no buffer of its own.
    pub fn new(output: W) -> Self {
        Self::with_compression(output, Compression::None)
    }

    /// Writes records to `output` through a compressor. TensorFlow reads gzip and zlib.
    pub fn with_compression(output: W, compression: Compression) -> Self {
        Self(Compressor::new(BufWriter::with_capacity(64 << 10, output), compression))
    }

    /// Writes a message as one record.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&mut self, message: &impl Message) -> io::Result<()> {
        self.write_record(&message.to_bytes())
    }

    /// Writes any bytes as one record.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_record(&mut self, payload: &[u8]) -> io::Result<()> {
        write_frame(&mut self.0, Framing::Tfrecord, payload)
    }

    /// Passes on every record so far, so that another process can read it.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// Ends the file and gives the output back, flushed.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(self) -> io::Result<W> {
        let mut output = self.0.finish()?.into_inner()?;
        output.flush().map(|()| output)
    }
}
