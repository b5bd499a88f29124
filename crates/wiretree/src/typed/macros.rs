//! The macros that define generated messages.
//!
//! A wrapper has no attribute but `doc` and `repr`, which a caller cannot shadow, so nothing can change its layout.
//! `derive` can be shadowed, which is why its impls are written out.
//!
//! Each method and constant here is compiled once for every message of a schema, so what can be is left to the traits.

/// What the macros expand to calls of.
pub mod support {
    use std::fmt;

    pub use super::super::{
        edit::{Checked, Plain},
        enumeration::{by_name, by_number},
    };
    use crate::{
        Builder, Message,
        engine::{Wrapper, handle_of, wrap_ref},
    };

    /// A builder as its message.
    #[inline(always)]
    pub fn as_message<B: Builder>(builder: &B) -> &B::Message {
        wrap_ref(handle_of(builder))
    }

    /// `Default` of a message.
    #[inline]
    pub fn default_message<M: Message>() -> M {
        M::default_instance().clone()
    }

    /// `Debug` of a message or builder.
    ///
    /// # Errors
    ///
    /// The formatter's.
    pub fn debug(message: &impl Wrapper, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        std::cfg_select! {
            feature = "text" => { crate::text::debug(crate::Reflect::as_dynamic(message), f) }
            _ => { write!(f, "{}({} bytes)", handle_of(message).table().name(), handle_of(message).serialized_size()) }
        }
    }
}

/// Defines a message, its builder and its writer.
#[doc(hidden)]
#[macro_export]
macro_rules! __message {
    (
        $(#[doc = $message_doc:literal])* $message:ident,
        $(#[doc = $builder_doc:literal])* $builder:ident,
        $(#[doc = $writer_doc:literal])* $writer:ident,
        $full_name:literal,
        $run:expr, $generated:expr, $build:ident $(, $required:literal required)?
    ) => {
        $crate::__message!(@wrapper $(#[doc = $message_doc])* $message of $message, $run);
        $crate::__message!(@wrapper $(#[doc = $builder_doc])* $builder of $message, $run);
        $crate::__message!(@$build $builder of $message);
        $crate::__serde!($message, $builder);

        impl $crate::Message for $message {
            type Builder = $builder;
            type Writer<'a> = $writer<'a>;
            type Building = $crate::__private::$build;
            const FULL_NAME: &'static ::core::primitive::str = $full_name;
            const GENERATED: &'static $crate::__private::GeneratedMessage = &$generated;
        }

        impl ::core::default::Default for $message {
            #[inline]
            fn default() -> Self {
                $crate::__private::default_message()
            }
        }

        impl ::core::default::Default for $builder {
            #[inline]
            fn default() -> Self {
                <$message as $crate::Message>::builder()
            }
        }

        impl ::core::cmp::PartialEq for $message {
            #[inline]
            fn eq(&self, other: &Self) -> ::core::primitive::bool {
                self.0 == other.0
            }
        }

        impl<__T: ::core::convert::AsRef<$message>> ::core::cmp::PartialEq<__T> for $builder {
            #[inline]
            fn eq(&self, other: &__T) -> ::core::primitive::bool {
                self.0 == <__T as ::core::convert::AsRef<$message>>::as_ref(other).0
            }
        }

        impl $crate::Builder for $builder {
            type Message = $message;
        }

        $(#[doc = $writer_doc])*
        #[repr(transparent)]
        pub struct $writer<'a>($crate::__private::Fields<'a>);

        // SAFETY: the struct is defined just above, as a transparent wrapper of its fields.
        unsafe impl<'a> $crate::__private::WrapsFields<'a> for $writer<'a> {}

        impl<'a> $crate::Writer<'a> for $writer<'a> {
            type Message = $message;
            $(const REQUIRED: ::core::primitive::u32 = $required;)?
        }

        impl ::core::ops::Deref for $builder {
            type Target = $message;

            #[inline]
            fn deref(&self) -> &$message {
                $crate::__private::as_message(self)
            }
        }
    };
    (@wrapper $(#[doc = $doc:literal])* $name:ident of $message:ident, $run:expr) => {
        $(#[doc = $doc])*
        #[repr(transparent)]
        pub struct $name($crate::__private::Handle);

        // SAFETY: the struct is defined just above, as a transparent wrapper of a handle.
        unsafe impl $crate::__private::Wrapper for $name {
            const RUN: ::core::option::Option<&'static $crate::__private::Run> = ::core::option::Option::Some(&$run);
        }

        impl ::core::clone::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                Self(::core::clone::Clone::clone(&self.0))
            }
        }

        impl ::core::cmp::Eq for $name {}

        impl ::core::hash::Hash for $name {
            #[inline]
            fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                ::core::hash::Hash::hash(&self.0, state)
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::debug(self, f)
            }
        }

        impl ::core::convert::AsRef<$message> for $name {
            #[inline]
            fn as_ref(&self) -> &$message {
                self
            }
        }
    };
    (@Plain $builder:ident of $message:ident) => {
        impl $builder {
            /// The message as it now stands. The builder stays usable.
            #[inline]
            #[must_use]
            pub fn build(&self) -> $message {
                $crate::Builder::build_partial(self)
            }
        }
    };
    (@Checked $builder:ident of $message:ident) => {
        impl $builder {
            #[doc = "The message as it now stands. The builder stays usable.\n\n# Errors\n\nIf required fields are missing."]
            #[inline]
            pub fn build(&self) -> ::core::result::Result<$message, $crate::MissingFields> {
                $crate::Builder::try_build(self)
            }
        }
    };
}

/// Implements serde's traits for a message. The feature that decides is this crate's, not the caller's.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde {
    (@serialize $($name:ident)*) => {$(
        // The odd parameter names cannot hide a message's.
        impl $crate::__private::serde::Serialize for $name {
            #[inline]
            fn serialize<__S: $crate::__private::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::__private::serialize(self, serializer)
            }
        }
    )*};
    ($message:ident, $builder:ident) => {
        $crate::__serde!(@serialize $message $builder);

        impl<'de> $crate::__private::serde::Deserialize<'de> for $message {
            #[inline]
            fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::__private::deserialize(deserializer)
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde {
    ($message:ident, $builder:ident) => {};
}
