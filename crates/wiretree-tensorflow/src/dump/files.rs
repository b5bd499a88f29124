//! The files of a dump: six to a set, and one set to each host of a run.

use std::fs::{self, File};
use std::iter;
use std::path::{Path, PathBuf};

use crate::{DebugEvent, DebugMetadata, Error, ErrorKind, tfrecord};

/// One of the six files.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Metadata,
    SourceFiles,
    StackFrames,
    Graphs,
    Execution,
    GraphExecutionTraces,
}

impl Part {
    pub(super) const ALL: [Self; 6] = [
        Self::Metadata,
        Self::SourceFiles,
        Self::StackFrames,
        Self::Graphs,
        Self::Execution,
        Self::GraphExecutionTraces,
    ];

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Metadata => "metadata",
            Self::SourceFiles => "source_files",
            Self::StackFrames => "stack_frames",
            Self::Graphs => "graphs",
            Self::Execution => "execution",
            Self::GraphExecutionTraces => "graph_execution_traces",
        }
    }

    fn matches(self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == self.extension())
    }
}

/// Six files that differ only in their extension.
#[derive(Debug)]
pub(super) struct FileSet {
    metadata_path: PathBuf,
    start: DebugEvent,
}

impl FileSet {
    fn open(metadata_path: PathBuf) -> Result<Self, Error> {
        let start = read_events(metadata_path.clone())?.next();
        let start = start.ok_or_else(|| Error::new(&metadata_path, ErrorKind::NotADump))??;
        Ok(Self { metadata_path, start })
    }

    pub(super) fn metadata(&self) -> &DebugMetadata {
        self.start.debug_metadata()
    }

    pub(super) fn path(&self, part: Part) -> PathBuf {
        self.metadata_path.with_extension(part.extension())
    }

    pub(super) fn events(&self, part: Part) -> Result<impl Iterator<Item = Result<DebugEvent, Error>> + use<>, Error> {
        read_events(self.path(part))
    }

    fn is_same_run(&self, other: &Self) -> bool {
        let id = self.metadata().tfdbg_run_id();
        self.metadata_path.file_name() == other.metadata_path.file_name()
            || (!id.is_empty() && id == other.metadata().tfdbg_run_id())
    }
}

fn read_events(path: PathBuf) -> Result<impl Iterator<Item = Result<DebugEvent, Error>>, Error> {
    let file = File::open(&path).map_err(Error::io(&path))?;
    let locate = move |error| Error::new(&path, ErrorKind::Record(error));
    Ok(tfrecord::Reader::new(file).messages().map(move |event| event.map_err(&locate)))
}

/// The file sets of the one run that `path` stands for, oldest first. There is at least one.
pub(super) fn find_run(path: &Path) -> Result<Vec<FileSet>, Error> {
    let mut sets = if fs::metadata(path).map_err(Error::io(path))?.is_dir() {
        metadata_files(path)?.into_iter().map(FileSet::open).collect::<Result<_, _>>()?
    } else if Part::ALL.iter().any(|part| part.matches(path)) {
        let chosen = FileSet::open(path.with_extension(Part::Metadata.extension()))?;
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        // A neighbour that cannot be read names no run, and must not stand in the way of the one asked for.
        let neighbours = metadata_files(folder)?.into_iter().flat_map(FileSet::open);
        neighbours.filter(|set| set.is_same_run(&chosen)).collect()
    } else {
        Vec::new()
    };
    sets.sort_by(|a, b| a.start.wall_time().total_cmp(&b.start.wall_time()));

    let mut runs: Vec<&FileSet> = Vec::new();
    for set in &sets {
        if !runs.iter().any(|run| run.is_same_run(set)) {
            runs.push(set);
        }
    }
    match runs.len() {
        0 => Err(Error::new(path, ErrorKind::NotADump)),
        1 => Ok(sets),
        _ => Err(Error::new(path, ErrorKind::SeveralRuns(runs.iter().map(|run| run.metadata_path.clone()).collect()))),
    }
}

fn metadata_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::io(folder))? {
        let entry = entry.map_err(Error::io(folder))?;
        // Archives made on macOS hold a hidden `._NAME` beside each file.
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !hidden && Part::Metadata.matches(&entry.path()) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Merges files that are each in order of time.
pub(super) fn merge_by_time(
    files: Vec<impl Iterator<Item = Result<DebugEvent, Error>>>,
) -> impl Iterator<Item = Result<DebugEvent, Error>> {
    let mut files: Vec<_> = files.into_iter().map(Iterator::peekable).collect();
    iter::from_fn(move || {
        let heads = files.iter_mut().filter_map(|file| Some((time_of(file.peek()?), file)));
        heads.min_by(|a, b| a.0.total_cmp(&b.0))?.1.next()
    })
}

/// An error has no time, and goes first.
pub(super) fn time_of(event: &Result<DebugEvent, Error>) -> f64 {
    event.as_ref().map_or(f64::NEG_INFINITY, |event| event.wall_time())
}
