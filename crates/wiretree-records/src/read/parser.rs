//! Turning a record's bytes into its message. Any thread can do this.

use bstr::ByteSlice;
use bytes::Bytes;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::well_known::Empty;
use wiretree::{ParseOptions, json, text};

use super::ReadOptions;
use super::cutter::Piece;
use crate::text::RecordText;
use crate::{DEFAULT_MAX_SIZE, Envelope, Error, ErrorKind, Format, Layout, Wrapping, digits};

/// A message, and where it was.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// Its place among all records of its input, from 0.
    pub number: u64,
    /// Where its bytes begin after decompression; 0 in text without frames.
    pub offset: u64,
    /// The message.
    pub message: DynamicMessage,
    /// The envelope that it came in.
    pub wrapping: Option<Box<Wrapping>>,
    /// For JSON and text, once [`Reader::keep_text`](crate::Reader::keep_text) has been called.
    pub text: Option<Box<RecordText>>,
}

/// A record that is not parsed.
#[derive(Debug)]
#[non_exhaustive]
pub struct RawRecord {
    /// As [`Record::number`].
    pub number: u64,
    /// As [`Record::offset`].
    pub offset: u64,
    /// JSON or text if the format is that, and else binary; without any framing, compression or envelope.
    pub bytes: Bytes,
    /// The envelope that it came in.
    pub wrapping: Option<Box<Wrapping>>,
}

#[derive(Clone)]
pub struct Parser {
    pub ty: MessageDescriptor,
    pub format: Format,
    /// `None` until a record has told it.
    pub envelope: Option<Envelope>,
    pub keeps_text: bool,
    pub binary: ParseOptions,
    pub text: text::Options,
    json: json::Options,
    max_size: Option<u64>,
    /// Without a schema, the kind of a Kubernetes object says more than its fields do.
    wants_outer: bool,
}

impl Parser {
    /// It refuses every name that it would skip, until [`Parser::skipping_names`].
    pub fn new(options: &ReadOptions, layout: Layout) -> Self {
        let ty = options.ty.clone().unwrap_or_else(Empty::descriptor);
        let size = options.max_size.unwrap_or(if layout.is_stream() { DEFAULT_MAX_SIZE } else { u64::MAX });
        let (size, depth) = (usize::try_from(size).unwrap_or(usize::MAX), options.max_depth);
        let pool = options.pool.as_ref().unwrap_or(ty.pool());
        let json = options.json.clone().pool(pool).allow_partial(true).max_depth(depth).max_size(size);
        let text = text::Options::new().pool(pool).allow_partial(true).max_depth(depth).max_size(size);
        Self {
            format: layout.format,
            envelope: if layout.format.names_fields() { Some(Envelope::None) } else { options.envelope },
            keeps_text: false,
            binary: ParseOptions::new().allow_partial(true).max_depth(depth).max_size(size),
            text: text.refuse_reserved_names(true),
            json: json.ignore_unknown_fields(false),
            max_size: options.max_size,
            wants_outer: options.ty.is_none() || ty.full_name().ends_with("runtime.Unknown"),
            ty,
        }
    }

    /// A parser that passes over reserved names, and with `unknown_too` over all that the schema lacks.
    pub fn skipping_names(&self, unknown_too: bool) -> Self {
        let text = self.text.clone().refuse_reserved_names(false).ignore_unknown_fields(unknown_too);
        Self { text, json: self.json.clone().ignore_unknown_fields(unknown_too), ..self.clone() }
    }

    /// A record's bytes, still in any envelope, and their offset.
    #[inline]
    pub fn payload(&self, piece: &Piece) -> Result<(Bytes, u64), Error> {
        match piece {
            Piece::Frame(frame) => frame.open(self.max_size),
            Piece::Span(span) if self.format.names_fields() => Ok((span.body(), 0)),
            Piece::Span(span) => match digits::decode(self.format, &span.body()) {
                Ok(bytes) => Ok((bytes.into(), 0)),
                Err(error) => Err(span.position.locate(error.into())),
            },
        }
    }

    #[inline]
    pub fn unwrap(&self, number: u64, (bytes, offset): (Bytes, u64)) -> Result<RawRecord, Error> {
        let Some(envelope) = self.envelope.filter(|envelope| *envelope != Envelope::None) else {
            return Ok(RawRecord { number, offset, bytes, wrapping: None });
        };
        let inner = envelope.unwrap(&bytes, self.wants_outer).map_err(|error| error.at(offset))?;
        let (offset, wrapping) = (offset + inner.start as u64, Some(Box::new(inner.wrapping)));
        Ok(RawRecord { number, offset, bytes: inner.message, wrapping })
    }

    /// Required fields are left for the caller to check.
    #[inline]
    pub fn record(&self, number: u64, piece: &Piece) -> Result<Record, Error> {
        let parsed = self.unwrap(number, self.payload(piece)?).and_then(|raw| self.parse(raw));
        let span = match piece {
            Piece::Span(span) => span,
            // A line and a column count from the start of the frame's payload.
            Piece::Frame(frame) if self.format.names_fields() => {
                return parsed.map_err(|error| error.at(frame.start()));
            }
            Piece::Frame(_) => return parsed,
        };
        let mut record = parsed.map_err(|error| span.position.locate(error))?;
        if let Some(text) = &mut record.text {
            let is_json = self.format == Format::Json;
            **text = if is_json { RecordText::of_json(span) } else { RecordText::of_marked(span.body()) };
        }
        Ok(record)
    }

    #[inline]
    pub fn parse(&self, RawRecord { number, offset, bytes, wrapping }: RawRecord) -> Result<Record, Error> {
        let (message, text) = if self.format.names_fields() {
            (self.parse_text(&bytes)?, self.keeps_text.then(|| Box::new(RecordText::of_body(bytes))))
        } else {
            let parsed = DynamicMessage::parse_with(&self.ty, bytes, &self.binary);
            (parsed.map_err(|error| Error::in_binary(error, offset))?, None)
        };
        Ok(Record { number, offset, message, wrapping, text })
    }

    fn parse_text(&self, text: &[u8]) -> Result<DynamicMessage, Error> {
        if self.format == Format::Json {
            // So that a value which lacks its end is reported on its own line.
            return Ok(json::parse_dynamic_with(&self.ty, text.trim_ascii_end(), &self.json)?);
        } else if comment_hides_lines(text) {
            let error = Error::invalid("the lines end in CR alone, which does not end a comment");
            return Err(error.with_advice("save them with LF"));
        }
        Ok(text::parse_dynamic_with(&self.ty, text, &self.text)?)
    }
}

fn comment_hides_lines(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    !text.contains(&b'\n') && text.find_byte(b'#').is_some_and(|comment| text[comment..].contains(&b'\r'))
}

impl Record {
    /// Checks the required fields.
    ///
    /// # Errors
    ///
    /// If the message lacks any.
    #[inline]
    pub fn ensure_complete(&self) -> Result<(), Error> {
        if self.message.is_initialized() {
            return Ok(());
        }
        self.message.to_builder().try_build().map(drop).map_err(|missing| Error::new(ErrorKind::Incomplete(missing)))
    }
}
