//! The example service against Python's grpcio, and its JSON against Python's protobuf.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// Builds the example, which keeps tonic out of this crate, and returns its program.
fn build() -> Result<String> {
    let mut cargo = Command::new(env!("CARGO"));
    let messages = oracles::output(cargo.args(["build", "--package", "shop", "--message-format", "json"]))?;
    let mut messages = serde_json::Deserializer::from_slice(&messages).into_iter::<serde_json::Value>().flatten();
    messages.find_map(|message| message["executable"].as_str().map(str::to_owned)).context("cargo built no program")
}

#[test]
fn python_calls_the_shop_over_grpc_and_as_json() -> Result<()> {
    // This is the environment that has grpcio's client for reflection.
    let mut python = oracles::tensorflow::python()?.command();
    python.arg(oracles::repository().join("tests/interop/example/call.py"));

    let mut server = Command::new(build()?).stdout(Stdio::piped()).spawn()?;
    let first_line = BufReader::new(server.stdout.take().expect("asked for above")).lines().next();
    let answer = first_line.context("the server ended").and_then(|line| {
        oracles::output(python.arg(line?.strip_prefix("listening on ").context("the server names no address")?))
    });
    server.kill()?;
    server.wait()?;

    assert_eq!(String::from_utf8(answer?)?, "2 orders\n");
    Ok(())
}
