//! Finding a tensor whose data does not suit its shape.

use std::collections::HashSet;

use wiretree::reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, Value};
use wiretree_tensor::TensorError;

use super::{TensorMessage, data_fields};
use crate::unknown::messages_in;

/// Whether a message of this type can be a tensor or hold one.
pub fn can_be_in(ty: &MessageDescriptor) -> bool {
    let (mut pending, mut seen) = (vec![ty.clone()], HashSet::new());
    while let Some(ty) = pending.pop() {
        if !data_fields(&ty).is_empty() {
            return true;
        } else if seen.insert(ty.full_name().to_owned()) {
            pending.extend(ty.fields().filter_map(|field| field.message_type()));
        }
    }
    false
}

/// The path of the first such tensor in `message`, and what is wrong. External data is not looked at.
pub fn first_in(message: &DynamicMessage) -> Option<(String, TensorError)> {
    if let Some(tensor) = TensorMessage::of(message) {
        return Some((String::new(), tensor.misfit()?));
    }
    message.field_refs().find_map(|(field, value)| {
        messages_in(value).enumerate().find_map(|(index, child)| {
            let (below, error) = first_in(child)?;
            let dot = if below.is_empty() { "" } else { "." };
            Some((format!("{}{dot}{below}", step(field, value, index)), error))
        })
    })
}

/// The step to the message at `index` among those of a field.
fn step(field: &FieldDescriptor, value: Value<'_>, index: usize) -> String {
    let name = field.name();
    match value.as_map().and_then(|map| map.iter().nth(index)) {
        Some((Value::String(key), _)) => format!("{name}[{key:?}]"),
        None if field.is_list() => format!("{name}[{index}]"),
        _ => name.to_owned(),
    }
}

impl TensorMessage {
    fn misfit(&self) -> Option<TensorError> {
        match (self, self.numbers().err()?) {
            // TensorFlow, unlike ONNX, has tensors whose shape is not known.
            (_, error @ TensorError::WrongLength { .. }) | (Self::Onnx(..), error @ TensorError::BadShape) => {
                Some(error)
            }
            (Self::Onnx(tensor, _), TensorError::NotNumeric(_))
                if tensor.external().is_none() && !tensor.has_segment() =>
            {
                let (found, Some(needed)) = (tensor.string_data().len() as u64, tensor.element_count()) else {
                    return Some(TensorError::BadShape);
                };
                (found != needed).then_some(TensorError::WrongLength { found, needed, unit: "strings" })
            }
            _ => None,
        }
    }
}
