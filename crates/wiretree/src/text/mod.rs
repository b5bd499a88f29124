//! The [text format](https://protobuf.dev/reference/protobuf/textformat-spec/), for generated and dynamic messages.
//!
//! ```
//! use wiretree::{descriptor::FileDescriptorProto, text};
//!
//! let file: FileDescriptorProto = text::parse("name: 'shop.proto' message_type { name: 'Order' }")?;
//! assert_eq!(file.message_type()[0].name(), "Order");
//! assert_eq!(text::to_string(&file)?, "name: \"shop.proto\"\nmessage_type {\n  name: \"Order\"\n}\n");
//! # Ok::<(), wiretree::TextError>(())
//! ```
//!
//! `Debug` prints messages in this format, on one line for `{:?}` and indented for `{:#?}`. It shows unknown fields,
//! and hides the values of fields that have the option `debug_redact`.

mod commenter;
mod edit;
mod layout;
mod lexer;
mod options;
mod parse;
mod print;
mod scalar;
mod unknown;

use std::fmt;
use std::io::Write;

pub use commenter::Commenter;
pub use edit::Editor;
pub use options::{Options, Token};

use crate::reflect::{DynamicMessage, FieldDescriptor, FieldRef, Kind, MessageDescriptor, MessageRef, Reflect};
pub use crate::textual::edit::{Edited, Origin, Provenance};
use crate::textual::{self, Printout};
use crate::{Message, TextError};

/// Prints a message, one field a line.
///
/// # Errors
///
/// Never, since the text format can hold any message. It has the signature of its counterpart for JSON.
pub fn to_string(message: &impl Reflect) -> Result<String, TextError> {
    to_string_with(message, &Options::new())
}

/// [`to_string`] with options.
///
/// # Errors
///
/// As [`to_string`].
pub fn to_string_with(message: &impl Reflect, options: &Options) -> Result<String, TextError> {
    Printout::collect(|out| print::print(message.as_dynamic(), options, out))
}

/// Prints a message to a writer, in pieces, so that the writer needs no buffer and the text is never whole in memory.
///
/// ```
/// let time = wiretree::well_known::Timestamp::builder().set_seconds(60).build();
/// let mut file = Vec::new();
/// wiretree::text::to_writer(&time, &mut file)?;
/// assert_eq!(file, b"seconds: 60\n");
/// # use wiretree::prelude::*;
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// If writing fails. Part of the message may then have been written.
pub fn to_writer(message: &impl Reflect, writer: impl Write) -> Result<(), TextError> {
    to_writer_with(message, writer, &Options::new())
}

/// [`to_writer`] with options.
///
/// # Errors
///
/// As [`to_writer`].
pub fn to_writer_with(message: &impl Reflect, mut writer: impl Write, options: &Options) -> Result<(), TextError> {
    Ok(Printout::stream(&mut writer, |out| print::print(message.as_dynamic(), options, out))?)
}

/// Prints wire bytes without a schema: fields by number, with a guess at which hold text and which hold messages.
///
/// ```
/// use wiretree::text;
///
/// let mut shown = Vec::new();
/// text::raw_to_writer(b"\x0a\x02hi\x12\x02\x08\x07", &mut shown, &text::Options::new().single_line(true))?;
/// assert_eq!(shown, br#"1: "hi" 2 { 1: 7 }"#);
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// # Errors
///
/// If writing fails, or if the bytes are not a message, in which case nothing is printed.
pub fn raw_to_writer(bytes: &[u8], mut writer: impl Write, options: &Options) -> Result<(), TextError> {
    Ok(Printout::stream(&mut writer, |out| layout::Printer::new(out, options).raw(bytes))?)
}

/// Reads a generated message.
///
/// ```
/// let error = wiretree::text::parse::<wiretree::well_known::Duration>("seconds: 1\nnanos: soon").unwrap_err();
/// assert_eq!((error.line(), error.column(), error.path()), (2, 8, "nanos"));
/// ```
///
/// # Errors
///
/// If the input is malformed or over a limit, names a field that the schema lacks or a singular one twice, has a value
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
/// let ty = DescriptorPool::well_known().message("google.protobuf.Duration").expect("a well-known type");
/// assert_eq!(wiretree::text::parse_dynamic(&ty, "seconds: 3")?.to_vec(), [8, 3]);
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
    parse::parse(ty, input.as_ref(), options, None)
}

/// Resolves the names in brackets by the scopes of a `.proto` file.
#[doc(hidden)]
pub trait Finder: Sync {
    fn extension(&self, in_message: &MessageDescriptor, name: &str) -> Option<FieldDescriptor>;
    fn any_type(&self, url: &str) -> Option<MessageDescriptor>;
}

/// Reads the literal of an option in a `.proto` file.
#[doc(hidden)]
pub fn parse_with_finder(
    ty: &MessageDescriptor,
    input: impl AsRef<[u8]>,
    options: &Options,
    finder: &dyn Finder,
) -> Result<DynamicMessage, TextError> {
    parse::parse(ty, input.as_ref(), options, Some(finder))
}

/// What is printed for a value that is hidden.
pub(crate) const REDACTED: &str = "[REDACTED]";

pub(crate) fn debug(message: &DynamicMessage, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let options = Options::new().single_line(!f.alternate()).print_unknown_fields(true).redact(true);
    let fields = to_string_with(message, &options).map_err(|_| fmt::Error)?;
    let name = message.handle().table().name().rsplit('.').next().unwrap_or_default();
    match fields.trim_end() {
        "" => write!(f, "{name} {{}}"),
        fields if f.alternate() => write!(f, "{name} {{\n  {}\n}}", fields.replace('\n', "\n  ")),
        fields => write!(f, "{name} {{ {fields} }}"),
    }
}

pub(crate) fn is_any(ty: MessageRef<'_>) -> bool {
    let parts = [(1, Kind::String, false), (2, Kind::Bytes, false)];
    &*ty.full_name == "google.protobuf.Any"
        && ty.fields().map(|field| (field.number, field.kind, field.is_list())).eq(parts)
}

/// The name of the type, for a field that is declared as a proto2 group is: that name is the one printed.
fn group_name(field: FieldRef<'_>) -> Option<&str> {
    let ty = field.message_type().filter(|_| field.is_group)?;
    let scope = field.full_name.strip_suffix(field.name())?;
    ty.def().full_name.strip_prefix(scope).filter(|name| name.to_ascii_lowercase() == field.name())
}
