//! What all the messages of one `write` share, and the rare work: cutting out superseded fields, and naming missing
//! ones.

use std::{collections::HashMap, mem};

use super::Fields;
use crate::{
    Builder, ExtensionRegistry, Message, MissingFields, ParseOptions,
    engine::{FieldKey, Handle, TableField, View},
    wire::{Reader, Sink, Value},
};

pub(super) struct Encoder {
    pub(super) sink: Sink,
    /// How many calls into the caller's code have not returned, while a length waits for them.
    unfinished: usize,
    rare: Option<Box<Rare>>,
}

/// What a write needs only if it keeps replacing fields or leaves out a required one.
#[derive(Default)]
struct Rare {
    /// Fields whose values are void if they start before this offset in their message. The innermost message's are
    /// last.
    postponed: Vec<(Identity, usize)>,
    /// Whether some message has ended without all the marks of its required fields.
    is_in_doubt: bool,
    /// The extensions from other schemas that may hold such a message.
    extensions: ExtensionRegistry,
}

/// What the values of one field have in common on the wire.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Field(u32),
    /// The items of a MessageSet for the extension of this number.
    Item(u32),
}

/// Gives the buffer back however the write ends, cut to `keep` bytes.
struct Loan<'a> {
    encoder: Encoder,
    owner: &'a mut Vec<u8>,
    keep: usize,
}

impl Drop for Loan<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.owner = self.encoder.sink.take_buffer();
        self.owner.truncate(self.keep);
    }
}

/// Appends to `out` the message that `write` writes, or nothing if it fails.
#[inline]
pub(crate) fn write<M: Message, E: From<MissingFields>>(
    out: &mut Vec<u8>,
    write: impl FnOnce(&mut M::Writer<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let start = out.len();
    let encoder = Encoder { sink: Sink::from(mem::take(out)), unfinished: 0, rare: None };
    let mut loan = Loan { encoder, owner: out, keep: start };
    Fields::new(&mut loan.encoder).run::<M, _>(write)?;

    let encoder = &mut loan.encoder;
    assert!(encoder.unfinished == 0, "a write went on after a panic in the middle of a field");
    encoder.sink.settle(start);
    if let Some(rare) = &encoder.rare {
        rare.check_required::<M>(&encoder.sink.buffer()[start..])?;
    }
    loan.keep = usize::MAX;
    Ok(())
}

impl Rare {
    /// Marks only raise a doubt, since an incomplete message may have been superseded. Reading the output back settles
    /// it, and gives the same paths as a builder would.
    #[cold]
    fn check_required<M: Message>(&self, written: &[u8]) -> Result<(), MissingFields> {
        if self.is_in_doubt {
            let options = ParseOptions::new().max_depth(usize::MAX).max_size(usize::MAX).extensions(&self.extensions);
            M::salvage(written, &options).0.to_builder().try_build()?;
        }
        Ok(())
    }
}

impl Encoder {
    fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    /// Runs the caller's code inside a field. If that panics and the caller catches it, the field stays half written,
    /// and the write must not succeed.
    #[inline(always)]
    pub(super) fn guarded(&mut self, write: impl FnOnce(&mut Self)) {
        self.unfinished += 1;
        write(self);
        self.unfinished -= 1;
    }

    #[cold]
    pub(super) fn doubt(&mut self) {
        self.rare().is_in_doubt = true;
    }

    /// Notes a message field, so that a check of required fields can parse it even if another schema declares it.
    pub(super) fn wrote_message_field(&mut self, field: &TableField) {
        if let (Some(rare), FieldKey::Foreign(field)) = (&mut self.rare, field.key()) {
            rare.extensions.add_field(field);
        }
    }

    /// Notes that a message with missing fields has been copied.
    #[cold]
    pub(super) fn doubt_copy(&mut self, message: &Handle) {
        self.doubt();
        let mut pending = vec![message];
        while let Some(message) = pending.pop() {
            for (field, view) in message.fields() {
                match view {
                    View::Message(child) => pending.push(child),
                    View::Messages(children) => pending.extend(children),
                    View::Map(entries) => pending.extend(entries.iter().filter_map(|(_, value)| value.message())),
                    _ => continue,
                }
                self.wrote_message_field(field);
            }
        }
    }

    /// Cuts out the values that a field has so far in the message at `start`.
    #[cold]
    pub(super) fn cut_now(&mut self, start: usize, field: Identity) {
        self.cut(start, |identity, _| identity == field);
    }

    /// Leaves that to [`Self::cut_postponed`].
    #[cold]
    pub(super) fn postpone_cut(&mut self, start: usize, field: Identity) {
        let offset = self.sink.len_since(start);
        self.rare().postponed.push((field, offset));
    }

    /// Makes the last `count` postponed cuts in the message at `start`, which has just ended.
    #[cold]
    pub(super) fn cut_postponed(&mut self, start: usize, count: usize) {
        let postponed = &mut self.rare().postponed;
        let void_before: HashMap<Identity, usize> = postponed.drain(postponed.len() - count..).collect();
        self.cut(start, |identity, offset| void_before.get(&identity).is_some_and(|end| offset < *end));
    }

    /// Removes fields from the message at `start` in one pass. `is_void` is given the offset of each.
    fn cut(&mut self, start: usize, is_void: impl Fn(Identity, usize) -> bool) {
        self.sink.settle(start);
        let buffer = self.sink.buffer_mut();
        let (mut read, mut kept) = (start, start);
        while let Some(Ok(field)) = Reader::new(&buffer[read..]).next() {
            let is_void = |identity| is_void(identity, read - start);
            let is_void =
                is_void(Identity::Field(field.number)) || as_item(field.number, field.value).is_some_and(is_void);
            let len = field.range.end;
            if !is_void {
                buffer.copy_within(read..read + len, kept);
                kept += len;
            }
            read += len;
        }
        buffer.drain(kept..read);
    }
}

fn as_item(number: u32, value: Value<'_>) -> Option<Identity> {
    let (1, Value::Group(item)) = (number, value) else { return None };
    Reader::new(item).flatten().find_map(|field| match (field.number, field.value) {
        (2, Value::Varint(number)) => Some(Identity::Item(number as u32)),
        _ => None,
    })
}
