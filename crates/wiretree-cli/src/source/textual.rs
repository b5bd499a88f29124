//! JSON and the text format: cutting a stream of either into records, and parsing.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;
use bytes::Bytes;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::{TextError, json, text};

use super::{CHOOSE_FRAMING, Damage, FormatArgs, LeftOut, Transcript};
use crate::encoding::decode_text;
use crate::format::Format;
use crate::schema::Schema;

/// In a stream of text, a line with this and a number begins each record.
pub const TEXT_RECORD: &str = "# record ";

/// A stream of text without records has this line, since an empty text is one empty message.
pub const NO_TEXT_RECORDS: &str = "# no records";

/// Joining two files leaves the second one's byte order mark at the start of a line.
const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Parser {
    format: Format,
    ty: MessageDescriptor,
    json: json::Options,
    text: text::Options,
    may_skip_names: bool,
    left_out: LeftOut,
}

impl Parser {
    pub(super) fn new(format: Format, schema: &Schema, args: &FormatArgs, max_size: u64, left_out: LeftOut) -> Self {
        let (depth, size) = (args.max_depth.into(), usize::try_from(max_size).unwrap_or(usize::MAX));
        Self {
            format,
            ty: schema.ty.clone(),
            json: json::Options::new().pool(&schema.pool).allow_partial(true).max_depth(depth).max_size(size),
            text: text::Options::new().pool(&schema.pool).allow_partial(true).max_depth(depth).max_size(size),
            may_skip_names: args.ignore_unknown_fields,
            left_out,
        }
    }

    /// A whole input as one message. With `may_be_stream`, the user has not said that it is one.
    pub fn parse_lone(
        &self,
        bytes: Bytes,
        may_be_stream: bool,
        transcript: &Transcript,
    ) -> Result<DynamicMessage, Damage> {
        let text = utf8(bytes)?;
        transcript.note(text.slice_ref(text.strip_prefix(BOM).unwrap_or(&text)));
        if may_be_stream && self.format == Format::Text {
            self.ensure_undivided(&text)?;
        }
        self.parse(&text, 0)
    }

    pub fn parse_record(&self, record: &Record) -> Result<DynamicMessage, Damage> {
        if self.format != Format::Json {
            return self.parse(&record.text, record.lines_before);
        }
        let text = record.text.trim_ascii_end();
        let (blank_lines, line) = text.split_at(text.rfind_byte(b'\n').map_or(0, |end| end + 1));
        self.parse(line, record.lines_before + count_lines(blank_lines)).map_err(|damage| match line.find(b"}\r{") {
            Some(_) => damage.hint("the lines end in CR alone; save them with LF"),
            None => damage,
        })
    }

    fn parse(&self, text: &[u8], lines_before: u64) -> Result<DynamicMessage, Damage> {
        if self.format == Format::Text && comment_hides_lines(text) {
            return Err(
                Damage::new("the lines end in CR alone, which does not end a comment").hint("save them with LF")
            );
        }
        // Only a strict attempt tells whether any names are skipped, and one that fails is enough.
        let is_skipping = self.left_out.get().is_some();
        let mut parsed = self.attempt(text, is_skipping);
        if parsed.is_err() && !is_skipping && (self.may_skip_names || self.format == Format::Text) {
            parsed = self.attempt(text, true);
            let names =
                if self.may_skip_names { "names that the schema lacks" } else { "the values of reserved names" };
            self.left_out.set(Some(names));
        }
        parsed.map_err(|error| Damage::in_text(&error, lines_before))
    }

    /// With `skips`, this passes over reserved names, and over unknown ones if the user allows that.
    fn attempt(&self, text: &[u8], skips: bool) -> Result<DynamicMessage, TextError> {
        let skips_unknown = skips && self.may_skip_names;
        if self.format == Format::Json {
            return json::parse_dynamic_with(&self.ty, text, &self.json.clone().ignore_unknown_fields(skips_unknown));
        }
        let options = self.text.clone().ignore_unknown_fields(skips_unknown).refuse_reserved_names(!skips);
        text::parse_dynamic_with(&self.ty, text, &options)
    }

    /// Fails if a text that does not begin with a marker may still be meant as a stream.
    fn ensure_undivided(&self, text: &[u8]) -> Result<(), Damage> {
        if !ByteSlice::lines(text).any(|line| matches!(Line::of(line), Line::Marker(_) | Line::Remark(_))) {
            return Ok(());
        } else if self.lacks_only_its_first_marker(text) {
            let cause = "lines `# record N` divide this into records, but none comes before the first";
            return Err(Damage::new(cause).hint(CHOOSE_FRAMING));
        }
        let first = Records::new(Format::Text, text, u64::MAX).read();
        let hint = "begin each record with a line that is just `# record N`, or say --framing none for one message";
        first.map(drop).map_err(|damage| damage.hint(hint))
    }

