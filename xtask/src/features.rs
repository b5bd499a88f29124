//! `cargo xtask features`: each published library builds with no feature, and with each one alone.

use std::iter;

use anyhow::{Result, ensure};

use crate::published;

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "usage: cargo xtask features");
    for published::Crate { name, features, .. } in published::crates()? {
        // `cargo xtask package` builds it alone, as it installs it.
        if name == published::COMMAND_LINE && features.is_empty() {
            continue;
        }
        for feature in iter::once("").chain(features.iter().map(String::as_str)) {
            println!("{name} [{feature}]");
            // Clippy can deny warnings in the workspace alone, where RUSTFLAGS would rebuild every dependency.
            let mut clippy = oracles::cargo();
            clippy.args(["clippy", "--quiet", "--locked", "--package", &name, "--no-default-features"]);
            oracles::run(clippy.args(["--features", feature, "--", "-D", "warnings"]))?;
        }
    }
    Ok(())
}
