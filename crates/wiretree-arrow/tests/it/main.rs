//! Messages to Arrow and back.

mod casts;
mod examples;
mod limits;
mod mapping;
mod properties;
mod support;
