//! The ONNX kit through its public API. `tests/interop/` checks it against the `onnx` package.

mod external;
mod java_api;
mod numbers;
mod types;
mod walk;
