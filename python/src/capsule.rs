//! Arrow's C interface in Python's capsules, by which batches cross without a copy.

use std::ffi::CStr;

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::{ArrowError, Schema, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::error::invalid;

const STREAM: &CStr = c"arrow_array_stream";
const SCHEMA: &CStr = c"arrow_schema";

/// A batch on its way to Python, as a stream of one.
#[pyclass(frozen, module = "wiretree._native")]
pub struct Batch(pub RecordBatch);

#[pymethods]
impl Batch {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer ignore this, and leave any cast to the consumer.
        _ = requested_schema;
        export_stream(py, self.0.schema(), [Ok(self.0.clone())].into_iter())
    }
}

/// The consumer moves the stream out of the capsule. If none does, dropping the capsule releases it.
pub fn export_stream(
    py: Python<'_>,
    schema: SchemaRef,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
) -> PyResult<Bound<'_, PyCapsule>> {
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, schema)));
    PyCapsule::new_with_value(py, stream, STREAM)
}

pub fn export_schema<'py>(py: Python<'py>, schema: &Schema) -> PyResult<Bound<'py, PyCapsule>> {
    PyCapsule::new_with_value(py, FFI_ArrowSchema::try_from(schema).map_err(invalid)?, SCHEMA)
}

/// The batch of a stream that has at most one.
pub fn import(batch: &Bound<'_, PyAny>) -> PyResult<RecordBatch> {
    let capsule = batch.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(STREAM))?;
    #[allow(unsafe_code)]
    // SAFETY: by the interface, a capsule of this name points to an `ArrowArrayStream` for as long as it lives, and the
    // consumer may move that out. `from_raw` leaves a released one behind, so the capsule will not release it again.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.cast().as_ptr()) };
    let mut reader = RecordBatchStreamReader::try_new(stream).map_err(invalid)?;
    reader.next().unwrap_or_else(|| Ok(RecordBatch::new_empty(reader.schema()))).map_err(invalid)
}
