use std::{
    borrow::Cow,
    fmt,
    io::{self, Read, Write},
};

use super::{
    Described, DynamicBuilder, FieldDescriptor, FieldRef, MessageDescriptor, MessageRef, OneofDescriptor, ReflectError,
    Value,
    convert::{BadText, other_type},
    fields::Fields,
    lent::TableDescriptors,
};
use crate::{
    Bytes, IntoBytes, Message, ParseError, ParseOptions, UnknownFields,
    engine::{Handle, Wrapper, handle_of, wrap, wrap_ref},
};

/// Any message or builder, generated or dynamic.
pub trait Reflect {
    /// The same message, to be read by descriptors. This is a cast, and copies nothing.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree::reflect::Value;
    /// use wiretree::well_known::Duration;
    ///
    /// let duration = Duration::builder().set_nanos(5).build();
    /// let (field, value) = duration.as_dynamic().fields().next().expect("one field is set");
    /// assert_eq!((field.name(), value), ("nanos", Value::I32(5)));
    /// ```
    fn as_dynamic(&self) -> &DynamicMessage;
}

impl<T: Wrapper> Reflect for T {
    #[inline]
    fn as_dynamic(&self) -> &DynamicMessage {
        super::introduce::<T>();
        wrap_ref(handle_of(self))
    }
}

/// A message that is read by descriptors. It keeps its pool alive.
///
/// Its parsing and writing calls are those of [`Message`], with the type as their first argument. They recognise all
/// extensions in the type's pool.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DynamicMessage(Handle);

#[allow(unsafe_code)]
// SAFETY: it is a transparent struct around a handle, of whatever type.
unsafe impl Wrapper for DynamicMessage {}

impl DynamicMessage {
    /// The message with no field set.
    pub fn new(ty: &MessageDescriptor) -> Self {
        Self(ty.borrowed().table().default_instance().clone())
    }

    /// A builder with no field set.
    pub fn builder(ty: &MessageDescriptor) -> DynamicBuilder {
        DynamicBuilder::new(ty)
    }

    /// A builder that starts as this message. Nothing is copied until it is edited.
    #[must_use]
    pub fn to_builder(&self) -> DynamicBuilder {
        wrap(self.0.clone())
    }

    /// Like [`to_builder`](Self::to_builder), and gives up this handle. If it was the only one to a built message,
    /// edits go on in place and copy nothing.
    #[must_use]
    pub fn into_builder(self) -> DynamicBuilder {
        wrap(self.0)
    }

    /// The same message as a generated one.
    ///
    /// That copies nothing if the descriptor is `M`'s own. A message of the same full name from another pool is parsed
    /// again. Required fields are not checked.
    ///
    /// # Errors
    ///
    /// If the message is of another type, or its bytes do not parse, within 100 levels, as `M`'s version of it.
    pub fn to_message<M: Message>(&self) -> Result<M, ReflectError> {
        let (ours, theirs) = (self.0.table(), M::table());
        if ours == theirs {
            Ok(wrap(self.0.clone()))
        } else if ours.name() == theirs.name() {
            // The depth is limited anew, because bytes in one version of a schema may be messages in another.
            M::parse_with(self.to_bytes(), &ParseOptions::new().allow_partial(true).max_size(usize::MAX))
                .map_err(|error| ReflectError::unparsable(theirs.name(), error))
        } else {
            Err(ReflectError::new(std::any::type_name::<M>(), other_type(theirs.name(), self)))
        }
    }

    /// The message's type.
    pub fn descriptor(&self) -> MessageDescriptor {
        self.descriptor_ref().clone()
    }

    /// Like [`descriptor`](Self::descriptor), but lent, which touches no reference count.
    #[inline]
    pub fn descriptor_ref(&self) -> &MessageDescriptor {
        TableDescriptors::of(self.0.table()).message()
    }

