//! Which field holds the numbers of a tensor.

use wiretree_tensor::{Data, ElementType, Tensor, TensorError};

use crate::tensor_proto::DataType;
use crate::{TensorProto, element_type_name};

impl TensorProto {
    /// The numbers of the fields that can hold numeric elements.
    pub const NUMERIC_DATA_FIELDS: [u32; 6] = [
        Self::RAW_DATA_FIELD_NUMBER,
        Self::FLOAT_DATA_FIELD_NUMBER,
        Self::DOUBLE_DATA_FIELD_NUMBER,
        Self::INT32_DATA_FIELD_NUMBER,
        Self::INT64_DATA_FIELD_NUMBER,
        Self::UINT64_DATA_FIELD_NUMBER,
    ];

    /// The elements, from `raw_data` or else from the list that suits their type. A `segment` is a vector of just its
    /// own elements.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree_onnx::ModelProto;
    ///
    /// let model = ModelProto::parse(std::fs::read("samples/sentiment.onnx")?)?;
    /// let stats = model.graph().initializer()[1].numbers()?.stats();
    /// assert_eq!((stats.count, stats.mean, stats.std), (8, Some(0.0), Some(1.0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are not numbers, do not fit the shape, or are [external](Self::external).
    pub fn numbers(&self) -> Result<Tensor<'_>, TensorError> {
        use ElementType::*;
        let (ty, shape) = self.type_and_shape()?;
        match ty {
            _ if self.external().is_some() => Err(TensorError::External),
            _ if !self.raw_data().is_empty() => Tensor::packed(ty, shape, Data::Bytes(self.raw_data())),
            Float32 | Complex64 => Tensor::new(ty, shape, Data::F32(self.float_data())),
            Float64 | Complex128 => Tensor::new(ty, shape, Data::F64(self.double_data())),
            Int64 => Tensor::new(ty, shape, Data::I64(self.int64_data())),
            Uint32 | Uint64 => Tensor::new(ty, shape, Data::U64(self.uint64_data())),
            // Unlike the other types of under a byte, these are not packed in a list.
            Float6E2m3fn | Float6E3m2fn => Tensor::new(ty, shape, Data::I32(self.int32_data())),
            _ => Tensor::packed(ty, shape, Data::I32(self.int32_data())),
        }
    }

    /// The elements of an external tensor, given the bytes of its [`Extent`](crate::Extent), read or mapped.
    ///
    /// # Errors
    ///
    /// If they are not numbers, or do not fit the shape.
    pub fn numbers_in<'a>(&self, data: &'a [u8]) -> Result<Tensor<'a>, TensorError> {
        let (ty, shape) = self.type_and_shape()?;
        Tensor::packed(ty, shape, Data::Bytes(data))
    }

    fn type_and_shape(&self) -> Result<(ElementType, Vec<u64>), TensorError> {
        let number = self.data_type();
        let declared = DataType::from_number(number).filter(|declared| *declared != DataType::Undefined);
        let ty = declared.ok_or(TensorError::UnknownType(number))?.element_type();
        let ty = ty.ok_or_else(|| TensorError::NotNumeric(element_type_name(number)))?;
        let shape = match self.segment_opt() {
            Some(segment) => segment.element_count().map(|count| vec![count]),
            None => self.dims().iter().map(|extent| u64::try_from(*extent).ok()).collect(),
        };
        Ok((ty, shape.ok_or(TensorError::BadShape)?))
    }
}
