//! The parser: validates an input once, and builds an index over it.
//!
//! The loop in [`fast`] reads the fields that arrive as declared and for the first time. Whenever it meets anything else
//! it leaves that one field to [`general`], which has all of the format's rules and all the errors. Both write into the
//! same records, so nothing is ever parsed twice.
//!
//! It stores words in records, and so answers for the engine's invariant that each word was made for its field's shape
//! and that strings are valid.

#[cfg(feature = "reflect")]
mod adjacent;
mod fast;
mod general;
mod map;
mod message_set;
mod numbers;
mod options;
mod strings;
mod unslotted;
mod values;
mod window;

use std::collections::BTreeMap;

use bytes::Bytes;
use fast::Ancestors;
pub use options::ParseOptions;
use window::{Tail, Windows};

use crate::{
    engine::{
        Handle, Table,
        index::{Document, OpenIndex, Span},
    },
    error::{Cause, ParseError, WireFault},
    stack::Depth,
};

/// A parse stops listing missing fields at this many bytes of paths, so that the error stays small whatever the input.
const MAX_MISSING_PATHS: usize = 4096;

struct Indexer<'a> {
    input: &'a [u8],
    windows: Windows<'a>,
    options: &'a ParseOptions,
    index: OpenIndex,
    ancestors: Ancestors,
    /// Fields of messages at this level or deeper are left to the general path, which watches limit and stack.
    fast_levels: u32,
    /// Not zero if a required field was missing at the end of a message, though a later piece may have brought it.
    missing: u64,
    /// Maps that came in several runs, by address, to be sorted once at the end.
    unsorted_maps: Option<BTreeMap<usize, map::Unsorted>>,
    /// Messages down to this level end where the input does, and not where a length says. Only they can be cut short.
    open_level: u32,
    /// Whether messages that the end of the input cuts short are accepted.
    is_salvaging: bool,
}

impl Handle {
    #[inline]
    pub(crate) fn parse(table: &Table, input: Bytes, options: &ParseOptions) -> Result<Self, ParseError> {
        options.check_size(input.len() as u64)?;
        let message = index(table, input, options, false)?;
        let is_fine = options.allow_partial || message.document().is_some_and(Document::is_complete);
        if is_fine { Ok(message) } else { message.checked() }
    }

    /// All that comes before the first damage, and the error that describes the damage.
    pub(crate) fn salvage(table: &Table, mut input: Bytes, options: &ParseOptions) -> (Self, Option<ParseError>) {
        let error = match Self::parse(table, input.clone(), options) {
            Ok(message) => return (message, None),
            Err(error) => error,
        };
        let is_whole = error.missing_fields().is_some();
        let mut intact = if is_whole { input.len() } else { error.offset() as usize };
        loop {
            input.truncate(intact);
            match index(table, input.clone(), options, !is_whole) {
                Ok(message) => return (message, Some(error)),
                // What can only be read whole, such as an item of a MessageSet, is dropped whole.
                Err(error) => intact = (error.offset() as usize).min(input.len() - 1),
            }
        }
    }

    #[cold]
    fn checked(self) -> Result<Self, ParseError> {
        match self.missing_fields(MAX_MISSING_PATHS) {
            None => Ok(self),
            Some((missing, offset)) => Err(ParseError::new(Cause::MissingFields(missing), offset as u64)),
        }
    }
}

#[inline(never)]
fn index(table: &Table, input: Bytes, options: &ParseOptions, is_salvaging: bool) -> Result<Handle, ParseError> {
    let mut tail = Tail::ZEROS;
    let mut parser = Indexer::new(table, 1, &input, &mut tail, options, is_salvaging);
    let span = if is_salvaging { Span::NONE } else { parser.index.span(0..input.len()) };
    let root = parser.index.record(table.home().table(), span);
    parser.message(root, 0..input.len(), Depth::ROOT)?;
    if parser.unsorted_maps.is_some() {
        parser.sort_maps();
    }
    let (index, is_complete) = (&mut parser.index, parser.missing == 0);
    // SAFETY: the root and all spans are this index's, over this input, and the parser is done.
    Ok(unsafe { index.finish(root, 1, input, is_complete, options.extensions.clone()) })
}

impl<'a> Indexer<'a> {
    #[inline(always)]
    fn new(
        table: &Table,
        roots: usize,
        input: &'a [u8],
        tail: &'a mut Tail,
        options: &'a ParseOptions,
        is_salvaging: bool,
    ) -> Self {
        Self {
            input,
            windows: Windows::new(input, tail),
            options,
            index: OpenIndex::new(table, roots, input.len()),
            ancestors: Ancestors::new(),
            fast_levels: options.max_depth.min(Ancestors::LEVELS),
            missing: 0,
            unsorted_maps: None,
            open_level: 0,
            is_salvaging,
        }
    }

    /// The error for a field at `at`, in a message at `depth`.
    #[cold]
    fn error(&self, fault: WireFault, at: usize, depth: Depth) -> ParseError {
        let is_overrun = matches!(fault, WireFault::Cut(_)) && depth.level() > self.open_level;
        ParseError::new(if is_overrun { Cause::Overrun } else { Cause::Wire(fault) }, at as u64)
    }
}
