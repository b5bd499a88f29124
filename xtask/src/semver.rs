//! `cargo xtask semver COMMIT`: lists what the libraries offered at that commit and no longer do.

use std::process::Command;

use anyhow::{Result, bail};

use crate::published::COMMAND_LINE;

/// It must read the rustdoc JSON of the compiler in use.
const CARGO_SEMVER_CHECKS: &str = "0.51.0";

/// Its own profiles optimise some 300 crates, and nearly all of its time goes to a few.
const QUICK_BUILD: &[&str] = &[
    "--debug",
    "--config=profile.dev.debug=false",
    "--config=profile.dev.opt-level=1",
    "--config=profile.dev.package.'*'.opt-level=0",
    "--config=profile.dev.package.trustfall_core.opt-level=1",
    "--config=profile.dev.package.trustfall_rustdoc.opt-level=1",
    "--config=profile.dev.package.trustfall-rustdoc-adapter.opt-level=1",
];

pub fn run(arguments: &[String]) -> Result<()> {
    let [commit] = arguments else { bail!("usage: cargo xtask semver COMMIT") };
    let mut checks = crate::tool::command("semver-checks", CARGO_SEMVER_CHECKS, QUICK_BUILD)?;
    // Otherwise each side of each crate compiles all of its dependencies again.
    checks.env("CARGO_BUILD_BUILD_DIR", oracles::repository().join("target/semver-checks/build"));
    // Between 0.1 and 0.2 it would otherwise allow every break, and list none.
    checks.args(["--release-type", "minor", "--all-features", "--baseline-rev", commit]);

    let mut git = Command::new("git");
    git.current_dir(oracles::repository()).args(["ls-tree", "--name-only", &format!("{commit}:crates")]);
    let earlier = String::from_utf8(oracles::output(&mut git)?)?;
    for library in earlier.lines().filter(|name| *name != COMMAND_LINE) {
        checks.args(["--package", library]);
    }
    oracles::run(&mut checks)
}
