//! Appending short tokens without a call. Most of a message's JSON is such tokens, and `memcpy` would cost more than they.

use crate::json::string::unplain;

/// Appends the first `len` bytes of `block`.
#[inline(always)]
pub(super) fn block<const N: usize>(out: &mut Vec<u8>, block: &[u8; N], len: usize) {
    let start = extend(out, block);
    out.truncate(start + len);
}

/// Like [`block`], with `first` in place of the first byte.
#[inline(always)]
pub(super) fn block_with<const N: usize>(out: &mut Vec<u8>, first: u8, block: &[u8; N], len: usize) {
    let start = extend(out, block);
    if let Some(byte) = out.get_mut(start) {
        *byte = first;
    }
    out.truncate(start + len);
}

/// Lends `write` room for `N` bytes at the end of `out`, and keeps as many as it returns.
#[inline(always)]
pub(super) fn append<const N: usize>(out: &mut Vec<u8>, write: impl FnOnce(&mut [u8; N]) -> usize) {
    let start = extend(out, &[0; N]);
    let kept = out.last_chunk_mut().map_or(0, write);
    out.truncate(start + kept);
}

/// Appends all of `block`, and returns where it starts.
#[inline(always)]
fn extend<const N: usize>(out: &mut Vec<u8>, block: &[u8; N]) -> usize {
    #[cold]
    #[inline(never)]
    fn grow(out: &mut Vec<u8>, room: usize) {
        out.reserve(room);
    }
    // As a loop, this proves to the compiler that the vector's own check cannot fail.
    while out.capacity().wrapping_sub(out.len()) < N {
        grow(out, N);
    }
    let start = out.len();
    out.extend_from_slice(block);
    start
}

pub(super) const MAX_STRING: usize = 16;

/// Appends `text` in quotes if it is ASCII that needs no escape and is within [`MAX_STRING`], and says whether it did.
#[inline(always)]
pub(super) fn string(out: &mut Vec<u8>, text: &[u8]) -> bool {
    match text.len() {
        0 => block(out, b"\"\"", 2),
        1 => return by_ends::<1>(out, text),
        2..4 => return by_ends::<2>(out, text),
        4..8 => return by_ends::<4>(out, text),
        8..=MAX_STRING => return by_ends::<8>(out, text),
        _ => return false,
    }
    true
}

/// For a text that its first and its last `N` bytes cover.
#[inline(always)]
fn by_ends<const N: usize>(out: &mut Vec<u8>, text: &[u8]) -> bool {
    let (Some(&first), Some(&last)) = (text.first_chunk::<N>(), text.last_chunk::<N>()) else { return false };
    let mut both = [b'a'; 16];
    both[..N].copy_from_slice(&first);
    both[N..2 * N].copy_from_slice(&last);
    if both.as_chunks().0[..N.div_ceil(4)].iter().fold(0, |found, word| found | unplain(*word)) != 0 {
        return false;
    }
    append(
        out,
        #[inline(always)]
        |room: &mut [u8; 18]| {
            room[0] = b'"';
            room[1..][..N].copy_from_slice(&first);
            room[1 + text.len() - N..][..N].copy_from_slice(&last);
            room[1 + text.len()] = b'"';
            text.len() + 2
        },
    );
    true
}

/// Appends a separator, if there is one, and `number`, if that has at most eight digits. Says whether it did.
#[inline(always)]
pub(super) fn integer(out: &mut Vec<u8>, separator: Option<u8>, number: u64, is_quoted: bool) -> bool {
    let (start, quotes) = (usize::from(separator.is_some()), usize::from(is_quoted));
    let (digits, len) = match number {
        0..10 if !is_quoted => {
            let both = [separator.unwrap_or_default(), b'0' + number as u8];
            out.extend_from_slice(&both[1 - start..]);
            return true;
        }
        0..100_000_000 => digits(number),
        _ => return false,
    };
    append(
        out,
        #[inline(always)]
        |room: &mut [u8; 16]| {
            room[0] = separator.unwrap_or_default();
            room[start] = b'"';
            room[start + quotes..][..digits.len()].copy_from_slice(&digits);
            room[start + quotes + len] = b'"';
            start + len + 2 * quotes
        },
    );
    true
}

/// The decimal digits of `number` at the start of eight bytes, and how many they are.
#[inline(always)]
fn digits(number: u64) -> ([u8; 8], usize) {
    // The number is halved three times within one word. The multiplications divide each part by 100, and by 10.
    let quads = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (quads * 10_486) >> 20 & 0x0000_007f_0000_007f;
    let pairs = hundreds | (quads - hundreds * 100) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
    let digits = tens | (pairs - tens * 10) << 8;
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    (((digits | u64::from_le_bytes([b'0'; 8])) >> (8 * leading_zeros)).to_le_bytes(), 8 - leading_zeros as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_those_of_the_standard_library() {
        // Each half is worked out by itself, so this has every value of both.
        for number in (0..10_000).flat_map(|half| [half, half * 10_000, half * 10_001]) {
            let (digits, len) = digits(number);
            assert_eq!(digits[..len], *number.to_string().as_bytes());
        }
    }

    #[test]
    fn a_string_is_copied_whole_or_not_at_all() {
        for len in 0..=17 {
            let (text, mut out) = (&"abcdefghijklmnopq"[..len], b"[".to_vec());
            for special in 0..len {
                assert!(!string(&mut out, text.replace(&text[special..=special], "\n").as_bytes()));
            }
            assert_eq!(string(&mut out, text.as_bytes()), len <= 16);
            assert_eq!(out, if len <= 16 { format!("[\"{text}\"") } else { "[".into() }.as_bytes());
        }
    }
}
