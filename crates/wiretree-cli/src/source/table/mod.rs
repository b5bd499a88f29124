//! Parquet and Arrow as input. Their rows become a stream of binary records, so every command reads them as it does others.

mod advice;
mod rows;

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use wiretree::reflect::MessageDescriptor;
use wiretree_arrow::files::{TableFormat, TableReader};
use wiretree_arrow::{EncodeOptions, Encoder, Features, Mapping, Options};
use wiretree_records::{Envelope, ErrorKind, Reader, Remedy};

pub use self::advice::mapping_damage;
use self::rows::{Failure, Rows};
use super::{Damage, FormatArgs};
use crate::format::{FileFormat, Format, Framing, Layout};
use crate::input::Input;
use crate::schema::{NO_SCHEMA, Schema};

/// What is known of an input that is a table.
#[derive(Default)]
pub struct Table {
    /// `None` if it could not be opened.
    pub format: Option<TableFormat>,
    /// Those that it was written with, if wiretree wrote it.
    pub options: Option<Options>,
    /// Why it could not be opened. Like any damage, that is the outcome of the first read.
    pub(super) refusal: Option<Damage>,
    failure: Failure,
}

/// `--from` decides, or else the name, or else the first bytes.
pub fn is_table(input: &mut Input, args: &FormatArgs) -> Result<bool> {
    Ok(match (args.from, TableFormat::of_name(input.path())) {
        (Some(format), _) => matches!(format, FileFormat::Table(_)),
        (None, Some(TableFormat::Csv)) => {
            bail!("{}: wiretree writes CSV but does not read it; if this is another format, say --from", input.name())
        }
        (None, Some(_)) => true,
        (None, None) => args.framing.is_none() && TableFormat::of_content(input.head()?).is_some(),
    })
}

/// The type that the file at `path` says it holds, if it is a table. Pipes are not looked into.
pub fn carried_type(path: &Path) -> Option<MessageDescriptor> {
    let table = TableReader::new(File::open(Some(path).filter(|path| path.is_file())?).ok()?).ok()?;
    Some(Mapping::from_schema(table.schema()).ok()??.message_type().clone())
}

/// Fails if `path` is a table that is too damaged to tell its type.
pub fn ensure_opens(path: &Path) -> Result<()> {
    let Some(file) = TableFormat::of_name(path).filter(|_| path.is_file()).and_then(|_| File::open(path).ok()) else {
        return Ok(());
    };
    examine(TableReader::new(file)).map(drop).with_context(|| path.display().to_string())
}

fn examine(table: io::Result<TableReader>) -> Result<(TableReader, Option<Mapping>), Damage> {
    let table = table?;
    let mapping = Mapping::from_schema(table.schema()).map_err(mapping_damage)?;
    Ok((table, mapping))
}

/// Without a `schema`, that becomes the one which the table carries.
pub fn open(input: Input, args: &FormatArgs, schema: &mut Option<Schema>) -> Result<(Reader<'static>, Table)> {
    let size = input.size();
    let opened = match input.file().filter(|_| size.is_some()) {
        Some(file) => file.as_file().try_clone().and_then(TableReader::new),
        None => TableReader::from_pipe(input),
    };
    let mut table = Table::default();
    let records = match examine(opened) {
        Ok((batches, mapping)) => {
            let encoder = encoder_for(settle(schema, mapping.as_ref())?, args);
            table.format = Some(batches.format());
            table.options = mapping.map(|mapping| options_of(&batches, &mapping));
            table.refusal = encoder.check(batches.schema()).err().map(mapping_damage);
            match size {
                Some(size) => {
                    wiretree_records::Input::new(Rows::of_file(batches, encoder, table.failure.clone())?).sized(size)
                }
                None => wiretree_records::Input::new(Rows::of_pipe(batches, encoder, table.failure.clone())),
            }
        }
        Err(damage) => {
            table.refusal = Some(damage);
            wiretree_records::Input::new(io::empty())
        }
    };
    let layout = Layout::new(Format::Binary, Framing::Delimited);
    let options = args.read_options(schema.as_ref()).layout(layout).envelope(Envelope::None);
    Ok((Reader::new(records, &options), table))
}

/// Those of the `mapping` that the table names, but with its choice of columns only where that still holds.
fn options_of(table: &TableReader, mapping: &Mapping) -> Options {
    let mut options = mapping.options().clone();
    // Other programs add columns and keep the metadata. An Example's features are found anew.
    if !mapping.covers(table.schema()) || Features::applies_to(mapping.message_type()) {
        options.columns.clear();
    }
    options
}

/// The user's word holds. A type that only another file has suggested must be the table's own.
fn settle<'a>(schema: &'a mut Option<Schema>, mapping: Option<&Mapping>) -> Result<&'a Schema> {
    let Some(carried) = mapping.map(Mapping::message_type) else { return schema.as_ref().context(NO_SCHEMA) };
    let schema = schema.get_or_insert_with(|| carried.clone().into());
    let (carried, expected) = (carried.full_name(), schema.ty.full_name());
    ensure!(
        !(schema.is_implied || schema.is_carried) || carried == expected,
        "it holds {carried}, and not {expected} as another file suggests; say which is meant with --type"
    );
    Ok(schema)
}

/// Required fields are left for the source to check.
fn encoder_for(schema: &Schema, args: &FormatArgs) -> Encoder {
    let mut options = EncodeOptions::default();
    options.ignore_unknown_columns = args.ignore_unknown_fields;
    options.allow_partial = true;
    options.max_depth = args.max_depth.into();
    Encoder::new(&schema.ty, &options)
}

impl Table {
    /// Damage as the reader of the stream has seen it, in terms of the table. The stream's offsets mean nothing there.
    pub(super) fn explain(&self, seen: Damage) -> Damage {
        let failure = matches!(seen.kind(), ErrorKind::Invalid(_)).then(|| self.failure.take()).flatten();
        let salvaging = seen.remedy().filter(|it| matches!(it, Remedy::SalvageBeginning)).cloned();
        let Some(failure) = failure else { return seen.at(None) };
        let remedy = failure.remedy().cloned().or(salvaging);
        failure.in_record(seen.place().record).with_remedy(remedy)
    }
}
