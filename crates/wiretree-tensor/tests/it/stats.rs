use wiretree_tensor::Element::{Double, Integer, Single};
use wiretree_tensor::{Data, ElementType, Tensor};

use crate::{doubles, longs};

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    assert!((found.unwrap() - expected).abs() <= expected.abs() * 1e-12, "{found:?} is not {expected}");
}

#[test]
fn what_is_not_finite_is_counted_and_left_out() {
    let list = [f32::NAN, 4.0, f32::INFINITY, -0.0, f32::NEG_INFINITY];
    let stats = Tensor::new(ElementType::Float32, vec![5], Data::F32(&list)).unwrap().stats();
    assert_eq!((stats.count, stats.zeros, stats.nan, stats.inf), (5, 1, 1, 2));
    assert_eq!((stats.min, stats.max), (Some(Single(0.0)), Some(Single(4.0))));
    assert_eq!((stats.mean, stats.std), (Some(2.0), Some(2.0)));

    for list in [&[][..], &[f64::NAN; 5000]] {
        let stats = doubles(list).stats();
        assert_eq!((stats.min, stats.max, stats.mean, stats.std), (None, None, None, None));
        assert_eq!(stats.nan, list.len() as u64);
    }
}

/// Small integers have exact moments, which an offset must only shift.
#[test]
fn the_spread_survives_any_offset() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in [2, 15, 17, 4096, 4097, 70_001] {
        let small: Vec<i64> = (0..len).map(|index| random.i64(0..4) + index * 8 / len).collect();
        let (sum, squares) = small.iter().fold((0, 0), |(sum, squares), x| (sum + x, squares + x * x));
        let (mean, std) = (sum as f64 / len as f64, ((squares * len - sum * sum) as f64).sqrt() / len as f64);
        let (min, max) = (small.iter().min().unwrap(), small.iter().max().unwrap());

        for offset in [0, i64::MAX - 16, i64::MIN] {
            let stats = longs(&Vec::from_iter(small.iter().map(|x| x + offset))).stats();
            assert_eq!([stats.min, stats.max], [min, max].map(|x| Some(Integer((x + offset).into()))));
            assert_near(stats.mean, mean + offset as f64);
            assert_near(stats.std, std);
        }
        for offset in [0.0, 1e9, -4e15] {
            let stats = doubles(&Vec::from_iter(small.iter().map(|x| *x as f64 + offset))).stats();
            assert_eq!([stats.min, stats.max], [min, max].map(|x| Some(Double(*x as f64 + offset))));
            assert_near(stats.mean, mean + offset);
            assert_near(stats.std, std);
        }
    }
}

#[test]
fn doubles_of_any_size_neither_overflow_nor_vanish() {
    for unit in [f64::MAX / 4.0, 1e160, 1e-170, 1e-300] {
        for run in [1, 4096] {
            let stats = doubles(&[vec![-unit; run], vec![3.0 * unit; run]].concat()).stats();
            assert_near(stats.mean, unit);
            assert_near(stats.std, 2.0 * unit);
        }
    }
    assert_near(doubles(&[[f64::MIN; 4096], [f64::MAX; 4096]].concat()).stats().std, f64::MAX);
}

#[test]
fn a_constant_has_no_spread() {
    let stats = doubles(&[0.1; 10_000]).stats();
    assert_eq!((stats.mean, stats.std), (Some(0.1), Some(0.0)));
    assert_eq!(longs(&[i64::MAX - 300; 10_000]).stats().std, Some(0.0));
}

#[test]
fn repeats_are_counted_without_being_read() {
    let repeating = |len, list| Tensor::repeating(ElementType::Float64, vec![len], Data::F64(list)).unwrap().stats();
    let stats = repeating(5, &[5.0, 0.0]);
    assert_eq!(stats.zeros, 4);
    assert_near(stats.mean, 1.0);
    assert_near(stats.std, 2.0);
    assert_eq!(repeating(u64::MAX, &[1.0, f64::NAN]).nan, u64::MAX - 1);
    assert_eq!(repeating(1 << 60, &[]).zeros, 1 << 60);
}

#[test]
fn complex_numbers_count_by_magnitude() {
    let parts = [3.0, -4.0, 0.0, 0.0, f32::INFINITY, f32::NAN, 1.0, f32::INFINITY];
    let stats = Tensor::new(ElementType::Complex64, vec![4], Data::F32(&parts)).unwrap().stats();
    assert_eq!((stats.count, stats.max, stats.zeros, stats.nan, stats.inf), (4, Some(Double(5.0)), 1, 1, 1));
}
