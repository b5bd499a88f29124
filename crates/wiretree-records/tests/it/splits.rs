//! The splits of a file give what the whole file does.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use wiretree::prelude::*;
use wiretree::well_known::BytesValue;
use wiretree_records::{Compression, Format, Framing, Layout, ReadOptions, Split, Writer, write_frame};

use crate::support::{binary, fields, options, streams, write};

const FRAMINGS: [Framing; 5] =
    [Framing::Delimited, Framing::Tfrecord, Framing::Recordio, Framing::U32be, Framing::U32le];

/// The number, offset and bytes of each record, and then any error.
type Outcome = (Vec<(u64, u64, Vec<u8>)>, Option<String>);

fn read(splits: &[Split], options: &ReadOptions) -> Outcome {
    let mut records = Vec::new();
    for item in splits.iter().flat_map(|split| split.reader(options).unwrap()) {
        match item {
            Ok(record) => records.push((record.number, record.offset, record.message.to_vec())),
            Err(error) => return (records, Some(error.to_string())),
        }
    }
    (records, None)
}

/// Gives the splits, and what they and the whole file read as.
#[track_caller]
fn check(path: &Path, bytes: &[u8], options: &ReadOptions, size: u64) -> (Vec<Split>, Outcome) {
    fs::write(path, bytes).unwrap();
    let splits = Split::plan(path, options, size).unwrap();
    let outcome = read(&splits, options);
    assert_eq!(outcome, read(&[Split::whole(path)], options), "{splits:?}");
    (splits, outcome)
}

/// Records whose payloads are empty, noise, or themselves records in the same framing.
fn nested_records(rng: &mut Rng, framing: Framing, count: usize) -> Vec<u8> {
    let mut file = Vec::new();
    for _ in 0..count {
        let mut value = Vec::new();
        match rng.u8(..4) {
            0 => {}
            1 => value.extend((0..rng.usize(..300)).map(|_| rng.u8(..))),
            _ => (0..rng.usize(1..20)).for_each(|_| write_frame(&mut value, framing, b"\n\x05inner").unwrap()),
        }
        write_frame(&mut file, framing, &BytesValue::builder().set_value(value).to_vec()).unwrap();
    }
    file
}

fn nested_options(framing: Framing) -> ReadOptions {
    ReadOptions::of(BytesValue::descriptor()).layout(binary(framing))
}

#[test]
fn every_record_is_read_once_whatever_its_payload_holds() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let (framing, count, size) = (FRAMINGS[seed as usize % 5], rng.usize(50..100), rng.u64(..1500));
        let bytes = nested_records(&mut rng, framing, count);
        let (splits, (records, error)) = check(file.path(), &bytes, &nested_options(framing), size);
        assert_eq!((records.len(), error), (count, None), "seed {seed}");
        // No record has 500 bytes.
        let sizes = Vec::from_iter(splits.into_iter().map(|split| split.part.unwrap().bytes.count() as u64));
        assert!(sizes.iter().all(|it| *it < size + 500), "seed {seed}: {sizes:?}");
        assert!(sizes[..sizes.len() - 1].iter().all(|it| *it >= size), "seed {seed}: {sizes:?}");
    }
}

#[test]
fn damage_is_the_same_error_as_in_the_whole_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let (framing, size) = (FRAMINGS[seed as usize % 5], rng.u64(..1500));
        let options = nested_options(framing);
        let mut bytes = nested_records(&mut rng, framing, 30);
        fs::write(file.path(), &bytes).unwrap();
        let parts = Split::plan(file.path(), &options, size).unwrap().into_iter().filter_map(|split| split.part);
        let start = rng.choice(Vec::from_iter(parts)).map_or(0, |part| part.bytes.start as usize);
        let (anywhere, bit) = (rng.usize(..bytes.len()), 1 << rng.u8(..8));
        match rng.u8(..3) {
            0 => bytes[start] ^= bit,
            1 => bytes[anywhere] ^= bit,
            _ => bytes.truncate(anywhere),
        }
        let (_, (records, error)) = check(file.path(), &bytes, &options, size);
        assert!(framing != Framing::Tfrecord || error.is_some() || records.len() < 30, "seed {seed}");
    }
}

#[test]
fn only_plain_binary_streams_are_divided() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let messages = fields(1..200);
    for layout in streams().chain([binary(Framing::Tfrecord).compressed(Compression::Gzip)]) {
        let (splits, (records, _)) = check(file.path(), &write(&messages, layout), &options().layout(layout), 500);
        assert_eq!(records.len(), messages.len(), "{layout:?}");
        assert_eq!(splits.len() > 1, FRAMINGS.map(binary).contains(&layout), "{layout:?}");
    }
    let lone = write(&messages[..1], Layout::new(Format::Binary, Framing::None));
    assert_eq!(check(file.path(), &lone, &options(), 1).0, [Split::whole(file.path())]);
}

#[test]
fn the_start_of_the_file_tells_the_framing_and_the_envelope_of_all() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let in_envelopes_from = |first: usize| {
        let mut writer = Writer::new(Vec::new(), binary(Framing::Tfrecord)).unwrap();
        for (index, message) in fields(1..=50).iter().enumerate() {
            let envelope: &[u8] = if index >= first { b"\0\0\0\0\x07\0" } else { b"" };
            writer.write_raw(&[envelope, &message.to_vec()].concat()).unwrap();
        }
        writer.finish().unwrap()
    };
    let (splits, (records, error)) = check(file.path(), &in_envelopes_from(0), &options(), 1);
    assert_eq!((splits.len(), records.len(), error), (50, 50, None));
    let (_, (records, error)) = check(file.path(), &in_envelopes_from(20), &options(), 1);
    assert_eq!((records.len(), error.is_some()), (20, true));
}

#[test]
fn a_file_that_changed_after_the_plan_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (splits, _) = check(file.path(), &write(&fields(1..50), binary(Framing::Tfrecord)), &options(), 100);
    fs::write(file.path(), write(&fields(1..10), binary(Framing::Tfrecord))).unwrap();
    let error = splits.last().unwrap().reader(&options()).err().unwrap();
    assert!(error.to_string().ends_with("when it was split"), "{error}");
}
