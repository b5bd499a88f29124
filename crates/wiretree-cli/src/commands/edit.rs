use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgGroup;
use wiretree::Builder;
use wiretree::reflect::DynamicMessage;
use wiretree_jq::{Edited, Filter};
use wiretree_records::Selection;

use crate::commands::Answer;
use crate::commands::program::{self, Program};
use crate::filter::{self, Variables};
use crate::format::Framing;
use crate::output::{self, Output};
use crate::protected;
use crate::schema::{Schema, SchemaArgs};
use crate::source::{FormatArgs, Partial, SelectionArgs, Source};
use crate::target::{Loss, Purpose, Target, TargetArgs};

/// Change a message with a jq filter; what it does not touch keeps its bytes
///
/// The filter gives the changed message. In a stream it may give none, or several.
#[derive(clap::Args)]
#[command(group = ArgGroup::new("destination").args(["output", "in_place"]).required(true))]
#[command(after_help = "Examples:
  wiretree edit '.doc_string = \"tuned\"' model.onnx --in-place
  wiretree edit 'del(.graph.node[].doc_string)' model.onnx -o small.onnx
  wiretree edit 'select(.features.feature | has(\"label\"))' all.tfrecord -o labelled.tfrecord")]
pub struct Args {
    #[command(flatten)]
    program: Program,

    /// The file to read, or with --in-place any number; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Replace each FILE, once all results are written
    #[arg(short, long, conflicts_with_all = ["to", "to_framing"])]
    in_place: bool,

    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    records: SelectionArgs,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(mut args: Args) -> Result<Answer> {
    let code = args.program.load(&mut args.files)?;
    let mut selection = args.records.selection();
    let schemas = args.schema.load()?;
    let mut edit = |file: &Path, output| {
        let schema = schemas.require(&[file])?;
        edit_file(&args, &code, schema, file, output, &mut selection)
    };
    match &args.files[..] {
        [] => bail!("name the file to edit; - is standard input"),
        [file] if !args.in_place => edit(file, args.target.output.as_deref())?.finish()?,
        _ if !args.in_place => bail!("-o takes one input; edit several with --in-place, or join them with `convert`"),
        files => {
            if let Some(file) = protected::first_repeated(files) {
                bail!("{} is given twice", file.display());
            }
            output::allow_many_files();
            let mut outputs = Vec::new();
            for file in files {
                outputs.extend(edit(file, Some(file))?.close()?);
            }
            Output::finish_together(outputs)?;
        }
    }
    Ok(Answer::Yes)
}

/// Writes all of the result, and leaves it to be finished.
fn edit_file(
    args: &Args,
    code: &str,
    schema: Schema,
    file: &Path,
    output: Option<&Path>,
    selection: &mut Selection,
) -> Result<Target> {
    let filter = filter::compile(code, &args.variables, &schema, &args.format)?;
    // The filter may be there to supply what is missing, so it is the result that is checked.
    let mut source = Source::open(file, &args.format, Some(schema))?.partial(Partial::Allow);
    ensure!(!args.in_place || output::would_replace(file, file), "--in-place needs a regular file; use -o");
    ensure!(
        args.target.table_format(output, &source).is_none() && !(args.in_place && source.table().is_some()),
        "`edit` does not write tables; write records, as with -o edited.binpb, and `convert` those"
    );
    let mut target = Target::create(output, &args.target, &mut source, &args.format, Purpose::Edit)?;
    let filter = filter.traced(target.keeps_text());

    // The selection is made here and not by the source, since the target must see all records: to know what a replaced
    // file would lose, and to close an array.
    let reads_to_end = target.replaces_input() || source.layout().framing == Framing::Array;
    let (mut read, mut kept) = (0, 0);
    while (reads_to_end || !selection.is_complete())
        && let Some(message) = source.next().transpose()?
    {
        target.follow(&mut source)?;
        target.note_original(&message)?;
        if selection.admits_next() {
            read += 1;
            let outputs = edit_record(args, &filter, message, &source, &mut target);
            kept += u64::from(outputs.with_context(|| source.last_place())? > 0);
        } else {
            target.lose(Loss::UNSELECTED).with_context(|| source.name().to_owned())?;
        }
    }
    if !source.layout().is_stream() {
        ensure!(read > 0, "{}: its one message is not selected, so nothing was written", source.name());
        ensure!(kept > 0, "the filter gave no message, so nothing was written");
    }
    if kept < read {
        target.lose(Loss::Records { kept, read }).with_context(|| source.name().to_owned())?;
    }
    target.end_source(&source).map(|()| target)
}

/// Gives the number of messages that the filter made of this one.
fn edit_record(
    args: &Args,
    filter: &Filter,
    message: DynamicMessage,
    source: &Source,
    target: &mut Target,
) -> Result<u64> {
    let (mut outputs, is_stream) = (0, source.layout().is_stream());
    filter.set_origin(program::file_name(source), source.last_number());
    filter.edit(message, |Edited { message: edited, lost_unknown_fields, provenance, .. }| {
        outputs += 1;
        ensure!(is_stream || outputs == 1, "the filter gave more than one message; join changes with `|`, not `,`");
        if !args.target.allow_partial && !edited.is_initialized() {
            edited.to_builder().try_build().context("without --allow-partial, the result cannot be written")?;
        }
        if let Some(path) = lost_unknown_fields {
            target.lose(Loss::Rebuilt { place: source.last_place(), path })?;
        }
        target.write_edited(&edited, &provenance)
    })?;
    Ok(outputs)
}
