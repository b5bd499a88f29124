//! Rules about a message as a whole.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use wiretree::descriptor::MessageOptions;
use wiretree::descriptor::feature_set::JsonFormat;
use wiretree::language::json_name;

use super::Checker;
use super::numbers::Ranges;
use crate::ast::{Field, MAX_FIELD_NUMBER, Message, Syntax};

const MAX_FIELDS: usize = 65_535;

/// Kept back for the implementations of Protocol Buffers.
pub const INTERNAL_NUMBERS: RangeInclusive<i32> = 19_000..=19_999;

impl Checker<'_> {
    pub(super) fn message(&mut self, message: &Message) {
        if message.is_map_entry {
            return;
        }
        let options: MessageOptions = self.options(message.options);
        if let Some(setting) = self.file.setting(message.options, "map_entry") {
            self.report.error(setting.span(), "`map_entry` is for compilers only").help("declare a `map<K, V>` field");
        }
        if message.fields.len() > MAX_FIELDS {
            self.report.error(message.name.span, format!("a message has at most {MAX_FIELDS} fields"));
        }
        if options.message_set_wire_format() {
            self.message_set(message);
        }
        for range in message.reserved.ranges.iter().chain(&message.extension_ranges).filter(|range| range.first < 1) {
            self.report.error(range.span, "field numbers start at 1");
        }
        let members = self.file.fields_of(message).map(|field| (&field.name, field.number));
        let ranges = self.reservations(&message.reserved, &message.extension_ranges, members);
        self.field_numbers(message, &ranges);
        self.extension_ranges(message, options.message_set_wire_format());
        #[expect(deprecated, reason = "the option still has its effect")]
        if !options.deprecated_legacy_json_field_conflicts() {
            self.json_names(message);
        }
    }

    fn message_set(&mut self, message: &Message) {
        if self.file.syntax == Syntax::Proto3 {
            let span = self.option_span(message.options, "message_set_wire_format", message.name.span);
            self.report.error(span, "proto3 has no message sets");
        }
        for field in self.file.fields_of(message) {
            self.report.error(field.name.span, "a message set has no fields, only extensions");
        }
    }

    fn field_numbers(&mut self, message: &Message, ranges: &Ranges<'_>) {
        let mut owners: HashMap<i32, &Field> = HashMap::with_capacity(message.fields.len());
        let mut repeats = Vec::new();
        for field in self.file.fields_of(message) {
            let first = *owners.entry(field.number.value).or_insert(field);
            if !std::ptr::eq(first, field) {
                repeats.push((field, first));
            }
        }
        let mut free = 0;
        for (field, first) in repeats {
            let message = format!("field number {} is used twice", field.number.value);
            let problem = self.report.error(field.number.span, message);
            problem.also(first.number.span, format!("first used by `{}`", first.name.text));
            free += 1;
            while free <= MAX_FIELD_NUMBER {
                match ranges.containing(free) {
                    Some((range, _)) => free = range.last.min(MAX_FIELD_NUMBER) + 1,
                    None if owners.contains_key(&free) || INTERNAL_NUMBERS.contains(&free) => free += 1,
                    None => {
                        problem.help(format!("{free} is free"));
                        break;
                    }
                }
            }
        }
    }

    /// Derived names must differ even where `json_name` replaces them, because field masks use them.
    fn json_names(&mut self, message: &Message) {
        let is_lenient =
            self.features(self.unit, message.scope, &[message.options]).json == JsonFormat::LegacyBestEffort;
        let derived_names: Vec<_> = self.file.fields_of(message).map(|field| json_name(&field.name.text)).collect();
        let mut derived_owners = HashMap::with_capacity(derived_names.len());
        let mut owners = HashMap::new();
        let has_custom_names = self.file.fields_of(message).any(|field| field.json_name.is_some());
        for (field, derived) in self.file.fields_of(message).zip(&derived_names) {
            let derived = derived.as_bytes();
            let first = *derived_owners.entry(derived).or_insert(field);
            // Fields of one name have been reported as such.
            if first.name.text != field.name.text {
                self.json_clash(derived, first, field, is_lenient);
            }
            if !has_custom_names {
                continue;
            }
            let custom = field.json_name.as_ref().filter(|custom| custom.bytes != derived);
            if let Some(custom) = custom.filter(|name| name.bytes.starts_with(b"[") && name.bytes.ends_with(b"]")) {
                self.report.error(custom.span, "a JSON name in square brackets would be read as an extension");
                continue;
            }
            let name = custom.map_or(derived, |custom| &custom.bytes);
            let (first, first_is_custom) = *owners.entry(name).or_insert((field, custom.is_some()));
            if !std::ptr::eq(first, field) && (first_is_custom || custom.is_some()) {
                self.json_clash(name, first, field, is_lenient && !(first_is_custom && custom.is_some()));
            }
        }
    }

    fn json_clash(&mut self, name: &[u8], first: &Field, second: &Field, is_lenient: bool) {
        let (name, span) = (String::from_utf8_lossy(name), second.name.span);
        let message = format!("`{}` and `{}` share the JSON name `{name}`", first.name.text, second.name.text);
        let problem = if is_lenient { self.report.warning(span, message) } else { self.report.error(span, message) };
        problem.also(first.name.span, "the other field");
    }
}
