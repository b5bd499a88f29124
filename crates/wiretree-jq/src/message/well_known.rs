//! Well-known types, which act as their ProtoJSON form: a `Timestamp` as a string, a `Struct` as an object.
//!
//! Their own fields can still be named, unless the form has a key of that name.

use std::iter;

use bytes::Bytes;
use wiretree::ParseOptions;
use wiretree::json::{self, Form};
use wiretree::reflect::{DynamicMessage, Kind, MessageDescriptor};

use super::field::{Field, FieldExt};
use super::place::{Base, Place};
use super::{Node, Time};
use crate::value::{Outcome, Type, Val, ValError, ValR, ValX};

/// The key under which the form of an `Any` has its type.
pub const TYPE_KEY: &str = "@type";

/// The fields of an `Any`.
const URL: Field = Field(0);
const PAYLOAD: Field = Field(1);

pub struct WellKnown {
    pub node: Node,
    /// The ProtoJSON form, which is never a well-known type itself.
    pub view: Val,
    pub time: Option<Time>,
    /// The message inside an `Any`.
    payload: Option<Node>,
}

impl WellKnown {
    /// Gives `node` back if it has no such form: an ordinary message, a time out of range, an `Any` of an unknown type.
    pub fn of(node: Node) -> Result<Self, Node> {
        let (mut time, mut payload) = (None, None);
        let view = match node.form() {
            Form::Object => None,
            Form::Transparent => Some(node.get(Field::FIRST)),
            Form::Value => Some(member_of(&node).map_or(Val::Null, |member| node.get(member).into_plain())),
            Form::Timestamp | Form::Duration | Form::FieldMask => node.to_message().ok().and_then(|message| {
                time = Time::of(node.form(), &message);
                Val::parse_json(json::to_string(&message).ok()?.as_bytes()).ok()
            }),
            Form::Any => node.unpack().ok().map(|inside| {
                let url = (Bytes::from(TYPE_KEY), node.get(URL));
                match payload.insert(inside).form() {
                    Form::Object => {
                        Val::object(iter::once(url).chain(payload.iter().flat_map(|inside| inside.clone().entries())))
                    }
                    _ => Val::object(
                        iter::once(url).chain(payload.clone().map(|inside| ("value".into(), inside.into_val()))),
                    ),
                }
            }),
        };
        match view {
            Some(view) => Ok(Self { node, view, time, payload }),
            None => Err(node),
        }
    }

    /// The payload of an `Any`, if its fields are the keys of the form.
    fn flat_payload(&self) -> Option<&Node> {
        self.payload.as_ref().filter(|payload| payload.form() == Form::Object)
    }

    /// The field of the message itself that `step` names.
    pub fn own_field(&self, step: &Val) -> Option<Field> {
        let name = step.as_text()?;
        let is_taken = || match self.flat_payload() {
            Some(payload) => payload.find(name).is_some(),
            None => self.view.type_of() == Type::Object && self.view.has(step).unwrap_or(false),
        };
        self.node.find(name).filter(|_| !is_taken())
    }

    /// In a `Struct`, `.fields` may be a key that this record happens to lack. A change by that name could erase all the
    /// other keys, so it is refused unless the rest of the path can only mean the schema's fields.
    pub fn ensure_unambiguous(&self, path: &[Val]) -> ValR<()> {
        let Some(field) = self.own_field(&path[0]).filter(|_| matches!(self.view, Val::Map(_))) else { return Ok(()) };
        let field = self.node.descriptor(field);
        let next = path.get(if field.is_map() { 2 } else { 1 }).and_then(Val::as_text);
        if field.single().message_type().zip(next).is_some_and(|(ty, name)| Field::find(&ty, name).is_some()) {
            return Ok(());
        }
        let (at, key, ty) = (self.node.path(), &path[0], self.node.ty().full_name());
        Err(ValError::str(format_args!(
            "{at}: {key} may mean a key, which is not there, or the field of {ty}; name other keys directly, \
            test for this one with `has({key})`, or add it with `+= {{{key}: ...}}`"
        )))
    }

