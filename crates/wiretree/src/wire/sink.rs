//! A buffer that is written in one pass, though each length is known only after what it measures.
//!
//! A length gets one byte in advance. If it needs more, its body is moved to make room. Moving every body would be
//! quadratic in the depth, so once long bodies have been moved too often, the length is only noted as a splice. All
//! splices are applied together when the output is finished.

use std::{cell::Cell, mem};

use super::{
    Value, WireType,
    varint::{self, Encoded},
};

/// The shortest body whose length needs a second byte.
const TWO_BYTE_LEN: usize = 0x80;

/// A body up to this length is always moved. Few such bodies fit inside each other, so that stays linear.
pub(super) const SHORT: usize = 512;

/// How often, on average, a byte may be moved as part of a longer body.
const MOVES_PER_BYTE: usize = 8;

/// A thread keeps its buffers for the next use, unless they have more bytes than this.
pub(super) const MAX_KEPT: usize = 1 << 20;

thread_local!(static SPARE_SPLICES: Cell<Vec<Splice>> = const { Cell::new(Vec::new()) });

/// Wire bytes under construction. A position counts the bytes in the buffer, without splices.
#[derive(Default)]
pub struct Sink {
    bytes: Vec<u8>,
    /// In the order of noting, so those inside an open body are the last ones.
    splices: Vec<Splice>,
    /// The bytes that all splices add.
    spliced_len: usize,
    /// The bytes of long bodies that have been moved. `None` if none is to be.
    moved: Option<usize>,
}

/// Bytes that belong before a position of the buffer.
#[derive(Clone, Copy)]
pub(super) struct Splice {
    pub(super) at: usize,
    pub(super) content: Content,
    /// The bytes that the splices noted before this one add.
    earlier_len: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// The first bytes of a length, and their number. Its last byte is in the buffer.
    Length([u8; 8], u8),
    /// The next of the pieces that an [`Output`](super::Output) refers to.
    Piece,
}

/// The position of a length that is still to be filled in.
#[derive(Clone, Copy)]
#[must_use]
pub(crate) struct Open(usize);

impl Open {
    /// For a caller that has written the tag and one byte for the length itself.
    #[inline(always)]
    pub(crate) fn at(position: usize) -> Self {
        Self(position)
    }

    /// The position of the first byte that the length measures.
    #[inline(always)]
    pub(crate) fn body(self) -> usize {
        self.0 + 1
    }
}

/// Appends to what the vector holds.
impl From<Vec<u8>> for Sink {
    #[inline(always)]
    fn from(bytes: Vec<u8>) -> Self {
        // What is there already earns no moves.
        let moved = Some(bytes.len().saturating_mul(MOVES_PER_BYTE));
        Self { bytes, splices: Vec::new(), spliced_len: 0, moved }
    }
}

/// Values.
impl Sink {
    /// One whole word is stored, and only the bytes that count are kept.
    #[inline(always)]
    fn word(&mut self, encoded: Encoded) {
        let len = self.bytes.len();
        if self.bytes.capacity() - len < 8 {
            return self.word_at_end(encoded);
        }
        // Unlike `extend_from_slice`, this keeps the length in a register, so the two calls become two stores.
        self.bytes.extend(encoded.word.to_le_bytes());
        self.bytes.truncate(len + encoded.len);
    }

    /// Grows the buffer only if the bytes that count do not fit.
    #[cold]
    #[inline(never)]
    fn word_at_end(&mut self, encoded: Encoded) {
        self.bytes.extend_from_slice(&encoded.word.to_le_bytes()[..encoded.len]);
    }

    /// A tag and a value, in one store if they fit.
    #[inline(always)]
    fn tagged(&mut self, tag: Encoded, value: Encoded) {
        if tag.len + value.len <= 8 {
            self.word(tag.followed_by(value));
        } else {
            self.word(tag);
            self.word(value);
        }
    }

    #[inline(always)]
    pub(crate) fn tag(&mut self, tag: Encoded) {
        self.word(tag);
    }

    #[inline(always)]
    pub(crate) fn varint(&mut self, value: u64) {
        match Encoded::checked(value) {
            Some(encoded) => self.word(encoded),
            None => self.long_varint(value),
        }
    }

    #[inline(never)]
    fn long_varint(&mut self, value: u64) {
        self.word(Encoded { word: varint::scatter(value) | varint::CONTINUATIONS, len: 8 });
        self.word(Encoded::new(value >> 56));
    }

    #[inline(always)]
    pub(crate) fn varint_field(&mut self, tag: Encoded, value: u64) {
        if value < 0x80 {
            self.word(tag.followed_by(Encoded { word: value, len: 1 }));
        } else {
            self.wide_varint_field(tag, value);
        }
    }

