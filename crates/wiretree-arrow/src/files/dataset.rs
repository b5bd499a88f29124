//! Any number of files of records, as one series of batches.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs, iter, vec};

use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use wiretree_records::{Input, ReadOptions, Reader, Threads};

use super::{Ahead, Batcher, share_scan};
use crate::{Error, Features, Mapping};

/// A file of records, or a part of one, that is opened when its turn comes.
#[derive(Clone)]
pub struct RecordFile {
    name: String,
    open: Arc<dyn Fn() -> Result<Reader<'static>, wiretree_records::Error> + Send + Sync>,
    is_pipe: bool,
}

impl RecordFile {
    /// The file at `path`.
    pub fn at(path: impl Into<PathBuf>, options: &ReadOptions) -> Self {
        let (path, options) = (path.into(), options.clone());
        let is_pipe = fs::metadata(&path).is_ok_and(|it| !it.is_file() && !it.is_dir());
        let name = path.display().to_string();
        Self { is_pipe, ..Self::new(name, move || Ok(Reader::new(Input::file(&path)?, &options))) }
    }

    /// Whatever `open` reads, which must be the same each time. Errors call it `name`.
    pub fn new(
        name: impl Into<String>,
        open: impl Fn() -> Result<Reader<'static>, wiretree_records::Error> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), open: Arc::new(open), is_pipe: false }
    }

    fn blame(&self, cause: Cause) -> DatasetError {
        DatasetError { file: self.name.clone(), cause }
    }

    fn unreadable(&self, error: wiretree_records::Error) -> DatasetError {
        self.blame(Cause::Records(error))
    }
}

/// Files whose records follow one another. Each method reads them from the start.
#[derive(Clone)]
pub struct Dataset {
    files: Vec<RecordFile>,
    threads: Threads,
}

impl Dataset {
    /// These files, to be read on all cores.
    pub fn new(files: impl IntoIterator<Item = RecordFile>) -> Self {
        Self { files: files.into_iter().collect(), threads: Threads::default() }
    }

    /// Uses at most so many cores. With 1, all work is done by the calling thread.
    #[must_use]
    pub fn threads(self, most: usize) -> Self {
        Self { threads: Threads { most, ..self.threads }, ..self }
    }

    /// The features of all examples, which a mapping needs in advance to give each a column.
    ///
    /// # Errors
    /// If a file cannot be read, or is a pipe, of which nothing would be left for the batches.
    pub fn features(&self) -> Result<Features, DatasetError> {
        if let Some(pipe) = self.files.iter().find(|file| file.is_pipe) {
            let error =
                wiretree_records::Error::invalid("examples are read twice, to find all features, and a pipe cannot be");
            return Err(pipe.unreadable(error.with_advice("save it to a file")));
        }
        let mut features = Features::default();
        for file in &self.files {
            let mut reader = (file.open)().map_err(|error| file.unreadable(error))?;
            while let Some(record) = reader.read().map_err(|error| file.unreadable(error))? {
                features
                    .add(&record.message)
                    .map_err(|error| file.blame(Cause::Mapping(error.in_row(record.number))))?;
                share_scan(&mut features, &mut reader, self.threads, |_| true);
            }
        }
        Ok(features)
    }

    /// The records as batches. Nothing is opened before the first is asked for.
    pub fn batches(&self, mapping: &Mapping) -> Batches {
        let files = self.files.clone().into_iter();
        let pass = Pass { files, current: None, batcher: Batcher::new(mapping), threads: self.threads };
        Batches { unstarted: Some(pass), started: Box::new(iter::empty()) }
    }
}

type Outcome = Result<RecordBatch, DatasetError>;

/// The batches of a [`Dataset`], in order. It ends after its first error, and dropping it stops its threads.
pub struct Batches {
    unstarted: Option<Pass>,
    started: Box<dyn Iterator<Item = Outcome> + Send>,
}

impl Iterator for Batches {
    type Item = Outcome;

    fn next(&mut self) -> Option<Outcome> {
        if let Some(pass) = self.unstarted.take() {
            self.started = if pass.threads.most < 2 { Box::new(pass.in_place()) } else { pass.in_background() };
        }
        self.started.next()
    }
}

/// One reading of a dataset.
struct Pass {
    files: vec::IntoIter<RecordFile>,
    current: Option<(RecordFile, Reader<'static>)>,
    batcher: Batcher,
    threads: Threads,
}

impl Pass {
    fn in_place(mut self) -> impl Iterator<Item = Outcome> + Send {
        let (mut ready, mut goes_on) = (VecDeque::new(), true);
        iter::from_fn(move || {
            while goes_on && ready.is_empty() {
                goes_on = self.step(&mut |outcome| {
                    ready.push_back(outcome);
                    true
                });
            }
            ready.pop_front()
        })
    }

    /// A reader's threads give all their batches within one step, so that must be able to wait for the consumer.
    fn in_background(mut self) -> Box<dyn Iterator<Item = Outcome> + Send> {
        let Some(first) = self.files.as_slice().first().cloned() else { return Box::new(iter::empty()) };
        match Ahead::produced_by(move |mut send| while self.step(&mut send) {}) {
            Ok(batches) => Box::new(batches),
            Err(error) => Box::new(iter::once(Err(first.unreadable(error.into())))),
        }
    }

    /// Reads on, and sends any batches or error that this gives. False at the end, or once `send` has said so.
    fn step(&mut self, send: &mut impl FnMut(Outcome) -> bool) -> bool {
        self.try_step(&mut |batch| send(Ok(batch))).unwrap_or_else(|error| {
            send(Err(error));
            false
        })
    }

    fn try_step(&mut self, send: &mut impl FnMut(RecordBatch) -> bool) -> Result<bool, DatasetError> {
        let Some((file, reader)) = &mut self.current else {
            let Some(file) = self.files.next() else {
                self.batcher.flush().map(send);
                return Ok(false);
            };
            let reader = (file.open)().map_err(|error| file.unreadable(error))?;
            self.current = Some((file, reader));
            return Ok(true);
        };
        let Some(record) = reader.read().map_err(|error| file.unreadable(error))? else {
            self.current = None;
            return Ok(true);
        };
        let full = self.batcher.push(&record.message);
        let full = full.map_err(|error| file.blame(Cause::Mapping(error.in_row(record.number))))?;
        Ok(full.is_none_or(&mut *send)
            && self.batcher.share(reader, self.threads, |_| true, |batch| send(batch).then_some(()).ok_or(())).is_ok())
    }
}

/// What went wrong with a [`Dataset`], and in which of its files.
#[derive(Debug)]
pub struct DatasetError {
    /// The file's name.
    pub file: String,
    /// What went wrong in it.
    pub cause: Cause,
}

/// The cause of a [`DatasetError`].
#[derive(Debug)]
pub enum Cause {
    /// The file cannot be read, or is damaged.
    Records(wiretree_records::Error),
    /// A record does not fit the mapping. The error's row is the number of the record in its file.
    Mapping(Error),
}

impl fmt::Display for DatasetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Records(error) => write!(f, "{}: {error}", self.file),
            Cause::Mapping(error) => write!(f, "{}: {error}", self.file),
        }
    }
}

impl std::error::Error for DatasetError {}

impl From<DatasetError> for ArrowError {
    fn from(error: DatasetError) -> Self {
        Self::ExternalError(Box::new(error))
    }
}
