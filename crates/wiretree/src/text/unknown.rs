//! Printing fields that no schema describes.

use super::Token;
use super::layout::Printer;
use crate::textual::{Fault, Outcome};
use crate::wire::{Reader, Value};

impl Printer<'_, '_> {
    /// Prints bytes that have not been validated.
    pub(super) fn raw(&mut self, bytes: &[u8]) -> Outcome {
        match Reader::new(bytes).find_map(Result::err) {
            Some(error) => Err(Fault::at(0, error)),
            None => self.unknown_fields(bytes),
        }
    }

    fn unknown_fields(&mut self, bytes: &[u8]) -> Outcome {
        Reader::new(bytes).flatten().try_for_each(|field| self.unknown_field(field.number, field.value))
    }

    pub(super) fn unknown_field(&mut self, number: u32, value: Value<'_>) -> Outcome {
        self.field(itoa::Buffer::new().format(number), |this| this.unknown_value(value))
    }

    fn unknown_value(&mut self, value: Value<'_>) -> Outcome {
        // The end of a group is found by reading all of it, so unlimited nesting would take quadratic time.
        let may_nest = self.options.shared.check_depth(self.depth.next(), 0).is_ok();
        match value {
            Value::Varint(value) => self.value(Token::Number, itoa::Buffer::new().format(value)),
            Value::Fixed32(bits) => self.value(Token::Number, &format!("{bits:#010x}")),
            Value::Fixed64(bits) => self.value(Token::Number, &format!("{bits:#018x}")),
            Value::Group(fields) if may_nest => self.block(|this| this.unknown_fields(fields)),
            Value::LengthDelimited(bytes) if may_nest && self.looks_like_a_message(bytes) => {
                self.block(|this| this.unknown_fields(bytes))
            }
            Value::Group(bytes) | Value::LengthDelimited(bytes) => {
                self.out.put(": ");
                self.bytes(bytes, true)
            }
        }
    }

    /// Many short words are messages too, while few messages are without a control character.
    fn looks_like_a_message(&self, bytes: &[u8]) -> bool {
        let is_plain_text = self.shown_text(bytes).is_some_and(|text| !text.contains(char::is_control));
        !is_plain_text && Reader::new(bytes).all(|field| field.is_ok())
    }
}
