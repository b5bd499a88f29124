//! Lists and maps do what `Vec` and `BTreeMap` do.

use std::collections::BTreeMap;

use codegen_tests::proto2::{Job, Level, Queue};
use codegen_tests::proto3::{Colour, Leaf, Lists, Maps};
use codegen_tests::shop::Order;
use fastrand::Rng;
use wiretree::prelude::*;

fn word(rng: &mut Rng) -> String {
    ["", "a", "b", "longer than a word"][rng.usize(..4)].repeat(rng.usize(1..3))
}

/// Now and then goes on from the parsed bytes, or from a builder that another shares.
fn shake<M: Message>(rng: &mut Rng, builder: &mut M::Builder, kept: &mut Vec<(M, Vec<u8>)>) {
    match rng.u8(..8) {
        0 => *builder = M::parse(builder.to_vec()).unwrap().into_builder(),
        1 => kept.push((builder.build_partial(), builder.to_vec())),
        _ => {}
    }
}

#[test]
fn a_list_of_strings_follows_a_vector() {
    let mut rng = Rng::with_seed(1);
    let (mut order, mut model, mut kept) = (Order::builder(), Vec::<String>::new(), Vec::new());
    for _ in 0..5000 {
        shake::<Order>(&mut rng, &mut order, &mut kept);
        let (list, text) = (order.tags_mut(), word(&mut rng));
        let (a, b) = (rng.usize(..=model.len()), rng.usize(..=model.len()));
        macro_rules! both {
            (|$list:ident| $call:expr) => {
                assert_eq!(
                    {
                        let $list = list;
                        $call
                    },
                    {
                        let $list = &mut model;
                        $call
                    }
                )
            };
        }
        match rng.u8(..16) {
            0 => both!(|list| list.pop()),
            1 => both!(|list| list.drain(a.min(b)..a.max(b)).collect::<Vec<_>>()),
            2 => both!(|list| list.sort()),
            3 => both!(|list| list.sort_by_key(|text| text.len())),
            4 => both!(|list| list.dedup()),
            5 => both!(|list| list.reverse()),
            6 => both!(|list| list.contains(&text)),
            7 => both!(|list| list.get_mut(a).map(|text| text.push('!'))),
            8 => both!(|list| list.iter_mut().rev().take(2).for_each(|text| text.insert(0, '?'))),
            9 if a.max(b) < model.len() => both!(|list| list.swap(a, b)),
            10 if a < model.len() => both!(|list| (list[a].to_owned(), list.swap_remove(a))),
            11 => both!(|list| list.last_mut().map(|text| text.clear())),
            _ => both!(|list| list.extend([text.clone(), "z".to_owned()])),
        }
        assert_eq!(order.tags(), model);
    }
    assert!(kept.iter().all(|(order, bytes)| order.to_vec() == *bytes));
}

#[test]
fn a_map_of_numbers_follows_a_btree_map() {
    let mut rng = Rng::with_seed(2);
    let (mut order, mut model, mut kept) = (Order::builder(), BTreeMap::<String, i64>::new(), Vec::new());
    for _ in 0..5000 {
        shake::<Order>(&mut rng, &mut order, &mut kept);
        let (map, key) = (order.counts_mut(), rng.u8(..60).to_string());
        macro_rules! both {
            (|$map:ident| $call:expr) => {
                assert_eq!(
                    {
                        let $map = map;
                        $call
                    },
                    {
                        let $map = &mut model;
                        $call
                    }
                )
            };
        }
        match rng.u8(..200) {
            0 => assert!(map.drain().eq(std::mem::take(&mut model))),
            1..20 => assert_eq!(map.take(&key), model.remove(&key)),
            20..30 => both!(|map| map.values_mut().zip(0..).for_each(|(count, step)| *count -= step)),
            30..40 => both!(|map| map.iter_mut().for_each(|(key, count)| *count += key.len() as i64)),
            40..70 => both!(|map| map.get_mut(&key).map(|count| *count = -*count)),
            70..130 => both!(|map| *map.entry(key.clone()).and_modify(|count| *count += 1).or_insert(-5)),
            _ => both!(|map| *map.entry(key.clone()).or_default() += 1),
        }
        assert!(order.counts().iter().eq(model.iter().map(|(key, count)| (&key[..], *count))));
        assert!(model.iter().all(|(key, count)| order.counts()[key] == *count));
    }
    assert!(kept.iter().all(|(order, bytes)| order.to_vec() == *bytes));
}

