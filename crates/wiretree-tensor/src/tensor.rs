//! A tensor over its stored data, and the ways in which that may be laid out.

use std::borrow::Cow;
use std::ops::Range;

use crate::block::{Block, blocks};
use crate::{Element, ElementType, TensorError};

/// Where the elements are, in row-major order.
///
/// A list has one value for each element, or two for a complex one. The value's low bits are the element's, so a list of
/// `i32` can hold narrower integers, and small floats by their bits.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the lists differ only in their type")]
pub enum Data<'a> {
    /// Little-endian.
    Bytes(&'a [u8]),
    Bool(&'a [bool]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    U32(&'a [u32]),
    U64(&'a [u64]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

impl<'a> Data<'a> {
    fn len(self) -> u64 {
        let len = match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Bool(list) => list.len(),
            Self::I32(list) => list.len(),
            Self::I64(list) => list.len(),
            Self::U32(list) => list.len(),
            Self::U64(list) => list.len(),
            Self::F32(list) => list.len(),
            Self::F64(list) => list.len(),
        };
        len as u64
    }

    /// How much of [`len`](Self::len) one element takes, unless it is packed.
    fn per_element(self, ty: ElementType) -> u64 {
        (if let Self::Bytes(_) = self { ty.bytes() } else { ty.parts() }) as u64
    }

    fn wrong_length(self, needed: u64) -> TensorError {
        let unit = if let Self::Bytes(_) = self { "bytes" } else { "values" };
        TensorError::WrongLength { found: self.len(), needed, unit }
    }

    /// The numbers in `range`, as `size` little-endian bytes each.
    fn bytes(self, range: Range<usize>, size: usize) -> Cow<'a, [u8]> {
        fn low_bytes<T: Copy>(list: &[T], size: usize, bits: impl Fn(T) -> u64) -> Cow<'static, [u8]> {
            let low = |value: &T| bits(*value);
            // With a constant size, each of these is a loop that vectorises.
            Cow::Owned(match size {
                1 => list.iter().map(|value| low(value) as u8).collect(),
                2 => Vec::from_iter(list.iter().map(|value| (low(value) as u16).to_le_bytes())).into_flattened(),
                4 => Vec::from_iter(list.iter().map(|value| (low(value) as u32).to_le_bytes())).into_flattened(),
                _ => Vec::from_iter(list.iter().map(|value| low(value).to_le_bytes())).into_flattened(),
            })
        }
        match self {
            Self::Bytes(bytes) => Cow::Borrowed(&bytes[range.start * size..range.end * size]),
            Self::Bool(list) => low_bytes(&list[range], size, u64::from),
            Self::I32(list) => low_bytes(&list[range], size, |value| i64::from(value).cast_unsigned()),
            Self::I64(list) => low_bytes(&list[range], size, i64::cast_unsigned),
            Self::U32(list) => low_bytes(&list[range], size, u64::from),
            Self::U64(list) => low_bytes(&list[range], size, |value| value),
            Self::F32(list) => low_bytes(&list[range], size, |value| value.to_bits().into()),
            Self::F64(list) => low_bytes(&list[range], size, f64::to_bits),
        }
    }
}

/// A tensor of numbers. Making one reads none of its data, and reading it takes memory for a few thousand elements.
#[derive(Clone, Debug)]
pub struct Tensor<'a> {
    ty: ElementType,
    shape: Vec<u64>,
    len: u64,
    data: Data<'a>,
    /// How many elements are in `data`. The rest repeat the last of them, or are zero if there is none.
    stored: u64,
    /// Whether elements of under 8 bits share their bytes.
    is_packed: bool,
    on_read: fn(usize),
}

impl<'a> Tensor<'a> {
    /// A tensor whose data has just its elements. One of under 8 bits has a byte or a value to itself.
    ///
    /// # Errors
    ///
    /// If the shape overflows, or the data is longer or shorter than it.
    pub fn new(ty: ElementType, shape: Vec<u64>, data: Data<'a>) -> Result<Self, TensorError> {
        let tensor = Self::unchecked(ty, shape, data)?;
        let needed = tensor.len.checked_mul(data.per_element(ty)).ok_or(TensorError::BadShape)?;
        if data.len() == needed { Ok(tensor) } else { Err(data.wrong_length(needed)) }
    }

