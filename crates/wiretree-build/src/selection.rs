//! Which declarations this run generates, and where the others are found.

use std::collections::HashSet;

use wiretree::reflect::{DescriptorPool, FileDescriptor, ServiceDescriptor};

use crate::error::Cause;

/// Says that a package or type, and all inside it, has been generated at a Rust path.
pub(crate) struct ExternPath {
    /// Without a leading dot; empty for the whole schema.
    proto: String,
    rust: String,
}

impl ExternPath {
    pub fn new(proto: &str, rust: &str) -> Result<Self, Cause> {
        let name = proto.strip_prefix('.').unwrap_or(proto);
        let path = rust.strip_prefix("::").unwrap_or(rust);
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_segment = |word: &str| is_word(word.trim_start_matches("r#")) && !matches!(word, "self" | "super");
        if !(proto == "." || name.split('.').all(is_word)) || !path.split("::").all(is_segment) {
            return Err(Cause::ExternPath { proto: proto.into(), rust: rust.into() });
        }
        // Without the colons, a module of the schema could hide the crate.
        let anchor = if path.split("::").next() == Some("crate") { "" } else { "::" };
        Ok(Self { proto: name.into(), rust: format!("{anchor}{path}") })
    }

    fn covers(&self, full_name: &str) -> bool {
        let rest = full_name.strip_prefix(&self.proto);
        self.proto.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// Where a declaration's code is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin<'a> {
    Generated,
    /// The package of the declaration is this module of the runtime.
    Runtime(&'static str),
    /// The package or type `proto`, which is the declaration or holds it, is at the path `rust`.
    Extern {
        proto: &'a str,
        rust: &'a str,
    },
}

pub(crate) struct Selection {
    /// The files asked for and all that they import, imports first.
    files: Vec<FileDescriptor>,
    roots: HashSet<String>,
    reached: HashSet<String>,
    externs: Vec<ExternPath>,
}

impl Selection {
    pub fn new(pool: &DescriptorPool, roots: &[FileDescriptor], externs: Vec<ExternPath>) -> Self {
        let mut reached = HashSet::new();
        let mut pending = roots.to_vec();
        while let Some(file) = pending.pop() {
            if reached.insert(file.name().to_owned()) {
                let imports = file.proto().dependency().iter().chain(file.proto().option_dependency());
                pending.extend(imports.filter_map(|name| pool.file(name)));
            }
        }
        let files = pool.files().filter(|file| reached.contains(file.name())).collect();
        Self { files, roots: roots.iter().map(|file| file.name().to_owned()).collect(), reached, externs }
    }

    /// The files asked for and all that they import, imports first.
    pub fn files(&self) -> &[FileDescriptor] {
        &self.files
    }

    /// The services to generate, if any are. A file that was asked for has its own even if its messages are extern.
    pub fn services(&self) -> impl Iterator<Item = ServiceDescriptor> {
        let counts = |file: &&FileDescriptor| self.is_root(file.name()) || self.generates(file.name(), file.package());
        self.files.iter().filter(counts).flat_map(FileDescriptor::services)
    }

    pub fn is_root(&self, file: &str) -> bool {
        self.roots.contains(file)
    }

    /// Where the code is for `full_name`, which is declared in `file` or is its package.
    pub fn origin(&self, file: &str, full_name: &str) -> Origin<'_> {
        let covering = self.externs.iter().filter(|path| path.covers(full_name));
        if let Some(path) = covering.max_by_key(|path| path.proto.len()) {
            Origin::Extern { proto: &path.proto, rust: &path.rust }
        } else if !self.is_root(file) && is_in_runtime(file) {
            Origin::Runtime(runtime_module(file))
        } else {
            Origin::Generated
        }
    }

    pub fn generates(&self, file: &str, full_name: &str) -> bool {
        self.reached.contains(file) && self.origin(file, full_name) == Origin::Generated
    }
}

/// Whether the runtime holds the types of this file.
pub(crate) fn is_in_runtime(file: &str) -> bool {
    file.starts_with("google/protobuf/") && DescriptorPool::well_known().file(file).is_some()
}

fn runtime_module(file: &str) -> &'static str {
    match file {
        "google/protobuf/descriptor.proto" => "::wiretree::descriptor",
        "google/protobuf/compiler/plugin.proto" => "::wiretree::descriptor::compiler",
        _ if file.ends_with("_features.proto") => "::wiretree::descriptor::features",
        _ => "::wiretree::well_known",
    }
}
