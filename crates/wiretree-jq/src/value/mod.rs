//! The value type, and the traits through which jaq uses it.

mod arithmetic;
mod compare;
mod delete;
mod difference;
mod json;
mod lazy;
mod number;
mod print;
mod read;
mod spelling;
mod update;

use std::mem;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use indexmap::IndexMap;
use jaq_core::box_iter::BoxIter;
use jaq_core::path::Opt;
use jaq_core::val::Range;

pub use self::lazy::LazyList;
pub use self::number::{Number, Rounding};
pub use self::print::{Markup, Printer, count};
pub use self::spelling::{decode_base64, decode_hex, keys_for};
pub use self::update::{Change, Outcome};
use crate::message::{EnumValue, List, Map, Node, Opening, Place, WellKnown};
use crate::stack;

/// An error that a filter can catch.
pub type ValError = jaq_core::Error<Val>;
pub type ValR<T = Val> = Result<T, ValError>;
/// A result that may also be a `break` or a `halt`.
pub type ValX<'a, T = Val> = jaq_core::ValX<'a, T, Val>;
pub type ValXs<'a, T = Val> = jaq_core::ValXs<'a, T, Val>;

/// JSON's values, and views of a message that behave like them.
#[derive(Clone, Default)]
pub enum Val {
    #[default]
    Null,
    Bool(bool),
    Num(Number),
    /// Text, which is UTF-8 unless it comes from a field that does not insist on it.
    Str(Bytes),
    /// A string that prints as base64, but whose length, elements and slices count the bytes themselves.
    Bytes(Bytes),
    /// Text that a string function made from bytes. Unlike other text, it may be stored as bytes again.
    Decoded(Bytes),
    /// A string that also equals its number.
    Enum(Rc<EnumValue>),
    Array(Rc<Array>),
    Object(Rc<Object>),
    /// An object whose keys are the fields that are set.
    Message(Node),
    /// A message that acts as its ProtoJSON form.
    WellKnown(Rc<WellKnown>),
    /// An array: a repeated field.
    List(Rc<List>),
    /// An array that an added function gave.
    Lazy(Rc<LazyList>),
    /// An object: a map field.
    Map(Rc<Map>),
    /// A null that knows what it would be, so that names below it are still checked and assignments can create it.
    Unset(Rc<Place>),
}

#[derive(Clone, Default)]
pub struct Array(pub Vec<Val>);

#[derive(Clone, Default)]
pub struct Object {
    pub entries: IndexMap<Bytes, Val>,
    /// The message from which the filter made this object, if it did.
    pub source: Option<Node>,
    /// Whether all of it was typed or passed by the user, so that it is new and not some message rebuilt.
    pub is_given: bool,
    /// Set if this is the step of a path that `decode` or `unpack` adds.
    pub opening: Option<Rc<Opening>>,
}

impl Object {
    fn of(entries: IndexMap<Bytes, Val>) -> Self {
        Self { entries, source: None, is_given: false, opening: None }
    }

    /// The key that `index` stands for. Bytes find a key that they equal.
    fn key(&self, index: &Val) -> Option<Bytes> {
        let spelled = if let Val::Bytes(bytes) = index.plain() { Some(keys_for(bytes)) } else { None };
        spelled.into_iter().flatten().find(|key| self.entries.contains_key(key)).or_else(|| index.to_key())
    }

    fn entries_mut(self: &mut Rc<Self>) -> &mut IndexMap<Bytes, Val> {
        let object = Rc::make_mut(self);
        (object.is_given, object.opening) = (false, None);
        &mut object.entries
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        stack::deeper(|| drop(mem::take(&mut self.0)));
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        stack::deeper(|| self.entries.clear());
    }
}

/// jq's types, in jq's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Type {
    pub fn name(self) -> &'static str {
        ["null", "boolean", "number", "string", "array", "object"][self as usize]
    }
}

impl Val {
    pub fn text(text: &str) -> Self {
        Self::Str(Bytes::copy_from_slice(text.as_bytes()))
    }

    pub fn constant(text: &'static str) -> Self {
        Self::Str(text.into())
    }

    pub fn array(items: Vec<Self>) -> Self {
        Self::Array(Rc::new(Array(items)))
    }

