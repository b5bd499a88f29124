//! Messages and enums as serde values. Messages go through JSON text both ways, so the mapping is written only once.

mod adapters;
mod enums;
mod query;
mod transcode;

use serde_core::de::{self, Deserializer};
use serde_core::ser::{self, Serialize, Serializer};

pub use self::adapters::{Adapted, HexBytes, Lenient, Otlp, QueryString};
pub use self::enums::{deserialize_enum, serialize_enum};
use super::Options;
use crate::Message;
use crate::reflect::{DynamicMessage, Reflect};

/// The body of `Serialize` for every message.
///
/// # Errors
///
/// As [`serialize_with`].
pub fn serialize<S: Serializer>(message: &impl Reflect, serializer: S) -> Result<S::Ok, S::Error> {
    serialize_with(message, serializer, &Options::new())
}

/// The body of `Deserialize` for every generated message.
///
/// # Errors
///
/// As [`deserialize_with`].
pub fn deserialize<'de, M: Message, D: Deserializer<'de>>(deserializer: D) -> Result<M, D::Error> {
    deserialize_with(deserializer, &Options::new())
}

/// Gives a message to serde as ProtoJSON with these options. This is the body of a `#[serde(serialize_with)]` function.
///
/// # Errors
///
/// The serializer's, those of [`to_string`](super::to_string), or if the message nests over 100 deep.
pub fn serialize_with<S: Serializer>(
    message: &impl Reflect,
    serializer: S,
    options: &Options,
) -> Result<S::Ok, S::Error> {
    transcode::replay(&super::to_string_with(message, options).map_err(ser::Error::custom)?, serializer)
}

/// Takes a message from serde as ProtoJSON with these options. This is the body of a `#[serde(deserialize_with)]`
/// function.
///
/// # Errors
///
/// The deserializer's, those of [`parse`](super::parse), or if the input nests over 100 deep.
pub fn deserialize_with<'de, M: Message, D: Deserializer<'de>>(
    deserializer: D,
    options: &Options,
) -> Result<M, D::Error> {
    parse_recording(&transcode::record(deserializer, options)?, options)
}

/// Reads JSON that was made here, so a position in it would mean nothing to the caller.
fn parse_recording<M: Message, E: de::Error>(json: &[u8], options: &Options) -> Result<M, E> {
    super::parse_with(json, options).map_err(|error| match error.path() {
        "" => E::custom(error.message()),
        path => E::custom(format_args!("{path}: {}", error.message())),
    })
}

impl Serialize for DynamicMessage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self, serializer)
    }
}
