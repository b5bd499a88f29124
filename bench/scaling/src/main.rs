//! `scaling` lists the awkward shapes. `scaling SHAPE REPETITIONS` prints the bytes of one and the seconds it takes.

use std::hint::black_box;
use std::time::Duration;
use std::{env, thread};

use wiretree::prelude::*;
use wiretree::reflect::DynamicMessage;
use wiretree::well_known::{ListValue, ListValueWriter, StringValue};
use wiretree::{Bytes, ParseErrorKind};
use wiretree_reference::awkward::SHAPES;
use wiretree_reference::sample;

/// Makes a message by repeating a step so many times, and gives its encoding.
type Make = fn(usize) -> Vec<u8>;

const MADE: [(&str, Make); 3] =
    [("alternating reads and writes", alternate), ("appending to a string", append), ("a writer nested deep", nest)];

fn main() {
    let [_, shape, repetitions] = &env::args().collect::<Vec<_>>()[..] else {
        let names = SHAPES.iter().map(|(name, _)| name).chain(MADE.iter().map(|(name, _)| name));
        return names.for_each(|name| println!("{name}"));
    };
    let repetitions = repetitions.parse().expect("a number");
    let (bytes, time) = if let Some(&(_, make)) = MADE.iter().find(|(name, _)| name == shape) {
        let run = move || (make(repetitions).len(), harness::fastest(|| drop(black_box(make(repetitions)))));
        // Nested closures recurse.
        thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap()
    } else {
        let (_, make) = SHAPES.iter().find(|(name, _)| name == shape).expect("a shape");
        parse_and_write(make(repetitions).into())
    };
    println!("{bytes} {}", time.as_secs_f64());
}

fn parse_and_write(input: Bytes) -> (usize, Duration) {
    let node = sample::message("Node");
    let time = harness::fastest(|| match DynamicMessage::parse(&node, input.clone()) {
        Ok(message) => drop(black_box(message.to_canonical_vec())),
        Err(error) => assert_eq!(error.kind(), ParseErrorKind::MissingFields, "{error}"),
    });
    (input.len(), time)
}

fn alternate(repetitions: usize) -> Vec<u8> {
    let mut list = ListValue::builder();
    for count in 1..=repetitions {
        list.values_mut().push_default().set_number_value(count as f64);
        assert_eq!(list.build().values()[count - 1].number_value(), count as f64);
    }
    list.to_vec()
}

fn append(repetitions: usize) -> Vec<u8> {
    let mut text = StringValue::builder();
    for count in 1..=repetitions {
        text.value_mut().push_str("word ");
        assert_eq!(text.value().len(), 5 * count);
    }
    text.to_vec()
}

fn nest(repetitions: usize) -> Vec<u8> {
    fn descend(list: &mut ListValueWriter<'_>, levels: usize) {
        if levels > 0 {
            list.add_values(|value| _ = value.set_list_value(|list| descend(list, levels - 1)));
        }
    }
    let mut out = Vec::new();
    ListValue::write(&mut out, |list| descend(list, repetitions)).unwrap();
    out
}
