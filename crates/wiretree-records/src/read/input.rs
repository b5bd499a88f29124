//! Bytes to read, and what is known about them beforehand.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;

use crate::FileName;

pub type Stream<'a> = Box<dyn Read + Send + 'a>;
pub type Mapper<'a> = Box<dyn FnOnce() -> io::Result<Bytes> + Send + 'a>;

/// What a [`Reader`](crate::Reader) reads.
pub struct Input<'a> {
    pub(super) stream: Stream<'a>,
    pub(super) name: FileName,
    pub(super) size: Option<u64>,
    /// The offset of the stream's first byte in its file.
    pub(super) start: u64,
    pub(super) mapper: Option<Mapper<'a>>,
}

impl<'a> Input<'a> {
    /// The file at `path`, with its name and its size.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    pub fn file(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = File::open(&path)?;
        // Files under /proc claim to be regular and empty.
        let size = Some(file.metadata()?).filter(|metadata| metadata.is_file()).map(|file| file.len());
        Ok(Self { size: size.filter(|size| *size > 0), ..Self::new(file).named(path) })
    }

    /// Any reader; it needs no buffer. It may be live, so a stream of records is never read further than is needed.
    pub fn new(reader: impl Read + Send + 'a) -> Self {
        Self { stream: Box::new(reader), name: FileName::default(), size: None, start: 0, mapper: None }
    }

    /// Lets the name of a file tell the layout.
    #[must_use]
    pub fn named(self, path: impl AsRef<Path>) -> Self {
        Self { name: FileName::of(path), ..self }
    }

    /// Says that all of the input is there already, so that threads may read ahead, and a lone message needs no limit.
    #[must_use]
    pub fn sized(self, bytes: u64) -> Self {
        Self { size: Some(bytes), ..self }
    }

    /// If the input turns out to be one binary message without compression, `map` gives all its bytes in place of the
    /// reader, as by mapping its file.
    #[must_use]
    pub fn mapped_by(self, map: impl FnOnce() -> io::Result<Bytes> + Send + 'a) -> Self {
        Self { mapper: Some(Box::new(map)), ..self }
    }
}
