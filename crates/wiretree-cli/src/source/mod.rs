//! The messages in a file or a pipe: one, or a stream of records.

mod binary;
mod damage;
mod lookalike;
mod opaque;
mod parallel;
mod records;
mod textual;
mod transcript;

use std::cell::Cell;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::well_known::Empty;

pub use self::damage::Damage;
pub use self::parallel::Printed;
pub use self::records::Frame;
use self::records::{Broken, Reader};
pub use self::textual::{NO_TEXT_RECORDS, TEXT_RECORD};
pub use self::transcript::{TextRecord, Transcript, has_fields, is_one_record};
use crate::format::{FileName, Format, Framing, Layout};
use crate::input::{DEFAULT_MAX_SIZE, Input};
use crate::schema::{NO_SCHEMA, Schema};
use crate::terminal::warn;
use crate::watch::WatchedFile;
use crate::{model, unknown};

pub const DEFAULT_MAX_DEPTH: u16 = 100;
/// The largest `--max-depth`, for which the stack is sized.
const DEEPEST: i64 = 10_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct FormatArgs {
    /// Format of the input [default: by its extension, else binary]
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<Format>,

    /// The input is a stream of records. For JSON, any framing (or `lines`) means JSON Lines
    #[arg(long)]
    pub framing: Option<Framing>,

    /// Refuse a larger message, such as 64MiB [default: none for a file, 2GiB for a pipe or a record, 64MiB for a
    /// compressed gRPC frame]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_size: Option<u64>,

    /// Refuse messages that nest deeper
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_DEPTH)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=DEEPEST))]
    pub max_depth: u16,

    /// Skip names in JSON and text that the schema lacks
    #[arg(long)]
    ignore_unknown_fields: bool,
}

fn parse_size(text: &str) -> Result<u64, String> {
    text.parse().map(|size: bytesize::ByteSize| size.0).map_err(|_| "expected a size such as 4096, 64KiB or 5GB".into())
}

/// What to do about a message that lacks required fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Partial {
    Refuse,
    /// Once.
    Warn,
    Allow,
}

/// Where a reader notes that the input holds something besides its messages.
type LeftOut = Rc<Cell<Option<&'static str>>>;

/// As an iterator, a source warns of what is doubtful and ends after its first error.
pub struct Source {
    name: String,
    schema: Option<Schema>,
    layout: Layout,
    head: Vec<u8>,
    file: Option<Arc<WatchedFile>>,
    can_read_ahead: bool,
    left_out: LeftOut,
    transcript: Transcript,
    reader: Option<Reader>,
    records: u64,
    partial: Partial,
    /// `None` where the command has no `--salvage` to suggest.
    salvage: Option<bool>,
}

impl Source {
    /// Without a schema, every field of a binary message is unknown.
    pub fn open(path: &Path, args: &FormatArgs, schema: Option<Schema>) -> Result<Self> {
        Self::new(Input::open(path)?, args, schema, Layout::new(Format::Binary, Framing::None))
    }

    /// Records of one type, for commands whose input has `framing` unless the flags or its name say otherwise.
    pub fn open_as(path: &Path, args: &FormatArgs, ty: MessageDescriptor, framing: Framing) -> Result<Self> {
        let source = Self::new(Input::open(path)?, args, Some(ty.into()), Layout::new(Format::Binary, framing))?;
        Ok(source.partial(Partial::Refuse))
    }

    /// `default` holds where neither the flags nor the input's name say otherwise.
    pub fn new(mut input: Input, args: &FormatArgs, schema: Option<Schema>, default: Layout) -> Result<Self> {
        let name = input.name().to_owned();
        let head = input.head()?.to_vec();
        let (named_format, named_framing) = FileName::of(Path::new(&name)).layout();
        let format = args.from.or(named_format).unwrap_or(default.format);
        let limit = args.max_size.unwrap_or(DEFAULT_MAX_SIZE);
        let framing = match args.framing.or(named_framing) {
            Some(framing) => framing,
            None if format == Format::Text
                && input.peek(|input| textual::is_marked_as_stream(input.take(limit)))? =>
            {
                Framing::Delimited
            }
            None => default.framing,
        };
        let mut layout = Layout::new(format, framing);
        ensure!(schema.is_some() || format == Format::Binary, NO_SCHEMA);

        let read_as = schema.clone().unwrap_or_else(|| Empty::descriptor().into());
        let (file, can_read_ahead, left_out) = (input.file().cloned(), input.can_read_ahead(), LeftOut::default());
        let transcript = Transcript::default();
        let reader = match lookalike::lfs_pointer(&head) {
            Some(pointer) => Reader::failing(Damage::new(pointer)),
            None if head.is_empty() && format == Format::Json && !layout.is_stream() => {
                Reader::failing(Damage::new(EMPTY))
            }
            None => records::open(input, &read_as, &mut layout, args, left_out.clone(), transcript.clone()),
        };
        Ok(Self {
            name,
            schema,
            layout,
            head,
            file,
            can_read_ahead,
            left_out,
            transcript,
            reader: Some(reader),
            records: 0,
            partial: Partial::Warn,
            salvage: None,
        })
    }

    pub fn partial(self, partial: Partial) -> Self {
        Self { partial, ..self }
    }

