//! The rows that time whole processes: the `wiretree` command beside the tools that people use for the same jobs.

mod contests;
pub mod parquet;
mod statistics;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::cell::Cell;
use crate::results::Measurement;
use crate::selection::Selection;

/// A program and its arguments.
type Words = Vec<OsString>;

/// One job, and how each tool does it.
struct Contest {
    row: &'static str,
    workload: &'static str,
    /// `wiretree`, then the tool whose answer the others must give, then the rest.
    tools: &'static [&'static str],
    /// Gets the inputs ready and returns a command for each tool; wiretree's is without its program. A command prints
    /// its answer, or writes it to the given file.
    commands: fn(&Path) -> Result<Vec<Words>>,
    /// Fails unless the first answer is as good as the second.
    compare: fn(&[u8], &[u8]) -> Result<()>,
}

impl Contest {
    /// One whose answers must be the same bytes.
    const fn new(
        row: &'static str,
        workload: &'static str,
        tools: &'static [&'static str],
        commands: fn(&Path) -> Result<Vec<Words>>,
    ) -> Self {
        Self { row, workload, tools, commands, compare: same_bytes }
    }
}

fn same_bytes(answer: &[u8], expected: &[u8]) -> Result<()> {
    ensure!(!answer.is_empty(), "there is no answer");
    ensure!(answer == expected, "the bytes are others");
    Ok(())
}

pub fn cells(selection: &Selection) -> Result<Vec<Cell>> {
    let output = crate::work_folder("processes")?.join("output");
    let mut cells = Vec::new();
    for &Contest { row, workload, tools, commands, compare } in contests::ALL {
        let is_chosen = |tool: &str| selection.includes(row, tool, workload);
        if !tools.iter().any(|tool| is_chosen(tool)) {
            continue;
        }
        let commands = commands(&output)?;
        let expected = Process { words: commands[1].clone(), output: output.clone() }.observe()?.0;
        for (&tool, mut words) in tools.iter().zip(commands).filter(|(tool, _)| is_chosen(tool)) {
            if tool == "wiretree" {
                words.insert(0, build_wiretree()?.into());
            }
            let (process, mut labels) =
                (Process { words, output: output.clone() }, Measurement::new(row, tool, workload));
            let (answer, peak_mib) = process.observe().with_context(|| labels.to_string())?;
            // `cp` is there to show what the file system costs, and edits nothing.
            if tool != "cp" {
                compare(&answer, &expected).with_context(|| format!("{labels} differs from {}", tools[1]))?;
            }
            labels.peak_mib = Some(peak_mib);
            cells.push(Cell::new(labels, move || process.time()));
        }
    }
    Ok(cells)
}

fn build_wiretree() -> Result<PathBuf> {
    let mut cargo = crate::cargo();
    cargo.args(["build", "--quiet", "--release", "--bin", "wiretree", "--target-dir", "target"]);
    oracles::run(cargo.current_dir(oracles::repository()))?;
    Ok(oracles::repository().join("target/release/wiretree"))
}

struct Process {
    words: Words,
    output: PathBuf,
}

impl Process {
    /// The answer, and the peak of resident memory in MiB.
    fn observe(&self) -> Result<(Vec<u8>, f64)> {
        // A child of this program would start with this program's peak.
        let time = oracles::conda::environment("time", &["time=1.10"])?.join("bin/time");
        let peak = self.output.with_extension("peak");
        self.remove_output()?;
        let printed =
            oracles::output(Command::new(time).args(["--format=%M", "--output"]).arg(&peak).args(&self.words))?;
        let answer = if self.output.exists() { fs::read(&self.output)? } else { printed };
        Ok((answer, fs::read_to_string(peak)?.trim().parse::<f64>()? / 1024.0))
    }

    fn time(&self) -> Result<f64> {
        self.remove_output()?;
        let start = Instant::now();
        oracles::output(Command::new(&self.words[0]).args(&self.words[1..]))?;
        Ok(start.elapsed().as_secs_f64())
    }

    /// Freeing the previous file's blocks is not part of the next tool's job.
    fn remove_output(&self) -> Result<()> {
        if self.output.exists() {
            fs::remove_file(&self.output)?;
        }
        Ok(())
    }
}
