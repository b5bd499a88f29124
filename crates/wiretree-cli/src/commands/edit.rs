use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use wiretree::Builder;
use wiretree_jq::Edited;

use crate::commands::Answer;
use crate::filter::{self, Variables};
use crate::format::Format;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Partial, Source};
use crate::target::{Target, TargetArgs};
use crate::terminal::warn;
use crate::unknown;

const UNKNOWN_FIELDS_LOST: &str =
    "unknown fields are lost with a message that the filter deleted, or rebuilt as an object";

/// Change a message with a jq filter; the messages that it does not touch keep their bytes
#[derive(clap::Args)]
#[command(group = ArgGroup::new("destination").args(["output", "in_place"]).required(true))]
#[command(after_help = "Examples:
  wiretree edit '.doc_string = \"tuned\"' model.onnx --in-place
  wiretree edit 'del(.graph.node[].doc_string)' model.onnx -o small.onnx
  wiretree edit 'select(.features.feature | has(\"label\"))' all.tfrecord -o labelled.tfrecord")]
pub struct Args {
    /// A filter in the jq language that gives the changed message. In a stream it may give none, or several
    filter: String,

    /// The file to read; - is standard input
    file: PathBuf,

    /// Replace FILE, once the whole result is written
    #[arg(short, long, conflicts_with_all = ["to", "to_framing"])]
    in_place: bool,

    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let schema = args.schema.require(&[&args.file])?;
    let filter = filter::compile(&args.filter, &args.variables, &schema)?;
    // The filter may be there to supply what is missing, so it is the result that is checked.
    let mut source = Source::open(&args.file, &args.format, Some(schema.clone()))?.partial(Partial::Allow);
    let mut target = if args.in_place {
        ensure!(args.file != Path::new("-") && args.file.is_file(), "--in-place needs a regular file; use -o");
        Target::in_place(&args.file, &args.target, &source)?
    } else {
        Target::create(&args.target, &source)?
    };

    let is_stream = source.layout().is_stream();
    let mut has_warned_of_loss = false;
    while let Some(message) = source.next() {
        let message = message?;
        let unknown_before = if has_warned_of_loss { 0 } else { unknown::bytes_in(&message, usize::MAX) };
        let mut outputs = 0;
        let ran = filter.edit(message, |Edited { message: edited, .. }| {
            outputs += 1;
            ensure!(is_stream || outputs == 1, "the filter gave more than one message; join changes with `|`, not `,`");
            if !args.target.allow_partial && !edited.is_initialized() {
                edited.to_builder().try_build().context("without --allow-partial, the result cannot be written")?;
            }
            if unknown_before > 0 && !has_warned_of_loss && unknown::bytes_in(&edited, usize::MAX) < unknown_before {
                has_warned_of_loss = true;
                warn(format_args!("{}: {UNKNOWN_FIELDS_LOST}", source.last_place()));
            }
            target.write(&edited)
        });
        ran.with_context(|| source.last_place())?;
        ensure!(is_stream || outputs > 0, "the filter gave no message, so nothing was written");
    }

    let output = target.close()?;
    if !args.in_place {
        return output.finish().map(|()| Answer::Yes);
    }
    output.finish_durably()?;
    if source.layout().format == Format::Text {
        warn(format_args!("{}: the text was printed afresh, without any comments that it had", source.name()));
    }
    Ok(Answer::Yes)
}
