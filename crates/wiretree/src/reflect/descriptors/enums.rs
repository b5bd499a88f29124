use super::{
    MessageDescriptor,
    source::{Declared, member_path, step},
};
use crate::{
    descriptor::{EnumDescriptorProto, EnumOptions, EnumValueDescriptorProto, EnumValueOptions},
    reflect::{
        EnumRef,
        defs::{EnumDef, Id, ValueDef},
    },
};

descriptor! {
    /// An enum type. Two are equal when they have one full name and one declaration.
    EnumDescriptor, enums: EnumDef, EnumDescriptorProto, EnumOptions
}
declaration!(EnumDescriptor);

impl EnumDescriptor {
    pub(crate) fn borrowed(&self) -> EnumRef<'_> {
        self.pool.borrowed().enum_at(self.id)
    }

    /// The message in which the enum is nested.
    pub fn containing_type(&self) -> Option<MessageDescriptor> {
        self.def().scope.message.map(|id| self.pool.describe(id))
    }

    /// The values in the order of their declaration, with aliases. There is at least one.
    pub fn values(&self) -> impl ExactSizeIterator<Item = EnumValueDescriptor> + use<> {
        self.pool.describe_all(self.def().values.clone())
    }

    /// The value called `name`.
    pub fn value_by_name(&self, name: &str) -> Option<EnumValueDescriptor> {
        self.borrowed().value_named(name).map(|id| self.pool.describe(id))
    }

    /// The first value declared with this number.
    pub fn value_by_number(&self, number: i32) -> Option<EnumValueDescriptor> {
        self.borrowed().value_numbered(number).map(|id| self.pool.describe(id))
    }

    /// Whether fields of this type hold declared numbers only.
    pub fn is_closed(&self) -> bool {
        self.def().is_closed
    }

    fn file_id(&self) -> Id {
        self.def().scope.file
    }

    fn source_path(&self) -> Vec<i32> {
        member_path(self.pool.defs(), self.def().scope, Declared::Enum, self.id)
    }
}

impl PartialEq for EnumDescriptor {
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (self.def(), other.def());
        std::ptr::eq(this, other)
            || this.full_name == other.full_name && this.is_closed == other.is_closed && this.proto == other.proto
    }
}

descriptor! {
    /// A named number of an enum. As in C++, its full name is that of a sibling of the enum.
    EnumValueDescriptor, values: ValueDef, EnumValueDescriptorProto, EnumValueOptions
}
declaration!(EnumValueDescriptor);

impl EnumValueDescriptor {
    /// The number that stands for the value on the wire.
    pub fn number(&self) -> i32 {
        self.def().number
    }

    /// The enum that declares the value.
    pub fn enum_type(&self) -> EnumDescriptor {
        self.pool.describe(self.def().enumeration)
    }

    fn file_id(&self) -> Id {
        self.pool.defs().enums[self.def().enumeration].scope.file
    }

    fn source_path(&self) -> Vec<i32> {
        let enumeration = self.enum_type();
        let mut path = enumeration.source_path();
        path.extend(step(EnumDescriptorProto::VALUE_FIELD_NUMBER, self.id - enumeration.def().values.start));
        path
    }
}

impl PartialEq for EnumValueDescriptor {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.enum_type() == other.enum_type()
    }
}
