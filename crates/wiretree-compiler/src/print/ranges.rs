//! `reserved` and `extensions` statements.

use wiretree::descriptor::source_code_info::Location;
use wiretree::descriptor::{DescriptorProto as MessageProto, Edition, EnumDescriptorProto as EnumProto};
use wiretree::prelude::*;
use wiretree::reflect::{DynamicMessage, EnumDescriptor, MessageDescriptor};
use wiretree::{ParseOptions, wire};

use super::options::{bracketed, quoted};
use super::{Printer, page};

impl Printer<'_> {
    pub(super) fn message_ranges(&mut self, message: &MessageDescriptor) {
        let (proto, owner) = (message.proto(), message.source_location());
        let max = if message.is_message_set() { i32::MAX - 1 } else { wire::MAX_FIELD_NUMBER.cast_signed() };
        let numbers = |start, end: i32| range(start, end.saturating_sub(1), max);
        self.page.skip_line();

        let mut extensions = Vec::new();
        for range in proto.extension_range() {
            // Only the pool's own type knows the custom options.
            let options = range.options().as_dynamic();
            let ty = message.pool().message(options.descriptor().full_name()).unwrap_or_else(|| options.descriptor());
            let options = DynamicMessage::parse_with(&ty, options.to_bytes(), &ParseOptions::new().allow_partial(true));
            extensions
                .push((numbers(range.start(), range.end()), bracketed(&self.settings(options, message.full_name()))));
        }
        self.list("extensions", owner, MessageProto::EXTENSION_RANGE_FIELD_NUMBER, extensions);

        let ranges = proto.reserved_range().iter().map(|range| numbers(range.start(), range.end()));
        self.reserved(owner, MessageProto::RESERVED_RANGE_FIELD_NUMBER, ranges);
        self.reserved_names(owner, MessageProto::RESERVED_NAME_FIELD_NUMBER, proto.reserved_name_bytes());
    }

    pub(super) fn enum_ranges(&mut self, enumeration: &EnumDescriptor) {
        let (proto, owner) = (enumeration.proto(), enumeration.source_location());
        self.page.skip_line();
        let ranges = proto.reserved_range().iter().map(|it| range(it.start(), it.end(), i32::MAX));
        self.reserved(owner, EnumProto::RESERVED_RANGE_FIELD_NUMBER, ranges);
        self.reserved_names(owner, EnumProto::RESERVED_NAME_FIELD_NUMBER, proto.reserved_name_bytes());
    }

    fn reserved_names<'n>(&mut self, owner: Option<&Location>, number: u32, names: impl IntoIterator<Item = &'n [u8]>) {
        let has_quotes = matches!(self.file.edition(), Edition::Proto2 | Edition::Proto3);
        let spell = |name| if has_quotes { quoted(name) } else { String::from_utf8_lossy(name).into() };
        self.reserved(owner, number, names.into_iter().map(spell));
    }

    fn reserved(&mut self, owner: Option<&Location>, number: u32, elements: impl Iterator<Item = String>) {
        self.list("reserved", owner, number, elements.map(|element| (element, String::new())).collect());
    }

    /// The elements of the owner's list with this field number, each with its options. Those that were in one statement
    /// are in one again.
    fn list(&mut self, keyword: &str, owner: Option<&Location>, number: u32, elements: Vec<(String, String)>) {
        let statement = |index| self.statements.around(&page::path(owner?.path(), &[number, index]));
        let elements: Vec<_> =
            (0..).zip(elements).map(|(index, (text, options))| (text, options, statement(index))).collect();
        for run in elements.chunk_by(|a, b| a.1 == b.1 && a.2.map(page::start) == b.2.map(page::start)) {
            let (texts, (_, options, location)) = (run.iter().map(|(text, ..)| &**text).collect::<Vec<_>>(), &run[0]);
            self.page.statement(&format!("{keyword} {}{options}", texts.join(", ")), *location);
        }
    }
}

fn range(first: i32, last: i32, max: i32) -> String {
    match last {
        _ if last == first => first.to_string(),
        _ if last == max => format!("{first} to max"),
        _ => format!("{first} to {last}"),
    }
}
