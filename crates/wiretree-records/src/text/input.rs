//! Text that is being cut into records, with the line and column that it has come to.

use std::io::Read;

use bstr::ByteSlice;
use bytes::Bytes;

use super::BOM;
use crate::window::Window;
use crate::{Error, ErrorKind};

/// The lines before a place, and the characters before it in its line.
#[derive(Clone, Copy, Default)]
pub struct Position {
    lines: u64,
    columns: u64,
}

impl Position {
    fn after(self, text: &[u8]) -> Self {
        let characters = |text: &[u8]| text.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count() as u64;
        match text.rfind_byte(b'\n') {
            Some(end) => {
                let lines = self.lines + text.find_iter("\n").count() as u64;
                Self { lines, columns: characters(&text[end + 1..]) }
            }
            None => Self { columns: self.columns + characters(text), ..self },
        }
    }

    /// For an error in the text that begins here: its place in the file.
    pub fn locate(self, error: Error) -> Error {
        let (line, column) = error.place().position.unwrap_or((1, 1));
        error.at_line(self.lines + line, column + if line == 1 { self.columns } else { 0 })
    }
}

/// The text of one record.
#[derive(Clone)]
pub struct Span {
    pub text: Bytes,
    /// How much of it comes before the body.
    pub lead: usize,
    /// Of the body.
    pub position: Position,
}

impl Span {
    pub fn body(&self) -> Bytes {
        self.text.slice(self.lead..)
    }
}

/// Offsets count from the end of the last record that was taken.
pub struct TextInput<R> {
    pub window: Window<R>,
    position: Position,
    max_size: u64,
}

impl<'a> TextInput<&'a [u8]> {
    pub fn of(text: &'a [u8]) -> Self {
        Self::new(Window::new(text), u64::MAX)
    }
}

impl<R: Read> TextInput<R> {
    pub fn new(window: Window<R>, max_size: u64) -> Self {
        Self { window, position: Position::default(), max_size }
    }

    pub fn buffered(&self) -> &[u8] {
        self.window.buffered()
    }

    /// Reads on, since the record that has its last line or its value at `start` is not whole yet; false at the end.
    pub fn read_more(&mut self, start: usize) -> Result<bool, Error> {
        self.ensure_within_limit(start, self.buffered().len())?;
        self.window.read_more().map_err(|error| self.locate(start, error.into()))
    }

    pub fn ensure_within_limit(&self, start: usize, end: usize) -> Result<(), Error> {
        /// For a line end, or the next record's marker, after a record that is just within the limit.
        const SLACK: u64 = 256;
        match (end as u64, self.max_size) {
            (size, limit) if size < limit.saturating_add(SLACK) => Ok(()),
            (size, limit) => Err(self.locate(start, Error::new(ErrorKind::TooLarge { size, limit }))),
        }
    }

    pub fn byte(&mut self, offset: usize) -> Result<Option<u8>, Error> {
        while offset >= self.buffered().len() && self.read_more(offset)? {}
        Ok(self.buffered().get(offset).copied())
    }

    /// Where the line that begins at `start` ends, with its line feed. `None` if the input ends at `start`.
    pub fn line_end(&mut self, start: usize) -> Result<Option<usize>, Error> {
        self.end_at(b"\n", start)
    }

    /// As [`TextInput::line_end`], for a line that any of `terminators` ends.
    fn end_at(&mut self, terminators: &[u8], start: usize) -> Result<Option<usize>, Error> {
        let mut searched = start;
        let end = loop {
            if let Some(terminator) = self.buffered()[searched..].find_byteset(terminators) {
                break searched + terminator + 1;
            }
            searched = self.buffered().len();
            if !self.read_more(start)? {
                break searched;
            }
        };
        self.ensure_within_limit(start, end).map(|()| (end > start).then_some(end))
    }

    /// Where the white space and byte order marks at `offset` end.
    pub fn skip_blanks(&mut self, mut offset: usize) -> Result<usize, Error> {
        loop {
            match self.byte(offset)? {
                Some(byte) if byte.is_ascii_whitespace() => offset += 1,
                Some(0xef) if self.window.peek(offset + BOM.len())[offset..].starts_with(BOM) => offset += BOM.len(),
                _ => return Ok(offset),
            }
        }
    }

    /// The start and the end of the first line from `offset` on that is not blank. CR alone ends one too.
    pub fn next_line(&mut self, offset: usize) -> Result<Option<(usize, usize)>, Error> {
        let start = self.skip_blanks(offset)?;
        Ok(self.end_at(b"\r\n", start)?.map(|end| (start, end)))
    }

    /// The text up to `end`, whose body begins at `lead`.
    pub fn take(&mut self, lead: usize, end: usize) -> Span {
        let text = self.window.take_bytes(end);
        let position = self.position.after(&text[..lead]);
        self.position = position.after(&text[lead..]);
        Span { text, lead, position }
    }

    pub fn locate(&self, offset: usize, error: Error) -> Error {
        self.position.after(&self.buffered()[..offset.min(self.buffered().len())]).locate(error)
    }
}
