//! Every cell of a run as Markdown, for the terminal.

use std::iter;

use crate::figure::Figure;
use crate::results::{Results, Unit};
use crate::table::Table;
use crate::workloads::Set;
use crate::{linear, targets, upb};

/// Every row's name and heading.
pub const ROWS: &[(&str, &str)] = &[
    ("parse", "Parse"),
    ("read", "Parse and read every field"),
    ("write", "Write unchanged"),
    ("canonical", "Canonical write"),
    ("edit", "Edit one deep field and write"),
    ("build", "Build from plain values and write"),
    ("encode", "Encode plain values into a reused buffer"),
    ("to-json", "Binary to JSON"),
    ("from-json", "JSON to binary"),
    ("memory", "Memory held by parsed messages, with the input if they need it"),
    ("update", "Update a builder"),
    ("generated-code", "Compile the code generated for Mesos and ONNX"),
    ("compiler", "Compile .proto files"),
    ("count-operators", "Count a model's operators"),
    ("edit-model", "Change a model's doc_string"),
    ("tensor-stats", "Statistics of a model's weights"),
    ("query-records", "Query a 1 GB TFRecord file"),
    ("to-arrow", "Binary to Arrow"),
    ("examples-to-arrow", "Examples to Arrow, with a column for each feature"),
    ("from-arrow", "Arrow to binary"),
    ("to-parquet", "Convert files of records to Parquet"),
    ("linear", "Awkward shapes, by number of repetitions"),
];

/// Where a row stands among the others.
pub fn position(row: &str) -> Option<usize> {
    ROWS.iter().position(|(name, _)| *name == row)
}

pub fn heading(row: &str) -> &'static str {
    ROWS[position(row).expect("every row is listed")].1
}

pub fn tables(results: &Results) -> String {
    if results.measurements.is_empty() {
        return String::new();
    }
    let counted = if results.unit == Unit::Instructions { "; counted by callgrind" } else { "" };
    let mut text = format!("{}{counted}.\n", results.machine);
    for set in Set::ALL.map(Some).into_iter().chain([None]) {
        for table in results.tables(set) {
            let (row, set) = (table.row, set.map_or(String::new(), |set| format!(" on `{}`", set.name())));
            text += &format!("\n### {} (`{row}`{set})\n\n{}", heading(row), every_cell(&table));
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
        let result = if verdict.is_met { "met" } else { "**missed**" }.to_owned();
        let result = result + if verdict.is_close { ", within the spread" } else { "" };
        vec![verdict.row.into(), verdict.set.map_or("", Set::name).into(), verdict.target, verdict.reached, result]
    });
    let header = ["Row", "Set", "Target", "Reached", "Result"].map(String::from).to_vec();
    format!("\n### Targets\n\n{}", markdown(5, iter::once(header).chain(lines).collect()))
}

/// A line for each implementation and a column for each workload.
fn every_cell(table: &Table<'_>) -> String {
    let (workloads, mut names) = (table.workloads(), table.implementations());
    if let Some(fast) = names.iter().position(|name| *name == upb::FAST_TABLE && names.contains(&upb::PACKAGED)) {
        names.insert(fast + 1, upb::BEST);
    }
    let summary = if table.row == linear::ROW { "growth of time per byte" } else { "geometric mean" };
    let header = [&[table.unit()], &workloads[..], &[summary, "peak MiB", "spread"]].concat();

    let lines = names.into_iter().map(|name| {
        let mean = table.mean(name).filter(|_| workloads.len() > 1);
        let summary = if table.row == linear::ROW { linear::growth(table, name) } else { mean };
        let peak = workloads.iter().filter_map(|workload| table.cell(name, workload)?.peak_mib).reduce(f64::max);
        let figures = workloads.iter().map(|workload| table.figure(name, workload));
        let figures = figures.chain([summary, peak.map(Figure::exact)]).map(or_blank);
        iter::once(name.to_owned()).chain(figures).chain([percent(table.spread(name))]).collect()
    });
    markdown(1, iter::once(header.into_iter().map(String::from).collect()).chain(lines).collect())
}

pub fn or_blank(figure: Option<Figure>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

pub fn percent(fraction: Option<f64>) -> String {
    fraction.map(|fraction| format!("{:.0}%", 100.0 * fraction)).unwrap_or_default()
}

/// Pads the cells, so that the table reads well unrendered. After the `text_columns` they align to the right.
/// A column that has only a heading is left out.
pub fn markdown(text_columns: usize, mut lines: Vec<Vec<String>>) -> String {
    for column in (text_columns..lines[0].len()).rev() {
        if lines[1..].iter().all(|line| line[column].is_empty()) {
            lines.iter_mut().for_each(|line| drop(line.remove(column)));
        }
    }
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
