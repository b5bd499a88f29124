//! [ProtoJSON](https://protobuf.dev/programming-guides/json/), for generated and dynamic messages.
//!
//! ```
//! use wiretree::{descriptor::FileDescriptorProto, json};
//!
//! let file: FileDescriptorProto = json::parse(r#"{"name": "shop.proto", "message_type": [{"name": "Order"}]}"#)?;
//! assert_eq!(file.message_type()[0].name(), "Order");
//! assert_eq!(json::to_string(&file)?, r#"{"name":"shop.proto","messageType":[{"name":"Order"}]}"#);
//! # Ok::<(), wiretree::TextError>(())
//! ```
//!
//! With the feature `serde`, generated messages implement `Serialize` and `Deserialize` in this form, and the wrappers
//! `Lenient`, `QueryString`, `HexBytes` and `Otlp` adapt that to a web service.

mod edit;
mod form;
mod hex;
mod lines;
mod number;
mod options;
mod parse;
mod print;
#[cfg(feature = "serde")]
pub(crate) mod serde;
mod string;
mod time;
mod well_known;

use std::io::Write;

pub use edit::Editor;
pub use form::Form;
pub use lines::Lines;
pub use options::Options;
pub(crate) use parse::NameTable;
#[cfg(feature = "serde")]
pub use serde::{Adapted, HexBytes, Lenient, Otlp, QueryString, deserialize_with, serialize_with};

use crate::reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, Reflect, Value};
pub use crate::textual::edit::{Edited, Origin, Provenance};
use crate::textual::{self, Printout};
use crate::{Message, TextError};

/// Prints a message without white space. Unknown fields are left out.
///
/// # Errors
///
/// On what JSON cannot hold: a string that is not UTF-8, an `Any` whose type is not known or whose bytes are damaged,
/// or a well-known type with a value out of its range.
pub fn to_string(message: &impl Reflect) -> Result<String, TextError> {
    to_string_with(message, &Options::new())
}

/// [`to_string`] with options.
///
/// # Errors
///
/// As [`to_string`].
pub fn to_string_with(message: &impl Reflect, options: &Options) -> Result<String, TextError> {
    Printout::collect(|out| print::message(message.as_dynamic(), options, out))
}

/// Prints a message to a writer, in pieces, so that the writer needs no buffer and the JSON is never whole in memory.
///
/// ```
/// let time = wiretree::well_known::Timestamp::builder().set_seconds(60).build();
/// let mut file = Vec::new();
/// wiretree::json::to_writer(&time, &mut file)?;
/// assert_eq!(file, br#""1970-01-01T00:01:00Z""#);
/// # use wiretree::prelude::*;
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// As [`to_string`], or if writing fails. Part of the message may then have been written.
pub fn to_writer(message: &impl Reflect, writer: impl Write) -> Result<(), TextError> {
    to_writer_with(message, writer, &Options::new())
}

/// [`to_writer`] with options.
///
/// # Errors
///
/// As [`to_writer`].
pub fn to_writer_with(message: &impl Reflect, mut writer: impl Write, options: &Options) -> Result<(), TextError> {
    Ok(Printout::stream(&mut writer, |out| print::message(message.as_dynamic(), options, out))?)
}

/// Prints the value of a field, or one element of a repeated field.
///
/// ```
/// use wiretree::{json, prelude::*, reflect::Value, well_known::Field};
///
/// let kind = Field::descriptor().field_by_name("kind").expect("in the schema");
/// assert_eq!(json::value_to_string(&kind, &Value::Enum(8), &json::Options::new())?, r#""TYPE_BOOL""#);
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// As [`to_string`], or if the value does not suit the field.
pub fn value_to_string(field: &FieldDescriptor, value: &Value<'_>, options: &Options) -> Result<String, TextError> {
    Printout::collect(|out| print::value(field, *value, options, out))
}

/// Reads a generated message.
///
/// Fields may go by their JSON names or their schema names, and numbers may be quoted or not.
///
/// ```
/// let error = wiretree::json::parse::<wiretree::well_known::Type>(r#"{"fields": [{"number": 1.5}]}"#).unwrap_err();
/// assert_eq!((error.line(), error.column(), error.path()), (1, 24, "fields[0].number"));
/// ```
///
/// # Errors
///
/// If the input is not JSON or is over a limit, names a field that the schema lacks or names one twice, has a value
/// that does not suit its field, or lacks a required field. The error has the line, the column and the field's path.
pub fn parse<M: Message>(input: impl AsRef<[u8]>) -> Result<M, TextError> {
    parse_with(input, &Options::new())
}

/// [`parse`] with options.
///
/// # Errors
///
/// As [`parse`](parse()).
pub fn parse_with<M: Message>(input: impl AsRef<[u8]>, options: &Options) -> Result<M, TextError> {
    parse_dynamic_with(&M::descriptor(), input, options).map(textual::into_generated)
}

/// Reads a message of a type that is known at run time.
///
/// ```
/// use wiretree::reflect::DescriptorPool;
///
/// let ty = DescriptorPool::well_known().message("google.protobuf.SourceContext").expect("a well-known type");
/// assert_eq!(wiretree::json::parse_dynamic(&ty, r#"{"fileName": "a"}"#)?.to_vec(), b"\x0a\x01a");
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// As [`parse`](parse()).
pub fn parse_dynamic(ty: &MessageDescriptor, input: impl AsRef<[u8]>) -> Result<DynamicMessage, TextError> {
    parse_dynamic_with(ty, input, &Options::new())
}

/// [`parse_dynamic`] with options.
///
/// # Errors
///
/// As [`parse`](parse()).
pub fn parse_dynamic_with(
    ty: &MessageDescriptor,
    input: impl AsRef<[u8]>,
    options: &Options,
) -> Result<DynamicMessage, TextError> {
    parse::message(ty, input.as_ref(), options)
}

/// Reads an array of generated messages.
///
/// ```
/// let waits: Vec<wiretree::well_known::Duration> = wiretree::json::parse_list(r#"["1s", "30s"]"#)?;
/// assert_eq!(waits[1].seconds(), 30);
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// As [`parse`](parse()), or if the input is not an array.
pub fn parse_list<M: Message>(input: impl AsRef<[u8]>) -> Result<Vec<M>, TextError> {
    parse_list_with(input, &Options::new())
}

/// [`parse_list`] with options.
///
/// # Errors
///
/// As [`parse_list`].
pub fn parse_list_with<M: Message>(input: impl AsRef<[u8]>, options: &Options) -> Result<Vec<M>, TextError> {
    let messages = parse::list(&M::descriptor(), input.as_ref(), options)?;
    Ok(messages.into_iter().map(textual::into_generated).collect())
}

/// Reads the value of one field, into a message of the field's containing type in which nothing else is set.
///
/// ```
/// use wiretree::{json, prelude::*, reflect::Value, well_known::Field};
///
/// let kind = Field::descriptor().field_by_name("kind").expect("in the schema");
/// let holder = json::parse_field(&kind, r#""TYPE_BOOL""#, &json::Options::new())?;
/// assert_eq!(holder.field(&kind), Value::Enum(8));
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// As [`parse`](parse()).
pub fn parse_field(
    field: &FieldDescriptor,
    input: impl AsRef<[u8]>,
    options: &Options,
) -> Result<DynamicMessage, TextError> {
    parse::field(field, input.as_ref(), options)
}