    /// As [`new`](Self::new), but elements of under 8 bits follow one another without a gap, from the low bit of each byte
    /// up, and whatever comes after the last is ignored. Each value of a list is then one such byte.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn packed(ty: ElementType, shape: Vec<u64>, data: Data<'a>) -> Result<Self, TensorError> {
        if ty.bits() >= 8 {
            return Self::new(ty, shape, data);
        }
        let tensor = Self { is_packed: true, ..Self::unchecked(ty, shape, data)? };
        let needed = tensor.len.checked_mul(ty.bits().into()).ok_or(TensorError::BadShape)?.div_ceil(8);
        if data.len() >= needed { Ok(tensor) } else { Err(data.wrong_length(needed)) }
    }

    /// As [`new`](Self::new), but the last element of the data repeats until the shape is full. With no data the
    /// elements are zero, and a surplus is ignored.
    ///
    /// # Errors
    ///
    /// If the shape overflows, or the data ends within an element.
    pub fn repeating(ty: ElementType, shape: Vec<u64>, data: Data<'a>) -> Result<Self, TensorError> {
        let (tensor, per_element) = (Self::unchecked(ty, shape, data)?, data.per_element(ty));
        if !data.len().is_multiple_of(per_element) {
            return Err(data.wrong_length(tensor.len.saturating_mul(per_element)));
        }
        Ok(Self { stored: tensor.len.min(data.len() / per_element), ..tensor })
    }

    fn unchecked(ty: ElementType, shape: Vec<u64>, data: Data<'a>) -> Result<Self, TensorError> {
        // A zero anywhere makes the tensor empty, however large the extents before it.
        let start = u64::from(!shape.contains(&0));
        let len = shape.iter().try_fold(start, |len, extent| len.checked_mul(*extent)).ok_or(TensorError::BadShape)?;
        Ok(Self { ty, shape, len, data, stored: len, is_packed: false, on_read: |_| {} })
    }

    /// Calls `on_read` with the size in bytes of each piece as it is read, on whichever thread reads it. A program that
    /// has mapped the data can let go of its pages from there.
    #[must_use]
    pub fn on_read(self, on_read: fn(usize)) -> Self {
        Self { on_read, ..self }
    }

    /// The type of the elements.
    pub fn element_type(&self) -> ElementType {
        self.ty
    }

    /// The extent of each axis. A scalar has none.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether an extent is zero.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The data that the tensor was made from.
    pub fn data(&self) -> Data<'a> {
        self.data
    }

    /// How many elements the data holds. All later ones of a [repeating](Self::repeating) tensor are equal, and there
    /// may be far too many to go through.
    pub fn stored_len(&self) -> u64 {
        self.stored
    }

    /// The element at this position in row-major order.
    pub fn get(&self, index: u64) -> Option<Element> {
        (index < self.len).then(|| self.block(index..index + 1).get(0))
    }

    /// The elements in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = Element> {
        self.range(0..self.len)
    }

    /// The elements at those of these positions that the tensor has.
    pub fn range(&self, range: Range<u64>) -> impl Iterator<Item = Element> {
        blocks(range.start..range.end.min(self.len)).flat_map(|range| self.block(range).into_elements())
    }

    pub(crate) fn block(&self, range: Range<u64>) -> Block {
        Block::decode(self.ty, &self.bytes(range))
    }

    /// The elements in `range`, little-endian and each padded to whole bytes.
    pub(crate) fn bytes(&self, range: Range<u64>) -> Cow<'a, [u8]> {
        let [start, end] = [range.start, range.end].map(|index| index.min(self.stored) as usize);
        let mut bytes = self.stored_bytes(start..end);
        (self.on_read)(bytes.len());
        let repeats = (range.end - range.start) as usize - (end - start);
        if repeats > 0 {
            let last = if end > 0 { self.stored_bytes(end - 1..end) } else { vec![0; self.ty.bytes()].into() };
            bytes.to_mut().extend(last.repeat(repeats));
        }
        bytes
    }

    fn stored_bytes(&self, range: Range<usize>) -> Cow<'a, [u8]> {
        if !self.is_packed {
            let parts = self.ty.parts();
            return self.data.bytes(range.start * parts..range.end * parts, self.ty.bytes() / parts);
        }
        let bits = self.ty.bits() as usize;
        let (first_bit, end_bit) = (range.start * bits, range.end * bits);
        let packed = self.data.bytes(first_bit / 8..end_bit.div_ceil(8), 1);
        let unpack = |index| {
            // An element of 6 bits may reach into the next byte.
            let bit = first_bit % 8 + index * bits;
            let pair = [packed[bit / 8], packed.get(bit / 8 + 1).copied().unwrap_or(0)];
            (u16::from_le_bytes(pair) >> (bit % 8)) as u8 & ((1 << bits) - 1)
        };
        (0..range.len()).map(unpack).collect()
    }
}
