//! Reading the well-known types that have a JSON form of their own.

use jiter::Peek;

use super::{NameTable, Parser};
use crate::json::form::Form;
use crate::json::well_known::{self, A_DURATION, A_TIMESTAMP, Time};
use crate::reflect::MessageRef;
use crate::textual::{self, Outcome};
use crate::wire::{Value, WireType};

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn special(&mut self, form: Form, ty: MessageRef<'a>, next: Peek) -> Outcome {
        let number = match (form, next) {
            (Form::Object, _) => return self.object(ty, NameTable::of(ty), next, false),
            (Form::Any, _) => return self.any(next),
            (Form::Timestamp, _) => return self.time(next, well_known::parse_timestamp, A_TIMESTAMP),
            (Form::Duration, _) => return self.time(next, well_known::parse_duration, A_DURATION),
            (Form::FieldMask, _) => return self.field_mask(next),
            (Form::Transparent, _) | (Form::Value, Peek::Null) => 1,
            (Form::Value, Peek::String) => 3,
            (Form::Value, Peek::True | Peek::False) => 4,
            (Form::Value, Peek::Object) => 5,
            (Form::Value, Peek::Array) => 6,
            (Form::Value, _) if next.is_num() => 2,
            (Form::Value, _) => return Err(self.json.expected("a value")),
        };
        self.value(ty.field_by_number(number).expect("the form promises this field"), next).map(drop)
    }

    fn time(&mut self, next: Peek, parse: fn(&str) -> Option<Time>, expected: &str) -> Outcome {
        let start = self.json.offset();
        let (seconds, nanos) =
            parse(self.json.string(next, expected)?).ok_or_else(|| self.json.expected_at(start, expected))?;
        for (number, value) in [(1, seconds), (2, nanos.into())] {
            if value != 0 {
                self.wire.field(number, Value::Varint(value as u64));
            }
        }
        Ok(())
    }

    fn field_mask(&mut self, next: Peek) -> Outcome {
        const A_MASK: &str = r#"paths in lower camel case, such as "id,user.displayName""#;
        let start = self.json.offset();
        let paths: Option<Vec<_>> =
            self.json.string(next, A_MASK)?.split_terminator(',').map(well_known::parse_path).collect();
        for path in paths.ok_or_else(|| self.json.expected_at(start, A_MASK))? {
            self.wire.field(1, Value::LengthDelimited(path.as_bytes()));
        }
        Ok(())
    }

    fn any(&mut self, next: Peek) -> Outcome {
        if next != Peek::Object {
            return Err(self.json.expected("an object with a `@type`"));
        }
        let start = self.json.offset();
        let Some(ty) = self.type_of_any()? else { return Ok(()) };
        self.json.rewind(start);
        let (tag, body) = (self.wire.position(), self.wire.open(WireType::LengthDelimited.encoded_tag(2)));
        self.nested(|this| match NameTable::of(ty).form {
            Form::Object if &*ty.full_name != "google.protobuf.Empty" => this.object(ty, NameTable::of(ty), next, true),
            _ => this.wrapped_in_any(ty),
        })?;
        self.wire.close_unless_empty(tag, body);
        Ok(())
    }

    /// Reads ahead to `@type`, which need not come first, and writes it. An empty object has none.
    fn type_of_any(&mut self) -> Outcome<Option<MessageRef<'a>>> {
        let start = self.json.offset();
        let mut is_first = true;
        while let Some((key, _)) = self.json.key(is_first)? {
            if key == "@type" {
                let (next, offset) = (self.json.peek()?, self.json.offset());
                let url = self.json.string(next, "a type URL")?;
                self.wire.field(1, Value::LengthDelimited(url.as_bytes()));
                return self.scope.any_type(url, offset).map(Some);
            }
            self.skip()?;
            is_first = false;
        }
        if is_first { Ok(None) } else { Err(textual::Fault::at(start, "expected a `@type` in this Any")) }
    }

    /// Reads an `Any` whose message is under the key `value`. Some writers put `Empty` there and some do not.
    fn wrapped_in_any(&mut self, ty: MessageRef<'a>) -> Outcome {
        let (mut is_first, mut has_type, mut has_value) = (true, false, false);
        while let Some((key, offset)) = self.json.key(std::mem::take(&mut is_first))? {
            let (is_value, is_type) = (key == "value", key == "@type");
            if is_value && has_value || is_type && has_type {
                return Err(textual::repeated_field(self.json.token_at(offset)));
            } else if is_value {
                let next = self.json.peek()?;
                self.message(ty, next)?;
            } else if is_type || self.options.shared.ignore_unknown_fields {
                self.skip()?;
            } else {
                return Err(self.json.expected_at(self.json.token_at(offset), "`value`"));
            }
            (has_value, has_type) = (has_value || is_value, has_type || is_type);
        }
        if !has_value && NameTable::of(ty).form != Form::Object {
            return Err(self.json.expected_at(self.json.offset() - 1, "`value`"));
        }
        Ok(())
    }
}
