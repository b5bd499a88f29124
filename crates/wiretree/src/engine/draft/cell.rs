//! The values that a draft owns.

use super::{Items, ListCell, MapCell};
use crate::engine::{Blob, Handle, TableField, View, index::Record};

/// The value of a field, or of an element. It describes itself, so it is safe to read in any field.
#[derive(Clone)]
pub enum Cell {
    /// A number, bool or enum: its own bits, zero-extended.
    Bits(u64),
    /// A string or bytes.
    Blob(Blob),
    /// A message.
    Message(Handle),
    /// A list.
    List(ListCell),
    /// A map.
    Map(MapCell),
    /// Whatever the parsed message under the draft has.
    Inherited,
}

impl Cell {
    /// An owned copy of a value of `record`.
    pub(super) fn from_parsed(view: View<'_>, field: &TableField, record: Record<'_>) -> Self {
        let own = |view| Self::from_parsed(view, field, record);
        match view {
            View::Bits(bits) => Self::Bits(bits),
            View::Text(_) | View::Repaired(_) | View::Bytes(_) => Self::Blob(Blob::from_parsed(view, record)),
            View::Message(message) => Self::Message(message.clone()),
            View::Bools(items) => Self::List(ListCell::of(Items::Bools(items.into()))),
            View::Words32(items) => Self::List(ListCell::of(Items::Words32(items.into()))),
            View::Words64(items) => Self::List(ListCell::of(Items::Words64(items.into()))),
            View::Messages(items) => Self::List(ListCell::of(Items::Messages(items.into()))),
            View::Blobs(_) => Self::List(ListCell::of(Items::Blobs(
                view.elements().map(|item| Blob::from_parsed(item, record)).collect(),
            ))),
            View::Map(entries) => {
                Self::Map(MapCell::collect(field, entries.iter().map(|(key, value)| (own(key), own(value)))))
            }
        }
    }

    /// Makes bytes that go into a string field readable as a string.
    #[inline(always)]
    pub(crate) fn fit(self, field: &TableField) -> Self {
        match self {
            Self::Blob(blob) if field.kind.is_text() && !blob.is_text() => Self::Blob(blob.into_text()),
            cell => cell,
        }
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> Option<View<'_>> {
        match self {
            Self::Bits(bits) => Some(View::Bits(*bits)),
            Self::Blob(blob) => Some(blob.view()),
            Self::Message(message) => Some(View::Message(message)),
            Self::List(list) => Some(list.view()),
            Self::Map(map) => Some(map.view()),
            Self::Inherited => None,
        }
    }

    #[inline(always)]
    pub(crate) fn into_bits(self) -> u64 {
        if let Self::Bits(bits) = self { bits } else { wrong_shape() }
    }

    #[inline(always)]
    pub(super) fn into_blob(self) -> Blob {
        if let Self::Blob(blob) = self { blob } else { wrong_shape() }
    }

    #[inline(always)]
    pub(super) fn into_message(self) -> Handle {
        if let Self::Message(message) = self { message } else { wrong_shape() }
    }

    #[inline(always)]
    pub(crate) fn message_mut(&mut self) -> &mut Handle {
        if let Self::Message(message) = self { message } else { wrong_shape() }
    }

    /// Moves the messages in it to `orphans`.
    pub(super) fn give_up_children(self, orphans: &mut Vec<Handle>) {
        match self {
            Self::Message(message) => orphans.push(message),
            Self::List(ListCell { items: Items::Messages(messages), .. }) => orphans.extend(messages),
            Self::Map(map) => map.into_values().for_each(|value| value.give_up_children(orphans)),
            _ => {}
        }
    }
}

/// Only a call that generated code would never make gets here.
#[cold]
#[track_caller]
pub(crate) fn wrong_shape() -> ! {
    panic!("the value does not have the shape of its field")
}
