//! The files that `onnx tensors --extract` writes. A tensor's name is chosen by whoever made the model, so it is never
//! used as a path.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use wiretree_tensor::Tensor;

use crate::output::Output;
use crate::protected;

/// Leaves room for a number and the extension within the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 200;

/// Makes `folder`, and gives each of `names` a file of its own in it. Fails before any is written if one cannot be.
pub fn prepare(folder: &Path, names: &[&str]) -> Result<Vec<PathBuf>> {
    let paths = Vec::from_iter(stems(names).iter().map(|stem| folder.join(format!("{stem}.npy"))));
    for path in &paths {
        let is_free_or_plain = path.symlink_metadata().map_or(true, |metadata| metadata.is_file());
        ensure!(is_free_or_plain, "{} is in the way: it is a link, or not a regular file", path.display());
        protected::ensure_not_among(path)?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    Ok(paths)
}

pub fn write(numbers: &Tensor<'_>, path: &Path) -> Result<()> {
    let mut out = Output::binary(Some(path))?;
    numbers.write_npy(&mut out).with_context(|| format!("cannot write {}", path.display()))?;
    out.finish()
}

/// File names without their extension, which differ even where a file system ignores case.
fn stems(names: &[&str]) -> Vec<String> {
    let mut stems = Vec::from_iter(names.iter().map(|name| harmless(name)));
    // Names that needed no change choose first, so that `a_b.npy` holds `a_b` and not `a/b`.
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&index| stems[index] != names[index]);
    let mut taken = HashSet::new();
    order.retain(|&index| !taken.insert(stems[index].to_lowercase()));

    let mut last_numbers = HashMap::new();
    for index in order {
        let stem = stems[index].clone();
        let number = last_numbers.entry(stem.to_lowercase()).or_insert(1);
        while !taken.insert(stems[index].to_lowercase()) {
            *number += 1;
            stems[index] = format!("{stem}.{number}");
        }
    }
    stems
}

/// `name` as one ordinary file name on any system.
fn harmless(name: &str) -> String {
    let stem = name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "_");
    let stem = &stem[..stem.floor_char_boundary(LONGEST_STEM)];
    // Windows takes these for devices, in any folder and with any extension.
    let first_part = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device =
        matches!(first_part.trim_end_matches(char::is_numeric), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    if first_part.is_empty() || is_device { format!("_{stem}") } else { stem.to_owned() }
}
