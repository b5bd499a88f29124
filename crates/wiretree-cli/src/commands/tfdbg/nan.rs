use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wiretree_tensorflow::DataType;
use wiretree_tensorflow::dump::{Dump, Finding, Frame, Report, Summary};

use crate::commands::Answer;
use crate::output::Output;
use crate::table::{Align, Table};
use crate::terminal::{count, paint, safe, warn};

/// Find the operations that first produced NaN or infinity, and the lines that wrote them
///
/// Exits with 1 if there are any, and with 2 if the dump cannot tell. Record the dump by starting the program with
/// tf.debugging.experimental.enable_dump_debug_info(DIR, tensor_debug_mode="FULL_HEALTH", circular_buffer_size=-1)
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree tfdbg nan /tmp/tfdbg2_logdir
  wiretree tfdbg nan /tmp/tfdbg2_logdir --limit 1 --all-frames")]
pub struct Args {
    /// The dump's folder, or one of its files
    dump: PathBuf,

    /// Show at most N operations [default: 5, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Show the frames of TensorFlow, Keras and Python itself too
    #[arg(long)]
    all_frames: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let (dump, _watched) = super::open_dump(&args.dump)?;
    let report = dump.find_non_finite()?;
    let is_whole = report.damage.is_empty() && !report.may_have_wrapped;
    let name = args.dump.display();
    ensure!(
        report.checked > 0 || !is_whole,
        "{name} holds no floating-point tensor; did op_regex or tensor_dtypes exclude all?"
    );
    let limit = args.limit.unwrap_or(if args.json { usize::MAX } else { 5 });
    let shown = &report.findings[..limit.min(report.findings.len())];

    let mut out = Output::stdout();
    if args.json {
        out.json_line(&json!({
            "checked": report.checked,
            "non_finite": report.non_finite,
            "may_have_wrapped": report.may_have_wrapped,
            "findings": Value::from_iter(shown.iter().map(|finding| finding_json(&dump, finding, args.all_frames))),
        }))?;
    } else {
        for finding in shown {
            print_finding(&mut out, &dump, finding)?;
            print_stack(&mut out, &finding.stack, args.all_frames)?;
        }
        print_totals(&mut out, &report, shown.len(), is_whole)?;
    }
    out.finish()?;

    if report.may_have_wrapped {
        warn("TensorFlow's circular buffer has dropped operations; record with circular_buffer_size=-1");
    }
    dump.damage().iter().chain(&report.damage).for_each(warn);
    ensure!(!report.findings.is_empty() || is_whole, "part of the dump could not be checked");
    Ok(report.findings.is_empty().into())
}

fn print_finding(out: &mut Output, dump: &Dump, finding: &Finding) -> Result<()> {
    let palette = out.palette();
    let op_type = if finding.op_type.is_empty() { "An operation" } else { &finding.op_type };
    let verb = if finding.handed_on { "handed on" } else { "produced" };
    let place = match (&finding.op_name, graph_name(dump, finding)) {
        (Some(op), Some(graph)) => format!("as {op} in the graph {graph}"),
        (Some(op), None) => format!("as {op} in a graph"),
        (None, _) => "eagerly".to_owned(),
    };
    let times = if finding.count > 1 { format!(", {} times", finding.count) } else { String::new() };
    let (op_type, values) = (paint(palette.heading, safe(op_type)), paint(palette.bad, bad_values(&finding.output)));
    writeln!(out, "{op_type} {verb} {values}, running {}{times}", safe(place))?;

    let mut table = Table::new([Align::Left; 2]);
    let mut first = 0;
    // A function takes each variable that it uses as an input, and those are never recorded.
    for inputs in finding.inputs.chunk_by(|a, b| a.is_none() && b.is_none()) {
        let last = first + inputs.len() - 1;
        let label = if first == last { format!("  input {first}") } else { format!("  inputs {first}-{last}") };
        let unknown = || paint(palette.faint, "not recorded").to_string();
        table.row([label, inputs[0].as_ref().map_or_else(unknown, Summary::to_string)]);
        first = last + 1;
    }
    let slot = finding.slot.map_or("?".to_owned(), |slot| slot.to_string());
    Ok(table.row([format!("  output {slot}"), finding.output.to_string()]).write(out)?)
}

