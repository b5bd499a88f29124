//! Writing messages, in one pass.
//!
//! Records and drafts go through the same loop over their slots, in which each field's [`WriteOp`] says what to do. Unless
//! everything is to be written afresh, a record is its original bytes, and a draft over one is a [`patch`] of them.

mod patch;

use std::io;

use bytes::Bytes;
pub(super) use patch::{Part, patch};

use crate::{
    engine::{
        Body, Encoding, Entries, Handle, Label, Shape, TableField, View,
        draft::Draft,
        record::{Record, Stored},
        schema::WriteOp,
        view::Blobs,
    },
    error::WireFault,
    stack::Depth,
    wire::{Output, Sink, Value, WireType, read, varint::Encoded},
};

impl Handle {
    pub(crate) fn to_vec(&self) -> Vec<u8> {
        self.original().map_or_else(|| self.encoded(Output::new(), Mode::Preserving).into_vec(), <[u8]>::to_vec)
    }

    pub(crate) fn to_bytes(&self) -> Bytes {
        match (self.body(), self.original()) {
            (Body::Parsed(record), Some(original)) => record.share(original),
            _ => self.to_vec().into(),
        }
    }

    pub(crate) fn to_canonical_vec(&self) -> Vec<u8> {
        self.record().inspect(|record| record.prefetch());
        self.encoded(Output::new(), Mode::Canonical).into_vec()
    }

    pub(crate) fn serialized_size(&self) -> usize {
        self.original().map_or_else(|| self.encoded(Output::new(), Mode::Preserving).len(), <[u8]>::len)
    }

    pub(crate) fn write_to(&self, writer: &mut dyn io::Write) -> io::Result<()> {
        self.encoded(Output::new(), Mode::Preserving).write_to(writer)
    }

    /// Appends what [`Self::to_vec`] gives.
    pub(crate) fn write_into(&self, sink: &mut Sink) {
        Output::appending(sink, |output| self.encoded(output, Mode::Preserving));
    }

    pub(crate) fn write_delimited_to(&self, writer: &mut dyn io::Write) -> io::Result<()> {
        let mut encoder = Encoder { output: Output::new(), mode: Mode::Preserving };
        encoder.delimited(Encoded::EMPTY, self, Depth::ROOT);
        encoder.output.write_to(writer)
    }

    #[inline(always)]
    fn encoded<'a>(&'a self, output: Output<'a>, mode: Mode) -> Output<'a> {
        let mut encoder = Encoder { output, mode };
        encoder.message(self, Depth::ROOT);
        encoder.output
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Fields that were not edited keep their bytes.
    Preserving,
    /// Everything is written afresh.
    Canonical,
}

struct Encoder<'a> {
    output: Output<'a>,
    mode: Mode,
}

impl<'a> Encoder<'a> {
    #[inline(always)]
    fn message(&mut self, message: &'a Handle, depth: Depth) {
        let is_preserving = self.mode == Mode::Preserving;
        match message.body() {
            Body::Parsed(record) if is_preserving && let Some(original) = record.original() => {
                self.output.refer(original)
            }
            Body::Parsed(record) if !record.has_rest() => self.record(record, depth),
            Body::Draft(draft) if is_preserving && draft.original().is_some() => self.patched(draft, depth),
            Body::Draft(draft) if !draft.has_rest() => self.draft(draft, depth),
            _ => self.any_message(message, depth),
        }
    }

    #[inline(never)]
    fn record(&mut self, record: Record<'a>, depth: Depth) {
        for stored in record.slots() {
            self.field(stored, depth);
        }
    }

    #[inline(never)]
    fn draft(&mut self, draft: Draft<'a>, depth: Depth) {
        for stored in draft.slots() {
            self.field(stored, depth);
        }
    }

    #[inline(never)]
    fn patched(&mut self, draft: Draft<'a>, depth: Depth) {
        patch(draft.original().unwrap_or_default(), &draft.changed_fields(), |part| match part {
            Part::Kept(bytes) => self.output.refer(bytes),
            Part::Changed(field) => _ = draft.stored_fields().get(field).map(|stored| self.field(stored, depth)),
        });
    }

