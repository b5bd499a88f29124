//! Equality and order.
//!
//! Some values have more than one spelling: bytes equal their text, base64 and hex, an enum its name and its number,
//! and a time its string and its seconds. The operators know them all. Sorting needs a total order, which these would
//! break, so it goes by one form alone.

use std::cmp::Ordering;

use bstr::ByteSlice;
use bytes::Bytes;
use jaq_core::ops::Cmp;

use super::spelling::spells;
use super::{Number, Type, Val, ValError, ValR};
use crate::message::Time;
use crate::stack;

impl Ord for Val {
    fn cmp(&self, other: &Self) -> Ordering {
        self.order_by(other, Self::cmp)
    }
}

impl PartialOrd for Val {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        match (self.plain(), other.plain()) {
            (Self::Bytes(bytes), string) | (string, Self::Bytes(bytes)) if let Some(text) = string.as_text() => {
                spells(text, bytes)
            }
            (Self::Enum(value), Self::Str(name)) | (Self::Str(name), Self::Enum(value)) => {
                value.name == name || value.number_of(name) == Some(value.number)
            }
            (left @ (Self::Array(_) | Self::List(_) | Self::Lazy(_)), right) if left.len() != right.len() => false,
            _ => self
                .relate_by(other, |left, right| if left == right { Ordering::Equal } else { Ordering::Less })
                .is_eq(),
        }
    }
}

impl Eq for Val {}

impl Val {
    /// What `==`, `<` and their kin give.
    pub fn compare(&self, operator: Cmp, other: &Self) -> bool {
        match operator {
            Cmp::Eq => self == other,
            Cmp::Ne => self != other,
            _ => operator.run(&self.relate(other), &Ordering::Equal),
        }
    }

    fn relate(&self, other: &Self) -> Ordering {
        self.relate_by(other, Self::relate)
    }

    fn relate_by(&self, other: &Self, children: fn(&Self, &Self) -> Ordering) -> Ordering {
        let mixed = || self.order_as_spelled_by(other).or_else(|| Some(other.order_as_spelled_by(self)?.reverse()));
        match (self.as_number(), other.as_number()) {
            // In jq a NaN is below even itself.
            (Some(left), Some(right)) if left.is_nan() && right.is_nan() => Ordering::Less,
            _ => mixed().unwrap_or_else(|| self.order_by(other, children)),
        }
    }

    /// Compares an enum with a number or with one of its names, or a time with another, a number or plain text.
    fn order_as_spelled_by(&self, other: &Self) -> Option<Ordering> {
        if let Self::Enum(value) = self {
            let named = other.as_text().and_then(|name| value.number_of(name)).map(Number::integer);
            return Some(Number::integer(value.number).order(named.as_ref().or(other.as_number())?));
        }
        let time = self.as_time()?;
        if let Some(other) = other.as_time() {
            return Some(time.sort_key().cmp(&other.sort_key()));
        }
        match other.as_content() {
            Some(text) => Some(
                time.parse_like(text).map_or_else(|| self.to_text().cmp(text), |other| time.nanos.cmp(&other.nanos)),
            ),
            None => Some(time.order_with_seconds(other.as_number()?)),
        }
    }

    fn order_by(&self, other: &Self, children: fn(&Self, &Self) -> Ordering) -> Ordering {
        let in_turn = |left: &mut dyn Iterator<Item = Self>, right: &mut dyn Iterator<Item = Self>| {
            stack::deeper(|| left.zip(right).map(|(left, right)| children(&left, &right)).find(|order| order.is_ne()))
        };
        let times = || self.as_time().map(Time::sort_key).cmp(&other.as_time().map(Time::sort_key));
        self.type_of().cmp(&other.type_of()).then_with(|| match self.type_of() {
            Type::Null | Type::Boolean => self.is_true().cmp(&other.is_true()),
            Type::Number => self.as_number().zip(other.as_number()).map_or(Ordering::Equal, |(a, b)| a.order(b)),
            Type::String => times().then_with(|| self.as_content().cmp(&other.as_content())),
            Type::Array => in_turn(&mut self.clone().items(), &mut other.clone().items())
                .unwrap_or_else(|| self.len().cmp(&other.len())),
            // Filters compare with `{}` to learn a value's type, which must not cost a walk.
            Type::Object if self.len() == 0 || other.len() == 0 => self.len().cmp(&other.len()),
            // A time that is out of range has no string.
            Type::Object if times().is_ne() => times(),
            Type::Object => {
                let ((keys, values), (other_keys, other_values)) = (self.sorted_entries(), other.sorted_entries());
                let values = || in_turn(&mut values.into_iter(), &mut other_values.into_iter());
                keys.cmp(&other_keys).then_with(|| values().unwrap_or(Ordering::Equal))
            }
        })
    }

    pub fn as_time(&self) -> Option<Time> {
        match self {
            Self::WellKnown(known) => known.time,
            Self::Message(node) => node.time(),
            _ => None,
        }
    }

    /// The keys in order, and their values.
    pub fn sorted_entries(&self) -> (Vec<Bytes>, Vec<Self>) {
        let mut entries: Vec<_> = self.clone().entries().collect();
        entries.sort_by(|(left, _), (right, _)| left.cmp(right));
        entries.into_iter().unzip()
    }

    /// The content of this string and of `part`, if the one may be searched for the other. Bytes that are not UTF-8 hold
    /// no text, but may hold other bytes.
    pub fn searchable<'v>(&'v self, part: &'v Self) -> ValR<Option<(&'v Bytes, &'v Bytes)>> {
        match (self.plain(), part.plain()) {
            (Self::Bytes(whole), Self::Bytes(part)) => Ok(Some((whole, part))),
            _ => Ok(self.subject()?.zip(part.subject()?)),
        }
    }

    /// jq's `contains`.
    pub fn contains(&self, part: &Self) -> ValR<bool> {
        let is_comparable = self.type_of() == part.type_of() && self.is_true() == part.is_true();
        if is_comparable || self == part {
            return Ok(self.holds(part));
        }
        Err(ValError::str(format_args!("cannot check whether {self} contains {part}")))
    }

    fn holds(&self, part: &Self) -> bool {
        stack::deeper(|| match (self.type_of(), part.type_of()) {
            (Type::String, Type::String) => {
                matches!(self.searchable(part), Ok(Some((whole, part))) if whole.contains_str(part))
            }
            (Type::Array, Type::Array) => {
                part.clone().items().all(|part| self.clone().items().any(|item| item.holds(&part)))
            }
            (Type::Object, Type::Object) => part.clone().entries().all(|(key, part)| {
                let key = Self::Str(key);
                // A message has its fields also when they are not set.
                let is_there = matches!(self, Self::Message(_)) || self.has(&key).unwrap_or(false);
                is_there && self.get(&key).is_ok_and(|value| value.holds(&part))
            }),
            _ => self == part,
        })
    }
}
