//! What a schema says about the messages that its rows came from.

use std::collections::HashSet;

use arrow_schema::{Metadata, Schema};
use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use wiretree::{
    descriptor::FileDescriptorSet,
    prelude::*,
    reflect::{DescriptorPool, MessageDescriptor},
};

use crate::{Error, Options};

const TYPE: &str = "wiretree.type";
const DESCRIPTOR_SET: &str = "wiretree.descriptor_set";
const OPTIONS: &str = "wiretree.options";

/// In the metadata of a field's column.
pub(crate) const FIELD_NUMBER: &str = "wiretree.number";

pub(crate) fn write(ty: &MessageDescriptor, options: &Options) -> Metadata {
    let (needed, mut set) = (needed_files(ty), FileDescriptorSet::builder());
    for file in ty.pool().files().filter(|file| needed.contains(file.name())) {
        set.add_file(file.proto().to_builder().clear_source_code_info());
    }
    Metadata::from([
        (TYPE, ty.full_name().to_owned()),
        (DESCRIPTOR_SET, BASE64.encode(set.build_partial().to_vec())),
        (OPTIONS, BASE64.encode(options.to_bytes())),
    ])
}

pub(crate) fn read(schema: &Schema) -> Result<Option<(MessageDescriptor, Options)>, Error> {
    let Some(name) = schema.metadata().get(TYPE) else { return Ok(None) };
    let damaged = |key, cause: &dyn std::fmt::Display| Error::invalid(format!("in the metadata {key}: {cause}"));
    let decoded = |key| {
        let text = schema.metadata().get(key).ok_or_else(|| damaged(key, &"it is missing"))?;
        BASE64.decode(text).map_err(|error| damaged(key, &error))
    };
    let pool = DescriptorPool::parse(decoded(DESCRIPTOR_SET)?).map_err(|error| damaged(DESCRIPTOR_SET, &error))?;
    let ty = pool.message(name).ok_or_else(|| damaged(TYPE, &format!("the descriptors have no {name:?}")))?;
    Ok(Some((ty, Options::from_bytes(&decoded(OPTIONS)?)?)))
}

/// The names of the files that declare what a message of the type can hold, and their imports.
fn needed_files(ty: &MessageDescriptor) -> HashSet<String> {
    let (mut types, mut seen, mut files) = (vec![ty.clone()], HashSet::new(), Vec::new());
    while let Some(ty) = types.pop() {
        if ty.full_name() == "google.protobuf.Any" {
            return ty.pool().files().map(|file| file.name().to_owned()).collect();
        }
        if seen.insert(ty.full_name().to_owned()) {
            types.extend(ty.field_refs().iter().filter_map(|field| field.message_type()));
            files.extend(ty.extensions().map(|extension| extension.file()).chain([ty.file()]));
        }
    }
    let mut needed = HashSet::new();
    while let Some(file) = files.pop() {
        if needed.insert(file.name().to_owned()) {
            files.extend(file.dependencies());
        }
    }
    needed
}
