//! `cargo xtask python`: ruff on all of the project's Python, and mypy on what is not a test.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

const TOOLS: &[&str] = &["ruff==0.17.8", "mypy==2.5.0", "types-protobuf==7.37.0.20261227"];

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "usage: cargo xtask python");
    let mut git = Command::new("git");
    git.current_dir(oracles::repository()).args(["ls-files", "--cached", "--others", "--exclude-standard"]);
    git.args(["*.py", "*.pyi"]);
    let listing = String::from_utf8(oracles::output(&mut git)?)?;
    let files: Vec<_> = listing.lines().map(Path::new).collect();
    ensure!(!files.is_empty(), "git lists no Python");

    let python = oracles::python::environment("lint", TOOLS)?;
    let check = |tool: &str, files: &[&Path]| {
        oracles::run(python.command().current_dir(oracles::repository()).arg("-m").args(tool.split(' ')).args(files))
    };
    check("ruff check", &files)?;
    check("ruff format --check --force-exclude", &files)?;

    let sources = files.into_iter().filter(|file| !file.iter().any(|part| part == "tests"));
    let (package, mut sources): (Vec<_>, Vec<_>) = sources.partition(|file| file.starts_with("python"));
    check("mypy", &package)?;
    // Each folder's scripts import one another by bare names, so each folder is a program of its own.
    sources.sort_by_key(|file| file.parent());
    sources.chunk_by(|a, b| a.parent() == b.parent()).try_for_each(|folder| check("mypy", folder))
}
