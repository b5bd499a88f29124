//! Writing into an [`Output`] with the position in a register.
//!
//! A sink keeps its length in memory, and checks its capacity for every store. That is most of the cost of a short
//! field. A pen writes straight into the sink's spare room instead: it makes sure once for each field that [`ROOM`]
//! bytes are free, and tells the sink how far it has come only when it needs the sink for something rare.

#![allow(unsafe_code)]

use std::ptr;

use crate::wire::{
    Open, Output,
    varint::{self, Encoded},
};

/// The most bytes that are copied as one block of fixed size.
const MAX_BLOCK: usize = 80;

/// The most that is stored after one check: a tag, a length and a block.
pub(super) const ROOM: usize = MAX_BLOCK + 16;

pub(super) struct Pen<'o, 'a> {
    output: &'o mut Output<'a>,
    /// The start of the sink's buffer.
    start: *mut u8,
    /// The last position that has [`ROOM`] bytes of the buffer after it.
    limit: *mut u8,
}

/// Where the next byte goes. A pen has exactly one, which each of its methods takes and gives back. All of the buffer
/// before it is written.
#[must_use]
pub(super) struct At(*mut u8);

impl At {
    /// Stores a whole word, and moves past the bytes that count.
    ///
    /// # Safety
    ///
    /// Eight bytes are free.
    #[inline(always)]
    unsafe fn word(self, encoded: Encoded) -> Self {
        debug_assert!(encoded.len <= 8);
        // SAFETY: by the contract.
        unsafe {
            self.0.cast::<[u8; 8]>().write(encoded.word.to_le_bytes());
            Self(self.0.add(encoded.len))
        }
    }

    /// # Safety
    ///
    /// Sixteen bytes are free.
    #[inline(always)]
    unsafe fn varint(self, value: u64) -> Self {
        // SAFETY: by the contract.
        unsafe { if value < 1 << 14 { self.word(short_varint(value)) } else { self.long_varint(value) } }
    }

    /// # Safety
    ///
    /// As for [`Self::varint`].
    #[inline(always)]
    unsafe fn long_varint(self, value: u64) -> Self {
        // SAFETY: by the contract.
        unsafe {
            if value < 1 << 56 {
                return self.word(Encoded::new(value));
            }
            self.word(Encoded { word: varint::scatter(value) | varint::CONTINUATIONS, len: 8 })
                .word(short_varint(value >> 56))
        }
    }
}

/// A varint of one or two bytes. Real numbers and lengths mix the two, so a branch between them would often be missed.
#[inline(always)]
fn short_varint(value: u64) -> Encoded {
    let is_long = u64::from(value >= 0x80);
    Encoded { word: value + (value & !0x7f) + (is_long << 7), len: 1 + is_long as usize }
}

impl<'o, 'a> Pen<'o, 'a> {
    /// Lets `write` append to `output`.
    #[inline(always)]
    pub(super) fn write(output: &'o mut Output<'a>, write: impl FnOnce(&mut Self, At) -> At) {
        let mut pen = Self { output, start: ptr::null_mut(), limit: ptr::null_mut() };
        let at = pen.resume();
        let at = write(&mut pen, at);
        pen.pause(at);
    }

    #[inline(always)]
    fn pause(&mut self, at: At) {
        // SAFETY: `at` is within the buffer, and all before it is written.
        unsafe { self.output.buffer_mut().set_len(at.0.offset_from_unsigned(self.start)) }
    }

    #[inline(always)]
    fn resume(&mut self) -> At {
        let buffer = self.output.buffer_mut();
        buffer.reserve(ROOM);
        self.start = buffer.as_mut_ptr();
        // SAFETY: both are within the buffer's capacity.
        unsafe {
            self.limit = self.start.add(buffer.capacity() - ROOM);
            At(self.start.add(buffer.len()))
        }
    }

