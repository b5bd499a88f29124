//! Runs programs, with errors that show the command and what it said.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

/// The cargo that built this program, at the root of the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(crate::repository());
    // Build scripts that watch these would run again whenever cargo is started the other way.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Has cargo choose the interop tests. Dependencies then have the features that `cargo test --workspace` built them with.
pub const INTEROP_TEST: [&str; 5] = ["--workspace", "--features", "interop/peers", "--test", "peers"];

/// Builds one of the workspace's programs for the interop tests, and returns its file.
pub fn program(name: &str) -> Result<PathBuf> {
    output(cargo().args(["build", "--bin", name, "--target-dir", "target"]).args(INTEROP_TEST))?;
    Ok(crate::repository().join("target/debug").join(name))
}

/// Runs a command on this process's own streams, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}

/// Runs a command and returns its standard output. If it fails, the error holds its standard error.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| cannot_start(command))?;
    checked(command, output)
}

/// Like [`output`], with `input` as the command's standard input.
pub fn output_with_input(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| cannot_start(command))?;
    let mut stdin = child.stdin.take().expect("asked for above");
    let output = thread::scope(|scope| {
        // A command may stop reading early; its exit status says whether that was a failure.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output()
    })?;
    checked(command, output)
}

fn checked(command: &Command, Output { status, stdout, stderr }: Output) -> Result<Vec<u8>> {
    ensure!(status.success(), "{command:?} failed ({status}):\n{}", String::from_utf8_lossy(&stderr));
    Ok(stdout)
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`", command.get_program().display())
}
