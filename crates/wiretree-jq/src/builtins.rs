//! The functions that filters can call: jaq's, those that jaq leaves to the value type, and a few for messages.

use std::iter;
use std::rc::Rc;

use jaq_core::box_iter::box_once;
use jaq_core::load::{self, parse::Def};
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::{Cv, Native, RunPtr, ValXs};
use wiretree::reflect::{DynamicMessage, Value};

use super::delete::delete_paths;
use super::node::Node;
use super::shortcut::FOLLOW;
use super::value::Type;
use super::{Error, Filter, Kind, Shape, Val, ValR};

/// Functions written in jq. Of two with one name and arity, the later wins.
pub fn definitions<'s>() -> Vec<Def<&'s str>> {
    // A definition would hide the native function of its name.
    const NATIVE: [&str; 7] = ["empty", "isnan", "null", "true", "false", "type", "delpaths"];
    let own = load::parse(include_str!("builtins.jq"), |parser| parser.defs()).expect("the definitions parse");
    let jaq = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
    jaq.filter(|definition| !NATIVE.contains(&definition.name)).chain(own).collect::<Vec<Def<&'static str>>>()
}

/// Functions written in Rust. Of two with one name and arity, the earlier wins.
pub fn natives() -> impl Iterator<Item = Fun<Kind>> {
    let own: [native::Filter<RunPtr<Kind>>; _] = [
        (FOLLOW, v(1), follow),
        ("null", v(0), |_| bome(Ok(Val::Null))),
        ("true", v(0), |_| bome(Ok(true.into()))),
        ("false", v(0), |_| bome(Ok(false.into()))),
        ("type", v(0), |(_, value)| bome(Ok(Val::text(value.type_of().name())))),
        ("isnan", v(0), |(_, value)| bome(Ok(value.is_nan().into()))),
        ("length", v(0), |(_, value)| bome(length(value))),
        ("has", v(1), |cv| unary(cv, |value, key| value.has(&key).map(Val::from))),
        ("contains", v(1), |cv| unary(cv, |value, part| Ok(value.contains(&part).into()))),
        ("indices", v(1), |cv| unary(cv, |value, part| value.indices(&part))),
        ("bsearch", v(1), |cv| unary(cv, binary_search)),
        ("delpaths", v(1), |(mut context, value)| box_once(delete_paths(value, context.pop_var()))),
        ("tojson", v(0), |(_, value)| bome(Ok(Val::Str(value.to_json())))),
        ("fromjson", v(0), |(_, value)| bome(from_json(value))),
        ("tobytes", v(0), |(_, value)| bome(to_bytes(value))),
        ("env", v(0), |_| bome(Ok(environment()))),
        ("debug_empty", v(0), |(context, value)| {
            to_stderr(context.data().filter, Val::from_iter([Val::text("DEBUG:"), value]), "\n")
        }),
        ("stderr_empty", v(0), |(context, value)| to_stderr(context.data().filter, value, "")),
        ("decode_text", v(0), |(_, value)| bome(decode_text(value))),
        ("message_type", v(0), |(_, value)| bome(node(value).map(|node| Val::text(node.shape.ty.full_name())))),
        ("message_size", v(0), |(_, value)| bome(node(value).map(|node| node.message.serialized_size().into()))),
        ("unpack", v(0), |(context, value)| bome(node(value).and_then(|any| unpack(context.data().filter, &any)))),
    ];
    let own = own.into_iter().chain(jaq_std::input::funs::<Kind>().into_vec()).map(native::run::<Kind>);
    let empty = Native::new(|_| Box::new(iter::empty())).with_paths(|_| Box::new(iter::empty()));
    let empty = ("empty", v(0), empty.with_update(|(_, value), _| bome(Ok(value))));
    own.chain([empty]).chain(jaq_core::funs()).chain(jaq_std::funs())
}

