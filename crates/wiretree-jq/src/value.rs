//! The value type, and the traits through which jaq uses it.

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use indexmap::IndexMap;
use jaq_core::box_iter::BoxIter;
use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_json::Num;
use wiretree::reflect::DynamicMessage;

use super::node::{Collection, Node, Place};
use super::print::non_finite_name;
use super::{Error, Printer, Shape, ValR, ValX};

pub type Object = IndexMap<Bytes, Val>;

/// JSON's values, and views of a message that behave like them.
#[derive(Clone, Default)]
pub enum Val {
    #[default]
    Null,
    Bool(bool),
    Num(Num),
    /// Text, which is UTF-8 unless it comes from a field that does not insist on it.
    Str(Bytes),
    /// A string that reads as base64, but whose length, elements and slices count the bytes themselves.
    Bytes(Bytes),
    Array(Rc<Vec<Val>>),
    Object(Rc<Object>),
    /// An object whose keys are the fields that are set.
    Message(Rc<Node>),
    /// An array: a repeated field.
    List(Rc<Collection>),
    /// An object: a map field.
    Map(Rc<Collection>),
    /// A null that knows what it would be, so that names below it are still checked and assignments can create it.
    Unset(Rc<Place>),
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
    pub(super) fn message(message: DynamicMessage, shape: &'static Shape) -> Self {
        Self::Message(Node::root(message, shape))
    }

    pub fn type_of(&self) -> Type {
        match self {
            Self::Null | Self::Unset(_) => Type::Null,
            Self::Bool(_) => Type::Boolean,
            Self::Num(_) => Type::Number,
            Self::Str(_) | Self::Bytes(_) => Type::String,
            Self::Array(_) | Self::List(_) => Type::Array,
            Self::Object(_) | Self::Message(_) | Self::Map(_) => Type::Object,
        }
    }

    pub fn is_true(&self) -> bool {
        jaq_core::ValT::as_bool(self)
    }

    pub fn is_null(&self) -> bool {
        self.type_of() == Type::Null
    }

    /// The value of an integer; nothing for a float, even a whole one.
    pub(super) fn as_i128(&self) -> Option<i128> {
        match self {
            Self::Num(Num::Int(small)) => Some(*small as i128),
            Self::Num(Num::BigInt(big)) => i128::try_from(&**big).ok(),
            _ => None,
        }
    }

    pub(super) fn text(text: &str) -> Self {
        Self::Str(Bytes::copy_from_slice(text.as_bytes()))
    }

    pub(super) fn object(entries: impl IntoIterator<Item = (Bytes, Val)>) -> Self {
        Self::Object(Rc::new(entries.into_iter().collect()))
    }

    /// What `tostring` gives: a string as it is, anything else as JSON.
    pub fn into_text(self) -> Bytes {
        match self {
            Self::Str(text) => text,
            Self::Bytes(bytes) => BASE64_STANDARD.encode(bytes).into(),
            Self::Num(Num::Float(float)) if let Some(name) = non_finite_name(float) => name.into(),
            other => other.to_json(),
        }
    }

    pub(super) fn to_json(&self) -> Bytes {
        let mut json = Vec::new();
        Printer::default().write(&mut json, self).expect("a vector takes any write");
        json.into()
    }

    pub fn parse_json(json: &[u8]) -> Result<Self, jaq_json::read::Error> {
        jaq_json::read::parse_single(json).map(Self::from)
    }

    /// The key of an object that this value stands for. Numbers and booleans count, as maps have such keys.
    pub(super) fn to_key(&self) -> Option<Bytes> {
        matches!(self.type_of(), Type::Boolean | Type::Number | Type::String).then(|| self.clone().into_text())
    }

    /// The same value for jaq's own JSON type, whose rules for numbers and strings we use.
    pub(super) fn to_scalar(&self) -> Option<jaq_json::Val> {
        Some(match self {
            Self::Null | Self::Unset(_) => jaq_json::Val::Null,
            Self::Bool(value) => jaq_json::Val::Bool(*value),
            Self::Num(number) => jaq_json::Val::Num(number.clone()),
            Self::Str(_) | Self::Bytes(_) => jaq_json::Val::utf8_str(self.clone().into_text()),
            _ => return None,
        })
    }
}

