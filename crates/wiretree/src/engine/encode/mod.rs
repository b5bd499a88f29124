//! Writing messages, in one pass.

mod buffer;
mod output;

use std::io;

pub(crate) use buffer::Buffer;
use bytes::Bytes;
use output::Output;

use crate::{
    engine::{Body, Encoding, Entries, Handle, Label, TableField, View},
    error::WireFault,
    stack::Depth,
    wire::{Value, WireType, read, varint::Encoded},
};

impl Handle {
    pub(crate) fn to_vec(&self) -> Vec<u8> {
        self.original().map_or_else(|| Writer::run(self, Mode::Preserving).into_vec(), <[u8]>::to_vec)
    }

    pub(crate) fn to_bytes(&self) -> Bytes {
        match (self.body(), self.original()) {
            (Body::Parsed(record), Some(original)) => record.share(original),
            _ => self.to_vec().into(),
        }
    }

    pub(crate) fn to_canonical_vec(&self) -> Vec<u8> {
        self.record().inspect(|record| record.prefetch());
        Writer::run(self, Mode::Canonical).into_vec()
    }

    pub(crate) fn serialized_size(&self) -> usize {
        self.original().map_or_else(|| Writer::run(self, Mode::Preserving).len(), <[u8]>::len)
    }

    pub(crate) fn write_to(&self, writer: &mut dyn io::Write) -> io::Result<()> {
        Writer::run(self, Mode::Preserving).write_to(writer)
    }

