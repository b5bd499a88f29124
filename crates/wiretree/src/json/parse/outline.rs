//! Reading pieces of JSON that has been parsed once, for an editor.

use jiter::Peek;

use super::scalar::{self, Stored};
use super::tokens::Tokens;
use super::{NameTable, run};
use crate::MapKey;
use crate::json::Options;
use crate::reflect::{FieldRef, Kind, MessageRef};
use crate::textual::edit::{Outline, Outliner};
use crate::textual::{Outcome, Scope};

pub(in crate::json) fn outline(text: &[u8]) -> Outcome<Outline<'_>> {
    let (mut json, mut outliner) = (Tokens::new(text)?, Outliner::new(text));
    let mut name_start = None;
    loop {
        let next = json.peek()?;
        let start = json.offset();
        // Only white space and a colon are between a key and its value.
        let name_end = || text[..start].iter().rposition(|&byte| byte == b'"').map_or(start, |quote| quote + 1);
        outliner.begin(name_start.map_or(start..start, |name_start| name_start..name_end()), start);
        let mut is_first = matches!(next, Peek::Object | Peek::Array);
        if !is_first {
            json.skip_scalar(next)?;
        }
        // End items until one has a further child.
        name_start = loop {
            if !is_first {
                let end = json.offset();
                let after_comma = text[end..].trim_ascii_start().strip_prefix(b",");
                outliner.end(end, after_comma.map_or(end, |rest| text.len() - rest.len()));
            }
            let is_first = std::mem::take(&mut is_first);
            match outliner.bracket() {
                None => return Ok(outliner.finish()),
                Some(b'{') => {
                    if let Some((_, offset)) = json.key(is_first)? {
                        break Some(json.token_at(offset));
                    }
                }
                Some(_) => {
                    if if is_first { json.first_element() } else { json.next_element() }?.is_some() {
                        break None;
                    }
                }
            }
        };
    }
}

/// Gives `read` what a string in quotes stands for.
pub(in crate::json) fn with_string<T>(quoted: &[u8], read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut json = Tokens::new(quoted).ok()?;
    let next = json.peek().ok()?;
    read(json.string(next, "").ok()?)
}

pub(in crate::json) fn field<'a>(
    ty: MessageRef<'a>,
    key: &str,
    scope: Scope<'a>,
    options: &Options,
) -> Option<FieldRef<'a>> {
    let extension = || scope.extension(ty, key.strip_prefix('[')?.strip_suffix(']')?, 0).ok()?;
    NameTable::of(ty).find(ty, key, options.strict_names.then_some(options.schema_names)).or_else(extension)
}

pub(in crate::json) fn map_key(kind: Kind, key: &str) -> Option<MapKey> {
    if kind == Kind::String {
        Some(MapKey::String(key.as_bytes().into()))
    } else {
        scalar::numeric_key(kind, key).map(|number| scalar::key_of_number(kind, number))
    }
}

/// Whether a value is a `null` that leaves its field unset, or an enum's value that the options skip.
pub(in crate::json) fn is_ignored(field: FieldRef<'_>, value: &[u8], options: &Options) -> bool {
    if value != b"null" && (field.kind != Kind::Enum || !options.shared.ignore_unknown_fields) {
        return false;
    }
    let is_ignored = run(field.containing_type(), value, options, |parser| {
        let next = parser.json.peek()?;
        Ok(parser.skip_null(field, next)?
            || field.kind == Kind::Enum && parser.other_scalar(field, next)? == Stored::Ignored)
    });
    is_ignored.unwrap_or(false)
}
