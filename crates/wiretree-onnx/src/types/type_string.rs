//! Type strings, the notation of operator schemas and of onnxruntime's messages.

use wiretree::prelude::*;

use super::{MAX_DEPTH, ParseTypeError, is_space};
use crate::tensor_proto::DataType;
use crate::type_proto::Value;
use crate::{TypeProto, element_type_name};

impl TypeProto {
    /// The type string, which leaves out shapes: `map(int64,tensor(float))`.
    ///
    /// ONNX refuses to print an incomplete type. Here a missing element type is `undefined` and a missing inner type
    /// is left empty, as in model text.
    ///
    /// Nothing is quoted, as in ONNX, so an opaque type with a comma in its names may read back as another one.
    /// [`to_model_text`](Self::to_model_text) quotes them.
    pub fn to_type_string(&self) -> String {
        self.print(|value| match value {
            Value::SequenceType(_) => "seq(".to_owned(),
            Value::OptionalType(_) => "optional(".to_owned(),
            Value::MapType(map) => format!("map({},", element_type_name(map.key_type())),
            Value::TensorType(tensor) => format!("tensor({})", element_type_name(tensor.elem_type())),
            Value::SparseTensorType(tensor) => format!("sparse_tensor({})", element_type_name(tensor.elem_type())),
            Value::OpaqueType(opaque) if opaque.domain().is_empty() => format!("opaque({})", opaque.name()),
            Value::OpaqueType(opaque) => format!("opaque({},{})", opaque.domain(), opaque.name()),
        })
    }

    /// Parses a type string as leniently as ONNX does: a bare element type is a scalar tensor, a lone word in
    /// `opaque(..)` is the name, and a parenthesis may be missing.
    ///
    /// ```
    /// use wiretree_onnx::TypeProto;
    ///
    /// let scores = TypeProto::from_type_string("seq( map(string, float) )")?;
    /// assert_eq!(scores.to_type_string(), "seq(map(string,tensor(float)))");
    ///
    /// let error = TypeProto::from_type_string("tensor(float32)").unwrap_err();
    /// assert_eq!(error.to_string(), r#"unknown element type "float32" at byte 7"#);
    /// # Ok::<(), wiretree_onnx::ParseTypeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not a type even so.
    pub fn from_type_string(text: &str) -> Result<Self, ParseTypeError> {
        let element = |name: &str| match DataType::from_type_name(name) {
            None | Some(DataType::Undefined) => {
                Err(ParseTypeError::new(text, name, format!("unknown element type {name:?}")))
            }
            Some(element) => Ok(element.number()),
        };
        let mut whole = Self::builder();
        let mut inner = &mut whole;
        let mut rest = trim(text);
        for _ in 0..=MAX_DEPTH {
            if let Some(item) = arguments(rest, "seq") {
                (inner, rest) = (inner.sequence_type_mut().elem_type_mut(), item);
                continue;
            } else if let Some(item) = arguments(rest, "optional") {
                (inner, rest) = (inner.optional_type_mut().elem_type_mut(), item);
                continue;
            } else if let Some(entry) = arguments(rest, "map") {
                // Without a comma, ONNX takes the one type for both.
                let (key, value) = entry.split_once(',').unwrap_or((entry, entry));
                (inner, rest) = (inner.map_type_mut().set_key_type(element(trim(key))?).value_type_mut(), trim(value));
                continue;
            } else if let Some(parts) = arguments(rest, "opaque") {
                let (domain, name) = parts.split_once(',').unwrap_or(("", parts));
                let opaque = inner.opaque_type_mut();
                if !domain.is_empty() {
                    opaque.set_domain(domain);
                }
                if !name.is_empty() {
                    opaque.set_name(name);
                }
            } else if let Some(name) = arguments(rest, "sparse_tensor") {
                inner.sparse_tensor_type_mut().set_elem_type(element(name)?);
            } else if let Some(name) = arguments(rest, "tensor") {
                inner.tensor_type_mut().set_elem_type(element(name)?);
            } else {
                inner.tensor_type_mut().set_elem_type(element(rest)?).shape_mut();
            }
            return Ok(whole.build());
        }
        Err(ParseTypeError::too_deep(text, rest))
    }
}

/// What follows `keyword`, without the parentheses around it.
fn arguments<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let text = trim(text.strip_prefix(keyword)?);
    let text = text.strip_prefix('(').unwrap_or(text);
    Some(trim(text.strip_suffix(')').unwrap_or(text)))
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}
