//! What goes wrong in reading binary input and in building.

use std::{error::Error, fmt, io};

use crate::path::{FieldPath, MapKey, PathStep};

/// Binary input that cannot be read: where, in which field and why.
///
/// ```
/// use wiretree::{ParseErrorKind, prelude::*, well_known::Any};
///
/// let error = Any::parse(b"\x12\x05abc").unwrap_err();
/// assert_eq!(error.kind(), ParseErrorKind::Truncated);
/// assert_eq!(error.to_string(), "at byte 0, in value: the input ends 2 bytes early");
/// ```
pub struct ParseError(Box<Details>);

struct Details {
    cause: Cause,
    offset: u64,
    record: Option<u64>,
    /// Innermost first, because steps are added as the parser unwinds.
    path: Vec<PathStep>,
    missing_bytes: Option<u64>,
}

/// The class of a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The input ends inside a field or record.
    Truncated,
    /// The bytes are not the wire format.
    Malformed,
    /// A string that must be UTF-8 is not.
    InvalidUtf8,
    /// Messages nest deeper than `max_depth`.
    TooDeep,
    /// The input is larger than `max_size`.
    TooLarge,
    /// Required fields are not set.
    MissingFields,
    /// Reading failed.
    Io,
}

#[derive(Debug)]
pub(crate) enum Cause {
    Wire(WireFault),
    /// A field ends after the message that holds it, though the input goes on.
    Overrun,
    InvalidUtf8 {
        valid: usize,
    },
    TooLarge {
        limit: u64,
    },
    MissingFields(MissingFields),
    Io(io::Error),
}

/// What can be wrong with bytes whatever their schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WireFault {
    /// The bytes ran out; by how many, if a length or a fixed width says so.
    Cut(Option<u64>),
    LongVarint,
    LongTag,
    LongLength,
    FieldZero,
    WireType(u8),
    StrayGroupEnd(u32),
    WrongGroupEnd {
        start: u32,
        end: u32,
    },
    PartialElement,
    TooDeep {
        limit: u32,
    },
}

impl ParseError {
    #[cold]
    pub(crate) fn new(cause: Cause, offset: u64) -> Self {
        let missing_bytes = if let Cause::Wire(WireFault::Cut(missing)) = cause { missing } else { None };
        Self(Box::new(Details { cause, offset, record: None, path: Vec::new(), missing_bytes }))
    }

    /// Adds the field that holds the damage, and the element of it.
    #[cold]
    pub(crate) fn within(mut self, field: &str, element: Option<usize>) -> Self {
        self.0.path.extend(element.map(PathStep::Index).into_iter().chain([PathStep::named(field)]));
        self
    }

    #[cold]
    pub(crate) fn within_unknown(mut self, number: u32) -> Self {
        self.0.path.push(PathStep::Unknown(number));
        self
    }

    /// Adds a map and the key, which takes the place of the step into the entry's own field.
    #[cold]
    pub(crate) fn within_entry(mut self, map: &str, key: Option<MapKey>) -> Self {
        self.0.path.pop();
        self.0.path.push(PathStep::for_error(key));
        self.within(map, None)
    }

    /// Notes that an enclosing length promised this many bytes more than there are.
    pub(crate) fn lacking(mut self, bytes: u64) -> Self {
        self.0.missing_bytes = self.0.missing_bytes.max(Some(bytes));
        self
    }

    /// Makes the offset count from `start` bytes earlier.
    pub(crate) fn after(mut self, start: u64) -> Self {
        self.0.offset += start;
        self
    }

    pub(crate) fn in_record(mut self, record: u64) -> Self {
        self.0.record = Some(record);
        self
    }

    /// The class of the error.
    pub fn kind(&self) -> ParseErrorKind {
        match self.0.cause {
            Cause::Wire(WireFault::Cut(_)) => ParseErrorKind::Truncated,
            Cause::Wire(WireFault::TooDeep { .. }) => ParseErrorKind::TooDeep,
            Cause::Wire(_) | Cause::Overrun => ParseErrorKind::Malformed,
            Cause::InvalidUtf8 { .. } => ParseErrorKind::InvalidUtf8,
            Cause::TooLarge { .. } => ParseErrorKind::TooLarge,
            Cause::MissingFields(_) => ParseErrorKind::MissingFields,
            Cause::Io(_) => ParseErrorKind::Io,
        }
    }

    /// Where the damaged field starts, counted from the start of the input or stream. All before it is well formed.
    pub fn offset(&self) -> u64 {
        self.0.offset
    }

