use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wiretree::prelude::*;
use wiretree_mesos::sample::{self, Sampler, Source, Workload};
use wiretree_mesos::{ResourceParser, ResourceUsage, Resources};

use super::order::Order;
use super::{parse_resources, usage_table};
use crate::commands::Answer;
use crate::format::{Format, Framing, Layout};
use crate::output::{self, Output};
use crate::signals::Interrupt;
use crate::target::Target;
use crate::terminal::{self, count, safe_lines};

/// A rate of CPU use needs an earlier reading, so one is taken this long before the first table.
const LEAD_TIME: Duration = Duration::from_millis(200);

/// Sample real processes and cgroups into ResourceUsage snapshots
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sources").required(true).multiple(true), after_help = "\
Each --pid and --cgroup is one executor. --allocated, --limits and --sandbox are given once for all executors, or once \
for each, in the same order.

Examples:
  wiretree mesos usage --pid 4242 --allocated 'cpus:1;mem:64'
  wiretree mesos usage --cgroup /sys/fs/cgroup/web --allocated mem:512 --count 60 -o usage.bin
  wiretree mesos usage --pid 4242 --allocated mem:64 -o - | wiretree mesos limits -")]
pub struct Args {
    #[command(flatten)]
    order: Order,

    /// A process, with its descendants
    #[arg(long, group = "sources")]
    pid: Vec<u32>,

    /// A cgroup v2 folder
    #[arg(long, value_name = "DIR", group = "sources")]
    cgroup: Vec<PathBuf>,

    /// The resources that the executor holds, such as 'cpus:1;mem(web):64'
    #[arg(long, value_name = "TEXT", required = true)]
    allocated: Vec<String>,

    /// Its limits on cpus and mem, if they are not its allocation
    #[arg(long, value_name = "TEXT")]
    limits: Vec<String>,

    /// A folder whose size counts against its disk
    #[arg(long, value_name = "DIR")]
    sandbox: Vec<PathBuf>,

    /// The agent's resources [default: this machine's cpus and mem]
    #[arg(long, value_name = "TEXT")]
    total: Option<String>,

    /// Time between snapshots, such as 500ms or 1m. Without --count, sampling goes on until every executor has ended
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    every: Option<Duration>,

    /// How many snapshots to take, a second apart unless --every is given
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,

    /// Write the snapshots as a length-delimited stream or in the format that the extension names, such as .jsonl.
    /// Ctrl-C keeps those taken so far
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Print canonical ProtoJSON, one snapshot a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let streams_to_stdout = args.output.as_deref().is_some_and(output::is_stdout);
    let snapshots = args.count.or(args.every.is_none().then_some(1));
    ensure!(!(streams_to_stdout && args.json), "--json and -o - cannot share standard output");

    let sampler = sampler(&args)?;
    let delimited = Layout::new(Format::Binary, Framing::Delimited);
    let target = |path| Target::of_type(ResourceUsage::descriptor(), Some(path), None, delimited);
    let mut stream = args.output.as_deref().map(target).transpose()?;
    let mut out = Output::stdout();
    let mut previous = None;
    let shows_table = !args.json && !streams_to_stdout;
    if shows_table {
        previous = Some(sampler.sample()?);
        thread::sleep(LEAD_TIME);
    }

    // A file appears only at the end, so Ctrl-C must wait for that.
    let interrupt = stream.as_ref().is_some_and(Target::is_staged).then(Interrupt::defer);
    let mut ended = HashSet::new();
    for taken in 1.. {
        let began = Instant::now();
        let sample = match sampler.sample() {
            // The samples so far cannot be taken again.
            Err(error) if taken > 1 => {
                stream.map_or(Ok(()), Target::finish)?;
                return Err(error.into());
            }
            sample => sample?,
        };
        let usage = &sample.usage;
        if let Some(stream) = &mut stream {
            stream.write(usage.as_dynamic())?;
            stream.flush()?;
        }
        if args.json {
            writeln!(out, "{}", safe_lines(wiretree::json::to_string(usage)?))?;
        } else if shows_table {
            if taken > 1 {
                writeln!(out)?;
            }
            usage_table::write(&sample, previous.as_ref().unwrap_or(&sample), &mut out)?;
        }
        out.flush()?;

        note_ended(usage, &mut ended);
        let is_wanted = stream.is_some() || !out.is_closed();
        if !is_wanted || snapshots.map_or(ended.len() == usage.executors().len(), |snapshots| taken == snapshots) {
            break;
        }
        previous = Some(sample);
        let pause = args.every.unwrap_or(Duration::from_secs(1)).saturating_sub(began.elapsed());
        match &interrupt {
            Some(interrupt) if interrupt.sleep(pause) => break,
            Some(_) => {}
            None => thread::sleep(pause),
        }
    }
    if let Some(stream) = stream {
        stream.finish()?;
    }
    out.finish()?;
    Ok(Answer::Yes)
}

fn sampler(args: &Args) -> Result<Sampler> {
    let parser = ResourceParser::new().allow_runtime_resources(true);
    let parse_all = |flag, texts: &[String]| -> Result<Vec<Resources>> {
        texts.iter().map(|text| parse_resources(&parser, flag, text)).collect()
    };
    let (allocated, limits) = (parse_all("--allocated", &args.allocated)?, parse_all("--limits", &args.limits)?);
    for limit in limits.iter().flat_map(Resources::to_messages) {
        ensure!(
            limit.has_scalar() && matches!(limit.name(), "cpus" | "mem"),
            "--limits takes cpus and mem, not {limit}"
        );
    }
    let mut sampler = Sampler::new(match &args.total {
        Some(text) => parse_resources(&parser, "--total", text)?,
        None => sample::host_resources()?,
    });

    let sources = args.order.merge([
        ("pid", args.pid.iter().copied().map(Source::ProcessTree).collect()),
        ("cgroup", args.cgroup.iter().cloned().map(Source::Cgroup).collect()),
    ]);
    let executors = sources.len();
    for (flag, given) in
        [("--allocated", allocated.len()), ("--limits", limits.len()), ("--sandbox", args.sandbox.len())]
    {
        let executors_text = count(executors as u64, "executor");
        ensure!(
            given <= 1 || given == executors,
            "{flag} is given {given} times for {executors_text}; give it once, or once for each"
        );
    }
    for (index, source) in sources.into_iter().enumerate() {
        let mut workload = Workload::new(source, own_or_common(&allocated, index).cloned().unwrap_or_default());
        let limit = |name| own_or_common(&limits, index)?.scalar(name);
        if let Some(cpus) = limit("cpus") {
            workload = workload.cpus_limit(cpus);
        }
        if let Some(mib) = limit("mem") {
            workload = workload.mem_limit(mib);
        }
        if let Some(folder) = own_or_common(&args.sandbox, index) {
            workload = workload.sandbox(folder);
        }
        sampler.add(workload)?;
    }
    Ok(sampler)
}

fn own_or_common<T>(values: &[T], index: usize) -> Option<&T> {
    values.get(index).or(values.first())
}

/// Says once of each executor that it has ended.
fn note_ended(usage: &ResourceUsage, ended: &mut HashSet<usize>) {
    for (index, executor) in usage.executors().iter().enumerate() {
        if !executor.has_statistics() && ended.insert(index) {
            terminal::warn(format_args!(
                "{} has ended, and has no statistics from here on",
                super::executor_id(executor)
            ));
        }
    }
}
