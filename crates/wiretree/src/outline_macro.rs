//! The macro through which generated code serves the derives. The feature that decides is this crate's, not the caller's.

/// Gives a generated message or enum its outline, and makes it a field type of derived structs.
#[cfg(feature = "derive")]
#[doc(hidden)]
#[macro_export]
macro_rules! __outline {
    (message $message:ident $name:literal { $($at:literal: $field:ty = $entry:expr,)* }) => {
        const _: () = {
            use $crate::__private::derive::kind as __;

            $crate::__outline!(@entries $message $name ::core::option::Option::None, $($entry,)*);
            $(impl $crate::__private::derive::FieldAt<$at> for $message {
                type Field = $field;
            })*
            $crate::__outline!(@itself $message: __::Message<$message>, &'a $message, write_copy, keep);
        };
    };
    (enum $enumeration:ident $name:literal open: $is_open:literal { $($entry:expr,)* }) => {
        const _: () = {
            use $crate::__private::derive::kind as __;

            $crate::__outline!(@entries $enumeration $name ::core::option::Option::Some($is_open), $($entry,)*);
            $crate::__outline!(@itself $enumeration: __::Enum<$enumeration>, ::core::primitive::i32, write_value, value);
        };
    };
    (@entries $type:ident $name:literal $is_open_enum:expr, $($entry:expr,)*) => {
        impl $crate::__private::derive::Outlined for $type {
            const OUTLINE: $crate::__private::derive::Outline =
                $crate::__private::derive::Outline { name: $name, is_open_enum: $is_open_enum, entries: &[$($entry),*] };
        }
    };
    // One impl for all messages would overlap with that for all `ProtoValue`s.
    (@itself $type:ident: $kind:ty, $raw:ty, $write:ident, $read:ident) => {
        impl<__P> $crate::__private::derive::Encode<$kind, __P> for $type {
            #[inline]
            fn encode(&self, slot: $crate::__private::derive::Slot<'_>) -> ::core::result::Result<(), $crate::ProtoError> {
                <$kind>::$write(self, slot)
            }
        }

        impl<'a, __P> $crate::__private::derive::Decode<'a, $kind, __P> for $type {
            #[inline]
            fn decode(raw: $raw, _: $crate::__private::derive::Source<'a>) -> ::core::result::Result<Self, $crate::ProtoError> {
                <$kind>::$read(raw)
            }
        }
    };
}

#[cfg(not(feature = "derive"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __outline {
    ($($unused:tt)*) => {};
}
