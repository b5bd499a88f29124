use wiretree_tensor::ElementType::*;
use wiretree_tensor::{Data, Element, Tensor, TensorError};

fn text(tensor: Result<Tensor<'_>, TensorError>) -> String {
    match tensor {
        Ok(tensor) => Vec::from_iter(tensor.iter().map(|element| element.to_string())).join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn small_floats_have_their_least_greatest_and_special_values() {
    for (ty, bits, expected) in [
        (Float16, &[1, 0x7bff, 0x8000, 0xfc00, 0x7c01][..], "5.9604645e-8 65504.0 -0.0 -inf NaN"),
        (Bfloat16, &[0x3f80, 0xc049, 0x7f80], "1.0 -3.140625 inf"),
        (Float8E4m3fn, &[1, 0x7e, 0x80, 0xff], "0.001953125 448.0 -0.0 NaN"),
        (Float8E4m3fnuz, &[1, 0x7f, 0x80, 0xff], "0.0009765625 240.0 NaN -240.0"),
        (Float8E4m3b11fnuz, &[0x7f, 0x80], "30.0 NaN"),
        (Float8E5m2, &[0x7b, 0x7c, 0x7d], "57344.0 inf NaN"),
        (Float8E5m2fnuz, &[0x7f, 0x80], "57344.0 NaN"),
        (Float8E8m0fnu, &[0, 127, 254, 255], "5.877472e-39 1.0 1.7014118e38 NaN"),
        (Float6E2m3fn, &[1, 0x1f, 0x3f], "0.125 7.5 -7.5"),
        (Float6E3m2fn, &[1, 0x1f], "0.0625 28.0"),
        (Float4E2m1fn, &[1, 7, 0xf], "0.5 6.0 -6.0"),
    ] {
        assert_eq!(text(Tensor::new(ty, vec![bits.len() as u64], Data::I32(bits))), expected, "{ty:?}");
    }
}

#[test]
fn integers_keep_their_sign_and_every_bit() {
    let ones = |ty: wiretree_tensor::ElementType| {
        text(Tensor::new(ty, vec![], Data::Bytes(&vec![0xff; ty.bits().div_ceil(8) as usize])))
    };
    assert_eq!([Int2, Int4, Int8, Int16, Int32, Int64].map(ones), ["-1"; 6]);
    assert_eq!(
        [Bool, Uint2, Uint4, Uint8, Uint16, Uint32, Uint64].map(ones),
        ["true", "3", "15", "255", "65535", "4294967295", "18446744073709551615"]
    );
}

#[test]
fn packed_elements_are_found_from_any_position() {
    assert_eq!(text(Tensor::packed(Int4, vec![3], Data::Bytes(&[0x8f, 0x07, 0xaa]))), "-1 -8 7");
    assert_eq!(text(Tensor::packed(Uint2, vec![5], Data::I32(&[0b1110_0100, 2]))), "0 1 2 3 2");

    let mut random = fastrand::Rng::with_seed(1);
    let apart: Vec<u8> = (0..9001).map(|_| random.u8(..64)).collect();
    let mut packed = vec![0; (apart.len() * 6).div_ceil(8)];
    for bit in 0..apart.len() * 6 {
        packed[bit / 8] |= (apart[bit / 6] >> (bit % 6) & 1) << (bit % 8);
    }
    let expected = Vec::from_iter(Tensor::new(Float6E2m3fn, vec![9001], Data::Bytes(&apart)).unwrap().iter());
    let tensor = Tensor::packed(Float6E2m3fn, vec![9001], Data::Bytes(&packed)).unwrap();
    for start in [0, 1, 2, 3, 9000] {
        assert_eq!(Vec::from_iter(tensor.range(start..u64::MAX)), expected[start as usize..]);
    }
}

#[test]
fn the_last_element_repeats() {
    assert_eq!(text(Tensor::repeating(Int8, vec![2, 2], Data::I32(&[1, -2]))), "1 -2 -2 -2");
    assert_eq!(text(Tensor::repeating(Int8, vec![1], Data::I32(&[1, -2]))), "1");
    assert_eq!(text(Tensor::repeating(Bool, vec![2], Data::Bool(&[]))), "false false");
    assert_eq!(text(Tensor::repeating(Complex64, vec![2], Data::F32(&[1.0, -2.0]))), "(1.0, -2.0) (1.0, -2.0)");

    let huge = Tensor::repeating(Float32, vec![u64::MAX], Data::F32(&[1.0, 2.0])).unwrap();
    assert_eq!((huge.get(u64::MAX - 1), huge.get(u64::MAX)), (Some(Element::Single(2.0)), None));
    assert_eq!(huge.range(u64::MAX - 2..u64::MAX).count(), 2);
}

#[test]
fn data_must_fit_the_shape() {
    let three = Data::F32(&[0.0; 3]);
    assert_eq!(text(Tensor::new(Float32, vec![2], three)), "the shape needs 2 values, but the tensor has 3");
    assert_eq!(text(Tensor::repeating(Complex64, vec![2], three)), "the shape needs 4 values, but the tensor has 3");
    assert_eq!(text(Tensor::packed(Int4, vec![3], Data::Bytes(&[0]))), "the shape needs 2 bytes, but the tensor has 1");
    for shape in [vec![1 << 32, 1 << 32], vec![1 << 62]] {
        assert_eq!(Tensor::new(Float32, shape, Data::Bytes(&[])).unwrap_err(), TensorError::BadShape);
    }
    assert!(Tensor::new(Float32, vec![u64::MAX, u64::MAX, 0], Data::Bytes(&[])).unwrap().is_empty());
}

#[test]
fn npy_has_an_aligned_header_and_widened_elements() {
    let mut file = Vec::new();
    Tensor::packed(Int4, vec![2], Data::Bytes(&[0x1f])).unwrap().write_npy(&mut file).unwrap();
    let (header, data) = file.split_at(128);
    assert!(header.starts_with(b"\x93NUMPY\x01\x00\x76\x00{'descr': '|i1', 'fortran_order': False, 'shape': (2,)} "));
    assert_eq!((header[127], data), (b'\n', &[0xff, 1][..]));
    assert!(Tensor::new(Int8, vec![1; 65], Data::Bytes(&[0])).unwrap().write_npy(&mut file).is_err());
}
