//! Reading the text format into builders.

use super::lexer::Lexer;
use super::{Finder, Options, group_name, is_any};
use crate::literal::Dialect;
use crate::reflect::{
    DynamicBuilder, DynamicMessage, FieldDescriptor, FieldRef, Kind, MessageDescriptor, MessageRef, Value,
};
use crate::stack::Depth;
use crate::textual::{self, Fault, Outcome, Scope, Shared, quote};
use crate::{MapKey, ReflectError, TextError};

pub(super) fn parse(
    ty: &MessageDescriptor,
    input: &[u8],
    options: &Options,
    finder: Option<&dyn Finder>,
) -> Result<DynamicMessage, TextError> {
    let settings = &options.shared;
    settings.read(input, |input| {
        let dialect = if finder.is_some() { Dialect::ProtoFile } else { Dialect::TextFormat };
        let scope = Scope::new(settings, ty.borrowed().pool());
        let lexer = Lexer::new(input, dialect);
        let mut parser = Parser { lexer, settings, options, scope, finder, depth: Depth::ROOT, last_ignored: None };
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
    options: &'a Options,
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
            let name = self.lexer.field_name()?;
            if let Some(field) = field_named(ty.borrowed(), name) {
                self.values(builder, &field.to_descriptor(), start)?;
            } else if self.settings.ignore_unknown_fields || self.skips_as_reserved(ty, name) {
                self.skip_values()?;
            } else {
                return Err(textual::unknown_field(ty.borrowed(), name, start));
            }
        }
        self.lexer.separator();
        Ok(())
    }

    fn skips_as_reserved(&self, ty: &MessageDescriptor, name: &str) -> bool {
        !self.options.refuse_reserved_names && ty.proto().reserved_name().iter().any(|old| old == name)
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
        let merges = self.options.merge_messages && field.kind() == Kind::Message;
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
        let Some(value) = self.lexer.scalar(field.borrowed(), self.settings.ignore_unknown_fields, &mut text)? else {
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
        let read = self.message(&mut entry, &ty).map_err(Fault::without_entry_field);
        let in_entry = |fault: Fault| fault.in_entry(entry.read(key.borrowed()).and_then(MapKey::of));
        read.map_err(in_entry)?;
        match entry.field(&value) {
            _ if entry.has_field(&value) => {}
            Value::Message(empty) => self.check_required(empty, start).map_err(in_entry)?,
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
    fn block(&mut self, mut field: impl FnMut(&mut Self) -> Outcome) -> Outcome<usize> {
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

    fn skip_field(&mut self) -> Outcome {
        self.lexer.skip_name()?;
        self.skip_values()?;
        self.lexer.separator();
        Ok(())
    }

    fn skip_values(&mut self) -> Outcome {
        let colon = self.lexer.eat(b':');
        if self.lexer.eat(b'[') { self.list(|this| this.skip_value(colon)) } else { self.skip_value(colon) }
    }

    fn skip_value(&mut self, after_colon: bool) -> Outcome {
        if !after_colon || matches!(self.lexer.peek(), Some(b'{' | b'<')) {
            return self.block(Self::skip_field).map(drop);
        }
        self.lexer.skip_scalar()
    }
}

pub(super) fn field_named<'a>(ty: MessageRef<'a>, name: &str) -> Option<FieldRef<'a>> {
    let group = || ty.field_by_name(&name.to_ascii_lowercase()).filter(|&field| group_name(field) == Some(name));
    ty.field_by_name(name).or_else(group)
}

fn refused_at(offset: usize) -> impl Fn(ReflectError) -> Fault {
    move |error| Fault::at(offset, error)
}
