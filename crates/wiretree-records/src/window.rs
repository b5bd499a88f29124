//! The buffer under every reader: it looks ahead as far as asked, and gives out records as slices of itself.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::mem;

use bytes::{Buf, Bytes, BytesMut};

/// Small enough that a record is still in the processor's cache when it is checked and parsed.
pub const BLOCK: usize = 64 << 10;
/// More than the threads that share a file ever hold.
const MOST_SPENT_BLOCKS: usize = 128;

pub struct Window<R> {
    input: R,
    /// `filled` bytes of unread input, then room for more.
    buffer: BytesMut,
    filled: usize,
    offset: u64,
    has_ended: bool,
    /// It is given again to each who asks for more, so that looking ahead cannot swallow it.
    failure: Option<io::Error>,
    /// Earlier blocks, oldest first. One whose records are all dropped is filled again, which spares the page faults.
    spent: VecDeque<BytesMut>,
    /// The buffer is larger than a block, and so is not kept among those.
    has_grown: bool,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            buffer: BytesMut::new(),
            filled: 0,
            offset: 0,
            has_ended: false,
            failure: None,
            spent: VecDeque::new(),
            has_grown: false,
        }
    }

    /// Counts offsets as in a file of which the input is the part from `offset` on.
    #[cfg(feature = "formats")]
    pub fn starting_at(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    pub fn input(&self) -> &R {
        &self.input
    }

    pub fn input_mut(&mut self) -> &mut R {
        &mut self.input
    }

    /// What has been read and not yet taken.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    /// Where [`Window::buffered`] begin.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether nothing follows [`Window::buffered`].
    #[cfg(feature = "formats")]
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Reads until there are `wanted` bytes; false if the input ends first. It waits for no more than those.
    #[inline]
    pub fn fill(&mut self, wanted: usize) -> io::Result<bool> {
        while self.filled < wanted {
            if !self.read_more()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As [`Window::fill`], but a failure is left for whoever needs the bytes.
    pub fn peek(&mut self, wanted: usize) -> &[u8] {
        _ = self.fill(wanted);
        self.buffered()
    }

    /// Passes over padding, and gives the byte that comes next unless the input ends.
    pub fn skip_while(&mut self, is_padding: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        while self.fill(1)? {
            self.consume(self.buffered().iter().take_while(|byte| is_padding(**byte)).count());
            if let Some(next) = self.buffered().first() {
                return Ok(Some(*next));
            }
        }
        Ok(None)
    }

    /// Reads once; false at the end.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if self.filled == self.buffer.len() && !self.has_ended {
            self.make_room();
        }
        let mut buffer = mem::take(&mut self.buffer);
        let count = self.read_input(&mut buffer[self.filled..]);
        self.buffer = buffer;
        count.map(|count| {
            self.filled += count;
            count > 0
        })
    }

    fn read_input(&mut self, room: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended {
            if let Some(failure) = &self.failure {
                let copy = || io::Error::new(failure.kind(), failure.to_string());
                return Err(failure.raw_os_error().map_or_else(copy, io::Error::from_raw_os_error));
            }
            match self.input.read(room) {
                Ok(0) => self.has_ended = true,
                Ok(count) => return Ok(count),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(error),
            }
        }
        Ok(0)
    }

    /// The buffer grows only with the data that arrives, so that a length alone cannot claim gigabytes.
    fn make_room(&mut self) {
        if self.filled > BLOCK / 2 {
            self.has_grown = true;
            return self.buffer.resize(self.filled + BLOCK, 0);
        }
        if !self.buffer.try_reclaim(BLOCK - self.filled) {
            let mut block = self.spent.pop_front_if(|block| block.try_reclaim(BLOCK)).unwrap_or_default();
            block.reserve(BLOCK);
            block.extend_from_slice(&self.buffer);
            self.buffer.clear();
            let spent = mem::replace(&mut self.buffer, block);
            if !mem::take(&mut self.has_grown) {
                self.spent.drain(..self.spent.len().saturating_sub(MOST_SPENT_BLOCKS));
                self.spent.push_back(spent);
            }
        }
        self.buffer.resize(BLOCK, 0);
    }

    /// The next `count` of [`Window::buffered`], without a copy.
    #[inline]
    pub fn take_bytes(&mut self, count: usize) -> Bytes {
        self.filled -= count;
        self.offset += count as u64;
        self.buffer.split_to(count).freeze()
    }

    /// Reads from the start of [`Window::buffered`] on, and leaves all of it to be read again.
    #[cfg(feature = "formats")]
    pub fn lookahead(&mut self) -> impl Read {
        struct Lookahead<'a, R>(&'a mut Window<R>, usize);
        impl<R: Read> Read for Lookahead<'_, R> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.0.fill(self.1 + 1)?;
                (&self.0.buffered()[self.1..]).read(buffer).inspect(|count| self.1 += count)
            }
        }
        Lookahead(self, 0)
    }
}

impl<R: Read> Read for Window<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.filled == 0 && !buffer.is_empty() {
            return self.read_input(buffer).inspect(|count| self.offset += *count as u64);
        }
        self.buffered().read(buffer).inspect(|count| self.consume(*count))
    }
}

impl<R: Read> BufRead for Window<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.fill(1).map(|_| self.buffered())
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.filled -= count;
        self.offset += count as u64;
        self.buffer.advance(count);
    }
}
