//! Walking the fields of a message whose schema is not known.

use std::{iter::FusedIterator, ops::Range};

use super::{
    Value,
    read::{self, Nesting},
};
use crate::error::{Cause, ParseError, WireFault};

/// One field, as the wire holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field<'a> {
    /// The field number.
    pub number: u32,
    /// The value.
    pub value: Value<'a>,
    /// Where the field stands in the input, its tag included.
    pub range: Range<usize>,
}

/// An iterator over the top-level fields of a message. It ends after the first error.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    input: &'a [u8],
    at: usize,
    max_depth: u32,
}

impl<'a> Reader<'a> {
    /// Starts at the first field of `input`.
    pub fn new(input: &'a [u8]) -> Self {
        Self::limited(input, u32::MAX)
    }

    /// A reader that refuses groups nested deeper than `max_depth`.
    pub(crate) fn limited(input: &'a [u8], max_depth: u32) -> Self {
        Self { input, at: 0, max_depth }
    }

    fn field(&self) -> Result<Field<'a>, WireFault> {
        let (tag, next) = read::tag(self.input, self.at)?;
        let (value, end) = read::value(self.input, next, tag, Nesting { level: 0, limit: self.max_depth })?;
        Ok(Field { number: tag.number, value, range: self.at..end })
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Result<Field<'a>, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.at < self.input.len()).then(|| {
            let field = self.field().map_err(|fault| ParseError::new(Cause::Wire(fault), self.at as u64));
            self.at = field.as_ref().map_or(self.input.len(), |field| field.range.end);
            field
        })
    }
}

impl FusedIterator for Reader<'_> {}
