//! Protocol Buffers as immutable, cheaply shared trees over their wire bytes.
//!
//! Parsing validates the whole input once and builds an index; strings and bytes stay where they are. A builder is the
//! same handle, copy-on-write: an edit opens only the path that it touches, and all else is written back as the bytes
//! that it came from.
//!
//! ```
//! use wiretree::{prelude::*, well_known::Type};
//!
//! let mut builder = Type::builder();
//! builder.set_name("shop.Order").fields_mut().push_default().set_name("id").set_number(1);
//!
//! let order = Type::parse(builder.to_bytes())?;
//! assert_eq!(order.fields()[0].name(), "id");
//!
//! let mut edit = order.to_builder();
//! edit.fields_mut()[0].set_number(2);
//! assert_eq!((order.fields()[0].number(), edit.fields()[0].number()), (1, 2));
//! # Ok::<(), wiretree::ParseError>(())
//! ```
//!
//! `wiretree-build` generates message types from `.proto` files. [`Message`], [`Builder`] and [`Writer`] list what they
//! all can do.

// Generated code names the runtime by its crate name, also inside the runtime.
extern crate self as wiretree;

pub mod descriptor;
#[cfg(feature = "diff")]
pub mod diff;
#[cfg(feature = "json")]
pub mod json;
#[cfg(feature = "reflect")]
#[doc(hidden)]
pub mod language;
#[doc(hidden)]
pub mod literal;
#[cfg(feature = "reflect")]
pub mod reflect;
pub mod stream;
#[cfg(feature = "text")]
pub mod text;
pub mod well_known;
pub mod wire;

#[cfg(feature = "derive")]
mod derive;
mod engine;
mod error;
#[allow(unsafe_code, reason = "the macros that define wrappers vouch for their layout")]
mod generated;
mod include;
mod outline_macro;
mod path;
mod schema_sources;
mod stack;
#[cfg(any(feature = "json", feature = "text"))]
mod textual;
mod typed;
mod unknown;
mod writer;

pub use bytes::Bytes;
#[cfg(feature = "derive")]
pub use derive::{FromProto, ProtoError, ProtoErrorKind, ProtoValue, ToProto};
pub use engine::{ExtensionRegistry, ParseOptions};
pub use error::{MissingFields, ParseError, ParseErrorKind};
pub use path::{FieldPath, MapKey, PathStep};
#[cfg(feature = "reflect")]
pub use reflect::{Reflect, ReflectError};
#[cfg(any(feature = "json", feature = "text"))]
pub use textual::TextError;
pub use typed::{
    Addressable, AsKey, Builder, Contiguous, EditOutcome, Element, EnumMut, Extension, ExtensionType, IntoBytes,
    IntoElement, IntoExtension, List, ListIter, ListMut, Listed, Map, MapEntry, MapIter, MapMut, Message,
    ParseEnumError, Repeated,
};
pub use unknown::UnknownFields;
#[cfg(feature = "derive")]
pub use wiretree_derive::{FromProto, ToProto};
pub use writer::{Writer, copy_of};

/// The traits whose methods messages, builders and writers have.
pub mod prelude {
    #[cfg(feature = "reflect")]
    pub use crate::Reflect;
    pub use crate::{Builder, Message, Writer as _};
    #[cfg(feature = "derive")]
    pub use crate::{FromProto, ToProto};
}

/// What generated code is made of. It changes together with the generator, and is not for other use.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "serde")]
    pub use {
        crate::json::serde::{deserialize, deserialize_enum, serialize, serialize_enum},
        serde_core as serde,
    };

    #[cfg(feature = "derive")]
    pub use crate::derive::support as derive;
    #[cfg(feature = "reflect")]
    pub use crate::reflect::support::*;
    pub use crate::{
        __enumeration as enumeration, __message as message, __outline as outline, __require_version as require_version,
        engine::{
            ExtensionSpec, FieldSpec, GeneratedExtension, GeneratedMessage, Handle, Label, Link, MessageSpec, Place,
            Run, Shape, Style, Table, Type, ValueCell, View, Wrapper,
        },
        include::is_version,
        schema_sources::SCHEMA_SOURCES,
        typed::{Site, support::*},
        writer::{Fields, Fixed, Framing, WrapsFields, Zigzag},
    };
}