    /// The value of a field or extension, or its default. A string that is not UTF-8 shows U+FFFD for its bad bytes.
    ///
    /// # Panics
    ///
    /// If the field belongs to another type.
    #[inline]
    #[track_caller]
    pub fn field(&self, field: &FieldDescriptor) -> Value<'_> {
        self.read_or_default(field.borrowed(), BadText::Repaired)
    }

    /// Like [`field`](Self::field), but a string that is not UTF-8 is [`Value::Bytes`], also in a list or map.
    #[inline]
    #[track_caller]
    pub fn field_exact(&self, field: &FieldDescriptor) -> Value<'_> {
        self.read_or_default(field.borrowed(), BadText::AsBytes)
    }

    /// Like [`field_exact`](Self::field_exact), but only if the field [is set](Self::has_field).
    #[track_caller]
    pub fn field_if_set(&self, field: &FieldDescriptor) -> Option<Value<'_>> {
        let field = field.borrowed();
        self.assert_type(field.containing_type(), &field.full_name);
        self.read_as(field, BadText::AsBytes)
    }

    /// Whether a field is set: for a list or map, not empty, and for a field without presence, not zero.
    ///
    /// # Panics
    ///
    /// If the field belongs to another type.
    #[inline]
    #[track_caller]
    pub fn has_field(&self, field: &FieldDescriptor) -> bool {
        self.field_if_set(field).is_some()
    }

    /// The member of a oneof that is set.
    ///
    /// # Panics
    ///
    /// If the oneof belongs to another type.
    #[track_caller]
    pub fn oneof_field(&self, oneof: &OneofDescriptor) -> Option<FieldDescriptor> {
        self.assert_type(oneof.message_ref(), oneof.full_name());
        let (table, index) = (self.0.table(), self.0.oneof_case(oneof.index())?);
        Some(TableDescriptors::of(table).field(&table.fields()[index]).clone())
    }

    /// The fields and extensions that are set, by ascending number.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = (FieldDescriptor, Value<'_>)> {
        self.field_refs().map(|(field, value)| (field.clone(), value))
    }

    /// Like [`fields`](Self::fields), with descriptors that are lent, which touches no reference count.
    ///
    /// `for_each`, `fold` and `sum` are quicker than a `for` loop.
    #[inline(always)]
    pub fn field_refs(&self) -> impl Iterator<Item = (&FieldDescriptor, Value<'_>)> + Clone {
        Fields::of(&self.0)
    }

    /// The fields that the schema does not have.
    pub fn unknown_fields(&self) -> UnknownFields {
        self.0.unknown_fields()
    }

    /// Whether it has [unknown fields](Self::unknown_fields) of its own. This copies nothing.
    #[inline(always)]
    pub fn has_unknown_fields(&self) -> bool {
        #[inline(never)]
        fn search(message: &Handle) -> bool {
            message.unknown_pieces().any(|piece| !piece.is_empty())
        }
        self.0.may_have_unknown() && search(&self.0)
    }

    /// Whether all required fields are set, here and in every message within.
    pub fn is_initialized(&self) -> bool {
        self.0.is_initialized()
    }

    /// A copy that keeps no input alive but its own bytes.
    #[must_use]
    pub fn detach(&self) -> Self {
        Self(self.0.detach())
    }

    /// The bytes of memory that this message keeps alive, apart from its pool. See [`Message::retained_size`].
    pub fn retained_size(&self) -> usize {
        self.0.retained_size()
    }
}

/// Parsing and writing.
impl DynamicMessage {
    /// See [`Message::parse`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`].
    #[inline]
    pub fn parse(ty: &MessageDescriptor, input: impl IntoBytes) -> Result<Self, ParseError> {
        Self::parse_with(ty, input, &ParseOptions::new())
    }

    /// See [`Message::parse_with`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`].
    #[inline]
    pub fn parse_with(
        ty: &MessageDescriptor,
        input: impl IntoBytes,
        options: &ParseOptions,
    ) -> Result<Self, ParseError> {
        Self::parse_as(ty.borrowed(), input.into_bytes(), options)
    }

    /// See [`Message::parse_slice`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`].
    pub fn parse_slice(ty: &MessageDescriptor, input: &[u8]) -> Result<Self, ParseError> {
        Self::parse_slice_with(ty, input, &ParseOptions::new())
    }

    /// See [`Message::parse_slice_with`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`].
    pub fn parse_slice_with(ty: &MessageDescriptor, input: &[u8], options: &ParseOptions) -> Result<Self, ParseError> {
        options.check_size(input.len() as u64)?;
        Self::parse_with(ty, input, options)
    }

