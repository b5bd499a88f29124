//! What filters need to know about a message type, worked out once for each thread.
//!
//! Descriptors share one reference count, over which threads would fight at every step of a path. A shape is made on
//! first use and kept until the program ends, so values refer to it for free.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Deref;

use bytes::Bytes;
use wiretree::json::Form;
use wiretree::reflect::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor};

use crate::suggest;

pub struct Shape {
    pub ty: MessageDescriptor,
    /// With extensions, by number.
    pub fields: Vec<Field>,
    pub form: Form,
}

pub struct Field {
    descriptor: FieldDescriptor,
    /// Its name in the schema; `[full.name]` for an extension.
    pub key: Bytes,
    /// The kind of a map's keys.
    pub key_kind: Option<Kind>,
    /// The kind of a single value: for a map, of its values.
    pub value_kind: Kind,
    pub value_enum: Option<EnumDescriptor>,
    pub declares_default: bool,
    enum_values: OnceCell<Vec<EnumValue>>,
    value_shape: OnceCell<Option<&'static Shape>>,
}

/// A named value of an enum field.
pub struct EnumValue {
    pub name: Bytes,
    pub number: i32,
    pub ty: EnumDescriptor,
    pub field: &'static Field,
}

impl EnumValue {
    /// The number of the value of this name in the same enum.
    pub fn number_of(&self, name: &[u8]) -> Option<i32> {
        Some(self.ty.value_by_name(str::from_utf8(name).ok()?)?.number())
    }

    /// The complaint about a `name` that `ty` lacks.
    pub fn not_found(ty: &EnumDescriptor, name: &[u8]) -> String {
        let name = String::from_utf8_lossy(name);
        let advice = suggest::advice(&name, ty.values().map(|known| known.name().to_owned()));
        format!("{} has no value {name}{advice}", ty.full_name())
    }
}

/// Text that lives as long as a shape, and is cloned without a reference count.
fn lasting(text: String) -> Bytes {
    Bytes::from_static(text.leak().as_bytes())
}

impl Shape {
    pub fn of(ty: &MessageDescriptor) -> &'static Self {
        thread_local!(static SHAPES: RefCell<HashMap<MessageDescriptor, &'static Shape>> = RefCell::default());
        SHAPES.with_borrow_mut(|shapes| {
            *shapes.entry(ty.clone()).or_insert_with(|| {
                let mut fields: Vec<_> = ty.fields().chain(ty.extensions()).map(Field::new).collect();
                fields.sort_by_key(|field| field.number());
                Box::leak(Box::new(Self { ty: ty.clone(), fields, form: Form::of_type(ty) }))
            })
        })
    }

    /// The field with this key or JSON name. An extension is also found without its brackets.
    pub fn find(&self, name: &[u8]) -> Option<&Field> {
        let fields = || self.fields.iter();
        fields().find(|field| field.key == name).or_else(|| fields().find(|field| field.has_other_name(name)))
    }
}

impl Field {
    fn new(descriptor: FieldDescriptor) -> Self {
        let value = descriptor.map_value().unwrap_or_else(|| descriptor.clone());
        let key = if descriptor.is_extension() {
            format!("[{}]", descriptor.full_name())
        } else {
            descriptor.name().to_owned()
        };
        Self {
            key: lasting(key),
            key_kind: descriptor.map_key().map(|key| key.kind()),
            value_kind: value.kind(),
            value_enum: value.enum_type(),
            declares_default: descriptor.proto().has_default_value(),
            enum_values: OnceCell::new(),
            value_shape: OnceCell::new(),
            descriptor,
        }
    }

    /// Whether a filter's `.name` means this field.
    pub fn is_called(&self, name: &[u8]) -> bool {
        self.key == name || self.has_other_name(name)
    }

    fn has_other_name(&self, name: &[u8]) -> bool {
        str::from_utf8(name).is_ok_and(|name| match self.is_extension() {
            true => self.full_name() == name.trim_matches(['(', ')']),
            false => self.json_name() == name,
        })
    }

    /// Of several names for one number, the first counts.
    pub fn enum_value(&'static self, number: i32) -> Option<&'static EnumValue> {
        let ty = self.value_enum.as_ref()?;
        let values = self.enum_values.get_or_init(|| {
            let value =
                |name: &str, number| EnumValue { name: lasting(name.to_owned()), number, ty: ty.clone(), field: self };
            let mut values: Vec<_> = ty.values().map(|known| value(known.name(), known.number())).collect();
            values.sort_by_key(|value| value.number);
            values.dedup_by_key(|value| value.number);
            values
        });
        values.binary_search_by_key(&number, |value| value.number).ok().map(|at| &values[at])
    }

    /// The shape of a single value, if that is a message.
    pub fn value_shape(&self) -> Option<&'static Shape> {
        let ty = || self.map_value().unwrap_or_else(|| self.descriptor.clone()).message_type();
        *self.value_shape.get_or_init(|| ty().map(|ty| Shape::of(&ty)))
    }
}

impl Deref for Field {
    type Target = FieldDescriptor;

    fn deref(&self) -> &FieldDescriptor {
        &self.descriptor
    }
}
