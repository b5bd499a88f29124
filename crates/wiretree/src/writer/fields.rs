//! One message under way, and the calls that generated writers make on it.
//!
//! Appending is right for most fields, since a parser keeps the last value. It is not when a message field is set
//! again, which would merge, or when a field without presence is set back to zero, which writes nothing. Those two
//! kinds of field, and required ones, have a *mark*: a bit that says that they have been written. A marked field that
//! comes again *supersedes* its earlier values, which are cut out of the output.

use std::iter;

use super::{
    Writer,
    encoder::{Encoder, Identity},
    scalar::{Packable, Scalar},
};
use crate::{
    Message,
    engine::Handle,
    wire::{Open, Sink, WireType},
};

/// Marks from this one on have no bit. Their fields count as written unless they come by ascending number.
pub(super) const NO_MARK: u32 = 63;

/// A cut is a pass over the message so far. Past this many, the rest share one pass when the message ends.
const PROMPT_CUTS: usize = 8;

/// How a message is set apart from the fields around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// By its length.
    Delimited,
    /// By a tag at each end.
    Group,
    /// As an item of a MessageSet.
    SetItem,
}

/// What a generated writer holds.
pub struct Fields<'a> {
    pub(super) encoder: &'a mut Encoder,
    /// The position of the first field.
    start: usize,
    marks: u64,
    /// The highest number written of a field whose mark has no bit.
    highest_unmarked: u32,
    /// For each field that came with a copied message, the bit of its number modulo 64.
    copied: u64,
    /// How many times a field has been superseded.
    superseded: usize,
    last_packed: Option<PackedList>,
}

/// A packed list, which takes more elements as long as nothing follows it.
#[derive(Clone, Copy)]
struct PackedList {
    number: u32,
    length: Open,
    end: usize,
}

impl<'a> Fields<'a> {
    /// A message that starts at the end of the output.
    #[inline(always)]
    pub(super) fn new(encoder: &'a mut Encoder) -> Self {
        let start = encoder.sink.position();
        Self { encoder, start, marks: 0, highest_unmarked: 0, copied: 0, superseded: 0, last_packed: None }
    }

