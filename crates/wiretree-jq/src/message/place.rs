//! Where a value stands in its message, for errors and for what is not there yet.

use std::fmt;
use std::rc::Rc;

use bytes::Bytes;
use wiretree::reflect::{DynamicMessage, Kind, Value};

use super::map::Key;
use super::shape::{Field, Shape};
use super::{Context, List, Map, Node, scalar};
use crate::value::{Val, ValError, ValR};

/// Strings and bytes up to this size are copied, so that keeping one does not keep its whole record.
const COPIED: usize = 256;

/// A message as it was before any edit.
pub struct Base {
    pub message: DynamicMessage,
    pub shape: &'static Shape,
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
    pub field: &'static Field,
    pub element: Element,
}

#[derive(Clone, PartialEq)]
pub enum Element {
    Whole,
    Index(usize),
    Key(Key),
}

impl Base {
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
    pub fn at(&self, element: Element) -> Self {
        Self { holder: self.holder.clone(), field: self.field, element }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self.field, other.field) && self.element == other.element && self.holder.is_same(&other.holder)
    }

    pub fn is_collection(&self) -> bool {
        self.element == Element::Whole && self.field.is_repeated()
    }

    /// What the holder has in the whole field.
    pub fn stored(&self) -> Value<'_> {
        self.holder.message.field_exact(self.field)
    }

    /// What the holder has here, if anything.
    pub fn read(self) -> Option<Val> {
        if self.is_collection() {
            return Some(if self.field.is_map() {
                Val::Map(Rc::new(Map::stored(self)))
            } else {
                Val::List(Rc::new(List::stored(self)))
            });
        }
        let message = match self.stored_element()? {
            Value::Message(message) => message.clone(),
            other => {
                let keep = |bytes: &[u8]| match bytes.len() {
                    ..=COPIED => Bytes::copy_from_slice(bytes),
                    _ => Bytes::from_owner(Blob {
                        holder: self.holder.message.clone(),
                        field: self.field,
                        element: self.element.clone(),
                    }),
                };
                return Some(scalar::read(self.field, other, keep));
            }
        };
        let shape = self.field.value_shape()?;
        Some(self.node(message, shape, false).into_val())
    }

    fn stored_element(&self) -> Option<Value<'_>> {
        let is_absent =
            self.element == Element::Whole && self.field.has_presence() && !self.holder.message.has_field(self.field);
        if is_absent { None } else { element_of(self.stored(), &self.element) }
    }

    fn node(self, message: DynamicMessage, shape: &'static Shape, is_made: bool) -> Node {
        let (depth, context) = (self.holder.depth + 1, self.holder.context.clone());
        Node::new(Base { message, shape, place: Some(self), depth, is_made, context })
    }

    /// A new message for this place.
    pub fn make(&self, message: DynamicMessage, shape: &'static Shape) -> ValR<Node> {
        let max_depth = self.holder.context.host.max_depth;
        if self.holder.depth >= max_depth {
            let field = String::from_utf8_lossy(&self.field.key);
            return Err(ValError::str(format_args!(
                "in {field}, messages would nest deeper than the limit of {max_depth}"
            )));
        }
        Ok(self.clone().node(message, shape, true))
    }

    /// What stands here when there is no value: the default that the field has or declares, or else a null.
    pub fn absent(self) -> Val {
        let field = self.field;
        if self.element == Element::Whole && !field.is_repeated() && (field.declares_default || !field.has_presence()) {
            scalar::read(field, field.default_value(), Bytes::copy_from_slice)
        } else if self.is_collection() || field.value_kind == Kind::Message {
            Val::Unset(Rc::new(self))
        } else {
            Val::Null
        }
    }

    /// What an unset message or collection would be if it were there, with nothing in it.
    pub fn empty(&self) -> ValR {
        Ok(match self.field.value_shape() {
            Some(shape) if !self.is_collection() => self.make(DynamicMessage::new(&shape.ty), shape)?.into_val(),
            _ if self.field.is_map() => Val::Map(Rc::new(Map::empty(self.clone()))),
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
        let shape = self.field.value_shape().filter(|_| !self.is_collection());
        shape.zip(name.as_text()).and_then(|(shape, name)| shape.find(name)).is_some_and(|field| field.declares_default)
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
        places.iter().rev().try_for_each(|place| {
            match String::from_utf8_lossy(&place.field.key) {
                key if place.field.is_extension() => write!(f, ".{key:?}")?,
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
    field: &'static wiretree::reflect::FieldDescriptor,
    element: Element,
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        element_of(self.holder.field_exact(self.field), &self.element).map_or(&[], scalar::content)
    }
}
