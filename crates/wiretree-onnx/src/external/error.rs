use std::{fmt, io};

/// Why a tensor's external data cannot be used.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExternalDataError {
    /// There is no `location`, or it is empty.
    NoLocation,
    /// The location is no file and starts with `#`, which stands for data in the memory of the model's writer.
    InMemory,
    /// The location is absolute or leads out of the model's folder. It was not looked at.
    Outside,
    /// The location ends as a folder's does, or has a name of only dots and spaces, which Windows takes for a folder.
    NotAFileName,
    /// The location passes through a symbolic link, or is a file with several hard links. ONNX refuses both.
    Link,
    /// There is no regular file at the location.
    Missing,
    /// The value of this key, `offset` or `length`, is not a whole number that fits an `int64`.
    NotANumber(&'static str),
    /// The tensor holds strings, which cannot be external.
    Strings,
    /// The tensor also has elements of its own.
    AlsoInline,
    /// `length` is not what the tensor's shape and type need.
    WrongLength {
        /// The value of `length`.
        stated: u64,
        /// The bytes needed.
        needed: u64,
    },
    /// There is no `length`, so the data runs to the end of the file, and that is more than the tensor needs.
    TooLong {
        /// The bytes from the offset to the end of the file.
        found: u64,
        /// The bytes needed.
        needed: u64,
    },
    /// The file ends before the data does.
    TooShort {
        /// The size of the file.
        size: u64,
        /// Where the data ends.
        needed: u64,
    },
    /// The tensor has several locations. Only the last is read, but ONNX's checker wants all of them to be sound.
    EarlierLocation {
        /// The one that is not.
        location: String,
        /// What is wrong with it.
        error: Box<ExternalDataError>,
    },
    /// The file could not be looked at.
    Io(io::Error),
}

impl fmt::Display for ExternalDataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLocation => f.write_str("no location is given"),
            Self::InMemory => f.write_str("the data was in the writer's memory, not in a file"),
            Self::Outside => f.write_str("the location is absolute or outside the model's folder"),
            Self::NotAFileName => f.write_str("the location is not the name of a file"),
            Self::Link => f.write_str("the location is a link, which could lead outside the model's folder"),
            Self::Missing => f.write_str("the file is missing"),
            Self::NotANumber(key) => write!(f, "the {key} is not a whole number"),
            Self::Strings => f.write_str("a tensor of strings cannot be external"),
            Self::AlsoInline => f.write_str("the tensor also holds data of its own"),
            Self::WrongLength { stated, needed } => write!(f, "the length is {stated}, but the shape needs {needed}"),
            Self::TooLong { found, needed } => {
                write!(f, "with no length, the data is the remaining {found} bytes, but the shape needs {needed}")
            }
            Self::EarlierLocation { location, error } => write!(f, "at the earlier location {location:?}, {error}"),
            Self::TooShort { size, needed } => write!(f, "the file is too short: {size} bytes of {needed}"),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ExternalDataError {}
