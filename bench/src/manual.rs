//! `--write`: every cell goes into bench/results.json, and a digest of them into docs/performance.md.

use std::{fs, iter};

use anyhow::{Context, Result, ensure};
use harness::Row;

use crate::figure::Figure;
use crate::report::{self, markdown, or_blank, percent};
use crate::results::{Measurement, Results};
use crate::table::Table;
use crate::workloads::Set;
use crate::{chart, linear, upb};

const START: &str = "<!-- From here to the next heading of level 2, `cargo xtask bench --write` writes. -->\n";

/// The libraries that the manual shows.
pub const COLUMNS: [&str; 8] =
    ["wiretree", "wiretree-dynamic", "wiretree-derive", upb::BEST, "buffa-views", "buffa", "prost", "prost-reflect"];

pub fn publish(mut results: Results) -> Result<()> {
    ensure!(!results.measurements.is_empty(), "nothing was measured");
    let json = oracles::repository().join("bench/results.json");
    if json.exists() {
        results = merge(serde_json::from_slice(&fs::read(&json)?).context("bench/results.json")?, results)?;
    }

    let page = oracles::repository().join("docs/performance.md");
    let text = fs::read_to_string(&page)?;
    let (before, rest) = text.split_once(START).context("docs/performance.md has lost its marker")?;
    let after = rest.find("\n## ").map_or("", |start| &rest[start..]);
    fs::write(page.with_extension("svg"), chart::svg(&results))?;
    fs::write(page, format!("{before}{START}\n{}{after}", digest(&results)))?;
    Ok(fs::write(json, results.to_json()?)?)
}

/// Replaces the tables that were measured again. Ratios stay within a table, so the others may stand; but not those of
/// other data.
fn merge(mut earlier: Results, mut results: Results) -> Result<Results> {
    let has_other_data = results.origin.is_some() && results.origin != earlier.origin;
    let is_replaced = |cell: &Measurement| {
        results.table(&cell.row, cell.set).is_some() || (has_other_data && cell.set == Some(Set::Data))
    };
    earlier.measurements.retain(|cell| !is_replaced(cell));
    ensure!(
        earlier.measurements.is_empty() || earlier.machine == results.machine,
        "the other published rows are from {}; run every row, or remove bench/results.json",
        earlier.machine
    );
    results.origin = results.origin.or(earlier.origin);
    results.measurements.append(&mut earlier.measurements);
    results.measurements.sort_by_key(|cell| (report::position(&cell.row), cell.set));
    Ok(results)
}

fn digest(results: &Results) -> String {
    let origin = results.origin.as_ref().map_or(String::new(), |origin| format!(" The set `data` is {origin}."));
    format!(
        "{}.{origin}\n\nGeometric means of each set, in MB/s; `memory` is in bytes held for each byte of input.\n\n{}\n\
         Each workload, with schemas loaded at run time.\n\n{}\nUpdates of a builder, and whole processes.\n\n{}",
        results.machine,
        means(results),
        each_workload(results),
        other_rows(results)
    )
}

fn line(labels: &[&str], rest: impl IntoIterator<Item = String>) -> Vec<String> {
    labels.iter().map(|label| label.to_string()).chain(rest).collect()
}

/// A line for each set and row, and a column for each library.
fn means(results: &Results) -> String {
    let mut lines = vec![line(&[&["Set", "Row"], &COLUMNS[..], &["spread"]].concat(), [])];
    for set in Set::ALL {
        for (index, table) in results.tables(Some(set)).iter().enumerate() {
            let means = COLUMNS.map(|name| table.mean(name));
            let spread = means.iter().flatten().map(|mean| mean.spread).reduce(f64::max).filter(|&it| it > 0.0);
            let labels = [if index == 0 { set.name() } else { "" }, table.row];
            lines.push(line(&labels, means.map(or_blank).into_iter().chain([percent(spread)])));
        }
    }
    markdown(2, lines)
}

