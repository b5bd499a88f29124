use wiretree_tensor::{Data, ElementType, Tensor, Tolerance};

use crate::{doubles, longs};

const EXACT: Tolerance = Tolerance { absolute: 0.0, relative: 0.0 };
const LOOSE: Tolerance = Tolerance { absolute: 1e9, relative: 1e9 };

#[test]
fn differences_are_gathered_from_every_block() {
    let before = vec![2.0; 100_000];
    let mut after = before.clone();
    (after[5000], after[50_000], after[70_000], after[99_999]) = (2.5, f64::NAN, f64::INFINITY, 1.0);
    let compare = |absolute, relative| doubles(&before).compare(&doubles(&after), Tolerance { absolute, relative });

    let found = compare(0.0, 0.0).unwrap();
    assert_eq!((found.differing, found.first, found.new_nan, found.new_inf), (4, Some(5000), 1, 1));
    assert_eq!((found.max_absolute, found.max_relative), (Some(1.0), Some(0.5)));
    for (absolute, relative, differing) in [(0.4, 0.0, 4), (0.5, 0.0, 3), (0.0, 0.25, 3), (0.5, 0.25, 2)] {
        assert_eq!(compare(absolute, relative).unwrap().differing, differing);
    }
    assert_eq!(doubles(&before).compare(&doubles(&before[1..]), EXACT), None);
}

#[test]
fn no_tolerance_covers_what_is_not_finite() {
    let (nan, inf) = (f64::NAN, f64::INFINITY);
    let same = doubles(&[nan, inf, 0.0]).compare(&doubles(&[-nan, inf, -0.0]), EXACT).unwrap();
    assert_eq!(same.differing, 0);
    let found = doubles(&[nan, inf, inf, inf]).compare(&doubles(&[1.0, 1.0, -inf, nan]), LOOSE).unwrap();
    assert_eq!((found.differing, found.max_absolute, found.new_nan, found.new_inf), (4, None, 1, 0));
}

#[test]
fn integers_are_compared_exactly() {
    let found = longs(&[i64::MAX, 0]).compare(&longs(&[i64::MAX - 1, 1]), LOOSE).unwrap();
    assert_eq!((found.differing, found.max_absolute, found.max_relative), (2, Some(1.0), Some(f64::INFINITY)));
}

#[test]
fn repeats_are_compared_without_being_read() {
    let repeating = |list| Tensor::repeating(ElementType::Float32, vec![1 << 60], Data::F32(list)).unwrap();
    let found = repeating(&[1.0]).compare(&repeating(&[1.0, 1.0, f32::NAN]), EXACT).unwrap();
    assert_eq!((found.differing, found.first, found.new_nan), ((1 << 60) - 2, Some(2), (1 << 60) - 2));
}
