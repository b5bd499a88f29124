use std::fmt;

/// Why a tensor's elements cannot be read as numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TensorError {
    /// The element type of this name is no kind of number, as for strings.
    NotNumeric(String),
    /// The element type with this number is undefined, or newer than the schema.
    UnknownType(i32),
    /// An extent is negative or unknown, or their product overflows.
    BadShape,
    /// There is more or less data than the shape and the element type need.
    WrongLength {
        /// How much there is.
        found: u64,
        /// How much there should be.
        needed: u64,
        /// What both count: `bytes`, or `values` of a list.
        unit: &'static str,
    },
    /// The data is in another file, and was not given.
    External,
}

impl fmt::Display for TensorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotNumeric(name) => write!(f, "elements of type {name} are not numbers"),
            Self::UnknownType(0) => f.write_str("the tensor has no element type"),
            Self::UnknownType(number) => write!(f, "the element type {number} is not known"),
            Self::BadShape => f.write_str("the shape is unknown, negative or too large"),
            Self::WrongLength { found, needed, unit } => {
                let unit = if *needed == 1 { unit.trim_end_matches('s') } else { unit };
                write!(f, "the shape needs {needed} {unit}, but the tensor has {found}")
            }
            Self::External => f.write_str("the data is in another file"),
        }
    }
}

impl std::error::Error for TensorError {}
