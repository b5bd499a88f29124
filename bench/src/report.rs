//! Results as Markdown, on the terminal and in the manual.

use std::{fs, iter};

use anyhow::{Context, Result, ensure};

use crate::results::{Measurement, Results, Unit, geometric_mean};
use crate::{linear, targets, updates};

/// Every row's name and heading.
pub const ROWS: &[(&str, &str)] = &[
    ("parse", "Parse"),
    ("read", "Parse and read every field"),
    ("write", "Write unchanged"),
    ("canonical", "Canonical write"),
    ("edit", "Edit one deep field and write"),
    ("build", "Build from plain values and write"),
    ("encode", "Encode plain values into a reused buffer"),
    ("update", "Update a builder"),
    ("to-json", "Binary to JSON"),
    ("from-json", "JSON to binary"),
    ("generated-code", "Compile the code generated for Mesos and ONNX"),
    ("compiler", "Compile .proto files"),
    ("count-operators", "Count a model's operators"),
    ("edit-model", "Change a model's doc_string"),
    ("query-records", "Query a 1 GB TFRecord file"),
    ("linear", "Awkward shapes, by number of repetitions"),
];

/// Where a row stands among the others.
pub fn position(row: &str) -> Option<usize> {
    ROWS.iter().position(|(name, _)| *name == row)
}

/// The tables of the rows that `is_shown` accepts.
pub fn tables(results: &Results, is_shown: impl Fn(&str) -> bool) -> String {
    if results.measurements.is_empty() {
        return String::new();
    }
    let counted = if results.unit == Unit::Instructions { "; counted by callgrind" } else { "" };
    let mut text = format!("{}{counted}.\n", results.machine);
    for (row, heading) in ROWS.iter().filter(|(row, _)| is_shown(row)) {
        if let Some(table) = row_table(results, row) {
            text += &format!("\n### {heading} (`{row}`)\n\n{table}");
        }
    }
    text
}

/// The table of the targets that the run has figures for.
pub fn verdicts(results: &Results) -> String {
    let verdicts = targets::verdicts(results);
    if verdicts.is_empty() {
        return String::new();
    }
    let lines = verdicts.into_iter().map(|verdict| {
        let result = if verdict.met { "met" } else { "**missed**" };
        vec![verdict.row.into(), verdict.target, verdict.reached, result.into()]
    });
    let header = ["Row", "Target", "Reached", "Result"].map(String::from).to_vec();
    format!("\n### Targets\n\n{}", table(2, iter::once(header).chain(lines).collect()))
}

/// A line for each implementation and a column for each workload.
fn row_table(results: &Results, row: &str) -> Option<String> {
    let first = results.in_row(row).next()?;
    let (unit, figure): (_, fn(&Measurement) -> f64) = match (first.bytes, results.unit) {
        (Some(_), Unit::Seconds) => ("MB/s", Measurement::speed),
        (Some(_), Unit::Instructions) => ("instructions/byte", |cell| cell.cost / cell.bytes.unwrap_or(0) as f64),
        (None, _) if row == updates::ROW => ("ns", |cell| cell.cost * 1e9),
        (None, _) => ("ms", |cell| cell.cost * 1e3),
    };
    let columns = results.line(row, &first.implementation);
    let mut header = vec![unit.to_owned()];
    header.extend(columns.iter().map(|cell| cell.workload.clone()));
    let summary = if row == linear::ROW { "growth of time per byte" } else { "geometric mean" };
    header.extend((columns.len() > 1).then(|| summary.into()));
    header.extend(first.peak_mib.map(|_| "peak MiB".into()));
    header.extend(first.spread.map(|_| "spread".into()));

    let lines = results.implementations(row).into_iter().map(|implementation| {
        let cells = results.line(row, implementation);
        let figures = cells.iter().map(|cell| figure(cell));
        let mean = geometric_mean(figures.clone()).filter(|_| cells.len() > 1);
        let summary = if row == linear::ROW { linear::growth(results, implementation) } else { mean };
        let peak = cells.iter().filter_map(|cell| cell.peak_mib).reduce(f64::max);
        let spread = cells.iter().filter_map(|cell| cell.spread).reduce(f64::max);
        let figures = figures.chain(summary).chain(peak).map(three_digits);
        let spread = spread.map(|spread| format!("{:.0}%", 100.0 * spread));
        iter::once(implementation.to_owned()).chain(figures).chain(spread).collect()
    });
    Some(table(1, iter::once(header).chain(lines).collect()))
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

/// Pads the cells, so that the table reads well unrendered. After the `text_columns` they align to the right.
fn table(text_columns: usize, lines: Vec<Vec<String>>) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
    let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
    let rule = |(column, width)| "-".repeat(width - 1) + if column < text_columns { "-" } else { ":" };
    let rule: Vec<_> = widths.iter().copied().enumerate().map(rule).collect();

    let mut text = String::new();
    for line in [&lines[0], &rule].into_iter().chain(&lines[1..]) {
        for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
            text += &if column < text_columns { format!("| {cell:<width$} ") } else { format!("| {cell:>width$} ") };
        }
        text += "|\n";
    }
    text
}

/// Replaces the published rows that were measured again. Ratios stay within a row, so the others may stand. The long
/// table of awkward shapes goes only into the JSON.
pub fn publish(mut results: Results) -> Result<()> {
    const START: &str = "<!-- From here to the next heading of level 2, `cargo xtask bench --write` writes. -->\n";
    ensure!(!results.measurements.is_empty(), "nothing was measured");

    let json = oracles::repository().join("bench/results.json");
    if json.exists() {
        let mut earlier: Results = serde_json::from_slice(&fs::read(&json)?).context("bench/results.json")?;
        earlier.measurements.retain(|cell| results.in_row(&cell.row).next().is_none());
        ensure!(
            earlier.measurements.is_empty() || earlier.machine == results.machine,
            "the other published rows are from {}; run every row",
            earlier.machine
        );
        results.measurements.append(&mut earlier.measurements);
        results.measurements.sort_by_key(|cell| position(&cell.row));
    }

    let page = oracles::repository().join("docs/performance.md");
    let text = fs::read_to_string(&page)?;
    let (before, rest) = text.split_once(START).context("docs/performance.md has lost its marker")?;
    let after = rest.find("\n## ").map_or("", |start| &rest[start..]);
    fs::write(page.with_extension("svg"), crate::chart::svg(&results))?;
    fs::write(page, format!("{before}{START}\n{}{after}", tables(&results, |row| row != linear::ROW)))?;
    Ok(fs::write(json, results.to_json()?)?)
}
