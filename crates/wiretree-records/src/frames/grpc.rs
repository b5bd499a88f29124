//! What the flags of a gRPC frame mean: compression, and the frame with which gRPC-Web and Connect end a call.

use std::io::Read;

use bytes::Bytes;
use percent_encoding::percent_decode_str;

use crate::compression::Decompressor;
use crate::window::Window;
use crate::{Compression, Error, ErrorKind};

pub const COMPRESSED: u8 = 1;
/// Connect's last frame, which is JSON.
const END_OF_STREAM: u8 = 2;
/// gRPC-Web's last frame, which is HTTP headers.
const TRAILERS: u8 = 0x80;

pub fn are_flags(byte: u8) -> bool {
    matches!(byte & !COMPRESSED, 0 | END_OF_STREAM | TRAILERS)
}

pub fn is_message(flags: u8) -> bool {
    flags & !COMPRESSED == 0
}

/// The call's headers name the compression, but a captured body has only its signature to go by.
pub fn inflate(payload: &[u8], limit: u64) -> Result<Bytes, Error> {
    let mut input = Window::new(payload);
    let compression = Compression::signed(&mut input);
    if compression == Compression::None && !payload.is_empty() {
        return Err(Error::invalid("the frame is compressed, but not with gzip, deflate, zstd or snappy"));
    }
    let mut message = Vec::new();
    match Decompressor::new(input, compression, limit).take(limit.saturating_add(1)).read_to_end(&mut message)? as u64 {
        size if size > limit => Err(Error::new(ErrorKind::TooLarge { size, limit })),
        _ => Ok(message.into()),
    }
}

/// Fails if the last frame of a call says that the call did.
pub fn check_status(flags: u8, payload: &[u8]) -> Result<(), Error> {
    /// The characters of a server's words that an error repeats.
    const MOST_QUOTED: usize = 400;
    let text = String::from_utf8_lossy(payload);
    let failure = if flags & TRAILERS != 0 { failure_in_trailers(&text) } else { failure_in_json(&text) };
    failure
        .map_or(Ok(()), |failure| Err(Error::new(ErrorKind::CallFailed(failure.chars().take(MOST_QUOTED).collect()))))
}

const STATUS_NAMES: &str = "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS \
    PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE \
    DATA_LOSS UNAUTHENTICATED";

fn failure_in_trailers(trailers: &str) -> Option<String> {
    let value_of = |wanted: &str| {
        let mut pairs = trailers.lines().filter_map(|line| line.split_once(':'));
        pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let status = value_of("grpc-status").filter(|status| *status != "0")?;
    let name = status.parse().ok().and_then(|code| STATUS_NAMES.split(' ').nth(code));
    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
    let message = value_of("grpc-message").map(|text| format!(": {}", percent_decode_str(text).decode_utf8_lossy()));
    Some(format!("status {status}{name}{}", message.unwrap_or_default()))
}

/// The only other member, `metadata`, holds lists of strings, so an object under the key `error` can only be the error.
fn failure_in_json(json: &str) -> Option<String> {
    let is_object = |rest: &str| rest.trim_start().strip_prefix(':').is_some_and(|it| it.trim_start().starts_with('{'));
    json.split("\"error\"").skip(1).any(is_object).then(|| json.trim().to_owned())
}