    pub fn object<K: Into<Bytes>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self::Object(Rc::new(Object::of(entries)))
    }

    /// The value itself or, for a well-known type, its ProtoJSON form.
    pub fn plain(&self) -> &Self {
        if let Self::WellKnown(known) = self { &known.view } else { self }
    }

    pub fn into_plain(self) -> Self {
        if let Self::WellKnown(known) = self { known.view.clone() } else { self }
    }

    pub fn type_of(&self) -> Type {
        match self {
            Self::Null | Self::Unset(_) => Type::Null,
            Self::Bool(_) => Type::Boolean,
            Self::Num(_) => Type::Number,
            Self::Str(_) | Self::Bytes(_) | Self::Decoded(_) | Self::Enum(_) => Type::String,
            Self::Array(_) | Self::List(_) | Self::Lazy(_) => Type::Array,
            Self::Object(_) | Self::Message(_) | Self::Map(_) => Type::Object,
            Self::WellKnown(known) => known.view.type_of(),
        }
    }

    pub fn is_null(&self) -> bool {
        self.type_of() == Type::Null
    }

    pub fn is_true(&self) -> bool {
        !matches!(self.plain(), Self::Null | Self::Unset(_) | Self::Bool(false))
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Self::Num(number) = self.plain() { Some(number) } else { None }
    }

    pub fn number(&self) -> ValR<&Number> {
        self.as_number().ok_or_else(|| ValError::typ(self.clone(), "number"))
    }

    /// The text of any string but bytes.
    pub fn as_text(&self) -> Option<&Bytes> {
        match self.plain() {
            Self::Str(text) | Self::Decoded(text) => Some(text),
            Self::Enum(value) => Some(&value.name),
            _ => None,
        }
    }

    /// What any string holds: text, or the bytes themselves.
    pub fn as_content(&self) -> Option<&Bytes> {
        if let Self::Bytes(bytes) = self.plain() { Some(bytes) } else { self.as_text() }
    }

    /// The text that a string function works on; nothing for bytes that are not UTF-8.
    pub fn subject(&self) -> ValR<Option<&Bytes>> {
        match self.plain() {
            Self::Bytes(bytes) => Ok(str::from_utf8(bytes).is_ok().then_some(bytes)),
            _ => self.as_text().map(Some).ok_or_else(|| ValError::typ(self.clone(), "string")),
        }
    }

    /// As [`Self::subject`], for a function that has no answer without text.
    pub fn required_text(&self) -> ValR<&Bytes> {
        let not_text = || ValError::str(format_args!("cannot use {self} as text: not UTF-8; try `@base64` or `@hex`"));
        self.subject()?.ok_or_else(not_text)
    }

    /// What a string function gives when it has made `text` from this string.
    pub fn derived(&self, text: impl Into<Bytes>) -> Self {
        match self.plain() {
            Self::Bytes(_) | Self::Decoded(_) => Self::Decoded(text.into()),
            _ => Self::Str(text.into()),
        }
    }

    pub fn as_node(&self) -> Option<&Node> {
        match self {
            Self::Message(node) => Some(node),
            Self::WellKnown(known) => Some(&known.node),
            _ => None,
        }
    }

    pub fn node(&self) -> ValR<&Node> {
        self.as_node().ok_or_else(|| ValError::typ(self.clone(), "message"))
    }

    pub fn as_opening(&self) -> Option<&Opening> {
        if let Self::Object(object) = self { object.opening.as_deref() } else { None }
    }

    /// What `tostring` gives: a string as it prints, anything else as JSON.
    pub fn to_text(&self) -> Bytes {
        match self.plain() {
            string if let Some(text) = string.as_text() => text.clone(),
            Self::Bytes(bytes) => BASE64_STANDARD.encode(bytes).into(),
            Self::Num(number) => number.to_string().into(),
            other => other.to_json(),
        }
    }

    pub fn to_json(&self) -> Bytes {
        let mut json = Vec::new();
        // A vector takes any write, and a lazy list that is refused fails the run.
        _ = Printer::default().value(&mut json, self, 0);
        json.into()
    }

    /// The key of an object that this value stands for.
    pub fn to_key(&self) -> Option<Bytes> {
        match self.plain() {
            Self::Bytes(bytes) => keys_for(bytes).next(),
            _ => (self.type_of() == Type::String).then(|| self.to_text()),
        }
    }
}

