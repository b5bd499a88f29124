//! The lines, blocks and literals of the text format, whatever they are the values of.

use super::{Options, Token};
use crate::literal;
use crate::stack::Depth;
use crate::textual::{Outcome, PIECE, Printout, continues_character};

pub(super) struct Printer<'a, 'w> {
    pub out: &'a mut Printout<'w>,
    pub options: &'a Options,
    /// How many blocks are open.
    pub depth: Depth,
    started: bool,
}

impl<'a, 'w> Printer<'a, 'w> {
    pub fn new(out: &'a mut Printout<'w>, options: &'a Options) -> Self {
        Self { out, options, depth: Depth::ROOT, started: false }
    }

    /// Prints a field: its name, and then whatever `value` prints, which is a [`block`](Self::block) or starts with
    /// a colon.
    pub fn field(&mut self, name: &str, value: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.start_line();
        self.token(Token::Name, name);
        value(self)?;
        self.end_line();
        self.out.spill_if_full()
    }

    pub fn block(&mut self, fields: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.out.put(" {");
        self.end_line();
        self.out.spill_if_full()?;
        let outer = self.depth;
        outer.descend(|inner| {
            self.depth = inner;
            fields(self)
        })?;
        self.depth = outer;
        self.start_line();
        self.out.push(b'}');
        Ok(())
    }

    /// Prints a colon and a token.
    pub fn value(&mut self, kind: Token, text: &str) -> Outcome {
        self.out.put(": ");
        self.token(kind, text);
        Ok(())
    }

    pub fn token(&mut self, kind: Token, text: &str) {
        let (before, after) = self.marks(kind);
        for part in [before, text, after] {
            self.out.put(part);
        }
    }

    fn marks(&self, kind: Token) -> (&'static str, &'static str) {
        self.options.highlight.map_or(("", ""), |marks| marks(kind))
    }

    fn start_line(&mut self) {
        if !self.options.single_line {
            self.out.indent(self.depth.level() as usize);
        } else if std::mem::replace(&mut self.started, true) {
            self.out.push(b' ');
        }
    }

    fn end_line(&mut self) {
        if !self.options.single_line {
            self.out.push(b'\n');
        }
    }

    /// Says how large an abbreviated value is.
    pub fn size(&mut self, count: usize, unit: &str) {
        // A comment would run on to the end of a single line.
        let remark = if self.options.single_line { format!("({count} {unit})") } else { format!("# {count} {unit}") };
        self.out.put(if self.options.single_line { " " } else { "  " });
        self.token(Token::Comment, &remark);
    }

    /// Prints a comment after what the line has so far.
    pub fn comment(&mut self, text: &str) {
        self.token(Token::Comment, &format!("# {}", text.replace(char::is_control, " ")));
    }

    pub fn comment_line(&mut self, text: &str) {
        self.start_line();
        self.comment(text);
        self.end_line();
    }

    pub fn string(&mut self, mut text: &str) -> Outcome {
        let pieces = std::iter::from_fn(|| {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(PIECE));
            Some(piece).filter(|piece| !piece.is_empty())
        });
        self.quoted(pieces, literal::escape_text)
    }

    /// Prints bytes in quotes, abbreviated if the options say so. `readable` ones may be printed as a string.
    pub fn bytes(&mut self, bytes: &[u8], readable: bool) -> Outcome {
        let mut shown = &bytes[..bytes.len().min(self.options.most_bytes)];
        match readable.then(|| self.shown_text(bytes)).flatten() {
            Some(text) => {
                shown = text.as_bytes();
                self.string(text)?;
            }
            None => self.quoted(shown.chunks(PIECE), literal::escape_bytes)?,
        }
        if shown.len() < bytes.len() {
            self.out.put("...");
            self.size(bytes.len(), "bytes");
        }
        Ok(())
    }

    /// The part of `bytes` that is printed, without a character that it would cut, if that is UTF-8.
    pub fn shown_text<'b>(&self, bytes: &'b [u8]) -> Option<&'b str> {
        let end = bytes.len().min(self.options.most_bytes);
        let starts_character = |&index: &usize| !bytes.get(index).copied().is_some_and(continues_character);
        let end = (end.saturating_sub(3)..=end).rev().find(starts_character)?;
        simdutf8::basic::from_utf8(&bytes[..end]).ok()
    }

    fn quoted<T>(&mut self, pieces: impl Iterator<Item = T>, escape: impl Fn(T, &mut Vec<u8>)) -> Outcome {
        let (before, after) = self.marks(Token::String);
        self.out.put(before);
        self.out.push(b'"');
        for piece in pieces {
            escape(piece, self.out);
            self.out.spill_if_full()?;
        }
        self.out.push(b'"');
        self.out.put(after);
        Ok(())
    }
}
