//! A `descriptor.proto` of the user's own, which may be older, newer or trimmed.
//!
//! protoc reads options as that file's types where it has them. To strip those with source retention, it reads each whole
//! descriptor as that file's `FileDescriptorProto`, and so passes over all that this does not lead to.

use wiretree::__private::SCHEMA_SOURCES;
use wiretree::descriptor::*;
use wiretree::reflect::{DescriptorPool, MessageDescriptor};

use super::assemble::Retention;
use crate::ast::{EnumId, FieldId, File, MessageId, OptionsId, Target};
use crate::load::Unit;

const FILE_TYPE: &str = "google.protobuf.FileDescriptorProto";

/// Whether a file declares the types of descriptors or options, and is not the built-in one.
pub fn is_vendored(unit: &Unit) -> bool {
    let is_for_descriptors = |name: &str| name == FILE_TYPE || Target::of_options(name).is_some();
    unit.file.package.as_ref().is_some_and(|package| package.text == "google.protobuf")
        && unit.file.messages.iter().any(|message| is_for_descriptors(&message.full_name))
        && !SCHEMA_SOURCES.iter().any(|(_, text)| text.as_bytes() == unit.source.text)
}

/// How to strip each option list of `file`, given a pool with the vendored types.
pub fn retentions(file: &File, pool: &DescriptorPool) -> Vec<Retention> {
    let Some(ty) = pool.message(FILE_TYPE) else {
        return file.option_lists.iter().map(|list| Retention::StripAs(list.target.options_type())).collect();
    };
    let mut walk = Walk { file, retentions: vec![Retention::Keep; file.option_lists.len()] };
    walk.file(&Place(Some(ty)));
    walk.retentions
}

/// The vendored type of some part of a descriptor, if it has one.
struct Place(Option<MessageDescriptor>);

impl Place {
    fn field(&self, number: u32) -> Self {
        Self(self.0.as_ref().and_then(|ty| ty.field_by_number(number)?.message_type()))
    }
}

struct Walk<'a> {
    file: &'a File,
    retentions: Vec<Retention>,
}

impl Walk<'_> {
    /// `owner` is the place of the declaration that has these options.
    fn options(&mut self, list: Option<OptionsId>, owner: &Place) {
        if let Some(list) = list
            && let Place(Some(ty)) = owner.field(self.file.option_lists[list].target.options_field())
        {
            self.retentions[list] = Retention::StripAs(ty);
        }
    }

    fn file(&mut self, place: &Place) {
        let file = self.file;
        self.options(file.options, place);
        self.messages(&file.members.messages, &place.field(FileDescriptorProto::MESSAGE_TYPE_FIELD_NUMBER));
        self.enums(&file.members.enums, &place.field(FileDescriptorProto::ENUM_TYPE_FIELD_NUMBER));
        self.fields(&file.members.extensions, &place.field(FileDescriptorProto::EXTENSION_FIELD_NUMBER));
        let services = place.field(FileDescriptorProto::SERVICE_FIELD_NUMBER);
        let methods = services.field(ServiceDescriptorProto::METHOD_FIELD_NUMBER);
        for service in &file.services {
            self.options(service.options, &services);
            service.methods.iter().for_each(|method| self.options(method.options, &methods));
        }
    }

    fn messages(&mut self, messages: &[MessageId], place: &Place) {
        for message in messages.iter().map(|&id| &self.file.messages[id]) {
            self.options(message.options, place);
            self.fields(&message.fields, &place.field(DescriptorProto::FIELD_FIELD_NUMBER));
            self.messages(&message.members.messages, &place.field(DescriptorProto::NESTED_TYPE_FIELD_NUMBER));
            self.enums(&message.members.enums, &place.field(DescriptorProto::ENUM_TYPE_FIELD_NUMBER));
            self.fields(&message.members.extensions, &place.field(DescriptorProto::EXTENSION_FIELD_NUMBER));
            let oneofs = place.field(DescriptorProto::ONEOF_DECL_FIELD_NUMBER);
            message.oneofs.iter().for_each(|oneof| self.options(oneof.options, &oneofs));
            let ranges = place.field(DescriptorProto::EXTENSION_RANGE_FIELD_NUMBER);
            message.extension_ranges.iter().for_each(|range| self.options(range.options, &ranges));
        }
    }

    fn fields(&mut self, fields: &[FieldId], place: &Place) {
        fields.iter().for_each(|&id| self.options(self.file.fields[id].options, place));
    }

    fn enums(&mut self, enums: &[EnumId], place: &Place) {
        let values = place.field(EnumDescriptorProto::VALUE_FIELD_NUMBER);
        for enumeration in enums.iter().map(|&id| &self.file.enums[id]) {
            self.options(enumeration.options, place);
            enumeration.values.iter().for_each(|value| self.options(value.options, &values));
        }
    }
}
