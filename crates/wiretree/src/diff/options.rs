use super::tolerance::Tolerance;
use crate::{reflect::DescriptorPool, text};

/// How messages are compared, and how their changes print.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    /// A change prints messages in the text format, which must see into the same `Any`s as the comparison.
    pub(super) text: text::Options,
    pub(super) tolerance: Option<Tolerance>,
}

impl Options {
    /// The defaults: redacted fields are hidden.
    pub fn new() -> Self {
        let text = text::Options::new().single_line(true).short_lists(true).print_unknown_fields(true).redact(true);
        Self { text, tolerance: None }
    }

    /// Looks for the types inside `Any` in this pool first. The messages' own pool and the well-known types are always
    /// searched.
    pub fn pool(self, pool: &DescriptorPool) -> Self {
        Self { text: self.text.pool(pool), ..self }
    }

    /// An `Any` whose contents would nest deeper than this, counted from the outermost message, is compared as bytes.
    /// The default is 100.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { text: self.text.max_depth(depth), ..self }
    }

    /// Whether a [redacted](crate::reflect::FieldDescriptor::is_redacted) field that differs is one change, which
    /// prints `[REDACTED]` for its values. This is the default.
    pub fn redact(self, redact: bool) -> Self {
        Self { text: self.text.redact(redact), ..self }
    }

    /// Takes two finite floats for equal if they differ by at most `absolute`, plus `relative` times the magnitude of
    /// the first. All NaNs are then equal too. By default floats must have the same bits.
    pub fn tolerance(self, absolute: f64, relative: f64) -> Self {
        Self { tolerance: Some(Tolerance { absolute, relative }), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
