//! The messages of an input: one, or a stream of records.

mod cutter;
mod detect;
mod input;
mod lone;
mod lookalike;
mod options;
mod parser;
mod salvage;
mod sample;
mod selection;
mod split;
mod threads;

use std::collections::VecDeque;
use std::io::Read;

use bytes::Bytes;
use wiretree::Message;

use self::cutter::{Cutter, Piece};
use self::detect::Detected;
pub(crate) use self::detect::{HEAD, choice_to_read};
pub use self::input::Input;
use self::lone::Lone;
pub use self::options::ReadOptions;
use self::parser::Parser;
pub use self::parser::{RawRecord, Record};
use self::salvage::Salvage;
use self::sample::Sample;
pub use self::selection::Selection;
pub use self::split::{Part, Split};
pub use self::threads::{Batch, Outbox, Threads};
use crate::{Choice, Compression, Envelope, Error, ErrorKind, Format, Framing, Layout, Remedy};

/// Something that the input holds and that is in none of the messages read.
#[derive(Debug)]
pub enum Notice {
    /// The frame with which gRPC-Web or Connect ends a call that succeeded. Only the first is told.
    Trailers {
        /// Where it begins.
        offset: u64,
    },
    /// There are blank lines between records of base64 or hex, which their writer may have meant as empty messages.
    BlankLines,
    /// JSON or text has reserved names or, if those are ignored, names that the schema lacks.
    SkippedNames,
    /// The first damaged record that salvaging skipped.
    FirstSkipped(Error),
    /// At the end: how many there were.
    Skipped {
        /// At least one.
        records: u64,
    },
    /// The damage at which salvaging had to stop.
    Stopped(Error),
}

/// An iterator over the messages of an input. It ends after its first error.
///
/// A message is a slice of the reader's buffer and keeps that, of 64 KiB or more, alive; `detach` one that you store.
pub struct Reader<'a> {
    layout: Layout,
    head: Sample,
    /// Of the input, if it is known.
    size: Option<u64>,
    state: State<'a>,
    parser: Parser,
    is_skipping_names: bool,
    selection: Selection,
    /// `None` unless damage is salvaged.
    salvage: Option<Salvage>,
    /// Chosen records that threads have left, with their numbers, and then any error that cutting met.
    pending: VecDeque<Result<(u64, Piece), Error>>,
    notices: VecDeque<Notice>,
    trailing_text: Bytes,
    /// The number of the next record that is cut, and that of the last that was given out.
    next_number: u64,
    last_number: Option<u64>,
    records: u64,
    /// Those that the selection left out.
    passed_over: u64,
    /// After how many records threads are worth starting.
    shares_from: u64,
}

