//! Bytes as hex in place of base64: which fields, and the digits.

use crate::reflect::FieldRef;

/// The bytes fields that are hex.
#[derive(Clone, Debug)]
pub(super) struct HexFields {
    pub all: bool,
    pub names: Vec<String>,
}

impl HexFields {
    pub const NONE: Self = Self { all: false, names: Vec::new() };

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        !self.all && self.names.is_empty()
    }

    /// For a bytes field, which may be the value field of a map's entry.
    #[inline]
    pub fn contains(&self, field: FieldRef<'_>) -> bool {
        self.all || !self.names.is_empty() && self.is_named(field)
    }

    #[inline(never)]
    fn is_named(&self, field: FieldRef<'_>) -> bool {
        let field = map_of(field).unwrap_or(field);
        self.names.iter().any(|name| [field.name(), &field.json_name, &field.full_name].contains(&name.as_str()))
    }
}

/// The map field whose entries have this field. An entry's type is declared in the message that has the map.
fn map_of(field: FieldRef<'_>) -> Option<FieldRef<'_>> {
    let entry = field.containing_type();
    let (outer, _) = entry.def().full_name.rsplit_once('.').filter(|_| entry.proto.options().map_entry())?;
    let mut fields = entry.pool().message(outer)?.fields();
    fields.find(|map| map.message_type().is_some_and(|ty| ty.full_name == entry.full_name))
}

pub(super) fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    let digit = |half: u8| b"0123456789abcdef"[usize::from(half)];
    out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}

/// Appends the bytes of pairs of digits in either case. Returns whether that is all there was.
pub(super) fn decode(text: &str, out: &mut Vec<u8>) -> bool {
    let half = |digit: u8| char::from(digit).to_digit(16);
    let start = out.len();
    out.extend(
        text.as_bytes().as_chunks().0.iter().map_while(|&[high, low]| Some((half(high)? << 4 | half(low)?) as u8)),
    );
    2 * (out.len() - start) == text.len()
}
