//! What a run measured. This is also the layout of its JSON.

use std::process::Command;
use std::{fmt, fs, thread};

use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub machine: String,
    pub unit: Unit,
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
    pub implementation: String,
    pub workload: String,
    /// Of the best trial.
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
        Self { row, implementation, workload, cost: f64::INFINITY, spread: None, bytes: None, peak_mib: None }
    }

    /// Of a timed library cell, in MB/s.
    pub fn speed(&self) -> f64 {
        self.bytes.unwrap_or(0) as f64 / 1e6 / self.cost
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {} of {} on {}", self.row, self.implementation, self.workload)
    }
}

impl Results {
    pub fn new(unit: Unit, measurements: Vec<Measurement>) -> Result<Self> {
        Ok(Self { machine: describe_machine()?, unit, measurements })
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn in_row(&self, row: &str) -> impl Iterator<Item = &Measurement> {
        self.measurements.iter().filter(move |measurement| measurement.row == row)
    }

    /// The implementations in a row, in the order they ran.
    pub fn implementations(&self, row: &str) -> Vec<&str> {
        let workload = self.in_row(row).next().map(|first| &first.workload);
        self.in_row(row).filter(|cell| Some(&cell.workload) == workload).map(|cell| &*cell.implementation).collect()
    }

    /// One implementation's cells in a row.
    pub fn line(&self, row: &str, implementation: &str) -> Vec<&Measurement> {
        self.in_row(row).filter(|measurement| measurement.implementation == implementation).collect()
    }
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len() as f64;
    (count > 0.0).then(|| (values.map(f64::ln).sum::<f64>() / count).exp())
}

fn describe_machine() -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let rustc = String::from_utf8(oracles::output(Command::new("rustc").arg("--version"))?)?;
    let model = model.map_or(std::env::consts::ARCH, |(_, model)| model);
    Ok(format!("{model}, {} cores, {}", thread::available_parallelism()?, rustc.trim()))
}
