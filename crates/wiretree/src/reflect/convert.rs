//! Between [`Value`] and what the engine stores: from its views when reading, and checked into its cells when writing.

use super::{DynamicMessage, FieldRef, Kind, Value, ValueList, ValueMap, collections::Collection};
use crate::engine::{Blob, Encoding, Handle, ListCell, MapCell, TableField, ValueCell, View};

/// How a string that is not UTF-8 reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BadText {
    Repaired,
    AsBytes,
}

impl<'a> Value<'a> {
    /// The whole value of `field`, for which `message` has `view`.
    #[inline(always)]
    pub(super) fn of_field(message: &'a Handle, field: &'a TableField, view: View<'a>, bad_text: BadText) -> Self {
        let collection = Collection { message, field, bad_text };
        match view {
            View::Bits(_) | View::Text(_) | View::Repaired(_) | View::Bytes(_) | View::Message(_) => {
                Self::of_element(view, field.kind, bad_text)
            }
            View::Map(_) => Self::Map(ValueMap::stored(collection)),
            _ => Self::List(ValueList::stored(collection)),
        }
    }

    /// A value that is no list or map.
    #[inline(always)]
    pub(super) fn of_element(view: View<'a>, kind: Encoding, bad_text: BadText) -> Self {
        match view {
            View::Bits(bits) => match kind {
                Encoding::Bool => Self::Bool(bits != 0),
                Encoding::Enum => Self::Enum(bits as i32),
                Encoding::Float => Self::F32(f32::from_bits(bits as u32)),
                Encoding::Double => Self::F64(f64::from_bits(bits)),
                Encoding::Int32 | Encoding::Sint32 | Encoding::Sfixed32 => Self::I32(bits as i32),
                Encoding::Int64 | Encoding::Sint64 | Encoding::Sfixed64 => Self::I64(bits.cast_signed()),
                Encoding::Uint32 | Encoding::Fixed32 => Self::U32(bits as u32),
                _ => Self::U64(bits),
            },
            View::Text(text) => Self::String(text),
            View::Repaired(repaired) if bad_text == BadText::Repaired => Self::String(repaired.text()),
            View::Message(message) => Self::Message(DynamicMessage::from_ref(message)),
            _ => Self::Bytes(view.bytes().unwrap_or_default()),
        }
    }

