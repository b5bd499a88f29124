//! The values of string and number tokens. The grammar is the text format's, except where protoc is more lenient.

use wiretree::literal::{Dialect, parse_integer, unescape};

use crate::lex::Token;
use crate::report::{FileId, Problem, Span};

/// Appends the value of a string token.
pub fn append_string(token: Token, source: &[u8], file: FileId, out: &mut Vec<u8>) -> Result<(), Problem> {
    let (mut start, end) = (token.start as usize + 1, token.end as usize - 1);
    while let Err(bad) = unescape(&source[start..end], Dialect::ProtoFile, out) {
        start += bad.offset;
        let Some(length) = append_non_character(&source[start..end], out) else {
            let span = Span { file, start: start as u32, end: start as u32 + 2 };
            return Err(Problem::new(span, bad.reason));
        };
        start += length;
    }
    Ok(())
}

/// protoc encodes an escaped lone surrogate as if it were a character, and keeps an escape just past Unicode as text.
/// Gives the length of the escape.
fn append_non_character(escape: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let length = match escape {
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return None,
    };
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    match escape.get(2..length)?.iter().try_fold(0, |value, byte| Some(value << 4 | digit(byte)?))? {
        value @ 0xD800..0xE000 => out.extend([0xED, 0x80 | (value >> 6 & 0x3F) as u8, 0x80 | (value & 0x3F) as u8]),
        value @ ..0x20_0000 => out.extend_from_slice(format!("\\U{value:08x}").as_bytes()),
        _ => return None,
    }
    Some(length)
}

/// The value of a float or integer token. Only decimal integers may outgrow 64 bits.
pub fn float(token: &str, is_integer: bool) -> Option<f64> {
    match is_integer.then(|| parse_integer(token)) {
        Some(Some(value)) => Some(value as f64),
        Some(None) if token.starts_with('0') => None,
        _ => token.parse().ok(),
    }
}
