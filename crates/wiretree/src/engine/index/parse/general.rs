//! One field at a time, with all of the format's rules: unknown, repeated, split and displaced fields, groups,
//! extensions, limits and errors.

use std::ops::Range;

use super::{Indexer, numbers::read_bits, window::part};
use crate::{
    engine::{
        Encoding, Shape, Style, Table, TableField,
        index::{OpenRecord, Run, Span, Word, arena::items},
        schema::ShortTag,
    },
    error::{Cause, ParseError, WireFault},
    stack::Depth,
    wire::{
        self, WireType,
        read::{self, Nesting, Tag},
    },
};

/// A field as it arrives.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) tag: Tag,
    /// The position of the tag.
    pub(super) at: usize,
    /// The position after the tag.
    pub(super) value_at: usize,
    /// The end of the message.
    pub(super) end: usize,
    /// The depth of the message.
    pub(super) depth: Depth,
}

impl Indexer<'_> {
    /// Parses the field at `at`, and gives the position after it. It stays at the end tag of a group.
    #[inline(never)]
    pub(super) fn any_field(
        &mut self,
        record: OpenRecord<'_>,
        at: usize,
        end: usize,
        depth: Depth,
    ) -> Result<usize, ParseError> {
        let (tag, value_at) = read::tag(&self.input[..end], at).map_err(|fault| self.error(fault, at, depth))?;
        let arrival = Arrival { tag, at, value_at, end, depth };
        let table = record.table();
        match self.find(table, tag.number).filter(|field| field.arrives_as(tag.wire_type)) {
            _ if tag.wire_type == WireType::EndGroup => Ok(at),
            _ if table.style() == Style::MessageSet && tag == super::message_set::ITEM => {
                self.set_item(record, arrival)
            }
            Some(field) => self.known(record, field, arrival),
            None => self.unknown(record, arrival),
        }
    }

    pub(super) fn find<'t>(&self, table: &'t Table, number: u32) -> Option<&'t TableField> {
        table.field_by_number(number).or_else(|| self.options.extensions.as_ref()?.find(table, number))
    }

    pub(super) fn fault(&self, fault: WireFault, arrival: Arrival) -> ParseError {
        self.error(fault, arrival.at, arrival.depth)
    }

    pub(super) fn skip(&self, arrival: Arrival) -> Result<(wire::Value<'_>, usize), ParseError> {
        let nesting = Nesting { level: arrival.depth.level(), limit: self.options.max_depth };
        read::value(&self.input[..arrival.end], arrival.value_at, arrival.tag, nesting)
            .map_err(|fault| self.fault(fault, arrival))
    }

    fn unknown(&mut self, record: OpenRecord<'_>, arrival: Arrival) -> Result<usize, ParseError> {
        let (_, next) = self.skip(arrival).map_err(|error| error.within_unknown(arrival.tag.number))?;
        record.add_unknown_range(&mut self.index, arrival.at..next);
        Ok(next)
    }

    pub(super) fn known<'t>(
        &mut self,
        record: OpenRecord<'t>,
        field: &'t TableField,
        arrival: Arrival,
    ) -> Result<usize, ParseError> {
        let earlier = record.get(field);
        let blame = |element| move |error: ParseError| error.within(&field.name, element);
        let (word, next) = match field.shape {
            Shape::Bits => {
                let (bits, next) = read_bits(field.kind, &self.input[..arrival.end], arrival.value_at)
                    .map_err(|fault| blame(None)(self.fault(fault, arrival)))?;
                if !field.admits(bits) {
                    record.add_unknown_range(&mut self.index, arrival.at..next);
                    return Ok(next);
                }
                (Word::of_bits(bits), next)
            }
            Shape::Text | Shape::Bytes => {
                self.blob(field, arrival).map(|(span, next)| (span.to_word(), next)).map_err(blame(None))?
            }
            Shape::Message => {
                // SAFETY: the word of a message is a record.
                let earlier = earlier.map(|word| unsafe { OpenRecord::reopen(word) });
                let (child, next) = self.any_child(field, earlier, arrival).map_err(blame(None))?;
                // SAFETY: the field is the record's, and the child is of this index.
                if unsafe { record.put(&mut self.index, field, child.to_word()) } {
                    child.mark_displacing(&mut self.index);
                }
                return Ok(next);
            }
            Shape::Texts | Shape::Blobs => {
                // SAFETY: the word of such a list is a run of spans.
                let mut run = unsafe { self.reopened(earlier) };
                let (span, next) = self.blob(field, arrival).map_err(blame(Some(run.len())))?;
                self.index.push(&mut run, span);
                (run.finish().into(), next)
            }
            Shape::Messages => {
                // SAFETY: the word of such a list is a run of records.
                let mut run = unsafe { self.reopened(earlier) };
                let (child, next) = self.any_child(field, None, arrival).map_err(blame(Some(run.len())))?;
                self.index.push(&mut run, child);
                (run.finish().into(), next)
            }
            Shape::Words32 if field.is_closed_enum() => {
                // SAFETY: the word of such a list is a run of `u32`.
                let mut run = unsafe { self.reopened(earlier) };
                let next = self.closed_enums(record, field, &mut run, arrival);
                (run.finish().into(), next.map_err(|fault| blame(None)(self.fault(fault, arrival)))?)
            }
            Shape::Bools | Shape::Words32 | Shape::Words64 => {
                // SAFETY: the field is a list of numbers, and `earlier` is its word.
                unsafe { self.numbers(field, earlier, arrival) }
                    .map_err(|fault| blame(None)(self.fault(fault, arrival)))?
            }
            // SAFETY: the field is a map, and `earlier` is its word.
            Shape::Map => unsafe { self.map(record, field, earlier, arrival)? },
        };
        // SAFETY: the field is the record's, and each arm made the word for its shape.
        unsafe { record.put(&mut self.index, field, word) };
        Ok(next)
    }

    /// # Safety
    ///
    /// `earlier` is a list of `T`.
    unsafe fn reopened<'r, T: Copy>(&mut self, earlier: Option<Word>) -> Run<'r, T> {
        // SAFETY: by the contract.
        earlier.map_or_else(|| self.index.run(1), |word| unsafe { Run::reopen(word) })
    }

    /// # Safety
    ///
    /// The field is a list of numbers, and `earlier` is the word that is stored for it.
    unsafe fn numbers(
        &mut self,
        field: &TableField,
        earlier: Option<Word>,
        Arrival { tag, value_at, end, .. }: Arrival,
    ) -> Result<(Word, usize), WireFault> {
        let (input, end) = (&self.input[..end], self.windows.end(end));
        let (piece, next) = if tag.wire_type == WireType::LengthDelimited {
            let body = read::delimited(input, value_at)?;
            let piece = self.packed(field.kind, body.start, self.windows.end(body.end));
            (piece.ok_or(WireFault::PartialElement)?, body.end)
        } else {
            read_bits(field.kind, input, value_at)?;
            let (tag, window) = (ShortTag::new(tag.wire_type, tag.number), self.windows.before(value_at, end));
            window
                .and_then(|window| self.unpacked(field.kind, tag, part(window, 0), value_at, end))
                .expect("the first number was just read")
        };
        // SAFETY: both lists have the items of the field's shape.
        let list = unsafe {
            match field.shape {
                _ if earlier.is_none() => piece,
                Shape::Bools => self.index.append::<bool>(earlier, items(piece.into())).finish(),
                Shape::Words32 => self.index.append::<u32>(earlier, items(piece.into())).finish(),
                _ => self.index.append::<u64>(earlier, items(piece.into())).finish(),
            }
        };
        Ok((list.into(), next))
    }

    /// A string, validated or repaired, or bytes.
    fn blob(&mut self, field: &TableField, arrival: Arrival) -> Result<(Span, usize), ParseError> {
        let body = read::delimited(&self.input[..arrival.end], arrival.value_at)
            .map_err(|fault| self.fault(fault, arrival))?;
        let (bytes, next) = (&self.input[body.clone()], body.end);
        match field.kind.is_text().then(|| simdutf8::compat::from_utf8(bytes)) {
            Some(Err(_)) if field.kind == Encoding::LaxString => Ok((self.index.repaired_span(bytes), next)),
            Some(Err(error)) => {
                Err(ParseError::new(Cause::InvalidUtf8 { valid: error.valid_up_to() }, arrival.at as u64))
            }
            _ => Ok((self.index.span(body), next)),
        }
    }

    /// Numbers that a closed enum does not have become unknown fields, one each.
    fn closed_enums(
        &mut self,
        record: OpenRecord<'_>,
        field: &TableField,
        run: &mut Run<'_, u32>,
        arrival: Arrival,
    ) -> Result<usize, WireFault> {
        let input = &self.input[..arrival.end];
        let body = match arrival.tag.wire_type {
            WireType::LengthDelimited => read::delimited(input, arrival.value_at)?,
            _ => arrival.value_at..read::varint(input, arrival.value_at)?.1,
        };
        let (mut at, mut strangers) = (body.start, Vec::new());
        while at < body.end {
            let (value, next) = read::varint(&input[..body.end], at).map_err(|_| WireFault::PartialElement)?;
            if field.admits(value) {
                self.index.push(run, value as u32);
            } else if arrival.tag.wire_type == WireType::Varint {
                record.add_unknown_range(&mut self.index, arrival.at..next);
            } else {
                wire::write_field(&mut strangers, field.number, wire::Value::Varint(value));
            }
            at = next;
        }
        if !strangers.is_empty() {
            record.add_unknown_bytes(&mut self.index, strangers);
        }
        Ok(body.end)
    }

    /// A message or group. It goes on in the record of an `earlier` piece, which is all that merging takes.
    fn any_child<'t>(
        &mut self,
        field: &'t TableField,
        earlier: Option<OpenRecord<'t>>,
        arrival: Arrival,
    ) -> Result<(OpenRecord<'t>, usize), ParseError> {
        let table = field.child().expect("a message field has a table");
        let child = match earlier {
            Some(earlier) => earlier,
            None if self.index.affords_slots(arrival.at) => self.index.record(table.home().table(), Span::NONE),
            None => self.index.slotless_record(table, Span::NONE),
        };
        let (body, next) = match arrival.tag.wire_type {
            WireType::StartGroup => self.group_body(child, arrival)?,
            _ => self.delimited_body(child, arrival)?,
        };
        child.set_span(body.filter(|_| earlier.is_none()).map_or(Span::NONE, |body| self.index.span(body)));
        Ok((child, next))
    }

    /// Runs `parse` one level below the arrival.
    fn nested<T>(
        &mut self,
        arrival: Arrival,
        parse: impl FnOnce(&mut Self, Depth) -> Result<T, ParseError>,
    ) -> Result<T, ParseError> {
        if arrival.depth.level() >= self.options.max_depth {
            return Err(self.fault(WireFault::TooDeep { limit: self.options.max_depth }, arrival));
        }
        arrival.depth.descend(|depth| parse(self, depth))
    }

    /// Parses the fields behind a length. Gives their range, unless they were salvaged, and the position after them.
    pub(super) fn delimited_body(
        &mut self,
        child: OpenRecord<'_>,
        arrival: Arrival,
    ) -> Result<(Option<Range<usize>>, usize), ParseError> {
        let end = arrival.end;
        let (len, start) =
            read::length(&self.input[..end], arrival.value_at).map_err(|fault| self.fault(fault, arrival))?;
        let missing = len.saturating_sub((end - start) as u64);
        if missing == 0 {
            let next = start + len as usize;
            self.nested(arrival, move |parser, depth| parser.message(child, start..next, depth))?;
            return Ok((Some(start..next), next));
        }
        if arrival.depth.level() > self.open_level {
            return Err(self.fault(WireFault::Cut(Some(missing)), arrival));
        }
        // The input is cut inside this message. Reading on finds the innermost field that is damaged.
        self.open_level += 1;
        self.nested(arrival, move |parser, depth| parser.message(child, start..end, depth))
            .map_err(|error| error.lacking(missing))?;
        if self.is_salvaging {
            Ok((None, end))
        } else {
            Err(self.error(WireFault::Cut(Some(missing)), end, arrival.depth))
        }
    }

    /// Like [`Self::delimited_body`], for the fields up to an end tag.
    fn group_body(
        &mut self,
        child: OpenRecord<'_>,
        arrival: Arrival,
    ) -> Result<(Option<Range<usize>>, usize), ParseError> {
        let Arrival { value_at, end, depth, .. } = arrival;
        self.open_group(depth);
        let stop = self.nested(arrival, move |parser, depth| parser.fields(child, value_at, end, depth))?;
        self.close_group(depth);
        match self.group_end(arrival.tag.number, stop, end, depth) {
            Ok(next) => Ok((Some(value_at..stop), next)),
            Err(_) if self.is_salvaging && stop == end && depth.level() == self.open_level => Ok((None, end)),
            Err(error) => Err(error),
        }
    }

    /// Starts a group in a message at `depth`. A group has no length, so it is open if that message is.
    #[inline(always)]
    pub(super) fn open_group(&mut self, depth: Depth) {
        self.open_level += u32::from(depth.level() == self.open_level);
    }

    #[inline(always)]
    pub(super) fn close_group(&mut self, depth: Depth) {
        self.open_level = self.open_level.min(depth.level());
    }

    /// The position after the end tag of the group with that number, which is to be at `at`.
    pub(super) fn group_end(&self, number: u32, at: usize, end: usize, depth: Depth) -> Result<usize, ParseError> {
        match read::tag(&self.input[..end], at) {
            Ok((tag, next)) if tag.number == number => Ok(next),
            Ok((tag, _)) => Err(self.error(WireFault::WrongGroupEnd { start: number, end: tag.number }, at, depth)),
            Err(fault) => Err(self.error(fault, at, depth)),
        }
    }
}
