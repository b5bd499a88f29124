//! What every generated message can do.

use std::{
    fmt::Debug,
    hash::Hash,
    io::{self, Read, Write},
};

use bytes::Bytes;

use super::{Builder, EditOutcome, Extension, ExtensionType, IntoBytes, edit::Building};
use crate::{
    MissingFields, ParseError, ParseOptions, UnknownFields, Writer,
    engine::{GeneratedMessage, Handle, Table, Wrapper, handle_mut, handle_of, wrap, wrap_mut, wrap_ref},
};

/// A generated message: immutable, cheap to clone, and free to share between threads.
///
/// Parsing validates the whole input and indexes it. Strings and bytes stay in the input, which the message and each
/// clone of any part of it keep alive; [`detach`](Self::detach) gives a copy that does not. Setters and `build` make such
/// a copy by themselves of a message that is small beside its input.
///
/// ```
/// use wiretree::{prelude::*, well_known::Duration};
///
/// let duration = Duration::parse(b"\x08\x3c")?;
/// assert_eq!(duration.seconds(), 60);
///
/// let longer = duration.to_builder().set_nanos(1).build();
/// assert_eq!(longer.to_vec(), b"\x08\x3c\x10\x01");
/// # Ok::<(), wiretree::ParseError>(())
/// ```
pub trait Message: Wrapper + AsRef<Self> + Clone + Debug + Default + Eq + Hash + Send + Sync + 'static {
    /// The type that builds and edits this one.
    type Builder: Builder<Message = Self>;

    /// The type that encodes this one without building it.
    type Writer<'a>: Writer<'a, Message = Self>;

    #[doc(hidden)]
    type Building: Building;

    /// The type's name in the schema, with its package: `shop.v1.Order`.
    const FULL_NAME: &'static str;

    #[doc(hidden)]
    const GENERATED: &'static GeneratedMessage;

    #[doc(hidden)]
    #[inline]
    fn table() -> &'static Table {
        Self::GENERATED.table()
    }

    /// The type's descriptor. The first call in a program decodes the schema that the generated code embeds.
    #[cfg(feature = "reflect")]
    fn descriptor() -> crate::reflect::MessageDescriptor {
        crate::reflect::Described::of_type::<Self>().message.to_descriptor()
    }

    /// The message with no field set.
    #[inline]
    fn default_instance() -> &'static Self {
        wrap_ref(Self::table().default_instance())
    }

    /// A builder with no field set.
    #[inline]
    #[must_use]
    fn builder() -> Self::Builder {
        wrap(Handle::empty_draft(Self::table()))
    }

    /// A builder that starts as this message. This one stays as it is, so an edit copies the path that it touches.
    #[inline]
    #[must_use = "the builder is a copy; `edit` changes the message itself"]
    fn to_builder(&self) -> Self::Builder {
        wrap(handle_of(self).clone())
    }

    /// This message as a builder. Edits copy only what clones of it still share.
    #[inline]
    #[must_use]
    fn into_builder(self) -> Self::Builder {
        self.to_builder()
    }

    /// Changes this message through its builder, and gives what `edit` gives. Only what clones of it still share is
    /// copied, and they do not see the change.
    ///
    /// ```
    /// use wiretree::{prelude::*, well_known::FieldMask};
    ///
    /// let mut mask = FieldMask::default();
    /// mask.edit(|mask| {
    ///     mask.add_paths("name").add_paths("size");
    /// });
    /// let last = mask.edit(|mask| mask.paths_mut().pop());
    /// assert_eq!((mask.paths().len(), last.as_deref()), (1, Some("size")));
    /// ```
    ///
    /// # Errors
    ///
    /// Where `build()` returns a `Result` so does this, with the required fields that are missing afterwards. The
    /// change is kept all the same.
    #[inline]
    fn edit<R>(&mut self, edit: impl FnOnce(&mut Self::Builder) -> R) -> EditOutcome<Self, R> {
        let result = edit(wrap_mut(handle_mut(self)));
        Self::Building::rebuild(handle_mut(self), result)
    }

    /// Appends to `out` the encoding of the message that `write` describes to a [`Writer`]. No message is built and
    /// nothing is allocated, which makes this the fastest way to encode.
    ///
    /// # Errors
    ///
    /// If required fields are missing. Then, and if `write` panics, `out` holds what it held before.
    #[inline]
    fn write(out: &mut Vec<u8>, write: impl FnOnce(&mut Self::Writer<'_>)) -> Result<(), MissingFields> {
        Self::try_write(out, |writer| {
            write(writer);
            Ok(())
        })
    }

    /// [`write`](Self::write) with a closure that can fail.
    ///
    /// # Errors
    ///
    /// The closure's, or the required fields that are missing. `out` then holds what it held before.
    #[inline]
    fn try_write<E: From<MissingFields>>(
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Self::Writer<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        crate::writer::write::<Self, E>(out, write)
    }

    /// Parses `input`, without a copy if it is an owned buffer.
    ///
    /// # Errors
    ///
    /// If the input is cut, malformed or over a limit, has a string that must be UTF-8 and is not, or lacks a required
    /// field. The error has the [kind](ParseError::kind), the offset and the field's path.
    #[inline]
    fn parse(input: impl IntoBytes) -> Result<Self, ParseError> {
        Self::parse_with(input, &ParseOptions::new())
    }

    /// [`parse`](Self::parse) with options.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse).
    #[inline]
    fn parse_with(input: impl IntoBytes, options: &ParseOptions) -> Result<Self, ParseError> {
        Handle::parse(Self::table(), input.into_bytes(), options).map(wrap)
    }

    /// Parses a copy of `input`.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse).
    fn parse_slice(input: &[u8]) -> Result<Self, ParseError> {
        Self::parse_slice_with(input, &ParseOptions::new())
    }

    /// [`parse_slice`](Self::parse_slice) with options.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse).
    fn parse_slice_with(input: &[u8], options: &ParseOptions) -> Result<Self, ParseError> {
        options.check_size(input.len() as u64)?;
        Self::parse_with(input, options)
    }

    /// Parses all that `reader` gives.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), or if reading fails.
    fn parse_from(reader: impl Read) -> Result<Self, ParseError> {
        Self::parse_from_with(reader, &ParseOptions::new())
    }

    /// [`parse_from`](Self::parse_from) with options.
    ///
    /// # Errors
    ///
    /// As [`parse_from`](Self::parse_from).
    fn parse_from_with(mut reader: impl Read, options: &ParseOptions) -> Result<Self, ParseError> {
        Handle::parse_from(Self::table(), &mut reader, options).map(wrap)
    }

    /// Parses one message behind its length, and reads no further. Gives `None` at the end of the stream.
    ///
    /// # Errors
    ///
    /// As [`parse_from`](Self::parse_from), or if the stream ends inside a record.
    fn parse_delimited_from(reader: &mut impl Read) -> Result<Option<Self>, ParseError> {
        Self::parse_delimited_from_with(reader, &ParseOptions::new())
    }

    /// [`parse_delimited_from`](Self::parse_delimited_from) with options.
    ///
    /// # Errors
    ///
    /// As [`parse_delimited_from`](Self::parse_delimited_from).
    fn parse_delimited_from_with(reader: &mut impl Read, options: &ParseOptions) -> Result<Option<Self>, ParseError> {
        Ok(Handle::parse_delimited_from(Self::table(), reader, options)?.map(wrap))
    }

    /// Parses all that comes before the first damage in `input`, and gives it with the error that describes the damage.
    /// Required fields may be missing from it.
    fn salvage(input: impl IntoBytes, options: &ParseOptions) -> (Self, Option<ParseError>) {
        let (message, error) = Handle::salvage(Self::table(), input.into_bytes(), options);
        (wrap(message), error)
    }

    /// The encoding. Every field in it that was not edited keeps the bytes that it was parsed from.
    #[inline]
    fn to_vec(&self) -> Vec<u8> {
        handle_of(self).to_vec()
    }

    /// Like [`to_vec`](Self::to_vec), but a message that was not edited shares its input, unless it is a small part of it.
    fn to_bytes(&self) -> Bytes {
        handle_of(self).to_bytes()
    }

    /// The encoding written afresh: fields by number, shortest varints, declared packing, map entries by key, and
    /// unknown fields last.
    #[inline]
    fn to_canonical_vec(&self) -> Vec<u8> {
        handle_of(self).to_canonical_vec()
    }

    /// Appends what [`to_vec`](Self::to_vec) gives to `out`.
    fn encode(&self, out: &mut Vec<u8>) {
        self.write_to(out).expect("writing to a vector does not fail");
    }

    /// Writes what [`to_vec`](Self::to_vec) gives. Long values and unedited messages are not collected in memory first.
    ///
    /// # Errors
    ///
    /// If writing fails.
    fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        handle_of(self).write_to(&mut writer)
    }

    /// Writes the length, and then the message.
    ///
    /// # Errors
    ///
    /// If writing fails.
    fn write_delimited_to(&self, mut writer: impl Write) -> io::Result<()> {
        handle_of(self).write_delimited_to(&mut writer)
    }

    /// The length of what [`to_vec`](Self::to_vec) gives. It costs a pass over the edited parts.
    fn serialized_size(&self) -> usize {
        handle_of(self).serialized_size()
    }

    /// Whether all required fields are set, here and in every message within.
    fn is_initialized(&self) -> bool {
        handle_of(self).is_initialized()
    }

    /// A copy that keeps no input alive but its own bytes.
    #[must_use]
    fn detach(&self) -> Self {
        wrap(handle_of(self).detach())
    }

    /// A string or bytes value that was read from this message, or from one within it, as `Bytes` and without a copy.
    /// It keeps the input that it was parsed from alive.
    ///
    /// ```
    /// use wiretree::{Bytes, prelude::*, well_known::StringValue};
    ///
    /// let message = StringValue::parse(b"\x0a\x05hello")?;
    /// let text: Bytes = message.share(message.value());
    /// assert_eq!(text.as_ptr(), message.value().as_ptr());
    /// # Ok::<(), wiretree::ParseError>(())
    /// ```
    ///
    /// Bytes from anywhere else are copied. So is a value that was set on a builder, if it has under eight bytes or is
    /// among so many others that finding it would take longer than copying it.
    fn share(&self, part: &(impl AsRef<[u8]> + ?Sized)) -> Bytes {
        handle_of(self).share(part.as_ref())
    }

    /// The bytes of memory that this message keeps alive: its inputs, their indexes, and what was built or edited.
    ///
    /// What is shared within the message counts once, and what it shares with other messages counts in each of them. A
    /// `Bytes` that the caller gave counts with its own length, whatever buffer it is a slice of. This walks the parts that were built or
    /// edited.
    fn retained_size(&self) -> usize {
        handle_of(self).retained_size()
    }

    /// The fields that the schema does not have.
    fn unknown_fields(&self) -> UnknownFields {
        handle_of(self).unknown_fields()
    }

    /// The value of an extension, or its default.
    fn extension<T: ExtensionType + ?Sized>(&self, extension: &Extension<Self, T>) -> T::Value<'_> {
        T::read(handle_of(self).view(extension.key()), extension.fallback)
    }

    /// Whether an extension is set, or for a list, not empty.
    fn has_extension<T: ExtensionType + ?Sized>(&self, extension: &Extension<Self, T>) -> bool {
        handle_of(self).view(extension.key()).is_some()
    }
}
