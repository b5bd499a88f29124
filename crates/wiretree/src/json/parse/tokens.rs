//! The tokenizer, with errors in the words that the rest of the parser uses.
//!
//! Punctuation, numbers and strings without escapes are read here, inline. At anything else, `jiter` takes over for one
//! token from the same position, so it decodes all escapes and finds all errors of syntax.

use std::{fmt::Display, mem};

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use crate::json::{number, string};
use crate::textual::{Fault, Outcome, describe};

pub(super) struct Tokens<'a> {
    text: &'a str,
    offset: usize,
    /// The last string that `jiter` read, and the buffer that it works in.
    decoded: String,
    tape: Vec<u8>,
}

impl<'a> Tokens<'a> {
    pub fn new(input: &'a [u8]) -> Outcome<Self> {
        let text = simdutf8::compat::from_utf8(input)
            .map_err(|error| Fault::at(error.valid_up_to(), "expected UTF-8, found text in another encoding"))?;
        Ok(Self { text, offset: 0, decoded: String::new(), tape: Vec::new() })
    }

    /// After a peek, this is where the next token starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rewind(&mut self, offset: usize) {
        self.offset = offset;
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault::at(self.offset(), message)
    }

    #[cold]
    pub fn expected(&self, what: impl Display) -> Fault {
        self.expected_at(self.offset(), what)
    }

    #[cold]
    pub fn expected_at(&self, offset: usize, what: impl Display) -> Fault {
        expected(self.text, offset, what)
    }

    /// The start of the token after the punctuation at `offset`. Looking for it only on an error saves time.
    pub fn token_at(&self, offset: usize) -> usize {
        let rest = self.text.get(offset..).unwrap_or_default();
        let after = rest.trim_ascii_start().strip_prefix(['{', ',']).map(str::trim_ascii_start);
        after.map_or(offset, |token| self.text.len() - token.len())
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Outcome<Peek> {
        match self.after_space(self.offset) {
            (0, _) => self.with_jiter(|jiter, _| jiter.peek()),
            (byte, at) => {
                self.offset = at;
                Ok(Peek::new(byte))
            }
        }
    }

    /// The next key of an object that has been peeked at, and an offset for [`Self::token_at`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&mut self, is_first: bool) -> Outcome<Option<(&str, usize)>> {
        let offset = self.offset;
        let (before, at) = self.after_space(offset);
        let (byte, at) = if is_first || before == b',' { self.after_space(at + 1) } else { (0, at) };
        if before == b'}' || is_first && byte == b'}' {
            self.offset = at + 1;
            return Ok(None);
        }
        if byte == b'"'
            && let Some((key, end)) = self.plain_string(at)
            && let (b':', colon) = self.after_space(end)
        {
            self.offset = colon + 1;
            return Ok(Some((key, offset)));
        }
        let is_there = self.with_jiter(|jiter, decoded| {
            let key = if is_first { jiter.known_object() } else { jiter.next_key() };
            Ok(key?.map(|key| key.clone_into(decoded)).is_some())
        })?;
        Ok(is_there.then_some((&self.decoded, offset)))
    }

    #[inline(always)]
    pub fn first_element(&mut self) -> Outcome<Option<Peek>> {
        if self.peek()? != Peek::Array {
            return Err(self.expected("an array"));
        }
        self.element_after(self.offset)
            .map_or_else(|| self.with_jiter(|jiter, _| jiter.known_array()), |next| Ok(Some(next)))
    }

    #[inline(always)]
    pub fn next_element(&mut self) -> Outcome<Option<Peek>> {
        match self.after_space(self.offset) {
            (b']', at) => {
                self.offset = at + 1;
                Ok(None)
            }
            (b',', at) if let Some(next) = self.element_after(at) => Ok(Some(next)),
            _ => self.with_jiter(|jiter, _| jiter.array_step()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self, next: Peek, what: &str) -> Outcome<&str> {
        if next != Peek::String {
            return Err(self.expected(what));
        }
        if let Some((text, end)) = self.plain_string(self.offset) {
            self.offset = end;
            return Ok(text);
        }
        self.with_jiter(|jiter, decoded| jiter.known_str().map(|text| text.clone_into(decoded)))?;
        Ok(&self.decoded)
    }

    /// The text of a number or the inside of a string. It is `None` if something else is next.
    #[inline]
    pub fn number(&mut self, next: Peek) -> Outcome<Option<&str>> {
        if next == Peek::String {
            return self.string(next, "").map(Some);
        }
        let text = number::leading(self.text.get(self.offset..).unwrap_or_default());
        self.offset += text.map_or(0, str::len);
        Ok(text)
    }

    /// Takes an integer below `limit` that is only digits, in quotes or not, as nearly all are. Leaves anything else.
    #[inline(always)]
    pub fn plain_integer(&mut self, next: Peek, limit: u64) -> Option<u64> {
        let quotes = usize::from(next == Peek::String);
        let rest = self.text.as_bytes().get(self.offset + quotes..)?;
        let (value, len) = number::leading_digits(rest).filter(|(value, _)| *value < limit)?;
        let is_whole = match *rest.get(len)? {
            b'"' => true,
            after => quotes == 0 && !matches!(after, b'.' | b'e' | b'E'),
        };
        is_whole.then(|| self.offset += len + 2 * quotes).and(Some(value))
    }

    #[inline]
    pub fn boolean(&mut self) -> Option<bool> {
        let (value, word) = match self.text.as_bytes().get(self.offset..)? {
            [b't', b'r', b'u', b'e', ..] => (true, "true"),
            [b'f', b'a', b'l', b's', b'e', ..] => (false, "false"),
            _ => return None,
        };
        self.offset += word.len();
        Some(value)
    }

    pub fn null(&mut self) -> Outcome {
        let start = self.offset;
        self.with_jiter(|jiter, _| jiter.known_null()).map_err(|_| self.expected_at(start, "a value"))
    }

    pub fn skip_scalar(&mut self, next: Peek) -> Outcome {
        self.with_jiter(|jiter, _| jiter.known_skip(next))
    }

    pub fn finish(&mut self) -> Outcome {
        if self.offset == self.text.len() { Ok(()) } else { self.with_jiter(|jiter, _| jiter.finish()) }
    }

    /// The first byte from `at` on that is no white space, or zero at the end, and where it is.
    #[inline(always)]
    fn after_space(&self, at: usize) -> (u8, usize) {
        #[cold]
        #[inline(never)]
        fn skip(text: &[u8], mut at: usize) -> (u8, usize) {
            while let Some(b' ' | b'\n' | b'\r' | b'\t') = text.get(at) {
                at += 1;
            }
            (text.get(at).copied().unwrap_or(0), at)
        }
        match self.text.as_bytes().get(at) {
            Some(&byte) if byte > b' ' => (byte, at),
            _ => skip(self.text.as_bytes(), at),
        }
    }

    /// Moves to the element that follows the bracket or comma at `at`, if one does.
    #[inline(always)]
    fn element_after(&mut self, at: usize) -> Option<Peek> {
        let (byte, at) = self.after_space(at + 1);
        (byte != 0 && byte != b']').then(|| {
            self.offset = at;
            Peek::new(byte)
        })
    }

    /// The inside of the string whose quote is at `at`, and where the string ends, if it has no escapes.
    #[inline(always)]
    fn plain_string(&self, at: usize) -> Option<(&'a str, usize)> {
        let rest = self.text.get(at + 1..)?;
        let len = string::find(rest.as_bytes(), |byte| (byte == b'"') | (byte == b'\\') | (byte < b' '))?;
        if rest.as_bytes()[len] == b'"' { Some((rest.get(..len)?, at + len + 2)) } else { None }
    }

    #[cold]
    #[inline(never)]
    fn with_jiter<T>(&mut self, read: impl FnOnce(&mut Jiter<'a>, &mut String) -> Result<T, JiterError>) -> Outcome<T> {
        let mut jiter = Jiter::with_tape(&self.text.as_bytes()[self.offset..], mem::take(&mut self.tape));
        let outcome = read(&mut jiter, &mut self.decoded).map_err(|error| syntax(self.text, self.offset, error));
        self.offset += jiter.current_index();
        self.tape = jiter.into_tape();
        outcome
    }
}

fn expected(text: &str, offset: usize, what: impl Display) -> Fault {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    Fault::at(offset, format_args!("expected {what}, found {}", describe(rest)))
}

#[cold]
fn syntax(text: &str, start: usize, error: JiterError) -> Fault {
    use JsonErrorType::*;
    let offset = start + error.index;
    let JiterErrorType::JsonError(kind) = error.error_type else { return expected(text, offset, "a value") };
    let what = match kind {
        EofWhileParsingList | ExpectedListCommaOrEnd => "`,` or `]`",
        EofWhileParsingObject | ExpectedObjectCommaOrEnd => "`,` or `}`",
        EofWhileParsingString | ControlCharacterWhileParsingString => "the closing quote",
        ExpectedColon => "`:`",
        KeyMustBeAString => "a key in double quotes",
        TrailingComma => "something after the comma",
        TrailingCharacters => "the end of the input",
        InvalidEscape | UnexpectedEndOfHexEscape => "an escape sequence such as `\\n`, `\\u00e9` or `\\\\`",
        LoneLeadingSurrogateInHexEscape => return Fault::at(offset, "expected surrogates to come in pairs"),
        _ => "a value",
    };
    expected(text, offset, what)
}
