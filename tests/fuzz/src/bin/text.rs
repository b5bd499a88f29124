//! The text format.

#![no_main]

use wiretree::text;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fuzz::assert_text_round_trip(data, |input| text::parse_dynamic(&fuzz::ALL, input), text::to_string);
    let options = text::Options::new().ignore_unknown_fields(true).readable_bytes(true).abbreviate_bytes(5);
    _ = text::parse_dynamic_with(&fuzz::ALL, data, &options);
    _ = text::raw_to_writer(data, std::io::sink(), &options);
});
