//! Random sequences of calls on a writer and on a builder, against the plain tree of the reference.

use codegen_tests::mixed::{EXTRA, MARKS, Mixed, MixedBuilder, MixedWriter};
use fastrand::Rng;
use wiretree::prelude::*;
use wiretree_reference::tree::{Node, Tree, field_of};
use wiretree_reference::{canonical, merged, parse};

/// A call for the field of this number, with an argument of each kind. The field's type says which of them count.
struct Call {
    field: u32,
    number: i64,
    text: String,
    calls: Vec<Call>,
}

const NEEDY: u32 = 13;
const MERGE: u32 = 30;
const FIELDS: [u32; 15] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, NEEDY, 20, 21];

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Canonical,
    Any,
}

impl Call {
    fn list(&self) -> impl Iterator<Item = u32> {
        self.text.bytes().map(|byte| u32::from(byte) << (self.number & 15))
    }

    /// Whether it gives the message with the required field that field.
    fn is_complete(&self) -> bool {
        self.number & 7 != 7
    }
}

fn random_calls(rng: &mut Rng, order: Order, depth: u32) -> Vec<Call> {
    let count = if depth == 0 { 0 } else { rng.usize(..7) };
    let mut fields: Vec<_> = (0..count).map(|_| FIELDS[rng.usize(..FIELDS.len())]).collect();
    if order == Order::Canonical {
        fields.sort_unstable();
        fields.dedup_by(|later, first| matches!((*first, *later), (11, 12)) || later == first && is_single(*first));
    } else {
        // The same field again, or a merge, at any place.
        for _ in 0..count / 2 {
            let field = if rng.u8(..4) == 0 { MERGE } else { fields[rng.usize(..count)] };
            fields.insert(rng.usize(..=count), field);
        }
    }
    let call = |(at, field): (usize, u32)| {
        let number = match field {
            10 if order == Order::Canonical => at as i64 - 2,
            10 => rng.i64(-1..2),
            _ => [0, 1, rng.i64(..) >> rng.u8(..64)][rng.usize(..3)],
        };
        let len = [0, 1, rng.usize(..10), rng.usize(110..140), rng.usize(..700)][rng.usize(..5)];
        let calls = match field {
            7..=10 | 12 | 20 | MERGE => random_calls(rng, order, depth - 1),
            _ => Vec::new(),
        };
        Call { field, number, text: (0..len).map(|_| rng.alphanumeric()).collect(), calls }
    };
    fields.into_iter().enumerate().map(call).collect()
}

fn is_single(field: u32) -> bool {
    !matches!(field, 4..=6 | 9 | 10 | 21)
}

/// The calls that a writer and a builder spell alike, and then the others.
macro_rules! apply {
    ($m:ident, $call:ident, { $($other:tt)* }) => {
        match $call.field {
            1 => $m.set_implicit($call.number as i32),
            2 => $m.set_text(&$call.text),
            3 => $m.set_explicit($call.number),
            4 => $m.add_numbers($call.number),
            5 => $m.add_all_words($call.list()),
            6 => $m.add_texts(&$call.text),
            11 => $m.set_real($call.number as f64),
            21 => $m.add_extension(&MARKS, $call.number as i32),
            MERGE => $m.merge_from(built(&$call.calls)),
            $($other)*
            other => unreachable!("there is no field {other}"),
        }
    };
}

fn write(m: &mut MixedWriter<'_>, calls: &[Call]) {
    for call in calls {
        let child = |child: &mut MixedWriter<'_>| write(child, &call.calls);
        apply!(m, call, {
            7 => m.set_child(child),
            8 => m.set_group(child),
            9 => m.add_children(child),
            10 => m.put_entries(call.number as i32, child),
            12 => m.set_inner(child),
            NEEDY => m.set_needy(|needy| _ = call.is_complete().then(|| needy.set_needed(false))),
            20 => m.set_extension_with(&EXTRA, child),
        });
    }
}

fn built(calls: &[Call]) -> MixedBuilder {
    let mut m = Mixed::builder();
    for call in calls {
        let child = || built(&call.calls);
        apply!(m, call, {
            7 => m.set_child(child()),
            8 => m.set_group(child()),
            9 => m.add_children(child()),
            10 => m.put_entries(call.number as i32, child()),
            12 => m.set_inner(child()),
            NEEDY => {
                let needy = m.clear_needy().needy_mut();
                call.is_complete().then(|| needy.set_needed(false));
                &mut m
            },
            20 => m.set_extension(&EXTRA, child()),
        });
    }
    m
}

fn modelled(calls: &[Call]) -> Tree {
    let (ty, mut tree) = (Mixed::descriptor(), Tree::default());
    for call in calls {
        let (long, short) = (Node::Number(call.number.into()), Node::Number((call.number as i32).into()));
        let (text, child) = (Node::Blob(call.text.clone().into()), || Node::Message(modelled(&call.calls)));
        let mut set = |node| tree.set(&field_of(&ty, call.field).unwrap(), node);
        match call.field {
            1 => set(short),
            2 => set(text),
            3 => set(long),
            4 => tree.list_mut(4).push(long),
            5 => call.list().for_each(|word| tree.list_mut(5).push(Node::Number(word.into()))),
            6 => tree.list_mut(6).push(text),
            9 => tree.list_mut(9).push(child()),
            10 => _ = tree.map_mut(10).insert(short, child()),
            11 => set(Node::Number((call.number as f64).to_bits().into())),
            NEEDY => {
                let fields = call.is_complete().then_some((1, Node::Number(0))).into_iter().collect();
                set(Node::Message(Tree { fields, ..Tree::default() }));
            }
            21 => tree.list_mut(21).push(short),
            MERGE => tree = merged(&ty, &tree, &canonical(&ty, &modelled(&call.calls))),
            _ => set(child()),
        }
    }
    tree
}

#[test]
fn a_writer_and_a_builder_make_what_the_reference_does() {
    let (ty, mut refused) = (Mixed::descriptor(), 0);
    for (seed, order) in (0..1500).flat_map(|seed| [(seed, Order::Canonical), (seed, Order::Any)]) {
        let calls = random_calls(&mut Rng::with_seed(seed), order, 3);
        let (tree, builder) = (modelled(&calls), built(&calls));
        let expected = canonical(&ty, &tree);
        assert!(builder.to_canonical_vec() == expected, "the builder, with seed {seed}");

        let mut out = vec![0xff];
        let outcome = Mixed::write(&mut out, |m| write(m, &calls));
        assert_eq!(outcome.is_ok(), tree.is_initialized(&ty), "seed {seed}");
        assert_eq!(outcome, builder.build().map(drop), "seed {seed}");
        if outcome.is_err() {
            assert_eq!(out, [0xff]);
            refused += 1;
        } else {
            assert_eq!(parse(&ty, &out[1..], 100), Some(tree), "seed {seed}");
            assert!(order == Order::Any || out[1..] == expected, "not canonical, with seed {seed}");
        }
    }
    assert!((30..1500).contains(&refused), "{refused} of 3000 lacked a required field");
}