    #[inline(never)]
    fn wide_varint_field(&mut self, tag: Encoded, value: u64) {
        if value < 1 << 56 {
            self.tagged(tag, Encoded::new(value));
        } else {
            self.word(tag);
            self.long_varint(value);
        }
    }

    #[inline(always)]
    pub(crate) fn fixed32_field(&mut self, tag: Encoded, value: u32) {
        self.tagged(tag, Encoded { word: value.into(), len: 4 });
    }

    #[inline(always)]
    pub(crate) fn fixed64_field(&mut self, tag: Encoded, value: u64) {
        self.word(tag);
        self.word(Encoded { word: value, len: 8 });
    }

    #[inline(always)]
    pub(crate) fn bytes_field(&mut self, tag: Encoded, bytes: &[u8]) {
        self.varint_field(tag, bytes.len() as u64);
        self.copy(bytes);
    }

    /// A field whose type is known only at run time.
    pub(crate) fn field(&mut self, number: u32, value: Value<'_>) {
        let tag = value.wire_type().encoded_tag(number);
        match value {
            Value::Varint(value) => self.varint_field(tag, value),
            Value::Fixed64(value) => self.fixed64_field(tag, value),
            Value::Fixed32(value) => self.fixed32_field(tag, value),
            Value::LengthDelimited(bytes) => self.bytes_field(tag, bytes),
            Value::Group(fields) => {
                self.tag(tag);
                self.copy(fields);
                self.tag(WireType::EndGroup.encoded_tag(number));
            }
        }
    }

    #[inline(always)]
    pub(crate) fn copy(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// The elements of a packed list of fixed width.
    #[inline(always)]
    pub(crate) fn copy_each<const N: usize>(&mut self, elements: impl Iterator<Item = [u8; N]>) {
        self.bytes.extend(elements.flatten());
    }
}

/// Lengths.
impl Sink {
    /// Writes `tag`, and starts a body that has its length before it.
    #[inline(always)]
    pub(crate) fn open(&mut self, tag: Encoded) -> Open {
        let open = Open(self.bytes.len() + tag.len);
        self.word(tag.followed_by(Encoded { word: 0, len: 1 }));
        open
    }

    /// Ends the body. Positions inside it are void from here on, and those before it stay.
    #[inline(always)]
    pub(crate) fn close(&mut self, open: Open) {
        // A body with a splice has more bytes than this in the buffer.
        match self.bytes.len() - open.body() {
            len @ ..TWO_BYTE_LEN => self.bytes[open.0] = len as u8,
            _ => self.close_long(open),
        }
    }

    #[inline(never)]
    fn close_long(&mut self, open: Open) {
        let len = self.len_since(open.body());
        let has_splices = len != self.bytes.len() - open.body();
        if !has_splices && (len <= SHORT || self.afford_move(len)) {
            self.replace_length(open, 1);
        } else {
            let length = Encoded::new(len as u64);
            let (bytes, last) = (length.word.to_le_bytes(), length.len - 1);
            self.bytes[open.0] = bytes[last];
            self.splice(open.0, Content::Length(bytes, last as u8), last);
        }
    }

    fn afford_move(&mut self, len: usize) -> bool {
        let limit = self.bytes.len().saturating_mul(MOVES_PER_BYTE);
        let moved = self.moved.map(|moved| moved.saturating_add(len)).filter(|moved| *moved <= limit);
        self.moved = moved.or(self.moved);
        moved.is_some()
    }

    /// Ends a body that has no splice, and adds none. Gives how far the body has moved.
    #[inline(always)]
    pub(crate) fn close_in_place(&mut self, open: Open) -> usize {
        match self.bytes.len() - open.body() {
            len @ ..TWO_BYTE_LEN => {
                self.bytes[open.0] = len as u8;
                0
            }
            _ => self.replace_length(open, 1),
        }
    }

    /// Ends a body in place, or takes back its field, which starts at `start`, if it is empty.
    #[inline(always)]
    pub(crate) fn close_unless_empty(&mut self, start: usize, open: Open) {
        if self.bytes.len() == open.body() {
            self.bytes.truncate(start);
        } else {
            self.close_in_place(open);
        }
    }

    /// Makes a body that was closed in place take in all that has been written since.
    pub(crate) fn close_again(&mut self, open: Open) {
        let width = self.bytes[open.0..].iter().take_while(|byte| **byte >= 0x80).count() + 1;
        self.replace_length(open, width);
    }

