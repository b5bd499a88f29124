//! Parsed messages: the parser, and the index that it makes over an input.
//!
//! Spans, runs and open records are trusted without a check, so only this module can make them.

#![allow(unsafe_code)]

mod arena;
mod document;
mod forecast;
mod open;
mod parse;
mod words;

use arena::{List, Run};
use document::OpenIndex;
pub(super) use document::{Document, Span};
use open::OpenRecord;
pub use parse::ParseOptions;
use words::Pair;
pub(super) use words::{Listed, ParsedBlob, Rest, SharedEntries};
pub(crate) use words::{ParsedBlobs, ParsedEntries};

use super::record::Word;
