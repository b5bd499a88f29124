//! The files that this run reads, which its output must not append to or replace by accident. They are known by
//! identity, so a link, another spelling or a redirection is the same file.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use same_file::Handle;

/// Each path as it was first seen.
static FILES: Mutex<BTreeMap<PathBuf, Version>> = Mutex::new(BTreeMap::new());

static STDOUT: LazyLock<Option<FileId>> = LazyLock::new(|| {
    let metadata = Handle::stdout().ok()?.as_file().metadata().ok()?;
    FileId::new(Path::new(""), &metadata)
});

fn files() -> MutexGuard<'static, BTreeMap<PathBuf, Version>> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Protects the file at `path`, if it is a regular one; `-` is standard input. Fails if standard output leads into it.
pub fn add(path: &Path) -> Result<()> {
    ensure_not_stdout(path)?;
    if let Some(version) = Version::at(path) {
        files().entry(path.to_owned()).or_insert(version);
    }
    Ok(())
}

pub fn stdout_is_file() -> bool {
    STDOUT.is_some()
}

pub fn ensure_not_stdout(input: &Path) -> Result<()> {
    ensure!(
        !stdout_is_file() || FileId::at(input) != *STDOUT,
        "{} is both the input and standard output; write to another file",
        name(input)
    );
    Ok(())
}

/// Fails if `output` is a protected file.
pub fn ensure_not_among(output: &Path) -> Result<()> {
    let Some(id) = FileId::at(output) else { return Ok(()) };
    match files().iter().find(|(_, version)| version.id == id) {
        Some((input, _)) => bail!("the output would overwrite {}, which is an input", name(input)),
        None => Ok(()),
    }
}

/// Fails if a protected file has been changed or replaced, so that what was made from it is out of date.
pub fn ensure_unchanged() -> Result<()> {
    match files().iter().find(|(path, version)| Version::at(path).as_ref() != Some(version)) {
        Some((input, _)) => bail!("another program changed or replaced {} in the meantime", name(input)),
        None => Ok(()),
    }
}

fn name(input: &Path) -> String {
    if input == Path::new("-") { "the redirected file".to_owned() } else { input.display().to_string() }
}

#[derive(PartialEq)]
struct Version {
    id: FileId,
    size: u64,
    modified: Option<SystemTime>,
}

impl Version {
    fn at(path: &Path) -> Option<Self> {
        let metadata =
            if path == Path::new("-") { Handle::stdin().ok()?.as_file().metadata() } else { fs::metadata(path) }
                .ok()?;
        Some(Self { id: FileId::new(path, &metadata)?, size: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// What all names of one regular file have in common.
#[derive(PartialEq, Eq, Hash)]
struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    /// `-` is standard input.
    fn at(path: &Path) -> Option<Self> {
        Version::at(path).map(|version| version.id)
    }

    #[cfg(unix)]
    fn new(_: &Path, metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        metadata.is_file().then(|| Self((metadata.dev(), metadata.ino())))
    }

    #[cfg(not(unix))]
    fn new(path: &Path, metadata: &Metadata) -> Option<Self> {
        path.canonicalize().ok().filter(|_| metadata.is_file()).map(Self)
    }
}

/// Whether two paths lead to one regular file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    FileId::at(a).is_some_and(|a| Some(a) == FileId::at(b))
}

/// The first of `paths` that leads to the same regular file as an earlier one.
pub fn first_repeated(paths: &[PathBuf]) -> Option<&PathBuf> {
    let mut seen = HashSet::new();
    paths.iter().find(|path| FileId::at(path).is_some_and(|id| !seen.insert(id)))
}
