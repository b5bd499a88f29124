//! The engine: message types as tables, parsed messages, drafts, and one way to read and write both.
//!
//! It names nothing above it: only `wire`, `error`, `path`, `literal` and `stack`. `tests/it/layers.rs` keeps it so.
//! The rest of the crate sees only what is exported here.
//!
//! # Glossary
//!
//! | Term | Meaning |
//! |---|---|
//! | table | What the engine knows of one message type. A schema owns tables that link to each other |
//! | immortal | Said of a schema of generated code, which is never freed and so never counted |
//! | introduced | Said of generated types that know their [`Run`] of the generator, which has the descriptors |
//! | home | What ties a table to its schema, and holds its default instance |
//! | foreign | Said of an extension that is generated apart from the message that it extends |
//! | shape | How a field's value is held in memory. Its encoding is how it is written |
//! | handle | One pointer to a message: a record, a draft or a default instance |
//! | document | A parsed input together with its index |
//! | index | The records and lists that the parser made, in an arena. It is *open* while it is being made |
//! | record | A parsed message: presence bits, and a *slot* for each of its type's first 60 fields |
//! | word | What a slot holds: a number, a span, or a pointer |
//! | span | A piece of the input in one word. An *outlier* is one that does not fit, kept in a side table |
//! | rest | Where a record keeps its unknown fields, and the *listed* ones, which have no slot. Most have none |
//! | run | A list in the index while it is being filled |
//! | step | What the parser's fast loop does for a field number. An *arrival* is a field that it left to the general path |
//! | window | The 48 bytes that the fast loop looks at for a field |
//! | forecast | A thread's guess at the size of an index |
//! | draft | A message that is being built or edited: a record on the heap. Its *base* is the one it was opened over |
//! | cell | A value that a draft owns, in one word: a number, a *blob* (string or bytes), a handle, a list or a map |
//! | place | Where a draft keeps one value that it lends out: in a slot, a list or a map |
//! | block | The memory of a draft or a cell. A thread keeps those that it frees, for its next ones |
//! | rivals | A field and the other members of its oneof |
//! | stored | Said of a field that has a word. It is *set* unless that is an empty list, or a zero without presence |
//! | view | The value of a field, borrowed from a record or a draft alike |
//! | patch | The bytes of a draft's base, with those of the changed fields replaced |
//! | pen | What the encoder writes with: the sink, with its position held in a register |
//!
//! # Invariants
//!
//! 1. A handle that is owned holds a count on its document or draft. A draft holds one on its base's document, and both
//!    hold one on their schema. Handles inside an index or a table, and those that a draft has left as they were in its
//!    base, hold none. They are only ever lent by shared reference and never dropped.
//! 2. An owned handle points to a default instance only if the schema is immortal.
//! 3. A table links only to tables of its own schema or of an immortal one, and foreign extensions are immortal.
//! 4. If a record says that a field is present, the field's word was made for the field's [`Shape`], and a span in a
//!    string field is valid UTF-8 unless it is a repaired one. The parser sees to this. Reads go by the shapes in the
//!    record's own table and never by a wrapper's type, so a wrong call from generated code gives a wrong answer or a
//!    panic, and nothing worse.
//! 5. A present slot of a draft holds a cell of its field's kind if its bit in `changed` is set, and otherwise the word
//!    of its base. A cell describes itself, so one that is lent out may be swapped for any other of its kind.
//! 6. An index is not written to once parsing ends. A draft or a cell is written only while its count is one, apart from
//!    notes, which are atomic and only ever say what is true of its contents.

mod compare;
mod draft;
mod encode;
mod handle;
mod index;
mod record;
mod required;
mod schema;
mod view;

pub(crate) use compare::comparable_unknown;
pub(crate) use draft::Merge;
pub use draft::{Blob, ListCell, MapCell, Place, Repaired, ValueCell};
pub(crate) use handle::{
    Body, SLOTS, as_bool_mut, cast_slice, cast_slice_mut, handle_mut, handle_of, low_half, present, try_unwrap, wrap,
    wrap_mut, wrap_ref, wrap_slice, wrap_slice_mut,
};
pub use handle::{Handle, Wrapper};
pub use index::ParseOptions;
pub(crate) use record::Lookup;
pub(crate) use schema::{Encoding, FieldKey};
pub use schema::{
    ExtensionRegistry, ExtensionSpec, FieldSpec, GeneratedExtension, GeneratedMessage, Label, Link, MessageSpec, Run,
    Shape, Style, Table, TableField, Type,
};
#[cfg(feature = "reflect")]
pub(crate) use schema::{Schema, SharedSchema, Source, TableLink};
#[cfg(feature = "reflect")]
pub(crate) use view::SetFields;
pub use view::View;
pub(crate) use view::{Entries, EntriesIter};
