//! `cargo xtask package`: packages the crates, then uses them from outside the checkout, as packages and through git.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use oracles::project::{Origin, Project};

use crate::published::{self, COMMAND_LINE, Crate};

const SAMPLE: &str = "crates/wiretree-onnx/samples/sentiment.onnx";

pub fn run(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "usage: cargo xtask package");
    // This refuses uncommitted changes, so the packages and the commit hold the same code.
    // Cargo would verify them by building each one apart, where `use_packages` builds them all once.
    oracles::run(cargo().args(["package", "--workspace", "--locked", "--no-verify"]))?;

    let outside = tempfile::tempdir()?;
    use_packages(&outside.path().join("packages")).context("from the packages")?;
    use_git(&outside.path().join("git")).context("through git")
}

fn use_packages(folder: &Path) -> Result<()> {
    let crates = published::crates()?;
    let command_line = crates.iter().find(|it| it.name == COMMAND_LINE).context("the command is not published")?;
    fs::create_dir_all(folder.join(".cargo"))?;
    let mut patches = "[patch.crates-io]\n".to_owned();
    for package in &crates {
        writeln!(patches, "{} = {{ path = {:?} }}", package.name, unpack(package, folder)?)?;
    }
    fs::write(folder.join(".cargo/config.toml"), patches)?;

    // The packaged lock file expects wiretree's crates in the registry. This points it to the patches.
    let source = folder.join(stem(command_line));
    oracles::output(cargo().current_dir(&source).args(["update", "--workspace"]))?;
    use_command(folder, cargo().arg("install").arg("--path").arg(&source))?;

    let installed = fs::read_to_string(source.join("Cargo.lock"))?;
    let is_built = |package: &&Crate| installed.contains(&format!("[[package]]\nname = {:?}\n", package.name));
    check_libraries(folder, crates.iter().filter(|package| !is_built(package)), &command_line.version)?;
    use_library(folder, Origin::Version(&command_line.version))
}

/// Compiles a crate that does nothing but depend on these.
fn check_libraries<'a>(folder: &Path, libraries: impl Iterator<Item = &'a Crate>, version: &str) -> Result<()> {
    let mut dependencies = "[dependencies]\n".to_owned();
    for Crate { name, .. } in libraries {
        writeln!(dependencies, r#"{name} = {{ path = "../wiretree/crates/{name}" }}"#)?;
    }
    let project = Project::new(folder.join("libraries"), "2024", &dependencies, Origin::Version(version))?;
    project.write("src/lib.rs", "")?;
    project.cargo("check").map(drop)
}

/// The checkout's commit.
pub fn head() -> Result<String> {
    let head = oracles::output(Command::new("git").current_dir(oracles::repository()).args(["rev-parse", "HEAD"]))?;
    Ok(str::from_utf8(&head)?.trim().to_owned())
}

fn use_git(folder: &Path) -> Result<()> {
    let commit = &head()?;
    fs::create_dir_all(folder)?;
    use_command(folder, cargo().args(["install", "--git", &oracles::repository_url(), "--rev", commit, COMMAND_LINE]))?;
    use_library(folder, Origin::Commit(commit))
}

fn use_command(folder: &Path, install: &mut Command) -> Result<()> {
    oracles::run(install.current_dir(folder).args(["--locked", "--debug", "--root", "."]))?;
    fs::copy(oracles::repository().join(SAMPLE), folder.join("model.onnx"))?;
    for (arguments, expected) in [
        (&["show", "model.onnx"][..], "op_type: \"MatMul\""),
        (&["query", "-c", "[.graph.node[].op_type | select(. == \"MatMul\")]", "model.onnx"], "[\"MatMul\"]\n"),
    ] {
        let mut wiretree = Command::new(folder.join("bin/wiretree"));
        let printed = String::from_utf8(oracles::output(wiretree.current_dir(folder).args(arguments))?)?;
        ensure!(printed.contains(expected), "{wiretree:?} printed no {expected:?}:\n{printed}");
    }
    Ok(())
}

fn use_library(folder: &Path, origin: Origin<'_>) -> Result<()> {
    let printed = Project::quick_start(folder.join("shop"), origin)?.cargo("run")?;
    ensure!(printed == Project::QUICK_START_OUTPUT, "the README's program printed {printed:?}");
    println!("the command and the README's program run from {origin:?}");
    Ok(())
}

fn unpack(package: &Crate, folder: &Path) -> Result<PathBuf> {
    let archive = oracles::repository().join(format!("target/package/{}.crate", stem(package)));
    oracles::run(Command::new("tar").current_dir(folder).arg("-xzf").arg(archive))?;
    Ok(folder.join(stem(package)))
}

fn stem(package: &Crate) -> String {
    format!("{}-{}", package.name, package.version)
}

/// With the workspace's profile and target folder, so that other people's crates are compiled once.
fn cargo() -> Command {
    let mut cargo = oracles::cargo();
    cargo.env("CARGO_TARGET_DIR", oracles::repository().join("target")).env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}
