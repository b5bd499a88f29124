//! Strings, which are mostly short and mostly ASCII, and lists of strings or bytes.

use std::ops::Range;

use super::{
    Indexer,
    window::{BLOCK, End, Piece, ValueWindow, high_bits, part},
};
use crate::engine::{index::List, schema::ShortTag};

/// How far past a string a scan goes. It is bounded so that the pages of a large mapped blob stay untouched.
const LOOK_AHEAD: usize = 1024;

impl Indexer<'_> {
    /// The string behind the length at `at`, where `window` starts, if it is UTF-8.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn text(&self, window: &ValueWindow, at: usize, end: End) -> Option<Piece> {
        if is_short_ascii(window) {
            return Piece::of_short_length(window[0], at, end);
        }
        let text = Piece::read(window, at, end)?;
        if is_utf8(self.windows.bytes(text)) { Some(text) } else { None }
    }

    /// A run of strings or bytes with one tag, and the position after it. The first one's length is at `at`.
    #[inline(never)]
    pub(super) fn blobs<const IS_TEXT: bool>(
        &mut self,
        tag: ShortTag,
        window: &ValueWindow,
        at: usize,
        end: End,
    ) -> Option<(List, usize)> {
        let mut blob = if IS_TEXT { self.text(window, at, end) } else { Piece::read(window, at, end) }?;
        // Most lists have one element.
        let Some(mut next) = self.windows.again(tag, blob.end().get(), end) else {
            return Some((self.index.list(&[blob.span()]).finish(), blob.end().get()));
        };
        let (mut run, mut ascii_end) = (self.index.greedy_run(), 0);
        self.index.push(&mut run, blob.span());
        while let (at, window) = next
            && let Some(piece) = Piece::read(window, at, end)
            && (!IS_TEXT
                || piece.end().get() <= ascii_end
                || is_short_ascii(window)
                || scan(&self.input[..end.get()], piece.range(), &mut ascii_end))
        {
            blob = piece;
            self.index.push(&mut run, blob.span());
            let Some(after) = self.windows.again(tag, blob.end().get(), end) else { break };
            next = after;
        }
        Some((self.index.close(run), blob.end().get()))
    }
}

/// Whether the window starts with a length of one byte, and that much ASCII.
#[inline(always)]
fn is_short_ascii(window: &ValueWindow) -> bool {
    u32::from(window[0]) <= high_bits(part(window, 1)).trailing_zeros()
}

#[inline(never)]
fn is_utf8(bytes: &[u8]) -> bool {
    // Four blocks that overlap cover any such length, with no loop whose end would be mispredicted.
    if (BLOCK..=4 * BLOCK).contains(&bytes.len()) {
        let last = bytes.len() - BLOCK;
        let mut joined = *part::<BLOCK>(bytes, 0);
        for at in [last.min(BLOCK), last.min(2 * BLOCK), last] {
            joined.iter_mut().zip(part::<BLOCK>(bytes, at)).for_each(|(joined, byte)| *joined |= byte);
        }
        if high_bits(&joined) == 0 {
            return true;
        }
    }
    is_any_utf8(bytes)
}

#[inline(never)]
fn is_any_utf8(bytes: &[u8]) -> bool {
    simdutf8::basic::from_utf8(bytes).is_ok()
}

/// Whether `text` is UTF-8. Notes how far ASCII goes on: tags and short lengths are ASCII too, so that serves many strings.
#[inline(never)]
fn scan(input: &[u8], text: Range<usize>, ascii_end: &mut usize) -> bool {
    *ascii_end = text.start + ascii_prefix(&input[text.start..input.len().min(text.end + LOOK_AHEAD)]);
    *ascii_end >= text.end || is_any_utf8(&input[*ascii_end..text.end])
}

fn ascii_prefix(bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks();
    match blocks.iter().map(high_bits).enumerate().find(|(_, bits)| *bits != 0) {
        Some((block, bits)) => block * BLOCK + bits.trailing_zeros() as usize,
        None => blocks.len() * BLOCK + rest.iter().take_while(|byte| byte.is_ascii()).count(),
    }
}
