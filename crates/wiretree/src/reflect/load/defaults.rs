//! Reads a field's default from the text that its proto holds.

use std::str::FromStr;

use crate::{
    engine::Label,
    literal::{self, Dialect},
    reflect::{
        Kind, Value,
        defs::{DefaultValue, Defs, FieldDef},
    },
};

pub(super) fn of(defs: &Defs, field: &FieldDef, label: Label) -> Result<DefaultValue, String> {
    let text = field.proto.default_value_opt();
    // These fields do not tell unset from zero, so no other value can stand for unset.
    let must_be_zero = matches!(label, Label::Implicit) || defs.messages[field.containing_type].is_map_entry;
    let is_repeated = matches!(label, Label::Repeated | Label::Packed | Label::Map);
    if text.is_some() && (must_be_zero || is_repeated || field.kind == Kind::Message) {
        return Err("only a singular scalar or enum field with presence can have a default".into());
    }
    let invalid = || format!("the default {:?} is not a valid {}", text.unwrap_or_default(), field.kind);
    let scalar = match field.kind {
        Kind::Message => return Ok(DefaultValue::Message),
        Kind::String => return Ok(DefaultValue::String),
        Kind::Bytes => return unescape(field.proto.default_value_bytes()).map(DefaultValue::Bytes).ok_or_else(invalid),
        Kind::Double => parse(text).map(Value::F64),
        Kind::Float => parse(text).map(Value::F32),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => parse(text).map(Value::I32),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => parse(text).map(Value::I64),
        Kind::Uint32 | Kind::Fixed32 => parse(text).map(Value::U32),
        Kind::Uint64 | Kind::Fixed64 => parse(text).map(Value::U64),
        Kind::Bool => parse(text).map(Value::Bool),
        Kind::Enum => {
            let enumeration = &defs.enums[field.named_type];
            let first = enumeration.values.start;
            if must_be_zero && defs.values[first].number != 0 {
                return Err(format!("the field has no presence, so {} must start with zero", enumeration.full_name));
            }
            let value = text.map_or(Some(first), |name| enumeration.by_name.find(name, |id| defs.values[id].name()));
            value.map(|id| Value::Enum(defs.values[id].number))
        }
    };
    scalar.map(DefaultValue::Scalar).ok_or_else(invalid)
}

fn parse<T: FromStr + Default>(text: Option<&str>) -> Option<T> {
    text.map_or(Some(T::default()), |text| text.parse().ok())
}

/// Undoes the C escapes in which a descriptor states bytes.
fn unescape(text: &[u8]) -> Option<Box<[u8]>> {
    let mut bytes = Vec::with_capacity(text.len());
    literal::unescape(text, Dialect::DefaultValue, &mut bytes).ok().map(|()| bytes.into())
}
