//! The compiler through its public API. `tests/interop/` compares it with protoc.

mod cases;
mod diagnostics;
mod files;
mod limits;
mod mutants;
mod print;
mod rules;

use wiretree_compiler::{Compilation, Compiler, Error};

/// Compiles one file that imports only built-in files.
fn compile(text: impl Into<Vec<u8>>) -> Result<Compilation, Error> {
    Compiler::new().resolver([("main.proto", text.into())]).include_source_info(true).compile(["main.proto"])
}
