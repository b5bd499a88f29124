//! Offering values to a draft's tape.

use super::Tape;
use crate::engine::{Body, Handle, Shape, TableField, View};

impl Handle {
    /// The field at `index`, and the tape if it is still the end of the draft.
    #[inline(always)]
    fn tape(&mut self, index: usize) -> Option<(&TableField, &mut Tape)> {
        let (table, draft) = self.edit();
        table.fields().get(index).zip((draft.entries.is_empty() && draft.rare.is_none()).then_some(&mut draft.tape))
    }

    /// Sets a singular field or appends to a list, if the tape can take the value. Says whether it did.
    #[inline(always)]
    pub(crate) fn try_append(&mut self, index: usize, value: View<'_>) -> bool {
        match value {
            View::Bits(bits) => self.try_append_number(index, bits),
            View::Text(text) => self.try_append_blob(index, text.as_bytes(), (Shape::Text, Shape::Texts)),
            View::Bytes(bytes) => self.try_append_blob(index, bytes, (Shape::Bytes, Shape::Blobs)),
            View::Message(child) => self.try_append_message(index, child),
            _ => false,
        }
    }

    fn try_append_number(&mut self, index: usize, bits: u64) -> bool {
        self.tape(index).is_some_and(|(field, tape)| tape.number(field, bits))
    }

    fn try_append_blob(&mut self, index: usize, bytes: &[u8], shapes: (Shape, Shape)) -> bool {
        self.tape(index).is_some_and(|(field, tape)| tape.blob(field, bytes, shapes))
    }

    fn try_append_message(&mut self, index: usize, child: &Self) -> bool {
        self.tape(index).is_some_and(|(field, tape)| tape.message(field, child))
    }

    /// Makes `items` the whole of a packed list, or gives them back if the tape cannot take them.
    #[inline]
    pub(crate) fn try_append_packed<I: Iterator>(
        &mut self,
        index: usize,
        items: I,
        bits: impl Fn(I::Item) -> u64,
    ) -> Option<I> {
        match self.tape(index) {
            Some((field, tape)) if items.size_hint().1.is_some_and(|count| tape.takes_packed(field, count)) => {
                tape.packed(field, items.map(bits));
                None
            }
            _ => Some(items),
        }
    }

    /// The canonical encoding, if the whole message is on a tape.
    #[inline(always)]
    pub(crate) fn taped(&self) -> Option<&[u8]> {
        match self.body() {
            Body::Draft(draft) if draft.entries.is_empty() && draft.rare.is_none() => Some(draft.tape.bytes()),
            Body::Default => Some(&[]),
            _ => None,
        }
    }
}