    /// Puts the length of the rest of the buffer in place of `width` bytes, and gives how many more it takes.
    #[inline(never)]
    fn replace_length(&mut self, Open(at): Open, width: usize) -> usize {
        let end = self.bytes.len();
        let length = Encoded::new((end - at - width) as u64);
        let shift = length.len - width;
        if shift != 0 {
            self.word(Encoded { word: 0, len: shift });
            self.bytes.copy_within(at + width..end, at + length.len);
        }
        self.bytes[at..at + length.len].iter_mut().zip(length.word.to_le_bytes()).for_each(|(to, byte)| *to = byte);
        shift
    }
}

/// Splices.
impl Sink {
    fn splice(&mut self, at: usize, content: Content, len: usize) {
        if self.splices.capacity() == 0 {
            self.splices = SPARE_SPLICES.try_with(Cell::take).unwrap_or_default();
        }
        self.splices.push(Splice { at, content, earlier_len: self.spliced_len });
        self.spliced_len += len;
    }

    /// Copies the start of a piece that is longer than [`SHORT`], and gives the rest, for which it notes a splice.
    #[inline(never)]
    pub(super) fn splice_piece<'a>(&mut self, piece: &'a [u8]) -> &'a [u8] {
        // With this much in the buffer, no enclosing body looks short to `close`.
        let (start, rest) = piece.split_at(TWO_BYTE_LEN);
        self.copy(start);
        self.splice(self.bytes.len(), Content::Piece, rest.len());
        rest
    }

    /// The index of the first splice inside the open body that starts at `start`.
    #[inline]
    fn first_splice_after(&self, start: usize) -> usize {
        self.splices.partition_point(|splice| splice.at <= start)
    }

    /// The final length of all that has been written.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.bytes.len() + self.spliced_len
    }

    /// The final length, so far, of the open body that starts at `start`.
    #[inline]
    pub(crate) fn len_since(&self, start: usize) -> usize {
        match self.splices.last() {
            Some(last) if last.at > start => {
                self.len() - start - self.splices[self.first_splice_after(start)].earlier_len
            }
            _ => self.bytes.len() - start,
        }
    }

    /// The buffer, and the splices in order of position.
    pub(super) fn sorted_splices(&mut self) -> (&[u8], &[Splice]) {
        self.splices.sort_unstable_by_key(|splice| splice.at);
        (&self.bytes, &self.splices)
    }

    /// Applies the splices from the one at `first` on, from the back, so that each byte moves once.
    #[cold]
    #[inline(never)]
    fn apply_splices(&mut self, first: usize) {
        let Some(earlier_len) = self.splices.get(first).map(|splice| splice.earlier_len) else { return };
        let (mut end, mut shift) = (self.bytes.len(), self.spliced_len - earlier_len);
        self.bytes.resize(end + shift, 0);
        self.splices[first..].sort_unstable_by_key(|splice| splice.at);
        for Splice { at, content, .. } in self.splices.drain(first..).rev() {
            let Content::Length(bytes, len) = content else { unreachable!("an output puts its own pieces in") };
            let head = &bytes[..len.into()];
            self.bytes.copy_within(at..end, at + shift);
            (end, shift) = (at, shift - head.len());
            self.bytes[at + shift..][..head.len()].copy_from_slice(head);
        }
        self.spliced_len = earlier_len;
        if first == 0 {
            self.release_splices();
        }
    }

    #[cold]
    fn release_splices(&mut self) {
        let mut splices = mem::take(&mut self.splices);
        if splices.capacity() * size_of::<Splice>() <= MAX_KEPT {
            splices.clear();
            _ = SPARE_SPLICES.try_with(|spare| spare.set(splices));
        }
    }
}

