//! Names that the language derives from other names.

use wiretree::descriptor::Edition;
use wiretree::descriptor::field_descriptor_proto::Type;
use wiretree::language::json_name;

use crate::ast::SCALARS;
use crate::lex::is_word_byte;

pub fn is_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit()) && text.iter().all(|&byte| is_word_byte(byte))
}

fn pascal_case(name: &str) -> String {
    json_name(&format!("_{name}"))
}

pub fn map_entry(field: &str) -> String {
    pascal_case(field) + "Entry"
}

/// What code generators make of an enum value: its name in PascalCase, without the enum's name in front.
pub fn enum_variant(enum_name: &str, value: &str) -> String {
    let without_prefix = enum_name.chars().filter(|&letter| letter != '_').try_fold(value, |rest, letter| {
        rest.trim_start_matches('_').strip_prefix(|first: char| first.eq_ignore_ascii_case(&letter))
    });
    let stem = without_prefix.map(|rest| rest.trim_start_matches('_')).filter(|rest| !rest.is_empty());
    pascal_case(&stem.unwrap_or(value).to_ascii_lowercase())
}

/// The keyword of a scalar type.
pub fn scalar(ty: Type) -> &'static str {
    SCALARS.iter().find(|&&(_, scalar)| scalar == ty).map_or("message", |(name, _)| name)
}

/// "edition 2024", or "proto3".
pub fn edition(edition: Edition) -> String {
    let name = edition.name().trim_start_matches("EDITION_");
    if name.starts_with("PROTO") { name.to_ascii_lowercase() } else { format!("edition {name}") }
}
