//! Sequences of builder and reflection calls, on a message parsed from the input.

#![no_main]

use std::sync::{LazyLock, Mutex};

use wiretree_reference::{Donors, assert_copy_agrees, assert_edit_keeps_other_bytes, assert_edits_agree};

static DONORS: LazyLock<Mutex<Donors>> = LazyLock::new(Mutex::default);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, kind, a, b, start @ ..] = data else { return };
    let rng = &mut fastrand::Rng::with_seed(u32::from_le_bytes([*choice, *kind, *a, *b]).into());
    let (ty, donors) = (fuzz::schema(*choice), &mut DONORS.lock().unwrap());
    // Few inputs are messages with much in them, so half of the runs start from a random one that the input follows.
    let donor = if *kind < 128 { donors.choose(ty, rng).to_vec() } else { Vec::new() };
    let start = &[&donor, start].concat();
    match kind % 8 {
        0 => assert_copy_agrees(ty, start, donors, rng),
        1 | 2 => _ = assert_edit_keeps_other_bytes(ty, start, rng),
        steps => assert_edits_agree(ty, start, donors, rng, usize::from(steps) - 2),
    }
});
