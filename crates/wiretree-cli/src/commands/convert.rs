use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wiretree_arrow::files::TableFormat;
use wiretree_arrow::{Features, Mapping};
use wiretree_records::Selection;

use crate::commands::Answer;
use crate::schema::{NO_SCHEMA, Schema, SchemaArgs};
use crate::source::{FormatArgs, Partial, SelectionArgs, Sources, mapping_damage};
use crate::target::{Loss, Purpose, TableArgs, TableFiles, Target, TargetArgs};
use crate::terminal;

/// Convert between formats, framings and compressions, and to and from tables; join and split files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree convert model.onnx --to json -o model.json
  wiretree convert model.json --type onnx.ModelProto --to binary -o model.onnx
  wiretree convert train.tfrecord -o train.jsonl
  wiretree convert train.tfrecord-* --limit 100 -o first.tfrecord
  wiretree convert all.jsonl --shards 8 -o train.tfrecord.gz
  wiretree convert train.tfrecord-* -o train.parquet
  wiretree convert events.parquet --columns id,geo.country -o events.csv
  wiretree convert body.bin --framing grpc --to-framing delimited -o replies.bin")]
pub struct Args {
    /// The files to read, whose records are joined; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Deal the records out to N files, named like OUT-00000-of-00004
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u32).range(1..100_000))]
    shards: Option<u32>,

    /// If a file is damaged, convert all of it that can be read
    #[arg(long)]
    salvage: bool,

    #[command(flatten)]
    records: SelectionArgs,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Args {
    fn partial(&self) -> Partial {
        if self.target.allow_partial { Partial::Allow } else { Partial::Refuse }
    }
}

pub fn run(args: Args) -> Result<Answer> {
    let TargetArgs { output, to, to_framing, canonical, .. } = &args.target;
    ensure!(
        to.is_some() || output.is_some() || to_framing.is_some() || *canonical,
        "say what to convert to, with --to binary, --to json or --to text"
    );
    let schema = args.schema.load()?.resolve_with_output(&args.files, output.as_deref())?;
    let mut sources = Sources::new(&args.files, &args.format, schema, &args.records, args.salvage);
    let first = sources.advance()?.expect("there is an input");
    first.ensure_opened()?;
    if let Some(format) = args.target.table_format(output.as_deref(), first) {
        return write_table(&args, format, sources).map(|()| Answer::Yes);
    }
    args.table.ensure_unused()?;
    let purpose = Purpose::Convert { joins: args.files.len() > 1, shards: args.shards };
    let mut target = Target::create(output.as_deref(), &args.target, first, &args.format, purpose)?;
    if args.records.selection() != Selection::all() {
        target.lose(Loss::UNSELECTED).with_context(|| first.name().to_owned())?;
    }

    while let Some(source) = sources.current_mut() {
        source.set_partial(args.partial());
        while let Some(message) = source.next().transpose()? {
            target.follow(source)?;
            target.write(&message).with_context(|| source.last_place())?;
        }
        target.end_source(source)?;
        if let Some(next) = sources.advance()? {
            target.begin_source(next);
        }
    }
    target.finish()?;
    Ok(Answer::Yes)
}

/// The first of the `sources` is open.
fn write_table(args: &Args, format: TableFormat, mut sources: Sources) -> Result<()> {
    sources.expect_records()?;
    let first = sources.current().expect("there is an input");
    let schema = first.schema().context(NO_SCHEMA)?;
    let files = TableFiles::open(format, &args.target, first, args.files.len() > 1, args.shards)?;
    let mut options = args.table.options(&args.target, first);
    if Features::applies_to(&schema.ty) && !args.table.nested_examples {
        options.features = Some(terminal::without_warnings(|| find_features(args, schema))?);
    }
    let mapping = Mapping::new(&schema.ty, &options).map_err(mapping_damage)?;
    let mut target = files.begin(&mapping)?;

    while let Some(source) = sources.current_mut() {
        let held = source.table().and_then(|table| table.options.as_ref()).map_or(&[][..], |it| &it.columns);
        ensure!(
            !args.table.columns.is_empty() || held == options.columns,
            "{} has other columns than the first input; say which to write with --columns",
            source.name()
        );
        ensure_holds(held, &mapping).with_context(|| source.name().to_owned())?;
        // A table of some columns may well lack the required ones.
        source.set_partial(if held.is_empty() { args.partial() } else { Partial::Allow });
        target.copy(source)?;
        sources.advance()?;
    }
    target.finish()
}

/// Fails if an input that was written with only the columns `held` lacks some that are `wanted`. They would be zeros.
fn ensure_holds(held: &[String], wanted: &Mapping) -> Result<()> {
    let mut options = wanted.options().clone();
    if !held.is_empty() && held != options.columns {
        options.columns = held.to_vec();
        let held_mapping = Mapping::new(wanted.message_type(), &options).map_err(mapping_damage)?;
        ensure!(held_mapping.covers(wanted.schema()), "it was written with only the columns {}", held.join(","));
    }
    Ok(())
}

/// A table's columns are fixed before its first row, and a feature may first appear in the last record.
fn find_features(args: &Args, schema: &Schema) -> Result<Features> {
    ensure!(
        !args.files.iter().any(|file| file == Path::new("-") || (file.exists() && !file.is_file())),
        "examples are read twice, to find all features, and a pipe cannot be; save it to a file, or say --nested-examples"
    );
    let mut features = Features::default();
    let mut sources = Sources::new(&args.files, &args.format, Some(schema.clone()), &args.records, args.salvage);
    while let Some(source) = sources.advance()? {
        source.set_partial(args.partial());
        source.scan(&mut features)?;
    }
    Ok(features)
}
