//! Finding comments in the text format, which printing its messages afresh would lose.

use bstr::ByteSlice;
use wiretree_records::text::{MARKER, NO_RECORDS};

/// In a stream, the lines that mark records do not count, since they are written again.
pub fn has_comments(text: &[u8], is_stream: bool) -> bool {
    text.lines().any(|line| has_comment(line) && !(is_stream && is_bare_marker(line)))
}

/// A string cannot span lines, so each line can be judged alone.
fn has_comment(line: &[u8]) -> bool {
    let (mut bytes, mut quote) = (line.iter().copied(), None);
    while let Some(byte) = bytes.next() {
        match (quote, byte) {
            (None, b'#') => return true,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
    }
    false
}

fn is_bare_marker(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line == NO_RECORDS.as_bytes()
        || line.strip_prefix(MARKER.as_bytes()).is_some_and(|number| number.iter().all(u8::is_ascii_digit))
}
