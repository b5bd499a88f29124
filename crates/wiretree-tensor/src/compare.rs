//! How two versions of a tensor differ.

use std::ops::Range;

use crate::block::{Numbers, reduce};
use crate::{Element, Tensor};

/// How far a float may move and still be equal: by `absolute`, plus `relative` times the magnitude that it had. By
/// default, not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// NumPy's `atol`.
    pub absolute: f64,
    /// NumPy's `rtol`.
    pub relative: f64,
}

/// How the elements of two tensors differ. The default is that they do not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// How many elements differ by more than the tolerance.
    pub differing: u64,
    /// The position of the first of them.
    pub first: Option<u64>,
    /// The largest difference among those of them that were finite and still are.
    pub max_absolute: Option<f64>,
    /// Likewise, relative to the earlier magnitude. It is infinite if a zero has changed.
    pub max_relative: Option<f64>,
    /// How many have become NaN.
    pub new_nan: u64,
    /// How many have become infinite.
    pub new_inf: u64,
}

impl Tensor<'_> {
    /// Compares the elements with those of a later version, position by position. `None` if their numbers differ.
    ///
    /// The element types and the shapes may differ. NaN equals NaN, and zero equals negative zero. The tolerance does not
    /// apply between integers.
    ///
    /// ```
    /// use wiretree_tensor::{Data, ElementType, Tensor, Tolerance};
    ///
    /// let before = Tensor::new(ElementType::Float32, vec![3], Data::F32(&[1.0, 2.0, 4.0]))?;
    /// let after = Tensor::new(ElementType::Float64, vec![3], Data::F64(&[1.0001, 2.0, 5.0]))?;
    /// let found = before.compare(&after, Tolerance { absolute: 1e-3, relative: 0.0 }).expect("both have three");
    /// assert_eq!((found.differing, found.first, found.max_relative), (1, Some(2), Some(0.25)));
    /// # Ok::<(), wiretree_tensor::TensorError>(())
    /// ```
    pub fn compare(&self, after: &Tensor<'_>, tolerance: Tolerance) -> Option<Comparison> {
        if self.len() != after.len() {
            return None;
        }
        let are_real_floats =
            [self, after].map(Tensor::element_type).iter().all(|ty| !ty.is_integer() && ty.parts() == 1);
        let of_block = |range: Range<u64>| {
            let (old, new) = (self.block(range.clone()), after.block(range.clone()));
            match (&old.numbers, &new.numbers) {
                (old, new) if old == new => Comparison::default(),
                // The usual case gets a loop of its own, in which the kind of each element is a constant.
                (Numbers::Singles(old), Numbers::Singles(new)) if are_real_floats => {
                    let pairs = old.iter().zip(new).map(|(old, new)| (Element::Single(*old), Element::Single(*new)));
                    Comparison::of_pairs(range, pairs, tolerance)
                }
                _ => Comparison::of_pairs(range, old.into_elements().zip(new.into_elements()), tolerance),
            }
        };
        let stored = self.stored_len().max(after.stored_len());
        let found = reduce(0..stored, &of_block, Comparison::merge);
        Some(match self.len() - stored {
            0 => found,
            repeats => found.merge(of_block(stored..stored + 1).repeated(repeats)),
        })
    }
}

impl Comparison {
    fn of_pairs(indexes: Range<u64>, pairs: impl Iterator<Item = (Element, Element)>, tolerance: Tolerance) -> Self {
        let differences = indexes.zip(pairs).filter_map(|(index, (old, new))| Self::of(index, old, new, tolerance));
        differences.fold(Self::default(), Self::merge)
    }

    /// Of one element, if it differs.
    #[inline(always)]
    fn of(index: u64, old: Element, new: Element, tolerance: Tolerance) -> Option<Self> {
        let differs = Self { differing: 1, first: Some(index), ..Self::default() };
        let moved = |distance: f64, magnitude: f64| Self {
            max_absolute: Some(distance),
            max_relative: Some(distance / magnitude),
            ..differs
        };
        if let (Some(old), Some(new)) = (integer(old), integer(new)) {
            return (old != new).then(|| moved(old.abs_diff(new) as f64, old.abs() as f64));
        }
        let (old, new) = (old.to_complex(), new.to_complex());
        let is_nan = |parts: [f64; 2]| parts.iter().any(|part| part.is_nan());
        let is_infinite = |parts: [f64; 2]| !is_nan(parts) && parts.iter().any(|part| part.is_infinite());
        if old == new || (is_nan(old) && is_nan(new)) {
            return None;
        }
        if !old.iter().chain(&new).all(|part| part.is_finite()) {
            let new_inf = is_infinite(new) && !is_infinite(old);
            return Some(Self { new_nan: is_nan(new).into(), new_inf: new_inf.into(), ..differs });
        }
        let (distance, magnitude) = (length([new[0] - old[0], new[1] - old[1]]), length(old));
        (distance > tolerance.absolute + tolerance.relative * magnitude).then(|| moved(distance, magnitude))
    }

    /// The comparison of the same elements, each so many times over.
    fn repeated(self, times: u64) -> Self {
        Self { differing: self.differing * times, new_nan: self.new_nan * times, new_inf: self.new_inf * times, ..self }
    }

    fn merge(self, later: Self) -> Self {
        let larger = |a: Option<f64>, b: Option<f64>| if a >= b { a } else { b };
        Self {
            differing: self.differing + later.differing,
            first: self.first.or(later.first),
            max_absolute: larger(self.max_absolute, later.max_absolute),
            max_relative: larger(self.max_relative, later.max_relative),
            new_nan: self.new_nan + later.new_nan,
            new_inf: self.new_inf + later.new_inf,
        }
    }
}

fn integer(element: Element) -> Option<i128> {
    match element {
        Element::Bool(value) => Some(value.into()),
        Element::Integer(value) => Some(value),
        _ => None,
    }
}

/// The distance from zero, always finite. `hypot` is slow, and real numbers do not need it.
fn length([real, imaginary]: [f64; 2]) -> f64 {
    let length = if imaginary == 0.0 { real.abs() } else { real.hypot(imaginary) };
    length.min(f64::MAX)
}
