//! Every kind of field, against what a builder writes.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    num::NonZero,
    rc::Rc,
    sync::Arc,
};

use codegen_tests::{
    proto3::{self, Colour},
    store,
};
use wiretree::{Bytes, prelude::*, well_known};

use super::{assert_pairs, some_of};

#[derive(ToProto, FromProto, Debug, PartialEq, Clone, Copy)]
#[proto(message = proto3::Leaf)]
struct Leaf {
    weight: i32,
}

fn leaf(weight: i32) -> proto3::Leaf {
    proto3::Leaf::builder().set_weight(weight).build()
}

/// Of every width, and often zero.
fn bits(random: &mut fastrand::Rng) -> u64 {
    let bits = random.u64(..).checked_shr(random.u32(..80)).unwrap_or(0);
    if random.u8(..4) == 0 { !bits } else { bits }
}

fn text(random: &mut fastrand::Rng) -> String {
    "aö".repeat([0, 1, 43, 200][random.usize(..4)])
}

/// For each type of the schema: its single field and its list, their setters, its Rust type, and a random value.
macro_rules! scalars {
    ($random:ident: $($one:ident $set:ident $list:ident $add:ident: $type:ty = $value:expr;)*) => {
        some_of!(proto3::Implicit => Singles { $($one: $type,)* });
        some_of!(proto3::Lists => Lists { $($list: Vec<$type>,)* });

        #[test]
        fn random_values_of_every_scalar_type_pair_with_a_builders() {
            let $random = &mut fastrand::Rng::with_seed(14);
            for _ in 0..200 {
                let (singles, mut message) = (Singles { $($one: $value,)* }, proto3::Implicit::builder());
                $(message.$set(singles.$one.clone());)*
                assert_pairs(&singles, message);

                let len = [0, 1, 3, 130][$random.usize(..4)];
                let lists = Lists { $($list: (0..len).map(|_| $value).collect(),)* };
                let mut message = proto3::Lists::builder();
                $(message.$add(lists.$list.clone());)*
                assert_pairs(&lists, message);
            }
        }
    };
}

scalars! { random:
    a_double set_a_double of_double add_all_of_double: f64 = bits(random) as i64 as f64 / 8.0;
    a_float set_a_float of_float add_all_of_float: f32 = bits(random) as i32 as f32 / 8.0;
    a_int32 set_a_int32 of_int32 add_all_of_int32: i32 = bits(random) as i32;
    a_int64 set_a_int64 of_int64 add_all_of_int64: i64 = bits(random) as i64;
    a_uint32 set_a_uint32 of_uint32 add_all_of_uint32: u32 = bits(random) as u32;
    a_uint64 set_a_uint64 of_uint64 add_all_of_uint64: u64 = bits(random);
    a_sint32 set_a_sint32 of_sint32 add_all_of_sint32: i32 = bits(random) as i32;
    a_sint64 set_a_sint64 of_sint64 add_all_of_sint64: i64 = bits(random) as i64;
    a_fixed32 set_a_fixed32 of_fixed32 add_all_of_fixed32: u32 = bits(random) as u32;
    a_fixed64 set_a_fixed64 of_fixed64 add_all_of_fixed64: u64 = bits(random);
    a_sfixed32 set_a_sfixed32 of_sfixed32 add_all_of_sfixed32: i32 = bits(random) as i32;
    a_sfixed64 set_a_sfixed64 of_sfixed64 add_all_of_sfixed64: i64 = bits(random) as i64;
    a_bool set_a_bool of_bool add_all_of_bool: bool = random.bool();
    a_string set_a_string of_string add_all_of_string: String = text(random);
    a_bytes set_a_bytes of_bytes add_all_of_bytes: Vec<u8> = text(random).into_bytes();
    a_colour set_a_colour of_colour add_all_of_colour: Colour =
        [Colour::Unspecified, Colour::Lowest, Colour::Unrecognized(-7)][random.usize(..3)];
}

#[test]
fn none_is_absent_and_zero_is_present() {
    some_of!(proto3::Explicit => Maybe {
        number: Option<i32>, text: Option<String>, data: Option<Bytes>, colour: Option<i32>, leaf: Option<Box<Leaf>>,
    });

    let none = Maybe { number: None, text: None, data: None, colour: None, leaf: None };
    assert_pairs(&none, proto3::Explicit::default());
    let (text, data, weightless) = (Some(String::new()), Some(Bytes::new()), Some(Box::new(Leaf { weight: 0 })));
    let mut zeros = proto3::Explicit::builder();
    zeros.set_number(0).set_text("").set_data(b"").set_colour(Colour::Unspecified).set_leaf(leaf(0));
    assert_pairs(&Maybe { number: Some(0), text, data, colour: Some(0), leaf: weightless }, zeros);
}

