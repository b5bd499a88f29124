//! jq 1.8.2, whose answers the filters must give.

use std::path::PathBuf;

use anyhow::Result;

/// The folder that holds `bin/jq`.
pub fn prefix() -> Result<PathBuf> {
    crate::conda::environment("jq", &["jq=1.8.2"])
}
