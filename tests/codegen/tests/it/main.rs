//! Calls the generated code.

mod cases;
mod collections;
mod derive;
mod editing;
mod enums;
mod extensions;
mod names;
mod newer_values;
mod proto2;
mod proto3;
mod random_calls;
mod random_edits;
mod reach;
mod reflection;
mod reuse;
mod vendored;
mod web;
mod wrappers;
mod writer;

fn hex(bytes: impl AsRef<[u8]>) -> String {
    bytes.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
