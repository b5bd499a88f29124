//! The front of a draft, kept as wire bytes.
//!
//! Most messages are built by setting fields in order, and then only written. While that lasts, a setter just appends its
//! field's canonical encoding, and a small child is copied in and needs no allocation of its own. The tape is parsed if
//! it is read, and thawed into entries if one of its fields is edited.

use std::sync::OnceLock;

use bytes::Bytes;

use crate::engine::{
    Encoding, Handle, Label, ParseOptions, Shape, Table, TableField, View, encode::Buffer, index::Record,
};

/// Longer values get an entry, which shares them. This also bounds what copying children costs at each level.
const MAX_VALUE: usize = 4096;

#[derive(Default)]
pub(super) struct Tape {
    bytes: Buffer,
    /// A bit for each field on the tape, by index.
    present: u64,
    has_incomplete_child: bool,
    parsed: OnceLock<Handle>,
}

impl Clone for Tape {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), parsed: self.parsed.clone(), ..*self }
    }
}

impl Tape {
    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.present == 0
    }

    pub(super) fn is_long(&self) -> bool {
        self.bytes.len() > MAX_VALUE
    }

    #[inline(always)]
    pub(super) fn has(&self, field: &TableField) -> bool {
        self.present & field.bit != 0
    }

    #[inline(always)]
    pub(super) fn has_any(&self, bits: u64) -> bool {
        self.present & bits != 0
    }

    /// Whether the field can be edited without regard to the tape.
    #[inline(always)]
    pub(super) fn precedes(&self, field: &TableField) -> bool {
        !self.has_any(field.later_bits)
    }

    /// The bits of the required fields that it lacks, or `None` if a child lacks one.
    #[inline(always)]
    pub(super) fn missing_bits(&self, table: &Table) -> Option<u64> {
        (!self.has_incomplete_child).then(|| table.required_bits() & !self.present)
    }

    pub(super) fn parsed(&self, table: &Table) -> &Handle {
        self.parsed.get_or_init(|| {
            let options = ParseOptions::trusting(None);
            Handle::parse(table, Bytes::copy_from_slice(self.bytes()), &options).expect("a tape is well formed")
        })
    }

    pub(super) fn record(&self, table: &Table) -> Option<Record<'_>> {
        if self.is_empty() { None } else { self.parsed(table).record() }
    }

    /// Whether a value can go next, as an element of the field or as all of it, which must then have `shape`.
    #[inline(always)]
    fn takes(&self, field: &TableField, shape: Shape, is_element: bool) -> bool {
        let blocking = if is_element { field.later_bits & !field.bit } else { field.later_bits };
        (is_element || field.shape == shape) && field.bit != 0 && !self.has_any(blocking) && self.parsed.get().is_none()
    }

    /// Says whether it took the value, as the next two do.
    #[inline(always)]
    pub(super) fn number(&mut self, field: &TableField, bits: u64) -> bool {
        let is_taken = self.takes(field, Shape::Bits, field.label == Label::Repeated && field.kind.is_number());
        if is_taken && View::Bits(bits).is_set(field) {
            self.bytes.number(field, bits);
            self.present |= field.bit;
        }
        is_taken
    }

    #[inline(always)]
    pub(super) fn blob(&mut self, field: &TableField, bytes: &[u8], (shape, list_shape): (Shape, Shape)) -> bool {
        let is_taken = bytes.len() <= MAX_VALUE && self.takes(field, shape, field.shape == list_shape);
        if is_taken && View::Bytes(bytes).is_set(field) {
            self.bytes.header(field, bytes.len());
            self.bytes.copy(bytes);
            self.present |= field.bit;
        }
        is_taken
    }

    #[inline(always)]
    pub(super) fn message(&mut self, field: &TableField, child: &Handle) -> bool {
        let fits = field.kind == Encoding::Message && !field.is_set_item && field.child() == Some(child.table());
        let is_taken =
            fits && child.taped().is_some_and(|bytes| self.blob(field, bytes, (Shape::Message, Shape::Messages)));
        self.has_incomplete_child |= is_taken && !child.is_initialized();
        is_taken
    }

    /// Whether a whole packed list of this many items can go next.
    #[inline(always)]
    pub(super) fn takes_packed(&self, field: &TableField, count: usize) -> bool {
        field.label == Label::Packed && count <= MAX_VALUE && self.takes(field, field.shape, false)
    }

    #[inline(always)]
    pub(super) fn packed(&mut self, field: &TableField, items: impl Iterator<Item = u64>) {
        /// Takes back a list that is empty, or whose iterator panicked.
        struct Rollback<'a>(&'a mut Buffer, usize);

        impl Drop for Rollback<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.truncate(self.1);
            }
        }

        let start = self.bytes.len();
        let mut guard = Rollback(&mut self.bytes, start);
        let length_at = guard.0.open(field.tag);
        guard.0.packed(field.kind, items);
        if guard.0.len() > length_at + 1 {
            guard.0.close(length_at);
            guard.1 = usize::MAX;
            self.present |= field.bit;
        }
    }
}
