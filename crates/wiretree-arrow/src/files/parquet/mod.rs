//! Parquet files.

mod int96;
mod read;
mod write;

use std::io;

use parquet::errors::ParquetError;

pub use self::read::open;
pub use self::write::ParquetWriter;

/// Gives back the system's own error, or else one of the kind `InvalidData`.
fn io_error(error: ParquetError) -> io::Error {
    let invalid = |cause| io::Error::new(io::ErrorKind::InvalidData, cause);
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(invalid, |error| *error),
        ParquetError::General(cause) | ParquetError::EOF(cause) => invalid(cause.into()),
        other => invalid(other.into()),
    }
}
