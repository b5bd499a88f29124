//! Files of records, or splits of them, as batches.

use std::path::PathBuf;
use std::sync::Mutex;

use arrow_schema::SchemaRef;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use wiretree::reflect::MessageDescriptor;
use wiretree_arrow::Options;
use wiretree_arrow::files::{self, Dataset, RecordFile};
use wiretree_records::{Choice, Envelope, Error, FileName, Framing, Part, Remedy, Split};

use crate::capsule::{self, Batch};
use crate::error::Failure;
use crate::schema::Type;
use crate::settings::{Settings, named};

/// A [`Split`] as values that can be pickled.
type PlainSplit = (PathBuf, Option<(u64, u64, u64, u64, String, String)>);

fn to_plain(Split { path, part }: Split) -> PlainSplit {
    let plain = |Part { bytes, first_record, file_size, framing, envelope }| {
        (bytes.start, bytes.end, first_record, file_size, framing.name().into(), envelope.name().into())
    };
    (path, part.map(plain))
}

fn from_plain((path, part): PlainSplit) -> PyResult<Split> {
    let Some((start, end, first_record, file_size, framing, envelope)) = part else { return Ok(Split::whole(path)) };
    let framing = named("framing", &framing, Framing::ALL, Framing::name)?;
    let envelope = named("envelope", &envelope, Envelope::ALL, Envelope::name)?;
    Ok(Split { path, part: Some(Part { bytes: start..end, first_record, file_size, framing, envelope }) })
}

#[pyfunction]
pub fn plan(py: Python<'_>, path: PathBuf, ty: &Type, settings: &Settings, size: u64) -> PyResult<Vec<PlainSplit>> {
    let splits = py.detach(|| Split::plan(&path, &settings.read(&ty.descriptor), size));
    Ok(splits.map_err(|error| Failure::from(error).in_file(path.display()))?.into_iter().map(to_plain).collect())
}

fn dataset(splits: Vec<PlainSplit>, ty: &MessageDescriptor, settings: &Settings) -> PyResult<Dataset> {
    let splits = splits.into_iter().map(from_plain).collect::<PyResult<Vec<_>>>()?;
    let dataset = Dataset::new(splits.into_iter().map(|split| record_file(split, ty, settings)));
    Ok(if let Some(threads) = settings.threads { dataset.threads(threads.get()) } else { dataset })
}

fn record_file(split: Split, ty: &MessageDescriptor, settings: &Settings) -> RecordFile {
    let (options, layout) = (settings.read(ty), settings.layout);
    RecordFile::new(split.path.display().to_string(), move || {
        let mut reader = split.reader(&options)?;
        if layout.framing.is_some() || reader.layout().is_stream() {
            return Ok(reader);
        }
        // No records, or very few, can pass for one message, or for a damaged one.
        let is_shard = FileName::of(&split.path).is_shard();
        let Some(framing) = reader.possible_framing().or(is_shard.then_some(Framing::Delimited)) else {
            return Ok(reader);
        };
        if !is_shard && !reader.head().is_empty() && reader.read().is_ok() {
            let error = Error::invalid("this reads both as one message and as a stream of records");
            return Err(error.with_remedy(Remedy::ChooseFraming));
        }
        split.reader(&options.clone().layout(Choice { framing: Some(framing), ..layout }))
    })
}

/// The columns of a type. With its [options](Self::options), another process makes the same.
#[pyclass(frozen, module = "wiretree._native")]
pub struct Mapping(wiretree_arrow::Mapping);

#[pymethods]
impl Mapping {
    #[new]
    fn new(ty: &Type, options: &[u8]) -> Result<Self, Failure> {
        Ok(Self(ty.mapping(Options::from_bytes(options)?)?))
    }

    #[staticmethod]
    fn of_files(py: Python<'_>, splits: Vec<PlainSplit>, ty: &Type, settings: &Settings) -> PyResult<Self> {
        let dataset = dataset(splits, &ty.descriptor, settings)?;
        Ok(py.detach(|| -> Result<_, Failure> {
            let features = settings.needs_features(&ty.descriptor).then(|| dataset.features()).transpose()?;
            Ok(Self(ty.mapping(settings.mapping(features))?))
        })?)
    }

    fn options(&self) -> Vec<u8> {
        self.0.options().to_bytes()
    }

    fn read(&self, splits: Vec<PlainSplit>, settings: &Settings) -> PyResult<Batches> {
        let batches = dataset(splits, self.0.message_type(), settings)?.batches(&self.0);
        Ok(Batches { schema: self.0.schema().clone(), rest: Mutex::new(Some(batches)) })
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        capsule::export_schema(py, self.0.schema())
    }
}

/// One pass over a dataset, as an iterator or as a stream.
#[pyclass(frozen, module = "wiretree._native")]
pub struct Batches {
    schema: SchemaRef,
    /// `None` once a stream has taken them.
    rest: Mutex<Option<files::Batches>>,
}

#[pymethods]
impl Batches {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Batch>, Failure> {
        let next = py.detach(|| self.rest.lock().expect("reading does not panic").as_mut()?.next());
        Ok(next.transpose()?.map(Batch))
    }

    fn __arrow_c_stream__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let rest = py.detach(|| self.rest.lock().expect("reading does not panic").take());
        let batches = rest.into_iter().flatten().map(|batch| batch.map_err(|error| Failure::from(error).into()));
        capsule::export_stream(py, self.schema.clone(), batches)
    }
}
