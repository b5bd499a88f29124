//! Google's protobuf 35.1: protoc, its schemas, and the C++ and upb libraries.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

/// The folder that holds `bin`, `include` and `lib`.
pub fn prefix() -> Result<PathBuf> {
    crate::conda::environment("protobuf", &["libprotobuf=7.35.1"])
}

/// The folder that holds `google/protobuf/*.proto`.
pub fn include() -> Result<PathBuf> {
    Ok(prefix()?.join("include"))
}

/// protoc, which finds Google's schemas by itself.
pub fn protoc() -> Result<Command> {
    Ok(Command::new(prefix()?.join("bin/protoc")))
}

/// Has protoc compile `files` under `include`, and returns the `FileDescriptorSet` of them and their imports.
pub fn descriptor_set(include: &Path, files: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Vec<u8>> {
    crate::output(protoc()?.args(["--include_imports", "-o/dev/stdout", "-I"]).arg(include).args(files))
}
