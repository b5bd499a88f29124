//! The messages in a file or a pipe, with the warnings and refusals that the command line adds to reading them.

mod advice;
mod args;
mod batches;
mod hex_ids;
mod opaque;
mod several;
mod shared;
pub mod table;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::well_known::Empty;
pub use wiretree_records::Error as Damage;
use wiretree_records::text::RecordText;
use wiretree_records::{DEFAULT_MAX_SIZE, Envelope, ErrorKind, Notice, Reader, Record, Remedy, Wrapping};
use wiretree_tensorflow::SequenceExample;

use self::advice::in_flags;
pub use self::advice::printing_error;
pub use self::args::{DEFAULT_MAX_DEPTH, FormatArgs, SelectionArgs};
pub use self::several::Sources;
pub use self::shared::Printed;
use self::table::Table;
pub use self::table::mapping_damage;
use crate::format::{Format, Framing, Layout, PLAIN_BINARY};
use crate::input::Input;
use crate::schema::{NO_SCHEMA, Schema};
use crate::terminal::{count, size, warn};
use crate::watch::WatchedFile;
use crate::{model, unknown};

/// What to do about a message that lacks required fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Partial {
    Refuse,
    /// Once.
    Warn,
    Allow,
}

/// As an iterator, a source warns of what is doubtful and ends after its first error.
pub struct Source {
    name: String,
    path: PathBuf,
    schema: Option<Schema>,
    file: Option<Arc<WatchedFile>>,
    reader: Reader<'static>,
    table: Option<Table>,
    has_begun: bool,
    has_ended: bool,
    partial: Partial,
    /// Whether the command has a `--salvage` to suggest.
    can_salvage: bool,
    /// Records are looked at for the signs of a `SequenceExample`.
    expects_examples: bool,
    /// Likewise for ids that were read as base64 and are hex.
    may_have_hex_ids: bool,
    ignores_unknown_names: bool,
    left_out: Option<&'static str>,
    skipped_names: Option<&'static str>,
    /// Of the last record.
    text: Option<Box<RecordText>>,
    wrapping: Option<Box<Wrapping>>,
}

impl Source {
    /// Without a schema, every field of a binary message is unknown.
    pub fn open(path: &Path, args: &FormatArgs, schema: Option<Schema>) -> Result<Self> {
        schema.as_ref().map_or(Ok(()), |schema| schema.ensure_suits(path))?;
        Self::new(Input::open(path)?, args, schema, PLAIN_BINARY)
    }

    /// Records of one type, for commands whose input has `framing` unless the flags or the input say otherwise.
    pub fn open_as(path: &Path, args: &FormatArgs, ty: MessageDescriptor, framing: Framing) -> Result<Self> {
        let source = Self::new(Input::open(path)?, args, Some(ty.into()), Layout::new(Format::Binary, framing))?;
        Ok(source.partial(Partial::Refuse))
    }

    /// `fallback` holds where neither the flags nor the input's name or content say otherwise.
    pub fn new(mut input: Input, args: &FormatArgs, mut schema: Option<Schema>, fallback: Layout) -> Result<Self> {
        schema.as_ref().map_or(Ok(()), |schema| args.check_hex_fields(schema))?;
        let (name, path, file) = (input.name().to_owned(), input.path().to_owned(), input.file().cloned());
        let ty = schema.as_ref().map(|schema| schema.ty.clone());
        let expects_examples = ty.as_ref().is_some_and(|ty| ty.full_name() == "tensorflow.Example");
        let (reader, table) = if table::is_table(&mut input, args)? {
            let (reader, table) = table::open(input, args, &mut schema).with_context(|| name.clone())?;
            (reader, Some(table))
        } else {
            let input =
                input.into_records(move |bytes| opaque::opaque_values(&ty.unwrap_or_else(Empty::descriptor), bytes));
            (Reader::new(input, &args.read_options(schema.as_ref()).fallback(fallback)), None)
        };
        ensure!(schema.is_some() || !reader.layout().format.names_fields(), NO_SCHEMA);
        let may_have_hex_ids = reader.layout().format == Format::Json
            && schema.as_ref().is_some_and(|schema| hex_ids::can_be_in(&schema.ty));
        Ok(Self {
            name,
            path,
            schema,
            file,
            reader,
            left_out: table.as_ref().map(|_| "its columns and their metadata"),
            table,
            has_begun: false,
            has_ended: false,
            partial: Partial::Warn,
            can_salvage: false,
            expects_examples,
            may_have_hex_ids,
            ignores_unknown_names: args.ignore_unknown_fields,
            skipped_names: None,
            text: None,
            wrapping: None,
        })
    }