    /// A message that may have unknown fields, and fields without slots.
    #[inline(never)]
    fn any_message(&mut self, message: &'a Handle, depth: Depth) {
        for stored in message.stored_fields() {
            self.field(stored, depth);
        }
        // Unknown fields keep their order in either mode, as the conformance suite demands.
        for piece in message.unknown_pieces() {
            match self.mode {
                Mode::Canonical => self.unpadded(piece).expect("unknown fields are well formed"),
                Mode::Preserving => self.output.refer(piece),
            }
        }
    }

    /// The same fields with the shortest varints. A group is just its two tags, so this needs no recursion.
    fn unpadded(&mut self, fields: &'a [u8]) -> Result<(), WireFault> {
        let mut at = 0;
        while at < fields.len() {
            let tag;
            (tag, at) = read::tag(fields, at)?;
            self.output.varint(tag.wire_type.tag(tag.number));
            if matches!(tag.wire_type, WireType::StartGroup | WireType::EndGroup) {
                continue;
            }
            let (value, end) = read::value(fields, at, tag, read::Nesting::UNLIMITED)?;
            match value {
                Value::Varint(value) => self.output.varint(value),
                Value::LengthDelimited(bytes) => self.output.refer_field(Encoded::EMPTY, bytes),
                _ => self.output.copy(&fields[at..end]),
            }
            at = end;
        }
        Ok(())
    }

    #[inline(always)]
    fn field(&mut self, stored: Stored<'a>, depth: Depth) {
        let field = stored.field();
        match field.write_op {
            WriteOp::Unsigned => self.set_number(stored, Encoding::Uint64),
            WriteOp::Int32 => self.set_number(stored, Encoding::Int32),
            WriteOp::Sint32 => self.set_number(stored, Encoding::Sint32),
            WriteOp::Sint64 => self.set_number(stored, Encoding::Sint64),
            WriteOp::Fixed32 => self.set_number(stored, Encoding::Fixed32),
            WriteOp::Fixed64 => self.set_number(stored, Encoding::Fixed64),
            WriteOp::Blob => {
                let bytes = stored.bytes();
                if !bytes.is_empty() || field.has_presence() {
                    self.output.refer_field(field.tag, bytes);
                }
            }
            WriteOp::Message => {
                if let View::Message(message) = stored.view_as(Shape::Message) {
                    self.delimited(field.tag, message, depth);
                }
            }
            WriteOp::Messages => {
                if let View::Messages(messages) = stored.view_as(Shape::Messages) {
                    self.messages(field.tag, messages, depth);
                }
            }
            WriteOp::Other => self.other_field(stored, depth),
        }
    }

    /// A number, unless it is a zero without presence.
    #[inline(always)]
    fn set_number(&mut self, stored: Stored<'_>, kind: Encoding) {
        if let View::Bits(bits) = stored.view_as(Shape::Bits)
            && (bits != 0 || stored.field().has_presence())
        {
            number(&mut self.output, stored.field().tag, kind, bits);
        }
    }

    #[inline(never)]
    fn other_field(&mut self, stored: Stored<'a>, depth: Depth) {
        let field = stored.field();
        match stored.view() {
            View::Bools(items) => numbers(&mut self.output, field, items),
            View::Words32(items) => numbers(&mut self.output, field, items),
            View::Words64(items) => numbers(&mut self.output, field, items),
            View::Blobs(Blobs::Parsed(items)) => {
                items.bytes().for_each(|bytes| self.output.refer_field(field.tag, bytes))
            }
            View::Blobs(Blobs::Draft(items)) => {
                items.iter().for_each(|blob| self.output.refer_field(field.tag, blob.bytes()))
            }
            View::Map(entries) => self.map(field, entries, depth),
            View::Message(message) => self.enclosed(field, message, depth),
            View::Messages(messages) => messages.iter().for_each(|message| self.enclosed(field, message, depth)),
            View::Bits(_) | View::Text(_) | View::Repaired(_) | View::Bytes(_) => {
                unreachable!("these have their own ops")
            }
        }
    }

