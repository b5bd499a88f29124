//! `@csv`, `@base64` and the other formats. Bytes go into them as they print, but for those that encode bytes.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use jaq_core::native::{bome, v};

use super::Function;
use crate::value::{Printer, Type, Val, ValError, ValR};

pub fn functions() -> Vec<Function> {
    vec![
        ("@csv", v(0), |(_, row)| bome(CSV.row(row))),
        ("@tsv", v(0), |(_, row)| bome(TSV.row(row))),
        ("@sh", v(0), |(_, words)| {
            bome(SHELL.row(if words.type_of() == Type::Array { words } else { Val::array(vec![words]) }))
        }),
        ("@base64", v(0), |(_, value)| bome(Ok(BASE64_STANDARD.encode(content(&value)).into()))),
        ("@hex", v(0), |(_, value)| bome(Ok(hex::encode(content(&value)).into()))),
        ("@base64d", v(0), |(_, value)| bome(decode_text(value))),
    ]
}

fn content(value: &Val) -> Bytes {
    value.as_content().cloned().unwrap_or_else(|| value.to_text())
}

/// Bytes read as base64, so decoding them gives what they hold, also after a string function.
fn decode_text(value: Val) -> ValR {
    /// As in jq, the text ends at its first `=`, and spare bits are ignored.
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    if let Val::Bytes(bytes) | Val::Decoded(bytes) = value.plain() {
        return Ok(Val::Str(bytes.clone()));
    }
    let text = value.to_text();
    let decoded = LENIENT.decode(text.split(|byte| *byte == b'=').next().unwrap_or_default());
    decoded.map(|bytes| Val::Str(bytes.into())).map_err(|_| ValError::str(format_args!("{value} is not base64")))
}

/// A format for a row of scalars.
struct RowFormat {
    name: &'static str,
    separator: u8,
    quote: &'static [u8],
    null: &'static [u8],
    escape: fn(u8) -> Option<&'static [u8]>,
}

const CSV: RowFormat = RowFormat {
    name: "@csv",
    separator: b',',
    quote: b"\"",
    null: b"",
    escape: |byte| (byte == b'"').then_some(b"\"\""),
};

const TSV: RowFormat = RowFormat {
    name: "@tsv",
    separator: b'\t',
    quote: b"",
    null: b"",
    escape: |byte| match byte {
        b'\\' => Some(b"\\\\"),
        b'\t' => Some(b"\\t"),
        b'\n' => Some(b"\\n"),
        b'\r' => Some(b"\\r"),
        _ => None,
    },
};

const SHELL: RowFormat = RowFormat {
    name: "@sh",
    separator: b' ',
    quote: b"'",
    null: b"null",
    escape: |byte| (byte == b'\'').then_some(b"'\\''"),
};

impl RowFormat {
    fn row(&self, row: Val) -> ValR {
        if row.type_of() != Type::Array {
            return Err(ValError::str(format_args!("{} takes an array, not {row}", self.name)));
        }
        let (mut line, printer) = (Vec::with_capacity(16 * row.len()), Printer::default());
        for (index, cell) in row.items().enumerate() {
            line.extend((index > 0).then_some(self.separator));
            match cell.type_of() {
                Type::Null => line.extend_from_slice(self.null),
                Type::Number if cell.number()?.needs_quotes() => line.extend_from_slice(&cell.to_text()),
                Type::Boolean | Type::Number => printer.value(&mut line, &cell, 0).expect("a vector takes any write"),
                Type::String => self.string(&mut line, &cell.to_text()),
                _ => return Err(ValError::str(format_args!("{} cannot hold {cell}, which is no scalar", self.name))),
            }
        }
        Ok(Val::Str(line.into()))
    }

    fn string(&self, line: &mut Vec<u8>, text: &[u8]) {
        line.extend_from_slice(self.quote);
        for &byte in text {
            match (self.escape)(byte) {
                Some(escape) => line.extend_from_slice(escape),
                None if byte == 0 => line.extend_from_slice(b"\\0"),
                None => line.push(byte),
            }
        }
        line.extend_from_slice(self.quote);
    }
}
