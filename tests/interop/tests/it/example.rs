//! The example service against Python's grpcio, and its JSON against Python's protobuf.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

#[test]
fn python_calls_the_shop_over_grpc_and_as_json() -> Result<()> {
    // This is the environment that has grpcio's client for reflection.
    let mut python = oracles::tensorflow::python()?.command();
    python.arg(oracles::repository().join("tests/interop/example/call.py"));

    let mut server = Command::new(oracles::program("shop")?).stdout(Stdio::piped()).spawn()?;
    let first_line = BufReader::new(server.stdout.take().expect("asked for above")).lines().next();
    let answer = first_line.context("the server ended").and_then(|line| {
        oracles::output(python.arg(line?.strip_prefix("listening on ").context("the server names no address")?))
    });
    server.kill()?;
    server.wait()?;

    assert_eq!(String::from_utf8(answer?)?, "2 orders\n");
    Ok(())
}
