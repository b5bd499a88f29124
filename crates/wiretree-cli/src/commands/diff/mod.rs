mod align;
mod order;
mod tensor_line;
mod tensors;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use anstyle::Style;
use anyhow::{Result, ensure};
use wiretree::diff::{self, Change, ChangeKind};
use wiretree::reflect::DynamicMessage;
use wiretree_tensor::Tolerance;

use self::align::{Aligned, Pair};
use self::tensors::{Line, Tensors};
use crate::commands::Answer;
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Source};
use crate::terminal::{Palette, paint, size, warn};

/// List the fields in which two files differ, and exit with 1 if there are any
///
/// Tensors are compared by their elements, with the external data of ONNX models. If some of that
/// cannot be read and nothing else differs, the status is 2.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree diff model.onnx renamed.onnx
  wiretree diff model.onnx retrained.onnx --atol 1e-6 --rtol 1e-4
  wiretree diff order.binpb order.json --proto shop.proto --type shop.Order")]
pub struct Args {
    /// The file as it was; - is standard input
    #[arg(value_name = "A")]
    before: PathBuf,

    /// The file as it is, in any format
    #[arg(value_name = "B")]
    after: PathBuf,

    /// Print nothing; only the exit status tells
    #[arg(short, long)]
    quiet: bool,

    /// Take floats for equal that differ by at most this, plus what --rtol allows
    #[arg(long, value_name = "NUMBER", value_parser = parse_tolerance)]
    atol: Option<f64>,

    /// Take floats for equal that differ by at most this fraction of the one in A, plus what --atol allows
    #[arg(long, value_name = "NUMBER", value_parser = parse_tolerance)]
    rtol: Option<f64>,

    /// Print the values of fields that are marked debug_redact
    #[arg(long)]
    reveal: bool,

    /// Compare ONNX models without the weights that they keep in other files
    #[arg(long)]
    no_external_data: bool,

    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..f64::INFINITY).contains(number))
        .ok_or("expected a number from 0 up, like 1e-6")
}

impl Args {
    fn tolerance(&self) -> Option<Tolerance> {
        let (absolute, relative) = (self.atol.unwrap_or(0.0), self.rtol.unwrap_or(0.0));
        self.atol.or(self.rtol).map(|_| Tolerance { absolute, relative })
    }
}

pub fn run(args: Args) -> Result<Answer> {
    ensure!(
        args.before != Path::new("-") || args.after != Path::new("-"),
        "only one of the files can be standard input"
    );
    let schema = args.schema.require(&[&args.before, &args.after])?;
    let mut options =
        diff::Options::new().pool(&schema.pool).max_depth(args.format.max_depth.into()).redact(!args.reveal);
    if let Some(Tolerance { absolute, relative }) = args.tolerance() {
        options = options.tolerance(absolute, relative);
    }
    if schema.ty.full_name() == "tensorflow.SavedModel" {
        warn_of_variables(&args);
    }
    let mut tensors = Tensors::new(&args);
    let before = Source::open(&args.before, &args.format, Some(schema.clone()))?;
    let after = Source::open(&args.after, &args.format, Some(schema))?;
    let is_stream = before.layout().is_stream() || after.layout().is_stream();

    let mut pairs = Aligned::new(before, after, &options);
    let mut report = Report { out: Output::stdout(), is_quiet: args.quiet, has_lines: false };
    let palette = report.out.palette();
    let bytes = |message: &DynamicMessage| size(message.serialized_size() as u64);
    while !report.is_settled()
        && let Some(pair) = pairs.next_pair()?
    {
        match pair {
            Pair::Removed(index, message) => {
                report.line(None, palette.bad, format_args!("record {index}: removed ({})", bytes(&message)))?;
            }
            Pair::Added(index, message) => {
                report.line(None, palette.good, format_args!("record {index}: added ({})", bytes(&message)))?;
            }
            Pair::Both(index, mut before, after) => {
                let record = is_stream.then_some(index);
                if let Some((path, reordered)) = order::reordered(&before, &after) {
                    report.line(record, palette.warning, format_args!("~ {path}: in another order"))?;
                    before = reordered;
                }
                let changes = diff::between_with(&before, &after, &options)?;
                // Without a tolerance, no look at the elements could make changed data equal.
                let lines = if args.quiet && args.tolerance().is_none() && !changes.is_empty() {
                    changes.into_iter().map(Line::Field).collect()
                } else {
                    tensors.lines([&before, &after], changes)?
                };
                for line in lines {
                    match line {
                        Line::Field(change) => report.line(record, style_of(&change, palette), change)?,
                        Line::Tensor(tensor) => report.line(record, palette.warning, tensor)?,
                    }
                }
            }
        }
    }
    report.out.finish()?;
    match tensors.finish() {
        // The files differ whatever that data holds.
        Err(unread) if report.has_lines => warn(unread),
        result => result?,
    }
    Ok((!report.has_lines).into())
}

/// Two SavedModels can be equal and still have other weights.
fn warn_of_variables(args: &Args) {
    let [before, after] = [&args.before, &args.after].map(|file| file.with_file_name("variables"));
    if before.is_dir() && after.is_dir() && !same_file::is_same_file(&before, &after).unwrap_or(false) {
        let (before, after) = (before.display(), after.display());
        warn(format_args!(
            "the values of variables are not compared: they are in the checkpoints {before} and {after}"
        ));
    }
}

fn style_of(change: &Change, palette: Palette) -> Style {
    match change.kind() {
        ChangeKind::Added => palette.good,
        ChangeKind::Removed => palette.bad,
        _ => palette.warning,
    }
}

struct Report {
    out: Output,
    is_quiet: bool,
    has_lines: bool,
}

impl Report {
    fn line(&mut self, record: Option<u64>, style: Style, text: impl Display) -> Result<()> {
        self.has_lines = true;
        if !self.is_settled() {
            let record = record.map(|index| format!("record {index}: ")).unwrap_or_default();
            writeln!(self.out, "{record}{}", paint(style, text))?;
        }
        Ok(())
    }

    /// Whether the answer is known and nobody reads more.
    fn is_settled(&self) -> bool {
        self.has_lines && (self.is_quiet || self.out.is_closed())
    }
}
