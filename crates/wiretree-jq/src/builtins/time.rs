//! Dates. Where jq takes seconds since 1970, these also take a `Timestamp`.

use jaq_core::native::{bome, unary, v};
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

use super::Function;
use crate::value::{Number, Rounding, Type, Val, ValError, ValR};

pub fn functions() -> Vec<Function> {
    vec![
        ("gmtime", v(0), |(_, value)| bome(instant(&value).map(|at| to_array(TimeZone::UTC.to_datetime(at))))),
        ("localtime", v(0), |(_, value)| bome(instant(&value).map(|at| to_array(TimeZone::system().to_datetime(at))))),
        ("mktime", v(0), |(_, value)| bome(to_seconds(&value))),
        ("strftime", v(1), |call| unary(call, |value, pattern| format(&value, &pattern, greenwich()))),
        ("strflocaltime", v(1), |call| unary(call, |value, pattern| format(&value, &pattern, TimeZone::system()))),
        ("strptime", v(1), |call| unary(call, |value, pattern| parse(&value, &pattern))),
        ("fromdateiso8601", v(0), |(_, value)| bome(from_date(&value))),
        ("todateiso8601", v(0), |(_, value)| bome(format(&value, &Val::constant("%Y-%m-%dT%H:%M:%SZ"), TimeZone::UTC))),
    ]
}

/// UTC, under the name that jq prints for `%Z`.
fn greenwich() -> TimeZone {
    TimeZone::posix("GMT0").expect("the zone is well formed")
}

fn not_a_time(value: &Val, why: impl std::fmt::Display) -> ValError {
    ValError::str(format_args!("cannot use {value} as a time: {why}"))
}

fn instant(value: &Val) -> ValR<Timestamp> {
    let duration = match value.as_time() {
        Some(time) => Ok(SignedDuration::from_nanos_i128(time.nanos)),
        None => SignedDuration::try_from_secs_f64(value.number()?.to_f64()),
    };
    duration.and_then(Timestamp::from_duration).map_err(|error| not_a_time(value, error))
}

/// jq's broken-down time: year, month from 0, day, hour, minute, second, weekday from Sunday, day of the year from 0.
fn to_array(time: DateTime) -> Val {
    let second = f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9;
    let whole = |number: i16| Val::Num(Number::integer(number));
    let before = [time.year(), (time.month() - 1).into(), time.day().into(), time.hour().into(), time.minute().into()];
    let after = [time.weekday().to_sunday_zero_offset().into(), time.day_of_year() - 1];
    before.map(whole).into_iter().chain([second.into()]).chain(after.map(whole)).collect()
}

/// As in C, a part that is out of its range carries over: month 12 is the next January.
fn from_array(array: &Val) -> ValR<DateTime> {
    let part = |index| match array.item(index) {
        _ if index >= array.len() => Ok(0),
        part => Ok(part.number()?.round(Rounding::Trunc).to_f64() as i64),
    };
    let parts = (0..6).map(part).collect::<ValR<Vec<_>>>()?;
    let build = || {
        let year = Date::ZERO.checked_add(Span::new().try_years(parts[0])?)?;
        let month = year.checked_add(Span::new().try_months(parts[1])?)?;
        let seconds = [(parts[2].saturating_sub(1), 86_400), (parts[3], 3600), (parts[4], 60), (parts[5], 1)];
        let seconds = seconds.iter().fold(0_i64, |sum, (count, unit)| sum.saturating_add(count.saturating_mul(*unit)));
        DateTime::from(month).checked_add(SignedDuration::from_secs(seconds))
    };
    build().map_err(|error| not_a_time(array, error))
}

fn to_seconds(value: &Val) -> ValR {
    match value.as_time() {
        Some(time) => Ok(Val::Num(time.seconds().round(Rounding::Floor))),
        None if value.type_of() == Type::Array => {
            let since_1970 = from_array(value)?.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0));
            Ok(Val::Num(Number::Int(since_1970.as_secs())))
        }
        None => Err(ValError::typ(value.clone(), "broken-down time")),
    }
}

fn format(value: &Val, pattern: &Val, zone: TimeZone) -> ValR {
    let zoned = match value.type_of() {
        Type::Array => from_array(value)?.to_zoned(zone).map_err(|error| not_a_time(value, error))?,
        Type::Number => instant(&Val::Num(value.number()?.round(Rounding::Trunc)))?.to_zoned(zone),
        _ => instant(value)?.to_zoned(zone),
    };
    let config = Config::new().custom(PosixCustom::new());
    let text = BrokenDownTime::from(&zoned).to_string_with_config(&config, pattern.required_text()?);
    text.map(Val::from).map_err(|error| ValError::str(format_args!("cannot format a time as {pattern}: {error}")))
}

/// As in jq, an offset is read and not applied.
fn parse(value: &Val, pattern: &Val) -> ValR {
    let parsed = BrokenDownTime::parse(pattern.required_text()?, value.required_text()?).and_then(|parts| match parts
        .timestamp()
    {
        Some(at) => Ok(TimeZone::UTC.to_datetime(at)),
        None => parts.to_datetime(),
    });
    parsed.map(to_array).map_err(|error| ValError::str(format_args!("cannot parse {value} as {pattern}: {error}")))
}

/// Beyond jq, this takes fractions and offsets, which ProtoJSON has.
fn from_date(value: &Val) -> ValR {
    if let Some(time) = value.as_time() {
        return Ok(Val::Num(time.seconds()));
    }
    let at: Timestamp =
        String::from_utf8_lossy(value.required_text()?).parse().map_err(|error| not_a_time(value, error))?;
    Ok(Val::Num(Number::quotient(at.as_nanosecond().into(), 1_000_000_000.into())))
}
