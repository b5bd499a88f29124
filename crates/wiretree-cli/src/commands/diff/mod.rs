mod align;
mod external;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use anstyle::Style;
use anyhow::{Result, ensure};
use wiretree::diff::{self, ChangeKind};
use wiretree::reflect::DynamicMessage;

use self::align::{Aligned, Pair};
use self::external::Weights;
use crate::commands::Answer;
use crate::model;
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Source};
use crate::terminal::{paint, size, warn};

/// List the fields in which two files differ, and exit with 1 if there are any
///
/// The external data of ONNX models is compared too. If some cannot be read and nothing else differs, the status is 2.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree diff model.onnx renamed.onnx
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

pub fn run(args: Args) -> Result<Answer> {
    ensure!(
        args.before != Path::new("-") || args.after != Path::new("-"),
        "only one of the files can be standard input"
    );
    let schema = args.schema.require(&[&args.before, &args.after])?;
    let options = diff::Options::new().pool(&schema.pool).max_depth(args.format.max_depth.into()).redact(!args.reveal);
    let has_weights = model::is_model(&schema.ty) && !args.no_external_data;
    let mut weights = has_weights.then(|| Weights::new([&args.before, &args.after]));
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
            Pair::Both(index, before, after) => {
                let record = is_stream.then_some(index);
                let mut changes = diff::between_with(&before, &after, &options)?;
                let in_weights = match &mut weights {
                    Some(weights) if !args.quiet || changes.is_empty() => {
                        weights.compare([&before, &after], &mut changes)?
                    }
                    _ => Vec::new(),
                };
                for change in changes {
                    let style = match change.kind() {
                        ChangeKind::Added => palette.good,
                        ChangeKind::Removed => palette.bad,
                        _ => palette.warning,
                    };
                    report.line(record, style, change)?;
                }
                in_weights.iter().try_for_each(|difference| report.line(record, palette.warning, difference))?;
            }
        }
    }
    report.out.finish()?;
    match weights.map_or(Ok(()), Weights::finish) {
        // The files differ whatever that data holds.
        Err(unread) if report.has_lines => warn(unread),
        result => result?,
    }
    Ok((!report.has_lines).into())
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
