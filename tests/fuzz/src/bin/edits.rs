//! Sequences of builder and reflection calls, on a message parsed from the input.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, a, b, c, start @ ..] = data else { return };
    let mut rng = fastrand::Rng::with_seed(u32::from_le_bytes([*choice, *a, *b, *c]).into());
    wiretree_reference::assert_edits_agree(fuzz::schema(*choice), start, &mut rng, 8);
    wiretree_reference::assert_copy_agrees(fuzz::schema(*choice), start, &mut rng);
});
