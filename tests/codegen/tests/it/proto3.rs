//! Scalars, presence, lists, maps, oneofs and open enums.

use codegen_tests::proto3::*;
use wiretree::prelude::*;
use wiretree::well_known::{Any, NullValue, Value};
use wiretree::{Bytes, text};

use crate::hex;

fn leaf(weight: i32) -> Leaf {
    Leaf::builder().set_weight(weight).build()
}

/// The text format names fields through descriptors, so it shows an accessor that reaches the wrong one.
#[track_caller]
fn assert_is<M: Message + PartialEq + std::fmt::Debug>(message: &M, expected: &str) {
    assert_eq!(*message, text::parse::<M>(expected).unwrap());
    assert_eq!(*message, M::parse(message.to_vec()).unwrap());
}

#[test]
fn every_scalar() {
    let mut builder = Implicit::builder();
    builder.set_a_double(1.5).set_a_float(2.5).set_a_int32(-3).set_a_int64(-4).set_a_uint32(5).set_a_uint64(6);
    builder.set_a_sint32(-7).set_a_sint64(-8).set_a_fixed32(9).set_a_fixed64(10).set_a_sfixed32(-11);
    builder.set_a_sfixed64(-12).set_a_bool(true).set_a_string("s").set_a_bytes(b"b").set_a_colour(Colour::Red);
    let built: Implicit = builder.set_a_leaf(leaf(17)).build();
    assert_is(
        &built,
        "a_double: 1.5 a_float: 2.5 a_int32: -3 a_int64: -4 a_uint32: 5 a_uint64: 6 a_sint32: -7 a_sint64: -8
         a_fixed32: 9 a_fixed64: 10 a_sfixed32: -11 a_sfixed64: -12 a_bool: true a_string: 's' a_bytes: 'b'
         a_colour: COLOUR_RED a_leaf { weight: 17 }",
    );
    for m in [Implicit::parse(built.to_vec()).unwrap(), built] {
        assert_eq!((m.a_double(), m.a_float(), m.a_int32(), m.a_int64()), (1.5, 2.5, -3, -4));
        assert_eq!((m.a_uint32(), m.a_uint64(), m.a_sint32(), m.a_sint64()), (5, 6, -7, -8));
        assert_eq!((m.a_fixed32(), m.a_fixed64(), m.a_sfixed32(), m.a_sfixed64()), (9, 10, -11, -12));
        assert_eq!((m.a_bool(), m.a_string(), m.a_bytes(), m.a_colour()), (true, "s", &b"b"[..], Colour::Red));
        assert_eq!(m.a_leaf_opt(), Some(&leaf(17)));
    }
    assert_eq!((Implicit::A_DOUBLE_FIELD_NUMBER, Choice::INNER_FIELD_NUMBER), (1, (1 << 29) - 1));
}

#[test]
fn zero_is_written_only_with_presence() {
    let mut implicit = Implicit::builder();
    assert_eq!(hex(implicit.set_a_int32(0).set_a_string("").set_a_colour(Colour::Unspecified).to_vec()), "");

    let mut explicit = Explicit::builder();
    assert_eq!((explicit.has_number(), explicit.text_opt(), explicit.leaf()), (false, None, &leaf(0)));
    explicit.set_number(0).set_text("").set_data(Vec::new()).set_colour(Colour::Unspecified).leaf_mut();
    assert_eq!((explicit.number_opt(), explicit.text_opt(), explicit.has_leaf()), (Some(0), Some(""), true));
    assert_eq!(hex(explicit.to_vec()), "080012001a0020002a00");
    assert_eq!(hex(explicit.clear_number().clear_text().clear_data().clear_colour().clear_leaf().to_vec()), "");
}

#[test]
fn setters_take_what_a_caller_has() {
    let mut builder = Explicit::builder();
    builder.set_text(String::from("a")).set_data(String::from("a")).set_data([1u8].as_slice());
    let big = Bytes::from(vec![7; 4096]);
    assert_eq!(builder.set_data(big.clone()).data().as_ptr(), big.as_ptr());
    builder.set_leaf(Leaf::builder()).set_leaf(Leaf::default_instance()).set_leaf(Leaf::builder().set_weight(3));
    assert_eq!(builder.leaf().weight(), 3);
}

