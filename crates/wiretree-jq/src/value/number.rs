//! Numbers: jq's floats, and integers that stay exact.

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use jaq_core::ops::Math;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

/// Below this, every integer is a float, so a whole float cannot have been rounded.
pub const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
/// A longer integer becomes a float, so that repeated squaring ends.
const MOST_BITS: u64 = 1000;
/// A literal like `1e9` is an integer if it has at most so many digits when written out.
const MOST_WHOLE_DIGITS: i64 = 40;

#[derive(Clone)]
pub enum Number {
    Int(i64),
    /// An integer that does not fit [`Self::Int`].
    Big(Rc<BigInt>),
    Float(f64),
    /// The infinity or zero that stands for a number too large or too small for a float. It cannot be stored.
    OutOfRange(f64),
    /// A float that remembers the integers of which it is the quotient, so that it rounds exactly.
    Quotient(Rc<(BigInt, BigInt)>),
    /// A literal with a point or an exponent. As in jq, it prints with its own digits until it is calculated with.
    Literal(Rc<(Number, String)>),
}

#[derive(Clone, Copy)]
pub enum Rounding {
    Floor,
    Ceil,
    Trunc,
    Round,
}

impl Number {
    pub fn integer(value: impl Into<i128>) -> Self {
        let value = value.into();
        i64::try_from(value).map_or_else(|_| Self::Big(Rc::new(value.into())), Self::Int)
    }

    fn big(value: BigInt) -> Self {
        match value.to_i64() {
            Some(small) => Self::Int(small),
            None if value.bits() <= MOST_BITS => Self::Big(Rc::new(value)),
            None => Self::nonzero(big_to_f64(&value)),
        }
    }

    /// The nearest float to a number that is finite and not zero.
    fn nonzero(float: f64) -> Self {
        if float == 0.0 || float.is_infinite() { Self::OutOfRange(float) } else { Self::Float(float) }
    }

    pub fn quotient(dividend: BigInt, divisor: BigInt) -> Self {
        if dividend.is_multiple_of(&divisor) {
            Self::big(dividend / divisor)
        } else if divisor.bits() > MOST_BITS {
            Self::nonzero(big_to_f64(&dividend) / big_to_f64(&divisor))
        } else {
            Self::Quotient(Rc::new((dividend * divisor.signum(), divisor.abs())))
        }
    }

