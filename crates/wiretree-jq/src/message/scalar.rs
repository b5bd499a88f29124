//! Single values that are not messages, from reflection and back.

use std::rc::Rc;

use bytes::Bytes;
use wiretree::reflect::{FieldDescriptor, Kind, Value};

use super::field::{EnumValue, FieldExt};
use crate::value::{Number, Val};

/// How many more bits a NaN's payload has in a double than in a float.
const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
const FLOAT_PAYLOAD: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;

/// `keep` makes a lasting form of a string or of bytes.
pub fn read(field: &FieldDescriptor, value: Value<'_>, keep: impl FnOnce(&[u8]) -> Bytes) -> Val {
    match value {
        Value::Bytes(bytes) if field.holds(Kind::Bytes) => Val::Bytes(keep(bytes)),
        Value::String(_) | Value::Bytes(_) => Val::Str(keep(content(value))),
        Value::Enum(number) => match EnumValue::of(field, number) {
            Some(value) => Val::Enum(Rc::new(value)),
            None => Val::Num(Number::integer(number)),
        },
        other => read_plain(other).unwrap_or_default(),
    }
}

/// A number or a boolean, which needs neither its field nor its place.
pub fn read_plain(value: Value<'_>) -> Option<Val> {
    Some(match value {
        Value::Bool(value) => Val::Bool(value),
        Value::I32(value) => Val::Num(Number::integer(value)),
        Value::I64(value) => Val::Num(Number::Int(value)),
        Value::U32(value) => Val::Num(Number::integer(value)),
        Value::U64(value) => Val::Num(Number::integer(value)),
        Value::F32(value) => widen(value).into(),
        Value::F64(value) => value.into(),
        _ => return None,
    })
}

/// `value` as reflection takes it for a field of this kind; nothing if it does not fit.
pub fn write(kind: Kind, value: &Val) -> Option<Value<'_>> {
    fn integer<T: TryFrom<i128>>(value: &Val) -> Option<T> {
        value.as_number()?.to_whole()?.try_into().ok()
    }
    match (kind, value.plain()) {
        (Kind::Bool, Val::Bool(value)) => Some(Value::Bool(*value)),
        (Kind::String, _) => value.as_text().map(|text| text_value(text)),
        (Kind::Bytes, Val::Bytes(bytes) | Val::Decoded(bytes)) => Some(Value::Bytes(bytes)),
        // The empty string is the same in every spelling.
        (Kind::Bytes, Val::Str(text)) if text.is_empty() => Some(Value::Bytes(text)),
        (Kind::Enum, Val::Enum(value)) => Some(Value::Enum(value.number)),
        (Kind::Enum, _) => integer(value).map(Value::Enum),
        (Kind::Int32 | Kind::Sint32 | Kind::Sfixed32, _) => integer(value).map(Value::I32),
        (Kind::Int64 | Kind::Sint64 | Kind::Sfixed64, _) => integer(value).map(Value::I64),
        (Kind::Uint32 | Kind::Fixed32, _) => integer(value).map(Value::U32),
        (Kind::Uint64 | Kind::Fixed64, _) => integer(value).map(Value::U64),
        (Kind::Double, _) => float(value).map(Value::F64),
        (Kind::Float, _) => float(value).and_then(narrow).map(Value::F32),
        _ => None,
    }
}

/// A string as reflection takes it: text that is not UTF-8 goes as bytes.
pub fn text_value(text: &[u8]) -> Value<'_> {
    str::from_utf8(text).map_or(Value::Bytes(text), Value::String)
}

pub fn content(value: Value<'_>) -> &[u8] {
    value.as_str().map(str::as_bytes).or(value.as_bytes()).unwrap_or_default()
}

/// A number, or one of the strings that stand for the numbers that JSON lacks.
fn float(value: &Val) -> Option<f64> {
    match value.as_text().map(|text| &text[..]) {
        Some(b"NaN") => Some(f64::NAN),
        Some(b"Infinity") => Some(f64::INFINITY),
        Some(b"-Infinity") => Some(f64::NEG_INFINITY),
        _ => value.as_number()?.to_storable_f64(),
    }
}

/// The double with the float's shortest digits, so that the float 0.1 prints as 0.1 and equals the filter's 0.1. A NaN
/// keeps its sign and payload, which a cast need not do.
fn widen(float: f32) -> f64 {
    if float.is_nan() {
        let payload = u64::from(float.to_bits() & FLOAT_PAYLOAD) << EXTRA_BITS;
        let infinity = if float.is_sign_negative() { f64::NEG_INFINITY } else { f64::INFINITY };
        return f64::from_bits(infinity.to_bits() | payload);
    }
    zmij::Buffer::new().format(float).parse().unwrap_or(float.into())
}

/// The reverse of [`widen`], bit for bit: a cast would round a second time. Nothing if the number overflows or vanishes.
fn narrow(double: f64) -> Option<f32> {
    if double.is_nan() {
        let payload = (double.to_bits() >> EXTRA_BITS) as u32 & FLOAT_PAYLOAD;
        let infinity = if double.is_sign_negative() { f32::NEG_INFINITY } else { f32::INFINITY };
        return Some(if payload == 0 { f32::NAN } else { f32::from_bits(infinity.to_bits() | payload) });
    }
    let float: f32 = zmij::Buffer::new().format(double).parse().ok()?;
    (float.is_finite() == double.is_finite() && (float == 0.0) == (double == 0.0)).then_some(float)
}

#[cfg(test)]
mod tests {
    use super::{narrow, widen};

    #[test]
    fn every_kind_of_float_comes_back_with_its_bits() {
        let special = [0x15ae_43fd, 0x7f80_0000, 0xff80_0000, 0x8000_0000, 0x7f80_0001, 0xffc1_2345, 1, 0x7f7f_ffff];
        for bits in (0..=u32::MAX).step_by(65_521).chain(special) {
            assert_eq!(narrow(widen(f32::from_bits(bits))).map(f32::to_bits), Some(bits));
        }
    }
}
