//! The TensorFlow kit through its public API. `tests/interop/` checks it against TensorFlow itself.

mod dump;
mod java_api;
mod non_finite;
mod scalars;
mod source;
mod summary;
mod tfrecord;
