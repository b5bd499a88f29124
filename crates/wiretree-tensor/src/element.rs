//! The types of elements, and their values.

use std::fmt;

/// How one element is stored.
///
/// The small floats have the names of Python's `ml_dtypes`: `E4m3` has 4 bits of exponent and 3 of mantissa, `fn` has no
/// infinity, and `uz` has no negative zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ElementType {
    Bool,
    Int2,
    Int4,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint2,
    Uint4,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Float4E2m1fn,
    Float6E2m3fn,
    Float6E3m2fn,
    Float8E4m3fn,
    Float8E4m3fnuz,
    Float8E4m3b11fnuz,
    Float8E5m2,
    Float8E5m2fnuz,
    Float8E8m0fnu,
    Float16,
    Bfloat16,
    Float32,
    Float64,
    Complex64,
    Complex128,
}

impl ElementType {
    /// The size of an element where none is padded. A boolean takes 8.
    pub fn bits(self) -> u32 {
        use ElementType::*;
        match self {
            Int2 | Uint2 => 2,
            Int4 | Uint4 | Float4E2m1fn => 4,
            Float6E2m3fn | Float6E3m2fn => 6,
            Bool | Int8 | Uint8 => 8,
            Float8E4m3fn | Float8E4m3fnuz | Float8E4m3b11fnuz | Float8E5m2 | Float8E5m2fnuz | Float8E8m0fnu => 8,
            Int16 | Uint16 | Float16 | Bfloat16 => 16,
            Int32 | Uint32 | Float32 => 32,
            Int64 | Uint64 | Float64 | Complex64 => 64,
            Complex128 => 128,
        }
    }

    /// Whether the elements are integers or booleans, which are never rounded.
    pub fn is_integer(self) -> bool {
        use ElementType::*;
        matches!(self, Bool | Int2 | Int4 | Int8 | Int16 | Int32 | Int64)
            || matches!(self, Uint2 | Uint4 | Uint8 | Uint16 | Uint32 | Uint64)
    }

    /// How many numbers make up an element.
    pub(crate) fn parts(self) -> usize {
        if matches!(self, Self::Complex64 | Self::Complex128) { 2 } else { 1 }
    }

    /// The size of an element that is padded to whole bytes.
    pub(crate) fn bytes(self) -> usize {
        self.bits().div_ceil(8) as usize
    }
}

/// The exact value of one element. A float prints with the fewest digits that identify it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    /// A boolean.
    Bool(bool),
    /// An integer of any size, signed or not.
    Integer(i128),
    /// A float of 32 bits or fewer.
    Single(f32),
    /// A float of 64 bits.
    Double(f64),
    /// The real and the imaginary part of a [`Complex64`](ElementType::Complex64).
    ComplexSingle([f32; 2]),
    /// The real and the imaginary part of a [`Complex128`](ElementType::Complex128).
    ComplexDouble([f64; 2]),
}

impl Element {
    /// The real and the imaginary part. An integer beyond 2⁵³ is rounded.
    pub fn to_complex(self) -> [f64; 2] {
        match self {
            Self::Bool(value) => [value.into(), 0.0],
            Self::Integer(value) => [value as f64, 0.0],
            Self::Single(value) => [value.into(), 0.0],
            Self::Double(value) => [value, 0.0],
            Self::ComplexSingle(parts) => parts.map(f64::from),
            Self::ComplexDouble(parts) => parts,
        }
    }

    /// The real part. An integer beyond 2⁵³ is rounded.
    pub fn to_f64(self) -> f64 {
        self.to_complex()[0]
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Unlike `Display`, `Debug` gives very large and very small floats an exponent.
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Single(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::ComplexSingle([real, imaginary]) => write!(f, "({real:?}, {imaginary:?})"),
            Self::ComplexDouble([real, imaginary]) => write!(f, "({real:?}, {imaginary:?})"),
        }
    }
}