    /// Markers inside the braces of a lone message are comments, which shows in that the pieces do not parse.
    fn lacks_only_its_first_marker(&self, text: &[u8]) -> bool {
        let mut records = Records::new(Format::Text, text, u64::MAX);
        let any_names = self.text.clone().ignore_unknown_fields(true);
        let mut pieces = std::iter::from_fn(|| records.read().transpose());
        pieces
            .try_fold(0, |count, piece| {
                text::parse_dynamic_with(&self.ty, piece.ok()?.text, &any_names).ok().map(|_| count + 1)
            })
            .is_some_and(|count| count > 1)
    }
}

/// Text in UTF-16, as PowerShell saves it, is converted; the parsers read UTF-8 where it lies.
fn utf8(bytes: Bytes) -> Result<Bytes, Damage> {
    if encoding_rs::Encoding::for_bom(&bytes).is_none_or(|(encoding, _)| encoding == encoding_rs::UTF_8) {
        return Ok(bytes);
    }
    let mut text = Vec::new();
    decode_text(&bytes[..]).read_to_end(&mut text).map_err(Damage::new)?;
    Ok(text.into())
}

fn comment_hides_lines(text: &[u8]) -> bool {
    let text = text.trim_ascii_end();
    !text.contains(&b'\n') && text.find_byte(b'#').is_some_and(|comment| text[comment..].contains(&b'\r'))
}

/// Whether a marker comes before the first field of some text, however many comments come before both, or the text has no
/// field and says that it has no records.
pub fn is_marked_as_stream(input: impl Read) -> io::Result<bool> {
    let mut input = decode_text(input);
    let mut denies_records = false;
    loop {
        let buffered = input.fill_buf()?;
        let blank = buffered.len() - buffered.trim_ascii_start().len();
        match buffered.first() {
            _ if blank > 0 => input.consume(blank),
            Some(b'#') => {
                let mut comment = Vec::new();
                input.read_until(b'\n', &mut comment)?;
                if matches!(Line::of(&comment), Line::Marker(_)) {
                    return Ok(true);
                }
                denies_records |= comment.trim_ascii() == NO_TEXT_RECORDS.as_bytes();
            }
            next => return Ok(denies_records && next.is_none()),
        }
    }
}

/// What a line of text means for the division into records.
#[derive(Clone, Copy)]
pub(super) enum Line {
    /// `# record 3`, with any spacing, and perhaps a comment of its own after it.
    Marker(Label),
    /// A comment that only resembles one, such as `# record 3 is wrong` or `# Record #3`.
    Remark(Label),
    /// Any other comment, or nothing.
    Empty,
    /// With the label of a marker after them, as when two lines were joined.
    Fields(Option<Label>),
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    number: u64,
    indent: usize,
}

impl Line {
    pub fn of(line: &[u8]) -> Self {
        let line = line.strip_prefix(BOM).unwrap_or(line);
        let content = line.trim_ascii_start();
        let indent = line.len() - content.len();
        match content {
            [] => Self::Empty,
            [b'#', comment @ ..] => Self::of_comment(comment, indent).unwrap_or(Self::Empty),
            _ => match content.rsplit_once_str("#").and_then(|(_, comment)| Self::of_comment(comment, indent)) {
                Some(Self::Marker(label)) => Self::Fields(Some(label)),
                _ => Self::Fields(None),
            },
        }
    }

    fn of_comment(comment: &[u8], indent: usize) -> Option<Self> {
        const WORD: &[u8] = b"record";
        let (word, rest) = comment.trim_start().split_at_checked(WORD.len())?;
        let rest = word.eq_ignore_ascii_case(WORD).then_some(rest)?;
        let (gap, rest) = rest.split_at(rest.len() - rest.trim_start_with(|c| !c.is_alphanumeric()).len());
        let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let label = Label { number: digits.to_str().ok()?.parse().ok()?, indent };
        let is_spaced = !gap.is_empty() && gap.trim().is_empty();
        let is_marker = word == WORD && is_spaced && matches!(rest.trim_start(), [] | [b'#', ..]);
        Some(if is_marker { Self::Marker(label) } else { Self::Remark(label) })
    }
}

