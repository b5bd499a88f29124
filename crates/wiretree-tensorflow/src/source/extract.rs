//! Writes a recorded file under a folder, wherever its recorded path points.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::Source;
use crate::Error;

impl Source {
    /// Writes the text under `folder` and returns where, or `None` if no text was recorded.
    ///
    /// `folder` stands for the root: `/home/a/x.py` becomes `folder/home/a/x.py`, `C:\a\x.py` becomes
    /// `folder/C/a/x.py`, and `..` stops there. No symbolic link below `folder` is followed and no file is replaced:
    /// where a different `x.py` exists, this one becomes `x.2.py`.
    ///
    /// # Errors
    ///
    /// If a folder on the way is a link or cannot be made, or the file cannot be read or written.
    pub fn extract(&self, folder: impl AsRef<Path>) -> Result<Option<PathBuf>, Error> {
        Extractor::new(folder).extract(self)
    }
}

/// Extracts many sources into one folder, and looks at each file there only once however many versions a path has.
#[derive(Debug)]
pub struct Extractor {
    folder: PathBuf,
    /// By the path that the first version gets.
    versions: HashMap<PathBuf, Versions>,
}

#[derive(Debug, Default)]
struct Versions {
    /// How many of the names `x.py`, `x.2.py` and so on are taken.
    taken: u64,
    by_content: HashMap<Vec<u8>, PathBuf>,
}

impl Extractor {
    /// `folder` is made when the first text is written.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().to_path_buf(), versions: HashMap::new() }
    }

    /// As [`Source::extract`].
    ///
    /// # Errors
    ///
    /// If a folder on the way is a link or cannot be made, or the file cannot be read or written.
    pub fn extract(&mut self, source: &Source) -> Result<Option<PathBuf>, Error> {
        let Some(text) = source.text() else { return Ok(None) };
        let mut parts = confined(source.path());
        let name = parts.pop().unwrap_or("unnamed");

        let mut path = self.folder.clone();
        fs::create_dir_all(&path).map_err(Error::io(&path))?;
        for part in parts {
            path.push(part);
            create_real_folder(&path).map_err(Error::io(&path))?;
        }
        path.push(name);
        let versions = self.versions.entry(path.clone()).or_default();
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut found = versions.by_content.get(text.as_bytes()).cloned();
        while found.is_none() {
            if versions.taken > 0 {
                path.set_file_name(format!("{stem}.{}{extension}", versions.taken + 1));
            }
            if let Some(content) = create_or_read(&path, &text).map_err(Error::io(&path))? {
                found = (content == text.as_bytes()).then(|| path.clone());
                versions.by_content.entry(content).or_insert_with(|| path.clone());
            }
            versions.taken += 1;
        }
        Ok(found)
    }
}

/// The names along a Unix or Windows path, each of which only goes down.
fn confined(recorded: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in recorded.split(['/', '\\']).map(|part| part.trim_end_matches(':')) {
        match Path::new(part).components().next_back() {
            Some(Component::Normal(name)) => parts.extend(name.to_str()),
            Some(Component::ParentDir) => drop(parts.pop()),
            _ => {}
        }
    }
    parts
}

fn create_real_folder(path: &Path) -> io::Result<()> {
    match fs::create_dir(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => match path.symlink_metadata()?.file_type() {
            kind if kind.is_dir() => Ok(()),
            kind if kind.is_symlink() => Err(io::Error::other("a symbolic link, which could lead out of the folder")),
            _ => Err(io::Error::other("a file stands where a folder is needed")),
        },
        result => result,
    }
}

/// Makes `path` a file that holds `text` unless something is there, and gives what it holds then, if it is a file.
fn create_or_read(path: &Path, text: &str) -> io::Result<Option<Vec<u8>>> {
    match File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()).map(|()| Some(text.into())),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            path.symlink_metadata()?.is_file().then(|| fs::read(path)).transpose()
        }
        Err(error) => Err(error),
    }
}