    /// Lets `write` fill the message through the writer of its type, and ends it.
    #[inline(always)]
    pub(super) fn run<M: Message, R>(self, write: impl FnOnce(&mut M::Writer<'a>) -> R) -> R {
        let mut writer = M::Writer::from_fields(self);
        let result = write(&mut writer);
        writer.as_fields().end(M::Writer::REQUIRED);
        result
    }

    #[inline(always)]
    fn end(&mut self, required: u32) {
        let required = first_marks(required);
        if self.marks & required != required {
            self.encoder.doubt();
        }
        if self.superseded > PROMPT_CUTS {
            self.encoder.cut_postponed(self.start, self.superseded - PROMPT_CUTS);
        }
    }

    #[inline(always)]
    pub(super) fn sink(&mut self) -> &mut Sink {
        &mut self.encoder.sink
    }

    /// Notes that a field is about to be written, and tells whether it may have been before.
    #[inline(always)]
    fn mark(&mut self, number: u32, mark: u32) -> bool {
        let was_copied = self.copied >> (number % 64) & 1 != 0;
        if mark < NO_MARK {
            let was_marked = self.marks >> mark & 1 != 0;
            self.marks |= 1 << mark;
            was_marked || was_copied
        } else {
            let is_ascending = number > self.highest_unmarked;
            self.highest_unmarked = self.highest_unmarked.max(number);
            !is_ascending || was_copied
        }
    }

    /// For a caller that answers for the required fields itself.
    #[cfg(feature = "derive")]
    #[inline(always)]
    pub(super) fn mark_all(&mut self) {
        self.marks = u64::MAX;
    }

    #[inline(always)]
    fn supersede(&mut self, field: Identity) {
        if self.superseded < PROMPT_CUTS {
            self.encoder.cut_now(self.start, field);
            self.last_packed = None;
        } else {
            self.encoder.postpone_cut(self.start, field);
        }
        self.superseded += 1;
    }

    /// A field with presence, or an element of a list that is not packed.
    #[inline(always)]
    pub fn scalar(&mut self, number: u32, value: impl Scalar) {
        value.write(number, self.sink());
    }

    /// A required field.
    #[inline(always)]
    pub fn required(&mut self, number: u32, mark: u32, value: impl Scalar) {
        self.mark(number, mark);
        self.scalar(number, value);
    }

    /// A field without presence.
    #[inline(always)]
    pub fn implicit(&mut self, number: u32, mark: u32, value: impl Scalar) {
        let was_written = self.mark(number, mark);
        if !value.is_zero() {
            self.scalar(number, value);
        } else if was_written {
            self.supersede(Identity::Field(number));
        }
    }

    /// An element of a packed list.
    #[inline(always)]
    pub fn pack<P: Packable>(&mut self, number: u32, value: P) {
        self.pack_all(number, iter::once(value), |value| value);
    }

    /// Elements of a packed list.
    #[inline(always)]
    pub fn pack_all<T, P: Packable>(
        &mut self,
        number: u32,
        values: impl IntoIterator<Item = T>,
        convert: impl Fn(T) -> P,
    ) {
        let start = self.sink().position();
        let continued = self.last_packed.filter(|list| list.number == number && list.end == start);
        let length = match continued {
            Some(list) => list.length,
            None => self.sink().open(WireType::LengthDelimited.encoded_tag(number)),
        };
        self.encoder.guarded(
            #[inline(always)]
            |encoder| P::pack(values.into_iter().map(convert), &mut encoder.sink),
        );
        match continued {
            Some(_) => self.sink().close_again(length),
            None => self.sink().close_unless_empty(start, length),
        }
        let end = self.sink().position();
        if end != start {
            self.last_packed = Some(PackedList { number, length, end });
        }
    }

    /// Elements of a list that is not packed.
    #[inline(always)]
    pub fn add_all<T, S: Scalar>(
        &mut self,
        number: u32,
        values: impl IntoIterator<Item = T>,
        convert: impl Fn(T) -> S,
    ) {
        values.into_iter().for_each(|value| self.scalar(number, convert(value)));
    }

    /// Elements of a list of strings or bytes.
    #[inline(always)]
    pub fn add_all_borrowed<T: AsRef<[u8]> + ?Sized>(
        &mut self,
        number: u32,
        values: impl IntoIterator<Item: AsRef<T>>,
    ) {
        values.into_iter().for_each(|value| self.scalar(number, value.as_ref().as_ref()));
    }

    /// A singular message.
    #[inline(always)]
    pub fn set_message<M: Message>(
        &mut self,
        number: u32,
        mark: u32,
        framing: Framing,
        write: impl FnOnce(&mut M::Writer<'_>),
    ) {
        self.replace(number, mark, framing);
        self.add_message::<M>(number, framing, write);
    }

    /// Makes way for the new value of a singular message field.
    #[inline(always)]
    pub(super) fn replace(&mut self, number: u32, mark: u32, framing: Framing) {
        if self.mark(number, mark) {
            self.supersede(if framing == Framing::SetItem { Identity::Item(number) } else { Identity::Field(number) });
        }
    }

    /// An element of a list of messages.
    #[inline(always)]
    pub fn add_message<M: Message>(&mut self, number: u32, framing: Framing, write: impl FnOnce(&mut M::Writer<'_>)) {
        self.child(
            number,
            framing,
            #[inline(always)]
            |fields| fields.run::<M, _>(write),
        );
    }

    #[inline(always)]
    pub(super) fn child(&mut self, number: u32, framing: Framing, write: impl FnOnce(Fields<'_>)) {
        let length = match framing {
            Framing::Delimited => Some(self.sink().open(WireType::LengthDelimited.encoded_tag(number))),
            Framing::Group => start_group(self.sink(), number),
            Framing::SetItem => start_item(self.sink(), number),
        };
        self.encoder.guarded(
            #[inline(always)]
            |encoder| write(Fields::new(encoder)),
        );
        if let Some(length) = length {
            self.sink().close(length);
        }
        match framing {
            Framing::Delimited => {}
            Framing::Group => end_group(self.sink(), number),
            Framing::SetItem => end_group(self.sink(), 1),
        }
    }

    /// An entry of a map whose values are not messages.
    #[inline(always)]
    pub fn put(&mut self, number: u32, key: impl Scalar, value: impl Scalar) {
        let sink = self.sink();
        let length = sink.open(WireType::LengthDelimited.encoded_tag(number));
        key.write(1, sink);
        value.write(2, sink);
        sink.close(length);
    }

    /// An entry of a map of messages.
    #[inline(always)]
    pub fn put_message<M: Message>(&mut self, number: u32, key: impl Scalar, write: impl FnOnce(&mut M::Writer<'_>)) {
        let length = self.sink().open(WireType::LengthDelimited.encoded_tag(number));
        self.scalar(1, key);
        self.add_message::<M>(2, Framing::Delimited, write);
        self.sink().close(length);
    }

    /// Copies a message of a type that has so many required fields.
    pub(super) fn merge_from(&mut self, message: &Handle, required: u32) {
        message.write_into(self.sink());
        self.copied = message.fields().fold(self.copied, |copied, (field, _)| copied | 1 << (field.number % 64));
        if message.is_initialized() {
            self.marks |= first_marks(required);
        } else {
            self.encoder.doubt_copy(message);
        }
    }
}

/// The bits of the first `count` marks. If one of them has none, this includes a bit that no field sets.
#[inline(always)]
fn first_marks(count: u32) -> u64 {
    if count > NO_MARK { u64::MAX } else { (1 << count) - 1 }
}

pub(super) fn start_group(sink: &mut Sink, number: u32) -> Option<Open> {
    sink.tag(WireType::StartGroup.encoded_tag(number));
    None
}

pub(super) fn end_group(sink: &mut Sink, number: u32) {
    sink.tag(WireType::EndGroup.encoded_tag(number));
}

/// An item is group 1, with the extension's number as field 2 and its message as field 3.
fn start_item(sink: &mut Sink, number: u32) -> Option<Open> {
    start_group(sink, 1);
    number.write(2, sink);
    Some(sink.open(WireType::LengthDelimited.encoded_tag(3)))
}
