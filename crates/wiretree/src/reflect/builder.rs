use std::{fmt, ops::Deref};

use super::{
    DynamicMessage, FieldDescriptor, FieldRef, Kind, MessageDescriptor, OneofDescriptor, Reflect, ReflectError, Value,
    convert::EntryFields, message::with_extensions,
};
use crate::{
    Builder, IntoBytes, MissingFields, ParseError, ParseOptions,
    engine::{FieldKey, Handle, Merge, TableField, ValueCell, Wrapper, wrap_mut},
};

/// A builder that is edited by descriptors. It derefs to its [`DynamicMessage`], and is a [`Builder`] like any other.
///
/// Each edit checks its descriptor, index and value first. One that returns an error has changed nothing.
///
/// ```
/// use wiretree::prelude::*;
/// use wiretree::reflect::{DynamicBuilder, Value};
/// use wiretree::well_known::{Api, Method};
///
/// let methods = Api::descriptor().field_by_name("methods").expect("in the schema");
/// let name = Method::descriptor().field_by_name("name").expect("in the schema");
///
/// let mut api = DynamicBuilder::new(&Api::descriptor());
/// api.add_repeated_message(&methods)?.set_field(&name, Value::String("Ping"))?;
/// assert_eq!(api.to_message::<Api>()?.methods()[0].name(), "Ping");
/// # Ok::<(), wiretree::ReflectError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DynamicBuilder(Handle);

#[allow(unsafe_code)]
// SAFETY: it is a transparent struct around a handle, of whatever type.
unsafe impl Wrapper for DynamicBuilder {}

/// A field that has been found to belong to the builder that is edited.
#[derive(Clone, Copy)]
struct Target<'a> {
    declared: FieldRef<'a>,
    stored: &'a TableField,
    key: FieldKey,
}

impl DynamicBuilder {
    /// A builder with no field set.
    pub fn new(ty: &MessageDescriptor) -> Self {
        Self(ty.borrowed().table().default_instance().clone())
    }

    /// The message as it now stands. The builder stays usable.
    ///
    /// # Errors
    ///
    /// If required fields are missing.
    pub fn build(&self) -> Result<DynamicMessage, MissingFields> {
        self.try_build()
    }

    /// See [`Builder::build_partial`].
    #[must_use]
    pub fn build_partial(&self) -> DynamicMessage {
        Builder::build_partial(self)
    }

    /// Like [`build_partial`](Self::build_partial), and gives up the builder.
    pub fn into_partial(self) -> DynamicMessage {
        DynamicMessage::from_handle(self.0.unburdened())
    }

    /// Moves the message out without a copy, and leaves an empty one. Required fields are not checked.
    ///
    /// On the builder of a child, this takes the child out of its parent. Assigning a builder of the same type puts
    /// one back.
    ///
    /// ```
    /// use wiretree::{prelude::*, well_known::Api};
    ///
    /// let methods = Api::descriptor().field_by_name("methods").expect("in the schema");
    /// let mut api = Api::builder();
    /// api.methods_mut().push_default().set_name("Ping");
    ///
    /// let method = api.as_dynamic_mut().repeated_field_mut(&methods, 0)?.take();
    /// assert_eq!(api.methods()[0].name(), "");
    /// *api.as_dynamic_mut().repeated_field_mut(&methods, 0)? = method.into_builder();
    /// assert_eq!(api.methods()[0].name(), "Ping");
    /// # Ok::<(), wiretree::ReflectError>(())
    /// ```
    pub fn take(&mut self) -> DynamicMessage {
        let empty = self.0.table().default_instance().clone();
        DynamicMessage::from_handle(std::mem::replace(&mut self.0, empty).unburdened())
    }

    /// See [`Builder::merge_from_bytes`].
    ///
    /// # Errors
    ///
    /// As [`Builder::merge_from_bytes`].
    pub fn merge_from_bytes(&mut self, input: impl IntoBytes) -> Result<&mut Self, ParseError> {
        Builder::merge_from_bytes(self, input)
    }

    /// Merges in a message of the same type, as [`Builder::merge_from`] does.
    ///
    /// # Errors
    ///
    /// If the other message is of another type.
    pub fn merge_from_dynamic(&mut self, other: &impl Reflect) -> Result<&mut Self, ReflectError> {
        self.check_same_type(other.as_dynamic())?;
        self.0.merge(other.as_dynamic().handle(), Merge::Values);
        Ok(self)
    }

    /// Sets a field or extension, or replaces all that a list or map holds.
    ///
    /// The value's variant must be the one that reading the field gives. A string field also takes [`Value::Bytes`],
    /// which must be UTF-8 if the field [verifies](FieldDescriptor::verifies_utf8) that.
    ///
    /// # Errors
    ///
    /// If the field is not one of this message's, or the value does not suit it.
    pub fn set_field(&mut self, field: &FieldDescriptor, value: Value<'_>) -> Result<&mut Self, ReflectError> {
        let target = self.target(field)?;
        let cell = value.to_field_cell(target.declared, target.stored).map_err(|why| target.refusal(why))?;
        let cell = self.0.adopt_cell(cell);
        self.0.set_cell(target.key, cell);
        Ok(self)
    }

