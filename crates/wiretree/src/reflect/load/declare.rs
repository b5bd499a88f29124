//! The first pass: gives each declaration its place, full name and features.

use std::{
    collections::{HashSet, VecDeque},
    ops::Range,
    sync::OnceLock,
};

use super::{Loader, is_identifier};
use crate::{
    descriptor::{
        DescriptorProto, Edition, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorProto,
        ServiceDescriptorProto, feature_set::EnumType,
    },
    engine::Label,
    language::{Features, json_name},
    reflect::{
        Kind, ReflectError,
        defs::{
            DefaultValue, Enclosure, EnumDef, FieldDef, FileDef, Id, Members, MessageDef, MethodDef, NameIndex,
            OneofDef, ServiceDef, Symbol, ValueDef,
        },
    },
};

/// Stands for a reference until the second pass resolves it.
const UNLINKED: Id = Id::MAX;

/// Messages whose contents are still to be declared, with their features.
type Undeclared = VecDeque<(Id, Features)>;

impl Loader {
    pub(super) fn declare_file(&mut self, proto: FileDescriptorProto) -> Result<(), ReflectError> {
        let (edition, features) =
            file_features(&proto).map_err(|problem| ReflectError::new(proto.name().escape_debug(), problem))?;
        let file = self.defs.files.len();
        let dependencies = proto.dependency().iter().filter_map(|name| self.defs.files_by_name.get(name).copied());
        self.defs.files.push(FileDef {
            proto: proto.clone(),
            edition,
            dependencies: dependencies.collect(),
            members: Members::default(),
            services: 0..0,
            locations: OnceLock::new(),
        });
        self.defs.files_by_name.insert(proto.name().into(), file);
        let package = proto.package();
        if !package.is_empty() && !package.split('.').all(is_identifier) {
            return Err(self.error(file, "", format_args!("{package:?} is not a valid package name")));
        }

        let scope = Enclosure { file, message: None };
        let mut pending = Undeclared::new();
        self.defs.files[file].members = Members {
            messages: self.declare_messages(scope, features, proto.message_type(), &mut pending)?,
            enums: self.declare_enums(scope, features, proto.enum_type())?,
            extensions: self.declare_extensions(scope, features, proto.extension())?,
        };
        self.defs.files[file].services = self.declare_services(scope, proto.service())?;
        while let Some((message, features)) = pending.pop_front() {
            self.declare_contents(Enclosure { file, message: Some(message) }, message, features, &mut pending)?;
        }
        Ok(())
    }

    fn declare_symbol(&mut self, file: Id, full_name: &str, symbol: Symbol) -> Result<(), ReflectError> {
        let earlier_file = match self.defs.symbols.insert(full_name.into(), symbol) {
            None => return Ok(()),
            Some(Symbol::Message(id)) => self.defs.messages[id].scope.file,
            Some(Symbol::Enum(id)) => self.defs.enums[id].scope.file,
            Some(Symbol::Extension(id)) => self.defs.fields[id].scope.file,
            Some(Symbol::Service(id)) => self.defs.services[id].file,
        };
        let earlier_file = self.defs.files[earlier_file].proto.name();
        Err(self.error(file, full_name, format_args!("the name is already declared in {earlier_file:?}")))
    }

    fn declare_messages(
        &mut self,
        scope: Enclosure,
        features: Features,
        protos: &[DescriptorProto],
        pending: &mut Undeclared,
    ) -> Result<Range<Id>, ReflectError> {
        let first = self.defs.messages.len();
        for (id, proto) in (first..).zip(protos) {
            let full_name = self.qualify(scope, proto.name())?;
            self.declare_symbol(scope.file, &full_name, Symbol::Message(id))?;
            let extension_ranges = extension_ranges(proto).map_err(|why| self.error(scope.file, &full_name, why))?;
            self.defs.messages.push(MessageDef {
                proto: proto.clone(),
                full_name,
                scope,
                members: Members::default(),
                fields: 0..0,
                oneofs: 0..0,
                extension_ranges,
                is_map_entry: proto.options().map_entry(),
                is_message_set: proto.options().message_set_wire_format(),
                by_name: NameIndex::default(),
                by_json_name: NameIndex::default(),
                by_number: Vec::new(),
                lent_fields: Default::default(),
                table: None,
                #[cfg(feature = "json")]
                json: Default::default(),
            });
            pending.push_back((id, features.with(proto.options().features())));
        }
        Ok(first..self.defs.messages.len())
    }

