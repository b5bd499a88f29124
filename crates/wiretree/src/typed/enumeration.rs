//! Generated enums: the macro that defines one, and what they all share.

use std::{error::Error, fmt, marker::PhantomData};

use super::Element;
use crate::engine::{Place, View};

/// An enum in a oneof, a list or a map of a builder, to edit in place. It is held as its number, which is why this is
/// not a plain reference.
pub struct EnumMut<'a, E>(&'a mut u32, PhantomData<&'a mut E>);

impl<'a, E> EnumMut<'a, E> {
    #[doc(hidden)]
    #[inline]
    pub fn new(place: Place<'a>) -> Self {
        Self(place.word32(), PhantomData)
    }
}

impl<E: Element<Item<'static> = E> + Default + Into<i32>> EnumMut<'_, E> {
    /// The value.
    #[inline]
    pub fn get(&self) -> E {
        from_number(self.0.cast_signed()).unwrap_or_default()
    }

    /// Replaces the value.
    #[inline]
    pub fn set(&mut self, value: E) {
        *self.0 = value.into().cast_unsigned();
    }
}

impl<E: Element<Item<'static> = E> + Default + Into<i32> + fmt::Debug> fmt::Debug for EnumMut<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// The value with this number. An open enum has one for any.
#[inline]
pub(crate) fn from_number<E: Element<Item<'static> = E>>(number: i32) -> Option<E> {
    E::from_view(View::Bits(number.cast_unsigned().into()))
}

/// `FromStr` of an enum.
///
/// # Errors
///
/// If none of `values` has that name.
pub fn by_name<E: Copy>(
    enum_name: &'static str,
    values: &[E],
    name_of: fn(E) -> &'static str,
    name: &str,
) -> Result<E, ParseEnumError> {
    values.iter().copied().find(|value| name_of(*value) == name).ok_or_else(|| ParseEnumError::new(enum_name, name))
}

/// `TryFrom<i32>` of an enum, whose `from_number` gave `value`.
///
/// # Errors
///
/// If it gave none.
pub fn by_number<E>(enum_name: &'static str, value: Option<E>, number: i32) -> Result<E, ParseEnumError> {
    value.ok_or_else(|| ParseEnumError { found: number.to_string().into(), enum_name })
}

/// A name or number that is not one of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseEnumError {
    /// As it is shown: a name has quotes.
    found: Box<str>,
    enum_name: &'static str,
}

impl ParseEnumError {
    /// The error for `name`, which the enum called `enum_name` does not have.
    pub fn new(enum_name: &'static str, name: &str) -> Self {
        Self { found: format!("{name:?}").into(), enum_name }
    }
}

impl fmt::Display for ParseEnumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is not a value of {}", self.found, self.enum_name)
    }
}

impl Error for ParseEnumError {}

/// Defines an enum. Its first value is the default.
#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    // With these discriminants `as i32` gives the number, and not the position.
    (
        $(#[$attribute:meta])* closed $name:ident {
            $($(#[$meta:meta])* $variant:ident = $number:literal => $spelling:literal,)+
        } $($aliases:tt)*
    ) => {
        $(#[$attribute])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::hash::Hash)]
        pub enum $name {
            $($(#[$meta])* $variant = $number,)+
        }

        $crate::__enumeration!(@[] $name { $($variant = $number => $spelling,)+ } $($aliases)*);
    };
    (
        $(#[$attribute:meta])* open $name:ident {
            $($(#[$meta:meta])* $variant:ident = $number:literal => $spelling:literal,)+
        } $($aliases:tt)*
    ) => {
        $(#[$attribute])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::hash::Hash)]
        pub enum $name {
            $($(#[$meta])* $variant,)+
            /// A number that the schema did not have when this code was generated.
            Unrecognized(::core::primitive::i32),
        }

        $crate::__enumeration!(@[Unrecognized] $name { $($variant = $number => $spelling,)+ } $($aliases)*);
    };
    (
        @[$($unrecognized:ident)?] $name:ident { $($variant:ident = $number:literal => $spelling:literal,)+ }
        aliases { $($alias:literal => $target:ident,)* }
    ) => {
        $crate::__enum_serde!($name);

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

        impl ::core::cmp::Eq for $name {}

        impl ::core::cmp::PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::option::Option::Some(::core::cmp::Ord::cmp(self, other))
            }
        }

        impl ::core::cmp::Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> ::core::cmp::Ordering {
                // `Unrecognized` can be given a number that has a name, and is then not equal to that value.
                ::core::cmp::Ord::cmp(&self.number(), &other.number())$(.then(::core::cmp::Ord::cmp(
                    &::core::matches!(self, Self::$unrecognized(_)),
                    &::core::matches!(other, Self::$unrecognized(_)),
                )))?
            }
        }

        impl ::core::convert::From<$name> for ::core::primitive::i32 {
            #[inline]
            fn from(value: $name) -> Self {
                value.number()
            }
        }

        impl ::core::convert::TryFrom<::core::primitive::i32> for $name {
            type Error = $crate::ParseEnumError;

            #[inline]
            fn try_from(number: ::core::primitive::i32) -> ::core::result::Result<Self, $crate::ParseEnumError> {
                $crate::__private::by_number(::core::stringify!($name), Self::from_number(number), number)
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
                $(if name == $alias {
                    return ::core::result::Result::Ok(Self::$target);
                })*
                $crate::__private::by_name(::core::stringify!($name), Self::VALUES, Self::name, name)
            }
        }

        impl $crate::Element for $name {
            type Item<'a> = Self;
            type ItemMut<'a> = $crate::EnumMut<'a, Self>;
            type Fallback = Self;
            const SHAPE: $crate::__private::Shape = $crate::__private::Shape::Bits;
            const LIST_SHAPE: $crate::__private::Shape = $crate::__private::Shape::Words32;

            #[inline]
            fn from_view(view: $crate::__private::View<'_>) -> ::core::option::Option<Self> {
                let number = view.bits()? as ::core::primitive::i32;
                Self::from_number(number)$(.or(::core::option::Option::Some(Self::$unrecognized(number))))?
            }

            #[inline]
            fn from_place(place: $crate::__private::Place<'_>) -> $crate::EnumMut<'_, Self> {
                $crate::EnumMut::new(place)
            }

            #[inline]
            fn from_fallback<'a>(fallback: Self) -> <Self as $crate::Element>::Item<'a> {
                fallback
            }
        }

        impl $crate::Listed for $name {}

        impl $crate::IntoElement<$name> for $name {
            #[inline]
            fn into_cell(self) -> $crate::__private::ValueCell {
                $crate::__private::ValueCell::Bits(self.number() as ::core::primitive::u32 as ::core::primitive::u64)
            }
        }
    };
}

/// Implements serde's traits for an enum. The feature that decides is this crate's, not the caller's.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_serde {
    ($name:ident) => {
        impl $crate::__private::serde::Serialize for $name {
            #[inline]
            fn serialize<__S: $crate::__private::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                let name = Self::from_number(self.number()).map(Self::name);
                $crate::__private::serialize_enum(name, self.number(), serializer)
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            #[inline]
            fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::__private::deserialize_enum(::core::stringify!($name), deserializer)
            }
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_serde {
    ($name:ident) => {};
}
