//! Use beside allocation, one row for each resource of each executor.

use anyhow::Result;
use wiretree_mesos::Resources;
use wiretree_mesos::limits::{self, Gauge};
use wiretree_mesos::sample::Sample;

use super::executor_id;
use crate::output::Output;
use crate::table::Align::{Left, Right};
use crate::table::Table;
use crate::terminal::{paint, safe, size};

const UNKNOWN: &str = "-";

/// `earlier` is a sample of the same executors, from which their rate of CPU use follows.
pub fn write(sample: &Sample, earlier: &Sample, out: &mut Output) -> Result<()> {
    let palette = out.palette();
    let mut table = Table::new([Left, Left, Left, Right, Right, Right, Left]);
    table.row(
        ["EXECUTOR", "NAME", "RESOURCE", "USED", "ALLOCATED", "SHARE", ""].map(|title| paint(palette.heading, title)),
    );

    for (index, executor) in sample.usage.executors().iter().enumerate() {
        let allocated = Resources::from_messages(executor.allocated())?;
        let gauges = limits::gauges(executor)?;
        let mut who = [safe(executor_id(executor)), safe(executor.executor_info().name())];
        for resource in ["cpus", "mem", "disk"] {
            let gauge = gauges.iter().find(|gauge| gauge.subject.resource_name() == resource);
            let (used, held, show): (_, _, fn(f64) -> String) = match resource {
                "cpus" => (sample.cpus_used_since(earlier, index), allocated.scalar("cpus"), cpus),
                _ => (gauge.map(|gauge| gauge.used_bytes as f64), allocated.scalar(resource).map(mib_to_bytes), bytes),
            };
            if resource == "disk" && used.is_none() && held.is_none() {
                continue;
            }
            let share = used.zip(held).map(|(used, held)| format!("{:.0}%", 100.0 * used / held));
            let [used, held, share] =
                [used.map(show), held.map(show), share].map(|cell| cell.unwrap_or(UNKNOWN.into()));
            let remark = if gauge.is_some_and(Gauge::is_exceeded) {
                paint(palette.bad, "over its limit").to_string()
            } else {
                String::new()
            };
            let [id, name] = std::mem::take(&mut who);
            table.row([id, name, resource.into(), used, held, share, remark]);
        }
    }
    Ok(table.write(out)?)
}

fn mib_to_bytes(mib: f64) -> f64 {
    mib * f64::from(1 << 20)
}

fn cpus(cpus: f64) -> String {
    format!("{cpus:.2}")
}

fn bytes(bytes: f64) -> String {
    size(bytes as u64)
}
