//! Columns of numbers, enums, strings and bytes, as the wire holds them.

use std::ops::Range;

use arrow_array::{Array, cast::AsArray, types::*};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;
use wiretree::{
    reflect::{FieldDescriptor, Kind},
    wire::Value,
};

use super::{
    mismatch,
    output::{DELIMITED, FIXED32, FIXED64, Output, VARINT},
};
use crate::{
    Error,
    arrays::{self, Blobs, Number, Numbers},
};

/// The first variants are for columns of just the field's type, where every value fits.
#[repr(u8)]
pub(super) enum Scalars<'a> {
    Bool(&'a BooleanBuffer),
    Int32(&'a [i32]),
    Uint32(&'a [u32]),
    Sint32(&'a [i32]),
    /// `int64` or `uint64`.
    Varint64(&'a [u64]),
    Sint64(&'a [i64]),
    /// The bits of any type of that width.
    Fixed32(&'a [u32]),
    Fixed64(&'a [u64]),
    Blobs(Blobs<'a>),
    Checked(Box<Checked<'a>>),
}

/// A column of which only some values may fit.
pub(super) enum Checked<'a> {
    /// Bytes for a string.
    Utf8(Blobs<'a>),
    EnumNames(Blobs<'a>, FieldDescriptor),
    /// With the field, if the enum is closed.
    EnumNumbers(Numbers<'a>, Option<FieldDescriptor>),
    Cast(Numbers<'a>, Kind),
}

impl<'a> Scalars<'a> {
    pub fn bind(field: &FieldDescriptor, column: &'a dyn Array) -> Result<Self, Error> {
        Self::exact(field, column)
            .or_else(|| Checked::bind(field, column).map(|checked| Self::Checked(Box::new(checked))))
            .ok_or_else(|| mismatch(column, field.kind()))
    }

    fn exact(field: &FieldDescriptor, column: &'a dyn Array) -> Option<Self> {
        macro_rules! bits {
            ($ty:ty) => {
                column.as_primitive::<$ty>().values().inner().typed_data()
            };
        }
        Some(match (field.kind(), column.data_type()) {
            (Kind::Bool, DataType::Boolean) => Self::Bool(column.as_boolean().values()),
            (Kind::Int32, DataType::Int32) => Self::Int32(bits!(Int32Type)),
            (Kind::Enum, DataType::Int32) if !is_closed(field) => Self::Int32(bits!(Int32Type)),
            (Kind::Uint32, DataType::UInt32) => Self::Uint32(bits!(UInt32Type)),
            (Kind::Sint32, DataType::Int32) => Self::Sint32(bits!(Int32Type)),
            (Kind::Int64, DataType::Int64) => Self::Varint64(bits!(Int64Type)),
            (Kind::Uint64, DataType::UInt64) => Self::Varint64(bits!(UInt64Type)),
            (Kind::Sint64, DataType::Int64) => Self::Sint64(bits!(Int64Type)),
            (Kind::Fixed32, DataType::UInt32) => Self::Fixed32(bits!(UInt32Type)),
            (Kind::Sfixed32, DataType::Int32) => Self::Fixed32(bits!(Int32Type)),
            (Kind::Float, DataType::Float32) => Self::Fixed32(bits!(Float32Type)),
            (Kind::Fixed64, DataType::UInt64) => Self::Fixed64(bits!(UInt64Type)),
            (Kind::Sfixed64, DataType::Int64) => Self::Fixed64(bits!(Int64Type)),
            (Kind::Double, DataType::Float64) => Self::Fixed64(bits!(Float64Type)),
            (Kind::String, ty) if field.verifies_utf8() && !arrays::value_type(ty).is_string() => return None,
            (Kind::String | Kind::Bytes, _) | (_, DataType::Null) => Self::Blobs(Blobs::of(column)?),
            _ => return None,
        })
    }

    /// The row must not be null.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Result<Value<'a>, Error> {
        Ok(match self {
            Self::Bool(values) => Value::Varint(values.value(row).into()),
            Self::Int32(values) => signed(values[row].into()),
            Self::Uint32(values) => Value::Varint(values[row].into()),
            Self::Sint32(values) => zigzag(values[row].into()),
            Self::Varint64(values) => Value::Varint(values[row]),
            Self::Sint64(values) => zigzag(values[row]),
            Self::Fixed32(values) => Value::Fixed32(values[row]),
            Self::Fixed64(values) => Value::Fixed64(values[row]),
            Self::Blobs(values) => Value::LengthDelimited(values.get(row)),
            Self::Checked(values) => return values.get(row),
        })
    }

    /// Writes rows as the body of a packed list, if none of them needs a check. None may be null.
    #[inline]
    pub fn pack(&self, rows: Range<usize>, out: &mut Output) -> bool {
        match self {
            Self::Int32(values) => values[rows].iter().for_each(|value| out.value(signed((*value).into()))),
            Self::Uint32(values) => values[rows].iter().for_each(|value| out.varint((*value).into())),
            Self::Varint64(values) => values[rows].iter().for_each(|value| out.varint(*value)),
            Self::Fixed32(values) => out.fixed(values[rows].iter().map(|value| value.to_le_bytes())),
            Self::Fixed64(values) => out.fixed(values[rows].iter().map(|value| value.to_le_bytes())),
            _ => return false,
        }
        true
    }
}

impl<'a> Checked<'a> {
    fn bind(field: &FieldDescriptor, column: &'a dyn Array) -> Option<Self> {
        Some(match field.kind() {
            Kind::String => Self::Utf8(Blobs::of(column)?),
            Kind::Enum => match arrays::numbers(column) {
                Some(numbers) => Self::EnumNumbers(numbers, is_closed(field).then(|| field.clone())),
                None => Self::EnumNames(Blobs::of(column)?, field.clone()),
            },
            Kind::Bytes | Kind::Bool => return None,
            kind => Self::Cast(arrays::numbers(column)?, kind),
        })
    }

    #[inline(never)]
    fn get(&self, row: usize) -> Result<Value<'a>, Error> {
        match self {
            Self::Utf8(values) => match str::from_utf8(values.get(row)) {
                Ok(text) => Ok(Value::LengthDelimited(text.as_bytes())),
                Err(_) => Err(Error::value("the string is not UTF-8")),
            },
            Self::EnumNames(names, field) => {
                let name = String::from_utf8_lossy(names.get(row));
                let digits = || name.parse().ok().filter(|number| !is_closed(field) || has_value(field, *number));
                let number = field.enum_number(&name).or_else(digits);
                number.map(|number| signed(number.into())).ok_or_else(|| no_value(field, &name))
            }
            Self::EnumNumbers(numbers, closed) => match (cast(numbers(row), Kind::Int32)?, closed) {
                (Value::Varint(number), Some(field)) if !has_value(field, number as i32) => {
                    Err(no_value(field, &(number as i32).to_string()))
                }
                (value, _) => Ok(value),
            },
            Self::Cast(numbers, kind) => cast(numbers(row), *kind),
        }
    }
}

pub(super) fn wire_type(kind: Kind) -> u64 {
    match kind {
        Kind::Fixed32 | Kind::Sfixed32 | Kind::Float => FIXED32,
        Kind::Fixed64 | Kind::Sfixed64 | Kind::Double => FIXED64,
        Kind::String | Kind::Bytes | Kind::Message => DELIMITED,
        _ => VARINT,
    }
}

#[inline(always)]
fn signed(value: i64) -> Value<'static> {
    Value::Varint(value.cast_unsigned())
}

#[inline(always)]
fn zigzag(value: i64) -> Value<'static> {
    signed(value << 1 ^ value >> 63)
}

fn is_closed(field: &FieldDescriptor) -> bool {
    field.enum_type().is_some_and(|ty| ty.is_closed())
}

fn has_value(field: &FieldDescriptor, number: i32) -> bool {
    field.enum_name(number).is_some()
}

#[cold]
fn no_value(field: &FieldDescriptor, name: &str) -> Error {
    let ty = field.enum_type().map(|ty| ty.full_name().to_owned()).unwrap_or_default();
    Error::value(format!("the enum {ty} has no value {:?}", &name[..name.floor_char_boundary(100)]))
}

fn cast(number: Number, kind: Kind) -> Result<Value<'static>, Error> {
    exact_cast(number, kind).ok_or_else(|| match number {
        Number::Integer(value) => Error::value(format!("no {kind} is exactly {value}")),
        Number::Float(value) if kind == Kind::Float => {
            Error::value(format!("no float is exactly {value:?}; to round it, cast the column to 32 bits"))
        }
        Number::Float(value) => Error::value(format!("no {kind} is exactly {value:?}")),
    })
}

fn exact_cast(number: Number, kind: Kind) -> Option<Value<'static>> {
    // `as` saturates, so the way there and back proves nothing at the ends of the range.
    let integer = || match number {
        Number::Integer(value) => Some(value),
        Number::Float(value) => Some(value as i128).filter(|whole| *whole as f64 == value),
    };
    let double = || match number {
        Number::Integer(value) => Some(value as f64).filter(|double| *double as i128 == value && value != i128::MAX),
        Number::Float(value) => Some(value),
    };
    Some(match kind {
        Kind::Double => Value::Fixed64(double()?.to_bits()),
        Kind::Float => {
            let double = double().filter(|double| f64::from(*double as f32) == *double || double.is_nan())?;
            Value::Fixed32((double as f32).to_bits())
        }
        Kind::Int32 => signed(i32::try_from(integer()?).ok()?.into()),
        Kind::Int64 => signed(integer()?.try_into().ok()?),
        Kind::Sint32 => zigzag(i32::try_from(integer()?).ok()?.into()),
        Kind::Sint64 => zigzag(integer()?.try_into().ok()?),
        Kind::Uint32 => Value::Varint(u32::try_from(integer()?).ok()?.into()),
        Kind::Uint64 => Value::Varint(integer()?.try_into().ok()?),
        Kind::Fixed32 => Value::Fixed32(integer()?.try_into().ok()?),
        Kind::Fixed64 => Value::Fixed64(integer()?.try_into().ok()?),
        Kind::Sfixed32 => Value::Fixed32(i32::try_from(integer()?).ok()?.cast_unsigned()),
        Kind::Sfixed64 => Value::Fixed64(i64::try_from(integer()?).ok()?.cast_unsigned()),
        _ => return None,
    })
}
