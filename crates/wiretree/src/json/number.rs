//! JSON numbers as the values of fields.

use std::str::FromStr;

use jiter::NumberFloat;

/// The number that `text` starts with, if it is a well-formed one.
#[inline]
pub(super) fn leading(text: &str) -> Option<&str> {
    fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
        let count = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &bytes[count..])
    }
    let mut rest = match text.strip_prefix('-').unwrap_or(text).as_bytes() {
        [b'0', b'0'..=b'9', ..] => return None,
        whole => after_digits(whole)?,
    };
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest {
        rest = after_digits(exponent)?;
    }
    text.get(..text.len() - rest.len())
}

/// The value of the digits that `bytes` start with, and their count, if they are from 1 to 19 with no leading zero.
#[inline(always)]
pub(super) fn leading_digits(bytes: &[u8]) -> Option<(u64, usize)> {
    let (mut value, mut count) = (0_u64, 0);
    while let Some(digit @ 0..10) = bytes.get(count).map(|byte| byte.wrapping_sub(b'0')) {
        (value, count) = (value.wrapping_mul(10).wrapping_add(digit.into()), count + 1);
    }
    (count == 1 || (2..=19).contains(&count) && bytes[0] != b'0').then_some((value, count))
}

/// The exact value of a number such as `12`, `12.0` or `1.2e1`, if that is an integer.
#[inline]
pub(super) fn integer(text: &str) -> Option<i128> {
    match text.parse::<i64>() {
        Ok(value) if !text.starts_with('+') => Some(value.into()),
        _ => scaled_integer(text),
    }
}

/// Works on the digits, because going through a double would round those of a 64-bit integer.
fn scaled_integer(text: &str) -> Option<i128> {
    NumberFloat::from_bytes(text.as_bytes(), false).ok()?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "-") {
        return Some(0);
    }
    let zeros = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
    significant.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros.try_into().ok()?)?)
}

/// The nearest float or double to a number, unless it is out of range, or the value of one of the three names.
#[inline]
pub(super) fn float<T: FromStr + Copy + Into<f64>>(text: &str) -> Option<T> {
    let value: T = text.parse().ok()?;
    let valid = if value.into().is_finite() {
        matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
    } else {
        matches!(text, "NaN" | "Infinity" | "-Infinity")
    };
    valid.then_some(value)
}

/// The shortest digits that give the value back, or one of the three names in quotes.
#[inline]
pub(super) fn format(value: impl zmij::Float + Into<f64> + Copy, buffer: &mut zmij::Buffer) -> &str {
    match value.into() {
        finite if finite.is_finite() => buffer.format_finite(value),
        f64::INFINITY => "\"Infinity\"",
        f64::NEG_INFINITY => "\"-Infinity\"",
        _ => "\"NaN\"",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_exact_in_any_notation() {
        let largest = Some(u64::MAX.into());
        assert_eq!(
            ["18446744073709551615", "1.8446744073709551615e19", "184467440737095516150E-1"].map(integer),
            [largest; 3]
        );
        assert_eq!(["-0.0", "0e99999999999", "-1200.0", "0.05e+2"].map(integer), [0, 0, -1200, 5].map(Some));
        assert_eq!(["", "-", "+1", " 1", "1.5", "1e-1", "1e99", "0x1", "9007199254740993.1"].map(integer), [None; 9]);
    }

    #[test]
    fn numbers_end_where_the_tokenizer_library_says() {
        let alphabet = b"01-+.eE,";
        for code in 0..alphabet.len().pow(5) {
            let text: String = (0..5).map(|place| char::from(alphabet[code >> (3 * place) & 7])).collect();
            let mut jiter = jiter::Jiter::new(text.as_bytes());
            assert_eq!(leading(&text).map(str::as_bytes), jiter.next_number_bytes().ok(), "{text}");
        }
    }

    #[test]
    fn floats_are_rounded_once() {
        // The nearest double to this lies exactly between two floats.
        assert_eq!(float::<f32>("7.038531e-26").map(f32::to_bits), Some(0x15ae_43fd));
        assert_eq!(float("3.4028235e38"), Some(f32::MAX));
        assert_eq!(["3.5e38", "inf", "nan", "+1", ".5", ""].map(float::<f32>), [None; 6]);
    }
}
