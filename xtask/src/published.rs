//! The crates of the workspace that go to a registry.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub const COMMAND_LINE: &str = "wiretree-cli";

pub struct Crate {
    pub name: String,
    pub version: String,
    /// All but `default`.
    pub features: Vec<String>,
}

pub fn crates() -> Result<Vec<Crate>> {
    let metadata = oracles::output(oracles::cargo().args(["metadata", "--no-deps", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_slice(&metadata)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let crates: Option<Vec<_>> = packages.filter(|package| package["publish"].is_null()).map(describe).collect();
    let crates = crates.context("cannot read cargo's metadata")?;
    ensure!(!crates.is_empty(), "the workspace publishes no crate");
    Ok(crates)
}

fn describe(package: &Value) -> Option<Crate> {
    Some(Crate {
        name: package["name"].as_str()?.to_owned(),
        version: package["version"].as_str()?.to_owned(),
        features: package["features"].as_object()?.keys().filter(|name| *name != "default").cloned().collect(),
    })
}
