//! Where a value stands in its message, for errors and for what is not there yet.

use std::fmt;
use std::rc::Rc;

use bytes::Bytes;
use wiretree::json::Form;
use wiretree::reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value};

use super::field::{Field, FieldExt};
use super::map::Key;
use super::{Context, List, Map, Node, scalar};
use crate::value::{Val, ValError, ValR};

/// Strings and bytes up to this size are copied, so that keeping one does not keep its whole record.
pub const COPIED: usize = 256;

/// A message as it was before any edit.
pub struct Base {
    pub message: DynamicMessage,
    /// Its type, where that was found in a pool other than the message's own, which may know fewer extensions.
    pub found_as: Option<MessageDescriptor>,
    pub form: Form,
    /// `None` at the root. The payload of an `Any` has the place of that `Any`.
    pub place: Option<Place>,
    /// How many messages are around it.
    pub depth: usize,
    /// Whether the filter made it, rather than found it at its place.
    pub is_made: bool,
    pub context: Rc<Context>,
}

/// A field of a message, or one element of it.
#[derive(Clone)]
pub struct Place {
    pub holder: Rc<Base>,
    pub field: Field,
    pub element: Element,
}

#[derive(Clone, PartialEq)]
pub enum Element {
    Whole,
    Index(usize),
    Key(Key),
}

impl Base {
    /// A message at the root.
    pub fn new(message: DynamicMessage, found_as: Option<MessageDescriptor>, context: Rc<Context>) -> Self {
        let form = Form::of_type(message.descriptor_ref());
        Self { message, found_as, form, place: None, depth: 0, is_made: false, context }
    }

    #[inline]
    pub fn ty(&self) -> &MessageDescriptor {
        self.found_as.as_ref().unwrap_or_else(|| self.message.descriptor_ref())
    }

    pub fn descriptor(&self, field: Field) -> &FieldDescriptor {
        &self.ty().field_refs()[field.0]
    }

    /// Whether both are one message, though it may have been read twice.
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (!self.is_made && !other.is_made && self.depth == other.depth)
                && match (&self.place, &other.place) {
                    (Some(place), Some(other)) => place.is_same(other),
                    _ => false,
                }
    }
}

impl Place {
    pub fn descriptor(&self) -> &FieldDescriptor {
        self.holder.descriptor(self.field)
    }

    /// The type of a single value, if that is a message.
    pub fn message_type(&self) -> Option<MessageDescriptor> {
        self.descriptor().single().message_type()
    }

    pub fn holds(&self, kind: Kind) -> bool {
        self.descriptor().holds(kind)
    }

    pub fn at(&self, element: Element) -> Self {
        Self { holder: self.holder.clone(), field: self.field, element }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.field == other.field && self.element == other.element && self.holder.is_same(&other.holder)
    }

    pub fn is_collection(&self) -> bool {
        self.element == Element::Whole && self.descriptor().is_repeated()
    }

