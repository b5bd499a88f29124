//! Protocol Buffers messages to Apache Arrow and back, without loss.
//!
//! A [`Mapping`] gives a message type its columns and fills them. An [`Encoder`] turns the rows of any table into
//! messages. A value that does not fit is an [`Error`] with its row and path; nothing is clamped or wrapped.
//!
//! ```
//! use wiretree::{prelude::*, well_known::Type};
//! use wiretree_arrow::{EncodeOptions, Encoder, Mapping, Options};
//!
//! let types = ["shop.Order", "shop.Line"].map(|name| Type::builder().set_name(name).build());
//! let batch = Mapping::new(&Type::descriptor(), &Options::default())?.to_batch(&types)?;
//! assert_eq!((batch.num_rows(), batch.schema().field(0).name().as_str()), (2, "name"));
//!
//! let encoded = Encoder::new(&Type::descriptor(), &EncodeOptions::default()).encode(&batch)?;
//! assert_eq!(Type::parse(encoded.value(1))?, types[1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrays;
mod builder;
mod columns;
mod decode;
mod encode;
mod error;
mod examples;
#[cfg(feature = "records")]
pub mod files;
mod mapping;
mod metadata;
mod names;
mod options;
mod plan;
mod room;
mod time;
mod well_known;

pub use {arrow_array, arrow_schema};

pub use self::{
    builder::BatchBuilder,
    encode::{EncodeOptions, Encoder, to_binary},
    error::{Error, ErrorKind, Remedy},
    examples::Features,
    mapping::Mapping,
    options::{Enums, Options, Profile, Strings, Time, Unknown},
};
