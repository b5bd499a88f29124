use std::path::PathBuf;

use anyhow::Result;
use wiretree::prelude::*;
use wiretree_tensorflow::{DebuggedSourceFile, DebuggedSourceFiles};

use crate::commands::Answer;
use crate::format::{Format, Framing, Layout};
use crate::target::Target;

/// Record source files as TensorFlow does, in a tensorflow.DebuggedSourceFiles message
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree tfdbg capture train.py model/*.py -o sources.binpb
  wiretree tfdbg capture train.py --json")]
pub struct Args {
    /// The files; each path is recorded as given
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Where to write the message, in the format that its extension names [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write ProtoJSON instead of binary
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut sources = DebuggedSourceFiles::builder();
    for file in &args.files {
        sources.add_source_files(DebuggedSourceFile::capture(file)?);
    }

    let (format, default) = (args.json.then_some(Format::Json), Layout::new(Format::Binary, Framing::None));
    let mut target = Target::of_type(DebuggedSourceFiles::descriptor(), args.output.as_deref(), format, default)?;
    target.write(sources.build_partial().as_dynamic())?;
    target.finish()?;
    Ok(Answer::Yes)
}
