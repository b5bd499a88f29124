//! The well-known types that are not structs.

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};

use crate::time::TimeKind;

pub(crate) enum WellKnown {
    Time(TimeKind),
    /// With its one field.
    Wrapper(FieldDescriptor),
    /// `Struct`, `Value` or `ListValue`, which no fixed columns could describe.
    Json,
}

impl WellKnown {
    /// The name is not enough, since a schema may bring its own version of these types.
    pub fn of(ty: &MessageDescriptor) -> Option<Self> {
        let is_plain = |field: &FieldDescriptor, number| {
            field.number() == number && !field.is_repeated() && !field.has_presence() && field.kind() != Kind::Enum
        };
        match (ty.full_name().strip_prefix("google.protobuf.")?, ty.field_refs()) {
            ("Struct" | "Value" | "ListValue", _) => Some(Self::Json),
            (name @ ("Timestamp" | "Duration"), [seconds, nanos]) => {
                let kinds = (seconds.kind(), nanos.kind());
                let kind = if name == "Timestamp" { TimeKind::Timestamp } else { TimeKind::Duration };
                (is_plain(seconds, 1) && is_plain(nanos, 2) && kinds == (Kind::Int64, Kind::Int32))
                    .then_some(Self::Time(kind))
            }
            (name, [value]) if name.ends_with("Value") && is_plain(value, 1) => {
                (value.kind() != Kind::String || value.verifies_utf8()).then(|| Self::Wrapper(value.clone()))
            }
            _ => None,
        }
    }
}
