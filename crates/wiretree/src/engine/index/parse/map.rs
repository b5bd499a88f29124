//! Maps. The index holds their entries sorted by key, with only the last of each key.

use std::{cmp::Ordering, mem::MaybeUninit};

use smallvec::SmallVec;

use super::{
    Indexer,
    general::Arrival,
    values::Stepped,
    window::{End, Piece, ValueWindow, part},
};
use crate::{
    engine::{
        Encoding, Table, TableField, View,
        index::{OpenRecord, Pair, Run, Span, Word},
        schema::{Op, ShortTag, Step},
    },
    error::ParseError,
    path::MapKey,
    stack::Depth,
    wire::{Reader, Value, WireType, read},
};

/// A map that got more entries after its first run.
pub(super) struct Unsorted {
    pairs: Word,
    key_kind: Encoding,
}

impl<'a> Indexer<'a> {
    /// Appends a run of entries, of which `first` is the first, to the field's map.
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
        first: Arrival,
    ) -> Result<(Word, usize), ParseError> {
        let (Some(entry), Some([key, value])) = (field.child(), field.map_fields()) else {
            unreachable!("tables are checked")
        };
        let tag = ShortTag::new(WireType::LengthDelimited, field.number);
        // The records of values lie between one entry and the next, so the pairs gather outside the index.
        let mut pairs = SmallVec::<[Pair; 32]>::new();
        let (mut at, mut value_at, end) = (first.at, first.value_at, self.windows.end(first.end));
        loop {
            let parsed = match self.regular_entry(entry, value_at, end, first.depth) {
                Ok(Some((pair, next))) => {
                    pairs.push(pair);
                    Ok(next)
                }
                Ok(None) => self.any_entry(record, entry, Arrival { at, value_at, ..first }).map(|(pair, next)| {
                    pairs.extend(pair);
                    next
                }),
                Err(error) => Err(error.within(&value.name, None)),
            };
            let damaged_key = || damaged_entry_key(key, &self.input[..first.end], value_at);
            at = parsed.map_err(|error| error.within_entry(&field.name, damaged_key()))?;
            match tag.and_then(|tag| self.windows.again(tag, at, end)) {
                Some((next, _)) if next <= first.end => value_at = next,
                _ => break,
            }
        }

        // SAFETY: a map is a list of pairs.
        let mut run = unsafe { self.index.append(earlier, &pairs) };
        if earlier.is_none() {
            self.sort(&mut run, key.kind);
            return Ok((run.finish().into(), at));
        }
        // Sorting after each of many runs would take quadratic time.
        let pairs = Word::from(run.finish());
        // SAFETY: the word is a list's.
        let address = unsafe { pairs.address() };
        self.unsorted_maps.get_or_insert_default().insert(address, Unsorted { pairs, key_kind: key.kind });
        Ok((pairs, at))
    }

    /// An entry that is just a key and then a value, behind the length at `at`. An error is that of a message in the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn regular_entry(
        &mut self,
        entry: &Table,
        at: usize,
        end: End,
        depth: Depth,
    ) -> Result<Option<(Pair, usize)>, ParseError> {
        let (key_step, value_step) = entry.steps().of_entry();
        if depth.level() < self.fast_levels
            && let Some(window) = self.windows.before(at, end)
            && let Some(body) = Piece::read(part(window, 0), at, end)
            && let end = body.end()
            && let Some((at, window)) = self.behind_tag(key_step, body.range().start, end)
            && let Stepped::Value(key, at) = self.entry_step(key_step, window, at, end)
            && let Some((at, window)) = self.behind_tag(value_step, at, end)
        {
            // SAFETY: a key is a number or a span.
            let entry = |value| Ok(Some((Pair { key: unsafe { key.to_bits() }, value }, end.get())));
            match self.entry_step(value_step, window, at, end) {
                Stepped::Value(value, next) if next == end.get() => return entry(value),
                // A message is parsed only once it is certain that the entry is regular.
                Stepped::Message(table)
                    if let Some(child) = self.enter_message(table, window, at, end, depth.next_shallow())
                        && child.rest().end == end.get() =>
                {
                    self.message(child.record, child.rest(), depth.next_shallow().next_shallow())?;
                    return entry(child.record.to_word());
                }
                _ => {}
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn behind_tag(&self, step: &Step, at: usize, end: End) -> Option<(usize, &'a ValueWindow)> {
        let window = self.windows.before(at, end)?;
        if window[0] == step.tag.bytes()[0] { Some((at + 1, part(window, 1))) } else { None }
    }

    /// Like [`Self::step`], with only what entries most often hold inlined.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entry_step(&mut self, step: &Step, window: &ValueWindow, at: usize, end: End) -> Stepped {
        #[inline(never)]
        fn any_step(parser: &mut Indexer<'_>, step: &Step, window: &ValueWindow, at: usize, end: End) -> Stepped {
            parser.step(step, window, at, end)
        }
        match step.op {
            Op::Text | Op::Message(_) => self.step(step, window, at, end),
            _ => any_step(self, step, window, at, end),
        }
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
                self.missing |= table.required_bits();
                Word::of_default(table)
            }
            None => Word::of_bits(0),
        });
        // SAFETY: a key is a number or a span.
        Ok((Some(Pair { key: entry.get(key).map_or(0, |word| unsafe { word.to_bits() }), value }), next))
    }

    #[cold]
    pub(super) fn sort_maps(&mut self) {
        for Unsorted { pairs, key_kind } in self.unsorted_maps.take().unwrap_or_default().into_values() {
            // SAFETY: it is a list of pairs, though perhaps one that its map has since outgrown.
            let mut run = unsafe { Run::reopen(pairs) };
            self.sort(&mut run, key_kind);
            run.finish();
        }
    }

    /// Most keys differ within a word, which spares them a call.
    #[inline(always)]
    fn compare_keys(&self, a: Span, b: Span) -> Ordering {
        let first_word = |span: Span| Some(u64::from_be_bytes(*self.input.get(span.range()?.start..)?.first_chunk()?));
        if let (Some(first_a), Some(first_b)) = (first_word(a), first_word(b))
            && (first_a ^ first_b).leading_zeros() as usize / 8 < a.short_len().min(b.short_len()).min(8)
        {
            return first_a.cmp(&first_b);
        }
        self.index.bytes(self.input, a).cmp(self.index.bytes(self.input, b))
    }

    fn sort(&self, run: &mut Run<'_, Pair>, key_kind: Encoding) {
        if key_kind.is_text() {
            sort_by(run, |a, b| self.compare_keys(Span::of_bits(a.key), Span::of_bits(b.key)));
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
