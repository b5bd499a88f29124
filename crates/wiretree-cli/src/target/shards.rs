//! The names of the files that one output is split into.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::output;

/// `train.tfrecord-00000-of-00002` and so on, as TensorFlow and Beam name them.
pub fn name(path: &Path, index: u32, count: u32) -> PathBuf {
    OsString::from_iter([path.as_os_str(), format!("-{index:05}-of-{count:05}").as_ref()]).into()
}

/// Fails if `path` has shards of another count. They would stay, and whoever reads `path-*` would get both sets.
pub fn ensure_no_other_set(path: &Path, count: u32) -> Result<()> {
    let prefix = format!("{}-", path.file_name().unwrap_or_default().display());
    let count_in = |name: &str| {
        let (index, count) = name.strip_prefix(&prefix)?.split_once("-of-")?;
        index.parse::<u32>().and(count.parse::<u32>()).ok()
    };
    // If the folder cannot be listed, nor can a pattern find anything in it.
    let entries = fs::read_dir(output::folder_of(path)).into_iter().flatten().flatten();
    let counts = entries.filter_map(|entry| count_in(&entry.file_name().to_string_lossy()));
    if let Some(other) = counts.filter(|other| *other != count).min() {
        bail!(
            "{0}-*-of-{other:05} would stay beside the new shards, and {0}-* would mix the two; remove them, or choose \
             another name",
            path.display()
        );
    }
    Ok(())
}
