//! Taking a message out of its envelope, and putting another in its place.

use bytes::Bytes;
use wiretree::wire::{self, Field, Value};

use crate::{Envelope, Error};

const KUBERNETES: &[u8] = b"k8s\0";
/// In Kubernetes' `runtime.Unknown`: the object's version and kind, its bytes, and how those are compressed.
const TYPE_META: u32 = 1;
const RAW: u32 = 2;
const CONTENT_ENCODING: u32 = 3;

/// What stood around one message.
#[derive(Clone, Debug)]
pub struct Wrapping {
    before: Bytes,
    /// The field that holds the message, if it is in one.
    field: Option<u32>,
    after: Bytes,
}

impl Wrapping {
    /// `message`, in this envelope.
    pub fn around(&self, message: &[u8]) -> Vec<u8> {
        let mut bytes = self.before.to_vec();
        match self.field {
            Some(number) => wire::write_field(&mut bytes, number, Value::LengthDelimited(message)),
            None => bytes.extend(message),
        }
        bytes.extend(&self.after);
        bytes
    }
}

pub struct Unwrapped {
    pub message: Bytes,
    /// Where the message begins.
    pub start: usize,
    pub wrapping: Wrapping,
}

impl Envelope {
    /// The envelope that `record` begins with. No message begins like either.
    pub fn of(record: &[u8]) -> Self {
        match record {
            // No registry has given out an id of 0, or one that needs all four bytes.
            [0, 0, id @ ..] if !id.starts_with(&[0; 3]) && confluent_header(record).is_some() => Self::Confluent,
            _ if record.starts_with(KUBERNETES) => Self::Kubernetes,
            _ => Self::None,
        }
    }

    /// The message in a record that comes from no file, such as a value from Kafka.
    ///
    /// # Errors
    ///
    /// If its envelope is not this one.
    pub fn message_in(self, record: &Bytes) -> Result<Bytes, Error> {
        self.unwrap(record, false).map(|inner| inner.message)
    }

    /// With `wants_outer`, the message of Kubernetes is the one that holds the object, and not the object.
    pub(crate) fn unwrap(self, record: &Bytes, wants_outer: bool) -> Result<Unwrapped, Error> {
        let start = match self {
            Self::None => Some(0),
            Self::Confluent if record.is_empty() => {
                return Err(Error::invalid("the record is empty, as Kafka's tombstones are, and holds no message"));
            }
            Self::Confluent => confluent_header(record),
            Self::Kubernetes if !record.starts_with(KUBERNETES) => None,
            Self::Kubernetes if wants_outer || !has_type_meta(&record[KUBERNETES.len()..]) => Some(KUBERNETES.len()),
            Self::Kubernetes => return kubernetes_object(record),
        };
        let start = start.ok_or_else(|| Error::invalid(format_args!("expected the envelope {}", self.name())))?;
        let wrapping = Wrapping { before: record.slice(..start), field: None, after: Bytes::new() };
        Ok(Unwrapped { message: record.slice(start..), start, wrapping })
    }
}

/// The size of the header. It ends with a count of indexes and those indexes, all as zigzag varints.
fn confluent_header(record: &[u8]) -> Option<usize> {
    let mut size = record.first().filter(|magic| **magic == 0).map(|_| 5)?;
    let mut next = || {
        let (zigzag, length) = wire::read_varint(record.get(size..)?)?;
        size += length;
        zigzag.is_multiple_of(2).then_some(zigzag / 2)
    };
    (0..next()?).try_for_each(|_| next().map(drop))?;
    Some(size)
}

fn has_type_meta(outer: &[u8]) -> bool {
    let is_name = |field| matches!(field, Ok(Field { number: 1 | 2, value: Value::LengthDelimited(_), .. }));
    matches!(
        wire::Reader::new(outer).next(),
        Some(Ok(Field { number: TYPE_META, value: Value::LengthDelimited(names), .. })) if wire::Reader::new(names).all(is_name)
    )
}

fn kubernetes_object(record: &Bytes) -> Result<Unwrapped, Error> {
    let (mut found, skipped) = (None, KUBERNETES.len());
    for field in wire::Reader::new(&record[skipped..]) {
        match field.map_err(|error| Error::invalid(format_args!("in Kubernetes' envelope, {}", error.reason())))? {
            Field { number: RAW, value: Value::LengthDelimited(raw), range, .. } => {
                let (before, after) = (record.slice(..skipped + range.start), record.slice(skipped + range.end..));
                let (start, wrapping) = (skipped + range.end - raw.len(), Wrapping { before, field: Some(RAW), after });
                found = Some(Unwrapped { message: record.slice_ref(raw), start, wrapping });
            }
            Field { number: CONTENT_ENCODING, value: Value::LengthDelimited(encoding @ [_, ..]), .. } => {
                return Err(Error::invalid(format_args!("the object is encoded as `{}`", encoding.escape_ascii())));
            }
            _ => {}
        }
    }
    found.ok_or_else(|| Error::invalid("Kubernetes' envelope holds no object"))
}
