//! Threads that use one handle at once. These tests mean most under Miri, which tries many schedules.

use std::{sync::Barrier, thread};

use wiretree::{
    descriptor::{UninterpretedOption, uninterpreted_option::NamePart},
    prelude::*,
    well_known::{Struct, Value},
};

const THREADS: usize = 4;
const ROUNDS: usize = if cfg!(miri) { 1 } else { 200 };

/// Each round gives every thread a clone of one new message. The last to finish frees it.
fn race<M: Message>(make: impl Fn() -> M, work: impl Fn(M, usize) + Sync) {
    for _ in 0..ROUNDS {
        let (clones, start, work) = (vec![make(); THREADS], &Barrier::new(THREADS), &work);
        thread::scope(|scope| {
            for (thread, message) in clones.into_iter().enumerate() {
                scope.spawn(move || {
                    start.wait();
                    work(message, thread);
                });
            }
        });
    }
}

fn object(keys: impl Iterator<Item = usize>) -> Struct {
    let mut object = Struct::builder();
    for key in keys {
        object.put_fields(format!("a key of {key:02}"), Value::builder().set_string_value("a value of some length"));
    }
    object.build()
}

#[test]
fn threads_read_and_edit_one_map_whose_order_is_not_yet_known() {
    let expected = object(0..40).to_vec();
    let work = |shared: Struct, thread: usize| {
        let mut edit = shared.to_builder();
        edit.fields_mut().get_mut("a key of 07").unwrap().string_value_mut().push_str(&"!".repeat(thread));
        assert!(shared.fields().keys().is_sorted() && shared.to_vec() == expected);
        drop(shared);
        assert_eq!(edit.fields().get("a key of 07").unwrap().string_value().len(), 22 + thread);
    };
    race(|| object((0..40).rev()), work);
    race(|| Struct::parse(expected.clone()).unwrap(), work);
}

#[test]
fn threads_check_and_extend_one_list_whose_required_fields_are_not_yet_checked() {
    let part = NamePart::builder().set_name_part("a name of some length").set_is_extension(false).build_partial();
    let make = || UninterpretedOption::builder().add_all_name([&part; 9]).build_partial();
    race(make, |shared, thread| {
        let mut edit = shared.to_builder();
        assert!(shared.is_initialized());
        drop(shared);
        edit.name_mut()[thread].clear_name_part();
        assert_eq!(edit.build().unwrap_err().paths().len(), 1);
    });
    assert!(part.is_initialized());
}

#[test]
fn threads_build_and_edit_one_draft_that_has_dropped_most_of_its_input() {
    let input = UninterpretedOption::builder().set_string_value([7; 2000]).set_identifier_value("kept").to_vec();
    let make = || {
        let mut edit = UninterpretedOption::parse(input.clone()).unwrap().to_builder();
        UninterpretedOption::clone(edit.clear_string_value())
    };
    race(make, |shared, thread| {
        let mut edit = shared.to_builder();
        assert_eq!(edit.build().unwrap(), shared);
        let built = edit.set_positive_int_value(thread as u64).build().unwrap();
        assert!(built.identifier_value() == "kept" && built.retained_size() < input.len());
    });
}
