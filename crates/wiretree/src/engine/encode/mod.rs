//! Writing messages, in one pass.
//!
//! Records and drafts go through the same loop over their slots, in which each field's [`WriteOp`] says what to do. Unless
//! everything is to be written afresh, a record is its original bytes, and a draft over one is a [`patch`] of them.

// What is inlined here is inlined only with optimisation. Without it, each level would take tens of KiB of stack.

mod patch;
mod pen;

use std::{io, slice};

use bytes::Bytes;
pub(super) use patch::{Part, patch};
use pen::{At, Pen};

use crate::{
    engine::{
        Blob, Body, Encoding, Entries, Handle, Label, Shape, TableField, View,
        draft::Draft,
        index::ParsedBlob,
        record::{Record, StoredField},
        schema::WriteOp,
        view::Blobs,
    },
    error::WireFault,
    stack::Depth,
    wire::{Output, Sink, Value, WireType, read, varint::Encoded},
};

/// Fields that were not edited keep their bytes.
const PRESERVING: bool = false;
/// Everything is written afresh.
const CANONICAL: bool = true;

/// A longer message is not written in place, where each level of lengths would move its long values once more.
const MAX_IN_PLACE: usize = 1 << 20;

impl Handle {
    pub(crate) fn to_vec(&self) -> Vec<u8> {
        if let Some(original) = self.original() {
            return original.to_vec();
        }
        let mut output = Output::new();
        self.encode::<PRESERVING>(&mut output);
        output.into_vec()
    }

    pub(crate) fn to_bytes(&self) -> Bytes {
        match (self.body(), self.original()) {
            (Body::Parsed(record), Some(original)) => record.share(original),
            _ => self.to_vec().into(),
        }
    }

    pub(crate) fn to_canonical_vec(&self) -> Vec<u8> {
        self.record().inspect(|record| record.prefetch());
        // A parsed message comes out about as long as it went in, so it can be written where it is to stay.
        if let Some(original) = self.original().filter(|original| original.len() <= MAX_IN_PLACE) {
            let mut sink = Sink::from(Vec::with_capacity(original.len() + pen::ROOM));
            Output::appending(&mut sink, |output| self.encode::<CANONICAL>(output));
            return sink.into_vec();
        }
        let mut output = Output::new();
        self.encode::<CANONICAL>(&mut output);
        output.into_vec()
    }

    pub(crate) fn serialized_size(&self) -> usize {
        if let Some(original) = self.original() {
            return original.len();
        }
        let mut output = Output::new();
        self.encode::<PRESERVING>(&mut output);
        output.len()
    }

    pub(crate) fn write_to(&self, writer: &mut dyn io::Write) -> io::Result<()> {
        let mut output = Output::new();
        self.encode::<PRESERVING>(&mut output);
        output.write_to(writer)
    }

    /// Appends what [`Self::to_vec`] gives.
    pub(crate) fn write_into(&self, sink: &mut Sink) {
        match self.original() {
            Some(original) => sink.copy(original),
            None => Output::appending(sink, |output| self.encode::<PRESERVING>(output)),
        }
    }

    pub(crate) fn write_delimited_to(&self, writer: &mut dyn io::Write) -> io::Result<()> {
        let mut output = Output::new();
        Pen::write(&mut output, |pen, at| pen.child::<PRESERVING>(at, Encoded::EMPTY, self, Depth::ROOT));
        output.write_to(writer)
    }

    #[inline(always)]
    fn encode<'a, const MODE: bool>(&'a self, output: &mut Output<'a>) {
        Pen::write(
            output,
            #[inline(always)]
            |pen, at| pen.message::<MODE>(at, self, Depth::ROOT),
        );
    }
}

