//! Floats of 8 bits or fewer, and bfloat16. They are all laid out as in IEEE 754, and an `f32` holds each of their values exactly.

/// A sign bit, then an exponent, then a mantissa.
#[derive(Clone, Copy)]
pub struct SmallFloat {
    exponent_bits: u32,
    mantissa_bits: u32,
    /// The stored exponent that stands for 2⁰.
    bias: u32,
    specials: Specials,
}

/// Which patterns of bits are not finite numbers.
#[derive(Clone, Copy)]
enum Specials {
    /// The highest exponent is infinity if the mantissa is zero, and otherwise NaN.
    Ieee,
    /// The highest magnitude is NaN.
    NanAtTop,
    /// What would be negative zero is NaN.
    NanAtNegativeZero,
    None,
}

impl SmallFloat {
    pub const E2M1FN: Self = Self::new(2, 1, 1, Specials::None);
    pub const E2M3FN: Self = Self::new(2, 3, 1, Specials::None);
    pub const E3M2FN: Self = Self::new(3, 2, 3, Specials::None);
    pub const E4M3FN: Self = Self::new(4, 3, 7, Specials::NanAtTop);
    pub const E4M3FNUZ: Self = Self::new(4, 3, 8, Specials::NanAtNegativeZero);
    pub const E4M3B11FNUZ: Self = Self::new(4, 3, 11, Specials::NanAtNegativeZero);
    pub const E5M2: Self = Self::new(5, 2, 15, Specials::Ieee);
    pub const E5M2FNUZ: Self = Self::new(5, 2, 16, Specials::NanAtNegativeZero);

    const fn new(exponent_bits: u32, mantissa_bits: u32, bias: u32, specials: Specials) -> Self {
        Self { exponent_bits, mantissa_bits, bias, specials }
    }

    /// The value of the low bits of `bits`. Inlined, the format is constant, and a loop over this vectorises.
    #[inline(always)]
    pub fn decode(self, bits: u8) -> f32 {
        let Self { exponent_bits, mantissa_bits, bias, specials } = self;
        let (bits, sign) = (u32::from(bits), 1 << (exponent_bits + mantissa_bits));
        let (is_negative, magnitude) = (bits & sign != 0, bits & (sign - 1));
        let lowest_normal = 1 << mantissa_bits;
        let highest_exponent = sign - lowest_normal;
        let value = match specials {
            Specials::Ieee if magnitude == highest_exponent => f32::INFINITY,
            Specials::Ieee if magnitude > highest_exponent => f32::NAN,
            Specials::NanAtTop if magnitude == sign - 1 => f32::NAN,
            Specials::NanAtNegativeZero if is_negative && magnitude == 0 => f32::NAN,
            // A subnormal is a multiple of the least value.
            _ if magnitude < lowest_normal => {
                magnitude as f32 * f32::from_bits((SINGLE_BIAS + 1 - bias - mantissa_bits) << SINGLE_MANTISSA)
            }
            _ => f32::from_bits(
                (magnitude << (SINGLE_MANTISSA - mantissa_bits)) + ((SINGLE_BIAS - bias) << SINGLE_MANTISSA),
            ),
        };
        if is_negative { -value } else { value }
    }
}

const SINGLE_MANTISSA: u32 = f32::MANTISSA_DIGITS - 1;
const SINGLE_BIAS: u32 = f32::MAX_EXP as u32 - 1;

/// A bfloat16 is the upper half of an `f32`. `half` also mends each NaN, which takes over twice the instructions.
pub fn bfloat16(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

/// E8M0 is the exponent of an `f32` alone, except that it has neither zero nor infinity.
pub fn power_of_two(exponent: u8) -> f32 {
    match exponent {
        0 => f32::MIN_POSITIVE / 2.0,
        u8::MAX => f32::NAN,
        _ => f32::from_bits(u32::from(exponent) << SINGLE_MANTISSA),
    }
}
