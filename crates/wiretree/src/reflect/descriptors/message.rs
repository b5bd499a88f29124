use std::ops::Range;

use super::{
    EnumDescriptor, FieldDescriptor,
    source::{Declared, member_path, path_in_message},
};
use crate::{
    descriptor::{DescriptorProto, MessageOptions, OneofDescriptorProto, OneofOptions},
    reflect::{
        MessageRef,
        defs::{Id, MessageDef, OneofDef},
    },
};

descriptor! {
    /// A message type.
    ///
    /// Two descriptors are equal when their messages are interchangeable. Types of one name from two pools that were
    /// loaded at run time are not.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree::well_known::Duration;
    ///
    /// let ty = Duration::descriptor();
    /// let fields: Vec<_> = ty.fields().map(|field| format!("{} {}", field.kind(), field.name())).collect();
    /// assert_eq!(fields, ["int64 seconds", "int32 nanos"]);
    /// ```
    MessageDescriptor, messages: MessageDef, DescriptorProto, MessageOptions
}
declaration!(MessageDescriptor);

impl MessageDescriptor {
    #[inline]
    pub(crate) fn borrowed(&self) -> MessageRef<'_> {
        self.pool.borrowed().message_at(self.id)
    }

    /// The message in which this one is nested.
    pub fn containing_type(&self) -> Option<MessageDescriptor> {
        self.def().scope.message.map(|id| self.pool.describe(id))
    }

    /// The fields in the order of their declaration, without extensions.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = FieldDescriptor> + use<> {
        self.pool.describe_all(self.def().fields.clone())
    }

    /// The fields and the pool's extensions of this type, by ascending number. They are lent, which touches no reference
    /// count.
    #[inline]
    pub fn field_refs(&self) -> &[FieldDescriptor] {
        self.borrowed().lent_fields()
    }

    /// Where the field that the schema calls `name` stands in [`field_refs`](Self::field_refs).
    pub fn field_position(&self, name: impl AsRef<[u8]>) -> Option<usize> {
        self.borrowed().position_by_name(name.as_ref())
    }

    /// The field that the schema calls `name`.
    pub fn field_by_name(&self, name: &str) -> Option<FieldDescriptor> {
        self.borrowed().field_by_name(name).map(|field| self.pool.describe(field.id))
    }

    /// The field whose key in JSON is `name`.
    pub fn field_by_json_name(&self, name: &str) -> Option<FieldDescriptor> {
        self.borrowed().field_by_json_name(name).map(|field| self.pool.describe(field.id))
    }

    /// The field with this number, if it is not an extension.
    pub fn field_by_number(&self, number: u32) -> Option<FieldDescriptor> {
        self.borrowed().field_by_number(number).map(|field| self.pool.describe(field.id))
    }

    /// The declared oneofs, without those that a compiler adds for proto3 `optional` fields.
    pub fn oneofs(&self) -> impl ExactSizeIterator<Item = OneofDescriptor> + use<> {
        self.pool.describe_all(self.def().oneofs.clone())
    }

    /// The oneof called `name`.
    pub fn oneof_by_name(&self, name: &str) -> Option<OneofDescriptor> {
        self.oneofs().find(|oneof| oneof.name() == name)
    }

    /// The messages declared inside this one, with the entry types of its maps.
    pub fn nested_messages(&self) -> impl ExactSizeIterator<Item = MessageDescriptor> + use<> {
        self.pool.describe_all(self.def().members.messages.clone())
    }

    /// The enums declared inside this message.
    pub fn nested_enums(&self) -> impl ExactSizeIterator<Item = EnumDescriptor> + use<> {
        self.pool.describe_all(self.def().members.enums.clone())
    }

    /// The extensions declared inside this message, whichever type they extend.
    pub fn nested_extensions(&self) -> impl ExactSizeIterator<Item = FieldDescriptor> + use<> {
        self.pool.describe_all(self.def().members.extensions.clone())
    }

    /// The pool's extensions of this type, by number.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = FieldDescriptor> + use<> {
        let fields = &self.pool.defs().fields;
        let ids: Vec<Id> = self.def().by_number.iter().copied().filter(|&id| fields[id].is_extension).collect();
        self.pool.describe_all(ids)
    }

    /// The pool's extension of this type with this number.
    pub fn extension_by_number(&self, number: u32) -> Option<FieldDescriptor> {
        self.borrowed().extension_by_number(number).map(|field| self.pool.describe(field.id))
    }

    /// The numbers that are open to extensions, in ascending order.
    pub fn extension_ranges(&self) -> impl ExactSizeIterator<Item = Range<u32>> {
        self.def().extension_ranges.iter().cloned()
    }

    /// Whether this is the key and value type that a compiler makes for a map field.
    pub fn is_map_entry(&self) -> bool {
        self.def().is_map_entry
    }

    /// Whether the message uses the MessageSet encoding.
    pub fn is_message_set(&self) -> bool {
        self.def().is_message_set
    }

    fn file_id(&self) -> Id {
        self.def().scope.file
    }

    fn source_path(&self) -> Vec<i32> {
        member_path(self.pool.defs(), self.def().scope, Declared::Message, self.id)
    }
}

impl PartialEq for MessageDescriptor {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.borrowed().table(), other.borrowed().table())
    }
}

descriptor! {
    /// A set of fields of which at most one is set.
    OneofDescriptor, oneofs: OneofDef, OneofDescriptorProto, OneofOptions
}
declaration!(OneofDescriptor);

impl OneofDescriptor {
    pub(in crate::reflect) fn message_ref(&self) -> MessageRef<'_> {
        self.pool.borrowed().message_at(self.def().message)
    }

    /// The position among [`MessageDescriptor::oneofs`].
    pub fn index(&self) -> usize {
        self.id - self.message_ref().oneofs.start
    }

    /// The message that the oneof is part of.
    pub fn containing_type(&self) -> MessageDescriptor {
        self.pool.describe(self.def().message)
    }

    /// The members in the order of their declaration.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = FieldDescriptor> + use<> {
        self.pool.describe_all(self.def().fields.clone())
    }

    fn file_id(&self) -> Id {
        self.message_ref().scope.file
    }

    fn source_path(&self) -> Vec<i32> {
        let oneof = self.def();
        path_in_message(self.pool.defs(), oneof.message, DescriptorProto::ONEOF_DECL_FIELD_NUMBER, oneof.declared_at)
    }
}

impl PartialEq for OneofDescriptor {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.message_ref().table(), other.message_ref().table()) && self.name() == other.name()
    }
}
