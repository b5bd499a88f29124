//! The second pass: resolves names, and checks what spans several declarations.

use std::iter;

use super::Loader;
use crate::{
    engine::Label,
    reflect::{
        ReflectError,
        defs::{Enclosure, Id, MessageDef, Symbol},
    },
};

impl Loader {
    pub(super) fn link(&mut self) -> Result<(), ReflectError> {
        for id in 0..self.defs.fields.len() {
            self.link_field(id).map_err(|problem| self.field_error(id, problem))?;
        }
        for message in 0..self.defs.messages.len() {
            self.index_numbers(message)?;
            let message = &self.defs.messages[message];
            self.check_shape(message).map_err(|why| self.error(message.scope.file, &message.full_name, why))?;
        }
        for id in 0..self.defs.methods.len() {
            let method = &self.defs.methods[id];
            let scope = Enclosure { file: self.defs.services[method.service].file, message: None };
            let resolve =
                |name| self.resolve_message(scope, name).map_err(|why| self.error(scope.file, &method.full_name, why));
            let types = (resolve(method.proto.input_type())?, resolve(method.proto.output_type())?);
            let method = &mut self.defs.methods[id];
            (method.input, method.output) = types;
        }
        Ok(())
    }

    /// Finds the message or enum called `name`: from the root after a leading dot, else from `scope` outwards.
    pub(super) fn resolve_type(&self, scope: Enclosure, name: &str) -> Result<Symbol, String> {
        let find = |full_name: &str| {
            self.defs
                .symbols
                .get(full_name)
                .copied()
                .filter(|found| matches!(found, Symbol::Message(_) | Symbol::Enum(_)))
        };
        let undeclared = || format!("no file in the set declares the type {name:?}");
        if let Some(full_name) = name.strip_prefix('.') {
            return find(full_name).ok_or_else(undeclared);
        }
        for prefix in iter::successors(Some(self.defs.scope_name(scope)), |inner| Some(inner.rsplit_once('.')?.0)) {
            self.count_copy(prefix.len() + name.len())?;
            if let Some(found) = find(&[prefix, name].join(".")) {
                return Ok(found);
            }
        }
        find(name).ok_or_else(undeclared)
    }

    pub(super) fn resolve_message(&self, scope: Enclosure, name: &str) -> Result<Id, String> {
        match self.resolve_type(scope, name)? {
            Symbol::Message(message) => Ok(message),
            _ => Err(format!("{name:?} is an enum, where a message is needed")),
        }
    }

    /// Orders the fields and extensions of a message by number, and settles who holds each number.
    fn index_numbers(&mut self, message: Id) -> Result<(), ReflectError> {
        let mut claims = std::mem::take(&mut self.defs.messages[message].by_number);
        let fields = &self.defs.fields;
        claims.sort_by_key(|&id| fields[id].number);
        for &[earlier, later] in claims.array_windows() {
            let (holder, rival) = (&fields[earlier], &fields[later]);
            // protoc only warns when two files extend a message with one number, so such sets exist.
            let is_tolerated = holder.is_extension && rival.is_extension && holder.scope.file != rival.scope.file;
            if holder.number == rival.number && !is_tolerated {
                let problem = format_args!("number {} is already used by {}", holder.number, holder.full_name);
                return Err(self.field_error(later, problem));
            }
        }
        claims.dedup_by_key(|id| fields[*id].number);
        self.defs.messages[message].by_number = claims;
        Ok(())
    }

    fn check_shape(&self, message: &MessageDef) -> Result<(), &'static str> {
        if message.is_message_set && !message.fields.is_empty() {
            return Err("a MessageSet has only extensions");
        }
        if !message.is_map_entry {
            return Ok(());
        }
        let is_plain = |number, id: Id| {
            let field = &self.defs.fields[id];
            field.number == number && matches!(field.label, Label::Optional) && !field.is_group
        };
        match message.by_number[..] {
            _ if !message.extension_ranges.is_empty() => Err("a map entry has no extension ranges"),
            [key, value] if is_plain(1, key) && is_plain(2, value) => {
                match self.defs.fields[key].kind.can_key_a_map() {
                    true => Ok(()),
                    false => Err("a map's key is an integer, a bool or a string"),
                }
            }
            _ => Err("a map entry has exactly two optional fields, numbered 1 and 2"),
        }
    }
}
