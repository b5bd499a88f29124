use super::{
    EnumDescriptor, MessageDescriptor, OneofDescriptor,
    source::{Declared, member_path, path_in_message},
};
use crate::{
    descriptor::{DescriptorProto, FieldDescriptorProto, FieldOptions},
    engine::Label,
    reflect::{
        FieldRef, Kind, Value,
        defs::{DefaultValue, FieldDef, Id},
    },
};

descriptor! {
    /// A field or an extension.
    ///
    /// Its answers have the syntax, edition and inherited features worked in.
    FieldDescriptor, fields: FieldDef, FieldDescriptorProto, FieldOptions
}
declaration!(FieldDescriptor);

impl FieldDescriptor {
    #[inline]
    pub(crate) fn borrowed(&self) -> FieldRef<'_> {
        self.pool.borrowed().field_at(self.id)
    }

    /// The number that stands for the field on the wire.
    #[inline]
    pub fn number(&self) -> u32 {
        self.def().number
    }

    /// The field's key in JSON.
    pub fn json_name(&self) -> &str {
        &self.def().json_name
    }

    /// The type of the field, or of each of its elements.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.def().kind
    }

    /// The type of a message or group field; for a map, the type of its entries.
    pub fn message_type(&self) -> Option<MessageDescriptor> {
        (self.kind() == Kind::Message).then(|| self.pool.describe(self.def().named_type))
    }

    /// The type of an enum field.
    pub fn enum_type(&self) -> Option<EnumDescriptor> {
        (self.kind() == Kind::Enum).then(|| self.pool.describe(self.def().named_type))
    }

    /// The message that holds the field's value: for an extension, the one it extends.
    pub fn containing_type(&self) -> MessageDescriptor {
        self.pool.describe(self.def().containing_type)
    }

    /// The declared oneof that the field is a member of.
    pub fn containing_oneof(&self) -> Option<OneofDescriptor> {
        let field = self.borrowed();
        Some(self.pool.describe(field.containing_type().oneofs.start + field.oneof_index()? as usize))
    }

    /// Whether the field was declared in an `extend` block.
    #[inline]
    pub fn is_extension(&self) -> bool {
        self.def().is_extension
    }

    /// The message inside which an extension was declared.
    pub fn extension_scope(&self) -> Option<MessageDescriptor> {
        self.borrowed().extension_scope().map(|message| self.pool.describe(message.id))
    }

    /// Whether the field is a list or a map.
    #[inline]
    pub fn is_repeated(&self) -> bool {
        self.def().is_repeated()
    }

    /// Whether the field is repeated and not a map.
    #[inline]
    pub fn is_list(&self) -> bool {
        self.def().is_list()
    }

    /// Whether the field is a map.
    #[inline]
    pub fn is_map(&self) -> bool {
        self.def().is_map()
    }

    /// The key field of a map's entries.
    pub fn map_key(&self) -> Option<FieldDescriptor> {
        self.borrowed().map_entry().map(|(key, _)| self.pool.describe(key.id))
    }

    /// The value field of a map's entries.
    pub fn map_value(&self) -> Option<FieldDescriptor> {
        self.borrowed().map_entry().map(|(_, value)| self.pool.describe(value.id))
    }

    /// The key and value fields of a map's entries. They are lent, which touches no reference count.
    #[inline]
    pub fn map_field_refs(&self) -> Option<&[FieldDescriptor; 2]> {
        let field = self.borrowed();
        if field.is_map() { field.message_type()?.lent_fields().first_chunk() } else { None }
    }

    /// The first name that the field's enum has for `number`.
    pub fn enum_name(&self, number: i32) -> Option<&str> {
        self.borrowed().enum_type()?.name_of(number)
    }

    /// The number that the field's enum has for `name`.
    pub fn enum_number(&self, name: &str) -> Option<i32> {
        self.borrowed().enum_type()?.number_of(name)
    }

    /// Whether a message without the field is incomplete.
    pub fn is_required(&self) -> bool {
        self.def().is_required()
    }

    /// Whether the field tells being unset from holding its default.
    #[inline]
    pub fn has_presence(&self) -> bool {
        self.def().has_presence()
    }

    /// Whether the elements are written as one record. Parsing accepts both forms.
    pub fn is_packed(&self) -> bool {
        matches!(self.def().label, Label::Packed)
    }

    /// Whether the message is written between group tags and not after its length.
    pub fn is_group(&self) -> bool {
        self.def().is_group
    }

    /// Whether this is a string field that refuses anything but UTF-8.
    pub fn verifies_utf8(&self) -> bool {
        self.def().verifies_utf8
    }

    /// What the field reads as when it is unset: its declared default, or else zero or something empty.
    pub fn default_value(&self) -> Value<'_> {
        self.borrowed().default_value()
    }

    /// The exact default of a string or bytes field, which need not be UTF-8. Empty for other fields.
    pub fn default_bytes(&self) -> &[u8] {
        match &self.def().default {
            DefaultValue::String => self.proto().default_value_bytes(),
            DefaultValue::Bytes(bytes) => bytes,
            DefaultValue::Scalar(_) | DefaultValue::Message => &[],
        }
    }

    fn file_id(&self) -> Id {
        self.def().scope.file
    }

    fn source_path(&self) -> Vec<i32> {
        let (defs, field) = (self.pool.defs(), self.def());
        if field.is_extension {
            return member_path(defs, field.scope, Declared::Extension, self.id);
        }
        let position = self.id - defs.messages[field.containing_type].fields.start;
        path_in_message(defs, field.containing_type, DescriptorProto::FIELD_FIELD_NUMBER, position)
    }
}

impl PartialEq for FieldDescriptor {
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (self.borrowed(), other.borrowed());
        std::ptr::eq(this.containing_type().table(), other.containing_type().table())
            && this.number == other.number
            && this.full_name == other.full_name
    }
}
