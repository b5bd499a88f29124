//! The kinds of table files, and how each is recognised.

use std::fmt;
use std::path::Path;

use wiretree_records::FileName;

/// How a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableFormat {
    /// Written with snappy; read with that, zstd, gzip or lz4.
    Parquet,
    /// Arrow's IPC file, which is also called Feather. Written without compression; read with lz4 or zstd too.
    Arrow,
    /// Arrow's IPC stream, which needs no seeking.
    ArrowStream,
    /// Only written.
    Csv,
}

impl TableFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Parquet, Self::Arrow, Self::ArrowStream, Self::Csv];

    /// So many bytes tell a format.
    pub(super) const LONGEST_SIGNATURE: usize = 6;

    /// One word for it, in lower case, which is its extension too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parquet => "parquet",
            Self::Arrow => "arrow",
            Self::ArrowStream => "arrows",
            Self::Csv => "csv",
        }
    }

    /// What a file's name promises. A shard's suffix and a compression's extension change nothing.
    pub fn of_name(path: impl AsRef<Path>) -> Option<Self> {
        FileName::of(path).last_extensions().find_map(|extension| match extension {
            "feather" => Some(Self::Arrow),
            _ => Self::ALL.iter().copied().find(|format| format.name() == extension),
        })
    }

    /// The format whose signature `head` begins with.
    pub fn of_content(head: &[u8]) -> Option<Self> {
        match head {
            [b'P', b'A', b'R', b'1', ..] => Some(Self::Parquet),
            [b'A', b'R', b'R', b'O', b'W', b'1', ..] => Some(Self::Arrow),
            // The marker before each message, and a length that is padded to 8 bytes.
            [0xff, 0xff, 0xff, 0xff, length, ..] if length % 8 == 0 => Some(Self::ArrowStream),
            _ => None,
        }
    }
}

impl fmt::Display for TableFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Parquet => "Parquet",
            Self::Arrow => "Arrow",
            Self::ArrowStream => "Arrow stream",
            Self::Csv => "CSV",
        })
    }
}
