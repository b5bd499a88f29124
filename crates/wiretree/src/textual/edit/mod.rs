//! Writing an edited message into the JSON or text that it was read from, so that all else keeps its bytes.
//!
//! The text is cut into an [`Outline`]. `compare` walks that beside the old message and the new one, and notes what
//! has to change; `splice` then copies the text around those changes. Neither knows a format: what differs between the
//! two is behind [`Syntax`].

#![allow(clippy::mutable_key_type, reason = "what changes inside a value is a reference count, not its hash")]

mod align;
mod blocks;
mod changes;
mod compare;
mod formatting;
mod outline;
mod provenance;
mod splice;

pub(crate) use self::changes::Printed;
use self::compare::Comparison;
pub(crate) use self::formatting::Formatting;
pub(crate) use self::outline::{Node, Outline, Outliner};
pub use self::provenance::{Origin, Provenance};
use super::{Fault, Outcome, Scope, Shared, TextError, without_bom};
use crate::MapKey;
use crate::reflect::{DynamicMessage, FieldRef, MessageDescriptor, MessageRef, Value};
use crate::stack::Depth;

/// How a format reads and prints the parts of a message. Where a method takes `like`, that is the old value or its
/// neighbour, whose spelling the new one follows.
pub(crate) trait Syntax {
    /// Whether a message is a series of fields, each of which may come many times and needs no comma after it, as in
    /// the text format. Otherwise it is an object with one member for a field.
    const HAS_LOOSE_FIELDS: bool;

    fn scope(&self) -> Scope<'_>;
    fn parse(&self, ty: &MessageDescriptor, text: &[u8]) -> Result<DynamicMessage, TextError>;
    /// Outlines a value that this syntax has printed.
    fn outline_value(text: &[u8]) -> Outcome<Outline<'_>>;

