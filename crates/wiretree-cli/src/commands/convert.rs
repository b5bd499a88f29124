use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use wiretree_records::Selection;

use crate::commands::Answer;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Partial, SelectionArgs, Sources};
use crate::target::{Loss, Purpose, Target, TargetArgs};

/// Convert between formats, framings and compressions; join and split files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree convert model.onnx --to json -o model.json
  wiretree convert model.json --type onnx.ModelProto --to binary -o model.onnx
  wiretree convert train.tfrecord -o train.jsonl
  wiretree convert train.tfrecord-* --limit 100 -o first.tfrecord
  wiretree convert all.jsonl --shards 8 -o train.tfrecord.gz
  wiretree convert body.bin --framing grpc --to-framing delimited -o replies.bin")]
pub struct Args {
    /// The files to read, whose records are joined; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Deal the records out to N files, named like OUT-00000-of-00004
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u32).range(1..100_000))]
    shards: Option<u32>,

    /// If a file is damaged, convert all of it that can be read
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    records: SelectionArgs,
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
    let schema = args.schema.resolve(&Vec::from_iter(args.files.iter().chain(output)))?;
    let mut sources = Sources::new(&args.files, &args.format, schema, &args.records, args.salvage);
    let first = sources.advance()?.expect("there is an input");
    let purpose = Purpose::Convert { joins: args.files.len() > 1, shards: args.shards };
    let mut target = Target::create(output.as_deref(), &args.target, first, &args.format, purpose)?;
    if args.records.selection() != Selection::all() {
        target.lose(Loss::UNSELECTED).with_context(|| first.name().to_owned())?;
    }

    while let Some(source) = sources.current_mut() {
        source.set_partial(if *allow_partial { Partial::Allow } else { Partial::Refuse });
        while let Some(message) = source.next().transpose()? {
            target.follow(source)?;
            target.write(&message).with_context(|| source.last_place())?;
        }
        target.end_source(source)?;
        if let Some(next) = sources.advance()? {
            target.begin_source(next);
        }
    }
    target.finish()?;
    Ok(Answer::Yes)
}
