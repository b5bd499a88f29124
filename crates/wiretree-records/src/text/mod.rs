//! The text around the records of JSON and of the text format, for a program that edits a file and keeps its looks.

mod encoding;
mod input;
pub(crate) mod json;
pub(crate) mod markers;

use bstr::ByteSlice;
use bytes::Bytes;

pub use self::encoding::decode;
pub(crate) use self::input::{Span, TextInput};
use self::markers::Line;

/// In a stream of text, a line with this and a number begins each record.
pub const MARKER: &str = "# record ";

/// A stream of text without records has this line, since an empty text is one empty message.
pub const NO_RECORDS: &str = "# no records";

/// Joining two files leaves the second one's byte order mark at the start of a line.
pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();

/// The parts of a record's text, in their order and in UTF-8. A lone message has only a body.
#[derive(Clone, Debug, Default)]
pub struct RecordText {
    /// What is about the file: the comments before the first marker, or all up to the bracket that opens an array.
    pub header: Bytes,
    /// What leads up to the record: blank lines, or the comma between elements.
    pub lead: Bytes,
    /// The line `# record N`.
    pub marker: Bytes,
    /// The message, with its indentation and, outside an array, the end of its last line.
    pub body: Bytes,
    /// The comments right above the next marker.
    pub tail: Bytes,
}

impl RecordText {
    pub(crate) fn of_body(body: Bytes) -> Self {
        Self { body, ..Self::default() }
    }

    pub(crate) fn of_json(span: &Span) -> Self {
        let mut lead = span.text.slice(..span.lead);
        let header = lead.split_to(lead.rfind_byte(b'[').map_or(0, |bracket| bracket + 1));
        Self { header, lead, ..Self::of_body(span.body()) }
    }

    pub(crate) fn of_marked(mut text: Bytes) -> Self {
        let mut record = Self::default();
        let is_comment = |line: &&[u8]| matches!(Line::of(line), Line::Empty | Line::Remark(_));
        let header: usize = text.lines_with_terminator().take_while(is_comment).map(<[u8]>::len).sum();
        let marker = text[header..].lines_with_terminator().next();
        if let Some(length) = marker.filter(|line| matches!(Line::of(line), Line::Marker(_))).map(<[u8]>::len) {
            (record.header, record.marker) = (text.split_to(header), text.split_to(length));
        }
        let tail = text.lines_with_terminator().rev().take_while(|line| line.trim_ascii_start().starts_with(b"#"));
        let tail: usize = tail.map(<[u8]>::len).sum();
        record.tail = text.split_off(text.len() - tail);
        Self { body: text, ..record }
    }

    /// Whether a blank line sets the tail apart, so that it can only be about the next record.
    pub fn has_detached_tail(&self) -> bool {
        self.body.lines().next_back().is_some_and(|line| line.trim_ascii().is_empty())
    }
}

/// Whether some of the text format has more than comments and blank lines.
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
    let first = markers::records_of(&stream).next();
    matches!(first, Some(Ok(record)) if record.text.lines().count() == text.lines().count())
}
