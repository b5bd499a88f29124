//! A program's own types, through `ToProto` and `FromProto`.

mod attributes;
mod field_types;
mod misfits;
mod refusals;
mod schemas;
mod times;

use std::fmt::Debug;

use wiretree::{ProtoErrorKind, prelude::*};

/// Checks both directions against a message that a builder made.
#[track_caller]
fn assert_pairs<T, M: Message>(value: &T, message: impl AsRef<M>)
where
    T: ToProto<Message = M> + FromProto<Message = M> + Debug + PartialEq,
{
    let message = message.as_ref();
    assert_eq!(crate::hex(value.to_proto_vec()), crate::hex(message.to_canonical_vec()));
    assert_eq!(&value.to_proto(), message);
    assert_eq!(&T::from_proto(message).unwrap(), value);
    assert_eq!(&T::from_proto_bytes(message.to_vec()).unwrap(), value);
}

/// The error of reading a message, which is the same whether that was built or parsed.
#[track_caller]
fn read_error<T: FromProto + Debug>(message: impl AsRef<T::Message>) -> (ProtoErrorKind, String) {
    let built = T::from_proto(message.as_ref()).unwrap_err();
    assert_eq!(T::from_proto_bytes(message.as_ref().to_vec()).unwrap_err().to_string(), built.to_string());
    (built.kind(), built.to_string())
}

/// The error of writing a value, which leaves the buffer as it was.
#[track_caller]
fn write_error(value: &impl ToProto) -> (ProtoErrorKind, String) {
    let mut out = b"kept".to_vec();
    let error = value.write_proto(&mut out).unwrap_err();
    assert_eq!(out, b"kept");
    (error.kind(), error.to_string())
}

/// A struct for some fields of a message.
macro_rules! some_of {
    ($message:ty => $name:ident { $($fields:tt)* }) => {
        #[derive(wiretree::ToProto, wiretree::FromProto, Debug, PartialEq)]
        #[proto(message = $message, partial)]
        struct $name { $($fields)* }
    };
}
use some_of;
