//! The mean and the standard deviation, without cancellation or overflow.
//!
//! A block is read twice: once for its mean, and once for the squares of the deviations from that. Blocks are then
//! merged by the formula of Chan, Golub and LeVeque. The sum of the plain squares is never taken, since for numbers far
//! from zero it holds nothing of their spread.

/// Of no numbers, all is zero.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub count: u64,
    pub mean: f64,
    /// The true mean less `mean`. It matters where the numbers differ only in their last bits.
    rounding: f64,
    /// Kept in place of the variance, which overflows for numbers that are themselves finite.
    pub std: f64,
}

impl Moments {
    pub fn constant(value: f64, count: u64) -> Self {
        Self { count, mean: value, rounding: 0.0, std: 0.0 }
    }

    /// Of at least one number. `sum` is theirs, and they must be such that their squares neither overflow nor vanish.
    pub fn of_floats<F: Copy + Into<f64>>(numbers: &[F], sum: f64) -> Self {
        let mean = sum / numbers.len() as f64;
        Self::about(mean, numbers, |number| number.into() - mean)
    }

    /// Of at least one integer. Each deviation is taken before it is rounded to a float.
    pub fn of_integers(numbers: &[i128]) -> Self {
        let mean = numbers.iter().sum::<i128>() as f64 / numbers.len() as f64;
        let (whole, fraction) = (mean as i128, mean.fract());
        Self::about(mean, numbers, |number| (number - whole) as f64 - fraction)
    }

    fn about<T: Copy>(mean: f64, numbers: &[T], deviation: impl Fn(T) -> f64) -> Self {
        let count = numbers.len() as f64;
        let mean_square = sum(numbers, |number| deviation(number) * deviation(number)) / count;
        // Where the spread is as large as the mean, the mean's rounding is lost in it, which saves a pass.
        let rounding = if mean * mean > mean_square { sum(numbers, &deviation) / count } else { 0.0 };
        Self { count: numbers.len() as u64, mean, rounding, std: (mean_square - rounding * rounding).max(0.0).sqrt() }
    }

    /// Of the same numbers, each times `factor`.
    pub fn scaled(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, rounding: self.rounding * factor, std: self.std * factor, ..self }
    }

    pub fn merge(self, other: Self) -> Self {
        let (more, fewer) = if self.count >= other.count { (self, other) } else { (other, self) };
        if fewer.count == 0 {
            return more;
        }
        let count = more.count + fewer.count;
        let [large_share, small_share] = [more, fewer].map(|part| part.count as f64 / count as f64);
        // The whole distance between two finite means may overflow.
        let half_distance = fewer.mean / 2.0 - more.mean / 2.0;
        let shift = half_distance * (2.0 * small_share);
        let mean = more.mean + shift;
        let rounding = (more.mean - mean + shift) + large_share * more.rounding + small_share * fewer.rounding;

        let within = f64::hypot(more.std * large_share.sqrt(), fewer.std * small_share.sqrt());
        let true_half_distance = half_distance + (fewer.rounding - more.rounding) / 2.0;
        let between = true_half_distance * (2.0 * (large_share * small_share).sqrt());
        Self { count, mean, rounding, std: within.hypot(between) }
    }
}

/// Adds up `term` of each number.
pub fn sum<T: Copy>(numbers: &[T], term: impl Fn(T) -> f64) -> f64 {
    fold_in_lanes(numbers, 0.0, |sum, number| sum + term(number)).iter().sum()
}

const LANES: usize = 16;

/// Folds every [`LANES`]th number into an accumulator of its own. The compiler may not reorder operations on floats, so
/// it cannot vectorise a plain fold; this one it can.
pub fn fold_in_lanes<T: Copy, A: Copy>(numbers: &[T], start: A, step: impl Fn(A, T) -> A) -> [A; LANES] {
    let mut lanes = [start; LANES];
    let (groups, rest) = numbers.as_chunks::<LANES>();
    for group in groups {
        for lane in 0..LANES {
            lanes[lane] = step(lanes[lane], group[lane]);
        }
    }
    for (lane, number) in lanes.iter_mut().zip(rest) {
        *lane = step(*lane, *number);
    }
    lanes
}
