//! From descriptor protos to [`Defs`]: order the files, declare every name, then link what refers to names.
//!
//! The checks here are those that reading, writing and generating code rely on. Rules of style and of compatibility
//! are the compiler's. Nothing recurses, since a descriptor can nest to any depth.

mod declare;
mod defaults;
mod fields;
mod imports;
mod link;

use std::{cell::Cell, fmt};

use super::{
    ReflectError,
    defs::{Defs, Enclosure, Id},
};
use crate::{descriptor::FileDescriptorProto, language::Features};

/// Each full name repeats those around it, and each field of a closed enum the enum's numbers. Without a limit on those
/// copies, a small descriptor set could ask for any amount of memory.
const MAX_COPIED_BYTES: usize = 256 << 20;

pub(super) fn load(files: Vec<FileDescriptorProto>) -> Result<Defs, ReflectError> {
    let mut loader = Loader::default();
    for file in imports::in_import_order(files)? {
        loader.declare_file(file)?;
    }
    loader.link()?;
    Ok(loader.defs)
}

#[derive(Default)]
struct Loader {
    defs: Defs,
    /// The resolved features of each of `defs.fields`.
    field_features: Vec<Features>,
    copied_bytes: Cell<usize>,
}

impl Loader {
    fn error(&self, file: Id, full_name: &str, problem: impl fmt::Display) -> ReflectError {
        let file = self.defs.files[file].proto.name().escape_debug();
        match full_name {
            "" => ReflectError::new(file, problem),
            _ => ReflectError::new(format_args!("{file}: {full_name}"), problem),
        }
    }

    fn field_error(&self, field: Id, problem: impl fmt::Display) -> ReflectError {
        let field = &self.defs.fields[field];
        self.error(field.scope.file, &field.full_name, problem)
    }

    /// The full name of `name`, declared in `scope`.
    fn qualify(&self, scope: Enclosure, name: &str) -> Result<Box<str>, ReflectError> {
        let prefix = self.defs.scope_name(scope);
        if !is_identifier(name) {
            return Err(self.error(scope.file, prefix, format_args!("{name:?} is not a valid name")));
        }
        let full_name: String = if prefix.is_empty() { name.into() } else { [prefix, name].join(".") };
        self.count_copy(full_name.len()).map_err(|why| self.error(scope.file, "", why))?;
        Ok(full_name.into())
    }

    fn count_copy(&self, bytes: usize) -> Result<(), String> {
        self.copied_bytes.update(|copied| copied + bytes);
        if self.copied_bytes.get() > MAX_COPIED_BYTES {
            return Err(format!("the pool's names and enum numbers take over {} MiB", MAX_COPIED_BYTES >> 20));
        }
        Ok(())
    }
}

/// A digit may come first, as in `1Entry`, the entry type of a map called `_1`.
fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
