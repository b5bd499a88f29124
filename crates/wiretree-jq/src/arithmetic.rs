//! jq's operators. Numbers and strings are left to jaq's JSON type; arrays and objects are done here, since their
//! children may be messages.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::rc::Rc;

use jaq_core::ops::Math;
use jaq_json::Num;
use jaq_std::ValT as _;

use super::update::set_fields;
use super::value::Type;
use super::{Error, Val, ValR};

/// The longest string that repeating another may give.
const LONGEST_REPETITION: f64 = i32::MAX as f64;

fn on_scalars(left: Val, operator: Math, right: Val) -> ValR {
    let result = left.to_scalar().zip(right.to_scalar()).and_then(|(left, right)| operator.run(left, right).ok());
    result.map(Val::from).ok_or_else(|| Error::math(left, operator, right))
}

/// `left` with the entries of `right`, each passed through `combine` with the value that it replaces. A message stays
/// one, unknown fields and all, if they fit its schema.
fn merge(left: Val, right: Val, combine: fn(Val, Val) -> Val) -> Val {
    if let Val::Message(node) = &left {
        let change = |(name, new): (bytes::Bytes, Val)| {
            let place = node.place_of(&name)?;
            let old = place.clone().read();
            Ok((place, old.clone(), combine(old, new)))
        };
        let changes = right.clone().entries().map(change).collect::<ValR<Vec<_>>>();
        if let Ok(merged) = changes.and_then(|changes| set_fields(node, changes)) {
            return merged;
        }
    }
    let mut merged = match left {
        Val::Object(entries) => entries,
        other => Rc::new(other.entries().collect()),
    };
    for (key, new) in right.entries() {
        let slot = Rc::make_mut(&mut merged).entry(key).or_default();
        *slot = combine(std::mem::take(slot), new);
    }
    Val::Object(merged)
}

fn merge_deeply(left: Val, right: Val) -> Val {
    match (left.type_of(), right.type_of()) {
        (Type::Object, Type::Object) => merge(left, right, merge_deeply),
        _ => right,
    }
}

impl Add for Val {
    type Output = ValR;

    fn add(self, other: Self) -> ValR {
        match (self, other) {
            (Self::Num(left), Self::Num(right)) => Ok(Self::Num(left + right)),
            (Self::Null | Self::Unset(_), value) | (value, Self::Null | Self::Unset(_)) => Ok(value),
            (Self::Bytes(left), Self::Bytes(right)) => Ok(Self::Bytes(concatenate(left, &right))),
            (Self::Str(left), Self::Str(right)) => Ok(Self::Str(concatenate(left, &right))),
            (Self::Array(mut items), right @ (Self::Array(_) | Self::List(_))) => {
                Rc::make_mut(&mut items).extend(right.items());
                Ok(Self::Array(items))
            }
            (left, right) => match (left.type_of(), right.type_of()) {
                (Type::Array, Type::Array) => left.loosen() + right,
                (Type::Object, Type::Object) => Ok(merge(left, right, |_, new| new)),
                _ => on_scalars(left, Math::Add, right),
            },
        }
    }
}

/// Appends in place when `left` is not shared, which keeps `join` linear.
fn concatenate(left: bytes::Bytes, right: &[u8]) -> bytes::Bytes {
    let mut joined = Vec::from(left);
    joined.extend_from_slice(right);
    joined.into()
}

impl Sub for Val {
    type Output = ValR;

    fn sub(self, other: Self) -> ValR {
        if (self.type_of(), other.type_of()) != (Type::Array, Type::Array) {
            return on_scalars(self, Math::Sub, other);
        }
        let unwanted: Vec<_> = other.items().collect();
        Ok(self.items().filter(|item| !unwanted.contains(item)).collect())
    }
}

impl Mul for Val {
    type Output = ValR;

    fn mul(self, other: Self) -> ValR {
        match (self.type_of(), other.type_of()) {
            (Type::Object, Type::Object) => Ok(merge_deeply(self, other)),
            (Type::Number, Type::String) => other * self,
            (Type::String, Type::Number)
                if other.as_f64().is_some_and(|times| times * self.len() as f64 > LONGEST_REPETITION) =>
            {
                Err(Error::str(format_args!("{self} repeated {other} times is too long")))
            }
            _ => on_scalars(self, Math::Mul, other),
        }
    }
}

impl Div for Val {
    type Output = ValR;

    fn div(self, other: Self) -> ValR {
        // jaq divides as floats, which have too few digits for ids and nanoseconds.
        match (self.as_i128(), other.as_i128()) {
            (Some(left), Some(right)) if left.checked_rem(right) == Some(0) => {
                Ok(Self::Num(Num::from_integral(left / right)))
            }
            _ => on_scalars(self, Math::Div, other),
        }
    }
}

impl Rem for Val {
    type Output = ValR;

    fn rem(self, other: Self) -> ValR {
        on_scalars(self, Math::Rem, other)
    }
}

impl Neg for Val {
    type Output = ValR;

    fn neg(self) -> ValR {
        if let Self::Num(number) = self { Ok(Self::Num(-number)) } else { Err(Error::typ(self, "number")) }
    }
}
