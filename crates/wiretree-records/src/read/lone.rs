//! An input that is one message: getting all of it, and refusing what parses but may be meant as a stream.

use std::collections::HashSet;
use std::io::Read;
use std::mem;

use bstr::ByteSlice;
use bytes::Bytes;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::wire::{self, Value};

use super::detect::could_begin;
use super::input::{Mapper, Stream};
use super::parser::Parser;
use super::{Notice, RawRecord, Reader, Record, Selection, State};
use crate::text::markers::{self, Line};
use crate::window::Window;
use crate::{DEFAULT_MAX_SIZE, Envelope, Error, ErrorKind, Format, Framing, Remedy, digits};

pub struct Lone<'a> {
    pub content: Window<Stream<'a>>,
    /// Of the content, if that is the file as it lies.
    pub size: Option<u64>,
    pub mapper: Option<Mapper<'a>>,
}

impl Lone<'_> {
    /// All of the content, or as much as came before an error.
    fn read(self, max_size: Option<u64>) -> (Bytes, Option<Error>) {
        let limit = max_size.unwrap_or(if self.size.is_some() { u64::MAX } else { DEFAULT_MAX_SIZE });
        let too_large = |size| (Bytes::new(), Some(Error::new(ErrorKind::TooLarge { size, limit }).at(0)));
        if let Some(size) = self.size.filter(|size| *size > limit) {
            return too_large(size);
        } else if let Some(map) = self.mapper {
            return map()
                .map_or_else(|error| (Bytes::new(), Some(Error::new(ErrorKind::Io(error)))), |all| (all, None));
        }
        let mut bytes = Vec::new();
        // Where that fails, so will reading, with an error of its own.
        _ = bytes.try_reserve_exact(self.size.unwrap_or(0).try_into().unwrap_or(0));
        match self.content.take(limit.saturating_add(1)).read_to_end(&mut bytes) {
            _ if bytes.len() as u64 > limit => too_large(bytes.len() as u64),
            read => (bytes.into(), read.err().map(Error::from)),
        }
    }
}

impl Reader<'_> {
    /// The content of a lone message that is chosen, and any error at which it ends.
    pub(super) fn take_lone(&mut self) -> Option<(Bytes, Option<Error>)> {
        match mem::replace(&mut self.state, State::Ended) {
            State::Lone(lone) => self.selection.admits_next().then(|| lone.read(self.head.options.max_size)),
            other => {
                self.state = other;
                None
            }
        }
    }

    pub(super) fn decode_lone(&self, content: Bytes) -> Result<Bytes, Error> {
        let is_digits = matches!(self.layout.format, Format::Base64 | Format::Hex);
        Ok(if is_digits { digits::decode(self.layout.format, &content)?.into() } else { content })
    }

    pub(super) fn read_lone(&mut self) -> Result<Option<Record>, Error> {
        let mut selection = self.selection;
        let is_sure = self.head.options.choice.framing.is_some() || self.layout.format == Format::Json;
        if is_sure || selection.is_complete() || selection.admits_next() {
            return self.parse_lone();
        }
        // It is not chosen. But if it is a stream after all, to count it as one record would shift all that follow.
        self.selection = Selection::all();
        let error = self.parse_lone().err();
        (self.selection, self.records, self.last_number) = (selection, 0, None);
        self.notices.clear();
        let may_be_stream = |error: &Error| {
            matches!(error.remedy(), Some(Remedy::ReadAs(_) | Remedy::ChooseFraming | Remedy::MarkRecords))
        };
        error.filter(may_be_stream).map_or(Ok(None), Err)
    }

    fn parse_lone(&mut self) -> Result<Option<Record>, Error> {
        /// A hint is tried on so much of the input.
        const LONGEST_SAMPLE: usize = 16 << 20;
        let Some((content, cut)) = self.take_lone() else { return Ok(None) };
        let (mut raw, is_whole) = (None, cut.is_none());
        let parsed = self.decode_lone(content.clone()).and_then(|bytes| {
            self.parser.envelope.get_or_insert_with(|| Envelope::of(&bytes));
            let unwrapped = |parser: &Parser| parser.unwrap(0, (bytes.clone(), 0));
            raw = unwrapped(&self.parser).ok();
            if let Some(error) = cut {
                return Err(error);
            } else if self.head.options.choice.framing.is_none() && self.envelope() == Envelope::None {
                ensure_undivided(&self.parser, &bytes).inspect_err(|_| raw = None)?;
            }
            self.interpret(|parser| parser.parse(unwrapped(parser)?))
        });
        let error = match parsed {
            Ok(record) => {
                self.count(0, 1);
                return Ok(Some(record));
            }
            Err(error) => error,
        };

        if is_whole && content.len() > self.head.bytes.len() {
            self.head.is_whole = content.len() <= LONGEST_SAMPLE;
            self.head.bytes = content.slice(..content.len().min(LONGEST_SAMPLE));
        }
        let error = self.explain(error, Remedy::SalvageBeginning);
        let is_salvageable = !self.layout.format.names_fields()
            && !matches!(error.kind(), ErrorKind::Io(_) | ErrorKind::Incomplete(_))
            && !matches!(error.remedy(), Some(Remedy::ReadAs(_)));
        let Some(RawRecord { offset, bytes, wrapping, .. }) = raw.filter(|_| is_salvageable) else { return Err(error) };
        let (message, _) = DynamicMessage::salvage(&self.parser.ty, bytes, &self.parser.binary);
        let has_beginning = message.serialized_size() > 0 && error.place().offset != Some(offset);
        let record = Record { number: 0, offset, message, wrapping, text: None };
        match self.salvage {
            Some(_) if has_beginning => {
                self.notices.push_back(Notice::Stopped(error));
                self.count(0, 1);
                Ok(Some(record))
            }
            None if has_beginning && error.remedy().is_none() => Err(error.with_remedy(Remedy::SalvageBeginning)),
            _ => Err(error),
        }
    }
}

