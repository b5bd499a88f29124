//! ProtoJSON.

#![no_main]

use wiretree::json;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    fuzz::assert_text_round_trip(data, |input| json::parse_dynamic(&fuzz::ALL, input), json::to_string);
    _ = json::parse_dynamic_with(&fuzz::ALL, data, &json::Options::new().ignore_unknown_fields(true));
});
