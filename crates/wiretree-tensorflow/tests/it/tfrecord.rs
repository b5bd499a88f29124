use std::io::{self, Read};

use wiretree_tensorflow::Example;
use wiretree_tensorflow::tfrecord::{Compression, Error, ErrorKind, Reader, Writer, starts_with_record};

const COMPRESSIONS: [Compression; 3] = [Compression::None, Compression::Gzip, Compression::Zlib];
const THREE: [&[u8]; 3] = [b"first", b"", b"the third"];
/// Where each of `THREE` starts, and where the file ends.
const OFFSETS: [usize; 4] = [0, 21, 37, 62];

fn write(records: &[impl AsRef<[u8]>], compression: Compression) -> Vec<u8> {
    let mut writer = Writer::with_compression(Vec::new(), compression);
    records.iter().for_each(|record| writer.write_record(record.as_ref()).unwrap());
    writer.finish().unwrap()
}

/// The good records, and the error after which the reader must end.
fn read(reader: Reader<impl Read>) -> (Vec<Vec<u8>>, Option<Error>) {
    let mut items: Vec<_> = reader.collect();
    let error = items.pop_if(|item| item.is_err()).and_then(Result::err);
    (items.into_iter().map(|item| item.unwrap().to_vec()).collect(), error)
}

/// Gives a few bytes at a time and is often interrupted, like a slow pipe.
struct Trickle<'a>(&'a [u8], fastrand::Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = if self.1.bool() { 7 } else { 9000 };
        match self.1.usize(0..most) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            count => self.0.by_ref().take(count as u64).read(buffer),
        }
    }
}

#[test]
fn writes_the_bytes_that_tensorflow_writes() {
    let hex: String = write(&["", "hello"], Compression::None).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "000000000000000029039807d8ea82a20500000000000000eab2043e68656c6c6fbb1f1c19");
}

#[test]
fn records_of_any_size_come_back_in_every_compression() {
    let mut random = fastrand::Rng::with_seed(1);
    for compression in COMPRESSIONS {
        let sizes = [0, 1, 65_519, 65_520, 65_521, 200_000].into_iter().chain((0..200).map(|_| random.usize(..600)));
        let records: Vec<_> = sizes.enumerate().map(|(index, size)| vec![index as u8; size]).collect();
        let file = write(&records, compression);
        let reader = Reader::new(Trickle(&file, random.fork()));
        assert_eq!(reader.compression(), compression);
        let (back, error) = read(reader);
        assert!(back == records && error.is_none(), "{compression:?}: {error:?}");
    }
}

#[test]
fn a_file_may_have_no_records() {
    for compression in COMPRESSIONS {
        assert_eq!(Reader::new(&write(&[""; 0], compression)[..]).count(), 0, "{compression:?}");
    }
}

#[test]
fn a_length_that_looks_like_a_signature_is_still_a_record() {
    for length in [0x8b1f, 0x08_8b1f, 0x9c78] {
        let file = write(&[vec![0; length]], Compression::None);
        assert!(starts_with_record(&file));
        assert_eq!(Reader::new(&file[..]).next().unwrap().unwrap().len(), length);
    }
}

#[test]
fn a_cut_anywhere_is_located_after_the_good_records() {
    let file = write(&THREE, Compression::None);
    for cut in 0..=file.len() {
        let whole = OFFSETS.iter().rposition(|offset| *offset <= cut).unwrap();
        let (records, error) = read(Reader::new(&file[..cut]));
        assert_eq!(records, THREE[..whole]);
        assert_eq!(error.is_none(), cut == OFFSETS[whole]);
        let Some(error) = error else { continue };
        assert_eq!((error.record(), error.offset()), (whole as u64, OFFSETS[whole] as u64));
        let expected = (cut >= OFFSETS[whole] + 12).then_some((OFFSETS[whole + 1] - cut) as u64);
        assert!(matches!(error.kind(), ErrorKind::Truncated { missing } if *missing == expected), "{error}");
    }
}

#[test]
fn a_cut_compressed_file_is_always_an_error() {
    for compression in [Compression::Gzip, Compression::Zlib] {
        let file = write(&THREE, compression);
        for cut in 1..file.len() {
            let (records, error) = read(Reader::new(&file[..cut]));
            assert_eq!(records, THREE[..records.len()]);
            assert!(
                matches!(error.as_ref().map(Error::kind), Some(ErrorKind::Truncated { .. })),
                "{compression:?} at {cut}"
            );
        }
        assert_eq!(read(Reader::new(&file[..file.len() - 1])).0, THREE);
    }
}

#[test]
fn a_flipped_bit_anywhere_is_located_after_the_good_records() {
    let file = write(&THREE, Compression::None);
    for bit in 0..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let hit = OFFSETS.iter().rposition(|offset| *offset <= bit / 8).unwrap();
        let (records, error) = read(Reader::new(&damaged[..]));
        let error = error.unwrap();
        assert_eq!(records, THREE[..hit]);
        assert_eq!((error.record(), error.offset()), (hit as u64, OFFSETS[hit] as u64));
        match bit / 8 - OFFSETS[hit] {
            ..12 => assert!(matches!(error.kind(), ErrorKind::LengthChecksum), "{error}"),
            _ => assert!(matches!(error.kind(), ErrorKind::PayloadChecksum), "{error}"),
        }
    }
}

#[test]
fn joined_files_are_read_whole_or_refused() {
    for compression in COMPRESSIONS {
        let (records, error) = read(Reader::new(&write(&THREE, compression).repeat(2)[..]));
        if compression == Compression::Zlib {
            assert_eq!(
                error.unwrap().to_string(),
                "record 3, at byte 62: more data follows the end of the zlib stream"
            );
        } else {
            assert!(records == THREE.repeat(2) && error.is_none());
        }
    }
}

#[test]
fn a_record_over_the_limit_is_refused_from_its_header() {
    let file = write(&THREE, Compression::None);
    let (records, error) = read(Reader::new(&file[..OFFSETS[2] + 12]).max_size(5));
    assert_eq!(records.len(), 2);
    assert_eq!(
        error.unwrap().to_string(),
        "record 2, at byte 37: the message is larger than the limit of 5 B; raise `max_size`"
    );
}

#[test]
fn a_failure_of_the_input_is_not_its_end() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    assert_eq!(read(Reader::new(Broken)).1.unwrap().to_string(), "record 0, at byte 0: the disk is gone");
    let file = write(&THREE, Compression::None);
    assert_eq!(read(Reader::new(file.chain(Broken))).1.unwrap().to_string(), "record 3, at byte 62: the disk is gone");
}

#[test]
fn a_record_that_is_no_message_does_not_hide_the_next() {
    let file = write(&[&b""[..], b"\x0a\x05", b""], Compression::None);
    let examples: Vec<_> = Reader::new(&file[..]).messages::<Example>().collect();
    let [Ok(_), Err(error), Ok(_)] = &examples[..] else { panic!("{examples:?}") };
    assert!(matches!(error.kind(), ErrorKind::Parse(_)));
    assert_eq!((error.record(), error.offset()), (1, 30));
}

#[test]
fn flushed_records_can_be_read_while_the_file_is_open() {
    for compression in COMPRESSIONS {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = Writer::with_compression(file.as_file(), compression);
        writer.write_record(b"early").unwrap();
        writer.flush().unwrap();
        assert_eq!(Reader::new(file.reopen().unwrap()).next().unwrap().unwrap(), "early");
    }
}
