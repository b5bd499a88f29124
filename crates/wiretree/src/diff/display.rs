//! A change as one line.

use std::fmt;

use super::{Change, ChangeKind};
use crate::{
    MapKey, literal,
    reflect::{DynamicMessage, FieldDescriptor, Value},
    text, wire,
};

/// How many bytes of a value are shown, by its type.
const STRING_EXCERPT: usize = 256;
const BYTES_EXCERPT: usize = 64;
const MESSAGE_EXCERPT: usize = 160;

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.kind() {
            ChangeKind::Added => '+',
            ChangeKind::Removed => '-',
            ChangeKind::Changed => '~',
        };
        write!(f, "{sign} {}: ", self.path)?;
        if let Some(summary) = self.summary {
            return summary.fmt(f);
        }
        for (position, value) in self.before().into_iter().chain(self.after()).enumerate() {
            f.write_str(if position == 0 { "" } else { " -> " })?;
            match (self.field(), value) {
                _ if self.is_redacted => f.write_str(text::REDACTED)?,
                (_, Value::Message(message)) => write_message(f, message, &self.text)?,
                (Some(field), _) => write_value(f, field, value)?,
                (None, _) => write_unknown(f, value.blob().unwrap_or_default())?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Change({self})")
    }
}

fn write_value(f: &mut fmt::Formatter<'_>, field: &FieldDescriptor, value: Value<'_>) -> fmt::Result {
    match value {
        Value::F32(number) => f.write_str(&literal::format_f32(number)),
        Value::F64(number) => f.write_str(&literal::format_f64(number)),
        Value::Enum(number) => {
            let field = field.borrowed().map_entry().map_or(field.borrowed(), |(_, value)| value);
            match field.enum_type().and_then(|ty| ty.name_of(number)) {
                Some(name) => f.write_str(name),
                None => write!(f, "{number}"),
            }
        }
        Value::String(text) if text.len() > STRING_EXCERPT => {
            write!(f, "{:?}... ({} bytes)", &text[..text.floor_char_boundary(STRING_EXCERPT)], text.len())
        }
        Value::Bytes(bytes) => write_bytes(f, bytes),
        _ => MapKey::of(value).map_or(Ok(()), |as_key| write!(f, "{as_key}")),
    }
}

fn write_bytes(f: &mut fmt::Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    match bytes.get(..BYTES_EXCERPT).filter(|excerpt| excerpt.len() < bytes.len()) {
        Some(excerpt) => write!(f, "\"{}\"... ({} bytes)", literal::escape(excerpt), bytes.len()),
        None => write!(f, "\"{}\"", literal::escape(bytes)),
    }
}

fn write_message(f: &mut fmt::Formatter<'_>, message: &DynamicMessage, options: &text::Options) -> fmt::Result {
    // The printer stops with an error once this is full.
    let mut excerpt = [0; MESSAGE_EXCERPT];
    let mut rest = &mut excerpt[..];
    let is_whole = text::to_writer_with(message, &mut rest, &options.clone().abbreviate_bytes(MESSAGE_EXCERPT)).is_ok();
    let len = MESSAGE_EXCERPT - rest.len();
    match excerpt[..len].utf8_chunks().next().map_or("", |chunk| chunk.valid()).trim_end() {
        "" if is_whole => f.write_str("{}"),
        text if is_whole => write!(f, "{{ {text} }}"),
        text => write!(f, "{{ {text}... }} ({} bytes)", message.serialized_size()),
    }
}

/// The values of one unknown number.
fn write_unknown(f: &mut fmt::Formatter<'_>, encoding: &[u8]) -> fmt::Result {
    for field in wire::Reader::new(encoding).flatten() {
        match field.range.start {
            0 => {}
            1..BYTES_EXCERPT => f.write_str(", ")?,
            _ => return write!(f, ", ... ({} bytes)", encoding.len()),
        }
        match field.value {
            wire::Value::Varint(number) => write!(f, "{number}")?,
            wire::Value::Fixed32(bits) => write!(f, "{bits:#010x}")?,
            wire::Value::Fixed64(bits) => write!(f, "{bits:#018x}")?,
            wire::Value::LengthDelimited(bytes) => write_bytes(f, bytes)?,
            wire::Value::Group(bytes) => f.write_str("group ").and_then(|()| write_bytes(f, bytes))?,
        }
    }
    Ok(())
}