    pub fn partial(self, partial: Partial) -> Self {
        Self { partial, ..self }
    }

    pub fn set_partial(&mut self, partial: Partial) {
        self.partial = partial;
    }

    /// Makes damage a warning, and gives all the records that can be had.
    pub fn salvage(mut self, salvage: bool) -> Self {
        if salvage {
            self.reader.salvage();
        }
        Self { can_salvage: true, ..self }
    }

    /// From now on, keeps the text of each record of JSON or text until the next is read.
    pub fn keep_text(&mut self) {
        self.reader.keep_text();
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As the user gave it; `-` is standard input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref()
    }

    pub fn layout(&self) -> Layout {
        self.reader.layout()
    }

    /// If the input is Parquet or Arrow. Its layout is then that of the binary records which its rows become.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// Fails if the input is a table that cannot be opened, and so has no type to go by.
    pub fn ensure_opened(&mut self) -> Result<()> {
        self.take_refusal().with_context(|| self.name.clone())
    }

    fn take_refusal(&mut self) -> Result<(), Damage> {
        self.table.as_mut().and_then(|table| table.refusal.take()).map_or(Ok(()), Err)
    }

    /// Damage as the user should be told of it.
    fn explain(&self, damage: Damage) -> Damage {
        match &self.table {
            Some(table) => table.explain(damage),
            None => damage,
        }
    }

    pub fn has_envelopes(&self) -> bool {
        self.reader.envelope() != Envelope::None
    }

