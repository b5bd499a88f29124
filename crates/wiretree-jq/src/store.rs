//! Putting jq values into messages, which is where they are checked against the schema.

use std::fmt::Display;
use std::rc::Rc;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use jaq_std::ValT as _;
use wiretree::reflect::{DynamicBuilder, DynamicMessage, EnumDescriptor, Kind, Value};

use super::node::{Element, Node, Place, text_value};
use super::value::Type;
use super::{Error, Shape, Val, ValR, explain};
use crate::suggest;

/// The output of an editing filter as a message of the type `shape`.
pub fn into_message(value: Val, shape: &'static Shape) -> anyhow::Result<DynamicMessage> {
    match value {
        Val::Message(node) if node.shape.ty == shape.ty => Ok(node.message.clone()),
        Val::Object(_) => fill(&Node::root(DynamicMessage::new(&shape.ty), shape), value).map_err(explain),
        _ => anyhow::bail!(
            "the filter must give a whole {}, but gave {value}; change a part with `.field = value` or `.field |= filter`",
            shape.ty.full_name()
        ),
    }
}

/// Sets a field or an element of `builder`; a null clears a field. The index after the last adds an element.
pub fn store(builder: &mut DynamicBuilder, place: &Place, value: Val) -> ValR<()> {
    if matches!(place.element, Element::Whole) && value.is_null() {
        return remove(builder, place);
    }
    if place.is_collection() {
        return store_collection(builder, place, value);
    }
    let field = place.field;
    let (message, bytes);
    let converted = match field.value_kind {
        Kind::Message if let Some(shape) = field.value_shape() => {
            message = to_message(&value, shape, place)?;
            Value::Message(&message)
        }
        Kind::Enum if let Some(ty) = &field.value_enum => Value::Enum(to_enum(&value, ty, place)?),
        Kind::Bytes if let Val::Str(text) = &value => {
            bytes = decode_base64(text).ok_or_else(|| mismatch(place, "base64, or text through `tobytes`", &value))?;
            Value::Bytes(&bytes)
        }
        kind => to_scalar(&value, kind).ok_or_else(|| mismatch(place, kind, &value))?,
    };
    let len = |builder: &DynamicBuilder| builder.field(field).as_list().map_or(0, |list| list.len());
    let stored = match &place.element {
        Element::Whole => builder.set_field(field, converted),
        Element::Index(index) if *index < len(builder) => builder.set_repeated_field(field, *index, converted),
        Element::Index(_) => builder.add_repeated_field(field, converted),
        Element::Key(key) => builder.put_map_entry(field, key.as_value(), converted),
    };
    stored.map(drop).map_err(|error| failure(place, error))
}

pub fn remove(builder: &mut DynamicBuilder, place: &Place) -> ValR<()> {
    let removed = match &place.element {
        Element::Whole => builder.clear_field(place.field),
        Element::Index(index) => builder.remove_repeated_field(place.field, *index),
        Element::Key(key) => builder.remove_map_entry(place.field, key.as_value()),
    };
    removed.map(drop).map_err(|error| failure(place, error))
}

fn store_collection(builder: &mut DynamicBuilder, place: &Place, value: Val) -> ValR<()> {
    remove(builder, place)?;
    match (place.field.is_map(), value.type_of()) {
        (false, Type::Array) => value
            .items()
            .enumerate()
            .try_for_each(|(index, item)| store(builder, &place.at(Element::Index(index)), item)),
        (true, Type::Object) => value
            .entries()
            .try_for_each(|(key, entry)| store(builder, &place.at(Element::Key(place.key(&Val::Str(key))?)), entry)),
        (false, _) => Err(mismatch(place, "an array", &value)),
        (true, _) => Err(mismatch(place, "an object", &value)),
    }
}