    /// Reads what jq's `tonumber` does.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(small) = text.parse() {
            return Some(Self::Int(small));
        }
        let float: f64 = text.parse().ok()?;
        let unsigned = text.trim_start_matches(['+', '-']);
        if unsigned.starts_with(char::is_alphabetic) {
            return Some(Self::Float(float));
        }
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let Ok(exponent) = exponent.parse::<i32>() else { return Some(Self::nonzero(float)) };
        // The number is `digits` times ten to the `exponent`.
        let (digits, exponent) = (format!("{whole}{fraction}"), i64::from(exponent) - fraction.len() as i64);
        let digits = digits.trim_start_matches('0');
        let significant = digits.trim_end_matches('0');
        let zeros = exponent + (digits.len() - significant.len()) as i64;
        let sign = if float.is_sign_negative() { "-" } else { "" };

        let is_short = digits.len() as i64 + exponent <= MOST_WHOLE_DIGITS || (exponent == 0 && float.is_finite());
        let value = match significant {
            "" => Self::Float(float),
            _ if zeros >= 0 && is_short => {
                Self::big(format!("{sign}{significant}{}", "0".repeat(zeros as usize)).parse().ok()?)
            }
            _ => Self::nonzero(float),
        };
        Some(Self::Literal(Rc::new((value, format!("{sign}{}", literal_text(digits, exponent))))))
    }

    fn value(&self) -> &Self {
        if let Self::Literal(literal) = self { &literal.0 } else { self }
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Int(small) => *small as f64,
            Self::Big(big) => big_to_f64(big),
            Self::Float(float) | Self::OutOfRange(float) => *float,
            Self::Quotient(parts) => big_to_f64(&parts.0) / big_to_f64(&parts.1),
            Self::Literal(literal) => literal.0.to_f64(),
        }
    }

    /// The float to store for this number; nothing if it has overflowed or vanished.
    pub fn to_storable_f64(&self) -> Option<f64> {
        (!matches!(self.value(), Self::OutOfRange(_))).then(|| self.to_f64())
    }

    /// The value of a whole number. A float counts only while it cannot have been rounded.
    pub fn to_whole(&self) -> Option<i128> {
        match self.value() {
            Self::Int(small) => Some((*small).into()),
            Self::Big(big) => big.to_i128(),
            Self::Float(float) if float.fract() == 0.0 && float.abs() < EXACT_FLOATS => Some(*float as i128),
            _ => None,
        }
    }

    /// Whether it is a float too large for each integer near it to be one too.
    pub fn may_be_rounded(&self) -> bool {
        self.is_float() && self.to_f64().is_finite() && self.to_f64().abs() >= EXACT_FLOATS
    }

    /// Whether it is an integer, such as an identifier, whose last digits a double would change.
    pub fn is_too_long_for_a_double(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_)) && self.order(&Self::Float(self.to_f64())).is_ne()
    }

    fn to_integer(&self) -> Option<BigInt> {
        if let Self::Big(big) = self.value() { Some((**big).clone()) } else { self.to_whole().map(BigInt::from) }
    }

    fn is_float(&self) -> bool {
        !matches!(self.value(), Self::Int(_) | Self::Big(_))
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Self::Float(float) if float.is_nan())
    }

    /// Whether both have the same bits once stored.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self.value(), other.value()) {
            (Self::Float(left), Self::Float(right)) => left.to_bits() == right.to_bits(),
            _ => !self.is_float() && !other.is_float() && self.order(other).is_eq(),
        }
    }

    /// A total order, in which NaN is the least.
    pub fn order(&self, other: &Self) -> Ordering {
        if let (Self::Int(left), Self::Int(right)) = (self, other) {
            return left.cmp(right);
        }
        let (left, right) = (self.to_f64(), other.to_f64());
        match left.partial_cmp(&right) {
            // Many long integers round to one float.
            Some(Ordering::Equal) if left.abs() >= EXACT_FLOATS => {
                let exact = |number: &Self| number.to_integer().or_else(|| BigInt::from_f64(left));
                exact(self).cmp(&exact(other))
            }
            Some(order) => order,
            None => right.is_nan().cmp(&left.is_nan()),
        }
    }

    pub fn round(&self, rounding: Rounding) -> Self {
        match self.value() {
            Self::Quotient(parts) => {
                let (dividend, divisor) = &**parts;
                Self::big(match rounding {
                    Rounding::Floor => dividend.div_floor(divisor),
                    Rounding::Ceil => dividend.div_ceil(divisor),
                    Rounding::Trunc => dividend / divisor,
                    Rounding::Round => (dividend * 2 + divisor * dividend.signum()) / (divisor * 2),
                })
            }
            Self::OutOfRange(float) if *float == 0.0 => Self::Float(*float),
            Self::Float(float) => {
                let rounded = Self::Float(match rounding {
                    Rounding::Floor => float.floor(),
                    Rounding::Ceil => float.ceil(),
                    Rounding::Trunc => float.trunc(),
                    Rounding::Round => float.round(),
                });
                let is_negative_zero = rounded.is_same(&Self::Float(-0.0));
                rounded.to_whole().filter(|_| !is_negative_zero).map_or(rounded, Self::integer)
            }
            whole => whole.clone(),
        }
    }

    pub fn negate(&self) -> Self {
        match self {
            Self::Int(small) => Self::integer(-i128::from(*small)),
            Self::Big(big) => Self::big(-&**big),
            Self::Float(float) => Self::Float(-float),
            Self::OutOfRange(float) => Self::OutOfRange(-float),
            Self::Quotient(parts) => Self::Quotient(Rc::new((-&parts.0, parts.1.clone()))),
            Self::Literal(literal) => {
                let text = literal.1.strip_prefix('-').map_or_else(|| format!("-{}", literal.1), str::to_owned);
                Self::Literal(Rc::new((literal.0.negate(), text)))
            }
        }
    }

    /// Nothing if the divisor is zero.
    pub fn calculate(&self, operator: Math, other: &Self) -> Option<Self> {
        let (left, right) = (self.value(), other.value());
        let exact = match operator {
            Math::Rem => return left.remainder(right),
            Math::Div if right.to_f64() == 0.0 => return None,
            Math::Div => left.exact_quotient(right),
            Math::Add => left.exactly(right, |left, right| left + right, |left, right| left + right),
            Math::Sub => left.exactly(right, |left, right| left - right, |left, right| left - right),
            Math::Mul => left.exactly(right, |left, right| left * right, |left, right| left * right),
        };
        exact.or_else(|| {
            let result = operator.run(left.to_f64(), right.to_f64());
            let is_ordinary = |number: &Self| number.to_storable_f64().is_none_or(|float| float.is_normal());
            let has_overflowed = result.is_infinite() && [left, right].iter().all(|number| !number.is_infinite());
            let has_vanished = result == 0.0 && matches!(operator, Math::Mul | Math::Div);
            let is_lost = has_overflowed || (has_vanished && is_ordinary(left) && is_ordinary(right));
            Some(if is_lost { Self::OutOfRange(result) } else { Self::Float(result) })
        })
    }

    fn is_infinite(&self) -> bool {
        self.to_storable_f64().is_some_and(f64::is_infinite)
    }

    fn exactly(&self, other: &Self, small: fn(i128, i128) -> i128, big: fn(BigInt, BigInt) -> BigInt) -> Option<Self> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Some(Self::integer(small((*left).into(), (*right).into()))),
            _ if self.is_float() || other.is_float() => None,
            _ => Some(Self::big(big(self.to_integer()?, other.to_integer()?))),
        }
    }

    fn exact_quotient(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) if left.checked_rem(*right) == Some(0) => Some(Self::Int(left / right)),
            (Self::Quotient(parts), _) => Some(Self::quotient(parts.0.clone(), &parts.1 * other.to_integer()?)),
            // The float is then too precise to round to the wrong integer.
            _ if self.to_f64().abs() < EXACT_FLOATS / 8.0 => None,
            _ => Some(Self::quotient(self.to_integer()?, other.to_integer()?)),
        }
    }

    /// As in jq, both sides are first cut to integers, floats to 64 bits.
    fn remainder(&self, other: &Self) -> Option<Self> {
        let cut = |number: &Self| match number.round(Rounding::Trunc) {
            Self::Float(float) | Self::OutOfRange(float) => Self::Int(float as i64),
            integer => integer,
        };
        match (cut(self), cut(other)) {
            _ if self.is_nan() || other.is_nan() => Some(Self::Float(f64::NAN)),
            (_, Self::Int(0)) => None,
            (left, right) => left.exactly(&right, |left, right| left % right, |left, right| left % right),
        }
    }

    /// Whether JSON has no number for it, so that it prints as a string.
    pub fn needs_quotes(&self) -> bool {
        !matches!(self, Self::Literal(_)) && !self.to_f64().is_finite()
    }
}

