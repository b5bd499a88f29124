//! Which fields a schema marks as not to be shown.

use super::{DynamicMessage, FieldDescriptor, FieldRef, PoolRef, Value, defs::Id};

impl FieldDescriptor {
    /// Whether output for people should hide the field's value: it has the option `debug_redact`, or a custom option
    /// that is set to an enum value which has.
    pub fn is_redacted(&self) -> bool {
        self.borrowed().is_redacted()
    }
}

impl FieldRef<'_> {
    pub(crate) fn is_redacted(self) -> bool {
        self.pool().redacted_fields().binary_search(&self.id).is_ok()
    }
}

#[cfg(feature = "text")]
impl super::MessageRef<'_> {
    /// A value that does not suit its field is kept as an unknown field, and is no less secret for that.
    pub(crate) fn redacts_number(self, number: u32) -> bool {
        self.holder_of(number).is_some_and(FieldRef::is_redacted)
    }
}

impl<'a> PoolRef<'a> {
    /// Ascending.
    pub(crate) fn redacted_fields(self) -> &'a [Id] {
        let is_marked = |&id: &Id| {
            let field = self.field_at(id).to_descriptor();
            field.proto().has_options()
                && (field.options().debug_redact() || field.custom_options().is_ok_and(|set| has_marked_value(&set)))
        };
        self.0.redacted_fields.get_or_init(|| (0..self.0.fields.len()).filter(is_marked).collect())
    }
}

fn has_marked_value(options: &DynamicMessage) -> bool {
    options.fields().any(|(option, value)| is_marked_value(&option, value))
}

fn is_marked_value(option: &FieldDescriptor, value: Value<'_>) -> bool {
    match value {
        Value::Enum(number) => option
            .enum_type()
            .and_then(|ty| ty.value_by_number(number))
            .is_some_and(|value| value.options().debug_redact()),
        Value::Message(message) => has_marked_value(message),
        Value::List(list) => list.iter().any(|element| is_marked_value(option, element)),
        Value::Map(map) => {
            option.map_value().is_some_and(|option| map.iter().any(|(_, value)| is_marked_value(&option, value)))
        }
        _ => false,
    }
}
