//! The schemas in the folders of `WIRETREE_PROTO_PATH`. They may be thousands, and some broken or at odds with others,
//! so each is compiled only when it is needed, and apart from the rest.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use wiretree::reflect::DescriptorPool;

use super::sources::{self, Detail};
use crate::terminal;

pub struct SearchPath {
    folders: Vec<PathBuf>,
    /// Each with the name that imports it, and without those that an earlier folder hides.
    files: Vec<(PathBuf, PathBuf)>,
}

impl SearchPath {
    pub fn new() -> Result<Self> {
        let (folders, mut files, mut names) = (sources::search_path(), Vec::new(), HashSet::new());
        for folder in &folders {
            for path in sources::protos_in(folder)? {
                let name = path.strip_prefix(folder)?.to_owned();
                files.extend(names.insert(name.clone()).then_some((path, name)));
            }
        }
        Ok(Self { folders, files })
    }

    /// The pool of each file that may declare `name`, or be called so.
    pub fn candidates(&self, name: &str, detail: Detail) -> Vec<Result<DescriptorPool>> {
        let word = name.rsplit('.').next().unwrap_or_default().as_bytes();
        let is_candidate = |(path, import): &&(PathBuf, PathBuf)| {
            import.ends_with(name) || fs::read(path).is_ok_and(|text| may_declare(&text, word))
        };
        self.files
            .iter()
            .filter(is_candidate)
            .map(|(path, _)| self.compile(std::slice::from_ref(path), detail))
            .collect()
    }

    /// Pools that together hold all files, but for those that do not compile.
    pub fn all(&self) -> Vec<DescriptorPool> {
        let paths: Vec<_> = self.files.iter().map(|(path, _)| path.clone()).collect();
        if let Ok(pool) = self.compile(&paths, Detail::Types) {
            return vec![pool];
        }
        let alone = |path: &[PathBuf]| {
            let warn = |_: &_| {
                terminal::warn(format_args!("{} is left out; give it to --proto to see why", path[0].display()))
            };
            self.compile(path, Detail::Types).inspect_err(warn).ok()
        };
        paths.chunks(1).filter_map(alone).collect()
    }

    fn compile(&self, paths: &[PathBuf], detail: Detail) -> Result<DescriptorPool> {
        sources::pool_of(&[sources::compile(&self.folders, paths, detail)?.into_descriptor_set()])
    }
}

/// Whether `word` follows a keyword that declares a type, or comes before a number as an extension's name does.
fn may_declare(text: &[u8], word: &[u8]) -> bool {
    let words: Vec<_> =
        text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|it| !it.is_empty()).collect();
    let has_extensions = words.contains(&&b"extend"[..]);
    words.array_windows().any(|&[first, second]| {
        (second == word && matches!(first, b"message" | b"group" | b"enum" | b"service"))
            || (first == word && has_extensions && second[0].is_ascii_digit())
    })
}
