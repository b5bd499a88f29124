//! Records behind their lengths: the one loop for every framing.

mod grpc;
mod header;
#[cfg(feature = "formats")]
mod hop;

use std::fmt;
use std::io::{self, BufRead, Read};
use std::iter::{self, FusedIterator};

use bytes::Bytes;
use wiretree::Message;

pub use self::header::{TFRECORD_HEADER, starts_with_tfrecord, write_frame};
#[cfg(feature = "formats")]
pub use self::hop::hop;
use crate::compression::Decompressor;
use crate::window::Window;
use crate::{Compression, DEFAULT_MAX_SIZE, Error, ErrorKind, Framing};

/// What a compressed gRPC frame may expand to by default. Compression shrinks a thousandfold and more, so the limit on
/// frames alone would let a small file take all memory.
const DEFAULT_MAX_INFLATED: u64 = 64 << 20;

/// A record whose length is sound. The costly part of reading it is left to [`Frame::open`], which any thread can call.
#[derive(Clone)]
pub struct Frame {
    payload: Bytes,
    /// Where the header begins.
    start: u64,
    header_size: u8,
    seal: Seal,
}

#[derive(Clone, Copy)]
enum Seal {
    None,
    Checksum([u8; 4]),
    Compressed,
}

impl Frame {
    /// The record's bytes, and the offset from which errors in them count.
    #[inline]
    pub fn open(&self, max_size: Option<u64>) -> Result<(Bytes, u64), Error> {
        match self.seal {
            Seal::Checksum(stated) if stated != header::checksum(&self.payload) => {
                Err(Error::new(ErrorKind::PayloadChecksum).at(self.start))
            }
            Seal::None | Seal::Checksum(_) => Ok((self.payload.clone(), self.start + u64::from(self.header_size))),
            Seal::Compressed => match grpc::inflate(&self.payload, max_size.unwrap_or(DEFAULT_MAX_INFLATED)) {
                Ok(message) => Ok((message, self.start)),
                Err(error) => Err(error.at(self.start)),
            },
        }
    }

    #[cfg(feature = "formats")]
    pub fn start(&self) -> u64 {
        self.start
    }

    #[cfg(feature = "formats")]
    pub fn size(&self) -> usize {
        self.payload.len()
    }
}

/// Cuts a stream into frames. It is not asked again after an error.
pub struct Frames<R> {
    input: Window<R>,
    framing: Framing,
    max_size: Option<u64>,
    /// Where the last frame begins that ended a gRPC call, and so was passed over.
    pub trailers: Option<u64>,
}

impl<R: Read> Frames<R> {
    pub fn new(input: Window<R>, framing: Framing, max_size: Option<u64>) -> Self {
        Self { input, framing, max_size, trailers: None }
    }

    #[inline]
    pub fn read(&mut self) -> Result<Option<Frame>, Error> {
        loop {
            let start = self.input.offset();
            let Some((frame, flags)) = self.cut(start).map_err(|error| error.at(start))? else { return Ok(None) };
            if grpc::is_message(flags) {
                return Ok(Some(frame));
            }
            grpc::check_status(flags, &frame.open(self.max_size)?.0).map_err(|error| error.at(start))?;
            self.trailers = Some(start);
        }
    }

    /// The next frame and its gRPC flags.
    #[inline]
    fn cut(&mut self, start: u64) -> Result<Option<(Frame, u8)>, Error> {
        let header = loop {
            match header::read(self.framing, self.input.buffered()) {
                Ok(Some(header)) => break header,
                Ok(None) if self.input.read_more()? => {}
                Ok(None) if self.input.buffered().is_empty() => return Ok(None),
                Ok(None) => return Err(Error::new(ErrorKind::Truncated { missing: None })),
                Err(_) if self.ends_in_blank_lines()? => return Ok(None),
                Err(error) => return Err(error),
            }
        };
        let (size, limit) = (header.payload_size, self.max_size.unwrap_or(DEFAULT_MAX_SIZE).min(isize::MAX as u64));
        if size > limit {
            return Err(Error::new(ErrorKind::TooLarge { size, limit }));
        }
        let end = header.size + size as usize;
        let whole = end + if self.framing == Framing::Tfrecord { 4 } else { 0 };
        if !self.input.fill(whole)? {
            return Err(Error::new(ErrorKind::Truncated {
                missing: Some((whole - self.input.buffered().len()) as u64),
            }));
        }

        let bytes = self.input.buffered();
        let flags = if self.framing == Framing::Grpc { bytes[0] } else { 0 };
        let seal = match bytes[end..whole].try_into() {
            Ok(checksum) => Seal::Checksum(checksum),
            Err(_) if flags & grpc::COMPRESSED != 0 => Seal::Compressed,
            Err(_) => Seal::None,
        };
        self.input.consume(header.size);
        let payload = self.input.take_bytes(size as usize);
        self.input.consume(whole - end);
        Ok(Some((Frame { payload, start, header_size: header.size as u8, seal }, flags)))
    }

