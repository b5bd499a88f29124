//! A plain, slow parser and random inputs, against which the engine is tested and fuzzed.
//!
//! The parser shares no code with the engine. It reads byte by byte into an owned tree, and takes only the schema from
//! wiretree's descriptors.

#![allow(clippy::missing_errors_doc, reason = "only tests call these, and any error fails them")]

mod agreement;
pub mod awkward;
mod edits;
mod parser;
pub mod random_schema;
pub mod random_wire;
pub mod sample;
#[allow(missing_docs, reason = "the names say it all")]
pub mod tree;
mod writer;

pub use agreement::{assert_adjacent_agreement, assert_agreement, assert_merge_is_concatenation};
pub use edits::{Donors, assert_copy_agrees, assert_edit_keeps_other_bytes, assert_edits_agree};
pub use parser::{merged, parse};
pub use writer::canonical;
