use std::{error::Error, fmt};

use crate::ParseError;

/// A schema that cannot be loaded, or a reflective call that does not fit its schema.
///
/// It prints as where, then why: `shop.proto: shop.Order.id: field number 0 is outside 1 to 536870911`.
pub struct ReflectError(Box<Details>);

struct Details {
    location: String,
    cause: Reason,
}

enum Reason {
    Rule(String),
    Parse(ParseError),
}

impl ReflectError {
    #[cold]
    pub(crate) fn new(location: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self(Box::new(Details { location: location.to_string(), cause: Reason::Rule(problem.to_string()) }))
    }

    #[cold]
    pub(crate) fn unparsable(location: impl fmt::Display, error: ParseError) -> Self {
        Self(Box::new(Details { location: location.to_string(), cause: Reason::Parse(error) }))
    }

    /// The parser's own error, if bytes could not be parsed.
    pub fn parse_error(&self) -> Option<&ParseError> {
        match &self.0.cause {
            Reason::Rule(_) => None,
            Reason::Parse(error) => Some(error),
        }
    }
}

impl fmt::Display for ReflectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.cause {
            Reason::Rule(problem) => write!(f, "{}: {problem}", self.0.location),
            Reason::Parse(error) => write!(f, "{}: {error}", self.0.location),
        }
    }
}

impl fmt::Debug for ReflectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ReflectError({self})")
    }
}

impl Error for ReflectError {}
