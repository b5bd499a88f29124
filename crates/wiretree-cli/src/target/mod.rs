//! Writing messages, and seeing to it that the output holds all that the input did and can be read again.

mod args;
mod comments;
mod data_files;
mod encoder;
mod loss;
mod read_back;
mod rewriter;
mod shards;
mod survey;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::text::Provenance;
use wiretree_records::{Choice, Compression, DEFAULT_MAX_SIZE, FileName, Wrapping};

pub use self::args::TargetArgs;
use self::data_files::DataFiles;
use self::encoder::{Encoder, Spelling};
pub use self::loss::Loss;
use self::loss::{Losses, Stake};
use self::read_back::ReadBack;
use self::rewriter::Rewriter;
use self::survey::Surveyor;
pub use self::table::{TableArgs, TableFiles};
use crate::format::{FileFormat, Format, Framing, Layout};
use crate::model;
use crate::output::{self, Output};
use crate::schema::Schema;
pub use crate::source::printing_error;
use crate::source::{DEFAULT_MAX_DEPTH, FormatArgs, Source};
use crate::terminal::size;

/// What a command does to the messages on their way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `joins` says that further inputs follow the first. `shards` is the number of files to deal the records out to.
    Convert {
        joins: bool,
        shards: Option<u32>,
    },
    Edit,
}

/// A destination for messages. Nothing counts as written until it is finished.
pub struct Target {
    spelling: Spelling,
    /// One for each shard.
    encoders: Vec<Encoder>,
    /// The one whose turn it is.
    turn: usize,
    /// For an edit of JSON or text that stays in its format.
    rewriter: Option<Rewriter>,
    /// Whether each message goes into the envelope of its original, and the last of those.
    keeps_envelopes: bool,
    wrapping: Option<Box<Wrapping>>,
    /// The input's text is watched for comments, which the output that replaces it will lack.
    loses_comments: bool,
    losses: Losses,
    /// `None` where it could find nothing.
    surveyor: Option<Surveyor>,
    /// The largest record that could be read from the file again.
    max_size: Option<u64>,
    data_files: Option<DataFiles>,
    /// `None` where the user knows how the output is read.
    read_back: Option<ReadBack>,
}

