//! jq's operators.

use std::mem;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::rc::Rc;

use bstr::ByteSlice;
use bytes::Bytes;
use jaq_core::ops::Math;

use super::difference::difference;
use super::{Object, Type, Val, ValError, ValR};
use crate::stack;

/// The longest string that repeating another may give.
const LONGEST_REPETITION: f64 = i32::MAX as f64;

fn on_numbers(left: Val, operator: Math, right: Val) -> ValR {
    let Some((a, b)) = left.as_number().zip(right.as_number()) else {
        let Some(time) = [&left, &right].into_iter().find(|value| value.as_time().is_some()) else {
            return Err(ValError::math(left, operator, right));
        };
        return Err(ValError::str(format_args!("cannot calculate with {time}; `tonumber` gives its seconds")));
    };
    let by_zero = || ValError::str(format_args!("{left} cannot be divided by {right}, because the divisor is zero"));
    a.calculate(operator, b).map(Val::Num).ok_or_else(by_zero)
}

/// `left` with the entries of `right`, each passed through `combine` with the value that it replaces. A message stays
/// one, unknown fields and all, if they fit its schema, and a map if the keys do.
fn merge(left: Val, right: Val, combine: fn(Val, Val) -> Val) -> Val {
    if let Some(node) = right.as_node() {
        node.note_taken_apart();
    }
    if !matches!(left, Val::Object(_)) {
        let mut merged = left.clone();
        let fits = right.clone().entries().all(|(key, new)| {
            let replace = &mut |old: &mut Val| Ok(old.assign(combine(old.clone(), new.clone())));
            merged.update(&[Val::Str(key)], replace).is_ok()
        });
        if fits {
            return merged;
        }
    }
    let mut merged = left.into_object();
    for (key, new) in right.entries() {
        let slot = merged.entries_mut().entry(key).or_default();
        *slot = combine(mem::take(slot), new);
    }
    Val::Object(merged)
}

fn merge_deeply(left: Val, right: Val) -> Val {
    match (left.type_of(), right.type_of()) {
        (Type::Object, Type::Object) => stack::deeper(|| merge(left, right, merge_deeply)),
        _ => right,
    }
}

impl Val {
    /// A plain object with the same entries, which are as lazy as before.
    pub fn into_object(self) -> Rc<Object> {
        match self {
            Self::Object(object) => object,
            other => Rc::new(Object {
                opening: None,
                source: other.as_node().cloned(),
                entries: other.entries().collect(),
                is_given: false,
            }),
        }
    }

    /// Both strings in one. Bytes stay bytes among themselves, and count as text beside text.
    fn concatenate(self, other: &Self) -> ValR {
        // Appends in place when `left` is not shared, which keeps a run of appends linear.
        fn join(left: Bytes, right: &[u8]) -> Bytes {
            let mut joined = Vec::from(left);
            joined.extend_from_slice(right);
            joined.into()
        }
        Ok(match (self.into_plain(), other.plain()) {
            (Self::Bytes(left), Self::Bytes(right)) => Self::Bytes(join(left, right)),
            (Self::Decoded(left), Self::Bytes(right)) => Self::Bytes(join(left, right)),
            (Self::Bytes(left), Self::Decoded(right)) => Self::Bytes(join(left, right)),
            (Self::Decoded(left), Self::Decoded(right)) => Self::Decoded(join(left, right)),
            (Self::Str(left), _) => Self::Str(join(left, other.required_text()?)),
            (left, _) => Self::Str(join(left.required_text()?.clone(), other.required_text()?)),
        })
    }

    fn repeat(&self, times: f64) -> ValR {
        let content = self.as_content().cloned().unwrap_or_default();
        if times < 0.0 || times.is_nan() {
            return Ok(Self::Null);
        } else if times * content.len() as f64 > LONGEST_REPETITION {
            return Err(ValError::str(format_args!("{self} repeated {} times is too long", Self::from(times))));
        }
        let repeated = if content.is_empty() { content } else { content.repeat(times as usize).into() };
        Ok(if let Self::Bytes(_) = self.plain() { Self::Bytes(repeated) } else { self.derived(repeated) })
    }

    fn split(&self, separator: &Self) -> ValR {
        let Some((whole, by)) = self.searchable(separator)? else { return Ok(Self::array(vec![self.clone()])) };
        let is_text = self.subject()?.is_some() && separator.subject()?.is_some();
        let piece =
            |piece| if is_text { self.derived(whole.slice_ref(piece)) } else { Self::Bytes(whole.slice_ref(piece)) };
        Ok(match (whole.is_empty(), by.is_empty()) {
            (true, _) => Self::array(Vec::new()),
            (_, true) => whole.char_indices().map(|(start, end, _)| piece(&whole[start..end])).collect(),
            _ => whole.split_str(by).map(piece).collect(),
        })
    }
}

impl Add for Val {
    type Output = ValR;

    fn add(self, other: Self) -> ValR {
        match (self.type_of(), other.type_of()) {
            (Type::Null, _) => Ok(other),
            (_, Type::Null) => Ok(self),
            (Type::String, Type::String) if self.as_time().and(other.as_time()).is_none() => self.concatenate(&other),
            (Type::Array, Type::Array) => Ok(match self.into_plain() {
                Self::List(mut list) => {
                    other.items_to_hold()?.for_each(|item| Rc::make_mut(&mut list).push(item));
                    Self::List(list)
                }
                Self::Array(mut array) => {
                    Rc::make_mut(&mut array).0.extend(other.items_to_hold()?);
                    Self::Array(array)
                }
                left => left.items_to_hold()?.chain(other.items_to_hold()?).collect(),
            }),
            (Type::Object, Type::Object) => Ok(merge(self, other, |_, new| new)),
            _ => on_numbers(self, Math::Add, other),
        }
    }
}

impl Sub for Val {
    type Output = ValR;

    fn sub(self, other: Self) -> ValR {
        match (self.type_of(), other.type_of()) {
            (Type::Array, Type::Array) => Ok(difference(self.into_items()?, other.into_items()?)),
            _ => on_numbers(self, Math::Sub, other),
        }
    }
}

impl Mul for Val {
    type Output = ValR;

    fn mul(self, other: Self) -> ValR {
        match (self.type_of(), other.type_of()) {
            (Type::Object, Type::Object) => Ok(merge_deeply(self, other)),
            (Type::String, Type::Number) if self.as_time().is_none() => self.repeat(other.number()?.to_f64()),
            (Type::Number, Type::String) => other * self,
            _ => on_numbers(self, Math::Mul, other),
        }
    }
}

impl Div for Val {
    type Output = ValR;

    fn div(self, other: Self) -> ValR {
        match (self.type_of(), other.type_of()) {
            (Type::String, Type::String) if other.as_time().is_none() => self.split(&other),
            _ => on_numbers(self, Math::Div, other),
        }
    }
}

impl Rem for Val {
    type Output = ValR;

    fn rem(self, other: Self) -> ValR {
        on_numbers(self, Math::Rem, other)
    }
}

impl Neg for Val {
    type Output = ValR;

    fn neg(self) -> ValR {
        Ok(Self::Num(self.number()?.negate()))
    }
}
