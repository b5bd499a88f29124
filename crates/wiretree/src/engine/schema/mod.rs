//! Message types as tables. They hold no options, defaults or comments, so a program that only parses and writes builds
//! no descriptors.

mod field;
mod generated;
mod owner;
mod reach;
mod registry;
mod run;
mod shared;
mod spec;
mod step;
mod table;

pub(crate) use field::{Encoding, FieldKey};
pub use field::{Shape, TableField};
pub use generated::{GeneratedExtension, GeneratedMessage};
use owner::Home;
#[cfg(feature = "reflect")]
pub(crate) use owner::TableLink;
pub(super) use owner::TableRef;
pub(crate) use owner::{Attachment, Schema};
use reach::reaches_required;
pub use registry::ExtensionRegistry;
pub use run::Run;
pub(crate) use run::Source;
pub(crate) use shared::SharedSchema;
pub use spec::{ExtensionSpec, FieldSpec, Label, Link, MessageSpec, Style, Type};
pub(super) use step::{Op, ShortTag, Step, Steps, WriteOp};
use table::Oneof;
pub use table::Table;