    /// Clears a field or extension.
    ///
    /// # Errors
    ///
    /// If the field is not one of this message's.
    pub fn clear_field(&mut self, field: &FieldDescriptor) -> Result<&mut Self, ReflectError> {
        let target = self.target(field)?;
        self.0.clear_key(target.key);
        Ok(self)
    }

    /// Clears whichever member of a oneof is set.
    ///
    /// # Errors
    ///
    /// If the oneof is not one of this message's.
    pub fn clear_oneof(&mut self, oneof: &OneofDescriptor) -> Result<&mut Self, ReflectError> {
        self.check_type(oneof.message_ref(), oneof.full_name())?;
        self.0.clear_oneof(oneof.index());
        Ok(self)
    }

    /// The builder of a singular message field, which is set if it was not.
    ///
    /// # Errors
    ///
    /// If the field is not a singular message of this one.
    pub fn field_mut(&mut self, field: &FieldDescriptor) -> Result<&mut Self, ReflectError> {
        let target = self.target(field)?.of_messages()?;
        if target.declared.is_repeated() {
            return Err(target.refusal("the field is repeated"));
        }
        Ok(wrap_mut(self.0.child_mut(target.key)))
    }

    /// Appends to a list.
    ///
    /// # Errors
    ///
    /// If the field is not a list of this message, or the value does not suit it.
    pub fn add_repeated_field(&mut self, field: &FieldDescriptor, value: Value<'_>) -> Result<&mut Self, ReflectError> {
        let target = self.list(field)?;
        let cell = self.0.adopt_cell(target.element(value)?);
        self.0.push_cell(target.key, cell);
        Ok(self)
    }

    /// Appends an empty message to a list, and gives its builder.
    ///
    /// # Errors
    ///
    /// If the field is not a list of messages of this one.
    pub fn add_repeated_message(&mut self, field: &FieldDescriptor) -> Result<&mut Self, ReflectError> {
        let target = self.list(field)?;
        let index = self.len(target);
        let message = target.empty_message(target.stored)?;
        self.0.push_cell(target.key, message);
        self.repeated_field_mut(field, index)
    }

    /// Replaces the element of a list at `index`.
    ///
    /// # Errors
    ///
    /// If the field is not a list of this message, the index is out of range, or the value does not suit it.
    pub fn set_repeated_field(
        &mut self,
        field: &FieldDescriptor,
        index: usize,
        value: Value<'_>,
    ) -> Result<&mut Self, ReflectError> {
        let target = self.list_with(field, index)?;
        let cell = self.0.adopt_cell(target.element(value)?);
        self.0.list_cell_mut(target.key, target.stored.shape, 0).set(index, cell);
        Ok(self)
    }

    /// Inserts into a list before `index`, which may be its length.
    ///
    /// # Errors
    ///
    /// As [`set_repeated_field`](Self::set_repeated_field).
    pub fn insert_repeated_field(
        &mut self,
        field: &FieldDescriptor,
        index: usize,
        value: Value<'_>,
    ) -> Result<&mut Self, ReflectError> {
        let target = self.list(field)?;
        if index > self.len(target) {
            return Err(self.out_of_range(target, index));
        }
        let cell = self.0.adopt_cell(target.element(value)?);
        self.0.list_cell_mut(target.key, target.stored.shape, 0).insert(index, cell);
        Ok(self)
    }

    /// Removes the element of a list at `index`.
    ///
    /// # Errors
    ///
    /// If the field is not a list of this message, or the index is out of range.
    pub fn remove_repeated_field(&mut self, field: &FieldDescriptor, index: usize) -> Result<&mut Self, ReflectError> {
        let target = self.list_with(field, index)?;
        self.0.list_cell_mut(target.key, target.stored.shape, 0).remove(index);
        Ok(self)
    }

    /// The builder of the message at `index` of a list.
    ///
    /// # Errors
    ///
    /// If the field is not a list of messages of this one, or the index is out of range.
    pub fn repeated_field_mut(&mut self, field: &FieldDescriptor, index: usize) -> Result<&mut Self, ReflectError> {
        let target = self.list_with(field, index)?.of_messages()?;
        Ok(wrap_mut(&mut self.0.list_cell_mut(target.key, target.stored.shape, 0).items_mut_from(index)[0]))
    }

