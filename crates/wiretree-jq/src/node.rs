//! Messages and their fields as jq values, each of which knows the path by which it was reached.

use std::fmt;
use std::rc::Rc;

use bytes::Bytes;
use jaq_json::Num;
use wiretree::reflect::{DynamicMessage, FieldDescriptor, Kind, Value};

use super::shape::{Field, Shape};
use super::{Error, Val, ValR};
use crate::suggest;

/// Strings and bytes up to this size are copied, so that keeping one does not keep its whole record.
const COPIED: usize = 256;

pub struct Node {
    pub message: DynamicMessage,
    pub shape: &'static Shape,
    /// `None` at the root.
    pub place: Option<Place>,
}

/// A field of a message, or one element of it.
#[derive(Clone)]
pub struct Place {
    pub node: Rc<Node>,
    pub field: &'static Field,
    pub element: Element,
}

#[derive(Clone)]
pub enum Element {
    Whole,
    Index(usize),
    Key(Key),
}

/// The key of a map entry.
#[derive(Clone)]
pub enum Key {
    Text(Bytes),
    Other(Value<'static>),
}

/// A repeated or map field.
pub struct Collection {
    pub place: Place,
    /// The place's message after updates to this field, and to no other.
    pub edited: Option<DynamicMessage>,
}

impl Node {
    pub fn root(message: DynamicMessage, shape: &'static Shape) -> Rc<Self> {
        Rc::new(Self { message, shape, place: None })
    }

    pub fn place_of(self: &Rc<Self>, name: &[u8]) -> ValR<Place> {
        let field = self.shape.find(name).ok_or_else(|| self.no_such_field(&String::from_utf8_lossy(name)))?;
        Ok(Place { node: self.clone(), field, element: Element::Whole })
    }

    #[cold]
    fn no_such_field(&self, name: &str) -> Error {
        let advice = suggest::advice(name, self.shape.fields.iter().map(|field| String::from_utf8_lossy(&field.key)));
        let path = self.place.as_ref().map(Place::to_string).unwrap_or_default();
        Error::str(format_args!("{path}.{name}: {} has no field {name}{advice}", self.shape.ty.full_name()))
    }

    /// The fields that are set, by number.
    pub fn entries(self: Rc<Self>) -> impl Iterator<Item = (Bytes, Val)> {
        self.shape.fields.iter().filter_map(move |field| {
            let read = || Place { node: self.clone(), field, element: Element::Whole }.read();
            self.message.has_field(field).then(|| (field.key.clone(), read()))
        })
    }

    /// Another message, of the type `shape`, in the same place.
    pub fn with(&self, message: DynamicMessage, shape: &'static Shape) -> Val {
        Val::Message(Rc::new(Self { message, shape, place: self.place.clone() }))
    }
}

impl Place {
    pub fn at(&self, element: Element) -> Self {
        Self { node: self.node.clone(), field: self.field, element }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.element, Element::Whole) && self.field.is_repeated()
    }

    /// `key` as a key of this map.
    pub fn key(&self, key: &Val) -> ValR<Key> {
        let kind = self.field.key_kind.unwrap_or(Kind::String);
        let parsed = key.to_key().and_then(|text| Key::parse(kind, text));
        parsed.ok_or_else(|| Error::str(format_args!("{self}: expected a key of type {kind}, found {key}")))
    }

    /// The value of a whole field.
    pub fn read(self) -> Val {
        if self.field.is_repeated() {
            return Rc::new(Collection { place: self, edited: None }).to_val();
        }
        let node = self.node.clone();
        if self.field.has_presence() && !node.message.has_field(self.field) {
            return self.unset();
        }
        let value = node.message.field_exact(self.field);
        self.wrap(value, &node.message)
    }

    /// The null that stands here when there is no value.
    pub fn unset(self) -> Val {
        if self.is_collection() || self.field.value_kind == Kind::Message {
            Val::Unset(Rc::new(self))
        } else {
            Val::Null
        }
    }

    /// What an unset message or collection would be if it were there, with nothing in it.
    pub fn empty(&self) -> Val {
        match self.field.value_shape().filter(|_| !self.is_collection()) {
            Some(shape) => Val::Message(self.empty_node(shape)),
            None => self.clone().read(),
        }
    }

    pub fn empty_node(&self, shape: &'static Shape) -> Rc<Node> {
        Rc::new(Node { message: DynamicMessage::new(&shape.ty), shape, place: Some(self.clone()) })
    }

    /// A single `value`, which `holder` has in this place.
    fn wrap(self, value: Value<'_>, holder: &DynamicMessage) -> Val {
        let field = self.field;
        let bytes = |bytes: &[u8]| match bytes.len() {
            ..=COPIED => Bytes::copy_from_slice(bytes),
            _ => Bytes::from_owner(Blob { holder: holder.clone(), field, element: self.element.clone() }),
        };
        match value {
            Value::Message(message) if let Some(shape) = field.value_shape() => {
                Val::Message(Rc::new(Node { message: message.clone(), shape, place: Some(self) }))
            }
            Value::String(text) => Val::Str(bytes(text.as_bytes())),
            Value::Bytes(text) if field.value_kind == Kind::String => Val::Str(bytes(text)),
            Value::Bytes(blob) => Val::Bytes(bytes(blob)),
            Value::Enum(number) => match field.value_enum.as_ref().and_then(|ty| ty.value_by_number(number)) {
                Some(known) => Val::text(known.name()),
                None => Val::Num(Num::from_integral(number)),
            },
            other => plain(other).unwrap_or_default(),
        }
    }
}

