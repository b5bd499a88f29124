use std::io::Write;

use anyhow::Result;
use wiretree_compiler::Definition;

use crate::commands::Answer;
use crate::output::Output;
use crate::schema::{self, SourceArgs};
use crate::terminal::{paint, safe, safe_lines};

/// Print a definition as .proto text
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree describe ModelProto
  wiretree describe Order --proto proto/
  wiretree describe shop.proto --descriptor-set shop.binpb > shop.proto")]
pub struct Args {
    /// A message, enum, service, extension or whole file: its full name, or the last parts of that
    name: String,

    #[command(flatten)]
    sources: SourceArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let definition = schema::definition(&args.name, &args.sources)?;
    let mut out = Output::listing();
    let faint = out.palette().faint;
    if !matches!(definition, Definition::File(_)) {
        writeln!(
            out,
            "{}",
            paint(faint, safe(format_args!("// {}, of {}", definition.name(), definition.file().name())))
        )?;
    }
    for line in safe_lines(&definition).lines() {
        let is_comment = line.trim_start().starts_with("//");
        writeln!(out, "{}", paint(if is_comment { faint } else { Default::default() }, line))?;
    }
    out.finish()?;
    Ok(Answer::Yes)
}
