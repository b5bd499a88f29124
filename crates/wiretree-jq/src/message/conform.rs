//! Checking a value against the field that it is assigned to, and giving it the form in which that field would be read.

use std::fmt::Display;
use std::rc::Rc;

use bytes::Bytes;
use wiretree::json::{self, Form};
use wiretree::reflect::{DynamicMessage, EnumDescriptor, Kind, Value};

use super::field::{EnumValue, Field, FieldExt};
use super::place::{Base, Element, Place};
use super::well_known::TYPE_KEY;
use super::{List, Map, Node, scalar};
use crate::stack;
use crate::value::{Number, Type, Val, ValError, ValR};

const PLAIN_STRING: &str = "bytes; pass a string through `tobytes` if it is text, or through `frombase64` or `fromhex`";

/// `new` as the value of `place`, where it follows `old`.
pub fn conform(place: &Place, old: &Val, new: Val) -> ValR {
    let is_cleared = place.element == Element::Whole && matches!(new, Val::Null | Val::Unset(_));
    if is_cleared {
        return if place.is_collection() { place.empty() } else { Ok(Val::Null) };
    }
    // A well-known type that comes back as its view, or as that with some edits, is still the message that it was.
    match old {
        Val::WellKnown(_) if new.is_same(old) => return Ok(old.clone()),
        Val::WellKnown(known) if new.is_edit_of(&known.view) => return Ok(fill(known.node.clone(), new)?.into_val()),
        _ if let Some(repacked) = old.as_node().and_then(|any| any.repacked(&new)) => return Ok(repacked.into_val()),
        _ => {}
    }
    if let Some(decoded) = new.as_node().filter(|node| node.is_decoded() && place.holds(Kind::Bytes))
        && !place.is_collection()
    {
        let bytes = decoded.encode()?;
        let stays_unset =
            bytes.is_empty() && place.element == Element::Whole && place.clone().read().is_none() && old.is_null();
        return Ok(if stays_unset { Val::Null } else { Val::Bytes(bytes) });
    }
    place.holder.context.note_rebuilding(old, &new);
    stack::deeper(|| match place.message_type() {
        _ if place.is_collection() => conform_collection(place, old, new),
        Some(ty) => match new.as_node() {
            Some(node) if *node.ty() == ty => Ok(new),
            _ => Ok(fill(place.make(&ty)?, new)?.into_val()),
        },
        None => conform_scalar(place, new),
    })
}

impl Node {
    /// The output of an editing filter as a message of the type of this one, which was its input.
    pub fn conform_output(&self, output: Val) -> ValR<Self> {
        let ty = self.ty();
        match output.as_node() {
            Some(node) if node.ty() == ty => Ok(node.clone()),
            _ if let Some(repacked) = self.repacked(&output) => Ok(repacked),
            _ if matches!(output, Val::Object(_)) || self.form() != Form::Object => {
                self.base.context.note_rebuilding(&self.clone().into_val(), &output);
                fill(self.sibling(DynamicMessage::new(ty)), output)
            }
            _ => Err(ValError::str(format_args!(
                "the filter must give a whole {}, but gave {output}; change a part with `.field = value` or `.field |= filter`",
                ty.full_name()
            ))),
        }
    }

    /// A new message of the same type for the same place.
    fn sibling(&self, message: DynamicMessage) -> Self {
        let Base { found_as, place, depth, context, .. } = &*self.base;
        let base = Base::new(message, found_as.clone(), context.clone());
        Self::new(Base { place: place.clone(), depth: *depth, is_made: true, ..base })
    }
}

fn conform_collection(place: &Place, old: &Val, new: Val) -> ValR {
    if let Val::Message(node) = &new {
        node.note_taken_apart();
    }
    match new.into_plain() {
        // It is this very field with some edits, so its other elements need no check.
        Val::List(mut list) if list.place.is_same(place) => Rc::make_mut(&mut list).check().map(|()| Val::List(list)),
        Val::Map(mut map) if map.place.is_same(place) => Rc::make_mut(&mut map).check().map(|()| Val::Map(map)),
        new if place.descriptor().is_map() && new.type_of() == Type::Object => {
            if old.len() > 0 && new.is_same(old) {
                return Ok(old.clone());
            }
            place.note_replacing();
            let mut map = Map::empty(place.clone());
            for (key, value) in new.entries() {
                map.set(map.key(&Val::Str(key))?, value);
            }
            map.check().map(|()| Val::Map(Rc::new(map)))
        }
        new if place.descriptor().is_list() && new.type_of() == Type::Array => {
            place.note_replacing();
            let item = |(index, item)| conform(&place.at(Element::Index(index)), &Val::Null, item);
            let items = new.items_to_hold()?.enumerate().map(item).collect::<ValR<_>>()?;
            Ok(Val::List(Rc::new(List::of(place.clone(), items))))
        }
        new => Err(mismatch(place, if place.descriptor().is_map() { "an object" } else { "an array" }, &new)),
    }
}

