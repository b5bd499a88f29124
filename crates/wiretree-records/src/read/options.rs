//! What a reader is told about its input.

use wiretree::json;
use wiretree::reflect::{DescriptorPool, MessageDescriptor};

use crate::{Choice, Envelope, Format, Framing, Layout};

/// The type, the limits, and as much of the layout as the caller knows.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(super) ty: Option<MessageDescriptor>,
    pub(super) pool: Option<DescriptorPool>,
    pub(super) choice: Choice,
    pub(super) envelope: Option<Envelope>,
    pub(super) fallback: Layout,
    pub(super) max_size: Option<u64>,
    pub(super) max_depth: usize,
    pub(super) json: json::Options,
    pub(super) ignore_unknown_fields: bool,
    pub(super) allow_partial: bool,
    /// The reader only tries out a layout for another, and must not try out further ones for its errors.
    pub(super) is_trial: bool,
}

impl ReadOptions {
    /// Without a schema. Every field of a binary message is then unknown, and JSON and text can only be read raw.
    pub fn new() -> Self {
        Self {
            ty: None,
            pool: None,
            choice: Choice::default(),
            envelope: None,
            fallback: Layout::new(Format::Binary, Framing::None),
            max_size: None,
            max_depth: 100,
            json: json::Options::new(),
            ignore_unknown_fields: false,
            allow_partial: false,
            is_trial: false,
        }
    }

    /// For messages of this type.
    pub fn of(ty: MessageDescriptor) -> Self {
        Self { ty: Some(ty), ..Self::new() }
    }

    /// Where JSON and text also look for extensions and for the types in an `Any`.
    pub fn pool(self, pool: &DescriptorPool) -> Self {
        Self { pool: Some(pool.clone()), ..self }
    }

    /// These parts of the layout hold, whatever the input's name and content suggest.
    pub fn layout(self, choice: impl Into<Choice>) -> Self {
        Self { choice: choice.into(), ..self }
    }

    /// The envelope of every record. By default the first record tells it.
    pub fn envelope(self, envelope: impl Into<Option<Envelope>>) -> Self {
        Self { envelope: envelope.into(), ..self }
    }

    /// The format and framing where nothing tells them. The default is one binary message.
    pub fn fallback(self, fallback: Layout) -> Self {
        Self { fallback, ..self }
    }

    /// Refuses a larger message. The default is none for a file that is not compressed, 64 MiB for what a compressed gRPC
    /// frame expands to, and otherwise 2 GiB.
    pub fn max_size(self, bytes: impl Into<Option<u64>>) -> Self {
        Self { max_size: bytes.into(), ..self }
    }

    /// Refuses deeper nesting. The default is 100.
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// How JSON is read. The pool, the limits and the two choices below are set here, and not there.
    pub fn json(self, json: json::Options) -> Self {
        Self { json, ..self }
    }

    /// Skips names in JSON and text that the schema lacks.
    pub fn ignore_unknown_fields(self, ignore_unknown_fields: bool) -> Self {
        Self { ignore_unknown_fields, ..self }
    }

    /// Whether required fields may be missing.
    pub fn allow_partial(self, allow_partial: bool) -> Self {
        Self { allow_partial, ..self }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new()
    }
}
