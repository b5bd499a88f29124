//! Writing messages, and seeing to it that the output holds all that the input did and can be read again.

mod args;
mod comments;
mod data_files;
mod encoder;
mod loss;
mod rewriter;
mod survey;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::text::Provenance;

pub use self::args::TargetArgs;
use self::data_files::DataFiles;
use self::encoder::Encoder;
pub use self::encoder::printing_error;
pub use self::loss::Loss;
use self::loss::{Losses, Stake};
use self::rewriter::Rewriter;
use self::survey::Surveyor;
use crate::format::{FileName, Format, Layout};
use crate::input::DEFAULT_MAX_SIZE;
use crate::model;
use crate::output::{self, Output};
use crate::schema::Schema;
use crate::source::{DEFAULT_MAX_DEPTH, FormatArgs, Source};
use crate::terminal::size;

/// The input that an output is made from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub path: &'a Path,
    pub args: &'a FormatArgs,
    pub source: &'a Source,
}

/// What a command does to the messages on their way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Convert,
    Edit,
}

/// A destination for messages. Nothing counts as written until it is finished.
pub struct Target {
    encoder: Encoder,
    /// For an edit of JSON or text that stays in its format.
    rewriter: Option<Rewriter>,
    losses: Losses,
    /// `None` where it could find nothing.
    surveyor: Option<Surveyor>,
    /// The largest record that could be read from the file again.
    max_size: Option<u64>,
    data_files: Option<DataFiles>,
    /// The input, if the output takes its place.
    replaced: Option<PathBuf>,
}

impl Target {
    /// For the messages of `origin`, at `path` or else on standard output. A path that leads to the input replaces it.
    pub fn create(path: Option<&Path>, args: &TargetArgs, origin: Origin, purpose: Purpose) -> Result<Self> {
        let (from, schema) = (origin.source.layout(), origin.source.schema());
        let replaced = path.filter(|path| output::would_replace(path, origin.path));
        let layout = match (replaced, purpose) {
            // An edit leaves a file in the layout that it has, whatever it is called.
            (Some(_), Purpose::Edit) => args.applied_to(from),
            (Some(path), Purpose::Convert) => args.applied_to(FileName::of(path).applied_to(from)),
            (None, _) => args.layout(path, from, Some("--to")),
        }?;
        let out = replaced.map_or_else(|| open(path, layout), Output::replacing)?;
        let stake = Stake::of(&out);

        // The result must open with the default limits, or with the higher ones that the input was given.
        let max_depth = origin.args.max_depth.max(DEFAULT_MAX_DEPTH).into();
        let max_size = origin.args.max_size.unwrap_or(0).max(DEFAULT_MAX_SIZE);
        // What has just been parsed is not too deep, and JSON brings no unknown fields.
        let needs_survey =
            purpose != Purpose::Convert || (layout.format != Format::Binary && from.format != Format::Json);
        let surveyor = |schema: &Schema| Surveyor { format: layout.format, pool: schema.pool.clone(), max_depth };
        let holds_models = schema.is_some_and(|schema| model::is_model(&schema.ty));
        let encoder = Encoder::new(out, layout, args, schema, max_depth)?;
        Ok(Self {
            rewriter: match purpose {
                Purpose::Edit => encoder.rewriter(origin.source, args),
                Purpose::Convert => None,
            },
            encoder,
            losses: Losses::new(stake, args.allow_loss),
            surveyor: schema.filter(|_| needs_survey).map(surveyor),
            max_size: layout.is_stream().then_some(max_size),
            data_files: holds_models.then(|| DataFiles::new(origin.path, path)),
            replaced: replaced.map(Path::to_owned),
        })
    }

    /// For messages that a command makes itself: in the format `to` or as the name of `path` says, else as `default`.
    pub fn of_type(ty: MessageDescriptor, path: Option<&Path>, to: Option<Format>, default: Layout) -> Result<Self> {
        let args = TargetArgs { to, compact: true, ..TargetArgs::default() };
        let layout = args.layout(path, default, None)?;
        let out = open(path, layout)?;
        Ok(Self {
            losses: Losses::new(Stake::of(&out), false),
            encoder: Encoder::new(out, layout, &args, Some(&ty.into()), DEFAULT_MAX_DEPTH.into())?,
            rewriter: None,
            surveyor: None,
            max_size: None,
            data_files: None,
            replaced: None,
        })
    }

