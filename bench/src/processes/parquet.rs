//! The row that converts shards of records to one Parquet file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use oracles::engines;

use super::contests::{RUN_CODE, words};
use super::{Process, Words, build_wiretree};
use crate::cell::Cell;
use crate::results::Measurement;
use crate::selection::Selection;
use crate::workloads;

pub const ROW: &str = "to-parquet";
pub const LARGE: &str = "1GB";
pub const SMALL: &str = "100MB";
pub const ONE_CORE: &str = "wiretree-one-core";

/// Each with its number of shards and its tools.
const WORKLOADS: [(&str, usize, &[&str]); 2] =
    [(LARGE, 10, &["wiretree", ONE_CORE, "ptars"]), (SMALL, 1, &["wiretree", "ptars"])];

/// With names for enums, as wiretree has them. Both compress with Snappy.
const PTARS: &str = "
import ptars, pyarrow.parquet, sys
from google.protobuf import descriptor_pb2, descriptor_pool
descriptors, output, *shards = sys.argv[1:]
pool = descriptor_pool.DescriptorPool()
for file in descriptor_pb2.FileDescriptorSet.FromString(open(descriptors, 'rb').read()).file:
    pool.Add(file)
event = pool.FindMessageTypeByName('events.Event')
handler = ptars.HandlerPool([event.file], ptars.PtarsConfig(enum_repr='string')).get_for_message(event)
with pyarrow.parquet.ParquetWriter(output, handler.schema()) as writer:
    for shard in shards:
        writer.write_batch(handler.read_size_delimited_file(shard))";

const DIGEST: &str = "
import duckdb, sys
duckdb.sql('set enable_progress_bar = false')
rows = duckdb.read_parquet(sys.argv[1])
print(rows.columns, duckdb.sql('select count(*), sum(hash(event)) from rows event').fetchall())";

pub fn cells(selection: &Selection) -> Result<Vec<Cell>> {
    let output = crate::work_folder("processes")?.join("output.parquet");
    let mut cells = Vec::new();
    for (workload, shards, tools) in WORKLOADS {
        let is_chosen = |tool: &str| selection.includes(ROW, tool, workload);
        if !tools.iter().any(|tool| is_chosen(tool)) {
            continue;
        }
        let mut digests = Vec::new();
        // The others are held to the peer's rows, so it runs once even if it is not timed.
        for &tool in tools.iter().filter(|&&tool| is_chosen(tool) || tool == "ptars") {
            let process = Process { words: command(tool, shards, &output)?, output: output.clone() };
            let labels = Measurement::new(ROW, tool, workload);
            let peak_mib = Some(process.observe().with_context(|| labels.to_string())?.1);
            digests.push(String::from_utf8(oracles::output(engines::python()?.script(DIGEST).arg(&output))?)?);
            if is_chosen(tool) {
                cells.push(Cell::new(Measurement { peak_mib, ..labels }, move || process.time()));
            }
        }
        ensure!(digests.iter().all(|digest| *digest == digests[0]), "row {ROW} on {workload} differs: {digests:?}");
    }
    Ok(cells)
}

fn command(tool: &str, shards: usize, output: &Path) -> Result<Words> {
    let folder = workloads::events()?;
    let descriptors = folder.join("events.desc");
    let mut words = if tool == "ptars" {
        words![engines::python()?.command().get_program(), RUN_CODE, PTARS, descriptors, output]
    } else {
        let schema = words!["--type", "events.Event", "--descriptor-set", descriptors, "--framing", "delimited"];
        let pinning = if tool == ONE_CORE { words!["taskset", "--cpu-list", "0"] } else { Words::new() };
        [pinning, words![build_wiretree()?, "convert", "-o", output], schema].concat()
    };
    words.extend((0..shards).map(|shard| OsString::from(folder.join(format!("events-{shard}.binpb")))));
    Ok(words)
}
