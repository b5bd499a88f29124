//! Columns of encoded messages. Each column comes and goes as the only one of a batch.

use std::sync::Arc;

use arrow_array::builder::LargeBinaryBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeBinaryArray, RecordBatch, StructArray};
use bytes::Bytes;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree_arrow::{Features, Mapping};
use wiretree_records::Envelope;

use crate::capsule::{self, Batch};
use crate::error::{Failure, invalid};
use crate::schema::Type;
use crate::settings::Settings;

/// The features of so many Examples are likely to be those of all.
const SAMPLE: usize = 256;

#[pyfunction]
pub fn decode(column: &Bound<'_, PyAny>, ty: &Type, settings: &Settings, as_struct: bool) -> PyResult<Batch> {
    let batch = capsule::import(column)?;
    let values = batch.columns().first().and_then(AsArray::as_binary_opt);
    let values = values.ok_or_else(|| PyTypeError::new_err("expected a column of large_binary"))?;
    let (mapping, rows) =
        column.py().detach(|| decode_rows(&without_envelopes(values, settings.envelope)?, ty, settings))?;
    if as_struct { batch_of(Arc::new(rows)) } else { Ok(Batch(mapping.flatten(rows))) }
}

fn decode_rows(values: &LargeBinaryArray, ty: &Type, settings: &Settings) -> Result<(Mapping, StructArray), Failure> {
    let decode = |features| {
        let mapping = ty.mapping(settings.mapping(features))?;
        let rows = mapping.decode(values, &settings.parse())?;
        Ok((mapping, rows))
    };
    if !settings.needs_features(&ty.descriptor) {
        return decode(None);
    }
    // A feature that the sample lacks is an error, and only then is every message parsed twice.
    let decode_after = |count| decode(Some(features_of(values, count, &ty.descriptor, settings)?));
    decode_after(SAMPLE).or_else(|_| decode_after(values.len()))
}

fn features_of(
    values: &LargeBinaryArray,
    count: usize,
    ty: &MessageDescriptor,
    settings: &Settings,
) -> Result<Features, Failure> {
    let (mut features, options) = (Features::default(), settings.parse());
    for value in values.iter().take(count).flatten() {
        // Decoding will say what is wrong with one that does not parse, and where.
        let Ok(example) = DynamicMessage::parse_with(ty, Bytes::copy_from_slice(value), &options) else { continue };
        features.add(&example)?;
    }
    Ok(features)
}

/// As in a file, the first message tells the envelope of all.
fn without_envelopes(values: &LargeBinaryArray, envelope: Option<Envelope>) -> Result<LargeBinaryArray, Failure> {
    let first = values.iter().flatten().next();
    let Some(envelope) = envelope.or(first.map(Envelope::of)).filter(|it| *it != Envelope::None) else {
        return Ok(values.clone());
    };
    let mut messages = LargeBinaryBuilder::new();
    for (row, value) in (0..).zip(values) {
        let message = value.map(|value| envelope.message_in(&Bytes::copy_from_slice(value))).transpose();
        messages.append_option(message.map_err(|error| error.in_record(row))?);
    }
    Ok(messages.finish())
}

fn batch_of(column: ArrayRef) -> PyResult<Batch> {
    RecordBatch::try_from_iter([("column", column)]).map(Batch).map_err(invalid)
}

/// Encodes the chunks of one column, and counts their rows for its errors.
#[pyclass(module = "wiretree._native")]
pub struct Encoder {
    encoder: wiretree_arrow::Encoder,
    rows: u64,
}

#[pymethods]
impl Encoder {
    #[new]
    fn new(ty: &Type, settings: &Settings) -> Self {
        Self { encoder: wiretree_arrow::Encoder::new(&ty.descriptor, &settings.encode), rows: 0 }
    }

    fn encode(&mut self, column: &Bound<'_, PyAny>) -> PyResult<Batch> {
        let batch = capsule::import(column)?;
        let rows = batch.columns().first().and_then(AsArray::as_struct_opt);
        let rows = rows.ok_or_else(|| PyTypeError::new_err("expected a column of structs"))?;
        let values = column.py().detach(|| self.encoder.encode_rows(rows));
        let values = values.map_err(|error| Failure::from(error.after_rows(self.rows)))?;
        self.rows += rows.len() as u64;
        batch_of(Arc::new(values))
    }
}
