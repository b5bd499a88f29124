//! One shape for what can be wrong with input, whichever format or framing found it.

use std::{fmt, io};

use wiretree::{ParseError, ParseErrorKind, TextError};
use wiretree_mesos::recordio;
use wiretree_tensorflow::tfrecord;

use crate::terminal::{count, size};

#[derive(Debug, Default)]
pub struct Damage(pub Box<Details>);

#[derive(Debug, Default)]
pub struct Details {
    /// In a stream, counted from zero.
    pub record: Option<u64>,
    /// From the start of binary input, after decompression.
    pub offset: Option<u64>,
    /// Line and column in JSON and text.
    pub position: Option<(u64, u64)>,
    pub path: String,
    pub cause: String,
    pub missing_bytes: Option<u64>,
    /// What the file may be instead, or which flag would help.
    pub hint: Option<String>,
    /// Reading failed, which says nothing about the content.
    pub is_io: bool,
}

impl Damage {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { cause: cause.to_string(), ..Details::default() }))
    }

    pub fn at(offset: u64, cause: impl fmt::Display) -> Self {
        Self::new(cause).with(|details| details.offset = Some(offset))
    }

    pub fn unreadable(cause: impl fmt::Display) -> Self {
        Self::new(cause).with(|details| details.is_io = true)
    }

    pub fn cut(offset: u64, missing: u64) -> Self {
        Self::at(offset, format_args!("the input ends {} early", count(missing, "byte")))
            .with(|details| details.missing_bytes = Some(missing))
    }

    pub fn over_limit(limit: u64) -> Self {
        Self::new(format_args!("the message is larger than the limit of {}", size(limit))).hint(RAISE_SIZE)
    }

    pub fn too_large(offset: u64, limit: u64) -> Self {
        Self::over_limit(limit).with(|details| details.offset = Some(offset))
    }

    /// A decompressor reports bad data as an I/O error too; only the system's own errors are trouble.
    pub fn io(offset: u64, error: io::Error) -> Self {
        Self::at(offset, &error).with(|details| details.is_io = error.raw_os_error().is_some())
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.with(|details| details.hint = Some(hint.into()))
    }

    pub fn with(mut self, change: impl FnOnce(&mut Details)) -> Self {
        change(&mut self.0);
        self
    }

    /// An error in bytes that begin at `start`.
    pub fn in_binary(error: &ParseError, start: u64) -> Self {
        let hint = match error.kind() {
            ParseErrorKind::TooLarge => Some(RAISE_SIZE),
            ParseErrorKind::TooDeep => Some("raise the limit with --max-depth"),
            _ => None,
        };
        Self(Box::new(Details {
            offset: Some(start + error.offset()),
            path: error.path(),
            cause: error.reason(),
            missing_bytes: error.missing_bytes(),
            hint: hint.map(str::to_owned),
            is_io: error.kind() == ParseErrorKind::Io,
            ..Details::default()
        }))
    }

    /// An error in text that has `lines_before` it.
    pub fn in_text(error: &TextError, lines_before: u64) -> Self {
        Self(Box::new(Details {
            position: (error.line() > 0).then(|| (lines_before + error.line() as u64, error.column() as u64)),
            path: error.path().to_owned(),
            cause: error.message().to_owned(),
            is_io: error.io_error().is_some(),
            ..Details::default()
        }))
    }
}

const RAISE_SIZE: &str = "raise the limit with --max-size";

impl From<tfrecord::Error> for Damage {
    fn from(error: tfrecord::Error) -> Self {
        match error.kind() {
            tfrecord::ErrorKind::Truncated { missing: Some(missing) } => Self::cut(error.offset(), *missing),
            tfrecord::ErrorKind::TooLarge { limit, .. } => Self::too_large(error.offset(), *limit),
            tfrecord::ErrorKind::Io(io) => {
                Self::at(error.offset(), io).with(|details| details.is_io = io.raw_os_error().is_some())
            }
            other => Self::at(error.offset(), other),
        }
    }
}

impl From<recordio::Error> for Damage {
    fn from(error: recordio::Error) -> Self {
        match error.kind() {
            recordio::ErrorKind::Cut { length, found } => Self::cut(error.offset(), length - found),
            recordio::ErrorKind::TooLarge { limit, .. } => Self::too_large(error.offset(), *limit),
            recordio::ErrorKind::Io(io) => Self::at(error.offset(), io).with(|details| details.is_io = true),
            other => Self::at(error.offset(), other),
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { record, offset, position, path, cause, hint, .. } = &*self.0;
        let place = [
            record.map(|record| format!("record {record}")),
            offset.map(|offset| format!("at byte {offset}")),
            position.map(|(line, column)| format!("line {line}, column {column}")),
            (!path.is_empty()).then(|| format!("in {path}")),
        ];
        match place.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            place if place.is_empty() => f.write_str(cause)?,
            place => write!(f, "{place}: {cause}")?,
        }
        hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Damage {}
