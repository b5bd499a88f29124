//! The dumps that `tf.debugging.experimental.enable_dump_debug_info` writes, known as tfdbg2.
//!
//! ```
//! use wiretree_tensorflow::dump::Dump;
//!
//! let dump = Dump::open("samples/dump")?;
//! let report = dump.find_non_finite()?;
//! let first = &report.findings[0];
//! let frame = first.stack.iter().rfind(|frame| !frame.is_internal()).expect("the program is on the stack");
//! assert_eq!(first.op_type, "Log");
//! assert_eq!(frame.code(), Some("    surprise = -tf.math.log(predicted)"));
//! # Ok::<(), wiretree_tensorflow::Error>(())
//! ```

mod files;
mod frame;
mod full_tensor;
mod gaps;
mod graph;
mod non_finite;
mod origin;
mod summary;
mod writer;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use frame::Frame;
pub use graph::Graph;
pub use non_finite::{Finding, Report};
pub use summary::{NonFinite, Signs, Summary};
pub use writer::Writer;

use crate::debug_event::What;
use crate::graph_debug_info::FileLineCol;
use crate::{CodeLocation, DebugEvent, DebugMetadata, Error, Source};
use files::{FileSet, Part};

/// One run's dump. Sources, stack frames and graphs are held in memory; executions and traces are read on demand.
#[derive(Debug)]
pub struct Dump {
    path: PathBuf,
    /// Oldest first. Later sets come from other hosts and add only traces.
    file_sets: Vec<FileSet>,
    sources: Vec<Source>,
    frames: HashMap<String, RecordedFrame>,
    graphs: Vec<Graph>,
    graph_indexes: HashMap<String, usize>,
    devices: HashMap<i32, String>,
    damage: Vec<Error>,
}

#[derive(Debug)]
struct RecordedFrame {
    place: FileLineCol,
    wall_time: f64,
}

impl Dump {
    /// The files that [`open`](Self::open) and the other methods would read for `path`.
    ///
    /// # Errors
    ///
    /// If there is no dump, or a folder holds several runs.
    pub fn files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let sets = files::find_run(path.as_ref())?;
        let first = sets.iter().take(1).flat_map(|set| Part::ALL.map(|part| set.path(part)));
        Ok(first.chain(sets.iter().skip(1).map(|set| set.path(Part::GraphExecutionTraces))).collect())
    }

    /// Opens the dump in a folder, or the one that a file belongs to.
    ///
    /// A program that is killed leaves files cut short, so damaged records are no error here. The dump holds what
    /// comes before them, and [`damage`](Self::damage) lists them.
    ///
    /// # Errors
    ///
    /// If there is no dump, one of its six files is missing, or a folder holds several runs.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut dump = Self {
            path: path.to_path_buf(),
            file_sets: files::find_run(path)?,
            sources: Vec::new(),
            frames: HashMap::new(),
            graphs: Vec::new(),
            graph_indexes: HashMap::new(),
            devices: HashMap::new(),
            damage: Vec::new(),
        };
        for part in [Part::SourceFiles, Part::StackFrames, Part::Graphs] {
            for event in dump.file_sets[0].events(part)? {
                match event {
                    Ok(event) => dump.add(&event),
                    Err(error) => dump.damage.push(error),
                }
            }
        }
        // A frame's file index counts distinct files.
        let mut seen = HashSet::new();
        dump.sources.retain(|source| seen.insert((source.host().to_owned(), source.path().to_owned())));
        Ok(dump)
    }

    fn add(&mut self, event: &DebugEvent) {
        match event.what() {
            Some(What::SourceFile(file)) => self.sources.push(file.clone().into()),
            Some(What::StackFrameWithId(frame)) => {
                let recorded = RecordedFrame { place: frame.file_line_col().clone(), wall_time: event.wall_time() };
                self.frames.insert(frame.id().to_owned(), recorded);
            }
            Some(What::DebuggedGraph(graph)) => self.graph_mut(graph.graph_id()).describe(graph),
            Some(What::GraphOpCreation(op)) => self.graph_mut(op.graph_id()).add(op),
            Some(What::DebuggedDevice(device)) => {
                self.devices.insert(device.device_id(), device.device_name().to_owned());
            }
            _ => {}
        }
    }

    fn graph_mut(&mut self, id: &str) -> &mut Graph {
        let index = *self.graph_indexes.entry(id.to_owned()).or_insert_with(|| {
            self.graphs.push(Graph::new(id));
            self.graphs.len() - 1
        });
        &mut self.graphs[index]
    }

    /// TensorFlow's version and the id of the run.
    pub fn metadata(&self) -> &DebugMetadata {
        self.file_sets[0].metadata()
    }

    /// The damaged records among sources, stack frames and graphs.
    pub fn damage(&self) -> &[Error] {
        &self.damage
    }

    /// Every file that appears on some stack, TensorFlow's own included.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The frames of a stack, outermost first. Frames that were lost to damage are left out.
    pub fn stack(&self, location: &CodeLocation) -> Vec<Frame> {
        let frame = |id: &str| {
            let place = &self.frames.get(id)?.place;
            let source = self.sources.get(usize::try_from(place.file_index()).ok()?)?;
            Some(Frame::new(source.clone(), place.clone()))
        };
        location.stack_frame_ids().iter().filter_map(frame).collect()
    }

    /// The graphs, in the order in which they were begun.
    pub fn graphs(&self) -> &[Graph] {
        &self.graphs
    }

    /// The graph with this id.
    pub fn graph(&self, id: &str) -> Option<&Graph> {
        self.graph_indexes.get(id).map(|index| &self.graphs[*index])
    }

    /// The name of the device with this id.
    pub fn device(&self, id: i32) -> Option<&str> {
        self.devices.get(&id).map(String::as_str)
    }

    /// The events that hold an [`Execution`](crate::Execution): eager operations and calls of traced functions, each
    /// written as it ended.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened. A record that cannot be read is an error of the iterator.
    pub fn executions(&self) -> Result<impl Iterator<Item = Result<DebugEvent, Error>> + use<>, Error> {
        self.file_sets[0].events(Part::Execution)
    }

    /// The events that hold a [`GraphExecutionTrace`](crate::GraphExecutionTrace), those of all hosts merged by time.
    ///
    /// # Errors
    ///
    /// As [`executions`](Self::executions).
    pub fn traces(&self) -> Result<impl Iterator<Item = Result<DebugEvent, Error>> + use<>, Error> {
        let files = self.file_sets.iter().map(|set| set.events(Part::GraphExecutionTraces));
        Ok(files::merge_by_time(files.collect::<Result<_, _>>()?))
    }
}
