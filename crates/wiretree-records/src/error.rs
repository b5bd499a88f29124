//! One error for all that can be wrong, whichever format, framing or compression found it.

use std::{fmt, io};

use bytesize::ByteSize;
use wiretree::{MissingFields, ParseError, ParseErrorKind};

use crate::Choice;

/// What could not be read or written: where, why, and what may help.
///
/// It displays as `record 2, at byte 48, in items[0].name: the input ends 3 bytes early`.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    place: Place,
    remedy: Option<Remedy>,
}

/// Where an [`Error`] is, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// In a stream, counted from 0.
    pub record: Option<u64>,
    /// In binary, counted after decompression: of the damaged field or, where the framing is at fault, of the header.
    pub offset: Option<u64>,
    /// In text, the line and the column, counted from 1.
    pub position: Option<(u64, u64)>,
    /// Of the field, such as `graph.node[3].name`; empty at the top level.
    pub path: String,
}

/// The cause of an [`Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends inside a record, or inside its compression.
    Truncated {
        /// How many bytes of the record are missing, if its header is whole and tells.
        missing: Option<u64>,
    },
    /// The checksum of a TFRecord's length is wrong.
    LengthChecksum,
    /// The checksum of a TFRecord's payload is wrong.
    PayloadChecksum,
    /// A message is larger than the limit.
    TooLarge {
        /// Its size, or as much of that as was seen.
        size: u64,
        /// The limit in force.
        limit: u64,
    },
    /// The bytes are not the expected message.
    Parse(ParseError),
    /// The JSON or text is not the expected message, or a message cannot be printed.
    #[cfg(feature = "formats")]
    Text(wiretree::TextError),
    /// A message lacks required fields.
    Incomplete(MissingFields),
    /// The body of a gRPC call ends with a status other than OK, which this describes.
    CallFailed(String),
    /// Anything else that is wrong with the content, in words.
    Invalid(String),
    /// The system failed to read or write, which says nothing about the content.
    Io(io::Error),
}

/// What a user can do about an [`Error`]. A program with flags or options of its own puts it in its own words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// The input has been tried with these choices, and reads.
    ReadAs(Choice),
    /// The input reads both as one message and as a stream.
    ChooseFraming,
    /// Text has comments that may be meant to divide it: mend them, or say that it is one message.
    MarkRecords,
    /// Several messages are written, so the output needs a framing.
    FrameOutput,
    /// Raise the limit on size.
    RaiseMaxSize,
    /// Raise the limit on depth.
    RaiseMaxDepth,
    /// An `Any` names a type that the schema lacks.
    AddType,
    /// Salvaging reads what comes before the damage.
    SalvageBeginning,
    /// Salvaging skips the record.
    SalvageOthers,
    /// Anything else, in words.
    Advice(String),
}

impl Error {
    /// An error without a place.
    #[cold]
    pub fn new(kind: ErrorKind) -> Self {
        let remedy = matches!(kind, ErrorKind::TooLarge { .. }).then_some(Remedy::RaiseMaxSize);
        Self(Box::new(Details { kind, place: Place::default(), remedy }))
    }

    /// An error of the kind [`ErrorKind::Invalid`].
    pub fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid(cause.to_string()))
    }

    /// An error in a message whose bytes begin at `start`.
    pub(crate) fn in_binary(error: ParseError, start: u64) -> Self {
        let place = Place { offset: Some(start + error.offset()), path: error.path(), ..Place::default() };
        let remedy = (error.kind() == ParseErrorKind::TooDeep).then_some(Remedy::RaiseMaxDepth);
        Self(Box::new(Details { kind: ErrorKind::Parse(error), place, remedy }))
    }

    /// Says in which record of a stream the error is.
    #[must_use]
    pub fn in_record(mut self, record: impl Into<Option<u64>>) -> Self {
        self.0.place.record = record.into();
        self
    }

    /// Says at which byte the error is.
    #[must_use]
    pub fn at(mut self, offset: impl Into<Option<u64>>) -> Self {
        self.0.place.offset = offset.into();
        self
    }

    /// Says at which line and column the error is.
    #[must_use]
    pub fn at_line(mut self, line: u64, column: u64) -> Self {
        self.0.place.position = Some((line, column));
        self
    }

    /// Says in which field the error is.
    #[must_use]
    pub fn in_field(mut self, path: impl Into<String>) -> Self {
        self.0.place.path = path.into();
        self
    }

    /// Replaces the remedy.
    #[must_use]
    pub fn with_remedy(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.0.remedy = remedy.into();
        self
    }

    /// Replaces the remedy with these words.
    #[must_use]
    pub fn with_advice(self, advice: impl Into<String>) -> Self {
        self.with_remedy(Remedy::Advice(advice.into()))
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Where the error is.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// [`Place::record`], or 0 for a lone message.
    pub fn record(&self) -> u64 {
        self.0.place.record.unwrap_or(0)
    }

    /// [`Place::offset`], or 0 where there is none.
    pub fn offset(&self) -> u64 {
        self.0.place.offset.unwrap_or(0)
    }

    /// What may help.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    /// How many bytes are missing at the end, as far as the lengths tell.
    pub fn missing_bytes(&self) -> Option<u64> {
        match self.kind() {
            ErrorKind::Truncated { missing } => *missing,
            ErrorKind::Parse(error) => error.missing_bytes(),
            _ => None,
        }
    }

    /// Whether the system failed, and not the content.
    pub fn is_io(&self) -> bool {
        matches!(self.kind(), ErrorKind::Io(_))
    }
}

