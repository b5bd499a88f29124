//! `wiretree onnx`: reports on a model.

mod external;
mod info;
mod npy_files;
mod tensors;
mod types;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wiretree::ParseOptions;
use wiretree::prelude::*;
use wiretree_onnx::ModelProto;

use crate::commands::Answer;
use crate::format::{Framing, PLAIN_BINARY};
use crate::input::Input;
use crate::source::{FormatArgs, Source};

/// Describe an ONNX model
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Versions, inputs and outputs, operators, parameters, opaque types and external data
    ///
    /// Exits with 1 if external data is missing, too short or outside the model's folder.
    #[command(after_help = "Examples:
  wiretree onnx info model.onnx
  wiretree onnx info model.onnx --json")]
    Info(ModelArgs),

    /// The name and type string of each typed value, subgraphs and functions included
    #[command(after_help = "Examples:
  wiretree onnx types model.onnx
  wiretree onnx types model.onnx --shapes")]
    Types(types::Args),

    /// The name, type, shape and statistics of each tensor, and exit with 1 if any holds NaN
    ///
    /// min, max, mean and std are of the finite elements. If a tensor cannot be read and no other holds NaN, the status
    /// is 2.
    #[command(after_help = "Examples:
  wiretree onnx tensors model.onnx
  wiretree onnx tensors model.onnx --json
  wiretree onnx tensors model.onnx --extract weights")]
    Tensors(tensors::Args),
}

#[derive(clap::Args)]
struct ModelArgs {
    /// The model
    file: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    match args.command {
        Command::Info(args) => info::run(args),
        Command::Types(args) => types::run(args),
        Command::Tensors(args) => tensors::run(args),
    }
}

impl ModelArgs {
    /// The model, which may lack its weights.
    fn read(&self) -> Result<ModelProto> {
        self.accept(self.outline().map_or_else(|| self.read_whole(), Ok)?)
    }

    fn read_with_weights(&self) -> Result<ModelProto> {
        self.accept(self.read_whole()?)
    }

    fn accept(&self, model: ModelProto) -> Result<ModelProto> {
        // Many other messages, and an empty file, parse as a model with nothing in it.
        let is_model = model.has_graph() || !model.functions().is_empty();
        ensure!(is_model, "{} is not an ONNX model: it has no graph", self.file.display());
        crate::model::protect_data(model.as_dynamic(), &self.file)?;
        Ok(model)
    }

    /// The model without its weights, if it is in a sound binary file.
    fn outline(&self) -> Option<ModelProto> {
        let layout = PLAIN_BINARY.with(self.format.choice().or(wiretree_records::FileName::of(&self.file).choice()));
        if layout != PLAIN_BINARY || self.file == Path::new("-") || !self.file.is_file() {
            return None;
        }
        let bytes = Input::open(&self.file).and_then(|input| input.into_bytes(self.format.max_size)).ok()?;
        let options = ParseOptions::new().max_size(usize::MAX).max_depth(self.format.max_depth.into());
        ModelProto::parse_outline(bytes, &options).ok()
    }

    /// Takes pipes and the other formats, and explains what is wrong with a file.
    fn read_whole(&self) -> Result<ModelProto> {
        let mut source = Source::open_as(&self.file, &self.format, ModelProto::descriptor(), Framing::None)?;
        let model = source.next().with_context(|| format!("{} holds no model", source.name()))??;
        ensure!(source.next().transpose()?.is_none(), "{} holds more than one model", source.name());
        Ok(model.to_message()?)
    }
}
