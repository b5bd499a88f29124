mod elements;
mod external;
mod fields;
mod tally;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use self::elements::Element;
use self::tally::{Row, Tally};
use crate::commands::Answer;
use crate::model;
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, SelectionArgs, Sources};
use crate::table::{Align, Table};
use crate::terminal::{count, paint, safe, size, warn};

/// Show which fields take the space
///
/// The external data of an ONNX model counts as part of its tensors.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree size model.onnx
  wiretree size train.tfrecord --depth 3 --top 50")]
pub struct Args {
    /// The files to read, which are measured together; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// List this many paths and elements; 0 lists all [default: 20, or all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Leave out paths of more than N steps
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Print JSON, with exact sizes
    #[arg(long)]
    json: bool,

    /// Also list the keys, parts and names that are in fields marked debug_redact
    #[arg(long)]
    reveal: bool,

    /// If a file is damaged, measure all of it that can be read
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    records: SelectionArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

/// An element is listed by itself if it is this part of the whole, or more.
const LARGE_PART: u64 = 50;
const USUAL_TOP: usize = 20;
const BAR_WIDTH: u128 = 20;

struct Report {
    bytes: u64,
    /// The part of `bytes` that lies in other files.
    external_bytes: u64,
    /// `None` for a lone message.
    records: Option<u64>,
    rows: Vec<Row>,
    rows_left_out: usize,
    /// The most steps of a path, where there was no room for longer ones.
    cut_at: Option<usize>,
    elements: Vec<Element>,
}

pub fn run(args: Args) -> Result<Answer> {
    let report = measure(&args)?;
    let mut out = Output::stdout();
    if args.json { out.json_line(&report.to_json()) } else { report.write(&mut out) }?;
    out.finish()?;
    Ok(Answer::Yes)
}

fn measure(args: &Args) -> Result<Report> {
    let schema = args.schema.resolve(&args.files)?;
    let ty = schema.as_ref().map(|schema| schema.ty.clone());
    let mut sources = Sources::new(&args.files, &args.format, schema, &args.records, args.salvage);
    let (mut is_stream, mut records) = (args.files.len() > 1, 0);

    let mut tally = Tally::new(ty.clone(), args.depth.unwrap_or(usize::MAX), !args.reveal);
    let (mut own_bytes, mut external_bytes, mut elements) = (0u64, 0u64, Vec::new());
    while let Some(source) = sources.advance()? {
        is_stream |= source.layout().is_stream();
        let (folder, mut problem) = (model::folder(source.path()).to_owned(), None);
        for message in &mut *source {
            let message = message?;
            let external = model::of(&message).map(|model| external::measure(&model, &folder));
            let (message, external) = (message.to_bytes(), external.unwrap_or_default());
            own_bytes += message.len() as u64;
            tally.add(&message);
            for (path, bytes) in &external.tensors {
                external_bytes = external_bytes.saturating_add(*bytes);
                tally.add_external(path, *bytes);
            }
            if let Some(ty) = ty.as_ref().filter(|_| !is_stream) {
                let least = own_bytes.saturating_add(external_bytes).div_ceil(LARGE_PART);
                elements = elements::largest(&message, ty, &external.tensors, least, !args.reveal);
            }
            problem = problem.or(external.problem);
        }
        if let Some(problem) = problem {
            warn(format_args!("{}: {problem}; it is counted as the model states it", source.name()));
        }
        records += source.records();
    }

    let cut_at = tally.cut_at();
    let mut rows = tally.into_rows();
    let top =
        Some(args.top.unwrap_or(if args.json { 0 } else { USUAL_TOP })).filter(|top| *top > 0).unwrap_or(usize::MAX);
    let rows_left_out = rows.len().saturating_sub(top);
    rows.truncate(top);
    elements.truncate(top);
    let (bytes, records) = (own_bytes.saturating_add(external_bytes), is_stream.then_some(records));
    Ok(Report { bytes, external_bytes, records, rows, rows_left_out, cut_at, elements })
}

impl Report {
    fn write(&self, out: &mut Output) -> std::io::Result<()> {
        let palette = out.palette();
        let table = |headings: [&str; 5]| {
            let mut table = Table::new([Align::Right, Align::Right, Align::Left, Align::Right, Align::Left]);
            table.row(headings.map(|heading| paint(palette.heading, heading)));
            table
        };
        let cells = |bytes: u64, count: String, label: String| {
            let share = format!("{:.1}%", bytes as f64 * 100.0 / self.bytes.max(1) as f64);
            [size(bytes), share, paint(palette.number, bar(bytes, self.bytes)).to_string(), count, label]
        };

        let mut paths = table(["size", "share", "", "count", "path"]);
        let whole = if self.records.is_some() { "the records, without framing" } else { "the message" };
        let whole = match self.external_bytes {
            0 => format!("({whole})"),
            bytes => format!("({whole}, with {} of external data)", size(bytes)),
        };
        paths.row(cells(self.bytes, self.records.unwrap_or(1).to_string(), whole));
        for row in &self.rows {
            paths.row(cells(row.bytes, row.count.to_string(), safe(&row.path)));
        }
        paths.write(out)?;
        if self.rows_left_out > 0 {
            let more = count(self.rows_left_out as u64, "smaller path");
            writeln!(out, "{}", paint(palette.faint, format_args!("and {more}; --top 0 lists all")))?;
        }
        if let Some(steps) = self.cut_at {
            let note = format_args!("there are too many paths to list those of more than {steps} steps");
            writeln!(out, "{}", paint(palette.faint, note))?;
        }
        if self.elements.is_empty() {
            return Ok(());
        }

        let mut elements = table(["size", "share", "", "", "largest elements"]);
        for Element { path, name, bytes } in &self.elements {
            let name = name.as_ref().map(|name| format!("  {}", paint(palette.string, safe(name)))).unwrap_or_default();
            elements.row(cells(*bytes, String::new(), safe(path) + &name));
        }
        writeln!(out)?;
        elements.write(out)
    }

    fn to_json(&self) -> serde_json::Value {
        let paths = self.rows.iter().map(|row| json!({"path": row.path, "bytes": row.bytes, "count": row.count}));
        let elements = self
            .elements
            .iter()
            .map(|element| json!({"path": element.path.as_str(), "name": element.name, "bytes": element.bytes}));
        let mut report = json!({
            "bytes": self.bytes,
            "records": self.records.unwrap_or(1),
            "elements": elements.collect::<Vec<_>>(),
        });
        // `json!` would copy this, the largest part.
        report["paths"] = paths.collect();
        if self.external_bytes > 0 {
            report["external_bytes"] = self.external_bytes.into();
        }
        if let Some(steps) = self.cut_at {
            report["cut_at_depth"] = steps.into();
        }
        report
    }
}

/// A bar to the nearest eighth of a character.
fn bar(part: u64, whole: u64) -> String {
    let (part, whole) = (u128::from(part), u128::from(whole));
    let eighths = (part * BAR_WIDTH * 8 + whole / 2).checked_div(whole).unwrap_or(0) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
