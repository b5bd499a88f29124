//! Constants and weights that an attribute holds as plain values, and not as a `TensorProto`.

use wiretree::prelude::*;

use crate::tensor_proto::DataType;
use crate::{AttributeProto, ModelProto, NodeProto, TensorProto};

impl ModelProto {
    /// What [`tensors`](Self::tensors) leaves out because the model does not store it as a tensor, each made into one and
    /// with its path: a `Constant`'s `value_float`, `value_ints` and the like, and any node's list of floats, which is
    /// where the operators of `ai.onnx.ml` have their weights.
    ///
    /// A constant is named after its output, and any other list as in `LinearRegressor.coefficients`.
    pub fn plain_tensors(&self) -> Vec<(String, TensorProto)> {
        let mut found = Vec::new();
        for scope in self.scopes() {
            scope.each_attribute(|path, node, attribute| {
                let plain = node.and_then(|node| as_tensor(node, attribute));
                found.extend(plain.map(|(field, tensor)| (format!("{path}.{field}"), tensor)));
            });
        }
        found
    }
}

/// The field that holds the values, and the tensor.
fn as_tensor(node: &NodeProto, attribute: &AttributeProto) -> Option<(&'static str, TensorProto)> {
    let (floats, ints, strings) = (attribute.floats(), attribute.ints(), attribute.strings());
    let (field, ty, len) = match (node.op_type(), attribute.name()) {
        // Its value is that of the function's caller.
        _ if !attribute.ref_attr_name().is_empty() => return None,
        ("Constant", "value_float") => ("f", DataType::Float, None),
        ("Constant", "value_int") => ("i", DataType::Int64, None),
        ("Constant", "value_string") => ("s", DataType::String, None),
        ("Constant", "value_floats") => ("floats", DataType::Float, Some(floats.len())),
        ("Constant", "value_ints") => ("ints", DataType::Int64, Some(ints.len())),
        ("Constant", "value_strings") => ("strings", DataType::String, Some(strings.len())),
        _ if !floats.is_empty() => ("floats", DataType::Float, Some(floats.len())),
        _ => return None,
    };
    let name = node.constant_name().map_or_else(|| format!("{}.{}", node.op_type(), attribute.name()), str::to_owned);
    let mut tensor = TensorProto::builder();
    tensor.set_name(name).set_data_type(ty.number()).add_all_dims(len.map(|len| len as i64));
    match (ty, len) {
        (DataType::Float, None) => tensor.add_float_data(attribute.f()),
        (DataType::Float, Some(_)) => tensor.add_all_float_data(floats.iter().copied()),
        (DataType::Int64, None) => tensor.add_int64_data(attribute.i()),
        (DataType::Int64, Some(_)) => tensor.add_all_int64_data(ints.iter().copied()),
        (_, None) => tensor.add_string_data(attribute.s()),
        (_, Some(_)) => tensor.add_all_string_data(strings.iter()),
    };
    Some((field, tensor.build()))
}
