//! Random edits in place through the typed accessors, against std's collections.

use std::collections::BTreeMap;

use codegen_tests::mixed::{Mixed, MixedBuilder};
use codegen_tests::proto3::Maps;
use fastrand::Rng;
use wiretree::prelude::*;

const SEEDS: u64 = if cfg!(miri) { 2 } else { 150 };

/// A string of each length that is held differently, with many that start alike.
fn text(rng: &mut Rng, variety: u32) -> String {
    let choice = rng.u32(..variety);
    let width = if choice == 5 { 5000 } else { [0, 6, 7, 8, 15, 33, 70][choice as usize % 7] };
    if choice == 0 { String::new() } else { format!("{choice:_>width$}") }
}

/// The same builder, as one that is shared, parsed, or copied out of its input.
fn reopen<M: Message>(builder: &mut M::Builder, rng: &mut Rng) {
    *builder = match rng.u8(..3) {
        0 => builder.build_partial().to_builder(),
        1 => M::parse(builder.to_vec()).unwrap().to_builder(),
        _ => builder.detach().to_builder(),
    };
}

#[test]
fn a_map_follows_a_btree_map() {
    let assert_same = |maps: &Maps, model: &BTreeMap<String, String>| {
        let expected = model.iter().map(|(key, value)| (&key[..], &value[..]));
        assert!(maps.texts().iter().eq(expected.clone()) && maps.texts().iter().rev().eq(expected.rev()));
        assert_eq!((maps.texts().len(), maps.texts().iter().len()), (model.len(), model.len()));
    };
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (variety, calm) = (rng.choice([4, 40, 200]).unwrap(), rng.choice([2, 30, 300]).unwrap());
        let (mut maps, mut model, mut snapshots) = (Maps::builder(), BTreeMap::new(), Vec::new());
        for step in 0..600 {
            let (key, value) = (text(rng, variety), text(rng, 12));
            // The map grows and shrinks in turns.
            if rng.u8(..4) < [3, 1][step / 150 % 2] {
                assert_eq!(maps.texts_mut().insert(&key, &value), model.insert(key, value).is_none());
            } else {
                assert_eq!(maps.texts_mut().remove(&key), model.remove(&key).is_some());
            }
            let probe = text(rng, variety);
            assert_eq!(maps.texts().get(&probe), model.get(&probe).map(String::as_str), "seed {seed}");
            match rng.u32(..8 * calm) {
                0..3 => assert_same(&maps, &model),
                3..6 => reopen::<Maps>(&mut maps, rng),
                6 => snapshots.push((maps.build(), model.clone())),
                7 => {
                    maps.texts_mut().retain(|key, _| key.len() != probe.len());
                    model.retain(|key, _| key.len() != probe.len());
                }
                _ => {}
            }
        }
        snapshots.push((Maps::parse(maps.to_vec()).unwrap(), model));
        snapshots.iter().for_each(|(maps, model)| assert_same(maps, model));
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    text: String,
    explicit: Option<i64>,
    numbers: Vec<i64>,
    texts: Vec<String>,
    child: Option<Box<Model>>,
    children: Vec<Model>,
    entries: BTreeMap<i32, Model>,
    /// The oneof: `inner`, or else the bits of `real`.
    pick: Option<Result<Box<Model>, u64>>,
}

impl Model {
    fn of(mixed: &Mixed) -> Self {
        let boxed = |mixed| Box::new(Self::of(mixed));
        assert!(!(mixed.has_inner() && mixed.has_real()));
        Self {
            text: mixed.text().into(),
            explicit: mixed.explicit_opt(),
            numbers: mixed.numbers().into(),
            texts: mixed.texts().iter().map(String::from).collect(),
            child: mixed.child_opt().map(boxed),
            children: mixed.children().iter().map(Self::of).collect(),
            entries: mixed.entries().iter().map(|(key, value)| (key, Self::of(value))).collect(),
            pick: mixed.inner_opt().map(boxed).map(Ok).or(mixed.real_opt().map(|real| Err(real.to_bits()))),
        }
    }
}

