//! From a location that a model states to a file that is safe to open.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::ExternalDataError;

/// A regular file in or below a model's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataFile {
    /// Its place within the folder, without `.` or `..`.
    pub relative: PathBuf,
    /// The folder joined with that.
    pub path: PathBuf,
    /// Its size in bytes.
    pub size: u64,
}

impl DataFile {
    /// Finds the file at `location` by ONNX's rules, one name at a time so that no link is ever followed.
    ///
    /// # Errors
    ///
    /// If the location breaks those rules, or names no regular file.
    pub fn find(folder: impl AsRef<Path>, location: &str) -> Result<Self, ExternalDataError> {
        let names = names_in(location)?;
        let relative = PathBuf::from_iter(&names);
        let absent = || match relative.as_os_str().as_encoded_bytes() {
            [b'#', ..] => ExternalDataError::InMemory,
            _ => ExternalDataError::Missing,
        };
        let (mut path, mut size) = (folder.as_ref().to_path_buf(), None);
        for name in names {
            path.push(name);
            let metadata = path.symlink_metadata().map_err(|error| match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => absent(),
                ErrorKind::InvalidInput | ErrorKind::InvalidFilename => ExternalDataError::NotAFileName,
                _ => ExternalDataError::Io(error),
            })?;
            if is_link(&metadata) {
                return Err(ExternalDataError::Link);
            }
            size = metadata.is_file().then_some(metadata.len());
        }
        Ok(Self { size: size.ok_or_else(absent)?, relative, path })
    }
}

/// The names that lead from the model's folder to the file.
fn names_in(location: &str) -> Result<Vec<&OsStr>, ExternalDataError> {
    if location.is_empty() {
        return Err(ExternalDataError::NoLocation);
    }
    let mut names = Vec::new();
    for component in Path::new(location).components() {
        match component {
            Component::Normal(name) => names.push(name),
            Component::CurDir => {}
            Component::ParentDir if names.pop().is_some() => {}
            _ => return Err(ExternalDataError::Outside),
        }
    }
    // A model may be read on Windows later, so on every system a name must be harmless there too.
    let mut parts = names.iter().flat_map(|name| name.as_encoded_bytes().split(|byte| *byte == b'\\'));
    let misread = parts.find(|part| !part.is_empty() && part.iter().all(|byte| b". ".contains(byte)));
    let ends_as_folder = matches!(location.rsplit(['/', '\\']).next(), Some("" | "." | ".."));
    match misread {
        Some(b"..") => Err(ExternalDataError::Outside),
        None if !ends_as_folder => Ok(names),
        _ => Err(ExternalDataError::NotAFileName),
    }
}

fn is_link(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    if metadata.is_file() && std::os::unix::fs::MetadataExt::nlink(metadata) > 1 {
        return true;
    }
    metadata.is_symlink()
}
