//! Every framing. Records that are read must be written back and read again the same.

#![no_main]

#[path = "../../../../crates/wiretree-cli/src/grpc.rs"]
mod grpc;

use bytes::Bytes;
use wiretree::{ParseOptions, stream};
use wiretree_mesos::recordio;
use wiretree_tensorflow::tfrecord;

const LIMIT: u64 = 1 << 20;

fn assert_round_trip(data: &[u8], read: fn(&[u8]) -> Vec<Bytes>, write: fn(&mut Vec<u8>, &[u8])) {
    // The input is also framed as it is, since the fuzzer would never guess a checksum.
    let records = [read(data), vec![Bytes::copy_from_slice(data)]].concat();
    let mut written = Vec::new();
    records.iter().for_each(|record| write(&mut written, record));
    assert_eq!(read(&written), records);
    written.pop();
    assert_eq!(read(&written), records[..records.len() - 1]);
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    assert_round_trip(
        data,
        |input| stream::DelimitedReader::with_options(input, &ParseOptions::new()).flatten().collect(),
        |out, record| stream::write_record(out, record).unwrap(),
    );
    assert_round_trip(
        data,
        |input| recordio::Reader::new(input).flatten().collect(),
        |out, record| recordio::write(out, record).unwrap(),
    );
    assert_round_trip(
        data,
        |input| tfrecord::Reader::new(input).max_size(LIMIT).flatten().collect(),
        |out, record| {
            let mut writer = tfrecord::Writer::new(out);
            writer.write_record(record).and_then(|()| writer.finish()).unwrap();
        },
    );
    assert_round_trip(
        data,
        |input| {
            let mut reader = grpc::Reader::new(input, LIMIT, grpc::DEFAULT_MAX_INFLATED);
            std::iter::from_fn(|| reader.next_frame().ok()?).map(|frame| frame.payload).collect()
        },
        |out, record| {
            grpc::write_header(out, record.len()).unwrap();
            out.extend(record);
        },
    );
});

/// The command line has no library, so its gRPC reader is built here against the least that it needs.
mod source {
    pub struct Frame {
        pub payload: bytes::Bytes,
        #[expect(dead_code, reason = "only error messages use it")]
        pub offset: u64,
    }

    pub struct Damage;

    impl Damage {
        pub fn at(_: u64, _: impl Sized) -> Self {
            Self
        }

        pub fn io(_: u64, _: std::io::Error) -> Self {
            Self
        }

        pub fn cut(_: u64, _: u64) -> Self {
            Self
        }

        pub fn too_large(_: u64, _: u64) -> Self {
            Self
        }
    }
}
