//! What the tests against other implementations share. The tests are in `tests/it`; `cargo xtask interop` runs them.

#![allow(clippy::missing_errors_doc, reason = "only tests call these, and any error fails them")]

pub mod schema;
