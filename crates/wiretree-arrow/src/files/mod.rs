//! Files of records as record batches and, with the feature `tables`, files of tables.
//!
//! Everything here keeps the order of the rows, works on all cores, and takes the same memory for input of any length.

mod ahead;
mod batcher;
#[cfg(feature = "tables")]
mod csv;
mod dataset;
#[cfg(feature = "tables")]
mod format;
#[cfg(feature = "tables")]
mod ipc;
#[cfg(feature = "tables")]
mod parallel;
#[cfg(feature = "tables")]
mod parquet;
#[cfg(feature = "tables")]
mod reader;
#[cfg(feature = "tables")]
mod writer;

pub use self::ahead::Ahead;
pub use self::batcher::{Batcher, share_scan};
pub use self::dataset::{Batches, Cause, Dataset, DatasetError, RecordFile};
#[cfg(feature = "tables")]
pub use self::{
    format::TableFormat,
    reader::{TableReader, is_catching_panics},
    writer::TableWriter,
};
