use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use wiretree::prelude::*;
use wiretree_jq::Value;
use wiretree_tensorflow::{Event, Scalars};

use crate::commands::Answer;
use crate::format::{Format, Framing, Layout, implied_type};
use crate::input::Input;
use crate::output::Output;
use crate::protected;
use crate::source::{Damage, FormatArgs, Source};
use crate::tensor::values;
use crate::terminal::{safe, warn};

/// Print the scalars of TensorBoard logs: tag, step and value, with tabs between them
///
/// If the logs lie in several folders, each tag has its folder in front, as in train/loss.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree scalars logs
  wiretree scalars events.out.tfevents.* --tag loss --json")]
pub struct Args {
    /// Event files, or folders to search for them; - is standard input
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,

    /// Print only this tag, of all runs or with its folder in front; repeats
    #[arg(long)]
    tag: Vec<String>,

    /// Print a line of JSON for each, which also has the run and the time
    #[arg(long)]
    json: bool,

    /// If a log is damaged, or cut short because it is still being written, read what is whole
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let files = args.logs.iter().map(|log| event_files(log)).collect::<Result<Vec<_>>>()?.concat();
    let mut out = Output::listing();
    let mut unseen = args.tag.clone();
    for (file, run) in files.iter().zip(run_names(&files)) {
        print_log(file, &run, &args, &mut unseen, &mut out)?;
    }
    out.finish()?;
    unseen.iter().for_each(|tag| warn(format_args!("no scalar has the tag {tag:?}")));
    Ok(Answer::Yes)
}

/// Takes each tag that it prints out of `unseen`.
fn print_log(file: &Path, run: &str, args: &Args, unseen: &mut Vec<String>, out: &mut Output) -> Result<()> {
    let input = Input::open(file)?;
    input.file().inspect(|log| log.allow_growth());
    let layout = Layout::new(Format::Binary, Framing::Tfrecord);
    let mut source = Source::new(input, &args.format, Some(Event::descriptor().into()), layout)?.salvage(args.salvage);
    let prefix = if run.is_empty() { String::new() } else { safe(run) + "/" };
    let mut scalars = Scalars::new();
    while let Some(event) = source.next() {
        let event: Event = match event {
            // A run that has just begun has no whole record yet, and must not hide the others.
            Err(error) if args.salvage && is_cut(&error) => {
                warn(format_args!("{error:#}"));
                break;
            }
            event => event?.to_message()?,
        };
        for value in event.summary().value() {
            let tag = value.tag();
            let is_meant = |wanted: &String| wanted == tag || wanted.strip_prefix(&prefix) == Some(tag);
            if !args.tag.is_empty() && !args.tag.iter().any(is_meant) {
                continue;
            }
            let number = scalars.read(value).with_context(|| format!("{}: {tag:?}", source.last_place()))?;
            let Some(number) = number else { continue };
            unseen.retain(|wanted| !is_meant(wanted));
            if args.json {
                let line = Value::object([
                    ("run", run.to_owned().into()),
                    ("tag", tag.to_owned().into()),
                    ("step", i128::from(event.step()).into()),
                    ("value", values::element(number)),
                    ("wall_time", event.wall_time().into()),
                ]);
                values::json_line(out, &line)?;
            } else {
                writeln!(out, "{prefix}{}\t{}\t{number}", safe(tag), event.step())?;
            }
        }
    }
    Ok(())
}

fn is_cut(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref().map(Damage::kind), Some(wiretree_records::ErrorKind::Truncated { .. }))
}

/// The logs in and below a folder, or else just `log`. Their names begin with the time, so they come in order.
fn event_files(log: &Path) -> Result<Vec<PathBuf>> {
    if !log.is_dir() {
        return Ok(vec![log.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(log).follow_links(true).sort_by_file_name() {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            // A link that dangles, or leads back up, hides no log.
            Err(error) if error.io_error().is_none_or(|error| error.kind() == ErrorKind::NotFound) => continue,
            Err(error) => bail!("{error}"),
        };
        if implied_type(&path) == Some(Event::descriptor().full_name()) && path.is_file() {
            protected::add(&path)?;
            files.push(path);
        }
    }
    ensure!(!files.is_empty(), "{} holds no events.out.tfevents.* file", log.display());
    Ok(files)
}

/// The folder of each file, less the part that they all share.
fn run_names(files: &[PathBuf]) -> impl Iterator<Item = String> {
    let folders = files.iter().map(|file| file.parent().unwrap_or(Path::new("")));
    let is_shared = |outer: &&Path| folders.clone().all(|folder| folder.starts_with(outer));
    let shared = files[0].ancestors().find(is_shared).unwrap_or(Path::new(""));
    folders.map(move |folder| folder.strip_prefix(shared).unwrap_or(folder).display().to_string())
}