#[test]
fn lists_of_numbers_messages_bytes_and_enums() {
    let leaf = |weight| Leaf::builder().set_weight(weight).build();
    let mut lists = Lists::builder();

    let (numbers, more) = (lists.of_uint64_mut(), vec![3, 3]);
    numbers.reserve(100);
    numbers.extend(&more);
    numbers.extend_from_slice(&[2, 1]);
    numbers.sort();
    numbers.dedup();
    assert!(numbers.contains(&2));
    assert_eq!((numbers.pop(), numbers[0], numbers.drain(1..=1).next()), (Some(3), 1, Some(2)));

    let leaves = lists.add_all_of_leaf([1, 2, 3].map(leaf)).of_leaf_mut();
    assert_eq!((leaves.pop(), leaves.drain(..).collect()), (Some(leaf(3)), vec![leaf(1), leaf(2)]));
    assert_eq!(leaves.pop(), None);

    let blobs = lists.add_all_of_bytes([b"b", b"a"]).of_bytes_mut();
    blobs.sort_unstable();
    blobs.get_mut(0).unwrap().push(0xff);
    assert!(blobs.contains(b"b") && blobs[0] == *b"a\xff");

    let colours = lists.add_all_of_colour([Colour::Grey, Colour::Unrecognized(-3), Colour::Red]).of_colour_mut();
    colours.sort();
    colours.iter_mut().filter(|colour| colour.get() == Colour::Red).for_each(|mut colour| colour.set(Colour::Lowest));
    let lists = Lists::parse(lists.add_all_of_string(["a", "b"]).to_vec()).unwrap();
    assert_eq!(lists.of_colour(), [Colour::Unrecognized(-3), Colour::Lowest, Colour::Grey]);
    assert!(lists.of_colour().contains(&Colour::Grey) && !lists.of_string().contains("c"));
    assert_eq!((&lists.of_string()[1], &*lists.of_string().join("+")), ("b", "a+b"));
}

#[test]
fn maps_of_every_kind_of_value() {
    let mut maps = Maps::builder();
    maps.texts_mut().entry("k").or_default().push('v');
    maps.leaves_mut().entry(-1).or_default().set_weight(2);
    maps.colours_mut().entry(3).or_default().set(Colour::Red);
    maps.blobs_mut().entry(4).or_insert(b"a").push(b'b');
    *maps.ratios_mut().entry(5).or_insert_with(|| 1.0) /= 4.0;
    *maps.flags_mut().entry(false).or_default() = true;
    for maps in [maps.build(), Maps::parse(maps.to_vec()).unwrap()] {
        assert_eq!((&maps.texts()["k"], maps.leaves()[-1].weight(), &maps.blobs()[&4]), ("v", 2, &b"ab"[..]));
        assert_eq!((maps.colours().get(3), maps.ratios()[5], maps.flags()[false]), (Some(Colour::Red), 0.25, true));
    }
}

#[test]
#[should_panic = "the map has no entry for this key"]
fn indexing_a_missing_key_panics() {
    let _ = Order::default().counts()["a"];
}

#[test]
#[should_panic = "range 1..3 is not within a list of 2"]
fn draining_past_the_end_panics() {
    Order::builder().add_all_tags(["a", "b"]).tags_mut().drain(1..3);
}

#[test]
fn values_that_were_lent_are_checked_for_required_fields_again() {
    let mut queue = Queue::builder();
    assert!(queue.put_jobs(1, Job::builder().set_id("j")).build().is_ok());
    queue.jobs_mut().values_mut().for_each(|job| _ = job.clear_id());
    assert!(queue.build().is_err());
}

#[test]
fn draining_and_sorting_keep_what_cannot_be_shown() {
    // Two tags, of which one is not UTF-8, and two levels, of which one is not in the schema.
    let mut job = Job::parse(b"\x0a\x01j\x12\x01\xff\x12\x01a\x18\x09\x18\x05").unwrap().into_builder();
    job.tags_mut().sort();
    assert!(job.levels_mut().drain(..).eq([Level::High]));
    assert_eq!(job.to_vec(), b"\x0a\x01j\x12\x01a\x12\x01\xff\x18\x05");
}
