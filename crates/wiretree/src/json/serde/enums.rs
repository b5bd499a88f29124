//! Generated enums as serde values: by name as in ProtoJSON, and by number in binary formats.

use std::{fmt, marker::PhantomData, str::FromStr};

use serde_core::de::{self, Deserializer, Unexpected, Visitor};
use serde_core::ser::Serializer;

use crate::{Element, typed::enumeration::from_number};

/// The body of `Serialize` for every enum. An unrecognized value has no name.
///
/// # Errors
///
/// The serializer's.
pub fn serialize_enum<S: Serializer>(name: Option<&str>, number: i32, serializer: S) -> Result<S::Ok, S::Error> {
    match name {
        Some(name) if serializer.is_human_readable() => serializer.serialize_str(name),
        _ => serializer.serialize_i32(number),
    }
}

/// The body of `Deserialize` for every enum.
///
/// # Errors
///
/// The deserializer's, or if the enum lacks the name, or is closed and lacks the number.
pub fn deserialize_enum<'de, E, D>(enum_name: &'static str, deserializer: D) -> Result<E, D::Error>
where
    E: Element<Item<'static> = E> + FromStr,
    D: Deserializer<'de>,
{
    let visitor = NameOrNumber(enum_name, PhantomData);
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(visitor)
    } else {
        deserializer.deserialize_i32(visitor)
    }
}

struct NameOrNumber<E>(&'static str, PhantomData<E>);

impl<E: Element<Item<'static> = E> + FromStr> Visitor<'_> for NameOrNumber<E> {
    type Value = E;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a value of {}", self.0)
    }

    /// A map's key or a query's parameter has its number as a string.
    fn visit_str<F: de::Error>(self, text: &str) -> Result<E, F> {
        let value = text.parse().ok().or_else(|| from_number(text.parse().ok()?));
        value.ok_or_else(|| F::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_i64<F: de::Error>(self, number: i64) -> Result<E, F> {
        number.try_into().ok().and_then(from_number).ok_or_else(|| F::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_u64<F: de::Error>(self, number: u64) -> Result<E, F> {
        let value = number.try_into().ok().and_then(from_number);
        value.ok_or_else(|| F::invalid_value(Unexpected::Unsigned(number), &self))
    }
}
