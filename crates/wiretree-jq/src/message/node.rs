//! A message with the edits that a filter has made to it.

use std::mem;
use std::rc::Rc;

use bytes::Bytes;
use wiretree::json::{self, Form};
use wiretree::reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value};

use super::conform::conform;
use super::field::{Field, FieldExt};
use super::place::{Base, Element, Place};
use super::{Context, Time, WellKnown, scalar};
use crate::value::{Outcome, Val, ValError, ValR, ValX};
use crate::{stack, suggest};

#[derive(Clone)]
pub struct Node {
    pub base: Rc<Base>,
    edits: Option<Rc<Edits>>,
}

#[derive(Clone, Default)]
struct Edits {
    /// The new value of each field that has one, already checked. A null clears its field.
    values: Vec<(Field, Val)>,
    /// Only where edits are traced: the lists and maps that are empty because they were deleted.
    deleted: Vec<Field>,
    /// Likewise: the message from whose fields this one was made.
    rebuilt_from: Option<Rc<Base>>,
}

impl Drop for Edits {
    fn drop(&mut self) {
        stack::deeper(|| self.values.clear());
    }
}

impl Node {
    pub fn new(base: Base) -> Self {
        Self { base: Rc::new(base), edits: None }
    }

    pub fn root(message: DynamicMessage, context: Rc<Context>) -> Self {
        Self::new(Base::new(message, None, context))
    }

    pub fn into_val(self) -> Val {
        if self.form() == Form::Object {
            return Val::Message(self);
        }
        WellKnown::of(self).map_or_else(Val::Message, |known| Val::WellKnown(Rc::new(known)))
    }

    pub fn ty(&self) -> &MessageDescriptor {
        self.base.ty()
    }

    pub fn form(&self) -> Form {
        self.base.form
    }

    pub fn descriptor(&self, field: Field) -> &FieldDescriptor {
        self.base.descriptor(field)
    }

    /// Where the message was found, or made.
    pub fn path(&self) -> String {
        self.path_unless_root().unwrap_or_else(|| ".".to_owned())
    }

    fn path_unless_root(&self) -> Option<String> {
        let decoding = || self.base.context.decoding.as_ref().map(ToString::to_string);
        self.base.place.as_ref().map(Place::to_string).or_else(decoding)
    }

    pub fn place_of(&self, field: Field) -> Place {
        Place { holder: self.base.clone(), field, element: Element::Whole }
    }

    pub fn find(&self, name: &[u8]) -> Option<Field> {
        Field::find(self.ty(), name)
    }

    pub fn field(&self, name: &[u8]) -> ValR<Field> {
        self.find(name).ok_or_else(|| self.no_such_field(&String::from_utf8_lossy(name)))
    }

    #[cold]
    fn no_such_field(&self, name: &str) -> ValError {
        let advice = suggest::advice(name, self.ty().field_refs().iter().map(FieldExt::key));
        let path = self.path_unless_root().unwrap_or_default();
        ValError::str(format_args!("{path}.{name}: {} has no field {name}{advice}", self.ty().full_name()))
    }

    pub fn is_edited(&self) -> bool {
        self.edits.is_some()
    }

    pub fn edit_of(&self, field: Field) -> Option<&Val> {
        self.edits.as_ref()?.values.iter().find(|(edited, _)| *edited == field).map(|(_, value)| value)
    }

    pub fn edited_fields(&self) -> impl Iterator<Item = (Field, &Val)> {
        self.edits.iter().flat_map(|edits| &edits.values).map(|(field, value)| (*field, value))
    }

    fn edits_mut(&mut self) -> &mut Edits {
        Rc::make_mut(self.edits.get_or_insert_default())
    }

    pub fn has_deleted(&self, collection: Field) -> bool {
        self.edits.as_ref().is_some_and(|edits| edits.deleted.contains(&collection))
    }

    pub fn rebuilt_from(&self) -> Option<&Base> {
        self.edits.as_ref()?.rebuilt_from.as_deref()
    }

    pub fn note_rebuilt_from(&mut self, source: &Self) {
        if self.base.context.is_traced {
            let earlier = source.edits.as_ref().and_then(|edits| edits.rebuilt_from.as_ref());
            self.edits_mut().rebuilt_from = Some(earlier.unwrap_or(&source.base).clone());
        }
    }

    /// Records a value that is known to fit.
    pub fn put(&mut self, field: Field, value: Val) -> Val {
        let edits = &mut self.edits_mut().values;
        match edits.iter_mut().find(|(edited, _)| *edited == field) {
            Some((_, old)) => mem::replace(old, value),
            None => {
                edits.push((field, value));
                Val::Null
            }
        }
    }

    pub fn has(&self, field: Field) -> bool {
        let descriptor = self.descriptor(field);
        self.edit_of(field)
            .map_or_else(|| self.base.message.has_field(descriptor), |value| counts_as_set(descriptor, value))
    }

    pub fn get(&self, field: Field) -> Val {
        let place = || self.place_of(field);
        match self.edit_of(field) {
            Some(Val::Null) => place().absent(),
            Some(value) => value.clone(),
            None => place().read().unwrap_or_else(|| place().absent()),
        }
    }

    /// The fields that are set, by number.
    pub fn set_fields(&self) -> impl Iterator<Item = Field> + use<> {
        let declared = self.ty().field_refs();
        let mut fields = Vec::new();
        self.base.message.field_refs().for_each(|(stored, _)| {
            let at = declared.binary_search_by_key(&stored.number(), FieldDescriptor::number).ok();
            fields.extend(at.filter(|at| !stored.is_extension() || declared[*at] == *stored).map(Field));
        });
        if self.is_edited() {
            fields.extend(self.edited_fields().map(|(field, _)| field));
            fields.sort_unstable();
            fields.dedup();
            fields.retain(|field| self.has(*field));
        }
        fields.into_iter()
    }

