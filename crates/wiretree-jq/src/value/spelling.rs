//! The ways in which a string can spell bytes.

use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;

/// Either alphabet, padded or not, as in ProtoJSON.
pub fn decode_base64(text: &[u8]) -> Option<Vec<u8>> {
    const CONFIG: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    [STANDARD, URL_SAFE].iter().find_map(|alphabet| GeneralPurpose::new(alphabet, CONFIG).decode(text).ok())
}

/// Digits of either case.
pub fn decode_hex(text: &[u8]) -> Option<Vec<u8>> {
    hex::decode(text).ok()
}

/// The strings under which `bytes` are looked up as a key.
pub fn spellings(bytes: &Bytes) -> [Bytes; 4] {
    [BASE64_STANDARD.encode(bytes).into(), bytes.clone(), hex::encode(bytes).into(), hex::encode_upper(bytes).into()]
}

/// Whether `text` is `bytes` as they are, in base64 or in hex. The lengths rule out nearly all without decoding.
pub fn spells(text: &[u8], bytes: &[u8]) -> bool {
    let base64_lengths = (bytes.len() * 4).div_ceil(3)..=bytes.len().div_ceil(3) * 4;
    text == bytes
        || (base64_lengths.contains(&text.len()) && decode_base64(text).is_some_and(|decoded| decoded == bytes))
        || (text.len() == bytes.len() * 2 && decode_hex(text).is_some_and(|decoded| decoded == bytes))
}
