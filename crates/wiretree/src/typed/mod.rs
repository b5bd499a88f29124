//! The typed face of the engine: the traits and containers that generated code is made of.

mod access;
mod builder;
mod edit;
mod element;
pub(crate) mod enumeration;
mod extension;
mod into_bytes;
mod list;
mod list_mut;
mod macros;
mod map;
mod map_mut;
mod message;
mod number;

pub use builder::Builder;
pub use edit::EditOutcome;
pub use element::{Addressable, AsKey, Contiguous, Element, IntoElement, Listed};
pub use enumeration::{EnumMut, ParseEnumError};
pub use extension::{Extension, ExtensionType, IntoExtension, Repeated, Site};
pub use into_bytes::IntoBytes;
pub use list::{List, ListIter};
pub use list_mut::ListMut;
pub use macros::support;
pub use map::{Map, MapIter};
pub use map_mut::{MapEntry, MapMut};
pub use message::Message;
