//! Reading ahead without asking where the input ends.
//!
//! The fast path looks at a fixed number of bytes for each field, whatever its length, and afterwards checks once that
//! what it took lay within the message. Near the end of the input those bytes come from a copy that is padded with zeros.

use std::{
    hint::{assert_unchecked, select_unpredictable},
    marker::PhantomData,
    ops::Range,
};

use crate::engine::{index::Span, schema::ShortTag};

/// Enough for a tag and a [`ValueWindow`].
const WIDTH: usize = 48;

/// How many bytes [`high_bits`] looks at.
pub(super) const BLOCK: usize = 32;

/// The bytes from some position on.
pub(super) type Window = [u8; WIDTH];

/// The bytes from a value on: enough for any number, or for a length and a [`BLOCK`] of what follows it.
pub(super) type ValueWindow = [u8; 40];

/// Room for the last bytes of an input, and a window of zeros after them.
pub(super) struct Tail([u8; 2 * WIDTH]);

impl Tail {
    pub(super) const ZEROS: Self = Self([0; _]);
}

pub(super) struct Windows<'a> {
    input: &'a [u8],
    /// The windows from here on are taken from the tail.
    tail_start: usize,
    /// Where the input would start if it ended in the tail.
    tail_origin: *const u8,
    tail: PhantomData<&'a Tail>,
}

/// Where a message or a value ends. Only this file makes one, and sees to it that it is within the input.
#[derive(Clone, Copy)]
pub(super) struct End(usize);

/// The bytes behind a length of up to three bytes.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    start: usize,
    len: usize,
}

impl<'a> Windows<'a> {
    #[inline(always)]
    pub(super) fn new(input: &'a [u8], tail: &'a mut Tail) -> Self {
        #[inline(never)]
        fn copy_short(input: &[u8], tail: &mut Tail) {
            tail.0[..input.len()].copy_from_slice(input);
        }
        match input.last_chunk::<WIDTH>() {
            Some(last) => tail.0[..WIDTH].copy_from_slice(last),
            None => copy_short(input, tail),
        }
        let tail_start = input.len().saturating_sub(WIDTH);
        Self { input, tail_start, tail_origin: tail.0.as_ptr().wrapping_sub(tail_start), tail: PhantomData }
    }

    /// # Panics
    ///
    /// If the position is past the end of the input.
    #[inline(always)]
    pub(super) fn end(&self, at: usize) -> End {
        assert!(at <= self.input.len());
        End(at)
    }

    /// The window at `at`, if that is before `end`.
    #[inline(always)]
    pub(super) fn before(&self, at: usize, end: End) -> Option<&'a Window> {
        if at >= end.0 {
            return None;
        }
        let origin = select_unpredictable(at < self.tail_start, self.input.as_ptr(), self.tail_origin);
        // SAFETY: `at` is within the input. Before `tail_start` a window of that is left, and after it one of the tail.
        unsafe {
            let window = origin.wrapping_add(at);
            assert_unchecked(!window.is_null());
            Some(&*window.cast())
        }
    }

    /// The position after the tag at `at` and the window there, if that is `tag` again.
    #[inline(always)]
    pub(super) fn again(&self, tag: ShortTag, at: usize, end: End) -> Option<(usize, &'a ValueWindow)> {
        let window = self.before(at, end)?;
        match tag.bytes() {
            [first, _] if window[0] != first => None,
            [_, 0] => Some((at + 1, part(window, 1))),
            [_, second] if window[1] == second => Some((at + 2, part(window, 2))),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn bytes(&self, piece: Piece) -> &'a [u8] {
        // SAFETY: a piece ends no later than an `End`.
        unsafe { self.input.get_unchecked(piece.range()) }
    }
}

impl End {
    #[inline(always)]
    pub(super) fn get(self) -> usize {
        self.0
    }
}

impl Piece {
    /// The piece behind the length at `at`, where `window` starts, if it ends by `end`.
    #[inline(always)]
    pub(super) fn read(window: &ValueWindow, at: usize, end: End) -> Option<Self> {
        let byte = |index: usize| usize::from(window[index]);
        if byte(0) < 0x80 {
            return Self::of_short_length(window[0], at, end);
        }
        let (start, len) = if byte(1) < 0x80 {
            (at + 2, byte(0) & 0x7f | byte(1) << 7)
        } else if byte(2) < 0x80 {
            (at + 3, byte(0) & 0x7f | (byte(1) & 0x7f) << 7 | byte(2) << 14)
        } else {
            return None;
        };
        Self { start, len }.within(end)
    }

    /// The same, for a length that is known to be one byte.
    #[inline(always)]
    pub(super) fn of_short_length(len: u8, at: usize, end: End) -> Option<Self> {
        Self { start: at + 1, len: len.into() }.within(end)
    }

    #[inline(always)]
    fn within(self, end: End) -> Option<Self> {
        if self.start + self.len <= end.0 { Some(self) } else { None }
    }

    #[inline(always)]
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }

    #[inline(always)]
    pub(super) fn end(self) -> End {
        End(self.start + self.len)
    }

    #[inline(always)]
    pub(super) fn span(self) -> Span {
        Span::short(self.start, self.len)
    }
}

/// `N` bytes from `offset` on. Callers keep the offset so small that the check is compiled away.
#[inline(always)]
pub(super) fn part<const N: usize>(bytes: &[u8], offset: usize) -> &[u8; N] {
    bytes[offset..].first_chunk().expect("a window is wide enough")
}

/// The top bit of each byte, the first byte's lowest. It marks what is not ASCII, and where a varint goes on.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn high_bits(block: &[u8; BLOCK]) -> u32 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: every x86-64 has SSE2, and the load is of exactly these bytes.
    let half = |bytes: &[u8; 16]| unsafe { _mm_movemask_epi8(_mm_loadu_si128(bytes.as_ptr().cast())) } as u32;
    half(part(block, 0)) | half(part(block, 16)) << 16
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) use portable_high_bits as high_bits;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
pub(super) fn portable_high_bits(block: &[u8; BLOCK]) -> u32 {
    // The product has the top bits of the eight bytes side by side in its own top byte.
    let eighth = |bytes: &[u8; 8]| {
        (u64::from_le_bytes(*bytes) & crate::wire::varint::CONTINUATIONS).wrapping_mul(0x0002_0408_1020_4081) >> 56
    };
    block.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 8 | eighth(bytes) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_the_input_followed_by_zeros() {
        for len in 0..3 * WIDTH {
            let input: Vec<u8> = (1..=len as u8).collect();
            let padded = [&input[..], &[0; WIDTH]].concat();
            let mut tail = Tail::ZEROS;
            let windows = Windows::new(&input, &mut tail);
            let end = windows.end(len);
            (0..len).for_each(|at| assert_eq!(windows.before(at, end).unwrap()[..], padded[at..][..WIDTH]));
            assert_eq!(windows.before(len, end), None);
        }
    }

    #[test]
    fn high_bits_are_the_same_on_any_processor() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let block = [(); BLOCK].map(|()| random.u8(..));
            let expected = block.iter().rfold(0, |bits, byte| bits << 1 | u32::from(byte >> 7));
            assert_eq!([high_bits(&block), portable_high_bits(&block)], [expected; 2]);
        }
    }
}
