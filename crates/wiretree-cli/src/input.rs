//! Files and pipes to read: whole for a lone message, in pieces for a stream.

use std::fmt;
use std::io::{self, BufReader, IsTerminal, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use same_file::Handle;

use crate::progress::Progress;
use crate::terminal::size;
use crate::watch::WatchedFile;
use crate::{mapping, output};

/// How much of a pipe, or of one record, is taken unless `--max-size` says otherwise.
pub const DEFAULT_MAX_SIZE: u64 = 2 << 30;

/// A file up to this size is copied into memory, which takes a few milliseconds and puts it out of other programs' reach.
const LARGEST_COPIED: u64 = 16 << 20;
pub const BUFFER: usize = 128 << 10;
const HEAD: usize = 4096;

#[derive(Debug)]
pub struct OverLimit {
    name: String,
    pub limit: u64,
}

impl fmt::Display for OverLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is larger than the limit of {}", self.name, size(self.limit))
    }
}

impl std::error::Error for OverLimit {}

/// An open file, or standard input. As a reader it is unbuffered, moves a progress bar, and fails once its file has changed.
pub struct Input {
    name: String,
    handle: Arc<Handle>,
    /// `None` for a pipe or a device.
    file: Option<Arc<WatchedFile>>,
    /// `None` for what is read like a pipe.
    len: Option<u64>,
    /// Read from the handle, but not yet by the caller.
    head: io::Cursor<Vec<u8>>,
    progress: Progress,
}

impl Input {
    /// Opens `path`; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        ensure!(!is_stdin || !io::stdin().is_terminal(), "standard input is a terminal; name a file, or pipe one in");
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let handle = if is_stdin { Handle::stdin() } else { Handle::from_path(path) };
        let handle = Arc::new(handle.with_context(|| format!("cannot open {name}"))?);
        let metadata = handle.as_file().metadata().with_context(|| format!("cannot read {name}"))?;
        ensure!(!metadata.is_dir(), "{name} is a folder, not a file");
        let file = metadata.is_file().then(|| WatchedFile::new(name.clone(), handle.clone(), &metadata));
        // Files under /proc claim to be regular and empty, and a part of standard input may have been read already.
        let len = Some(metadata.len()).filter(|len| metadata.is_file() && *len > 0 && !is_stdin);
        Ok(Self { name, handle, file, len, head: io::Cursor::default(), progress: Progress::new("reading", len) })
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The regular file that this reads, also if that is standard input.
    pub fn file(&self) -> Option<&Arc<WatchedFile>> {
        self.file.as_ref()
    }

    /// Whether reading ahead never waits for another program.
    pub fn can_read_ahead(&self) -> bool {
        self.len.is_some()
    }

    /// The first bytes, which stay to be read: what one read gives, so that a live pipe is not waited for. Empty only if
    /// the input is.
    pub fn head(&mut self) -> Result<&[u8]> {
        if self.head.get_ref().is_empty() {
            self.peek(|input| input.read(&mut [0; HEAD]))?;
        }
        Ok(self.head.get_ref())
    }

    /// Lets `look` read from the start as far as it needs. What it reads stays to be read.
    pub fn peek<T>(&mut self, look: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        struct Peeking<'a>(&'a mut Input, Vec<u8>);
        impl Read for Peeking<'_> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.0.read(buffer).inspect(|&read| self.1.extend_from_slice(&buffer[..read]))
            }
        }
        let mut peeking = Peeking(self, Vec::new());
        let found = look(&mut peeking);
        let mut head = peeking.1;
        self.head.read_to_end(&mut head)?;
        self.head = io::Cursor::new(head);
        found.with_context(|| format!("cannot read {}", self.name))
    }

    /// All of the input. A large file is mapped, so only the pages that are looked at are ever read. The size of a file is
    /// limited only if `max_size` is given.
    pub fn into_bytes(self, max_size: Option<u64>) -> Result<Bytes> {
        self.into_parsable(max_size, |all| std::iter::once(0..all.len()).collect())
    }

    /// As [`Input::into_bytes`], for a parser that trusts what it has validated. Of a large file, only the values that
    /// `find_opaque` lists stay within other programs' reach.
    pub fn into_parsable(
        mut self,
        max_size: Option<u64>,
        find_opaque: impl FnOnce(&[u8]) -> Vec<Range<usize>>,
    ) -> Result<Bytes> {
        let (name, len) = (self.name.clone(), self.len.unwrap_or(0));
        let too_large = |limit| OverLimit { name: name.clone(), limit };
        if let Some(limit) = max_size.filter(|limit| len > *limit) {
            bail!(too_large(limit));
        }
        if let Some(file) = self.file.clone().filter(|_| len > LARGEST_COPIED) {
            return mapping::map(file, find_opaque).with_context(|| format!("cannot map {name}"));
        }
        let limit = max_size.unwrap_or(DEFAULT_MAX_SIZE);
        let mut bytes = Vec::with_capacity(len as usize);
        let read = self.by_ref().take(limit.saturating_add(1)).read_to_end(&mut bytes);
        ensure!(read.with_context(|| format!("cannot read {name}"))? as u64 <= limit, too_large(limit));
        Ok(bytes.into())
    }

    /// The input as a buffered stream of bytes.
    pub fn into_reader(self) -> BufReader<Self> {
        BufReader::with_capacity(BUFFER, self)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let read @ 1.. = self.head.read(buffer)? {
            return Ok(read);
        }
        if self.file.is_none() {
            output::flush_stdout();
        }
        let read = self.handle.as_file().read(buffer)?;
        self.file.as_deref().map_or(Ok(()), WatchedFile::verify)?;
        self.progress.advance(read);
        Ok(read)
    }
}
