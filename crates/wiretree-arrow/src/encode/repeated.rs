//! Columns of lists and maps.

use std::{collections::HashSet, ops::Range};

use arrow_array::{Array, cast::AsArray};
use arrow_schema::DataType;
use wiretree::{
    MapKey, PathStep,
    reflect::{FieldDescriptor, Kind},
    wire::Value,
};

use super::{
    EncodeOptions,
    element::{Content, Element, null_element},
    mismatch,
    output::{DELIMITED, Output, tag},
    scalars::Scalars,
};
use crate::{
    Error,
    arrays::{Nulls, Ranges},
    error::key_step,
};

pub(super) struct ListRows<'a> {
    ranges: Ranges<'a>,
    elements: Element<'a>,
    /// The tag of the whole list, if it is packed.
    packed_tag: Option<u64>,
}

impl<'a> ListRows<'a> {
    pub fn bind(field: &FieldDescriptor, column: &'a dyn Array, options: &EncodeOptions) -> Result<Self, Error> {
        let (ranges, elements) = Ranges::of(column).ok_or_else(|| mismatch(column, "a list"))?;
        Self::new(field, ranges, elements, options)
    }

    pub fn new(
        field: &FieldDescriptor,
        ranges: Ranges<'a>,
        elements: &'a dyn Array,
        options: &EncodeOptions,
    ) -> Result<Self, Error> {
        let packed_tag = field.is_packed().then(|| tag(field.number(), DELIMITED));
        Ok(Self { ranges, elements: Element::bind(field, elements, options)?, packed_tag })
    }

    #[inline(never)]
    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        let (rows, nulls) = (self.ranges.get(row), &self.elements.nulls);
        match (self.packed_tag, &self.elements.content) {
            _ if rows.is_empty() => Ok(()),
            (Some(tag), Content::Scalars(scalars)) => out.delimited(tag, |out| {
                if nulls.is_empty() && scalars.pack(rows.clone(), out) {
                    return Ok(());
                }
                for_each(rows, |row| match nulls.contains(row) {
                    true => Err(null_element()),
                    false => scalars.get(row).map(|value| out.value(value)),
                })
            }),
            _ => for_each(rows, |row| self.elements.write_present(row, out)),
        }
    }
}

/// Visits the elements of one list, and adds the index to an error.
#[inline(always)]
pub(super) fn for_each(rows: Range<usize>, mut visit: impl FnMut(usize) -> Result<(), Error>) -> Result<(), Error> {
    for (index, row) in rows.enumerate() {
        visit(row).map_err(|error| error.within(PathStep::Index(index)))?;
    }
    Ok(())
}

pub(super) struct MapRows<'a> {
    ranges: Ranges<'a>,
    tag: u64,
    /// Of the entries.
    nulls: Nulls,
    keys: Element<'a>,
    key_kind: Kind,
    values: Element<'a>,
}

impl<'a> MapRows<'a> {
    /// Takes a map, or a list of structs of `key` and `value`.
    pub fn bind(
        field: &FieldDescriptor,
        [key, value]: &[FieldDescriptor; 2],
        column: &'a dyn Array,
        options: &EncodeOptions,
    ) -> Result<Self, Error> {
        let parts = || {
            let (ranges, entries) = Ranges::of(column)?;
            let entries = entries.as_struct_opt().filter(|entries| entries.num_columns() == 2)?;
            Some(match column.data_type() {
                DataType::Map(..) => (ranges, entries, entries.column(0), entries.column(1)),
                _ => (ranges, entries, entries.column_by_name("key")?, entries.column_by_name("value")?),
            })
        };
        let (ranges, entries, keys, values) = parts().ok_or_else(|| mismatch(column, "a map"))?;
        Ok(Self {
            ranges,
            tag: tag(field.number(), DELIMITED),
            nulls: Nulls::of(entries),
            keys: Element::bind(key, keys, options).map_err(|error| error.within(key))?,
            key_kind: key.kind(),
            values: Element::bind(value, values, options).map_err(|error| error.within(PathStep::UnnamedKey))?,
        })
    }

    #[inline(never)]
    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        let rows = self.ranges.get(row);
        for row in rows.clone() {
            let entry = |out: &mut Output| {
                if self.nulls.contains(row) {
                    return Err(null_element());
                }
                self.keys.write_present(row, out)?;
                self.values.write_present(row, out)
            };
            out.delimited(self.tag, entry).map_err(|error| error.within(self.step(row)))?;
        }
        // A reader would keep only the last.
        match self.repeated_key(rows) {
            Some(row) => Err(Error::value("the map has this key twice").within(self.step(row))),
            None => Ok(()),
        }
    }

    #[inline]
    fn key(&self, row: usize) -> Option<Value<'a>> {
        let Content::Scalars(keys) = &self.keys.content else { return None };
        Scalars::get(keys, row).ok()
    }

    fn repeated_key(&self, mut rows: Range<usize>) -> Option<usize> {
        const FEW: usize = 16;
        if rows.len() > FEW {
            let mut seen = HashSet::with_capacity(rows.len());
            return rows.find(|row| !seen.insert(self.key(*row)));
        }
        let (mut seen, first) = ([None; FEW], rows.start);
        rows.find(|row| {
            let (index, key) = (row - first, self.key(*row));
            seen[index] = key;
            seen[..index].contains(&key)
        })
    }

    #[cold]
    fn step(&self, row: usize) -> PathStep {
        if self.nulls.contains(row) || self.keys.nulls.contains(row) {
            return PathStep::UnnamedKey;
        }
        key_step(match (self.key(row), self.key_kind) {
            (Some(Value::LengthDelimited(text)), _) => MapKey::String(text.into()),
            (Some(Value::Varint(bits)), Kind::Bool) => MapKey::Bool(bits != 0),
            (Some(Value::Varint(bits)), Kind::Int32) => MapKey::I32(bits as i32),
            (Some(Value::Varint(bits)), Kind::Uint32) => MapKey::U32(bits as u32),
            (Some(Value::Varint(bits)), Kind::Sint32) => MapKey::I32(unzigzag(bits) as i32),
            (Some(Value::Varint(bits)), Kind::Sint64) => MapKey::I64(unzigzag(bits)),
            (Some(Value::Fixed32(bits)), Kind::Sfixed32) => MapKey::I32(bits.cast_signed()),
            (Some(Value::Fixed32(bits)), _) => MapKey::U32(bits),
            (Some(Value::Varint(bits) | Value::Fixed64(bits)), Kind::Uint64 | Kind::Fixed64) => MapKey::U64(bits),
            (Some(Value::Varint(bits) | Value::Fixed64(bits)), _) => MapKey::I64(bits.cast_signed()),
            _ => return PathStep::UnnamedKey,
        })
    }
}

fn unzigzag(bits: u64) -> i64 {
    (bits >> 1).cast_signed() ^ -(bits & 1).cast_signed()
}
