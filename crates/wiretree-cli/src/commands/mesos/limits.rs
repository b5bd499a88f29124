use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wiretree::TextError;
use wiretree::prelude::*;
use wiretree_mesos::ResourceUsage;
use wiretree_mesos::limits::{self, Gauge, Subject, Violation};
use wiretree_mesos::resource_usage::Executor;

use super::executor_id;
use crate::commands::Answer;
use crate::format::{Format, Framing, Layout};
use crate::input::Input;
use crate::output::Output;
use crate::source::{FormatArgs, Partial, Source};
use crate::terminal::{count, paint, safe, size, warn};

/// Report a TaskResourceLimitation for each executor that is over its memory or disk limit
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 if any executor is over a limit, and 2 if none could be checked.

Examples:
  wiretree mesos limits usage.bin
  curl -s \"$AGENT/monitor/statistics\" | wiretree mesos limits - --json")]
pub struct Args {
    /// Snapshots from `wiretree mesos usage`, or an agent's /monitor/statistics or /containers replies
    file: PathBuf,

    /// Print one JSON object for each such executor
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut input = Input::open(&args.file)?;
    let name = input.name().to_owned();
    let mut review = Review::new(args.json);

    let framing = if is_lone_snapshot(input.head()?) { Framing::None } else { Framing::Delimited };
    let layout = Layout::new(Format::Binary, framing);
    let source = Source::new(input, &args.format, Some(ResourceUsage::descriptor().into()), layout)?;
    if source.layout().framing == Framing::Array {
        let arrays = source.into_json(args.format.max_size)?;
        for (index, snapshots) in snapshots_by_array(&arrays).enumerate() {
            let place = || if index == 0 { name.clone() } else { format!("{name}: record {index}") };
            for snapshot in snapshots.with_context(place)? {
                review.snapshot(&snapshot).with_context(place)?;
            }
        }
    } else {
        let mut source = source.partial(Partial::Refuse);
        while let Some(record) = source.next() {
            review.snapshot(&record?.to_message()?).with_context(|| source.last_place())?;
            // A live stream has no end, and by now the answer is known.
            if review.out.is_closed() && !review.reported.is_empty() {
                break;
            }
        }
    }
    review.finish(&name)
}