fn to_message(value: &Val, shape: &'static Shape, place: &Place) -> ValR<DynamicMessage> {
    let ty = &shape.ty;
    match value {
        Val::Message(node) if node.shape.ty == *ty => Ok(node.message.clone()),
        Val::Object(_) | Val::Map(_) => fill(&place.empty_node(shape), value.clone()),
        // Timestamps, durations, masks and wrappers can also be given as ProtoJSON writes them.
        Val::Str(_) | Val::Num(_) | Val::Bool(_) if ty.file().package() == "google.protobuf" => {
            wiretree::json::parse_dynamic(ty, value.to_json()).map_err(|error| failure(place, error.message()))
        }
        _ => Err(mismatch(place, ty.full_name(), value)),
    }
}

/// The empty message of `node`, with the entries of `object` as its fields.
fn fill(node: &Rc<Node>, object: Val) -> ValR<DynamicMessage> {
    let mut builder = node.message.to_builder();
    for (name, value) in object.entries() {
        let place = node.place_of(&name)?;
        let rival = place.field.containing_oneof().and_then(|oneof| builder.oneof_field(&oneof));
        if let Some(rival) = rival.filter(|_| !value.is_null()) {
            return Err(failure(&place, format_args!("{} is set too, and they are in one oneof", rival.name())));
        }
        store(&mut builder, &place, value)?;
    }
    Ok(builder.build_partial())
}

fn to_enum(value: &Val, ty: &EnumDescriptor, place: &Place) -> ValR<i32> {
    let Val::Str(name) = value else {
        return integer(value).ok_or_else(|| mismatch(place, format_args!("a value of {}", ty.full_name()), value));
    };
    let name = String::from_utf8_lossy(name);
    ty.value_by_name(&name).map(|known| known.number()).ok_or_else(|| {
        let advice = suggest::advice(&name, ty.values().map(|known| known.name().to_owned()));
        failure(place, format_args!("{} has no value {name}{advice}", ty.full_name()))
    })
}

fn to_scalar(value: &Val, kind: Kind) -> Option<Value<'_>> {
    match (kind, value) {
        (Kind::Bool, Val::Bool(value)) => Some(Value::Bool(*value)),
        (Kind::String, Val::Str(text)) => Some(text_value(text)),
        (Kind::Bytes, Val::Bytes(bytes)) => Some(Value::Bytes(bytes)),
        (Kind::Int32 | Kind::Sint32 | Kind::Sfixed32, _) => integer(value).map(Value::I32),
        (Kind::Int64 | Kind::Sint64 | Kind::Sfixed64, _) => integer(value).map(Value::I64),
        (Kind::Uint32 | Kind::Fixed32, _) => integer(value).map(Value::U32),
        (Kind::Uint64 | Kind::Fixed64, _) => integer(value).map(Value::U64),
        (Kind::Double, _) => float(value).map(Value::F64),
        (Kind::Float, _) => float(value)
            .filter(|wide| wide.is_finite() == (*wide as f32).is_finite())
            .map(|wide| Value::F32(wide as f32)),
        _ => None,
    }
}

/// A whole number that fits `T`. A float counts only while it cannot have been rounded.
fn integer<T: TryFrom<i128>>(value: &Val) -> Option<T> {
    let is_exact = |float: &f64| float.fract() == 0.0 && float.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64;
    T::try_from(value.as_i128().or_else(|| Some(value.as_f64().filter(is_exact)? as i128))?).ok()
}

/// A number, or one of the strings that stand for the numbers that JSON lacks.
fn float(value: &Val) -> Option<f64> {
    match value.as_bytes() {
        Some(b"NaN") => Some(f64::NAN),
        Some(b"Infinity") => Some(f64::INFINITY),
        Some(b"-Infinity") => Some(f64::NEG_INFINITY),
        _ => value.as_f64(),
    }
}

/// Either alphabet, padded or not, as in ProtoJSON.
fn decode_base64(text: &[u8]) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    [STANDARD, URL_SAFE].iter().find_map(|alphabet| GeneralPurpose::new(alphabet, config).decode(text).ok())
}

#[cold]
fn mismatch(place: &Place, expected: impl Display, found: &Val) -> Error {
    failure(place, format_args!("expected {expected}, found {found}"))
}

#[cold]
fn failure(place: &Place, problem: impl Display) -> Error {
    Error::str(format_args!("{place}: {problem}"))
}