    pub fn entries(self) -> impl Iterator<Item = (Bytes, Val)> {
        self.set_fields()
            .map(move |field| (Bytes::copy_from_slice(self.descriptor(field).key().as_bytes()), self.get(field)))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.edits.as_ref().map(Rc::as_ptr) == other.edits.as_ref().map(Rc::as_ptr) && self.base.is_same(&other.base)
    }

    /// Applies `change` to the value of `field`. `goes_deeper` says that it changes only a part of that value.
    pub fn update<'a>(
        &mut self,
        field: Field,
        goes_deeper: bool,
        change: impl FnOnce(&mut Val) -> ValX<'a, Outcome>,
    ) -> ValX<'a, Outcome> {
        // A string that was edited before is moved out, as is the message on the way to it, so that it can grow in place.
        let is_moved = match self.edit_of(field) {
            Some(Val::Str(_) | Val::Bytes(_)) => true,
            Some(Val::Message(_)) => goes_deeper,
            _ => false,
        };
        let old = if is_moved { Val::Null } else { self.get(field) };
        let mut value = if is_moved { self.put(field, Val::Null) } else { old.clone() };
        let outcome = change(&mut value)?;
        if is_moved || outcome == Outcome::Assigned {
            self.replace(field, &old, value)?;
        }
        Ok(outcome)
    }

    /// Checks `value` against the schema and assigns it.
    pub fn set(&mut self, field: Field, value: Val) -> ValR<()> {
        self.replace(field, &self.get(field), value)
    }

    fn replace(&mut self, field: Field, old: &Val, new: Val) -> ValR<()> {
        let descriptor = self.descriptor(field);
        let is_deleted = descriptor.is_repeated() && matches!(new, Val::Null | Val::Unset(_));
        let new = conform(&self.place_of(field), old, new)?;
        let is_set = counts_as_set(descriptor, &new);
        let is_as_before = is_set == self.has(field) && (!is_set || new.is_same(old));
        // What the schema cannot read under this number, such as a newer enum value, must go even then. So must
        // a zero that a text spells out.
        let is_traced = self.base.context.is_traced;
        let may_hide_more = is_traced && (!is_set || descriptor.holds(Kind::Enum))
            || self.base.message.unknown_fields().get(descriptor.number()).next().is_some();
        if is_as_before && !may_hide_more {
            return Ok(());
        }
        if is_traced {
            let deleted = &mut self.edits_mut().deleted;
            deleted.retain(|other| *other != field);
            deleted.extend(is_deleted.then_some(field));
        }
        if let Some(rival) = self.rival_of(field).filter(|_| is_set) {
            self.put(rival, Val::Null);
        }
        self.put(field, new);
        Ok(())
    }

    /// The other member of the oneof of `field` that is set.
    pub fn rival_of(&self, field: Field) -> Option<Field> {
        let oneof = Some(self.descriptor(field).containing_oneof()?);
        self.set_fields().find(|other| *other != field && self.descriptor(*other).containing_oneof() == oneof)
    }

    /// The message with its edits applied. A time is checked only here, since its two fields are set one by one.
    pub fn to_message(&self) -> ValR<DynamicMessage> {
        let message = self.with_edits()?;
        if self.is_edited()
            && self.is_time()
            && let Err(error) = json::to_string(&message)
        {
            return Err(ValError::str(format_args!("{}: {}", self.path(), error.message())));
        }
        Ok(message)
    }

    fn is_time(&self) -> bool {
        matches!(self.form(), Form::Timestamp | Form::Duration)
    }

    /// The time that a `Timestamp` or `Duration` holds, even if that is out of range.
    pub fn time(&self) -> Option<Time> {
        if self.is_time() { Time::of(self.form(), &self.with_edits().ok()?) } else { None }
    }

    fn with_edits(&self) -> ValR<DynamicMessage> {
        let Some(edits) = &self.edits else { return Ok(self.base.message.clone()) };
        let mut builder = self.base.message.to_builder();
        for (field, value) in &edits.values {
            let (place, field) = (self.place_of(*field), self.descriptor(*field));
            stack::deeper(|| match value {
                Val::List(list) => list.write(&mut builder),
                Val::Map(map) => map.write(&mut builder),
                Val::Null => builder.clear_field(field).map(drop).map_err(|error| place.error(error)),
                single => place.write(single, |value| builder.set_field(field, value).map(drop)),
            })?;
        }
        Ok(builder.build_partial())
    }
}

impl Place {
    /// Hands a checked single value to `store` in the form that reflection takes.
    pub fn write<E: std::fmt::Display>(&self, value: &Val, store: impl FnOnce(Value<'_>) -> Result<(), E>) -> ValR<()> {
        let stored = match value.as_node().map(Node::to_message).transpose()? {
            Some(message) if self.holds(Kind::Message) => store(Value::Message(&message)),
            // The edited payload of an `Any`.
            Some(message) => store(Value::Bytes(&message.to_bytes())),
            None => store(
                scalar::write(self.descriptor().single().kind(), value)
                    .ok_or_else(|| self.error("the value does not fit"))?,
            ),
        };
        stored.map_err(|error| self.error(error))
    }
}

/// Whether a field that is given this checked value is set.
fn counts_as_set(field: &FieldDescriptor, value: &Val) -> bool {
    match value {
        Val::Null => false,
        Val::List(_) | Val::Map(_) => value.len() > 0,
        _ if field.has_presence() || value.as_node().is_some() => true,
        Val::Str(content) | Val::Bytes(content) => !content.is_empty(),
        _ => scalar::write(field.kind(), value) != Some(field.default_value()),
    }
}
