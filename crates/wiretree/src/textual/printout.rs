//! Where the printers write.

use std::io::Write;
use std::ops::{Deref, DerefMut};

use super::{Outcome, TextError};

/// How much is gathered before it goes to a writer, and how much of a long value is printed at a time.
pub(crate) const PIECE: usize = 48 * 1024;

/// A buffer of UTF-8 that either grows into a string or is emptied into a writer.
pub(crate) struct Printout<'w> {
    buffer: Vec<u8>,
    writer: Option<&'w mut dyn Write>,
    spill_at: usize,
}

impl Printout<'_> {
    pub fn collect(print: impl FnOnce(&mut Printout<'_>) -> Outcome) -> Result<String, TextError> {
        Ok(String::from_utf8(Self::bytes(print)?).expect("the printers write only UTF-8"))
    }

    pub fn bytes(print: impl FnOnce(&mut Printout<'_>) -> Outcome) -> Outcome<Vec<u8>> {
        let mut output = Printout { buffer: Vec::with_capacity(512), writer: None, spill_at: usize::MAX };
        print(&mut output)?;
        Ok(output.buffer)
    }

    pub fn stream(writer: &mut dyn Write, print: impl FnOnce(&mut Printout<'_>) -> Outcome) -> Outcome {
        let mut output = Printout { buffer: Vec::with_capacity(512), writer: Some(writer), spill_at: PIECE };
        print(&mut output)?;
        output.spill()
    }

    #[inline]
    pub fn put(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    pub fn indent(&mut self, level: usize) {
        self.buffer.resize(self.buffer.len() + 2 * level, b' ');
    }

    /// Printers call this between values, which keeps the buffer small.
    #[inline]
    pub fn spill_if_full(&mut self) -> Outcome {
        if self.buffer.len() < self.spill_at { Ok(()) } else { self.spill() }
    }

    #[cold]
    fn spill(&mut self) -> Outcome {
        if let Some(writer) = &mut self.writer {
            writer.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

impl Deref for Printout<'_> {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.buffer
    }
}

impl DerefMut for Printout<'_> {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }
}
