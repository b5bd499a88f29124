//! Maps. The index holds their entries sorted by key, with only the last of each key.

use std::{cmp::Ordering, mem::MaybeUninit, ops::Range};

use super::{
    Indexer,
    fast::{again, delimited},
    general::Arrival,
};
use crate::{
    engine::{
        Encoding, Shape, Table, TableField, View,
        index::{OpenRecord, Pair, Run, Span, Word},
    },
    error::ParseError,
    path::MapKey,
    stack::Depth,
    wire::{Reader, Value, WireType, read},
};

const KEY_TAG: u32 = WireType::LengthDelimited.tag(1) as u32;
const VALUE_TAG: u32 = WireType::LengthDelimited.tag(2) as u32;

/// A map that got more entries after its first run.
pub(super) struct Unsorted {
    pairs: Word,
    key_kind: Encoding,
}

impl Indexer<'_> {
    /// Appends a run of entries, which starts with the tag at the start of `rest`, to the field's map.
    ///
    /// # Safety
    ///
    /// The field is a map, and `earlier` is the word that is stored for it.
    #[inline(never)]
    pub(super) unsafe fn map(
        &mut self,
        record: OpenRecord<'_>,
        field: &TableField,
        earlier: Option<Word>,
        rest: Range<usize>,
        depth: Depth,
    ) -> Result<(Word, usize), ParseError> {
        let (Some(entry), Some([key, value])) = (field.child(), field.map_fields()) else {
            unreachable!("tables are checked")
        };
        let input = &self.input[..rest.end];
        // SAFETY: a map is a list of pairs.
        let mut run = unsafe { self.list::<Pair>(earlier) };

        let mut at = rest.start;
        while let Ok((tag, value_at)) = read::tag(input, at)
            && (tag.number, tag.wire_type) == (field.number, WireType::LengthDelimited)
        {
            let arrival = Arrival { tag, at, value_at, end: rest.end, depth };
            let parsed = match self.named_message(key, value, input, arrival) {
                Ok(None) => self.any_entry(record, entry, arrival),
                Ok(Some((pair, next))) => Ok((Some(pair), next)),
                Err(error) => Err(error.within(&value.name, None)),
            };
            let (pair, next) =
                parsed.map_err(|error| error.within_entry(&field.name, damaged_entry_key(key, input, value_at)))?;
            if let Some(pair) = pair {
                self.index.push(&mut run, pair);
            }
            at = next;
        }

        if earlier.is_none() {
            self.sort(&mut run, key.kind);
            return Ok((run.finish(), at));
        }
        // Sorting after each of many runs would take quadratic time.
        let pairs = run.finish();
        // SAFETY: the word is a list's.
        self.unsorted_maps.insert(unsafe { pairs.address() }, Unsorted { pairs, key_kind: key.kind });
        Ok((pairs, at))
    }

    /// The commonest entry that is costly to parse: just a string and then a message.
    #[inline(always)]
    fn named_message(
        &mut self,
        key: &TableField,
        value: &TableField,
        input: &[u8],
        arrival: Arrival,
    ) -> Result<Option<(Pair, usize)>, ParseError> {
        if (key.shape, value.kind) == (Shape::Text, Encoding::Message)
            && let Some(table) = value.child()
            && let Some((start, len)) = delimited(input, arrival.value_at)
            && let entry = &input[..start + len]
            && let Some((key_start, key_len)) = again(entry, start, KEY_TAG).and_then(|at| delimited(entry, at))
            && let Some(value_at) = again(entry, key_start + key_len, VALUE_TAG)
            && delimited(entry, value_at).is_some_and(|(start, len)| start + len == entry.len())
            && self.is_text(key_start, key_len)
            && let Some((child, next)) = self.child(table, entry, value_at, arrival.depth.next())?
        {
            return Ok(Some((Pair { key: Span::short(key_start, key_len).to_bits(), value: child.to_word() }, next)));
        }
        Ok(None)
    }

    /// An entry with fields that it should not have, or with a number that a closed enum lacks, is kept as unknown.
    #[inline(never)]
    fn any_entry(
        &mut self,
        record: OpenRecord<'_>,
        table: &Table,
        arrival: Arrival,
    ) -> Result<(Option<Pair>, usize), ParseError> {
        let mut place = MaybeUninit::uninit();
        let entry = self.index.entry_record(table, &mut place);
        let (body, next) = self.delimited_body(entry, arrival)?;
        let [key, value] = table.fields() else { unreachable!("tables are checked") };
        let is_cut = body.is_none();
        if entry.has_unknown() && !is_cut {
            record.add_unknown_range(&mut self.index, arrival.at..next);
        }
        if entry.has_unknown() || is_cut && (entry.get(key).is_none() || entry.get(value).is_none()) {
            return Ok((None, next));
        }
        // Zero is both the number and the empty span that an absent key or value stands for.
        let value = entry.get(value).unwrap_or_else(|| match value.child() {
            Some(table) => {
                self.may_be_incomplete |= table.required_bits() != 0;
                Word::of_default(table)
            }
            None => Word::of_bits(0),
        });
        // SAFETY: a key is a number or a span.
        Ok((Some(Pair { key: entry.get(key).map_or(0, |word| unsafe { word.to_bits() }), value }), next))
    }

    #[inline]
    pub(super) fn sort_maps(&mut self) {
        while let Some((_, Unsorted { pairs, key_kind })) = self.unsorted_maps.pop_first() {
            // SAFETY: it is a list of pairs, though perhaps one that its map has since outgrown.
            let mut run = unsafe { Run::reopen(pairs) };
            self.sort(&mut run, key_kind);
            run.finish();
        }
    }

    fn sort(&self, run: &mut Run<'_, Pair>, key_kind: Encoding) {
        if key_kind.is_text() {
            let bytes = |pair: &Pair| self.index.bytes(self.input, Span::of_bits(pair.key));
            sort_by(run, |a, b| bytes(a).cmp(bytes(b)));
        } else {
            sort_by(run, |a, b| key_kind.rank(a.key).cmp(&key_kind.rank(b.key)));
        }
    }
}

/// The key of the entry whose length is at `at`, if that can be read in spite of the damage.
#[cold]
fn damaged_entry_key(key: &TableField, input: &[u8], at: usize) -> Option<MapKey> {
    let (len, start) = read::length(input, at).ok()?;
    let entry = &input[start..][..len.min((input.len() - start) as u64) as usize];
    let is_key = |number, value: Value<'_>| number == key.number && value.wire_type() == key.kind.wire_type();
    let last = Reader::new(entry).map_while(Result::ok).filter(|field| is_key(field.number, field.value)).last()?;
    Some(key.kind.map_key(match last.value {
        Value::Varint(varint) => View::Bits(key.kind.bits_of_varint(varint)),
        Value::Fixed32(bits) => View::Bits(bits.into()),
        Value::Fixed64(bits) => View::Bits(bits),
        Value::LengthDelimited(bytes) | Value::Group(bytes) => View::Bytes(bytes),
    }))
}

fn sort_by(run: &mut Run<'_, Pair>, compare: impl Fn(&Pair, &Pair) -> Ordering) {
    let pairs = run.as_mut_slice();
    if pairs.is_sorted_by(|a, b| compare(a, b).is_lt()) {
        return;
    }
    pairs.sort_by(&compare);
    let mut kept = 0;
    for index in 0..pairs.len() {
        if pairs.get(index + 1).is_none_or(|next| compare(&pairs[index], next).is_ne()) {
            pairs[kept] = pairs[index];
            kept += 1;
        }
    }
    run.truncate(kept);
}
