//! What tables are built from. Generated code holds these as constants, and a pool derives them from descriptors.

use super::GeneratedMessage;

/// One message type.
#[derive(Clone, Copy, Debug)]
pub struct MessageSpec<'a> {
    /// The full name.
    pub name: &'a str,
    /// What is special about it.
    pub style: Style,
    /// By ascending number, with the extensions that the same schema declares. A field's position is its index.
    pub fields: &'a [FieldSpec<'a>],
}

/// What is special about a message type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Nothing.
    Plain,
    /// It has extension ranges.
    Extendable,
    /// It has only extensions, in the MessageSet wire format.
    MessageSet,
    /// It holds the key and value of a map.
    MapEntry,
}

/// A field's number, name, label and type.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec<'a>(pub u32, pub &'a str, pub Label, pub Type<'a>);

impl FieldSpec<'_> {
    pub(super) fn map_link(mut self, change: impl FnOnce(Link) -> Link) -> Self {
        if let Type::Message(link) | Type::Group(link) = &mut self.3 {
            *link = change(*link);
        }
        self
    }
}

/// An extension of a message whose table has no place for it.
#[derive(Clone, Copy, Debug)]
pub struct ExtensionSpec<'a>(pub &'static GeneratedMessage, pub FieldSpec<'a>);

/// How many values a field holds, and whether an unset one can be told from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// One, with no presence.
    Implicit,
    /// At most one.
    Optional,
    /// Exactly one.
    Required,
    /// At most one in the oneof of this index.
    Oneof(u32),
    /// A list, written one element at a time.
    Repeated,
    /// A list, written behind one length.
    Packed,
    /// A map, whose type is its entry.
    Map,
}

/// The type of a field, with its features resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "most variants are the schema language's own type names")]
pub enum Type<'a> {
    Double,
    Float,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Bool,
    String,
    /// A string whose UTF-8 is not verified.
    LaxString,
    Bytes,
    OpenEnum,
    /// An enum that takes only these numbers.
    ClosedEnum(&'a [i32]),
    Message(Link),
    Group(Link),
}

/// Where a field's message type is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// At this position among the schema's messages.
    Local(u32),
    /// In generated code.
    Static(&'static GeneratedMessage),
}

impl Type<'_> {
    pub(crate) fn link(self) -> Option<Link> {
        if let Self::Message(link) | Self::Group(link) = self { Some(link) } else { None }
    }
}
