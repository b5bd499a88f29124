//! String and number literals, as the text format, `.proto` files and the defaults in descriptors spell them.

use std::fmt::LowerExp;
use std::str::FromStr;

/// An escape sequence that means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadEscape {
    /// Where its backslash is.
    pub offset: usize,
    /// What was expected after the backslash.
    pub reason: &'static str,
}

/// Where a string stands, which decides a few of its escapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `\ud83d\ude00` is a character.
    ProtoFile,
    /// Surrogates are refused, as the conformance suite requires.
    TextFormat,
    /// The default of a `bytes` field in a descriptor, where each escape is one byte.
    DefaultValue,
}

/// Appends the bytes that the inside of a string literal stands for.
///
/// # Errors
///
/// At the first escape that the dialect lacks.
pub fn unescape(body: &[u8], dialect: Dialect, out: &mut Vec<u8>) -> Result<(), BadEscape> {
    let mut rest = body;
    while let Some(backslash) = rest.iter().position(|&byte| byte == b'\\') {
        out.extend_from_slice(&rest[..backslash]);
        let offset = body.len() - rest.len() + backslash;
        rest = &rest[backslash + 1..];
        unescape_one(&mut rest, dialect, out).map_err(|reason| BadEscape { offset, reason })?;
    }
    out.extend_from_slice(rest);
    Ok(())
}

fn unescape_one(rest: &mut &[u8], dialect: Dialect, out: &mut Vec<u8>) -> Result<(), &'static str> {
    if let Some(value) = take_digits(rest, 8, 1, 3) {
        if value > 0xff && dialect == Dialect::DefaultValue {
            return Err("expected an octal escape up to `\\377`");
        }
        // In a literal `\400` and above wrap around, as in protoc.
        out.push(value as u8);
        return Ok(());
    }
    let byte = match rest.split_off_first() {
        Some(b'a') => 0x07,
        Some(b'b') => 0x08,
        Some(b'f') => 0x0c,
        Some(b'n') => b'\n',
        Some(b'r') => b'\r',
        Some(b't') => b'\t',
        Some(b'v') => 0x0b,
        Some(&byte @ (b'\\' | b'?' | b'\'' | b'"')) => byte,
        Some(b'x' | b'X') => take_digits(rest, 16, 1, 2).ok_or("expected hex digits after `\\x`")? as u8,
        Some(&letter @ (b'u' | b'U')) if dialect != Dialect::DefaultValue => {
            out.extend_from_slice(take_character(rest, letter, dialect)?.encode_utf8(&mut [0; 4]).as_bytes());
            return Ok(());
        }
        _ => return Err("expected an escape sequence such as `\\n`, `\\x1b` or `\\\\`"),
    };
    out.push(byte);
    Ok(())
}

fn take_character(rest: &mut &[u8], letter: u8, dialect: Dialect) -> Result<char, &'static str> {
    const UNPAIRED: &str = "expected a Unicode character, found an unpaired surrogate";
    if letter == b'U' {
        let code = take_digits(rest, 16, 8, 8).ok_or("expected eight hex digits after `\\U`")?;
        return char::from_u32(code).ok_or("expected a Unicode character, up to `\\U0010ffff` and not a surrogate");
    }
    let first = take_digits(rest, 16, 4, 4).ok_or("expected four hex digits after `\\u`")?;
    if let Some(character) = char::from_u32(first) {
        return Ok(character);
    } else if dialect == Dialect::TextFormat {
        return Err("expected `\\U` and eight hex digits in place of surrogates");
    }
    *rest = rest.strip_prefix(b"\\u").ok_or(UNPAIRED)?;
    let second = take_digits(rest, 16, 4, 4).ok_or(UNPAIRED)?;
    char::decode_utf16([first as u16, second as u16]).next().and_then(Result::ok).ok_or(UNPAIRED)
}

/// Takes as many digits as there are, up to `most`, provided that there are at least `least`.
fn take_digits(rest: &mut &[u8], radix: u32, least: usize, most: usize) -> Option<u32> {
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (count, value) = digits.fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit));
    (count >= least).then(|| {
        *rest = &rest[count..];
        value
    })
}

/// The inside of a string literal for `bytes`, in printable ASCII.
pub fn escape(bytes: &[u8]) -> String {
    let mut out = Vec::with_capacity(bytes.len());
    escape_bytes(bytes, &mut out);
    out.into_iter().map(char::from).collect()
}

