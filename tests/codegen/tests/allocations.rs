//! A writer allocates nothing, and edits in place copy nothing. One test runs all the checks, so that nothing else allocates meanwhile.

use std::alloc::System;

use cap::Cap;
use codegen_tests::mixed::{EXTRA, MARKS, Mixed, MixedWriter, Wide};
use codegen_tests::proto2::{Bag, Base, Job, LABEL, item};
use codegen_tests::shop::Order;
use wiretree::{Bytes, copy_of, prelude::*};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The bytes that a write into a large enough buffer allocates.
fn allocated<M: Message>(write: impl Fn(&mut M::Writer<'_>)) -> usize {
    // The first use of a type builds its tables.
    M::default_instance();
    let mut out = Vec::with_capacity(16 << 20);
    let before = ALLOCATOR.total_allocated();
    M::write(&mut out, write).unwrap();
    assert!(!out.is_empty());
    ALLOCATOR.total_allocated() - before
}

fn nest(m: &mut MixedWriter<'_>, levels: usize, text: &str) {
    match levels {
        0 => m.set_text(text),
        _ => m.set_child(|child| nest(child, levels - 1, text)),
    };
}

#[test]
fn nothing_is_allocated_without_need() {
    a_writer_allocates_nothing();
    edits_in_place_take_linear_memory();
    long_values_change_hands_without_a_copy();
}

fn allocated_by(run: impl FnOnce()) -> usize {
    let before = ALLOCATOR.total_allocated();
    run();
    ALLOCATOR.total_allocated() - before
}

fn edits_in_place_take_linear_memory() {
    const STEPS: usize = 4000;
    let keys: Vec<_> = (0..STEPS).map(|step| step.to_string()).collect();
    let per_step = |step: fn(Order, &str) -> Order| {
        let fold = || drop(keys.iter().fold(Order::default(), |order, key| step(order, key)));
        allocated_by(fold) / STEPS
    };
    let by_value = per_step(|order, key| order.into_builder().add_tags(key).put_counts(key, 1).build());
    let in_place = per_step(|mut order, key| {
        order.edit(|order| {
            order.note_mut().push_str(key);
            order.lines_mut().push_default();
            *order.counts_mut().entry(key).or_default() += 1;
        });
        order
    });
    let copying = per_step(|order, key| order.to_builder().add_tags(key).build());
    assert!(by_value < 500 && in_place < 500 && copying > 10_000, "{by_value} {in_place} {copying}");
}

fn long_values_change_hands_without_a_copy() {
    let input = Bytes::from(Order::builder().set_blob(vec![7; 4 << 20]).to_vec());
    let allocated = allocated_by(|| {
        let moved = Order::builder().set_blob(Order::parse(input).unwrap().blob_bytes()).build();
        assert_eq!(moved.blob_bytes().len(), 4 << 20);
    });
    assert!(allocated < 64 << 10, "{allocated}");
}

fn a_writer_allocates_nothing() {
    let long = "x".repeat(3 << 20);
    let built = Mixed::builder().set_text(&long).add_children(Mixed::builder().set_implicit(1)).build().unwrap();
    let parsed = Mixed::parse(built.to_vec()).unwrap();

    let every_shape_out_of_order = |m: &mut MixedWriter<'_>| {
        m.add_extension(&MARKS, 1).set_extension_with(&EXTRA, |_| ()).set_needy(|needy| _ = needy.set_needed(true));
        m.set_real(1.0).set_inner(|_| ()).put_entries(2, |_| ()).put_entries(1, copy_of(&built));
        m.add_children(copy_of(&parsed)).set_group(|_| ()).add_all_texts(["a", &long]).add_all_words(0..5000);
        m.add_numbers(1).add_numbers(2).set_explicit(1).set_explicit(2).set_text("").set_implicit(1).set_implicit(2);
    };
    assert_eq!(allocated::<Mixed>(every_shape_out_of_order), 0);
    assert_eq!(allocated::<Job>(|job| _ = job.set_id("j").set_id("k")), 0);
    assert_eq!(allocated::<Base>(|base| _ = base.set_extension(&LABEL, &long)), 0);
    assert_eq!(allocated::<Bag>(|bag| _ = bag.set_extension_with(&item::IN_BAG, |_| ())), 0);
    assert_eq!(allocated::<Wide>(|wide| _ = wide.set_f66(|needy| _ = needy.set_needed(true)).set_last(0)), 0);

    let merged_and_replaced = |m: &mut MixedWriter<'_>| {
        m.merge_from(&parsed).set_text("").set_child(|_| ()).set_child(|_| ());
    };
    assert_eq!(allocated::<Mixed>(merged_and_replaced), 0);

    // Past eight levels of long messages, lengths wait in a list, which the thread keeps.
    assert_eq!(allocated::<Mixed>(|m| nest(m, 8, &long)), 0);
    assert!(allocated::<Mixed>(|m| nest(m, 100, &long)) < 16 << 10);
    assert_eq!(allocated::<Mixed>(|m| nest(m, 100, &long)), 0);
}
