//! Streams of the text format, in which a line `# record N` begins each record.

use std::io::Read;

use bstr::ByteSlice;

use super::{BOM, NO_RECORDS, Span, TextInput};
use crate::Error;

/// Whether a marker comes before the first field, however many comments come before both, or the text has no field and
/// says that it has no records. Nothing is taken from `input`, and what is wrong with it is left for its reader.
pub fn is_marked_as_stream(input: &mut TextInput<impl Read>) -> bool {
    let (mut start, mut denies_records) = (0, false);
    loop {
        match input.byte(start) {
            Ok(Some(byte)) if byte.is_ascii_whitespace() => start += 1,
            Ok(Some(b'#')) => {
                let Ok(Some(end)) = input.line_end(start) else { return false };
                let comment = &input.buffered()[start..end];
                if matches!(Line::of(comment), Line::Marker(_)) {
                    return true;
                }
                denies_records |= comment.trim_ascii() == NO_RECORDS.as_bytes();
                start = end;
            }
            next => return denies_records && matches!(next, Ok(None)),
        }
    }
}

/// The records of `text`, up to and with the first error.
pub fn records_of(text: &[u8]) -> impl Iterator<Item = Result<Span, Error>> {
    let mut state = Some((TextInput::of(text), Markers::default()));
    std::iter::from_fn(move || {
        let (mut input, mut markers) = state.take()?;
        markers.read(&mut input).inspect(|_| state = Some((input, markers))).transpose()
    })
}

/// What a line of text means for the division into records.
#[derive(Clone, Copy)]
pub enum Line {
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
pub struct Label {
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

/// Cuts text at its markers. It is not asked again after an error.
#[derive(Default)]
pub struct Markers {
    /// Of the record that the input begins with, and the length of its line.
    marker: Option<(Label, usize)>,
    /// A comment before the first field that resembles a marker, and may be meant as one.
    opening_remark: Option<Label>,
}

impl Markers {
    /// The next record, with its marker and any comments before that.
    pub fn read(&mut self, input: &mut TextInput<impl Read>) -> Result<Option<Span>, Error> {
        let mut has_begun = self.marker.is_some();
        // Where a comment names the record that is due next, and whether fields follow it.
        let mut suspect: Option<(usize, bool)> = None;
        let mut start = self.marker.map_or(0, |(_, length)| length);
        let next = loop {
            let Some(end) = input.line_end(start)? else { break None };
            match Line::of(&input.buffered()[start..end]) {
                Line::Marker(label) if !has_begun => {
                    (self.marker, has_begun, suspect) = (Some((label, end - start)), true, None);
                }
                Line::Marker(label) if self.marker.is_none_or(|(marker, _)| label.indent <= marker.indent) => {
                    break Some((label, end - start));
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
            start = end;
        };
        // Unless that record has a proper marker, the comment may be meant as one, and two records would merge.
        if let Some((start, true)) = suspect.filter(|_| !next.is_some_and(|(next, _)| self.is_due(next))) {
            let error = Error::invalid("this comment may or may not begin a record");
            return Err(
                input.locate(start, error.with_advice("write it like the other `# record N` lines, or reword it"))
            );
        }
        self.marker = next;
        Ok(has_begun.then(|| input.take(0, start)))
    }

    fn is_due(&self, label: Label) -> bool {
        let current = self.marker.map(|(marker, _)| marker).or(self.opening_remark);
        current.is_some_and(|current| label.number.checked_sub(1) == Some(current.number))
    }
}
