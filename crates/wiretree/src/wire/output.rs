//! A sink that only refers to long pieces until the end, so that they are copied once into a `Vec`, and reach a stream
//! through a buffer of at most 64 KiB.

use std::{
    cell::Cell,
    io::{self, Write},
    mem,
    ops::{Deref, DerefMut},
};

use super::{
    sink::{Content, MAX_KEPT, SHORT, Sink},
    varint::Encoded,
};

const STREAM_BUFFER: usize = 64 << 10;

thread_local!(static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

pub(crate) struct Output<'a> {
    sink: Sink,
    /// One for each [`Content::Piece`], in order.
    pieces: Vec<&'a [u8]>,
    /// Longer pieces are referred to.
    max_copied: usize,
}

impl<'a> Output<'a> {
    /// No piece up to this length is referred to.
    pub(crate) const ALWAYS_COPIED: usize = SHORT;

    /// An output on the buffer that this thread used last.
    #[inline]
    pub(crate) fn new() -> Self {
        let buffer = SPARE.try_with(Cell::take).unwrap_or_default();
        Self { sink: Sink::for_copying(buffer), pieces: Vec::new(), max_copied: SHORT }
    }

    /// Lets `write` append to `sink`, with every piece copied at once.
    #[inline]
    pub(crate) fn appending(sink: &mut Sink, write: impl FnOnce(&mut Self)) {
        let mut output = Self { sink: mem::take(sink), pieces: Vec::new(), max_copied: usize::MAX };
        write(&mut output);
        *sink = mem::take(&mut output.sink);
    }

    /// Appends bytes that stay where they are until the end.
    #[inline(always)]
    pub(crate) fn refer(&mut self, bytes: &'a [u8]) {
        if bytes.len() > self.max_copied {
            self.refer_long(bytes);
        } else {
            self.sink.copy(bytes);
        }
    }

    #[inline(never)]
    fn refer_long(&mut self, bytes: &'a [u8]) {
        self.pieces.push(self.sink.splice_piece(bytes));
    }

    /// A tag, a length, and bytes that stay where they are until the end.
    #[inline(always)]
    pub(crate) fn refer_field(&mut self, tag: Encoded, bytes: &'a [u8]) {
        self.sink.varint_field(tag, bytes.len() as u64);
        self.refer(bytes);
    }

    fn has_splices(&self) -> bool {
        self.sink.len() != self.sink.position()
    }

    /// The output, in order.
    fn parts(&mut self) -> impl Iterator<Item = &[u8]> {
        let (buffer, splices) = self.sink.sorted_splices();
        let (mut pieces, mut done) = (self.pieces.iter(), 0);
        let splices = splices.iter().map(move |splice| match &splice.content {
            Content::Length(bytes, len) => (splice.at, &bytes[..usize::from(*len)]),
            Content::Piece => (splice.at, *pieces.next().expect("each piece was noted with its splice")),
        });
        splices
            .chain([(buffer.len(), &[][..])])
            .flat_map(move |(at, bytes)| [&buffer[mem::replace(&mut done, at)..at], bytes])
    }

    #[inline]
    pub(crate) fn into_vec(mut self) -> Vec<u8> {
        if !self.has_splices() {
            return self.sink.buffer().to_vec();
        }
        let mut bytes = Vec::with_capacity(self.len());
        self.parts().for_each(|part| bytes.extend_from_slice(part));
        bytes
    }

    pub(crate) fn write_to(mut self, writer: &mut dyn Write) -> io::Result<()> {
        if !self.has_splices() {
            return writer.write_all(self.sink.buffer());
        }
        let mut writer = io::BufWriter::with_capacity(self.len().min(STREAM_BUFFER), writer);
        self.parts().try_for_each(|part| writer.write_all(part))?;
        writer.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    }
}

impl Deref for Output<'_> {
    type Target = Sink;

    #[inline(always)]
    fn deref(&self) -> &Sink {
        &self.sink
    }
}

impl DerefMut for Output<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Sink {
        &mut self.sink
    }
}

impl Drop for Output<'_> {
    #[inline]
    fn drop(&mut self) {
        let mut buffer = self.sink.take_buffer();
        if (1..=MAX_KEPT).contains(&buffer.capacity()) {
            buffer.clear();
            _ = SPARE.try_with(|spare| spare.set(buffer));
        }
    }
}
