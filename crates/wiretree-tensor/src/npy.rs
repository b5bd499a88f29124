//! NumPy's file format, version 1.0.

use std::io::{self, Write};

use crate::block::{Numbers, blocks};
use crate::{ElementType, Tensor};

/// The format's name and version.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;
const MOST_AXES: usize = 64;

impl Tensor<'_> {
    /// Writes a `.npy` file. Element types that NumPy lacks are widened, which loses nothing: floats to `float32`, and
    /// integers to `int8` or `uint8`.
    ///
    /// # Errors
    ///
    /// Those of `out`, or if the tensor has more than NumPy's 64 axes.
    pub fn write_npy(&self, mut out: impl Write) -> io::Result<()> {
        if self.shape().len() > MOST_AXES {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("NumPy takes at most {MOST_AXES} axes")));
        }
        let (dtype, conversion) = numpy_type(self.element_type());
        out.write_all(&header(dtype, self.shape()))?;
        blocks(0..self.len()).try_for_each(|range| {
            let Some(conversion) = conversion else { return out.write_all(&self.bytes(range)) };
            let Numbers::Singles(numbers) = self.block(range).numbers else { unreachable!("only small types widen") };
            out.write_all(&match conversion {
                Widen::ToByte => Vec::from_iter(numbers.iter().map(|number| (*number as i8).cast_unsigned())),
                Widen::ToSingle => numbers.iter().flat_map(|number| number.to_le_bytes()).collect(),
            })
        })
    }
}

#[derive(Clone, Copy)]
enum Widen {
    ToByte,
    ToSingle,
}

/// NumPy's code for the type that is written, and how elements become that if they are not stored so.
fn numpy_type(ty: ElementType) -> (&'static str, Option<Widen>) {
    use ElementType::*;
    match ty {
        Bool => ("|b1", Some(Widen::ToByte)),
        Int2 | Int4 => ("|i1", Some(Widen::ToByte)),
        Uint2 | Uint4 => ("|u1", Some(Widen::ToByte)),
        Int8 => ("|i1", None),
        Int16 => ("<i2", None),
        Int32 => ("<i4", None),
        Int64 => ("<i8", None),
        Uint8 => ("|u1", None),
        Uint16 => ("<u2", None),
        Uint32 => ("<u4", None),
        Uint64 => ("<u8", None),
        Float16 => ("<f2", None),
        Float32 => ("<f4", None),
        Float64 => ("<f8", None),
        Complex64 => ("<c8", None),
        Complex128 => ("<c16", None),
        Float4E2m1fn | Float6E2m3fn | Float6E3m2fn | Float8E4m3fn | Float8E4m3fnuz | Float8E4m3b11fnuz | Float8E5m2
        | Float8E5m2fnuz | Float8E8m0fnu | Bfloat16 => ("<f4", Some(Widen::ToSingle)),
    }
}

/// The magic, two bytes of length, and a line with a Python dictionary.
fn header(dtype: &str, shape: &[u64]) -> Vec<u8> {
    let shape: String = shape.iter().map(|extent| format!("{extent},")).collect();
    let dictionary = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape})}}");
    let before = MAGIC.len() + size_of::<u16>();
    let len = (before + dictionary.len() + 1).next_multiple_of(ALIGNMENT) - before;
    [MAGIC, &(len as u16).to_le_bytes(), format!("{dictionary:0$}\n", len - 1).as_bytes()].concat()
}
