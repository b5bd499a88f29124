//! Files of Protocol Buffers messages, in any format, framing and compression.
//!
//! A `Reader` finds out how its input is laid out and gives the messages, and a `Writer` writes them in any [`Layout`].
//! Both need the feature `formats`. Under them, [`FrameReader`] and [`write_frame`] deal in bytes alone.
//!
//! ```
//! use wiretree::{prelude::*, well_known::Duration};
//! use wiretree_records::{Compression, Format, Framing, Input, Layout, ReadOptions, Reader, Writer};
//!
//! let mut writer = Writer::new(Vec::new(), Layout::new(Format::Binary, Framing::Tfrecord).compressed(Compression::Gzip))?;
//! for seconds in [1, 2] {
//!     writer.write(&Duration::builder().set_seconds(seconds).build())?;
//! }
//! let file = writer.finish()?;
//!
//! let reader = Reader::new(Input::new(&file[..]), &ReadOptions::of(Duration::descriptor()));
//! let durations: Vec<Duration> = reader.messages().collect::<Result<_, _>>()?;
//! assert_eq!(durations[1].seconds(), 2);
//! # Ok::<(), wiretree_records::Error>(())
//! ```

mod compression;
#[cfg(feature = "formats")]
mod digits;
#[cfg(feature = "formats")]
mod envelope;
mod error;
mod frames;
mod gzip;
mod layout;
mod name;
#[cfg(feature = "formats")]
mod read;
#[cfg(feature = "formats")]
pub mod text;
mod window;
#[cfg(feature = "formats")]
mod write;

pub use self::compression::{Compression, Compressor};
pub use self::error::{Error, ErrorKind, Place, Remedy};
pub use self::frames::{FrameReader, starts_with_tfrecord, write_frame};
pub use self::layout::{Choice, Envelope, Format, Framing, Layout};
pub use self::name::FileName;
#[cfg(feature = "formats")]
pub use self::{
    envelope::Wrapping,
    read::{Batch, Input, Notice, Outbox, Part, RawRecord, ReadOptions, Reader, Record, Selection, Split, Threads},
    write::{WriteOptions, Writer},
};

/// The most bytes that are taken of a record, or of a message whose size is not known in advance, by default.
pub const DEFAULT_MAX_SIZE: u64 = 2 << 30;
