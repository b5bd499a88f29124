//! Between the seconds and nanoseconds of `Timestamp` and `Duration`, and the ticks of Arrow's types.

use arrow_schema::{DataType, TimeUnit};

use crate::{Error, Remedy, Time};

const NANOS_PER_SECOND: i64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TimeKind {
    Timestamp,
    Duration,
}

/// How a column counts time.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub kind: TimeKind,
    pub unit: TimeUnit,
}

impl Clock {
    pub fn data_type(self) -> DataType {
        match self.kind {
            TimeKind::Timestamp => DataType::Timestamp(self.unit, Some("UTC".into())),
            TimeKind::Duration => DataType::Duration(self.unit),
        }
    }

    /// The ticks that [`split`](Self::split) turns into exactly these two numbers again.
    #[inline]
    pub fn ticks(self, seconds: i64, nanos: i32) -> Result<i64, Error> {
        self.exact_ticks(seconds, nanos.into()).ok_or_else(|| self.misfit(seconds, nanos.into()))
    }

    #[inline]
    fn exact_ticks(self, seconds: i64, nanos: i64) -> Option<i64> {
        let (per_second, fraction) = match self.unit {
            TimeUnit::Nanosecond => (NANOS_PER_SECOND, nanos),
            TimeUnit::Microsecond if nanos % 1000 == 0 => (1_000_000, nanos / 1000),
            _ => return None,
        };
        let ticks = i128::from(seconds) * i128::from(per_second) + i128::from(fraction);
        ticks.try_into().ok().filter(|_| self.is_normal(seconds, nanos))
    }

    /// A timestamp's nanoseconds count forwards, and a duration's have the sign of its seconds.
    #[inline]
    fn is_normal(self, seconds: i64, nanos: i64) -> bool {
        match self.kind {
            TimeKind::Timestamp => (0..NANOS_PER_SECOND).contains(&nanos),
            TimeKind::Duration => nanos.abs() < NANOS_PER_SECOND && seconds.signum() * nanos.signum() >= 0,
        }
    }

    #[cold]
    fn misfit(self, seconds: i64, nanos: i64) -> Error {
        let name = if self.kind == TimeKind::Timestamp { "timestamp" } else { "duration" };
        let unit = if self.unit == TimeUnit::Nanosecond { "nanoseconds" } else { "microseconds" };
        let fits_micros = Self { unit: TimeUnit::Microsecond, ..self }.exact_ticks(seconds, nanos).is_some();
        let error = match self.is_normal(seconds, nanos) {
            true => Error::value(format!("the {name} of {seconds} s and {nanos} ns does not fit a column of {unit}")),
            false => Error::value(format!("{seconds} s and {nanos} ns are not a valid {name}")),
        };
        error.with_remedy(Remedy::Time(if fits_micros { Time::Micros } else { Time::Struct }))
    }

    /// The seconds and nanoseconds of so many ticks.
    #[inline]
    pub fn split(self, ticks: i64) -> (i64, i64) {
        // With a constant in each arm, the divisions become multiplications.
        let split = |per_second: i64| match self.kind {
            TimeKind::Timestamp => {
                (ticks.div_euclid(per_second), ticks.rem_euclid(per_second) * (NANOS_PER_SECOND / per_second))
            }
            TimeKind::Duration => (ticks / per_second, ticks % per_second * (NANOS_PER_SECOND / per_second)),
        };
        match self.unit {
            TimeUnit::Second => (ticks, 0),
            TimeUnit::Millisecond => split(1000),
            TimeUnit::Microsecond => split(1_000_000),
            TimeUnit::Nanosecond => split(NANOS_PER_SECOND),
        }
    }
}

/// The seconds and nanoseconds of a duration of days and nanoseconds, whose signs may differ.
pub(crate) fn split_days(days: i32, nanos: i64) -> (i64, i64) {
    let per_second = i128::from(NANOS_PER_SECOND);
    let total = i128::from(days) * 86_400 * per_second + i128::from(nanos);
    ((total / per_second) as i64, (total % per_second) as i64)
}
