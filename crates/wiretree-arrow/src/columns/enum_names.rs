//! Enums as their names.

use std::{io::Write, sync::Arc};

use arrow_array::StringArray;
use arrow_buffer::{NullBuffer, OffsetBuffer};
use wiretree::reflect::FieldDescriptor;

use super::buffers::Slots;

/// Holds numbers until it is finished, so that a row that was never set gets the name of zero.
#[derive(Clone)]
pub(crate) struct EnumNames {
    pub(super) numbers: Slots<i32>,
    field: FieldDescriptor,
    /// The names of the small numbers, which spares most rows a search.
    small: Arc<[Option<Box<str>>]>,
    longest: usize,
}

impl EnumNames {
    pub(super) fn new(field: &FieldDescriptor) -> Self {
        let values = || field.enum_type().into_iter().flat_map(|ty| ty.values());
        let longest = values().map(|value| value.name().len()).fold("-2147483648".len(), usize::max);
        let small = (0..=values().count().min(64) as i32).map(|number| field.enum_name(number).map(Box::from));
        Self { numbers: Slots::default(), field: field.clone(), small: small.collect(), longest }
    }

    pub(super) fn width(&self) -> usize {
        size_of::<i32>() + self.longest
    }

    pub(super) fn finish(&mut self, rows: usize, nulls: Option<NullBuffer>) -> StringArray {
        let (mut offsets, mut text) = (Vec::with_capacity(rows + 1), Vec::new());
        offsets.push(0);
        for (row, number) in self.numbers.finish(rows).into_iter().enumerate() {
            if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
                match self.small.get(number as usize).map_or_else(|| self.field.enum_name(number), Option::as_deref) {
                    Some(name) => text.extend_from_slice(name.as_bytes()),
                    None => _ = write!(text, "{number}"),
                }
            }
            offsets.push(text.len() as i32);
        }
        text.shrink_to_fit();
        StringArray::new(OffsetBuffer::new(offsets.into()), text.into(), nulls)
    }
}
