//! Reading maps.

use std::ops::Range;

use jiter::Peek;

use super::Parser;
use super::scalar::{self, Stored};
use crate::MapKey;
use crate::reflect::{FieldRef, Kind};
use crate::textual::{Fault, Outcome, a_value_of};
use crate::wire::{WireType, varint::Encoded};

/// An entry that has been written.
pub(super) struct WrittenEntry {
    /// The key, if it is a number or a bool.
    number: i128,
    /// Where the key was written, if it is a string.
    text: Range<usize>,
    start: usize,
    /// Where the key was read.
    offset: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn map(&mut self, field: FieldRef<'a>, next: Peek) -> Outcome {
        if next != Peek::Object {
            return Err(self.json.expected("an object"));
        }
        let (key, value) = field.map_entry().expect("the field is a map");
        let first = self.entries.len();
        let mut is_first = true;
        loop {
            let start = self.wire.position();
            let Some((name, offset)) = self.json.key(std::mem::take(&mut is_first))? else { break };
            let body = self.wire.open(WireType::LengthDelimited.encoded_tag(field.number));
            self.wire.tag(scalar::wire_type(key.kind).encoded_tag(1));
            let mut entry = WrittenEntry { number: 0, text: 0..0, start, offset };
            if key.kind == Kind::String {
                self.wire.bytes_field(Encoded::EMPTY, name.as_bytes());
                entry.text = self.wire.position() - name.len()..self.wire.position();
            } else {
                let number = scalar::numeric_key(key.kind, name);
                entry.number =
                    number.ok_or_else(|| self.json.expected_at(self.json.token_at(offset), a_value_of(key)))?;
                scalar::write_integer(&mut self.wire, key.kind, entry.number);
            }
            let next = self.json.peek()?;
            let stored = self.nested(|this| this.element(value, next));
            if stored.map_err(|fault| fault.in_entry(Some(self.written_key(key.kind, &entry))))? == Stored::Ignored {
                self.wire.buffer_mut().truncate(start);
                continue;
            }
            let shift = self.wire.close_in_place(body);
            self.entries.push(WrittenEntry { text: entry.text.start + shift..entry.text.end + shift, ..entry });
        }
        self.sort_entries(first)
    }

    /// Orders the entries of the map that has just ended by key, and refuses a key that is there twice.
    fn sort_entries(&mut self, first: usize) -> Outcome {
        let entries = &self.entries[first..];
        let key = |entry: &WrittenEntry| (entry.number, &self.wire.buffer()[entry.text.clone()]);
        if !entries.is_sorted_by(|a, b| key(a) < key(b)) {
            let mut order: Vec<usize> = (0..entries.len()).collect();
            order.sort_by_key(|&index| key(&entries[index]));
            if let Some([_, later]) = order.array_windows().find(|[a, b]| key(&entries[*a]) == key(&entries[*b])) {
                return Err(Fault::at(self.json.token_at(entries[*later].offset), "expected this key only once"));
            }
            self.wire.reorder(|index| entries.get(index).map(|entry| entry.start), &order);
        }
        self.entries.truncate(first);
        Ok(())
    }

    fn written_key(&self, kind: Kind, entry: &WrittenEntry) -> MapKey {
        match kind {
            Kind::String => MapKey::String(self.wire.buffer()[entry.text.clone()].into()),
            _ => scalar::key_of_number(kind, entry.number),
        }
    }
}