    fn declare_contents(
        &mut self,
        scope: Enclosure,
        id: Id,
        features: Features,
        pending: &mut Undeclared,
    ) -> Result<(), ReflectError> {
        let proto = self.defs.messages[id].proto.clone();
        let fields = self.defs.fields.len()..self.defs.fields.len() + proto.field().len();
        let mut oneof_members = vec![Vec::new(); proto.oneof_decl().len()];
        for field in proto.field() {
            let declared = self.declare_field(scope, features, field, Some(id))?;
            let Some(index) = field.oneof_index_opt() else { continue };
            let Some(index) = usize::try_from(index).ok().filter(|&index| index < oneof_members.len()) else {
                return Err(self.field_error(declared, format_args!("the message has no oneof {index}")));
            };
            oneof_members[index].push(declared);
            let inherited = features.with(proto.oneof_decl()[index].options().features());
            self.field_features[declared] = inherited.with(field.options().features());
        }

        let by_name = NameIndex::new(fields.clone(), |field| self.defs.fields[field].name());
        if let Some(field) = by_name.duplicate(|field| self.defs.fields[field].name()) {
            return Err(self.field_error(field, "two fields have this name"));
        }
        let by_json_name = NameIndex::new(fields.clone(), |field| &self.defs.fields[field].json_name);
        let oneofs = self.declare_oneofs(scope, id, &proto, oneof_members)?;
        let members = Members {
            messages: self.declare_messages(scope, features, proto.nested_type(), pending)?,
            enums: self.declare_enums(scope, features, proto.enum_type())?,
            extensions: self.declare_extensions(scope, features, proto.extension())?,
        };
        let message = &mut self.defs.messages[id];
        (message.fields, message.oneofs, message.members) = (fields, oneofs, members);
        (message.by_name, message.by_json_name) = (by_name, by_json_name);
        Ok(())
    }

    fn declare_oneofs(
        &mut self,
        scope: Enclosure,
        message: Id,
        proto: &DescriptorProto,
        members: Vec<Vec<Id>>,
    ) -> Result<Range<Id>, ReflectError> {
        let first = self.defs.oneofs.len();
        let mut names = HashSet::new();
        for (declared_at, (oneof, fields)) in proto.oneof_decl().iter().zip(members).enumerate() {
            let full_name = self.qualify(scope, oneof.name())?;
            let is_synthetic = fields.iter().any(|&field| self.defs.fields[field].proto.proto3_optional());
            let problem = match fields.len() {
                _ if !names.insert(oneof.name()) => "two oneofs have this name",
                0 => "the oneof has no fields",
                1 if is_synthetic => continue,
                _ if is_synthetic => "a proto3 optional field must be alone in its oneof",
                _ => {
                    let index = (self.defs.oneofs.len() - first) as u32;
                    fields.iter().for_each(|&field| self.defs.fields[field].label = Label::Oneof(index));
                    self.defs.oneofs.push(OneofDef { proto: oneof.clone(), full_name, message, declared_at, fields });
                    continue;
                }
            };
            return Err(self.error(scope.file, &full_name, problem));
        }
        Ok(first..self.defs.oneofs.len())
    }

    fn declare_extensions(
        &mut self,
        scope: Enclosure,
        features: Features,
        protos: &[FieldDescriptorProto],
    ) -> Result<Range<Id>, ReflectError> {
        let first = self.defs.fields.len();
        for proto in protos {
            let id = self.declare_field(scope, features, proto, None)?;
            self.declare_symbol(scope.file, &self.defs.fields[id].full_name.clone(), Symbol::Extension(id))?;
            self.defs.extensions.push(id);
        }
        Ok(first..self.defs.fields.len())
    }

    /// Declares a field of `message`, or else an extension. Its type and label are settled when it is linked.
    fn declare_field(
        &mut self,
        scope: Enclosure,
        features: Features,
        proto: &FieldDescriptorProto,
        message: Option<Id>,
    ) -> Result<Id, ReflectError> {
        let full_name = self.qualify(scope, proto.name())?;
        self.field_features.push(features.with(proto.options().features()));
        self.defs.fields.push(FieldDef {
            proto: proto.clone(),
            parenthesized_name: message.is_none().then(|| format!("({full_name})").into()),
            full_name,
            json_name: proto.json_name_opt().map_or_else(|| json_name(proto.name()).into(), Box::from),
            scope,
            containing_type: message.unwrap_or(UNLINKED),
            number: proto.number().cast_unsigned(),
            kind: Kind::Message,
            named_type: UNLINKED,
            label: Label::Optional,
            is_extension: message.is_none(),
            is_group: false,
            verifies_utf8: false,
            default: DefaultValue::Message,
            key: None,
        });
        Ok(self.defs.fields.len() - 1)
    }

