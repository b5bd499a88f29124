use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::commands::Answer;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Partial, Source};
use crate::target::{Origin, Purpose, Target, TargetArgs};

/// Convert between binary, JSON and text, and between framings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree convert model.onnx --to json -o model.json
  wiretree convert model.json --type onnx.ModelProto --to binary -o model.onnx
  wiretree convert train.tfrecord -o train.jsonl
  wiretree convert body.bin --framing grpc --to-framing delimited -o replies.bin")]
pub struct Args {
    /// The file to read; - is standard input
    file: PathBuf,

    /// If the file is damaged, convert what comes before the damage
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let TargetArgs { output, to, to_framing, canonical, allow_partial, .. } = &args.target;
    ensure!(
        to.is_some() || output.is_some() || to_framing.is_some() || *canonical,
        "say what to convert to, with --to binary, --to json or --to text"
    );
    let files: Vec<_> = std::iter::once(&args.file).chain(output).collect();
    let source = Source::open(&args.file, &args.format, args.schema.resolve(&files)?)?;
    let mut source =
        source.salvage(args.salvage).partial(if *allow_partial { Partial::Allow } else { Partial::Refuse });
    let origin = Origin { path: &args.file, args: &args.format, source: &source };
    let mut target = Target::create(output.as_deref(), &args.target, origin, Purpose::Convert)?;
    while let Some(message) = source.next() {
        target.write(&message?).with_context(|| source.last_place())?;
    }
    target.finish_with(&source)?;
    Ok(Answer::Yes)
}
