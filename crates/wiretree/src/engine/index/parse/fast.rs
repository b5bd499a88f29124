//! The loop over a message's fields, and the quick reading of those that are regular.
//!
//! Nothing here decides that input is bad. A step that does not succeed gives `None`, and the general path takes over.

use std::ops::Range;

use super::{Indexer, numbers::NumberRun};
use crate::{
    engine::{
        Encoding, Table,
        index::{OpenRecord, Span, Word},
        present,
        schema::{Op, Step},
    },
    error::{Cause, ParseError, WireFault},
    stack::Depth,
    wire::{read, varint},
};

/// A value, and the position after it.
type Stepped = Option<(Word, usize)>;

/// A tag or length of one or two bytes.
#[inline(always)]
pub(super) fn short_varint(input: &[u8], at: usize) -> Option<(usize, usize)> {
    let first = usize::from(*input.get(at)?);
    if first < 0x80 {
        return Some((first, at + 1));
    }
    let second = usize::from(*input.get(at + 1)?);
    (second < 0x80).then(|| (first & 0x7f | second << 7, at + 2))
}

/// The start and length of the bytes behind a length of up to three bytes, which always fits in a short span.
#[inline(always)]
pub(super) fn delimited(input: &[u8], at: usize) -> Option<(usize, usize)> {
    let (len, start) = match short_varint(input, at) {
        Some(short) => short,
        None => match *input.get(at..)? {
            [a, b, c @ ..0x80, ..] => {
                (usize::from(a & 0x7f) | usize::from(b & 0x7f) << 7 | usize::from(c) << 14, at + 3)
            }
            _ => return None,
        },
    };
    (start + len <= input.len()).then_some((start, len))
}

/// The position after the tag at `at`, if it is `tag` again.
#[inline(always)]
pub(super) fn again(input: &[u8], at: usize, tag: u32) -> Option<usize> {
    short_varint(input, at).filter(|(found, _)| *found == tag as usize).map(|(_, next)| next)
}