impl From<jaq_json::Val> for Val {
    fn from(value: jaq_json::Val) -> Self {
        match value {
            jaq_json::Val::Null => Self::Null,
            jaq_json::Val::Bool(value) => Self::Bool(value),
            jaq_json::Val::Num(number) => Self::Num(number),
            jaq_json::Val::TStr(text) => Self::Str(*text),
            jaq_json::Val::BStr(bytes) => Self::Bytes(*bytes),
            jaq_json::Val::Arr(items) => Rc::unwrap_or_clone(items).into_iter().map(Self::from).collect(),
            jaq_json::Val::Obj(entries) => {
                let entries = Rc::unwrap_or_clone(entries).into_iter();
                Self::object(entries.map(|(key, value)| (Self::from(key).into_text(), value.into())))
            }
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
        Self::Num(Num::Int(value))
    }
}

impl From<usize> for Val {
    fn from(value: usize) -> Self {
        Self::Num(Num::from_integral(value))
    }
}

impl From<f64> for Val {
    fn from(value: f64) -> Self {
        Self::Num(Num::Float(value))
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
        Self::object([("start".into(), range.start.unwrap_or_default()), ("end".into(), range.end.unwrap_or_default())])
    }
}

impl FromIterator<Val> for Val {
    fn from_iter<T: IntoIterator<Item = Val>>(items: T) -> Self {
        Self::Array(Rc::new(items.into_iter().collect()))
    }
}

impl jaq_core::ValT for Val {
    fn from_num(number: &str) -> ValR {
        Ok(Self::Num(Num::from_str_radix(number, 10).unwrap_or_else(|| Num::from_dec_str(number))))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(entries: I) -> ValR {
        let entry =
            |(key, value): (Self, Self)| Ok((key.to_key().ok_or_else(|| Error::typ(key, "object key"))?, value));
        Ok(Self::Object(Rc::new(entries.into_iter().map(entry).collect::<ValR<_>>()?)))
    }

    fn key_values(self) -> BoxIter<'static, ValR<(Self, Self)>> {
        match self.type_of() {
            Type::Object => Box::new(self.entries().map(|(key, value)| Ok((Self::Str(key), value)))),
            _ => Box::new(self.values().enumerate().map(|(index, item)| Ok((index.into(), item?)))),
        }
    }

    fn values(self) -> Box<dyn Iterator<Item = ValR>> {
        match self {
            Self::Unset(place) if place.is_collection() => Box::new(std::iter::empty()),
            Self::Object(_) | Self::Message(_) | Self::Map(_) => Box::new(self.entries().map(|(_, value)| Ok(value))),
            Self::Array(_) | Self::List(_) => Box::new(self.items().map(Ok)),
            _ => Box::new(std::iter::once(Err(self.not_iterable()))),
        }
    }

    fn index(self, index: &Self) -> ValR {
        self.get(index)
    }

    fn range(self, range: Range<&Self>) -> ValR {
        self.slice(range)
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a>>>(self, opt: Opt, f: impl Fn(Self) -> I) -> ValX<'a> {
        self.update_each(opt, &|value, most| f(value).take(most).collect())
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a>>>(self, index: &Self, opt: Opt, f: impl Fn(Self) -> I) -> ValX<'a> {
        self.update(index, opt, &|value| f(value).next().transpose())
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a>>>(
        self,
        range: Range<&Self>,
        opt: Opt,
        f: impl Fn(Self) -> I,
    ) -> ValX<'a> {
        self.update_slice(range, opt, &|value| f(value).next().transpose())
    }

    fn as_bool(&self) -> bool {
        !matches!(self, Self::Null | Self::Unset(_) | Self::Bool(false))
    }

    fn into_string(self) -> Self {
        Self::Str(self.into_text())
    }
}

impl jaq_std::ValT for Val {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        if self.type_of() == Type::Array { Ok(self.items().collect()) } else { Err(self) }
    }

    fn is_int(&self) -> bool {
        matches!(self, Self::Num(Num::Int(_) | Num::BigInt(_)))
    }

    fn as_isize(&self) -> Option<isize> {
        if let Self::Num(number) = self { number.as_isize() } else { None }
    }

    fn as_f64(&self) -> Option<f64> {
        if let Self::Num(number) = self { jaq_json::Val::Num(number.clone()).as_f64() } else { None }
    }

    fn is_utf8_str(&self) -> bool {
        matches!(self, Self::Str(_))
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        Self::Str(if let Self::Str(text) = self { text.slice_ref(part) } else { Bytes::copy_from_slice(part) })
    }

    fn from_utf8_bytes(text: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::Str(Bytes::from_owner(text))
    }
}
