use wiretree::text;
use wiretree_onnx::{ModelProto, TensorProto};

fn numbers(tensor: &str) -> String {
    match text::parse::<TensorProto>(tensor).unwrap().numbers() {
        Ok(numbers) => Vec::from_iter(numbers.iter().map(|element| element.to_string())).join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn each_type_is_found_in_its_field() {
    for (tensor, expected) in [
        ("data_type: 1 float_data: 0.1", "0.1"),
        ("data_type: 10 dims: 2 int32_data: [0x3c00, 0xc000]", "1.0 -2.0"),
        ("data_type: 12 uint64_data: 4294967295", "4294967295"),
        ("data_type: 15 double_data: [1, 2]", "(1.0, 2.0)"),
        ("data_type: 22 dims: 3 int32_data: [0x8f, 7]", "-1 -8 7"),
        ("data_type: 27 dims: 2 int32_data: [1, 0x3f]", "0.125 -7.5"),
        (r"data_type: 27 dims: 2 raw_data: '\xc1\x0f'", "0.125 -7.5"),
        (r"data_type: 3 raw_data: '\xff' int32_data: 5", "-1"),
        ("data_type: 7 dims: 9 segment { begin: 4 end: 6 } int64_data: [4, 5]", "4 5"),
        ("data_type: 7 dims: 0", ""),
    ] {
        assert_eq!(numbers(tensor), expected, "{tensor}");
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    for (tensor, expected) in [
        ("", "the tensor has no element type"),
        ("data_type: 99", "the element type 99 is not known"),
        ("data_type: 8 string_data: 'a'", "elements of type string are not numbers"),
        ("data_type: 1 dims: -1", "the shape is unknown, negative or too large"),
        ("data_type: 1 dims: 2 raw_data: 'abcd'", "the shape needs 8 bytes, but the tensor has 4"),
        ("data_type: 1 dims: 2 double_data: [1, 2]", "the shape needs 2 values, but the tensor has 0"),
        ("data_type: 1 dims: 0 data_location: EXTERNAL", "the data is in another file"),
    ] {
        assert_eq!(numbers(tensor), expected, "{tensor}");
    }
}

#[test]
fn a_constant_lends_its_tensor_a_name() {
    let model: ModelProto = text::parse(
        "graph { initializer { name: 'w' } node { op_type: 'Constant' output: 'c' attribute { t {} } }
                 node { op_type: 'ConstantOfShape' output: 'filled' attribute { t {} } } }",
    )
    .unwrap();
    assert_eq!(Vec::from_iter(model.placed_tensors().map(|placed| placed.name())), [Some("w"), Some("c"), None]);
}
