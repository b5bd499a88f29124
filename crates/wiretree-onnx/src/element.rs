//! Element types, and the sizes of tensors.

use crate::TensorProto;
use crate::tensor_proto::DataType;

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
        use DataType::*;
        Some(match self {
            Undefined | String => return None,
            Int2 | Uint2 => 2,
            Int4 | Uint4 | Float4e2m1 => 4,
            Float6e2m3 | Float6e3m2 => 6,
            Bool | Int8 | Uint8 | Float8e4m3fn | Float8e4m3fnuz | Float8e5m2 | Float8e5m2fnuz | Float8e8m0 => 8,
            Int16 | Uint16 | Float16 | Bfloat16 => 16,
            Int32 | Uint32 | Float => 32,
            Int64 | Uint64 | Double | Complex64 => 64,
            Complex128 => 128,
        })
    }
}

/// The name of the element type with this number, which the schema stores as a plain integer. A type newer than this
/// crate keeps its number, as in `unknown29`.
pub fn element_type_name(number: i32) -> String {
    DataType::from_number(number).map_or_else(|| format!("unknown{number}"), DataType::type_name)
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
        let count = match self.segment_opt() {
            Some(segment) => segment.end().checked_sub(segment.begin())?.try_into().ok()?,
            None => self.element_count()?,
        };
        match DataType::from_number(self.data_type())? {
            DataType::String => Some(self.string_data().iter().map(|string| string.len() as u64).sum()),
            element => (u128::from(count) * u128::from(element.bits()?)).div_ceil(8).try_into().ok(),
        }
    }
}