fn edit(mixed: &mut MixedBuilder, model: &mut Model, rng: &mut Rng) {
    let (text, number, key) = (text(rng, 12), rng.i64(..) >> rng.u8(..64), rng.i32(-2..3));
    let (at_text, at_child) = (rng.usize(..=model.texts.len()), rng.usize(..=model.children.len()));
    // Each arm makes the same edit on both sides, of which the builder's comes first.
    macro_rules! both {
        ($ours:expr, $theirs:expr) => {{
            let _ = $ours;
            let _ = $theirs;
        }};
    }
    match rng.u8(..30) {
        0 => both!(mixed.set_text(&text), model.text = text),
        1 => both!(mixed.text_mut().push_str(&text), model.text += &text),
        2 => both!(mixed.set_explicit(number), model.explicit = Some(number)),
        3 => both!(mixed.clear_explicit().clear_text(), (model.explicit.take(), model.text.clear())),
        4 => both!(mixed.add_all_numbers((0..9).filter(|n| n % 2 == 0)), model.numbers.extend([0, 2, 4, 6, 8])),
        5 => both!(
            mixed.add_numbers(number).numbers_mut().reverse(),
            (model.numbers.push(number), model.numbers.reverse())
        ),
        6 => both!(mixed.numbers_mut().truncate(at_text), model.numbers.truncate(at_text)),
        7 => both!(mixed.add_texts(&text), model.texts.push(text)),
        8 => both!(mixed.texts_mut().insert(at_text, &text), model.texts.insert(at_text, text)),
        9 if at_text < model.texts.len() => both!(mixed.texts_mut().remove(at_text), model.texts.remove(at_text)),
        10 if at_text < model.texts.len() => both!(mixed.texts_mut().set(at_text, &text), model.texts[at_text] = text),
        11 => both!(mixed.texts_mut().retain(|it| it.len() < 9), model.texts.retain(|it| it.len() < 9)),
        12..15 => edit(mixed.child_mut(), model.child.get_or_insert_default(), rng),
        15 => both!(mixed.clear_child(), model.child = None),
        16 => edit(mixed.children_mut().push_default(), model.children.push_mut(Model::default()), rng),
        17..20 if at_child < model.children.len() => {
            edit(&mut mixed.children_mut()[at_child], &mut model.children[at_child], rng)
        }
        20 => both!(mixed.children_mut().truncate(at_child), model.children.truncate(at_child)),
        21 => {
            let child = mixed.child().clone();
            both!(mixed.add_children(child), model.children.push(*model.child.clone().unwrap_or_default()));
        }
        22..25 => edit(mixed.entries_mut().get_or_insert_default(key), model.entries.entry(key).or_default(), rng),
        25 => assert_eq!(mixed.entries_mut().remove(key), model.entries.remove(&key).is_some()),
        26 => both!(mixed.set_real(number as f64), model.pick = Some(Err((number as f64).to_bits()))),
        27 => both!(mixed.clear_pick(), model.pick = None),
        _ => {
            let mut inner = model.pick.take().and_then(Result::ok).unwrap_or_default();
            edit(mixed.inner_mut(), &mut inner, rng);
            model.pick = Some(Ok(inner));
        }
    }
}

#[test]
fn a_builder_follows_plain_structs_and_leaves_earlier_messages_alone() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (mut mixed, mut model, mut snapshots) = (Mixed::builder(), Model::default(), Vec::new());
        for _ in 0..120 {
            edit(&mut mixed, &mut model, rng);
            match rng.u8(..12) {
                0 => reopen::<Mixed>(&mut mixed, rng),
                1 => snapshots.push((mixed.build().unwrap(), model.clone())),
                _ => {}
            }
        }
        snapshots.push((mixed.build().unwrap(), model));
        for (message, model) in &snapshots {
            assert!(Model::of(message) == *model, "seed {seed}");
            assert!(Mixed::parse(message.to_vec()).unwrap() == *message, "seed {seed}");
            assert!(message.to_vec() == message.to_canonical_vec(), "seed {seed}");
        }
    }
}

#[test]
fn lending_a_string_sets_it_to_its_default() {
    let mut options = wiretree::descriptor::FileOptions::builder();
    assert_eq!(options.go_package_mut(), "");
    assert!(options.has_go_package());

    let mut defaults = codegen_tests::proto2::Defaults::builder();
    let (text, data) = (defaults.text().to_owned(), defaults.data().to_vec());
    assert!(!text.is_empty() && !data.is_empty());
    defaults.text_mut().push('!');
    defaults.data_mut().push(b'!');
    assert_eq!((defaults.text(), defaults.data()), (&*(text + "!"), &*[&data[..], b"!"].concat()));
}
