//! Which field holds the numbers of a tensor.

use wiretree_tensor::{Data, ElementType, Tensor, TensorError};

use crate::{DataType, TensorProto};

impl DataType {
    /// How the elements are stored, if they are numbers. A quantised type is the integer that it stores.
    pub fn element_type(self) -> Option<ElementType> {
        Some(match self {
            Self::DtBool => ElementType::Bool,
            Self::DtInt2 => ElementType::Int2,
            Self::DtInt4 => ElementType::Int4,
            Self::DtInt8 | Self::DtQint8 => ElementType::Int8,
            Self::DtInt16 | Self::DtQint16 => ElementType::Int16,
            Self::DtInt32 | Self::DtQint32 => ElementType::Int32,
            Self::DtInt64 => ElementType::Int64,
            Self::DtUint2 => ElementType::Uint2,
            Self::DtUint4 => ElementType::Uint4,
            Self::DtUint8 | Self::DtQuint8 => ElementType::Uint8,
            Self::DtUint16 | Self::DtQuint16 => ElementType::Uint16,
            Self::DtUint32 => ElementType::Uint32,
            Self::DtUint64 => ElementType::Uint64,
            Self::DtFloat4E2m1fn => ElementType::Float4E2m1fn,
            Self::DtFloat8E4m3fn => ElementType::Float8E4m3fn,
            Self::DtFloat8E4m3fnuz => ElementType::Float8E4m3fnuz,
            Self::DtFloat8E4m3b11fnuz => ElementType::Float8E4m3b11fnuz,
            Self::DtFloat8E5m2 => ElementType::Float8E5m2,
            Self::DtFloat8E5m2fnuz => ElementType::Float8E5m2fnuz,
            Self::DtHalf => ElementType::Float16,
            Self::DtBfloat16 => ElementType::Bfloat16,
            Self::DtFloat => ElementType::Float32,
            Self::DtDouble => ElementType::Float64,
            Self::DtComplex64 => ElementType::Complex64,
            Self::DtComplex128 => ElementType::Complex128,
            _ => return None,
        })
    }
}

impl TensorProto {
    /// The numbers of the fields that can hold numeric elements.
    pub const NUMERIC_DATA_FIELDS: [u32; 12] = [
        Self::TENSOR_CONTENT_FIELD_NUMBER,
        Self::FLOAT_VAL_FIELD_NUMBER,
        Self::DOUBLE_VAL_FIELD_NUMBER,
        Self::INT_VAL_FIELD_NUMBER,
        Self::SCOMPLEX_VAL_FIELD_NUMBER,
        Self::INT64_VAL_FIELD_NUMBER,
        Self::BOOL_VAL_FIELD_NUMBER,
        Self::DCOMPLEX_VAL_FIELD_NUMBER,
        Self::HALF_VAL_FIELD_NUMBER,
        Self::UINT32_VAL_FIELD_NUMBER,
        Self::UINT64_VAL_FIELD_NUMBER,
        Self::FLOAT8_VAL_FIELD_NUMBER,
    ];

    /// The elements, from `tensor_content` or else from the list that suits their type. A list that is shorter than the
    /// shape repeats its last value, and an empty one stands for zeros.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree_tensorflow::{DataType, TensorProto};
    ///
    /// let mut tensor = TensorProto::builder();
    /// tensor.set_dtype(DataType::DtFloat).add_all_float_val([1.0, 0.5]);
    /// tensor.tensor_shape_mut().dim_mut().push_default().set_size(3);
    /// assert_eq!(Vec::from_iter(tensor.numbers()?.iter().map(|element| element.to_f64())), [1.0, 0.5, 0.5]);
    /// # Ok::<(), wiretree_tensorflow::tensor::TensorError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are not numbers, or do not fit the shape.
    pub fn numbers(&self) -> Result<Tensor<'_>, TensorError> {
        use ElementType::*;
        let ty = self.dtype().element_type().ok_or_else(|| match self.dtype().number() {
            number if number == 0 || DataType::from_number(number).is_none() => TensorError::UnknownType(number),
            _ => TensorError::NotNumeric(self.dtype().python_name()),
        })?;
        let shape = self.extents().ok_or(TensorError::BadShape)?;
        let list = match ty {
            _ if !self.tensor_content().is_empty() => {
                return Tensor::new(ty, shape, Data::Bytes(self.tensor_content()));
            }
            Bool => Data::Bool(self.bool_val()),
            Int64 => Data::I64(self.int64_val()),
            Uint32 => Data::U32(self.uint32_val()),
            Uint64 => Data::U64(self.uint64_val()),
            _ if ty.is_integer() => Data::I32(self.int_val()),
            Float16 | Bfloat16 => Data::I32(self.half_val()),
            Float32 => Data::F32(self.float_val()),
            Float64 => Data::F64(self.double_val()),
            Complex64 => Data::F32(self.scomplex_val()),
            Complex128 => Data::F64(self.dcomplex_val()),
            _ => Data::Bytes(self.float8_val()),
        };
        Tensor::repeating(ty, shape, list)
    }

    /// The shape, if all of it is known.
    pub(crate) fn extents(&self) -> Option<Vec<u64>> {
        let shape = Some(self.tensor_shape()).filter(|shape| !shape.unknown_rank())?;
        shape.dim().iter().map(|axis| u64::try_from(axis.size()).ok()).collect()
    }
}
