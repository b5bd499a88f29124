//! The text of the records that a source reads, for an edit that keeps it.

use std::cell::RefCell;
use std::rc::Rc;

use bstr::ByteSlice;
use bytes::Bytes;

use super::textual::{Line, Records};
use crate::format::{Format, Layout};

/// Where a reader leaves the text of its last record, or at the end of a stream what follows that. The text is UTF-8,
/// without the file's byte order mark.
#[derive(Clone, Default)]
pub struct Transcript(Rc<RefCell<Option<Bytes>>>);

impl Transcript {
    /// Until this is called, no text is kept.
    pub(super) fn start(&self) {
        self.0.replace(Some(Bytes::new()));
    }

    pub(super) fn note(&self, text: impl Into<Bytes>) {
        if let Some(kept) = &mut *self.0.borrow_mut() {
            *kept = text.into();
        }
    }

    pub fn take(&self) -> Bytes {
        self.0.borrow_mut().as_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// The parts of a record's text, in their order. Each is whole lines, and a lone message has only a body.
#[derive(Default)]
pub struct TextRecord {
    /// What comes before the first marker, which is about the file.
    pub header: Bytes,
    /// Blank lines or comments that lead up to the record.
    pub lead: Bytes,
    pub marker: Bytes,
    pub body: Bytes,
    /// The comments right above the next marker.
    pub tail: Bytes,
}

impl TextRecord {
    pub fn of(mut text: Bytes, layout: Layout) -> Self {
        let mut record = Self::default();
        if layout.is_stream() && layout.format == Format::Json {
            record.lead = text.split_to(text.trim_ascii_end().rfind_byte(b'\n').map_or(0, |end| end + 1));
        } else if layout.is_stream() {
            let is_comment = |line: &&[u8]| matches!(Line::of(line), Line::Empty | Line::Remark(_));
            let header: usize = text.lines_with_terminator().take_while(is_comment).map(<[u8]>::len).sum();
            let marker = text[header..].lines_with_terminator().next();
            if let Some(length) = marker.filter(|line| matches!(Line::of(line), Line::Marker(_))).map(<[u8]>::len) {
                (record.header, record.marker) = (text.split_to(header), text.split_to(length));
            }
            let tail = text.lines_with_terminator().rev().take_while(|line| line.trim_ascii_start().starts_with(b"#"));
            let tail: usize = tail.map(<[u8]>::len).sum();
            record.tail = text.split_off(text.len() - tail);
        }
        Self { body: text, ..record }
    }

    /// Whether a blank line sets the tail apart, so that it can only be about the next record.
    pub fn has_detached_tail(&self) -> bool {
        self.body.lines().next_back().is_some_and(|line| line.trim_ascii().is_empty())
    }
}

pub fn has_fields(text: &[u8]) -> bool {
    text.lines().any(|line| matches!(Line::of(line), Line::Fields(_)))
}

/// Whether a reader would end a record of text just where `next_marker` begins. That is empty at the end of the file.
pub fn is_one_record(text: &[u8], next_marker: &[u8]) -> bool {
    if text.find_iter("#").nth(1).is_none() {
        return true;
    }
    let line_end: &[u8] = if text.ends_with(b"\n") { b"" } else { b"\n" };
    let stream = [text, line_end, next_marker].concat();
    let first = Records::new(Format::Text, &stream[..], u64::MAX).read();
    matches!(first, Ok(Some(record)) if record.text.lines().count() == text.lines().count())
}