    fn declare_enums(
        &mut self,
        scope: Enclosure,
        features: Features,
        protos: &[EnumDescriptorProto],
    ) -> Result<Range<Id>, ReflectError> {
        let first = self.defs.enums.len();
        for (id, proto) in (first..).zip(protos) {
            let full_name = self.qualify(scope, proto.name())?;
            self.declare_symbol(scope.file, &full_name, Symbol::Enum(id))?;
            if proto.value().is_empty() {
                return Err(self.error(scope.file, &full_name, "the enum has no values"));
            }
            let values = self.defs.values.len()..self.defs.values.len() + proto.value().len();
            for value in proto.value() {
                // As in C++, a value's name belongs to the scope around its enum.
                let full_name = self.qualify(scope, value.name())?;
                self.defs.values.push(ValueDef {
                    proto: value.clone(),
                    name_start: full_name.len() - value.name().len(),
                    full_name,
                    number: value.number(),
                    enumeration: id,
                });
            }

            let all = &self.defs.values;
            let by_name = NameIndex::new(values.clone(), |value| all[value].name());
            if let Some(value) = by_name.duplicate(|value| all[value].name()) {
                return Err(self.error(scope.file, &all[value].full_name, "two values have this name"));
            }
            let mut by_number: Vec<Id> = values.clone().collect();
            by_number.sort_by_key(|&value| all[value].number);
            by_number.dedup_by_key(|value| all[*value].number);
            self.defs.enums.push(EnumDef {
                proto: proto.clone(),
                full_name,
                scope,
                values,
                is_closed: features.with(proto.options().features()).enum_type == EnumType::Closed,
                by_name,
                numbers: by_number.iter().map(|&value| all[value].number).collect(),
                by_number,
            });
        }
        Ok(first..self.defs.enums.len())
    }

    fn declare_services(
        &mut self,
        scope: Enclosure,
        protos: &[ServiceDescriptorProto],
    ) -> Result<Range<Id>, ReflectError> {
        let (file, first) = (scope.file, self.defs.services.len());
        for (service, proto) in (first..).zip(protos) {
            let full_name = self.qualify(scope, proto.name())?;
            self.declare_symbol(file, &full_name, Symbol::Service(service))?;
            let methods = self.defs.methods.len()..self.defs.methods.len() + proto.method().len();
            let mut names = HashSet::new();
            for method in proto.method() {
                let name = method.name();
                if !is_identifier(name) || !names.insert(name) {
                    return Err(self.error(file, &full_name, format_args!("method name {name:?} is invalid or taken")));
                }
                let full_name: Box<str> = [&full_name, name].join(".").into();
                self.count_copy(full_name.len()).map_err(|why| self.error(file, "", why))?;
                let (input, output) = (UNLINKED, UNLINKED);
                self.defs.methods.push(MethodDef { proto: method.clone(), full_name, service, input, output });
            }
            self.defs.services.push(ServiceDef { proto: proto.clone(), full_name, file, methods });
        }
        Ok(first..self.defs.services.len())
    }
}

fn extension_ranges(message: &DescriptorProto) -> Result<Vec<Range<u32>>, String> {
    let mut ranges = Vec::with_capacity(message.extension_range().len());
    for range in message.extension_range() {
        let (start, end) = (range.start(), range.end());
        if start < 1 || end <= start {
            return Err(format!("the extension range {start}..{end} is empty or starts below 1"));
        }
        ranges.push(start.cast_unsigned()..end.cast_unsigned());
    }
    ranges.sort_by_key(|range| range.start);
    match ranges.array_windows().find(|[low, high]| high.start < low.end) {
        Some([low, high]) => Err(format!("the extension ranges {low:?} and {high:?} overlap")),
        None => Ok(ranges),
    }
}

/// The file's edition and the features at its top level.
fn file_features(file: &FileDescriptorProto) -> Result<(Edition, Features), String> {
    let edition = match file.syntax() {
        "" | "proto2" => Edition::Proto2,
        "proto3" => Edition::Proto3,
        "editions" => file.edition(),
        other => return Err(format!("unknown syntax {other:?}")),
    };
    let defaults = Features::of_edition(edition)
        .ok_or_else(|| format!("{edition} is not supported; the editions known here are 2023 and 2024"))?;
    Ok((edition, defaults.with(file.options().features())))
}