/// The buffer itself.
impl Sink {
    /// A sink on an empty buffer that moves no long body, because its bytes are copied out in the end anyway.
    #[inline(always)]
    pub(super) fn for_copying(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// Where the next byte goes.
    #[inline(always)]
    pub(crate) fn position(&self) -> usize {
        self.bytes.len()
    }

    /// The bytes at their positions, without splices.
    #[inline(always)]
    pub(crate) fn buffer(&self) -> &[u8] {
        &self.bytes
    }

    /// The buffer, to be changed after the last splice only.
    #[inline(always)]
    pub(crate) fn buffer_mut(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }

    /// Rearranges the fields that the buffer ends in, which have no splices. `start` says where each begins, and
    /// `order` lists their indexes.
    #[cfg(feature = "json")]
    pub(crate) fn reorder(&mut self, start: impl Fn(usize) -> Option<usize>, order: &[usize]) {
        let end = self.bytes.len();
        let start = |index| start(index).unwrap_or(end);
        for &index in order {
            self.bytes.extend_from_within(start(index)..start(index + 1));
        }
        self.bytes.drain(start(0)..end);
    }

    /// Gives the open body that starts at `start` its final form, in the buffer.
    #[inline(always)]
    pub(crate) fn settle(&mut self, start: usize) {
        if self.spliced_len != 0 {
            self.apply_splices(self.first_splice_after(start));
        }
    }

    /// The buffer without its splices, for a caller that has no use for them.
    #[inline(always)]
    pub(crate) fn take_buffer(&mut self) -> Vec<u8> {
        if self.spliced_len != 0 {
            self.spliced_len = 0;
            self.release_splices();
        }
        mem::take(&mut self.bytes)
    }

    /// All that has been written, in its final form.
    #[inline(always)]
    pub(crate) fn into_vec(mut self) -> Vec<u8> {
        if self.spliced_len != 0 {
            self.apply_splices(0);
        }
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{Output, write_field};

    const TAG: Encoded = WireType::LengthDelimited.encoded_tag(1);

    /// `depth` bodies inside each other, each with `leaf` before its child and a number after it.
    fn nested(depth: usize, leaf: &[u8]) -> Vec<u8> {
        (0..depth).fold(Vec::new(), |child, _| {
            let (mut body, mut field) = (Vec::new(), Vec::new());
            body.extend([leaf, &child, b"\x10\x07"].concat());
            write_field(&mut field, 1, Value::LengthDelimited(&body));
            field
        })
    }

    fn nest<'a>(output: &mut Output<'a>, depth: usize, leaf: &'a [u8]) {
        if depth > 0 {
            let open = output.open(TAG);
            output.refer(leaf);
            nest(output, depth - 1, leaf);
            output.varint_field(WireType::Varint.encoded_tag(2), 7);
            output.close(open);
        }
    }

    #[test]
    fn lengths_are_right_whether_moved_spliced_or_streamed() {
        for (depth, len) in [1, 3, 40].into_iter().flat_map(|d| [0, 125, 126, 512, 513, 16_381, 16_382].map(|n| (d, n)))
        {
            let leaf: Vec<u8> = (0..len).map(|at| (at % 251) as u8).collect();
            let expected = nested(depth, &leaf).repeat(2);
            let written = || {
                let mut output = Output::new();
                (0..2).for_each(|_| nest(&mut output, depth, &leaf));
                output
            };
            assert_eq!(written().len(), expected.len());
            assert_eq!(written().into_vec(), expected);
            let mut streamed = Vec::new();
            written().write_to(&mut streamed).unwrap();
            assert_eq!(streamed, expected);

            let mut sink = Sink::from(b"kept".to_vec());
            Output::appending(&mut sink, |output| (0..2).for_each(|_| nest(output, depth, &leaf)));
            assert_eq!(sink.into_vec(), [b"kept", &expected[..]].concat());
        }
    }

    #[test]
    fn a_deep_chain_is_moved_a_bounded_number_of_times() {
        let mut sink = Sink::from(Vec::new());
        let opened: Vec<_> = (0..100_000).map(|_| sink.open(TAG)).collect();
        opened.into_iter().rev().for_each(|open| sink.close(open));
        assert!(sink.moved.unwrap() <= MOVES_PER_BYTE * sink.len());
        let bytes = sink.into_vec();
        let mut rest = &bytes[..];
        for _ in 0..100_000 {
            let (len, end) = varint::read(rest, 1).unwrap();
            rest = &rest[end..];
            assert_eq!(rest.len() as u64, len);
        }
    }

    #[test]
    fn numbers_of_every_width_follow_tags_of_every_width() {
        for number in [1, 16, 1 << 11, 1 << 18, 1 << 25] {
            for value in (0..64).flat_map(|bit| [(1u64 << bit) - 1, 1 << bit]) {
                let mut expected = Vec::new();
                varint::write_varint(&mut expected, WireType::Varint.tag(number));
                let tag = expected.clone();
                varint::write_varint(&mut expected, value);
                expected.extend([&tag[..], &(value as u32).to_le_bytes(), &tag, &value.to_le_bytes()].concat());

                let mut sink = Sink::from(Vec::with_capacity(expected.len()));
                let tag = WireType::Varint.encoded_tag(number);
                sink.varint_field(tag, value);
                sink.fixed32_field(tag, value as u32);
                sink.fixed64_field(tag, value);
                let bytes = sink.into_vec();
                assert_eq!((bytes.capacity(), &bytes), (expected.len(), &expected));
            }
        }
    }
}
