//! Writing edited messages into the JSON or text that they were read from. The runtime's editors do that for one
//! message; this keeps what is around the messages: the encoding, markers, blank lines, and comments between records.

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use wiretree::reflect::DynamicMessage;
use wiretree::text::{Edited, Provenance};
use wiretree::{TextError, json, text};
use wiretree_records::text::{MARKER, NO_RECORDS, RecordText, has_fields, is_one_record};

use crate::format::{Format, Framing, Layout};
use crate::source::Source;
use crate::terminal::safe_lines;

pub enum Editor {
    Json(json::Editor),
    Text(text::Editor),
}

pub struct Rewriter {
    editor: Editor,
    layout: Layout,
    /// The input's current record, and whether anything has been written for it.
    record: RecordText,
    is_kept: bool,
    has_read: bool,
    /// The array that is open has an element already, so the next needs a comma.
    has_element: bool,
    has_lost_skipped_names: bool,
    line_end: &'static str,
    /// The last record of a stream of text as it was written, from its marker on.
    last_written: Option<Vec<u8>>,
    out: Lines,
}

impl Rewriter {
    /// `source` has not been read from yet.
    pub fn new(editor: Editor, source: &Source, is_for_terminal: bool) -> Self {
        let encoding = source.marked_encoding().filter(|_| !is_for_terminal);
        let pending = encoding.map_or("", |_| "\u{feff}").into();
        Self {
            editor,
            layout: source.layout(),
            record: RecordText::default(),
            is_kept: false,
            has_read: false,
            has_element: false,
            has_lost_skipped_names: false,
            line_end: "\n",
            last_written: None,
            out: Lines { pending, is_in_line: false, encoding, is_for_terminal },
        }
    }

    /// Whether names that the parser skipped are gone, other than with a deleted message.
    pub fn has_lost_skipped_names(&self) -> bool {
        self.has_lost_skipped_names
    }

    /// Goes on to the record that the source has just read.
    pub fn next_record(&mut self, record: RecordText) {
        self.has_read = true;
        let parts = [&record.header, &record.lead, &record.marker, &record.body, &record.tail];
        if let Some(line) = parts.iter().find_map(|part| Some(&part[..part.find_byte(b'\n')?])) {
            self.line_end = if line.ends_with(b"\r") { "\r\n" } else { "\n" };
        }
        self.has_element &= record.header.is_empty();
        let previous = std::mem::replace(&mut self.record, record);
        // Comments between two records stay as long as either record that they could be about.
        if std::mem::take(&mut self.is_kept) && !previous.has_detached_tail() {
            self.put(&previous.tail);
        } else if !previous.tail.is_empty() {
            self.record.lead = previous.tail;
        }
        self.put(&self.record.header.clone());
    }

    /// The text of the current record's message, with `message` in place of that.
    pub fn edit(&mut self, message: &DynamicMessage, provenance: &Provenance) -> Result<Edited, TextError> {
        match &mut self.editor {
            Editor::Json(editor) => editor.edit_with(&self.record.body, message, provenance),
            Editor::Text(editor) => editor.edit_with(&self.record.body, message, provenance),
        }
    }

    /// Writes a version of the current record, and gives its size.
    pub fn write(&mut self, Edited { mut text, has_lost_skipped_names, .. }: Edited) -> Result<u64> {
        self.has_lost_skipped_names |= has_lost_skipped_names;
        if self.layout.framing == Framing::Array {
            let lead = match (std::mem::replace(&mut self.has_element, true), &self.record.lead) {
                (true, lead) if !lead.contains(&b',') => [b",", &lead[..]].concat(),
                (true, lead) => lead.to_vec(),
                (false, lead) => lead.replace(",", ""),
            };
            self.put(&lead);
        } else if !self.is_kept {
            self.put(&self.record.lead.clone());
        } else if self.layout.format == Format::Json && !self.layout.has_frames() && self.out.is_in_line {
            self.put(self.line_end.as_bytes());
        }
        if self.has_markers() {
            let mut marker = self.record.marker.clone();
            // The first record needs no marker, as long as it is there once and has a field.
            if marker.is_empty() && (self.is_kept || !has_fields(&text)) {
                marker = format!("{MARKER}0{}", self.line_end).into();
            }
            self.end_record(&marker)?;
            self.put(&marker);
            if !self.record.body.contains(&b'\n') {
                // Nothing showed the editor how lines end.
                text = text.replace("\r\n", "\n").replace("\n", self.line_end);
            }
        }
        self.put(&text);
        self.is_kept = true;
        Ok(text.len() as u64)
    }

    /// Writes what follows the last record.
    pub fn finish(&mut self, trailing_text: &[u8]) -> Result<()> {
        self.put(&self.record.tail.clone());
        self.put(trailing_text);
        // An input without records has said so itself, or is left as it is.
        if self.has_markers() && self.last_written.is_none() && self.has_read {
            self.put(format!("{NO_RECORDS}{}", self.line_end).as_bytes());
        }
        self.end_record(b"")
    }

    /// The bytes that have been written since the last call.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.out.take()
    }

    fn has_markers(&self) -> bool {
        (self.layout.format, self.layout.framing) == (Format::Text, Framing::Delimited)
    }

    /// Whether a comment can be taken for a marker depends on the markers around it, which an edit may change.
    fn end_record(&mut self, next_marker: &[u8]) -> Result<()> {
        let written = self.last_written.replace(Vec::new());
        ensure!(
            written.is_none_or(|written| is_one_record(&written, next_marker)),
            "the result could not be read back: a comment that begins with `{MARKER}N` could be taken for the \
             start of a record; reword it"
        );
        Ok(())
    }

    /// Writes text, which starts a line if there are markers.
    fn put(&mut self, text: &[u8]) {
        let start = self.out.pending.len();
        self.out.put(text, if self.has_markers() { self.line_end } else { "" });
        if let Some(written) = &mut self.last_written {
            written.extend(&self.out.pending[start..]);
        }
    }
}

/// Text on its way out.
struct Lines {
    pending: Vec<u8>,
    is_in_line: bool,
    /// That of the input's byte order mark.
    encoding: Option<&'static Encoding>,
    is_for_terminal: bool,
}

impl Lines {
    /// A file's last line may lack its end, and gets one only if more follows.
    fn put(&mut self, text: &[u8], line_end: &str) {
        let Some(&last) = text.last() else { return };
        if std::mem::replace(&mut self.is_in_line, last != b'\n') {
            self.pending.extend(line_end.as_bytes());
        }
        self.pending.extend(text);
    }

    fn take(&mut self) -> Vec<u8> {
        let text = std::mem::take(&mut self.pending);
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.to_str_lossy().encode_utf16().flat_map(bytes).collect();
        match self.encoding {
            // Comments and strings may hold control characters as they are.
            _ if self.is_for_terminal => safe_lines(text.replace("\r\n", "\n").as_bstr()).into(),
            Some(encoding) if encoding == UTF_16LE => utf16(u16::to_le_bytes),
            Some(encoding) if encoding == UTF_16BE => utf16(u16::to_be_bytes),
            _ => text,
        }
    }
}
