//! Turning messages into the bytes of any format and framing.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use wiretree::reflect::DynamicMessage;
use wiretree::{TextError, json, text};
use wiretree_mesos::recordio;
use wiretree_tensorflow::tfrecord;

use super::TargetArgs;
use super::rewriter::{Editor, Rewriter};
use crate::format::{Format, Framing, Layout};
use crate::grpc;
use crate::output::Output;
use crate::schema::{NO_SCHEMA, Schema};
use crate::source::{NO_TEXT_RECORDS, Source, TEXT_RECORD};

pub struct Encoder {
    writer: Writer,
    layout: Layout,
    canonical: bool,
    json: json::Options,
    text: text::Options,
    records: u64,
}

enum Writer {
    Plain(Output),
    Tfrecord(Box<tfrecord::Writer<Output>>),
}

impl Encoder {
    pub fn new(
        out: Output,
        layout: Layout,
        args: &TargetArgs,
        schema: Option<&Schema>,
        max_depth: usize,
    ) -> Result<Self> {
        let mut json = json::Options::new()
            .max_depth(max_depth)
            .pretty(!args.compact && !layout.is_stream())
            .schema_names(args.schema_names)
            .enums_as_numbers(args.enums_as_numbers)
            .fields_without_presence(args.emit_defaults);
        let mut text = text::Options::new().max_depth(max_depth);
        match schema {
            Some(schema) => (json, text) = (json.pool(&schema.pool), text.pool(&schema.pool)),
            None => ensure!(layout.format == Format::Binary && !args.canonical, NO_SCHEMA),
        }
        let writer = if layout.is_tfrecord() {
            Writer::Tfrecord(Box::new(tfrecord::Writer::with_compression(out, layout.compression)))
        } else {
            Writer::Plain(out)
        };
        Ok(Self { writer, layout, canonical: args.canonical, json, text, records: 0 })
    }

    /// A way to keep the text of `source`, if that is in the format and framing of the output.
    pub fn rewriter(&self, source: &Source, args: &TargetArgs) -> Option<Rewriter> {
        let (Writer::Plain(out), from) = (&self.writer, source.layout()) else { return None };
        // The source has accepted the text, and decided about any names that the schema lacks.
        let editor = match self.layout.format {
            format if format != from.format || self.layout.is_stream() != from.is_stream() => return None,
            Format::Binary => return None,
            Format::Json => {
                // Mesos ignores keys in lowerCamelCase.
                let is_for_mesos = source.schema()?.ty.full_name().starts_with("mesos.");
                let editor = json::Editor::new(&self.json.clone().ignore_unknown_fields(true));
                Editor::Json(editor.compact(args.compact).prefer_schema_names(is_for_mesos))
            }
            Format::Text => Editor::Text(text::Editor::new(&self.text.clone().ignore_unknown_fields(true))),
        };
        Some(Rewriter::new(editor, source, out.is_terminal()))
    }

    /// Writes what a rewriter has made.
    pub fn copy(&mut self, rewriter: &mut Rewriter) -> Result<()> {
        let Writer::Plain(out) = &mut self.writer else { unreachable!("only plain output has a rewriter") };
        self.records += 1;
        Ok(out.write_all(&rewriter.take_output())?)
    }

    /// What is left of a message once it has been printed and read again.
    pub fn printable_part(&self, message: &DynamicMessage) -> Result<DynamicMessage, TextError> {
        let ty = message.descriptor();
        if self.layout.format == Format::Json {
            let options = self.json.clone().allow_partial(true);
            return json::parse_dynamic_with(&ty, json::to_string_with(message, &options)?, &options);
        }
        let options = self.text.clone().allow_partial(true);
        text::parse_dynamic_with(&ty, text::to_string_with(message, &options)?, &options)
    }

    /// Gives the size of the record, without its framing.
    pub fn write(&mut self, message: &DynamicMessage) -> Result<u64> {
        ensure!(
            self.layout.is_stream() || self.records == 0,
            "there is more than one message, and the output holds just one; give it a framing with --to-framing"
        );
        let index = self.records;
        self.records += 1;
        let payload = || if self.canonical { message.to_canonical_vec().into() } else { message.to_bytes() };
        let out = match &mut self.writer {
            Writer::Plain(out) => out,
            Writer::Tfrecord(writer) => {
                let payload = payload();
                writer.write_record(&payload)?;
                return Ok(payload.len() as u64);
            }
        };
        let mut counted = Counted { out, bytes: 0 };
        match self.layout.format {
            Format::Binary if self.layout.is_stream() || self.canonical => {
                let payload = payload();
                write_framed(counted.out, &payload, self.layout.framing)?;
                return Ok(payload.len() as u64);
            }
            Format::Binary => message.write_to(&mut counted)?,
            Format::Json => {
                json::to_writer_with(message, &mut counted, &self.json).map_err(printing_error)?;
                writeln!(counted.out)?;
            }
            Format::Text => {
                if self.layout.is_stream() {
                    writeln!(counted, "{TEXT_RECORD}{index}")?;
                }
                text::to_writer_with(message, &mut counted, &self.text).map_err(printing_error)?;
            }
        }
        Ok(counted.bytes)
    }

    pub fn flush(&mut self) -> Result<()> {
        match &mut self.writer {
            Writer::Plain(out) => Ok(out.flush()?),
            Writer::Tfrecord(writer) => Ok(writer.flush()?),
        }
    }

    /// Ends the stream, and gives the output for the caller to finish.
    pub fn close(self) -> Result<Output> {
        ensure!(
            self.layout.is_stream() || self.records > 0,
            "there is no message to write, and the output must hold one"
        );
        Ok(match self.writer {
            Writer::Plain(mut out) => {
                if self.layout.format == Format::Text && self.records == 0 {
                    writeln!(out, "{NO_TEXT_RECORDS}")?;
                }
                out
            }
            Writer::Tfrecord(writer) => writer.finish()?,
        })
    }
}

fn write_framed(out: &mut Output, payload: &[u8], framing: Framing) -> io::Result<()> {
    match framing {
        Framing::Recordio => return recordio::write(out, payload),
        Framing::Delimited => return wiretree::stream::write_record(out, payload),
        Framing::Grpc => grpc::write_header(out, payload.len())?,
        Framing::None | Framing::Tfrecord => {}
    }
    out.write_all(payload)
}

struct Counted<'a> {
    out: &'a mut Output,
    bytes: u64,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|written| self.bytes += *written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Keeps a closed pipe recognisable.
pub fn printing_error(error: TextError) -> anyhow::Error {
    if error.io_error().is_some() { io::Error::from(error).into() } else { error.into() }
}
