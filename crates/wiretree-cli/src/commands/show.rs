use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use wiretree::text::{self, Token};

use crate::commands::Answer;
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Source, TEXT_RECORD};
use crate::target::printing_error;
use crate::tensor::Comments;
use crate::terminal::paint;

/// Print a message as a readable tree
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree show model.onnx
  wiretree show order.binpb --proto shop.proto --type shop.Order
  wiretree show train.tfrecord.gz --limit 3
  wiretree show mystery.bin        # no schema: field numbers and best guesses")]
pub struct Args {
    /// The file to read; - is standard input
    file: PathBuf,

    /// Print long bytes and lists of numbers whole
    #[arg(long)]
    full: bool,

    /// Print the values of fields that are marked debug_redact
    #[arg(long)]
    reveal: bool,

    /// Stop after this many records
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,

    /// If the file is damaged, print what comes before the damage
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

const BYTES_SHOWN: usize = 32;
const NUMBERS_SHOWN: usize = 16;

pub fn run(args: Args) -> Result<Answer> {
    let schema = args.schema.resolve(&[&args.file])?;
    let source = Source::open(&args.file, &args.format, schema.clone())?.salvage(args.salvage);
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

    options = options.commenter(Comments::new(&args.file));

    let is_stream = source.layout().is_stream();
    for (index, message) in source.take(args.limit.unwrap_or(usize::MAX)).enumerate() {
        let message = message?;
        if is_stream {
            writeln!(out, "{}", paint(faint, format_args!("{TEXT_RECORD}{index}")))?;
        }
        text::to_writer_with(&message, &mut out, &options).map_err(printing_error)?;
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
