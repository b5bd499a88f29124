//! The loop over the fields of a message and of all the messages in it.
//!
//! It does not recurse: a call would cost a tiny message more than its fields do. Entering a child saves the parent in a
//! [`Frame`], and the end of the child takes that back. What is not regular is left to the general path, one field at a time.

// What is inlined here is inlined only with optimisation. Without it, each level would take many KiB of stack.

use std::{mem::MaybeUninit, ops::Range, ptr::NonNull};

use smallvec::SmallVec;

use super::{
    Indexer,
    values::Stepped,
    window::{End, Piece, ValueWindow, Window, part},
};
use crate::{
    engine::{
        index::{OpenRecord, Span, Word},
        schema::{Op, ShortTag, Step, TableRef},
    },
    error::{Cause, ParseError, WireFault},
    stack::Depth,
    wire::{WireType, read},
};

/// The messages that the loop is inside of.
pub(super) struct Ancestors {
    /// That of the message that is being parsed. It is kept here and not in the loop, which has no register to spare.
    depth: Depth,
    /// By the parent's level, so that a loop that the general path starts goes on above the one that called it.
    frames: [MaybeUninit<Frame>; Self::LEVELS as usize],
    /// The finished elements of their lists. Each one's records lie between it and the next, so they gather here.
    elements: SmallVec<[Word; 64]>,
}

/// A message, while one of its children is parsed.
#[derive(Clone, Copy)]
struct Frame {
    parent: Word,
    end: End,
    /// The step of the child's field.
    step: NonNull<Step>,
    /// The child's position in its list.
    element: usize,
}

/// The message that is being parsed, as the loop holds it in registers.
#[derive(Clone, Copy)]
pub(super) struct Place<'t> {
    pub(super) record: OpenRecord<'t>,
    table: TableRef,
    /// The record's presence bits. Its own copy is brought up to date only when something else may look at it.
    present: u64,
    at: usize,
    /// For a group, the end of the message around it.
    end: End,
}

impl Ancestors {
    /// Deeper messages are left to the general path.
    pub(super) const LEVELS: u32 = 64;

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { depth: Depth::ROOT, frames: [const { MaybeUninit::uninit() }; _], elements: SmallVec::new() }
    }

    #[inline(always)]
    fn frame(&mut self, depth: Depth) -> &mut MaybeUninit<Frame> {
        &mut self.frames[(depth.level() % Self::LEVELS) as usize]
    }

    #[inline(always)]
    fn push(&mut self, parent: Place<'_>, step: &Step) {
        parent.store_present_bits();
        let frame = Frame { parent: parent.record.to_word(), end: parent.end, step: step.into(), element: 0 };
        self.frame(self.depth).write(frame);
        self.depth = self.depth.next_shallow();
    }
}

impl<'t> Place<'t> {
    #[inline(always)]
    fn within(record: OpenRecord<'t>, at: usize, end: End) -> Self {
        Self { record, table: record.table_ref(), present: record.present_bits(), at, end }
    }

    #[inline(always)]
    pub(super) fn rest(self) -> Range<usize> {
        self.at..self.end.get()
    }

    /// # Safety
    ///
    /// The step is of this message's table and did not conflict with it, and the word came of that step.
    #[inline(always)]
    unsafe fn put(&mut self, step: &Step, word: Word) {
        // SAFETY: every step conflicts with having no slots, and its op is chosen by its field's shape.
        unsafe { self.record.write_slot(step.index.into(), word) };
        self.present |= 1 << step.index;
    }