fn conform_scalar(place: &Place, new: Val) -> ValR {
    let field = place.descriptor();
    let value = match (field.single().kind(), new.plain(), &field.single().enum_type()) {
        // These can be long, so they are not looked at.
        (Kind::String, _, _) if let Some(text) = new.as_text() => return Ok(Val::Str(text.clone())),
        (Kind::Bytes, Val::Bytes(bytes) | Val::Decoded(bytes), _) => return Ok(Val::Bytes(bytes.clone())),
        (_, _, Some(ty)) => Value::Enum(enum_number(place, ty, &new)?),
        (kind, plain, _) => scalar::write(kind, &new).ok_or_else(|| match (kind, plain.type_of()) {
            (Kind::Bytes, Type::String) => {
                place.error(format_args!("found the string {new}, but expected {PLAIN_STRING}"))
            }
            (Kind::Float | Kind::Double, _) if let Some(number) = plain.as_number() => {
                let fault = if number.to_f64().abs() > 1.0 { "too large" } else { "too close to zero" };
                place.error(format_args!("the number is {fault} for a {kind}"))
            }
            _ if plain.as_number().is_some_and(Number::may_be_rounded)
                && scalar::write(kind, &Val::from(0_isize)).is_some() =>
            {
                place.error(format_args!("{new} is a float whose last digits may be wrong; calculate with integers"))
            }
            _ => mismatch(place, kind, &new),
        })?,
    };
    Ok(scalar::read(field, value, Bytes::copy_from_slice))
}

fn enum_number(place: &Place, ty: &EnumDescriptor, value: &Val) -> ValR<i32> {
    if let Some(name) = value.as_text() {
        let known = str::from_utf8(name).ok().and_then(|name| ty.value_by_name(name));
        return known.map(|known| known.number()).ok_or_else(|| place.error(EnumValue::not_found(ty, name)));
    }
    let number = scalar::write(Kind::Enum, value).and_then(Value::as_enum);
    let number = number.filter(|number| !ty.is_closed() || ty.value_by_number(*number).is_some());
    number.ok_or_else(|| mismatch(place, format_args!("a value of {}", ty.full_name()), value))
}

/// Makes the message `node` hold `value`: an object of its fields, or the ProtoJSON form of a well-known type.
fn fill(mut node: Node, value: Val) -> ValR<Node> {
    let (base, is_object) = (node.base.clone(), matches!(value.plain(), Val::Object(_) | Val::Map(_)));
    let failure = |node: &Node, problem: &dyn Display| ValError::str(format_args!("{}: {problem}", node.path()));
    match (base.form, value.type_of()) {
        (Form::Value, ty) => {
            // The members of its oneof, in the order of jq's types.
            let member = Field([0, 3, 1, 2, 5, 4][ty as usize]);
            let value = match ty {
                Type::Null => Val::from(0_isize),
                Type::String => Val::Str(value.to_text()),
                Type::Number if value.number()?.is_too_long_for_a_double() => {
                    return Err(failure(&node, &format_args!("a Value would round {value}; store its `tostring`")));
                }
                _ => value,
            };
            node.set(member, value)?;
        }
        (Form::Transparent, ty) if ty != Type::Null && (base.descriptor(Field::FIRST).is_map() || !is_object) => {
            node.set(Field::FIRST, value)?;
        }
        (Form::Timestamp | Form::Duration | Form::FieldMask, Type::String) => {
            let parsed = json::parse_dynamic(base.ty(), value.to_json());
            node = node.sibling(parsed.map_err(|error| failure(&node, &error.message()))?);
        }
        (Form::Any, _) if is_object && value.has(&Val::constant(TYPE_KEY))? => {
            let url = value.get(&Val::constant(TYPE_KEY))?;
            node.set(Field::FIRST, url)?;
            let payload = node.unpack()?;
            let content = match payload.form() {
                Form::Object => Val::object(value.entries().filter(|(key, _)| key != TYPE_KEY)),
                _ => value.get(&Val::constant("value"))?,
            };
            let payload = match content.as_node() {
                Some(given) if given.ty() == payload.ty() => given.clone(),
                _ => stack::deeper(|| fill(payload, content))?,
            };
            node = node.with_payload(payload);
        }
        _ if is_object => {
            if let Val::Object(object) = &value
                && let Some(source) = object.source.as_ref().filter(|source| source.ty() == base.ty())
            {
                node.base.context.note_rebuilding(&source.clone().into_val(), &value);
                node.note_rebuilt_from(source);
            }
            for (name, value) in value.entries() {
                let field = node.field(&name)?;
                if let Some(rival) = node.rival_of(field).filter(|_| !value.is_null()) {
                    return Err(node.place_of(field).error(format_args!(
                        "{} is set too, and they are in one oneof",
                        base.descriptor(rival).name()
                    )));
                }
                node.set(field, value)?;
            }
        }
        _ => return Err(failure(&node, &format_args!("expected {}, found {value}", base.ty().full_name()))),
    }
    Ok(node)
}

#[cold]
fn mismatch(place: &Place, expected: impl Display, found: &Val) -> ValError {
    place.error(format_args!("expected {expected}, found {found}"))
}
