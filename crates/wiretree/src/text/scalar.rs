//! Reading the values that are not messages.

use super::lexer::Lexer;
use crate::literal;
use crate::reflect::{FieldRef, Kind, Value};
use crate::textual::{self, Fault, Outcome};

impl Lexer<'_> {
    /// Reads a value that is not a message. Strings are kept in `text`. An ignored enum name gives `None`.
    pub fn scalar<'t>(
        &mut self,
        field: FieldRef<'_>,
        ignores_unknown: bool,
        text: &'t mut Vec<u8>,
    ) -> Outcome<Option<Value<'t>>> {
        let start = self.offset();
        if matches!(field.kind, Kind::String | Kind::Bytes) {
            *text = self.string()?;
            let string = (field.kind == Kind::String).then(|| str::from_utf8(text).ok()).flatten();
            if string.is_none() && field.kind == Kind::String && field.verifies_utf8 {
                return Err(Fault::at(start, "expected a string, found bytes that are not UTF-8"));
            }
            return Ok(Some(string.map_or(Value::Bytes(text), Value::String)));
        }
        let negative = self.eat(b'-');
        let word = self.word();
        let is_name = !negative && word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let integer = literal::parse_integer(word)
            .map(|magnitude| if negative { -i128::from(magnitude) } else { magnitude.into() })
            .filter(|integer| textual::integer_range(field.kind).contains(integer))
            .filter(|_| !negative || *textual::integer_range(field.kind).start() < 0);
        let float = || literal::parse_float(word).map(|x| if negative { -x } else { x });
        let value = match (field.kind, field.enum_type()) {
            (_, Some(ty)) if is_name => match ty.number_of(word) {
                None if ignores_unknown => return Ok(None),
                number => number.map(Value::Enum),
            },
            (_, Some(ty)) => {
                let number = integer.map(|integer| integer as i32);
                number.filter(|&number| !ty.is_closed || ty.name_of(number).is_some()).map(Value::Enum)
            }
            (Kind::Bool, _) => match (word, integer) {
                _ if negative => None,
                ("true" | "True" | "t", _) | (_, Some(1)) => Some(Value::Bool(true)),
                ("false" | "False" | "f", _) | (_, Some(0)) => Some(Value::Bool(false)),
                _ => None,
            },
            // protoc goes through a double too, and an option's bytes must be the same as its.
            (Kind::Float, _) => float().map(|x| Value::F32(x as f32)),
            (Kind::Double, _) => float().map(Value::F64),
            (Kind::Int64 | Kind::Sint64 | Kind::Sfixed64, _) => integer.map(|integer| Value::I64(integer as i64)),
            (Kind::Uint64 | Kind::Fixed64, _) => integer.map(|integer| Value::U64(integer as u64)),
            (Kind::Uint32 | Kind::Fixed32, _) => integer.map(|integer| Value::U32(integer as u32)),
            _ => integer.map(|integer| Value::I32(integer as i32)),
        };
        value.map(Some).ok_or_else(|| self.expected_at(start, &textual::a_value_of(field)))
    }
}
