//! What the tests against other implementations share. The tests are in `tests/it`; `cargo xtask interop` runs them.

pub mod schema;
