//! The engines that people take tables to, and the other converters of messages to Arrow.

use anyhow::Result;

use crate::python::{self, Python};

/// An environment with pyarrow, DuckDB, Polars, Spark, ptars and Python's protobuf, and with maturin and pytest.
pub fn python() -> Result<Python> {
    let packages = [
        python::PROTOBUF,
        "pyarrow==27.0.0",
        "duckdb==2.0.1",
        "polars==2.2.0",
        "ptars==0.0.25",
        "pyspark==4.3.0",
        "maturin==1.17.1",
        "pytest==9.2.0",
    ];
    python::environment("engines", &packages)
}
