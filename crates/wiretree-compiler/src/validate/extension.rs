//! Extensions, their ranges and their declarations.

use std::collections::{HashMap, HashSet};

use wiretree::descriptor::extension_range_options::{Declaration, VerificationState};
use wiretree::descriptor::{ExtensionRangeOptions, MessageOptions};
use wiretree::language::json_name;

use super::Checker;
use crate::ast::{Field, MAX_FIELD_NUMBER, Message, Range, Setting, Syntax, Target, scalar_named};
use crate::lex::is_word_byte;
use crate::link::Resolved;
use crate::load::Unit;
use crate::names;
use crate::report::Span;

/// Where an extension number was last used, by the name of the extended message and the number.
pub type Numbers = HashMap<(Span, i32), Span>;

impl Checker<'_> {
    pub(super) fn extension(&mut self, field: &Field, numbers: &mut Numbers) {
        let Some((unit, extendee)) = self.linked.extendee(self.unit.id, field) else { return };
        let extendee_span = field.extendee.map_or(field.name.span, |id| self.file.references[id].name.span);
        if self.file.syntax == Syntax::Proto3 && Target::of_options(&extendee.full_name).is_none() {
            self.report.error(extendee_span, "proto3 can extend only the options messages");
        }
        if self.is_lite(self.unit) && !self.is_lite(unit) {
            self.report.error(extendee_span, "a `LITE_RUNTIME` file can extend only messages of `LITE_RUNTIME` files");
        }
        let derived = json_name(&field.name.text);
        if let Some(name) = field.json_name.as_ref().filter(|name| name.bytes != derived.as_bytes()) {
            self.report.error(name.span, "an extension has no `json_name`");
        }
        let ty = self.linked.field_type(self.unit.id, field);
        let is_item =
            matches!(ty, Resolved::Unknown) || !field.is_repeated() && self.is_length_prefixed_message(field, ty);
        if !is_item && self.options.all::<MessageOptions>(unit.id, extendee.options).message_set_wire_format() {
            self.report.error(field.type_span, "an extension of a message set must be a single message");
        }

        let (number, span) = (field.number.value, field.number.span);
        let Some(range) = extendee.extension_ranges.iter().find(|range| range.contains(number)) else {
            return self.outside_ranges(field, extendee);
        };
        if let Some(other) = numbers.insert((extendee.name.span, number), span) {
            let message = format!("extension number {number} of `{}` is used twice", extendee.full_name);
            // Published schemas do clash with each other, so between files protoc only warns.
            let is_same_file = other.file == span.file;
            let problem =
                if is_same_file { self.report.error(span, message) } else { self.report.warning(span, message) };
            problem.also(other, "first used here");
        }
        // protoc does not hold extensions of its own messages to their declarations.
        if unit.name != "google/protobuf/descriptor.proto" {
            self.match_declaration(field, ty, unit, range);
        }
    }

    fn outside_ranges(&mut self, field: &Field, extendee: &Message) {
        const MOST_SHOWN: usize = 4;
        let message = format!("`{}` has no extension range with number {}", extendee.full_name, field.number.value);
        let problem = self.report.error(field.number.span, message);
        if extendee.extension_ranges.is_empty() {
            problem.also(extendee.name.span, "this message has no `extensions` statement");
        }
        for range in extendee.extension_ranges.iter().take(MOST_SHOWN) {
            problem.help(format!("it takes extensions from {} to {}", range.first, range.last));
        }
    }

    fn match_declaration(&mut self, field: &Field, ty: Resolved<'_>, unit: &Unit, range: &Range) {
        let options: ExtensionRangeOptions = self.options.all(unit.id, range.options);
        let mut declared = options.declaration().iter().zip(declaration_spans(unit, range));
        let Some((declaration, declared_at)) = declared.find(|(it, _)| it.number() == field.number.value) else {
            if !options.declaration().is_empty() || options.verification() == VerificationState::Declaration {
                let message = format!("extension number {} is not declared", field.number.value);
                self.report
                    .error(field.number.span, message)
                    .also(range.span, "this range takes only declared extensions");
            }
            return;
        };
        let full_name = format!(".{}", self.file.full_name(field.scope, &field.name));
        let type_name = if let Resolved::Scalar(ty) = ty { Some(names::scalar(ty).to_owned()) } else { ty.type_name() };
        let mut reject = |span, message: String| {
            self.report.error(span, message).also(declared_at, "declared here");
        };
        if declaration.reserved() {
            return reject(field.number.span, format!("extension number {} is reserved", field.number.value));
        }
        if declaration.has_full_name() && declaration.full_name() != full_name {
            reject(field.name.span, format!("this extension is declared with the name `{}`", declaration.full_name()));
        }
        if declaration.has_type() && type_name.is_some_and(|name| name != declaration.r#type()) {
            reject(field.type_span, format!("this extension is declared with the type `{}`", declaration.r#type()));
        }
        if declaration.repeated() != field.is_repeated() {
            let label = if declaration.repeated() { "repeated" } else { "singular" };
            reject(field.name.span, format!("this extension is declared as {label}"));
        }
    }

    pub(super) fn extension_ranges(&mut self, message: &Message, is_message_set: bool) {
        let mut full_names = HashSet::new();
        for range in &message.extension_ranges {
            if self.file.syntax == Syntax::Proto3 {
                self.report.error(range.span, "proto3 has no extension ranges");
            }
            if range.last > MAX_FIELD_NUMBER && !is_message_set {
                self.report.error(range.span, format!("field numbers end at {MAX_FIELD_NUMBER}"));
            }
            let options: ExtensionRangeOptions = self.options(range.options);
            if !options.declaration().is_empty() && options.verification_opt() == Some(VerificationState::Unverified) {
                let span = self.option_span(range.options, "verification", range.span);
                self.report.error(span, "a range with declarations cannot be `UNVERIFIED`");
            }
            let mut numbers = HashSet::new();
            for (declaration, span) in options.declaration().iter().zip(declaration_spans(self.unit, range)) {
                let (number, name) = (declaration.number(), declaration.full_name());
                if !range.contains(number) {
                    self.report
                        .error(span, format!("declared number {number} is outside its range"))
                        .also(range.span, "the range");
                } else if !numbers.insert(number) {
                    self.report.error(span, format!("extension number {number} is declared twice"));
                } else if declaration.has_full_name() && !full_names.insert(name.to_owned()) {
                    self.report.error(span, format!("extension name `{name}` is declared twice"));
                }
                self.declaration(declaration, span);
            }
        }
    }

    fn declaration(&mut self, declaration: &Declaration, span: Span) {
        let (name, ty) = match (declaration.full_name_opt(), declaration.type_opt()) {
            (Some(name), Some(ty)) => (name, ty),
            (None, None) if declaration.reserved() => return,
            _ => {
                self.report.error(span, "a declaration needs both `full_name` and `type`");
                return;
            }
        };
        let is_keyword = scalar_named(ty).is_some() || ty == "enum";
        for name in [Some(name), (!is_keyword).then_some(ty)].into_iter().flatten() {
            let is_word = |part: &str| !part.is_empty() && part.bytes().all(is_word_byte);
            if !name.strip_prefix('.').is_some_and(|rest| rest.split('.').all(is_word)) {
                self.report.error(span, format!("`{name}` is not a full name with a leading dot"));
            }
        }
    }
}

/// Where each declaration of a range stands.
fn declaration_spans<'a>(unit: &'a Unit, range: &Range) -> impl Iterator<Item = Span> + use<'a> {
    unit.file.settings(range.options).iter().filter(|setting| setting.name[0].is("declaration")).map(Setting::span)
}