    /// Parses messages of these lengths that lie side by side, as in a column. For small messages that is quicker than
    /// parsing each. They share one index, so each keeps all of them alive.
    ///
    /// # Errors
    ///
    /// As [`Message::parse`], for the first that is damaged. [`ParseError::record`] says which.
    ///
    /// # Panics
    ///
    /// If the lengths do not add up to that of the input.
    pub fn parse_all(
        ty: &MessageDescriptor,
        input: impl IntoBytes,
        lengths: &[usize],
        options: &ParseOptions,
    ) -> Result<Vec<Self>, ParseError> {
        let ty = ty.borrowed();
        let handles = Handle::parse_all(ty.table(), input.into_bytes(), lengths, &with_extensions(ty, options))?;
        Ok(handles.into_iter().map(Self).collect())
    }

    /// See [`Message::parse_from`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`], or if reading fails.
    pub fn parse_from(ty: &MessageDescriptor, reader: impl Read) -> Result<Self, ParseError> {
        Self::parse_from_with(ty, reader, &ParseOptions::new())
    }

    /// See [`Message::parse_from_with`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`], or if reading fails.
    pub fn parse_from_with(
        ty: &MessageDescriptor,
        mut reader: impl Read,
        options: &ParseOptions,
    ) -> Result<Self, ParseError> {
        let ty = ty.borrowed();
        Handle::parse_from(ty.table(), &mut reader, &with_extensions(ty, options)).map(Self)
    }

    /// See [`Message::parse_delimited_from`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`], or if reading fails.
    pub fn parse_delimited_from(ty: &MessageDescriptor, reader: &mut impl Read) -> Result<Option<Self>, ParseError> {
        Self::parse_delimited_from_with(ty, reader, &ParseOptions::new())
    }

    /// See [`Message::parse_delimited_from_with`].
    ///
    /// # Errors
    ///
    /// As [`Message::parse`], or if reading fails.
    pub fn parse_delimited_from_with(
        ty: &MessageDescriptor,
        reader: &mut impl Read,
        options: &ParseOptions,
    ) -> Result<Option<Self>, ParseError> {
        let ty = ty.borrowed();
        Ok(Handle::parse_delimited_from(ty.table(), reader, &with_extensions(ty, options))?.map(Self))
    }

    /// See [`Message::salvage`].
    pub fn salvage(
        ty: &MessageDescriptor,
        input: impl IntoBytes,
        options: &ParseOptions,
    ) -> (Self, Option<ParseError>) {
        let ty = ty.borrowed();
        let (message, error) = Handle::salvage(ty.table(), input.into_bytes(), &with_extensions(ty, options));
        (Self(message), error)
    }

    /// See [`Message::to_vec`].
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.to_vec()
    }

    /// See [`Message::to_bytes`].
    pub fn to_bytes(&self) -> Bytes {
        self.0.to_bytes()
    }

    /// See [`Message::to_canonical_vec`].
    pub fn to_canonical_vec(&self) -> Vec<u8> {
        self.0.to_canonical_vec()
    }

    /// See [`Message::write_to`].
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        self.0.write_to(&mut writer)
    }

    /// See [`Message::write_delimited_to`].
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_delimited_to(&self, mut writer: impl Write) -> io::Result<()> {
        self.0.write_delimited_to(&mut writer)
    }

    /// See [`Message::serialized_size`].
    pub fn serialized_size(&self) -> usize {
        self.0.serialized_size()
    }
}

impl DynamicMessage {
    #[inline]
    pub(crate) fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    #[inline]
    pub(crate) fn from_ref(handle: &Handle) -> &Self {
        wrap_ref(handle)
    }

    #[inline]
    pub(crate) fn handle(&self) -> &Handle {
        &self.0
    }

    #[inline]
    pub(crate) fn parse_as(ty: MessageRef<'_>, input: Bytes, options: &ParseOptions) -> Result<Self, ParseError> {
        // Few pools have any, and a small parse would notice the `Cow` of `with_extensions`.
        let parsed = match ty.pool().foreign_extensions() {
            None => Handle::parse(ty.table(), input, options),
            Some(_) => Handle::parse(ty.table(), input, &with_extensions(ty, options)),
        };
        parsed.map(Self::from_handle)
    }

