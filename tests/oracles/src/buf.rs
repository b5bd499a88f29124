//! buf 1.76, for Linux on x86-64.

use std::process::Command;

use anyhow::Result;

const PACKAGE: &str = "@bufbuild/buf-linux-x64@1.76.0";

/// The command, with a cache of its own.
pub fn buf() -> Result<Command> {
    let folder = crate::npm::package("buf", PACKAGE)?;
    let mut buf = Command::new(folder.join("@bufbuild/buf-linux-x64/bin/buf"));
    buf.env("BUF_CACHE_DIR", folder.with_file_name("cache"));
    Ok(buf)
}