fn print_stack(out: &mut Output, stack: &[Frame], all_frames: bool) -> Result<()> {
    let palette = out.palette();
    let guilty = stack.iter().rfind(|frame| !frame.is_internal());
    // With no frame of the user's, folding would leave nothing to go on.
    let is_folded = |frame: &Frame| frame.is_internal() && !all_frames && guilty.is_some();
    for frames in stack.chunk_by(|a, b| is_folded(a) && is_folded(b)) {
        let frame = &frames[0];
        if is_folded(frame) {
            let folded = format!("... {}", count(frames.len() as u64, "internal frame"));
            writeln!(out, "  {}", paint(palette.faint, folded))?;
            continue;
        }
        let place = format!("{}:{}", safe(frame.source().path()), frame.line());
        writeln!(out, "  {} in {}", paint(palette.name, place), safe(frame.function()))?;
        match frame.code().map(|code| safe(code.trim())) {
            Some(code) if guilty.is_some_and(|guilty| std::ptr::eq(guilty, frame)) => {
                writeln!(out, "    {}", paint(palette.bad, format_args!("> {code}")))?;
            }
            Some(code) => writeln!(out, "      {code}")?,
            None => {}
        }
    }
    Ok(writeln!(out)?)
}

fn print_totals(out: &mut Output, report: &Report, shown: usize, is_whole: bool) -> Result<()> {
    let (checked, found) = (count(report.checked, "tensor"), report.findings.len());
    if found == 0 {
        let verdict =
            if is_whole { "all finite" } else { "none of those held NaN or infinity, but others are missing" };
        return Ok(writeln!(out, "Checked {checked}: {verdict}.")?);
    }
    let more = if shown < found { format!("; --limit {found} shows all") } else { String::new() };
    let origins = count(found as u64, "operation");
    Ok(writeln!(out, "{} of {checked} held NaN or infinity, which arose in {origins}{more}.", report.non_finite)?)
}

fn graph_name<'a>(dump: &'a Dump, finding: &Finding) -> Option<&'a str> {
    Some(dump.graph(finding.graph_id.as_ref()?)?.name()).filter(|name| !name.is_empty())
}

fn bad_values(output: &Summary) -> String {
    let Some(counts) = output.non_finite else { return "NaN or infinity".to_owned() };
    let kinds = [(counts.nan, "NaN"), (counts.negative_infinity, "-inf"), (counts.positive_infinity, "+inf")];
    kinds.iter().filter(|(count, _)| *count > 0).map(|(_, kind)| *kind).collect::<Vec<_>>().join(" and ")
}

fn finding_json(dump: &Dump, finding: &Finding, all_frames: bool) -> Value {
    let frames = finding.stack.iter().filter(|frame| all_frames || !frame.is_internal()).map(|frame| {
        json!({ "path": frame.source().path(), "line": frame.line(), "function": frame.function(), "code": frame.code() })
    });
    json!({
        "op_type": finding.op_type,
        "op_name": finding.op_name,
        "graph": graph_name(dump, finding),
        "slot": finding.slot,
        "output": summary_json(&finding.output),
        "inputs": Value::from_iter(finding.inputs.iter().map(|input| input.as_ref().map(summary_json))),
        "handed_on": finding.handed_on,
        "wall_time": finding.wall_time,
        "count": finding.count,
        "stack": Value::from_iter(frames),
    })
}

fn summary_json(summary: &Summary) -> Value {
    let (bad, signs) = (summary.non_finite, summary.signs);
    json!({
        "dtype": summary.dtype.map(DataType::python_name),
        "rank": summary.rank,
        "shape": summary.shape,
        "size": summary.size,
        "finite": summary.finite,
        "nan": bad.map(|bad| bad.nan),
        "negative_infinity": bad.map(|bad| bad.negative_infinity),
        "positive_infinity": bad.map(|bad| bad.positive_infinity),
        "negative": signs.map(|signs| signs.negative),
        "zero": signs.map(|signs| signs.zero),
        "positive": signs.map(|signs| signs.positive),
    })
}
