use std::cell::RefCell;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use wiretree_jq::{Filter, Markup, Printer, Value};
use wiretree_records::Record;

use crate::commands::Answer;
use crate::commands::program::{self, Program};
use crate::filter::{self, Variables};
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{FormatArgs, Printed, SelectionArgs, Sources};
use crate::terminal::{is_control, safe_lines};

/// Run a jq filter on a message, or on each record of a stream
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree query -r '.graph.input[].name' model.onnx
  wiretree query '[.graph.node[].op_type] | group_by(.) | map({(.[0]): length}) | add' model.onnx
  wiretree query -c '.features.feature.label.int64_list.value' train.tfrecord
  wiretree query -n 'reduce inputs as $_ (0; . + 1)' train-*.tfrecord
  wiretree query --salvage '.graph.node | length' cut.onnx")]
pub struct Args {
    #[command(flatten)]
    program: Program,

    /// The files to read; - is standard input, and the default
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print strings without quotes
    #[arg(short, long)]
    raw_output: bool,

    /// As -r, and with no line feed after each output
    #[arg(short, long)]
    join_output: bool,

    /// Print each output on one line
    #[arg(short, long)]
    compact_output: bool,

    /// Print the keys of objects in order
    #[arg(short = 'S', long)]
    sort_keys: bool,

    /// Run the filter once, on an array of all records, which must fit in memory
    #[arg(short, long)]
    slurp: bool,

    /// Run the filter once, on null; `inputs` gives the records one by one
    #[arg(short, long, conflicts_with = "slurp")]
    null_input: bool,

    /// Exit with status 1 if the last output is false or null, or if there is none
    #[arg(short, long)]
    exit_status: bool,

    /// If a file is damaged, read all of it that can be read
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    records: SelectionArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(mut args: Args) -> Result<Answer> {
    let code = args.program.load(&mut args.files)?;
    if args.files.is_empty() {
        args.files.push("-".into());
    }
    let schema = args.schema.require(&args.files)?;
    let compile = || filter::compile(&code, &args.variables, &schema, &args.format);
    let filter = compile()?;
    let sources = Sources::new(&args.files, &args.format, Some(schema.clone()), &args.records, args.salvage);
    let records = RefCell::new(Records { filter: &filter, sources, failure: None });
    let rest = || std::iter::from_fn(|| records.borrow_mut().next());
    let next = || rest().next().transpose().map_err(anyhow::Error::msg);

    let mut out = if args.exit_status { Output::stdout() } else { Output::listing() };
    let style = Style::new(&args, &out);
    let mut last_was_true = false;
    let mut run = |input, out: &mut Output| {
        let flow = filter.run(input, rest(), |value| {
            records.borrow().ensure_whole()?;
            last_was_true = value.is_true();
            style.print(out, value)
        });
        let records = records.borrow();
        records.ensure_whole()?;
        match records.sources.current() {
            Some(source) if source.layout().is_stream() || args.files.len() > 1 => {
                flow.with_context(|| source.last_place())
            }
            _ => flow,
        }
    };

    let mut flow = ControlFlow::Continue(());
    if args.null_input {
        flow = run(Value::default(), &mut out)?;
    } else if args.slurp {
        flow = run(std::iter::from_fn(|| next().transpose()).collect::<Result<_>>()?, &mut out)?;
    } else {
        let may_share = !args.exit_status && filter.is_order_free();
        while flow.is_continue()
            && let Some(record) = next()?
        {
            flow = run(record, &mut out)?;
            if may_share
                && let Some(source) = records.borrow_mut().sources.current_mut().filter(|it| it.is_worth_sharing())
            {
                let file_name = program::file_name(source).map(str::to_owned);
                // Filters and their values belong to one thread, so each compiles its own.
                let hire = || worker(compile().expect("it has compiled before"), file_name.as_deref(), &style);
                source.share_out(&mut out, hire)?;
            }
        }
    }
    out.finish()?;
    Ok(Answer::from(flow.break_value().map_or(last_was_true || !args.exit_status, |status| status == 0)))
}

fn worker(filter: Filter, file_name: Option<&str>, style: &Style) -> impl FnMut(Record, &mut Printed) -> Result<()> {
    move |record, out| {
        filter.set_origin(file_name, record.number);
        filter.run_alone(filter.input(record.message), |value| style.print(out, value))
    }
}

struct Style {
    printer: Printer,
    raw: bool,
    is_terminal: bool,
    end: &'static [u8],
}

impl Style {
    fn new(args: &Args, out: &Output) -> Self {
        let markup = |style| Markup { before: format!("{style}"), after: format!("{style:#}") };
        let palette = out.palette();
        Self {
            printer: Printer {
                pretty: !args.compact_output,
                sort_keys: args.sort_keys,
                null: markup(palette.faint),
                number: markup(palette.number),
                string: markup(palette.string),
                key: markup(palette.name),
                escapes: Some(is_control),
            },
            raw: args.raw_output || args.join_output,
            is_terminal: out.is_terminal(),
            end: if args.join_output { b"" } else { b"\n" },
        }
    }

    fn print(&self, out: &mut impl Write, value: Value) -> Result<()> {
        match self.raw.then(|| value.to_raw_string()).flatten() {
            Some(text) if self.is_terminal => out.write_all(safe_lines(String::from_utf8_lossy(&text)).as_bytes()),
            Some(text) => out.write_all(&text),
            None => self.printer.write(out, &value),
        }?;
        Ok(out.write_all(self.end)?)
    }
}

/// The records of all files, in the form that jq's `inputs` takes. A file is opened when its turn comes.
struct Records<'a> {
    filter: &'a Filter,
    sources: Sources<'a>,
    failure: Option<String>,
}

impl Records<'_> {
    fn next(&mut self) -> Option<Result<Value, String>> {
        if self.failure.is_some() {
            return None;
        }
        let record = self.read().transpose()?;
        Some(record.map_err(|error| self.failure.insert(format!("{error:#}")).clone()))
    }

    /// A filter can catch a failure to read, and would then pass off a part of the input as the whole.
    fn ensure_whole(&self) -> Result<()> {
        self.failure.as_ref().map_or(Ok(()), |failure| bail!("{failure}"))
    }

    fn read(&mut self) -> Result<Option<Value>> {
        loop {
            if let Some(source) = self.sources.current_mut()
                && let Some(message) = source.next().transpose()?
            {
                self.filter.set_origin(program::file_name(source), source.last_number());
                return Ok(Some(self.filter.input(message)));
            }
            if self.sources.advance()?.is_none() {
                return Ok(None);
            }
        }
    }
}
