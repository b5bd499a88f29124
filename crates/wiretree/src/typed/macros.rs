//! The macros that define generated types.
//!
//! A wrapper has no attribute but `doc` and `repr`, which a caller cannot shadow, so nothing can change its layout.
//! `derive` can be shadowed, which is why its impls are written out.

/// What the macros expand to calls of.
pub mod support {
    use std::fmt;

    use crate::{
        Builder, ParseEnumError,
        engine::{Wrapper, handle_of, wrap_ref},
    };

    /// A builder as its message.
    #[inline(always)]
    pub fn as_message<B: Builder>(builder: &B) -> &B::Message {
        wrap_ref(handle_of(builder))
    }

    /// `FromStr` of an enum.
    pub fn by_name<E: Copy>(
        enum_name: &'static str,
        values: &[E],
        name_of: fn(E) -> &'static str,
        name: &str,
    ) -> Result<E, ParseEnumError> {
        values.iter().copied().find(|value| name_of(*value) == name).ok_or_else(|| ParseEnumError::new(enum_name, name))
    }

    /// `Debug` of a message or builder.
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
        $run:expr, $generated:expr, $build:ident, $required:literal required $(,)?
    ) => {
        $crate::__message!(@wrapper $(#[doc = $message_doc])* $message of $message, $run);
        $crate::__message!(@wrapper $(#[doc = $builder_doc])* $builder of $message, $run);
        $crate::__message!(@$build $builder of $message);
        $crate::__serde!($message);

        impl $crate::Message for $message {
            type Builder = $builder;
            type Writer<'a> = $writer<'a>;
            const GENERATED: &'static $crate::__private::GeneratedMessage = &$generated;
        }

        impl ::core::default::Default for $message {
            #[inline]
            fn default() -> Self {
                ::core::clone::Clone::clone(<Self as $crate::Message>::default_instance())
            }
        }

        impl ::core::default::Default for $builder {
            #[inline]
            fn default() -> Self {
                <$message as $crate::Message>::builder()
            }
        }

        impl $crate::Builder for $builder {
            type Message = $message;
        }

        $(#[doc = $writer_doc])*
        pub struct $writer<'a>($crate::__private::Fields<'a>);

        impl<'a> $crate::Writer<'a> for $writer<'a> {
            type Message = $message;
            const REQUIRED: ::core::primitive::u32 = $required;

            #[inline]
            fn from_fields(fields: $crate::__private::Fields<'a>) -> Self {
                Self(fields)
            }

            #[inline]
            fn as_fields(&mut self) -> &mut $crate::__private::Fields<'a> {
                &mut self.0
            }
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

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> ::core::primitive::bool {
                self.0 == other.0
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
    (@plain $builder:ident of $message:ident) => {
        impl $builder {
            /// The message as it now stands. The builder stays usable.
            #[inline]
            pub fn build(&self) -> $message {
                $crate::Builder::build_partial(self)
            }
        }
    };
    (@checked $builder:ident of $message:ident) => {
        impl $builder {
            /// The message as it now stands, or the required fields that are missing. The builder stays usable.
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
    ($message:ident) => {
        // The odd parameter names cannot hide a message's.
        impl $crate::__private::serde::Serialize for $message {
            #[inline]
            fn serialize<__S: $crate::__private::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::__private::serialize(self, serializer)
            }
        }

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
    ($message:ident) => {};
}

/// Defines an enum. Its first value is the default.
#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    ($(#[doc = $doc:literal])* closed $name:ident $($rest:tt)*) => {
        $crate::__enumeration!(@[] $(#[doc = $doc])* $name $($rest)*);
    };
    ($(#[doc = $doc:literal])* open $name:ident $($rest:tt)*) => {
        $crate::__enumeration!(@[Unrecognized] $(#[doc = $doc])* $name $($rest)*);
    };
    (
        @[$($unrecognized:ident)?] $(#[doc = $doc:literal])* $name:ident {
            $($(#[$meta:meta])* $variant:ident = $number:literal => $spelling:literal,)+
        } $(aliases { $($alias:literal => $target:ident,)* })?
    ) => {
        $(#[doc = $doc])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meta])* $variant,)+
            $(
                /// A number that the schema did not have when this code was generated.
                $unrecognized(::core::primitive::i32),
            )?
        }

        #[allow(deprecated)]
        impl $name {
            /// Every value in the schema's order, without aliases.
            pub const VALUES: &'static [Self] = &[$(Self::$variant),+];

            /// The value's number.
            #[inline]
            pub const fn number(self) -> ::core::primitive::i32 {
                match self {
                    $(Self::$variant => $number,)+
                    $(Self::$unrecognized(number) => number,)?
                }
            }

            /// The value that the schema gives this number.
            #[inline]
            pub const fn from_number(number: ::core::primitive::i32) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(match number {
                    $($number => Self::$variant,)+
                    _ => return ::core::option::Option::None,
                })
            }

            /// The value's name, as the schema spells it.
            #[inline]
            pub const fn name(self) -> &'static ::core::primitive::str {
                match self {
                    $(Self::$variant => $spelling,)+
                    $(Self::$unrecognized(_) => "UNRECOGNIZED",)?
                }
            }
        }

        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                Self::VALUES[0]
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        #[allow(deprecated)]
        impl ::core::str::FromStr for $name {
            type Err = $crate::ParseEnumError;

            #[inline]
            fn from_str(name: &::core::primitive::str) -> ::core::result::Result<Self, $crate::ParseEnumError> {
                $($(if name == $alias {
                    return ::core::result::Result::Ok(Self::$target);
                })*)?
                $crate::__private::by_name(::core::stringify!($name), Self::VALUES, Self::name, name)
            }
        }

        impl $crate::Element for $name {
            type Item<'a> = Self;
            type Fallback = Self;
            const SHAPE: $crate::__private::Shape = $crate::__private::Shape::Bits;
            const LIST_SHAPE: $crate::__private::Shape = $crate::__private::Shape::Words32;

            #[inline]
            fn from_view(view: $crate::__private::View<'_>) -> ::core::option::Option<Self> {
                let number = view.bits()? as ::core::primitive::i32;
                Self::from_number(number)$(.or(::core::option::Option::Some(Self::$unrecognized(number))))?
            }

            #[inline]
            fn from_fallback<'a>(fallback: Self) -> <Self as $crate::Element>::Item<'a> {
                fallback
            }
        }

        impl $crate::IntoElement<$name> for $name {
            #[inline]
            fn into_cell(self) -> $crate::__private::ValueCell {
                $crate::__private::ValueCell::Bits(self.number() as ::core::primitive::u32 as ::core::primitive::u64)
            }
        }
    };
}
