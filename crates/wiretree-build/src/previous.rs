//! What the last run into a folder left there, as its own files tell.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::error::Cause;
use crate::output::HEADER;

/// Starts each line of `__schema.rs` that names a `.proto` file of the run.
pub(crate) const SOURCE: &str = "// From ";

/// What a path holds.
pub(crate) enum Content {
    /// No file, or an empty one.
    Nothing,
    /// The text as it was generated, without a byte order mark or CRLF from an editor or from git.
    Generated(String),
    Other,
}

impl Content {
    pub fn at(path: &Path) -> Result<Self, Cause> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::Nothing),
            read => read.map_err(|error| Cause::Read(path.into(), error))?,
        };
        Ok(match String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}') {
            "" => Self::Nothing,
            text if text.starts_with(HEADER) => Self::Generated(text.replace("\r\n", "\n")),
            _ => Self::Other,
        })
    }
}

/// The names of the files beside it that the folder's `mod.rs` includes.
pub(crate) fn included_files(folder: &Path) -> Result<Vec<String>, Cause> {
    let mut names = entries(&folder.join("mod.rs"), "include!(\"", "\");")?;
    names.retain(|name| Path::new(name).file_name().is_some_and(|last| last == name.as_str()));
    Ok(names)
}

/// The `.proto` files that the folder's module was generated from.
pub(crate) fn sources(folder: &Path) -> Result<Vec<String>, Cause> {
    entries(&folder.join("__schema.rs"), SOURCE, "")
}

/// What stands between `before` and `after` on each line of a generated file that has both.
fn entries(path: &Path, before: &str, after: &str) -> Result<Vec<String>, Cause> {
    let Content::Generated(text) = Content::at(path)? else { return Ok(Vec::new()) };
    let entries = text.lines().filter_map(|line| line.trim_start().strip_prefix(before)?.strip_suffix(after));
    Ok(entries.map(str::to_owned).collect())
}
