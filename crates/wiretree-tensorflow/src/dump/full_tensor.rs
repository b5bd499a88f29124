//! Summarises a tensor that was recorded whole.

use wiretree_tensor::{Element, Tensor};

use super::{NonFinite, Signs, Summary};
use crate::{DataType, TensorProto};

pub(super) fn summarize(tensor: &TensorProto) -> Option<Summary> {
    let dtype = Some(tensor.dtype()).filter(|dtype| *dtype != DataType::DtInvalid)?;
    let shape = tensor.extents()?;
    let size = shape.iter().try_fold(1u64, |size, extent| size.checked_mul(*extent))?;
    let rank = shape.len() as u64;
    let mut summary =
        Summary { dtype: Some(dtype), rank: Some(rank), shape: Some(shape), size: Some(size), ..Summary::default() };

    if dtype.element_type().is_some_and(|ty| !ty.is_integer()) {
        let (bad, signs) = count(&tensor.numbers().ok()?);
        summary.set_non_finite(bad);
        summary.signs = Some(signs);
    } else {
        summary.finite = Some(true);
    }
    Some(summary)
}

fn count(floats: &Tensor<'_>) -> (NonFinite, Signs) {
    let (mut bad, mut signs) = (NonFinite::default(), Signs::default());
    let stored = floats.stored_len();
    let repeated = floats.get(stored).map(|element| (element, floats.len() - stored));
    for (element, times) in floats.range(0..stored).map(|element| (element, 1)).chain(repeated) {
        let parts = if matches!(element, Element::ComplexSingle(_) | Element::ComplexDouble(_)) { 2 } else { 1 };
        for &number in &element.to_complex()[..parts] {
            let count = match number {
                _ if number.is_nan() => &mut bad.nan,
                f64::NEG_INFINITY => &mut bad.negative_infinity,
                f64::INFINITY => &mut bad.positive_infinity,
                0.0 => &mut signs.zero,
                ..0.0 => &mut signs.negative,
                _ => &mut signs.positive,
            };
            *count = count.saturating_add(times);
        }
    }
    (bad, signs)
}
