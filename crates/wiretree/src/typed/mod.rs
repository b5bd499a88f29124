//! The typed face of the engine: the traits and containers that generated code is made of.

mod access;
mod builder;
mod element;
mod extension;
mod into_bytes;
mod list;
mod list_mut;
mod macros;
mod map;
mod message;

pub use builder::Builder;
pub use element::{AsKey, Contiguous, Element, IntoElement, ParseEnumError};
pub use extension::{Extension, ExtensionType, IntoExtension, Repeated, Site};
pub use into_bytes::IntoBytes;
pub use list::{List, ListIter};
pub use list_mut::ListMut;
pub use macros::support;
pub use map::{Map, MapIter, MapMut};
pub use message::Message;
