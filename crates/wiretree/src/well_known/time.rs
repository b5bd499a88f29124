//! `Timestamp` and `Duration` to and from `std::time`, and their order.

use std::{
    cmp::Ordering,
    ops::RangeInclusive,
    time::{Duration as StdDuration, SystemTime, UNIX_EPOCH},
};

use super::{ConversionError, Duration, Timestamp};
use crate::{
    Message,
    engine::{comparable_unknown, handle_of},
    stack::Depth,
};

pub(crate) const NANOS_PER_SECOND: i32 = 1_000_000_000;
/// The years 1 to 9999.
pub(crate) const TIMESTAMP_SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
/// Ten thousand years.
pub(crate) const MAX_DURATION_SECONDS: u64 = 315_576_000_000;

impl Timestamp {
    /// The moment `seconds` after the start of 1970 in UTC, and `nanos` after that.
    pub fn new(seconds: i64, nanos: i32) -> Self {
        Self::builder().set_seconds(seconds).set_nanos(nanos).build()
    }

    /// The time on the system's clock.
    ///
    /// ```
    /// use std::time::{SystemTime, UNIX_EPOCH};
    /// use wiretree::well_known::Timestamp;
    ///
    /// assert!(SystemTime::try_from(Timestamp::now())? > UNIX_EPOCH);
    /// # Ok::<(), wiretree::well_known::ConversionError>(())
    /// ```
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    /// Whether the year is from 1 to 9999 and `nanos` is a fraction of a second that is not negative.
    pub fn is_valid(&self) -> bool {
        TIMESTAMP_SECONDS.contains(&self.seconds()) && (0..NANOS_PER_SECOND).contains(&self.nanos())
    }
}

/// A time outside the years 1 to 9999 is kept, in a timestamp that is not [valid](Timestamp::is_valid).
impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        let nanos = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos().cast_signed(),
            Err(before) => -before.duration().as_nanos().cast_signed(),
        };
        let second = i128::from(NANOS_PER_SECOND);
        Self::new(nanos.div_euclid(second) as i64, nanos.rem_euclid(second) as i32)
    }
}

/// Fails if the timestamp is not [valid](Timestamp::is_valid), or is beyond what the platform can hold.
impl TryFrom<&Timestamp> for SystemTime {
    type Error = ConversionError;

    fn try_from(timestamp: &Timestamp) -> Result<Self, ConversionError> {
        let (seconds, nanos) = (timestamp.seconds(), timestamp.nanos());
        let refusal = |why| ConversionError::new(format_args!("the Timestamp of {seconds} s and {nanos} ns {why}"));
        if !timestamp.is_valid() {
            return Err(refusal("is invalid: years run from 1 to 9999, and nanos from 0 to 999999999"));
        }
        let whole = StdDuration::from_secs(seconds.unsigned_abs());
        let second = if seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
        second
            .and_then(|second| second.checked_add(StdDuration::new(0, nanos.unsigned_abs())))
            .ok_or_else(|| refusal("is beyond this platform's SystemTime"))
    }
}

impl TryFrom<Timestamp> for SystemTime {
    type Error = ConversionError;

    fn try_from(timestamp: Timestamp) -> Result<Self, ConversionError> {
        Self::try_from(&timestamp)
    }
}

impl Duration {
    /// The sum of `seconds` and `nanos`, which must not differ in sign.
    pub fn new(seconds: i64, nanos: i32) -> Self {
        Self::builder().set_seconds(seconds).set_nanos(nanos).build()
    }

    /// Whether the span is within 10,000 years either way, and `nanos` is a fraction of a second of the same sign.
    pub fn is_valid(&self) -> bool {
        let (seconds, nanos) = (self.seconds(), self.nanos());
        seconds.unsigned_abs() <= MAX_DURATION_SECONDS
            && nanos.unsigned_abs() < NANOS_PER_SECOND.unsigned_abs()
            && seconds.signum() * i64::from(nanos.signum()) >= 0
    }

    /// Whether the span runs backwards, which `std::time::Duration` cannot express.
    pub fn is_negative(&self) -> bool {
        self.seconds() < 0 || self.nanos() < 0
    }

    /// The length of the span, whichever way it runs.
    ///
    /// ```
    /// use wiretree::well_known::Duration;
    ///
    /// let early = Duration::new(-1, -500_000_000);
    /// assert!(early.is_negative());
    /// assert_eq!(early.unsigned_abs()?, std::time::Duration::from_millis(1500));
    /// # Ok::<(), wiretree::well_known::ConversionError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the duration is not [valid](Self::is_valid).
    pub fn unsigned_abs(&self) -> Result<StdDuration, ConversionError> {
        if !self.is_valid() {
            return Err(
                self.refusal("is invalid: it must be within 10000 years, with nanos below a second and of one sign")
            );
        }
        Ok(StdDuration::new(self.seconds().unsigned_abs(), self.nanos().unsigned_abs()))
    }

    fn refusal(&self, why: &str) -> ConversionError {
        ConversionError::new(format_args!("the Duration of {} s and {} ns {why}", self.seconds(), self.nanos()))
    }
}

/// Fails beyond 10,000 years.
impl TryFrom<StdDuration> for Duration {
    type Error = ConversionError;

    fn try_from(span: StdDuration) -> Result<Self, ConversionError> {
        if span.as_secs() > MAX_DURATION_SECONDS {
            return Err(ConversionError::new(format_args!(
                "{span:?} is more than the 10000 years that a Duration holds"
            )));
        }
        Ok(Self::new(span.as_secs().cast_signed(), span.subsec_nanos().cast_signed()))
    }
}

/// Fails if the duration is negative or not [valid](Duration::is_valid).
impl TryFrom<&Duration> for StdDuration {
    type Error = ConversionError;

    fn try_from(duration: &Duration) -> Result<Self, ConversionError> {
        let length = duration.unsigned_abs()?;
        if duration.is_negative() { Err(duration.refusal("is negative")) } else { Ok(length) }
    }
}

impl TryFrom<Duration> for StdDuration {
    type Error = ConversionError;

    fn try_from(duration: Duration) -> Result<Self, ConversionError> {
        Self::try_from(&duration)
    }
}

macro_rules! ordered {
    ($($ty:ident),*) => {$(
        /// By time. Only equal messages compare as equal, so a tie between invalid values goes to the seconds, and then
        /// to the unknown fields.
        impl Ord for $ty {
            fn cmp(&self, other: &Self) -> Ordering {
                let time = |value: &Self| {
                    let seconds = i128::from(value.seconds());
                    (seconds * i128::from(NANOS_PER_SECOND) + i128::from(value.nanos()), seconds)
                };
                let unknown = |value| comparable_unknown(handle_of(value).unknown_pieces(), Depth::ROOT);
                time(self).cmp(&time(other)).then_with(|| unknown(self).cmp(&unknown(other)))
            }
        }

        impl PartialOrd for $ty {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
    )*};
}

ordered!(Timestamp, Duration);
