//! Settles what a field holds and how, from its proto and its resolved features.

use super::{Loader, defaults};
use crate::language::Features;
use crate::{
    descriptor::{
        feature_set::{FieldPresence, MessageEncoding, RepeatedFieldEncoding, Utf8Validation},
        field_descriptor_proto::{Label as DeclaredLabel, Type},
    },
    engine::Label,
    reflect::{
        Kind,
        defs::{FieldDef, Id, Symbol},
    },
    wire::MAX_FIELD_NUMBER,
};

impl Loader {
    pub(super) fn link_field(&mut self, id: Id) -> Result<(), String> {
        let features = self.field_features[id];
        let field = &self.defs.fields[id];
        let (kind, named_type) = self.type_of(field)?;
        let containing_type = match field.is_extension {
            true => self.resolve_message(field.scope, field.proto.extendee())?,
            false => field.containing_type,
        };
        let field = &mut self.defs.fields[id];
        (field.kind, field.named_type, field.containing_type) = (kind, named_type, containing_type);

        let field = &self.defs.fields[id];
        let label = self.label_of(field, features)?;
        self.check_number(field, label)?;
        let in_map = matches!(label, Label::Map) || self.defs.messages[containing_type].is_map_entry;
        let is_delimited = kind == Kind::Message && features.message_encoding == MessageEncoding::Delimited;
        let is_group = field.proto.r#type() == Type::Group || is_delimited && !in_map;
        let default = defaults::of(&self.defs, field, label)?;
        if kind == Kind::Enum && self.defs.enums[named_type].is_closed {
            self.count_copy(size_of_val(&*self.defs.enums[named_type].numbers))?;
        }

        let field = &mut self.defs.fields[id];
        (field.label, field.is_group, field.default) = (label, is_group, default);
        field.verifies_utf8 = kind == Kind::String && features.utf8_validation == Utf8Validation::Verify;
        self.defs.messages[containing_type].by_number.push(id);
        Ok(())
    }

    fn type_of(&self, field: &FieldDef) -> Result<(Kind, Id), String> {
        let (declared, name) = (field.proto.type_opt().map(Kind::of), field.proto.type_name());
        match declared {
            None if name.is_empty() => return Err("the field has no type".into()),
            None | Some(Kind::Message | Kind::Enum) => {}
            Some(scalar) => return Ok((scalar, field.named_type)),
        }
        let (kind, id) = match self.resolve_type(field.scope, name)? {
            Symbol::Message(id) => (Kind::Message, id),
            Symbol::Enum(id) | Symbol::Extension(id) | Symbol::Service(id) => (Kind::Enum, id),
        };
        match declared {
            Some(declared) if declared != kind => Err(format!("the field's type is {declared}, but {name:?} is not")),
            _ => Ok((kind, id)),
        }
    }

    fn label_of(&self, field: &FieldDef, features: Features) -> Result<Label, &'static str> {
        let proto = &field.proto;
        let holds_entries = field.kind == Kind::Message && self.defs.messages[field.named_type].is_map_entry;
        let declared = proto.label_opt().unwrap_or(DeclaredLabel::Optional);
        let is_repeated = declared == DeclaredLabel::Repeated;
        if holds_entries && (!is_repeated || field.is_extension || proto.r#type() == Type::Group) {
            return Err("only a repeated message field can hold map entries");
        }
        if proto.has_oneof_index() && (declared != DeclaredLabel::Optional || field.is_extension) {
            return Err("a member of a oneof cannot be repeated, required or an extension");
        }
        let is_required = declared == DeclaredLabel::Required || features.presence == FieldPresence::LegacyRequired;
        let is_packed =
            proto.options().packed_opt().unwrap_or(features.repeated_encoding == RepeatedFieldEncoding::Packed);
        let always_has_presence = field.kind == Kind::Message
            || field.is_extension
            || proto.proto3_optional()
            || self.defs.messages[field.containing_type].is_map_entry;
        Ok(match field.label {
            Label::Oneof(index) => Label::Oneof(index),
            _ if holds_entries => Label::Map,
            _ if is_repeated && is_packed && field.kind.is_packable() => Label::Packed,
            _ if is_repeated => Label::Repeated,
            _ if is_required && field.is_extension => return Err("an extension cannot be required"),
            _ if is_required => Label::Required,
            _ if features.presence == FieldPresence::Implicit && !always_has_presence => Label::Implicit,
            _ => Label::Optional,
        })
    }

    fn check_number(&self, field: &FieldDef, label: Label) -> Result<(), String> {
        let (number, message) = (field.proto.number(), &self.defs.messages[field.containing_type]);
        // A MessageSet writes an extension's number as a value, not in a tag.
        let in_message_set = field.is_extension && message.is_message_set;
        let max = if in_message_set { i32::MAX } else { MAX_FIELD_NUMBER.cast_signed() };
        if !(1..=max).contains(&number) {
            return Err(format!("field number {number} is outside 1 to {max}"));
        }
        match (field.is_extension, message.accepts_extension(field.number)) {
            (true, false) => Err(format!("{} has no extension range with number {number}", message.full_name)),
            (false, true) => Err(format!("field number {number} is in an extension range")),
            _ if in_message_set && !matches!((field.kind, label), (Kind::Message, Label::Optional)) => {
                Err("an extension of a MessageSet is an optional message".into())
            }
            _ => Ok(()),
        }
    }
}
