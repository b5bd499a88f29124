//! The engine against the plain parser, on a random schema.

#![no_main]

use wiretree_reference::{assert_agreement, assert_merge_is_concatenation};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, split, input @ ..] = data else { return };
    assert_agreement(fuzz::schema(*choice), input, if *split == 0 { 2 } else { 100 });
    if let Some((first, second)) = input.split_at_checked((*split).into()) {
        assert_merge_is_concatenation(fuzz::schema(*choice), first, second);
    }
});
