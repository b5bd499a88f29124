//! Errors as Python's exceptions, with remedies that name Python's options.

use std::fmt::Display;

use arrow_schema::ArrowError;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use wiretree_arrow::files::{Cause, DatasetError};
use wiretree_arrow::{Remedy as MappingRemedy, Time};
use wiretree_records::{Choice, ErrorKind, Remedy as RecordsRemedy};

pyo3::import_exception!(wiretree._error, Error);

/// A `wiretree.Error` that has no place.
pub fn invalid(cause: impl Display) -> PyErr {
    Error::new_err(cause.to_string())
}

/// What went wrong, and where. It needs no GIL until it is raised.
#[derive(Default)]
pub struct Failure {
    /// With all of the place but the file.
    message: String,
    file: Option<String>,
    record: Option<u64>,
    offset: Option<u64>,
    field: String,
    /// Set if the system failed, and not the content.
    errno: Option<i32>,
}

impl Failure {
    pub fn in_file(self, file: impl Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    fn text(&self) -> String {
        self.file.as_ref().map_or_else(|| self.message.clone(), |file| format!("{file}: {}", self.message))
    }
}

impl From<wiretree_records::Error> for Failure {
    fn from(error: wiretree_records::Error) -> Self {
        let advice = error.remedy().and_then(records_advice);
        let error = error.with_remedy(advice.map(RecordsRemedy::Advice));
        let errno = if let ErrorKind::Io(error) = error.kind() { error.raw_os_error() } else { None };
        let place = error.place().clone();
        Self {
            message: error.to_string(),
            file: None,
            record: place.record,
            offset: place.offset,
            field: place.path,
            errno,
        }
    }
}

impl From<wiretree_arrow::Error> for Failure {
    fn from(error: wiretree_arrow::Error) -> Self {
        let advice = error.remedy().and_then(mapping_advice).map_or(String::new(), |advice| format!("; {advice}"));
        let (record, field) = (error.row(), error.path().to_string());
        Self { message: format!("{}{advice}", error.with_remedy(None)), record, field, ..Self::default() }
    }
}

impl From<DatasetError> for Failure {
    fn from(DatasetError { file, cause }: DatasetError) -> Self {
        match cause {
            Cause::Records(error) => Self::from(error).in_file(file),
            Cause::Mapping(error) => Self::from(error).in_file(file),
        }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let text = failure.text();
        let Failure { message, file, record, offset, field, errno } = failure;
        match errno {
            Some(errno) => PyOSError::new_err((errno, message, file)),
            None => Error::new_err((text, file, record, offset, Some(field).filter(|field| !field.is_empty()))),
        }
    }
}

/// Only text passes through a stream, and as a C string. Its consumer raises an exception of its own.
impl From<Failure> for ArrowError {
    fn from(failure: Failure) -> Self {
        Self::ExternalError(failure.text().replace('\0', "\\0").into())
    }
}

/// Such as `framing="delimited"`. It is `None` for a choice without parts.
pub fn as_options(Choice { format, framing, compression }: Choice) -> Option<String> {
    let parts = [
        format.map(|format| format!("format={:?}", format.name())),
        framing.map(|framing| format!("framing={:?}", framing.name())),
        compression.map(|compression| format!("compression={:?}", compression.name())),
    ];
    parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"))
}

fn records_advice(remedy: &RecordsRemedy) -> Option<String> {
    Some(match remedy {
        RecordsRemedy::ReadAs(choice) => format!("it reads with {}", as_options(*choice)?),
        RecordsRemedy::ChooseFraming => r#"pass framing="delimited" for a stream, or "none" for one message"#.into(),
        RecordsRemedy::AddType => "add that type to the schema".into(),
        RecordsRemedy::SalvageBeginning | RecordsRemedy::SalvageOthers => {
            "the command `wiretree convert --salvage` copies what can be read".into()
        }
        other => other.to_string(),
    })
}

fn mapping_advice(remedy: &MappingRemedy) -> Option<&'static str> {
    Some(match remedy {
        MappingRemedy::KeepUnknownFields => "pass keep_unknown_fields=True, or allow_loss=True to drop them",
        MappingRemedy::Time(Time::Nanos) => r#"pass time="ns""#,
        MappingRemedy::Time(Time::Micros) => r#"pass time="us""#,
        MappingRemedy::Time(_) => r#"pass time="struct""#,
        MappingRemedy::BinaryStrings => "pass binary_strings=True",
        MappingRemedy::NestExamples => "pass nested_examples=True",
        MappingRemedy::ScanFeatures => "the files have changed since `read` was called; call it again",
        MappingRemedy::SmallerBatches => "convert fewer rows at a time",
        MappingRemedy::ChooseColumns => "choose fields with columns=[...]",
        MappingRemedy::IgnoreUnknownColumns => "pass allow_loss=True to leave it out",
        MappingRemedy::AllowPartial => "pass allow_partial=True",
        MappingRemedy::RaiseMaxDepth => "raise `max_depth`",
        _ => return None,
    })
}
