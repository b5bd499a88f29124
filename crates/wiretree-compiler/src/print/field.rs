//! Fields, and the blocks that hold them.

use wiretree::descriptor::field_descriptor_proto::{Label, Type};
use wiretree::descriptor::{Edition, OneofDescriptorProto};
use wiretree::language::json_name;
use wiretree::reflect::{FieldDescriptor, MessageDescriptor, OneofDescriptor};

use super::Printer;
use super::options::{Setting, bracketed, quoted};

/// The type that a map or a group declares along with itself.
pub fn own_type(field: &FieldDescriptor) -> Option<MessageDescriptor> {
    let is_beside = |ty: &MessageDescriptor| scope(ty.full_name()) == scope(field.full_name());
    field.message_type().filter(|ty| (field.is_map() || field.proto().r#type() == Type::Group) && is_beside(ty))
}

fn scope(full_name: &str) -> &str {
    full_name.rsplit_once('.').map_or("", |(scope, _)| scope)
}

impl Printer<'_> {
    pub(super) fn field(&mut self, field: &FieldDescriptor) {
        let (label, scope) = (self.label(field), scope(field.full_name()));
        let mut settings = pseudo_options(field);
        settings.extend(self.settings(field.custom_options(), scope));
        let tail = format!(" = {}{}", field.number(), bracketed(&settings));

        let ty = match (field.map_key().zip(field.map_value()), own_type(field)) {
            (Some((key, value)), _) => {
                format!("map<{}, {}>", key.kind(), self.type_name(&value, value.containing_type().full_name()))
            }
            (None, Some(group)) => return self.message_body(&format!("{label}group {}{tail}", group.name()), &group),
            (None, None) => self.type_name(field, scope),
        };
        self.page.statement(&format!("{label}{ty} {}{tail}", field.name()), field.source_location());
    }

    fn label(&self, field: &FieldDescriptor) -> &'static str {
        let is_proto2 = self.file.edition() == Edition::Proto2;
        match field.proto().label() {
            _ if field.is_map() || field.containing_oneof().is_some() => "",
            Label::Repeated => "repeated ",
            Label::Required if is_proto2 => "required ",
            _ if is_proto2 || field.proto().proto3_optional() => "optional ",
            _ => "",
        }
    }

    fn type_name(&self, field: &FieldDescriptor, scope: &str) -> String {
        match (field.message_type(), field.enum_type()) {
            (Some(ty), _) => self.names.of_type(ty.full_name(), &ty.file(), scope),
            (_, Some(ty)) => self.names.of_type(ty.full_name(), &ty.file(), scope),
            _ => field.kind().to_string(),
        }
    }

    pub(super) fn oneof(&mut self, oneof: &OneofDescriptor) {
        let location = oneof.source_location();
        self.page.open(&format!("oneof {}", oneof.name()), location);
        let settings = self.settings(oneof.custom_options(), scope(oneof.full_name()));
        self.option_statements(&settings, location.map(|it| it.path()), OneofDescriptorProto::OPTIONS_FIELD_NUMBER);
        oneof.fields().for_each(|field| self.field(&field));
        self.page.close();
    }

    /// One block, of extensions of the same message.
    pub(super) fn extend(&mut self, extensions: &[FieldDescriptor]) {
        let (first, extendee) = (&extensions[0], extensions[0].containing_type());
        let name = self.names.of_type(extendee.full_name(), &extendee.file(), scope(first.full_name()));
        self.page
            .open(&format!("extend {name}"), first.source_location().and_then(|it| self.statements.around(it.path())));
        extensions.iter().for_each(|extension| self.field(extension));
        self.page.close();
    }
}

fn pseudo_options(field: &FieldDescriptor) -> Vec<Setting> {
    let (proto, mut settings) = (field.proto(), Vec::new());
    if proto.has_default_value() {
        let is_text = matches!(proto.r#type(), Type::String | Type::Bytes);
        let value = if is_text { quoted(field.default_bytes()) } else { proto.default_value().to_owned() };
        settings.push(Setting::pseudo("default", value));
    }
    if proto.has_json_name() && proto.json_name() != json_name(field.name()) {
        settings.push(Setting::pseudo("json_name", quoted(proto.json_name_bytes())));
    }
    settings
}
