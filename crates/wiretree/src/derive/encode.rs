//! Writing a Rust value as a field.

use super::{
    ProtoError, ProtoErrorKind,
    kind::Always,
    outline::{Entry, FieldAt, KindAt, PresenceAt, Role},
};
use crate::{
    engine::Label,
    writer::{Form, Out, Slot},
};

/// A type that can be written to a field of kind `K` and presence `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written to this field of the schema",
    label = "the field's type does not hold every `{Self}`"
)]
pub trait Encode<K, P = Always> {
    /// Writes the value.
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError>;

    /// Writes the elements of a list. Numbers do it faster than one by one.
    #[inline(always)]
    fn encode_all(items: &[Self], slot: Slot<'_>) -> Result<(), ProtoError>
    where
        Self: Sized,
    {
        slot.list(
            #[inline(always)]
            |mut slot| {
                for (index, item) in items.iter().enumerate() {
                    item.encode(slot.reborrow()).map_err(|error| error.at_index(index))?;
                }
                Ok(())
            },
        )
    }
}

/// Writes the `N`th field of a derived struct. Only the compiler knows the fields' numbers, and with this it can put
/// the calls in their order.
pub trait WritePart<const N: usize> {
    /// Writes the field.
    fn write_part(&self, out: Out<'_>) -> Result<(), ProtoError>;
}

/// Writes the field at position `AT` of the outline of `M`.
#[inline]
pub fn write<M: FieldAt<AT>, const AT: usize, T>(value: &T, out: Out<'_>) -> Result<(), ProtoError>
where
    T: Encode<KindAt<M, AT>, PresenceAt<M, AT>> + ?Sized,
{
    let entry = const { M::OUTLINE.entries[AT] };
    let slot = out.slot(entry.number.cast_unsigned(), const { M::OUTLINE.entries[AT].form() });
    value.encode(slot).map_err(|error| entry.locate(error))
}

/// The error for writing a variant that has `#[proto(skip)]`.
#[cold]
pub fn skipped_variant(variant: &str) -> ProtoError {
    ProtoError::of(ProtoErrorKind::UnknownVariant, &format_args!("{variant} is skipped, and cannot be written"))
}

impl Entry {
    const fn form(&self) -> Form {
        match self.role {
            Role::Field(Label::Implicit) => Form::UnlessZero,
            Role::Field(Label::Packed) => Form::Packed,
            _ if self.is_group => Form::Group,
            _ => Form::Tagged,
        }
    }

    /// Adds this field to the path of an error. A oneof is left out, since its member is in the path.
    #[inline(always)]
    pub(super) fn locate(self, error: ProtoError) -> ProtoError {
        match self.role {
            Role::Oneof if !error.field_path().is_root() => error,
            _ => error.in_field(self.name),
        }
    }
}
