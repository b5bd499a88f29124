//! The parameters of a query string as a message. The schema says what each name and value means, and they are then
//! written down as JSON, whose parser has all the rules for values.

use std::{collections::BTreeMap, fmt};

use serde_core::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use crate::{
    Message,
    json::{Form, Options},
    reflect::{FieldRef, Kind, MessageRef},
    textual::{Shared, quote},
};

pub(super) fn deserialize<'de, M: Message, D: Deserializer<'de>>(
    deserializer: D,
    options: &Options,
) -> Result<M, D::Error> {
    let pairs = deserializer.deserialize_map(Pairs)?;
    let parameters = pairs.iter().map(|(name, value)| Parameter { name, rest: name, value }).collect();
    let json = outermost(M::descriptor().borrowed(), parameters).map_err(de::Error::custom)?;
    super::parse_recording(json.to_string().as_bytes(), options)
}

/// Collects each name with each of its values.
struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<(String, String)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the parameters of a query string")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut pairs = Vec::new();
        while let Some((name, value)) = map.next_entry()? {
            flatten(name, value, &mut pairs);
        }
        Ok(pairs)
    }
}

/// Some parsers of query strings group the values of one name, or nest names that have brackets.
fn flatten(name: String, value: Value, pairs: &mut Vec<(String, String)>) {
    match value {
        Value::Null => {}
        Value::String(text) => pairs.push((name, text)),
        Value::Bool(_) | Value::Number(_) => pairs.push((name, value.to_string())),
        Value::Array(values) => values.into_iter().for_each(|value| flatten(name.clone(), value, pairs)),
        Value::Object(inner) => {
            inner.into_iter().for_each(|(key, value)| flatten(format!("{name}[{key}]"), value, pairs))
        }
    }
}

#[derive(Clone, Copy)]
struct Parameter<'a> {
    name: &'a str,
    /// The part of the name that has not been followed yet.
    rest: &'a str,
    value: &'a str,
}

impl<'a> Parameter<'a> {
    /// Follows one step of the name: `step`, `.step` or `[step]`. Without brackets it ends before any of `ends`.
    fn step(self, ends: &[char]) -> (&'a str, Self) {
        let bracketed = self.rest.strip_prefix('[').and_then(|inside| inside.split_once(']'));
        let (step, rest) = bracketed.unwrap_or_else(|| {
            let path = self.rest.strip_prefix('.').unwrap_or(self.rest);
            path.split_at(path.find(ends).unwrap_or(path.len()))
        });
        (step, Self { rest, ..self })
    }

    fn refusal(self, problem: &str) -> String {
        format!("the parameter {} {problem}", quote(self.name))
    }
}

type Parameters<'a> = Vec<Parameter<'a>>;

/// The names are those of fields, or the keys of a `Struct`. No other well-known type has names in JSON.
fn outermost(ty: MessageRef<'_>, parameters: Parameters<'_>) -> Result<Value, String> {
    match (Form::of(ty), ty.fields().next()) {
        (Form::Object, _) => object(ty, parameters, 0),
        (Form::Transparent, Some(only)) if only.map_entry().is_some() => whole_field(only, parameters, 0),
        _ => Err(format!("a query string cannot be a {}", ty.full_name)),
    }
}

fn object(ty: MessageRef<'_>, parameters: Parameters<'_>, depth: usize) -> Result<Value, String> {
    let find = |name: &str| ty.field_by_json_name(name).or_else(|| ty.field_by_name(name));
    let mut groups = BTreeMap::<&str, Parameters<'_>>::new();
    for parameter in parameters {
        if depth > Shared::DEFAULT.max_depth {
            return Err(parameter.refusal(&format!("is over the depth limit of {}", Shared::DEFAULT.max_depth)));
        } else if depth > 0 && parameter.rest.is_empty() {
            return Err(parameter.refusal("is a message, so its name must go on to one of that message's fields"));
        }
        let (name, inner) = parameter.step(&['.', '[']);
        // Both spellings of a name are one field.
        groups.entry(find(name).map_or(name, |field| &field.def().json_name)).or_default().push(inner);
    }
    // The parser refuses or skips a name that is no field's.
    let members = groups
        .into_iter()
        .map(|(name, group)| Ok((name, find(name).map_or(Ok(Value::Null), |field| whole_field(field, group, depth))?)));
    members.collect()
}

fn whole_field(field: FieldRef<'_>, parameters: Parameters<'_>, depth: usize) -> Result<Value, String> {
    if let Some((_, value_field)) = field.map_entry() {
        // Keys often have dots, which end one only if a field can follow.
        let has_fields = value_field.message_type().is_some_and(|ty| Form::of(ty) == Form::Object);
        let mut groups = BTreeMap::<&str, Parameters<'_>>::new();
        for parameter in parameters {
            if parameter.rest.is_empty() {
                return Err(parameter.refusal("is a map, so its name must go on to a key in brackets"));
            }
            let (key, inner) = parameter.step(if has_fields { &['.', '['] } else { &[] });
            groups.entry(key).or_default().push(inner);
        }
        groups.into_iter().map(|(key, group)| Ok((key, single(value_field, group, depth)?))).collect()
    } else if field.is_list() {
        let element = |parameter: Parameter<'_>| match parameter.rest {
            "" | "[]" => single(field, vec![Parameter { rest: "", ..parameter }], depth),
            _ => Err(parameter.refusal("goes on into a list, which takes only its own name, once for each value")),
        };
        parameters.into_iter().map(element).collect()
    } else {
        single(field, parameters, depth)
    }
}

/// One value of a field, from one parameter or more.
fn single(field: FieldRef<'_>, parameters: Parameters<'_>, depth: usize) -> Result<Value, String> {
    match field.message_type().map(|ty| (ty, Form::of(ty))) {
        Some((ty, Form::Object)) => return object(ty, parameters, depth + 1),
        Some((ty, Form::Transparent)) if let Some(only) = ty.fields().next() => {
            return whole_field(only, parameters, depth + 1);
        }
        _ => {}
    }
    if let Some(parameter) = parameters.iter().find(|parameter| !parameter.rest.is_empty()) {
        return Err(parameter.refusal("goes on past a field that has no fields of its own"));
    }
    let [Parameter { value, .. }] = parameters[..] else { return Err(parameters[0].refusal("is given twice")) };
    Ok(match (field.kind, value) {
        (Kind::Bool, "true" | "1") => true.into(),
        (Kind::Bool, "false" | "0") => false.into(),
        // A `+` of base64 that was not escaped arrives as a space.
        (Kind::Bytes, _) => value.replace(' ', "+").into(),
        _ => value.into(),
    })
}
