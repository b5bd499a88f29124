//! Recorded source files: taking them from disk, comparing them with it, and writing them back.

mod capture;
mod extract;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

pub use self::extract::Extractor;
use crate::{DebuggedSourceFile, Error, SourceFile};
use capture::split_lines;

/// A source file as either debugger records it.
///
/// ```
/// use wiretree_tensorflow::{DebuggedSourceFile, Freshness, Source};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("train.py");
/// std::fs::write(&path, "import tensorflow as tf\n")?;
/// let source = Source::from(DebuggedSourceFile::capture(&path)?);
/// assert_eq!(source.line(1), Some("import tensorflow as tf"));
///
/// std::fs::write(&path, "import jax\n")?;
/// assert_eq!(source.freshness()?, Freshness::Changed);
///
/// let copy = source.extract(folder.path().join("as-it-ran"))?.expect("the text was recorded");
/// assert_eq!(std::fs::read_to_string(copy)?, "import tensorflow as tf\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// As the first-generation debugger sends it over gRPC.
    Sent(DebuggedSourceFile),
    /// As a tfdbg2 dump holds it.
    Dumped(SourceFile),
}

/// How the file now on disk compares with its recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Freshness {
    /// It has the recorded content, whatever its modification time.
    Unchanged,
    /// It has other content.
    Changed,
    /// There is no file at the recorded path.
    Missing,
    /// The recording has no text to compare with.
    NotRecorded,
}

impl Source {
    /// The machine on which the file was recorded.
    pub fn host(&self) -> &str {
        match self {
            Self::Sent(file) => file.host(),
            Self::Dumped(file) => file.host_name(),
        }
    }

    /// The path on that machine.
    pub fn path(&self) -> &str {
        match self {
            Self::Sent(file) => file.file_path(),
            Self::Dumped(file) => file.file_path(),
        }
    }

    /// Whether the text was recorded. TensorFlow records only the path of a file that it cannot read, such as a
    /// notebook's cell.
    pub fn has_text(&self) -> bool {
        match self {
            Self::Sent(file) => !file.lines().is_empty() || file.bytes() == 0,
            Self::Dumped(file) => !file.lines().is_empty(),
        }
    }

    /// The number of lines, as an editor counts them.
    pub fn line_count(&self) -> usize {
        match self {
            Self::Sent(file) => file.lines().len(),
            // Cutting at line feeds leaves an empty piece after the last.
            Self::Dumped(file) => match file.lines().len().checked_sub(1) {
                Some(last) if file.lines().get(last) == Some("") => last,
                _ => file.lines().len(),
            },
        }
    }

    /// The line with this number, from 1, without its line end or a byte order mark.
    pub fn line(&self, number: usize) -> Option<&str> {
        let index = number.checked_sub(1).filter(|index| *index < self.line_count())?;
        let line = match self {
            Self::Sent(file) => file.lines().get(index),
            Self::Dumped(file) => file.lines().get(index),
        }?;
        Some(line.trim_start_matches('\u{feff}').trim_end_matches('\r'))
    }

    /// The whole text, if it was recorded.
    ///
    /// A dump's is exact. A `DebuggedSourceFile` has no line ends, so they are inferred from the recorded size: a file
    /// with LF or CRLF throughout comes back as it was, and any other with LF.
    pub fn text(&self) -> Option<String> {
        self.has_text().then(|| match self {
            Self::Sent(file) => join_lines(file),
            Self::Dumped(file) => file.lines().iter().collect::<Vec<_>>().join("\n"),
        })
    }

    /// Compares the recording with the file at its path on this machine. A relative path starts at the current folder.
    ///
    /// # Errors
    ///
    /// If the file cannot be read. One that is not there is no error.
    pub fn freshness(&self) -> Result<Freshness, Error> {
        let Some(text) = self.text() else { return Ok(Freshness::NotRecorded) };
        let path = Path::new(self.path());
        let size = match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            // A recorded path may name a pipe or a device here, and reading one need never end.
            Ok(_) => return Ok(Freshness::Missing),
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => return Ok(Freshness::Missing),
                _ => return Err(Error::io(path)(error)),
            },
        };
        // Some files of the kernel's claim to be regular and empty, and never end either.
        let read = || {
            let mut content = Vec::new();
            File::open(path).and_then(|file| file.take(size).read_to_end(&mut content)).map_err(Error::io(path))?;
            Ok::<_, Error>(content)
        };
        let same = match self {
            Self::Sent(file) => {
                // Writers other than TensorFlow may leave the size out.
                let has_size = file.bytes() != 0 || file.lines().is_empty();
                (!has_size || u64::try_from(file.bytes()) == Ok(size))
                    && str::from_utf8(&read()?).is_ok_and(|now| split_lines(now).eq(file.lines()))
            }
            Self::Dumped(_) => text.len() as u64 == size && read()? == text.as_bytes(),
        };
        Ok(if same { Freshness::Unchanged } else { Freshness::Changed })
    }
}

/// Joins the lines with the line ends that give the recorded size.
fn join_lines(file: &DebuggedSourceFile) -> String {
    let lines: Vec<_> = file.lines().iter().collect();
    let Some(breaks) = lines.len().checked_sub(1) else { return String::new() };
    let characters: usize = lines.iter().map(|line| line.len()).sum();
    let fits = |(between, last): &(&str, &str)| {
        usize::try_from(file.bytes()) == Ok(characters + breaks * between.len() + last.len())
    };
    let styles = [("\n", "\n"), ("\n", ""), ("\r\n", "\r\n"), ("\r\n", "")];
    let (between, last) = styles.into_iter().find(fits).unwrap_or(styles[0]);
    lines.join(between) + last
}

impl From<DebuggedSourceFile> for Source {
    fn from(file: DebuggedSourceFile) -> Self {
        Self::Sent(file)
    }
}

impl From<SourceFile> for Source {
    fn from(file: SourceFile) -> Self {
        Self::Dumped(file)
    }
}
