//! The well-known types of the package `google.protobuf`.
//!
//! Besides their generated accessors, they convert to and from what a Rust program would use in their place:
//!
//! | Type | With `From` or `TryFrom` | Also |
//! |---|---|---|
//! | [`Timestamp`], [`Duration`] | `std::time::SystemTime`, `std::time::Duration` | [`Timestamp::now`], `Ord`; with `json`, `Display` and `FromStr` |
//! | [`Any`] | | [`Any::pack`], [`Any::unpack`] |
//! | [`Value`], [`Struct`], [`ListValue`] | plain values, and with the `serde` feature `serde_json::Value` | `collect()` |
//! | [`Int32Value`] and the other wrappers | what they wrap | |
//! | [`FieldMask`] | | `collect()`, union and intersection; with `reflect`, validating, merging and trimming |

mod any;
mod error;
mod field_mask;
#[cfg(feature = "serde")]
mod json;
#[cfg(feature = "reflect")]
mod masking;
#[cfg(any(feature = "json", feature = "text"))]
pub(crate) mod registered;
mod structs;
mod time;
mod wrappers;

pub use self::error::ConversionError;
#[cfg(feature = "reflect")]
pub use self::masking::MergeOptions;
#[cfg(feature = "derive")]
pub(crate) use self::time::{MAX_DURATION_SECONDS, NANOS_PER_SECOND, TIMESTAMP_SECONDS};
pub use crate::generated::google::protobuf::{
    Any, AnyBuilder, AnyWriter, Api, ApiBuilder, ApiWriter, BoolValue, BoolValueBuilder, BoolValueWriter, BytesValue,
    BytesValueBuilder, BytesValueWriter, DoubleValue, DoubleValueBuilder, DoubleValueWriter, Duration, DurationBuilder,
    DurationWriter, Empty, EmptyBuilder, EmptyWriter, Enum, EnumBuilder, EnumValue, EnumValueBuilder, EnumValueWriter,
    EnumWriter, Field, FieldBuilder, FieldMask, FieldMaskBuilder, FieldMaskWriter, FieldWriter, FloatValue,
    FloatValueBuilder, FloatValueWriter, Int32Value, Int32ValueBuilder, Int32ValueWriter, Int64Value,
    Int64ValueBuilder, Int64ValueWriter, ListValue, ListValueBuilder, ListValueWriter, Method, MethodBuilder,
    MethodWriter, Mixin, MixinBuilder, MixinWriter, NullValue, Option, OptionBuilder, OptionWriter, SourceContext,
    SourceContextBuilder, SourceContextWriter, StringValue, StringValueBuilder, StringValueWriter, Struct,
    StructBuilder, StructWriter, Syntax, Timestamp, TimestampBuilder, TimestampWriter, Type, TypeBuilder, TypeWriter,
    UInt32Value, UInt32ValueBuilder, UInt32ValueWriter, UInt64Value, UInt64ValueBuilder, UInt64ValueWriter, Value,
    ValueBuilder, ValueWriter, field, value,
};
