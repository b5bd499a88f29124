//! Equality and jq's total order. Filters compare with `""`, `[]` and `{}` to learn a value's type, so those cases
//! must not look inside it.

use std::cmp::Ordering;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use jaq_json::Num;

use super::Val;
use super::value::Type;

impl Ord for Val {
    fn cmp(&self, other: &Self) -> Ordering {
        self.type_of().cmp(&other.type_of()).then_with(|| match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            // In jq a NaN is below even itself, on which Rust's sorting may panic.
            _ if self.is_nan() && other.is_nan() => Ordering::Equal,
            (Self::Num(left), Self::Num(right)) => left.cmp(right),
            (Self::Str(left), Self::Str(right)) => left.cmp(right),
            _ => match self.type_of() {
                Type::String => self.printed().cmp(other.printed()),
                Type::Array => self.clone().items().cmp(other.clone().items()),
                Type::Object if self.len() == 0 || other.len() == 0 => self.len().cmp(&other.len()),
                Type::Object => self.sorted_entries().cmp(&other.sorted_entries()),
                _ => Ordering::Equal,
            },
        })
    }
}

impl PartialOrd for Val {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Num(left), Self::Num(right)) => left == right,
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Val {}

impl Val {
    pub(super) fn is_nan(&self) -> bool {
        matches!(self, Self::Num(Num::Float(float)) if float.is_nan())
    }

    /// A string as it prints; bytes are encoded only as far as the comparison gets.
    fn printed(&self) -> Box<dyn Iterator<Item = u8> + '_> {
        match self {
            Self::Str(text) => Box::new(text.iter().copied()),
            Self::Bytes(bytes) => {
                Box::new(bytes.chunks(48).flat_map(|chunk| BASE64_STANDARD.encode(chunk).into_bytes()))
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The keys in order, and their values.
    pub(super) fn sorted_entries(&self) -> (Vec<Bytes>, Vec<Self>) {
        let mut entries: Vec<_> = self.clone().entries().collect();
        entries.sort_by(|(left, _), (right, _)| left.cmp(right));
        entries.into_iter().unzip()
    }

    /// jq's `contains`.
    pub(super) fn contains(&self, part: &Self) -> bool {
        match (self, part) {
            (Self::Str(whole), Self::Str(part)) | (Self::Bytes(whole), Self::Bytes(part)) => {
                bstr::ByteSlice::contains_str(&whole[..], part)
            }
            _ if self.type_of() != part.type_of() => false,
            _ => match self.type_of() {
                Type::Array => part.clone().items().all(|part| self.clone().items().any(|item| item.contains(&part))),
                Type::Object => part
                    .clone()
                    .entries()
                    .all(|(key, part)| self.clone().get(&Self::Str(key)).is_ok_and(|value| value.contains(&part))),
                _ => self == part,
            },
        }
    }
}