    /// Whether the output is a file that appears only when it is finished.
    pub fn is_staged(&self) -> bool {
        self.losses.stake() >= Stake::Copy
    }

    /// To be shown each message before it is edited.
    pub fn note_original(&mut self, message: &DynamicMessage) -> Result<()> {
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.next_record();
        }
        self.data_files.as_mut().map_or(Ok(()), |files| files.note_original(message))
    }

    /// Whether edited messages are written into the text of the input.
    pub fn keeps_text(&self) -> bool {
        self.rewriter.is_some()
    }

    /// Fails if the output may not lose this.
    pub fn lose(&mut self, loss: Loss) -> Result<()> {
        self.losses.admit(loss)
    }

    pub fn write(&mut self, message: &DynamicMessage) -> Result<()> {
        self.write_edited(message, &Provenance::default())
    }

    /// As [`Target::write`], for a version of the last original.
    pub fn write_edited(&mut self, message: &DynamicMessage, provenance: &Provenance) -> Result<()> {
        let unprintable = match &self.surveyor {
            Some(surveyor) => {
                surveyor.survey(message)?.map(|example| Loss::Unprintable { format: surveyor.format, example })
            }
            None => None,
        };
        if let Some(files) = &mut self.data_files {
            files.need(message)?;
        }
        let written = self.encode(message, provenance, unprintable)?;
        let limit = self.max_size.unwrap_or(u64::MAX);
        ensure!(
            written <= limit,
            "the result could not be read back: it is larger than the limit of {}; raise the limit with --max-size",
            size(limit)
        );
        Ok(())
    }

    fn encode(&mut self, message: &DynamicMessage, provenance: &Provenance, unprintable: Option<Loss>) -> Result<u64> {
        let Some(rewriter) = &mut self.rewriter else {
            unprintable.map_or(Ok(()), |loss| self.losses.admit(loss))?;
            return self.encoder.write(message);
        };
        // The old text may hold what a printer would leave out, in an `Any` that it gives as bytes.
        let edited = match (rewriter.edit(message, provenance), unprintable) {
            (Err(_), Some(loss)) => {
                self.losses.admit(loss)?;
                rewriter.edit(&self.encoder.printable_part(message)?, provenance)?
            }
            (edited, _) => edited?,
        };
        let written = rewriter.write(edited)?;
        self.encoder.copy(rewriter).map(|()| written)
    }

    /// Hands what was written to whoever reads the other end of a pipe.
    pub fn flush(&mut self) -> Result<()> {
        self.encoder.flush()
    }

    /// As [`Target::finish`], for the messages of `source`, which has been read to its end.
    pub fn finish_with(mut self, source: &Source) -> Result<()> {
        self.account_for(source).with_context(|| source.name().to_owned())?;
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.finish().with_context(|| source.name().to_owned())?;
            self.encoder.copy(rewriter)?;
        }
        self.finish()
    }

    fn account_for(&mut self, source: &Source) -> Result<()> {
        if let Some(what) =
            source.left_out().filter(|_| self.rewriter.as_ref().is_none_or(Rewriter::has_lost_skipped_names))
        {
            self.lose(Loss::Other(what))?;
        }
        let from = source.layout();
        if let Some(path) = &self.replaced
            && from.format == Format::Text
            && self.rewriter.is_none()
            && comments::has_comments(path, from.is_stream())?
        {
            self.lose(Loss::Other("its comments"))?;
        }
        match &self.data_files {
            Some(files) if self.losses.stake() == Stake::Copy => files.bring_along(&mut self.losses),
            _ => Ok(()),
        }
    }

    /// Ends the stream, and puts a file in its place.
    pub fn finish(self) -> Result<()> {
        self.encoder.close()?.finish()
    }
}

fn open(path: Option<&Path>, layout: Layout) -> Result<Output> {
    if layout.format == Format::Binary { Output::binary(path) } else { Output::text(path) }
}
