//! What lies under an output's buffer, and what a failure to write to it means.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use same_file::Handle;

use super::BUFFER;
use super::staged::StagedFile;
use crate::terminal::safe_lines;
use crate::{mapping, progress, signals, watch};

/// After so many bytes of output, the pages of mapped input that went into them are let go.
const STRIDE: usize = 4 << 20;

pub struct Sink {
    pub device: Device,
    pub role: Role,
    pub is_closed: bool,
    until_release: usize,
}

pub enum Role {
    /// Standard output, for a command that goes on when nobody reads it any more.
    Report,
    /// Standard output, for a command that ends then.
    Listing,
    /// An output that was asked for by name, and so is wanted whole.
    Named(PathBuf),
}

impl Sink {
    pub fn new(device: Device, role: Role) -> Self {
        Self { device, role, is_closed: false, until_release: STRIDE }
    }

    /// `Ok` where the output is to be discarded from here on.
    fn fail(&mut self, error: io::Error) -> io::Result<()> {
        match &self.role {
            _ if error.kind() == io::ErrorKind::Interrupted => Err(error),
            // After a hang-up the terminal is gone, and the command may still have a file to finish.
            Role::Report if error.kind() == io::ErrorKind::BrokenPipe || signals::is_deferred() => {
                self.is_closed = true;
                Ok(())
            }
            Role::Report | Role::Listing => {
                Err(io::Error::new(error.kind(), format!("cannot write standard output: {error}")))
            }
            Role::Named(path) => Err(io::Error::other(format!("cannot write {}: {error}", path.display()))),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_closed {
            return Ok(bytes.len());
        }
        // The bytes may lie in a mapped file. Only a copy of them can be known to be from before any change.
        let part = bytes[..bytes.len().min(self.until_release).min(BUFFER)].to_vec();
        watch::verify_unchanged()?;
        let written = self.device.writer().write(&part).or_else(|error| self.fail(error).map(|()| part.len()))?;
        // A write can wait for long, and the printer must not go on with bytes that changed meanwhile.
        watch::verify_unchanged()?;
        self.until_release -= written;
        if self.until_release == 0 {
            self.until_release = STRIDE;
            mapping::release_pages();
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_closed { Ok(()) } else { self.device.writer().flush().or_else(|error| self.fail(error)) }
    }
}

pub enum Device {
    Terminal(Terminal),
    Stream { writer: Box<dyn Write>, is_file: bool },
    Staged(StagedFile),
}

impl Device {
    /// `escape` is for text that has not been made safe for a terminal yet.
    pub fn stdout(escape: bool) -> Self {
        match io::stdout() {
            stdout if stdout.is_terminal() => Self::terminal(anstream::stdout(), escape),
            stdout => {
                let is_file =
                    Handle::stdout().and_then(|handle| handle.as_file().metadata()).is_ok_and(|it| it.is_file());
                Self::Stream { writer: Box::new(stdout), is_file }
            }
        }
    }

    pub fn stream(file: File) -> io::Result<Self> {
        if file.is_terminal() {
            return Ok(Self::terminal(file, true));
        }
        Ok(Self::Stream { is_file: file.metadata()?.is_file(), writer: Box::new(file) })
    }

    fn terminal(screen: impl Write + 'static, escape: bool) -> Self {
        Self::Terminal(Terminal { screen: Box::new(screen), escape, line: Vec::new() })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Terminal(terminal) => terminal,
            Self::Stream { writer, .. } => writer,
            Self::Staged(staged) => staged,
        }
    }
}

/// Takes whole lines, so that neither an escape nor a progress bar splits a character.
pub struct Terminal {
    screen: Box<dyn Write>,
    escape: bool,
    line: Vec<u8>,
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line_end = bytes.iter().rposition(|&byte| byte == b'\n').map(|at| at + 1);
        let taken = line_end.unwrap_or(bytes.len());
        self.line.extend_from_slice(&bytes[..taken]);
        if line_end.is_some() {
            self.flush()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut text = String::from_utf8_lossy(&self.line).into_owned();
        self.line.clear();
        if self.escape {
            text = safe_lines(text);
        }
        progress::suspend(|| self.screen.write_all(text.as_bytes()).and_then(|()| self.screen.flush()))
    }
}
