//! Seeded property tests. A failure names its seed; `SEEDS=100000` runs more of them.

use std::{env, panic};

use fastrand::Rng;
use wiretree::reflect::MessageDescriptor;
use wiretree_reference::{
    Donors, assert_agreement, assert_copy_agrees, assert_edit_keeps_other_bytes, assert_edits_agree,
    assert_merge_is_concatenation, random_schema, random_wire,
};

pub fn for_each_schema(mut property: impl FnMut(&MessageDescriptor, &mut Rng)) {
    for seed in 0..env::var("SEEDS").map_or(120, |seeds| seeds.parse().expect("SEEDS is a number")) {
        let rng = &mut Rng::with_seed(seed);
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| property(&random_schema::message(rng), rng)));
        assert!(outcome.is_ok(), "seed {seed} failed");
    }
}

#[test]
fn both_parsers_agree_on_messages_and_their_mutations() {
    let mut verdicts = [0; 2];
    for_each_schema(|ty, rng| {
        for _ in 0..4 {
            let message = random_wire::message(ty, rng);
            assert_agreement(ty, &message, rng.u32(..5));
            for input in [random_wire::mutation(&message, rng), random_wire::mutation(&message, rng), message] {
                verdicts[usize::from(assert_agreement(ty, &input, 100))] += 1;
            }
        }
    });
    let [refused, accepted] = verdicts;
    assert!(refused > accepted / 4 && accepted > refused / 4, "{accepted} accepted and {refused} refused");
}

#[test]
fn merging_bytes_is_parsing_them_next() {
    for_each_schema(|ty, rng| {
        for _ in 0..3 {
            assert_merge_is_concatenation(ty, &random_wire::message(ty, rng), &random_wire::message(ty, rng));
        }
    });
}

#[test]
fn builders_follow_random_edits_and_leave_earlier_messages_alone() {
    for_each_schema(|ty, rng| {
        let donors = &mut Donors::default();
        assert_edits_agree(ty, &random_wire::message(ty, rng), donors, rng, 12);
        assert_edits_agree(ty, &[], donors, rng, 12);
    });
}

#[test]
fn an_edit_keeps_the_bytes_of_the_other_fields() {
    let mut checked = 0;
    for_each_schema(|ty, rng| {
        checked += (0..4).filter(|_| assert_edit_keeps_other_bytes(ty, &random_wire::message(ty, rng), rng)).count();
    });
    assert!(checked > 100, "only {checked} edits were checked");
}

#[test]
fn a_message_copied_field_by_field_is_the_same() {
    for_each_schema(|ty, rng| {
        for _ in 0..4 {
            assert_copy_agrees(ty, &random_wire::message(ty, rng), &mut Donors::default(), rng);
        }
    });
}

/// Enough input that the index fills chunks, and that wide messages lose their slots.
#[test]
fn both_parsers_agree_on_long_inputs() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let ty = random_schema::message(rng);
        let pieces = (0..60).map(|_| random_wire::message(&ty, rng)).filter(|piece| assert_agreement(&ty, piece, 100));
        assert!(assert_agreement(&ty, &pieces.collect::<Vec<_>>().concat(), 100), "seed {seed}");
    }
}
