//! The flags that say which columns a table has, and whether the output is one.

use std::path::Path;

use anyhow::{Result, ensure};
use wiretree_arrow::files::TableFormat;
use wiretree_arrow::{Enums, Options, Strings, Time, Unknown};
use wiretree_records::FileName;

use crate::format::{self, FileFormat};
use crate::source::Source;
use crate::target::TargetArgs;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Tables: Parquet, Arrow and CSV")]
pub struct TableArgs {
    /// Write only these fields, such as id,geo.country, or these features of an Example
    #[arg(long, value_name = "PATH,...", value_delimiter = ',')]
    pub columns: Vec<String>,

    /// Add columns for unknown fields; without this or --allow-loss, a record that has some is refused
    #[arg(long)]
    keep_unknown_fields: bool,

    /// Hold times as ns (the years 1677 to 2262), as us (which Spark reads), or as a struct of every value [default: ns]
    #[arg(long, value_name = "FORM")]
    time: Option<TimeForm>,

    /// Hold proto2 strings as bytes, so that they need not be UTF-8
    #[arg(long)]
    binary_strings: bool,

    /// Give columns to a message inside itself so many times; deeper ones are held as bytes [default: 0]
    #[arg(long, value_name = "N")]
    recursion: Option<usize>,

    /// Hold an Example as the map that it is, and not as a column for each feature
    #[arg(long)]
    pub nested_examples: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TimeForm {
    Ns,
    Us,
    Struct,
}

impl TableArgs {
    pub fn ensure_unused(&self) -> Result<()> {
        ensure!(
            *self == Self::default(),
            "--columns and the other flags for tables need an output in Parquet, Arrow or CSV"
        );
        Ok(())
    }

    /// What the flags say, or else how `first` was written if that is a table.
    pub fn options(&self, target: &TargetArgs, first: &Source) -> Options {
        let before = first.table().and_then(|table| table.options.clone()).unwrap_or_default();
        let mut options = Options::default();
        // Columns that the input lacks would come out as zeros.
        options.columns = if self.columns.is_empty() { before.columns } else { self.columns.clone() };
        options.unknown_fields = match before.unknown_fields {
            _ if self.keep_unknown_fields => Unknown::Keep,
            _ if target.allow_loss => Unknown::Drop,
            Unknown::Keep => Unknown::Keep,
            _ => Unknown::Refuse,
        };
        options.time = self.time.map_or(before.time, |form| match form {
            TimeForm::Ns => Time::Nanos,
            TimeForm::Us => Time::Micros,
            TimeForm::Struct => Time::Struct,
        });
        options.enums = if target.enums_as_numbers { Enums::Numbers } else { before.enums };
        options.strings = if self.binary_strings { Strings::Binary } else { before.strings };
        options.recursion = self.recursion.unwrap_or(before.recursion);
        options
    }
}

impl TargetArgs {
    /// The format of an output at `path` that is a table: by the flags, or else by its name, or else as the input is.
    pub fn table_format(&self, path: Option<&Path>, source: &Source) -> Option<TableFormat> {
        let path = path.unwrap_or(Path::new(""));
        let foreign = format::foreign_extension(path);
        match (self.to, TableFormat::of_name(path)) {
            (Some(FileFormat::Table(format)), _) => Some(format),
            (Some(FileFormat::Records(_)), _) => None,
            // Not `a.csv.xz`, which is refused for its last extension.
            (None, Some(named)) => foreign.is_some_and(format::is_table_extension).then_some(named),
            (None, None) => {
                let asks_for_records = self.to_framing.is_some() || self.canonical;
                let names_other = foreign.is_some() || FileName::of(path).choice().format.is_some();
                source.table()?.format.filter(|_| !asks_for_records && !names_other)
            }
        }
    }
}