impl Target {
    /// For the messages of `source`, which has not been read from, at `path` or else on standard output. A path that leads
    /// to the only input replaces it.
    pub fn create(
        path: Option<&Path>,
        args: &TargetArgs,
        source: &mut Source,
        format: &FormatArgs,
        purpose: Purpose,
    ) -> Result<Self> {
        let (is_edit, mut from, schema) = (purpose == Purpose::Edit, source.layout(), source.schema());
        let (joins, shards) =
            if let Purpose::Convert { joins, shards } = purpose { (joins, shards) } else { (false, None) };
        let is_one_to_one = !joins && shards.is_none();
        if !is_one_to_one && !from.is_stream() {
            from.framing = Framing::Delimited;
        }
        let replaced = path.filter(|path| is_one_to_one && output::would_replace(path, source.path()));
        let mut layout = match replaced {
            // An edit leaves a file in the layout that it has, whatever it is called.
            Some(_) if is_edit => args.applied_to(from, Choice::default()),
            Some(path) => args.applied_to(from, Choice { compression: None, ..FileName::of(path).choice() }),
            None => args.layout(path, from, Some("--to")),
        }?;
        // Lines of JSON or text are read under any framing's name, and in binary that is the framing that is meant.
        if (layout.format, layout.framing, args.to_framing) == (Format::Binary, Framing::Delimited, None) {
            layout.framing = format.framing.filter(|framing| framing.has_header()).unwrap_or(layout.framing);
        }
        ensure!(shards.is_none() || layout.is_stream(), "shards need a framing; give one with --to-framing");

        // The result must open with the default limits, or with the higher ones that the input was given.
        let max_depth = format.max_depth.max(DEFAULT_MAX_DEPTH).into();
        let max_size = format.max_size.unwrap_or(0).max(DEFAULT_MAX_SIZE);
        let spelling = Spelling::new(layout, args, schema, format.json_options(), max_depth)?;
        let paths = shards.map_or(Ok(vec![path.map(Path::to_owned)]), |count| shard_paths(path, count))?;
        let outputs =
            paths.iter().map(|path| replaced.map_or_else(|| open(path.as_deref(), layout), Output::replacing));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        let (stake, is_terminal) = (Stake::of(&outputs[0]), outputs[0].is_terminal());
        let encoders = outputs.into_iter().zip(&paths).map(|(out, path)| Encoder::new(out, path.as_deref(), &spelling));

        // What has just been parsed is not too deep, and JSON brings no unknown fields.
        let needs_survey = is_edit || (layout.format.names_fields() && (joins || from.format != Format::Json));
        let surveyor = |schema: &Schema| Surveyor { format: layout.format, pool: schema.pool.clone(), max_depth };
        let holds_models = schema.is_some_and(|schema| model::is_model(&schema.ty));
        let rewriter = spelling.rewriter(source, args, is_terminal).filter(|_| is_edit);
        let target = Self {
            encoders: encoders.collect::<Result<_>>()?,
            turn: 0,
            keeps_envelopes: is_edit && !layout.format.names_fields(),
            wrapping: None,
            loses_comments: replaced.is_some() && from.format == Format::Text && rewriter.is_none(),
            rewriter,
            losses: Losses::new(stake, args.allow_loss),
            surveyor: schema.filter(|_| needs_survey).map(surveyor),
            max_size: (layout.is_stream() || layout.compression != Compression::None).then_some(max_size),
            data_files: holds_models.then(|| DataFiles::new(source.path(), path)),
            read_back: (replaced.is_none() || layout != from).then(|| ReadBack::new(format, schema)),
            spelling,
        };
        if target.keeps_text() || target.loses_comments {
            source.keep_text();
        }
        Ok(target)
    }

    /// For messages that a command makes itself: in the format `to` or as the name of `path` says, else as `default`.
    pub fn of_type(ty: MessageDescriptor, path: Option<&Path>, to: Option<Format>, default: Layout) -> Result<Self> {
        let args = TargetArgs { to: to.map(FileFormat::Records), compact: true, ..TargetArgs::default() };
        let layout = args.layout(path, default, None)?;
        let out = open(path, layout)?;
        let spelling =
            Spelling::new(layout, &args, Some(&ty.into()), wiretree::json::Options::new(), DEFAULT_MAX_DEPTH.into())?;
        Ok(Self {
            losses: Losses::new(Stake::of(&out), false),
            encoders: vec![Encoder::new(out, path, &spelling)?],
            turn: 0,
            spelling,
            rewriter: None,
            keeps_envelopes: false,
            wrapping: None,
            loses_comments: false,
            surveyor: None,
            max_size: None,
            data_files: None,
            read_back: None,
        })
    }

    /// Whether the output is a file that appears only when it is finished.
    pub fn is_staged(&self) -> bool {
        self.losses.stake() >= Stake::Copy
    }

    pub fn replaces_input(&self) -> bool {
        self.losses.stake() == Stake::Original
    }

    /// To be called before the messages of each further input are written.
    pub fn begin_source(&mut self, source: &Source) {
        if let Some(files) = &mut self.data_files {
            files.change_input(source.path());
        }
    }

