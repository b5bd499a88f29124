//! Reading the text format into builders.

use super::lexer::Lexer;
use super::literal::SurrogatePairs;
use super::{Finder, Options, group_name, is_any, literal};
use crate::reflect::{DynamicBuilder, DynamicMessage, FieldDescriptor, FieldRef, Kind, MessageDescriptor, Value};
use crate::stack::Depth;
use crate::textual::{self, Fault, Outcome, Scope, Shared, quote};
use crate::{ReflectError, TextError};

pub(super) fn parse(
    ty: &MessageDescriptor,
    input: &[u8],
    options: &Options,
    finder: Option<&dyn Finder>,
) -> Result<DynamicMessage, TextError> {
    let settings = &options.shared;
    settings.read(input, |input| {
        let pairs = if finder.is_some() { SurrogatePairs::Joined } else { SurrogatePairs::Refused };
        let scope = Scope::new(settings, ty.borrowed().pool());
        let (lexer, merges) = (Lexer::new(input, pairs), options.merge_messages);
        let mut parser = Parser { lexer, settings, merges, scope, finder, depth: Depth::ROOT, last_ignored: None };
        let mut builder = DynamicBuilder::new(ty);
        while parser.lexer.peek().is_some() {
            parser.field(&mut builder, ty)?;
        }
        parser.check_required(&builder, parser.lexer.offset())?;
        Ok(builder.build_partial())
    })
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    settings: &'a Shared,
    merges: bool,
    scope: Scope<'a>,
    finder: Option<&'a dyn Finder>,
    depth: Depth,
    /// Where the last value that was ignored starts.
    last_ignored: Option<usize>,
}