pub fn environment() -> Val {
    let text = |text: std::ffi::OsString| text.into_encoded_bytes().into();
    Val::object(std::env::vars_os().map(|(name, value)| (text(name), Val::Str(text(value)))))
}

fn follow((mut context, value): Cv<'_, Kind>) -> ValXs<'_, Val> {
    let number = context.pop_var().position(0).expect("the rewrite passes the number of its steps");
    bome(context.data().filter.steps[number].iter().try_fold(value, Val::get))
}

fn length(value: Val) -> ValR {
    match value.type_of() {
        Type::Boolean => Err(Error::str(format_args!("{value} has no length"))),
        Type::Number if value < Val::from(0_isize) => -value,
        Type::Number => Ok(value),
        _ => Ok(value.len().into()),
    }
}

fn binary_search(array: Val, wanted: Val) -> ValR {
    let items: Vec<_> = jaq_std::ValT::into_seq(array).map_err(|other| Error::typ(other, "array"))?;
    Ok(items.binary_search(&wanted).map_or_else(|gap| -1 - gap as isize, |at| at as isize).into())
}

fn from_json(value: Val) -> ValR {
    let Val::Str(json) = &value else { return Err(Error::typ(value, "string")) };
    Val::parse_json(json).map_err(|error| Error::str(format_args!("cannot parse {value} as JSON: {error}")))
}

fn to_bytes(value: Val) -> ValR {
    let byte = |item: Val| {
        let byte = jaq_std::ValT::as_isize(&item).and_then(|number| u8::try_from(number).ok());
        byte.ok_or_else(|| Error::typ(item, "byte"))
    };
    match value {
        Val::Str(bytes) | Val::Bytes(bytes) => Ok(Val::Bytes(bytes)),
        Val::Message(node) => Ok(Val::Bytes(node.message.to_bytes())),
        Val::Array(_) | Val::List(_) => Ok(Val::Bytes(value.items().map(byte).collect::<ValR<_>>()?)),
        other => Err(Error::typ(other, "string, message or array of bytes")),
    }
}

/// The text that bytes hold, without the detour through base64; nothing but `null` for other values.
fn decode_text(value: Val) -> ValR {
    Ok(if let Val::Bytes(bytes) = value { Val::Str(bytes) } else { Val::Null })
}

fn to_stderr<'a>(filter: &Filter, value: Val, end: &str) -> ValXs<'a, Val> {
    (filter.host.log)(&format!("{}{end}", String::from_utf8_lossy(&value.into_text())));
    Box::new(iter::empty())
}

fn node(value: Val) -> ValR<Rc<Node>> {
    if let Val::Message(node) = value { Ok(node) } else { Err(Error::typ(value, "message")) }
}

/// The message inside a `google.protobuf.Any`.
fn unpack(filter: &Filter, any: &Rc<Node>) -> ValR {
    let (ty, value) = (&any.shape.ty, Val::Message(any.clone()));
    let field = |number| Some(any.message.field(&ty.field_by_number(number)?));
    let ("google.protobuf.Any", Some(Value::String(url)), Some(Value::Bytes(bytes))) =
        (ty.full_name(), field(1), field(2))
    else {
        return Err(Error::typ(value, "google.protobuf.Any"));
    };
    let name = url.rsplit('/').next().unwrap_or(url);
    // An Any from the built-in schemas is shared by all of them, so the messages around it are asked as well.
    let around = iter::successors(Some(any), |node| node.place.as_ref().map(|place| &place.node));
    let packed = around.filter_map(|node| node.shape.ty.pool().message(name)).next();
    let packed = packed.or_else(|| (filter.host.find_type)(name));
    let packed = packed.ok_or_else(|| Error::str(format_args!("cannot unpack {value}: the schema has no {name}")))?;
    match DynamicMessage::parse_slice(&packed, bytes) {
        Ok(message) => Ok(any.with(message, Shape::of(&packed))),
        Err(error) => Err(Error::str(format_args!("cannot unpack {value} as {name}: {error}"))),
    }
}
