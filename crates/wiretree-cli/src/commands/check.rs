use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use wiretree::reflect::DynamicMessage;
use wiretree_onnx::{ExternalDataError, ModelProto};
use wiretree_records::ErrorKind;

use crate::commands::Answer;
use crate::model;
use crate::output::Output;
use crate::schema::SchemaArgs;
use crate::source::{Damage, FormatArgs, Partial, Printed, Source};
use crate::tensor::misfit;
use crate::terminal::{self, count, paint, safe};

/// Say whether files are whole and, if not, where and why
///
/// A tensor's data must suit its shape. An ONNX model must have a graph and all of its external data.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree check model.onnx
  wiretree check --json train-*.tfrecord
  wiretree check orders.bin --framing delimited --proto shop.proto --type shop.Order")]
pub struct Args {
    /// The files to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,

    /// Accept messages that lack required fields
    #[arg(long)]
    allow_partial: bool,

    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Result<Answer> {
    let schemas = args.schema.load()?;
    let partial = if args.allow_partial { Partial::Allow } else { Partial::Refuse };
    let mut out = Output::stdout();
    let (mut all_whole, mut all_read) = (true, true);
    for file in &args.files {
        let verdict = || {
            let mut source = Source::open(file, &args.format, schemas.resolve(&[file])?)?.partial(partial);
            match examine(&mut source, model::folder(file)).err() {
                Some(damage) if damage.is_io() => Err(damage).with_context(|| source.name().to_owned()),
                damage => Ok((source, damage)),
            }
        };
        let Ok((source, damage)) = verdict().inspect_err(terminal::report) else {
            all_read = false;
            continue;
        };
        all_whole &= damage.is_none();
        let report = if args.json { report_json } else { report };
        report(&mut out, &source, damage.as_ref())?;
        out.flush()?;
    }
    Ok(if all_read { all_whole.into() } else { Answer::Trouble })
}

fn examine(source: &mut Source, folder: &Path) -> Result<(), Damage> {
    let first = source.read()?;
    if let Some(doubt) = source.doubt(first.as_ref()) {
        return Err(Damage::invalid(doubt));
    }
    if source.schema().is_some_and(|schema| misfit::can_be_in(&schema.ty) || model::is_model(&schema.ty)) {
        let mut next = first;
        while let Some(message) = next {
            let record = source.layout().is_stream().then(|| source.last_number());
            let verdict = model::of(&message).map_or(Ok(()), |model| examine_model(&model, folder));
            verdict.and_then(|()| examine_tensors(&message)).map_err(|damage| damage.in_record(record))?;
            next = source.read()?;
        }
    }
    while source.read()?.is_some() {
        let shared = source.share_out(&mut std::io::sink(), || |_, _: &mut Printed| Ok(()));
        shared.map_err(|error| Damage::new(ErrorKind::Io(std::io::Error::other(error))))?;
    }
    Ok(())
}

fn examine_model(model: &ModelProto, folder: &Path) -> Result<(), Damage> {
    if !model.has_graph() {
        return Err(Damage::invalid("the model has no graph"));
    }
    for (path, external) in model.external_tensors() {
        let opened = external.check(folder).and_then(|extent| extent.open().map_err(ExternalDataError::Io));
        opened.map_err(|error| model::damage(&path, external, &error))?;
    }
    Ok(())
}

fn examine_tensors(message: &DynamicMessage) -> Result<(), Damage> {
    misfit::first_in(message).map_or(Ok(()), |(path, error)| Err(Damage::invalid(error).in_field(path)))
}

fn report(out: &mut Output, source: &Source, damage: Option<&Damage>) -> Result<()> {
    let (name, palette) = (safe(source.name()), out.palette());
    if let Some(damage) = damage {
        return Ok(writeln!(out, "{name}: {}", paint(palette.bad, safe(damage)))?);
    }
    let ty = source
        .schema()
        .map_or("an unknown type, so only the outermost fields were checked", |schema| schema.ty.full_name());
    let amount = count(source.records(), if source.layout().is_stream() { "record" } else { "message" });
    Ok(writeln!(out, "{name}: {}, {amount} of {}", paint(palette.good, "ok"), safe(ty))?)
}

fn report_json(out: &mut Output, source: &Source, damage: Option<&Damage>) -> Result<()> {
    let damage = damage.map(|damage| {
        let place = damage.place();
        json!({
            "record": place.record,
            "offset": place.offset,
            "line": place.position.map(|(line, _)| line),
            "column": place.position.map(|(_, column)| column),
            "path": place.path,
            "cause": damage.kind().to_string(),
            "missing_bytes": damage.missing_bytes(),
            "hint": damage.remedy().map(ToString::to_string),
        })
    });
    let ty = source.schema().map(|schema| schema.ty.full_name());
    let report = json!({"file": source.name(), "type": ty, "ok": damage.is_none(), "records": source.records(), "damage": damage});
    Ok(out.json_line(&report)?)
}
