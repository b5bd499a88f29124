//! The flags that say how input is read, and which of its records.

use anyhow::{Result, ensure};
use wiretree::{json, reflect::Kind};
use wiretree_records::{Choice, Compression, Envelope, ReadOptions, Selection};

use crate::format::{self, FileFormat, Framing};
use crate::schema::Schema;

pub const DEFAULT_MAX_DEPTH: u16 = 100;
/// The largest `--max-depth`, for which the stack is sized.
const DEEPEST: i64 = 10_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct FormatArgs {
    /// Format of the input [default: by its name and content]
    #[arg(long, value_name = "FORMAT", value_parser = format::input_formats())]
    pub from: Option<FileFormat>,

    /// What sets the input's records apart; `lines` is another word for `delimited` [default: by its name and content]
    #[arg(long, value_parser = format::framings())]
    pub framing: Option<Framing>,

    /// Compression of the input [default: by its content, and zlib by its name]
    #[arg(long, value_parser = format::compressions())]
    compression: Option<Compression>,

    /// What stands around each binary message [default: by the first]
    #[arg(long, value_parser = format::envelopes())]
    envelope: Option<Envelope>,

    /// Refuse a larger message, such as 64MiB [default: none for a plain file, 64MiB for a compressed gRPC frame, else
    /// 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_size: Option<u64>,

    /// Refuse messages that nest deeper
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_DEPTH)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=DEEPEST))]
    pub max_depth: u16,

    /// Skip names in JSON and text, and columns of a table, that the schema lacks
    #[arg(long)]
    pub ignore_unknown_fields: bool,

    /// In the JSON files that are read and written, bytes are hex and not base64: all, or only those of these fields
    #[arg(long, value_name = "FIELD,...", require_equals = true)]
    hex_bytes: Option<Option<String>>,
}

fn parse_size(text: &str) -> Result<u64, String> {
    text.parse().map(|size: bytesize::ByteSize| size.0).map_err(|_| "expected a size such as 4096, 64KiB or 5GB".into())
}

impl FormatArgs {
    pub fn choice(&self) -> Choice {
        let format = self.from.and_then(FileFormat::of_records);
        Choice { format, framing: self.framing, compression: self.compression }
    }

    /// What reading and writing JSON must agree on.
    pub fn json_options(&self) -> json::Options {
        json::Options::new().hex_bytes(self.hex_bytes == Some(None)).hex_fields(self.hex_fields())
    }

    fn hex_fields(&self) -> impl Iterator<Item = &str> {
        self.hex_bytes.iter().flatten().flat_map(|names| names.split(','))
    }

    /// Most hex is also base64, so a misspelt name would not fail but give other bytes.
    pub fn check_hex_fields(&self, schema: &Schema) -> Result<()> {
        for name in self.hex_fields() {
            let mut fields = schema.pool.messages().flat_map(|ty| ty.fields()).chain(schema.pool.extensions());
            let is_known = fields.any(|field| {
                [field.name(), field.json_name(), field.full_name()].contains(&name)
                    && field.map_value().unwrap_or(field).kind() == Kind::Bytes
            });
            ensure!(is_known, "--hex-bytes: the schema has no bytes field `{name}`");
        }
        Ok(())
    }

    /// Required fields are left for the caller to check.
    pub fn read_options(&self, schema: Option<&Schema>) -> ReadOptions {
        let options =
            schema.map_or_else(ReadOptions::new, |schema| ReadOptions::of(schema.ty.clone()).pool(&schema.pool));
        options
            .layout(self.choice())
            .envelope(self.envelope)
            .json(self.json_options())
            .max_size(self.max_size)
            .max_depth(self.max_depth.into())
            .ignore_unknown_fields(self.ignore_unknown_fields)
            .allow_partial(true)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Records, counted across all inputs")]
pub struct SelectionArgs {
    /// Pass over the first N records
    #[arg(long, value_name = "N")]
    skip: Option<u64>,

    /// Of the rest, take each with this probability, from 0 to 1
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    sample: Option<f64>,

    /// Which sample to draw; the same seed draws the same records [default: 0]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,

    /// Stop after N records have been taken
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|fraction| (0.0..=1.0).contains(fraction))
        .ok_or("expected a fraction from 0 to 1, such as 0.01")
}

impl SelectionArgs {
    pub fn selection(&self) -> Selection {
        let selection = Selection::all().skip(self.skip.unwrap_or(0));
        let selection = self.sample.map_or(selection, |fraction| selection.sample(fraction, self.seed.unwrap_or(0)));
        self.limit.map_or(selection, |limit| selection.limit(limit))
    }
}
