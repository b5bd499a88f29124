//! Works out where each element of an edited list came from.
//!
//! Unlike a diff, this follows elements that have moved, since their comments must go with them. Where the caller
//! does not know, it guesses by value. A wrong guess cannot change the message: what is paired is compared in full.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::reflect::Value;

/// How many fields in turn may serve to recognise a message that has changed.
const IDENTIFYING_ROUNDS: usize = 3;

/// One element of the new list.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// The old element that it is a version of.
    pub origin: Option<usize>,
    /// The old element at or after whose place it goes. These ascend.
    pub place: usize,
}

/// What the caller knows of the old element that a new one is a version of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ancestor {
    Known(usize),
    Unknown,
    None,
}

/// `ancestors` has one for each new element. No guess falls on an old one that `is_deleted`.
pub(super) fn align(
    old: &[Value<'_>],
    new: &[Value<'_>],
    ancestors: &[Ancestor],
    is_deleted: impl Fn(usize) -> bool,
) -> Vec<Placed> {
    let mut matching =
        Matching { old, new, ancestors, origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
    matching.match_known();
    matching.is_taken.iter_mut().enumerate().for_each(|(index, is_taken)| *is_taken |= is_deleted(index));

    let [open_old, open_new] = matching.unmatched();
    matching.match_in_place(&open_old, &open_new);
    if !is_calculated(old, new) {
        matching.match_by(Some);
    }
    for _ in 0..IDENTIFYING_ROUNDS {
        let Some(number) = matching.identifying_field() else { break };
        matching.match_by(|element| fields(element).find(|field| field.0 == number).map(|field| field.1));
    }
    matching.place()
}

/// Whether each number has changed by one amount or one factor. Then those that equal a neighbour do so by chance.
fn is_calculated(old: &[Value<'_>], new: &[Value<'_>]) -> bool {
    let number = |value: &Value<'_>| match *value {
        Value::I32(number) => Some(number.into()),
        Value::U32(number) => Some(number.into()),
        Value::I64(number) => Some(number as f64),
        Value::U64(number) => Some(number as f64),
        Value::F32(number) => Some(number.into()),
        Value::F64(number) => Some(number),
        _ => None,
    };
    let pairs: Option<Vec<(f64, f64)>> = old.iter().zip(new).map(|(old, new)| number(old).zip(number(new))).collect();
    let Some(pairs) = pairs.filter(|_| old.len() == new.len()) else { return false };
    pairs.array_windows().all(|[a, b]| a.1 - a.0 == b.1 - b.0)
        || pairs.array_windows().all(|[a, b]| a.1 * b.0 == b.1 * a.0)
}

struct Matching<'l, 'a> {
    old: &'l [Value<'a>],
    new: &'l [Value<'a>],
    ancestors: &'l [Ancestor],
    /// One for each new element.
    origins: Vec<Option<usize>>,
    /// One for each old element.
    is_taken: Vec<bool>,
}

