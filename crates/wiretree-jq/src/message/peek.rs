//! Reading a single value at the end of a path, without making a value for each step on the way.
//!
//! Those values remember their place, for errors and edits, and so each takes an allocation. A path like
//! `.features.feature.age.int64_list.value[0]` needs none of them. Whatever is unusual is left to [`Val::get`].

use bytes::Bytes;
use wiretree::json::Form;
use wiretree::reflect::{FieldDescriptor, Kind, Value};

use super::field::FieldExt;
use super::place::COPIED;
use super::scalar;
use crate::value::{Number, Val};

/// Where a path has got to.
struct Cursor<'a> {
    /// Below something that is missing this is a default, so that names are still checked.
    value: Value<'a>,
    /// The field that holds the value, unless the path has yet to leave its first message.
    field: Option<&'a FieldDescriptor>,
    is_missing: bool,
}

impl Val {
    /// What [`Self::get`] would make of all the steps, if that is a single value and easily told.
    pub fn peek(&self, steps: &[Self]) -> Option<Self> {
        let (base, value, field) = match self {
            Self::Message(node) if !node.is_edited() => (&node.base, Value::Message(&node.base.message), None),
            Self::Map(map) if !map.is_edited() => (&map.place.holder, map.place.stored(), Some(map.place.descriptor())),
            _ => return None,
        };
        let mut cursor = Cursor { value, field, is_missing: false };
        for step in steps {
            cursor.follow(step)?;
        }
        match cursor.value {
            Value::Message(_) | Value::List(_) | Value::Map(_) => None,
            _ if cursor.is_missing => (base.depth + steps.len() < base.context.host.max_depth).then_some(Self::Null),
            value if scalar::content(value).len() > COPIED => None,
            value => Some(scalar::read(cursor.field?, value, Bytes::copy_from_slice)),
        }
    }
}

impl Cursor<'_> {
    fn follow(&mut self, step: &Val) -> Option<()> {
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
