//! What every builder can do.

use std::{fmt::Debug, hash::Hash, io::Read, ops::Deref};

use super::{Element, Extension, ExtensionType, IntoBytes, IntoElement, IntoExtension, Message, Repeated};
#[cfg(feature = "reflect")]
use crate::reflect::{DynamicBuilder, FieldDescriptor, OneofDescriptor, Reflect, ReflectError, Value};
use crate::{
    MissingFields, ParseError, ParseOptions, UnknownFields,
    engine::{Handle, Merge, Wrapper, handle_mut, handle_of, wrap, wrap_mut},
};

/// A builder: a copy-on-write handle that derefs to its message.
///
/// An edit copies only the path that it touches, so neither clones nor messages built earlier see it. Each builder also
/// has `build()`, which returns a `Result` only if its message can lack a required field.
///
/// Setting or clearing a field drops the unknown fields with its number, such as a value that a closed enum lacks,
/// because they would override the edit for a reader with a newer schema. Editing the elements of a list keeps them,
/// and putting or removing a key of a map drops only the entries with that key.
///
/// ```
/// use wiretree::{prelude::*, well_known::Duration};
///
/// let mut builder = Duration::builder();
/// let first = builder.set_seconds(1).build();
/// builder.merge_from_bytes(b"\x10\x02")?;
/// assert_eq!((builder.seconds(), builder.nanos()), (1, 2));
/// assert_eq!(first.nanos(), 0);
/// # Ok::<(), wiretree::ParseError>(())
/// ```
pub trait Builder:
    Wrapper + Deref<Target = Self::Message> + AsRef<Self::Message> + Clone + Debug + Eq + Hash + Send + Sync + 'static
{
    /// The type that this one builds.
    type Message: Wrapper;

    /// What a merge parses with. It never checks required fields.
    #[doc(hidden)]
    fn merge_options(&self, options: &ParseOptions) -> ParseOptions {
        options.clone().allow_partial(true)
    }

    /// The message. The builder stays usable.
    ///
    /// # Errors
    ///
    /// With the paths of all required fields that are missing.
    #[inline]
    fn try_build(&self) -> Result<Self::Message, MissingFields> {
        handle_of(self).try_build().map(wrap)
    }

    /// The message, whether or not required fields are missing.
    #[inline]
    #[must_use]
    fn build_partial(&self) -> Self::Message {
        wrap(handle_of(self).build())
    }

    /// Calls `set` if there is a value, so that an `Option` need not break a chain of setters.
    ///
    /// ```
    /// use wiretree::{prelude::*, well_known::{Api, ApiBuilder}};
    ///
    /// let version: Option<String> = None;
    /// let api = Api::builder().set_if_some(version, ApiBuilder::set_version).set_name("shop").build();
    /// assert_eq!((api.name(), api.version()), ("shop", ""));
    /// ```
    #[inline]
    fn set_if_some<T>(&mut self, value: Option<T>, set: impl FnOnce(&mut Self, T) -> &mut Self) -> &mut Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }

    /// Clears all fields, unknown ones too.
    fn clear(&mut self) -> &mut Self {
        handle_mut(self).reset();
        self
    }

    /// Merges in another message: its scalars and map entries replace ours, its lists and unknown fields are appended,
    /// and its messages are merged in turn.
    ///
    /// # Panics
    ///
    /// If both are dynamic and of different types.
    #[track_caller]
    fn merge_from(&mut self, other: impl AsRef<Self::Message>) -> &mut Self {
        handle_mut(self).merge(handle_of(other.as_ref()), Merge::Values);
        self
    }

    /// Merges in an encoded message, which may lack required fields.
    ///
    /// # Errors
    ///
    /// As [`Message::parse`], but for required fields. The builder is then unchanged.
    fn merge_from_bytes(&mut self, input: impl IntoBytes) -> Result<&mut Self, ParseError> {
        self.merge_from_bytes_with(input, &ParseOptions::new())
    }

    /// [`merge_from_bytes`](Self::merge_from_bytes) with options.
    ///
    /// # Errors
    ///
    /// As [`merge_from_bytes`](Self::merge_from_bytes).
    fn merge_from_bytes_with(
        &mut self,
        input: impl IntoBytes,
        options: &ParseOptions,
    ) -> Result<&mut Self, ParseError> {
        let other = Handle::parse(handle_of(self).table(), input.into_bytes(), &self.merge_options(options))?;
        handle_mut(self).merge(&other, Merge::Wire);
        Ok(self)
    }

    /// Merges in all that `reader` gives.
    ///
    /// # Errors
    ///
    /// As [`merge_from_bytes`](Self::merge_from_bytes), or if reading fails.
    fn merge_from_reader(&mut self, reader: impl Read) -> Result<&mut Self, ParseError> {
        self.merge_from_reader_with(reader, &ParseOptions::new())
    }

    /// [`merge_from_reader`](Self::merge_from_reader) with options.
    ///
    /// # Errors
    ///
    /// As [`merge_from_reader`](Self::merge_from_reader).
    fn merge_from_reader_with(
        &mut self,
        mut reader: impl Read,
        options: &ParseOptions,
    ) -> Result<&mut Self, ParseError> {
        let other = Handle::parse_from(handle_of(self).table(), &mut reader, &self.merge_options(options))?;
        handle_mut(self).merge(&other, Merge::Wire);
        Ok(self)
    }

    /// Merges in one message behind its length. Gives `false` at the end of the stream.
    ///
    /// # Errors
    ///
    /// As [`merge_from_reader`](Self::merge_from_reader).
    fn merge_delimited_from(&mut self, reader: &mut impl Read) -> Result<bool, ParseError> {
        self.merge_delimited_from_with(reader, &ParseOptions::new())
    }

    /// [`merge_delimited_from`](Self::merge_delimited_from) with options.
    ///
    /// # Errors
    ///
    /// As [`merge_from_reader`](Self::merge_from_reader).
    fn merge_delimited_from_with(
        &mut self,
        reader: &mut impl Read,
        options: &ParseOptions,
    ) -> Result<bool, ParseError> {
        let other = Handle::parse_delimited_from(handle_of(self).table(), reader, &self.merge_options(options))?;
        Ok(other.inspect(|other| handle_mut(self).merge(other, Merge::Wire)).is_some())
    }

    /// Replaces the unknown fields.
    fn set_unknown_fields(&mut self, fields: UnknownFields) -> &mut Self {
        handle_mut(self).clear_unknown();
        self.merge_unknown_fields(fields)
    }

    /// Appends to the unknown fields.
    fn merge_unknown_fields(&mut self, fields: UnknownFields) -> &mut Self {
        handle_mut(self).merge_unknown_fields(fields);
        self
    }

    /// Sets an extension, or replaces all elements of a repeated one.
    fn set_extension<T>(&mut self, extension: &Extension<Self::Message, T>, value: impl IntoExtension<T>) -> &mut Self
    where
        T: ExtensionType + ?Sized,
    {
        let cell = handle_mut(self).adopt_cell(value.into_extension());
        handle_mut(self).set_cell(extension.key(), cell);
        self
    }

    /// Appends to a repeated extension.
    fn add_extension<T>(
        &mut self,
        extension: &Extension<Self::Message, Repeated<T>>,
        value: impl IntoElement<T>,
    ) -> &mut Self
    where
        T: Element + ?Sized,
    {
        let cell = handle_mut(self).adopt_cell(value.into_cell());
        handle_mut(self).push_cell(extension.key(), cell);
        self
    }

    /// The builder of a message extension, which is set if it was not.
    fn extension_mut<M: Message>(&mut self, extension: &Extension<Self::Message, M>) -> &mut M::Builder {
        wrap_mut(handle_mut(self).child_mut(extension.key()))
    }

    /// Clears an extension.
    fn clear_extension<T: ExtensionType + ?Sized>(&mut self, extension: &Extension<Self::Message, T>) -> &mut Self {
        handle_mut(self).clear_key(extension.key());
        self
    }

    /// The same builder, to be edited by descriptors. This is a cast, and copies nothing.
    ///
    /// Assigning a builder of another type through it is a logic error: later calls may panic or give wrong answers.
    #[cfg(feature = "reflect")]
    fn as_dynamic_mut(&mut self) -> &mut DynamicBuilder {
        crate::reflect::introduce::<Self>();
        wrap_mut(handle_mut(self))
    }

    /// Merges in a message of the same type, be it generated or dynamic.
    ///
    /// # Errors
    ///
    /// As [`DynamicBuilder::merge_from_dynamic`].
    #[cfg(feature = "reflect")]
    fn merge_from_dynamic(&mut self, other: &impl Reflect) -> Result<&mut Self, ReflectError> {
        self.as_dynamic_mut().merge_from_dynamic(other)?;
        Ok(self)
    }

    /// Sets a field by its descriptor.
    ///
    /// # Errors
    ///
    /// As [`DynamicBuilder::set_field`].
    #[cfg(feature = "reflect")]
    fn set_field(&mut self, field: &FieldDescriptor, value: Value<'_>) -> Result<&mut Self, ReflectError> {
        self.as_dynamic_mut().set_field(field, value)?;
        Ok(self)
    }

    /// Clears a field by its descriptor.
    ///
    /// # Errors
    ///
    /// As [`DynamicBuilder::clear_field`].
    #[cfg(feature = "reflect")]
    fn clear_field(&mut self, field: &FieldDescriptor) -> Result<&mut Self, ReflectError> {
        self.as_dynamic_mut().clear_field(field)?;
        Ok(self)
    }

    /// Clears a oneof by its descriptor.
    ///
    /// # Errors
    ///
    /// As [`DynamicBuilder::clear_oneof`].
    #[cfg(feature = "reflect")]
    fn clear_oneof(&mut self, oneof: &OneofDescriptor) -> Result<&mut Self, ReflectError> {
        self.as_dynamic_mut().clear_oneof(oneof)?;
        Ok(self)
    }

    /// Replaces an element of a list.
    ///
    /// # Errors
    ///
    /// As [`DynamicBuilder::set_repeated_field`].
    #[cfg(feature = "reflect")]
    fn set_repeated_field(
        &mut self,
        field: &FieldDescriptor,
        index: usize,
        value: Value<'_>,
    ) -> Result<&mut Self, ReflectError> {
        self.as_dynamic_mut().set_repeated_field(field, index, value)?;
        Ok(self)
    }

    /// Appends to a list.
    ///
    /// # Errors
    ///
    /// As [`DynamicBuilder::add_repeated_field`].
    #[cfg(feature = "reflect")]
    fn add_repeated_field(&mut self, field: &FieldDescriptor, value: Value<'_>) -> Result<&mut Self, ReflectError> {
        self.as_dynamic_mut().add_repeated_field(field, value)?;
        Ok(self)
    }
}
