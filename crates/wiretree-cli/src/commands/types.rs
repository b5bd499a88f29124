use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;
use wiretree_compiler::Definition;

use crate::commands::Answer;
use crate::output::Output;
use crate::schema::{self, SourceArgs};
use crate::table::{Align, Table};
use crate::terminal::{self, paint, safe};

/// List the messages, enums, services and extensions of a schema, or the built-in ones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree types tensor
  wiretree types 'onnx.*Proto'
  wiretree types --proto proto/ --json")]
pub struct Args {
    /// Only names that contain this, in any case; * stands for anything
    pattern: Option<String>,

    /// Print an object with name, kind and file for each
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    sources: SourceArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let pattern = args.pattern.unwrap_or_default();
    let mut by_name = BTreeMap::new();
    for definition in schema::catalogue(&args.sources)?.into_iter().filter(|it| contains(it.name(), &pattern)) {
        by_name.entry(definition.name().to_owned()).or_insert(definition);
    }
    if by_name.is_empty() {
        terminal::note(if pattern.is_empty() {
            "the schema declares nothing".into()
        } else {
            format!("no name contains {pattern}")
        });
    }

    let (mut out, mut table) = (Output::listing(), Table::new([Align::Left; 3]));
    let palette = out.palette();
    for (name, definition) in &by_name {
        let (kind, file) = (kind(definition), definition.file());
        if args.json {
            out.json_line(&json!({ "name": name, "kind": kind, "file": file.name() }))?;
        } else {
            table.row(
                [(palette.name, &**name), (Default::default(), kind), (palette.faint, file.name())]
                    .map(|(style, text)| paint(style, safe(text))),
            );
        }
    }
    table.write(&mut out)?;
    out.finish()?;
    Ok((!by_name.is_empty()).into())
}

fn contains(name: &str, pattern: &str) -> bool {
    let name = name.to_lowercase();
    pattern.to_lowercase().split('*').try_fold(&*name, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

fn kind(definition: &Definition) -> &'static str {
    match definition {
        Definition::File(_) => "file",
        Definition::Message(_) => "message",
        Definition::Enum(_) => "enum",
        Definition::Service(_) => "service",
        Definition::Extension(_) => "extension",
    }
}