impl<'a> Matching<'_, 'a> {
    fn pair(&mut self, old: usize, new: usize) {
        (self.origins[new], self.is_taken[old]) = (Some(old), true);
    }

    /// Whether a partner for a new element is still to be guessed.
    fn is_open(&self, index: usize) -> bool {
        self.origins[index].is_none() && self.ancestors[index] == Ancestor::Unknown
    }

    /// Of several copies of an element, the one at its index is the original, or else the first.
    fn match_known(&mut self) {
        for may_move in [false, true] {
            for (index, &ancestor) in self.ancestors.iter().enumerate() {
                if let Ancestor::Known(origin) = ancestor
                    && (may_move || origin == index)
                    && self.is_taken.get(origin) == Some(&false)
                {
                    self.pair(origin, index);
                }
            }
        }
    }

    /// The indexes that have no partner yet, of the old list and of the new.
    fn unmatched(&self) -> [Vec<usize>; 2] {
        [
            (0..self.old.len()).filter(|&index| !self.is_taken[index]).collect(),
            (0..self.new.len()).filter(|&index| self.is_open(index)).collect(),
        ]
    }

    /// Pairs what plainly has not moved: equal elements at the same index if the length is the same, and else the
    /// equal runs at both ends.
    fn match_in_place(&mut self, old: &[usize], new: &[usize]) {
        let is_equal = |&(&a, &b): &(&usize, &usize)| self.old[a] == self.new[b];
        let pairs: Vec<_> = if old.len() == new.len() {
            old.iter().zip(new).filter(is_equal).collect()
        } else {
            let start = old.iter().zip(new).take_while(is_equal).count();
            let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
            old.iter().zip(new).take(start).chain(from_the_end.take_while(is_equal)).collect()
        };
        pairs.into_iter().for_each(|(&old, &new)| self.pair(old, new));
    }

    /// Pairs the unmatched elements that have equal keys, in order.
    fn match_by(&mut self, key: impl Fn(Value<'a>) -> Option<Value<'a>>) {
        let [old, new] = self.unmatched();
        if !has_choice(&old, &new) {
            return;
        }
        let mut waiting: HashMap<Value<'a>, VecDeque<usize>> = HashMap::new();
        for (index, key) in old.into_iter().filter_map(|index| Some((index, key(self.old[index])?))) {
            waiting.entry(key).or_default().push_back(index);
        }
        for index in new {
            if let Some(origin) = key(self.new[index]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.pair(origin, index);
            }
        }
    }

    /// The field with the most values that occur once among the unmatched old messages and once among the new.
    fn identifying_field(&self) -> Option<u32> {
        let [old, new] = self.unmatched();
        if !has_choice(&old, &new) {
            return None;
        }
        let mut occurrences: HashMap<(u32, Value<'a>), [usize; 2]> = HashMap::new();
        for (side, (list, indexes)) in [(self.old, old), (self.new, new)].into_iter().enumerate() {
            for field in indexes.into_iter().flat_map(|index| fields(list[index])) {
                occurrences.entry(field).or_default()[side] += 1;
            }
        }
        let mut scores: BTreeMap<u32, usize> = BTreeMap::new();
        for ((number, _), _) in occurrences.into_iter().filter(|(_, counts)| *counts == [1, 1]) {
            *scores.entry(number).or_default() += 1;
        }
        // Of equally good fields the lowest wins, since schemas tend to put names and ids first.
        scores.into_iter().rev().max_by_key(|&(_, score)| score).map(|(number, _)| number)
    }

    /// As many elements as can stay where they are. The others go into the places that are left between those, and
    /// one without an origin counts as a new version of an unmatched element that was there.
    fn place(mut self) -> Vec<Placed> {
        let mut staying = longest_ascending(&self.origins).into_iter().peekable();
        let mut placed = Vec::with_capacity(self.new.len());
        let (mut free, mut unmatched) = (0, 0);
        for index in 0..self.new.len() {
            let limit = staying.peek().map_or(self.old.len(), |&(_, origin)| origin);
            if staying.next_if(|&(stays, _)| stays == index).is_some() {
                free = limit + 1;
            } else {
                unmatched = (unmatched.max(free)..limit).find(|&old| !self.is_taken[old]).unwrap_or(limit);
                if self.is_open(index) && unmatched < limit {
                    self.pair(unmatched, index);
                    free = unmatched;
                }
                free = limit.min(free + 1);
            }
            placed.push(Placed { origin: self.origins[index], place: free.saturating_sub(1) });
        }
        placed
    }
}

/// With one element left on each side, there is nothing to decide but whether that one has moved, and only messages
/// are dear to hash.
fn has_choice(old: &[usize], new: &[usize]) -> bool {
    !old.is_empty() && !new.is_empty() && (old.len() > 1 || old != new)
}

fn fields(element: Value<'_>) -> impl Iterator<Item = (u32, Value<'_>)> {
    element.as_message().into_iter().flat_map(|message| message.present()).map(|(field, value)| (field.number, value))
}

/// The indexes and values of a longest ascending series among `origins`.
fn longest_ascending(origins: &[Option<usize>]) -> Vec<(usize, usize)> {
    // For each length, the series with the lowest end is kept, as that end and a chain of predecessors.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut predecessors = vec![None; origins.len()];
    for (index, origin) in origins.iter().enumerate().filter_map(|(index, origin)| Some((index, (*origin)?))) {
        let length = ends.partition_point(|&(_, end)| end < origin);
        predecessors[index] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = (index, origin),
            None => ends.push((index, origin)),
        }
    }
    let mut series: Vec<_> = std::iter::successors(ends.last().copied(), |&(index, _)| predecessors[index]).collect();
    series.reverse();
    series
}