    /// How `node` spells the first of the messages, as far as that can serve for the second.
    fn appearance<'n, 'm>(&self, node: Node<'n>, messages: [&'m DynamicMessage; 2]) -> Appearance<'n, 'm>;
    /// The field that a member of a message names, unless the parser skips it.
    fn field<'a>(&'a self, ty: MessageRef<'a>, member: Node<'_>) -> Option<FieldRef<'a>>;
    /// Whether the parser reads past a value without storing it.
    fn is_ignored(&self, field: FieldRef<'_>, value: Node<'_>) -> bool;
    /// Whether a member that names no field gives the type of an `Any`.
    fn is_url(&self, _member: Node<'_>) -> bool {
        false
    }
    fn key(&self, map: FieldRef<'_>, entry: Node<'_>) -> Option<MapKey>;

    fn print_name(&self, field: FieldRef<'_>) -> String;
    fn print_message(&self, message: &DynamicMessage) -> Outcome<Vec<u8>>;
    /// Prints the value of a field, or one element of it.
    fn print_value(&self, field: FieldRef<'_>, value: Value<'_>, like: Option<Node<'_>>) -> Outcome<Vec<u8>>;
    /// Prints an element that is new in a list.
    fn print_element(&self, field: FieldRef<'_>, value: Value<'_>, like: Option<Node<'_>>) -> Outcome<Vec<u8>> {
        self.print_value(field, value, like)
    }
    fn print_entry(&self, map: FieldRef<'_>, entry: [Value<'_>; 2], like: Option<Node<'_>>) -> Outcome<Printed>;
    /// Whether all the values of a repeated field that is new go into one pair of brackets.
    fn prints_as_one(&self, field: FieldRef<'_>) -> bool;

    /// Whether a style was asked for that may change how the field's value is spelled, even if it stays the same.
    fn respells_value(&self, _field: FieldRef<'_>) -> bool {
        false
    }
    /// Whether a style was asked for in which fields have the names that [`Self::print_name`] gives.
    fn respells_names(&self) -> bool {
        false
    }
    /// Whether a style was asked for in which all fields without presence are spelled out.
    fn prints_zeros(&self) -> bool {
        false
    }
}

/// How a message looks in a text.
pub(crate) enum Appearance<'n, 'm> {
    /// As its fields, in brackets.
    Fields,
    /// As the value of this field.
    #[cfg_attr(not(feature = "json"), expect(dead_code))]
    Field(FieldRef<'m>),
    /// As the message that an `Any` holds, whose type has not changed.
    Unpacked {
        messages: [DynamicMessage; 2],
        /// Where that message is.
        node: Node<'n>,
        /// The member that has the URL as its name or else as its value, and the new spelling if the URL has changed.
        url: Option<(Node<'n>, String)>,
    },
    /// In a way that can only be replaced as a whole.
    Whole,
}

/// What an editor has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The whole new text.
    pub text: Vec<u8>,
    /// Whether names that the parser skips are gone from a message that was not deleted: a [`Provenance`] says that it
    /// was taken apart, or its text could not be used.
    pub has_lost_skipped_names: bool,
}

/// One text, read and ready to take an edit.
pub(crate) struct Original<'t> {
    pub bom: &'t [u8],
    pub outline: Outline<'t>,
    pub message: DynamicMessage,
}

impl<'t> Original<'t> {
    /// `message` is what `text` has been parsed to.
    pub fn new(
        text: &'t [u8],
        message: DynamicMessage,
        outline: impl FnOnce(&'t [u8]) -> Outcome<Outline<'t>>,
    ) -> Result<Self, TextError> {
        let (bom, body) = text.split_at(text.len() - without_bom(text).len());
        Ok(Self { bom, outline: outline(body).map_err(|fault| fault.locate(body, bom.len()))?, message })
    }

    /// The text with `edited` in place of its message, provided that it reads back as just that.
    pub fn edit<S: Syntax>(
        &self,
        syntax: &S,
        formatting: Formatting,
        keeps_zeros: bool,
        edited: &DynamicMessage,
        provenance: &Provenance,
    ) -> Result<Edited, TextError> {
        let root = self.outline.root();
        let node = if S::HAS_LOOSE_FIELDS { root } else { root.children().next().expect("the text has a value") };
        let Comparison { changes, has_lost_skipped_names, .. } =
            Comparison::run(syntax, keeps_zeros, node, [&self.message, edited], provenance)?;
        let text = splice::splice::<S>(self.bom, root, &changes, formatting, syntax.scope().settings())?;

        let read = if text[self.bom.len()..] == *root.value() {
            self.message.clone()
        } else {
            let read = syntax.parse(&edited.descriptor(), &text);
            read.map_err(|error| Fault::at(0, format!("the edited message could not be read back: {error}")))?
        };
        if is_same(syntax.scope(), [&read, edited], Depth::ROOT) {
            return Ok(Edited { text, has_lost_skipped_names });
        }
        Err(Fault::at(0, "the edited message has something that the format cannot hold, such as unknown fields").into())
    }
}

/// The settings for reading a text that has been accepted once, or that was made from such a text.
pub(crate) fn lenient(settings: &Shared) -> Shared {
    Shared { allow_partial: true, max_size: usize::MAX, ..settings.clone() }
}

/// The URL of the second of two `Any`s if it differs, and what they hold if that is of one type.
pub(crate) fn unpack_both(
    scope: Scope<'_>,
    anys: [&DynamicMessage; 2],
) -> Option<(Option<String>, [DynamicMessage; 2])> {
    let [(old_url, old), (url, new)] =
        [scope.unpack(anys[0], Depth::ROOT).ok()?, scope.unpack(anys[1], Depth::ROOT).ok()?];
    (old.handle().table() == new.handle().table()).then(|| ((url != old_url).then_some(url), [old, new]))
}

/// Equality, except that the message in an `Any` may be encoded in any way.
fn is_same(scope: Scope<'_>, [a, b]: [&DynamicMessage; 2], depth: Depth) -> bool {
    if a == b {
        return true;
    } else if a.unknown_fields() != b.unknown_fields() || scope.settings().check_depth(depth, 0).is_err() {
        return false;
    }
    depth.descend(|depth| {
        if &*a.message_ref().full_name == "google.protobuf.Any" {
            return matches!(unpack_both(scope, [a, b]), Some((None, [a, b])) if is_same(scope, [&a, &b], depth));
        }
        let same = |a: Value<'_>, b: Value<'_>| match (a, b) {
            (Value::Message(a), Value::Message(b)) => is_same(scope, [a, b], depth),
            _ => a == b,
        };
        a.present().count() == b.present().count()
            && a.present().zip(b.present()).all(|((field, a), (other, b))| match (a, b) {
                _ if field.number != other.number => false,
                (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
                (Value::Map(a), Value::Map(b)) => {
                    a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
                }
                _ => same(a, b),
            })
    })
}
