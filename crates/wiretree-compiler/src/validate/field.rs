//! Rules about a single field or extension.

use wiretree::descriptor::feature_set::{FieldPresence, MessageEncoding, RepeatedFieldEncoding};
use wiretree::descriptor::field_descriptor_proto::Type;
use wiretree::descriptor::field_options::JsType;
use wiretree::descriptor::{FeatureSet, FieldOptions};

use super::Checker;
use super::message::INTERNAL_NUMBERS;
use crate::ast::{Enum, Field, FieldType, MAX_FIELD_NUMBER, Message, Scope, Syntax};
use crate::link::Resolved;
use crate::load::Unit;

impl Checker<'_> {
    pub(super) fn field(&mut self, field: &Field) {
        self.field_number(field);
        if let Some(name) = field.json_name.as_ref().filter(|name| name.bytes.contains(&0)) {
            self.report.error(name.span, "a JSON name cannot hold a zero byte");
        }
        let ty = self.linked.field_type(self.unit.id, field);
        match (ty, field.ty) {
            (Resolved::Unknown, _) => return,
            (Resolved::Message(_, entry), FieldType::Map(_)) => self.map(entry),
            (Resolved::Message(_, entry), _) if entry.is_map_entry => {
                let message = format!("`{}` is the entry of a map, and no type for other fields", entry.name.text);
                self.report.error(field.type_span, message).also(entry.name.span, "the map");
            }
            (Resolved::Enum(unit, enumeration), _) => self.enum_field(field, unit, enumeration),
            _ => {}
        }
        self.default(field, ty);
        // A map's key and value have only the features that they copy from the map.
        let is_in_map = matches!(field.scope, Scope::Message(id) if self.file.messages[id].is_map_entry);
        if field.options.is_some() && !is_in_map {
            let options: FieldOptions = self.options(field.options);
            self.field_options(field, ty, &options);
            self.field_support(field, ty, &options);
            if self.file.syntax.is_edition() {
                self.own_features(field, ty, options.features());
            }
        }
    }

    fn field_number(&mut self, field: &Field) {
        let number = field.number.value;
        let message = if number < 1 {
            "field numbers start at 1".to_owned()
        } else if number > MAX_FIELD_NUMBER && field.extendee.is_none() {
            format!("field numbers end at {MAX_FIELD_NUMBER}")
        } else if INTERNAL_NUMBERS.contains(&number) && self.unit.is_input {
            let (first, last) = INTERNAL_NUMBERS.into_inner();
            format!("field numbers {first} to {last} are kept for Protocol Buffers itself")
        } else {
            return;
        };
        self.report.error(field.number.span, message);
    }

    fn map(&mut self, entry: &Message) {
        let &[key, value] = entry.fields.as_slice() else { return };
        let (key, value) = (&self.file.fields[key], &self.file.fields[value]);
        if let Resolved::Scalar(Type::Float | Type::Double | Type::Bytes) | Resolved::Message(..) | Resolved::Enum(..) =
            self.linked.field_type(self.unit.id, key)
        {
            self.report.error(key.type_span, "a map's key must be an integer, a `bool` or a `string`");
        }
        if let Resolved::Enum(_, enumeration) = self.linked.field_type(self.unit.id, value)
            && let Some(first) = enumeration.values.first().filter(|first| first.number.value != 0)
        {
            let message = "an enum in a map must have 0 as its first value";
            self.report.error(value.type_span, message).also(first.number.span, "its first value");
        }
    }

    /// Whether a field of a scalar or enum type cannot tell its default from being unset.
    fn has_implicit_presence(&self, field: &Field) -> bool {
        let is_plain = !field.is_repeated() && field.oneof.is_none() && field.extendee.is_none();
        is_plain && self.field_features(field).presence == FieldPresence::Implicit
    }

    fn enum_field(&mut self, field: &Field, unit: &Unit, enumeration: &Enum) {
        let user = match self.file.syntax {
            Syntax::Proto3 => "a proto3 file",
            _ if self.has_implicit_presence(field) => "a field with implicit presence",
            _ => return,
        };
        if self.is_closed(unit, enumeration) {
            let message = format!("{user} cannot use the closed enum `{}`", enumeration.name.text);
            self.report.error(field.type_span, message).also(enumeration.name.span, "declared here");
        }
    }

    fn default(&mut self, field: &Field, ty: Resolved<'_>) {
        let Some(default) = &field.default else { return };
        let message = match ty {
            _ if self.file.syntax == Syntax::Proto3 => "proto3 has no declared defaults",
            _ if field.is_repeated() => "a repeated field has no default",
            Resolved::Message(..) => "a message field has no default",
            _ if self.has_implicit_presence(field) => "a field with implicit presence has no declared default",
            Resolved::Enum(_, enumeration) => {
                let written = String::from_utf8_lossy(&default.bytes);
                let names = enumeration.values.iter().map(|value| value.name.text.as_str());
                if !enumeration.is_incomplete && !self.report.is_full() && !names.clone().any(|name| name == written) {
                    let message = format!("the default must be the name of a value of `{}`", enumeration.name.text);
                    self.report.error(default.span, message).suggest(&written, names);
                }
                return;
            }
            _ => return,
        };
        self.report.error(default.span, message);
    }

    /// Whether the field holds a message with a length before it, rather than a group.
    pub(super) fn is_length_prefixed_message(&self, field: &Field, ty: Resolved<'_>) -> bool {
        match (field.ty, ty) {
            (FieldType::Map(_), _) => true,
            (FieldType::Named(_), Resolved::Message(..)) => {
                self.field_features(field).message_encoding != MessageEncoding::Delimited
            }
            _ => false,
        }
    }

    fn field_options(&mut self, field: &Field, ty: Resolved<'_>, options: &FieldOptions) {
        let (syntax, can_be_lazy) = (self.file.syntax, self.is_length_prefixed_message(field, ty));
        let is_64_bit =
            matches!(ty, Resolved::Scalar(Type::Int64 | Type::Uint64 | Type::Sint64 | Type::Fixed64 | Type::Sfixed64));
        let mut forbid = |is_broken: bool, option: &str, reason: &str| {
            if is_broken {
                let span = self.option_span(field.options, option, field.name.span);
                self.report.error(span, format!("`{option}` {reason}"));
            }
        };
        if syntax.is_edition() {
            forbid(options.has_packed(), "packed", "is not in editions; use `features.repeated_field_encoding`");
        } else {
            forbid(
                options.packed() && !is_packable(field, ty),
                "packed",
                "is only for repeated numbers, bools and enums",
            );
        }
        let has_ctype = options.has_ctype() && syntax >= Syntax::Edition2024;
        forbid(has_ctype, "ctype", "is not in edition 2024; use `features.(pb.cpp).string_type`");
        forbid(options.lazy() && !can_be_lazy, "lazy", "is only for message fields");
        forbid(options.unverified_lazy() && !can_be_lazy, "unverified_lazy", "is only for message fields");
        forbid(options.unverified_lazy() && field.extendee.is_some(), "unverified_lazy", "is not for extensions");
        forbid(options.jstype() != JsType::JsNormal && !is_64_bit, "jstype", "is only for 64-bit integers");
    }

    fn own_features(&mut self, field: &Field, ty: Resolved<'_>, features: &FeatureSet) {
        let is_string = |field: &Field| field.ty == FieldType::Scalar(Type::String);
        let (is_map, holds_strings) = match field.ty {
            FieldType::Map(entry) => (true, self.file.fields_of(&self.file.messages[entry]).any(is_string)),
            _ => (false, is_string(field)),
        };
        let is_message = matches!(ty, Resolved::Message(..)) && !is_map;
        let mut forbid = |is_broken: bool, feature: &str, reason: &str| {
            if is_broken {
                let span = self.option_span(field.options, &format!("features.{feature}"), field.name.span);
                self.report.error(span, format!("`{feature}` {reason}"));
            }
        };
        if let Some(presence) = features.field_presence_opt() {
            forbid(field.oneof.is_some(), "field_presence", "cannot be set on a field in a oneof");
            forbid(field.is_repeated(), "field_presence", "cannot be set on a repeated field");
            forbid(field.extendee.is_some(), "field_presence", "cannot be set on an extension");
            forbid(
                is_message && presence == FieldPresence::Implicit,
                "field_presence",
                "of a message cannot be implicit",
            );
        }
        if let Some(encoding) = features.repeated_field_encoding_opt() {
            let cannot_pack =
                field.is_repeated() && encoding == RepeatedFieldEncoding::Packed && !is_packable(field, ty);
            forbid(!field.is_repeated(), "repeated_field_encoding", "is only for repeated fields");
            forbid(cannot_pack, "repeated_field_encoding", "can be packed only for numbers, bools and enums");
        }
        forbid(features.has_utf8_validation() && !holds_strings, "utf8_validation", "is only for strings");
        forbid(features.has_message_encoding() && !is_message, "message_encoding", "is only for message fields");
    }
}

fn is_packable(field: &Field, ty: Resolved<'_>) -> bool {
    field.is_repeated() && !matches!(ty, Resolved::Message(..) | Resolved::Scalar(Type::String | Type::Bytes))
}
