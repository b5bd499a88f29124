//! Reading a field as a Rust value.

use bytes::Bytes;

use super::{
    ProtoError, ProtoErrorKind,
    kind::{self, Always, Kind, Single},
    outline::{FieldAt, KindAt, PresenceAt, Role},
};
use crate::{
    MapKey, Message, UnknownFields,
    engine::{FieldKey, Handle, Label, Style, TableField, View, handle_of},
    stack::Depth,
    wire::{Reader, Value},
};

/// A type that can be read from a field of kind `K` and presence `P`, in a message that is borrowed for `'a`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from this field of the schema",
    label = "the field has another type"
)]
pub trait Decode<'a, K: Kind, P = Always>: Sized {
    /// Converts the value of a field of `source`.
    fn decode(raw: K::Raw<'a>, source: Source<'a>) -> Result<Self, ProtoError>;

    /// The value for a field that is not set, and reads as `default`.
    #[inline(always)]
    fn absent(default: Option<K::Raw<'a>>, source: Source<'a>) -> Result<Self, ProtoError> {
        Self::decode(default.ok_or_else(ProtoError::absent)?, source)
    }

    /// Converts the elements of a list. Numbers do it faster than one by one.
    #[inline]
    fn decode_all(list: View<'a>, source: Source<'a>) -> Result<Vec<Self>, ProtoError>
    where
        K: Single,
    {
        let items = K::items(list);
        let mut values = Vec::with_capacity(items.len());
        for raw in items {
            match Self::decode(raw, source) {
                Ok(value) => values.push(value),
                Err(error) => return Err(error.at_index(values.len())),
            }
        }
        Ok(values)
    }
}

/// Converts an outermost message.
#[inline]
pub fn from_message<'a, M: Message, T: Decode<'a, kind::Message<M>>>(message: &'a M) -> Result<T, ProtoError> {
    T::decode(message, Source { message: handle_of(message), depth: Depth::ROOT })
}

/// The message whose fields are being read.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    message: &'a Handle,
    depth: Depth,
}

impl<'a> Source<'a> {
    /// Runs `read` on a child.
    #[inline(always)]
    pub fn enter<M: Message, R>(self, child: &'a M, read: impl FnOnce(Self) -> R) -> R {
        let message = handle_of(child);
        self.depth.descend_heavily(move |depth| read(Self { message, depth }))
    }

    /// Reads the field at position `AT` of the outline of `M`, which is the type of this message.
    #[inline]
    pub fn read<M: FieldAt<AT>, const AT: usize, T>(self) -> Result<T, ProtoError>
    where
        T: Decode<'a, KindAt<M, AT>, PresenceAt<M, AT>>,
    {
        let entry = const { M::OUTLINE.entries[AT] };
        let value = match self.get::<M, AT>()? {
            Some(raw) => T::decode(raw, self),
            None if matches!(entry.role, Role::Field(Label::Required)) => Err(ProtoError::absent()),
            None => T::absent(KindAt::<M, AT>::default(entry.default), self),
        };
        value.map_err(|error| entry.locate(error))
    }

    /// The same for an `Option` that is `None` so far. Moving a large `None` into its struct would copy all its bytes.
    #[inline]
    pub fn fill<M: FieldAt<AT>, const AT: usize, T>(self, place: &mut T) -> Result<(), ProtoError>
    where
        T: Decode<'a, KindAt<M, AT>, PresenceAt<M, AT>>,
    {
        if let Some(raw) = self.get::<M, AT>()? {
            *place = T::decode(raw, self).map_err(|error| const { M::OUTLINE.entries[AT] }.locate(error))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn get<M: FieldAt<AT>, const AT: usize>(self) -> Result<Option<<KindAt<M, AT> as Kind>::Raw<'a>>, ProtoError> {
        let entry = const { M::OUTLINE.entries[AT] };
        if entry.holds_closed_enum && self.message.may_have_unknown() {
            self.refuse_unknown_numbers(entry.role, entry.index)?;
        }
        // Most fields of most messages are absent, and this tells so in fewer instructions than a getter.
        let is_absent = !matches!(entry.role, Role::Oneof) && !self.message.has(entry.index);
        Ok(if is_absent { None } else { KindAt::<M, AT>::get(self.message, entry.index) })
    }

    /// Gives the result of a `with` module the path of the field at position `AT`.
    #[inline]
    pub fn converted<M: FieldAt<AT>, const AT: usize, T>(
        result: Result<T, impl std::fmt::Display>,
    ) -> Result<T, ProtoError> {
        result.map_err(|reason| ProtoError::new(reason).in_field(const { M::OUTLINE.entries[AT].name }))
    }

    /// A number that a closed enum lacks is among the unknown fields, and its field only looks absent or shorter.
    #[cold]
    fn refuse_unknown_numbers(self, role: Role, index: usize) -> Result<(), ProtoError> {
        let is_asked_for = |field: &&TableField| match role {
            Role::Oneof => field.label == Label::Oneof(index as u32),
            _ => field.index as usize == index,
        };
        for unknown in self.message.unknown_pieces().flat_map(|piece| Reader::new(piece).flatten()) {
            let field = self.message.table().field_by_number(unknown.number).filter(is_asked_for);
            if let Some((field, number)) = field.and_then(|field| Some((field, enum_number(field, unknown.value)?))) {
                let reason = format_args!("the enum has no value {}", number as i32);
                return Err(ProtoError::of(ProtoErrorKind::UnknownVariant, &reason).in_field(&field.name));
            }
        }
        Ok(())
    }

    /// The error for the member of a oneof at `index`, which the Rust enum `name` leaves out.
    #[cold]
    pub fn left_out(self, index: usize, name: &str) -> ProtoError {
        let reason = format_args!("{name} has no variant for this member");
        ProtoError::of(ProtoErrorKind::UnknownVariant, &reason).in_field(&self.message.table().fields()[index].name)
    }

    /// The unknown fields and the extensions: all that a struct has no way to name.
    pub fn unknown_fields(self) -> UnknownFields {
        let is_extension = |field: &TableField| field.name.starts_with('(');
        let fields = || self.message.fields().map(|(field, _)| field);
        if self.message.table().style() == Style::Plain || !fields().any(is_extension) {
            return self.message.unknown_fields();
        }
        let mut rest = self.message.clone();
        fields().filter(|field| !is_extension(field)).for_each(|field| rest.clear_key(field.key()));
        UnknownFields::of_whole_fields(rest.to_vec())
    }

    /// An owner of bytes that were read from this message, which shares the input unless they are small beside it.
    pub(super) fn share(self, bytes: &[u8]) -> Bytes {
        self.message.record().map_or_else(|| Bytes::copy_from_slice(bytes), |record| record.share(bytes))
    }

    /// A key of the map at `index`.
    #[cold]
    pub(super) fn map_key(self, index: usize, key: View<'_>) -> Option<MapKey> {
        self.message.table().field(FieldKey::Own(index)).map_fields().map(|[field, _]| field.kind.map_key(key))
    }
}

/// The number in an unknown value of a closed enum's field, or in an unknown entry of a map of closed enums.
fn enum_number(field: &TableField, value: Value<'_>) -> Option<u64> {
    match (value, field.map_fields()) {
        (Value::Varint(number), None) if field.is_closed_enum() => Some(number),
        (Value::LengthDelimited(entry), Some([_, field])) => {
            let values = Reader::new(entry).flatten().filter(|part| part.number == field.number);
            values.filter_map(|part| enum_number(field, part.value)).last()
        }
        _ => None,
    }
}