    /// What the holder has in the whole field.
    pub fn stored(&self) -> Value<'_> {
        self.holder.message.field_exact(self.descriptor())
    }

    /// What the holder has here, if anything.
    pub fn read(self) -> Option<Val> {
        let (message, field) = (&self.holder.message, self.descriptor());
        if self.element == Element::Whole && field.is_map() {
            return Some(Val::Map(Rc::new(Map::stored(self))));
        } else if self.element == Element::Whole && field.is_list() {
            return Some(Val::List(Rc::new(List::stored(self))));
        }
        let child = match element_of(message.field_if_set(field)?, &self.element)? {
            Value::Message(child) => child.clone(),
            other => {
                let keep = |bytes: &[u8]| match bytes.len() {
                    ..=COPIED => Bytes::copy_from_slice(bytes),
                    _ => Bytes::from_owner(Blob {
                        holder: message.clone(),
                        field: field.clone(),
                        element: self.element.clone(),
                    }),
                };
                return Some(scalar::read(field, other, keep));
            }
        };
        Some(self.node(child, false).into_val())
    }

    fn node(self, message: DynamicMessage, is_made: bool) -> Node {
        let found_as =
            if message.descriptor_ref().pool() == self.holder.ty().pool() { None } else { self.message_type() };
        let (depth, base) = (self.holder.depth + 1, Base::new(message, found_as, self.holder.context.clone()));
        Node::new(Base { place: Some(self), depth, is_made, ..base })
    }

    /// A new, empty message of this place's type `ty`.
    pub fn make(&self, ty: &MessageDescriptor) -> ValR<Node> {
        let max_depth = self.holder.context.host.max_depth;
        if self.holder.depth >= max_depth {
            let field = self.descriptor().key();
            return Err(ValError::str(format_args!(
                "in {field}, messages would nest deeper than the limit of {max_depth}"
            )));
        }
        Ok(self.clone().node(DynamicMessage::new(ty), true))
    }

    /// What stands here when there is no value: the default that the field has or declares, or else a null.
    pub fn absent(self) -> Val {
        let field = self.descriptor();
        if self.element == Element::Whole && !field.is_repeated() && (field.declares_default() || !field.has_presence())
        {
            scalar::read(field, field.default_value(), Bytes::copy_from_slice)
        } else if self.is_collection() || field.holds(Kind::Message) {
            Val::Unset(Rc::new(self))
        } else {
            Val::Null
        }
    }

    /// What an unset message or collection would be if it were there, with nothing in it.
    pub fn empty(&self) -> ValR {
        Ok(match self.descriptor() {
            _ if !self.is_collection()
                && let Some(ty) = self.message_type() =>
            {
                self.make(&ty)?.into_val()
            }
            field if field.is_map() => Val::Map(Rc::new(Map::empty(self.clone()))),
            _ => Val::List(Rc::new(List::of(self.clone(), Vec::new()))),
        })
    }

    /// `.[index]` of the null that stands here. It is null too, as in jq, unless a field declares a default and no
    /// missing element is on the way to it.
    pub fn get_below(&self, index: &Val) -> ValR {
        let is_in_missing_element = || {
            let mut places =
                std::iter::successors(Some(self), |place| place.holder.place.as_ref().filter(|_| place.holder.is_made));
            places.any(|place| place.element != Element::Whole)
        };
        if self.declares_default(index) && !is_in_missing_element() {
            return self.empty()?.get(index);
        }
        Ok(match self.empty()?.get(index)? {
            Val::List(list) => list.place.clone().absent(),
            Val::Map(map) => map.place.clone().absent(),
            unset @ Val::Unset(_) => unset,
            _ => Val::Null,
        })
    }

    /// The value at `path` below the null that stands here, for an update that would create the messages on the way.
    pub fn get_for_update(self: &Rc<Self>, path: &[Val]) -> ValR {
        let step = |value: Val, step| match value {
            Val::Unset(place) if place.declares_default(step) => place.empty()?.get(step),
            other => other.get(step),
        };
        path.iter().try_fold(Val::Unset(self.clone()), step)
    }

    fn declares_default(&self, name: &Val) -> bool {
        let (Some(name), false) = (name.as_text(), self.is_collection()) else { return false };
        let declares = |ty: MessageDescriptor| Some(ty.field_refs()[Field::find(&ty, name)?.0].declares_default());
        self.message_type().and_then(declares).unwrap_or(false)
    }

    #[cold]
    pub fn error(&self, problem: impl fmt::Display) -> ValError {
        ValError::str(format_args!("{self}: {problem}"))
    }
}

/// As a filter would reach it: `.graph.node[3].name`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = std::iter::successors(Some(self), |place| place.holder.place.as_ref()).collect();
        self.holder.context.decoding.iter().try_for_each(|decoding| decoding.fmt(f))?;
        places.iter().rev().try_for_each(|place| {
            match place.descriptor().key() {
                key if place.descriptor().is_extension() => write!(f, ".{key:?}")?,
                key => write!(f, ".{key}")?,
            }
            match &place.element {
                Element::Whole => Ok(()),
                Element::Index(index) => write!(f, "[{index}]"),
                Element::Key(key) => write!(f, "[{}]", String::from_utf8_lossy(&key.to_val().to_json())),
            }
        })
    }
}

fn element_of<'a>(whole: Value<'a>, element: &Element) -> Option<Value<'a>> {
    match element {
        Element::Whole => Some(whole),
        Element::Index(index) => whole.as_list()?.get(*index),
        Element::Key(key) => whole.as_map()?.get(key.as_value()),
    }
}

/// Keeps a long string or blob where it is, by keeping the message that holds it.
struct Blob {
    holder: DynamicMessage,
    field: FieldDescriptor,
    element: Element,
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        element_of(self.holder.field_exact(&self.field), &self.element).map_or(&[], scalar::content)
    }
}
