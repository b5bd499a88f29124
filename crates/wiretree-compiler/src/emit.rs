//! Phase 7: the descriptor of a file.

use wiretree::descriptor::feature_set::MessageEncoding;
use wiretree::descriptor::field_descriptor_proto::{Label, Type};
use wiretree::descriptor::*;
use wiretree::language::json_name;
use wiretree::prelude::*;

use crate::ast::{self, EnumId, FieldId, FieldType, File, ImportKind, MessageId, OptionsId, Scope, Syntax};
use crate::link::{Linked, Resolved};
use crate::options::Options;
use crate::report::FileId;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Output(&'a Options),
    /// For reading custom options. protoc writes the entries of a map in an option as they stand in the schema, repeats
    /// and all, so here a map is a list of ordinary messages whose two fields have presence.
    OptionTypes(&'a Options),
}

pub fn file(linked: &Linked<'_>, id: FileId, purpose: Purpose<'_>) -> FileDescriptorProtoBuilder {
    let (Purpose::Output(options) | Purpose::OptionTypes(options)) = purpose;
    let maps_as_lists = matches!(purpose, Purpose::OptionTypes(_));
    Emitter { linked, options, id, file: &linked.loaded.units[id].file, maps_as_lists }.file()
}

struct Emitter<'a> {
    linked: &'a Linked<'a>,
    options: &'a Options,
    id: FileId,
    file: &'a File,
    maps_as_lists: bool,
}

macro_rules! set_if_some {
    ($builder:ident . $setter:ident, $value:expr) => {
        if let Some(value) = $value {
            $builder.$setter(value);
        }
    };
}

