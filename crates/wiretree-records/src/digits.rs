//! Binary that is spelled in base64 or in hex.

use std::io::{self, BufRead, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::Format;

const ANY_PADDING: GeneralPurposeConfig =
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
static BASE64: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, ANY_PADDING);

/// A blank line is no record, so an empty message is written as a pair of quotes.
pub fn encode(format: Format, bytes: &[u8]) -> String {
    match format {
        _ if bytes.is_empty() => "\"\"".to_owned(),
        Format::Hex => hex::encode(bytes),
        _ => STANDARD.encode(bytes),
    }
}

/// The bytes of one message. It may stand in quotes, and hex behind `0x` or, as PostgreSQL prints it, `\x`.
pub fn decode(format: Format, text: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = text.strip_prefix(crate::text::BOM).unwrap_or(text).trim_ascii();
    if let [b'"', inner @ .., b'"'] = text {
        text = inner;
    }
    if let (Format::Hex, [b'0' | b'\\', b'x' | b'X', digits @ ..]) = (format, text) {
        text = digits;
    }
    decode_digits(format, &Vec::from_iter(digits_of(text)))
}

/// Leaves out white space, and turns the URL-safe alphabet into the standard one.
fn digits_of(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).map(|&byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    })
}

fn decode_digits(format: Format, digits: &[u8]) -> io::Result<Vec<u8>> {
    let decoded = if format == Format::Hex { hex::decode(digits).ok() } else { BASE64.decode(digits).ok() };
    decoded.ok_or_else(|| {
        let cause = match digits.iter().find(|digit| !is_digit(format, **digit)) {
            Some(stray) => format!("expected {format}, found `{}`", stray.escape_ascii()),
            None => format!("this is not whole {format}: digits are missing, or padding is misplaced"),
        };
        io::Error::new(io::ErrorKind::InvalidData, cause)
    })
}

pub fn is_digit(format: Format, byte: u8) -> bool {
    if format == Format::Hex {
        byte.is_ascii_hexdigit()
    } else {
        byte.is_ascii_alphanumeric() || b"+/-_=".contains(&byte)
    }
}

/// Decodes a stream. Base64 may be padded anywhere, since grpc-web-text encodes each piece as it is sent.
pub struct Decoder<R> {
    text: R,
    format: Format,
    /// Too few to be decoded yet.
    digits: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> Decoder<R> {
    pub fn new(text: R, format: Format) -> Self {
        Self { text, format, digits: Vec::new(), decoded: io::Cursor::default() }
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const GROUP: usize = 4;
        while self.decoded.fill_buf()?.is_empty() {
            let text = self.text.fill_buf()?;
            // Pieces end at padding, and are short so that bad digits cost little of what comes before them.
            let text = text[..text.len().min(1024)].split_inclusive(|byte| *byte == b'=').next().unwrap_or_default();
            let read = text.len();
            self.digits.extend(digits_of(text));
            self.text.consume(read);
            let group = if self.format == Format::Hex { GROUP / 2 } else { GROUP };
            let whole = if read == 0 { self.digits.len() } else { self.digits.len() / group * group };
            self.decoded = io::Cursor::new(decode_digits(self.format, self.digits.drain(..whole).as_slice())?);
            if read == 0 {
                break;
            }
        }
        self.decoded.read(buffer)
    }
}
