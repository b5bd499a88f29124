//! Pools. Every message of one that is accepted must be usable.

#![no_main]

use wiretree::{
    ParseOptions, json,
    reflect::{DescriptorPool, DynamicMessage},
    text,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(pool) = DescriptorPool::parse(data) else { return };
    for ty in pool.messages().take(8) {
        let (message, _) = DynamicMessage::salvage(&ty, data, &ParseOptions::new());
        let mut builder = message.to_builder();
        for field in ty.fields().chain(ty.extensions()) {
            _ = (field.custom_options(), field.source_location());
            _ = builder.set_field(&field, message.field(&field));
        }
        _ = (json::to_string(&builder), text::to_string(&builder), builder.to_canonical_vec());
    }
});
