//! A program's own structs and enums as messages.
//!
//! The derive macros cannot see a schema, so they leave all that depends on it to the compiler:
//!
//! 1. Generated code gives each message and enum an [outline](outline): a constant that lists its fields or values, and
//!    for each field a type that stands for its [kind](kind).
//! 2. Derived code [pairs](pairing) each Rust field with an entry of the outline, in a constant. A mistake is that
//!    constant's panic, which the compiler reports at the field.
//! 3. The Rust type and the kind choose an impl of [`Encode`] and [`Decode`], out of [`types`] or from another derive.
//!    The first calls the writer with constant tags, and the second reads a parsed message as its getters do.

#[doc(hidden)]
mod decode;
#[doc(hidden)]
mod encode;
mod error;
#[doc(hidden)]
mod fit;
pub mod kind;
mod outline;
#[doc(hidden)]
mod pairing;
#[doc(hidden)]
mod refusal;
#[doc(hidden)]
mod types;

use std::borrow::Borrow;

pub use self::error::{ProtoError, ProtoErrorKind};
use self::{decode::Decode, encode::Encode};
use crate::{
    IntoBytes, Message, ParseOptions, Writer,
    engine::{Handle, wrap},
};

/// What derived code is made of.
pub mod support {
    pub use super::{
        decode::{Decode, Source, from_message},
        encode::{Encode, WritePart, skipped_variant, write},
        fit::{Fit, Keeps, Misfit, Probe},
        kind,
        outline::{Entry, FieldAt, KindAt, Outline, Outlined, PresenceAt},
        pairing::{Rules, in_schema_order},
        refusal::Refusal,
    };
    pub use crate::writer::{Out, Slot};

    /// What writing and reading give.
    pub type Result<T> = std::result::Result<T, super::ProtoError>;
}

/// A struct that can be written as a message. Derive it, and name the message in `#[proto(message = ..)]`.
///
/// ```
/// use wiretree::{FromProto, ToProto, well_known};
///
/// #[derive(ToProto, FromProto, Debug, PartialEq)]
/// #[proto(message = well_known::Field, partial)]
/// struct Column {
///     name: String,
///     #[proto(rename = "number")]
///     position: u16,
/// }
///
/// let column = Column { name: "total".into(), position: 3 };
/// assert_eq!(column.to_proto().number(), 3);
/// assert_eq!(Column::from_proto_bytes(column.to_proto_vec())?, column);
/// # Ok::<(), wiretree::ProtoError>(())
/// ```
///
/// Fields are written by number. A Rust type is accepted only if its field can hold all its values, so that writing
/// cannot fail, with these exceptions:
///
/// - a time outside the years 1 to 9999, or a duration of more than 10,000 years;
/// - an `i32` that a closed enum does not have, and a variant with `#[proto(skip)]`;
/// - a generated message that lacks required fields;
/// - an error from a `with` module.
#[diagnostic::on_unimplemented(note = "derive it on a struct with `#[proto(message = ..)]`")]
pub trait ToProto: Encode<kind::Message<Self::Message>> {
    /// The generated type that it is written as.
    type Message: Message;

    /// Appends the encoding to `out`. No message is built, and nothing is allocated but room in the buffer.
    ///
    /// # Errors
    ///
    /// If a value is one of the [exceptions](ToProto). `out` then holds what it held before.
    #[inline]
    fn write_proto(&self, out: &mut Vec<u8>) -> Result<(), ProtoError> {
        <Self::Message as Message>::try_write(out, |writer| self.encode(writer.as_fields().whole()))
    }

    /// The encoding.
    ///
    /// # Panics
    ///
    /// Where [`write_proto`](Self::write_proto) gives an error.
    #[track_caller]
    fn to_proto_vec(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(FIRST_CAPACITY);
        self.write_proto(&mut out).expect(UNWRITABLE);
        out
    }

    /// The generated message.
    ///
    /// # Panics
    ///
    /// Where [`try_to_proto`](Self::try_to_proto) gives an error.
    #[track_caller]
    fn to_proto(&self) -> Self::Message {
        self.try_to_proto().expect(UNWRITABLE)
    }

    /// The generated message, parsed from the encoding.
    ///
    /// # Errors
    ///
    /// If a value is one of the [exceptions](ToProto).
    fn try_to_proto(&self) -> Result<Self::Message, ProtoError> {
        let mut out = Vec::with_capacity(FIRST_CAPACITY);
        self.write_proto(&mut out)?;
        Ok(wrap(Handle::parse(<Self::Message as Message>::table(), out.into(), &ParseOptions::trusting(None))?))
    }
}

/// Spares a small message the first four doublings of its buffer.
const FIRST_CAPACITY: usize = 128;

const UNWRITABLE: &str = "a value does not fit its field";

/// A struct that can be read from a message. Derive it, as in the example of [`ToProto`].
///
/// A struct with a lifetime borrows from the message. In place of this trait it gets a `from_proto` of its own.
#[diagnostic::on_unimplemented(note = "derive it on a struct with `#[proto(message = ..)]` and no lifetime")]
pub trait FromProto: for<'a> Decode<'a, kind::Message<Self::Message>> {
    /// The generated type that it is read from.
    type Message: Message;

    /// Converts a message.
    ///
    /// # Errors
    ///
    /// If a value does not fit its Rust type. The error has the path of the field.
    #[inline]
    fn from_proto(message: &Self::Message) -> Result<Self, ProtoError> {
        decode::from_message(message)
    }

    /// Parses `input` and converts the message. For other limits, parse it yourself.
    ///
    /// # Errors
    ///
    /// If the input does not [parse](Message::parse), or a value does not fit its Rust type.
    #[inline]
    fn from_proto_bytes(input: impl IntoBytes) -> Result<Self, ProtoError> {
        Self::from_proto(&<Self::Message as Message>::parse(input)?)
    }
}

/// Makes a type of your own a field type, by way of one that is a field type already.
///
/// It then fits every field that its [`Repr`](Self::Repr) fits, also inside an `Option`, a list or a map.
///
/// ```
/// use std::{borrow::Borrow, net::IpAddr};
/// use wiretree::{FromProto, ProtoError, ProtoValue, well_known::FieldMask};
///
/// #[derive(Debug)]
/// struct Peer(IpAddr);
///
/// impl ProtoValue for Peer {
///     type Repr = String;
///
///     fn to_repr(&self) -> impl Borrow<String> {
///         self.0.to_string()
///     }
///
///     fn from_repr(text: String) -> Result<Self, ProtoError> {
///         text.parse().map(Peer).map_err(ProtoError::new)
///     }
/// }
///
/// #[derive(FromProto, Debug)]
/// #[proto(message = FieldMask)]
/// struct Peers {
///     paths: Vec<Peer>,
/// }
///
/// let error = Peers::from_proto_bytes(b"\x0a\x03::1\x0a\x04home").unwrap_err();
/// assert_eq!(error.to_string(), "in paths[1]: invalid IP address syntax");
/// ```
pub trait ProtoValue: Sized {
    /// The type that stands for this one: a number, a `String`, a derived struct or any other field type.
    type Repr;

    /// What is written for the value. It may be made here, or lent.
    fn to_repr(&self) -> impl Borrow<Self::Repr>;

    /// The value for what was read.
    ///
    /// # Errors
    ///
    /// [`ProtoError::new`] with the reason for which there is none. The caller adds the path of the field.
    fn from_repr(repr: Self::Repr) -> Result<Self, ProtoError>;
}