    pub(crate) fn write_delimited_to(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        let mut writer = Writer { output: Output::new(), mode: Mode::Preserving };
        writer.delimited(Encoded { word: 0, len: 0 }, self, Depth::ROOT);
        writer.output.write_to(sink)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Messages that were not edited keep their bytes.
    Preserving,
    /// Everything is written afresh.
    Canonical,
}

struct Writer<'a> {
    output: Output<'a>,
    mode: Mode,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    fn run(message: &'a Handle, mode: Mode) -> Output<'a> {
        let mut writer = Self { output: Output::new(), mode };
        writer.message(message, Depth::ROOT);
        writer.output
    }

    #[inline(always)]
    fn message(&mut self, message: &'a Handle, depth: Depth) {
        match message.body() {
            Body::Parsed(record)
                if self.mode == Mode::Preserving
                    && let Some(original) = record.original() =>
            {
                self.output.bytes(original)
            }
            Body::Parsed(record) => self.fields(message, || (record.fields(), record.has_unknown()), depth),
            Body::Draft(draft) => {
                self.output.bytes(draft.tape_bytes());
                self.fields(message, || (draft.entries(message.table()), draft.may_have_unknown()), depth);
            }
            Body::Default => {}
        }
    }

    /// `contents` gives the fields, and whether there are unknown ones.
    #[inline(never)]
    fn fields<I>(&mut self, message: &'a Handle, contents: impl FnOnce() -> (I, bool), depth: Depth)
    where
        I: Iterator<Item = (&'a TableField, View<'a>)>,
    {
        let (fields, has_unknown) = contents();
        for (field, view) in fields {
            if view.is_set(field) {
                self.field(field, view, depth);
            }
        }
        if has_unknown {
            self.unknown(message);
        }
    }

    /// Unknown fields keep their order in either mode, as the conformance suite demands.
    #[cold]
    fn unknown(&mut self, message: &'a Handle) {
        for piece in message.unknown_pieces() {
            match self.mode {
                Mode::Canonical => self.unpadded(piece).expect("unknown fields are well formed"),
                Mode::Preserving => self.output.bytes(piece),
            }
        }
    }

    /// The same fields with the shortest varints. A group is just its two tags, so this needs no recursion.
    fn unpadded(&mut self, fields: &'a [u8]) -> Result<(), WireFault> {
        let mut at = 0;
        while at < fields.len() {
            let tag;
            (tag, at) = read::tag(fields, at)?;
            self.output.buffer.varint(tag.wire_type.tag(tag.number));
            if matches!(tag.wire_type, WireType::StartGroup | WireType::EndGroup) {
                continue;
            }
            let (value, end) = read::value(fields, at, tag, read::Nesting::UNLIMITED)?;
            match value {
                Value::Varint(value) => self.output.buffer.varint(value),
                Value::LengthDelimited(bytes) => {
                    self.output.buffer.varint(bytes.len() as u64);
                    self.output.bytes(bytes);
                }
                _ => self.output.bytes(&fields[at..end]),
            }
            at = end;
        }
        Ok(())
    }

    #[inline(always)]
    fn field(&mut self, field: &'a TableField, view: View<'a>, depth: Depth) {
        match view {
            View::Bits(bits) => self.output.buffer.number(field, bits),
            View::Text(text) => self.output.blob(field, text.as_bytes()),
            View::Repaired(repaired) => self.output.blob(field, repaired.bytes()),
            View::Bytes(bytes) => self.output.blob(field, bytes),
            View::Message(message) => self.child(field, message, depth),
            View::Bools(items) => self.numbers(field, items),
            View::Words32(items) => self.numbers(field, items),
            View::Words64(items) => self.numbers(field, items),
            View::Blobs(items) => {
                for index in 0..items.len() {
                    self.output.blob(field, items.get(index).and_then(View::bytes).unwrap_or_default());
                }
            }
            View::Messages(messages) => {
                for message in messages {
                    self.child(field, message, depth);
                }
            }
            View::Map(entries) => self.map(field, entries, depth),
        }
    }

    #[inline(always)]
    fn child(&mut self, field: &TableField, message: &'a Handle, depth: Depth) {
        if field.kind == Encoding::Group || field.is_set_item {
            self.enclosed(field, message, depth);
        } else {
            self.delimited(field.tag, message, depth);
        }
    }

    #[inline(always)]
    fn delimited(&mut self, tag: Encoded, message: &'a Handle, depth: Depth) {
        let length = self.output.open(tag);
        depth.descend(
            #[inline(always)]
            |depth| self.message(message, depth),
        );
        self.output.close(length);
    }

    /// A group, or an item of a MessageSet.
    #[inline(never)]
    fn enclosed(&mut self, field: &TableField, message: &'a Handle, depth: Depth) {
        let group = if field.is_set_item { 1 } else { field.number };
        self.output.buffer.varint(WireType::StartGroup.tag(group));
        if field.is_set_item {
            self.output.buffer.varint(WireType::Varint.tag(2));
            self.output.buffer.varint(field.number.into());
            self.delimited(Encoded::new(WireType::LengthDelimited.tag(3)), message, depth);
        } else {
            depth.descend(|depth| self.message(message, depth));
        }
        self.output.buffer.varint(WireType::EndGroup.tag(group));
    }

    #[inline(never)]
    fn numbers<T: Copy + Into<u64>>(&mut self, field: &TableField, items: &[T]) {
        let bits = items.iter().map(|item| (*item).into());
        if field.label != Label::Packed {
            return bits.for_each(|bits| self.output.buffer.number(field, bits));
        }
        let length = self.output.open(field.tag);
        self.output.buffer.packed(field.kind, bits);
        self.output.close(length);
    }

    #[inline(never)]
    fn map(&mut self, field: &'a TableField, entries: Entries<'a>, depth: Depth) {
        let Some([key_field, value_field]) = field.map_fields() else { return };
        for (key, value) in entries.iter() {
            let length = self.output.open(field.tag);
            self.entry_part(key_field, key, depth);
            self.entry_part(value_field, value, depth);
            self.output.close(length);
        }
    }

    #[inline(always)]
    fn entry_part(&mut self, field: &'a TableField, view: View<'a>, depth: Depth) {
        match view {
            View::Bits(bits) => self.output.buffer.number(field, bits),
            View::Message(message) => self.child(field, message, depth),
            _ => self.output.blob(field, view.bytes().unwrap_or_default()),
        }
    }
}