/// The value of a number or a boolean, which needs neither its field nor its place.
fn plain(value: Value<'_>) -> Option<Val> {
    Some(match value {
        Value::Bool(value) => Val::Bool(value),
        Value::I32(value) => Val::Num(Num::from_integral(value)),
        Value::I64(value) => Val::Num(Num::from_integral(value)),
        Value::U32(value) => Val::Num(Num::from_integral(value)),
        Value::U64(value) => Val::Num(Num::from_integral(value)),
        Value::F64(value) => value.into(),
        // By way of its shortest digits, so that the float 0.1 prints as 0.1 and equals the filter's 0.1.
        Value::F32(value) if value.is_finite() => zmij::Buffer::new().format_finite(value).parse::<f64>().ok()?.into(),
        Value::F32(value) => f64::from(value).into(),
        _ => return None,
    })
}

/// As a filter would reach it: `.graph.node[3].name`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parent) = &self.node.place {
            parent.fmt(f)?;
        }
        match String::from_utf8_lossy(&self.field.key) {
            key if self.field.is_extension() => write!(f, ".{key:?}")?,
            key => write!(f, ".{key}")?,
        }
        match &self.element {
            Element::Whole => Ok(()),
            Element::Index(index) => write!(f, "[{index}]"),
            Element::Key(key) => write!(f, "[{}]", key.to_val()),
        }
    }
}

impl Key {
    fn of(key: Value<'_>) -> Self {
        match key {
            Value::Bool(key) => Self::Other(key.into()),
            Value::I32(key) => Self::Other(key.into()),
            Value::I64(key) => Self::Other(key.into()),
            Value::U32(key) => Self::Other(key.into()),
            Value::U64(key) => Self::Other(key.into()),
            text => Self::Text(Bytes::copy_from_slice(bytes_of(text))),
        }
    }

    fn parse(kind: Kind, text: Bytes) -> Option<Self> {
        fn parse<T: std::str::FromStr + Into<Value<'static>>>(text: &[u8]) -> Option<Key> {
            Some(Key::Other(str::from_utf8(text).ok()?.parse::<T>().ok()?.into()))
        }
        match kind {
            Kind::String => Some(Self::Text(text)),
            Kind::Bool => parse::<bool>(&text),
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => parse::<i32>(&text),
            Kind::Uint32 | Kind::Fixed32 => parse::<u32>(&text),
            Kind::Uint64 | Kind::Fixed64 => parse::<u64>(&text),
            _ => parse::<i64>(&text),
        }
    }

    pub fn as_value(&self) -> Value<'_> {
        match self {
            Self::Text(text) => text_value(text),
            Self::Other(value) => *value,
        }
    }

    fn to_val(&self) -> Val {
        match self {
            Self::Text(text) => Val::Str(text.clone()),
            Self::Other(value) => plain(*value).unwrap_or_default(),
        }
    }
}

/// A string as reflection takes it: text that is not UTF-8 goes as bytes.
pub fn text_value(text: &[u8]) -> Value<'_> {
    str::from_utf8(text).map_or(Value::Bytes(text), Value::String)
}

fn bytes_of(value: Value<'_>) -> &[u8] {
    value.as_str().map(str::as_bytes).or(value.as_bytes()).unwrap_or_default()
}

impl Collection {
    pub fn to_val(self: &Rc<Self>) -> Val {
        if self.place.field.is_map() { Val::Map(self.clone()) } else { Val::List(self.clone()) }
    }

    /// The message that holds the elements as they are now.
    pub fn holder(&self) -> &DynamicMessage {
        self.edited.as_ref().unwrap_or(&self.place.node.message)
    }

    fn whole(&self) -> Value<'_> {
        self.holder().field_exact(self.place.field)
    }

    pub fn len(&self) -> usize {
        match self.whole() {
            Value::Map(map) => map.len(),
            list => list.as_list().map_or(0, |list| list.len()),
        }
    }

    pub fn get(&self, element: Element) -> Option<Val> {
        let value = element_of(self.whole(), &element)?;
        plain(value).or_else(|| Some(self.place.at(element).wrap(value, self.holder())))
    }

    pub fn get_or_unset(&self, element: Element) -> Val {
        self.get(element.clone()).unwrap_or_else(|| self.place.at(element).unset())
    }

    pub fn keys(&self) -> Vec<Key> {
        self.whole().as_map().into_iter().flatten().map(|(key, _)| Key::of(key)).collect()
    }

    /// The entries of a map, by key.
    pub fn entries(self: Rc<Self>) -> impl Iterator<Item = (Bytes, Val)> {
        self.keys().into_iter().map(move |key| (key.to_val().into_text(), self.get_or_unset(Element::Key(key))))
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
    field: &'static FieldDescriptor,
    element: Element,
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        element_of(self.holder.field_exact(self.field), &self.element).map_or(&[], bytes_of)
    }
}
