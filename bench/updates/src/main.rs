//! `updates IMPLEMENTATION UPDATE` checks the outcome of many updates of one message, and prints the seconds of one.

use std::collections::HashMap;
use std::env;
use std::hint::black_box;

use prost::Message as _;
use wiretree::prelude::*;

mod types {
    wiretree::include_protos!();
}

/// What prost generates for `tally.proto`.
#[derive(Clone, PartialEq, prost::Message)]
struct Tally {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(uint64, tag = "2")]
    count: u64,
    #[prost(map = "string, uint64", tag = "3")]
    hits: HashMap<String, u64>,
}

const UPDATES: u64 = 100_000;
const KEYS: u64 = 1000;

fn main() {
    let [_, implementation, update] = &env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: updates (wiretree | prost) (count | map_counter)");
    };
    // A stride that shares no factor with their number visits the keys evenly, and not in order.
    let keys: Vec<_> = (0..KEYS).map(|index| format!("/page/{}", index * 617 % KEYS)).collect();
    let (builder, plain) = (types::Tally::builder, Tally::default);
    let (bytes, seconds) = match (implementation.as_str(), update.as_str()) {
        ("wiretree", "count") => time(&keys, builder, |m| m.to_vec(), |m, _| _ = m.set_count(m.count() + 1)),
        ("prost", "count") => time(&keys, plain, Tally::encode_to_vec, |m, _| m.count += 1),
        ("wiretree", "map_counter") => {
            time(&keys, builder, |m| m.to_vec(), |m, key| _ = m.put_hits(key, m.hits().get(key).unwrap_or(0) + 1))
        }
        ("prost", "map_counter") => {
            time(&keys, plain, Tally::encode_to_vec, |m, key| *m.hits.entry(key.to_owned()).or_default() += 1)
        }
        _ => panic!("no update `{update}` of `{implementation}`"),
    };
    let expected = match update.as_str() {
        "count" => Tally { count: UPDATES, ..plain() },
        _ => Tally { hits: keys.into_iter().map(|key| (key, UPDATES / KEYS)).collect(), ..plain() },
    };
    assert_eq!(Tally::decode(&bytes[..]).unwrap(), expected);
    println!("{seconds}");
}

/// The encoding of a new message after all updates, and the seconds of one update.
fn time<M>(
    keys: &[String],
    new: impl Fn() -> M,
    encode: impl Fn(&M) -> Vec<u8>,
    update: impl Fn(&mut M, &str),
) -> (Vec<u8>, f64) {
    let run = || {
        let mut message = new();
        for _ in 0..UPDATES / KEYS {
            // Hidden from the optimiser, which would add up the whole loop at once.
            keys.iter().for_each(|key| update(black_box(&mut message), key));
        }
        message
    };
    (encode(&run()), harness::fastest(|| drop(run())).as_secs_f64() / UPDATES as f64)
}
