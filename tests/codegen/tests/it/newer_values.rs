//! Values of a newer schema are kept as unknown fields, until an edit replaces them.

use codegen_tests::borrower::reuse::{ORDER, STAMPS};
use codegen_tests::proto2::{job::State, *};
use wiretree::{UnknownFields, prelude::*};

use crate::hex;

/// The unknown fields that are left after `edit`, which is the same in every way of asking.
#[track_caller]
fn left<M: Message>(input: &[u8], edit: impl FnOnce(&mut M::Builder)) -> String {
    let options = wiretree::ParseOptions::new().allow_partial(true);
    let parsed = M::parse_with(input, &options).unwrap();
    let mut builder = parsed.to_builder();
    edit(&mut builder);
    assert_eq!(parsed.to_vec(), input);
    let unknown = builder.unknown_fields();
    assert_eq!(M::parse_with(builder.to_vec(), &options).unwrap().to_canonical_vec(), builder.to_canonical_vec());
    let written = M::parse_with(builder.to_vec(), &options).unwrap().unknown_fields();
    assert!(written.as_bytes().ends_with(unknown.as_bytes()));
    assert_eq!(builder.detach().unknown_fields(), unknown);
    hex(unknown.as_bytes())
}

#[test]
fn setting_or_clearing_a_field_drops_its_unknown_values_and_no_others() {
    // `first` is 5, and so is a field 99.
    let input = b"\x80\x01\x05\x98\x06\x05";
    assert_eq!(left::<Defaults>(input, |it| _ = it.set_first(Level::Low)), "980605");
    assert_eq!(left::<Defaults>(input, |it| _ = it.clear_first()), "980605");
    assert_eq!(left::<Defaults>(input, |it| _ = it.merge_from(Defaults::builder().set_first(Level::Low))), "980605");
    assert_eq!(left::<Defaults>(input, |it| _ = it.merge_from_bytes(b"\x80\x01\x09")), "980605");
    assert_eq!(left::<Defaults>(input, |it| _ = it.set_alias(Level::Low)), hex(input));
}

#[test]
fn a_new_builder_does_the_same() {
    let mut builder = Defaults::builder();
    builder.set_unknown_fields(UnknownFields::parse(b"\x80\x01\x05").unwrap()).set_first(Level::High);
    assert_eq!(hex(builder.to_vec()), "800109");
}

#[test]
fn a_list_keeps_its_unknown_elements_until_it_is_cleared() {
    let input = b"\x18\x09\x18\x05";
    assert_eq!(left::<Job>(input, |job| _ = job.add_levels(Level::Low).add_all_levels([Level::Low])), "1805");
    assert_eq!(left::<Job>(input, |job| job.levels_mut().remove(0)), "1805");
    assert_eq!(left::<Job>(input, |job| _ = job.clear_levels()), "");
    assert_eq!(left::<Job>(input, |job| job.levels_mut().clear()), "");
    let refill = |job: &mut JobBuilder| {
        job.levels_mut().clear();
        job.add_levels(Level::Low).merge_unknown_fields(UnknownFields::parse(b"\x18\x06").unwrap());
    };
    assert_eq!(left::<Job>(input, refill), "1806");
}

#[test]
fn a_map_drops_the_unknown_entries_of_the_keys_that_are_edited() {
    let (a, b) = (b"\x22\x05\x0a\x01a\x10\x07", b"\x22\x05\x0a\x01b\x10\x07");
    let input = &[*a, *b].concat();
    assert_eq!(left::<Job>(input, |job| _ = job.put_states("a", State::Done)), hex(b));
    assert_eq!(left::<Job>(input, |job| _ = job.states_mut().remove("b")), hex(a));
    assert_eq!(left::<Job>(input, |job| _ = job.put_states("c", State::Done)), hex(input));
    assert_eq!(left::<Job>(input, |job| _ = job.merge_from(Job::builder().put_states("a", State::Done))), hex(b));
    assert_eq!(left::<Job>(input, |job| job.states_mut().clear()), "");
    assert_eq!(left::<Job>(input, |job| _ = job.clear_states()), "");
}

#[test]
fn a_member_of_a_oneof_drops_the_unknown_values_of_all_members() {
    // `output`, as a number.
    let input = b"\x40\x01";
    assert_eq!(left::<Job>(input, |job| _ = job.failure_mut()), "");
    assert_eq!(left::<Job>(input, |job| _ = job.set_failure(job::Failure::default())), "");
    assert_eq!(left::<Job>(input, |job| _ = job.clear_result()), "");
    assert_eq!(left::<Job>(input, |job| _ = job.clear_failure()), "4001");
}

#[test]
fn an_extension_replaces_the_bytes_that_it_had_without_a_registry() {
    let (order, stamps) = (b"\x92\x03\x02\x18\x09", b"\x98\x03\x01");
    let input = &[&order[..], stamps].concat();
    assert_eq!(left::<Base>(input, |base| _ = base.extension_mut(&ORDER)), hex(stamps));
    assert_eq!(left::<Base>(input, |base| _ = base.clear_extension(&ORDER)), hex(stamps));
    let mut base = Base::parse(input).unwrap().to_builder();
    assert_eq!(base.add_extension(&STAMPS, 2).unknown_fields().as_bytes(), input);
    assert_eq!(base.set_extension(&STAMPS, [2]).unknown_fields().as_bytes(), order);
}

#[test]
fn an_item_of_a_message_set_goes_by_the_number_inside_it() {
    let (without_payload, other) = (b"\x0b\x10\xe8\x07\x0c", b"\x0b\x10\xe9\x07\x0c");
    let input = &[*without_payload, *other].concat();
    assert_eq!(left::<Bag>(input, |bag| _ = bag.set_extension(&item::IN_BAG, Item::default())), hex(other));
}
