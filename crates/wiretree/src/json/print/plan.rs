//! What printing needs to know of a type, worked out once so that it never has to consult a descriptor.

use crate::{
    engine::Table,
    json::{
        form::{Form, is_null_value},
        string,
    },
    reflect::{Described, EnumRef, FieldRef},
};

pub(super) struct Plan {
    pub(super) form: Form,
    /// One for each field of the table.
    pub(super) fields: Box<[Spelling]>,
}

/// The names that are printed for a field.
pub(super) struct Spelling {
    /// The JSON name and the schema name, each with its quotes and colon.
    pub keys: [Snippet; 2],
    /// The names of its enum, or of the enum that its map leads to, in quotes and by ascending number.
    values: Box<[(i32, Snippet)]>,
    pub is_null_value: bool,
}

/// Text that is printed as it is.
pub(super) struct Snippet {
    /// Padded, because a copy of a fixed size needs no call.
    head: [u8; 32],
    length: usize,
    tail: Box<[u8]>,
}

impl Plan {
    #[inline]
    pub(super) fn of(table: &Table) -> &Self {
        table.attachment().get_or_init(|| {
            let described = Described::of(table);
            let fields = table.fields().iter().map(|field| Spelling::new(described.field(field))).collect();
            Self { form: Form::of(described.message), fields }
        })
    }
}

impl Spelling {
    pub fn new(field: FieldRef<'_>) -> Self {
        let extension = format!("[{}]", field.full_name);
        let names = if field.is_extension { [&*extension; 2] } else { [&field.json_name, field.name()] };
        let value = field.map_entry().map_or(field, |(_, value)| value);
        let named = |ty: EnumRef<'_>| {
            ty.numbers.iter().filter_map(|&number| Some((number, Snippet::quoted(ty.name_of(number)?, "")))).collect()
        };
        Self {
            keys: names.map(|name| Snippet::quoted(name, ":")),
            values: value.enum_type().map(named).unwrap_or_default(),
            is_null_value: is_null_value(value),
        }
    }

    #[inline]
    pub fn enum_name(&self, number: i32) -> Option<&Snippet> {
        // Most enums count up without gaps.
        let guess = self.values.get(number.wrapping_sub(self.values.first()?.0) as usize);
        let found = guess
            .filter(|value| value.0 == number)
            .or_else(|| self.values.get(self.values.binary_search_by_key(&number, |value| value.0).ok()?));
        found.map(|(_, name)| name)
    }
}

impl Snippet {
    pub fn quoted(text: &str, suffix: &str) -> Self {
        let mut bytes = vec![b'"'];
        string::escape(text, &mut bytes);
        bytes.push(b'"');
        bytes.extend_from_slice(suffix.as_bytes());
        let head = std::array::from_fn(|index| bytes.get(index).copied().unwrap_or_default());
        Self { head, length: bytes.len(), tail: bytes.get(head.len()..).unwrap_or_default().into() }
    }

    #[inline(always)]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.head);
        if end <= out.len() { out.truncate(end) } else { out.extend_from_slice(&self.tail) }
    }
}
