//! Values as JSON, in jq's layout, written as they are read.

use std::fmt;
use std::io::{self, Write};
use std::ops::Deref;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Number, Type, Val};
use crate::message::FieldExt;
use crate::stack;

/// How to print values as JSON. The default prints on one line, without markup.
#[derive(Default)]
pub struct Printer {
    /// Indent by two spaces.
    pub pretty: bool,
    /// Print the keys of objects in order.
    pub sort_keys: bool,
    /// Around `null`.
    pub null: Markup,
    /// Around numbers and booleans.
    pub number: Markup,
    /// Around strings.
    pub string: Markup,
    /// Around the keys of objects.
    pub key: Markup,
    /// Chooses characters beyond ASCII to escape.
    pub escapes: Option<fn(char) -> bool>,
}

/// Text to put around a token, such as the codes of a colour.
#[derive(Default)]
pub struct Markup {
    /// Written before the token.
    pub before: String,
    /// Written after it.
    pub after: String,
}

impl Markup {
    fn around<W: Write>(&self, out: &mut W, token: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        if self.before.is_empty() && self.after.is_empty() {
            return token(out);
        }
        out.write_all(self.before.as_bytes())?;
        token(out)?;
        out.write_all(self.after.as_bytes())
    }
}

impl Printer {
    /// Writes `value`, with no line feed after it.
    ///
    /// # Errors
    ///
    /// If writing fails, or a [lazy list](crate::Value::lazy_list) is too long.
    pub fn write(&self, out: &mut impl Write, value: &crate::Value) -> io::Result<()> {
        self.value(out, &value.0, 0)
    }

    pub(crate) fn value<W: Write>(&self, out: &mut W, value: &Val, depth: usize) -> io::Result<()> {
        match value {
            Val::Null | Val::Unset(_) => self.null.around(out, |out| out.write_all(b"null")),
            Val::Bool(value) => self.number.around(out, |out| write!(out, "{value}")),
            Val::Num(number) => self.number.around(out, |out| match number {
                Number::Int(int) => out.write_all(itoa::Buffer::new().format(*int).as_bytes()),
                _ if number.needs_quotes() => write!(out, "\"{number}\""),
                _ => write!(out, "{number}"),
            }),
            Val::Str(text) | Val::Decoded(text) => self.string.around(out, |out| self.text(out, text)),
            Val::Enum(value) => self.string.around(out, |out| self.text(out, &value.name)),
            Val::Bytes(bytes) => self.string.around(out, |out| {
                out.write_all(b"\"")?;
                bytes.chunks(3 << 12).try_for_each(|chunk| out.write_all(BASE64_STANDARD.encode(chunk).as_bytes()))?;
                out.write_all(b"\"")
            }),
            Val::WellKnown(known) => self.value(out, &known.view, depth),
            Val::Lazy(list) if let Err(refusal) = list.begin_walk() => Err(io::Error::other(refusal)),
            Val::Array(_) | Val::List(_) | Val::Lazy(_) => {
                self.children(out, *b"[]", value.clone().items().map(|item| (None::<&str>, item)), depth)
            }
            Val::Object(_) | Val::Message(_) | Val::Map(_) if self.sort_keys => {
                let (keys, values) = value.sorted_entries();
                self.children(out, *b"{}", keys.into_iter().map(Some).zip(values), depth)
            }
            Val::Message(node) => {
                let fields = node.set_fields().map(|field| (Some(node.descriptor(field).key()), node.get(field)));
                self.children(out, *b"{}", fields, depth)
            }
            Val::Object(_) | Val::Map(_) => {
                self.children(out, *b"{}", value.clone().entries().map(|(key, value)| (Some(key), value)), depth)
            }
        }
    }

    fn children(
        &self,
        out: &mut impl Write,
        [open, close]: [u8; 2],
        children: impl Iterator<Item = (Option<impl Deref<Target: AsRef<[u8]>>>, Val)>,
        depth: usize,
    ) -> io::Result<()> {
        stack::deeper(|| {
            out.write_all(&[open])?;
            let mut any = false;
            for (key, child) in children {
                if std::mem::replace(&mut any, true) {
                    out.write_all(b",")?;
                }
                self.new_line(out, depth + 1)?;
                if let Some(key) = key {
                    self.key.around(out, |out| self.text(out, (*key).as_ref()))?;
                    out.write_all(if self.pretty { b": " } else { b":" })?;
                }
                self.value(out, &child, depth + 1)?;
            }
            if any {
                self.new_line(out, depth)?;
            }
            out.write_all(&[close])
        })
    }

    fn new_line(&self, out: &mut impl Write, depth: usize) -> io::Result<()> {
        if self.pretty {
            out.write_all(b"\n")?;
            (0..depth).try_for_each(|_| out.write_all(b"  "))?;
        }
        Ok(())
    }

    fn text(&self, out: &mut impl Write, text: &[u8]) -> io::Result<()> {
        if text.iter().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
            return [b"\"", text, b"\""].into_iter().try_for_each(|piece| out.write_all(piece));
        }
        let is_special = |c: char| match c {
            '"' | '\\' => true,
            _ if c.is_ascii() => c.is_ascii_control(),
            _ => self.escapes.is_some_and(|escapes| escapes(c)),
        };
        let text = String::from_utf8_lossy(text);
        let mut written = 0;
        out.write_all(b"\"")?;
        for (at, special) in text.char_indices().filter(|(_, c)| is_special(*c)) {
            out.write_all(text[written..at].as_bytes())?;
            match special {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", special.escape_default())?,
                '\x08' => out.write_all(b"\\b")?,
                '\x0c' => out.write_all(b"\\f")?,
                other => other.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?,
            }
            written = at + special.len_utf8();
        }
        out.write_all(text[written..].as_bytes())?;
        out.write_all(b"\"")
    }
}

/// `1 byte`, `2 bytes`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The short form for error messages: the path of a part of the message, or the beginning of a value's JSON.
impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            _ if let Some(node) = self.as_node() => {
                write!(f, "{} (a message, {})", node.path(), node.ty().full_name())
            }
            Self::List(list) => write!(f, "{} (a list of {})", list.place, list.len()),
            Self::Map(map) => write!(f, "{} (a map of {})", map.place, map.len()),
            Self::Unset(place) => write!(f, "{place} (null)"),
            Self::Bytes(bytes) => f.write_str(&count(bytes.len(), "byte")),
            _ => {
                let mut start = io::Cursor::new([0; 48]);
                let is_whole = Printer::default().value(&mut start, self, 0).is_ok();
                let start = &start.get_ref()[..start.position() as usize];
                f.write_str(start.utf8_chunks().next().map_or("", |chunk| chunk.valid()))?;
                if is_whole { Ok(()) } else { write!(f, "... (a long {})", Type::name(self.type_of())) }
            }
        }
    }
}
