//! Finding where records begin from their lengths alone, without reading their payloads.

use std::io::{self, BufReader, Read, Seek};

use super::header;
use crate::Framing;

/// No framing has a longer header.
const LOOKAHEAD: usize = 21;

/// Moves `file` from the start of one record to that of the next, and says how far that is.
///
/// `left` is the number of bytes from there to the end. It gives `None`, and the file is then of no further use, if the
/// header is damaged, if no record follows, or within a few bytes of the end.
pub fn hop(file: &mut BufReader<impl Read + Seek>, framing: Framing, left: u64) -> io::Result<Option<u64>> {
    if left < LOOKAHEAD as u64 {
        return Ok(None);
    }
    let mut bytes = [0; LOOKAHEAD];
    file.read_exact(&mut bytes)?;
    let Ok(Some(header)) = header::read(framing, &bytes) else { return Ok(None) };
    let checksum = if framing == Framing::Tfrecord { 4 } else { 0 };
    let size = header.payload_size.saturating_add(header.size as u64 + checksum);
    if size >= left {
        return Ok(None);
    }
    file.seek_relative(size.cast_signed() - LOOKAHEAD as i64)?;
    Ok(Some(size))
}
