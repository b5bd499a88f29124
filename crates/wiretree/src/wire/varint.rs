//! Base-128 integers.

use crate::error::WireFault;

pub(crate) const MAX_LEN: usize = 10;

/// The continuation bit of each of eight bytes.
pub(crate) const CONTINUATIONS: u64 = 0x8080_8080_8080_8080;

/// The varint at the start of `bytes` and its length, or `None` if it is cut or longer than ten bytes.
pub fn read_varint(bytes: &[u8]) -> Option<(u64, usize)> {
    read(bytes, 0)
}

/// Appends `value` to `out` in its shortest form.
#[inline]
pub fn write_varint(out: &mut Vec<u8>, mut value: u64) {
    if value >= 1 << 56 {
        out.extend_from_slice(&(scatter(value) | CONTINUATIONS).to_le_bytes());
        value >>= 56;
    }
    // A whole word and no loop, whose end a processor could not foresee.
    let Encoded { word, len } = Encoded::new(value);
    let end = out.len() + len;
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(end);
}

/// The varint at `at`, and where it ends.
#[inline(always)]
pub(crate) fn read(input: &[u8], at: usize) -> Option<(u64, usize)> {
    match *input.get(at)? {
        byte @ ..0x80 => Some((byte.into(), at + 1)),
        _ => read_any_length(input, at),
    }
}

/// Like [`read`], with no branch on the length up to eight bytes.
#[inline(always)]
pub(crate) fn read_any_length(input: &[u8], at: usize) -> Option<(u64, usize)> {
    if let Some(chunk) = input.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        let stops = !word & CONTINUATIONS;
        if stops != 0 {
            let own_bytes = stops ^ (stops - 1);
            return Some((gather(word & own_bytes), at + (stops.trailing_zeros() as usize + 1) / 8));
        }
    }
    read_bytewise(input, at).ok()
}

/// The varint at the start of `bytes` and its length, for a caller that sees to where its input ends.
#[inline(always)]
pub(crate) fn read_padded(bytes: &[u8; MAX_LEN]) -> Option<(u64, usize)> {
    let [first @ .., ninth, tenth] = *bytes;
    let word = u64::from_le_bytes(first);
    if bytes[0] < 0x80 {
        return Some((bytes[0].into(), 1));
    }
    match !word & CONTINUATIONS {
        0 => (ninth & tenth < 0x80).then(|| (gather(word) | top_bits(ninth, tenth), 9 + usize::from(ninth >> 7))),
        stops => Some((gather(word & (stops ^ (stops - 1))), (stops.trailing_zeros() as usize + 1) / 8)),
    }
}

/// The value of a varint that is known to have `len` bytes, unless that is too many.
#[inline(always)]
pub(crate) fn of_len(bytes: &[u8; MAX_LEN], len: usize) -> Option<u64> {
    let [first @ .., ninth, tenth] = *bytes;
    let word = u64::from_le_bytes(first);
    match len {
        1..=8 => Some(gather(word & u64::MAX >> (64 - 8 * len))),
        9 | 10 => Some(gather(word) | top_bits(ninth, tenth)),
        _ => None,
    }
}

/// The value of a varint that is known to have one byte or two.
#[inline(always)]
pub(crate) fn of_short([first, second]: [u8; 2]) -> u64 {
    u64::from(first & 0x7f) | (u64::from(second) << 7) & u64::from(first >> 7).wrapping_neg()
}

/// What the bytes after the eighth add. The tenth counts only if the ninth says so.
#[inline(always)]
fn top_bits(ninth: u8, tenth: u8) -> u64 {
    u64::from(ninth & (tenth << 7 | 0x7f)) << 56
}

/// Like [`read`], and says what is wrong. Bits past the 64th are dropped, as upb and C++ drop them.
#[inline(never)]
pub(crate) fn read_bytewise(input: &[u8], at: usize) -> Result<(u64, usize), WireFault> {
    let mut value = 0;
    for index in 0..MAX_LEN {
        let byte = *input.get(at + index).ok_or(WireFault::Cut(None))?;
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Ok((value, at + index + 1));
        }
    }
    Err(WireFault::LongVarint)
}

/// Joins the low seven bits of eight bytes.
#[inline(always)]
fn gather(word: u64) -> u64 {
    let pairs = (word & 0x007f_007f_007f_007f) | (word & 0x7f00_7f00_7f00_7f00) >> 1;
    let quads = (pairs & 0x0000_3fff_0000_3fff) | (pairs & 0x3fff_0000_3fff_0000) >> 2;
    (quads & 0x0fff_ffff) | (quads & 0x0fff_ffff_0000_0000) >> 4
}

/// The inverse of [`gather`], for the low 56 bits of `value`.
#[inline(always)]
pub(crate) const fn scatter(value: u64) -> u64 {
    let quads = (value & 0x0fff_ffff) | (value << 4) & 0x0fff_ffff_0000_0000;
    let pairs = (quads & 0x0000_3fff_0000_3fff) | (quads << 2) & 0x3fff_0000_3fff_0000;
    (pairs & 0x007f_007f_007f_007f) | (pairs << 1) & 0x7f00_7f00_7f00_7f00
}

/// A varint of up to 56 bits, encoded in the first bytes of a word so that one store writes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoded {
    pub(crate) word: u64,
    pub(crate) len: usize,
}

impl Encoded {
    /// No bytes, for a length that has no tag before it.
    pub(crate) const EMPTY: Self = Self { word: 0, len: 0 };

    /// The bytes of both, which must fit in a word.
    #[inline(always)]
    pub(super) const fn followed_by(self, next: Self) -> Self {
        Self { word: self.word | next.word << (8 * self.len), len: self.len + next.len }
    }

    /// `None` if the value needs more than a word.
    #[inline(always)]
    pub(crate) fn checked(value: u64) -> Option<Self> {
        if value < 0x80 { Some(Self { word: value, len: 1 }) } else { (value < 1 << 56).then(|| Self::new(value)) }
    }

    #[inline(always)]
    pub(crate) const fn new(value: u64) -> Self {
        let groups = scatter(value);
        let last_byte = (groups | 1).ilog2() & !7;
        Self { word: groups | CONTINUATIONS & ((1 << last_byte) - 1), len: last_byte as usize / 8 + 1 }
    }
}

#[inline(always)]
pub(crate) fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

#[inline(always)]
pub(crate) fn unzigzag(value: u64) -> u64 {
    (value >> 1) ^ (value & 1).wrapping_neg()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_reads_and_writes_the_same_by_word_and_by_byte() {
        for value in (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, 0xdead_beef_cafe_f00d >> bit]) {
            let mut bytes = Vec::new();
            write_varint(&mut bytes, value);
            let len = bytes.len();
            if len <= 8 {
                let encoded = Encoded::new(value);
                assert_eq!(encoded.word.to_le_bytes()[..encoded.len], bytes);
            }
            assert_eq!(read_varint(&bytes[..len - 1]), None);
            assert_eq!(read_varint(&bytes), Some((value, len)));
            bytes.extend([0xff; 9]);
            assert_eq!(read_any_length(&bytes, 0), Some((value, len)));
            let padded = bytes.first_chunk().unwrap();
            assert_eq!((read_padded(padded), of_len(padded, len)), (Some((value, len)), Some(value)));
            assert!(len > 2 || of_short([bytes[0], bytes[1]]) == value);
        }
    }
}
