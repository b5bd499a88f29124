//! What every timed program shares. Such a program, a worker, does one cell of the tables and exits:
//!
//! ```text
//! WORKER IMPLEMENTATION ROW STEM (show | measure | PASSES)
//! ```
//!
//! The workload is in `STEM.bin`, `STEM.desc` and `STEM.type`. `show` prints what one pass over its messages produced,
//! as length-delimited records, to be checked. `measure` prints the best seconds of each slice of the workload, or in
//! the row `memory` a number of bytes. A number runs that many passes, for a profiler.

mod clock;
mod heap;
mod job;
mod names;
mod summand;

use std::fs;
use std::path::Path;

pub use clock::fastest;
pub use job::Job;
pub use names::{Row, Workload};
pub use summand::Summand;

/// The value that each workload's edit stores.
pub const EDITED: &str = "edited";

/// Where the workloads that have generated code are, once `cargo xtask bench` has made them.
pub fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/oracles/workloads-schemas"))
}

/// Reads one of the files in [`folder`].
pub fn load(name: &str) -> &'static [u8] {
    read(&folder().join(name))
}

/// The bytes are never freed, which spares views and closures a lifetime.
fn read(path: &Path) -> &'static [u8] {
    let bytes = fs::read(path);
    bytes.unwrap_or_else(|error| panic!("{}: {error}; `cargo xtask bench --prepare` makes it", path.display())).leak()
}

/// Splits a stream of length-delimited records.
pub fn records(mut stream: &[u8]) -> Vec<&[u8]> {
    let mut records = Vec::new();
    while let Some(last) = stream.iter().position(|&byte| byte < 0x80) {
        let (prefix, rest) = stream.split_at(last + 1);
        let length = prefix.iter().rfold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f));
        records.push(&rest[..length]);
        stream = &rest[length..];
    }
    records
}

/// Appends a length-delimited record.
fn push_record(stream: &mut Vec<u8>, record: &[u8]) {
    let mut length = record.len();
    while length >= 0x80 {
        stream.push(length as u8 | 0x80);
        length >>= 7;
    }
    stream.push(length as u8);
    stream.extend(record);
}
