//! Reading JSON: it is transcoded to canonical wire bytes, which the binary parser then indexes.
//!
//! That makes no allocation for a field, and gives a message that is as quick to read and write as a parsed one.

mod map;
mod names;
pub(super) mod outline;
mod scalar;
mod special;
mod tokens;

use jiter::Peek;

use self::map::WrittenEntry;
pub(crate) use self::names::NameTable;
use self::scalar::Stored;
use self::tokens::Tokens;
use super::{
    Options,
    form::{Form, is_null_value},
};
use crate::{
    ExtensionRegistry, ParseOptions, TextError,
    engine::{Handle, Label},
    reflect::{DynamicMessage, FieldDescriptor, FieldRef, Kind, MessageDescriptor, MessageRef},
    stack::Depth,
    textual::{self, Fault, Outcome, Scope},
    wire::{Sink, WireType, varint::Encoded},
};

pub(super) struct Parser<'a> {
    json: Tokens<'a>,
    wire: Sink,
    options: &'a Options,
    scope: Scope<'a>,
    /// The members of every open object, outermost first.
    members: Vec<Member<'a>>,
    /// Likewise the entries of every open map.
    entries: Vec<WrittenEntry>,
    /// The extensions that were met, which the binary parser must know too.
    extensions: Option<ExtensionRegistry>,
    depth: Depth,
}

/// A field that has been read, and where its bytes start.
#[derive(Clone, Copy)]
struct Member<'a> {
    field: FieldRef<'a>,
    start: usize,
}

/// What the key of a member names.
enum MemberKey<'a> {
    Field(FieldRef<'a>),
    Ignored,
}

pub(super) fn message(ty: &MessageDescriptor, input: &[u8], options: &Options) -> Result<DynamicMessage, TextError> {
    run(ty.borrowed(), input, options, |parser| {
        // Few messages are more than a third as long as their JSON.
        parser.wire.buffer_mut().reserve(input.len() / 3);
        parser.whole_message(ty.borrowed())
    })
}

pub(super) fn list(ty: &MessageDescriptor, input: &[u8], options: &Options) -> Result<Vec<DynamicMessage>, TextError> {
    run(ty.borrowed(), input, options, |parser| {
        let mut messages = Vec::new();
        parser.array(|parser, _| parser.whole_message(ty.borrowed()).map(|message| messages.push(message)))?;
        Ok(messages)
    })
}

pub(super) fn field(field: &FieldDescriptor, input: &[u8], options: &Options) -> Result<DynamicMessage, TextError> {
    let field = field.borrowed();
    run(field.containing_type(), input, options, |parser| {
        parser.note_extension(field);
        let next = parser.json.peek()?;
        if !parser.skip_null(field, next)? {
            parser.value(field, next)?;
        }
        parser.finish_message(field.containing_type())
    })
}

fn run<'a, T>(
    ty: MessageRef<'a>,
    input: &'a [u8],
    options: &'a Options,
    read: impl FnOnce(&mut Parser<'a>) -> Outcome<T>,
) -> Result<T, TextError> {
    options.shared.read(input, |input| {
        let mut parser = Parser {
            json: Tokens::new(input)?,
            wire: Sink::default(),
            options,
            scope: Scope::new(&options.shared, ty.pool()),
            members: Vec::with_capacity(16),
            entries: Vec::new(),
            extensions: None,
            depth: Depth::ROOT,
        };
        let value = read(&mut parser)?;
        parser.json.finish().map(|()| value)
    })
}

impl<'a> Parser<'a> {
    fn whole_message(&mut self, ty: MessageRef<'a>) -> Outcome<DynamicMessage> {
        let next = self.json.peek()?;
        self.message(ty, next)?;
        self.finish_message(ty)
    }

    /// Turns the bytes written so far into a message. Limits and required fields have been checked.
    fn finish_message(&mut self, ty: MessageRef<'_>) -> Outcome<DynamicMessage> {
        let options = ParseOptions::trusting(self.extensions.clone());
        let parsed = Handle::parse(ty.table(), self.wire.take_buffer().into(), &options);
        parsed.map(DynamicMessage::from_handle).map_err(|error| self.json.fault(error.reason()))
    }

