//! `cargo xtask bench`. docs/performance.md describes the method.

mod arrow;
mod cell;
mod chart;
mod figure;
mod generated_code;
mod library;
mod linear;
mod manual;
mod processes;
mod reference;
mod report;
mod results;
mod selection;
mod table;
mod targets;
mod upb;
mod updates;
mod workloads;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use cell::Cell;
use results::{Measurement, Results, Unit};
use selection::Selection;

/// Times wiretree beside other implementations, after checking the work of each, and prints Markdown tables.
#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How often to go through the cells at least; 0 only checks them. A cell whose best three times do not agree
    /// gets up to twice as many rounds more
    #[arg(long, default_value_t = 10)]
    rounds: u32,
    /// Also write the results to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Put the results of the chosen rows into bench/results.json, docs/performance.md and its chart
    #[arg(long, conflicts_with_all = ["workload", "implementation", "mode"])]
    write: bool,
    /// With --write, the end of the sentence "The set `data` is", which tells readers where --data comes from
    #[arg(long, value_name = "TEXT", requires = "data")]
    origin: Option<String>,
    /// Count each library cell's instructions with callgrind, and keep the profiles in target/bench/callgrind
    #[arg(long, group = "mode")]
    instructions: bool,
    /// Only run each library cell this many times, under PROFILER if one is given
    #[arg(long, group = "mode", value_name = "PASSES")]
    repeat: Option<u32>,
    /// Use this build of bench/peers, such as another checkout's, and save the minutes that it takes
    #[arg(long, value_name = "PROGRAM")]
    peers: Option<PathBuf>,
    /// Only make the workloads, which building the benchmark's other crates needs
    #[arg(long, group = "mode")]
    prepare: bool,
    /// Such as `perf record`
    #[arg(last = true, requires = "repeat")]
    profiler: Vec<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let names_its_data = arguments.selection.data.is_none() || arguments.origin.is_some();
    ensure!(
        !arguments.write || names_its_data,
        "to --write the results of --data, say where it comes from with --origin"
    );
    workloads::schemas()?;
    if arguments.prepare {
        return Ok(());
    }
    let workers = library::workers(&arguments.selection, arguments.peers)?;
    if let Some(passes) = arguments.repeat {
        ensure!(!workers.is_empty(), "no library cell matches");
        return workers.iter().try_for_each(|worker| worker.repeat(passes, &arguments.profiler));
    }

    let results = if arguments.instructions {
        let cells = workers.into_iter().map(library::Worker::counted).collect::<Result<_>>()?;
        Results::new(Unit::Instructions, arguments.origin, measure(cells, 1, 0)?)?
    } else {
        let mut cells = workers.into_iter().map(library::Worker::timed).collect::<Result<Vec<_>>>()?;
        for row in [
            updates::cells,
            generated_code::cells,
            processes::cells,
            arrow::cells,
            processes::parquet::cells,
            linear::cells,
        ] {
            cells.extend(row(&arguments.selection)?);
        }
        Results::new(Unit::Seconds, arguments.origin, measure(cells, arguments.rounds, 2 * arguments.rounds)?)?
    };
    print!("{}{}", report::tables(&results), report::verdicts(&results));
    if let Some(path) = &arguments.json {
        fs::write(path, results.to_json()?).with_context(|| path.display().to_string())?;
    }
    if arguments.write {
        manual::publish(results)?;
    }
    Ok(())
}

/// Goes through all cells once a round, so that a slow spell of the machine falls on every implementation alike.
/// The extra rounds are for the cells that are not yet steady.
fn measure(mut cells: Vec<Cell>, rounds: u32, extra_rounds: u32) -> Result<Vec<Measurement>> {
    ensure!(!cells.is_empty(), "no cell matches; bench/results.json shows those that exist");
    eprintln!("{} cells give the right results", cells.len());
    let start = Instant::now();
    for round in 0..rounds {
        eprintln!("{:4} s: round {} of {rounds}", start.elapsed().as_secs(), round + 1);
        cells.iter_mut().try_for_each(Cell::sample)?;
    }
    for _ in 0..extra_rounds {
        let unsteady: Vec<_> = cells.iter_mut().filter(|cell| cell.wants_more()).collect();
        if !unsteady.is_empty() {
            eprintln!("{:4} s: another round for {} cells", start.elapsed().as_secs(), unsteady.len());
        }
        unsteady.into_iter().try_for_each(Cell::sample)?;
    }
    Ok(cells.into_iter().filter_map(Cell::finish).collect())
}

/// The cargo that built this program, in the benchmark's workspace.
fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo
}

/// The folder `target/bench/NAME`, for what the benchmark makes along the way.
fn work_folder(name: &str) -> Result<PathBuf> {
    let folder = oracles::repository().join("target/bench").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
