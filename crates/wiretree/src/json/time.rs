//! `Timestamp` and `Duration` print and parse as what ProtoJSON has between the quotes.

use std::{fmt, str::FromStr};

use super::well_known::{self, A_DURATION, A_TIMESTAMP};
use crate::{
    textual::quote,
    well_known::{ConversionError, Duration, Timestamp},
};

macro_rules! as_text {
    ($(#[$doc:meta])* $ty:ident: $format:ident, $parse:ident, $expected:ident) => {
        $(#[$doc])*
        ///
        /// One that is not [valid](Self::is_valid) says so and shows its two numbers, which does not parse.
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (seconds, nanos) = (self.seconds(), self.nanos());
                let invalid = || format!("<invalid {} of {seconds} s and {nanos} ns>", stringify!($ty));
                let text = well_known::$format((seconds, nanos)).unwrap_or_else(invalid);
                // `pad` would cut the text at a precision, and so show another value.
                if f.precision().is_some() { f.write_str(&text) } else { f.pad(&text) }
            }
        }

        $(#[$doc])*
        ///
        /// Fails on any other text, and on a value that would not be [valid](Self::is_valid).
        impl FromStr for $ty {
            type Err = ConversionError;

            fn from_str(text: &str) -> Result<Self, ConversionError> {
                let refusal = || ConversionError::new(format_args!("expected {}, found {}", $expected, quote(text)));
                well_known::$parse(text).map(|(seconds, nanos)| Self::new(seconds, nanos)).ok_or_else(refusal)
            }
        }
    };
}

as_text! {
    /// RFC 3339, as in `2024-05-17T09:30:00.250Z`. It is printed in UTC, and read with any offset.
    Timestamp: format_timestamp, parse_timestamp, A_TIMESTAMP
}

as_text! {
    /// Seconds, as in `-1.500s`.
    Duration: format_duration, parse_duration, A_DURATION
}
