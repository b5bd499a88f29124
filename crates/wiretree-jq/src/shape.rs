//! What filters need to know about a message type, worked out once for each thread.
//!
//! Descriptors share one reference count, over which threads would fight at every step of a path. A shape is made on
//! first use and kept until the program ends, so values refer to it for free.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Deref;

use bytes::Bytes;
use wiretree::reflect::{EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor};

pub struct Shape {
    pub ty: MessageDescriptor,
    /// With extensions, by number.
    pub fields: Vec<Field>,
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
    value_shape: OnceCell<Option<&'static Shape>>,
}

impl Shape {
    pub fn of(ty: &MessageDescriptor) -> &'static Self {
        thread_local!(static SHAPES: RefCell<HashMap<MessageDescriptor, &'static Shape>> = RefCell::default());
        SHAPES.with_borrow_mut(|shapes| {
            *shapes.entry(ty.clone()).or_insert_with(|| {
                let mut fields: Vec<_> = ty.fields().chain(ty.extensions()).map(Field::new).collect();
                fields.sort_by_key(|field| field.number());
                Box::leak(Box::new(Self { ty: ty.clone(), fields }))
            })
        })
    }

    /// The field with this key or JSON name. An extension is also found without its brackets.
    pub fn find(&self, name: &[u8]) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == name).or_else(|| {
            let name = str::from_utf8(name).ok()?;
            self.fields.iter().find(|field| match field.is_extension() {
                true => field.full_name() == name.trim_matches(['(', ')']),
                false => field.json_name() == name,
            })
        })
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
            key: key.into(),
            key_kind: descriptor.map_key().map(|key| key.kind()),
            value_kind: value.kind(),
            value_enum: value.enum_type(),
            value_shape: OnceCell::new(),
            descriptor,
        }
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