/// Fails if `bytes`, which nobody has said to be one message, may be meant as several.
fn ensure_undivided(parser: &Parser, bytes: &Bytes) -> Result<(), Error> {
    /// So many records are enough to rule a stream out cheaply.
    const RECORDS_SAMPLED: usize = 1000;
    if parser.format == Format::Text {
        return ensure_unmarked(parser, bytes);
    }
    // The lengths in a stream can pass for tags. Its records then merge, and all but the last value of a field are lost.
    if parser.format == Format::Binary
        && reads_as_delimited(parser, bytes, RECORDS_SAMPLED)
        && let Some(field) = repeated_singular_field(&parser.ty, bytes)
        && reads_as_delimited(parser, bytes, usize::MAX)
    {
        let error = Error::invalid(format_args!("this sets {field} twice, and also reads as a stream of records"));
        return Err(error.with_remedy(Remedy::ChooseFraming));
    }
    Ok(())
}

/// Whether `bytes` are a delimited stream of the parser's messages, as far as its first `most` records show. They may be
/// mapped, so they are not copied through a reader.
fn reads_as_delimited(parser: &Parser, bytes: &Bytes, most: usize) -> bool {
    let mut rest = &bytes[..];
    let next_record = || {
        (!rest.is_empty()).then(|| {
            let (length, start) = wire::read_varint(rest)?;
            let record;
            (record, rest) = rest[start..].split_at_checked(usize::try_from(length).ok()?)?;
            DynamicMessage::parse_with(&parser.ty, bytes.slice_ref(record), &parser.binary).ok()
        })
    };
    could_begin(bytes, Framing::Delimited) && std::iter::from_fn(next_record).take(most).all(|record| record.is_some())
}

/// The name of a singular field, or of a oneof, that comes twice in a message or in one below it.
fn repeated_singular_field(ty: &MessageDescriptor, bytes: &[u8]) -> Option<String> {
    let mut open = vec![(ty.clone(), wire::Reader::new(bytes), HashSet::new())];
    while let Some((ty, fields, seen)) = open.last_mut() {
        let Some(Ok(wire::Field { number, value, .. })) = fields.next() else {
            open.pop();
            continue;
        };
        let Some(field) = ty.field_by_number(number).or_else(|| ty.extension_by_number(number)) else { continue };
        let name = field.containing_oneof().map_or_else(|| field.name().to_owned(), |oneof| oneof.name().to_owned());
        if !field.is_repeated() && !seen.insert(name.clone()) {
            return Some(name);
        }
        if let (Some(child), Value::LengthDelimited(body) | Value::Group(body)) = (field.message_type(), value) {
            open.push((child, wire::Reader::new(body), HashSet::new()));
        }
    }
    None
}

/// Fails if a text that does not begin with a marker may still be meant as a stream.
fn ensure_unmarked(parser: &Parser, text: &[u8]) -> Result<(), Error> {
    if !text.lines().any(|line| matches!(Line::of(line), Line::Marker(_) | Line::Remark(_))) {
        return Ok(());
    }
    // Markers inside the braces of a lone message are comments, which shows in that the pieces do not parse.
    let any_names = parser.skipping_names(true).text;
    let pieces = markers::records_of(text).try_fold(0, |count, piece| {
        wiretree::text::parse_dynamic_with(&parser.ty, piece.ok()?.text, &any_names).ok().map(|_| count + 1)
    });
    if pieces.is_some_and(|count| count > 1) {
        let error = Error::invalid("lines `# record N` divide this into records, but none comes before the first");
        return Err(error.with_remedy(Remedy::ChooseFraming));
    }
    markers::records_of(text).next().transpose().map(drop).map_err(|error| error.with_remedy(Remedy::MarkRecords))
}
