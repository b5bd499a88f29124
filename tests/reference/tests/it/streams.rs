//! Length-delimited streams.

use std::io::{self, Read};

use hex_literal::hex;
use wiretree::{
    ParseErrorKind, ParseOptions,
    prelude::*,
    stream::{DelimitedReader, write_record},
    well_known::{Any, Duration},
};

#[test]
fn one_call_reads_one_record_and_no_further() {
    let mut stream = &hex!("020801 00 ff")[..];
    assert_eq!(Duration::parse_delimited_from(&mut stream).unwrap().unwrap().seconds(), 1);
    assert_eq!(Duration::parse_delimited_from(&mut stream).unwrap(), Some(Duration::default()));
    assert_eq!(stream, [0xff]);
    assert_eq!(Duration::parse_delimited_from(&mut io::empty()).unwrap(), None);
}

#[test]
fn a_cut_record_is_always_an_error() {
    for (mut stream, missing) in [(&hex!("80")[..], None), (&hex!("030a01"), Some(1)), (&hex!("050a0161"), Some(2))] {
        let error = Any::parse_delimited_from(&mut stream).unwrap_err();
        assert_eq!((error.kind(), error.missing_bytes()), (ParseErrorKind::Truncated, missing));
    }
}

#[test]
fn errors_name_the_record_and_its_place_in_the_stream() {
    let mut stream = Vec::new();
    for record in [&hex!("0801")[..], &hex!("0802 00"), &hex!("0803")] {
        write_record(&mut stream, record).unwrap();
    }
    stream.extend(hex!("0508"));
    let records = DelimitedReader::new(&stream[..]).messages::<Duration>();
    let outcomes: Vec<_> =
        records.map(|record| record.map_or_else(|error| error.to_string(), |ok| ok.seconds().to_string())).collect();
    assert_eq!(
        outcomes,
        [
            "1",
            "record 1, at byte 6: a tag has field number 0",
            "3",
            "record 3, at byte 10: the input ends 4 bytes early"
        ]
    );
}

#[test]
fn a_record_over_the_limit_is_refused_before_it_is_read() {
    let mut stream = &hex!("03 080100")[..];
    let error = Duration::parse_delimited_from_with(&mut stream, &ParseOptions::new().max_size(2)).unwrap_err();
    assert_eq!((error.kind(), stream.len()), (ParseErrorKind::TooLarge, 3));
}

#[test]
fn a_failing_reader_gives_its_own_error_back() {
    struct Unplugged;
    impl Read for Unplugged {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let error = Duration::parse_from(hex!("0801").chain(Unplugged)).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ParseErrorKind::Io, 2));
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::ConnectionReset);
}

#[test]
fn long_values_stream_in_their_place() {
    let mut any = Any::builder();
    any.set_type_url("u".repeat(600)).set_value(vec![7; 100_000]);
    let mut stream = Vec::new();
    any.write_delimited_to(&mut stream).unwrap();
    let mut merged = Any::builder();
    assert!(merged.merge_delimited_from(&mut &stream[..]).unwrap());
    assert_eq!(merged, any);
}
