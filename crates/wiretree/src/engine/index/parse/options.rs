//! Limits and choices for parsing.

use crate::{
    engine::{ExtensionRegistry, index::Span},
    error::{Cause, ParseError},
};

/// Limits and choices for the `_with` form of each parse and merge call.
///
/// ```
/// use wiretree::{ParseErrorKind, ParseOptions, prelude::*, well_known::Any};
///
/// let options = ParseOptions::new().max_size(4);
/// let error = Any::parse_with(b"\x12\x03abc", &options).unwrap_err();
/// assert_eq!(error.kind(), ParseErrorKind::TooLarge);
/// ```
#[derive(Clone, Debug)]
pub struct ParseOptions {
    pub(crate) max_depth: u32,
    pub(crate) max_size: usize,
    pub(crate) allow_partial: bool,
    pub(crate) extensions: Option<ExtensionRegistry>,
}

impl ParseOptions {
    /// The defaults: 100 levels, 2 GiB, required fields checked.
    pub const fn new() -> Self {
        Self { max_depth: 100, max_size: 1 << 31, allow_partial: false, extensions: None }
    }

    /// For bytes that were accepted before.
    pub(crate) fn trusting(extensions: Option<ExtensionRegistry>) -> Self {
        Self { max_depth: u32::MAX, max_size: usize::MAX, allow_partial: true, extensions }
    }

    /// How many messages, groups and map entries may nest inside the outermost message.
    #[must_use]
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = if levels > u32::MAX as usize { u32::MAX } else { levels as u32 };
        self
    }

    /// How many bytes a message may have. No value allows a tebibyte or more.
    #[must_use]
    pub const fn max_size(mut self, bytes: usize) -> Self {
        self.max_size = bytes;
        self
    }

    /// Whether required fields may be missing.
    #[must_use]
    pub const fn allow_partial(mut self, allow: bool) -> Self {
        self.allow_partial = allow;
        self
    }

    /// Extensions to recognise beside those that were generated together with the message that they extend.
    #[must_use]
    pub fn extensions(mut self, registry: &ExtensionRegistry) -> Self {
        self.extensions = Some(registry.clone());
        self
    }

    #[inline]
    pub(crate) fn size_limit(&self) -> u64 {
        (self.max_size as u64).min(Span::MAX_INPUT)
    }

    #[inline]
    pub(crate) fn check_size(&self, size: u64) -> Result<(), ParseError> {
        let limit = self.size_limit();
        if size > limit { Err(ParseError::new(Cause::TooLarge { limit }, 0)) } else { Ok(()) }
    }
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self::new()
    }
}