impl Parser<'_> {
    fn field(&mut self, builder: &mut DynamicBuilder, ty: &MessageDescriptor) -> Outcome {
        let start = self.lexer.offset();
        if self.lexer.eat(b'[') {
            let name = self.lexer.bracketed_name()?;
            if is_any(ty.borrowed()) {
                self.expanded_any(builder, ty, &name, start)?;
            } else if let Some(field) = self.extension(ty, &name, start)? {
                self.values(builder, &field, start)?;
            } else if self.settings.ignore_unknown_fields {
                self.skip_values()?;
            } else {
                let message = format!("expected an extension of {}, found {}", ty.full_name(), quote(&name));
                return Err(Fault::at(start, message));
            }
        } else {
            let name = self.field_name()?;
            if let Some(field) = field_named(ty, name) {
                self.values(builder, &field, start)?;
            } else if self.settings.ignore_unknown_fields || ty.proto().reserved_name().iter().any(|old| old == name) {
                self.skip_values()?;
            } else {
                return Err(textual::unknown_field(ty.borrowed(), name, start));
            }
        }
        self.separator();
        Ok(())
    }

    fn separator(&mut self) {
        let _ = self.lexer.eat(b',') || self.lexer.eat(b';');
    }

    fn extension(&self, ty: &MessageDescriptor, name: &str, start: usize) -> Outcome<Option<FieldDescriptor>> {
        Ok(match self.finder {
            Some(finder) => finder.extension(ty, name),
            None => self.scope.extension(ty.borrowed(), name, start)?.map(FieldRef::to_descriptor),
        })
    }

    /// Reads what follows the name of a field, which began at `start`.
    fn values(&mut self, builder: &mut DynamicBuilder, field: &FieldDescriptor, start: usize) -> Outcome {
        let mut read = || {
            self.check_unset(builder, field, start)?;
            if !self.lexer.eat(b':') && field.kind() != Kind::Message {
                return Err(self.lexer.expected("`:`"));
            }
            if field.is_repeated() && self.lexer.eat(b'[') {
                self.list(|this| this.value(builder, field))
            } else {
                self.value(builder, field)
            }
        };
        read().map_err(|fault| fault.in_field(field.borrowed()))
    }

    fn check_unset(&self, builder: &DynamicBuilder, field: &FieldDescriptor, start: usize) -> Outcome {
        let merges = self.merges && field.kind() == Kind::Message;
        if !field.is_repeated() && !merges && builder.has_field(field) {
            return Err(textual::repeated_field(start));
        }
        match field.containing_oneof().and_then(|oneof| builder.oneof_field(&oneof)) {
            Some(first) if first != *field => Err(textual::second_of_oneof(first.name(), start)),
            _ => Ok(()),
        }
    }

    /// Reads the elements of a list and its closing bracket.
    fn list(&mut self, mut element: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        if self.lexer.eat(b']') {
            return Ok(());
        }
        loop {
            element(self)?;
            if self.lexer.eat(b']') {
                return Ok(());
            } else if !self.lexer.eat(b',') {
                return Err(self.lexer.expected("`,` or `]`"));
            }
        }
    }

    fn value(&mut self, builder: &mut DynamicBuilder, field: &FieldDescriptor) -> Outcome {
        if !field.is_repeated() {
            return self.element(builder, field);
        }
        let index = match builder.field(field) {
            Value::List(list) => list.len(),
            _ => return self.map_entry(builder, field),
        };
        self.element(builder, field).map_err(|fault| fault.in_element(index))
    }

    fn element(&mut self, builder: &mut DynamicBuilder, field: &FieldDescriptor) -> Outcome {
        let start = self.lexer.offset();
        let refused = refused_at(start);
        if let Some(ty) = field.message_type() {
            let child = if field.is_list() { builder.add_repeated_message(field) } else { builder.field_mut(field) };
            return self.message(child.map_err(refused)?, &ty);
        }
        let mut text = Vec::new();
        let Some(value) = self.scalar(field.borrowed(), &mut text)? else {
            self.last_ignored = Some(start);
            return Ok(());
        };
        let stored =
            if field.is_list() { builder.add_repeated_field(field, value) } else { builder.set_field(field, value) };
        stored.map(drop).map_err(refused)
    }

    fn map_entry(&mut self, builder: &mut DynamicBuilder, field: &FieldDescriptor) -> Outcome {
        let start = self.lexer.offset();
        let (Some(ty), Some(key), Some(value)) = (field.message_type(), field.map_key(), field.map_value()) else {
            unreachable!("a repeated field that is not a list is a map");
        };
        let mut entry = DynamicBuilder::new(&ty);
        self.message(&mut entry, &ty)?;
        match entry.field(&value) {
            _ if entry.has_field(&value) => {}
            Value::Message(empty) => self.check_required(empty, start)?,
            // An ignored enum name takes its entry with it, rather than turn into the default.
            _ if self.last_ignored > Some(start) => return Ok(()),
            _ => {}
        }
        builder.put_map_entry(field, entry.field_exact(&key), entry.field_exact(&value)).map_err(refused_at(start))?;
        Ok(())
    }

    fn expanded_any(&mut self, any: &mut DynamicBuilder, ty: &MessageDescriptor, url: &str, start: usize) -> Outcome {
        if any.present().next().is_some() {
            return Err(Fault::at(start, "expected one value in this Any, found another"));
        }
        let inner = match self.finder {
            Some(finder) => finder
                .any_type(url)
                .ok_or_else(|| Fault::at(start, format!("expected a known type, found {}", quote(url))))?,
            None => self.scope.any_type(url, start)?.to_descriptor(),
        };
        self.lexer.eat(b':');
        let mut builder = DynamicBuilder::new(&inner);
        self.message(&mut builder, &inner)?;
        let payload = builder.to_canonical_vec();
        for (field, value) in ty.fields().zip([Value::String(url), Value::Bytes(&payload)]) {
            any.set_field(&field, value).map_err(refused_at(start))?;
        }
        Ok(())
    }

    fn message(&mut self, builder: &mut DynamicBuilder, ty: &MessageDescriptor) -> Outcome {
        let end = self.block(|this| this.field(builder, ty))?;
        self.check_required(builder, end)
    }

    fn check_required(&self, message: &DynamicMessage, offset: usize) -> Outcome {
        self.settings.check_required(message.message_ref(), offset, |field| message.read(field).is_some())
    }

    /// Reads `{`, fields and `}`, or the same in angle brackets, and returns the offset of the closing one.
    fn block(&mut self, mut field: impl FnMut(&mut Self) -> Outcome + Send) -> Outcome<usize> {
        self.settings.check_depth(self.depth.next(), self.lexer.offset())?;
        let close = if self.lexer.eat(b'<') { b'>' } else { self.lexer.expect(b'{').map(|()| b'}')? };
        let outer = self.depth;
        outer.descend(|inner| -> Outcome {
            self.depth = inner;
            while !matches!(self.lexer.peek(), None | Some(b'}' | b'>')) {
                field(self)?;
            }
            Ok(())
        })?;
        self.depth = outer;
        let end = self.lexer.offset();
        self.lexer.expect(close).map(|()| end)
    }

    /// Reads a value that is not a message. Strings are kept in `text`. An ignored enum name gives `None`.
    fn scalar<'t>(&mut self, field: FieldRef<'_>, text: &'t mut Vec<u8>) -> Outcome<Option<Value<'t>>> {
        let start = self.lexer.offset();
        if matches!(field.kind, Kind::String | Kind::Bytes) {
            *text = self.lexer.string()?;
            let string = (field.kind == Kind::String).then(|| str::from_utf8(text).ok()).flatten();
            if string.is_none() && field.kind == Kind::String && field.verifies_utf8 {
                return Err(Fault::at(start, "expected a string, found bytes that are not UTF-8"));
            }
            return Ok(Some(string.map_or(Value::Bytes(text), Value::String)));
        }
        let negative = self.lexer.eat(b'-');
        let word = self.lexer.word();
        let is_name = !negative && word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let integer = literal::parse_integer(word)
            .map(|magnitude| if negative { -i128::from(magnitude) } else { magnitude.into() })
            .filter(|integer| textual::integer_range(field.kind).contains(integer))
            .filter(|_| !negative || *textual::integer_range(field.kind).start() < 0);
        let float = || literal::parse_float(word).map(|x| if negative { -x } else { x });
        let value = match (field.kind, field.enum_type()) {
            (_, Some(ty)) if is_name => match ty.number_of(word) {
                None if self.settings.ignore_unknown_fields => return Ok(None),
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
        value.map(Some).ok_or_else(|| self.lexer.expected_at(start, &textual::a_value_of(field)))
    }

    fn skip_field(&mut self) -> Outcome {
        if self.lexer.eat(b'[') {
            self.lexer.bracketed_name()?;
        } else {
            self.field_name()?;
        }
        self.skip_values()?;
        self.separator();
        Ok(())
    }

    fn skip_values(&mut self) -> Outcome {
        let colon = self.lexer.eat(b':');
        if self.lexer.eat(b'[') { self.list(|this| this.skip_value(colon)) } else { self.skip_value(colon) }
    }

    fn skip_value(&mut self, after_colon: bool) -> Outcome {
        if !after_colon || matches!(self.lexer.peek(), Some(b'{' | b'<')) {
            return self.block(Self::skip_field).map(drop);
        } else if self.lexer.at_string() {
            return self.lexer.string().map(drop);
        }
        self.lexer.eat(b'-');
        if self.lexer.word().is_empty() { Err(self.lexer.expected("a value")) } else { Ok(()) }
    }
}

impl<'a> Parser<'a> {
    fn field_name(&mut self) -> Outcome<&'a str> {
        Some(self.lexer.word())
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.lexer.expected("the name of a field"))
    }
}

fn field_named(ty: &MessageDescriptor, name: &str) -> Option<FieldDescriptor> {
    let group =
        || ty.field_by_name(&name.to_ascii_lowercase()).filter(|field| group_name(field.borrowed()) == Some(name));
    ty.field_by_name(name).or_else(group)
}

fn refused_at(offset: usize) -> impl Fn(ReflectError) -> Fault {
    move |error| Fault::at(offset, error)
}
