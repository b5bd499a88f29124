use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use wiretree::Builder;
use wiretree_jq::Edited;

use crate::commands::Answer;
use crate::filter::{self, Variables};
use crate::output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Partial, Source};
use crate::target::{Loss, Origin, Purpose, Target, TargetArgs};

/// Change a message with a jq filter; what it does not touch keeps its bytes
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
    let filter = filter::compile(&args.filter, &args.variables, &schema, &args.format)?;
    // The filter may be there to supply what is missing, so it is the result that is checked.
    let mut source = Source::open(&args.file, &args.format, Some(schema.clone()))?.partial(Partial::Allow);
    let output = if args.in_place {
        ensure!(output::would_replace(&args.file, &args.file), "--in-place needs a regular file; use -o");
        Some(args.file.as_path())
    } else {
        args.target.output.as_deref()
    };
    let origin = Origin { path: &args.file, args: &args.format, source: &source };
    let mut target = Target::create(output, &args.target, origin, Purpose::Edit)?;
    let filter = filter.traced(target.keeps_text());

    let is_stream = source.layout().is_stream();
    let mut kept = 0;
    while let Some(message) = source.next() {
        let message = message?;
        target.note_original(&message)?;
        filter.set_origin(Some(source.name()), source.records().saturating_sub(1));
        let mut outputs = 0;
        let ran = filter.edit(message, |Edited { message: edited, lost_unknown_fields, provenance, .. }| {
            outputs += 1;
            ensure!(is_stream || outputs == 1, "the filter gave more than one message; join changes with `|`, not `,`");
            if !args.target.allow_partial && !edited.is_initialized() {
                edited.to_builder().try_build().context("without --allow-partial, the result cannot be written")?;
            }
            if let Some(path) = lost_unknown_fields {
                target.lose(Loss::Rebuilt { place: source.last_place(), path })?;
            }
            target.write_edited(&edited, &provenance)
        });
        ran.with_context(|| source.last_place())?;
        ensure!(is_stream || outputs > 0, "the filter gave no message, so nothing was written");
        kept += u64::from(outputs > 0);
    }
    if kept < source.records() {
        target.lose(Loss::Records { kept, read: source.records() }).with_context(|| source.name().to_owned())?;
    }
    target.finish_with(&source)?;
    Ok(Answer::Yes)
}
