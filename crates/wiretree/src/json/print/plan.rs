//! What printing needs to know of a type, worked out once so that it never has to consult a descriptor.

use super::short;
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
    /// The JSON name and the schema name.
    pub keys: [Snippet; 2],
    /// The names of its enum, or of the enum that its map leads to, in quotes and by ascending number.
    values: Box<[(i32, Snippet)]>,
    pub is_null_value: bool,
}

/// A key or a name that is printed as it is.
pub(super) struct Snippet {
    /// Its start, padded, because a copy of a fixed size needs no call.
    head: [u8; HEAD],
    whole: Box<[u8]>,
}

const HEAD: usize = 32;

impl Plan {
    #[inline(always)]
    pub(super) fn of(table: &Table) -> &Self {
        table.attachment().get().unwrap_or_else(|| Self::attach(table))
    }

    #[cold]
    #[inline(never)]
    fn attach(table: &Table) -> &Self {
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
            ty.numbers
                .iter()
                .filter_map(|&number| Some((number, Snippet::new("\"", ty.name_of(number)?, "\""))))
                .collect()
        };
        Self {
            keys: names.map(Snippet::key),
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
    /// With a comma before it and a colon after it.
    pub fn key(name: &str) -> Self {
        Self::new(",\"", name, "\":")
    }

    fn new(before: &str, text: &str, after: &str) -> Self {
        let mut whole = before.as_bytes().to_vec();
        string::escape(text, &mut whole);
        whole.extend_from_slice(after.as_bytes());
        Self { head: std::array::from_fn(|index| whole.get(index).copied().unwrap_or_default()), whole: whole.into() }
    }

    /// Appends it with `first` in place of its first byte.
    #[inline(always)]
    pub fn append_with(&self, first: u8, out: &mut Vec<u8>) {
        let len = self.whole.len();
        if len > HEAD {
            return self.append_long(first, out);
        }
        short::block_with(out, first, &self.head, len);
    }

    #[inline(never)]
    fn append_long(&self, first: u8, out: &mut Vec<u8>) {
        out.push(first);
        out.extend_from_slice(self.without_first());
    }

    pub fn without_first(&self) -> &[u8] {
        &self.whole[1..]
    }
}
