//! Errors of JSON and the text format.

use std::fmt::{self, Display};
use std::io;

use crate::{FieldPath, MapKey, PathStep};

/// Why JSON or text format could not be read or written, and where.
///
/// It displays as ``line 3, column 12: file[0].name: expected a string, found `7` ``.
pub struct TextError(Box<Details>);

struct Details {
    position: Position,
    path: FieldPath,
    message: String,
    io: Option<io::Error>,
    is_unknown_type: bool,
}

#[derive(Default)]
struct Position {
    offset: usize,
    line: usize,
    column: usize,
}

impl TextError {
    /// The line, counted from 1. It is 0 for an error that has no place in an input, as when printing.
    pub fn line(&self) -> usize {
        self.0.position.line
    }

    /// The column in characters, counted from 1. It is 0 when [`line`](Self::line) is.
    pub fn column(&self) -> usize {
        self.0.position.column
    }

    /// The number of bytes of input before the error.
    pub fn offset(&self) -> usize {
        self.0.position.offset
    }

    /// The path of the field, such as `graph.node[3].name`, which is empty for the outermost message.
    pub fn path(&self) -> &str {
        self.0.path.as_str()
    }

    /// [`path`](Self::path), step by step.
    pub fn field_path(&self) -> FieldPath {
        self.0.path.clone()
    }

    /// What went wrong, without the position and the path.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The error of the reader or writer, if that is what failed.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }

    /// Whether an `Any` names a type that is in neither the message's pool nor that of the options.
    pub fn is_unknown_type(&self) -> bool {
        self.0.is_unknown_type
    }

    /// Accounts for whole lines that came before the text that was parsed.
    #[cfg(feature = "json")]
    pub(crate) fn after(mut self, lines: usize, bytes: usize) -> Self {
        self.0.position.line += lines;
        self.0.position.offset += bytes;
        self
    }
}

impl Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line() > 0 {
            write!(f, "line {}, column {}: ", self.line(), self.column())?;
        }
        if !self.path().is_empty() {
            write!(f, "{}: ", self.path())?;
        }
        f.write_str(self.message())
    }
}

impl fmt::Debug for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TextError({self})")
    }
}

impl std::error::Error for TextError {}

/// Gives back the reader's or writer's own error, or else one of the kind `InvalidData`.
impl From<TextError> for io::Error {
    fn from(mut error: TextError) -> Self {
        error.0.io.take().unwrap_or_else(|| Self::new(io::ErrorKind::InvalidData, error))
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

/// An error on its way out of the recursion, gathering its path.
pub(crate) struct Fault(Box<Unwinding>);

struct Unwinding {
    offset: usize,
    /// Innermost first.
    steps: Vec<PathStep>,
    message: String,
    io: Option<io::Error>,
    is_unknown_type: bool,
}

impl Fault {
    #[cold]
    pub fn at(offset: usize, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Unwinding { offset, steps: Vec::new(), message, io: None, is_unknown_type: false }))
    }

    #[cold]
    pub fn unknown_type(offset: usize, name: impl Display) -> Self {
        let mut fault = Self::at(offset, format_args!("expected a type that the schema has, found {name}"));
        fault.0.is_unknown_type = true;
        fault
    }

    /// An error in printing, which has a path but no offset.
    #[cfg(feature = "json")]
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self::at(0, message)
    }

    #[cold]
    pub fn in_field(mut self, field: crate::reflect::FieldRef<'_>) -> Self {
        self.0.steps.push(PathStep::named(field.path_name()));
        self
    }

    #[cold]
    pub fn in_element(mut self, index: usize) -> Self {
        self.0.steps.push(PathStep::Index(index));
        self
    }

    #[cold]
    pub fn in_entry(mut self, key: Option<MapKey>) -> Self {
        self.0.steps.push(PathStep::for_error(key));
        self
    }

    /// For an error in a map's entry that is spelled as a message, whose fields `key` and `value` are no steps.
    #[cold]
    pub fn without_entry_field(mut self) -> Self {
        self.0.steps.pop();
        self
    }

    /// For an error inside a value that belongs to no field.
    #[cfg(feature = "json")]
    pub fn without_path(mut self) -> Self {
        self.0.steps.clear();
        self
    }

    /// Places the error in the input that was being read, which began with `skipped` bytes of byte order mark.
    pub fn locate(self, input: &[u8], skipped: usize) -> TextError {
        let before = &input[..self.0.offset.min(input.len())];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let last_line = before.iter().rev().take_while(|&&byte| byte != b'\n');
        let column = last_line.filter(|&&byte| !super::continues_character(byte)).count() + 1;
        let mut error = TextError::from(self);
        error.0.position = Position { offset: skipped + before.len(), line, column };
        error
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        let mut fault = Self::at(0, &error);
        fault.0.io = Some(error);
        fault
    }
}

impl From<Fault> for TextError {
    fn from(fault: Fault) -> Self {
        let Unwinding { steps, message, io, is_unknown_type, .. } = *fault.0;
        // A writer fails wherever its buffer happens to fill, so the field says nothing.
        let path = steps.into_iter().rev().filter(|_| io.is_none()).collect();
        Self(Box::new(Details { position: Position::default(), path, message, io, is_unknown_type }))
    }
}
