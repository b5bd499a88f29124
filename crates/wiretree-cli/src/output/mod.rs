//! Where results go: standard output, or a file that appears whole or not at all.

mod staged;

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::rc::{Rc, Weak};

use anyhow::{Context, Result, ensure};

use self::staged::StagedFile;
use crate::terminal::{Palette, safe_lines};
use crate::{mapping, progress};

const BUFFER: usize = 128 << 10;
/// After so many bytes of output, the pages of mapped input that went into them are let go.
const STRIDE: usize = 4 << 20;

type Writer = RefCell<BufWriter<Metered>>;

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
}

impl Output {
    /// Standard output, for a report to people. Whatever comes from a file must go through `terminal::safe` first.
    pub fn stdout() -> Self {
        Self::new(Sink::stdout(false), Palette::for_stdout())
    }

    /// A file, or standard output for `None` and `-`, for text that must be exact, such as JSON. It has no colour, and
    /// control characters are escaped on the way to a terminal.
    pub fn text(path: Option<&Path>) -> Result<Self> {
        let sink = match path.filter(|path| *path != Path::new("-")) {
            Some(path) => Sink::create(path).with_context(|| format!("cannot write {}", path.display()))?,
            None => Sink::stdout(true),
        };
        Ok(Self::new(sink, Palette::default()))
    }

    /// As [`Output::text`], but a terminal is refused.
    pub fn binary(path: Option<&Path>) -> Result<Self> {
        let output = Self::text(path)?;
        ensure!(!output.is_terminal(), "binary output would garble the terminal; use -o FILE or a pipe");
        Ok(output)
    }

    fn new(sink: Sink, palette: Palette) -> Self {
        let is_staged = matches!(sink, Sink::Staged(_));
        let writer = Rc::new(RefCell::new(BufWriter::with_capacity(BUFFER, Metered { sink, until_release: STRIDE })));
        if !is_staged {
            STDOUT.set(Rc::downgrade(&writer));
        }
        Self { writer, palette }
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.writer.borrow().get_ref().sink, Sink::Terminal { .. })
    }

    /// Writes `value` as JSON on a line of its own.
    pub fn json_line(&mut self, value: &serde_json::Value) -> io::Result<()> {
        writeln!(self, "{}", safe_lines(value))
    }

    /// Flushes, and puts a file in its place.
    pub fn finish(self) -> Result<()> {
        self.close(false)
    }

    /// As [`Output::finish`], for a file that replaces the only copy of its data: it is on disk before the old one goes.
    pub fn finish_durably(self) -> Result<()> {
        self.close(true)
    }

    fn close(mut self, durably: bool) -> Result<()> {
        self.flush()?;
        let writer = Rc::into_inner(self.writer).expect("other references are weak").into_inner();
        if let Sink::Staged(staged) = writer.into_parts().0.sink {
            let target = staged.target.clone();
            staged.commit(durably).with_context(|| format!("cannot write {}", target.display()))?;
        }
        Ok(())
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

/// Whether the reader of our output has gone, as `head` does once it has enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|io| io.kind() == io::ErrorKind::BrokenPipe)
}

struct Metered {
    sink: Sink,
    until_release: usize,
}

impl Write for Metered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The bytes may lie in a mapped file. Only a copy of them can be known to be from before any change.
        let part = bytes[..bytes.len().min(self.until_release).min(BUFFER)].to_vec();
        crate::watch::verify_unchanged()?;
        let written = self.sink.write(&part)?;
        // A write can wait for long, and the printer must not go on with bytes that changed meanwhile.
        crate::watch::verify_unchanged()?;
        self.until_release -= written;
        if self.until_release == 0 {
            self.until_release = STRIDE;
            mapping::release_pages();
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

enum Sink {
    /// Takes whole lines, so that neither an escape nor a progress bar splits a character.
    Terminal {
        escape: bool,
        line: Vec<u8>,
    },
    Stream(Box<dyn Write>),
    Staged(StagedFile),
}

impl Sink {
    fn stdout(escape: bool) -> Self {
        match io::stdout() {
            stdout if stdout.is_terminal() => Self::Terminal { escape, line: Vec::new() },
            stdout => Self::Stream(Box::new(stdout)),
        }
    }

    fn create(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            // The link stays a link; the file that it points to is replaced.
            Ok(old) if old.is_file() => StagedFile::new(fs::canonicalize(path)?, Some(old)).map(Self::Staged),
            // A device or a named pipe cannot be replaced, only written to.
            Ok(_) => Ok(Self::Stream(Box::new(File::options().write(true).open(path)?))),
            Err(_) => StagedFile::new(std::path::absolute(path)?, None).map(Self::Staged),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Terminal { line, .. } => {
                let line_end = bytes.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1);
                let taken = line_end.unwrap_or(bytes.len());
                line.extend_from_slice(&bytes[..taken]);
                if line_end.is_some() {
                    self.flush()?;
                }
                Ok(taken)
            }
            Self::Stream(stream) => stream.write(bytes),
            Self::Staged(staged) => staged.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Terminal { escape, line } => {
                let mut text = String::from_utf8_lossy(line).into_owned();
                line.clear();
                if *escape {
                    text = safe_lines(text);
                }
                let mut terminal = anstream::stdout();
                progress::suspend(|| terminal.write_all(text.as_bytes()).and_then(|()| terminal.flush()))
            }
            Self::Stream(stream) => stream.flush(),
            Self::Staged(_) => Ok(()),
        }
    }
}
