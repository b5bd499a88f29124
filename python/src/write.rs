//! Batches to a file of records. Python hands them over one by one, and so can be interrupted between them.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use wiretree_arrow::Encoder;
use wiretree_records::{FileName, Format, Framing, Layout, ReadOptions};

use crate::capsule;
use crate::error::{Failure, as_options, invalid};
use crate::schema::Type;
use crate::settings::Settings;

/// Names that a user of tables may expect to work, and that would hold something else than they promise.
const FOREIGN_EXTENSIONS: &str = "parquet arrow feather ipc csv tsv avro orc txt bz2 xz lz4 zip";

const BUFFER: usize = 256 << 10;

/// How a file of some name is to be written. It is settled before anything is.
#[pyclass(frozen, module = "wiretree._native")]
pub struct Output(Arc<Plan>);

struct Plan {
    name: PathBuf,
    layout: Layout,
    encoder: Encoder,
    /// Those of a reader that is told nothing but the type.
    read_options: ReadOptions,
}

impl Plan {
    fn failure(&self, error: impl Into<Failure>) -> Failure {
        error.into().in_file(self.name.display())
    }
}

#[pymethods]
impl Output {
    #[new]
    fn new(name: PathBuf, ty: &Type, settings: &Settings) -> PyResult<Self> {
        let layout = layout_of(&name, settings)?;
        let (encoder, read_options) =
            (Encoder::new(&ty.descriptor, &settings.encode), ReadOptions::of(ty.descriptor.clone()));
        Ok(Self(Arc::new(Plan { name, layout, encoder, read_options })))
    }

    /// Fails unless the names and types of the table's columns suit the message.
    fn check(&self, table: &Bound<'_, PyAny>) -> PyResult<()> {
        Ok(self.0.encoder.check(&capsule::import(table)?.schema()).map_err(Failure::from)?)
    }

    /// `file` is where the records go until they get the name.
    fn open(&self, file: PathBuf) -> Result<Writer, Failure> {
        let out = File::create(file).map_err(wiretree_records::Error::from);
        let out =
            out.and_then(|out| wiretree_records::Writer::new(BufWriter::with_capacity(BUFFER, out), self.0.layout));
        Ok(Writer { out: Some(out.map_err(|error| self.0.failure(error))?), plan: self.0.clone(), rows: 0 })
    }
}

fn layout_of(name: &Path, settings: &Settings) -> PyResult<Layout> {
    let (file_name, name) = (FileName::of(name), name.display());
    let is_foreign = |extension: &&str| FOREIGN_EXTENSIONS.split(' ').any(|foreign| foreign == *extension);
    if let (None, Some(extension)) = (settings.layout.format, file_name.last_extensions().find(is_foreign)) {
        return Err(invalid(format_args!("{name}: this writes Protocol Buffers records, not .{extension}")));
    }
    let layout = Layout::new(Format::Binary, Framing::Delimited).with(settings.layout.or(file_name.choice()));
    if layout.format.names_fields() {
        let format = layout.format;
        return Err(invalid(format_args!(
            "{name}: this writes binary records; `wiretree convert` makes {format} of them"
        )));
    }
    Ok(layout)
}

#[pyclass(module = "wiretree._native")]
pub struct Writer {
    /// `None` once it is closed.
    out: Option<wiretree_records::Writer<BufWriter<File>>>,
    plan: Arc<Plan>,
    rows: u64,
}

#[pymethods]
impl Writer {
    fn write(&mut self, batch: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, batch, plan) = (batch.py(), capsule::import(batch)?, &self.plan);
        let out = self.out.as_mut().ok_or_else(closed)?;
        py.detach(|| {
            let records = plan.encoder.encode(&batch).map_err(|error| plan.failure(error.after_rows(self.rows)))?;
            records.iter().flatten().try_for_each(|record| out.write_raw(record)).map_err(|error| plan.failure(error))
        })?;
        self.rows += batch.num_rows() as u64;
        Ok(())
    }

    /// Has the file reach the disk. Gives the number of records, and any options that a reader of it will need.
    fn finish(&mut self, py: Python<'_>) -> PyResult<(u64, Option<String>)> {
        let (out, plan) = (self.out.take().ok_or_else(closed)?, &self.plan);
        // `read` takes an empty file for one without records, whatever its name.
        let to_read = as_options(out.choice_to_read(&plan.name, &plan.read_options)).filter(|_| self.rows > 0);
        let sync = |out: BufWriter<File>| -> io::Result<()> { out.get_ref().sync_all() };
        py.detach(|| Ok(sync(out.finish()?)?)).map_err(|error: wiretree_records::Error| plan.failure(error))?;
        Ok((self.rows, to_read))
    }

    /// Lets go of a file that is not finished, so that it can be removed.
    fn close(&mut self) {
        self.out = None;
    }
}

fn closed() -> PyErr {
    invalid("the file is closed")
}