impl Indexer<'_> {
    /// Parses the fields in `body` into `record`.
    #[inline(always)]
    pub(super) fn message(
        &mut self,
        record: OpenRecord<'_>,
        body: Range<usize>,
        depth: Depth,
    ) -> Result<(), ParseError> {
        let stop = self.fields(record, body.start, body.end, depth)?;
        if stop == body.end { Ok(()) } else { Err(self.stray_group_end(stop)) }
    }

    #[cold]
    fn stray_group_end(&self, at: usize) -> ParseError {
        let number = read::tag(self.input, at).map_or(0, |(tag, _)| tag.number);
        ParseError::new(Cause::Wire(WireFault::StrayGroupEnd(number)), at as u64)
    }

    /// Parses fields up to `end` or to the end tag of a group, and gives that position.
    pub(super) fn fields(
        &mut self,
        record: OpenRecord<'_>,
        mut at: usize,
        end: usize,
        depth: Depth,
    ) -> Result<usize, ParseError> {
        let table = record.table();
        let input = &self.input[..end];
        let mut present = record.present_bits();
        let steps = if present & present::SLOTLESS == 0 { table.steps() } else { &[] };

        while at < end {
            if let Some((tag, next)) = short_varint(input, at)
                && let Some(step) = steps.get(tag >> 3)
                && step.tag as usize == tag
                && present & step.conflicts == 0
                && let Some((word, next)) = self.step(record, step, input, at, next, depth)?
            {
                // SAFETY: there are steps only if there are slots, and a step's op is chosen by its field's shape.
                unsafe { record.write_slot(step.slot.into(), word) };
                present |= 1 << step.slot;
                at = next;
                continue;
            }
            // SAFETY: only the bits of written slots were added.
            unsafe { record.set_present_bits(present) };
            let next = self.any_field(record, at, end, depth)?;
            present = record.present_bits();
            let Some(next) = next else { break };
            at = next;
        }
        // SAFETY: as above.
        unsafe { record.set_present_bits(present) };
        self.may_be_incomplete |= !present & table.required_bits() != 0;
        Ok(at)
    }

    /// Reads the value at `at` of the field whose tag is at `tag_at`.
    #[inline(always)]
    fn step(
        &mut self,
        record: OpenRecord<'_>,
        step: &Step,
        input: &[u8],
        tag_at: usize,
        at: usize,
        depth: Depth,
    ) -> Result<Stepped, ParseError> {
        let field = || &record.table().fields()[usize::from(step.slot)];
        let bits = |(bits, next)| (Word::of_bits(bits), next);
        // Varints are read from the whole input, where a word can be loaded even at the end of a message.
        let varint = || varint::read(self.input, at).filter(|(_, next)| *next <= input.len());
        Ok(match &step.op {
            Op::General => None,
            Op::Varint { mask } => varint().map(|(value, next)| bits((value & mask, next))),
            Op::Small { known } => input
                .get(at)
                .filter(|value| **value < 64 && known >> **value & 1 != 0)
                .map(|value| bits(((*value).into(), at + 1))),
            Op::Sint32 => varint().map(|(value, next)| bits((Encoding::Sint32.bits_of_varint(value), next))),
            Op::Sint64 => varint().map(|(value, next)| bits((Encoding::Sint64.bits_of_varint(value), next))),
            Op::Fixed32 => {
                read::fixed(input, at).ok().map(|(bytes, next)| bits((u32::from_le_bytes(bytes).into(), next)))
            }
            Op::Fixed64 => read::fixed(input, at).ok().map(|(bytes, next)| bits((u64::from_le_bytes(bytes), next))),
            Op::Bytes => delimited(input, at).map(|(start, len)| (Span::short(start, len).to_word(), start + len)),
            Op::Text => match delimited(input, at) {
                Some((start, len)) if self.is_text(start, len) => {
                    Some((Span::short(start, len).to_word(), start + len))
                }
                _ => None,
            },
            Op::Texts => self.blobs::<true>(input, at, step.tag),
            Op::Blobs => self.blobs::<false>(input, at, step.tag),
            Op::Message(child) => match self.child(child, input, at, depth) {
                Ok(child) => child.map(|(child, next)| (child.to_word(), next)),
                Err(error) => return Err(error.within(&field().name, None)),
            },
            Op::Messages(child) => match self.children(child, input, at, step.tag, depth) {
                Ok(children) => children,
                Err((error, element)) => return Err(error.within(&field().name, Some(element))),
            },
            Op::PackedVarints32 => self.packed_varints(input, at, |value| value as u32),
            Op::PackedVarints64 => self.packed_varints(input, at, |value| value),
            Op::Numbers => {
                // SAFETY: there is no earlier list.
                unsafe { self.numbers(field(), None, NumberRun { tag: step.tag, at, end: input.len() }) }.ok()
            }
            // SAFETY: there is no earlier map.
            Op::Map => unsafe { Some(self.map(record, field(), None, tag_at..input.len(), depth)?) },
        })
    }

    /// A message behind the length at `at`.
    #[inline(always)]
    pub(super) fn child<'t>(
        &mut self,
        table: &'t Table,
        input: &[u8],
        at: usize,
        depth: Depth,
    ) -> Result<Option<(OpenRecord<'t>, usize)>, ParseError> {
        match delimited(input, at) {
            Some((start, len)) if depth.level() < self.fast_levels && self.index.affords_slots(at) => {
                let child = self.index.record(table, Span::short(start, len));
                self.message(child, start..start + len, depth.next())?;
                Ok(Some((child, start + len)))
            }
            _ => Ok(None),
        }
    }

    /// A run of messages with one tag. An error comes with the position of its element.
    #[inline(always)]
    fn children(
        &mut self,
        table: &Table,
        input: &[u8],
        at: usize,
        tag: u32,
        depth: Depth,
    ) -> Result<Stepped, (ParseError, usize)> {
        let Some((first, mut end)) = self.child(table, input, at, depth).map_err(|error| (error, 0))? else {
            return Ok(None);
        };
        let mut run = self.index.run(4);
        self.index.push(&mut run, first);
        while let Some(at) = again(input, end, tag)
            && let Some((child, next)) = self.child(table, input, at, depth).map_err(|error| (error, run.len()))?
        {
            self.index.push(&mut run, child);
            end = next;
        }
        Ok(Some((run.finish(), end)))
    }

    /// A run of strings or bytes with one tag.
    #[inline(always)]
    fn blobs<const IS_TEXT: bool>(&mut self, input: &[u8], mut at: usize, tag: u32) -> Stepped {
        let mut run = self.index.greedy_run();
        let mut end = None;
        while let Some((start, len)) = delimited(input, at)
            && (!IS_TEXT || self.is_text_in_run(start, len))
        {
            self.index.push(&mut run, Span::short(start, len));
            end = Some(start + len);
            let Some(next) = again(input, start + len, tag) else { break };
            at = next;
        }
        self.index.trim(&mut run);
        end.map(|end| (run.finish(), end))
    }

    #[inline(always)]
    fn packed_varints<T: Copy>(&mut self, input: &[u8], at: usize, convert: impl Fn(u64) -> T) -> Stepped {
        let (start, len) = delimited(input, at)?;
        let mut run = self.index.run(self.varint_count_bound(start..start + len));
        let is_whole = self.unpack_varints(&mut run, start..start + len, convert);
        self.index.trim(&mut run);
        is_whole.then(|| (run.finish(), start + len))
    }
}
