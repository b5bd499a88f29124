//! A value that does not fit, and where it is.

use std::{error::Error, fmt};

use crate::{FieldPath, MissingFields, ParseError, PathStep};

/// Why a message cannot become a struct, or a struct a message: in which field, and for what reason.
///
/// ```
/// use wiretree::{FromProto, ProtoErrorKind, well_known::Duration};
///
/// #[derive(FromProto, Debug)]
/// #[proto(message = Duration, ignore(nanos))]
/// struct Pause {
///     seconds: u8,
/// }
///
/// let error = Pause::from_proto(&Duration::new(300, 0)).unwrap_err();
/// assert_eq!(error.kind(), ProtoErrorKind::OutOfRange);
/// assert_eq!(error.to_string(), "in seconds: 300 does not fit in u8");
/// ```
pub struct ProtoError(Box<Cause>);

enum Cause {
    Parse(ParseError),
    Value {
        kind: ProtoErrorKind,
        reason: String,
        /// Innermost first, because steps are added on the way out.
        path: Vec<PathStep>,
    },
}

/// The class of a [`ProtoError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProtoErrorKind {
    /// The bytes are not a message of the type.
    Parse,
    /// A field that is needed is not set.
    Absent,
    /// A number, a time or a length is more or less than its destination holds.
    OutOfRange,
    /// A value of an enum, or a member of a oneof, has no counterpart.
    UnknownVariant,
    /// A string is not UTF-8, which proto2 allows.
    InvalidUtf8,
    /// The program's own conversion refused the value, or made one key of two.
    Invalid,
}

impl ProtoError {
    /// The error of a [`ProtoValue`](crate::ProtoValue) that refuses a value.
    #[cold]
    pub fn new(reason: impl fmt::Display) -> Self {
        Self::of(ProtoErrorKind::Invalid, &reason)
    }

    #[cold]
    pub(super) fn of(kind: ProtoErrorKind, reason: &dyn fmt::Display) -> Self {
        Self(Box::new(Cause::Value { kind, reason: reason.to_string(), path: Vec::new() }))
    }

    #[cold]
    pub(super) fn absent() -> Self {
        Self::of(ProtoErrorKind::Absent, &"the field is not set")
    }

    #[cold]
    pub(super) fn out_of_range(value: impl fmt::Display, destination: &str) -> Self {
        Self::of(ProtoErrorKind::OutOfRange, &format_args!("{value} does not fit in {destination}"))
    }

    #[cold]
    pub(super) fn wrong_length(len: usize, wanted: usize) -> Self {
        Self::of(ProtoErrorKind::OutOfRange, &format_args!("the length is {len}, and must be {wanted}"))
    }

    /// Adds the step that led to the value.
    #[cold]
    pub(super) fn within(mut self, step: PathStep) -> Self {
        if let Cause::Value { path, .. } = &mut *self.0 {
            path.push(step);
        }
        self
    }

    #[cold]
    pub(super) fn in_field(self, name: &str) -> Self {
        self.within(PathStep::Field(name.into()))
    }

    #[cold]
    pub(super) fn at_index(self, index: usize) -> Self {
        self.within(PathStep::Index(index))
    }

    /// The class of the error.
    pub fn kind(&self) -> ProtoErrorKind {
        match *self.0 {
            Cause::Parse(_) => ProtoErrorKind::Parse,
            Cause::Value { kind, .. } => kind,
        }
    }

    /// The path to the field, in the schema's names, such as `lines[1].count`; empty at the top level.
    pub fn path(&self) -> String {
        self.field_path().to_string()
    }

    /// [`path`](Self::path), step by step.
    pub fn field_path(&self) -> FieldPath {
        match &*self.0 {
            Cause::Parse(error) => error.field_path(),
            Cause::Value { path, .. } => path.iter().rev().cloned().collect(),
        }
    }

    /// The cause in words, without the place.
    pub fn reason(&self) -> String {
        match &*self.0 {
            Cause::Parse(error) => error.reason(),
            Cause::Value { reason, .. } => reason.clone(),
        }
    }

    /// The parser's own error, if the bytes could not be parsed.
    pub fn parse_error(&self) -> Option<&ParseError> {
        if let Cause::Parse(error) = &*self.0 { Some(error) } else { None }
    }
}

impl From<ParseError> for ProtoError {
    #[cold]
    fn from(error: ParseError) -> Self {
        Self(Box::new(Cause::Parse(error)))
    }
}

/// The path is that of the first missing field.
impl From<MissingFields> for ProtoError {
    #[cold]
    fn from(missing: MissingFields) -> Self {
        let steps = missing.field_paths().iter().take(1).flat_map(|path| path.steps().rev().cloned());
        steps.fold(Self::of(ProtoErrorKind::Absent, &missing), Self::within)
    }
}

impl fmt::Display for ProtoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Parse(error) => error.fmt(f),
            Cause::Value { reason, path, .. } if path.is_empty() => f.write_str(reason),
            Cause::Value { reason, .. } => write!(f, "in {}: {reason}", self.field_path()),
        }
    }
}

impl fmt::Debug for ProtoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProtoError({self})")
    }
}

impl Error for ProtoError {}
