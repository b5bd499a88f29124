//! From descriptors to the specs of tables, for the generator and for pools alike.

use std::collections::HashMap;

use super::{
    DescriptorPool, FieldDescriptor, Kind, MessageDescriptor,
    defs::{Defs, FieldDef, Id},
};
use crate::engine::{ExtensionSpec, FieldSpec, GeneratedMessage, Link, MessageSpec, Style, Type};

/// The specs of one schema, made of some of a pool's declarations.
pub(super) struct Specs<'a> {
    defs: &'a Defs,
    /// The messages that get a table.
    locals: Vec<Id>,
    /// The extensions of the other messages.
    pub extensions: Vec<ExtensionSpec<'a>>,
    /// The fields of each of `locals`.
    fields: Vec<Vec<FieldSpec<'a>>>,
    /// Where the table of each message is.
    links: Vec<Link>,
}

impl<'a> Specs<'a> {
    /// The messages in `generated` have a table already, and all others get one.
    pub fn new(
        defs: &'a Defs,
        generated: &HashMap<Id, &'static GeneratedMessage>,
        has_extension: impl Fn(Id) -> bool,
    ) -> Self {
        let mut locals = Vec::new();
        let links = (0..defs.messages.len()).map(|id| match generated.get(&id) {
            Some(message) => Link::Static(message),
            None => {
                locals.push(id);
                Link::Local(locals.len() as u32 - 1)
            }
        });
        let links = links.collect();
        let mut specs = Self { defs, locals, extensions: Vec::new(), fields: Vec::new(), links };
        for (id, message) in defs.messages.iter().enumerate() {
            let extendee = generated.get(&id);
            let is_included =
                |&field: &Id| if defs.fields[field].is_extension { has_extension(field) } else { extendee.is_none() };
            let included = message.by_number.iter().copied().filter(is_included);
            let fields: Vec<_> = included.map(|field| specs.field_spec(field)).collect();
            match extendee {
                Some(extendee) => specs.extensions.extend(fields.into_iter().map(|spec| ExtensionSpec(extendee, spec))),
                None => specs.fields.push(fields),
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

    fn field_spec(&self, id: Id) -> FieldSpec<'a> {
        let field = &self.defs.fields[id];
        FieldSpec(field.number, field.path_name(), field.label, self.type_of(field))
    }

    fn type_of(&self, field: &FieldDef) -> Type<'a> {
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
            Kind::Message if field.is_group => Type::Group(self.links[field.named_type]),
            Kind::Message => Type::Message(self.links[field.named_type]),
        }
    }
}

/// The specs that one run of the generator writes.
pub struct Layout<'a> {
    pool: &'a DescriptorPool,
    /// Has every message of the pool, so a [`Link::Local`] is an id, but only the run's own extensions.
    specs: Specs<'a>,
    /// The messages that the run generates.
    locals: Vec<Id>,
    /// Its extensions of other messages.
    foreign: Vec<Id>,
}

impl<'a> Layout<'a> {
    /// `is_local` gets the file name and full name of each message and extension, and says whether the run generates it.
    pub fn new(pool: &'a DescriptorPool, is_local: impl Fn(&str, &str) -> bool) -> Self {
        let defs = pool.defs();
        let is_local = |file: Id, full_name| is_local(defs.files[file].proto.name(), full_name);
        let has_extension = |id: Id| is_local(defs.fields[id].scope.file, &defs.fields[id].full_name);
        let (locals, externs): (Vec<Id>, Vec<Id>) = (0..defs.messages.len())
            .partition(|&id| is_local(defs.messages[id].scope.file, &defs.messages[id].full_name));
        let extern_fields = externs.iter().flat_map(|&id| defs.messages[id].by_number.iter().copied());
        let mut foreign: Vec<_> =
            extern_fields.filter(|&id| defs.fields[id].is_extension && has_extension(id)).collect();
        foreign.sort_unstable();
        Self { pool, specs: Specs::new(defs, &HashMap::new(), has_extension), locals, foreign }
    }

    /// The specs of the local messages.
    pub fn messages(&self) -> Vec<MessageSpec<'_>> {
        let all = self.specs.messages();
        self.locals.iter().map(|&id| all[id]).collect()
    }

    /// The local extensions of other messages, each after the message that it extends.
    pub fn extensions(&self) -> Vec<(MessageDescriptor, FieldSpec<'a>)> {
        let extendee = |id: Id| self.pool.describe(self.specs.defs.fields[id].containing_type);
        self.foreign.iter().map(|&id| (extendee(id), self.specs.field_spec(id))).collect()
    }

    /// The message type of a field in these specs.
    pub fn message_type(&self, field: &FieldSpec<'_>) -> Option<MessageDescriptor> {
        let Link::Local(id) = field.3.link()? else { return None };
        Some(self.pool.describe(id as Id))
    }

    /// The position of a local message in [`messages`](Self::messages).
    pub fn message_index(&self, message: &MessageDescriptor) -> Option<usize> {
        self.locals.binary_search(&message.id).ok()
    }

    /// The position of a field or extension in the spec of a local message.
    pub fn field_index(&self, field: &FieldDescriptor) -> Option<usize> {
        let field = field.def();
        self.locals.binary_search(&field.containing_type).ok()?;
        let fields = &self.specs.fields[field.containing_type];
        let index = fields.binary_search_by_key(&field.number, |spec| spec.0).ok()?;
        (fields[index].1 == field.path_name()).then_some(index)
    }

    /// The position of an extension in [`extensions`](Self::extensions).
    pub fn extension_index(&self, extension: &FieldDescriptor) -> Option<usize> {
        self.foreign.binary_search(&extension.id).ok()
    }
}