    /// To be called for each record that `source` gives, before anything is written for it.
    pub fn follow(&mut self, source: &mut Source) -> Result<()> {
        let (text, wrapping) = source.take_surroundings();
        self.wrapping = wrapping.filter(|_| self.keeps_envelopes);
        match (text, &mut self.rewriter) {
            (Some(text), Some(rewriter)) => rewriter.next_record(*text),
            (Some(text), None) => {
                for part in [&text.header, &text.marker, &text.body, &text.tail] {
                    self.watch_comments(part, source)?;
                }
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn watch_comments(&mut self, text: &[u8], source: &Source) -> Result<()> {
        if self.loses_comments && comments::has_comments(text, source.layout().is_stream()) {
            self.loses_comments = false;
            self.lose(Loss::Other("its comments")).with_context(|| source.name().to_owned())?;
        }
        Ok(())
    }

    /// To be shown each message before it is edited.
    pub fn note_original(&mut self, message: &DynamicMessage) -> Result<()> {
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
        self.turn = (self.turn + 1) % self.encoders.len();
        let limit = self.max_size.unwrap_or(u64::MAX);
        ensure!(
            written <= limit,
            "the result could not be read back: it is larger than the limit of {}; raise the limit with --max-size",
            size(limit)
        );
        Ok(())
    }

    fn encode(&mut self, message: &DynamicMessage, provenance: &Provenance, unprintable: Option<Loss>) -> Result<u64> {
        let encoder = &mut self.encoders[self.turn];
        let Some(rewriter) = &mut self.rewriter else {
            unprintable.map_or(Ok(()), |loss| self.losses.admit(loss))?;
            return encoder.write(message, self.wrapping.as_deref());
        };
        // The old text may hold what a printer would leave out, in an `Any` that it gives as bytes.
        let edited = match (rewriter.edit(message, provenance), unprintable) {
            (Err(_), Some(loss)) => {
                self.losses.admit(loss)?;
                self.spelling.printable_part(message).and_then(|part| rewriter.edit(&part, provenance))
            }
            (edited, _) => edited,
        };
        let written = rewriter.write(edited.map_err(printing_error)?)?;
        encoder.copy_record(&rewriter.take_output()).map(|()| written)
    }

    /// Hands what was written to whoever reads the other end of a pipe.
    pub fn flush(&mut self) -> Result<()> {
        self.encoders.iter_mut().try_for_each(Encoder::flush)
    }

    /// To be called once all that is wanted of `source` has been written.
    pub fn end_source(&mut self, source: &Source) -> Result<()> {
        let name = || source.name().to_owned();
        let has_lost_names = self.rewriter.as_ref().is_none_or(Rewriter::has_lost_skipped_names);
        let envelopes = (source.has_envelopes() && !self.keeps_envelopes).then_some("the envelopes of its messages");
        for what in
            [source.left_out(), source.skipped_names().filter(|_| has_lost_names), envelopes].into_iter().flatten()
        {
            self.lose(Loss::Other(what)).with_context(name)?;
        }
        self.watch_comments(source.trailing_text(), source)?;
        if let Some(files) = self.data_files.as_ref().filter(|_| self.losses.stake() == Stake::Copy) {
            files.bring_along(&mut self.losses).with_context(name)?;
        }
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.finish(source.trailing_text()).with_context(name)?;
            self.encoders[0].copy_ending(&rewriter.take_output())?;
        }
        Ok(())
    }

    /// Ends the streams. The outputs are then still to be put in place.
    pub fn close(self) -> Result<Vec<Output>> {
        self.encoders.into_iter().map(Encoder::close).collect()
    }

    /// Ends the streams, puts the files in their place, and says so if they will need flags to be read.
    pub fn finish(mut self) -> Result<()> {
        let Some(read_back) = self.read_back.take() else { return Output::finish_together(self.close()?) };
        let files =
            Vec::from_iter(self.encoders.iter().filter_map(|encoder| encoder.choice_to_read(&read_back.options)));
        Output::finish_together(self.close()?)?;
        read_back.tell(&files);
        Ok(())
    }
}

fn open(path: Option<&Path>, layout: Layout) -> Result<Output> {
    let has_binary_headers = layout.format.names_fields() && layout.has_frames() && layout.framing != Framing::Recordio;
    if layout.format == Format::Binary || has_binary_headers { Output::binary(path) } else { Output::text(path) }
}

fn shard_paths(path: Option<&Path>, count: u32) -> Result<Vec<Option<PathBuf>>> {
    let path = path.filter(|path| !output::is_stdout(path)).context("--shards needs the name of a file, with -o")?;
    shards::ensure_no_other_set(path, count)?;
    output::allow_many_files();
    Ok((0..count).map(|index| Some(shards::name(path, index, count))).collect())
}