/// Messages.
impl<'a> Pen<'_, 'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn message<const MODE: bool>(&mut self, at: At, message: &'a Handle, depth: Depth) -> At {
        match message.body() {
            Body::Draft(draft) if MODE == PRESERVING && draft.is_plain() => self.draft(at, draft, depth),
            Body::Parsed(record) if MODE == CANONICAL && !record.has_rest() => self.record(at, record, depth),
            Body::Parsed(record)
                if MODE == PRESERVING
                    && let Some(original) = record.original() =>
            {
                self.raw(at, original)
            }
            _ => self.any_message::<MODE>(at, message, depth),
        }
    }

    /// A parsed message that has only slots.
    #[inline(never)]
    fn record(&mut self, mut at: At, record: Record<'a>, depth: Depth) -> At {
        for stored in record.slots() {
            at = self.field::<CANONICAL>(at, stored, depth);
        }
        at
    }

    /// A new message that has only slots.
    #[inline(never)]
    fn draft(&mut self, mut at: At, draft: Draft<'a>, depth: Depth) -> At {
        for stored in draft.owned_slots() {
            at = self.field::<PRESERVING>(at, stored, depth);
        }
        at
    }

    #[inline(never)]
    fn any_message<const MODE: bool>(&mut self, mut at: At, message: &'a Handle, depth: Depth) -> At {
        if let Some(draft) = message.draft().filter(|_| MODE == PRESERVING)
            && let Some(original) = draft.original()
        {
            return patch(original, &draft.changed_fields(), at, |at, part| match part {
                Part::Kept(bytes) => self.raw(at, bytes),
                Part::Changed(field) => match draft.get(field) {
                    Some(stored) => self.field::<PRESERVING>(at, stored, depth),
                    None => at,
                },
            });
        }
        for stored in message.stored_fields() {
            at = self.field::<MODE>(at, stored, depth);
        }
        // Unknown fields keep their order in either mode, as the conformance suite demands.
        for piece in message.unknown_pieces() {
            at = match MODE {
                PRESERVING => self.raw(at, piece),
                CANONICAL => self.with_output(at, |output| unpadded(output, piece).expect("they are well formed")),
            };
        }
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn child<const MODE: bool>(&mut self, at: At, tag: Encoded, message: &'a Handle, depth: Depth) -> At {
        self.delimited(
            at,
            tag,
            #[inline(always)]
            |pen, at| match depth.shallow() {
                Some(depth) => pen.message::<MODE>(at, message, depth),
                None => pen.deep_message::<MODE>(at, message, depth),
            },
        )
    }

    #[inline(never)]
    fn deep_message<const MODE: bool>(&mut self, at: At, message: &'a Handle, depth: Depth) -> At {
        depth.descend_heavily(|depth| self.message::<MODE>(at, message, depth))
    }

    /// Groups, or an item of a MessageSet.
    #[inline(never)]
    fn enclosed<const MODE: bool>(&mut self, mut at: At, field: &TableField, all: &'a [Handle], depth: Depth) -> At {
        let group = if field.is_set_item { 1 } else { field.number };
        for message in all {
            at = self.bare_varint(at, WireType::StartGroup.tag(group));
            if field.is_set_item {
                at = self.varint(at, WireType::Varint.encoded_tag(2), field.number.into());
                at = self.child::<MODE>(at, WireType::LengthDelimited.encoded_tag(3), message, depth);
            } else {
                at = self.deep_message::<MODE>(at, message, depth);
            }
            at = self.bare_varint(at, WireType::EndGroup.tag(group));
        }
        at
    }
}

