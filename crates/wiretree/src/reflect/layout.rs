//! From descriptors to the specs of tables, for the generator and for pools alike.

use std::collections::HashMap;

use super::{
    DescriptorPool, FieldDescriptor, Kind, MessageDescriptor,
    defs::{Defs, FieldDef, Id},
};
use crate::engine::{ExtensionSpec, FieldSpec, Link, MessageSpec, Style, Type};

/// The specs of one schema, made of some of a pool's declarations.
pub(super) struct Specs<'a> {
    defs: &'a Defs,
    /// The messages that get a table.
    pub locals: Vec<Id>,
    /// The messages that are referred to and have their table elsewhere.
    pub externs: Vec<Id>,
    /// The extensions of externs.
    pub extensions: Vec<ExtensionSpec<'a>>,
    /// Which field of the pool each of `extensions` is.
    pub extension_ids: Vec<Id>,
    /// The fields of each of `locals`.
    fields: Vec<Vec<FieldSpec<'a>>>,
    links: Vec<Option<Link>>,
}

impl<'a> Specs<'a> {
    pub fn new(defs: &'a Defs, has_message: impl Fn(Id) -> bool, has_extension: impl Fn(Id) -> bool) -> Self {
        let locals: Vec<Id> = (0..defs.messages.len()).filter(|&id| has_message(id)).collect();
        let mut links = vec![None; defs.messages.len()];
        for (index, &id) in (0..).zip(&locals) {
            links[id] = Some(Link::Local(index));
        }
        let (externs, extensions, extension_ids, fields) = Default::default();
        let mut specs = Self { defs, locals, externs, extensions, extension_ids, fields, links };
        for (id, message) in defs.messages.iter().enumerate() {
            let is_local = matches!(specs.links[id], Some(Link::Local(_)));
            let is_included =
                |&field: &Id| if defs.fields[field].is_extension { has_extension(field) } else { is_local };
            let included = message.by_number.iter().copied().filter(is_included);
            if is_local {
                let fields = included.map(|field| specs.field_spec(field)).collect();
                specs.fields.push(fields);
                continue;
            }
            for extension in included {
                let (Link::Extern(extendee) | Link::Local(extendee)) = specs.link(id);
                let field = specs.field_spec(extension);
                specs.extensions.push(ExtensionSpec(extendee, field));
                specs.extension_ids.push(extension);
            }
        }
        specs
    }

    pub fn messages(&self) -> Vec<MessageSpec<'_>> {
        let messages = self.locals.iter().map(|&id| &self.defs.messages[id]);
        let specs = messages.zip(&self.fields).map(|(message, fields)| {
            let style = if message.is_map_entry {
                Style::MapEntry
            } else if message.is_message_set {
                Style::MessageSet
            } else if message.extension_ranges.is_empty() {
                Style::Plain
            } else {
                Style::Extendable
            };
            MessageSpec { name: &message.full_name, style, fields }
        });
        specs.collect()
    }

    fn link(&mut self, message: Id) -> Link {
        *self.links[message].get_or_insert_with(|| {
            self.externs.push(message);
            Link::Extern(self.externs.len() as u32 - 1)
        })
    }

    fn field_spec(&mut self, id: Id) -> FieldSpec<'a> {
        let field = &self.defs.fields[id];
        FieldSpec(field.number, field.path_name(), field.label, self.type_of(field))
    }

    fn type_of(&mut self, field: &FieldDef) -> Type<'a> {
        let defs = self.defs;
        match field.kind {
            Kind::Double => Type::Double,
            Kind::Float => Type::Float,
            Kind::Int32 => Type::Int32,
            Kind::Int64 => Type::Int64,
            Kind::Uint32 => Type::Uint32,
            Kind::Uint64 => Type::Uint64,
            Kind::Sint32 => Type::Sint32,
            Kind::Sint64 => Type::Sint64,
            Kind::Fixed32 => Type::Fixed32,
            Kind::Fixed64 => Type::Fixed64,
            Kind::Sfixed32 => Type::Sfixed32,
            Kind::Sfixed64 => Type::Sfixed64,
            Kind::Bool => Type::Bool,
            Kind::String if field.verifies_utf8 => Type::String,
            Kind::String => Type::LaxString,
            Kind::Bytes => Type::Bytes,
            Kind::Enum if defs.enums[field.named_type].is_closed => {
                Type::ClosedEnum(&defs.enums[field.named_type].numbers)
            }
            Kind::Enum => Type::OpenEnum,
            Kind::Message if field.is_group => Type::Group(self.link(field.named_type)),
            Kind::Message => Type::Message(self.link(field.named_type)),
        }
    }
}

/// The tables of one run of the generator.
pub struct Layout<'a> {
    pool: &'a DescriptorPool,
    specs: Specs<'a>,
    extension_indexes: HashMap<Id, usize>,
}

impl<'a> Layout<'a> {
    /// `is_local` gets the file name and full name of each message and extension, and says whether the run generates it.
    pub fn new(pool: &'a DescriptorPool, is_local: impl Fn(&str, &str) -> bool) -> Self {
        let defs = pool.defs();
        let is_local = |file: Id, full_name| is_local(defs.files[file].proto.name(), full_name);
        let specs = Specs::new(
            defs,
            |id| is_local(defs.messages[id].scope.file, &defs.messages[id].full_name),
            |id| is_local(defs.fields[id].scope.file, &defs.fields[id].full_name),
        );
        let extension_indexes = specs.extension_ids.iter().copied().zip(0..).collect();
        Self { pool, specs, extension_indexes }
    }

    /// The specs of the local messages.
    pub fn messages(&self) -> Vec<MessageSpec<'_>> {
        self.specs.messages()
    }

    /// The messages that [`Link::Extern`] counts.
    pub fn externs(&self) -> Vec<MessageDescriptor> {
        self.specs.externs.iter().map(|&id| self.pool.describe(id)).collect()
    }

    /// The local extensions of externs.
    pub fn extensions(&self) -> &[ExtensionSpec<'a>] {
        &self.specs.extensions
    }

    /// The position of a local message in [`messages`](Self::messages).
    pub fn message_index(&self, message: &MessageDescriptor) -> Option<usize> {
        self.specs.locals.binary_search(&message.id).ok()
    }

    /// The position of a field or extension in the spec of a local message.
    pub fn field_index(&self, field: &FieldDescriptor) -> Option<usize> {
        let field = field.def();
        let fields = &self.specs.fields[self.specs.locals.binary_search(&field.containing_type).ok()?];
        let index = fields.binary_search_by_key(&field.number, |spec| spec.0).ok()?;
        (fields[index].1 == field.path_name()).then_some(index)
    }

    /// The position of an extension in [`extensions`](Self::extensions).
    pub fn extension_index(&self, extension: &FieldDescriptor) -> Option<usize> {
        self.extension_indexes.get(&extension.id).copied()
    }
}
