//! Where results go: a stream such as standard output, or a file that appears whole or not at all.

mod access;
mod destination;
pub mod provisional;
mod sink;
mod staged;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::rc::{Rc, Weak};

use anyhow::{Context, Result, bail, ensure};

use self::destination::Destination;
pub use self::destination::folder_of;
use self::sink::{Device, Role, Sink};
use self::staged::StagedFile;
pub use self::staged::copy_provisionally;
use crate::protected;
use crate::terminal::{Palette, safe_lines};

const BUFFER: usize = 128 << 10;

type Writer = RefCell<BufWriter<Sink>>;

thread_local!(static STDOUT: RefCell<Weak<Writer>> = const { RefCell::new(Weak::new()) });

/// Passes on what is buffered for standard output. Called before waiting for a pipe, it keeps a live stream live without
/// a system call for each record. A failure shows again at the next write.
pub fn flush_stdout() {
    if let Some(writer) = STDOUT.with_borrow(Weak::upgrade) {
        _ = writer.borrow_mut().flush();
    }
}

/// A buffered destination. Nothing counts as written until [`Output::finish`].
pub struct Output {
    writer: Rc<Writer>,
    palette: Palette,
    replaces_input: bool,
}

impl Output {
    /// Standard output, for a report to people. Whatever comes from a file must go through `terminal::safe` first.
    ///
    /// Once nobody reads it, the rest is discarded, so the command still comes to its answer and finishes its files.
    pub fn stdout() -> Self {
        Self::new(Device::stdout(false), Role::Report, Palette::for_stdout())
    }

    /// As [`Output::stdout`], for a command that has nothing to give but this. A closed pipe ends it, with status 0.
    pub fn listing() -> Self {
        Self::new(Device::stdout(false), Role::Listing, Palette::for_stdout())
    }

    /// A file, or a listing for `None` and `-`, for text that must be exact, such as JSON. It has no colour, and control
    /// characters are escaped on the way to a terminal. An input of this run is refused.
    pub fn text(path: Option<&Path>) -> Result<Self> {
        let path = path.unwrap_or(Path::new("-"));
        if path != Path::new("-") {
            protected::ensure_not_among(path)?;
        }
        let device = match Destination::of(path).with_context(|| cannot_write(path))? {
            Destination::Stdout => return Ok(Self::new(Device::stdout(true), Role::Listing, Palette::default())),
            Destination::Descriptor(number) => destination::duplicate(number).and_then(Device::stream),
            Destination::Special => File::options().append(true).open(path).and_then(Device::stream),
            Destination::File(target) => StagedFile::new(target).map(Device::Staged),
        };
        Self::named(path, device)
    }

    /// As [`Output::text`], but a terminal is refused.
    pub fn binary(path: Option<&Path>) -> Result<Self> {
        let output = Self::text(path)?;
        ensure!(!output.is_terminal(), "binary output would garble the terminal; use -o FILE or a pipe");
        Ok(output)
    }

    /// Replaces an input, which may be the only copy of its data: the new file is on disk before the old one goes.
    pub fn replacing(path: &Path) -> Result<Self> {
        let Ok(Destination::File(target)) = Destination::of(path) else {
            bail!("{} is no longer a regular file", path.display());
        };
        protected::add(path)?;
        Ok(Self { replaces_input: true, ..Self::named(path, StagedFile::new(target).map(Device::Staged))? })
    }

    fn named(path: &Path, device: io::Result<Device>) -> Result<Self> {
        Ok(Self::new(device.with_context(|| cannot_write(path))?, Role::Named(path.to_owned()), Palette::default()))
    }

    fn new(device: Device, role: Role, palette: Palette) -> Self {
        let writer = Rc::new(RefCell::new(BufWriter::with_capacity(BUFFER, Sink::new(device, role))));
        let output = Self { writer, palette, replaces_input: false };
        if !output.is_staged() {
            STDOUT.set(Rc::downgrade(&output.writer));
        }
        output
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.writer.borrow().get_ref().device, Device::Terminal(_))
    }

    /// Whether this is a file that appears only when it is finished.
    pub fn is_staged(&self) -> bool {
        matches!(self.writer.borrow().get_ref().device, Device::Staged(_))
    }

    /// Whether this takes the place of an input.
    pub fn replaces_input(&self) -> bool {
        self.replaces_input
    }

    /// Whether this ends up in a regular file, be it through a redirection.
    pub fn is_file(&self) -> bool {
        matches!(self.writer.borrow().get_ref().device, Device::Staged(_) | Device::Stream { is_file: true, .. })
    }

    /// Whether the reader of a report has gone, so that a command that knows its answer may as well stop.
    pub fn is_closed(&self) -> bool {
        self.writer.borrow().get_ref().is_closed
    }

    /// Writes `value` as JSON on a line of its own.
    pub fn json_line(&mut self, value: &serde_json::Value) -> io::Result<()> {
        writeln!(self, "{}", safe_lines(value))
    }

    /// Flushes, and puts a file in its place.
    pub fn finish(self) -> Result<()> {
        Self::finish_together(vec![self])
    }

    /// As [`Output::finish`]. No file is put in its place until all are whole.
    pub fn finish_together(outputs: Vec<Self>) -> Result<()> {
        let (mut files, durably) = (Vec::new(), outputs.iter().any(Self::replaces_input));
        for mut output in outputs {
            match output.flush() {
                // The command has done its work, and its answer stands.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => continue,
                flushed => flushed?,
            }
            let writer = Rc::into_inner(output.writer).expect("other references are weak").into_inner();
            if let Sink { device: Device::Staged(staged), role: Role::Named(path), .. } = writer.into_parts().0 {
                files.push((staged, path));
            }
        }
        staged::commit(&files, durably)
    }
}

/// Raises the limit on open files as far as it goes, for a command that writes many at once.
pub fn allow_many_files() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.borrow_mut().write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.borrow_mut().write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.borrow_mut().flush()
    }
}

/// Whether `path` is `-` or another name for standard output.
pub fn is_stdout(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Stdout))
}

/// Whether writing to `path` would replace the file `input`.
pub fn would_replace(path: &Path, input: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::File(_))) && protected::is_same_file(path, input)
}

/// Whether the reader of a listing has gone, as `head` does once it has enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
