//! Inputs that are legal, and shaped to make a careless parser slow or greedy. Each is a sample `Node`.

use crate::sample::{delimited, nested};

/// A name, and the input for a given number of repetitions.
pub type Shape = (&'static str, fn(usize) -> Vec<u8>);

/// Every awkward shape.
pub const SHAPES: &[Shape] = &[
    ("split submessages", |n| delimited(1, b"\x28\x01\x12\x00").repeat(n)),
    ("interleaved lists", |n| b"\x28\x01\x32\x00\x12\x00".repeat(n)),
    ("interleaved packed lists", |n| b"\x2a\x01\x01\x18\x01".repeat(n)),
    ("one-byte packed elements", |n| [b"\x28\x01", &delimited(5, &vec![1; n])[..], b"\x28\x01"].concat()),
    ("long packed lists in many runs", |n| [&delimited(5, &[1; 40])[..], b"\x18\x01"].concat().repeat(n.div_ceil(8))),
    ("two maps in turn", |n| b"\x3a\x00\x42\x00".repeat(n)),
    ("empty groups", |n| delimited(2, b"\x53\x54").repeat(n)),
    ("a large map", |n| (0..n).flat_map(entry).collect()),
    ("an interleaved map", |n| (0..n).flat_map(|key| [entry(key), b"\x18\x01".into()].concat()).collect()),
    ("a map in split submessages", |n| (0..n).flat_map(|key| delimited(1, &entry(key))).collect()),
    ("many small maps in two runs", |n| delimited(2, b"\x42\x00\x18\x01\x42\x00").repeat(n)),
    ("empty map entries", |n| b"\x3a\x00".repeat(n)),
    ("unknown fields", |n| b"\x08\x01\x18\x01".repeat(n)),
    ("unknown groups", |n| [b"\x1b".repeat(99), b"\x1c".repeat(99)].concat().repeat(n.div_ceil(50))),
    ("numbers that a closed enum lacks", |n| b"\x4a\x01\x07".repeat(n)),
    ("strings that are not UTF-8", |n| b"\x32\x01\xff".repeat(n)),
    ("a oneof that keeps switching", |n| b"\x5a\x00\x62\x00".repeat(n)),
    ("empty wide messages", |n| b"\x72\x00".repeat(n)),
    ("repaired strings, then wide messages", |n| [b"\x32\x01\xff".repeat(n), b"\x72\x00".repeat(n / 5)].concat()),
    ("wide messages with one late field", |n| b"\x72\x03\x80\x19\x01".repeat(n)),
    ("chains of wide messages", |n| delimited(14, &nested(1, 60, b"")).repeat(n.div_ceil(30))),
    ("irregular messages nested deep", |n| irregular(90).repeat(n.div_ceil(200))),
    ("missing required fields", |n| nested(2, 90, &b"\x7a\x00".repeat(n))),
];

/// An entry of `named`. Successive keys are in no order.
fn entry(key: usize) -> Vec<u8> {
    let key = format!("{:x}", (key as u32).wrapping_mul(0x9e37_79b9));
    delimited(7, &[delimited(1, key.as_bytes()), delimited(2, b"")].concat())
}

/// At each level, a child that turns out to be split only after it has been parsed.
fn irregular(levels: usize) -> Vec<u8> {
    (0..levels).fold(Vec::new(), |inner, _| [&delimited(1, &inner)[..], b"\x28\x01\x18\x01\x28\x01\x0a\x00"].concat())
}
