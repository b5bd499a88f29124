//! What filters need to know about a field.
//!
//! Descriptors share one reference count, over which threads would fight at every step of a path. So values name a field
//! by its position, and borrow its descriptor when they need it.

use std::borrow::Cow;

use bytes::Bytes;
use wiretree::reflect::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor};

use crate::suggest;

/// A field or extension of a message, by its position in [`MessageDescriptor::field_refs`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field(pub usize);

impl Field {
    pub const FIRST: Self = Self(0);

    /// The field with this key or JSON name. An extension is also found without its brackets.
    pub fn find(ty: &MessageDescriptor, name: &[u8]) -> Option<Self> {
        ty.field_position(name).or_else(|| ty.field_refs().iter().position(|field| field.is_called(name))).map(Self)
    }
}

/// A field as filters see it.
pub trait FieldExt {
    /// Its name in the schema; `[full.name]` for an extension.
    fn key(&self) -> Cow<'_, str>;

    /// Whether a filter's `.name` means this field.
    fn is_called(&self, name: &[u8]) -> bool;

    /// What describes a single value: the field itself or, for a map, the value field of its entries.
    fn single(&self) -> &FieldDescriptor;

    fn holds(&self, kind: Kind) -> bool {
        self.single().kind() == kind
    }

    fn declares_default(&self) -> bool;
}

impl FieldExt for FieldDescriptor {
    fn key(&self) -> Cow<'_, str> {
        if self.is_extension() { format!("[{}]", self.full_name()).into() } else { self.name().into() }
    }

    fn is_called(&self, name: &[u8]) -> bool {
        if !self.is_extension() {
            return self.json_name().as_bytes() == name || self.name().as_bytes() == name;
        }
        let ([b'[', bare @ .., b']'] | [b'(', bare @ .., b')'] | bare) = name;
        self.full_name().as_bytes() == bare
    }

    fn single(&self) -> &FieldDescriptor {
        self.map_field_refs().map_or(self, |[_, value]| value)
    }

    fn declares_default(&self) -> bool {
        self.proto().has_default_value()
    }
}

/// A named value of an enum field. It outlives its message, so it owns its descriptor.
pub struct EnumValue {
    pub name: Bytes,
    pub number: i32,
    pub field: FieldDescriptor,
}

impl EnumValue {
    /// Of several names for one number, the first counts.
    pub fn of(field: &FieldDescriptor, number: i32) -> Option<Self> {
        let name = Bytes::copy_from_slice(field.single().enum_name(number)?.as_bytes());
        Some(Self { name, number, field: field.clone() })
    }

    pub fn ty(&self) -> EnumDescriptor {
        self.field.single().enum_type().expect("the field has named the value")
    }

    /// The number of the value of this name in the same enum.
    pub fn number_of(&self, name: &[u8]) -> Option<i32> {
        self.field.single().enum_number(str::from_utf8(name).ok()?)
    }

    /// The complaint about a `name` that `ty` lacks.
    pub fn not_found(ty: &EnumDescriptor, name: &[u8]) -> String {
        let name = String::from_utf8_lossy(name);
        let advice = suggest::advice(&name, ty.values().map(|known| known.name().to_owned()));
        format!("{} has no value {name}{advice}", ty.full_name())
    }
}