    /// Runs `read` one level down. Levels count as in the binary format, so what is read here can be read there.
    #[inline(always)]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = self.depth;
        self.options.shared.check_depth(outer.next(), self.json.offset())?;
        let this = &mut *self;
        let outcome = outer.descend(
            #[inline(always)]
            move |inner| {
                this.depth = inner;
                read(this)
            },
        );
        self.depth = outer;
        outcome
    }

    #[inline(always)]
    fn message(&mut self, ty: MessageRef<'a>, next: Peek) -> Outcome {
        let names = NameTable::of(ty);
        match names.form {
            Form::Object => self.object(ty, names, next, false),
            form => self.special(form, ty, next),
        }
    }

    /// Reads the fields of a message, which in an `Any` stand beside `@type`.
    fn object(&mut self, ty: MessageRef<'a>, names: &NameTable, next: Peek, mut awaits_type: bool) -> Outcome {
        if next != Peek::Object {
            return Err(self.json.expected(format_args!("an object for {}", ty.full_name)));
        }
        let first = self.members.len();
        let (mut highest, mut in_order, mut required) = (0, true, 0);
        let mut is_first = true;
        while let Some((key, offset)) = self.key(ty, names, std::mem::take(&mut is_first), &mut awaits_type)? {
            let MemberKey::Field(field) = key else {
                self.skip()?;
                continue;
            };
            let ascends = field.number > highest;
            if self.member(field, offset, first, ascends).map_err(|fault| fault.in_field(field))? {
                (highest, in_order) = (highest.max(field.number), in_order && ascends);
                required += usize::from(field.is_required());
            }
        }
        let members = &self.members[first..];
        if required < names.required_fields {
            let is_set = |field: FieldRef<'_>| members.iter().any(|member| member.field.number == field.number);
            self.options.shared.check_required(ty, self.json.offset() - 1, is_set)?;
        }
        if !in_order {
            let mut order: Vec<usize> = (0..members.len()).collect();
            order.sort_unstable_by_key(|&index| members[index].field.number);
            self.wire.reorder(|index| members.get(index).map(|member| member.start), &order);
        }
        self.members.truncate(first);
        Ok(())
    }

    /// Reads the next key of an object, and returns what it names and where it is.
    #[inline(always)]
    fn key(
        &mut self,
        ty: MessageRef<'a>,
        names: &NameTable,
        is_first: bool,
        awaits_type: &mut bool,
    ) -> Outcome<Option<(MemberKey<'a>, usize)>> {
        let Some((name, offset)) = self.json.key(is_first)? else { return Ok(None) };
        if let Some(field) = names.find(ty, name, self.options.strict_names.then_some(self.options.schema_names)) {
            return Ok(Some((MemberKey::Field(field), offset)));
        }
        let name = name.to_owned();
        Ok(Some((self.other_key(ty, &name, self.json.token_at(offset), awaits_type)?, offset)))
    }

    #[inline(never)]
    fn other_key(
        &mut self,
        ty: MessageRef<'a>,
        name: &str,
        offset: usize,
        awaits_type: &mut bool,
    ) -> Outcome<MemberKey<'a>> {
        if let Some(name) = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'))
            && let Some(extension) = self.scope.extension(ty, name, offset)?
        {
            self.note_extension(extension);
            Ok(MemberKey::Field(extension))
        } else if self.options.shared.ignore_unknown_fields || name == "@type" && std::mem::take(awaits_type) {
            Ok(MemberKey::Ignored)
        } else {
            Err(textual::unknown_field(ty, name, offset))
        }
    }

    fn note_extension(&mut self, field: FieldRef<'_>) {
        if let Some(crate::engine::FieldKey::Foreign(extension)) = field.key() {
            self.extensions.get_or_insert_default().add_field(extension);
        }
    }

    /// Reads the value of a member whose siblings start at `first`, and returns whether it had one.
    #[inline(always)]
    fn member(&mut self, field: FieldRef<'a>, offset: usize, first: usize, ascends: bool) -> Outcome<bool> {
        if !ascends && self.members[first..].iter().any(|member| member.field.number == field.number) {
            return Err(textual::repeated_field(self.json.token_at(offset)));
        }
        let next = self.json.peek()?;
        if self.skip_null(field, next)? {
            return Ok(false);
        }
        if let Label::Oneof(_) = field.label
            && let Some(rival) = self.members[first..].iter().find(|member| member.field.label == field.label)
        {
            return Err(textual::second_of_oneof(rival.field.name(), self.json.token_at(offset)));
        }
        let start = self.wire.position();
        let is_kept = self.value(field, next)? == Stored::Yes;
        if is_kept {
            self.members.push(Member { field, start });
        }
        Ok(is_kept)
    }

    /// Takes a `null` that leaves a field unset, as it does unless it is a value of the field's type.
    #[inline(always)]
    fn skip_null(&mut self, field: FieldRef<'a>, next: Peek) -> Outcome<bool> {
        let holds_null =
            || is_null_value(field) || field.message_type().is_some_and(|ty| NameTable::of(ty).form == Form::Value);
        let skips = next == Peek::Null && (field.is_repeated() || !holds_null());
        if skips {
            self.json.null()?;
        }
        Ok(skips)
    }

    /// Reads the whole value of a field.
    #[inline(always)]
    fn value(&mut self, field: FieldRef<'a>, next: Peek) -> Outcome<Stored> {
        match field.label {
            Label::Repeated | Label::Packed => self.list(field)?,
            Label::Map => self.map(field, next)?,
            _ => return self.element(field, next),
        }
        Ok(Stored::Yes)
    }

    #[inline(never)]
    fn list(&mut self, field: FieldRef<'a>) -> Outcome {
        if field.label != Label::Packed {
            return self.array(
                #[inline(always)]
                |this, next| this.element(field, next).map(drop),
            );
        }
        let start = self.wire.position();
        let body = self.wire.open(WireType::LengthDelimited.encoded_tag(field.number));
        self.array(
            #[inline(always)]
            |this, next| this.scalar(field, Encoded::EMPTY, next).map(drop),
        )?;
        self.wire.close_unless_empty(start, body);
        Ok(())
    }

    #[inline(always)]
    fn array(&mut self, mut element: impl FnMut(&mut Self, Peek) -> Outcome) -> Outcome {
        let mut upcoming = self.json.first_element()?;
        let mut index = 0_usize;
        while let Some(next) = upcoming {
            element(self, next).map_err(|fault| fault.in_element(index))?;
            upcoming = self.json.next_element()?;
            index += 1;
        }
        Ok(())
    }

    /// Reads one value and writes it with its tag.
    #[inline(always)]
    fn element(&mut self, field: FieldRef<'a>, next: Peek) -> Outcome<Stored> {
        if field.kind == Kind::Message {
            return self.child(field, next).map(|()| Stored::Yes);
        }
        let start = self.wire.position();
        let tag = scalar::wire_type(field.kind).encoded_tag(field.number);
        let stored = self.scalar(field, tag, next)?;
        if stored == Stored::Ignored
            || field.label == Label::Implicit && self.wire.buffer()[start + tag.len..].iter().all(|&byte| byte == 0)
        {
            self.wire.buffer_mut().truncate(start);
        }
        Ok(stored)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn child(&mut self, field: FieldRef<'a>, next: Peek) -> Outcome {
        let ty = field.message_type().expect("the field's kind is a message");
        let is_item = field.is_extension && field.containing_type().is_message_set;
        if is_item || field.is_group {
            return self.group(field.number, is_item, ty, next);
        }
        self.with_length(field.number, ty, next)
    }

    #[inline(always)]
    fn with_length(&mut self, number: u32, ty: MessageRef<'a>, next: Peek) -> Outcome {
        let body = self.wire.open(WireType::LengthDelimited.encoded_tag(number));
        self.nested(
            #[inline(always)]
            move |this| this.message(ty, next),
        )?;
        self.wire.close_in_place(body);
        Ok(())
    }

    /// Reads a message that is written as a group, or as an item of a MessageSet.
    #[inline(never)]
    fn group(&mut self, number: u32, is_item: bool, ty: MessageRef<'a>, next: Peek) -> Outcome {
        let group = if is_item { 1 } else { number };
        self.wire.tag(WireType::StartGroup.encoded_tag(group));
        if is_item {
            self.wire.varint_field(WireType::Varint.encoded_tag(2), number.into());
            self.with_length(3, ty, next)?;
        } else {
            self.nested(|this| this.message(ty, next))?;
        }
        self.wire.tag(WireType::EndGroup.encoded_tag(group));
        Ok(())
    }

    /// Passes over a value, as if it were that of a field.
    fn skip(&mut self) -> Outcome {
        match self.json.peek()? {
            Peek::Object => self.nested(|this| {
                let mut is_first = true;
                while this.json.key(std::mem::take(&mut is_first))?.is_some() {
                    this.skip()?;
                }
                Ok(())
            }),
            Peek::Array => {
                self.array(|this, next| if next == Peek::Array { this.nested(Self::skip) } else { this.skip() })
            }
            next => self.json.skip_scalar(next),
        }
        .map_err(Fault::without_path)
    }
}
