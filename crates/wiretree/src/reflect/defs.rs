//! What a pool knows about its declarations: flat lists that refer to each other by position.
//!
//! The children of one declaration stand side by side, so a range names them.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{OnceLock, Weak},
};

use super::{FieldDescriptor, Kind, Value, lent::Lent};
use crate::{
    ExtensionRegistry,
    descriptor::{
        DescriptorProto, Edition, EnumDescriptorProto, EnumValueDescriptorProto, FieldDescriptorProto,
        FileDescriptorProto, MethodDescriptorProto, OneofDescriptorProto, ServiceDescriptorProto,
    },
    engine::{FieldKey, Label, Run, Schema, TableLink},
};

/// A position in one of the lists of [`Defs`].
pub(crate) type Id = usize;

#[derive(Default)]
pub(crate) struct Defs {
    /// The schema that these are attached to.
    pub owner: Weak<Schema>,
    /// In the pool of generated code, a reference to itself that shows that it lives for ever.
    pub immortal: OnceLock<&'static Defs>,
    /// Imports come before the files that import them.
    pub files: Vec<FileDef>,
    pub messages: Vec<MessageDef>,
    /// Fields and extensions.
    pub fields: Vec<FieldDef>,
    pub oneofs: Vec<OneofDef>,
    pub enums: Vec<EnumDef>,
    pub values: Vec<ValueDef>,
    pub services: Vec<ServiceDef>,
    pub methods: Vec<MethodDef>,
    /// Which of `fields` are extensions.
    pub extensions: Vec<Id>,
    pub files_by_name: HashMap<Box<str>, Id>,
    pub symbols: HashMap<Box<str>, Symbol>,
    /// For generated code, the extensions that are not in the tables of the messages they extend.
    pub foreign_extensions: Option<ExtensionRegistry>,
    /// For generated code, the other runs of the generator that its types reach, nearest first.
    pub reached: Vec<&'static Run>,
    /// Which of `fields` are redacted, once that has been asked.
    pub redacted_fields: OnceLock<Vec<Id>>,
}

/// What a full name stands for.
#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    Message(Id),
    Enum(Id),
    Extension(Id),
    Service(Id),
}

/// Where a declaration stands: in a file, and perhaps inside one of its messages.
#[derive(Clone, Copy)]
pub(crate) struct Enclosure {
    pub file: Id,
    pub message: Option<Id>,
}

/// The declarations that both files and messages hold.
#[derive(Default)]
pub(crate) struct Members {
    pub messages: Range<Id>,
    pub enums: Range<Id>,
    pub extensions: Range<Id>,
}

pub(crate) struct FileDef {
    pub proto: FileDescriptorProto,
    pub edition: Edition,
    pub dependencies: Vec<Id>,
    pub members: Members,
    pub services: Range<Id>,
    /// Positions in the source info, ordered by path.
    pub locations: OnceLock<Vec<usize>>,
}

pub(crate) struct MessageDef {
    pub proto: DescriptorProto,
    pub full_name: Box<str>,
    pub scope: Enclosure,
    pub members: Members,
    pub fields: Range<Id>,
    pub oneofs: Range<Id>,
    /// Ascending and disjoint.
    pub extension_ranges: Vec<Range<u32>>,
    pub is_map_entry: bool,
    pub is_message_set: bool,
    pub by_name: NameIndex,
    pub by_json_name: NameIndex,
    /// Its fields and the extensions that hold one of its numbers.
    pub by_number: Vec<Id>,
    /// The descriptors of those, once they have been asked for.
    pub lent_fields: OnceLock<Lent<FieldDescriptor>>,
    /// Set when the pool is complete. The table is immortal or belongs to [`Defs::owner`].
    pub table: Option<TableLink>,
    #[cfg(feature = "json")]
    pub json: OnceLock<crate::json::NameTable>,
}

pub(crate) struct FieldDef {
    pub proto: FieldDescriptorProto,
    pub full_name: Box<str>,
    pub json_name: Box<str>,
    /// An extension's full name in parentheses.
    pub parenthesized_name: Option<Box<str>>,
    pub scope: Enclosure,
    /// The message that holds the value: for an extension, the one it extends.
    pub containing_type: Id,
    pub number: u32,
    pub kind: Kind,
    /// The message or enum, if `kind` is one of those.
    pub named_type: Id,
    pub label: Label,
    pub is_extension: bool,
    pub is_group: bool,
    pub verifies_utf8: bool,
    pub default: DefaultValue,
    /// `None` if no table holds the field, as when an earlier extension took its number.
    pub key: Option<FieldKey>,
}