    /// What the input has been seen to hold between its messages, and would be lost with it.
    pub fn left_out(&self) -> Option<&'static str> {
        self.left_out
    }

    /// The kind of names that were passed over inside its messages.
    pub fn skipped_names(&self) -> Option<&'static str> {
        self.skipped_names
    }

    /// The encoding that the input's byte order mark names.
    pub fn marked_encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_bom(self.reader.head()).map(|(encoding, _)| encoding)
    }

    /// The text of the last record, if it is kept, and the envelope that it came in.
    pub fn take_surroundings(&mut self) -> (Option<Box<RecordText>>, Option<Box<Wrapping>>) {
        (self.text.take(), self.wrapping.take())
    }

    /// What follows the last record of a stream of JSON or text.
    pub fn trailing_text(&self) -> &[u8] {
        self.reader.trailing_text()
    }

    /// All of a stream of JSON, for a command to which its values are no messages.
    pub fn into_json(self, max_size: Option<u64>) -> Result<Vec<u8>> {
        let (mut text, limit) = (Vec::new(), max_size.unwrap_or(DEFAULT_MAX_SIZE));
        let json = self.reader.into_json().with_context(|| format!("{} is no stream of JSON", self.name))?;
        json.take(limit.saturating_add(1))
            .read_to_end(&mut text)
            .with_context(|| format!("cannot read {}", self.name))?;
        ensure!(text.len() as u64 <= limit, "{} is larger than the limit of {}", self.name, size(limit));
        Ok(text)
    }

    /// How many records have been read.
    pub fn records(&self) -> u64 {
        self.reader.records()
    }

    /// The place of the last message among all records of this input, from 0.
    pub fn last_number(&self) -> u64 {
        self.reader.last_number().unwrap_or(0)
    }

    /// Says which file, and which record of it, the last message came from.
    pub fn last_place(&self) -> String {
        match self.reader.last_number().filter(|_| self.layout().is_stream()) {
            Some(record) => format!("{}: record {record}", self.name),
            None => self.name.clone(),
        }
    }

    /// The next record, for a caller that reports damage and doubts itself.
    pub fn read(&mut self) -> Result<Option<DynamicMessage>, Damage> {
        if self.has_ended {
            return Ok(None);
        }
        let read = self.take_refusal().and_then(|()| self.read_acceptable().map_err(|damage| self.explain(damage)));
        while let Some(notice) = self.reader.take_notice() {
            self.tell(notice);
        }
        self.has_ended = !matches!(read, Ok(Some(_)));
        read.map_err(|damage| match self.file.as_deref().map(WatchedFile::verify) {
            // What looks like damage in a file that has changed says nothing about its content.
            Some(Err(change)) => Damage::new(ErrorKind::Io(change)),
            _ if !self.can_salvage
                && matches!(damage.remedy(), Some(Remedy::SalvageBeginning | Remedy::SalvageOthers)) =>
            {
                damage.with_remedy(None)
            }
            _ => in_flags(damage),
        })
    }

    fn read_acceptable(&mut self) -> Result<Option<DynamicMessage>, Damage> {
        while let Some(record) = self.reader.read()? {
            if self.expects_examples && is_sequence_example(&record.message) {
                self.meet_sequence_example(&record)?;
            }
            if self.may_have_hex_ids && hex_ids::are_misread(&record.message) {
                return Err(hex_ids::damage(&record.message.descriptor()));
            }
            if self.partial != Partial::Allow
                && let Err(damage) = record.ensure_complete()
            {
                if self.partial == Partial::Refuse {
                    let doubt = self.doubt(Some(&record.message)).filter(|_| self.records() == 1);
                    self.reader.reject(damage.with_remedy(doubt.map(Remedy::Advice)))?;
                    continue;
                }
                warn(format_args!(
                    "{}: {}",
                    self.name,
                    damage.in_record(self.layout().is_stream().then_some(record.number))
                ));
                self.partial = Partial::Allow;
            }
            let protected = model::protect_data(&record.message, &self.path);
            protected.map_err(|error| Damage::new(ErrorKind::Io(std::io::Error::other(error.to_string()))))?;
            (self.text, self.wrapping) = (record.text, record.wrapping);
            return Ok(Some(record.message));
        }
        Ok(None)
    }

    /// It is refused if only the file's name said `Example`, and otherwise warned of once.
    fn meet_sequence_example(&mut self, record: &Record) -> Result<(), Damage> {
        let damage = Damage::invalid("this is a SequenceExample, whose feature lists an Example lacks")
            .at(record.offset)
            .with_advice("read it with --type tensorflow.SequenceExample");
        if self.schema.as_ref().is_some_and(|schema| schema.is_implied) {
            return Err(damage.in_record(self.layout().is_stream().then_some(record.number)));
        }
        warn(format_args!("{}: {damage}", self.name));
        self.expects_examples = false;
        Ok(())
    }

    fn tell(&mut self, notice: Notice) {
        const DAMAGE: &str = "a damaged part";
        let (warning, left_out) = match notice {
            Notice::SkippedNames => {
                let is_any = self.ignores_unknown_names;
                self.skipped_names =
                    Some(if is_any { "names that the schema lacks" } else { "the values of reserved names" });
                return;
            }
            Notice::Trailers { offset } => {
                (format!("byte {offset}: gRPC-Web's trailers are no message, and are left out"), "gRPC-Web trailers")
            }
            Notice::BlankLines => {
                ("blank lines are no records, and are left out; an empty message is \"\"".to_owned(), "its blank lines")
            }
            Notice::FirstSkipped(damage) => {
                (format!("{}; the record is skipped", in_flags(self.explain(damage))), DAMAGE)
            }
            Notice::Skipped { records } => (format!("skipped {}", count(records, "damaged record")), DAMAGE),
            Notice::Stopped(damage) => {
                (format!("{}; only what comes before that was read", in_flags(self.explain(damage))), DAMAGE)
            }
        };
        warn(format_args!("{}: {warning}", self.name));
        self.left_out = Some(left_out);
    }

    /// Why input that is well formed may still not be what its reader thinks, judging by its `first` record.
    pub fn doubt(&self, first: Option<&DynamicMessage>) -> Option<String> {
        /// With the wrong type, unknown fields show up near the root.
        const MESSAGES_SAMPLED: usize = 200;
        let is_stream = self.layout().is_stream();
        if self.reader.head().is_empty() && !is_stream {
            return Some("the file is empty".to_owned());
        }
        let (first, ty) = (first?, &self.schema.as_ref()?.ty);
        let unknown = Some(unknown::bytes_in(first, MESSAGES_SAMPLED)).filter(|unknown| *unknown > 0)?;
        let share = unknown * 100 / first.serialized_size() as u64;
        (share > 50).then(|| {
            let advice = self.reader.lookalike().map_or("is that the right type?".to_owned(), |it| advice::words(&it));
            let what = if is_stream { "the first record" } else { "it" };
            format!("{what} is mostly unknown fields for {} ({share}% of its bytes); {advice}", ty.full_name())
        })
    }
}

/// A `SequenceExample` parses as an `Example`, with its feature lists hidden in an unknown field.
fn is_sequence_example(example: &DynamicMessage) -> bool {
    let unknown = example.unknown_fields();
    !unknown.is_empty()
        && SequenceExample::parse_slice(unknown.as_bytes()).is_ok_and(|sequence| sequence.has_feature_lists())
}

impl Iterator for Source {
    type Item = Result<DynamicMessage>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self.read();
        if !std::mem::replace(&mut self.has_begun, true)
            && let Some(doubt) = read.as_ref().ok().and_then(|first| self.doubt(first.as_ref()))
        {
            warn(format_args!("{}: {doubt}", self.name));
        }
        read.with_context(|| self.name.clone()).transpose()
    }
}
