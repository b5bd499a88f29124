//! Writing a record, which only the parser does.

use std::{marker::PhantomData, mem::MaybeUninit, ops::Range, ptr::NonNull};

use super::{
    OpenIndex, Run, Span, Word,
    arena::words_for,
    words::{Listed, Rest},
};
use crate::engine::{Label, SLOTS, Table, TableField, handle::Head, present, record::RecordHead, schema::TableRef};

/// A record of an index that is still being built. In a list it has the layout of a handle.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct OpenRecord<'a>(NonNull<RecordHead>, PhantomData<&'a Table>);

/// Room for the record of a map entry, which is taken apart as soon as it is parsed.
#[repr(C)]
pub(super) struct EntryRecord(RecordHead, [Word; 2]);

impl OpenIndex {
    /// A record with a slot for each of the table's first fields.
    #[inline(always)]
    pub(super) fn record<'a>(&mut self, table: TableRef, span: Span) -> OpenRecord<'a> {
        let place = self.arena.alloc(words_for::<RecordHead>(1) + table.slot_count());
        // SAFETY: the place has room for the head and the slots.
        unsafe { self.write_head(place.cast(), table, 0, span) }
    }

    /// A record that takes memory only for the fields that it has.
    pub(super) fn slotless_record<'a>(&mut self, table: &'a Table, span: Span) -> OpenRecord<'a> {
        let place = self.arena.alloc(words_for::<RecordHead>(1));
        // SAFETY: the place has room for the head, and the flag keeps everybody from the slots.
        unsafe { self.write_head(place.cast(), table.home().table(), present::SLOTLESS, span) }
    }

    /// A record of a map entry, outside the index.
    #[inline(always)]
    pub(super) fn entry_record<'a>(&self, entry: &'a Table, place: &'a mut MaybeUninit<EntryRecord>) -> OpenRecord<'a> {
        assert!(entry.slot_count() == 2);
        // SAFETY: the place has room for the head and both slots.
        unsafe { self.write_head(NonNull::from(place).cast(), entry.home().table(), 0, Span::NONE) }
    }

    /// # Safety
    ///
    /// `place` has room for the head and, unless the record is slotless, for the table's slots.
    #[inline(always)]
    unsafe fn write_head<'a>(
        &self,
        place: NonNull<RecordHead>,
        table: TableRef,
        present: u64,
        span: Span,
    ) -> OpenRecord<'a> {
        let head = Head { present, table, document: Some(self.document) };
        // SAFETY: by the contract.
        unsafe { place.write(RecordHead::new(head, span)) };
        OpenRecord(place, PhantomData)
    }
}

impl<'a> OpenRecord<'a> {
    /// # Safety
    ///
    /// `word` comes from [`Self::to_word`], and its index is still being built.
    pub(super) unsafe fn reopen(word: Word) -> Self {
        // SAFETY: by the contract.
        Self(unsafe { word.pointer.cast() }, PhantomData)
    }

    #[inline(always)]
    pub(super) fn to_word(self) -> Word {
        Word { pointer: self.0.cast() }
    }

    pub(super) fn head(self) -> NonNull<Head> {
        self.0.cast()
    }

    #[inline(always)]
    fn with<T>(self, access: impl FnOnce(&mut RecordHead) -> T) -> T {
        // SAFETY: the record is alive, only one thread builds an index, and no caller here reenters.
        access(unsafe { &mut *self.0.as_ptr() })
    }

