//! One output's writer, set up as the flags say.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wiretree::reflect::DynamicMessage;
use wiretree::{TextError, json, text};
use wiretree_records::{Choice, ReadOptions, Wrapping, WriteOptions, Writer};

use super::TargetArgs;
use super::rewriter::{Editor, Rewriter};
use crate::format::{Format, Layout};
use crate::output::Output;
use crate::schema::{NO_SCHEMA, Schema};
use crate::source::{Source, printing_error};

/// How messages are spelled in all outputs of a command.
pub struct Spelling {
    pub layout: Layout,
    options: WriteOptions,
}

impl Spelling {
    pub fn new(
        layout: Layout,
        args: &TargetArgs,
        schema: Option<&Schema>,
        json: json::Options,
        max_depth: usize,
    ) -> Result<Self> {
        let mut json = json
            .max_depth(max_depth)
            .pretty(!args.compact && !layout.is_stream())
            .schema_names(args.schema_names)
            .enums_as_numbers(args.enums_as_numbers)
            .fields_without_presence(args.emit_defaults);
        let mut text = text::Options::new().max_depth(max_depth);
        match schema {
            Some(schema) => (json, text) = (json.pool(&schema.pool), text.pool(&schema.pool)),
            None => ensure!(!layout.format.names_fields() && !args.canonical, NO_SCHEMA),
        }
        Ok(Self { layout, options: WriteOptions { json, text, canonical: args.canonical } })
    }

    /// A way to keep the text of `source`, if that is in the format and framing of the output.
    pub fn rewriter(&self, source: &Source, args: &TargetArgs, is_for_terminal: bool) -> Option<Rewriter> {
        let (from, to) = (source.layout(), self.layout);
        if from.format != to.format || (from.framing != to.framing && !(from.has_frames() && to.has_frames())) {
            return None;
        }
        // The source has accepted the text, and decided about any names that the schema lacks.
        let editor = match to.format {
            Format::Json => {
                // Mesos ignores keys in lowerCamelCase.
                let is_for_mesos = source.schema()?.ty.full_name().starts_with("mesos.");
                let editor = json::Editor::new(&self.options.json.clone().ignore_unknown_fields(true));
                Editor::Json(editor.compact(args.compact).prefer_schema_names(is_for_mesos))
            }
            Format::Text => Editor::Text(text::Editor::new(&self.options.text.clone().ignore_unknown_fields(true))),
            _ => return None,
        };
        Some(Rewriter::new(editor, source, is_for_terminal))
    }

    /// What is left of a message once it has been printed and read again.
    pub fn printable_part(&self, message: &DynamicMessage) -> Result<DynamicMessage, TextError> {
        let ty = message.descriptor();
        if self.layout.format == Format::Json {
            let options = self.options.json.clone().allow_partial(true);
            return json::parse_dynamic_with(&ty, json::to_string_with(message, &options)?, &options);
        }
        let options = self.options.text.clone().allow_partial(true);
        text::parse_dynamic_with(&ty, text::to_string_with(message, &options)?, &options)
    }
}

pub struct Encoder {
    writer: Writer<Output>,
    has_frames: bool,
    /// The name by which the output will be read, if it is a file of its own.
    file: Option<PathBuf>,
}

impl Encoder {
    pub fn new(out: Output, path: Option<&Path>, spelling: &Spelling) -> Result<Self> {
        let file = path.filter(|_| out.is_staged()).map(Path::to_owned);
        let writer = Writer::with_options(out, spelling.layout, spelling.options.clone())?;
        Ok(Self { writer, has_frames: spelling.layout.has_frames(), file })
    }

    /// Gives the size of the record, without its framing.
    pub fn write(&mut self, message: &DynamicMessage, wrapping: Option<&Wrapping>) -> Result<u64> {
        self.writer.write_wrapped(message, wrapping).map_err(printing_error)
    }

    /// Writes what a rewriter has made of a record.
    pub fn copy_record(&mut self, text: &[u8]) -> Result<()> {
        if self.has_frames { self.writer.write_raw(text) } else { self.writer.write_verbatim(text) }
            .map_err(printing_error)
    }

    /// Writes what a rewriter has after the last record. Frames have nothing there.
    pub fn copy_ending(&mut self, text: &[u8]) -> Result<()> {
        if self.has_frames { Ok(()) } else { self.copy_record(text) }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(printing_error)
    }

    /// The name of the file, and what a reader must be told besides to find its layout.
    pub fn choice_to_read(&self, options: &ReadOptions) -> Option<(PathBuf, Choice)> {
        self.file.as_ref().map(|file| (file.clone(), self.writer.choice_to_read(file, options)))
    }

    /// Ends the stream, and gives the output for the caller to finish.
    pub fn close(self) -> Result<Output> {
        self.writer.close().map_err(printing_error)
    }
}