    /// Adds an entry to a map, in place of any with the same key.
    ///
    /// # Errors
    ///
    /// If the field is not a map of this message, or the key or value does not suit it.
    pub fn put_map_entry(
        &mut self,
        field: &FieldDescriptor,
        key: Value<'_>,
        value: Value<'_>,
    ) -> Result<&mut Self, ReflectError> {
        let (target, entry, key) = self.map_with(field, key)?;
        let value = self.0.adopt_cell(entry.value_cell(value).map_err(|why| target.refusal(why))?);
        self.0.map_cell_mut(target.key).insert(key.view(), value);
        Ok(self)
    }

    /// Removes the entry of a map with this key, if there is one.
    ///
    /// # Errors
    ///
    /// If the field is not a map of this message, or the key does not suit it.
    pub fn remove_map_entry(&mut self, field: &FieldDescriptor, key: Value<'_>) -> Result<&mut Self, ReflectError> {
        let (target, _, key) = self.map_with(field, key)?;
        self.0.map_cell_mut(target.key).remove(key.view());
        Ok(self)
    }

    /// The builder of the message that a map has for `key`, which is added if it was not there.
    ///
    /// # Errors
    ///
    /// If the field is not a map of messages of this one, or the key does not suit it.
    pub fn map_value_mut(&mut self, field: &FieldDescriptor, key: Value<'_>) -> Result<&mut Self, ReflectError> {
        let (target, entry, key) = self.map_with(field, key)?;
        let empty = target.empty_message(&entry.stored[1])?;
        Ok(wrap_mut(self.0.map_cell_mut(target.key).get_or_insert_with(key.view(), || empty).message_mut()))
    }

    fn target<'a>(&self, field: &'a FieldDescriptor) -> Result<Target<'a>, ReflectError> {
        let declared = field.borrowed();
        self.check_type(declared.containing_type(), &declared.full_name)?;
        let displaced = || ReflectError::new(&declared.full_name, "the message has another declaration for its number");
        let key = declared.key().ok_or_else(displaced)?;
        Ok(Target { declared, stored: declared.containing_type().table().field(key), key })
    }

    fn list<'a>(&self, field: &'a FieldDescriptor) -> Result<Target<'a>, ReflectError> {
        match self.target(field)? {
            target if target.declared.is_list() => Ok(target),
            target if target.declared.is_map() => Err(target.refusal("the field is a map, whose entries go by key")),
            target => Err(target.refusal("the field is not repeated")),
        }
    }

    fn list_with<'a>(&self, field: &'a FieldDescriptor, index: usize) -> Result<Target<'a>, ReflectError> {
        let target = self.list(field)?;
        if index < self.len(target) { Ok(target) } else { Err(self.out_of_range(target, index)) }
    }

    fn map_with<'a>(
        &self,
        field: &'a FieldDescriptor,
        key: Value<'_>,
    ) -> Result<(Target<'a>, EntryFields<'a>, ValueCell), ReflectError> {
        let target = self.target(field)?;
        let entry = EntryFields::of(target.declared, target.stored).map_err(|why| target.refusal(why))?;
        let key = entry.key_cell(key).map_err(|why| target.refusal(why))?;
        Ok((target, entry, key))
    }

    fn len(&self, list: Target<'_>) -> usize {
        self.0.view(list.key).and_then(|view| view.count()).unwrap_or(0)
    }

    fn out_of_range(&self, list: Target<'_>, index: usize) -> ReflectError {
        list.refusal(format_args!("index {index} is out of range for a list of length {}", self.len(list)))
    }
}

impl Target<'_> {
    fn refusal(self, why: impl fmt::Display) -> ReflectError {
        ReflectError::new(&self.declared.full_name, why)
    }

    fn element(self, value: Value<'_>) -> Result<ValueCell, ReflectError> {
        value.to_cell(self.declared, self.stored).map_err(|why| self.refusal(why))
    }

    fn of_messages(self) -> Result<Self, ReflectError> {
        if self.declared.kind == Kind::Message { Ok(self) } else { Err(self.holds_no_messages()) }
    }

    /// An empty message for `holder`, which is the field itself or the value of its entries.
    fn empty_message(self, holder: &TableField) -> Result<ValueCell, ReflectError> {
        let table = holder.child().ok_or_else(|| self.holds_no_messages())?;
        Ok(ValueCell::Message(table.default_instance().clone()))
    }

    fn holds_no_messages(self) -> ReflectError {
        self.refusal("the field does not hold messages")
    }
}

impl Builder for DynamicBuilder {
    type Message = DynamicMessage;

    fn merge_options(&self, options: &ParseOptions) -> ParseOptions {
        with_extensions(self.message_ref(), options).into_owned().allow_partial(true)
    }
}

impl Deref for DynamicBuilder {
    type Target = DynamicMessage;

    #[inline]
    fn deref(&self) -> &DynamicMessage {
        DynamicMessage::from_ref(&self.0)
    }
}

impl AsRef<DynamicMessage> for DynamicBuilder {
    fn as_ref(&self) -> &DynamicMessage {
        self
    }
}

impl fmt::Debug for DynamicBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
