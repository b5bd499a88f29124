//! Validating strings, which are mostly short and mostly ASCII.

use super::Indexer;
use crate::wire::varint::CONTINUATIONS;

const BLOCK: usize = 32;

/// How far past a string a scan goes. It is bounded so that the pages of a large mapped blob stay untouched.
const LOOK_AHEAD: usize = 1024;

impl Indexer<'_> {
    /// Whether `len` bytes at `start` are UTF-8.
    #[inline(always)]
    pub(super) fn is_text(&mut self, start: usize, len: usize) -> bool {
        if let Some(chunk) = self.input.get(start..).and_then(<[u8]>::first_chunk) {
            let high_bits = u128::from_le_bytes(*chunk) & (u128::from(CONTINUATIONS) << 64 | u128::from(CONTINUATIONS));
            if high_bits.trailing_zeros() as usize / 8 >= len {
                return true;
            }
        }
        self.is_text_in_run(start, len)
    }

    /// The same, for a string among others. Tags and short lengths are ASCII too, so one scan serves many strings.
    #[inline(always)]
    pub(super) fn is_text_in_run(&mut self, start: usize, len: usize) -> bool {
        (start >= self.ascii.start && start + len <= self.ascii.end) || self.scan(start, start + len)
    }

    #[inline(never)]
    fn scan(&mut self, start: usize, end: usize) -> bool {
        let ahead = &self.input[start..self.input.len().min(end + LOOK_AHEAD)];
        self.ascii = start..start + ascii_prefix(ahead);
        self.ascii.end >= end || simdutf8::basic::from_utf8(&self.input[self.ascii.end..end]).is_ok()
    }
}

fn ascii_prefix(bytes: &[u8]) -> usize {
    let is_ascii = |block: &&[u8; BLOCK]| block.iter().fold(0, |bits, byte| bits | byte) < 0x80;
    let mut len = bytes.as_chunks().0.iter().take_while(is_ascii).count() * BLOCK;
    while let Some(word) = bytes[len..].first_chunk() {
        match u64::from_le_bytes(*word) & CONTINUATIONS {
            0 => len += 8,
            high_bits => return len + high_bits.trailing_zeros() as usize / 8,
        }
    }
    len + bytes[len..].iter().take_while(|byte| byte.is_ascii()).count()
}