    #[inline(always)]
    pub(super) fn table(self) -> &'a Table {
        let table: *const Table = self.with(|record| &raw const *record.head.table);
        // SAFETY: the record was made from a reference that lives for `'a`.
        unsafe { &*table }
    }

    #[inline(always)]
    pub(super) fn table_ref(self) -> TableRef {
        self.with(|record| record.head.table)
    }

    #[inline(always)]
    pub(super) fn present_bits(self) -> u64 {
        self.with(|record| record.head.present)
    }

    /// # Safety
    ///
    /// The bits are the record's own, with those added whose slots have been written since.
    #[inline(always)]
    pub(super) unsafe fn set_present_bits(self, present: u64) {
        self.with(|record| record.head.present = present);
    }

    /// Writes a slot, and leaves its presence bit to the caller.
    ///
    /// # Safety
    ///
    /// The record has slots, this is one of its table's, and `word` was made in this index for that field's shape.
    #[inline(always)]
    pub(super) unsafe fn write_slot(self, index: usize, word: Word) {
        debug_assert!(self.present_bits() & present::SLOTLESS == 0 && index < self.table().slot_count());
        // SAFETY: by the contract.
        unsafe { self.0.add(1).cast::<Word>().add(index).write(word) }
    }

    #[inline]
    pub(super) fn span(self) -> Span {
        self.with(|record| record.span())
    }

    #[inline]
    pub(super) fn set_span(self, span: Span) {
        self.with(|record| record.set_span(span));
    }

    pub(super) fn mark_displacing(self, index: &mut OpenIndex) {
        self.with_rest(index, |_, rest| rest.is_displacing = true);
    }

    fn slot_of(self, field: &TableField) -> Option<usize> {
        debug_assert!(field.container() == self.table());
        Some(field.index as usize).filter(|index| *index < SLOTS && self.present_bits() & present::SLOTLESS == 0)
    }

    /// Calls `access` with the record's [`Rest`], which is allocated on first use.
    fn with_rest<T>(self, index: &mut OpenIndex, access: impl FnOnce(&mut OpenIndex, &mut Rest) -> T) -> T {
        let mut rest = self.with(|record| {
            record.rest().unwrap_or_else(|| {
                let rest = index.arena.alloc(words_for::<Rest>(1)).cast();
                // SAFETY: the place was just allocated, in the record's index.
                unsafe {
                    rest.write(Rest { span: record.span(), is_displacing: false, listed: None, unknown: None });
                    record.set_rest(rest);
                }
                rest
            })
        });
        // SAFETY: the rest is written, and this record is the only way to it.
        access(index, unsafe { rest.as_mut() })
    }

    fn rest<T>(self, read: impl FnOnce(&Rest) -> Option<T>) -> Option<T> {
        // SAFETY: a rest is written as soon as it is allocated.
        self.with(|record| record.rest()).and_then(|rest| read(unsafe { rest.as_ref() }))
    }

    #[inline]
    pub(super) fn has_unknown(self) -> bool {
        self.rest(|rest| rest.unknown).is_some()
    }

    /// The word that is stored for `field`.
    #[inline]
    pub(super) fn get(self, field: &TableField) -> Option<Word> {
        if let Some(slot) = self.slot_of(field) {
            // SAFETY: a set bit means that the slot is written.
            return (self.present_bits() >> slot & 1 != 0)
                .then(|| unsafe { self.0.add(1).cast::<Word>().add(slot).read() });
        }
        self.rest(|rest| {
            let listed = rest.listed();
            listed.binary_search_by_key(&field.number, |listed| listed.field().number).ok().map(|at| listed[at].word)
        })
    }

    /// The highest number among the fields that have no slot, or zero.
    pub(super) fn last_listed_number(self) -> u32 {
        self.rest(|rest| Some(rest.listed().last()?.field().number)).unwrap_or(0)
    }

    /// Stores the value of a field, and says whether it displaced another member of its oneof.
    ///
    /// # Safety
    ///
    /// `field` belongs to this record's table, and `word` was made in `index` for its shape.
    pub(super) unsafe fn put(self, index: &mut OpenIndex, field: &'a TableField, word: Word) -> bool {
        let displaced = self.clear_siblings(index, field);
        let bit = match self.slot_of(field) {
            Some(slot) => {
                // SAFETY: by the contract.
                unsafe { self.write_slot(slot, word) };
                1 << slot
            }
            None => {
                self.edit_listed(index, |index, run| {
                    match run.as_slice().binary_search_by_key(&field.number, |listed| listed.field().number) {
                        Ok(at) => run.as_mut_slice()[at] = Listed { field: field.into(), word },
                        Err(at) => {
                            index.push(run, Listed { field: field.into(), word });
                            run.as_mut_slice()[at..].rotate_right(1);
                        }
                    }
                });
                present::ELSEWHERE
            }
        };
        self.with(|record| record.head.present |= bit);
        displaced
    }

    /// # Safety
    ///
    /// As for [`Self::put`]. The fields have no slots and no rivals, and ascend from the last that is listed.
    pub(super) unsafe fn append_listed(self, index: &mut OpenIndex, listed: &[Listed]) {
        if listed.is_empty() {
            return;
        }
        // SAFETY: that list is one of `Listed`, and `finish` gives a pointer.
        self.with_rest(index, |index, rest| unsafe {
            let run = index.append(rest.listed.map(|pointer| Word { pointer }), listed);
            rest.listed = Some(Word::from(run.finish()).pointer);
        });
        self.with(|record| record.head.present |= present::ELSEWHERE);
    }

    fn clear_siblings(self, index: &mut OpenIndex, field: &TableField) -> bool {
        let Label::Oneof(oneof) = field.label else { return false };
        let own_bit = self.slot_of(field).map_or(0, |slot| 1 << slot);
        let siblings = self.present_bits() & self.table().oneof(oneof as usize).bits & present::FIELDS & !own_bit;
        self.with(|record| record.head.present &= !siblings);

        let mut displaced = siblings != 0;
        if self.present_bits() & present::ELSEWHERE != 0 {
            self.edit_listed(index, |_, run| {
                let is_sibling = |listed: &Listed| listed.field().label == field.label && listed.field() != field;
                if let Some(at) = run.as_slice().iter().position(is_sibling) {
                    run.as_mut_slice()[at..].rotate_left(1);
                    run.truncate(run.len() - 1);
                    displaced = true;
                }
            });
        }
        displaced
    }

    fn edit_listed(self, index: &mut OpenIndex, edit: impl FnOnce(&mut OpenIndex, &mut Run<'_, Listed>)) {
        // SAFETY: that list is one of `Listed`.
        self.with_rest(index, |index, rest| unsafe { edit_list(index, &mut rest.listed, edit) });
    }

    /// Keeps a piece of the input as unknown fields. Pieces that touch are joined.
    pub(super) fn add_unknown_range(self, index: &mut OpenIndex, range: Range<usize>) {
        self.edit_unknown(index, |index, run| {
            match run.as_mut_slice().last_mut().and_then(|last| Some((last.range()?, last))) {
                Some((before, last)) if before.end == range.start => *last = index.span(before.start..range.end),
                _ => {
                    let span = index.span(range);
                    index.push(run, span);
                }
            }
        });
    }

    /// Keeps unknown fields that the input does not hold in this form.
    pub(super) fn add_unknown_bytes(self, index: &mut OpenIndex, bytes: Vec<u8>) {
        let span = index.made_span(bytes);
        self.edit_unknown(index, |index, run| index.push(run, span));
    }

    fn edit_unknown(self, index: &mut OpenIndex, edit: impl FnOnce(&mut OpenIndex, &mut Run<'_, Span>)) {
        // SAFETY: that list is one of `Span`.
        self.with_rest(index, |index, rest| unsafe { edit_list(index, &mut rest.unknown, edit) });
    }
}

/// # Safety
///
/// `list` is unset, or points to a finished run of `T` in `index`.
unsafe fn edit_list<T: Copy>(
    index: &mut OpenIndex,
    list: &mut Option<NonNull<()>>,
    edit: impl FnOnce(&mut OpenIndex, &mut Run<'_, T>),
) {
    // SAFETY: by the contract; and `finish` gives a pointer.
    unsafe {
        let mut run = list.map_or_else(|| index.run(1), |pointer| Run::reopen(Word { pointer }));
        edit(index, &mut run);
        *list = Some(Word::from(run.finish()).pointer);
    }
}
