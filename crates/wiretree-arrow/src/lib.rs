//! Protocol Buffers messages to Apache Arrow and back, without loss.

pub use {arrow_array, arrow_schema};