#[test]
fn lists() {
    let mut builder = Lists::builder();
    builder.add_of_double(0.5).add_all_of_sint64([-1, 2]).add_of_bool(true).add_all_unpacked(1..3);
    builder.add_of_string("a").add_all_of_string(vec![String::from("b")]).add_of_bytes(b"c");
    builder.add_all_of_colour([Colour::Red, Colour::Unrecognized(8)]).add_all_of_leaf(&[leaf(1), leaf(2)]);
    builder.of_leaf_mut().push_default().set_weight(3);
    builder.of_leaf_mut()[0].set_weight(4);
    builder.of_string_mut().insert(0, "z");
    let built = builder.build();
    assert_is(
        &built,
        "of_double: 0.5 of_sint64: [-1, 2] of_bool: true of_string: ['z', 'a', 'b'] of_bytes: 'c'
         of_colour: [COLOUR_RED, 8] of_leaf: [{ weight: 4 }, { weight: 2 }, { weight: 3 }] unpacked: [1, 2]",
    );
    for lists in [Lists::parse(built.to_vec()).unwrap(), built] {
        assert_eq!((lists.of_double(), lists.of_sint64(), lists.of_bool()), (&[0.5][..], &[-1, 2][..], &[true][..]));
        assert_eq!(lists.of_string().iter().collect::<Vec<&str>>(), ["z", "a", "b"]);
        assert_eq!(
            (lists.of_bytes().get(0), lists.of_colour().get(1)),
            (Some(&b"c"[..]), Some(Colour::Unrecognized(8)))
        );
        assert_eq!(lists.of_leaf(), [leaf(4), leaf(2), leaf(3)]);
    }
    assert!(builder.clear_of_leaf().of_leaf().is_empty());
    assert_eq!(
        hex(Lists::builder().add_all_of_int32([1, 2]).add_all_unpacked([1, 2]).to_vec()),
        "1a020102900101900102"
    );
}

#[test]
fn maps() {
    let mut builder = Maps::builder();
    builder.put_texts("k", "old").put_texts(String::from("k"), "new").put_leaves(-1, leaf(1));
    builder.put_colours(-2, Colour::Grey).put_blobs(3, b"x").put_flags(true, false);
    builder.ratios_mut().insert(4, 0.25);
    let built = builder.build();
    assert_is(
        &built,
        "texts { key: 'k' value: 'new' } leaves { key: -1 value { weight: 1 } } colours { key: -2 value: COLOUR_GREY }
         blobs { key: 3 value: 'x' } ratios { key: 4 value: 0.25 } flags { key: true value: false }",
    );
    for maps in [Maps::parse(built.to_vec()).unwrap(), built] {
        assert_eq!(maps.texts().iter().collect::<Vec<_>>(), [("k", "new")]);
        assert_eq!((maps.leaves().get(-1), maps.colours().get(-2)), (Some(&leaf(1)), Some(Colour::Grey)));
        assert_eq!((maps.texts().get("absent"), maps.flags().get(true)), (None, Some(false)));
    }
    assert!(builder.clear_texts().texts().is_empty());
}

#[test]
fn oneofs() {
    use choice::{Other, Pick};
    let mut choice = Choice::builder();
    assert_eq!(choice.set_flag(false).pick(), None);
    assert_eq!(choice.set_number(0).pick(), Some(Pick::Number(0)));
    assert_eq!(choice.set_text("t").pick(), Some(Pick::Text("t")));
    assert_eq!((choice.has_number(), choice.text_opt()), (false, Some("t")));
    assert_eq!(choice.set_data(b"d").pick(), Some(Pick::Data(b"d")));
    assert_eq!(choice.set_colour(Colour::Red).clear_text().pick(), Some(Pick::Colour(Colour::Red)));
    choice.inner_mut();
    assert_eq!(Choice::parse(choice.to_vec()).unwrap().pick(), Some(Pick::Inner(&Choice::default())));
    assert_eq!(choice.clear_pick().pick(), None);

    // With no member that borrows, there is no lifetime.
    let other: Option<Other> = choice.build().other();
    assert_eq!(other, Some(Other::Flag(false)));
    assert_eq!(Explicit::builder().set_number(1).set_metres(2).size(), Some(explicit::Size::Metres(2)));
}

#[test]
fn open_enum() {
    use Colour::*;
    assert_eq!(Colour::VALUES, [Unspecified, Grey, Red, Colour2Tone, Colourful, Lowest]);
    assert_eq!((Lowest.number(), Unrecognized(9).number(), Colour::from_number(2)), (i32::MIN, 9, Some(Grey)));
    assert_eq!((Grey.name(), Grey.to_string().as_str()), ("COLOUR_GREY", "COLOUR_GREY"));
    assert_eq!("COLOUR_GRAY".parse::<Colour>().unwrap(), Grey);
    assert!("colour_grey".parse::<Colour>().is_err() && "Grey".parse::<Colour>().is_err());
    assert_eq!(Explicit::parse(b"\x20\x09").unwrap().colour(), Unrecognized(9));
}

#[test]
fn well_known_types_are_the_runtimes() {
    let mut builder = WellKnown::builder();
    builder.at_mut().set_seconds(86400);
    builder.put_values("n", Value::builder().set_null_value(NullValue::NullValue)).add_details(Any::default());
    let json = wiretree::json::to_string(builder.clear_details()).unwrap();
    assert_eq!(json, r#"{"at":"1970-01-02T00:00:00Z","values":{"n":null}}"#);
}

#[test]
fn descriptors_are_embedded_without_comments() {
    let file = Empty::descriptor().file();
    assert_eq!((file.name(), file.dependencies().len()), ("shapes/proto3.proto", 3));
    assert!(!file.proto().has_source_code_info());
}
