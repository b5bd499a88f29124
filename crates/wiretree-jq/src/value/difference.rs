//! Subtracting one array from another without comparing every pair.
//!
//! Values that are equal need not sort together, since some have several spellings. So they are first sorted into
//! buckets by a rough key that equal values always share, and only those in one bucket are compared.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use bytes::Bytes;

use super::number::EXACT_FLOATS;
use super::{Number, Type, Val, decode_base64, decode_hex};
use crate::message::{EnumValue, Time};
use crate::stack;

/// How many keys one value is looked up under, at most. A value that has more is compared with all others.
const MOST_KEYS: usize = 64;

pub fn difference(items: Vec<Val>, unwanted: Vec<Val>) -> Val {
    let mut keys = Keys::default();
    items.iter().chain(&unwanted).for_each(|value| keys.survey(value, 0));
    let (mut buckets, mut unkeyed) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for value in &unwanted {
        match keys.of(value, 0) {
            Some(keys) => keys.into_iter().for_each(|key| buckets.entry(key).or_default().push(value)),
            None => unkeyed.push(value),
        }
    }
    let is_unwanted = |item: &Val| match keys.of(item, 0) {
        Some(keys) => {
            keys.iter().filter_map(|key| buckets.get(key)).flatten().chain(&unkeyed).any(|other| *other == item)
        }
        None => unwanted.contains(item),
    };
    items.into_iter().filter(|item| !is_unwanted(item)).collect()
}

/// What a plain string or number may stand for, because such a value is found at the same spot of another element.
#[derive(Default)]
struct Readings {
    bytes: bool,
    enums: Vec<Rc<EnumValue>>,
    times: Vec<Time>,
}

/// A spot is the hash of a path from an element down, without its array indices.
#[derive(Default)]
struct Keys {
    hasher: RandomState,
    readings: HashMap<u64, Readings>,
}

impl Keys {
    fn children(&self, value: &Val, spot: u64) -> Vec<(u64, Val)> {
        let (keys, values) = value.sorted_entries();
        let items = value.clone().items().map(|item| (Bytes::new(), item));
        keys.into_iter()
            .zip(values)
            .chain(items)
            .map(|(key, child)| (self.hasher.hash_one((spot, key)), child))
            .collect()
    }

    fn survey(&mut self, value: &Val, spot: u64) {
        match (value.plain(), value.as_time()) {
            (Val::Bytes(_), _) => self.readings.entry(spot).or_default().bytes = true,
            (Val::Enum(value), _) => {
                let enums = &mut self.readings.entry(spot).or_default().enums;
                if enums.iter().all(|other| other.ty() != value.ty()) {
                    enums.push(value.clone());
                }
            }
            (_, Some(time)) => {
                let times = &mut self.readings.entry(spot).or_default().times;
                if times.iter().all(|other| other.is_duration() != time.is_duration()) {
                    times.push(time);
                }
            }
            _ => {
                stack::deeper(|| self.children(value, spot).iter().for_each(|(spot, child)| self.survey(child, *spot)))
            }
        }
    }

    /// One key for each way to read `value`; nothing if they are too many.
    fn of(&self, value: &Val, spot: u64) -> Option<HashSet<u64>> {
        if value.type_of() < Type::Array {
            return Some(self.of_scalar(value, spot));
        }
        self.children(value, spot).iter().try_fold(HashSet::from([0]), |before, (spot, child)| {
            let child =
                stack::deeper(|| self.of(child, *spot)).filter(|keys| keys.len() * before.len() <= MOST_KEYS)?;
            let pairs = before.iter().flat_map(|before| child.iter().map(move |child| (before, spot, child)));
            Some(pairs.map(|pair| self.hasher.hash_one(pair)).collect())
        })
    }

    fn of_scalar(&self, value: &Val, spot: u64) -> HashSet<u64> {
        let of_content = |content: &[u8]| self.hasher.hash_one(content);
        let of_number = |number: &Number| {
            let float = number.to_f64();
            // Long integers share a float with their neighbours. Adding zero turns -0 into the 0 that it equals.
            let long = (float.abs() >= EXACT_FLOATS).then(|| number.to_whole().unwrap_or(float as i128));
            self.hasher.hash_one(((float + 0.0).to_bits(), long))
        };
        match (value.plain(), value.as_time()) {
            (_, Some(time)) => return [of_number(&time.seconds())].into(),
            (Val::Num(number), _) => return [of_number(number)].into(),
            (Val::Bytes(bytes), _) => return [of_content(bytes)].into(),
            _ => {}
        }
        let text = value.to_text();
        let Some(Readings { bytes, enums, times }) = self.readings.get(&spot) else {
            return [of_content(&text)].into();
        };
        let numbers = enums.iter().filter_map(|value| value.number_of(&text)).map(Number::integer);
        let seconds = times.iter().filter_map(|time| time.parse_like(&text)).map(Time::seconds);
        let mut keys: HashSet<_> = numbers.chain(seconds).map(|number| of_number(&number)).collect();
        if *bytes {
            keys.extend([decode_base64(&text), decode_hex(&text)].iter().flatten().map(|bytes| of_content(bytes)));
        }
        if *bytes || keys.is_empty() {
            keys.insert(of_content(&text));
        }
        keys
    }
}
