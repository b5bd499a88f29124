//! Programs and libraries from conda-forge.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

/// Installs `packages`, each as `name=version`, and returns their prefix.
pub fn environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    crate::install(name, &packages.join(" "), "micromamba on the PATH, and access to conda-forge", |prefix| {
        // micromamba takes no folder that it did not make itself.
        std::fs::remove_dir(prefix)?;
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]).arg(prefix);
        crate::output(micromamba.args(packages)).map(drop)
    })
}
