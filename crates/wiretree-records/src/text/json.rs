//! Cutting JSON into values: lines, a run of indented objects, or the elements of arrays.
//!
//! This only matches brackets and quotes. All that can be wrong inside a value is left to its parser.

use std::io::Read;

use bstr::ByteSlice;

use super::{BOM, Span, TextInput};
use crate::{Error, ErrorKind};

/// It is not asked again after an error.
pub struct Values {
    /// `None` if the values are not in arrays.
    array: Option<InArray>,
    /// The last value had a line to itself, so one that lacks its end need not take the next with it.
    has_lines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum InArray {
    Outside,
    AtStart,
    AfterElement,
    AfterComma,
}

impl Values {
    pub fn new(are_in_arrays: bool) -> Self {
        Self { array: are_in_arrays.then_some(InArray::Outside), has_lines: false }
    }

    pub fn read(&mut self, input: &mut TextInput<impl Read>) -> Result<Option<Span>, Error> {
        let Some(start) = self.next_start(input)? else { return Ok(None) };
        let mut end = value_end(input, start, self.has_lines)?;
        if self.array.is_none() {
            self.has_lines = !input.buffered()[start..end].trim_ascii_end().contains_str("\n");
            end = past_line_end(input, end);
        }
        input.ensure_within_limit(start, end)?;
        let indentation =
            input.buffered()[..start].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        Ok(Some(input.take(start - indentation, end)))
    }

    /// Passes over what stands between values.
    fn next_start(&mut self, input: &mut TextInput<impl Read>) -> Result<Option<usize>, Error> {
        let mut offset = 0;
        loop {
            offset = input.skip_blanks(offset)?;
            let byte = input.byte(offset)?;
            let Some(state) = &mut self.array else { return Ok(byte.map(|_| offset)) };
            let expected = |what| Err(input.locate(offset, Error::invalid(format_args!("expected {what}"))));
            *state = match (*state, byte) {
                (InArray::Outside, None) => return Ok(None),
                (_, None) => return Err(input.locate(offset, Error::new(ErrorKind::Truncated { missing: None }))),
                (InArray::Outside, Some(b'[')) => InArray::AtStart,
                (InArray::Outside, _) => return expected("an array or the end of the input"),
                (InArray::AtStart | InArray::AfterElement, Some(b']')) => InArray::Outside,
                (InArray::AfterElement, Some(b',')) => InArray::AfterComma,
                (InArray::AfterElement, _) => return expected("`,` or `]`"),
                (_, Some(b',' | b']')) => return expected("an element"),
                (InArray::AtStart | InArray::AfterComma, _) => {
                    *state = InArray::AfterElement;
                    return Ok(Some(offset));
                }
            };
            offset += 1;
        }
    }
}

/// Whether another value follows the first. Nothing is taken from `input`, and what is wrong is left for its reader.
pub fn has_second_value(input: &mut TextInput<impl Read>) -> bool {
    let mut look = || {
        let start = input.skip_blanks(0)?;
        let Some(first) = input.byte(start)? else { return Ok(false) };
        let end = value_end(input, start, false)?;
        let next = input.skip_blanks(end)?;
        Ok::<_, Error>(input.byte(next)?.is_some_and(|second| first != b'{' || second == b'{'))
    };
    look().unwrap_or(false)
}

/// Whether `text` begins with an object, or with an array of them.
pub fn begins_like_json(text: &[u8]) -> bool {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    let mut signs = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (signs.next(), signs.next()),
        (Some(b'{'), Some(b'"' | b'}') | None) | (Some(b'['), Some(b'{' | b']') | None)
    )
}

/// A value that lacks its end stops before an object at the start of a line, where that cannot be a part of it.
fn value_end(input: &mut TextInput<impl Read>, start: usize, has_lines: bool) -> Result<usize, Error> {
    if !matches!(input.buffered()[start], b'{' | b'[' | b'"') {
        let mut end = start + 1;
        while input.byte(end)?.is_some_and(|byte| !byte.is_ascii_whitespace() && !b",]{".contains(&byte)) {
            end += 1;
        }
        return Ok(end);
    }
    let (mut offset, mut depth, mut is_in_string, mut is_broken) = (start, 0usize, false, false);
    loop {
        let bytes = input.buffered();
        while let Some(&byte) = bytes.get(offset) {
            offset += 1;
            match (is_in_string, byte) {
                (true, b'\\') => offset += 1,
                (true, b'"' | b'\n') => (is_in_string, is_broken) = (false, is_broken || byte == b'\n'),
                (true, _) => {
                    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | b'\n');
                    offset += bytes[offset..].iter().take_while(is_plain).count();
                }
                (false, b'"') => is_in_string = true,
                (false, b'{') if depth > 0 && bytes[offset - 2] == b'\n' => {
                    let before = bytes[start..offset - 1].trim_ascii_end();
                    let awaits_value = matches!(before.last(), Some(b'[' | b',' | b':'));
                    if is_broken || !awaits_value || (has_lines && before.len() > 1 && !before.contains_str("\n")) {
                        return Ok(offset - 1);
                    }
                    depth += 1;
                }
                (false, b'{' | b'[') => depth += 1,
                (false, b'}' | b']') => depth -= 1,
                (false, _) => continue,
            }
            if depth == 0 && !is_in_string {
                return Ok(offset);
            }
        }
        if !input.read_more(start)? {
            return Ok(input.buffered().len());
        }
    }
}

/// Takes in the rest of the line, if that is blank. A failure to read it is the next record's.
fn past_line_end(input: &mut TextInput<impl Read>, mut end: usize) -> usize {
    while input.buffered()[end - 1] != b'\n' && matches!(input.byte(end), Ok(Some(b' ' | b'\t' | b'\r' | b'\n'))) {
        end += 1;
    }
    end
}
