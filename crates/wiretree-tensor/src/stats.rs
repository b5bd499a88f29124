//! What the elements of a tensor come to.

use crate::block::{Block, Numbers, reduce};
use crate::moments::{Moments, fold_in_lanes, sum};
use crate::{Element, ElementType, Tensor};

/// The statistics of a tensor. Booleans count as 0 and 1, and complex numbers by their magnitude.
///
/// `min`, `max`, `mean` and `std` are of the finite elements, and `None` if there are none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// All elements, finite or not.
    pub count: u64,
    /// The least element, exactly.
    pub min: Option<Element>,
    /// The greatest element, exactly.
    pub max: Option<Element>,
    /// The arithmetic mean.
    pub mean: Option<f64>,
    /// The standard deviation of the population, as NumPy's `std` gives it.
    pub std: Option<f64>,
    /// The elements that are zero, of either sign.
    pub zeros: u64,
    /// The elements that are NaN.
    pub nan: u64,
    /// The elements that are infinite, of either sign.
    pub inf: u64,
}

impl Tensor<'_> {
    /// Reads the data once, on all cores if it is large. The result does not depend on how many there are.
    pub fn stats(&self) -> Stats {
        let stored = self.stored_len();
        let mut tally = reduce(0..stored, &|range| Tally::of(self.block(range)), Tally::merge);
        if stored < self.len() {
            tally = tally.merge(Tally::of(self.block(stored..stored + 1)).repeated(self.len() - stored));
        }
        let Tally { extremes, moments, zeros, nan, inf } = tally;
        let element = |side: usize| extremes.map(|extremes| extremes[side].to_element(self.element_type()));
        // Rounding must not take the mean outside the elements.
        let mean = extremes.map(|[min, max]| moments.mean.clamp(min.to_f64(), max.to_f64()));
        let std = extremes.map(|_| moments.std);
        Stats { count: self.len(), min: element(0), max: element(1), mean, std, zeros, nan, inf }
    }
}

/// The statistics of some of the elements.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// The least and the greatest that are finite.
    extremes: Option<[Extreme; 2]>,
    moments: Moments,
    zeros: u64,
    nan: u64,
    inf: u64,
}

/// All extremes of one tensor are of one variant, so the derived order is that of their values.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Extreme {
    Float(f64),
    Integer(i128),
}

impl Extreme {
    fn to_f64(self) -> f64 {
        match self {
            Self::Float(float) => float,
            Self::Integer(integer) => integer as f64,
        }
    }

    fn to_element(self, ty: ElementType) -> Element {
        match self {
            Self::Integer(integer) => Element::Integer(integer),
            Self::Float(float) if ty.is_integer() => Element::Integer(float as i128),
            Self::Float(float) if ty.bits() <= 32 => Element::Single(float as f32),
            Self::Float(float) => Element::Double(float),
        }
    }
}

impl Tally {
    fn of(block: Block) -> Self {
        match &block.numbers {
            _ if block.is_complex() => Self::of_floats(&Vec::from_iter(block.into_elements().map(magnitude))),
            Numbers::Singles(numbers) => Self::of_floats(numbers),
            Numbers::Doubles(numbers) => Self::of_floats(numbers),
            Numbers::Integers(numbers) => Self::of_integers(numbers),
        }
    }

    fn of_floats<F: Copy + Default + PartialOrd + Into<f64>>(numbers: &[F]) -> Self {
        let Some(&first) = numbers.first() else { return Self::default() };
        let total = sum(numbers, F::into);
        // A finite sum proves all its terms finite, so the usual block is not searched for others.
        if !total.is_finite() && !numbers.iter().all(|&number| number.into().is_finite()) {
            let finite = Vec::from_iter(numbers.iter().copied().filter(|&number| number.into().is_finite()));
            let nan = count(numbers, |number| number.into().is_nan());
            return Self { nan, inf: (numbers.len() - finite.len()) as u64 - nan, ..Self::of_floats(&finite) };
        }
        let min: f64 = fold_in_lanes(numbers, first, lesser).into_iter().fold(first, lesser).into();
        let max: f64 = fold_in_lanes(numbers, first, greater).into_iter().fold(first, greater).into();
        let moments = match min.abs().max(max.abs()) {
            _ if min == max => Moments::constant(min, numbers.len() as u64),
            1e-100..1e100 => Moments::of_floats(numbers, total),
            // The squares of such doubles would vanish or overflow. Scaling by a power of two rounds nothing.
            largest => {
                let factor = 2_f64.powi(if largest < 1.0 { 600 } else { -600 });
                let scaled = Vec::from_iter(numbers.iter().map(|&number| number.into() * factor));
                Moments::of_floats(&scaled, sum(&scaled, |number| number)).scaled(factor.recip())
            }
        };
        let zeros = count(numbers, |number| number == F::default());
        Self { extremes: Some([min, max].map(Extreme::Float)), moments, zeros, nan: 0, inf: 0 }
    }

    fn of_integers(numbers: &[i128]) -> Self {
        let (Some(&min), Some(&max)) = (numbers.iter().min(), numbers.iter().max()) else { return Self::default() };
        let (moments, zeros) = (Moments::of_integers(numbers), count(numbers, |number| number == 0));
        Self { extremes: Some([min, max].map(Extreme::Integer)), moments, zeros, nan: 0, inf: 0 }
    }

    /// The tally of the same elements, each so many times over.
    fn repeated(mut self, times: u64) -> Self {
        for count in [&mut self.moments.count, &mut self.zeros, &mut self.nan, &mut self.inf] {
            *count *= times;
        }
        self
    }

    fn merge(self, other: Self) -> Self {
        let both = self.extremes.zip(other.extremes).map(|(a, b)| [lesser(a[0], b[0]), greater(a[1], b[1])]);
        Self {
            extremes: both.or(self.extremes).or(other.extremes),
            moments: self.moments.merge(other.moments),
            zeros: self.zeros + other.zeros,
            nan: self.nan + other.nan,
            inf: self.inf + other.inf,
        }
    }
}

/// NaN if either part is, and infinite only if one is.
fn magnitude(element: Element) -> f64 {
    match element.to_complex() {
        [real, imaginary] if real.is_nan() || imaginary.is_nan() => f64::NAN,
        [real, imaginary] if real.is_infinite() || imaginary.is_infinite() => f64::INFINITY,
        [real, imaginary] => real.hypot(imaginary).min(f64::MAX),
    }
}

/// Counts within a block. With 32 bits, twice as many counters fit a vector as with a `usize`.
fn count<T: Copy>(numbers: &[T], is_counted: impl Fn(T) -> bool) -> u64 {
    numbers.iter().map(|&number| u32::from(is_counted(number))).sum::<u32>().into()
}

/// One instruction, unlike `f32::min`, which has to look out for NaN.
fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