#[test]
fn negative_zero_is_not_zero() {
    some_of!(proto3::Implicit => Real { a_double: f32 });
    let bytes = Real { a_double: -0.0 }.to_proto_vec();
    assert_eq!(bytes, proto3::Implicit::builder().set_a_double(-0.0).to_vec());
    assert!(Real::from_proto_bytes(bytes).unwrap().a_double.is_sign_negative());
}

#[test]
fn pointers_arrays_and_narrow_numbers_stand_for_what_they_hold() {
    some_of!(proto3::Lists => Holders {
        of_int32: [i8; 2],
        of_int64: Box<[isize]>,
        of_uint32: Vec<u8>,
        of_uint64: Arc<[NonZero<usize>]>,
        of_string: Rc<[Arc<str>]>,
        of_bytes: Cow<'static, [Box<[u8]>]>,
        of_leaf: Vec<Arc<Leaf>>,
        unpacked: Vec<Rc<u16>>,
    });

    let value = Holders {
        of_int32: [-1, 1],
        of_int64: [-2].into(),
        of_uint32: vec![255],
        of_uint64: [NonZero::<usize>::MIN].into(),
        of_string: ["a".into()].into(),
        of_bytes: vec![[0].into()].into(),
        of_leaf: vec![Leaf { weight: 3 }.into()],
        unpacked: vec![0.into(), 300.into()],
    };
    let mut message = proto3::Lists::builder();
    message.add_all_of_int32([-1, 1]).add_of_int64(-2).add_of_uint32(255).add_of_uint64(1).add_of_string("a");
    assert_pairs(&value, message.add_of_bytes(b"\0").add_of_leaf(leaf(3)).add_all_unpacked([0, 300]));
}

#[test]
fn maps_keep_their_zeros() {
    some_of!(proto3::Maps => Maps {
        texts: HashMap<Box<str>, Cow<'static, str>>,
        leaves: BTreeMap<i32, Leaf>,
        colours: BTreeMap<i64, Colour>,
        blobs: HashMap<u8, [u8; 1]>,
        ratios: BTreeMap<u64, f64>,
        flags: BTreeMap<bool, bool>,
    });

    let value = Maps {
        texts: [("".into(), "".into())].into(),
        leaves: [(-1, Leaf { weight: 1 }), (0, Leaf { weight: 0 })].into(),
        colours: [(-5, Colour::Red)].into(),
        blobs: [(9, [1])].into(),
        ratios: BTreeMap::new(),
        flags: [(false, false), (true, true)].into(),
    };
    let mut message = proto3::Maps::builder();
    message.put_texts("", "").put_leaves(0, leaf(0)).put_leaves(-1, leaf(1)).put_colours(-5, Colour::Red);
    assert_pairs(&value, message.put_blobs(9, b"\x01").put_flags(true, true).put_flags(false, false));
}

#[test]
fn wrapper_messages_are_what_they_wrap() {
    some_of!(store::Extras => Wrapped { label: Option<String>, total: Option<i64>, token: Option<Vec<u8>> });

    let mut message = store::Extras::builder();
    message.set_label(well_known::StringValue::from("a")).set_total(well_known::Int64Value::from(0));
    assert_pairs(&Wrapped { label: Some("a".into()), total: Some(0), token: None }, &message);
    message.clear_label().set_token(well_known::BytesValue::from(vec![255]));
    assert_pairs(&Wrapped { label: None, total: Some(0), token: Some(vec![255]) }, message);
}

#[test]
fn a_generated_message_keeps_its_own_bytes() {
    some_of!(proto3::Explicit => Envelope { leaf: proto3::Leaf });
    let padded_with_unknown = b"\x2a\x05\x78\x01\x08\x81\x00";
    assert_eq!(Envelope::from_proto_bytes(padded_with_unknown).unwrap().to_proto_vec(), padded_with_unknown);
}

#[test]
fn large_bytes_share_the_input_and_a_small_message_does_not_keep_it() {
    some_of!(proto3::Implicit => Upload { a_bytes: Bytes, a_leaf: proto3::Leaf });

    let input = proto3::Implicit::builder().set_a_bytes(vec![7; 1 << 20]).set_a_leaf(leaf(1)).to_bytes();
    let upload = Upload::from_proto_bytes(input.clone()).unwrap();
    assert!(input.as_ptr_range().contains(&upload.a_bytes.as_ptr()));
    assert!(upload.a_leaf.retained_size() < 4096);
}