enum State<'a> {
    Lone(Lone<'a>),
    Stream(Cutter<'a>),
    Ended,
}

impl<'a> Reader<'a> {
    /// Reads as much of `input` as it takes to settle its layout. Any error in that comes from the first read.
    pub fn new(mut input: Input<'a>, options: &ReadOptions) -> Self {
        let (size, mapper) = (input.size, input.mapper.take());
        let Detected { layout, content, head } = detect::detect(input, options);
        let refusal = lookalike::lfs_pointer(&head.bytes).or_else(|| match (layout.format, layout.framing) {
            (Format::Json, Framing::None) if head.is_whole && head.bytes.is_empty() => {
                Some(Error::invalid("the file is empty"))
            }
            (format, Framing::Array) if format != Format::Json => Some(Error::invalid("only JSON has arrays")),
            _ => None,
        });
        let state = match layout.compression {
            _ if refusal.is_some() => State::Ended,
            _ if layout.is_stream() => State::Stream(Cutter::new(content, layout, options.max_size)),
            Compression::None => {
                State::Lone(Lone { content, size, mapper: mapper.filter(|_| layout.format == Format::Binary) })
            }
            _ => State::Lone(Lone { content, size: None, mapper: None }),
        };
        Self {
            layout,
            head,
            size,
            state,
            parser: Parser::new(options, layout),
            is_skipping_names: false,
            selection: Selection::all(),
            salvage: None,
            pending: refusal.map(Err).into_iter().collect(),
            notices: VecDeque::new(),
            trailing_text: Bytes::new(),
            next_number: 0,
            last_number: None,
            records: 0,
            passed_over: 0,
            shares_from: threads::LONG,
        }
    }

    /// Makes damage a [`Notice`], as long as anything can be read: a record whose length is sound is skipped, and other
    /// damage ends the input. Of a lone binary message, this gives the fields before the damage.
    pub fn salvage(&mut self) {
        self.salvage = Some(Salvage::new(self.layout));
    }

    /// Reads only these records. The others are neither parsed nor verified.
    pub fn select(&mut self, selection: Selection) {
        self.selection = selection;
    }

    /// From now on, gives the text of each record of JSON or text.
    pub fn keep_text(&mut self) {
        self.parser.keeps_text = true;
    }

    /// How the input is laid out.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The envelope of the records, once one has been read.
    pub fn envelope(&self) -> Envelope {
        self.parser.envelope.unwrap_or(Envelope::None)
    }

    /// The first bytes of the input after decompression. They are empty only if it is, or cannot be read.
    pub fn head(&self) -> &[u8] {
        &self.head.bytes
    }

    /// What is left of the selection, for the next input.
    pub fn selection(&self) -> Selection {
        self.selection
    }

    /// How many messages have been read.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// The number of the last record that was read, also by a thread.
    pub fn last_number(&self) -> Option<u64> {
        self.last_number
    }

    /// At the end of a stream of JSON or text, what follows its last record.
    pub fn trailing_text(&self) -> &Bytes {
        &self.trailing_text
    }

    /// The oldest notice that has not been taken. There are never more than a few.
    #[inline]
    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// What else the input may be, for a caller who doubts a message that did parse.
    pub fn lookalike(&self) -> Option<Remedy> {
        lookalike::remedy(&self.head, self.layout)
    }

    /// The framing in which an input that was taken for one message also reads, as a stream of no or few records may.
    /// Who reads many files can tell better than the content of one whether that is meant.
    pub fn possible_framing(&self) -> Option<Framing> {
        if self.layout.is_stream() {
            return None;
        } else if self.head().is_empty() {
            return Some(Framing::Delimited);
        }
        match self.lookalike()? {
            Remedy::ReadAs(Choice { format: None, framing, compression: None }) => framing,
            _ => None,
        }
    }

    /// The messages as the generated type `M`, whose descriptor the options should have.
    pub fn messages<M: Message>(self) -> impl Iterator<Item = Result<M, Error>> {
        self.map(|record| record?.message.to_message().map_err(Error::invalid))
    }

    /// The rest of a stream of JSON without frames, as text in UTF-8, for a caller to whom its values are no messages.
    pub fn into_json(self) -> Option<impl Read + 'a> {
        if let State::Stream(Cutter::Json(input, _)) = self.state { Some(input.window) } else { None }
    }

    /// The next message.
    ///
    /// # Errors
    ///
    /// If reading fails, or the input is damaged, beyond a limit or not of the type. That ends the input.
    pub fn read(&mut self) -> Result<Option<Record>, Error> {
        if matches!(self.state, State::Lone(_)) {
            return self.read_lone();
        }
        loop {
            let (number, piece) = match self.next_piece() {
                Ok(Some(next)) => next,
                end => return self.finish(end.err(), true).map(|()| None),
            };
            if self.parser.envelope.is_none() {
                self.parser.envelope = self.parser.payload(&piece).ok().map(|(bytes, _)| Envelope::of(&bytes));
            }
            match self.interpret(|parser| parser.record(number, &piece)) {
                Ok(record) => {
                    let (is_typed, notify) = (self.head.options.ty.is_some(), |it| self.notices.push_back(it));
                    if self.salvage.as_mut().is_some_and(|salvage| !salvage.accept(&record.message, is_typed, notify)) {
                        return self.finish(None, false).map(|()| None);
                    }
                    self.count(number, 1);
                    return Ok(Some(record));
                }
                Err(error) => self.pass_over(error.in_record(number))?,
            }
        }
    }

    /// The bytes of the next record, which are not parsed. Damage is not salvaged.
    ///
    /// # Errors
    ///
    /// If reading fails, or the compression, the framing or an envelope is damaged. That ends the input.
    pub fn read_raw(&mut self) -> Result<Option<RawRecord>, Error> {
        let (number, payload) = match self.take_lone() {
            Some((bytes, None)) => (0, self.decode_lone(bytes).map(|bytes| (bytes, 0))),
            Some((_, Some(error))) => return Err(error),
            None => match self.next_piece().inspect_err(|_| self.stop())? {
                Some((number, piece)) => (number, self.parser.payload(&piece)),
                None => return Ok(None),
            },
        };
        let raw = payload.and_then(|payload| {
            self.parser.envelope.get_or_insert_with(|| Envelope::of(&payload.0));
            self.parser.unwrap(number, payload)
        });
        let raw = raw.inspect_err(|_| self.stop());
        let raw = raw.map_err(|error| error.in_record(self.layout.is_stream().then_some(number)))?;
        self.count(number, 1);
        Ok(Some(raw))
    }

    /// Treats the last record as damaged, for a reason of the caller's own. If it can be salvaged it counts as skipped.
    ///
    /// # Errors
    ///
    /// Otherwise `error`, with its place. That ends the input.
    pub fn reject(&mut self, error: Error) -> Result<(), Error> {
        self.records = self.records.saturating_sub(1);
        if self.layout.is_stream() { self.pass_over(error.in_record(self.last_number)) } else { Err(error) }
    }

    #[inline]
    fn count(&mut self, last_number: u64, records: u64) {
        (self.last_number, self.records) = (Some(last_number), self.records + records);
    }

    fn has_good_record(&self) -> bool {
        self.records + self.passed_over > 0
    }

    /// The next record that the selection admits.
    #[inline]
    fn next_piece(&mut self) -> Result<Option<(u64, Piece)>, Error> {
        self.pending.pop_front().map_or_else(|| self.cut_piece(), |pending| pending.map(Some))
    }

    #[inline]
    fn cut_piece(&mut self) -> Result<Option<(u64, Piece)>, Error> {
        while let State::Stream(cutter) = &mut self.state
            && !self.selection.is_complete()
        {
            let number = self.next_number;
            match cutter.read(|notice| self.notices.push_back(notice)) {
                Ok(Some(piece)) => {
                    self.next_number += 1;
                    if self.selection.admits_next() {
                        return Ok(Some((number, piece)));
                    }
                    self.passed_over += 1;
                }
                end => {
                    if end.is_ok() {
                        self.trailing_text = cutter.rest();
                    }
                    self.state = State::Ended;
                    return end.map(|_| None).map_err(|error| error.in_record(number));
                }
            }
        }
        Ok(None)
    }

    /// Only a strict attempt tells whether any names are skipped, and one that fails is enough.
    #[inline]
    fn interpret(&mut self, parse: impl Fn(&Parser) -> Result<Record, Error>) -> Result<Record, Error> {
        let options = &self.head.options;
        let may_skip = self.layout.format == Format::Text || options.ignore_unknown_fields;
        let record = match parse(&self.parser) {
            Err(error) if may_skip && !self.is_skipping_names && matches!(error.kind(), ErrorKind::Text(_)) => {
                let lenient = self.parser.skipping_names(options.ignore_unknown_fields);
                let record = parse(&lenient)?;
                (self.parser, self.is_skipping_names) = (lenient, true);
                self.notices.push_back(Notice::SkippedNames);
                record
            }
            parsed => parsed?,
        };
        if options.allow_partial { Ok(record) } else { record.ensure_complete().map(|()| record) }
    }

    /// Deals with damage inside a record.
    #[cold]
    fn pass_over(&mut self, error: Error) -> Result<(), Error> {
        self.selection.refund();
        let Some(salvage) = &mut self.salvage else {
            self.stop();
            return Err(self.explain(error, Remedy::SalvageOthers));
        };
        if salvage.skip(error) { Ok(()) } else { self.finish(None, false) }
    }

    /// Ends a stream. Without `damage`, `is_at_end` says that nothing is left unread but what was not chosen.
    #[cold]
    fn finish(&mut self, damage: Option<Error>, is_at_end: bool) -> Result<(), Error> {
        self.stop();
        let (is_at_end, has_good_record) = (is_at_end && damage.is_none(), self.has_good_record());
        let outcome = match &mut self.salvage {
            Some(salvage) if !damage.as_ref().is_some_and(Error::is_io) => {
                salvage.finish(damage, is_at_end, has_good_record, |notice| self.notices.push_back(notice))
            }
            _ => damage.map_or(Ok(()), Err),
        };
        outcome.map_err(|error| self.explain(error, Remedy::SalvageBeginning))
    }

    fn stop(&mut self) {
        self.state = State::Ended;
        self.pending.clear();
    }

    /// Gives an error the remedy that would work. `salvaging` is what that would do about it.
    fn explain(&self, mut error: Error, salvaging: Remedy) -> Error {
        let is_plain = self.layout.compression == Compression::None;
        if matches!(error.kind(), ErrorKind::TooLarge { size, .. } if is_plain && self.size.is_some_and(|all| *size > all))
            && self.layout.framing != Framing::Grpc
        {
            // The length is false, so no limit would be high enough.
            error = error.with_remedy(None);
        }
        if error.is_io() || self.head.options.is_trial || error.remedy().is_some() {
            return error;
        }
        let may_be_other = !matches!(error.kind(), ErrorKind::CallFailed(_) | ErrorKind::Incomplete(_));
        let remedy = match self.has_good_record() {
            true => Some(salvaging),
            false => may_be_other.then(|| self.lookalike()).flatten(),
        };
        error.with_remedy(remedy)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
