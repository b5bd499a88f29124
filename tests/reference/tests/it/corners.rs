//! The format's corners, each with the bytes that it must give, so that the two parsers cannot be wrong together.

use std::hash::{Hash, Hasher};

use hex_literal::hex;
use wiretree::reflect::{DynamicMessage, Value};
use wiretree_reference::{
    assert_agreement,
    sample::{field, message},
};

fn node(bytes: &[u8]) -> DynamicMessage {
    DynamicMessage::parse(&message("Node"), bytes).unwrap()
}

#[test]
fn irregular_input_has_one_canonical_form() {
    let cases: &[(&str, &[u8], &[u8])] = &[
        ("split messages merge", &hex!("0a04 1801 2801  0a04 1802 2802"), &hex!("0a06 1802 2a020102")),
        ("one oneof member merges", &hex!("5a02 1801  5a02 2801"), &hex!("5a05 1801 2a0101")),
        ("a oneof that switches starts afresh", &hex!("5a02 1801  6200  5a02 2801"), &hex!("5a03 2a0101")),
        ("packed and unpacked mix", &hex!("2801 2a00 2a020203 2804"), &hex!("2a04 01020304")),
        ("a closed enum's strangers become unknown", &hex!("4a03 010900"), &hex!("4a02 0100 4809")),
        ("so does their whole map entry", &hex!("4204 0802 1009  1801"), &hex!("1801  4204 0802 1009")),
        ("and an entry with an extra field", &hex!("4204 0802 1801  1801"), &hex!("1801  4204 0802 1801")),
        ("the last entry replaces", &hex!("3a07 0a0161 12021801  3a05 0a0161 1200"), &hex!("3a05 0a0161 1200")),
        ("absent keys and values are zero", &hex!("3a00 4200"), &hex!("3a04 0a00 1200  4204 0800 1000")),
        ("signed keys sort by value", &hex!("4202 0802  4202 0801"), &hex!("4204 0801 1000  4204 0802 1000")),
        ("a wrong wire type is unknown", &hex!("0805 1801"), &hex!("1801 0805")),
        ("padding goes", &hex!("9880808000 81808080808080808000  22 8180808000 61"), &hex!("1801 220161")),
        ("32-bit fields are cut", &hex!("18 8580808010"), &hex!("1805")),
        ("a negative int32 takes ten bytes", &hex!("18 ffffffff0f"), &hex!("18 ffffffffffffffffff01")),
        ("bits past the 64th go", &hex!("28 8080808080808080807f"), &hex!("2a0a 80808080808080808001")),
        ("zero without presence is unset", &hex!("800105 800100"), &[]),
        ("groups merge", &hex!("53 1801 54  53 2801 54"), &hex!("53 1801 2a0101 54")),
        (
            "unknown fields keep their order",
            &hex!("a8018100 a201810061 a30108 8000 a48100"),
            &hex!("a80101 a2010161 a30108 00 a401"),
        ),
    ];
    for (name, input, canonical) in cases {
        assert!(assert_agreement(&message("Node"), input, 100), "{name}");
        assert_eq!(node(input).to_canonical_vec(), *canonical, "{name}");
    }
}

#[test]
fn an_edit_rewrites_only_its_own_path() {
    // Neither the root nor its children are in order, and the second child is padded.
    let original = node(&hex!("a00107  1204 2801 1801  1205 2802 188200  1801"));
    let mut edit = original.to_builder();
    edit.repeated_field_mut(&field("children"), 0).unwrap().set_field(&field("number"), Value::I32(9)).unwrap();
    assert_eq!(edit.to_vec(), hex!("1204 1809 2801  1205 2802 188200  a00107  1801"));
    assert_eq!(original.to_vec(), hex!("a00107  1204 2801 1801  1205 2802 188200  1801"));
}

#[test]
fn clearing_one_member_of_a_oneof_keeps_the_unknown_values_of_the_others() {
    // `left` is set, and `right` has a varint, which is not its type.
    let mut edit = node(&hex!("5a00 6063")).to_builder();
    assert_eq!(edit.clear_field(&field("left")).unwrap().to_vec(), hex!("6063"));
}

#[test]
fn strings_compare_by_their_bytes() {
    let (a, b) = (node(&hex!("3202 61ff")), node(&hex!("3202 61fe")));
    assert_eq!(a.field(&field("lax")).as_list().unwrap().get(0), Some(Value::String("a\u{fffd}")));
    assert_ne!(a, b);
}

#[test]
fn unknown_fields_compare_as_in_java() {
    assert_eq!(node(&hex!("a00101 a80102")), node(&hex!("a80102 a00101")));
    assert_ne!(node(&hex!("a00101 a00102")), node(&hex!("a00102 a00101")));
    assert_ne!(node(&hex!("a00101")), node(&[]));
}

#[test]
fn a_child_outlives_its_parent_and_shares_its_input() {
    let parent = node(&hex!("0a04 22026869"));
    let address = parent.to_bytes()[2..].as_ptr();
    let child = parent.field(&field("child")).as_message().unwrap().clone();
    drop(parent);
    assert_eq!(child.to_bytes().as_ptr(), address);
    assert_ne!(child.detach().to_bytes().as_ptr(), address);
    assert_eq!(std::thread::spawn(move || child.to_vec()).join().unwrap(), hex!("22026869"));
}

#[test]
fn merging_into_a_builder_that_was_emptied_keeps_the_bytes() {
    let mut builder = DynamicMessage::builder(&message("Node"));
    builder.clear_field(&field("number")).unwrap().merge_from_bytes(hex!("2801 188200")).unwrap();
    assert_eq!(builder.to_vec(), hex!("2801 188200"));
}

#[test]
fn hashing_only_writes_to_the_hasher() {
    /// Like the adapters that feed a cryptographic digest.
    struct Transcript(Vec<u8>);

    impl Hasher for Transcript {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend(bytes);
        }

        fn finish(&self) -> u64 {
            panic!("a digest is not 64 bits")
        }
    }

    let transcript = |input: &[u8]| {
        let mut hasher = Transcript(Vec::new());
        node(input).hash(&mut hasher);
        hasher.0
    };
    assert_eq!(transcript(&hex!("0a02 1801  1802")), transcript(&hex!("1802  0a03 188100")));
    assert_ne!(transcript(&hex!("0a02 1801  1802")), transcript(&hex!("0a02 1802  1801")));
    assert_ne!(transcript(&hex!("1202 1200  1200")), transcript(&hex!("1200  1202 1200")));
}
