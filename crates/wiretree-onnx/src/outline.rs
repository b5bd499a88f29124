//! Reads a model without its weights.

use wiretree::prelude::*;
use wiretree::reflect::MessageDescriptor;
use wiretree::wire::{self, Value};
use wiretree::{IntoBytes, ParseError, ParseOptions};

use crate::{ModelProto, TensorProto};

/// Fields up to this size are kept whole. They hold shapes and axes more often than weights.
const SMALL: usize = 1024;
/// Anything nested deeper is kept whole too, which bounds the recursion.
const MAX_DEPTH: usize = 100;

impl ModelProto {
    /// Parses a model but leaves out the numbers of each tensor that has more than 1 KiB of them, without reading them.
    /// The result describes the model, and must not be saved in its place.
    ///
    /// Plain [`parse`](Message::parse) does not read `raw_data` either, but it decodes lists such as `float_data`.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree_onnx::ModelProto;
    ///
    /// let mut model = ModelProto::builder();
    /// let weights = model.graph_mut().initializer_mut().push_default();
    /// weights.set_data_type(1).add_dims(1000).add_all_float_data([0.5; 1000]);
    ///
    /// let outline = ModelProto::parse_outline(model.to_vec(), &wiretree::ParseOptions::new())?;
    /// assert!(outline.graph().initializer()[0].float_data().is_empty());
    /// assert_eq!(outline.inventory(), model.inventory());
    /// # Ok::<(), wiretree::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Message::parse_with`].
    pub fn parse_outline(input: impl IntoBytes, options: &ParseOptions) -> Result<Self, ParseError> {
        let input = input.into_bytes();
        let outline =
            without_weights(&input, &Self::descriptor(), 0).and_then(|bytes| Self::parse_with(bytes, options));
        // Only a parse of the whole can say where in the input a fault lies.
        outline.or_else(|_| Self::parse_with(input, options))
    }
}

fn without_weights(message: &[u8], ty: &MessageDescriptor, depth: usize) -> Result<Vec<u8>, ParseError> {
    // An external tensor should have no numbers, and its check must see any that it has.
    let drops_data = *ty == TensorProto::descriptor()
        && wire::Reader::new(message).flatten().all(|field| field.number != TensorProto::EXTERNAL_DATA_FIELD_NUMBER);
    let mut kept = Vec::new();
    for field in wire::Reader::new(message) {
        let field = field?;
        match field.value {
            Value::LengthDelimited(body) if body.len() > SMALL && depth < MAX_DEPTH => {
                if let Some(inner) = ty.field_by_number(field.number).and_then(|declared| declared.message_type()) {
                    let body = without_weights(body, &inner, depth + 1)?;
                    wire::write_field(&mut kept, field.number, Value::LengthDelimited(&body));
                } else if !(drops_data && TensorProto::NUMERIC_DATA_FIELDS.contains(&field.number)) {
                    kept.extend_from_slice(&message[field.range]);
                }
            }
            _ => kept.extend_from_slice(&message[field.range]),
        }
    }
    Ok(kept)
}
