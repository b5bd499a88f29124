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

/// The keys that `bytes` find, the first of which is the one that they make: their text, or else their base64.
pub fn keys_for(bytes: &Bytes) -> impl Iterator<Item = Bytes> {
    // The hex of a short text is too often another text: the label "1" must not be counted as "31".
    const SHORTEST_TEXT_IN_HEX: usize = 8;
    let is_text = str::from_utf8(bytes).is_ok();
    let encoders: [fn(&Bytes) -> String; 3] =
        [|bytes| BASE64_STANDARD.encode(bytes), |bytes| hex::encode(bytes), |bytes| hex::encode_upper(bytes)];
    let encoders = encoders.into_iter().take(if is_text && bytes.len() < SHORTEST_TEXT_IN_HEX { 1 } else { 3 });
    is_text.then(|| bytes.clone()).into_iter().chain(encoders.map(|encode| encode(bytes).into()))
}

/// Whether `text` is `bytes` as they are, in base64 or in hex. The lengths rule out nearly all without decoding.
pub fn spells(text: &[u8], bytes: &[u8]) -> bool {
    let base64_lengths = (bytes.len() * 4).div_ceil(3)..=bytes.len().div_ceil(3) * 4;
    text == bytes
        || (base64_lengths.contains(&text.len()) && decode_base64(text).is_some_and(|decoded| decoded == bytes))
        || (text.len() == bytes.len() * 2 && decode_hex(text).is_some_and(|decoded| decoded == bytes))
}
