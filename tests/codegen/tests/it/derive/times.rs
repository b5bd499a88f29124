//! The times of std, jiff and chrono.

use std::time::{Duration as StdDuration, SystemTime, UNIX_EPOCH};

use chrono::{DateTime, TimeDelta, Utc};
use codegen_tests::store;
use wiretree::{
    ProtoErrorKind::OutOfRange,
    prelude::*,
    well_known::{Duration, Timestamp},
};

use super::{assert_pairs, read_error, write_error};

#[derive(ToProto, FromProto, Debug, PartialEq)]
#[proto(message = store::Order, partial)]
struct At<T> {
    placed: T,
}

#[derive(ToProto, FromProto, Debug, PartialEq)]
#[proto(message = store::Extras, partial)]
struct For<T> {
    wait: T,
}

const FIRST_SECOND: i64 = -62_135_596_800;
const LAST_SECOND: i64 = 253_402_300_799;

fn at(seconds: i64, nanos: i32) -> store::Order {
    store::Order::builder().set_placed(Timestamp::new(seconds, nanos)).build()
}

fn lasting(seconds: i64, nanos: i32) -> store::Extras {
    store::Extras::builder().set_wait(Duration::new(seconds, nanos)).build()
}

#[test]
fn moments_count_their_nanos_forwards() {
    for (seconds, nanos) in [(0, 0), (-1, 999_999_900), (-2, 100), (FIRST_SECOND, 0), (1_700_000_000, 500)] {
        let message = at(seconds, nanos);
        assert_pairs(&At { placed: SystemTime::try_from(message.placed()).unwrap() }, &message);
        assert_pairs(&At { placed: jiff::Timestamp::new(seconds, nanos).unwrap() }, &message);
        assert_pairs(&At { placed: DateTime::from_timestamp(seconds, nanos as u32).unwrap() }, &message);
    }
}

#[test]
fn spans_have_one_sign() {
    for (seconds, nanos) in [(0, 0), (0, -1), (-1, -500), (315_576_000_000, 999_999_999)] {
        let message = lasting(seconds, nanos);
        assert_pairs(&For { wait: jiff::SignedDuration::new(seconds, nanos) }, &message);
        assert_pairs(&For { wait: TimeDelta::seconds(seconds) + TimeDelta::nanoseconds(nanos.into()) }, &message);
    }
    assert_pairs(&For { wait: StdDuration::new(1, 2) }, lasting(1, 2));
}

#[test]
fn a_time_that_is_invalid_or_beyond_the_type_is_not_read() {
    for message in [at(LAST_SECOND + 1, 0), at(FIRST_SECOND - 1, 0), at(1, -1), at(59, 1_000_000_000), at(i64::MAX, 0)]
    {
        assert_eq!(read_error::<At<SystemTime>>(&message).0, OutOfRange);
        assert_eq!(read_error::<At<jiff::Timestamp>>(&message).0, OutOfRange);
        assert_eq!(read_error::<At<DateTime<Utc>>>(&message).0, OutOfRange);
    }
    let expected = "in placed: the time of 253402300799 s and 0 ns since 1970 does not fit in jiff::Timestamp";
    assert_eq!(read_error::<At<jiff::Timestamp>>(at(LAST_SECOND, 0)).1, expected);

    for message in [lasting(1, -1), lasting(i64::MIN, 0), lasting(0, 1_000_000_000)] {
        assert_eq!(read_error::<For<StdDuration>>(&message).0, OutOfRange);
        assert_eq!(read_error::<For<jiff::SignedDuration>>(&message).0, OutOfRange);
        assert_eq!(read_error::<For<TimeDelta>>(&message).0, OutOfRange);
    }
    assert!(read_error::<For<StdDuration>>(lasting(-1, 0)).1.ends_with("is negative"));
}

#[test]
fn a_time_that_no_reader_would_take_is_not_written() {
    let leap_second = DateTime::from_timestamp(59, 1_500_000_000).unwrap();
    for (kind, text) in [
        write_error(&At { placed: UNIX_EPOCH + StdDuration::from_secs(LAST_SECOND as u64 + 1) }),
        write_error(&At { placed: jiff::Timestamp::new(FIRST_SECOND, -1).unwrap() }),
        write_error(&At { placed: leap_second }),
        write_error(&For { wait: StdDuration::MAX }),
        write_error(&For { wait: jiff::SignedDuration::MIN }),
        write_error(&For { wait: TimeDelta::MAX }),
    ] {
        assert!(kind == OutOfRange && (text.starts_with("in placed: ") || text.starts_with("in wait: ")), "{text}");
    }
}