    #[inline]
    pub(crate) fn message_ref(&self) -> MessageRef<'_> {
        Described::of(self.0.table()).message
    }

    /// The exact values of the fields that are set, by ascending number.
    #[inline]
    #[allow(dead_code, reason = "whether it is used depends on the crate's features")]
    pub(crate) fn present(&self) -> impl Iterator<Item = (FieldRef<'_>, Value<'_>)> + Clone {
        let described = Described::of(self.0.table());
        let item =
            move |(field, view)| (described.field(field), Value::of_field(&self.0, field, view, BadText::AsBytes));
        self.0.fields().map(item)
    }

    /// The exact value of a field that is set.
    #[inline]
    #[allow(dead_code, reason = "whether it is used depends on the crate's features")]
    pub(crate) fn read(&self, field: FieldRef<'_>) -> Option<Value<'_>> {
        self.read_as(field, BadText::AsBytes)
    }

    pub(crate) fn check_same_type(&self, other: &Self) -> Result<(), ReflectError> {
        let table = self.0.table();
        if table == other.0.table() {
            Ok(())
        } else {
            Err(ReflectError::new(table.name(), other_type(table.name(), other)))
        }
    }

    /// Checks that `owner`, the type that the field or oneof called `member` belongs to, is this message's.
    #[inline]
    pub(super) fn check_type(&self, owner: MessageRef<'_>, member: &str) -> Result<(), ReflectError> {
        if owner.table() == self.0.table() { Ok(()) } else { Err(self.foreign(owner, member)) }
    }

    #[cold]
    fn foreign(&self, owner: MessageRef<'_>, member: &str) -> ReflectError {
        match self.0.table().name() {
            name if *name == *owner.full_name => {
                ReflectError::new(member, format_args!("the descriptor and the {name} are from different pools"))
            }
            name => ReflectError::new(member, format_args!("it belongs to {}, not to {name}", owner.full_name)),
        }
    }

    #[inline]
    #[track_caller]
    fn assert_type(&self, owner: MessageRef<'_>, member: &str) {
        if let Err(error) = self.check_type(owner, member) {
            panic!("{error}");
        }
    }

    #[inline]
    fn read_as(&self, field: FieldRef<'_>, bad_text: BadText) -> Option<Value<'_>> {
        let field = self.0.table().field(field.key()?);
        let view = self.0.stored_view(field)?;
        if view.is_set(field) { Some(Value::of_field(&self.0, field, view, bad_text)) } else { None }
    }

    #[track_caller]
    fn read_or_default(&self, field: FieldRef<'_>, bad_text: BadText) -> Value<'_> {
        self.assert_type(field.containing_type(), &field.full_name);
        self.read_as(field, bad_text).unwrap_or_else(|| self.default_of(field, bad_text))
    }

    /// The default must not borrow from the caller's descriptor, whose pool is either immortal or this message's own.
    fn default_of(&self, field: FieldRef<'_>, bad_text: BadText) -> Value<'_> {
        let own = field.pool().immortal().unwrap_or_else(|| self.message_ref().pool()).field_at(field.id);
        match own.default_value() {
            Value::String(_) if bad_text == BadText::AsBytes => {
                let bytes = own.def().proto.default_value_bytes();
                str::from_utf8(bytes).map_or(Value::Bytes(bytes), Value::String)
            }
            value => value,
        }
    }
}

/// `options` with the extensions that the pool of `ty` declares outside its tables.
pub(super) fn with_extensions<'a>(ty: MessageRef<'_>, options: &'a ParseOptions) -> Cow<'a, ParseOptions> {
    match (ty.pool().foreign_extensions(), &options.extensions) {
        (None, _) => Cow::Borrowed(options),
        (Some(pooled), None) => Cow::Owned(options.clone().extensions(pooled)),
        (Some(pooled), Some(given)) => Cow::Owned(options.clone().extensions(&pooled.overlaid_with(given))),
    }
}

impl AsRef<Self> for DynamicMessage {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl fmt::Debug for DynamicMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::__private::debug(self, f)
    }
}
