//! Messages to Arrow and back.

mod casts;
mod examples;
#[cfg(feature = "tables")]
mod files;
mod limits;
mod mapping;
mod properties;
mod support;
