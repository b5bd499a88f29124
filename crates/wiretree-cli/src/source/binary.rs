//! Parsing binary messages, and refusing bytes that parse but are something else.

use std::collections::HashSet;
use std::sync::Once;

use bytes::Bytes;
use wiretree::ParseOptions;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::wire::{self, Value};
use wiretree_tensorflow::SequenceExample;

use super::records::{Broken, Frame};
use super::{Damage, FormatArgs};
use crate::schema::Schema;
use crate::terminal::warn;

/// So many records are enough to tell that bytes are probably a stream, or to rule that out cheaply.
const RECORDS_SAMPLED: usize = 1000;

pub struct Parser {
    name: String,
    schema: Schema,
    options: ParseOptions,
    expects_examples: bool,
    sequence_warning: Once,
}

impl Parser {
    pub fn new(name: &str, schema: &Schema, args: &FormatArgs, max_size: u64) -> Self {
        let max_size = usize::try_from(max_size).unwrap_or(usize::MAX);
        Self {
            name: name.to_owned(),
            schema: schema.clone(),
            options: ParseOptions::new().allow_partial(true).max_depth(args.max_depth.into()).max_size(max_size),
            expects_examples: schema.ty.full_name() == EXAMPLE,
            sequence_warning: Once::new(),
        }
    }

    pub fn options(&self) -> &ParseOptions {
        &self.options
    }

    pub fn parse(&self, Frame { payload, offset }: Frame) -> Result<DynamicMessage, Damage> {
        let message = DynamicMessage::parse_with(&self.schema.ty, payload, &self.options);
        self.unless_sequence_example(message.map_err(|error| Damage::in_binary(&error, offset))?, offset)
    }

    /// A whole input as one message. With `may_be_stream`, the user has not said that it is one.
    pub fn parse_lone(&self, bytes: Bytes, may_be_stream: bool) -> Result<DynamicMessage, Broken> {
        let (message, error) = DynamicMessage::salvage(&self.schema.ty, bytes.clone(), &self.options);
        let looks_like_stream = may_be_stream && self.reads_as_delimited(&bytes, RECORDS_SAMPLED);
        if let Some(error) = error {
            let damage = Damage::in_binary(&error, 0);
            return Err(match looks_like_stream {
                true => damage.hint("this reads as a stream of records: try --framing delimited").into(),
                false => Broken { damage, before: Some(message) },
            });
        }
        // The lengths in a stream can pass for tags. Its records then merge, and all but the last value of a field are lost.
        if looks_like_stream
            && let Some(field) = repeated_singular_field(&self.schema.ty, &bytes)
            && self.reads_as_delimited(&bytes, usize::MAX)
        {
            let damage = Damage::new(format_args!("this sets {field} twice, and also reads as a stream of records"));
            return Err(damage.hint(super::CHOOSE_FRAMING).into());
        }
        Ok(self.unless_sequence_example(message, 0)?)
    }

    /// Whether `bytes` are a delimited stream of messages of our type, as far as its first `most` records show.
    fn reads_as_delimited(&self, bytes: &Bytes, most: usize) -> bool {
        let mut rest = &bytes[..];
        let next_record = || {
            (!rest.is_empty()).then(|| {
                let (len, start) = wire::read_varint(rest)?;
                let record;
                (record, rest) = rest[start..].split_at_checked(usize::try_from(len).ok()?)?;
                DynamicMessage::parse_with(&self.schema.ty, bytes.slice_ref(record), &self.options).ok()
            })
        };
        // Two empty records are more likely the header of a gRPC frame, or a file that was never filled in.
        !bytes.starts_with(&[0, 0]) && std::iter::from_fn(next_record).take(most).all(|record| record.is_some())
    }

    /// A `SequenceExample` parses as an `Example`, with its feature lists hidden in an unknown field.
    fn unless_sequence_example(&self, message: DynamicMessage, offset: u64) -> Result<DynamicMessage, Damage> {
        if self.expects_examples && has_feature_lists(&message) {
            let damage = Damage::at(offset, "this is a SequenceExample, whose feature lists an Example lacks")
                .hint("read it with --type tensorflow.SequenceExample");
            if self.schema.is_implied {
                return Err(damage);
            }
            self.sequence_warning.call_once(|| warn(format_args!("{}: {damage}", self.name)));
        }
        Ok(message)
    }
}

const EXAMPLE: &str = "tensorflow.Example";

fn has_feature_lists(example: &DynamicMessage) -> bool {
    let unknown = example.unknown_fields();
    !unknown.is_empty()
        && SequenceExample::parse_slice(unknown.as_bytes()).is_ok_and(|sequence| sequence.has_feature_lists())
}

/// The name of a singular field, or of a oneof, that comes twice in a message or in one below it.
fn repeated_singular_field(ty: &MessageDescriptor, bytes: &[u8]) -> Option<String> {
    let mut open = vec![(ty.clone(), wire::Reader::new(bytes), HashSet::new())];
    while let Some((ty, fields, seen)) = open.last_mut() {
        let Some(Ok(wire::Field { number, value, .. })) = fields.next() else {
            open.pop();
            continue;
        };
        let Some(field) = ty.field_by_number(number).or_else(|| ty.extension_by_number(number)) else { continue };
        let name = field.containing_oneof().map_or_else(|| field.name().to_owned(), |oneof| oneof.name().to_owned());
        if !field.is_repeated() && !seen.insert(name.clone()) {
            return Some(name);
        }
        if let (Some(child), Value::LengthDelimited(body) | Value::Group(body)) = (field.message_type(), value) {
            open.push((child, wire::Reader::new(body), HashSet::new()));
        }
    }
    None
}
