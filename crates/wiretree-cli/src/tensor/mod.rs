//! ONNX's and TensorFlow's tensors among the messages that a command reads. The kits decode them.

mod comments;
mod data_files;
pub mod misfit;
pub mod values;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use wiretree::prelude::*;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree_onnx::ExternalData;
use wiretree_tensor::{Tensor, TensorError};

pub use self::comments::Comments;
pub use self::data_files::DataFiles;
use crate::mapping;

const ONNX: &str = "onnx.TensorProto";
const TENSORFLOW: &str = "tensorflow.TensorProto";

/// A tensor of either kit.
pub enum TensorMessage {
    /// With its external data, once [`DataFiles::load`] has found that.
    Onnx(wiretree_onnx::TensorProto, Option<Bytes>),
    Tensorflow(wiretree_tensorflow::TensorProto),
}

impl From<wiretree_onnx::TensorProto> for TensorMessage {
    fn from(tensor: wiretree_onnx::TensorProto) -> Self {
        Self::Onnx(tensor, None)
    }
}

impl TensorMessage {
    /// The message as a tensor, if its type is a built-in one or a user's copy of that.
    pub fn of(message: &DynamicMessage) -> Option<Self> {
        match message.descriptor().full_name() {
            ONNX => Some(Self::Onnx(message.to_message().ok()?, None)),
            TENSORFLOW => Some(Self::Tensorflow(message.to_message().ok()?)),
            _ => None,
        }
    }

    pub fn external(&self) -> Option<ExternalData<'_>> {
        if let Self::Onnx(tensor, _) = self { tensor.external() } else { None }
    }

    pub fn numbers(&self) -> Result<Tensor<'_>, TensorError> {
        let numbers = match self {
            Self::Onnx(tensor, Some(external)) => tensor.numbers_in(external),
            Self::Onnx(tensor, None) => tensor.numbers(),
            Self::Tensorflow(tensor) => tensor.numbers(),
        };
        Ok(numbers?.on_read(release_pages_now_and_then))
    }

    /// The data, unless it is a list.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Onnx(_, Some(external)) => Some(external),
            Self::Onnx(tensor, None) => tensor.raw_data_opt(),
            Self::Tensorflow(tensor) => Some(tensor.tensor_content()).filter(|content| !content.is_empty()),
        }
    }

    /// Whether more than one field or file holds numbers. Only one of them is read.
    pub fn has_surplus_data(&self) -> bool {
        let message = match self {
            Self::Onnx(tensor, _) => tensor.as_dynamic(),
            Self::Tensorflow(tensor) => tensor.as_dynamic(),
        };
        let ty = message.descriptor();
        let fields = data_fields(&ty).iter().filter_map(|number| ty.field_by_number(*number));
        fields.filter(|field| message.has_field(field)).count() + usize::from(self.external().is_some()) > 1
    }

    /// The element type, as its ecosystem spells it.
    pub fn type_name(&self) -> String {
        match self {
            Self::Onnx(tensor, _) => wiretree_onnx::element_type_name(tensor.data_type()),
            Self::Tensorflow(tensor) => tensor.dtype().python_name(),
        }
    }
}

/// The fields that can hold a tensor's numbers. Other types have none.
pub fn data_fields(ty: &MessageDescriptor) -> &'static [u32] {
    match ty.full_name() {
        ONNX => &wiretree_onnx::TensorProto::NUMERIC_DATA_FIELDS,
        TENSORFLOW => &wiretree_tensorflow::TensorProto::NUMERIC_DATA_FIELDS,
        _ => &[],
    }
}

/// Whether two tensors' data has the same bytes.
pub fn are_equal((a, b): (&[u8], &[u8])) -> bool {
    const PIECE: usize = 1 << 20;
    let pieces = a.chunks(PIECE).zip(b.chunks(PIECE));
    a.len() == b.len() && pieces.inspect(|(a, b)| release_pages_now_and_then(a.len() + b.len())).all(|(a, b)| a == b)
}

/// Keeps mapped weights from all becoming resident as they are read.
fn release_pages_now_and_then(bytes_read: usize) {
    const STRIDE: usize = 8 << 20;
    static READ: AtomicUsize = AtomicUsize::new(0);
    if READ.fetch_add(bytes_read, Relaxed) % STRIDE + bytes_read >= STRIDE {
        mapping::release_pages();
    }
}

/// `[2,3]`, as in ONNX's model text.
pub fn shape_text(shape: &[impl ToString]) -> String {
    format!("[{}]", Vec::from_iter(shape.iter().map(ToString::to_string)).join(","))
}

/// A float with four significant digits, for people to read.
pub fn rounded(number: f64) -> String {
    let short = format!("{number:.3e}").parse().ok().filter(|short: &f64| short.is_finite());
    format!("{:?}", short.unwrap_or(number))
}