    #[inline(never)]
    fn messages(&mut self, tag: Encoded, messages: &'a [Handle], depth: Depth) {
        for message in messages {
            self.delimited(tag, message, depth);
        }
    }

    #[inline(always)]
    fn delimited(&mut self, tag: Encoded, message: &'a Handle, depth: Depth) {
        let open = self.output.open(tag);
        depth.descend(
            #[inline(always)]
            |depth| self.message(message, depth),
        );
        self.output.close(open);
    }

    /// A group, or an item of a MessageSet.
    #[inline(never)]
    fn enclosed(&mut self, field: &TableField, message: &'a Handle, depth: Depth) {
        let group = if field.is_set_item { 1 } else { field.number };
        self.output.varint(WireType::StartGroup.tag(group));
        if field.is_set_item {
            self.output.varint_field(WireType::Varint.encoded_tag(2), field.number.into());
            self.delimited(WireType::LengthDelimited.encoded_tag(3), message, depth);
        } else {
            depth.descend(|depth| self.message(message, depth));
        }
        self.output.varint(WireType::EndGroup.tag(group));
    }

    #[inline(never)]
    fn map(&mut self, field: &'a TableField, entries: Entries<'a>, depth: Depth) {
        let Some([key_field, value_field]) = field.map_fields() else { return };
        for (key, value) in entries.iter() {
            let open = self.output.open(field.tag);
            self.entry_part(key_field, key, depth);
            self.entry_part(value_field, value, depth);
            self.output.close(open);
        }
    }

    #[inline(always)]
    fn entry_part(&mut self, field: &'a TableField, view: View<'a>, depth: Depth) {
        match view {
            View::Bits(bits) => number(&mut self.output, field.tag, field.kind, bits),
            View::Message(message) if field.kind == Encoding::Group => self.enclosed(field, message, depth),
            View::Message(message) => self.delimited(field.tag, message, depth),
            _ => self.output.refer_field(field.tag, view.bytes().unwrap_or_default()),
        }
    }
}

#[inline(always)]
fn number(sink: &mut Sink, tag: Encoded, kind: Encoding, bits: u64) {
    match kind.wire_type() {
        WireType::Fixed32 => sink.fixed32_field(tag, bits as u32),
        WireType::Fixed64 => sink.fixed64_field(tag, bits),
        _ => sink.varint_field(tag, kind.varint_of_bits(bits)),
    }
}

#[inline(always)]
fn numbers<T: Copy + Into<u64>>(sink: &mut Sink, field: &TableField, items: &[T]) {
    let (kind, bits) = (field.kind, items.iter().map(|item| (*item).into()));
    if field.label != Label::Packed || items.is_empty() {
        return bits.for_each(|bits| number(sink, field.tag, kind, bits));
    }
    match kind {
        Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32 => {
            sink.varint_field(field.tag, 4 * items.len() as u64);
            sink.copy_each(bits.map(|bits| (bits as u32).to_le_bytes()));
        }
        Encoding::Double | Encoding::Fixed64 | Encoding::Sfixed64 => {
            sink.varint_field(field.tag, 8 * items.len() as u64);
            sink.copy_each(bits.map(u64::to_le_bytes));
        }
        _ => {
            let open = sink.open(field.tag);
            match kind {
                Encoding::Int32 | Encoding::Enum => {
                    bits.for_each(|bits| sink.varint(Encoding::Int32.varint_of_bits(bits)))
                }
                Encoding::Sint32 | Encoding::Sint64 => bits.for_each(|bits| sink.varint(kind.varint_of_bits(bits))),
                _ => bits.for_each(|bits| sink.varint(bits)),
            }
            sink.close(open);
        }
    }
}
