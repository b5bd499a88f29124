//! A measured number that knows how many of its digits mean something.

use std::fmt;
use std::ops::Div;

const MOST_DIGITS: i32 = 3;

#[derive(Clone, Copy)]
pub struct Figure {
    pub value: f64,
    /// As a fraction of the value. It is 0 for what is counted, and where there were too few trials to tell.
    pub spread: f64,
}

impl Figure {
    pub fn exact(value: f64) -> Self {
        Self { value, spread: 0.0 }
    }

    pub fn map(self, convert: impl FnOnce(f64) -> f64) -> Self {
        Self { value: convert(self.value), ..self }
    }

    pub fn geometric_mean(figures: &[Self]) -> Option<Self> {
        let mean =
            |of: fn(&Self) -> f64| (figures.iter().map(|it| of(it).ln()).sum::<f64>() / figures.len() as f64).exp();
        (!figures.is_empty()).then(|| Self { value: mean(|it| it.value), spread: mean(|it| 1.0 + it.spread) - 1.0 })
    }
}

impl Div for Figure {
    type Output = Self;

    /// Noise only ever adds to a best time, so the two errors pull in opposite directions and the larger is the bound.
    fn div(self, other: Self) -> Self {
        Self { value: self.value / other.value, spread: self.spread.max(other.spread) }
    }
}

/// The last digit is the first that the spread can change.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |number: f64| number.max(1e-9).log10().floor() as i32;
        let first = place(self.value);
        let last = place(self.value * self.spread).clamp(first + 1 - MOST_DIGITS, first);
        let (unit, decimals) = (10f64.powi(last), usize::try_from(-last).unwrap_or(0));
        write!(f, "{:.decimals$}", (self.value / unit).round() * unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_spread_leaves_fewer_digits() {
        let printed = |value| [0.0, 0.02, 0.15, 2.0].map(|spread| Figure { value, spread }.to_string());
        assert_eq!(printed(40146.0), ["40100", "40100", "40000", "40000"]);
        assert_eq!(printed(867.4), ["867", "870", "900", "900"]);
        assert_eq!(printed(1.234), ["1.23", "1.23", "1.2", "1"]);
    }
}
