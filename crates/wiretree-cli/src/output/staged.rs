//! A file that is written out of sight, in its target's folder, and then put in place in one step.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::{cannot_write, folder_of, provisional};
use crate::progress::Progress;
use crate::{protected, watch};

pub struct StagedFile {
    file: File,
    /// Where the system allows, the file has no name while it is written, so not even a crash can leave it behind.
    hidden: Option<PathBuf>,
    target: PathBuf,
    progress: Progress,
}

impl StagedFile {
    pub fn new(target: PathBuf) -> io::Result<Self> {
        match fs::metadata(&target) {
            Ok(old) if old.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
            }
            // Until it has the old file's permissions, nobody else may open it.
            Ok(_) => Self::with_mode(target, 0o600),
            Err(_) => Self::with_mode(target, 0o666),
        }
    }

    fn with_mode(target: PathBuf, mode: u32) -> io::Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let (file, hidden) = match nameless::create(folder_of(&target), mode) {
            Some(file) => (file, None),
            None => {
                let (file, hidden) = hide_beside(&target, |path| options.write(true).create_new(true).open(path))?;
                (file, Some(hidden))
            }
        };
        Ok(Self { file, hidden, target, progress: Progress::new("writing", None) })
    }

    /// Gives the file the old one's access and a name, which leaves only the renaming.
    fn prepare(&self) -> io::Result<PathBuf> {
        if let Ok(old) = fs::metadata(&self.target) {
            self.inherit_access(&old)?;
        }
        self.named()
    }

    #[cfg(unix)]
    fn inherit_access(&self, old: &Metadata) -> io::Result<()> {
        super::access::copy(&self.target, old, &self.file)
    }

    #[cfg(not(unix))]
    fn inherit_access(&self, old: &Metadata) -> io::Result<()> {
        self.file.set_permissions(old.permissions())
    }

    fn named(&self) -> io::Result<PathBuf> {
        match &self.hidden {
            Some(hidden) => Ok(hidden.clone()),
            None => Ok(hide_beside(&self.target, |path| nameless::link(&self.file, path))?.1),
        }
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|written| self.progress.advance(*written))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Puts the files in place, unless an input has changed since the run began. Each comes with the name that the user gave.
pub fn commit(files: &[(StagedFile, PathBuf)], durably: bool) -> Result<()> {
    let Some((_, first)) = files.first() else { return Ok(()) };
    for (staged, name) in files.iter().filter(|_| durably) {
        staged.file.sync_all().with_context(|| cannot_write(name))?;
    }
    let _turns = Vec::from_iter(files.iter().map(|(staged, _)| take_turn(&staged.target)));
    let unchanged = watch::verify_unchanged().map_err(Into::into).and_then(|()| protected::ensure_unchanged());
    unchanged.with_context(|| cannot_write(first))?;
    let hidden = files.iter().map(|(staged, name)| staged.prepare().with_context(|| cannot_write(name)));
    let hidden = hidden.collect::<Result<Vec<_>>>()?;
    provisional::settle(|| {
        let mut renamings = hidden.iter().zip(files);
        renamings.try_for_each(|(from, (to, name))| fs::rename(from, &to.target).with_context(|| cannot_write(name)))
    })
}

/// Copies `original` to `target`, where there must be no file yet. The copy stays only if an output is then committed.
pub fn copy_provisionally(original: &Path, target: &Path) -> io::Result<()> {
    let mut original = File::open(original)?;
    #[cfg(unix)]
    let mode = std::os::unix::fs::MetadataExt::mode(&original.metadata()?) & 0o777;
    #[cfg(not(unix))]
    let mode = 0;
    let mut copy = StagedFile::with_mode(target.to_owned(), mode)?;
    io::copy(&mut original, &mut copy.file)?;
    let hidden = TempPath::try_from_path(copy.named()?)?;
    provisional::add(|| Ok(hidden.persist_noclobber(target).map(|()| target.to_owned())?)).map(drop)
}

/// Has `create` make a provisional file with a hidden name of its own.
fn hide_beside<T>(target: &Path, create: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, PathBuf)> {
    let mut made = None;
    let path = provisional::add(|| {
        let (value, path) =
            tempfile::Builder::new().prefix(".wiretree-").make_in(folder_of(target), create)?.into_parts();
        made = Some(value);
        Ok(path.keep()?)
    })?;
    Ok((made.expect("it is set on success"), path))
}

/// Locks the file that is about to be replaced. Of two runs that both read it, the second then finds it changed.
fn take_turn(target: &Path) -> Option<File> {
    let file = File::open(target).ok()?;
    // We hold the lock for an instant. One that lasts is the caller's own, as in `flock FILE wiretree ...`.
    for _ in 0..200 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
            _ => break,
        }
    }
    Some(file)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// Some file systems cannot, and without /proc the file could never be given a name.
    pub fn create(folder: &Path, mode: u32) -> Option<File> {
        let file = open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from_raw_mode(mode)).ok()?;
        Some(file.into()).filter(|file| in_proc(file).exists())
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(linkat(CWD, in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path, _: u32) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
