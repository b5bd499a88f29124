//! What a run measured. This is also the layout of its JSON.

use std::process::Command;
use std::{fmt, fs, thread};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::table::Table;
use crate::workloads::Set;

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub machine: String,
    pub unit: Unit,
    /// Where the set `data` comes from.
    pub origin: Option<String>,
    pub measurements: Vec<Measurement>,
}

/// What costs are counted in.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Seconds,
    Instructions,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub row: String,
    /// Only library rows have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<Set>,
    pub implementation: String,
    pub workload: String,
    /// Of the best trial. In the row `memory` it is in bytes.
    pub cost: f64,
    /// By what fraction the third best trial cost more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
    /// In a library row, the size of the workload's messages in the binary format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// For a whole process, its largest resident memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_mib: Option<f64>,
}

impl Measurement {
    /// Labels, with no trial yet.
    pub fn new(row: &str, implementation: &str, workload: &str) -> Self {
        let (row, implementation, workload) = (row.into(), implementation.into(), workload.into());
        Self {
            row,
            set: None,
            implementation,
            workload,
            cost: f64::INFINITY,
            spread: None,
            bytes: None,
            peak_mib: None,
        }
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {} of {} on {}", self.row, self.implementation, self.workload)
    }
}

impl Results {
    pub fn new(unit: Unit, origin: Option<String>, measurements: Vec<Measurement>) -> Result<Self> {
        Ok(Self { machine: describe_machine()?, unit, origin, measurements })
    }

    /// With a line for each measurement.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace(r#"{"row":"#, "\n{\"row\":") + "\n")
    }

    pub fn table(&self, row: &str, set: Option<Set>) -> Option<Table<'_>> {
        Table::new(self.unit, self.measurements.iter().filter(|cell| cell.row == row && cell.set == set).collect())
    }

    /// The tables that there are of a set, or with `None` of the rows that belong to none.
    pub fn tables(&self, set: Option<Set>) -> Vec<Table<'_>> {
        crate::report::ROWS.iter().filter_map(|(row, _)| self.table(row, set)).collect()
    }
}

fn describe_machine() -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let rustc = String::from_utf8(oracles::output(Command::new("rustc").arg("--version"))?)?;
    let model = model.map_or(std::env::consts::ARCH, |(_, model)| model);
    Ok(format!("{model}, {} cores, {}", thread::available_parallelism()?, rustc.trim()))
}
