//! The rows between messages and Arrow. The peers are Python packages, so wiretree is timed through its own.

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use oracles::engines;

use crate::cell::Cell;
use crate::results::Measurement;
use crate::selection::Selection;
use crate::workloads;

/// A name, and what makes its folder.
type Workload = (&'static str, fn() -> Result<PathBuf>);

const EVENTS: Workload = ("events", workloads::events);
const REQUESTS: Workload = ("tiny_requests", workloads::shapes);

/// Each with its peer.
const ROWS: &[(&str, &str, &[Workload])] = &[
    ("to-arrow", "ptars", &[EVENTS, REQUESTS, ("mesos_usage", workloads::schemas)]),
    ("examples-to-arrow", "tfx-bsl", &[("tf_example", workloads::schemas)]),
    // In this direction ptars loses the parents of containers in `mesos_usage`, which are recursive.
    ("from-arrow", "ptars", &[EVENTS, REQUESTS, ("mesos_limit", workloads::schemas)]),
];

pub fn cells(selection: &Selection) -> Result<Vec<Cell>> {
    let package = LazyCell::new(install_wiretree);
    let mut cells = Vec::new();
    for &(row, peer, workloads) in ROWS {
        for &(workload, folder) in workloads {
            let both = ["wiretree", peer];
            let chosen = Vec::from_iter(both.into_iter().filter(|library| selection.includes(row, library, workload)));
            if chosen.is_empty() {
                continue;
            }
            let (stem, package) = (folder()?.join(workload), package.as_ref().map_err(|error| anyhow!("{error:?}"))?);
            oracles::output(script(peer, package, row, &stem)?.args(both))
                .with_context(|| format!("row {row} on {workload}"))?;
            let bytes = Some(fs::metadata(stem.with_extension("bin"))?.len());
            for library in chosen {
                let mut command = script(peer, package, row, &stem)?;
                command.arg(library);
                let trial = move || Ok(vec![String::from_utf8(oracles::output(&mut command)?)?.trim().parse()?]);
                cells.push(Cell::sliced(Measurement { bytes, ..Measurement::new(row, library, workload) }, trial));
            }
        }
    }
    Ok(cells)
}

fn install_wiretree() -> Result<PathBuf> {
    let folder = crate::work_folder("python")?;
    engines::install_wiretree(oracles::repository().join("python").as_os_str(), "release", &folder)?;
    Ok(folder)
}

/// In the environment of `peer`, with wiretree's `package` added.
fn script(peer: &str, package: &Path, row: &str, stem: &Path) -> Result<Command> {
    let mut python = if peer == "tfx-bsl" { engines::tfx_bsl()? } else { engines::python()? }.command();
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/workloads/arrow_rows.py")).arg(row).arg(stem);
    python.env("PYTHONPATH", package);
    Ok(python)
}