    /// Lets `write` use the output itself.
    #[inline(never)]
    pub(super) fn with_output(&mut self, at: At, write: impl FnOnce(&mut Output<'a>)) -> At {
        self.pause(at);
        write(self.output);
        self.resume()
    }

    #[inline(always)]
    fn make_room(&mut self, at: At) -> At {
        #[cold]
        fn grow(pen: &mut Pen<'_, '_>, at: At) -> At {
            pen.with_output(at, |_| {})
        }
        if at.0 <= self.limit { at } else { grow(self, at) }
    }

    /// A tag, which may be empty, and a varint.
    #[inline(always)]
    pub(super) fn varint(&mut self, at: At, tag: Encoded, value: u64) -> At {
        // SAFETY: there is room.
        unsafe { self.make_room(at).word(tag).varint(value) }
    }

    /// An element of a packed list of varints.
    #[inline(always)]
    pub(super) fn bare_varint(&mut self, at: At, value: u64) -> At {
        // SAFETY: there is room.
        unsafe { self.make_room(at).varint(value) }
    }

    /// A tag, and the low `N` bytes of `bits`.
    #[inline(always)]
    pub(super) fn fixed<const N: usize>(&mut self, at: At, tag: Encoded, bits: u64) -> At {
        // SAFETY: there is room.
        unsafe { self.make_room(at).word(tag).word(Encoded { word: bits, len: N }) }
    }

    /// The low `N` bytes of each item.
    #[inline(always)]
    pub(super) fn all_fixed<const N: usize>(&mut self, mut at: At, items: &[impl Into<u64> + Copy]) -> At {
        const { assert!(N <= 8) };
        for items in items.chunks(MAX_BLOCK / N) {
            at = self.make_room(at);
            for item in items {
                // SAFETY: there is room for the whole chunk.
                unsafe {
                    at.0.copy_from_nonoverlapping((*item).into().to_le_bytes().as_ptr(), N);
                    at.0 = at.0.add(N);
                }
            }
        }
        at
    }

    /// A tag, a length and bytes.
    #[inline(always)]
    pub(super) fn blob(&mut self, at: At, tag: Encoded, bytes: &'a [u8]) -> At {
        let at = self.varint(at, tag, bytes.len() as u64);
        self.raw(at, bytes)
    }

    /// A tag, a length, and the first `len` bytes of `block`. Copying all of it takes no call and no branch.
    #[inline(always)]
    pub(super) fn short_blob<const N: usize>(&mut self, at: At, tag: Encoded, block: &[u8; N], len: usize) -> At {
        const { assert!(N <= MAX_BLOCK) };
        assert!(len <= N && len < 0x80);
        // SAFETY: there is room.
        unsafe {
            let at = self.make_room(at).word(tag).0;
            at.write(len as u8);
            at.add(1).cast::<[u8; N]>().write(*block);
            At(at.add(1 + len))
        }
    }

    /// Bytes as they are. Long ones are only referred to until the end.
    #[inline(always)]
    pub(super) fn raw(&mut self, at: At, bytes: &'a [u8]) -> At {
        let len = bytes.len();
        if len > Output::ALWAYS_COPIED || at.0.addr() + len > self.limit.addr() {
            return self.with_output(at, |output| output.refer(bytes));
        }
        // SAFETY: that many bytes are free.
        unsafe {
            at.0.copy_from_nonoverlapping(bytes.as_ptr(), len);
            At(at.0.add(len))
        }
    }

    /// Writes `tag`, and then what `body` writes behind its length.
    #[inline(always)]
    pub(super) fn delimited(&mut self, at: At, tag: Encoded, body: impl FnOnce(&mut Self, At) -> At) -> At {
        // SAFETY: there is room. The body only appends, so the length's byte is still at that position afterwards.
        unsafe {
            let length = self.make_room(at).word(tag).0;
            length.write(0);
            let position = length.offset_from_unsigned(self.start);
            let at = body(self, At(length.add(1)));
            let length = self.start.add(position);
            // As in the sink: a body that holds a splice has more bytes than this in the buffer.
            match at.0.offset_from_unsigned(length) - 1 {
                len @ ..0x80 => length.write(len as u8),
                _ => return self.with_output(at, move |output| output.close(Open::at(position))),
            }
            at
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{Value, WireType, write_field};

    #[test]
    fn varints_of_every_width_are_written_across_the_growth_of_the_buffer() {
        let (mut output, mut expected) = (Output::new(), Vec::new());
        Pen::write(&mut output, |pen, mut at| {
            for value in (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit, u64::MAX >> bit]) {
                at = pen.varint(at, WireType::Varint.encoded_tag(1 << 25), value);
                write_field(&mut expected, 1 << 25, Value::Varint(value));
            }
            at
        });
        assert_eq!(output.into_vec(), expected);
    }
}
