//! `cargo xtask interop [FILTER]...`

use anyhow::Result;

pub fn run(arguments: &[String]) -> Result<()> {
    oracles::run(oracles::cargo().arg("test").args(oracles::INTEROP_TEST).arg("--").args(arguments))
}
