//! The settings of the text format.

use std::sync::Arc;

use super::Commenter;
use crate::reflect::DynamicMessage;
use crate::textual::{Scope, Shared, shared_setters};

/// How text format is printed and read.
///
/// ```
/// use wiretree::{descriptor::source_code_info::Location, text};
///
/// let location: Location = text::parse("path: [4, 0, 2, 1] leading_comments: 'The id.'")?;
/// let options = text::Options::new().single_line(true).short_lists(true);
/// assert_eq!(text::to_string_with(&location, &options)?, r#"path: [4, 0, 2, 1] leading_comments: "The id.""#);
/// # Ok::<(), wiretree::TextError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) shared: Shared,
    pub(super) merge_messages: bool,
    pub(super) refuse_reserved_names: bool,
    pub(super) single_line: bool,
    pub(super) print_unknown_fields: bool,
    pub(super) expand_any: bool,
    pub(crate) redact: bool,
    pub(super) short_lists: bool,
    pub(super) readable_bytes: bool,
    pub(super) most_bytes: usize,
    pub(super) most_numbers: usize,
    pub(super) highlight: Option<Highlight>,
    pub(super) commenter: Option<Arc<dyn Commenter>>,
}

type Highlight = fn(Token) -> (&'static str, &'static str);

/// The kinds of token that [`Options::highlight`] tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Token {
    /// The name of a field, an extension or the type in an `Any`, or the number of an unknown field.
    Name,
    /// A string or bytes, with the quotes.
    String,
    /// An integer or a floating-point number.
    Number,
    /// The name of an enum value, `true` or `false`.
    Constant,
    /// A remark about something left out, or one of a [`Commenter`].
    Comment,
}

impl Options {
    /// The defaults: one field a line, every value in full, and no unknown fields.
    pub const fn new() -> Self {
        Self {
            shared: Shared::DEFAULT,
            merge_messages: false,
            refuse_reserved_names: false,
            single_line: false,
            print_unknown_fields: false,
            expand_any: true,
            redact: false,
            short_lists: false,
            readable_bytes: false,
            most_bytes: usize::MAX,
            most_numbers: usize::MAX,
            highlight: None,
            commenter: None,
        }
    }

    shared_setters!();

    /// Merges the values of a singular message field that is given more than once, instead of failing as protoc does.
    /// Text that holds several messages in a row may then be read as one.
    pub fn merge_messages(mut self, merge: bool) -> Self {
        self.merge_messages = merge;
        self
    }

    /// Treats a reserved name like any other that the schema lacks, instead of skipping its value as protoc does.
    pub fn refuse_reserved_names(mut self, refuse: bool) -> Self {
        self.refuse_reserved_names = refuse;
        self
    }

    /// Prints the whole message on one line, without a line break at the end.
    pub fn single_line(mut self, single: bool) -> Self {
        self.single_line = single;
        self
    }

    /// Prints unknown fields by number, guessing which hold text and which hold messages. They cannot be read back.
    pub fn print_unknown_fields(mut self, print: bool) -> Self {
        self.print_unknown_fields = print;
        self
    }

    /// Prints the message inside an `Any` rather than its bytes, where its type is known. This is the default.
    pub fn expand_any(mut self, expand: bool) -> Self {
        self.expand_any = expand;
        self
    }

    /// Prints `[REDACTED]` for the value of each [redacted](crate::reflect::FieldDescriptor::is_redacted) field, and
    /// for the bytes of an `Any` that is not expanded and may hold one.
    pub fn redact(mut self, redact: bool) -> Self {
        self.redact = redact;
        self
    }

    /// Prints a repeated number, bool or enum as one list, `dims: [1, 384]`.
    pub fn short_lists(mut self, short: bool) -> Self {
        self.short_lists = short;
        self
    }

    /// Prints bytes that are UTF-8 as strings are printed, with only their control characters escaped.
    pub fn readable_bytes(mut self, readable: bool) -> Self {
        self.readable_bytes = readable;
        self
    }

    /// Prints at most this much of each bytes value, and then its size. The rest is not read.
    pub fn abbreviate_bytes(mut self, most: usize) -> Self {
        self.most_bytes = most;
        self
    }

    /// Prints at most this many elements of each repeated number, bool or enum, and then their count.
    pub fn abbreviate_lists(mut self, most: usize) -> Self {
        self.most_numbers = most;
        self
    }

    /// Prints each token between the two strings that `marks` returns for its kind, such as a terminal's colour codes.
    pub fn highlight(mut self, marks: fn(Token) -> (&'static str, &'static str)) -> Self {
        self.highlight = Some(marks);
        self
    }

    /// Prints the comments of `commenter`, unless the message is on a [single line](Self::single_line). While
    /// [redacting](Self::redact), it is not asked about a message in which a redacted field is set.
    pub fn commenter(mut self, commenter: impl Commenter + 'static) -> Self {
        self.commenter = Some(Arc::new(commenter));
        self
    }

    /// Prints the parts of `message` as they would be printed within it.
    #[cfg(feature = "diff")]
    pub(crate) fn for_parts_of(mut self, message: &DynamicMessage) -> Self {
        self.shared = self.shared.for_parts_of(message.message_ref());
        self
    }

    /// Where the types in `message` are looked up.
    pub(crate) fn scope<'a>(&'a self, message: &'a DynamicMessage) -> Scope<'a> {
        Scope::new(&self.shared, message.message_ref().pool())
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
