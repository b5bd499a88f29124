//! `wiretree yarn`.

mod prometheus;
mod table;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use wiretree::prelude::*;
use wiretree_yarn::{Heartbeat, Replay};

use super::Answer;
use crate::format::Framing;
use crate::output::Output;
use crate::source::{FormatArgs, Source};
use crate::terminal::{count, warn};

/// Compute Apache Hadoop YARN's request metrics
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Metrics(MetricsArgs),
}

/// Replay allocate heartbeats, and print the metrics that Hadoop's AMRMClientRelayer would keep
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wiretree yarn metrics heartbeats.jsonl
  wiretree yarn metrics heartbeats.bin --prometheus > yarn.prom")]
struct MetricsArgs {
    /// wiretree.yarn.Heartbeat records, length-delimited or as JSON Lines
    file: PathBuf,

    /// Print one JSON object from Hadoop's metric names to values
    #[arg(long, conflicts_with = "prometheus")]
    json: bool,

    /// Print Prometheus's text format
    #[arg(long)]
    prometheus: bool,

    /// Warn of a heartbeat that Hadoop would refuse, and go on as it would
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let Command::Metrics(args) = args.command;
    let replay = replay(&args)?;
    let metrics = replay.metrics();

    let mut out = if args.prometheus { Output::text(None)? } else { Output::stdout() };
    if args.prometheus {
        prometheus::write(metrics, &mut out)?;
    } else if args.json {
        out.json_line(&metrics.hadoop_values(0).into_iter().collect())?;
    } else {
        table::write(metrics, &mut out)?;
    }
    out.finish()?;
    Ok(Answer::Yes)
}

fn replay(args: &MetricsArgs) -> Result<Replay> {
    let mut source = Source::open_as(&args.file, &args.format, Heartbeat::descriptor(), Framing::Delimited)?;

    let mut replay = Replay::new();
    let (mut unanswered, mut nameless) = (0, 0);
    let mut has_calls = false;
    while let Some(record) = source.next() {
        let heartbeat: Heartbeat = record?.to_message()?;
        has_calls |= heartbeat.has_request() || heartbeat.is_answered();
        nameless += u64::from(heartbeat.rm_id().is_empty());
        match replay.record(&heartbeat) {
            Ok(()) => unanswered += u64::from(!heartbeat.is_answered()),
            Err(error) if args.keep_going => warn(format_args!("{}: {error}", source.last_place())),
            Err(error) => bail!("{}: {error}", source.last_place()),
        }
    }
    ensure!(
        has_calls || source.records() == 0,
        "{}: no record has a request, a response or a failure; is this a log of heartbeats?",
        source.name()
    );
    if unanswered > 0 {
        let calls = count(unanswered, "call");
        warn(format_args!("{}: {calls} without an answer; only what was asked for is counted", source.name()));
    }
    if nameless > 0 && nameless < source.records() {
        let records = count(nameless, "record");
        warn(format_args!("{}: {records} without rm_id, counted as a resource manager apart", source.name()));
    }
    Ok(replay)
}
