//! OpenTelemetry's JSON has its ids in hex, which is also valid base64 and would read as other bytes without a word.

use wiretree::reflect::{DynamicMessage, MessageDescriptor};

use super::Damage;
use crate::unknown::messages_in;

/// Each field, and the bytes that an id has.
const IDS: [(&str, usize); 3] = [("trace_id", 16), ("span_id", 8), ("parent_span_id", 8)];

pub fn can_be_in(ty: &MessageDescriptor) -> bool {
    ty.full_name().starts_with("opentelemetry.proto.")
}

/// Whether an id has the length that its hex gives as base64.
pub fn are_misread(message: &DynamicMessage) -> bool {
    message.field_refs().any(|(field, value)| match value.as_bytes() {
        Some(id) => IDS.iter().any(|(name, len)| field.name() == *name && id.len() == len * 3 / 2),
        None => messages_in(value).any(are_misread),
    })
}

pub fn damage(ty: &MessageDescriptor) -> Damage {
    let is_declared = |name: &&str| ty.pool().messages().any(|ty| ty.fields().any(|field| field.name() == *name));
    let names = Vec::from_iter(IDS.iter().map(|(name, _)| *name).filter(is_declared)).join(",");
    Damage::invalid("OpenTelemetry's ids are in hex here, not base64").with_advice(format!("say --hex-bytes={names}"))
}