    /// The damaged record of a stream, counted from zero.
    pub fn record(&self) -> Option<u64> {
        self.0.record
    }

    /// The path to the damaged field, such as `graph.node[3].name`; empty at the top level.
    pub fn path(&self) -> String {
        self.field_path().to_string()
    }

    /// [`path`](Self::path), step by step.
    pub fn field_path(&self) -> FieldPath {
        self.0.path.iter().rev().cloned().collect()
    }

    /// How many bytes are missing at the end of the input, as far as its lengths tell.
    pub fn missing_bytes(&self) -> Option<u64> {
        self.0.missing_bytes
    }

    /// The required fields that are not set, if that is the cause. A parse lists the first 4 KiB of paths.
    pub fn missing_fields(&self) -> Option<&MissingFields> {
        if let Cause::MissingFields(missing) = &self.0.cause { Some(missing) } else { None }
    }

    /// The cause in words, without the place.
    pub fn reason(&self) -> String {
        let early = |n| format!("the input ends {n} {} early", if n == 1 { "byte" } else { "bytes" });
        match (&self.0.cause, self.0.missing_bytes) {
            (Cause::Wire(WireFault::Cut(_)), Some(missing)) => early(missing),
            (cause, Some(missing)) => format!("{cause}, and {}", early(missing)),
            (cause, None) => cause.to_string(),
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(record) = self.0.record {
            write!(f, "record {record}, ")?;
        }
        write!(f, "at byte {}", self.0.offset)?;
        if !self.0.path.is_empty() {
            write!(f, ", in {}", self.path())?;
        }
        write!(f, ": {}", self.reason())
    }
}

impl fmt::Debug for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ParseError({self})")
    }
}

impl Error for ParseError {}

impl From<ParseError> for io::Error {
    /// Gives back the reader's own error, if that was the cause.
    fn from(error: ParseError) -> Self {
        match error.0.cause {
            Cause::Io(error) => error,
            Cause::Wire(WireFault::Cut(_)) => Self::new(io::ErrorKind::UnexpectedEof, error),
            _ => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wire(fault) => fault.fmt(f),
            Self::Overrun => f.write_str("the field runs past the end of the message that holds it"),
            Self::InvalidUtf8 { valid } => write!(f, "the string is not UTF-8 from its byte {valid} on"),
            Self::TooLarge { limit } => write!(f, "the message is larger than the limit of {limit} bytes"),
            Self::MissingFields(missing) => missing.fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for WireFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cut(_) => f.write_str("the input ends early"),
            Self::LongVarint => f.write_str("a varint is longer than ten bytes"),
            Self::LongTag => f.write_str("a tag is longer than five bytes or 32 bits"),
            Self::LongLength => f.write_str("a length is padded beyond five bytes"),
            Self::FieldZero => f.write_str("a tag has field number 0"),
            Self::WireType(bits) => write!(f, "a tag has wire type {bits}, which does not exist"),
            Self::StrayGroupEnd(number) => write!(f, "group {number} ends but never started"),
            Self::WrongGroupEnd { start, end } => write!(f, "group {start} is closed by the end of group {end}"),
            Self::PartialElement => f.write_str("the packed list has a partial or overlong element"),
            Self::TooDeep { limit } => write!(f, "messages nest deeper than the limit of {limit}"),
        }
    }
}

/// Required fields that are not set.
#[derive(Clone, PartialEq, Eq)]
pub struct MissingFields {
    paths: Vec<String>,
    field_paths: Vec<FieldPath>,
    /// Whether there are more than `paths` lists.
    pub(crate) abridged: bool,
}

impl MissingFields {
    pub(crate) const NONE: Self = Self { paths: Vec::new(), field_paths: Vec::new(), abridged: false };

    /// Gives the length of the path's text.
    pub(crate) fn add(&mut self, path: FieldPath) -> usize {
        let length = self.paths.push_mut(path.to_string()).len();
        self.field_paths.push(path);
        length
    }

    /// The path of each field, such as `total[1].name`.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// [`paths`](Self::paths), step by step.
    pub fn field_paths(&self) -> &[FieldPath] {
        &self.field_paths
    }
}

impl fmt::Debug for MissingFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MissingFields").field("paths", &self.paths).field("abridged", &self.abridged).finish()
    }
}

impl fmt::Display for MissingFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "missing required fields: {}{}", self.paths.join(", "), if self.abridged { " and more" } else { "" })
    }
}

impl Error for MissingFields {}