fn big_to_f64(big: &BigInt) -> f64 {
    big.to_f64().unwrap_or(f64::NAN)
}

/// `digits` times ten to the `exponent`, in the scientific string form of decimal arithmetic, which jq prints.
fn literal_text(digits: &str, exponent: i64) -> String {
    let digits = if digits.is_empty() { "0" } else { digits };
    let point = digits.len() as i64 + exponent;
    if exponent > 0 || point < -5 {
        format!("{}E{:+}", with_point(digits, 1), point - 1)
    } else {
        with_point(digits, point)
    }
}

/// `digits` with a decimal point after so many of them, and the zeros that this takes.
fn with_point(digits: &str, point: i64) -> String {
    match usize::try_from(point) {
        Ok(point) if point >= digits.len() => format!("{digits:0<point$}"),
        Ok(point @ 1..) => format!("{}.{}", &digits[..point], &digits[point..]),
        _ => format!("0.{}{digits}", "0".repeat(point.unsigned_abs() as usize)),
    }
}

/// The shortest digits that read back the same, with an exponent where jq has one. What JSON lacks is named as in
/// ProtoJSON.
fn write_float(f: &mut fmt::Formatter<'_>, float: f64) -> fmt::Result {
    if float.is_nan() {
        return f.write_str("NaN");
    } else if float == 0.0 || (1e-4..1e15).contains(&float.abs()) {
        return f.write_str(zmij::Buffer::new().format_finite(float).trim_end_matches(".0"));
    }
    let sign = if float < 0.0 { "-" } else { "" };
    let scientific = format!("{:e}", float.abs());
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return write!(f, "{sign}Infinity") };
    let (digits, exponent) = (mantissa.replace('.', ""), exponent.parse::<i64>().map_err(|_| fmt::Error)?);
    if (0..digits.len() as i64 + 15).contains(&exponent) {
        write!(f, "{sign}{}", with_point(&digits, exponent + 1))
    } else {
        write!(f, "{sign}{mantissa}e{exponent:+03}")
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(small) => small.fmt(f),
            Self::Big(big) => big.fmt(f),
            Self::Literal(literal) => f.write_str(&literal.1),
            Self::Float(_) | Self::OutOfRange(_) | Self::Quotient(_) => write_float(f, self.to_f64()),
        }
    }
}
