//! A message as ordinary owned values.

use std::collections::BTreeMap;

use wiretree::reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tree {
    pub fields: BTreeMap<u32, Node>,
    pub unknown: Vec<(u32, Unknown)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    /// The value of an integer, bool or enum, or the bits of a float.
    Number(i128),
    Blob(Vec<u8>),
    Message(Tree),
    List(Vec<Node>),
    Map(BTreeMap<Node, Node>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    Varint(u64),
    Fixed64(u64),
    Delimited(Vec<u8>),
    Group(Vec<(u32, Unknown)>),
    Fixed32(u32),
}

pub fn field_of(ty: &MessageDescriptor, number: u32) -> Option<FieldDescriptor> {
    ty.field_by_number(number).or_else(|| ty.extension_by_number(number))
}

impl Node {
    /// What an absent key or value of a map entry stands for.
    pub fn zero(field: &FieldDescriptor) -> Self {
        match field.kind() {
            Kind::Message => Self::Message(Tree::default()),
            Kind::String | Kind::Bytes => Self::Blob(Vec::new()),
            _ => Self::Number(0),
        }
    }

    /// What the engine's reflection shows.
    pub fn of(value: Value<'_>) -> Self {
        match value {
            Value::Bool(value) => Self::Number(value.into()),
            Value::I32(value) | Value::Enum(value) => Self::Number(value.into()),
            Value::I64(value) => Self::Number(value.into()),
            Value::U32(value) => Self::Number(value.into()),
            Value::U64(value) => Self::Number(value.into()),
            Value::F32(value) => Self::Number(value.to_bits().into()),
            Value::F64(value) => Self::Number(value.to_bits().into()),
            Value::String(text) => Self::Blob(text.into()),
            Value::Bytes(bytes) => Self::Blob(bytes.into()),
            Value::Message(message) => Self::Message(Tree::of(message)),
            Value::List(list) => Self::List(list.iter().map(Self::of).collect()),
            Value::Map(map) => Self::Map(map.iter().map(|(key, value)| (Self::of(key), Self::of(value))).collect()),
            other => panic!("a value of a new kind: {other:?}"),
        }
    }

    fn is_unset(&self, field: &FieldDescriptor) -> bool {
        match self {
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => !field.has_presence() && *self == Self::zero(field),
        }
    }

    fn drop_zeros(&mut self, field: &FieldDescriptor) {
        match self {
            Self::Message(tree) => tree.drop_zeros(&field.message_type().unwrap()),
            Self::List(items) => items.iter_mut().for_each(|item| item.drop_zeros(field)),
            Self::Map(map) => map.values_mut().for_each(|value| value.drop_zeros(&field.map_value().unwrap())),
            _ => {}
        }
    }

    fn is_initialized(&self, field: &FieldDescriptor) -> bool {
        match self {
            Self::Message(tree) => tree.is_initialized(&field.message_type().unwrap()),
            Self::List(items) => items.iter().all(|item| item.is_initialized(field)),
            Self::Map(map) => map.values().all(|value| value.is_initialized(&field.map_value().unwrap())),
            _ => true,
        }
    }
}

impl Tree {
    /// What the engine's reflection shows.
    pub fn of(message: &DynamicMessage) -> Self {
        Self {
            fields: message
                .fields()
                .map(|(field, _)| (field.number(), Node::of(message.field_exact(&field))))
                .collect(),
            unknown: crate::parser::unknown_fields(message.unknown_fields().as_bytes()),
        }
    }

    /// Sets a singular field, or replaces a list or map.
    pub fn set(&mut self, field: &FieldDescriptor, node: Node) {
        let is_unset = node.is_unset(field);
        self.store(field, node);
        if is_unset {
            self.fields.remove(&field.number());
        }
    }

    /// Like [`Self::set`], also for a value that does not count as set.
    pub fn store(&mut self, field: &FieldDescriptor, node: Node) {
        for sibling in field.containing_oneof().iter().flat_map(|oneof| oneof.fields()) {
            self.fields.remove(&sibling.number());
        }
        self.fields.insert(field.number(), node);
    }

    /// Removes the values that do not count as set, at any depth.
    pub fn drop_zeros(&mut self, ty: &MessageDescriptor) {
        self.fields.retain(|number, node| {
            let field = field_of(ty, *number).unwrap();
            node.drop_zeros(&field);
            !node.is_unset(&field)
        });
    }

    /// Drops the unknown entries that are values of `field`.
    pub fn drop_unknown(&mut self, field: &FieldDescriptor) {
        let is_set = field.containing_type().is_message_set();
        self.unknown.retain(|entry| {
            let type_id =
                |part: &(u32, Unknown)| if let (2, Unknown::Varint(id)) = part { Some(*id as u32) } else { None };
            field.number()
                != match entry {
                    (1, Unknown::Group(parts)) if is_set => parts.iter().find_map(type_id).unwrap_or(1),
                    (number, _) => *number,
                }
        });
    }

    /// Drops the unknown entries that would override a value of `field`.
    pub fn drop_unknown_rivals(&mut self, field: &FieldDescriptor) {
        self.drop_unknown(field);
        field.containing_oneof().iter().flat_map(|oneof| oneof.fields()).for_each(|member| self.drop_unknown(&member));
    }

    pub fn drop_unknown_entries(&mut self, map: &FieldDescriptor, key: &Node) {
        self.unknown.retain(|(number, entry)| {
            *number != map.number() || crate::parser::key_of(map, entry).as_ref() != Some(key)
        });
    }

    pub fn drop_unknown_overridden_by(&mut self, ty: &MessageDescriptor, later: &Self) {
        for (number, node) in &later.fields {
            let field = field_of(ty, *number).unwrap();
            match node {
                Node::List(_) => {}
                Node::Map(entries) => entries.keys().for_each(|key| self.drop_unknown_entries(&field, key)),
                _ => self.drop_unknown_rivals(&field),
            }
            if let (Some(Node::Message(ours)), Node::Message(theirs)) = (self.fields.get_mut(number), node) {
                ours.drop_unknown_overridden_by(&field.message_type().unwrap(), theirs);
            }
        }
    }

    pub fn list_mut(&mut self, number: u32) -> &mut Vec<Node> {
        match self.fields.entry(number).or_insert(Node::List(Vec::new())) {
            Node::List(items) => items,
            other => panic!("not a list: {other:?}"),
        }
    }

    pub fn map_mut(&mut self, number: u32) -> &mut BTreeMap<Node, Node> {
        match self.fields.entry(number).or_insert(Node::Map(BTreeMap::new())) {
            Node::Map(entries) => entries,
            other => panic!("not a map: {other:?}"),
        }
    }

    /// The message in a singular field, which is set if it was not.
    pub fn child_mut(&mut self, field: &FieldDescriptor) -> &mut Self {
        if !self.fields.contains_key(&field.number()) {
            self.set(field, Node::Message(Self::default()));
        }
        match self.fields.get_mut(&field.number()) {
            Some(Node::Message(child)) => child,
            other => panic!("not a message: {other:?}"),
        }
    }

    pub fn is_initialized(&self, ty: &MessageDescriptor) -> bool {
        ty.fields().all(|field| !field.is_required() || self.fields.contains_key(&field.number()))
            && self.fields.iter().all(|(number, node)| node.is_initialized(&field_of(ty, *number).unwrap()))
    }
}
