use std::fmt;

/// A number in thousandths, Mesos's unit of arithmetic, so that sums never drift.
///
/// Each input fits Mesos's 64 bits; the wider type leaves room for their sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixed(i128);

const BYTES_PER_MIB: i128 = 1 << 20;

impl Fixed {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const LARGEST_INPUT: Self = Self(i64::MAX as i128);

    /// Rounds halves away from zero.
    pub(crate) fn new(value: f64) -> Self {
        Self((value * 1000.0).round() as i128)
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub(crate) fn mib_from_bytes(bytes: u64) -> Self {
        Self((i128::from(bytes) * 1000 + BYTES_PER_MIB / 2) / BYTES_PER_MIB)
    }

    /// Mesos drops the fraction of a MiB.
    pub(crate) fn mib_to_bytes(self) -> u64 {
        u64::try_from((self.0 / 1000).saturating_mul(BYTES_PER_MIB)).unwrap_or(u64::MAX)
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// Stops at zero.
    pub(crate) fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0).max(0))
    }
}

/// Prints as C's `%.15g` does.
impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded: f64 = format!("{:.14e}", self.to_f64()).parse().map_err(|_| fmt::Error)?;
        if rounded.abs() < 1e15 {
            write!(f, "{rounded}")
        } else {
            f.write_str(&format!("{rounded:e}").replace('e', "e+"))
        }
    }
}
