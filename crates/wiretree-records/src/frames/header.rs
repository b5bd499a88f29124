//! What each framing puts around a record.

use std::io::{self, Write};

use wiretree::wire;

use super::grpc;
use crate::{Error, ErrorKind, Framing};

/// A length of eight bytes, and its checksum.
pub const TFRECORD_HEADER: usize = 12;
const LONGEST_VARINT: usize = 10;
/// The digits of the largest length, and the line feed.
const LONGEST_DECIMAL: usize = 21;

pub struct Header {
    pub size: usize,
    pub payload_size: u64,
}

/// The header that `bytes` begin with, or `None` if it goes on after them.
#[inline]
pub fn read(framing: Framing, bytes: &[u8]) -> Result<Option<Header>, Error> {
    let fixed = |payload_size: u32| Header { size: 4, payload_size: payload_size.into() };
    Ok(match framing {
        Framing::Delimited => match wire::read_varint(bytes) {
            None if bytes.len() >= LONGEST_VARINT => return Err(Error::invalid("a varint is longer than ten bytes")),
            varint => varint.map(|(payload_size, size)| Header { size, payload_size }),
        },
        Framing::Tfrecord if bytes.len() < TFRECORD_HEADER => None,
        Framing::Tfrecord => {
            let payload_size = tfrecord_length(bytes).ok_or_else(|| Error::new(ErrorKind::LengthChecksum))?;
            Some(Header { size: TFRECORD_HEADER, payload_size })
        }
        Framing::Recordio => decimal(bytes)?,
        Framing::Grpc => match *bytes {
            [flags, ..] if !grpc::are_flags(flags) => {
                return Err(Error::invalid(format_args!("a gRPC frame cannot start with the byte {flags}")));
            }
            [_, a, b, c, d, ..] => Some(Header { size: 5, ..fixed(u32::from_be_bytes([a, b, c, d])) }),
            _ => None,
        },
        Framing::U32be => bytes.first_chunk().map(|length| fixed(u32::from_be_bytes(*length))),
        Framing::U32le => bytes.first_chunk().map(|length| fixed(u32::from_le_bytes(*length))),
        Framing::None | Framing::Array => return Err(no_lengths(framing).into()),
    })
}

fn decimal(bytes: &[u8]) -> Result<Option<Header>, Error> {
    let bytes = &bytes[..bytes.len().min(LONGEST_DECIMAL)];
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let length = str::from_utf8(&bytes[..digits]).ok().and_then(|digits| digits.parse().ok());
    match (length, bytes.get(digits)) {
        (Some(payload_size), Some(b'\n')) => Ok(Some(Header { size: digits + 1, payload_size })),
        (_, None) if digits < LONGEST_DECIMAL => Ok(None),
        _ => {
            let found = bytes.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default().escape_ascii();
            Err(Error::invalid(format_args!("expected a decimal length and a line feed, found \"{found}\"")))
        }
    }
}

/// Writes `payload` as one record.
///
/// # Errors
///
/// If writing fails, the length does not fit, or the framing is [`Framing::None`] or [`Framing::Array`], which have no
/// frames.
pub fn write_frame(mut out: impl Write, framing: Framing, payload: &[u8]) -> io::Result<()> {
    let short_length = || {
        let too_long = |_| format!("a record of 4 GiB or more does not fit the framing {}", framing.name());
        u32::try_from(payload.len()).map_err(too_long).map_err(io::Error::other)
    };
    match framing {
        Framing::Delimited => return wiretree::stream::write_record(out, payload),
        Framing::Tfrecord => {
            let length = (payload.len() as u64).to_le_bytes();
            let parts = [&length[..], &checksum(&length), payload, &checksum(payload)];
            return parts.iter().try_for_each(|part| out.write_all(part));
        }
        Framing::Recordio => writeln!(out, "{}", payload.len())?,
        Framing::Grpc => out.write_all(&u64::from(short_length()?).to_be_bytes()[3..])?,
        Framing::U32be => out.write_all(&short_length()?.to_be_bytes())?,
        Framing::U32le => out.write_all(&short_length()?.to_le_bytes())?,
        Framing::None | Framing::Array => return Err(no_lengths(framing)),
    }
    out.write_all(payload)
}

fn no_lengths(framing: Framing) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, format!("the framing {} has no frames", framing.name()))
}

/// Whether `bytes` start with the header of an uncompressed TFRecord. Other data passes once in four billion times.
pub fn starts_with_tfrecord(bytes: &[u8]) -> bool {
    tfrecord_length(bytes).is_some()
}

fn tfrecord_length(bytes: &[u8]) -> Option<u64> {
    let (length, rest) = bytes.split_first_chunk()?;
    (*rest.first_chunk()? == checksum(length)).then(|| u64::from_le_bytes(*length))
}

/// CRC-32C, masked so that data which itself holds checksums does not weaken it.
pub fn checksum(data: &[u8]) -> [u8; 4] {
    crc32c::crc32c(data).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}