/// The text of one record, with its line end and with what comes before it: blank lines, comments, a marker.
pub struct Record {
    pub text: Vec<u8>,
    pub lines_before: u64,
}

/// Cuts JSON Lines, or text with markers, into records. It is not asked again after an error.
pub struct Records<'a> {
    format: Format,
    input: Box<dyn BufRead + 'a>,
    max_size: u64,
    /// Read, but not yet given out.
    text: Vec<u8>,
    lines_before: u64,
    /// Of the record that `text` begins.
    marker: Option<Label>,
    /// A comment before the first field that resembles a marker, and may be meant as one.
    opening_remark: Option<Label>,
}

impl<'a> Records<'a> {
    pub fn new(format: Format, input: impl Read + 'a, max_size: u64) -> Self {
        Self {
            format,
            input: Box::new(decode_text(input)),
            max_size,
            text: Vec::new(),
            lines_before: 0,
            marker: None,
            opening_remark: None,
        }
    }

    pub fn read(&mut self) -> Result<Option<Record>, Damage> {
        let end = if self.format == Format::Json { self.find_line_end()? } else { self.find_next_marker()? };
        Ok(end.map(|end| {
            let rest = self.text.split_off(end);
            let record = Record { text: std::mem::replace(&mut self.text, rest), lines_before: self.lines_before };
            self.lines_before += count_lines(&record.text);
            record
        }))
    }

    /// What follows the last record.
    pub fn take_rest(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.text)
    }

    /// Adds a line to `text`, and says where it starts.
    fn read_line(&mut self) -> Result<Option<usize>, Damage> {
        /// For a line end, or the next record's marker, after a record that is just within the limit.
        const SLACK: u64 = 256;
        let start = self.text.len();
        let room = self.max_size.saturating_add(SLACK) - start as u64;
        let read = self.input.by_ref().take(room).read_until(b'\n', &mut self.text);
        let read = read.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => self.damage_at(start, Damage::new(error)),
            _ => Damage::unreadable(error),
        })?;
        if read as u64 == room {
            return Err(self.damage_at(start, Damage::over_limit(self.max_size)));
        }
        Ok((read > 0).then_some(start))
    }

    fn find_line_end(&mut self) -> Result<Option<usize>, Damage> {
        while let Some(start) = self.read_line()? {
            let line = &self.text[start..];
            if !line.strip_prefix(BOM).unwrap_or(line).trim_ascii().is_empty() {
                return Ok(Some(self.text.len()));
            }
        }
        Ok(None)
    }

    fn find_next_marker(&mut self) -> Result<Option<usize>, Damage> {
        let mut has_begun = self.marker.is_some();
        // Where a comment names the record that is due next, and whether fields follow it.
        let mut suspect: Option<(usize, bool)> = None;
        let (end, next) = loop {
            let Some(start) = self.read_line()? else { break (self.text.len(), None) };
            match Line::of(&self.text[start..]) {
                Line::Marker(label) if !has_begun => (self.marker, has_begun, suspect) = (Some(label), true, None),
                Line::Marker(label) if self.marker.is_none_or(|marker| label.indent <= marker.indent) => {
                    break (start, Some(label));
                }
                Line::Marker(label) | Line::Remark(label) if self.is_due(label) => {
                    _ = suspect.get_or_insert((start, false))
                }
                Line::Remark(label) if !has_begun => self.opening_remark = Some(label),
                Line::Fields(label) => {
                    let joined = label.filter(|label| self.is_due(*label)).map(|_| (start, false));
                    (has_begun, suspect) = (true, suspect.map(|(start, _)| (start, true)).or(joined));
                }
                _ => {}
            }
        };
        // Unless that record has a proper marker, the comment may be meant as one, and two records would merge.
        if let Some((start, true)) = suspect.filter(|_| !next.is_some_and(|next| self.is_due(next))) {
            let damage = Damage::new("this comment may or may not begin a record");
            return Err(self.damage_at(start, damage.hint("write it like the other `# record N` lines, or reword it")));
        }
        self.marker = next;
        Ok(has_begun.then_some(end))
    }

    fn is_due(&self, label: Label) -> bool {
        self.marker.or(self.opening_remark).is_some_and(|marker| label.number.checked_sub(1) == Some(marker.number))
    }

    fn damage_at(&self, line_start: usize, damage: Damage) -> Damage {
        let line = self.lines_before + count_lines(&self.text[..line_start]) + 1;
        damage.with(|details| details.position = Some((line, 1)))
    }
}

fn count_lines(text: &[u8]) -> u64 {
    text.iter().filter(|byte| **byte == b'\n').count() as u64
}