pub(crate) enum DefaultValue {
    Scalar(Value<'static>),
    /// The text of the field's proto.
    String,
    Bytes(Box<[u8]>),
    Message,
}

/// A declared oneof. Those that a compiler makes for proto3 `optional` fields have no entry.
pub(crate) struct OneofDef {
    pub proto: OneofDescriptorProto,
    pub full_name: Box<str>,
    pub message: Id,
    /// Its position in the message's proto.
    pub declared_at: usize,
    pub fields: Vec<Id>,
}

pub(crate) struct EnumDef {
    pub proto: EnumDescriptorProto,
    pub full_name: Box<str>,
    pub scope: Enclosure,
    pub values: Range<Id>,
    pub is_closed: bool,
    pub by_name: NameIndex,
    /// Ascending, without aliases.
    pub numbers: Vec<i32>,
    /// The first value declared with each of `numbers`.
    pub by_number: Vec<Id>,
}

pub(crate) struct ValueDef {
    pub proto: EnumValueDescriptorProto,
    pub full_name: Box<str>,
    pub name_start: usize,
    pub number: i32,
    pub enumeration: Id,
}

pub(crate) struct ServiceDef {
    pub proto: ServiceDescriptorProto,
    pub full_name: Box<str>,
    pub file: Id,
    pub methods: Range<Id>,
}

pub(crate) struct MethodDef {
    pub proto: MethodDescriptorProto,
    pub full_name: Box<str>,
    pub service: Id,
    pub input: Id,
    pub output: Id,
}

impl Defs {
    #[inline]
    pub fn attached_to(schema: &Schema) -> &Self {
        schema.attachment().get().expect("a pool's schema holds its descriptors")
    }

    /// Takes a full name with or without the leading dot that descriptors write.
    pub fn symbol(&self, full_name: &str) -> Option<Symbol> {
        self.symbols.get(full_name.strip_prefix('.').unwrap_or(full_name)).copied()
    }

    pub fn members(&self, scope: Enclosure) -> &Members {
        match scope.message {
            Some(message) => &self.messages[message].members,
            None => &self.files[scope.file].members,
        }
    }

    /// The full name of the message, or else the file's package.
    pub fn scope_name(&self, scope: Enclosure) -> &str {
        match scope.message {
            Some(message) => &self.messages[message].full_name,
            None => self.files[scope.file].proto.package(),
        }
    }
}

impl MessageDef {
    pub fn accepts_extension(&self, number: u32) -> bool {
        let candidate = self.extension_ranges.partition_point(|range| range.end <= number);
        self.extension_ranges.get(candidate).is_some_and(|range| range.contains(&number))
    }
}

impl FieldDef {
    #[inline]
    pub fn name(&self) -> &str {
        self.proto.name()
    }

    /// The field as a step of a path.
    pub fn path_name(&self) -> &str {
        self.parenthesized_name.as_deref().unwrap_or_else(|| self.name())
    }

    pub fn is_list(&self) -> bool {
        matches!(self.label, Label::Repeated | Label::Packed)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.label, Label::Map)
    }

    pub fn is_repeated(&self) -> bool {
        self.is_list() || self.is_map()
    }

    pub fn has_presence(&self) -> bool {
        matches!(self.label, Label::Optional | Label::Required | Label::Oneof(_))
    }

    pub fn is_required(&self) -> bool {
        matches!(self.label, Label::Required)
    }

    pub fn oneof_index(&self) -> Option<u32> {
        match self.label {
            Label::Oneof(index) => Some(index),
            _ => None,
        }
    }
}

impl ValueDef {
    pub fn name(&self) -> &str {
        &self.full_name[self.name_start..]
    }
}

/// Finds declarations by name. Ordering by length first settles most comparisons without reading a name.
#[derive(Default)]
pub(crate) struct NameIndex(Vec<(usize, Id)>);

impl NameIndex {
    pub fn new<'a>(ids: Range<Id>, name_of: impl Fn(Id) -> &'a str) -> Self {
        let mut entries: Vec<_> = ids.map(|id| (name_of(id).len(), id)).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| name_of(a.1).cmp(name_of(b.1))));
        Self(entries)
    }

    /// The first declaration of that name.
    pub fn find<'a>(&self, name: impl AsRef<[u8]>, name_of: impl Fn(Id) -> &'a str) -> Option<Id> {
        let (name, mut entries, mut found) = (name.as_ref(), &self.0[..], None);
        // Unlike the standard searches, this compares no name twice.
        while let (before, [(len, id), after @ ..]) = entries.split_at(entries.len() / 2) {
            let order = len.cmp(&name.len()).then_with(|| name_of(*id).as_bytes().cmp(name));
            found = if order.is_eq() { Some(*id) } else { found };
            entries = if order.is_lt() { after } else { before };
        }
        found
    }

    /// A declaration whose name an earlier one has.
    pub fn duplicate<'a>(&self, name_of: impl Fn(Id) -> &'a str) -> Option<Id> {
        self.0.array_windows().find(|[a, b]| a.0 == b.0 && name_of(a.1) == name_of(b.1)).map(|[_, later]| later.1)
    }
}
