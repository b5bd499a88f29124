//! Tests of the runtime through its public API.

mod formats;
mod layers;
mod reflect;
