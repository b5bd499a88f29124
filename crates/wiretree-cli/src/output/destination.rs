//! What the name of an output leads to.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    Stdout,
    /// Another descriptor that this process was given, as in `/dev/fd/3`.
    Descriptor(i32),
    /// A device, a named pipe or another process's descriptor, which cannot be replaced, only written to.
    Special,
    /// A regular file, or none yet, at this path. Symbolic links on the way to it stay, even dangling ones.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        // The system walks the links first, since it may forbid one, such as a stranger's in /tmp.
        let is_special = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            metadata => !metadata?.is_file(),
        };
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let folder = folder_of(&path).canonicalize()?;
            if let Some(descriptor) = Self::descriptor(&folder, &path) {
                return Ok(descriptor);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) if is_special => return Ok(Self::Special),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("too many symbolic links"))
    }

    /// These look like links to whichever file is open, but replacing that file would cut off all who write to it.
    fn descriptor(folder: &Path, path: &Path) -> Option<Self> {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        let is_own =
            folder == Path::new("/dev/fd") || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
        (folder.ends_with("fd") && (is_own || folder.starts_with("/proc"))).then_some(match number {
            1 if is_own => Self::Stdout,
            _ if is_own => Self::Descriptor(number),
            _ => Self::Special,
        })
    }
}

/// Shares the descriptor's position, which opening it again by name would not.
#[cfg(unix)]
pub fn duplicate(descriptor: i32) -> io::Result<File> {
    let copy = filedescriptor::FileDescriptor::dup(&descriptor).and_then(|copy| copy.as_file());
    copy.map_err(|_| io::Error::other(format!("descriptor {descriptor} is not open")))
}

#[cfg(not(unix))]
pub fn duplicate(_: i32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The folder that `path` names a file in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
