//! Encoding straight from the caller's values, with no message in between.
//!
//! A generated writer wraps [`Fields`], the state of one message under way, and each of its methods is one call on
//! that. All the messages of one `write` share an [`Encoder`](encoder::Encoder), which holds the caller's buffer.

mod cast;
mod encoder;
mod extension;
mod fields;
mod scalar;
#[cfg(feature = "derive")]
mod slot;

pub use cast::WrapsFields;
pub(crate) use encoder::write;
pub use fields::{Fields, Framing};
pub use scalar::{Fixed, Zigzag};
#[cfg(feature = "derive")]
pub use slot::{Out, Slot};
#[cfg(feature = "derive")]
pub(crate) use {scalar::Packable, slot::Form};

use crate::{Element, Extension, IntoElement, Message, Repeated, UnknownFields, engine::handle_of};

/// A generated writer, which [`Message::write`] lends to its closure.
///
/// Each call appends a field to the output at once, so nothing can be read back or cleared. Fields may come in any
/// order. The bytes are canonical if they come by number, map keys ascend and unknown fields are last.
///
/// As on a builder, a singular field or oneof that is set again has only its last value, and so has a map's key.
///
/// ```
/// use wiretree::{copy_of, prelude::*, well_known::{Field, Type}};
///
/// let id = Field::builder().set_number(1).set_name("id").build();
///
/// let mut out = Vec::new();
/// Type::write(&mut out, |order| {
///     order.set_name("shop.Order").add_fields(copy_of(&id));
///     for (name, number) in [("lines", 2), ("note", 3)] {
///         order.add_fields(|field| {
///             field.set_number(number).set_name(name);
///         });
///     }
/// })?;
/// assert_eq!(Type::parse(out)?.fields()[2].name(), "note");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Writer<'a>: WrapsFields<'a> {
    /// The type that this one writes.
    type Message: Message;

    /// How many required fields the type has. They have the first marks.
    #[doc(hidden)]
    const REQUIRED: u32 = 0;

    #[doc(hidden)]
    #[inline(always)]
    fn from_fields(fields: Fields<'a>) -> Self {
        cast::wrap(fields)
    }

    #[doc(hidden)]
    #[inline(always)]
    fn as_fields(&mut self) -> &mut Fields<'a> {
        cast::fields_of(self)
    }

    /// Appends all fields of a message, as its [`to_vec`](Message::to_vec) gives them. They merge with the fields
    /// written so far as in [`merge_from_bytes`](crate::Builder::merge_from_bytes), and later calls override them.
    fn merge_from(&mut self, message: impl AsRef<Self::Message>) -> &mut Self {
        self.as_fields().merge_from(handle_of(message.as_ref()), Self::REQUIRED);
        self
    }

    /// Appends unknown fields.
    fn merge_unknown_fields(&mut self, fields: &UnknownFields) -> &mut Self {
        self.as_fields().sink().copy(fields.as_bytes());
        self
    }

    /// Sets a singular extension.
    fn set_extension<T>(&mut self, extension: &Extension<Self::Message, T>, value: impl IntoElement<T>) -> &mut Self
    where
        T: Element + ?Sized,
    {
        self.as_fields().extension(extension.field(), value);
        self
    }

    /// Appends to a repeated extension.
    fn add_extension<T>(
        &mut self,
        extension: &Extension<Self::Message, Repeated<T>>,
        value: impl IntoElement<T>,
    ) -> &mut Self
    where
        T: Element + ?Sized,
    {
        self.as_fields().extension(extension.field(), value);
        self
    }

    /// Sets a message extension to what `write` writes.
    fn set_extension_with<M: Message>(
        &mut self,
        extension: &Extension<Self::Message, M>,
        write: impl FnOnce(&mut M::Writer<'_>),
    ) -> &mut Self {
        self.as_fields().message_extension(extension.field(), |fields| fields.run::<M, _>(write));
        self
    }

    /// Appends what `write` writes to a repeated message extension.
    fn add_extension_with<M: Message>(
        &mut self,
        extension: &Extension<Self::Message, Repeated<M>>,
        write: impl FnOnce(&mut M::Writer<'_>),
    ) -> &mut Self {
        self.as_fields().message_extension(extension.field(), |fields| fields.run::<M, _>(write));
        self
    }
}

/// Stands for a [`Writer`]'s closure, and writes a message that exists already: `order.add_lines(copy_of(&line))`.
pub fn copy_of<M: Message>(message: &M) -> impl FnOnce(&mut M::Writer<'_>) {
    move |writer| _ = writer.merge_from(message)
}