    /// The URL in `view`, the form of this `Any` after a change at `step`, if that was all and it names the same type.
    fn new_url_of_same_type(&self, step: &Val, view: &Val) -> Option<Val> {
        let url = view.get(step).ok().filter(|_| *step == Val::constant(TYPE_KEY))?;
        let name = url.as_text()?.rsplit(|byte| *byte == b'/').next()?;
        let is_same = name == self.payload.as_ref()?.ty().full_name().as_bytes() && view.len() == self.view.len();
        is_same.then_some(url)
    }

    /// The value in which `step`, which names no field of the message itself, is looked up.
    fn inside(&self, step: &Val) -> Val {
        match (self.flat_payload(), self.view.type_of()) {
            (Some(payload), _) if *step != Val::constant(TYPE_KEY) => Val::Message(payload.clone()),
            // So that a slip such as `.second` gets its suggestion.
            (_, Type::Boolean | Type::Number | Type::String) if step.type_of() == Type::String => {
                Val::Message(self.node.clone())
            }
            _ => self.view.clone(),
        }
    }

    pub fn get(&self, step: &Val) -> ValR {
        match self.own_field(step) {
            Some(field) if self.node.form() == Form::Any => self.node.any_field(field),
            Some(field) => Ok(self.node.get(field)),
            None => self.inside(step).get(step),
        }
    }

    pub fn has(&self, step: &Val) -> ValR<bool> {
        match self.own_field(step) {
            // A `Struct` is asked about its keys.
            Some(field) if !matches!(self.view, Val::Map(_)) || self.node.form() == Form::Value => {
                Ok(self.node.has(field))
            }
            _ => self.inside(step).has(step),
        }
    }
}

/// The member of a `Value` that is set, unless that is its null.
fn member_of(value: &Node) -> Option<Field> {
    value.set_fields().find(|member| !value.descriptor(*member).holds(Kind::Enum))
}

impl Val {
    /// Applies `change` to the value inside this well-known type that `step` leads into.
    pub fn open_well_known<'a>(
        &mut self,
        step: &Self,
        change: impl FnOnce(&mut Self) -> ValX<'a, Outcome>,
    ) -> ValX<'a, Outcome> {
        let Self::WellKnown(known) = self else { return change(self) };
        let mut node = known.node.clone();
        let (form, is_own) = (node.form(), known.own_field(step).is_some());
        let field = match form {
            Form::Transparent if !is_own => Some(Field::FIRST).filter(|field| node.descriptor(*field).is_repeated()),
            Form::Value if !is_own => member_of(&node).filter(|member| node.descriptor(*member).holds(Kind::Message)),
            _ => None,
        };
        if let Some(field) = field {
            let outcome = node.update(field, true, change)?;
            *self = node.into_val();
            return Ok(outcome);
        }

        if is_own && form == Form::Any {
            node.seal_payload()?;
        }
        let mut inside = if is_own { Self::Message(node.clone()) } else { known.inside(step) };
        let is_payload = !is_own && known.payload.is_some() && matches!(inside, Self::Message(_));
        let outcome = change(&mut inside)?;
        if outcome == Outcome::Assigned {
            *self = match inside {
                Self::Message(payload) if is_payload => match &known.payload {
                    Some(old) if payload.is_same(old) => node.into_val(),
                    _ => node.with_payload(payload).into_val(),
                },
                // Only the URL's prefix has changed, so the payload keeps its bytes.
                Self::Object(_) if let Some(url) = known.new_url_of_same_type(step, &inside) => {
                    node.set(URL, url)?;
                    node.into_val()
                }
                // An object or array that no longer is this message. It is checked when it is assigned to a field.
                other => other,
            };
        }
        Ok(outcome)
    }
}

