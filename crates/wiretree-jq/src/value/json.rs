//! Reading JSON, for `fromjson` and for variables.

use std::rc::Rc;

use hifijson::SliceLexer;
use hifijson::token::Lex;
use hifijson::value::{self, Value};

use super::{Number, Object, Val};

/// How deep JSON may nest, as in jq.
const DEEPEST: usize = 10_000;
/// More than the parser's frames for one level take, in a debug build too.
const STACK_PER_LEVEL: usize = 4 << 10;

impl Val {
    pub fn parse_json(json: &[u8]) -> Result<Self, String> {
        Self::parse(json, false)
    }

    /// JSON that the user has passed.
    pub fn parse_given_json(json: &[u8]) -> Result<Self, String> {
        Self::parse(json, true)
    }

    fn parse(json: &[u8], is_given: bool) -> Result<Self, String> {
        // jq reads more numbers than JSON has, such as `nan` and `.5`.
        if let Some(number) = str::from_utf8(json.trim_ascii()).ok().and_then(Number::parse) {
            return Ok(Self::Num(number));
        }
        let brackets = json.iter().filter(|byte| matches!(byte, b'[' | b'{')).take(DEEPEST).count();
        let stack = (brackets + 16) * STACK_PER_LEVEL;
        stacker::maybe_grow(stack, stack, || {
            let mut lexer = SliceLexer::new(json);
            let parsed = lexer.exactly_one(Lex::ws_peek, |next, lexer| value::parse_bounded(DEEPEST + 1, next, lexer));
            parsed
                .map(|value| convert(value, is_given))
                .map_err(|error| format!("byte {}: {error}", json.len() - lexer.as_slice().len()))
        })
    }
}

fn convert(value: Value<impl AsRef<str>, impl AsRef<str>>, is_given: bool) -> Val {
    match value {
        Value::Null => Val::Null,
        Value::Bool(value) => Val::Bool(value),
        Value::Number((text, _)) => Number::parse(text.as_ref()).map_or(Val::Null, Val::Num),
        Value::String(text) => Val::text(text.as_ref()),
        Value::Array(items) => items.into_iter().map(|item| convert(item, is_given)).collect(),
        Value::Object(entries) => {
            let entries =
                entries.into_iter().map(|(key, value)| (key.as_ref().to_owned().into(), convert(value, is_given)));
            Val::Object(Rc::new(Object { entries: entries.collect(), source: None, is_given, opening: None }))
        }
    }
}
