//! When two floats count as equal.

use crate::reflect::Value;

/// How far a float may move: by `absolute`, plus `relative` times the magnitude that it had.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// Whether two values are equal, or are floats within the tolerance.
pub(super) fn are_close(before: Value<'_>, after: Value<'_>, tolerance: Option<Tolerance>) -> bool {
    match (tolerance, float(before), float(after)) {
        (Some(Tolerance { absolute, relative }), Some(before), Some(after)) => {
            if before.is_finite() && after.is_finite() {
                (after - before).abs() <= absolute + relative * before.abs()
            } else {
                before == after || (before.is_nan() && after.is_nan())
            }
        }
        _ => before == after,
    }
}

pub(super) fn float(value: Value<'_>) -> Option<f64> {
    match value {
        Value::F32(number) => Some(number.into()),
        Value::F64(number) => Some(number),
        _ => None,
    }
}
