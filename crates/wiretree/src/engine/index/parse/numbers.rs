//! Lists of numbers, packed or not.

use std::ops::Range;

use super::{Indexer, fast::again};
use crate::{
    engine::{
        Shape, TableField,
        index::{Run, Word},
    },
    error::WireFault,
    wire::{WireType, read, varint},
};

/// Packed lists of up to this many bytes are not counted first.
const SHORT_LIST: usize = 128;

/// Where a run of numbers is.
#[derive(Clone, Copy)]
pub(super) struct NumberRun {
    pub(super) tag: u32,
    /// The position after the first tag.
    pub(super) at: usize,
    /// The end of the message.
    pub(super) end: usize,
}

/// The bits of one number of the field's kind.
#[inline(always)]
pub(super) fn read_bits(field: &TableField, input: &[u8], at: usize) -> Result<(u64, usize), WireFault> {
    match field.kind.wire_type() {
        WireType::Fixed32 => read::fixed(input, at).map(|(bytes, next)| (u32::from_le_bytes(bytes).into(), next)),
        WireType::Fixed64 => read::fixed(input, at).map(|(bytes, next)| (u64::from_le_bytes(bytes), next)),
        _ => read::varint(input, at).map(|(value, next)| (field.kind.bits_of_varint(value), next)),
    }
}

impl Indexer<'_> {
    /// Appends a packed list, or a run of single numbers, to the field's list.
    ///
    /// # Safety
    ///
    /// The field is a list of numbers, and `earlier` is the word that is stored for it.
    #[inline(never)]
    pub(super) unsafe fn numbers(
        &mut self,
        field: &TableField,
        earlier: Option<Word>,
        source: NumberRun,
    ) -> Result<(Word, usize), WireFault> {
        // SAFETY: each item type is that of the shape.
        unsafe {
            match field.shape {
                Shape::Bools => self.numbers_as(field, earlier, source, |bits| bits != 0),
                Shape::Words32 => self.numbers_as(field, earlier, source, |bits| bits as u32),
                _ => self.numbers_as(field, earlier, source, |bits| bits),
            }
        }
    }

    /// # Safety
    ///
    /// `earlier` is a list of `T`.
    #[inline(always)]
    unsafe fn numbers_as<T: Copy>(
        &mut self,
        field: &TableField,
        earlier: Option<Word>,
        NumberRun { tag, at, end }: NumberRun,
        item: impl Fn(u64) -> T + Copy,
    ) -> Result<(Word, usize), WireFault> {
        let input = &self.input[..end];
        // SAFETY: by the contract.
        let mut run = earlier.map_or_else(|| self.index.greedy_run(), |word| unsafe { Run::reopen(word) });
        let next = if tag & 7 == WireType::LengthDelimited as u32 {
            read::delimited(input, at).and_then(|body| {
                let next = body.end;
                self.unpack(field, &mut run, body, item).then_some(next).ok_or(WireFault::PartialElement)
            })
        } else {
            read_bits(field, input, at).map(|(mut bits, mut next)| {
                loop {
                    self.index.push(&mut run, item(bits));
                    match again(input, next, tag).map(|at| read_bits(field, input, at)) {
                        Some(Ok(element)) => (bits, next) = element,
                        _ => break next,
                    }
                }
            })
        };
        // A list that comes back keeps its spare room, or growing it would take quadratic time.
        if earlier.is_none() {
            self.index.trim(&mut run);
        }
        next.map(|next| (run.finish(), next))
    }

    /// Says whether `body` was whole elements.
    #[inline(always)]
    fn unpack<T: Copy>(
        &mut self,
        field: &TableField,
        run: &mut Run<'_, T>,
        body: Range<usize>,
        item: impl Fn(u64) -> T,
    ) -> bool {
        match field.kind.wire_type() {
            WireType::Fixed32 => self.unpack_fixed(run, body, |bytes| item(u32::from_le_bytes(bytes).into())),
            WireType::Fixed64 => self.unpack_fixed(run, body, |bytes| item(u64::from_le_bytes(bytes))),
            _ => {
                let bound = self.varint_count_bound(body.clone());
                self.index.reserve(run, bound);
                self.unpack_varints(run, body, |value| item(field.kind.bits_of_varint(value)))
            }
        }
    }

    #[inline(always)]
    fn unpack_fixed<T: Copy, const N: usize>(
        &mut self,
        run: &mut Run<'_, T>,
        body: Range<usize>,
        item: impl Fn([u8; N]) -> T,
    ) -> bool {
        let (elements, remainder) = self.input[body].as_chunks();
        self.index.reserve(run, elements.len());
        run.fill(elements.iter().copied().map(item));
        remainder.is_empty()
    }

    /// No fewer than the varints in `body`.
    #[inline(always)]
    pub(super) fn varint_count_bound(&self, body: Range<usize>) -> usize {
        if body.len() <= SHORT_LIST { body.len() } else { count_varints(&self.input[body]) }
    }

    /// Says whether `body` was whole varints. The run has room for all of them.
    #[inline(always)]
    pub(super) fn unpack_varints<T: Copy>(
        &self,
        run: &mut Run<'_, T>,
        body: Range<usize>,
        item: impl Fn(u64) -> T,
    ) -> bool {
        let (input, mut at) = (self.input, body.start);
        run.fill(std::iter::from_fn(|| {
            let (value, next) = if at < body.end { varint::read(input, at)? } else { return None };
            at = next;
            Some(item(value))
        }));
        at == body.end
    }
}

#[inline(never)]
fn count_varints(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte < 0x80).count()
}
