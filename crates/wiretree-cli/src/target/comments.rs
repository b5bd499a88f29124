//! Finding comments in a file of the text format, which printing its messages afresh would lose.

use std::fs::File;
use std::io::{self, BufRead};
use std::path::Path;

use crate::encoding::decode_text;
use crate::source::{NO_TEXT_RECORDS, TEXT_RECORD};

/// In a stream, the lines that mark records do not count, since they are written again.
pub fn has_comments(path: &Path, is_stream: bool) -> io::Result<bool> {
    for line in decode_text(File::open(path)?).split(b'\n') {
        let line = line?;
        if has_comment(&line) && !(is_stream && is_bare_marker(&line)) {
            return Ok(true);
        }
    }
    Ok(false)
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
    line == NO_TEXT_RECORDS.as_bytes()
        || line.strip_prefix(TEXT_RECORD.as_bytes()).is_some_and(|number| number.iter().all(u8::is_ascii_digit))
}
