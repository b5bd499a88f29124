//! TensorFlow itself, 1.5 GB installed, with the gRPC library that it depends on.

use anyhow::Result;

use crate::python::{self, Python};

/// An environment with `tensorflow`, `grpc` and `grpc_reflection`.
pub fn python() -> Result<Python> {
    let packages = [python::PROTOBUF, "tensorflow-cpu==2.22.0", "grpcio==1.86.1", "grpcio-reflection==1.86.0"];
    python::environment("tensorflow", &packages)
}
