//! The columns of a message's fields.

use std::sync::Arc;

use wiretree::{
    UnknownFields,
    reflect::{DynamicMessage, FieldDescriptor, FieldReader, Kind, MessageDescriptor, Value},
};

use super::{Column, Columns, Rows, Size, Values, fill::Source, for_each};
use crate::{Error, ErrorKind, Remedy, Unknown, names};

#[derive(Clone)]
pub(crate) struct MessageColumns {
    /// One for each field. If unknown fields are kept, theirs comes after those.
    pub columns: Columns,
    fields: Arc<[(FieldReader, Kind)]>,
    unknown: Unknown,
    /// The type, if it allows extensions.
    extensible: Option<MessageDescriptor>,
}

impl MessageColumns {
    /// Unless unknown fields are dropped, `fields` has all that the type has.
    pub fn new(ty: &MessageDescriptor, fields: Vec<(Column, FieldDescriptor)>, unknown: Unknown) -> Self {
        let (mut columns, fields): (Vec<_>, Vec<_>) =
            fields.into_iter().map(|(column, field)| (column, (FieldReader::new(&field), field.kind()))).unzip();
        // Without any column, a file could not tell how many rows it has.
        if unknown == Unknown::Keep || columns.is_empty() {
            columns.push(Column::nullable(&names::unknown_fields(ty), Values::binary()));
        }
        Self {
            columns: Columns(columns),
            fields: fields.into(),
            unknown,
            extensible: ty.extension_ranges().next().map(|_| ty.clone()),
        }
    }

    pub fn fill(&mut self, rows: &Rows<'_>, size: &mut Size) -> Result<(), Error> {
        for (Column { values, is_set, .. }, (reader, kind)) in self.columns.0.iter_mut().zip(&*self.fields) {
            let source = Source { reader, kind: *kind, rows };
            values.fill(source, is_set.as_mut(), size).map_err(|error| error.within(reader.field()))?;
        }
        if self.unknown == Unknown::Drop {
            return Ok(());
        }
        for_each(rows, |row, message| {
            let may_have_more = self.extensible.is_some() || message.has_unknown_fields();
            if may_have_more { self.set_unknown(row, message, size) } else { Ok(()) }
        })
    }

    #[inline(never)]
    fn set_unknown(&mut self, row: usize, message: &DynamicMessage, size: &mut Size) -> Result<(), Error> {
        let mut unknown = message.unknown_fields();
        if let Some(ty) = &self.extensible {
            add_foreign_extensions(&mut unknown, ty, message)?;
        }
        match self.columns.0.last_mut() {
            _ if unknown.is_empty() => Ok(()),
            Some(column) if self.unknown == Unknown::Keep => column.set(row, Value::Bytes(unknown.as_bytes()), size),
            _ => Err(refusal(message, &unknown, Remedy::KeepUnknownFields)),
        }
    }
}

/// Generated code can give a message extensions that the pool of `ty` lacks. To the columns they are unknown fields.
fn add_foreign_extensions(
    unknown: &mut UnknownFields,
    ty: &MessageDescriptor,
    message: &DynamicMessage,
) -> Result<(), Error> {
    for (field, _) in message.field_refs() {
        if field.is_extension() && ty.extension_by_number(field.number()).as_ref() != Some(field) {
            let mut alone = DynamicMessage::builder(ty);
            alone.set_field(field, message.field_exact(field)).map_err(Error::invalid)?;
            unknown.merge_from(&UnknownFields::parse(&alone.to_vec())?);
        }
    }
    Ok(())
}

#[cold]
fn refusal(message: &DynamicMessage, unknown: &UnknownFields, remedy: Remedy) -> Error {
    let number = unknown.iter().next().map_or(0, |(number, _)| number);
    let error = match message.descriptor_ref().field_refs().iter().find(|field| field.number() == number) {
        // Such as a number that a closed enum lacks.
        Some(field) => Error::value("a value that the schema does not allow here is an unknown field").within(field),
        None => Error::new(ErrorKind::UnknownField(number)),
    };
    error.with_remedy(remedy)
}

/// Fails if a message has unknown fields that have no place and may not be dropped. `to_keep` would give them one.
#[inline(always)]
pub(crate) fn refuse_unknown(message: &DynamicMessage, unknown: Unknown, to_keep: Remedy) -> Result<(), Error> {
    match unknown {
        _ if !message.has_unknown_fields() => Ok(()),
        Unknown::Refuse => Err(refusal(message, &message.unknown_fields(), Remedy::KeepUnknownFields)),
        Unknown::Keep => Err(refusal(message, &message.unknown_fields(), to_keep)),
        Unknown::Drop => Ok(()),
    }
}
