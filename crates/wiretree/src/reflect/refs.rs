//! Borrowed descriptors, for the crate's own walks over messages: they are `Copy` and touch no count.

use std::ops::Deref;

use super::{
    DescriptorPool, DynamicMessage, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Value, ValueList,
    ValueMap,
    defs::{DefaultValue, Defs, EnumDef, FieldDef, Id, MessageDef, Symbol},
    descriptors::Describe,
    generated::{self, Binding},
};
use crate::{
    ExtensionRegistry, Message,
    engine::{FieldKey, Table, TableField},
};

#[derive(Clone, Copy)]
pub(crate) struct PoolRef<'a>(pub(super) &'a Defs);

macro_rules! borrowed {
    ($($name:ident: $list:ident, $def:ident, $at:ident, $owned:ident;)*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $name<'a> {
            pool: PoolRef<'a>,
            def: &'a $def,
            pub(super) id: Id,
        }

        impl<'a> PoolRef<'a> {
            #[inline]
            pub(crate) fn $at(self, id: Id) -> $name<'a> {
                $name { pool: self, def: &self.0.$list[id], id }
            }
        }

        #[allow(dead_code, reason = "which of these are used depends on the crate's features")]
        impl<'a> $name<'a> {
            /// What `Deref` gives, for as long as the pool is borrowed.
            pub(crate) fn def(self) -> &'a $def {
                self.def
            }

            pub(crate) fn pool(self) -> PoolRef<'a> {
                self.pool
            }

            pub(crate) fn to_descriptor(self) -> $owned {
                $owned::new(DescriptorPool::owning(self.pool.0), self.id)
            }
        }

        impl Deref for $name<'_> {
            type Target = $def;

            #[inline]
            fn deref(&self) -> &$def {
                self.def
            }
        }
    )*};
}

borrowed! {
    MessageRef: messages, MessageDef, message_at, MessageDescriptor;
    FieldRef: fields, FieldDef, field_at, FieldDescriptor;
    EnumRef: enums, EnumDef, enum_at, EnumDescriptor;
}

impl<'a> PoolRef<'a> {
    /// The same pool, if it is that of generated code.
    pub(super) fn immortal(self) -> Option<PoolRef<'static>> {
        self.0.immortal.get().map(|defs| PoolRef(defs))
    }

    #[inline]
    pub(super) fn foreign_extensions(self) -> Option<&'a ExtensionRegistry> {
        self.0.foreign_extensions.as_ref()
    }

    pub(crate) fn message(self, full_name: &str) -> Option<MessageRef<'a>> {
        let Symbol::Message(id) = self.0.symbol(full_name)? else { return None };
        Some(self.message_at(id))
    }

    pub(crate) fn extension(self, full_name: &str) -> Option<FieldRef<'a>> {
        let Symbol::Extension(id) = self.0.symbol(full_name)? else { return None };
        Some(self.field_at(id))
    }
}

/// The descriptors of one table, in the pool that the table was made for.
#[derive(Clone, Copy)]
pub(crate) struct Described<'a> {
    pub(crate) message: MessageRef<'a>,
    /// One for each field of the table.
    fields: &'a [Id],
}

impl<'a> Described<'a> {
    pub(crate) fn of_type<M: Message>() -> Self {
        generated::introduce::<M>();
        Self::of(M::table())
    }

    #[inline]
    pub(crate) fn of(table: &'a Table) -> Self {
        if table.home().is_immortal() {
            let Binding { message, fields } = Binding::of(table);
            Self { message: *message, fields }
        } else {
            let message = PoolRef(Defs::attached_to(table.schema())).message_at(table.index());
            Self { message, fields: &message.def.by_number }
        }
    }

    /// The descriptor of one of the table's fields or extensions.
    #[inline]
    pub(crate) fn field(self, field: &TableField) -> FieldRef<'a> {
        match self.fields.get(field.index as usize) {
            Some(&id) => self.message.pool.field_at(id),
            None => generated::foreign_extension(field),
        }
    }
}

