//! A stretch of a tensor, decoded. Whatever reads elements reads them from here, so that it is written for three kinds
//! of number and not for every element type.

use std::ops::Range;
use std::sync::LazyLock;

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::small_float::{SmallFloat, bfloat16, power_of_two};
use crate::{Element, ElementType};

/// The most elements in a block. It stays in the processor's first cache, so passing over it again costs little.
pub const BLOCK: u64 = 4096;

/// A stretch up to this long takes less time to work through than to hand to another thread.
const LONGEST_UNSHARED: u64 = 16 * BLOCK;

/// `None` where threads cannot start. Rayon's global pool would panic there.
static THREADS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

pub struct Block {
    ty: ElementType,
    pub numbers: Numbers,
}

/// The narrowest type that holds every value of the element type exactly. A complex element is two numbers.
#[derive(PartialEq)]
pub enum Numbers {
    /// Also integers of up to 16 bits.
    Singles(Vec<f32>),
    /// Also integers of 32 bits.
    Doubles(Vec<f64>),
    /// Integers of 64 bits, signed or not.
    Integers(Vec<i128>),
}

impl Block {
    /// `bytes` are little-endian elements, each padded to whole bytes.
    pub fn decode(ty: ElementType, bytes: &[u8]) -> Self {
        use ElementType::*;
        use Numbers::*;
        fn each<const SIZE: usize, T>(bytes: &[u8], decode: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
            bytes.as_chunks().0.iter().map(|stored| decode(*stored)).collect()
        }
        // Shifting an integer up and down again drops these bits, or fills them with its sign.
        let padding = 8_u32.saturating_sub(ty.bits());
        let numbers = match ty {
            Bool => Singles(each(bytes, |[byte]| (byte != 0).into())),
            Int2 | Int4 | Int8 => Singles(each(bytes, |[byte]| ((byte << padding).cast_signed() >> padding).into())),
            Uint2 | Uint4 | Uint8 => Singles(each(bytes, |[byte]| (byte << padding >> padding).into())),
            Int16 => Singles(each(bytes, |stored| i16::from_le_bytes(stored).into())),
            Uint16 => Singles(each(bytes, |stored| u16::from_le_bytes(stored).into())),
            Int32 => Doubles(each(bytes, |stored| i32::from_le_bytes(stored).into())),
            Uint32 => Doubles(each(bytes, |stored| u32::from_le_bytes(stored).into())),
            Int64 => Integers(each(bytes, |stored| i64::from_le_bytes(stored).into())),
            Uint64 => Integers(each(bytes, |stored| u64::from_le_bytes(stored).into())),
            Float4E2m1fn => Singles(each(bytes, |[byte]| SmallFloat::E2M1FN.decode(byte))),
            Float6E2m3fn => Singles(each(bytes, |[byte]| SmallFloat::E2M3FN.decode(byte))),
            Float6E3m2fn => Singles(each(bytes, |[byte]| SmallFloat::E3M2FN.decode(byte))),
            Float8E4m3fn => Singles(each(bytes, |[byte]| SmallFloat::E4M3FN.decode(byte))),
            Float8E4m3fnuz => Singles(each(bytes, |[byte]| SmallFloat::E4M3FNUZ.decode(byte))),
            Float8E4m3b11fnuz => Singles(each(bytes, |[byte]| SmallFloat::E4M3B11FNUZ.decode(byte))),
            Float8E5m2 => Singles(each(bytes, |[byte]| SmallFloat::E5M2.decode(byte))),
            Float8E5m2fnuz => Singles(each(bytes, |[byte]| SmallFloat::E5M2FNUZ.decode(byte))),
            Float8E8m0fnu => Singles(each(bytes, |[byte]| power_of_two(byte))),
            Float16 => Singles(widened(&each(bytes, f16::from_le_bytes))),
            Bfloat16 => Singles(each(bytes, |stored| bfloat16(u16::from_le_bytes(stored)))),
            Float32 | Complex64 => Singles(each(bytes, f32::from_le_bytes)),
            Float64 | Complex128 => Doubles(each(bytes, f64::from_le_bytes)),
        };
        Self { ty, numbers }
    }

    pub fn is_complex(&self) -> bool {
        self.ty.parts() == 2
    }

    pub fn len(&self) -> usize {
        let numbers = match &self.numbers {
            Numbers::Singles(numbers) => numbers.len(),
            Numbers::Doubles(numbers) => numbers.len(),
            Numbers::Integers(numbers) => numbers.len(),
        };
        numbers / self.ty.parts()
    }

    pub fn get(&self, index: usize) -> Element {
        match &self.numbers {
            Numbers::Singles(numbers) if self.is_complex() => Element::ComplexSingle(numbers.as_chunks().0[index]),
            Numbers::Doubles(numbers) if self.is_complex() => Element::ComplexDouble(numbers.as_chunks().0[index]),
            Numbers::Singles(numbers) if self.ty == ElementType::Bool => Element::Bool(numbers[index] != 0.0),
            Numbers::Singles(numbers) if self.ty.is_integer() => Element::Integer((numbers[index] as i64).into()),
            Numbers::Doubles(numbers) if self.ty.is_integer() => Element::Integer((numbers[index] as i64).into()),
            Numbers::Singles(numbers) => Element::Single(numbers[index]),
            Numbers::Doubles(numbers) => Element::Double(numbers[index]),
            Numbers::Integers(numbers) => Element::Integer(numbers[index]),
        }
    }

    pub fn into_elements(self) -> impl Iterator<Item = Element> {
        (0..self.len()).map(move |index| self.get(index))
    }
}

/// A whole slice takes the processor's own instruction, where it has one.
fn widened(halves: &[f16]) -> Vec<f32> {
    let mut singles = vec![0.0; halves.len()];
    halves.convert_to_f32_slice(&mut singles);
    singles
}

/// `range`, a block at a time.
pub fn blocks(range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    range.clone().step_by(BLOCK as usize).map(move |start| start..range.end.min(start.saturating_add(BLOCK)))
}

/// Merges what `of_block` makes of each block of `range`, on all cores.
///
/// The range is halved in the same way whichever thread takes which half, so the result does not depend on the machine.
/// Merging in pairs also makes rounding errors grow with the logarithm of the length, and not with the length.
pub fn reduce<T: Send>(range: Range<u64>, of_block: &(impl Fn(Range<u64>) -> T + Sync), merge: fn(T, T) -> T) -> T {
    let len = range.end - range.start;
    if len <= BLOCK {
        return of_block(range);
    }
    let middle = range.start + (len / 2).next_multiple_of(BLOCK);
    let first = || reduce(range.start..middle, of_block, merge);
    let second = || reduce(middle..range.end, of_block, merge);
    let (first, second) = if len > LONGEST_UNSHARED
        && let Some(threads) = &*THREADS
    {
        threads.join(first, second)
    } else {
        (first(), second())
    };
    merge(first, second)
}
