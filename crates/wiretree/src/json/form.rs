//! Which types have a JSON form of their own.

use crate::reflect::{FieldRef, Kind, MessageDescriptor, MessageRef};

/// How the messages of a type look in ProtoJSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An object of its fields.
    Object,
    /// As its only field looks: the wrappers, `Struct` and `ListValue`.
    Transparent,
    /// As the member of its oneof looks.
    Value,
    /// As its payload looks, with the key `@type`.
    Any,
    /// A string such as `"2024-05-17T09:30:00Z"`.
    Timestamp,
    /// A string such as `"1.5s"`.
    Duration,
    /// A string of paths with commas between.
    FieldMask,
}

impl Form {
    /// A well-known name alone is not enough: the type must also have the well-known fields, in their order.
    #[inline]
    pub fn of_type(ty: &MessageDescriptor) -> Self {
        Self::of(ty.borrowed())
    }

    #[inline]
    pub(crate) fn of(ty: MessageRef<'_>) -> Self {
        ty.full_name.strip_prefix("google.protobuf.").map_or(Self::Object, |name| Self::of_well_known(ty, name))
    }

    fn of_well_known(ty: MessageRef<'_>, name: &str) -> Self {
        use Kind::*;
        let (form, kinds): (_, &[Kind]) = match name {
            "Any" => (Self::Any, &[String, Bytes]),
            "Timestamp" => (Self::Timestamp, &[Int64, Int32]),
            "Duration" => (Self::Duration, &[Int64, Int32]),
            "FieldMask" => (Self::FieldMask, &[String]),
            "Value" => (Self::Value, &[Enum, Double, String, Bool, Message, Message]),
            "Struct" | "ListValue" => (Self::Transparent, &[Message]),
            "DoubleValue" => (Self::Transparent, &[Double]),
            "FloatValue" => (Self::Transparent, &[Float]),
            "Int64Value" => (Self::Transparent, &[Int64]),
            "UInt64Value" => (Self::Transparent, &[Uint64]),
            "Int32Value" => (Self::Transparent, &[Int32]),
            "UInt32Value" => (Self::Transparent, &[Uint32]),
            "BoolValue" => (Self::Transparent, &[Bool]),
            "StringValue" => (Self::Transparent, &[String]),
            "BytesValue" => (Self::Transparent, &[Bytes]),
            _ => return Self::Object,
        };
        // A pool may declare anything under these names.
        let repeated = matches!(name, "FieldMask" | "Struct" | "ListValue");
        let expected = (1..).zip(kinds).map(|(number, &kind)| (number, kind, repeated));
        if ty.fields().map(|field| (field.number, field.kind, field.is_repeated())).eq(expected) {
            form
        } else {
            Self::Object
        }
    }
}

pub(super) fn is_null_value(field: FieldRef<'_>) -> bool {
    field.enum_type().is_some_and(|ty| &*ty.full_name == "google.protobuf.NullValue")
}
