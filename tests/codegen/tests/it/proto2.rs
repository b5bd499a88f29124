//! Defaults, required fields, closed enums, groups and unverified text, in proto2 and as features.

use codegen_tests::editions::{Strict, Tree, tree};
use codegen_tests::proto2::*;
use codegen_tests::proto3::Colour;
use wiretree::MissingFields;
use wiretree::prelude::*;

use crate::hex;

#[test]
fn declared_defaults() {
    let d = Defaults::default();
    assert_eq!((d.least(), d.least_long(), d.most(), d.most_long()), (i32::MIN, i64::MIN, u32::MAX, u64::MAX));
    assert_eq!((d.tenth(), d.too_big(), d.tiny(), d.whole()), (0.1, f32::INFINITY, 5e-324, 3.0));
    assert!(d.negative_zero() == 0.0 && d.negative_zero().is_sign_negative() && d.not_a_number().is_nan());
    assert_eq!((d.negative_infinity(), d.yes()), (f64::NEG_INFINITY, true));
    assert_eq!((d.text(), d.data()), ("{\"\\\n\0` Köln \u{202e}", &b" \"\\\0\xff"[..]));
    assert_eq!(d.text_bytes(), d.text().as_bytes());
    assert_eq!((d.first(), d.alias(), d.open()), (Level::High, Level::Low, Colour::Grey));
    assert_eq!((d.has_yes(), d.text_opt(), d.serialized_size()), (false, None, 0));
}

#[test]
#[expect(deprecated)]
fn a_deprecated_field_warns() {
    assert_eq!(Defaults::default().old(), 7);
}

#[test]
fn build_can_fail_only_where_something_can_be_missing() {
    let chain: Chain = Chain::builder().build();
    assert!(chain.is_initialized());

    let mut queue = Queue::builder();
    queue.next_mut().put_jobs(1, Job::builder());
    let missing: Result<Queue, MissingFields> = queue.build();
    assert!(missing.unwrap_err().to_string().contains("next.jobs["));
    assert!(Base::builder().build().is_ok());
    assert!(Strict::builder().build().is_err() && Strict::builder().set_needed(0).build().is_ok());
}

#[test]
fn groups() {
    let mut builder = Job::builder();
    builder.set_id("").owner_mut().set_name("o");
    builder.add_step(job::Step::builder().set_seconds(1)).failure_mut().set_code(2);
    assert_eq!(hex(builder.to_vec()), "0a002b0a016f2c330801343b08023c");
    let job = Job::parse(builder.to_vec()).unwrap();
    assert_eq!((job.owner().name(), job.step()[0].seconds()), ("o", 1));
    assert!(matches!(job.result(), Some(job::Result::Failure(failure)) if failure.code() == 2));
}

#[test]
fn unverified_text_has_exact_bytes() {
    let job = Job::builder().set_id_bytes(b"a\xff").add_tags("b").add_tags_bytes(b"\xfe").build().unwrap();
    for job in [Job::parse(job.to_vec()).unwrap(), job] {
        assert_eq!((job.id(), job.id_bytes()), ("a\u{fffd}", &b"a\xff"[..]));
        assert_eq!((job.tags().get(1), job.tags_bytes().get(1)), (Some("\u{fffd}"), Some(&b"\xfe"[..])));
    }
}

#[test]
fn closed_enum_keeps_other_numbers_as_unknown_fields() {
    assert_eq!((Level::VALUES, Level::from_number(0)), (&[Level::High, Level::Low][..], None));
    let job = Job::parse(b"\x0a\x00\x1a\x02\x05\x09").unwrap();
    assert_eq!(job.levels().iter().collect::<Vec<_>>(), [Level::High]);
    assert_eq!(hex(job.to_canonical_vec()), "0a001a01091805");
    assert_eq!(Job::builder().put_states("a", job::State::Done).states().get("a"), Some(job::State::Done));
}

#[test]
fn features_give_the_same_shapes() {
    let mut tree = Tree::builder();
    assert_eq!((tree.explicit(), tree.explicit_opt(), tree.season()), (5, None, tree::Season::Spring));
    tree.set_explicit(0).set_implicit(0).set_lax_bytes(b"\xff").add_packed(1).add_expanded(2);
    tree.delimited_mut().set_length(3);
    assert_eq!(hex(tree.to_vec()), "08001a01ff2b08032c3201013802");
    assert_eq!(Tree::parse(tree.to_vec()).unwrap(), tree.build());
    assert!(Tree::parse(b"\x22\x01\xff").is_err());
}
