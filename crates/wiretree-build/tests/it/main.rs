//! `Config` and its output as text. The crate `codegen-tests` compiles and runs generated code.

mod config;
mod folder;
mod runtime;
