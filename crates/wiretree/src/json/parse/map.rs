//! Reading maps.

use std::ops::Range;

use jiter::Peek;

use super::Parser;
use super::scalar::{self, Stored};
use crate::MapKey;
use crate::reflect::{FieldRef, Kind};
use crate::textual::{Fault, Outcome, a_value_of};
use crate::wire::WireType;

/// An entry that has been written.
pub(super) struct WrittenEntry {
    /// The key, if it is a number or a bool. For a string, its first bytes, which settle most comparisons.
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
            let tag = scalar::wire_type(key.kind).encoded_tag(1);
            let mut entry = WrittenEntry { number: 0, text: 0..0, start, offset };
            if key.kind == Kind::String {
                self.wire.bytes_field(tag, name.as_bytes());
                entry.number = prefix(name.as_bytes()).into();
                entry.text = self.wire.position() - name.len()..self.wire.position();
            } else {
                let number = scalar::numeric_key(key.kind, name);
                entry.number =
                    number.ok_or_else(|| self.json.expected_at(self.json.token_at(offset), a_value_of(key)))?;
                self.wire.tag(tag);
                scalar::write_integer(&mut self.wire, key.kind, entry.number);
            }
            let next = self.json.peek()?;
            let stored = self.nested(
                #[inline(always)]
                |this| this.element(value, next),
            );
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
        let text = |entry: &WrittenEntry| &self.wire.buffer()[entry.text.clone()];
        let compare = |a: &WrittenEntry, b: &WrittenEntry| a.number.cmp(&b.number).then_with(|| text(a).cmp(text(b)));
        if !entries.is_sorted_by(|a, b| compare(a, b).is_lt()) {
            let mut order: Vec<usize> = (0..entries.len()).collect();
            order.sort_by(|&a, &b| compare(&entries[a], &entries[b]));
            let is_repeated = |[a, b]: &&[usize; 2]| compare(&entries[*a], &entries[*b]).is_eq();
            if let Some([_, later]) = order.array_windows().find(is_repeated) {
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

/// The first eight bytes, padded with zeros, as a number that sorts as they do.
fn prefix(key: &[u8]) -> u64 {
    let short = || key.iter().rev().fold(0, |prefix, &byte| prefix >> 8 | u64::from(byte) << 56);
    key.first_chunk().map_or_else(short, |first| u64::from_be_bytes(*first))
}
