//! What `show` adds to a tensor: the name of its element type, and its first elements as numbers.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wiretree::reflect::{DynamicMessage, Value};
use wiretree::text::Commenter;
use wiretree_onnx::tensor_proto::DataType;
use wiretree_onnx::{optional_proto, sequence_proto};
use wiretree_tensor::{Data, Tensor, TensorError};

use super::{DataFiles, TensorMessage, shape_text};
use crate::terminal::safe;

const ELEMENTS_SHOWN: u64 = 8;

/// Comments on the messages of one file.
#[derive(Debug)]
pub struct Comments {
    file: PathBuf,
    data_files: DataFiles,
}

impl Comments {
    pub fn new(file: impl AsRef<Path>) -> Self {
        Self { file: file.as_ref().to_owned(), data_files: DataFiles::default() }
    }

    fn first_elements(&self, tensor: TensorMessage) -> Result<Option<String>> {
        let tensor = self.data_files.load(tensor, &self.file)?;
        let numbers = match tensor.numbers() {
            Ok(numbers) if !is_legible(&numbers) => numbers,
            Ok(_) | Err(TensorError::NotNumeric(_) | TensorError::UnknownType(_)) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let mut shown = Vec::from_iter(numbers.range(0..ELEMENTS_SHOWN).map(|element| element.to_string()));
        shown.extend((numbers.len() > ELEMENTS_SHOWN).then(|| "...".to_owned()));
        Ok(Some(format!("{}{}: {}", tensor.type_name(), shape_text(numbers.shape()), shown.join(", "))))
    }
}

impl Commenter for Comments {
    /// ONNX declares these fields as plain integers, and not as the enums that they hold.
    fn on_field(&self, message: &DynamicMessage, number: u32) -> Option<String> {
        let ty = message.descriptor();
        let (holder, field) = (ty.full_name().strip_prefix("onnx.")?, ty.field_by_number(number)?);
        let Value::I32(value) = message.field_exact(&field) else { return None };
        let name = match (holder, field.name()) {
            ("SequenceProto", "elem_type") => sequence_proto::DataType::from_number(value)?.name(),
            ("OptionalProto", "elem_type") => optional_proto::DataType::from_number(value)?.name(),
            (_, "data_type" | "elem_type" | "key_type") => DataType::from_number(value)?.name(),
            _ => return None,
        };
        Some(name.to_owned())
    }

    fn on_message(&self, message: &DynamicMessage) -> Option<String> {
        let comment = self.first_elements(TensorMessage::of(message)?);
        comment.unwrap_or_else(|error| Some(safe(format_args!("{error:#}"))))
    }
}

/// Whether the tensor's own fields show each element as a number already.
fn is_legible(numbers: &Tensor<'_>) -> bool {
    let ty = numbers.element_type();
    let lists_numbers = match numbers.data() {
        Data::Bytes(_) => false,
        // This list also holds the bits of small floats, and several small integers at a time.
        Data::I32(_) => ty.is_integer() && ty.bits() >= 8,
        _ => true,
    };
    numbers.is_empty() || (lists_numbers && numbers.stored_len() == numbers.len())
}
