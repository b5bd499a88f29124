//! The row that shows time to be linear in the size of awkward inputs. Its lines are shapes, and its columns sizes.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::cell::Cell;
use crate::figure::Figure;
use crate::library;
use crate::results::Measurement;
use crate::selection::Selection;
use crate::table::Table;

pub const ROW: &str = "linear";

const REPETITIONS: [&str; 2] = ["10000", "100000"];

pub fn cells(selection: &Selection) -> Result<Vec<Cell>> {
    let sizes: Vec<_> = REPETITIONS.into_iter().filter(|size| selection.includes(ROW, "wiretree", size)).collect();
    if sizes.is_empty() {
        return Ok(Vec::new());
    }
    let program = library::build_crate("scaling")?;
    let mut cells = Vec::new();
    for shape in String::from_utf8(oracles::output(&mut Command::new(&program))?)?.lines() {
        for &size in &sizes {
            let labels =
                Measurement { bytes: Some(run(&program, shape, size)?.0), ..Measurement::new(ROW, shape, size) };
            let (program, shape) = (program.clone(), shape.to_owned());
            cells.push(Cell::new(labels, move || Ok(run(&program, &shape, size)?.1)));
        }
    }
    Ok(cells)
}

/// The bytes and the seconds.
fn run(program: &Path, shape: &str, repetitions: &str) -> Result<(u64, f64)> {
    let printed = oracles::output(Command::new(program).args([shape, repetitions]).envs([library::KEEP_THE_HEAP]))?;
    let (bytes, seconds) = str::from_utf8(&printed)?.trim().split_once(' ').context("two numbers")?;
    Ok((bytes.parse()?, seconds.parse()?))
}

/// How many times as long a byte takes at ten times the size: 1 if time is linear, and 10 if it is quadratic.
pub fn growth(table: &Table<'_>, shape: &str) -> Option<Figure> {
    let [small, large] = REPETITIONS.map(|size| table.figure(shape, size));
    Some(small? / large?)
}
