//! A `Timestamp` or a `Duration` as something to compare and to calculate with.

use std::cmp::Ordering;

use wiretree::json::{self, Form};
use wiretree::prelude::*;
use wiretree::reflect::DynamicMessage;
use wiretree::well_known::{Duration, Timestamp};

use crate::value::{Number, Val};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Time {
    form: Form,
    /// Since 1970, for a `Timestamp`.
    pub nanos: i128,
}

impl Time {
    /// Nothing for a message of another type.
    pub fn of(form: Form, message: &DynamicMessage) -> Option<Self> {
        let [seconds, nanos] = message.descriptor_ref().field_refs() else { return None };
        let (seconds, nanos) = (message.field(seconds).as_i64()?, message.field(nanos).as_i32()?);
        Some(Self { form, nanos: i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos) })
    }

    pub fn is_duration(self) -> bool {
        self.form == Form::Duration
    }

    /// The time of the same type that `text` spells in ProtoJSON. A date alone stands for its midnight in UTC.
    pub fn parse_like(self, text: &[u8]) -> Option<Self> {
        let midnight = if text.len() == "2000-01-01".len() && !self.is_duration() { "T00:00:00Z" } else { "" };
        let json = Val::Str([text, midnight.as_bytes()].concat().into()).to_json();
        let ty = if self.is_duration() { Duration::descriptor() } else { Timestamp::descriptor() };
        Self::of(self.form, &json::parse_dynamic(&ty, json).ok()?)
    }

    pub fn example(self) -> &'static str {
        if self.is_duration() { r#"a duration such as "90.5s""# } else { r#"a time such as "2024-05-17T09:30:00Z""# }
    }

    pub fn seconds(self) -> Number {
        Number::quotient(self.nanos.into(), NANOS_PER_SECOND.into())
    }

    pub fn order_with_seconds(self, seconds: &Number) -> Ordering {
        match seconds.to_whole().and_then(|whole| whole.checked_mul(NANOS_PER_SECOND)) {
            Some(nanos) => self.nanos.cmp(&nanos),
            None => self.seconds().order(seconds),
        }
    }

    /// Sorts timestamps before durations, and each by time.
    pub fn sort_key(self) -> (bool, i128) {
        (self.is_duration(), self.nanos)
    }
}
