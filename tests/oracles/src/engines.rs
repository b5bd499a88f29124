//! The engines that people take tables to, and the other converters of messages to Arrow.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;

use crate::python::{self, Python};

const PYARROW: &str = "pyarrow==27.0.0";

/// An environment with pyarrow, DuckDB, Polars, Spark, ptars and Python's protobuf, and with maturin and pytest.
pub fn python() -> Result<Python> {
    let packages = [
        python::PROTOBUF,
        PYARROW,
        "duckdb==2.0.1",
        "polars==2.2.0",
        "ptars==0.0.25",
        "pyspark==4.3.0",
        "maturin==1.17.1",
        "pytest==9.2.0",
    ];
    python::environment("engines", &packages)
}

/// An environment with the compiled part of tfx-bsl. The rest would need Beam, and a TensorFlow that wants an older protobuf.
pub fn tfx_bsl() -> Result<Python> {
    python::environment("tfx-bsl", &["--no-deps", python::PROTOBUF, "tfx-bsl==1.21.0", PYARROW, "numpy==2.4.6"])
}

/// Has pip build wiretree's own package from `source`, in this profile of cargo's, and install it into `folder`. With that
/// as `PYTHONPATH`, an environment has the package without being changed.
pub fn install_wiretree(source: &OsStr, profile: &str, folder: &Path) -> Result<()> {
    let mut pip = python()?.activated()?;
    pip.args(["-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--upgrade", "--target"]);
    pip.arg(folder).arg(source).env("MATURIN_PEP517_ARGS", format!("--locked --profile {profile}"));
    // Other people's crates are then compiled once.
    crate::output(pip.env("CARGO_TARGET_DIR", crate::repository().join("target"))).map(drop)
}
