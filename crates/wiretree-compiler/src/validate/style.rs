//! The naming rules of edition 2024, and the further ones of `STYLE2026`.

use std::collections::HashSet;

use wiretree::descriptor::feature_set::EnforceNamingStyle;
use wiretree::language::Features;

use super::Checker;
use crate::ast::{File, Message, Name, Scope, Syntax};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Case {
    Title,
    Lower,
    Upper,
}

impl Case {
    fn name(self) -> &'static str {
        match self {
            Case::Title => "TitleCase",
            Case::Lower => "lower_snake_case",
            Case::Upper => "UPPER_SNAKE_CASE",
        }
    }

    fn fits(self, name: &str) -> bool {
        let is_letter = if self == Case::Lower { u8::is_ascii_lowercase } else { u8::is_ascii_uppercase };
        let starts_with_letter = |word: &str| word.as_bytes().first().is_some_and(is_letter);
        let is_allowed = |byte: u8| is_letter(&byte) || byte.is_ascii_digit() || byte == b'.';
        match self {
            Case::Title => starts_with_letter(name) && !name.contains('_'),
            _ => name.split('_').all(|word| starts_with_letter(word) && word.bytes().all(is_allowed)),
        }
    }

    fn convert(self, name: &str) -> String {
        let mut out = String::new();
        let mut previous = '_';
        for character in name.chars() {
            let is_hump = character.is_ascii_uppercase() && previous.is_ascii_lowercase();
            let starts_word = character.is_ascii_alphabetic() && (previous == '_' || is_hump);
            if starts_word && self != Case::Title && !out.is_empty() {
                out.push('_');
            }
            if character != '_' {
                let is_capital = self == Case::Upper || self == Case::Title && starts_word;
                out.push(if is_capital { character.to_ascii_uppercase() } else { character.to_ascii_lowercase() });
            }
            previous = character;
        }
        out
    }
}

impl Checker<'_> {
    pub(super) fn naming_style(&mut self) {
        let (unit, file) = (self.unit, self.file);
        if file.syntax < Syntax::Edition2024 {
            return;
        }
        if let Some(package) = &file.package {
            self.case(package, Case::Lower, self.features(unit, Scope::File, &[]));
        }
        for (id, message) in file.messages.iter().enumerate() {
            let inside = Scope::Message(id);
            self.case(&message.name, Case::Title, self.features(unit, inside, &[]));
            let siblings = member_names(file, message);
            for oneof in &message.oneofs {
                self.member(&oneof.name, &siblings, self.features(unit, inside, &[oneof.options]));
            }
            for field in file.fields_of(message) {
                self.member(&field.name, &siblings, self.field_features(field));
            }
        }
        for field in &file.fields {
            if let Some((owner, extendee)) = self.linked.extendee(unit.id, field) {
                self.member(&field.name, &member_names(&owner.file, extendee), self.field_features(field));
            }
        }
        for it in &file.enums {
            self.case(&it.name, Case::Title, self.features(unit, it.scope, &[it.options]));
            for value in &it.values {
                self.case(&value.name, Case::Upper, self.features(unit, it.scope, &[it.options, value.options]));
            }
        }
        for (index, service) in file.services.iter().enumerate() {
            let inside = Scope::Service(index);
            self.case(&service.name, Case::Title, self.features(unit, inside, &[]));
            for method in &service.methods {
                self.case(&method.name, Case::Title, self.features(unit, inside, &[method.options]));
            }
        }
    }

    fn case(&mut self, name: &Name, case: Case, features: Features) {
        if features.naming == EnforceNamingStyle::StyleLegacy || case.fits(&name.text) {
            return;
        }
        let problem = self.report.error(name.span, format!("`{}` is not {}", name.text, case.name()));
        if let Some(better) = Some(case.convert(&name.text)).filter(|better| case.fits(better)) {
            problem.help(format!("write `{better}`"));
        }
        problem.help("`features.enforce_naming_style = STYLE_LEGACY` turns this check off");
    }

    /// Checks the name of a field or oneof, which under `STYLE2026` must not be that of a generated accessor.
    fn member(&mut self, name: &Name, siblings: &HashSet<&str>, features: Features) {
        self.case(name, Case::Lower, features);
        if features.naming != EnforceNamingStyle::Style2026 {
            return;
        }
        let text = name.text.as_str();
        let prefixed = ["has_", "get_", "set_", "clear_"].into_iter().filter_map(|prefix| text.strip_prefix(prefix));
        if text == "descriptor" || prefixed.chain(text.strip_suffix("_value")).any(|stem| siblings.contains(stem)) {
            self.report
                .error(name.span, format!("`{text}` may clash with a generated accessor"))
                .help("`features.enforce_naming_style = STYLE2024` turns this check off");
        }
    }
}

fn member_names<'a>(file: &'a File, message: &'a Message) -> HashSet<&'a str> {
    let oneofs = message.oneofs.iter().map(|oneof| &oneof.name);
    file.fields_of(message).map(|field| &field.name).chain(oneofs).map(|name| name.text.as_str()).collect()
}