impl Place {
    /// Whether null is a value here, and not only the lack of one.
    pub fn can_hold_null(&self) -> bool {
        self.message_type().is_some_and(|ty| match Form::of_type(&ty) {
            Form::Transparent => ty.field_refs()[0].is_repeated(),
            form => form == Form::Value,
        })
    }
}

/// A `google.protobuf.Any`. Its edited payload stays a node, in place of the bytes, until the `Any` is written.
impl Node {
    pub fn with_payload(&self, payload: Self) -> Self {
        let mut any = self.clone();
        any.put(PAYLOAD, Val::Message(payload));
        any
    }

    /// This `Any` around `value`, if that is a message of the type that it holds.
    pub fn repacked(&self, value: &Val) -> Option<Self> {
        let new = value.as_node().filter(|new| new.ty() != self.ty())?;
        let old = self.payload().filter(|old| old.ty() == new.ty())?;
        Some(if new.is_same(&old) { self.clone() } else { self.with_payload(new.clone()) })
    }

    fn any_field(&self, field: Field) -> ValR {
        Ok(match self.get(field) {
            Val::Message(payload) => Val::Bytes(payload.to_message()?.to_bytes()),
            other => other,
        })
    }

    /// Turns an edited payload back into bytes, before the fields of the `Any` are changed by name.
    fn seal_payload(&mut self) -> ValR<()> {
        if let Some(Val::Message(_)) = self.edit_of(PAYLOAD) {
            self.put(PAYLOAD, self.any_field(PAYLOAD)?);
        }
        Ok(())
    }

    /// The message inside.
    pub fn unpack(&self) -> ValR<Self> {
        let failure =
            |problem: &dyn std::fmt::Display| ValError::str(format_args!("cannot unpack {}: {problem}", self.path()));
        if self.form() != Form::Any {
            return Err(failure(&format_args!("it is a {}, and no google.protobuf.Any", self.ty().full_name())));
        }
        let bytes = match self.get(PAYLOAD) {
            Val::Message(payload) => return Ok(payload),
            bytes => bytes.as_content().cloned().unwrap_or_default(),
        };
        let url = self.get(URL).to_text();
        let url = String::from_utf8_lossy(&url);
        let name = url.rsplit('/').next().unwrap_or_default();
        let Base { place, depth, context, .. } = &*self.base;
        let ty = self.find_type(name).ok_or_else(|| failure(&format_args!("the schema has no {name}")))?;
        let room = context.host.max_depth.checked_sub(depth + 1).ok_or_else(|| failure(&"messages nest too deep"))?;

        let mut payloads = context.payloads.borrow_mut();
        let message = match payloads.get(depth) {
            Some((parsed, message)) if std::ptr::eq(&parsed[..], &bytes[..]) && *message.descriptor_ref() == ty => {
                message.clone()
            }
            _ => {
                let options = ParseOptions::new().allow_partial(true).max_depth(room);
                let message =
                    DynamicMessage::parse_with(&ty, bytes.clone(), &options).map_err(|error| failure(&error))?;
                payloads.insert(*depth, (bytes, message.clone()));
                message
            }
        };
        let stored_url = self.place_of(URL).read().unwrap_or_default().to_text();
        let is_retyped = stored_url.rsplit(|byte| *byte == b'/').next() != Some(name.as_bytes());
        let is_made = self.base.is_made || is_retyped || self.edit_of(PAYLOAD).is_some();
        let base = Base::new(message, Some(ty), context.clone());
        Ok(Self::new(Base { place: place.clone(), depth: depth + 1, is_made, ..base }))
    }

    /// An `Any` from the built-in schemas is shared by all of them, so the messages around it are asked as well.
    fn find_type(&self, name: &str) -> Option<MessageDescriptor> {
        let around = iter::successors(Some(&self.base), |base| base.place.as_ref().map(|place| &place.holder));
        let found = around.filter_map(|base| base.ty().pool().message(name)).next();
        found.or_else(|| (self.base.context.host.find_type)(name))
    }
}
