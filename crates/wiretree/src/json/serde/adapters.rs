//! Wrappers that change how serde reads and writes a message, for frameworks that take nothing but a type.

use std::ops::{Deref, DerefMut};

use serde_core::de::{Deserialize, Deserializer};
use serde_core::ser::{Serialize, Serializer};

use super::{deserialize_with, query, serialize_with};
use crate::{Message, json::Options};

/// A generated message, or one inside any number of [`Lenient`], [`HexBytes`] and [`Otlp`].
pub trait Adapted: Sized {
    /// The message inside.
    type Message: Message;

    #[doc(hidden)]
    fn options() -> Options;

    #[doc(hidden)]
    fn from_message(message: Self::Message) -> Self;

    #[doc(hidden)]
    fn as_message(adapted: &Self) -> &Self::Message;
}

impl<M: Message> Adapted for M {
    type Message = M;

    fn options() -> Options {
        Options::new()
    }

    fn from_message(message: M) -> M {
        message
    }

    fn as_message(message: &M) -> &M {
        message
    }
}

macro_rules! wrapper {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name<T>(pub T);

        impl<T> Deref for $name<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }
    };
}

macro_rules! adapter {
    ($(#[$doc:meta])* $name:ident: |$inner:ident| $options:expr) => {
        wrapper!($(#[$doc])* $name);

        impl<T: Adapted> Adapted for $name<T> {
            type Message = T::Message;

            fn options() -> Options {
                let $inner = T::options();
                $options
            }

            fn from_message(message: T::Message) -> Self {
                Self(T::from_message(message))
            }

            fn as_message(adapted: &Self) -> &T::Message {
                T::as_message(&adapted.0)
            }
        }

        impl<T: Adapted> Serialize for $name<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize_with(Self::as_message(self), serializer, &Self::options())
            }
        }

        impl<'de, T: Adapted> Deserialize<'de> for $name<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserialize_with(deserializer, &Self::options()).map(Self::from_message)
            }
        }
    };
}

adapter! {
    /// Skips the keys and enum names that the schema lacks, so that a client may be newer than its server.
    ///
    /// ```
    /// use wiretree::{json::Lenient, well_known::Api};
    ///
    /// let Lenient(api): Lenient<Api> = serde_json::from_str(r#"{"name": "shop", "colour": "red"}"#)?;
    /// assert_eq!(api.name(), "shop");
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    Lenient: |options| options.ignore_unknown_fields(true)
}

adapter! {
    /// Reads and writes all bytes as [hex](Options::hex_bytes).
    HexBytes: |options| options.hex_bytes(true)
}

adapter! {
    /// Reads and writes [OpenTelemetry's JSON](Options::otlp).
    Otlp: |options| options.with_otlp_rules()
}

wrapper! {
    /// Reads a message from the parameters of a query string or a form, whose values are all text.
    ///
    /// A list takes its name several times, `tag=a&tag=b`. A field of a message follows a dot, `page.size=10`, and the key
    /// of a map is in brackets or after a dot, `labels[env]=test`. A bool is `true`, `false`, `1` or `0`, and all else is
    /// what ProtoJSON has between quotes. `QueryString<Lenient<M>>` skips parameters that name no field.
    QueryString
}

impl<'de, T: Adapted> Deserialize<'de> for QueryString<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        query::deserialize(deserializer, &T::options()).map(|message| Self(T::from_message(message)))
    }
}
