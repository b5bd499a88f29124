//! What goes between the quotes of a JSON string.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// Appends `text` with quotes, backslashes and all control characters escaped, so that it is safe on a terminal too.
#[inline(always)]
pub(super) fn escape(text: &str, out: &mut Vec<u8>) {
    let bytes = text.as_bytes();
    let is_plain = |block: &[u8; 16]| block.as_chunks().0.iter().fold(0, |found, word| found | unplain(*word)) == 0;
    if !bytes.last_chunk().is_some_and(is_plain) {
        return escape_each(bytes, out);
    }
    for block in bytes.as_chunks().0 {
        if !is_plain(block) {
            return escape_each(bytes, out);
        }
    }
    out.extend_from_slice(bytes);
}

#[inline(never)]
fn escape_each(mut rest: &[u8], out: &mut Vec<u8>) {
    while let Some(position) = find(rest, is_special) {
        let (plain, special) = rest.split_at(position);
        out.extend_from_slice(plain);
        rest = escape_first(special, out);
    }
    out.extend_from_slice(rest);
}

/// The position of the first byte that is wanted. If `is_wanted` has no branches, this compiles to vector instructions.
#[inline(always)]
pub(super) fn find(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let Some(last) = bytes.len().checked_sub(16) else { return bytes.iter().position(|&byte| is_wanted(byte)) };
    let mut start = 0;
    loop {
        let mut marks = [0; 16];
        for (mark, &byte) in marks.iter_mut().zip(bytes[start..].first_chunk::<16>()?) {
            *mark = if is_wanted(byte) { u8::MAX } else { 0 };
        }
        match u128::from_le_bytes(marks) {
            0 if start == last => return None,
            // The last block overlaps the one before it.
            0 => start = last.min(start + 16),
            marks => return Some(start + marks.trailing_zeros() as usize / 8),
        }
    }
}

/// Zero if all eight bytes are ASCII that needs no escape.
#[inline(always)]
pub(super) fn unplain(bytes: [u8; 8]) -> u64 {
    let (word, each) = (u64::from_le_bytes(bytes), |byte| u64::from_le_bytes([byte; 8]));
    // Each of these sets the high bit of the bytes that it is about. Flipping one bit puts the quote next to the controls.
    let control_or_quote = (word ^ each(b'"' ^ b' ')).wrapping_sub(each(b' ' + 1));
    let backslash = (word ^ each(b'\\')).wrapping_sub(each(1));
    let delete_or_above = word.wrapping_add(each(1));
    (control_or_quote | backslash | delete_or_above) & each(0x80)
}

/// The controls from U+0080 to U+009F start with this byte.
const C1_LEAD: u8 = 0xc2;

#[inline(always)]
const fn is_special(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\') | (byte == 0x7f) | (byte == C1_LEAD)
}

/// Appends the first character of `bytes`, escaped if it must be, and returns the rest.
#[inline(always)]
fn escape_first<'a>(bytes: &'a [u8], out: &mut Vec<u8>) -> &'a [u8] {
    let (length, code) = if bytes[0] == C1_LEAD { (2, bytes[1]) } else { (1, bytes[0]) };
    let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
    match code {
        b'"' | b'\\' => out.extend_from_slice(&[b'\\', code]),
        b'\n' => out.extend_from_slice(b"\\n"),
        b'\r' => out.extend_from_slice(b"\\r"),
        b'\t' => out.extend_from_slice(b"\\t"),
        0x08 => out.extend_from_slice(b"\\b"),
        0x0c => out.extend_from_slice(b"\\f"),
        0xa0.. => out.extend_from_slice(&bytes[..length]),
        _ => out.extend_from_slice(&[b'\\', b'u', b'0', b'0', hex(code >> 4), hex(code & 15)]),
    }
    &bytes[length..]
}

const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_padding_mode(DecodePaddingMode::Indifferent)
    .with_decode_allow_trailing_bits(true);

static URL_SAFE: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::URL_SAFE, LENIENT);

std::cfg_select! {
    any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")) => {
        static STANDARD: LazyLock<base64::engine::Simd> = LazyLock::new(|| base64::engine::Simd::standard(LENIENT));
    }
    _ => {
        static STANDARD: LazyLock<GeneralPurpose> =
            LazyLock::new(|| GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT));
    }
}

pub(super) fn encode_base64(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    STANDARD.encode_slice(bytes, &mut out[start..]).expect("room was made for it");
}

/// Appends the bytes of standard or URL-safe base64, padded or not, and perhaps broken into lines. Returns whether it
/// was one of those.
pub(super) fn decode_base64(text: &str, out: &mut Vec<u8>) -> bool {
    let start = out.len();
    let mut decode = |text: &str| {
        out.truncate(start);
        STANDARD.decode_vec(text, out).is_ok() || {
            out.truncate(start);
            URL_SAFE.decode_vec(text, out).is_ok()
        }
    };
    decode(text) || decode(&text.replace(['\r', '\n'], ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_plain_if_each_of_its_bytes_is() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| (0..8).map(move |at| (byte, at))) {
            let mut word = *b" !#[]~az";
            word[at] = byte;
            assert_eq!(unplain(word) == 0, byte.is_ascii() && !is_special(byte), "{word:?}");
        }
    }

    #[test]
    fn escapes_at_every_position_of_every_length() {
        for (special, escaped) in [("\"", "\\\""), ("\u{1b}", "\\u001b"), ("\u{9b}", "\\u009b"), ("£", "£")] {
            for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after))) {
                let (before, after) = ("a".repeat(before), "é".repeat(after));
                let mut out = Vec::new();
                escape(&format!("{before}{special}{after}"), &mut out);
                assert_eq!(out, format!("{before}{escaped}{after}").as_bytes());
            }
        }
    }
}