/// wiretree beside upb, where a mean could hide a loss.
fn each_workload(results: &Results) -> String {
    const OURS: &str = "wiretree-dynamic";
    let header = [
        "Set",
        "Workload",
        "parse, MB/s",
        upb::PACKAGED,
        upb::FAST_TABLE,
        "× upb",
        "canonical, × upb",
        "memory",
        "upb's",
    ];
    let mut lines = vec![line(&header, [])];
    for set in Set::ALL {
        let [parse, canonical, memory] =
            [Row::Parse, Row::Canonical, Row::Memory].map(|row| results.table(row.name(), Some(set)));
        for (index, workload) in parse.iter().flat_map(Table::workloads).enumerate() {
            let figure = |table: &Option<Table<'_>>, name| table.as_ref()?.figure(name, workload);
            let speedup = |table: &Option<Table<'_>>| table.as_ref()?.speedup(OURS, upb::BEST, workload);
            let speeds = [OURS, upb::PACKAGED, upb::FAST_TABLE].map(|name| figure(&parse, name));
            let rest = [speedup(&parse), speedup(&canonical), figure(&memory, OURS), figure(&memory, upb::BEST)];
            let labels = [if index == 0 { set.name() } else { "" }, workload];
            lines.push(line(&labels, speeds.into_iter().chain(rest).map(or_blank)));
        }
    }
    markdown(2, lines)
}

/// A line for each job. The long list of awkward shapes is left to the JSON.
fn other_rows(results: &Results) -> String {
    let mut lines = vec![line(&["Row", "Workload", "wiretree", "Others", "spread"], [])];
    for table in results.tables(None).iter().filter(|table| table.row != linear::ROW) {
        for workload in table.workloads() {
            let cells: Vec<_> =
                table.implementations().into_iter().filter_map(|name| table.cell(name, workload)).collect();
            let describe = |cell: &Measurement| {
                let peak = cell.peak_mib.map_or(String::new(), |peak| format!(", {} MiB", Figure::exact(peak)));
                format!("{} {}{peak}", or_blank(table.figure(&cell.implementation, workload)), table.unit())
            };
            let others: Vec<_> =
                cells[1..].iter().map(|cell| format!("{} {}", cell.implementation, describe(cell))).collect();
            let spread = percent(cells.iter().filter_map(|cell| cell.spread).reduce(f64::max));
            lines.push(line(&[table.row, workload], iter::once(describe(cells[0])).chain([others.join("; "), spread])));
        }
    }
    markdown(4, lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Unit;

    fn run(origin: Option<&str>, cost: f64, tables: &[(&str, Set)]) -> Results {
        let cell =
            |&(row, set): &(&str, Set)| Measurement { set: Some(set), cost, ..Measurement::new(row, "wiretree", "w") };
        let measurements = tables.iter().map(cell).collect();
        Results { machine: String::new(), unit: Unit::Seconds, origin: origin.map(String::from), measurements }
    }

    #[test]
    fn a_run_replaces_its_own_tables_and_all_data_of_another_origin() -> Result<()> {
        let earlier = || run(Some("ours"), 1.0, &[("parse", Set::Schemas), ("parse", Set::Data), ("read", Set::Data)]);
        let merged = |origin, set| {
            let merged = merge(earlier(), run(origin, 2.0, &[("parse", set)]))?;
            anyhow::Ok((
                merged.origin.unwrap_or_default(),
                merged.measurements.iter().map(|cell| cell.cost).collect::<Vec<_>>(),
            ))
        };
        assert_eq!(merged(None, Set::Schemas)?, ("ours".into(), vec![2.0, 1.0, 1.0]));
        assert_eq!(merged(Some("ours"), Set::Data)?, ("ours".into(), vec![1.0, 2.0, 1.0]));
        assert_eq!(merged(Some("theirs"), Set::Data)?, ("theirs".into(), vec![1.0, 2.0]));
        Ok(())
    }
}