#[allow(dead_code, reason = "which of these are used depends on the crate's features")]
impl<'a> MessageRef<'a> {
    #[inline]
    pub(crate) fn table(self) -> &'a Table {
        self.def.table.as_deref().expect("each message of a pool has a table")
    }

    /// In the order of their declaration, without extensions.
    pub(crate) fn fields(self) -> impl ExactSizeIterator<Item = FieldRef<'a>> {
        self.def.fields.clone().map(move |id| self.pool.field_at(id))
    }

    pub(crate) fn field_by_name(self, name: &str) -> Option<FieldRef<'a>> {
        self.by_name.find(name, |id| self.pool.0.fields[id].name()).map(|id| self.pool.field_at(id))
    }

    pub(super) fn position_by_name(self, name: &[u8]) -> Option<usize> {
        let fields = &self.pool.0.fields;
        self.position_of(fields[self.by_name.find(name, |id| fields[id].name())?].number)
    }

    pub(crate) fn field_by_json_name(self, name: &str) -> Option<FieldRef<'a>> {
        self.by_json_name.find(name, |id| &self.pool.0.fields[id].json_name).map(|id| self.pool.field_at(id))
    }

    pub(crate) fn field_by_number(self, number: u32) -> Option<FieldRef<'a>> {
        self.holder_of(number).filter(|field| !field.is_extension)
    }

    pub(crate) fn extension_by_number(self, number: u32) -> Option<FieldRef<'a>> {
        self.holder_of(number).filter(|field| field.is_extension)
    }

    pub(super) fn holder_of(self, number: u32) -> Option<FieldRef<'a>> {
        Some(self.pool.field_at(self.by_number[self.position_of(number)?]))
    }

    /// Where the holder of a number stands in `by_number`.
    #[inline]
    pub(super) fn position_of(self, number: u32) -> Option<usize> {
        // Most fields are numbered from 1 without gaps.
        let (number_of, guess) = (|&id: &Id| self.pool.0.fields[id].number, number.wrapping_sub(1) as usize);
        match self.by_number.get(guess).map(number_of) {
            Some(found) if found == number => Some(guess),
            _ => self.by_number.binary_search_by_key(&number, number_of).ok(),
        }
    }
}

#[allow(dead_code, reason = "which of these are used depends on the crate's features")]
impl<'a> FieldRef<'a> {
    pub(crate) fn name(self) -> &'a str {
        self.def.name()
    }

    /// `None` if no message can hold the field.
    #[inline]
    pub(crate) fn key(self) -> Option<FieldKey> {
        self.def.key
    }

    #[inline]
    pub(crate) fn containing_type(self) -> MessageRef<'a> {
        self.pool.message_at(self.def.containing_type)
    }

    pub(crate) fn extension_scope(self) -> Option<MessageRef<'a>> {
        self.scope.message.filter(|_| self.is_extension).map(|id| self.pool.message_at(id))
    }

    #[inline]
    pub(crate) fn message_type(self) -> Option<MessageRef<'a>> {
        (self.kind == Kind::Message).then(|| self.pool.message_at(self.named_type))
    }

    #[inline]
    pub(crate) fn enum_type(self) -> Option<EnumRef<'a>> {
        (self.kind == Kind::Enum).then(|| self.pool.enum_at(self.named_type))
    }

    /// The key and value fields of a map.
    pub(crate) fn map_entry(self) -> Option<(FieldRef<'a>, FieldRef<'a>)> {
        let entry = self.message_type().filter(|_| self.is_map())?;
        Some((self.pool.field_at(entry.by_number[0]), self.pool.field_at(entry.by_number[1])))
    }

    pub(crate) fn default_value(self) -> Value<'a> {
        match &self.def.default {
            _ if self.is_list() => Value::List(ValueList::default()),
            _ if self.is_map() => Value::Map(ValueMap::default()),
            DefaultValue::Scalar(value) => *value,
            DefaultValue::String => Value::String(self.def.proto.default_value()),
            DefaultValue::Bytes(bytes) => Value::Bytes(bytes),
            DefaultValue::Message => Value::Message(DynamicMessage::from_ref(
                self.pool.message_at(self.named_type).table().default_instance(),
            )),
        }
    }
}

#[allow(dead_code, reason = "which of these are used depends on the crate's features")]
impl<'a> EnumRef<'a> {
    /// The first name declared for `number`.
    #[inline]
    pub(crate) fn name_of(self, number: i32) -> Option<&'a str> {
        self.value_numbered(number).map(|id| self.pool.0.values[id].name())
    }

    pub(crate) fn number_of(self, name: &str) -> Option<i32> {
        self.value_named(name).map(|id| self.pool.0.values[id].number)
    }

    #[inline]
    pub(super) fn value_numbered(self, number: i32) -> Option<Id> {
        self.numbers.binary_search(&number).ok().map(|at| self.by_number[at])
    }

    pub(super) fn value_named(self, name: &str) -> Option<Id> {
        self.by_name.find(name, |id| self.pool.0.values[id].name())
    }
}
