use std::{
    hash::{Hash, Hasher},
    mem,
};

use super::{DynamicMessage, FieldDescriptor, ValueList, ValueMap};
use crate::{MapKey, PathStep};

/// The value of a field or of one of its elements, borrowed from its message.
///
/// Values compare as messages do: NaN equals NaN, and `0.0` differs from `-0.0`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A `bool`.
    Bool(bool),
    /// An `int32`, `sint32` or `sfixed32`.
    I32(i32),
    /// An `int64`, `sint64` or `sfixed64`.
    I64(i64),
    /// A `uint32` or `fixed32`.
    U32(u32),
    /// A `uint64` or `fixed64`.
    U64(u64),
    /// A `float`.
    F32(f32),
    /// A `double`.
    F64(f64),
    /// The number of an enum value.
    Enum(i32),
    /// A `string`.
    String(&'a str),
    /// `bytes`.
    Bytes(&'a [u8]),
    /// A message or group.
    Message(&'a DynamicMessage),
    /// A repeated field.
    List(ValueList<'a>),
    /// A map field.
    Map(ValueMap<'a>),
}

const _: () = assert!(size_of::<Value<'_>>() <= 32, "walks pass values around by the million");

macro_rules! variants {
    ($($variant:ident($ty:ty) $getter:ident,)*) => {
        impl<'a> Value<'a> {
            $(
                #[doc = concat!("What a [`", stringify!($variant), "`](Self::", stringify!($variant), ") holds.")]
                #[inline]
                pub fn $getter(self) -> Option<$ty> {
                    if let Self::$variant(value) = self { Some(value) } else { None }
                }
            )*
        }

        $(impl<'a> From<$ty> for Value<'a> {
            #[inline]
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        })*
    };
}

variants! {
    Bool(bool) as_bool,
    I32(i32) as_i32,
    I64(i64) as_i64,
    U32(u32) as_u32,
    U64(u64) as_u64,
    F32(f32) as_f32,
    F64(f64) as_f64,
    String(&'a str) as_str,
    Bytes(&'a [u8]) as_bytes,
    Message(&'a DynamicMessage) as_message,
    List(ValueList<'a>) as_list,
    Map(ValueMap<'a>) as_map,
}

impl<'a> Value<'a> {
    /// What an [`Enum`](Self::Enum) holds.
    #[inline]
    pub fn as_enum(self) -> Option<i32> {
        if let Self::Enum(number) = self { Some(number) } else { None }
    }

    /// The bytes of a string or of bytes.
    #[inline]
    pub(crate) fn blob(self) -> Option<&'a [u8]> {
        self.as_bytes().or(self.as_str().map(str::as_bytes))
    }

    /// The bits of a number, bool or enum, as the engine stores them.
    #[inline]
    pub(crate) fn bits(self) -> Option<u64> {
        Some(match self {
            Self::Bool(value) => value.into(),
            Self::I32(value) | Self::Enum(value) => value.cast_unsigned().into(),
            Self::I64(value) => value.cast_unsigned(),
            Self::U32(value) => value.into(),
            Self::U64(value) => value,
            Self::F32(value) => value.to_bits().into(),
            Self::F64(value) => value.to_bits(),
            _ => return None,
        })
    }

    /// Like [`Self::bits`], but the same for every NaN.
    fn comparable_bits(self) -> Option<u64> {
        let is_nan = self.as_f32().is_some_and(f32::is_nan) || self.as_f64().is_some_and(f64::is_nan);
        if is_nan { Some(u64::MAX) } else { self.bits() }
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Message(a), Self::Message(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (a, b) => {
                mem::discriminant(&a) == mem::discriminant(&b)
                    && a.comparable_bits() == b.comparable_bits()
                    && a.blob() == b.blob()
            }
        }
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Message(message) => message.hash(state),
            Self::List(list) => list.iter().for_each(|element| element.hash(state)),
            Self::Map(map) => map.iter().for_each(|entry| entry.hash(state)),
            scalar => (scalar.comparable_bits(), scalar.blob()).hash(state),
        }
    }
}

impl MapKey {
    /// A copy of a value, if it is of a type that keys can have. A string may be given as its bytes.
    pub fn of(key: Value<'_>) -> Option<Self> {
        Some(match key {
            Value::Bool(key) => Self::Bool(key),
            Value::I32(key) => Self::I32(key),
            Value::I64(key) => Self::I64(key),
            Value::U32(key) => Self::U32(key),
            Value::U64(key) => Self::U64(key),
            _ => Self::String(key.blob()?.into()),
        })
    }

    /// The key as [`ValueMap::get`] takes it.
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Bool(key) => Value::Bool(*key),
            Self::I32(key) => Value::I32(*key),
            Self::I64(key) => Value::I64(*key),
            Self::U32(key) => Value::U32(*key),
            Self::U64(key) => Value::U64(*key),
            Self::String(key) => str::from_utf8(key).map_or(Value::Bytes(key), Value::String),
        }
    }
}

impl From<&FieldDescriptor> for PathStep {
    fn from(field: &FieldDescriptor) -> Self {
        Self::named(field.borrowed().path_name())
    }
}
