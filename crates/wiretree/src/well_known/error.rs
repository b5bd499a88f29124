use std::fmt;

use crate::ParseError;

/// A well-known type that cannot become what was asked for, or a value that it cannot hold.
pub struct ConversionError(Box<Details>);

struct Details {
    problem: String,
    parse_error: Option<ParseError>,
}

impl ConversionError {
    #[cold]
    pub(crate) fn new(problem: impl fmt::Display) -> Self {
        Self(Box::new(Details { problem: problem.to_string(), parse_error: None }))
    }

    #[cold]
    pub(super) fn unparsable(type_name: &str, error: ParseError) -> Self {
        let problem = format!("the {type_name} inside the Any is damaged: {error}");
        Self(Box::new(Details { problem, parse_error: Some(error) }))
    }

    /// The parser's own error, if the bytes inside an `Any` could not be parsed.
    pub fn parse_error(&self) -> Option<&ParseError> {
        self.0.parse_error.as_ref()
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.problem)
    }
}

impl fmt::Debug for ConversionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ConversionError({self})")
    }
}

impl std::error::Error for ConversionError {}
