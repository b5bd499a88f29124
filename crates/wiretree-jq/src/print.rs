//! Values as JSON, in jq's layout, written as they are read.

use std::fmt;
use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use jaq_json::Num;
use jaq_std::ValT as _;

use super::Val;
use super::value::Type;

/// The default prints on one line, without colour.
#[derive(Default)]
pub struct Printer {
    pub pretty: bool,
    pub sort_keys: bool,
    pub null: Markup,
    pub number: Markup,
    pub string: Markup,
    pub key: Markup,
    /// Chooses characters to escape, beyond those that JSON must.
    pub escapes: Option<fn(char) -> bool>,
}

/// Text to put around a token, such as the codes of a colour.
#[derive(Default)]
pub struct Markup {
    pub before: String,
    pub after: String,
}

pub fn count(n: u64, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

impl Printer {
    pub fn write(&self, out: &mut impl Write, value: &Val) -> io::Result<()> {
        self.value(out, value, 0)
    }

    fn value<W: Write>(&self, out: &mut W, value: &Val, depth: usize) -> io::Result<()> {
        match value {
            Val::Null | Val::Unset(_) => styled(out, &self.null, |out| out.write_all(b"null")),
            Val::Bool(value) => styled(out, &self.number, |out| write!(out, "{value}")),
            Val::Num(Num::Int(int)) => {
                styled(out, &self.number, |out| out.write_all(itoa::Buffer::new().format(*int).as_bytes()))
            }
            Val::Num(Num::BigInt(int)) => styled(out, &self.number, |out| write!(out, "{int}")),
            Val::Num(_) => styled(out, &self.number, |out| float(out, value.as_f64().unwrap_or(f64::NAN))),
            Val::Str(text) => styled(out, &self.string, |out| string(out, self.escapes, text)),
            Val::Bytes(bytes) => styled(out, &self.string, |out| {
                out.write_all(b"\"")?;
                let mut encoder = EncoderWriter::new(out, &BASE64_STANDARD);
                io::copy(&mut &bytes[..], &mut encoder)?;
                encoder.finish()?.write_all(b"\"")
            }),
            Val::Array(_) | Val::List(_) => {
                self.children(out, *b"[]", value.clone().items().map(|item| (None, item)), depth)
            }
            Val::Object(_) | Val::Message(_) | Val::Map(_) if self.sort_keys => {
                let (keys, values) = value.sorted_entries();
                self.children(out, *b"{}", keys.into_iter().map(Some).zip(values), depth)
            }
            Val::Object(_) | Val::Message(_) | Val::Map(_) => {
                self.children(out, *b"{}", value.clone().entries().map(|(key, value)| (Some(key), value)), depth)
            }
        }
    }

    fn children(
        &self,
        out: &mut impl Write,
        [open, close]: [u8; 2],
        children: impl Iterator<Item = (Option<bytes::Bytes>, Val)>,
        depth: usize,
    ) -> io::Result<()> {
        out.write_all(&[open])?;
        let mut any = false;
        for (key, child) in children {
            if std::mem::replace(&mut any, true) {
                out.write_all(b",")?;
            }
            self.new_line(out, depth + 1)?;
            if let Some(key) = key {
                styled(out, &self.key, |out| string(out, self.escapes, &key))?;
                out.write_all(if self.pretty { b": " } else { b":" })?;
            }
            self.value(out, &child, depth + 1)?;
        }
        if any {
            self.new_line(out, depth)?;
        }
        out.write_all(&[close])
    }

    fn new_line(&self, out: &mut impl Write, depth: usize) -> io::Result<()> {
        if self.pretty {
            out.write_all(b"\n")?;
            (0..depth).try_for_each(|_| out.write_all(b"  "))?;
        }
        Ok(())
    }
}

fn styled<W: Write>(out: &mut W, markup: &Markup, write: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
    out.write_all(markup.before.as_bytes())?;
    write(out)?;
    out.write_all(markup.after.as_bytes())
}

/// What JSON has no number for is a string, as in ProtoJSON.
pub fn non_finite_name(value: f64) -> Option<&'static str> {
    match value {
        f64::INFINITY => Some("Infinity"),
        f64::NEG_INFINITY => Some("-Infinity"),
        _ => value.is_nan().then_some("NaN"),
    }
}

fn float(out: &mut impl Write, value: f64) -> io::Result<()> {
    match non_finite_name(value) {
        Some(name) => write!(out, "\"{name}\""),
        None => out.write_all(zmij::Buffer::new().format_finite(value).trim_end_matches(".0").as_bytes()),
    }
}

/// Escapes more than JSON asks for, so that the output is safe on a terminal.
fn string(out: &mut impl Write, escapes: Option<fn(char) -> bool>, text: &[u8]) -> io::Result<()> {
    let text = String::from_utf8_lossy(text);
    let mut written = 0;
    out.write_all(b"\"")?;
    for (at, special) in text
        .char_indices()
        .filter(|(_, c)| matches!(c, '"' | '\\') || c.is_ascii_control() || escapes.is_some_and(|escapes| escapes(*c)))
    {
        out.write_all(text[written..at].as_bytes())?;
        match special {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", special.escape_default())?,
            other => write!(out, "\\u{:04x}", u32::from(other))?,
        }
        written = at + special.len_utf8();
    }
    out.write_all(text[written..].as_bytes())?;
    out.write_all(b"\"")
}

/// The short form for error messages: the path of a part of the message, or the beginning of a value's JSON.
impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(node) => match &node.place {
                Some(place) => write!(f, "{place} (a message, {})", node.shape.ty.full_name()),
                None => write!(f, ". (a message, {})", node.shape.ty.full_name()),
            },
            Self::List(list) => write!(f, "{} (a list of {})", list.place, list.len()),
            Self::Map(map) => write!(f, "{} (a map of {})", map.place, map.len()),
            Self::Unset(place) => write!(f, "{place} (null)"),
            Self::Bytes(bytes) => write!(f, "{} (`@base64d` makes text of bytes)", count(bytes.len() as u64, "byte")),
            _ => {
                let mut start = io::Cursor::new([0; 48]);
                let is_whole = Printer::default().write(&mut start, self).is_ok();
                let start = &start.get_ref()[..start.position() as usize];
                f.write_str(start.utf8_chunks().next().map_or("", |chunk| chunk.valid()))?;
                if is_whole { Ok(()) } else { write!(f, "... (a long {})", Type::name(self.type_of())) }
            }
        }
    }
}
