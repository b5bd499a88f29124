//! Generates Rust types for [wiretree] from `.proto` files. No `protoc` is needed.
//!
//! Call [`Config`] from `build.rs`:
//!
//! ```no_run
//! fn main() -> Result<(), wiretree_build::Error> {
//!     wiretree_build::Config::new().include("proto").file("proto/shop.proto").compile()
//! }
//! ```
//!
//! Then `wiretree::include_protos!();` in the crate declares one module per package.

#![allow(clippy::needless_doctest_main, reason = "a build script is a program")]

mod config;
mod emit;
mod error;
mod names;
mod output;
mod previous;
mod runtime_types;
mod selection;
#[cfg(feature = "tonic")]
mod services;
mod watch;

pub use config::Config;
pub use error::Error;
pub use output::Output;
