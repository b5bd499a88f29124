//! Message literals, which are text format with the names of a `.proto` file.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use wiretree::ReflectError;
use wiretree::reflect::{DescriptorPool, DynamicBuilder, DynamicMessage, FieldDescriptor, MessageDescriptor, Value};
use wiretree::text::{self, Finder};

use super::assemble::edit_children;
use super::setting::{Failure, Reader};
use crate::ast::Setting;
use crate::lex::Kind;
use crate::link::{Found, SymbolKind, Wanted};
use crate::literal::append_string;
use crate::report::Problem;

/// How deep a literal may nest. An `Any` that is given as bytes can go deeper, and is left as it is from there on.
const MAX_DEPTH: usize = 100;

impl Reader<'_> {
    /// The wire bytes of the literal in `tokens`.
    pub fn literal(self, ty: &MessageDescriptor, tokens: Range<usize>, setting: &Setting) -> Result<Vec<u8>, Failure> {
        let (text, offsets) = self.text_format(tokens.clone())?;
        let names = Names { reader: self, is_unavailable: AtomicBool::new(false) };
        let options = text::Options::new().max_depth(MAX_DEPTH);
        let message = text::parse_with_finder(ty, &text, &options, &names).map_err(|error| {
            if names.is_unavailable.load(Ordering::Relaxed) {
                return Failure::Unavailable;
            }
            // The last offset stands for the closing brace.
            let index = offsets.partition_point(|&offset| offset <= error.offset()).saturating_sub(1);
            Problem::new(self.unit.tokens[tokens.start + index].span(self.unit.id), error.message()).into()
        })?;
        let mut message = message.to_builder();
        // No standard option holds a map.
        if let Some(pool) = self.pool {
            let completed = self.complete_entries(&mut message, pool, MAX_DEPTH);
            completed.map_err(|error| Problem::new(setting.value_span, error.to_string()))?;
        }
        Ok(message.to_canonical_vec())
    }

    /// The tokens on one line and without comments, as protoc hands them to its parser, and where each starts.
    fn text_format(self, tokens: Range<usize>) -> Result<(Vec<u8>, Vec<usize>), Problem> {
        let source = &self.unit.source.text;
        let (mut text, mut offsets) = (Vec::new(), Vec::new());
        for &token in &self.unit.tokens[tokens] {
            offsets.push(text.len());
            if token.kind == Kind::String {
                // Unlike text format, a schema may hold strings that are not UTF-8.
                let mut bytes = Vec::new();
                append_string(token, source, self.unit.id, &mut bytes)?;
                text.extend_from_slice(format!("\"{}\"", wiretree::literal::escape(&bytes)).as_bytes());
            } else {
                text.extend_from_slice(token.text(source));
            }
            text.push(b' ');
        }
        offsets.push(text.len());
        Ok((text, offsets))
    }

    /// The pool knows maps as lists, which keep their order as protoc's do. Each entry must have a key and a value.
    fn complete_entries(
        self,
        message: &mut DynamicBuilder,
        pool: &DescriptorPool,
        depth_left: usize,
    ) -> Result<(), ReflectError> {
        let ty = message.descriptor();
        let is_entry = self.view.symbols.get(ty.full_name()).is_some_and(|symbol| {
            let messages = &self.view.loaded.units[symbol.file()].file.messages;
            matches!(symbol.kind, SymbolKind::Message(id) if messages[id].is_map_entry)
        });
        for field in ty.fields().filter(|_| is_entry) {
            match (message.has_field(&field), field.message_type()) {
                (true, _) => {}
                (false, Some(ty)) => {
                    message.set_field(&field, Value::Message(&DynamicMessage::new(&ty)))?;
                }
                (false, None) => {
                    message.set_field(&field, field.default_value())?;
                }
            }
        }
        let Some(depth_left) = depth_left.checked_sub(1) else { return Ok(()) };
        if let Some((value, packed)) = unpack(message, pool) {
            let mut completed = packed.to_builder();
            self.complete_entries(&mut completed, pool, depth_left)?;
            if *completed != packed {
                message.set_field(&value, Value::Bytes(&completed.to_canonical_vec()))?;
            }
        }
        let present: Vec<_> = message.fields().map(|(field, _)| field).collect();
        present.iter().try_for_each(|field| {
            edit_children(message, field, |_, child| self.complete_entries(child, pool, depth_left))
        })
    }
}

/// The `value` field of an `Any`, and the message in it.
fn unpack(any: &DynamicMessage, pool: &DescriptorPool) -> Option<(FieldDescriptor, DynamicMessage)> {
    let ty = Some(any.descriptor()).filter(|ty| ty.full_name() == "google.protobuf.Any")?;
    let (url, value) = (ty.field_by_name("type_url")?, ty.field_by_name("value")?);
    let packed_type = pool.message(any.field(&url).as_str()?.rsplit_once('/')?.1)?;
    let packed = DynamicMessage::parse_slice(&packed_type, any.field(&value).as_bytes()?).ok()?;
    Some((value, packed))
}

/// Resolves the names in square brackets.
struct Names<'a> {
    reader: Reader<'a>,
    /// A name may be right, but its type is not in the pool.
    is_unavailable: AtomicBool,
}

impl Names<'_> {
    /// Text format has no leading dot.
    fn lookup(&self, name: &str, scope: &str) -> Option<Found<'_>> {
        self.reader.view.lookup(name, scope, Wanted::Anything).filter(|_| !name.starts_with('.'))
    }

    fn note<T>(&self, found: Option<T>, is_declared: bool) -> Option<T> {
        let may_be_right = is_declared || self.reader.view.reach.is_incomplete;
        self.is_unavailable.store(found.is_none() && may_be_right, Ordering::Relaxed);
        found
    }
}

impl Finder for Names<'_> {
    fn extension(&self, within: &MessageDescriptor, name: &str) -> Option<FieldDescriptor> {
        let scope = within.full_name().rsplit_once('.').map_or("", |(scope, _)| scope);
        let Some(found) = self.lookup(name, scope) else { return self.note(None, false) };
        let field = if within.is_message_set() && found.symbol.is_type() {
            // An item of a message set may be named by its type.
            let ty = self.note(self.reader.pool.and_then(|pool| pool.message(found.full_name)), true)?;
            ty.nested_extensions()
                .find(|item| item.containing_type() == *within && item.message_type().as_ref() == Some(&ty))
        } else {
            self.note(self.reader.field(found), self.reader.is_extension(found.symbol))
        };
        field.filter(|field| field.containing_type() == *within)
    }

    fn any_type(&self, url: &str) -> Option<MessageDescriptor> {
        let name = url.strip_prefix("type.googleapis.com/").or_else(|| url.strip_prefix("type.googleprod.com/"))?;
        let found = self.lookup(name, "");
        let found = found.filter(|found| matches!(found.symbol.kind, SymbolKind::Message(_)));
        self.note(found.and_then(|found| self.reader.pool?.message(found.full_name)), found.is_some())
    }
}