/// It begins with the tag of `executors`, which as a length would be too short for any snapshot. That is also a line
/// feed, but JSON has no other control characters.
fn is_lone_snapshot(head: &[u8]) -> bool {
    head.starts_with(b"\x0a") && head.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

/// Reads the arrays that polls have appended to one file. Each is an agent's reply, or a list of snapshots. From a
/// malformed one on, all that is left is the last.
fn snapshots_by_array(mut rest: &[u8]) -> impl Iterator<Item = Result<Vec<ResourceUsage>, TextError>> {
    std::iter::from_fn(move || {
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<serde_json::Value>();
        let value = values.next()?.ok();
        let (text, after) = rest.split_at(if value.is_some() { values.byte_offset() } else { rest.len() });
        rest = after.trim_ascii_start();
        let mut elements = value.iter().filter_map(serde_json::Value::as_array).flatten();
        Some(if elements.any(|element| element.get("executors").is_some()) {
            wiretree::json::parse_list(text)
        } else {
            wiretree_mesos::json::parse_monitor_statistics(text).map(|snapshot| vec![snapshot])
        })
    })
}

/// The ids of an executor's framework, itself and its container.
type Identity = [String; 3];

fn identity(executor: &Executor) -> Identity {
    let framework_id = executor.executor_info().framework_id().value();
    [framework_id, executor_id(executor), executor.container_id().value()].map(str::to_owned)
}

/// A nested or standalone container has no executor.
fn label([_, executor, container]: &Identity) -> &str {
    if executor.is_empty() { container } else { executor }
}

struct Review {
    out: Output,
    json: bool,
    snapshots: u64,
    /// In the order of their first appearance, and whether each ever had both a figure and a limit.
    executors: indexmap::IndexMap<Identity, bool, std::hash::RandomState>,
    reported: HashSet<Identity>,
}

impl Review {
    fn new(json: bool) -> Self {
        Self { out: Output::stdout(), json, snapshots: 0, executors: Default::default(), reported: HashSet::new() }
    }

    fn snapshot(&mut self, usage: &ResourceUsage) -> Result<()> {
        for executor in usage.executors() {
            let checked = self.executors.entry(identity(executor)).or_default();
            *checked = *checked || limits::gauges(executor)?.iter().any(|gauge| gauge.limit_bytes.is_some());
        }
        let mut violations = limits::violations(usage)?;
        violations.retain(|violation| !self.reported.contains(&identity(&violation.executor)));
        for violation in &violations {
            self.reported.insert(identity(&violation.executor));
            if self.json { self.write_json(violation)? } else { self.write_text(violation)? }
        }
        self.snapshots += 1;
        Ok(())
    }

    fn write_text(&mut self, violation: &Violation) -> Result<()> {
        let palette = self.out.palette();
        let identity = identity(&violation.executor);
        let (framework, id) = (&identity[0], label(&identity));
        let framework = if framework.is_empty() { String::new() } else { format!(" of {}", safe(framework)) };
        let since = if self.snapshots > 0 { format!(", from record {}", self.snapshots) } else { String::new() };
        writeln!(self.out, "{}{framework} is over its limit{since}", paint(palette.name, safe(id)))?;
        for gauge in &violation.exceeded {
            let what = match &gauge.subject {
                Subject::Memory => "memory".to_owned(),
                Subject::Volume(id) => format!("volume {}", safe(id)),
                _ => "disk".to_owned(),
            };
            let (used, limit) = (gauge.used_bytes, gauge.limit_bytes.unwrap_or_default());
            let over = paint(palette.bad, format!("{} over", size(used - limit)));
            writeln!(self.out, "  {what}: {} used of {}, {over}", size(used), size(limit))?;
        }
        Ok(writeln!(self.out, "  limitation: {}", safe(violation.resources()))?)
    }

    fn write_json(&mut self, violation: &Violation) -> Result<()> {
        let [framework_id, executor_id, container_id] = identity(&violation.executor);
        let limitation: serde_json::Value = wiretree::json::to_string(&violation.limitation())?.parse()?;
        Ok(self.out.json_line(&json!({
            "executor_id": executor_id,
            "framework_id": framework_id,
            "container_id": container_id,
            "record": self.snapshots,
            "timestamp": violation.executor.statistics().timestamp(),
            "exceeded": Vec::from_iter(violation.exceeded.iter().map(gauge_json)),
            "limitation": limitation,
        }))?)
    }

    fn finish(mut self, name: &str) -> Result<Answer> {
        let checked = self.executors.values().filter(|&&checked| checked).count();
        for (identity, _) in self.executors.iter().filter(|&(_, &checked)| !checked) {
            let id = label(identity);
            warn(format_args!("{name}: {id:?} was not checked: it has no memory or disk figure with a limit"));
        }
        ensure!(checked > 0, "{name}: nothing was checked: no executor has a memory or disk figure with a limit");
        if self.reported.is_empty() && !self.json {
            let (executors, snapshots) = (count(checked as u64, "executor"), count(self.snapshots, "snapshot"));
            writeln!(self.out, "no limit is exceeded ({executors} checked in {snapshots})")?;
        }
        self.out.finish()?;
        Ok(self.reported.is_empty().into())
    }
}

fn gauge_json(gauge: &Gauge) -> serde_json::Value {
    json!({
        "resource": gauge.subject.resource_name(),
        "volume": if let Subject::Volume(id) = &gauge.subject { Some(id) } else { None },
        "used_bytes": gauge.used_bytes,
        "limit_bytes": gauge.limit_bytes,
        "reason": gauge.subject.reason(),
    })
}
