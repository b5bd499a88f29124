//! Functions on strings. They work on bytes that are UTF-8, and find nothing in those that are not.

use bstr::ByteSlice;
use bytes::Bytes;
use jaq_core::ValT;
use jaq_core::native::{bome, unary, v};

use super::Function;
use crate::value::{Type, Val, ValError, ValR, decode_base64, decode_hex};

pub fn functions() -> Vec<Function> {
    vec![
        ("startswith", v(1), |call| {
            unary(call, |value, part| Ok(strip(&value, &part, <[u8]>::strip_prefix)?.is_some().into()))
        }),
        ("endswith", v(1), |call| {
            unary(call, |value, part| Ok(strip(&value, &part, <[u8]>::strip_suffix)?.is_some().into()))
        }),
        ("ltrimstr", v(1), |call| unary(call, |value, part| trim_part(value, &part, <[u8]>::strip_prefix))),
        ("rtrimstr", v(1), |call| unary(call, |value, part| trim_part(value, &part, <[u8]>::strip_suffix))),
        ("trim", v(0), |(_, value)| bome(map_text(value, |text| text.slice_ref(text.trim())))),
        ("ltrim", v(0), |(_, value)| bome(map_text(value, |text| text.slice_ref(text.trim_start())))),
        ("rtrim", v(0), |(_, value)| bome(map_text(value, |text| text.slice_ref(text.trim_end())))),
        ("ascii_downcase", v(0), |(_, value)| bome(map_text(value, |text| text.to_ascii_lowercase().into()))),
        ("ascii_upcase", v(0), |(_, value)| bome(map_text(value, |text| text.to_ascii_uppercase().into()))),
        ("utf8bytelength", v(0), |(_, value)| {
            bome(value.as_content().map(|content| content.len().into()).ok_or_else(|| ValError::typ(value, "string")))
        }),
        ("join", v(1), |call| unary(call, join)),
        ("tostring", v(0), |(_, value)| bome(Ok(value.into_string()))),
        ("tojson", v(0), |(context, value)| {
            if context.data().filter.program.parses_json {
                value.note_printed();
            }
            bome(Ok(Val::Str(value.to_json())))
        }),
        ("fromjson", v(0), |(_, value)| bome(from_json(&value))),
        ("tobytes", v(0), |(_, value)| bome(to_bytes(value))),
        ("frombase64", v(0), |(_, value)| {
            bome(decode(&value, "base64", |text| decode_base64(&without_line_breaks(text))))
        }),
        ("fromhex", v(0), |(_, value)| bome(decode(&value, "hex", decode_hex))),
    ]
}

type Strip = for<'t> fn(&'t [u8], &[u8]) -> Option<&'t [u8]>;

/// What is left of `value` without `part`, if it has that at the one end.
fn strip(value: &Val, part: &Val, strip: Strip) -> ValR<Option<Bytes>> {
    Ok(value.searchable(part)?.and_then(|(whole, part)| Some(whole.slice_ref(strip(whole, part)?))))
}

fn trim_part(value: Val, part: &Val, end: Strip) -> ValR {
    Ok(match (strip(&value, part, end)?, value.subject()?) {
        (Some(rest), None) => Val::Bytes(rest),
        (Some(rest), Some(_)) => value.derived(rest),
        (None, Some(text)) => value.derived(text.clone()),
        (None, None) => value,
    })
}

fn map_text(value: Val, change: fn(&Bytes) -> Bytes) -> ValR {
    Ok(value.subject()?.map(|text| value.derived(change(text))).unwrap_or(value))
}

fn join(items: Val, separator: Val) -> ValR {
    let (mut joined, mut all_from_bytes) = (Vec::new(), items.len() > 0);
    for (index, item) in items.values().enumerate() {
        let item = item?;
        if index > 0 && !separator.is_null() {
            joined.extend_from_slice(separator.required_text()?);
        }
        all_from_bytes &= matches!(item.plain(), Val::Bytes(_) | Val::Decoded(_));
        match item.type_of() {
            Type::Null => {}
            Type::Boolean | Type::Number => joined.extend_from_slice(&item.to_text()),
            _ => joined.extend_from_slice(item.required_text()?),
        }
    }
    Ok(if all_from_bytes { Val::Decoded(joined.into()) } else { Val::Str(joined.into()) })
}

fn from_json(value: &Val) -> ValR {
    Val::parse_json(value.required_text()?)
        .map_err(|error| ValError::str(format_args!("cannot parse {value} as JSON: {error}")))
}

fn to_bytes(value: Val) -> ValR {
    let byte = |item: Val| {
        let byte = item.as_number().and_then(|number| u8::try_from(number.to_whole()?).ok());
        byte.ok_or_else(|| ValError::typ(item, "byte"))
    };
    match &value {
        _ if let Some(node) = value.as_node() => Ok(Val::Bytes(node.to_message()?.to_bytes())),
        _ if let Some(content) = value.as_content() => Ok(Val::Bytes(content.clone())),
        Val::Array(_) | Val::List(_) | Val::Lazy(_) => Ok(Val::Bytes(value.items().map(byte).collect::<ValR<_>>()?)),
        _ => Err(ValError::typ(value, "string, message or array of bytes")),
    }
}

fn decode(value: &Val, encoding: &str, decode: fn(&[u8]) -> Option<Vec<u8>>) -> ValR {
    let bytes =
        decode(value.required_text()?).ok_or_else(|| ValError::str(format_args!("{value} is not {encoding}")))?;
    Ok(Val::Bytes(bytes.into()))
}

/// The `base64` command wraps its lines.
fn without_line_breaks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !matches!(byte, b'\n' | b'\r')).collect()
}