pub fn escape_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    for &byte in bytes {
        match byte {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            b'"' | b'\'' | b'\\' => out.extend_from_slice(&[b'\\', byte]),
            b' '..=b'~' => out.push(byte),
            _ => out.extend_from_slice(&[b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
        }
    }
}

/// Like [`escape_bytes`], but keeps the characters beyond ASCII that are safe to show.
pub fn escape_text(text: &str, out: &mut Vec<u8>) {
    let mut done = 0;
    for (start, kept) in text.match_indices(|character: char| !character.is_ascii() && !controls_display(character)) {
        escape_bytes(&text.as_bytes()[done..start], out);
        out.extend_from_slice(kept.as_bytes());
        done = start + kept.len();
    }
    escape_bytes(&text.as_bytes()[done..], out);
}

/// Whether a character could command a terminal, break a line or reorder the text around it.
fn controls_display(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The value of a decimal, `0x` hexadecimal or `0` octal integer without a sign, if it fits.
pub fn parse_integer(literal: &str) -> Option<u64> {
    let (digits, radix) = match literal.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&literal[2..], 16),
        [b'0', _, ..] => (&literal[1..], 8),
        _ => (literal, 10),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

/// The value of a decimal number without a sign, which may end in `f`, or of `inf`, `infinity` or `nan`.
pub fn parse_float(literal: &str) -> Option<f64> {
    match literal.as_bytes() {
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9' | b'.', .., b'f' | b'F'] => literal[..literal.len() - 1].parse().ok(),
        _ => literal.parse().ok(),
    }
}

/// A double as protoc prints it: with 15 digits where they give the value back, and otherwise 17.
pub fn format_f64(value: f64) -> String {
    format_float(value, 15, 17)
}

/// A float as protoc prints it: with 6 digits where they give the value back, and otherwise 9.
pub fn format_f32(value: f32) -> String {
    // protoc reads the short form back with `strtof`, for which every subnormal is an error.
    format_float(value, if value.is_subnormal() { 9 } else { 6 }, 9)
}

/// C's `%g`, with `short` significant digits if they are exact and `long` if not.
fn format_float<T: Copy + PartialEq + LowerExp + FromStr>(value: T, short: usize, long: usize) -> String {
    let mut precision = short;
    let mut scientific = format!("{value:.*e}", short - 1);
    if scientific.parse().ok() != Some(value) {
        precision = long;
        scientific = format!("{value:.*e}", long - 1);
    }
    let Some((mantissa, Ok(exponent))) = scientific.split_once('e').map(|(left, right)| (left, right.parse::<i32>()))
    else {
        return scientific.to_ascii_lowercase();
    };
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    if exponent < -4 || exponent >= precision as i32 {
        return format!("{mantissa}e{exponent:+03}");
    }
    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let digits = mantissa.replace(['-', '.'], "");
    let places = exponent.unsigned_abs() as usize;
    match digits.split_at_checked(places + 1) {
        _ if exponent < 0 => format!("{sign}0.{}{digits}", "0".repeat(places - 1)),
        Some((whole, fraction)) if !fraction.is_empty() => format!("{sign}{whole}.{fraction}"),
        _ => format!("{sign}{digits:0<width$}", width = places + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unescaped(body: &str) -> Result<Vec<u8>, usize> {
        let mut out = Vec::new();
        unescape(body.as_bytes(), Dialect::ProtoFile, &mut out).map(|()| out).map_err(|error| error.offset)
    }

    #[test]
    fn reads_every_kind_of_escape() {
        assert_eq!(unescaped(r#"\a\b\f\n\r\t\v\\\?\'\""#).unwrap(), b"\x07\x08\x0c\n\r\t\x0b\\?'\"");
        assert_eq!(unescaped(r"\0\18\1234\xfg\x414").unwrap(), b"\0\x018S4\x0fgA4");
        assert_eq!(unescaped(r"\u00e9\U0001F600\ud83d\ude00").unwrap(), "é😀😀".as_bytes());
    }

    #[test]
    fn locates_bad_escapes() {
        for body in [r"ab\", r"ab\q", r"ab\x", r"ab\u12", r"ab\ud83d", r"ab\ude00\ud83d", r"ab\U00110000"] {
            assert_eq!(unescaped(body), Err(2), "{body}");
        }
    }

    #[test]
    fn every_byte_survives_escaping() {
        let bytes: Vec<u8> = (0..=255).flat_map(|byte| [byte, b'7']).collect();
        assert_eq!(unescaped(&escape(&bytes)).unwrap(), bytes);
    }

    #[test]
    fn text_keeps_letters_and_escapes_controls() {
        let mut out = Vec::new();
        escape_text("Köln\u{1b}\u{9b}\u{202e}東", &mut out);
        assert_eq!(String::from_utf8(out).unwrap(), r"Köln\033\302\233\342\200\256東");
    }

    #[test]
    fn reads_integers_in_three_bases() {
        assert_eq!(["0", "10", "010", "0x10"].map(parse_integer), [0, 10, 8, 16].map(Some));
        assert_eq!(["", "08", "0x", "0x+1", "1.0", "18446744073709551616"].map(parse_integer), [None; 6]);
    }

    #[test]
    fn prints_floats_as_protoc_does() {
        let floats = [1.0, 1e6, 1e-5, 0.1234567, 1e-40, -0.0, f32::NAN, 123456792.0, -12.5, 0.00025, 1200.0];
        let printed = "1 1e+06 1e-05 0.123456702 9.9999461e-41 -0 nan 123456792 -12.5 0.00025 1200";
        assert_eq!(floats.map(format_f32).join(" "), printed);
        let doubles = [1e15, 1e14, 0.3, 0.1 + 0.2, 5e-324, f64::NEG_INFINITY];
        let printed = "1e+15 100000000000000 0.3 0.30000000000000004 4.94065645841247e-324 -inf";
        assert_eq!(doubles.map(format_f64).join(" "), printed);
    }
}
