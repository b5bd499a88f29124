//! Packages from npm.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

/// Installs `package`, given as `NAME@VERSION`, without running its scripts. Returns the `node_modules` that holds it.
pub fn package(name: &str, package: &str) -> Result<PathBuf> {
    let folder = crate::install(name, package, "npm on the PATH, and access to its registry", |folder| {
        let mut npm = Command::new("npm");
        crate::output(npm.args(["install", "--ignore-scripts", "--no-audit", package, "--prefix"]).arg(folder))
            .map(drop)
    })?;
    Ok(folder.join("node_modules"))
}
