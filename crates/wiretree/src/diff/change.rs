use std::{iter, sync::Arc};

use super::Summary;
use crate::{
    Bytes, FieldPath, MapKey,
    reflect::{DynamicMessage, FieldDescriptor, Value},
    text,
};

/// One difference between two messages.
///
/// It prints as one line that is safe for a terminal, with long values cut short and redacted ones hidden.
#[derive(Clone)]
pub struct Change {
    pub(super) path: FieldPath,
    pub(super) field: Option<FieldDescriptor>,
    pub(super) holders: Option<Arc<Holders>>,
    pub(super) sides: [Option<HeldValue>; 2],
    pub(super) summary: Option<Summary>,
    pub(super) is_redacted: bool,
    /// How it prints messages.
    pub(super) text: Arc<text::Options>,
}

/// A message in both versions, and those around it. All changes within it share this.
pub(super) struct Holders {
    pub messages: [DynamicMessage; 2],
    pub outer: Option<Arc<Holders>>,
}

/// Lets go of the outer ones in a loop, since there may be too many to recurse.
impl Drop for Holders {
    fn drop(&mut self) {
        while let Some(mut outer) = self.outer.take().and_then(Arc::into_inner) {
            self.outer = outer.outer.take();
        }
    }
}

/// Which of the two messages have a value at the path of a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the second.
    Added,
    /// Only the first.
    Removed,
    /// Both. A field without presence always has a value.
    Changed,
}

/// Where a value is. A change holds on to messages, so that large values need no copy.
#[derive(Clone)]
pub(super) enum HeldValue {
    Field(DynamicMessage),
    Element(DynamicMessage, usize),
    Entry(DynamicMessage, MapKey),
    Payload(DynamicMessage),
    Unknown(Bytes),
}

impl Change {
    /// Whether the value was added, removed or changed.
    pub fn kind(&self) -> ChangeKind {
        match self.sides {
            [None, _] => ChangeKind::Added,
            [_, None] => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        }
    }

    /// Where the change is, as in `graph.node[3].name` or `labels["zone"]`.
    ///
    /// An extension is `(package.name)`, the inside of an `Any` is `[package.Type]`, and an unknown field is its number.
    /// An index counts in the second message, except that of a removed element.
    pub fn path(&self) -> &str {
        self.path.as_str()
    }

    /// [`path`](Self::path), step by step.
    pub fn field_path(&self) -> FieldPath {
        self.path.clone()
    }

    /// The field that holds the value, or `None` for an unknown field, whose values are its encoded bytes.
    pub fn field(&self) -> Option<&FieldDescriptor> {
        self.field.as_ref()
    }

    /// The messages around the change, each in both versions: first those whose field differs, and last the two that
    /// were compared. A program can name a change by them, or compare them in a way of its own.
    pub fn holders(&self) -> impl Iterator<Item = &[DynamicMessage; 2]> {
        iter::successors(self.holders.as_deref(), |holders| holders.outer.as_deref()).map(|holders| &holders.messages)
    }

    /// The value in the first message, as [`DynamicMessage::field_exact`] reads it.
    pub fn before(&self) -> Option<Value<'_>> {
        self.value(0)
    }

    /// The value in the second message.
    pub fn after(&self) -> Option<Value<'_>> {
        self.value(1)
    }

    /// How two long strings, bytes values or lists of numbers differ. Such a pair is one change.
    pub fn summary(&self) -> Option<Summary> {
        self.summary
    }

    /// Whether it prints `[REDACTED]` for its values. [`before`](Self::before) and [`after`](Self::after) still give them.
    pub fn is_redacted(&self) -> bool {
        self.is_redacted
    }

    fn value(&self, side: usize) -> Option<Value<'_>> {
        match self.sides[side].as_ref()? {
            HeldValue::Field(message) => Some(message.field_exact(self.field()?)),
            HeldValue::Element(message, index) => message.field_exact(self.field()?).as_list()?.get(*index),
            HeldValue::Entry(message, key) => message.field_exact(self.field()?).as_map()?.get(key.value()),
            HeldValue::Payload(message) => Some(Value::Message(message)),
            HeldValue::Unknown(bytes) => Some(Value::Bytes(bytes)),
        }
    }
}
