use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use wiretree::text::{self, Token};
use wiretree_records::text::MARKER;

use crate::commands::Answer;
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, SelectionArgs, Sources};
use crate::target::printing_error;
use crate::tensor::Comments;
use crate::terminal::{paint, safe};

/// Print a message as a readable tree
#[derive(clap::Args)]
#[command(mut_arg("limit", |limit| limit.short('n')))]
#[command(after_help = "Examples:
  wiretree show model.onnx
  wiretree show order.binpb --proto shop.proto --type shop.Order
  wiretree show train.tfrecord.gz --limit 3
  wiretree show mystery.bin        # no schema: field numbers and best guesses")]
pub struct Args {
    /// The files to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Print long bytes and lists of numbers whole
    #[arg(long)]
    full: bool,

    /// Print the values of fields that are marked debug_redact
    #[arg(long)]
    reveal: bool,

    /// If a file is damaged, print all of it that can be read
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    records: SelectionArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

const BYTES_SHOWN: usize = 32;
const NUMBERS_SHOWN: usize = 16;

pub fn run(args: Args) -> Result<Answer> {
    let schema = args.schema.resolve(&args.files)?;
    let mut sources = Sources::new(&args.files, &args.format, schema.clone(), &args.records, args.salvage);
    let mut out = Output::listing();
    let faint = out.palette().faint;

    let mut options = text::Options::new().print_unknown_fields(true).short_lists(true).readable_bytes(true);
    options = options.redact(!args.reveal).max_depth(args.format.max_depth.into());
    if !args.full {
        options = options.abbreviate_bytes(BYTES_SHOWN).abbreviate_lists(NUMBERS_SHOWN);
    }
    if !faint.is_plain() {
        options = options.highlight(highlight);
    }
    if let Some(schema) = &schema {
        options = options.pool(&schema.pool);
    }

    while let Some(source) = sources.advance()? {
        let options = options.clone().commenter(Comments::new(source.path()));
        let mut heading = (args.files.len() > 1).then(|| format!("# file {}", safe(source.name())));
        while let Some(message) = source.next().transpose()? {
            let marker = source.layout().is_stream().then(|| format!("{MARKER}{}", source.last_number()));
            for line in heading.take().into_iter().chain(marker) {
                writeln!(out, "{}", paint(faint, line))?;
            }
            text::to_writer_with(&message, &mut out, &options).map_err(printing_error)?;
        }
    }
    out.finish()?;
    Ok(Answer::Yes)
}

/// The palette's colours, in the form that the printer takes.
fn highlight(token: Token) -> (&'static str, &'static str) {
    let start = match token {
        Token::Name => "\x1b[1;34m",
        Token::String => "\x1b[32m",
        Token::Comment => "\x1b[2m",
        _ => "\x1b[36m",
    };
    (start, "\x1b[0m")
}