impl Emitter<'_> {
    fn options<M: Message>(&self, list: Option<OptionsId>) -> Option<M> {
        self.options.output(self.id, list)
    }

    fn file(&self) -> FileDescriptorProtoBuilder {
        let file = self.file;
        let mut out = FileDescriptorProto::builder();
        out.set_name(&self.linked.loaded.units[self.id].name);
        set_if_some!(out.set_package, file.package.as_ref().map(|package| &package.text));
        for (index, import) in file.imports.iter().enumerate() {
            let name = &import.name.text;
            match import.kind {
                ImportKind::Plain => out.add_dependency(name),
                ImportKind::Public => out.add_dependency(name).add_public_dependency(index as i32),
                ImportKind::Weak => out.add_dependency(name).add_weak_dependency(index as i32),
                ImportKind::Option => out.add_option_dependency(name),
            };
        }
        out.add_all_message_type(file.members.messages.iter().map(|&id| self.message(id)))
            .add_all_enum_type(file.members.enums.iter().map(|&id| self.enumeration(id)))
            .add_all_service(file.services.iter().map(|service| self.service(service)))
            .add_all_extension(file.members.extensions.iter().map(|&id| self.field(id)));
        set_if_some!(out.set_options, self.options::<FileOptions>(file.options));
        if file.syntax == Syntax::Proto3 {
            out.set_syntax("proto3");
        } else if file.syntax.is_edition() {
            out.set_syntax("editions").set_edition(file.syntax.edition());
        }
        out
    }

    fn message(&self, id: MessageId) -> DescriptorProtoBuilder {
        let message = &self.file.messages[id];
        let mut out = DescriptorProto::builder();
        out.set_name(&message.name.text)
            .add_all_field(message.fields.iter().map(|&id| self.field(id)))
            .add_all_nested_type(message.members.messages.iter().map(|&id| self.message(id)))
            .add_all_enum_type(message.members.enums.iter().map(|&id| self.enumeration(id)));
        for range in &message.extension_ranges {
            let out = out.extension_range_mut().push_default().set_start(range.first).set_end(range.last + 1);
            set_if_some!(out.set_options, self.options::<ExtensionRangeOptions>(range.options));
        }
        out.add_all_extension(message.members.extensions.iter().map(|&id| self.field(id)));
        set_if_some!(out.set_options, self.options::<MessageOptions>(message.options));
        if message.is_map_entry && self.maps_as_lists {
            for (index, name) in ["key_presence", "value_presence"].into_iter().enumerate() {
                out.oneof_decl_mut().push_default().set_name(name);
                out.field_mut()[index].set_oneof_index(index as i32);
            }
        } else if message.is_map_entry {
            out.options_mut().set_map_entry(true);
        }
        for oneof in &message.oneofs {
            let out = out.oneof_decl_mut().push_default().set_name(&oneof.name.text);
            set_if_some!(out.set_options, self.options::<OneofOptions>(oneof.options));
        }
        for range in &message.reserved.ranges {
            out.reserved_range_mut().push_default().set_start(range.first).set_end(range.last + 1);
        }
        for name in &message.reserved.names {
            out.add_reserved_name_bytes(&name.bytes);
        }
        set_if_some!(out.set_visibility, message.visibility);
        out
    }

    fn field(&self, id: FieldId) -> FieldDescriptorProtoBuilder {
        let field = &self.file.fields[id];
        let resolved = self.linked.field_type(self.id, field);
        let ty = match (resolved, field.ty) {
            (_, FieldType::Group(_)) => Type::Group,
            (Resolved::Scalar(ty), _) => ty,
            (Resolved::Enum(..), _) => Type::Enum,
            (Resolved::Message(..) | Resolved::Unknown, _) => Type::Message,
        };
        let mut out = FieldDescriptorProto::builder();
        out.set_name(&field.name.text);
        set_if_some!(out.set_extendee, field.extendee.and_then(|extendee| self.type_name(extendee)));
        out.set_number(field.number.value).set_label(field.label.unwrap_or(Label::Optional)).set_type(ty);
        set_if_some!(out.set_type_name, resolved.type_name());
        set_if_some!(out.set_default_value_bytes, field.default.as_ref().map(|default| &default.bytes));
        set_if_some!(out.set_options, self.options::<FieldOptions>(field.options));
        if self.maps_as_lists && self.file.syntax.is_edition() && ty == Type::Message && self.is_part_of_map(field) {
            out.options_mut().features_mut().set_message_encoding(MessageEncoding::LengthPrefixed);
        }
        set_if_some!(out.set_oneof_index, field.oneof.map(|index| index as i32));
        match &field.json_name {
            Some(name) => out.set_json_name_bytes(&name.bytes),
            None => out.set_json_name(json_name(&field.name.text)),
        };
        if field.is_proto3_optional(self.file.syntax) {
            out.set_proto3_optional(true);
        }
        out
    }

    fn is_part_of_map(&self, field: &ast::Field) -> bool {
        matches!(field.ty, FieldType::Map(_))
            || matches!(field.scope, Scope::Message(id) if self.file.messages[id].is_map_entry)
    }

    fn type_name(&self, reference: ast::ReferenceId) -> Option<String> {
        self.linked.referent(self.id, reference).type_name()
    }

    fn enumeration(&self, id: EnumId) -> EnumDescriptorProtoBuilder {
        let enumeration = &self.file.enums[id];
        let mut out = EnumDescriptorProto::builder();
        out.set_name(&enumeration.name.text);
        for value in &enumeration.values {
            let out = out.value_mut().push_default().set_name(&value.name.text).set_number(value.number.value);
            set_if_some!(out.set_options, self.options::<EnumValueOptions>(value.options));
        }
        set_if_some!(out.set_options, self.options::<EnumOptions>(enumeration.options));
        for range in &enumeration.reserved.ranges {
            out.reserved_range_mut().push_default().set_start(range.first).set_end(range.last);
        }
        for name in &enumeration.reserved.names {
            out.add_reserved_name_bytes(&name.bytes);
        }
        set_if_some!(out.set_visibility, enumeration.visibility);
        out
    }

    fn service(&self, service: &ast::Service) -> ServiceDescriptorProtoBuilder {
        let mut out = ServiceDescriptorProto::builder();
        out.set_name(&service.name.text);
        for method in &service.methods {
            let out = out.method_mut().push_default().set_name(&method.name.text);
            set_if_some!(out.set_input_type, self.type_name(method.input.ty));
            set_if_some!(out.set_output_type, self.type_name(method.output.ty));
            set_if_some!(out.set_options, self.options::<MethodOptions>(method.options));
            set_if_some!(out.set_client_streaming, method.input.is_stream.then_some(true));
            set_if_some!(out.set_server_streaming, method.output.is_stream.then_some(true));
        }
        set_if_some!(out.set_options, self.options::<ServiceOptions>(service.options));
        out
    }
}
