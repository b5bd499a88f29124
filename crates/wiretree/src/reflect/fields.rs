//! Iterating over the fields of a message that are set.

use std::convert::Infallible;

use super::{FieldDescriptor, Value, convert::BadText, lent::TableDescriptors};
use crate::engine::{Handle, SetFields, TableField, View};

/// What [`DynamicMessage::field_refs`](super::DynamicMessage::field_refs) returns.
#[derive(Clone)]
pub(super) struct Fields<'a> {
    message: &'a Handle,
    descriptors: &'a TableDescriptors,
    /// Made by the first call of `next`. Most messages have few fields, so `fold` gains much by doing without it.
    remaining: Option<SetFields<'a>>,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn of(message: &'a Handle) -> Self {
        Self { message, descriptors: TableDescriptors::of(message.table()), remaining: None }
    }

    #[inline(always)]
    fn item(&self, field: &'a TableField, view: View<'a>) -> (&'a FieldDescriptor, Value<'a>) {
        (self.descriptors.field(field), Value::of_field(self.message, field, view, BadText::Repaired))
    }

    #[inline(never)]
    fn fold_in_steps<T>(self, mut result: T, mut step: impl FnMut(T, <Self as Iterator>::Item) -> T) -> T {
        for item in self {
            result = step(result, item);
        }
        result
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a FieldDescriptor, Value<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (field, view) = self.remaining.get_or_insert_with(|| self.message.fields()).next()?;
        Some(self.item(field, view))
    }

    #[inline(always)]
    fn fold<T, F: FnMut(T, Self::Item) -> T>(self, result: T, mut step: F) -> T {
        if self.remaining.is_some() {
            return self.fold_in_steps(result, step);
        }
        let Some(fields) = self.message.slotted_fields() else {
            return Self { remaining: None, ..self }.fold_in_steps(result, step);
        };
        let Ok(result) = fields.try_fold(
            result,
            #[inline(always)]
            |result, field, view| Ok::<_, Infallible>(step(result, self.item(field, view))),
        );
        result
    }
}
