//! A buffer that is written in one pass, though each length is known only after what it measures.
//!
//! A length gets one byte in advance. If it needs more, a short body is moved to make room, and a long one gets a splice:
//! a note of bytes to insert when the output is put together. Long values are splices too, so they are copied once into
//! a `Vec`, and go to a stream through a buffer of at most 64 KiB.

use std::{cell::Cell, io, mem};

use super::Buffer;
use crate::{
    engine::TableField,
    wire::varint::{self, Encoded},
};

/// Nothing longer is moved within the buffer, or copied into it.
const MAX_COPIED: usize = 512;

/// A thread keeps its last buffer, unless it is larger than this.
const MAX_KEPT: usize = 1 << 20;

thread_local!(static SPARE: Cell<Buffer> = Cell::default());

pub(super) struct Output<'a> {
    pub(super) buffer: Buffer,
    /// Each with the position in the buffer that it goes before.
    splices: Vec<(usize, Splice<'a>)>,
    spliced_len: usize,
}

enum Splice<'a> {
    /// All but the last byte of a length.
    Length([u8; varint::MAX_LEN], u8),
    Value(&'a [u8]),
}

/// A length that is still to be filled in.
pub(super) struct Pending {
    at: usize,
    len_before_body: usize,
}

impl<'a> Output<'a> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { buffer: SPARE.try_with(Cell::take).unwrap_or_default(), splices: Vec::new(), spliced_len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.buffer.len() + self.spliced_len
    }

    #[inline(always)]
    pub(super) fn bytes(&mut self, bytes: &'a [u8]) {
        if bytes.len() > MAX_COPIED {
            self.splice(self.buffer.len(), Splice::Value(bytes));
        } else {
            self.buffer.copy(bytes);
        }
    }

    #[inline(always)]
    pub(super) fn blob(&mut self, field: &TableField, bytes: &'a [u8]) {
        self.buffer.header(field, bytes.len());
        self.bytes(bytes);
    }

    /// Writes `tag`, and starts a body that has its length before it.
    #[inline(always)]
    pub(super) fn open(&mut self, tag: Encoded) -> Pending {
        Pending { at: self.buffer.open(tag), len_before_body: self.len() }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, pending: Pending) {
        match self.len() - pending.len_before_body {
            ..=MAX_COPIED => self.buffer.close(pending.at),
            len => self.close_long(pending.at, len),
        }
    }

    #[inline(never)]
    fn close_long(&mut self, at: usize, mut len: usize) {
        let (mut head, mut head_len) = ([0; varint::MAX_LEN], 0);
        while len >= 0x80 {
            head[usize::from(head_len)] = len as u8 | 0x80;
            (len, head_len) = (len >> 7, head_len + 1);
        }
        self.buffer.set(at, len as u8);
        self.splice(at, Splice::Length(head, head_len));
    }

    #[inline(never)]
    fn splice(&mut self, at: usize, splice: Splice<'a>) {
        self.spliced_len += splice.bytes().len();
        self.splices.push((at, splice));
    }

    /// The output, in order.
    fn pieces(&mut self) -> impl Iterator<Item = &[u8]> {
        // Lengths were noted after their bodies. The sort is stable, because values may follow each other directly.
        self.splices.sort_by_key(|splice| splice.0);
        let (buffer, mut done) = (self.buffer.as_slice(), 0);
        let splices = self.splices.iter().map(|(at, splice)| (*at, splice.bytes()));
        splices
            .chain([(buffer.len(), &[][..])])
            .flat_map(move |(at, bytes)| [&buffer[mem::replace(&mut done, at)..at], bytes])
    }

    #[inline]
    pub(super) fn into_vec(mut self) -> Vec<u8> {
        if self.splices.is_empty() {
            return self.buffer.as_slice().to_vec();
        }
        let mut bytes = Vec::with_capacity(self.len());
        self.pieces().for_each(|piece| bytes.extend_from_slice(piece));
        bytes
    }

    pub(super) fn write_to(mut self, writer: &mut dyn io::Write) -> io::Result<()> {
        use io::Write;
        if self.splices.is_empty() {
            return writer.write_all(self.buffer.as_slice());
        }
        let mut writer = io::BufWriter::with_capacity(self.len().min(64 << 10), writer);
        self.pieces().try_for_each(|piece| writer.write_all(piece))?;
        writer.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    }
}

impl Splice<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Length(bytes, len) => &bytes[..usize::from(*len)],
            Self::Value(bytes) => bytes,
        }
    }
}

impl Drop for Output<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.buffer.capacity() <= MAX_KEPT {
            self.buffer.truncate(0);
            _ = SPARE.try_with(|spare| spare.set(mem::take(&mut self.buffer)));
        }
    }
}
