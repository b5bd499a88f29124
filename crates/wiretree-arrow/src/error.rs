//! What does not fit: where, why, and which option would hold it.

use std::fmt;

use arrow_schema::ArrowError;
use wiretree::{FieldPath, MapKey, ParseError, ParseErrorKind, PathStep};

use crate::Time;

/// What could not be converted.
///
/// It displays as `row 7, in lines[2].sent_at: the cause; what may help`.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    row: Option<u64>,
    /// Innermost first, because steps are added on the way out.
    path: Vec<PathStep>,
    remedy: Option<Remedy>,
}

/// The cause of an [`Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A message has a field of this number, which its schema lacks.
    UnknownField(u32),
    /// A value does not fit its column or its field.
    Value(String),
    /// The columns, or those that were asked for, do not fit the type.
    Schema(String),
    /// A binary value is not the expected message.
    Parse(ParseError),
    /// A batch would take more than the 2 GiB that 32-bit offsets reach.
    TooLarge,
    /// Anything else, in words.
    Invalid(String),
}

/// What a user can do about an [`Error`]. A program with flags or options of its own puts it in its own words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Give unknown fields their columns, or drop them.
    KeepUnknownFields,
    /// This form of timestamps and durations holds the value.
    Time(Time),
    /// Binary columns hold strings that are not UTF-8.
    BinaryStrings,
    /// Map Examples like any other message, without a column for each feature.
    NestExamples,
    /// The scan for features has not seen this record.
    ScanFeatures,
    /// Convert fewer rows at a time.
    SmallerBatches,
    /// One row is too large with all its columns.
    ChooseColumns,
    /// Leave out the columns that the type has no field for.
    IgnoreUnknownColumns,
    /// Let required fields be missing.
    AllowPartial,
    /// Raise the limit on depth.
    RaiseMaxDepth,
}

impl Error {
    /// An error without a place.
    #[cold]
    pub fn new(kind: ErrorKind) -> Self {
        Self(Box::new(Details { kind, row: None, path: Vec::new(), remedy: None }))
    }

    /// An error of the kind [`ErrorKind::Invalid`].
    #[cold]
    pub fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid(cause.to_string()))
    }

    #[cold]
    pub(crate) fn value(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Value(cause.to_string()))
    }

    #[cold]
    pub(crate) fn schema(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Schema(cause.to_string()))
    }

    /// Puts a step in front of the path.
    #[cold]
    pub(crate) fn within(mut self, step: impl Into<PathStep>) -> Self {
        self.0.path.push(step.into());
        self
    }

    /// Puts a column that is no field in front of the path.
    #[cold]
    pub(crate) fn in_column(self, name: &str) -> Self {
        self.within(PathStep::Field(name.escape_debug().to_string().into()))
    }

    /// Says in which row the error is.
    #[must_use]
    pub fn in_row(mut self, row: u64) -> Self {
        self.0.row = Some(row);
        self
    }

    /// Makes the row count from this many rows earlier.
    #[must_use]
    pub fn after_rows(mut self, rows: u64) -> Self {
        self.0.row = self.0.row.map(|row| row + rows);
        self
    }

    /// Replaces the remedy.
    #[must_use]
    pub fn with_remedy(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.0.remedy = remedy.into();
        self
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The row, counted from 0.
    pub fn row(&self) -> Option<u64> {
        self.0.row
    }

    /// The way to the value, such as `lines[2].sent_at`.
    pub fn path(&self) -> FieldPath {
        self.0.path.iter().rev().cloned().collect()
    }

    /// What may help.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }
}

/// The step to a map's value. It leaves out a long key, so that an error stays short whatever the input.
pub(crate) fn key_step(key: MapKey) -> PathStep {
    if matches!(&key, MapKey::String(text) if text.len() > 1024) { PathStep::UnnamedKey } else { PathStep::Key(key) }
}

impl From<ParseError> for Error {
    #[cold]
    fn from(error: ParseError) -> Self {
        let path = error.field_path().steps().rev().cloned().collect();
        let remedy = match error.kind() {
            ParseErrorKind::TooDeep => Some(Remedy::RaiseMaxDepth),
            ParseErrorKind::MissingFields => Some(Remedy::AllowPartial),
            _ => None,
        };
        Self(Box::new(Details { kind: ErrorKind::Parse(error), row: None, path, remedy }))
    }
}

impl From<Error> for ArrowError {
    fn from(error: Error) -> Self {
        Self::ExternalError(Box::new(error))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.row(), self.path().as_str()) {
            (None, "") => {}
            (None, path) => write!(f, "in {path}: ")?,
            (Some(row), "") => write!(f, "row {row}: ")?,
            (Some(row), path) => write!(f, "row {row}, in {path}: ")?,
        }
        self.kind().fmt(f)?;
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
            Self::UnknownField(number) => write!(f, "field {number} is not in the schema, and has no column"),
            Self::Value(cause) | Self::Schema(cause) | Self::Invalid(cause) => f.write_str(cause),
            Self::Parse(error) if error.missing_fields().is_some() => f.write_str(&error.reason()),
            Self::Parse(error) => write!(f, "at byte {} of the value, {}", error.offset(), error.reason()),
            Self::TooLarge => f.write_str("the batch would take more than 2 GiB"),
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::KeepUnknownFields => "set `unknown_fields` to `Keep` or `Drop`",
            Self::Time(time) => return write!(f, "set `time` to `{time:?}`"),
            Self::BinaryStrings => "set `strings` to `Binary`",
            Self::NestExamples => "without `features`, one nested column holds any Example",
            Self::ScanFeatures => "add every record to `features` first",
            Self::SmallerBatches => "convert fewer rows at a time",
            Self::ChooseColumns => "choose fewer `columns`",
            Self::IgnoreUnknownColumns => "`ignore_unknown_columns` leaves it out",
            Self::AllowPartial => "`allow_partial` accepts that",
            Self::RaiseMaxDepth => "raise `max_depth`",
        })
    }
}
