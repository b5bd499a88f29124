//! Printing the values that are not messages.

use super::{Printer, Separator, declaration, plan::Spelling, short};
use crate::{
    engine::{Encoding, TableField, View},
    json::{hex, number, string},
    textual::{Fault, Outcome, PIECE},
};

impl Printer<'_, '_> {
    /// Prints a number, a bool or an enum.
    #[inline(always)]
    pub(super) fn number(&mut self, kind: Encoding, spelling: &Spelling, bits: u64) {
        match kind {
            Encoding::Bool if bits == 0 => short::block(self.out, b"false", 5),
            Encoding::Bool => short::block(self.out, b"true", 4),
            Encoding::Enum => self.enumeration(spelling, bits as i32),
            Encoding::Float => self.float(f32::from_bits(bits as u32)),
            Encoding::Double => self.float(f64::from_bits(bits)),
            Encoding::Int32 | Encoding::Sint32 | Encoding::Sfixed32 => self.integer(bits as i32, bits, false),
            Encoding::Uint32 | Encoding::Fixed32 => self.integer(bits as u32, bits, false),
            Encoding::Int64 | Encoding::Sint64 | Encoding::Sfixed64 => {
                self.integer(bits as i64, bits, !self.options.unquoted_int64);
            }
            _ => self.integer(bits, bits, !self.options.unquoted_int64),
        }
    }

    #[inline(always)]
    fn integer(&mut self, value: impl itoa::Integer, bits: u64, is_quoted: bool) {
        if !short::integer(self.out, None, bits, is_quoted) {
            self.long_integer(value, is_quoted);
        }
    }

    /// Prints a list of numbers, bools or enums.
    #[inline(never)]
    pub(super) fn numbers<W: Into<u64> + Copy>(&mut self, kind: Encoding, spelling: &Spelling, words: &[W]) -> Outcome {
        let is_integer = !matches!(kind, Encoding::Bool | Encoding::Enum | Encoding::Float | Encoding::Double);
        let (is_short, is_quoted) =
            (is_integer && !self.options.pretty, size_of::<W>() == 8 && !self.options.unquoted_int64);
        let mut separator = self.open(b'[');
        for &word in words {
            if is_short && short::integer(self.out, Some(separator.0), word.into(), is_quoted) {
                separator = Separator::COMMA;
            } else {
                self.separate(&mut separator);
                self.number(kind, spelling, word.into());
            }
            self.out.spill_if_full()?;
        }
        self.close(separator, b']')
    }

    #[inline(never)]
    pub(super) fn long_integer(&mut self, value: impl itoa::Integer, is_quoted: bool) {
        if is_quoted {
            self.out.push(b'"');
        }
        self.out.put(itoa::Buffer::new().format(value));
        if is_quoted {
            self.out.push(b'"');
        }
    }

    #[inline(never)]
    fn float(&mut self, value: impl zmij::Float + Into<f64> + Copy) {
        self.out.put(number::format(value, &mut zmij::Buffer::new()));
    }

    #[inline(never)]
    fn enumeration(&mut self, spelling: &Spelling, number: i32) {
        match spelling.enum_name(number) {
            Some(_) if spelling.is_null_value => self.out.put("null"),
            Some(name) if !self.options.enums_as_numbers => name.append_with(b'"', self.out),
            _ => self.long_integer(number, false),
        }
    }

    #[inline(always)]
    pub(super) fn map_key(&mut self, kind: Encoding, key: View<'_>) -> Outcome {
        match key {
            View::Bits(_) => self.string(&kind.map_key(key).to_string()),
            _ => self.blob(kind, key),
        }
    }

    /// Prints a string or bytes.
    #[inline(always)]
    pub(super) fn blob(&mut self, kind: Encoding, blob: View<'_>) -> Outcome {
        match blob {
            View::Text(text) => self.string(text),
            View::Bytes(bytes) if kind == Encoding::Bytes => self.bytes(bytes),
            _ => self.unverified_blob(kind, blob.bytes().unwrap_or_default()),
        }
    }

    #[inline(never)]
    pub(super) fn unverified_blob(&mut self, kind: Encoding, bytes: &[u8]) -> Outcome {
        if kind == Encoding::Bytes {
            self.bytes(bytes)
        } else {
            self.string(str::from_utf8(bytes).map_err(|_| not_utf8())?)
        }
    }

    #[inline(always)]
    pub(super) fn string(&mut self, text: &str) -> Outcome {
        if text.len() <= short::MAX_STRING { self.short_string(text) } else { self.any_string(text) }
    }

    #[inline(never)]
    fn short_string(&mut self, text: &str) -> Outcome {
        if short::string(self.out, text.as_bytes()) { Ok(()) } else { self.any_string(text) }
    }

    #[inline(never)]
    fn any_string(&mut self, mut text: &str) -> Outcome {
        self.out.push(b'"');
        if text.len() > PIECE {
            text = self.all_but_the_last_piece(text)?;
        }
        string::escape(text, self.out);
        self.out.push(b'"');
        Ok(())
    }

    #[cold]
    fn all_but_the_last_piece<'t>(&mut self, mut text: &'t str) -> Outcome<&'t str> {
        while text.len() > PIECE {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(PIECE));
            string::escape(piece, self.out);
            self.out.spill_if_full()?;
        }
        Ok(text)
    }

    #[inline(never)]
    fn bytes(&mut self, bytes: &[u8]) -> Outcome {
        const { assert!(PIECE.is_multiple_of(3), "only the last piece may be padded") };
        self.encoded(bytes, string::encode_base64)
    }

    #[cold]
    pub(super) fn is_hex(&self, field: &TableField) -> bool {
        field.kind == Encoding::Bytes && self.options.hex.contains(declaration(field))
    }

    /// Prints bytes, or a list of them.
    #[cold]
    pub(super) fn hex(&mut self, view: View<'_>) -> Outcome {
        match view.bytes() {
            Some(bytes) => self.encoded(bytes, hex::encode),
            None => self.array(view.elements(), Self::hex),
        }
    }

    fn encoded(&mut self, bytes: &[u8], encode: impl Fn(&[u8], &mut Vec<u8>)) -> Outcome {
        self.out.push(b'"');
        for piece in bytes.chunks(PIECE) {
            encode(piece, self.out);
            self.out.spill_if_full()?;
        }
        self.out.push(b'"');
        Ok(())
    }
}

pub(super) fn not_utf8() -> Fault {
    Fault::new("expected a string, found bytes that are not UTF-8, which only binary and text format can hold")
}