    /// RecordIO may be all text, to which editors and shells add line ends.
    #[cold]
    fn ends_in_blank_lines(&mut self) -> io::Result<bool> {
        Ok(self.framing == Framing::Recordio && self.input.skip_while(|byte| byte.is_ascii_whitespace())?.is_none())
    }
}

/// An iterator over the payloads of a stream in a known framing, with any checksums verified. It ends after its first
/// error.
///
/// A payload is a slice of the reader's buffer and keeps that buffer, of 64 KiB or more, alive. Copy small payloads that
/// you mean to keep.
pub struct FrameReader<R: Read> {
    frames: Frames<Decompressor<R>>,
    records: u64,
    has_ended: bool,
}

impl<R: Read> FrameReader<R> {
    /// `input` needs no buffer of its own. If it is TFRecord, its first bytes are read at once, since they tell whether
    /// and how it is compressed.
    pub fn new(input: R, framing: Framing) -> Self {
        let mut input = Window::new(input);
        // A length can look like a signature, while only a record has the right checksum.
        let may_be_compressed = framing == Framing::Tfrecord && !starts_with_tfrecord(input.peek(TFRECORD_HEADER));
        let compression = if may_be_compressed { Compression::signed(&mut input) } else { Compression::None };
        let frames = Frames::new(Window::new(Decompressor::new(input, compression, DEFAULT_MAX_SIZE)), framing, None);
        Self { frames, records: 0, has_ended: false }
    }

    /// Refuses records of more than `bytes`, before reading them. The default is 2 GiB.
    #[must_use]
    pub fn max_size(mut self, bytes: u64) -> Self {
        self.frames.max_size = Some(bytes);
        self.frames.input.input_mut().limit_memory(bytes);
        self
    }

    /// How the input is compressed.
    pub fn compression(&self) -> Compression {
        self.frames.input.input().compression()
    }

    /// Where the next record's header starts, in bytes after decompression.
    pub fn offset(&self) -> u64 {
        self.frames.input.offset()
    }

    /// Parses each record as an `M`, without a copy. A record that is whole but is no `M` gives an error and does not end
    /// the iteration.
    pub fn messages<M: Message>(mut self) -> impl Iterator<Item = Result<M, Error>> {
        iter::from_fn(move || {
            let record = self.records;
            Some(self.read()?.and_then(|(payload, offset)| {
                M::parse(payload).map_err(|error| Error::in_binary(error, offset).in_record(record))
            }))
        })
    }

    fn read(&mut self) -> Option<Result<(Bytes, u64), Error>> {
        if self.has_ended {
            return None;
        }
        let next = self.frames.read().transpose().map(|frame| frame?.open(self.frames.max_size));
        self.has_ended = !matches!(next, Some(Ok(_)));
        self.records += 1;
        next.map(|next| next.map_err(|error| error.in_record(self.records - 1)))
    }
}

impl<R: Read> Iterator for FrameReader<R> {
    type Item = Result<Bytes, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.read()?.map(|(payload, _)| payload))
    }
}

impl<R: Read> FusedIterator for FrameReader<R> {}

impl<R: Read> fmt::Debug for FrameReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reader = f.debug_struct("FrameReader");
        reader.field("framing", &self.frames.framing).field("offset", &self.offset()).finish_non_exhaustive()
    }
}
