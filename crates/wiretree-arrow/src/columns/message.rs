//! The columns of a message's fields.

use wiretree::{
    ParseOptions,
    reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value},
};

use super::{Column, Columns, Size, Values};
use crate::{Error, ErrorKind, Remedy, Unknown, names};

#[derive(Clone)]
pub(crate) struct MessageColumns {
    /// If unknown fields are kept, the last is theirs.
    pub columns: Columns,
    /// For each small field number, where its value goes.
    dense: Box<[Option<Target>]>,
    /// The same for the other numbers, in ascending order.
    sparse: Box<[(u32, Target)]>,
    unknown: Unknown,
}

#[derive(Clone, Copy)]
struct Target {
    column: u32,
    /// Whether the field can hold strings that are not UTF-8, which the loop over fields would show repaired.
    is_lax: bool,
}

impl MessageColumns {
    /// Unless unknown fields are dropped, `fields` has all that the type has.
    pub fn new(ty: &MessageDescriptor, fields: Vec<(Column, FieldDescriptor)>, unknown: Unknown) -> Self {
        let (mut dense, mut sparse) = (vec![None; 2 * ty.field_refs().len().min(512) + 16], Vec::new());
        for (column, (_, field)) in (0..).zip(&fields) {
            let parts = field.map_field_refs().map_or(std::slice::from_ref(field), |parts| parts);
            let is_lax = parts.iter().any(|part| part.kind() == Kind::String && !part.verifies_utf8());
            match dense.get_mut(field.number() as usize) {
                Some(slot) => *slot = Some(Target { column, is_lax }),
                None => sparse.push((field.number(), Target { column, is_lax })),
            }
        }
        sparse.sort_by_key(|(number, _)| *number);
        let mut columns: Vec<_> = fields.into_iter().map(|(column, _)| column).collect();
        // Without any column, a file could not tell how many rows it has.
        if unknown == Unknown::Keep || columns.is_empty() {
            columns.push(Column::nullable(&names::unknown_fields(ty), Values::binary()));
        }
        Self { columns: Columns(columns), dense: dense.into(), sparse: sparse.into(), unknown }
    }

    #[inline(never)]
    pub fn set(&mut self, row: usize, message: &DynamicMessage, size: &mut Size) -> Result<(), Error> {
        let (mut failure, mut has_other_fields) = (None, false);
        // This loop cannot be left early, but it is much quicker than one that can.
        message.field_refs().for_each(
            #[inline(always)]
            |(field, value)| {
                let Some(Target { column, is_lax }) = self.target(field.number()) else {
                    has_other_fields = true;
                    return;
                };
                let column = &mut self.columns.0[column as usize];
                let outcome =
                    if is_lax { set_exact(column, row, message, field, size) } else { column.set(row, value, size) };
                if let Err(error) = outcome {
                    keep_first(&mut failure, error, field);
                }
            },
        );
        match failure {
            Some(error) => Err(error),
            None if self.unknown == Unknown::Drop => Ok(()),
            // Extensions that the type's pool lacks are unknown fields to it.
            None if has_other_fields => self.set_unknown(row, &reparse(message.descriptor_ref(), message)?, size),
            None if message.has_unknown_fields() => self.set_unknown(row, message, size),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn target(&self, number: u32) -> Option<Target> {
        self.dense.get(number as usize).copied().unwrap_or_else(|| self.sparse_target(number))
    }

    #[inline(never)]
    fn sparse_target(&self, number: u32) -> Option<Target> {
        self.sparse.binary_search_by_key(&number, |(number, _)| *number).ok().map(|at| self.sparse[at].1)
    }

    #[cold]
    fn set_unknown(&mut self, row: usize, message: &DynamicMessage, size: &mut Size) -> Result<(), Error> {
        match self.columns.0.last_mut() {
            Some(column) if self.unknown == Unknown::Keep => {
                column.set(row, Value::Bytes(message.unknown_fields().as_bytes()), size)
            }
            _ => refuse_unknown(message, self.unknown, Remedy::KeepUnknownFields),
        }
    }
}

#[inline(never)]
fn set_exact(
    column: &mut Column,
    row: usize,
    message: &DynamicMessage,
    field: &FieldDescriptor,
    size: &mut Size,
) -> Result<(), Error> {
    column.set(row, message.field_exact(field), size)
}

#[cold]
#[inline(never)]
fn keep_first(failure: &mut Option<Error>, error: Error, field: &FieldDescriptor) {
    failure.get_or_insert_with(|| error.within(field));
}

/// Fails if a message has unknown fields that have no place and may not be dropped. `to_keep` would give them one.
#[inline(always)]
pub(crate) fn refuse_unknown(message: &DynamicMessage, unknown: Unknown, to_keep: Remedy) -> Result<(), Error> {
    #[cold]
    fn error(message: &DynamicMessage, remedy: Remedy) -> Error {
        let number = message.unknown_fields().iter().next().map_or(0, |(number, _)| number);
        Error::new(ErrorKind::UnknownField(number)).with_remedy(remedy)
    }
    match unknown {
        Unknown::Refuse if message.has_unknown_fields() => Err(error(message, Remedy::KeepUnknownFields)),
        Unknown::Keep if message.has_unknown_fields() => Err(error(message, to_keep)),
        _ => Ok(()),
    }
}

/// A message as `ty` sees it. It was accepted once, so no limit applies.
#[cold]
pub(crate) fn reparse(ty: &MessageDescriptor, message: &DynamicMessage) -> Result<DynamicMessage, Error> {
    let options = ParseOptions::new().allow_partial(true).max_size(usize::MAX).max_depth(usize::MAX);
    Ok(DynamicMessage::parse_with(ty, message.to_bytes(), &options)?)
}