    #[inline(always)]
    fn store_present_bits(self) {
        // SAFETY: they are the record's own, and those that `put` added.
        unsafe { self.record.set_present_bits(self.present) };
    }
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
    #[inline(never)]
    pub(super) fn fields(
        &mut self,
        record: OpenRecord<'_>,
        at: usize,
        end: usize,
        outermost: Depth,
    ) -> Result<usize, ParseError> {
        let mut place = Place::within(record, at, self.windows.end(end));
        self.ancestors.depth = outermost;
        let error = 'messages: loop {
            while let Some(window) = self.windows.before(place.at, place.end) {
                if self.regular_field(&mut place, window) {
                    continue;
                }
                place.store_present_bits();
                match self.irregular_field(place.record, place.at, place.end) {
                    Ok(next) if next == place.at => break,
                    Ok(next) => place = Place::within(place.record, next, place.end),
                    Err(error) => break 'messages error,
                }
            }
            place.store_present_bits();
            self.missing |= !place.present & place.table.required_bits();
            if self.ancestors.depth.level() == outermost.level() {
                return Ok(place.at);
            }
            // SAFETY: this loop entered the message, and has not left it since.
            match unsafe { self.leave(place) } {
                Ok(next) => place = next,
                Err(error) => break error,
            }
        };
        // SAFETY: as above, for each level down from the outermost.
        Err(unsafe { self.blame_ancestors(error, outermost) })
    }

    /// Moves past the field that `window` starts with, or into it; or says that it is not regular.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn regular_field(&mut self, place: &mut Place<'_>, window: &Window) -> bool {
        let table = place.table;
        let Some((step, tag_len)) = table.steps().slotted(window) else { return false };
        if place.present & step.conflicts != 0 {
            return false;
        }
        let (window, at) = (part(window, tag_len), place.at + tag_len);
        let child = match self.step(step, window, at, place.end) {
            Stepped::Value(word, next) => {
                // SAFETY: the step was just found, checked and taken.
                unsafe { place.put(step, word) };
                place.at = next;
                return true;
            }
            Stepped::Message(table) => self.enter_message(table, window, at, place.end, self.ancestors.depth),
            Stepped::Group(table) => self.enter_group(table, at, place.end, self.ancestors.depth),
            Stepped::Irregular => None,
        };
        let Some(child) = child else { return false };
        self.ancestors.push(*place, step);
        *place = child;
        true
    }

    /// Parses at least the field at `at`, and gives the position after that. It stays at the end tag of a group.
    #[inline(never)]
    fn irregular_field(&mut self, record: OpenRecord<'_>, at: usize, end: End) -> Result<usize, ParseError> {
        if matches!(self.input[at], tag @ 8..0x80 if tag & 7 == WireType::EndGroup as u8) {
            return Ok(at);
        }
        let depth = self.ancestors.depth;
        let next = match record.table().steps().has_unslotted().then(|| self.unslotted_run(record, at, end, depth)) {
            Some(run) if !matches!(run, Ok(next) if next == at) => run,
            _ => self.any_field(record, at, end.get(), depth),
        };
        // Both may have run the loop at other depths.
        self.ancestors.depth = depth;
        next
    }

    /// Starts the message whose length is at `at`, where `window` starts, in one at `depth`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn enter_message<'t>(
        &mut self,
        table: TableRef,
        window: &ValueWindow,
        at: usize,
        end: End,
        depth: Depth,
    ) -> Option<Place<'t>> {
        let body = Piece::read(window, at, end)?;
        if !self.may_descend(at, depth) {
            return None;
        }
        let record = self.index.record(table, body.span());
        Some(Place { record, table, present: 0, at: body.range().start, end: body.end() })
    }

    /// Its span has only a start until its end is found.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter_group<'t>(&mut self, table: TableRef, at: usize, end: End, depth: Depth) -> Option<Place<'t>> {
        if at > end.get() || self.is_salvaging || !self.may_descend(at, depth) {
            return None;
        }
        self.open_group(depth);
        Some(Place { record: self.index.record(table, Span::short(at, 0)), table, present: 0, at, end })
    }

    /// The general path watches the limit on depth, the stack, and the bound on memory.
    #[inline(always)]
    fn may_descend(&self, at: usize, depth: Depth) -> bool {
        depth.level() < self.fast_levels && self.index.affords_slots(at)
    }

    /// Ends a child, and goes on to the next in its list or else back to its parent.
    ///
    /// # Safety
    ///
    /// The child's frame is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn leave<'t>(&mut self, child: Place<'t>) -> Result<Place<'t>, ParseError> {
        let depth = self.ancestors.depth.previous();
        // SAFETY: by the contract. The step is in the parent's table.
        let (Frame { end, element, .. }, parent, step) = unsafe {
            let frame = self.ancestors.frame(depth).assume_init();
            (frame, OpenRecord::reopen(frame.parent), frame.step.as_ref())
        };
        let at = match step.op {
            Op::Group(_) => self.leave_group(child.record, step.tag, child.at, end, depth)?,
            _ if child.at >= child.end.get() => child.at,
            _ => return Err(self.stray_group_end(child.at)),
        };
        let mut word = child.record.to_word();
        if step.is_list {
            if let Some((at, window)) = self.windows.again(step.tag, at, end)
                && let Some(sibling) = match step.op {
                    Op::Group(_) => self.enter_group(child.table, at, end, depth),
                    _ => self.enter_message(child.table, window, at, end, depth),
                }
            {
                self.ancestors.elements.push(word);
                // SAFETY: by the contract.
                unsafe { self.ancestors.frame(depth).assume_init_mut().element = element + 1 };
                return Ok(sibling);
            }
            word = match element {
                0 => self.index.list(&[word]).finish().into(),
                1 if let Some(first) = self.ancestors.elements.pop() => self.index.list(&[first, word]).finish().into(),
                _ => self.gather(element, word),
            };
        }
        self.ancestors.depth = depth;
        let mut place = Place::within(parent, at, end);
        // SAFETY: the parent is as it was when the step was checked against it.
        unsafe { place.put(step, word) };
        Ok(place)
    }

    /// A list of the latest `count` finished elements, and `last`.
    #[inline(never)]
    fn gather(&mut self, count: usize, last: Word) -> Word {
        let elements = &mut self.ancestors.elements;
        let first = elements.len() - count;
        let mut run = self.index.run(count + 1);
        run.fill(elements[first..].iter().copied());
        run.push_some([last], 1);
        // SAFETY: it only gets shorter, and words need no dropping.
        unsafe { elements.set_len(first) };
        run.finish().into()
    }

    /// The position after the end tag that is to be at `stop`, of a group with that start tag in a message at `depth`.
    #[inline(never)]
    fn leave_group(
        &mut self,
        group: OpenRecord<'_>,
        tag: ShortTag,
        stop: usize,
        end: End,
        depth: Depth,
    ) -> Result<usize, ParseError> {
        self.close_group(depth);
        let start = group.span().range().map_or(stop, |range| range.start);
        group.set_span(self.index.span(start..stop));
        match self.windows.again(tag.of_group_end(), stop, end) {
            Some((next, _)) if next <= end.get() => Ok(next),
            _ => self.group_end(tag.number(), stop, end.get(), depth),
        }
    }

    /// Adds the path from a message at `outermost` to the one that is being parsed.
    ///
    /// # Safety
    ///
    /// The frames between the two are written.
    #[cold]
    unsafe fn blame_ancestors(&mut self, mut error: ParseError, outermost: Depth) -> ParseError {
        let mut depth = self.ancestors.depth;
        while depth.level() > outermost.level() {
            depth = depth.previous();
            // SAFETY: by the contract.
            let (parent, step, element) = unsafe {
                let frame = self.ancestors.frame(depth).assume_init();
                (OpenRecord::reopen(frame.parent), frame.step.as_ref(), frame.element)
            };
            let field = &parent.table().fields()[usize::from(step.index)];
            error = error.within(&field.name, step.is_list.then_some(element));
        }
        error
    }
}
