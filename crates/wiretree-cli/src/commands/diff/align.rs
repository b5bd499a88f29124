//! Pairing the records of two streams in bounded memory, so that one inserted record is one difference.

use std::cell::OnceCell;
use std::collections::VecDeque;

use anyhow::Result;
use wiretree::diff;
use wiretree::reflect::DynamicMessage;

use crate::source::Source;

/// How far ahead a match is looked for once the streams disagree, in records and in bytes.
const WINDOW_RECORDS: usize = 128;
const WINDOW_BYTES: usize = 8 << 20;

/// A record's number is that in the second stream, or in the first if it was removed.
pub enum Pair {
    Removed(u64, DynamicMessage),
    Added(u64, DynamicMessage),
    /// Versions of one record, which may be equal.
    Both(u64, DynamicMessage, DynamicMessage),
}

pub struct Aligned<'a> {
    options: &'a diff::Options,
    before: Side,
    after: Side,
}

impl<'a> Aligned<'a> {
    pub fn new(before: Source, after: Source, options: &'a diff::Options) -> Self {
        let side = |source| Side { source, ahead: VecDeque::new(), bytes_ahead: 0, taken: 0 };
        Self { options, before: side(before), after: side(after) }
    }

    pub fn next_pair(&mut self) -> Result<Option<Pair>> {
        self.before.look_ahead(1)?;
        self.after.look_ahead(1)?;
        let (take_before, take_after) = match (self.before.ahead.front(), self.after.ahead.front()) {
            (Some(before), Some(after)) if before.message != after.message => {
                self.before.look_ahead(WINDOW_RECORDS)?;
                self.after.look_ahead(WINDOW_RECORDS)?;
                self.nearest_match()
                    .filter(|skips| *skips != (0, 0))
                    .map_or((true, true), |(before, after)| (before > 0, after > 0))
            }
            _ => (true, true),
        };
        let before = take_before.then(|| self.before.take()).flatten();
        let after = take_after.then(|| self.after.take()).flatten();
        Ok(match (before, after) {
            (Some((_, before)), Some((index, after))) => Some(Pair::Both(index, before, after)),
            (Some((index, before)), None) => Some(Pair::Removed(index, before)),
            (None, Some((index, after))) => Some(Pair::Added(index, after)),
            (None, None) => None,
        })
    }

    /// How many records each side must skip for the streams to agree again: the fewest differences, and of those the
    /// ones that change records rather than shift them.
    fn nearest_match(&self) -> Option<(usize, usize)> {
        let (before, after) = (&self.before.ahead, &self.after.ahead);
        let longest = Some(before.len().max(after.len())).filter(|longest| *longest > 1)?;
        let candidates = (0..longest).flat_map(|far| (0..=far).rev().flat_map(move |near| [(far, near), (near, far)]));
        candidates
            .filter(|&(i, j)| i < before.len() && j < after.len())
            .find(|&(i, j)| before[i].hash(self.options) == after[j].hash(self.options))
    }
}

struct Side {
    source: Source,
    ahead: VecDeque<Record>,
    bytes_ahead: usize,
    taken: u64,
}

struct Record {
    message: DynamicMessage,
    size: usize,
    hash: OnceCell<u64>,
}

impl Record {
    /// A collision would only make for a longer list of differences.
    fn hash(&self, options: &diff::Options) -> u64 {
        *self.hash.get_or_init(|| diff::content_hash(&self.message, options))
    }
}

impl Side {
    fn look_ahead(&mut self, records: usize) -> Result<()> {
        while self.ahead.len() < records
            && self.bytes_ahead < WINDOW_BYTES
            && let Some(message) = self.source.next().transpose()?
        {
            let size = message.serialized_size();
            self.bytes_ahead += size;
            self.ahead.push_back(Record { message, size, hash: OnceCell::new() });
        }
        Ok(())
    }

    fn take(&mut self) -> Option<(u64, DynamicMessage)> {
        let record = self.ahead.pop_front()?;
        self.bytes_ahead -= record.size;
        self.taken += 1;
        Some((self.taken - 1, record.message))
    }
}
