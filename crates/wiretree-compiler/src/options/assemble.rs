//! Merging the settings of one declaration, and leaving out those with source retention.

use std::collections::HashMap;
use std::error::Error;

use wiretree::descriptor::field_options::OptionRetention;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicBuilder, DynamicMessage, FieldDescriptor, MessageDescriptor};
use wiretree::{ParseError, ReflectError, UnknownFields};

use super::Interpreted;
use super::setting::{Encoded, partial};
use crate::ast::{OptionList, Target};
use crate::report::Report;

/// What becomes of the options with source retention.
#[derive(Clone, PartialEq)]
pub enum Retention {
    Keep,
    /// They are looked for in the type that the settings were read with.
    Strip,
    /// They are looked for in this type, and what it does not know stays as it was written.
    StripAs(MessageDescriptor),
}

pub fn assemble(
    list: &OptionList,
    settings: &[Option<Encoded>],
    retention: Retention,
    report: &mut Report,
) -> Interpreted {
    merge(list, settings, retention).unwrap_or_else(|error| {
        if let Some(first) = list.settings.first() {
            report.error(first.span(), format!("these options cannot be read back: {error}"));
        }
        Interpreted { all: DynamicMessage::new(&list.target.options_type()), output: None, paths: Vec::new() }
    })
}

fn merge(list: &OptionList, settings: &[Option<Encoded>], retention: Retention) -> Result<Interpreted, Box<dyn Error>> {
    let built_in = list.target.options_type();
    let normalise = |bytes| in_output_order(&built_in, bytes);
    // protoc reads the standard options first, which shows if they are newer than its own.
    let (extensions, standard): (Vec<_>, Vec<_>) =
        settings.iter().flatten().partition(|setting| setting.fields[0].is_extension());
    let bytes: Vec<u8> = standard.iter().chain(&extensions).flat_map(|setting| setting.message.to_vec()).collect();
    let all = normalise(bytes.clone())?;
    let mut paths = paths(settings);
    if retention == Retention::Keep || bytes.is_empty() {
        return Ok(Interpreted { output: Some(all.clone()), all, paths });
    }

    let mut types = settings.iter().flatten().map(|setting| setting.message.descriptor());
    let custom = match retention {
        Retention::StripAs(ty) => Some(ty),
        _ => types.find(|ty| *ty != built_in),
    };
    let mut message = match &custom {
        Some(ty) => DynamicMessage::parse_with(ty, bytes, &partial())?.to_builder(),
        None => all.to_builder(),
    };
    let mut stripped = Vec::new();
    strip(&mut message, &mut Vec::new(), &mut stripped)?;
    if custom.is_none() && stripped.is_empty() {
        return Ok(Interpreted { output: Some(all.clone()), all, paths });
    }
    for path in &mut paths {
        path.take_if(|path| stripped.iter().any(|prefix| path.starts_with(prefix)));
    }
    let output = Some(message.to_canonical_vec()).filter(|bytes| !bytes.is_empty()).map(normalise).transpose()?;
    Ok(Interpreted { all, output, paths })
}

/// protoc writes the standard options merged and by number, and then the custom ones as they come.
fn in_output_order(built_in: &MessageDescriptor, bytes: Vec<u8>) -> Result<DynamicMessage, ParseError> {
    let mut standard = DynamicMessage::parse_with(built_in, bytes, &partial())?.to_builder();
    let custom = standard.unknown_fields();
    let mut bytes = standard.set_unknown_fields(UnknownFields::new()).to_canonical_vec();
    bytes.extend_from_slice(custom.as_bytes());
    DynamicMessage::parse_with(built_in, bytes, &partial())
}

/// The field numbers of each setting, and for a repeated field how many like it came before.
fn paths(settings: &[Option<Encoded>]) -> Vec<Option<Vec<i32>>> {
    let mut counts = HashMap::new();
    let mut path = |setting: &Encoded| {
        let mut path: Vec<_> = setting.fields.iter().map(|field| field.number() as i32).collect();
        if setting.fields.last().is_some_and(FieldDescriptor::is_repeated) {
            path.push(*counts.entry(path.clone()).and_modify(|count| *count += 1).or_insert(0));
        }
        path
    };
    settings.iter().map(|setting| setting.as_ref().map(&mut path)).collect()
}

/// Clears the fields with source retention, and lists their paths.
fn strip(message: &mut DynamicBuilder, path: &mut Vec<i32>, stripped: &mut Vec<Vec<i32>>) -> Result<(), ReflectError> {
    let present: Vec<_> = message.fields().map(|(field, _)| field).collect();
    for field in present {
        path.push(field.number() as i32);
        let mut is_gone = field.options().retention() == OptionRetention::RetentionSource;
        // protoc does not look inside groups.
        if !is_gone && !field.is_group() {
            edit_children(message, &field, |index, child| {
                let (depth, stripped_before) = (path.len(), stripped.len());
                path.extend(index.map(|index| index as i32));
                strip(child, path, stripped)?;
                path.truncate(depth);
                // An options message that this has emptied goes too, even as the value of another option.
                let is_emptied = stripped.len() > stripped_before && child.serialized_size() == 0;
                is_gone = is_emptied && index.is_none() && Target::of_options(child.descriptor().full_name()).is_some();
                Ok(())
            })?;
        }
        if is_gone {
            message.clear_field(&field)?;
            stripped.push(path.clone());
        }
        path.pop();
    }
    Ok(())
}

/// Calls `edit` on each message in a field that is present, with its index if the field is a list.
pub fn edit_children(
    message: &mut DynamicBuilder,
    field: &FieldDescriptor,
    mut edit: impl FnMut(Option<usize>, &mut DynamicBuilder) -> Result<(), ReflectError>,
) -> Result<(), ReflectError> {
    if field.message_type().is_none() || field.is_map() {
        return Ok(());
    }
    match message.field(field).as_list().map(|list| list.len()) {
        Some(length) => (0..length).try_for_each(|index| edit(Some(index), message.repeated_field_mut(field, index)?)),
        None => edit(None, message.field_mut(field)?),
    }
}
