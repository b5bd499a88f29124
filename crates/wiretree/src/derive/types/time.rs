//! Moments and spans of time. One that `Timestamp` or `Duration` does not allow is neither written nor read.

use std::time::{Duration as StdDuration, SystemTime, UNIX_EPOCH};

use crate::{
    ProtoError, ProtoErrorKind,
    derive::{
        decode::{Decode, Source},
        encode::Encode,
        kind::Message,
    },
    well_known::{ConversionError, Duration, MAX_DURATION_SECONDS, NANOS_PER_SECOND, TIMESTAMP_SECONDS, Timestamp},
    writer::{Form, Slot},
};

/// Gives a type its impls, from how it is written and how it is made of a message.
macro_rules! time {
    ($type:ty as $message:ident, |$value:ident, $slot:ident| $write:expr, |$raw:ident| $read:expr $(,)?) => {
        impl<P> Encode<Message<$message>, P> for $type {
            #[inline]
            fn encode(&self, $slot: Slot<'_>) -> Result<(), ProtoError> {
                let $value = self;
                $write
            }
        }

        impl<'a, P> Decode<'a, Message<$message>, P> for $type {
            #[inline]
            fn decode($raw: &'a $message, _: Source<'a>) -> Result<Self, ProtoError> {
                $read
            }
        }
    };
}

time! {
    SystemTime as Timestamp,
    |time, slot| match time.duration_since(UNIX_EPOCH).map_err(|before| before.duration()) {
        Ok(after) => write_timestamp(after.as_secs().into(), after.subsec_nanos().cast_signed(), slot),
        Err(before) => write_timestamp(-i128::from(before.as_secs()), -before.subsec_nanos().cast_signed(), slot),
    },
    |timestamp| Self::try_from(timestamp).map_err(refusal),
}

time! {
    StdDuration as Duration,
    |span, slot| write_duration(span.as_secs().into(), span.subsec_nanos().cast_signed(), slot),
    |duration| Self::try_from(duration).map_err(refusal),
}

#[cfg(feature = "jiff")]
time! {
    jiff::Timestamp as Timestamp,
    |time, slot| write_timestamp(time.as_second().into(), time.subsec_nanosecond(), slot),
    |timestamp| read_timestamp(timestamp, "jiff::Timestamp", |seconds, nanos| Self::new(seconds, nanos).ok()),
}

#[cfg(feature = "jiff")]
time! {
    jiff::SignedDuration as Duration,
    |span, slot| write_duration(span.as_secs().into(), span.subsec_nanos(), slot),
    |duration| duration.unsigned_abs().map(|_| Self::new(duration.seconds(), duration.nanos())).map_err(refusal),
}

#[cfg(feature = "chrono")]
time! {
    chrono::DateTime<chrono::Utc> as Timestamp,
    |time, slot| write_timestamp(time.timestamp().into(), time.timestamp_subsec_nanos().cast_signed(), slot),
    |timestamp| read_timestamp(timestamp, "chrono::DateTime", |seconds, nanos| {
        Self::from_timestamp(seconds, nanos.cast_unsigned())
    }),
}

#[cfg(feature = "chrono")]
time! {
    chrono::TimeDelta as Duration,
    |span, slot| write_duration(span.num_seconds().into(), span.subsec_nanos(), slot),
    |duration| {
        let span = |_| Self::seconds(duration.seconds()) + Self::nanoseconds(duration.nanos().into());
        duration.unsigned_abs().map(span).map_err(refusal)
    },
}

const TIMESTAMP: &str = "a Timestamp, whose years run from 1 to 9999 and nanos from 0 to 999999999";

#[cold]
fn beyond(seconds: i128, nanos: i32, destination: &str) -> ProtoError {
    ProtoError::out_of_range(format_args!("the time of {seconds} s and {nanos} ns since 1970"), destination)
}

#[cold]
fn refusal(error: ConversionError) -> ProtoError {
    ProtoError::of(ProtoErrorKind::OutOfRange, &error)
}

#[cfg(any(feature = "jiff", feature = "chrono"))]
fn read_timestamp<T>(timestamp: &Timestamp, name: &str, make: fn(i64, i32) -> Option<T>) -> Result<T, ProtoError> {
    let (seconds, nanos) = (timestamp.seconds(), timestamp.nanos());
    let (time, destination) = if timestamp.is_valid() { (make(seconds, nanos), name) } else { (None, TIMESTAMP) };
    time.ok_or_else(|| beyond(seconds.into(), nanos, destination))
}

/// `nanos` may count backwards. In a leap second, which chrono can express, it is a whole second or more.
fn write_timestamp(seconds: i128, nanos: i32, slot: Slot<'_>) -> Result<(), ProtoError> {
    let (seconds, nanos) = if nanos < 0 { (seconds - 1, nanos + NANOS_PER_SECOND) } else { (seconds, nanos) };
    match i64::try_from(seconds) {
        Ok(seconds) if TIMESTAMP_SECONDS.contains(&seconds) && nanos < NANOS_PER_SECOND => write(seconds, nanos, slot),
        _ => Err(beyond(seconds, nanos, TIMESTAMP)),
    }
}

fn write_duration(seconds: i128, nanos: i32, slot: Slot<'_>) -> Result<(), ProtoError> {
    match i64::try_from(seconds) {
        Ok(seconds) if seconds.unsigned_abs() <= MAX_DURATION_SECONDS => write(seconds, nanos, slot),
        _ => Err(ProtoError::out_of_range(format_args!("a span of {seconds} s"), "the 10000 years of a Duration")),
    }
}

/// The two messages have the same fields.
fn write(seconds: i64, nanos: i32, slot: Slot<'_>) -> Result<(), ProtoError> {
    slot.message(|mut out| {
        out.reborrow().slot(1, Form::UnlessZero).scalar(seconds);
        out.slot(2, Form::UnlessZero).scalar(nanos);
        Ok(())
    })
}
