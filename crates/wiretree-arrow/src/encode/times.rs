//! Columns of Arrow's time types, as `Timestamp` and `Duration`.

use arrow_array::{Array, cast::AsArray, types::*};
use arrow_buffer::ScalarBuffer;
use arrow_schema::{DataType, IntervalUnit, TimeUnit};

use super::output::{Output, VARINT, tag};
use crate::{
    Error,
    time::{Clock, TimeKind, split_days},
};

pub(super) enum Times<'a> {
    Ticks(ScalarBuffer<i64>, Clock),
    Dates(&'a [i32]),
    /// DuckDB's durations, as it hands them over and as it writes them to Parquet.
    MonthDayNano(&'a [IntervalMonthDayNano]),
    DayTime(&'a [IntervalDayTime]),
}

impl<'a> Times<'a> {
    /// A timestamp without a zone counts as UTC.
    pub fn bind(kind: TimeKind, column: &'a dyn Array) -> Option<Self> {
        let ticks = |unit| {
            let data = column.to_data();
            Self::Ticks(ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len()), Clock { kind, unit })
        };
        Some(match (kind, column.data_type()) {
            (TimeKind::Timestamp, DataType::Timestamp(unit, _)) | (TimeKind::Duration, DataType::Duration(unit)) => {
                ticks(*unit)
            }
            (TimeKind::Timestamp, DataType::Date64) => ticks(TimeUnit::Millisecond),
            (TimeKind::Timestamp, DataType::Date32) => Self::Dates(column.as_primitive::<Date32Type>().values()),
            (TimeKind::Duration, DataType::Interval(IntervalUnit::MonthDayNano)) => {
                Self::MonthDayNano(column.as_primitive::<IntervalMonthDayNanoType>().values())
            }
            (TimeKind::Duration, DataType::Interval(IntervalUnit::DayTime)) => {
                Self::DayTime(column.as_primitive::<IntervalDayTimeType>().values())
            }
            _ => return None,
        })
    }

    /// Writes the fields of the message.
    #[inline]
    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        let (seconds, nanos) = match self {
            Self::Ticks(ticks, clock) => clock.split(ticks[row]),
            Self::Dates(days) => split_days(days[row], 0),
            Self::DayTime(spans) => split_days(spans[row].days, i64::from(spans[row].milliseconds) * 1_000_000),
            Self::MonthDayNano(spans) if spans[row].months == 0 => split_days(spans[row].days, spans[row].nanoseconds),
            Self::MonthDayNano(_) => return Err(Error::value("an interval of months has no fixed duration")),
        };
        for (number, value) in [(1, seconds), (2, nanos)] {
            if value != 0 {
                out.varint(tag(number, VARINT));
                out.varint(value.cast_unsigned());
            }
        }
        Ok(())
    }
}
