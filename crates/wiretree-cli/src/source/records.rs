//! Cutting input into records and parsing each, for every format and framing.

use bytes::Bytes;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::stream;
use wiretree_mesos::recordio;
use wiretree_tensorflow::tfrecord;

use super::opaque::opaque_values;
use super::{Damage, FormatArgs, LeftOut, Transcript, binary, textual};
use crate::format::{Format, Framing, Layout};
use crate::grpc;
use crate::input::{DEFAULT_MAX_SIZE, Input, OverLimit};
use crate::schema::Schema;
use crate::terminal::warn;

pub type NextFrame = Box<dyn FnMut() -> Result<Option<Frame>, Damage>>;

/// It is not asked again after an error.
pub enum Reader {
    Messages(Box<dyn FnMut() -> Result<Option<DynamicMessage>, Broken>>),
    /// Binary records, whose parsing other threads can do.
    Frames(NextFrame, binary::Parser),
}

impl Reader {
    pub fn failing(damage: Damage) -> Self {
        let mut damage = Some(damage);
        messages(move || damage.take().map_or(Ok(None), |damage| Err(damage.into())))
    }

    pub fn read(&mut self) -> Result<Option<DynamicMessage>, Broken> {
        match self {
            Self::Messages(next) => next(),
            Self::Frames(next, parser) => Ok(next()?.map(|frame| parser.parse(frame)).transpose()?),
        }
    }
}

/// Damage, with the part of a lone binary message that comes before it.
pub struct Broken {
    pub damage: Damage,
    pub before: Option<DynamicMessage>,
}

impl From<Damage> for Broken {
    fn from(damage: Damage) -> Self {
        Self { damage, before: None }
    }
}

/// The bytes of one record, and where they begin.
pub struct Frame {
    pub payload: Bytes,
    pub offset: u64,
}

impl Frame {
    fn ending_at(end: u64, payload: Bytes) -> Self {
        Self { offset: end - payload.len() as u64, payload }
    }
}

/// Required fields are left for the caller to check. For TFRecord, this fills in the layout's compression.
pub fn open(
    input: Input,
    schema: &Schema,
    layout: &mut Layout,
    args: &FormatArgs,
    left_out: LeftOut,
    transcript: Transcript,
) -> Reader {
    let limit = args.max_size.unwrap_or(if layout.is_stream() { DEFAULT_MAX_SIZE } else { u64::MAX });
    let may_be_stream = args.framing.is_none();
    if layout.format != Format::Binary {
        let parser = textual::Parser::new(layout.format, schema, args, limit, left_out);
        if !layout.is_stream() {
            return whole(input, args, None, move |bytes| Ok(parser.parse_lone(bytes, may_be_stream, &transcript)?));
        }
        let mut records = textual::Records::new(layout.format, input, limit);
        return messages(move || {
            let record = records.read()?;
            let message = record.as_ref().map(|record| parser.parse_record(record)).transpose()?;
            transcript.note(record.map_or_else(|| records.take_rest(), |record| record.text));
            Ok(message)
        });
    }

    let parser = binary::Parser::new(input.name(), schema, args, limit);
    let next_frame: NextFrame = match layout.framing {
        Framing::None => {
            return whole(input, args, Some(schema.ty.clone()), move |bytes| parser.parse_lone(bytes, may_be_stream));
        }
        Framing::Delimited => {
            let mut reader = stream::DelimitedReader::with_options(input.into_reader(), parser.options());
            Box::new(move || {
                let payload = reader.next().transpose().map_err(|error| Damage::in_binary(&error, 0))?;
                Ok(payload.map(|payload| Frame::ending_at(reader.offset(), payload)))
            })
        }
        Framing::Tfrecord => {
            const HEADER: u64 = 12;
            let mut reader = tfrecord::Reader::new(input).max_size(limit);
            layout.compression = reader.compression();
            Box::new(move || {
                let offset = reader.offset() + HEADER;
                Ok(reader.next().transpose()?.map(|payload| Frame { payload, offset }))
            })
        }
        Framing::Recordio => {
            let mut reader = recordio::Reader::new(input.into_reader()).max_size(limit);
            Box::new(move || Ok(reader.next().transpose()?.map(|payload| Frame::ending_at(reader.offset(), payload))))
        }
        Framing::Grpc => {
            let name = input.name().to_owned();
            let max_inflated = args.max_size.unwrap_or(grpc::DEFAULT_MAX_INFLATED);
            let mut reader = grpc::Reader::new(input.into_reader(), limit, max_inflated);
            Box::new(move || {
                let frame = reader.next_frame();
                if let Some(offset) = reader.trailers.take() {
                    warn(format_args!("{name}: byte {offset}: gRPC-Web's trailers are no message, and are left out"));
                    left_out.set(Some("gRPC-Web trailers"));
                }
                frame
            })
        }
    };
    Reader::Frames(next_frame, parser)
}

/// `binary_type` is `None` for JSON and text, of which no part is opaque.
fn whole(
    input: Input,
    args: &FormatArgs,
    binary_type: Option<MessageDescriptor>,
    parse: impl Fn(Bytes) -> Result<DynamicMessage, Broken> + 'static,
) -> Reader {
    let (mut input, max_size) = (Some(input), args.max_size);
    messages(move || {
        let Some(input) = input.take() else { return Ok(None) };
        let find_opaque = |bytes: &[u8]| binary_type.as_ref().map_or_else(Vec::new, |ty| opaque_values(ty, bytes));
        let bytes = input.into_parsable(max_size, find_opaque).map_err(|error| match error.downcast_ref() {
            Some(OverLimit { limit, .. }) => Damage::too_large(0, *limit),
            None => Damage::unreadable(error.root_cause()),
        })?;
        parse(bytes).map(Some)
    })
}

fn messages(next: impl FnMut() -> Result<Option<DynamicMessage>, Broken> + 'static) -> Reader {
    Reader::Messages(Box::new(next))
}
