//! Printing messages in the text format.

use std::borrow::Cow;

use super::layout::Printer;
use super::{Commenter, Options, REDACTED, Token, group_name, is_any, lexer};
use crate::reflect::{DynamicMessage, FieldRef, Kind, Value, ValueList};
use crate::textual::{Outcome, Printout, Scope};
use crate::{literal, wire};

pub(super) fn print(message: &DynamicMessage, options: &Options, out: &mut Printout<'_>) -> Outcome {
    Printer::new(out, options).message(message, options.scope(message))
}

impl<'a> Printer<'a, '_> {
    fn message(&mut self, message: &DynamicMessage, types: Scope<'_>) -> Outcome {
        let is_any = is_any(message.message_ref());
        match (is_any && self.options.expand_any).then(|| types.unpack(message, self.depth)) {
            Some(Ok((url, inner))) if lexer::fits_in_brackets(&url) => {
                self.field(&format!("[{url}]"), |this| this.block(|this| this.message(&inner, types)))?;
            }
            _ => {
                let hides_payload = is_any && self.options.redact && types.may_hold_redacted(message);
                let commenter = self.commenter_for(message).filter(|_| !hides_payload);
                for (field, value) in message.present() {
                    let is_scalar = !matches!(value, Value::Message(_) | Value::List(_) | Value::Map(_));
                    match commenter.filter(|_| is_scalar).and_then(|it| it.on_field(message, field.number)) {
                        Some(comment) => self.commented_field(field, value, &comment)?,
                        None if hides_payload && field.kind == Kind::Bytes => self.redacted(field.name())?,
                        None => self.known_field(field, value, types)?,
                    }
                }
                if let Some(comment) = commenter.and_then(|it| it.on_message(message)) {
                    self.comment_line(&comment);
                }
            }
        }
        if self.options.print_unknown_fields {
            message.handle().unknown_pieces().try_for_each(|piece| self.unknown_fields_of(message, piece))?;
        }
        Ok(())
    }

    fn commenter_for(&self, message: &DynamicMessage) -> Option<&'a dyn Commenter> {
        let has_secrets = || self.options.redact && message.present().any(|(field, _)| field.is_redacted());
        self.options.commenter.as_deref().filter(|_| !self.options.single_line && !has_secrets())
    }

    fn commented_field(&mut self, field: FieldRef<'_>, value: Value<'_>, comment: &str) -> Outcome {
        self.field(&name_of(field), |this| {
            this.out.put(": ");
            this.scalar(field, value)?;
            this.out.put("  ");
            this.comment(comment);
            Ok(())
        })
    }

    fn unknown_fields_of(&mut self, message: &DynamicMessage, bytes: &[u8]) -> Outcome {
        wire::Reader::new(bytes).flatten().try_for_each(|field| {
            if self.options.redact && message.message_ref().redacts_number(field.number) {
                self.redacted(&field.number.to_string())
            } else {
                self.unknown_field(field.number, field.value)
            }
        })
    }

    fn redacted(&mut self, name: &str) -> Outcome {
        self.field(name, |this| this.value(Token::Comment, REDACTED))
    }

    fn known_field(&mut self, field: FieldRef<'_>, value: Value<'_>, types: Scope<'_>) -> Outcome {
        let name = &*name_of(field);
        if self.options.redact && field.is_redacted() {
            return self.redacted(name);
        }
        match (value, field.map_entry()) {
            (Value::Map(map), Some((key_field, value_field))) => map.iter().try_for_each(|(key, value)| {
                self.field(name, |this| {
                    this.block(|this| {
                        this.element("key", key_field, key, types)?;
                        this.element("value", value_field, value, types)
                    })
                })
            }),
            (Value::List(list), _) if self.fits_one_line(field, list) => {
                self.field(name, |this| this.list(field, list))
            }
            (Value::List(list), _) => list.iter().try_for_each(|element| self.element(name, field, element, types)),
            _ => self.element(name, field, value, types),
        }
    }

    fn fits_one_line(&self, field: FieldRef<'_>, list: ValueList<'_>) -> bool {
        !matches!(field.kind, Kind::String | Kind::Bytes | Kind::Message)
            && (self.options.short_lists || list.len() > self.options.most_numbers)
    }

    fn list(&mut self, field: FieldRef<'_>, list: ValueList<'_>) -> Outcome {
        self.out.put(": [");
        let mut separator = "";
        for element in list.iter().take(self.options.most_numbers) {
            self.out.put(std::mem::replace(&mut separator, ", "));
            self.scalar(field, element)?;
            self.out.spill_if_full()?;
        }
        if list.len() > self.options.most_numbers {
            self.out.put(separator);
            self.out.put("...]");
            self.size(list.len(), "values");
        } else {
            self.out.push(b']');
        }
        Ok(())
    }

    fn element(&mut self, name: &str, field: FieldRef<'_>, value: Value<'_>, types: Scope<'_>) -> Outcome {
        self.field(name, |this| match value {
            Value::Message(message) => this.block(|this| this.message(message, types)),
            _ => {
                this.out.put(": ");
                this.scalar(field, value)
            }
        })
    }

    pub(super) fn scalar(&mut self, field: FieldRef<'_>, value: Value<'_>) -> Outcome {
        let mut digits = itoa::Buffer::new();
        match value {
            Value::String(text) => return self.string(text),
            Value::Bytes(bytes) => return self.bytes(bytes, self.options.readable_bytes),
            Value::Bool(value) => self.token(Token::Constant, if value { "true" } else { "false" }),
            Value::I32(value) => self.token(Token::Number, digits.format(value)),
            Value::I64(value) => self.token(Token::Number, digits.format(value)),
            Value::U32(value) => self.token(Token::Number, digits.format(value)),
            Value::U64(value) => self.token(Token::Number, digits.format(value)),
            Value::F32(value) => self.token(Token::Number, &literal::format_f32(value)),
            Value::F64(value) => self.token(Token::Number, &literal::format_f64(value)),
            Value::Enum(number) => match field.enum_type().and_then(|ty| ty.name_of(number)) {
                Some(name) => self.token(Token::Constant, name),
                None => self.token(Token::Number, digits.format(number)),
            },
            Value::Message(_) | Value::List(_) | Value::Map(_) => unreachable!("these are printed as fields"),
        }
        Ok(())
    }
}

pub(super) fn name_of(field: FieldRef<'_>) -> Cow<'_, str> {
    if !field.is_extension {
        return group_name(field).unwrap_or(field.name()).into();
    }
    // An item of a message set that is declared inside its own type goes by the name of that type.
    let item = field.extension_scope().filter(|scope| {
        field.containing_type().is_message_set && field.message_type().is_some_and(|ty| ty.full_name == scope.full_name)
    });
    format!("[{}]", item.as_ref().map_or(&field.full_name, |ty| &ty.full_name)).into()
}
