//! Decides which elements of two lists are versions of each other.
//!
//! Equal elements are matched first. Among the messages between them, those that agree in the field that best tells
//! them apart are matched next, and what is then left is paired in order. All of this works on hashes: a pair is compared
//! in full afterwards, so a collision could only make a diff longer.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use imara_diff::{Algorithm, Diff, InternedInput};

use super::contents::{self, Hashing};
use crate::{
    reflect::{DynamicMessage, Value, ValueList},
    stack::Depth,
};

/// How many fields in turn may serve to identify messages. Each round reads the unmatched ones once more.
const IDENTIFYING_ROUNDS: usize = 3;

/// How many elements of each list are aligned at a time. That takes up to quadratic time, so this keeps the whole linear.
const WINDOW: usize = 2048;

/// Positions in the first list and in the second.
pub(super) type Stretch = [Range<usize>; 2];

/// Pairs of positions within `stretch`, ascending on both sides. The lists are in messages at `depth`.
pub(super) fn pairs(
    lists: [ValueList<'_>; 2],
    stretch: Stretch,
    hashing: Hashing<'_>,
    depth: Depth,
) -> Vec<[usize; 2]> {
    let mut aligner = Aligner { lists, hashing, depth, pairs: Vec::new() };
    aligner.align(stretch, 0);
    aligner.pairs
}

struct Aligner<'a> {
    lists: [ValueList<'a>; 2],
    hashing: Hashing<'a>,
    depth: Depth,
    pairs: Vec<[usize; 2]>,
}

impl<'a> Aligner<'a> {
    fn align(&mut self, stretch: Stretch, round: usize) {
        let has_choice = stretch[0].len().min(stretch[1].len()) > 0 && stretch[0].len().max(stretch[1].len()) > 1;
        let hash = |element| self.hashing.value(element, self.depth);
        let hashes = match round {
            _ if !has_choice => None,
            0 => Some([0, 1].map(|side| self.elements(&stretch, side).map(hash).collect())),
            1..=IDENTIFYING_ROUNDS => self.identities(&stretch),
            _ => None,
        };
        let Some(hashes) = hashes else { return self.pair_in_order(stretch) };

        let mut next = [stretch[0].start, stretch[1].start];
        for [before, after] in common_subsequence(&hashes) {
            let pair = [stretch[0].start + before, stretch[1].start + after];
            self.align([next[0]..pair[0], next[1]..pair[1]], round + 1);
            self.pairs.push(pair);
            next = pair.map(|index| index + 1);
        }
        self.align([next[0]..stretch[0].end, next[1]..stretch[1].end], round + 1);
    }

    fn pair_in_order(&mut self, [before, after]: Stretch) {
        self.pairs.extend(before.zip(after).map(<[usize; 2]>::from));
    }

    fn elements(&self, stretch: &Stretch, side: usize) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let list = self.lists[side];
        stretch[side].clone().filter_map(move |index| list.get(index))
    }

    /// Each message's hash of the field with the most values that occur exactly once on each side.
    fn identities(&self, stretch: &Stretch) -> Option<[Vec<u64>; 2]> {
        let mut occurrences: HashMap<(u32, u64), [usize; 2]> = HashMap::new();
        for side in [0, 1] {
            for element in self.elements(stretch, side) {
                for field in self.field_hashes(element.as_message()?, |_| true) {
                    occurrences.entry(field).or_default()[side] += 1;
                }
            }
        }
        let mut scores: BTreeMap<u32, usize> = BTreeMap::new();
        for ((number, _), _) in occurrences.into_iter().filter(|(_, counts)| *counts == [1, 1]) {
            *scores.entry(number).or_default() += 1;
        }
        // Of equally good fields the lowest wins, since schemas tend to put names and ids first.
        let (best, _) = scores.into_iter().rev().max_by_key(|&(_, score)| score)?;
        let identity =
            |element: Value<'_>| Some(self.field_hashes(element.as_message()?, |number| number == best).pop()?.1);
        Some([0, 1].map(|side| self.elements(stretch, side).map(|element| identity(element).unwrap_or(0)).collect()))
    }

    /// The number and hash of each `wanted` field. An `Any` has the fields of its payload, and its URL as number 0.
    fn field_hashes(&self, element: &DynamicMessage, wanted: impl Fn(u32) -> bool) -> Vec<(u32, u64)> {
        let payload = contents::payload(element, self.hashing.scope, self.depth.next());
        let (url, message, depth) = match &payload {
            Some(payload) => (element.present().next().map(|(_, url)| (0, url)), payload, self.depth.next().next()),
            None => (None, element, self.depth.next()),
        };
        let fields = url.into_iter().chain(message.present().map(|(field, value)| (field.number, value)));
        let fields = fields.filter(|(number, _)| wanted(*number));
        fields.map(|(number, value)| (number, self.hashing.value(value, depth))).collect()
    }
}

/// The positions of equal hashes, ascending on both sides.
fn common_subsequence(hashes: &[Vec<u64>; 2]) -> Vec<[usize; 2]> {
    // Leaving out what only one side has keeps the windows in step across any number of new elements.
    let shared = [0, 1].map(|side| {
        let other: HashSet<u64> = hashes[1 - side].iter().copied().collect();
        (0..hashes[side].len()).filter(|&at| other.contains(&hashes[side][at])).collect::<Vec<_>>()
    });
    let mut matches = Vec::new();
    let mut rest = [&shared[0][..], &shared[1][..]];
    while rest.iter().all(|side| !side.is_empty()) {
        let windows = rest.map(|side| &side[..side.len().min(WINDOW)]);
        let mut input = InternedInput::default();
        input.update_before(windows[0].iter().map(|&at| hashes[0][at]));
        input.update_after(windows[1].iter().map(|&at| hashes[1][at]));
        let diff = Diff::compute(Algorithm::Myers, &input);
        let kept_before = (0..windows[0].len()).filter(|&at| !diff.is_removed(at as u32));
        let kept_after = (0..windows[1].len()).filter(|&at| !diff.is_added(at as u32));

        let mut done = [0, 0];
        for (before, after) in kept_before.zip(kept_after) {
            matches.push([windows[0][before], windows[1][after]]);
            done = [before + 1, after + 1];
        }
        // What follows the last match may match in the next windows, unless that would hardly move them.
        if done[0].max(done[1]) < WINDOW / 2 {
            done = [0, 1].map(|side| windows[side].len().min(WINDOW / 2));
        }
        rest = [&rest[0][done[0]..], &rest[1][done[1]..]];
    }
    matches
}
