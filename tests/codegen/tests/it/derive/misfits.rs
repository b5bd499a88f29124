//! Values that would change or vanish on the way.

use std::{collections::BTreeMap, num::NonZero};

use codegen_tests::{proto2, proto3};
use wiretree::{ProtoErrorKind::*, UnknownFields, prelude::*};

use super::{assert_pairs, read_error, some_of, write_error};

#[test]
fn a_number_is_read_only_if_it_stays_the_same() {
    #[derive(FromProto, Debug)]
    #[proto(message = proto3::Implicit, partial)]
    struct Narrow {
        a_double: f32,
        a_int32: u64,
        a_uint64: i64,
    }
    let (empty, out_of_range) = (proto3::Implicit::builder, |text: &str| (OutOfRange, text.to_owned()));

    let value = Narrow::from_proto(empty().set_a_double(f64::NAN).set_a_int32(1).set_a_uint64(u64::MAX >> 1)).unwrap();
    assert!(value.a_double.is_nan() && value.a_int32 == 1 && value.a_uint64 == i64::MAX);
    assert_eq!(read_error::<Narrow>(empty().set_a_double(0.1)), out_of_range("in a_double: 0.1 does not fit in f32"));
    assert_eq!(read_error::<Narrow>(empty().set_a_double(1e39)).0, OutOfRange);
    assert_eq!(read_error::<Narrow>(empty().set_a_int32(-1)), out_of_range("in a_int32: -1 does not fit in u64"));
    assert_eq!(read_error::<Narrow>(empty().set_a_uint64(1 << 63)).0, OutOfRange);

    some_of!(proto3::Implicit => Positive { a_uint32: NonZero<u32> });
    assert_eq!(read_error::<Positive>(empty()), out_of_range("in a_uint32: the value must not be zero"));
}

#[test]
fn an_element_or_entry_is_named() {
    some_of!(proto3::Lists => Small { of_int32: Vec<u8>, of_bool: [bool; 0] });
    let lists = proto3::Lists::builder;
    assert_eq!(read_error::<Small>(lists().add_all_of_int32([1, 256])).1, "in of_int32[1]: 256 does not fit in u8");
    assert_eq!(read_error::<Small>(lists().add_of_bool(true)).1, "in of_bool: the length is 1, and must be 0");

    some_of!(proto3::Maps => Keys { colours: BTreeMap<u8, i32> });
    let error = read_error::<Keys>(proto3::Maps::builder().put_colours(-3, proto3::Colour::Red));
    assert_eq!(error.1, "in colours[-3]: -3 does not fit in u8");
}

#[test]
fn a_string_that_is_not_utf8_is_refused_or_kept_as_bytes() {
    some_of!(proto2::Job => AsText { id: String, tags: Vec<String>, states: BTreeMap<String, i32> });
    some_of!(proto2::Job => AsBytes { id: Vec<u8>, tags: Vec<Vec<u8>> });

    let mut job = proto2::Job::builder();
    job.set_id("j").add_tags("a").add_tags_bytes(b"K\xf6ln");
    assert_eq!(read_error::<AsText>(&job), (InvalidUtf8, "in tags[1]: the string is not UTF-8".into()));
    assert_eq!(read_error::<AsText>(job.set_id_bytes(b"\xff")).1, "in id: the string is not UTF-8");
    assert_pairs(&AsBytes { id: vec![255], tags: vec![b"a".into(), b"K\xf6ln".into()] }, job);

    let bad_key = proto2::Job::parse(b"\x0a\x01j\x22\x03\x0a\x01\xff").unwrap();
    assert_eq!(read_error::<AsText>(bad_key).1, r#"in states["\377"]: the string is not UTF-8"#);
}

#[test]
fn a_number_that_a_closed_enum_lacks_is_not_taken_for_absent() {
    some_of!(proto2::Defaults => Single { first: Option<proto2::Level>, #[proto(unknown)] rest: UnknownFields });
    some_of!(proto2::Job => Many { id: String, levels: Vec<i32>, states: BTreeMap<String, proto2::job::State> });
    let lacks = |path: &str| (UnknownVariant, format!("in {path}: the enum has no value 5"));
    let job = |rest: &[u8]| proto2::Job::parse([b"\x0a\x01j", rest].concat()).unwrap();

    assert_eq!(read_error::<Single>(proto2::Defaults::parse(b"\x80\x01\x05").unwrap()), lacks("first"));
    assert_eq!(read_error::<Many>(job(b"\x1a\x02\x09\x05")), lacks("levels"));
    assert_eq!(read_error::<Many>(job(b"\x22\x05\x0a\x01k\x10\x05")), lacks("states"));

    let in_a_field_that_is_left_out = b"\x88\x01\x05";
    assert_eq!(Single::from_proto_bytes(in_a_field_that_is_left_out).unwrap().first, None);

    let value = Many { id: "j".into(), levels: vec![9, 5], states: BTreeMap::new() };
    assert_eq!(write_error(&value).1, "in levels[1]: shapes.proto2.Level has no variant for the number 5");
}

#[test]
fn required_fields_are_needed_both_ways() {
    some_of!(proto2::Job => Job { id: String });
    let error = Job::from_proto(&proto2::Job::default()).unwrap_err();
    assert_eq!((error.kind(), error.path()), (Absent, "id".into()));
    assert_pairs(&Job { id: String::new() }, proto2::Job::builder().set_id(""));

    some_of!(proto2::Queue => Queue { jobs: BTreeMap<i32, proto2::Job> });
    let (kind, text) = write_error(&Queue { jobs: [(4, proto2::Job::default())].into() });
    assert!(kind == Absent && text.starts_with("in jobs[4].id: "), "{text}");
}
