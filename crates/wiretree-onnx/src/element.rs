//! Element types, and the sizes of tensors.

use wiretree_tensor::ElementType;

use crate::TensorProto;
use crate::tensor_proto::{DataType, Segment};

impl DataType {
    /// The name in ONNX's notations, such as `float16`.
    pub fn type_name(self) -> String {
        self.name().to_ascii_lowercase()
    }

    /// The element type with this name in ONNX's notations.
    pub fn from_type_name(name: &str) -> Option<Self> {
        Self::VALUES.iter().copied().find(|element| element.type_name() == name)
    }

    /// The bits that one element takes in `raw_data` or an external file. Strings and `UNDEFINED` have no such size.
    pub fn bits(self) -> Option<u32> {
        self.element_type().map(ElementType::bits)
    }

    /// How the elements are stored, if they are numbers.
    pub fn element_type(self) -> Option<ElementType> {
        Some(match self {
            Self::Undefined | Self::String => return None,
            Self::Bool => ElementType::Bool,
            Self::Int2 => ElementType::Int2,
            Self::Int4 => ElementType::Int4,
            Self::Int8 => ElementType::Int8,
            Self::Int16 => ElementType::Int16,
            Self::Int32 => ElementType::Int32,
            Self::Int64 => ElementType::Int64,
            Self::Uint2 => ElementType::Uint2,
            Self::Uint4 => ElementType::Uint4,
            Self::Uint8 => ElementType::Uint8,
            Self::Uint16 => ElementType::Uint16,
            Self::Uint32 => ElementType::Uint32,
            Self::Uint64 => ElementType::Uint64,
            Self::Float4e2m1 => ElementType::Float4E2m1fn,
            Self::Float6e2m3 => ElementType::Float6E2m3fn,
            Self::Float6e3m2 => ElementType::Float6E3m2fn,
            Self::Float8e4m3fn => ElementType::Float8E4m3fn,
            Self::Float8e4m3fnuz => ElementType::Float8E4m3fnuz,
            Self::Float8e5m2 => ElementType::Float8E5m2,
            Self::Float8e5m2fnuz => ElementType::Float8E5m2fnuz,
            Self::Float8e8m0 => ElementType::Float8E8m0fnu,
            Self::Float16 => ElementType::Float16,
            Self::Bfloat16 => ElementType::Bfloat16,
            Self::Float => ElementType::Float32,
            Self::Double => ElementType::Float64,
            Self::Complex64 => ElementType::Complex64,
            Self::Complex128 => ElementType::Complex128,
        })
    }
}

/// The name of the element type with this number, which the schema stores as a plain integer. A type newer than this
/// crate keeps its number, as in `unknown29`.
pub fn element_type_name(number: i32) -> String {
    DataType::from_number(number).map_or_else(|| format!("unknown{number}"), DataType::type_name)
}

impl Segment {
    pub(crate) fn element_count(&self) -> Option<u64> {
        self.end().checked_sub(self.begin())?.try_into().ok()
    }
}

impl TensorProto {
    /// The number of elements by the shape. `None` if an extent is negative or the product overflows.
    pub fn element_count(&self) -> Option<u64> {
        let mut extents = self.dims().iter().map(|extent| u64::try_from(*extent).ok());
        // A zero anywhere makes the tensor empty, however large the extents before it.
        let start = u64::from(!self.dims().contains(&0));
        extents.try_fold(start, |count, extent| count.checked_mul(extent?))
    }

    /// The bytes that the elements take when packed as in `raw_data`, wherever they are stored; for strings, the sum of
    /// their lengths. A tensor with a `segment` holds only that part. No element is read. `None` for a bad shape or an
    /// unknown element type.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree_onnx::{TensorProto, tensor_proto::DataType};
    ///
    /// let tensor = TensorProto::builder().set_data_type(DataType::Int4.number()).add_all_dims([3, 5]).build();
    /// assert_eq!((tensor.element_count(), tensor.data_size()), (Some(15), Some(8)));
    /// ```
    pub fn data_size(&self) -> Option<u64> {
        let count = self.segment_opt().map_or_else(|| self.element_count(), Segment::element_count)?;
        match DataType::from_number(self.data_type())? {
            DataType::String => Some(self.string_data().iter().map(|string| string.len() as u64).sum()),
            element => (u128::from(count) * u128::from(element.bits()?)).div_ceil(8).try_into().ok(),
        }
    }
}
