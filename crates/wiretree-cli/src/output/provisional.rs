//! Files and folders that were made on the way to an output, and must go unless it is put in place.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// Locked around each change on disk, so that a signal never finds a file that is missing here.
static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `create`, which gives the path of what it made.
pub fn add(create: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<PathBuf> {
    let mut paths = paths();
    create().inspect(|path| paths.push(path.clone()))
}

/// Runs `commit`. If it succeeds, all that was provisional stays.
pub fn settle<E>(commit: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
    let mut paths = paths();
    commit().map(|()| paths.clear())
}

/// Removes all that is provisional. No output is made or put in place while the result is held.
pub fn withdraw() -> impl Sized {
    let mut paths = paths();
    for path in paths.drain(..).rev() {
        _ = fs::remove_file(&path).or_else(|_| fs::remove_dir(&path));
    }
    paths
}