/// Fields.
impl<'a> Pen<'_, 'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<const MODE: bool>(&mut self, mut at: At, stored: StoredField<'a>, depth: Depth) -> At {
        let field = stored.field();
        match field.write_op {
            WriteOp::Unsigned => self.number_if_set(at, stored, Encoding::Uint64),
            WriteOp::Int32 => self.number_if_set(at, stored, Encoding::Int32),
            WriteOp::Fixed32 => self.number_if_set(at, stored, Encoding::Fixed32),
            WriteOp::Fixed64 => self.number_if_set(at, stored, Encoding::Fixed64),
            WriteOp::Sint32 => self.number_if_set(at, stored, Encoding::Sint32),
            WriteOp::Sint64 => self.number_if_set(at, stored, Encoding::Sint64),
            WriteOp::Blob => match stored.blob() {
                Ok(blob) if blob.is_empty() && !field.has_presence() => at,
                Ok(blob) => self.owned_blob(at, field.tag, blob),
                Err(blob) if blob.is_empty() && !field.has_presence() => at,
                Err(blob) => self.parsed_blob::<32>(at, field.tag, blob),
            },
            WriteOp::Message => match stored.view_as(Shape::Message) {
                View::Message(message) => self.child::<MODE>(at, field.tag, message, depth),
                _ => at,
            },
            WriteOp::Messages => {
                for message in stored.items::<Handle>(Shape::Messages) {
                    at = self.child::<MODE>(at, field.tag, message, depth);
                }
                at
            }
            WriteOp::Words32 => self.numbers(at, field, stored.items::<u32>(Shape::Words32)),
            WriteOp::Words64 => self.numbers(at, field, stored.items::<u64>(Shape::Words64)),
            WriteOp::Other => self.other_field::<MODE>(at, &stored.view(), field, depth),
        }
    }

    #[inline(never)]
    fn other_field<const MODE: bool>(&mut self, at: At, view: &View<'a>, field: &'a TableField, depth: Depth) -> At {
        let tag = field.tag;
        match *view {
            View::Blobs(Blobs::Parsed(items)) => {
                items.iter().fold(at, |at, blob| self.parsed_blob::<80>(at, tag, blob))
            }
            View::Blobs(Blobs::Draft(items)) => items.iter().fold(at, |at, blob| self.owned_blob(at, tag, blob)),
            View::Bools(items) => self.numbers(at, field, items),
            View::Map(entries) => self.map::<MODE>(at, field, entries, depth),
            View::Message(message) => self.enclosed::<MODE>(at, field, slice::from_ref(message), depth),
            View::Messages(messages) => self.enclosed::<MODE>(at, field, messages, depth),
            // Only a wrong call from generated code puts another kind of list here.
            _ => at,
        }
    }

    /// A number, unless it is a zero without presence.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number_if_set(&mut self, at: At, stored: StoredField<'_>, kind: Encoding) -> At {
        match stored.view_as(Shape::Bits) {
            View::Bits(bits) if stored.field().has_presence() || bits != 0 => {
                self.number(at, stored.field().tag, kind, bits)
            }
            _ => at,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, at: At, tag: Encoded, kind: Encoding, bits: u64) -> At {
        match kind.wire_type() {
            WireType::Fixed32 => self.fixed::<4>(at, tag, bits),
            WireType::Fixed64 => self.fixed::<8>(at, tag, bits),
            _ => self.varint(at, tag, kind.varint_of_bits(bits)),
        }
    }

    /// A short value is copied together with the input that follows it, `N` bytes in all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn parsed_blob<const N: usize>(&mut self, at: At, tag: Encoded, blob: ParsedBlob<'a>) -> At {
        match blob.as_block::<N>() {
            Some((block, len)) => self.short_blob(at, tag, block, len),
            None => self.any_blob(at, tag, blob.bytes()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn owned_blob(&mut self, at: At, tag: Encoded, blob: &'a Blob) -> At {
        match blob.as_inline() {
            Some((block, len)) => self.short_blob(at, tag, &block, len),
            None => self.any_blob(at, tag, blob.bytes()),
        }
    }

    #[inline(never)]
    fn any_blob(&mut self, at: At, tag: Encoded, bytes: &'a [u8]) -> At {
        self.blob(at, tag, bytes)
    }

    #[inline(never)]
    fn numbers<T: Copy + Into<u64>>(&mut self, at: At, field: &TableField, items: &[T]) -> At {
        let (tag, kind, bits) = (field.tag, field.kind, items.iter().map(|item| (*item).into()));
        if field.label != Label::Packed || items.is_empty() {
            return bits.fold(at, |at, bits| self.number(at, tag, kind, bits));
        }
        match kind {
            Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32 => {
                let at = self.varint(at, tag, 4 * items.len() as u64);
                self.all_fixed::<4>(at, items)
            }
            Encoding::Double | Encoding::Fixed64 | Encoding::Sfixed64 => {
                let at = self.varint(at, tag, 8 * items.len() as u64);
                self.all_fixed::<8>(at, items)
            }
            Encoding::Int32 | Encoding::Enum => {
                self.packed(at, tag, items, |bits| Encoding::Int32.varint_of_bits(bits))
            }
            Encoding::Sint32 => self.packed(at, tag, items, |bits| Encoding::Sint32.varint_of_bits(bits)),
            Encoding::Sint64 => self.packed(at, tag, items, |bits| Encoding::Sint64.varint_of_bits(bits)),
            _ => self.packed(at, tag, items, |bits| bits),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn packed(&mut self, at: At, tag: Encoded, items: &[impl Into<u64> + Copy], varint: impl Fn(u64) -> u64) -> At {
        self.delimited(
            at,
            tag,
            #[inline(always)]
            |pen, mut at| {
                for item in items {
                    at = pen.bare_varint(at, varint((*item).into()));
                }
                at
            },
        )
    }

    #[inline(never)]
    fn map<const MODE: bool>(&mut self, mut at: At, field: &'a TableField, entries: Entries<'a>, depth: Depth) -> At {
        let Some([key_field, value_field]) = field.map_fields() else { return at };
        for (key, value) in entries.iter() {
            at = self.delimited(
                at,
                field.tag,
                #[inline(always)]
                |pen, at| {
                    let at = pen.entry_part::<MODE>(at, key_field, key, depth);
                    pen.entry_part::<MODE>(at, value_field, value, depth)
                },
            );
        }
        at
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entry_part<const MODE: bool>(&mut self, at: At, field: &'a TableField, view: View<'a>, depth: Depth) -> At {
        match view {
            View::Bits(bits) => self.number(at, field.tag, field.kind, bits),
            View::Message(message) if field.kind == Encoding::Group => {
                self.enclosed::<MODE>(at, field, slice::from_ref(message), depth)
            }
            View::Message(message) => self.child::<MODE>(at, field.tag, message, depth),
            _ => self.blob(at, field.tag, view.bytes().unwrap_or_default()),
        }
    }
}

/// The same fields with the shortest varints. A group is just its two tags, so this needs no recursion.
fn unpadded<'a>(output: &mut Output<'a>, fields: &'a [u8]) -> Result<(), WireFault> {
    let mut at = 0;
    while at < fields.len() {
        let tag;
        (tag, at) = read::tag(fields, at)?;
        output.varint(tag.wire_type.tag(tag.number));
        if matches!(tag.wire_type, WireType::StartGroup | WireType::EndGroup) {
            continue;
        }
        let (value, end) = read::value(fields, at, tag, read::Nesting::UNLIMITED)?;
        match value {
            Value::Varint(value) => output.varint(value),
            Value::LengthDelimited(bytes) => output.refer_field(Encoded::EMPTY, bytes),
            _ => output.copy(&fields[at..end]),
        }
        at = end;
    }
    Ok(())
}
