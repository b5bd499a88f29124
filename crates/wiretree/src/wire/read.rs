//! The careful readers: each takes a position, and gives what is there and the position after it, or the fault.

use std::ops::Range;

use super::{Value, WireType, varint};
use crate::error::WireFault;

/// Tags and lengths may be padded up to this many bytes.
const MAX_PADDED_LEN: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag {
    pub(crate) number: u32,
    pub(crate) wire_type: WireType,
}

/// How deep a value stands, and how deep groups inside it may go.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub(crate) level: u32,
    pub(crate) limit: u32,
}

impl Nesting {
    /// For bytes that were validated before.
    pub(crate) const UNLIMITED: Self = Self { level: 0, limit: u32::MAX };
}

#[inline]
pub(crate) fn varint(input: &[u8], at: usize) -> Result<(u64, usize), WireFault> {
    varint::read(input, at).map_or_else(|| varint::read_bytewise(input, at), Ok)
}

#[inline]
pub(crate) fn tag(input: &[u8], at: usize) -> Result<(Tag, usize), WireFault> {
    let (bits, next) = varint(input, at)?;
    let bits = u32::try_from(bits).ok().filter(|_| next - at <= MAX_PADDED_LEN).ok_or(WireFault::LongTag)?;
    let wire_type = match bits & 7 {
        0 => WireType::Varint,
        1 => WireType::Fixed64,
        2 => WireType::LengthDelimited,
        3 => WireType::StartGroup,
        4 => WireType::EndGroup,
        5 => WireType::Fixed32,
        other => return Err(WireFault::WireType(other as u8)),
    };
    match bits >> 3 {
        0 => Err(WireFault::FieldZero),
        number => Ok((Tag { number, wire_type }, next)),
    }
}

#[inline]
pub(crate) fn fixed<const N: usize>(input: &[u8], at: usize) -> Result<([u8; N], usize), WireFault> {
    let rest = input.get(at..).unwrap_or_default();
    rest.first_chunk().map(|bytes| (*bytes, at + N)).ok_or_else(|| WireFault::Cut(Some((N - rest.len()) as u64)))
}

/// A length, which may promise more than `input` holds.
#[inline]
pub(crate) fn length(input: &[u8], at: usize) -> Result<(u64, usize), WireFault> {
    let (len, next) = varint(input, at)?;
    // Other runtimes stop at five bytes. More are accepted only where the length needs them.
    if next - at > MAX_PADDED_LEN && len >> (7 * MAX_PADDED_LEN) == 0 {
        return Err(WireFault::LongLength);
    }
    Ok((len, next))
}

/// The bytes behind a length.
#[inline]
pub(crate) fn delimited(input: &[u8], at: usize) -> Result<Range<usize>, WireFault> {
    let (len, start) = length(input, at)?;
    match len.checked_sub((input.len() - start) as u64) {
        Some(missing @ 1..) => Err(WireFault::Cut(Some(missing))),
        _ => Ok(start..start + len as usize),
    }
}

/// The value that follows `tag`.
pub(crate) fn value(input: &[u8], at: usize, tag: Tag, nesting: Nesting) -> Result<(Value<'_>, usize), WireFault> {
    match tag.wire_type {
        WireType::Varint => varint(input, at).map(|(value, next)| (Value::Varint(value), next)),
        WireType::Fixed64 => fixed(input, at).map(|(bytes, next)| (Value::Fixed64(u64::from_le_bytes(bytes)), next)),
        WireType::Fixed32 => fixed(input, at).map(|(bytes, next)| (Value::Fixed32(u32::from_le_bytes(bytes)), next)),
        WireType::LengthDelimited => {
            delimited(input, at).map(|body| (Value::LengthDelimited(&input[body.clone()]), body.end))
        }
        WireType::StartGroup => group(input, at, tag.number, nesting),
        WireType::EndGroup => Err(WireFault::StrayGroupEnd(tag.number)),
    }
}

fn group(input: &[u8], start: usize, number: u32, nesting: Nesting) -> Result<(Value<'_>, usize), WireFault> {
    let mut open = vec![number];
    let mut at = start;
    loop {
        if open.len() > nesting.limit.saturating_sub(nesting.level) as usize {
            return Err(WireFault::TooDeep { limit: nesting.limit });
        }
        let (tag, mut next) = tag(input, at)?;
        match tag.wire_type {
            WireType::StartGroup => open.push(tag.number),
            WireType::EndGroup => match open.pop() {
                Some(start) if start != tag.number => return Err(WireFault::WrongGroupEnd { start, end: tag.number }),
                _ if open.is_empty() => return Ok((Value::Group(&input[start..at]), next)),
                _ => {}
            },
            _ => next = value(input, next, tag, nesting)?.1,
        }
        at = next;
    }
}
