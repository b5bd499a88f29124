//! Functions on any value, on numbers and on messages.

use std::iter;

use jaq_core::native::{bome, unary, v};

use super::{Call, Function};
use crate::value::{Number, Rounding, Type, Val, ValError, ValR, ValXs};

pub fn functions() -> Vec<Function> {
    vec![
        ("null", v(0), |_| bome(Ok(Val::Null))),
        ("true", v(0), |_| bome(Ok(true.into()))),
        ("false", v(0), |_| bome(Ok(false.into()))),
        ("type", v(0), |(_, value)| bome(Ok(Val::constant(value.type_of().name())))),
        ("length", v(0), |(_, value)| bome(length(value))),
        ("has", v(1), |call| unary(call, |value, key| value.has(&key).map(Val::from))),
        ("contains", v(1), |call| unary(call, |value, part| value.contains(&part).map(Val::from))),
        ("indices", v(1), |call| unary(call, |value, part| value.indices(&part))),
        ("bsearch", v(1), |call| unary(call, binary_search)),
        ("nan", v(0), |_| bome(Ok(f64::NAN.into()))),
        ("infinite", v(0), |_| bome(Ok(f64::INFINITY.into()))),
        ("isnan", v(0), |(_, value)| float_is(&value, f64::is_nan)),
        ("isinfinite", v(0), |(_, value)| float_is(&value, f64::is_infinite)),
        ("isnormal", v(0), |(_, value)| float_is(&value, f64::is_normal)),
        ("floor", v(0), |(_, value)| round(&value, Rounding::Floor)),
        ("ceil", v(0), |(_, value)| round(&value, Rounding::Ceil)),
        ("trunc", v(0), |(_, value)| round(&value, Rounding::Trunc)),
        ("round", v(0), |(_, value)| round(&value, Rounding::Round)),
        ("tonumber", v(0), |(_, value)| bome(to_number(&value))),
        ("env", v(0), |_| bome(Ok(environment()))),
        ("inputs", v(0), inputs),
        ("input", v(0), |call| match inputs(call).next() {
            Some(input) => Box::new(iter::once(input)),
            None => bome(Err(ValError::str("there are no more inputs"))),
        }),
        ("input_filename", v(0), |(context, _)| {
            bome(Ok(context.data().filter.file_name().as_deref().map_or(Val::Null, Val::text)))
        }),
        ("record_number", v(0), |(context, _)| {
            let number = context.data().filter.record_number.get();
            bome(Ok(number.map_or(Val::Null, |number| Val::Num(Number::integer(number)))))
        }),
        // jaq's `debug`, `stderr` and `halt_error` are defined by these two.
        ("debug_empty", v(0), |(context, value)| {
            log((context, Val::array(vec![Val::constant("DEBUG:"), value])), "\n")
        }),
        ("stderr_empty", v(0), |call| log(call, "")),
        ("_added", v(1), added),
        ("message_type", v(0), |(_, value)| bome(value.node().map(|node| Val::text(node.ty().full_name())))),
        ("message_size", v(0), |(_, value)| {
            bome(value.node().and_then(|node| Ok(node.to_message()?.serialized_size().into())))
        }),
    ]
}

pub fn environment() -> Val {
    let text = |text: std::ffi::OsString| text.into_encoded_bytes();
    Val::object(std::env::vars_os().map(|(name, value)| (text(name), Val::Str(text(value).into()))))
}

fn length(value: Val) -> ValR {
    match value.as_number() {
        Some(number) => Ok(Val::Num(if number.to_f64().is_sign_negative() { number.negate() } else { number.clone() })),
        None if value.type_of() == Type::Boolean => Err(ValError::str(format_args!("{value} has no length"))),
        None => Ok(value.len().into()),
    }
}

/// Probes where jq does, so that among equal elements it finds the same one.
fn binary_search(array: Val, wanted: Val) -> ValR {
    if array.type_of() != Type::Array {
        return Err(ValError::typ(array, "array"));
    }
    let (mut start, mut end) = (0, array.len());
    while start < end {
        let middle = start + (end - start) / 2;
        match array.item(middle).cmp(&wanted) {
            std::cmp::Ordering::Equal => return Ok(middle.into()),
            std::cmp::Ordering::Less => start = middle + 1,
            std::cmp::Ordering::Greater => end = middle,
        }
    }
    Ok((-1 - start as isize).into())
}

fn float_is<'a>(value: &Val, test: fn(f64) -> bool) -> ValXs<'a> {
    bome(Ok(value.as_number().is_some_and(|number| test(number.to_f64())).into()))
}

fn round<'a>(value: &Val, rounding: Rounding) -> ValXs<'a> {
    bome(value.number().map(|number| Val::Num(number.round(rounding))))
}

fn to_number(value: &Val) -> ValR {
    let number = match value.plain() {
        Val::Num(number) => Some(number.clone()),
        Val::Enum(value) => Some(Number::integer(value.number)),
        _ if let Some(time) = value.as_time() => Some(time.seconds()),
        _ => value.as_content().and_then(|text| Number::parse(str::from_utf8(text).ok()?)),
    };
    number.map(Val::Num).ok_or_else(|| ValError::str(format_args!("cannot parse {value} as a number")))
}

/// Runs the [added function](crate::Function) at the position that the argument gives.
fn added((mut context, value): Call<'_>) -> ValXs<'_> {
    let (functions, index) = (&context.data().filter.functions, context.pop_var());
    let function = index.position(0).and_then(|index| functions.get(index));
    bome(function.ok_or_else(|| ValError::typ(index, "added function")).and_then(|function| function.call(&value)))
}

fn inputs((context, _): Call<'_>) -> ValXs<'_> {
    let rest = context.data().rest;
    Box::new(iter::from_fn(move || Some(rest.borrow_mut().next()?.map_err(Into::into))))
}

fn log<'a>((context, value): Call<'a>, end: &str) -> ValXs<'a> {
    (context.data().filter.host.log)(&format!("{}{end}", String::from_utf8_lossy(&value.to_text())));
    Box::new(iter::empty())
}
