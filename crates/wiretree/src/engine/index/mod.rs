//! Parsed messages: the parser, and the index that it makes over an input.
//!
//! Words, spans, runs and open records are trusted without a check, so they do not leave this module.

#![allow(unsafe_code)]

mod arena;
mod document;
mod open;
mod parse;
mod record;

use arena::Run;
pub(super) use document::Document;
use document::{OpenIndex, Span};
use open::OpenRecord;
pub use parse::ParseOptions;
use record::{Pair, Word};
pub(crate) use record::{ParsedBlobs, ParsedEntries, Record, RecordFields, Slot};
