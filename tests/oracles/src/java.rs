//! Java protobuf 3.21 and the protoc that matches it, unpacked from Debian 12's packages without installing them.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

const PACKAGES: [&str; 4] = ["libprotobuf-java", "protobuf-compiler", "libprotoc32", "libprotobuf32"];
/// Debian's own revision is left open, because each update withdraws the one before.
const VERSION: &str = "3.21.12-*";

fn usr() -> Result<PathBuf> {
    let folder = crate::install("java", VERSION, "Debian 12, after `apt-get update`", |folder| {
        let pins = PACKAGES.map(|package| format!("{package}={VERSION}"));
        crate::output(Command::new("apt-get").arg("download").args(pins).current_dir(folder))?;
        for archive in fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()? {
            crate::output(Command::new("dpkg-deb").arg("--extract").arg(archive.path()).arg(folder))?;
        }
        Ok(())
    })?;
    Ok(folder.join("usr"))
}

/// The runtime, for the class path of `javac` and `java`.
pub fn protobuf_jar() -> Result<PathBuf> {
    Ok(usr()?.join("share/java/protobuf.jar"))
}

/// The protoc whose `--java_out` suits that runtime. It knows no editions, and brings no schemas to import.
pub fn protoc() -> Result<Command> {
    let usr = usr()?;
    let mut protoc = Command::new(usr.join("bin/protoc"));
    protoc.env("LD_LIBRARY_PATH", usr.join(format!("lib/{}-linux-gnu", env::consts::ARCH)));
    Ok(protoc)
}
