//! The writer as derived code uses it.
//!
//! A struct writes each of its fields once, and the compiler has seen to the required ones, so this keeps no marks.

use super::{
    encoder::Encoder,
    fields::{Fields, end_group, start_group},
    scalar::{Packable, Scalar},
};
use crate::{UnknownFields, engine::Handle, stack::Depth, wire::WireType};

/// A message under way.
pub struct Out<'a> {
    encoder: &'a mut Encoder,
    depth: Depth,
}

/// The place of one value in a message under way. Its number and form are constants wherever it is inlined.
pub struct Slot<'a> {
    out: Out<'a>,
    number: u32,
    form: Form,
}

/// How a value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Behind its tag.
    Tagged,
    /// The same, or not at all if it is zero or empty.
    UnlessZero,
    /// As an element of a packed list.
    Packed,
    /// Between the tags of a group.
    Group,
    /// As the outermost message.
    Whole,
}

impl Fields<'_> {
    /// The place of a value that writes the whole message, with all its required fields.
    #[inline(always)]
    pub(crate) fn whole(&mut self) -> Slot<'_> {
        self.mark_all();
        Out { encoder: self.encoder, depth: Depth::ROOT }.slot(0, Form::Whole)
    }
}

impl<'a> Out<'a> {
    /// The same, for a shorter time.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Out<'_> {
        Out { encoder: self.encoder, depth: self.depth }
    }

    /// Appends unknown fields.
    #[inline]
    pub fn unknown_fields(self, fields: &UnknownFields) {
        self.encoder.sink.copy(fields.as_bytes());
    }

    #[inline(always)]
    pub(crate) fn slot(self, number: u32, form: Form) -> Slot<'a> {
        Slot { out: self, number, form }
    }

    /// Appends the fields of a message that exists.
    pub(crate) fn copy(self, message: &Handle) {
        message.write_into(&mut self.encoder.sink);
        if !message.is_initialized() {
            self.encoder.doubt_copy(message);
        }
    }
}

impl<'a> Slot<'a> {
    /// The message that the slot is in, which is where a oneof writes its member.
    #[inline(always)]
    pub fn into_out(self) -> Out<'a> {
        self.out
    }

    /// Writes a number, `bool` or enum.
    #[inline(always)]
    pub fn number<N: Packable>(self, value: N) {
        if self.form == Form::Packed {
            N::pack([value].into_iter(), &mut self.out.encoder.sink);
        } else {
            self.scalar(value);
        }
    }

    /// Writes the message that `write` fills.
    #[inline(always)]
    pub fn message<R>(self, write: impl FnOnce(Out<'_>) -> R) -> R {
        let Self { out: Out { encoder, depth }, number, form } = self;
        let length = match form {
            Form::Whole => None,
            Form::Group => start_group(&mut encoder.sink, number),
            _ => Some(encoder.sink.open(WireType::LengthDelimited.encoded_tag(number))),
        };
        let inner = &mut *encoder;
        let result = depth.descend_heavily(move |depth| write(Out { encoder: inner, depth }));
        match length {
            Some(length) => encoder.sink.close(length),
            None if form == Form::Group => end_group(&mut encoder.sink, number),
            None => {}
        }
        result
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Slot<'_> {
        self.out.reborrow().slot(self.number, self.form)
    }

    /// Writes a value that is not a message, and is not in a packed list.
    #[inline(always)]
    pub(crate) fn scalar(self, value: impl Scalar) {
        if self.form != Form::UnlessZero || !value.is_zero() {
            value.write(self.number, &mut self.out.encoder.sink);
        }
    }

    /// Writes a list, each element of which `write` puts into the slot that it is lent.
    #[inline(always)]
    pub(crate) fn list<R>(mut self, write: impl FnOnce(Slot<'_>) -> R) -> R {
        let tag = WireType::LengthDelimited.encoded_tag(self.number);
        let length = (self.form == Form::Packed).then(|| self.out.encoder.sink.open(tag));
        let result = write(self.reborrow());
        if let Some(length) = length {
            self.out.encoder.sink.close(length);
        }
        result
    }

    /// Writes a list of numbers.
    #[inline(always)]
    pub(crate) fn numbers<N: Packable>(self, values: impl Iterator<Item = N>) {
        self.list(
            #[inline(always)]
            |mut slot| match slot.form {
                Form::Packed => N::pack(values, &mut slot.out.encoder.sink),
                _ => values.for_each(|value| slot.reborrow().scalar(value)),
            },
        );
    }
}
