//! The Rust examples of the README and of `docs/`, which the build script collects.

#![cfg(test)]
#![allow(dead_code, unused_imports, reason = "examples define and export things for the reader's own code")]

include!(concat!(env!("OUT_DIR"), "/examples.rs"));
