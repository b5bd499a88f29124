//! The parser reads many bytes at once. These put what matters at every place in and around such a block.

use fastrand::Rng;
use wiretree::wire::write_varint;
use wiretree_reference::{
    assert_agreement,
    sample::{delimited, message},
};

/// Checks the input as it is, where it ends with the fields, and again with more input after them.
fn is_accepted(fields: &[u8]) -> bool {
    let followed = [&delimited(1, fields)[..], &delimited(13, &[0xff; 60])].concat();
    let [alone, followed] = [fields, &followed].map(|input| assert_agreement(&message("Node"), input, 100));
    assert_eq!(alone, followed);
    alone
}

#[test]
fn a_bad_byte_is_found_anywhere_in_a_string() {
    for len in [1, 2, 15, 16, 17, 31, 32, 33, 63, 64, 65, 96, 97, 127, 128, 129, 200] {
        assert!(is_accepted(&delimited(4, &vec![b'a'; len])));
        for at in 0..len {
            let mut text = vec![b'a'; len];
            text[at] = 0xc3;
            assert!(!is_accepted(&delimited(4, &text)), "at {at} of {len}");
            // In a list of lax strings it is repaired, which the agreement checks.
            let before = [delimited(6, &[b'b'; 40]), delimited(6, &[b'c'; 40])].concat();
            assert!(is_accepted(&[before, delimited(6, &text), delimited(6, b"d")].concat()));
            text.insert(at + 1, 0xa9);
            assert!(is_accepted(&delimited(4, &text)), "at {at} of {len}");
        }
    }
}

#[test]
fn packed_varints_may_have_any_lengths_in_any_order() {
    let mut rng = Rng::with_seed(1);
    for round in 0..600 {
        let (mut body, max_bits) = (Vec::new(), [7, 14, 21, 64][round % 4]);
        for _ in 0..rng.usize(..[10, 80][round / 4 % 2]) {
            write_varint(&mut body, rng.u64(..) >> (64 - rng.u32(1..=max_bits)));
        }
        assert!(is_accepted(&delimited(5, &body)));
        assert!(!is_accepted(&delimited(5, &[&body[..], &[0x80]].concat())), "the last is cut");
        assert!(!is_accepted(&delimited(5, &[&body[..], &[0x80; 10], &[0], &body].concat())), "one has 11 bytes");
    }
}

#[test]
fn keys_that_start_alike_are_told_apart() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let stem = "k".repeat(rng.usize(..10));
        let mut entry = || {
            let ending: String = (0..rng.usize(..3)).map(|_| rng.choice(['\0', '\u{12}', 'k', 'é']).unwrap()).collect();
            delimited(7, &[delimited(1, [&stem[..], &ending].concat().as_bytes()), delimited(2, b"")].concat())
        };
        assert!(is_accepted(&[(); 6].map(|()| entry()).concat()));
    }
}

#[test]
fn a_value_never_reaches_past_its_message() {
    // After each child come bytes that would complete it.
    for cut in
        [&b"\x18"[..], b"\x18\x81", b"\x22\x02a", b"\x80", b"\x2a\x02\x01", b"\x32\x01a\x32", b"\x28\x01\x28", b"\x53"]
    {
        let input = [&delimited(1, cut)[..], b"\x18\x01\x54"].concat();
        assert!(!assert_agreement(&message("Node"), &input, 100), "{cut:x?}");
    }
}