    /// The value as a key of a map with keys of this kind, if it can be one.
    pub(super) fn to_key(self, kind: Encoding) -> Option<View<'a>> {
        if kind.is_text() {
            return self.blob().map(View::Bytes);
        }
        let view = View::Bits(self.bits()?);
        (Self::of_element(view, kind, BadText::AsBytes) == self).then_some(view)
    }

    /// Checks the value against the whole of a field, given as its descriptor and as its table has it.
    pub(super) fn to_field_cell(self, declared: FieldRef<'_>, stored: &TableField) -> Result<ValueCell, String> {
        match self {
            Self::List(elements) if declared.is_list() => {
                let mut list = ListCell::new(stored.shape, elements.len());
                for (index, element) in elements.iter().enumerate() {
                    list.push(
                        stored.shape,
                        element.to_cell(declared, stored).map_err(|why| format!("element {index}: {why}"))?,
                    );
                }
                Ok(ValueCell::List(list))
            }
            Self::Map(entries) if declared.is_map() => {
                let (mut map, entry) = (MapCell::new(stored), EntryFields::of(declared, stored)?);
                for (key, value) in entries {
                    map.insert(entry.key_cell(key)?.view(), entry.value_cell(value)?);
                }
                Ok(ValueCell::Map(map))
            }
            _ if declared.is_list() => Err(self.mismatch("Value::List")),
            _ if declared.is_map() => Err(self.mismatch("Value::Map")),
            _ => self.to_cell(declared, stored),
        }
    }

    /// Checks the value against a singular field, or against an element of a list.
    pub(super) fn to_cell(self, declared: FieldRef<'_>, stored: &TableField) -> Result<ValueCell, String> {
        match (self, declared.kind) {
            (Self::String(text), Kind::String) => Ok(ValueCell::Blob(Blob::from_text(text))),
            (Self::Bytes(bytes), Kind::Bytes) => Ok(ValueCell::Blob(Blob::from_slice(bytes))),
            (Self::Bytes(bytes), Kind::String) => match str::from_utf8(bytes) {
                Err(error) if declared.verifies_utf8 => Err(format!("the string must be UTF-8: {error}")),
                _ => Ok(ValueCell::Blob(Blob::from_slice(bytes).into_text())),
            },
            (Self::Message(message), Kind::Message) => match stored.child() {
                Some(table) if table != message.handle().table() => Err(other_type(table.name(), message)),
                _ => Ok(ValueCell::Message(message.handle().clone())),
            },
            _ => {
                let bits = self.bits().filter(|_| self.variant_name() == variant_for(declared.kind));
                let bits = bits.ok_or_else(|| self.mismatch(variant_for(declared.kind)))?;
                match declared.enum_type() {
                    Some(ty) if !stored.admits(bits) => {
                        Err(format!("the closed enum {} has no value {}", ty.full_name, bits as i32))
                    }
                    _ => Ok(ValueCell::Bits(bits)),
                }
            }
        }
    }

    fn mismatch(self, expected: &str) -> String {
        format!("expected {expected}, found {}", self.variant_name())
    }

    fn variant_name(self) -> &'static str {
        variant_for(match self {
            Self::Bool(_) => Kind::Bool,
            Self::I32(_) => Kind::Int32,
            Self::I64(_) => Kind::Int64,
            Self::U32(_) => Kind::Uint32,
            Self::U64(_) => Kind::Uint64,
            Self::F32(_) => Kind::Float,
            Self::F64(_) => Kind::Double,
            Self::Enum(_) => Kind::Enum,
            Self::String(_) => Kind::String,
            Self::Bytes(_) => Kind::Bytes,
            Self::Message(_) => Kind::Message,
            Self::List(_) => return "Value::List",
            Self::Map(_) => return "Value::Map",
        })
    }
}

fn variant_for(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "Value::Bool",
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => "Value::I32",
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => "Value::I64",
        Kind::Uint32 | Kind::Fixed32 => "Value::U32",
        Kind::Uint64 | Kind::Fixed64 => "Value::U64",
        Kind::Float => "Value::F32",
        Kind::Double => "Value::F64",
        Kind::Enum => "Value::Enum",
        Kind::String => "Value::String",
        Kind::Bytes => "Value::Bytes",
        Kind::Message => "Value::Message",
    }
}

/// Says why `found` is not a message of the type called `expected`.
pub(super) fn other_type(expected: &str, found: &DynamicMessage) -> String {
    match found.handle().table().name() {
        name if name == expected => format!("the {name} is from another pool; parse its bytes with this pool's type"),
        name => format!("expected a {expected}, found a {name}"),
    }
}

/// The key and value fields of a map.
pub(super) struct EntryFields<'a> {
    declared: (FieldRef<'a>, FieldRef<'a>),
    pub stored: &'a [TableField; 2],
}

impl<'a> EntryFields<'a> {
    pub fn of(declared: FieldRef<'a>, stored: &'a TableField) -> Result<Self, String> {
        let (declared, stored) = declared.map_entry().zip(stored.map_fields()).ok_or("the field is not a map")?;
        Ok(Self { declared, stored })
    }

    pub fn key_cell(&self, key: Value<'_>) -> Result<ValueCell, String> {
        key.to_cell(self.declared.0, &self.stored[0]).map_err(|why| format!("key: {why}"))
    }

    pub fn value_cell(&self, value: Value<'_>) -> Result<ValueCell, String> {
        value.to_cell(self.declared.1, &self.stored[1]).map_err(|why| format!("value: {why}"))
    }
}
