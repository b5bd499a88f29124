//! gRPC for wiretree's messages, through [tonic].
//!
//! Clients and servers come from `wiretree-build` with its feature `tonic`, and use the [`Codec`] of this crate. A
//! received message of 32 KiB or more is parsed where it lies in tonic's buffer. A shorter one is copied out of it first,
//! so that keeping the message does not keep the buffer.
//!
//! ```toml
//! [dependencies]
//! tonic = "0.14"
//! wiretree = "0.2"
//! wiretree-tonic = "0.2"
//!
//! [build-dependencies]
//! wiretree-build = { version = "0.2", features = ["tonic"] }
//! ```
//!
//! [`DynamicCodec`] calls a service whose schema is loaded at run time, and [`file_descriptor_set`] feeds tonic's
//! reflection service.

mod codec;
mod reflection;

pub use codec::{Codec, DynamicCodec};
pub use reflection::file_descriptor_set;