/// A decompressor or decoder reports bad data as an I/O error too, of one of two kinds.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(match error.kind() {
            io::ErrorKind::UnexpectedEof => ErrorKind::Truncated { missing: None },
            io::ErrorKind::InvalidData => ErrorKind::Invalid(error.to_string()),
            _ => ErrorKind::Io(error),
        })
    }
}

#[cfg(feature = "formats")]
impl From<wiretree::TextError> for Error {
    fn from(error: wiretree::TextError) -> Self {
        if error.io_error().is_some() {
            return Self::new(ErrorKind::Io(error.into()));
        }
        let position = (error.line() > 0).then(|| (error.line() as u64, error.column() as u64));
        let place = Place { position, path: error.path().to_owned(), ..Place::default() };
        let remedy = error.is_unknown_type().then_some(Remedy::AddType);
        Self(Box::new(Details { kind: ErrorKind::Text(error), place, remedy }))
    }
}

/// Gives back the system's own error, or else one of the kind `InvalidData`.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error.0.kind {
            ErrorKind::Io(error) => error,
            _ => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { record, offset, position, path } = self.place();
        let place = [
            record.map(|record| format!("record {record}")),
            offset.map(|offset| format!("at byte {offset}")),
            position.map(|(line, column)| format!("line {line}, column {column}")),
            (!path.is_empty()).then(|| format!("in {path}")),
        ];
        match place.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            place if place.is_empty() => self.kind().fmt(f)?,
            place => write!(f, "{place}: {}", self.kind())?,
        }
        self.remedy().map_or(Ok(()), |remedy| write!(f, "; {remedy}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({self})")
    }
}

impl std::error::Error for Error {}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated { missing: None } => f.write_str("the input ends early"),
            Self::Truncated { missing: Some(1) } => f.write_str("the input ends 1 byte early"),
            Self::Truncated { missing: Some(bytes) } => write!(f, "the input ends {bytes} bytes early"),
            Self::LengthChecksum => f.write_str("the checksum of the length is wrong (damaged, or not TFRecord)"),
            Self::PayloadChecksum => f.write_str("the checksum of the payload is wrong"),
            Self::TooLarge { limit, .. } => {
                write!(f, "the message is larger than the limit of {}", ByteSize(*limit).display().iec())
            }
            Self::Parse(error) => f.write_str(&error.reason()),
            #[cfg(feature = "formats")]
            Self::Text(error) => f.write_str(error.message()),
            Self::Incomplete(missing) => missing.fmt(f),
            Self::CallFailed(status) => write!(f, "the call failed with {status}"),
            Self::Invalid(cause) => f.write_str(cause),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ReadAs(Choice { format, framing, compression }) => {
                let parts = [
                    format.map(|format| format!("the format {}", format.name())),
                    framing.map(|framing| format!("the framing {}", framing.name())),
                    compression.map(|compression| format!("the compression {}", compression.name())),
                ];
                return write!(f, "it reads with {}", Vec::from_iter(parts.into_iter().flatten()).join(" and "));
            }
            Self::ChooseFraming => "choose the framing delimited for a stream, or none for one message",
            Self::MarkRecords => "begin each record with a line that is just `# record N`, or choose the framing none",
            Self::FrameOutput => "give it a framing",
            Self::RaiseMaxSize => "raise `max_size`",
            Self::RaiseMaxDepth => "raise `max_depth`",
            Self::AddType => "add that type to the pool",
            Self::SalvageBeginning => "`salvage` reads what comes before that",
            Self::SalvageOthers => "`salvage` skips such records",
            Self::Advice(advice) => advice,
        })
    }
}