impl From<bool> for Val {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<isize> for Val {
    fn from(value: isize) -> Self {
        Self::Num(Number::Int(value as i64))
    }
}

impl From<usize> for Val {
    fn from(value: usize) -> Self {
        Self::Num(Number::integer(value as i128))
    }
}

impl From<f64> for Val {
    fn from(value: f64) -> Self {
        Self::Num(Number::Float(value))
    }
}

impl From<String> for Val {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

/// A slice as a step of a path.
impl From<Range<Val>> for Val {
    fn from(range: Range<Val>) -> Self {
        Self::object([("start", range.start.unwrap_or_default()), ("end", range.end.unwrap_or_default())])
    }
}

impl FromIterator<Val> for Val {
    fn from_iter<T: IntoIterator<Item = Val>>(items: T) -> Self {
        Self::array(items.into_iter().collect())
    }
}

/// jaq's own way to update, which differs from jq's, is never taken: every assignment is compiled to a native call.
fn unused_update<'a>() -> ValX<'a> {
    Err(ValError::str("this form of assignment is not supported").into())
}

impl jaq_core::ValT for Val {
    fn from_num(number: &str) -> ValR {
        Number::parse(number).map(Self::Num).ok_or_else(|| ValError::typ(Self::text(number), "number"))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(entries: I) -> ValR {
        let entry = |(key, value): (Self, Self)| match key.to_key() {
            Some(key) => Ok((key, value)),
            None => Err(ValError::typ(key, "object key; `tostring` makes one")),
        };
        let entries = entries.into_iter().map(entry).collect::<ValR<_>>()?;
        Ok(Self::Object(Rc::new(Object::of(entries))))
    }

    fn key_values(self) -> BoxIter<'static, ValR<(Self, Self)>> {
        match self.type_of() {
            Type::Object => Box::new(self.entries().map(|(key, value)| Ok((Self::Str(key), value)))),
            _ => Box::new(self.values().enumerate().map(|(index, item)| Ok((index.into(), item?)))),
        }
    }

    fn values(self) -> Box<dyn Iterator<Item = ValR>> {
        if let Self::Message(node) = self {
            return Box::new(node.set_fields().map(move |field| Ok(node.get(field))));
        }
        match self.type_of() {
            Type::Object => Box::new(self.entries().map(|(_, value)| Ok(value))),
            Type::Array => Box::new(self.items().map(Ok)),
            _ if self.is_unset_collection() => Box::new(std::iter::empty()),
            _ => Box::new(std::iter::once(Err(ValError::typ(self, "array or object")))),
        }
    }

    fn index(self, index: &Self) -> ValR {
        self.get(index)
    }

    fn range(self, range: Range<&Self>) -> ValR {
        self.slice(range)
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a>>>(self, _: Opt, _: impl Fn(Self) -> I) -> ValX<'a> {
        unused_update()
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a>>>(self, _: &Self, _: Opt, _: impl Fn(Self) -> I) -> ValX<'a> {
        unused_update()
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a>>>(self, _: Range<&Self>, _: Opt, _: impl Fn(Self) -> I) -> ValX<'a> {
        unused_update()
    }

    fn as_bool(&self) -> bool {
        self.is_true()
    }

    fn into_string(self) -> Self {
        Self::Str(self.to_text())
    }
}

impl jaq_std::ValT for Val {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        let items = self.clone().items_to_hold().ok().filter(|_| self.type_of() == Type::Array);
        items.map(Iterator::collect).ok_or(self)
    }

    fn is_int(&self) -> bool {
        self.as_number().and_then(Number::to_whole).is_some()
    }

    fn as_isize(&self) -> Option<isize> {
        self.as_number()?.to_whole()?.try_into().ok()
    }

    fn as_f64(&self) -> Option<f64> {
        self.as_number().map(Number::to_f64)
    }

    fn is_utf8_str(&self) -> bool {
        matches!(self.subject(), Ok(Some(_)))
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.as_content().map(|content| &content[..])
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        self.derived(Bytes::copy_from_slice(part))
    }

    fn from_utf8_bytes(text: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::Str(Bytes::from_owner(text))
    }
}
