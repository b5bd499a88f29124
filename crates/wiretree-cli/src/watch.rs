//! Noticing that another program has changed an input file.
//!
//! The system moves a file's times before it changes the content. So bytes that were copied out of a file are the ones
//! that it had when it was opened if, after the copy, its size and times are still the same. That is checked after each
//! read, before output is passed on, and when the command ends.
//!
//! A Linux lease would hold writers off instead, but it makes some of them fail (`truncate`, for one), and only a file's
//! owner can take it.

use std::fs::{File, Metadata};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use same_file::Handle;

/// An open regular file, and what it was like when it was opened.
pub struct WatchedFile {
    name: String,
    handle: Arc<Handle>,
    stamp: Stamp,
    has_lost_pages: AtomicBool,
    /// Its reader has been given the error, so a command that takes several files may go on to the next.
    is_reported: AtomicBool,
    may_grow: AtomicBool,
}

impl WatchedFile {
    pub fn new(name: String, handle: Arc<Handle>, metadata: &Metadata) -> Arc<Self> {
        let (has_lost_pages, is_reported, may_grow) = Default::default();
        let file = Arc::new(Self { name, handle, stamp: Stamp::of(metadata), has_lost_pages, is_reported, may_grow });
        let mut files = watched_files();
        // There may be more inputs than descriptors, so those that nobody uses any more are closed.
        files.retain(|file| Arc::strong_count(file) > 1 || file.unreported_change().is_err());
        files.push(file.clone());
        file
    }

    pub fn as_file(&self) -> &File {
        self.handle.as_file()
    }

    /// For a log with checksums that is being appended to: only becoming shorter counts as a change.
    pub fn allow_growth(&self) {
        self.may_grow.store(true, Relaxed);
    }

    /// Fails if the file has changed. The caller reports that, with the file's name.
    pub fn verify(&self) -> io::Result<()> {
        self.compare().inspect_err(|_| self.is_reported.store(true, Relaxed))
    }

    /// Notes that a part of the file's mapping could not be read. Safe to call in a signal handler.
    #[cfg(unix)]
    pub fn lose_pages(&self) {
        self.has_lost_pages.store(true, Relaxed);
    }

    fn compare(&self) -> io::Result<()> {
        let now = Stamp::of(&self.as_file().metadata()?);
        let is_appended_to = self.may_grow.load(Relaxed) && now.len >= self.stamp.len;
        Err(io::Error::other(match self.has_lost_pages.load(Relaxed) {
            _ if !is_appended_to && !self.stamp.has_same_content(&now) => "the file changed while it was being read",
            true => "the system could not read a part of the file",
            false => return Ok(()),
        }))
    }

    fn unreported_change(&self) -> io::Result<()> {
        if self.is_reported.load(Relaxed) { Ok(()) } else { self.named(self.compare()) }
    }

    fn named(&self, result: io::Result<()>) -> io::Result<()> {
        result.map_err(|error| io::Error::other(format!("{}: {error}", self.name)))
    }
}

fn watched_files() -> MutexGuard<'static, Vec<Arc<WatchedFile>>> {
    static FILES: Mutex<Vec<Arc<WatchedFile>>> = Mutex::new(Vec::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails if an input has changed, so that what has been made of it so far cannot be trusted.
pub fn verify_unchanged() -> io::Result<()> {
    watched_files().iter().try_for_each(|file| file.unreported_change())
}

/// Runs a command. If an input has changed, that is the outcome, whatever else came of it: success, an error, or a panic
/// over mapped bytes that are no longer the ones that were validated.
pub fn guard<T>(command: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !wiretree_arrow::files::is_catching_panics() && verify_unchanged().is_ok() {
            report_panic(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(command));
    verify_unchanged()?;
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
}

struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    /// Unlike `modified`, no program can set this back.
    status_changed: (i64, i64),
    links: u64,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (status_changed, links) = {
            use std::os::unix::fs::MetadataExt;
            ((metadata.ctime(), metadata.ctime_nsec()), metadata.nlink())
        };
        #[cfg(not(unix))]
        let (status_changed, links) = Default::default();
        Self { len: metadata.len(), modified: metadata.modified().ok(), status_changed, links }
    }

    /// Renaming another file over this one takes a link from it, which moves `status_changed` and leaves the content.
    fn has_same_content(&self, now: &Self) -> bool {
        (self.len, self.modified) == (now.len, now.modified)
            && (self.status_changed == now.status_changed || self.links != now.links)
    }
}
