//! Cutting a stream into records, in whichever layout. This is the part of reading that cannot be shared among threads.

use bytes::Bytes;

use super::Notice;
use super::input::Stream;
use crate::frames::{Frame, Frames};
use crate::text::json::Values;
use crate::text::markers::Markers;
use crate::text::{Span, TextInput};
use crate::window::Window;
use crate::{DEFAULT_MAX_SIZE, Error, Format, Framing, Layout, digits};

/// A record that has been cut out, and not yet looked into.
#[derive(Clone)]
pub enum Piece {
    Frame(Frame),
    Span(Span),
}

impl Piece {
    pub fn size(&self) -> usize {
        match self {
            Self::Frame(frame) => frame.size(),
            Self::Span(span) => span.text.len(),
        }
    }
}

/// It is not asked again after an error.
pub enum Cutter<'a> {
    Frames(Frames<Stream<'a>>),
    Json(TextInput<Stream<'a>>, Values),
    Text(TextInput<Stream<'a>>, Markers),
    Digits(TextInput<Stream<'a>>, BlankLines),
}

/// Watches for blank lines between records.
#[derive(Default)]
pub struct BlankLines {
    /// The last byte of the record before.
    terminator: Option<u8>,
    are_seen: bool,
}

impl BlankLines {
    fn are_first_before(&mut self, span: &Span) -> bool {
        let lead = &span.text[..span.lead];
        let lead = match std::mem::replace(&mut self.terminator, span.text.last().copied()) {
            None => return false,
            Some(b'\r') => lead.strip_prefix(b"\n").unwrap_or(lead),
            Some(_) => lead,
        };
        lead.iter().any(|byte| b"\r\n".contains(byte)) && !std::mem::replace(&mut self.are_seen, true)
    }
}

impl<'a> Cutter<'a> {
    pub fn new(mut content: Window<Stream<'a>>, layout: Layout, max_size: Option<u64>) -> Self {
        if layout.has_frames() {
            if matches!(layout.format, Format::Base64 | Format::Hex) {
                content = Window::new(Box::new(digits::Decoder::new(content, layout.format)));
            }
            return Self::Frames(Frames::new(content, layout.framing, max_size));
        }
        let input = |bytes_per_byte| {
            TextInput::new(content, max_size.unwrap_or(DEFAULT_MAX_SIZE).saturating_mul(bytes_per_byte))
        };
        match layout.format {
            Format::Json => Self::Json(input(1), Values::new(layout.framing == Framing::Array)),
            Format::Text => Self::Text(input(1), Markers::default()),
            _ => Self::Digits(input(3), BlankLines::default()),
        }
    }

    #[inline]
    pub fn read(&mut self, mut notify: impl FnMut(Notice)) -> Result<Option<Piece>, Error> {
        let span = match self {
            Self::Frames(frames) => {
                let had_trailers = frames.trailers.is_some();
                let frame = frames.read();
                if let (false, Some(offset)) = (had_trailers, frames.trailers) {
                    notify(Notice::Trailers { offset });
                }
                return Ok(frame?.map(Piece::Frame));
            }
            Self::Json(input, values) => values.read(input)?,
            Self::Text(input, markers) => markers.read(input)?,
            Self::Digits(input, blanks) => {
                let span = input.next_line(0)?.map(|(start, end)| input.take(start, end));
                if span.as_ref().is_some_and(|span| blanks.are_first_before(span)) {
                    notify(Notice::BlankLines);
                }
                span
            }
        };
        Ok(span.map(Piece::Span))
    }

    /// The text that follows the last record.
    pub fn rest(&self) -> Bytes {
        match self {
            Self::Frames(_) => Bytes::new(),
            Self::Json(input, _) | Self::Text(input, _) | Self::Digits(input, _) => {
                Bytes::copy_from_slice(input.buffered())
            }
        }
    }
}
