//! Following a path through a message without making a value for each step.
//!
//! Those values remember their place, for errors and edits, and so each takes an allocation. A path like
//! `.features.feature.age.int64_list.value[0]` needs none of them. At anything unusual, a cursor gives `None`, and the
//! caller takes the path with [`Val::get_path`].

use bytes::Bytes;
use wiretree::json::Form;
use wiretree::reflect::{FieldDescriptor, Kind, Value};

use super::field::FieldExt;
use super::place::COPIED;
use super::scalar;
use crate::value::{Number, Val};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// In place of something that is missing this is a default, so that the names below are still checked.
    value: Value<'a>,
    /// The field that holds the value, unless the path has yet to leave its first message.
    field: Option<&'a FieldDescriptor>,
    is_missing: bool,
    /// How many more steps certainly stay within the limit of depth.
    steps_left: usize,
}

impl<'a> Cursor<'a> {
    pub fn at(start: &'a Val) -> Option<Self> {
        let (base, value, field) = match start {
            Val::Message(node) if !node.is_edited() => (&node.base, Value::Message(&node.base.message), None),
            Val::Map(map) if !map.is_edited() => (&map.place.holder, map.place.stored(), Some(map.place.descriptor())),
            _ => return None,
        };
        Some(Self {
            value,
            field,
            is_missing: false,
            steps_left: base.context.host.max_depth.checked_sub(base.depth + 1)?,
        })
    }

    pub fn follow(mut self, steps: &[Val]) -> Option<Self> {
        self.steps_left = self.steps_left.checked_sub(steps.len())?;
        steps.iter().try_for_each(|step| self.step(step))?;
        Some(self)
    }

    pub fn is_container(&self) -> bool {
        matches!(self.value, Value::Message(_) | Value::List(_) | Value::Map(_))
    }

    /// The value, if it is one that needs no place.
    pub fn single(&self) -> Option<Val> {
        match self.value {
            _ if self.is_container() => None,
            _ if self.is_missing => Some(Val::Null),
            value if scalar::content(value).len() > COPIED => None,
            value => Some(scalar::read(self.field?, value, Bytes::copy_from_slice)),
        }
    }

    pub fn is_true(&self) -> Option<bool> {
        match self.value {
            _ if self.is_missing => Some(false),
            Value::Message(message) => (Form::of_type(message.descriptor_ref()) == Form::Object).then_some(true),
            value => Some(value.as_bool().unwrap_or(true)),
        }
    }

    fn step(&mut self, step: &Val) -> Option<()> {
        let (found, field) = match (self.value, step) {
            (Value::Message(message), Val::Str(name)) => {
                let ty = message.descriptor_ref();
                let field = &ty.field_refs()[ty.field_position(name).filter(|_| Form::of_type(ty) == Form::Object)?];
                self.field = Some(field);
                match message.field_if_set(field) {
                    None if field.declares_default() => return None,
                    None if !field.has_presence() => (Some(field.default_value()), field),
                    found => (found, field),
                }
            }
            (Value::Map(map), Val::Str(key)) => {
                let [_, value] = self.field?.map_field_refs().filter(|[key, _]| key.kind() == Kind::String)?;
                (map.get(Value::Bytes(key)), value)
            }
            (Value::List(list), Val::Num(Number::Int(index))) => {
                // An edit must note that a list of enums was read.
                let field = self.field.filter(|field| field.kind() != Kind::Enum)?;
                match list.get(usize::try_from(*index).ok()?) {
                    None if field.kind() == Kind::Message => return None,
                    None => {
                        // Any single value will do, since nothing lies below one.
                        (self.value, self.is_missing) = (Value::Bool(false), true);
                        return Some(());
                    }
                    found => (found, field),
                }
            }
            _ => return None,
        };
        self.is_missing |= found.is_none();
        self.value = found.unwrap_or_else(|| field.default_value());
        Some(())
    }
}
