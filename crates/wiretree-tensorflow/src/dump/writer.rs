//! Writes a dump.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use wiretree::prelude::*;

use super::files::Part;
use crate::debug_event::What;
use crate::{DebugEvent, DebugMetadata, Error, tfrecord};

/// Writes a dump that TensorFlow's reader, and so TensorBoard, can open. That reader needs each source before its
/// frames, and each graph before its operations and inner graphs.
///
/// ```
/// use wiretree::prelude::*;
/// use wiretree_tensorflow::dump::{Dump, Writer};
/// use wiretree_tensorflow::{DebugEvent, DebugMetadata};
///
/// let folder = tempfile::tempdir()?;
/// let metadata = DebugMetadata::builder().set_tfdbg_run_id("0123abcd").build();
/// let mut writer = Writer::create(folder.path(), "worker-1", 1_700_000_000.0, &metadata)?;
/// let mut event = DebugEvent::builder();
/// event.source_file_mut().set_file_path("/srv/train.py").add_lines("print(1)");
/// writer.write(&event)?;
/// writer.finish()?;
///
/// assert_eq!(Dump::open(folder.path())?.sources()[0].line(1), Some("print(1)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer {
    /// In the order of `Part::ALL`.
    files: Vec<(PathBuf, tfrecord::Writer<File>)>,
}

impl Writer {
    /// Creates the six files of `host` in `folder`, for a run that began at `wall_time`, in seconds since the epoch.
    ///
    /// # Errors
    ///
    /// If one of the files exists, or it or the folder cannot be made.
    pub fn create(
        folder: impl AsRef<Path>,
        host: &str,
        wall_time: f64,
        metadata: &DebugMetadata,
    ) -> Result<Self, Error> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let host = host.replace(['/', '\\'], "_");
        let create = |part: Part| {
            let path = folder.join(format!("tfdbg_events.{:010}.{host}.{}", wall_time as u64, part.extension()));
            let file = File::create_new(&path).map_err(Error::io(&path))?;
            Ok((path, tfrecord::Writer::new(file)))
        };
        let mut writer = Self { files: Part::ALL.into_iter().map(create).collect::<Result<_, Error>>()? };

        let mut start = DebugEvent::builder();
        start.set_wall_time(wall_time).set_debug_metadata(metadata);
        start.debug_metadata_mut().set_file_version("debug.Event:1");
        writer.write(&start)?;
        Ok(writer)
    }

    /// Appends an event to the file that its kind belongs in.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&mut self, event: &DebugEvent) -> Result<(), Error> {
        let part = match event.what() {
            Some(What::DebugMetadata(_)) | None => Part::Metadata,
            Some(What::SourceFile(_)) => Part::SourceFiles,
            Some(What::StackFrameWithId(_)) => Part::StackFrames,
            Some(What::DebuggedGraph(_) | What::GraphOpCreation(_) | What::GraphId(_) | What::DebuggedDevice(_)) => {
                Part::Graphs
            }
            Some(What::Execution(_)) => Part::Execution,
            Some(What::GraphExecutionTrace(_)) => Part::GraphExecutionTraces,
        };
        let (path, file) = &mut self.files[part as usize];
        file.write(event).map_err(Error::io(path))
    }

    /// Flushes and closes the files.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn finish(self) -> Result<(), Error> {
        self.files.into_iter().try_for_each(|(path, file)| file.finish().map(drop).map_err(Error::io(&path)))
    }
}
