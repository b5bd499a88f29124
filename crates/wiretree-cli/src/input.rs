//! Files and pipes to read: whole for a lone message, in pieces for a stream.

use std::io::{self, BufReader, IsTerminal, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use same_file::Handle;
use wiretree_records::{Choice, DEFAULT_MAX_SIZE, Envelope, ReadOptions, Reader};

use crate::format::PLAIN_BINARY;
use crate::progress::Progress;
use crate::terminal::size;
use crate::watch::WatchedFile;
use crate::{mapping, output};

/// A file up to this size is copied into memory, which takes a few milliseconds and puts it out of other programs' reach.
const LARGEST_COPIED: u64 = 16 << 20;
const BUFFER: usize = 128 << 10;
const HEAD: usize = 4096;

/// An open file, or standard input. As a reader it is unbuffered, moves a progress bar, and fails once its file has changed.
pub struct Input {
    name: String,
    path: PathBuf,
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
        ensure!(!metadata.is_dir(), "{name} is a folder, not a file{}", advice_on_folder(path));
        let file = metadata.is_file().then(|| WatchedFile::new(name.clone(), handle.clone(), &metadata));
        // Files under /proc claim to be regular and empty, and a part of standard input may have been read already.
        let len = Some(metadata.len()).filter(|len| metadata.is_file() && *len > 0 && !is_stdin);
        let (head, progress) = (io::Cursor::default(), Progress::new("reading", len));
        Ok(Self { name, path: path.to_owned(), handle, file, len, head, progress })
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `None` for what is read like a pipe.
    pub fn size(&self) -> Option<u64> {
        self.len
    }

    /// The regular file that this reads, also if that is standard input.
    pub fn file(&self) -> Option<&Arc<WatchedFile>> {
        self.file.as_ref()
    }

    /// The first bytes, which stay to be read: what one read gives, so that a live pipe is not waited for. Empty only if
    /// the input is.
    pub fn head(&mut self) -> Result<&[u8]> {
        if self.head.get_ref().is_empty() {
            let mut head = vec![0; HEAD];
            let read = self.read(&mut head).with_context(|| format!("cannot read {}", self.name))?;
            head.truncate(read);
            self.head = io::Cursor::new(head);
        }
        Ok(self.head.get_ref())
    }

    /// The file, if it is large enough to be mapped, so that only the pages that are looked at are ever read.
    fn mappable(&self) -> Option<Arc<WatchedFile>> {
        self.file.clone().filter(|_| self.len > Some(LARGEST_COPIED))
    }

    /// All of the input, as it lies. The size of a file is limited only if `max_size` is given.
    pub fn into_bytes(mut self, max_size: Option<u64>) -> Result<Bytes> {
        let (name, len) = (self.name.clone(), self.len.unwrap_or(0));
        let too_large = |limit| format!("{name} is larger than the limit of {}", size(limit));
        if let Some(limit) = max_size.filter(|limit| len > *limit) {
            bail!(too_large(limit));
        }
        if let Some(file) = self.mappable() {
            let all = |bytes: &[u8]| std::iter::once(0..bytes.len()).collect();
            return mapping::map(file, all).with_context(|| format!("cannot map {name}"));
        }
        let limit = max_size.unwrap_or(DEFAULT_MAX_SIZE);
        let mut bytes = Vec::with_capacity(len as usize);
        let read = self.by_ref().take(limit.saturating_add(1)).read_to_end(&mut bytes);
        ensure!(read.with_context(|| format!("cannot read {name}"))? as u64 <= limit, too_large(limit));
        Ok(bytes.into())
    }

    /// The bytes of one binary message, which may be compressed.
    pub fn into_unpacked(self) -> Result<Bytes> {
        let (name, lone) = (self.name.clone(), Choice { compression: None, ..PLAIN_BINARY.into() });
        let options = ReadOptions::new().layout(lone).envelope(Envelope::None);
        let record = Reader::new(self.into_records(|_| Vec::new()), &options).read_raw();
        Ok(record.with_context(|| format!("cannot read {name}"))?.map(|record| record.bytes).unwrap_or_default())
    }

    /// The input for a reader of messages, which trusts what it has validated. Of a large lone message, only the values
    /// that `find_opaque` lists stay within other programs' reach.
    pub fn into_records(
        self,
        find_opaque: impl FnOnce(&[u8]) -> Vec<Range<usize>> + Send + 'static,
    ) -> wiretree_records::Input<'static> {
        let (path, len, mappable) = (self.path.clone(), self.len, self.mappable());
        let mut input = wiretree_records::Input::new(self).named(path);
        if let Some(len) = len {
            input = input.sized(len);
        }
        if let Some(file) = mappable {
            input = input.mapped_by(move || mapping::map(file, find_opaque));
        }
        input
    }

    /// The input as a buffered stream of bytes.
    pub fn into_reader(self) -> BufReader<Self> {
        BufReader::with_capacity(BUFFER, self)
    }
}

/// People think of a SavedModel as its folder.
fn advice_on_folder(folder: &Path) -> String {
    let model = folder.join("saved_model.pb");
    if model.is_file() {
        format!("; all of the model but its variables is in {}", model.display())
    } else {
        String::new()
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