    /// Makes damage a warning, after which the iterator has given all that came before it.
    pub fn salvage(self, salvage: bool) -> Self {
        Self { salvage: Some(salvage), ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref()
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// What the input has been seen to hold that is in none of its messages, and would be lost with it.
    pub fn left_out(&self) -> Option<&'static str> {
        self.left_out.get()
    }

    /// The encoding that the input's byte order mark names.
    pub fn marked_encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_bom(&self.head).map(|(encoding, _)| encoding)
    }

    /// From now on, keeps the text of each record of JSON or text until the next is read.
    pub fn transcript(&self) -> Transcript {
        self.transcript.start();
        self.transcript.clone()
    }

    /// How many records have been read.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Says which file, and which record of it, the last message came from.
    pub fn last_place(&self) -> String {
        match self.records.checked_sub(1).filter(|_| self.layout.is_stream()) {
            Some(record) => format!("{}: record {record}", self.name),
            None => self.name.clone(),
        }
    }

    /// The next record, for a caller that reports damage and doubts itself.
    pub fn read(&mut self) -> Result<Option<DynamicMessage>, Damage> {
        self.read_or_break().map_err(|broken| broken.damage)
    }

    fn read_or_break(&mut self) -> Result<Option<DynamicMessage>, Broken> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let (index, is_stream) = (self.records, self.layout.is_stream());
        let read = reader.read().and_then(|record| match record {
            Some(message) if self.partial != Partial::Allow && !message.is_initialized() => {
                self.incomplete(message).map(Some)
            }
            record => Ok(record),
        });
        let read = read.and_then(|record| {
            let protected = record.iter().try_for_each(|message| model::protect_data(message, Path::new(&self.name)));
            protected.map(|()| record).map_err(|error| Damage::unreadable(error).into())
        });
        match read {
            Ok(Some(_)) => self.records += 1,
            _ => self.reader = None,
        }
        read.map_err(|mut broken| {
            // What looks like damage in a file that has changed says nothing about its content.
            if let Some(Err(change)) = self.file.as_deref().map(WatchedFile::verify) {
                return Damage::unreadable(change).into();
            }
            let details = &mut *broken.damage.0;
            if details.offset.is_some() || details.position.is_some() || details.hint.is_some() {
                details.record = is_stream.then_some(index);
                details.hint = details.hint.take().or_else(|| self.lookalike().filter(|_| index == 0));
            }
            broken
        })
    }

    #[cold]
    fn incomplete(&mut self, message: DynamicMessage) -> Result<DynamicMessage, Broken> {
        let Err(missing) = message.to_builder().try_build() else { return Ok(message) };
        let record = self.layout.is_stream().then_some(self.records);
        let damage = Damage::new(&missing).with(|details| details.record = record);
        if self.partial == Partial::Refuse {
            let hint = self.doubt(Some(&message)).filter(|_| self.records == 0);
            return Err(damage.with(|details| details.hint = hint).into());
        }
        warn(format_args!("{}: {damage}", self.name));
        self.partial = Partial::Allow;
        Ok(message)
    }

    fn lookalike(&self) -> Option<String> {
        lookalike::guess(&self.head, self.layout).map(str::to_owned)
    }

    /// Why input that is well formed may still not be what its reader thinks, judging by its `first` record.
    pub fn doubt(&self, first: Option<&DynamicMessage>) -> Option<String> {
        /// With the wrong type, unknown fields show up near the root.
        const MESSAGES_SAMPLED: usize = 200;
        if self.head.is_empty() {
            return Some(EMPTY.to_owned());
        }
        let (first, ty) = (first?, &self.schema.as_ref()?.ty);
        let unknown = Some(unknown::bytes_in(first, MESSAGES_SAMPLED)).filter(|unknown| *unknown > 0)?;
        let share = unknown * 100 / first.serialized_size() as u64;
        (share > 50).then(|| {
            let advice = self.lookalike().unwrap_or_else(|| "is that the right type?".to_owned());
            let what = if self.layout.is_stream() { "the first record" } else { "it" };
            format!("{what} is mostly unknown fields for {} ({share}% of its bytes); {advice}", ty.full_name())
        })
    }
}

const EMPTY: &str = "the file is empty";
const CHOOSE_FRAMING: &str = "say --framing delimited for a stream, or --framing none for one message";

impl Iterator for Source {
    type Item = Result<DynamicMessage>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = self.records == 0 && self.reader.is_some();
        match self.read_or_break() {
            Ok(record) => {
                if is_first && let Some(doubt) = self.doubt(record.as_ref()) {
                    warn(format_args!("{}: {doubt}", self.name));
                }
                record.map(Ok)
            }
            Err(Broken { mut damage, before }) => {
                let has_beginning = self.records > 0 || (before.is_some() && damage.0.offset != Some(0));
                match self.salvage.filter(|_| has_beginning && !damage.0.is_io) {
                    Some(true) => {
                        warn(format_args!("{}: {damage}; only what comes before that was read", self.name));
                        self.left_out.set(Some("a damaged part"));
                        return before.map(Ok);
                    }
                    Some(false) => {
                        _ = damage.0.hint.get_or_insert_with(|| "--salvage reads what comes before that".into())
                    }
                    None => {}
                }
                Some(Err(damage).with_context(|| self.name.clone()))
            }
        }
    }
}
