//! The tokens of the text format, read on demand: the parser always knows which kind comes next.

use crate::literal::{self, Dialect};
use crate::textual::{Fault, Outcome, describe};

pub(super) struct Lexer<'a> {
    input: &'a [u8],
    /// Always at the start of a token or the end of the input.
    offset: usize,
    token_end: usize,
    dialect: Dialect,
}

impl<'a> Lexer<'a> {
    pub fn new(input: &'a [u8], dialect: Dialect) -> Self {
        let mut lexer = Self { input, offset: 0, token_end: 0, dialect };
        lexer.advance(0);
        lexer
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Where the last token that was taken ends.
    pub fn token_end(&self) -> usize {
        self.token_end
    }

    pub fn peek(&self) -> Option<u8> {
        self.input.get(self.offset).copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
    }

    /// Moves past `length` bytes and the white space and comments after them.
    fn advance(&mut self, length: usize) {
        self.offset += length;
        self.token_end = self.offset;
        loop {
            match self.peek() {
                Some(b' ' | b'\t'..=b'\r') => self.offset += 1,
                Some(b'#') => self.offset += self.rest().iter().take_while(|byte| !b"\r\n".contains(byte)).count(),
                _ => return,
            }
        }
    }

    /// Takes `symbol` if it is next.
    pub fn eat(&mut self, symbol: u8) -> bool {
        let found = self.peek() == Some(symbol);
        if found {
            self.advance(1);
        }
        found
    }

    /// Takes the comma or semicolon that may follow a field.
    pub fn separator(&mut self) {
        let _ = self.eat(b',') || self.eat(b';');
    }

    pub fn expect(&mut self, symbol: u8) -> Outcome {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(symbol)))) }
    }

    pub fn expected(&self, what: &str) -> Fault {
        self.expected_at(self.offset, what)
    }

    pub fn expected_at(&self, offset: usize, what: &str) -> Fault {
        Fault::at(offset, format!("expected {what}, found {}", describe(&self.input[offset..])))
    }

    /// Takes an identifier or a number without its sign. It is empty if something else is next.
    pub fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let number = matches!(rest, [b'0'..=b'9' | b'.', ..]);
        let belongs = |index: &usize| match rest[*index] {
            b'.' => number,
            b'+' | b'-' => number && matches!(rest[*index - 1], b'e' | b'E'),
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        let length = (0..rest.len()).take_while(belongs).count();
        self.advance(length);
        str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    pub fn field_name(&mut self) -> Outcome<&'a str> {
        Some(self.word()).filter(|name| !name.is_empty()).ok_or_else(|| self.expected("the name of a field"))
    }

    /// Passes over the name of a field, which may be in brackets.
    pub fn skip_name(&mut self) -> Outcome {
        if self.eat(b'[') { self.bracketed_name().map(drop) } else { self.field_name().map(drop) }
    }

    /// Passes over a value of any type but a message.
    pub fn skip_scalar(&mut self) -> Outcome {
        if self.at_string() {
            return self.string().map(drop);
        }
        self.eat(b'-');
        if self.word().is_empty() { Err(self.expected("a value")) } else { Ok(()) }
    }

    pub fn at_string(&self) -> bool {
        matches!(self.peek(), Some(b'"' | b'\''))
    }

    /// Takes one or more string literals and joins them.
    pub fn string(&mut self) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        self.string_literal(&mut bytes)?;
        while self.at_string() {
            self.string_literal(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// Takes one string literal and appends what it stands for.
    pub fn string_literal(&mut self, bytes: &mut Vec<u8>) -> Outcome {
        let [quote @ (b'"' | b'\''), body @ ..] = self.rest() else { return Err(self.expected("a string in quotes")) };
        let mut length = 0;
        loop {
            match body.get(length) {
                None | Some(b'\n') => {
                    return Err(Fault::at(self.offset, "expected this string to be closed on the same line"));
                }
                Some(byte) if byte == quote => break,
                Some(b'\\') => length += 2,
                Some(_) => length += 1,
            }
        }
        literal::unescape(&body[..length], self.dialect, bytes)
            .map_err(|bad| Fault::at(self.offset + 1 + bad.offset, bad.reason))?;
        self.advance(length + 2);
        Ok(())
    }

    /// Takes an extension's name or a type URL, and the `]` after it. White space and comments may stand anywhere.
    pub fn bracketed_name(&mut self) -> Outcome<String> {
        let mut name = String::new();
        while let Some(byte) = name_byte(self.rest()) {
            name.push(char::from(byte));
            self.advance(1);
        }
        if name.is_empty() {
            return Err(self.expected("an extension's name or a type URL"));
        }
        self.expect(b']')?;
        Ok(name)
    }
}

/// The first byte of `rest`, if it may be part of a name in brackets.
fn name_byte(rest: &[u8]) -> Option<u8> {
    match *rest {
        [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => Some(b'%'),
        [byte, ..] if byte.is_ascii_alphanumeric() || b"_./-~!$&()*+,;=".contains(&byte) => Some(byte),
        _ => None,
    }
}

pub(super) fn fits_in_brackets(url: &str) -> bool {
    (0..url.len()).all(|start| name_byte(&url.as_bytes()[start..]).is_some())
}
