//! Reading the values that are not messages.

use jiter::Peek;

use super::Parser;
use crate::MapKey;
use crate::json::form::is_null_value;
use crate::json::{hex, number, string};
use crate::reflect::{FieldRef, Kind};
use crate::textual::{Outcome, a_value_of, integer_range};
use crate::wire::{
    Sink, WireType,
    varint::{Encoded, zigzag},
};

/// What became of a value that was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stored {
    Yes,
    /// It is not one of its enum's, and the options say to go on.
    Ignored,
}

impl Parser<'_> {
    /// Reads a value and writes it after `tag`. The commonest values take no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn scalar(&mut self, field: FieldRef<'_>, tag: Encoded, next: Peek) -> Outcome<Stored> {
        let limit = match field.kind {
            Kind::String => {
                self.wire.bytes_field(tag, self.json.string(next, "a string")?.as_bytes());
                return Ok(Stored::Yes);
            }
            Kind::Int32 | Kind::Uint32 => Some(1 << 31),
            Kind::Int64 | Kind::Uint64 => Some(1 << 63),
            _ => None,
        };
        if let Some(limit) = limit
            && let Some(value) = self.json.plain_integer(next, limit)
        {
            self.wire.varint_field(tag, value);
            return Ok(Stored::Yes);
        }
        self.wire.tag(tag);
        self.other_scalar(field, next)
    }

    /// Reads a value that is no string, and writes it without a tag.
    #[inline(never)]
    pub(super) fn other_scalar(&mut self, field: FieldRef<'_>, next: Peek) -> Outcome<Stored> {
        let start = self.json.offset();
        let wire = &mut self.wire;
        let written = match field.kind {
            Kind::Bytes => return self.bytes(field, next).map(|()| Stored::Yes),
            Kind::Enum => return self.enumeration(field, next),
            Kind::Bool => self.json.boolean().map(|value| wire.varint(value.into())),
            Kind::Float => self.json.number(next)?.and_then(number::float).map(|x: f32| wire.copy(&x.to_le_bytes())),
            Kind::Double => self.json.number(next)?.and_then(number::float).map(|x: f64| wire.copy(&x.to_le_bytes())),
            kind => self.json.number(next)?.and_then(|text| integer(kind, text)).map(|x| write_integer(wire, kind, x)),
        };
        written.map(|()| Stored::Yes).ok_or_else(|| {
            let is_float = matches!(field.kind, Kind::Float | Kind::Double);
            let names = if is_float { r#", or "NaN", "Infinity" or "-Infinity" in quotes"# } else { "" };
            self.json.expected_at(start, a_value_of(field) + names)
        })
    }

    fn bytes(&mut self, field: FieldRef<'_>, next: Peek) -> Outcome {
        let (decode, expected): (fn(&str, &mut Vec<u8>) -> bool, _) = match self.options.hex.contains(field) {
            true => (hex::decode, "a string of hex digits in pairs"),
            false => (string::decode_base64, "a string of base64"),
        };
        let (start, body) = (self.json.offset(), self.wire.open(Encoded::EMPTY));
        if !decode(self.json.string(next, expected)?, self.wire.buffer_mut()) {
            return Err(self.json.expected_at(start, expected));
        }
        self.wire.close_in_place(body);
        Ok(())
    }

    fn enumeration(&mut self, field: FieldRef<'_>, next: Peek) -> Outcome<Stored> {
        let ty = field.enum_type().expect("the field's kind is an enum");
        let (start, strict) = (self.json.offset(), self.options.strict_names);
        let numeric = |text: &str| integer(Kind::Enum, text).filter(|_| !strict).map(|number| number as i32);
        let admitted = |number: &i32| !ty.is_closed || ty.name_of(*number).is_some();
        let number = match self.json.number(next)? {
            Some(name) if next == Peek::String => ty.number_of(name).or_else(|| numeric(name).filter(admitted)),
            Some(digits) if let Some(number) = numeric(digits) => Some(number).filter(admitted),
            None if next == Peek::Null && is_null_value(field) => {
                self.json.null().map(|()| Some(0).filter(admitted))?
            }
            _ => return Err(self.json.expected_at(start, a_value_of(field))),
        };
        match number {
            Some(number) => self.wire.varint(i64::from(number) as u64),
            None if self.options.shared.ignore_unknown_fields => return Ok(Stored::Ignored),
            None => return Err(self.json.expected_at(start, a_value_of(field))),
        }
        Ok(Stored::Yes)
    }
}

/// The key of a map whose keys are numbers or bools.
#[inline]
pub(super) fn numeric_key(kind: Kind, text: &str) -> Option<i128> {
    if kind == Kind::Bool { text.parse::<bool>().ok().map(i128::from) } else { integer(kind, text) }
}

/// For a number that [`numeric_key`] has read.
pub(super) fn key_of_number(kind: Kind, number: i128) -> MapKey {
    match kind {
        Kind::Bool => MapKey::Bool(number != 0),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => MapKey::I64(number as i64),
        Kind::Uint64 | Kind::Fixed64 => MapKey::U64(number as u64),
        Kind::Uint32 | Kind::Fixed32 => MapKey::U32(number as u32),
        _ => MapKey::I32(number as i32),
    }
}

#[inline]
fn integer(kind: Kind, text: &str) -> Option<i128> {
    number::integer(text).filter(|value| integer_range(kind).contains(value))
}

/// Writes an integer that is in the range of `kind`.
#[inline]
pub(super) fn write_integer(wire: &mut Sink, kind: Kind, value: i128) {
    match kind {
        Kind::Sint32 | Kind::Sint64 => wire.varint(zigzag(value as i64)),
        Kind::Fixed32 | Kind::Sfixed32 => wire.copy(&(value as u32).to_le_bytes()),
        Kind::Fixed64 | Kind::Sfixed64 => wire.copy(&(value as u64).to_le_bytes()),
        _ => wire.varint(value as u64),
    }
}

#[inline]
pub(super) fn wire_type(kind: Kind) -> WireType {
    match kind {
        Kind::Float | Kind::Fixed32 | Kind::Sfixed32 => WireType::Fixed32,
        Kind::Double | Kind::Fixed64 | Kind::Sfixed64 => WireType::Fixed64,
        Kind::String | Kind::Bytes | Kind::Message => WireType::LengthDelimited,
        _ => WireType::Varint,
    }
}
