//! The handle. The invariants that its comments cite are those of [the engine](super).
//!
//! A [`Handle`] is one pointer to a [`Head`], which starts one of three things:
//!
//! | | `document` | `present` | Kept alive by |
//! |---|---|---|---|
//! | a record in a parsed index | set | its fields, and flags | a count on the whole document |
//! | a draft | unset | [`present::DRAFT`] | its own count |
//! | a default instance | unset | zero | its schema |

#![allow(unsafe_code)]

mod cast;
mod count;

use std::{
    cell::Cell,
    panic::{RefUnwindSafe, UnwindSafe},
    ptr::NonNull,
    sync::Arc,
};

pub use cast::Wrapper;
pub(crate) use cast::{
    cast_slice, cast_slice_mut, handle_mut, handle_of, wrap, wrap_mut, wrap_ref, wrap_slice, wrap_slice_mut,
};
pub(super) use count::Count;

use crate::engine::{
    Table,
    draft::Draft,
    index::{Document, Record},
    schema::{Schema, TableRef},
};

/// How many of a message's fields have a slot and a presence bit in its record. The others are kept in a list.
pub(crate) const SLOTS: usize = 60;

/// The flags above the presence bits.
pub(crate) mod present {
    /// A field whose bit is clear may still be in the record's list, or in a draft.
    pub(crate) const ELSEWHERE: u64 = 1 << 63;
    /// There are no slots at all.
    pub(crate) const SLOTLESS: u64 = 1 << 62;
    /// This message replaced another member of its oneof while it was parsed.
    pub(crate) const DISPLACING: u64 = 1 << 61;
    /// Set in no record. A mask that has it is never met.
    pub(crate) const NEVER: u64 = 1 << 60;
    /// The presence bits themselves.
    pub(crate) const FIELDS: u64 = NEVER - 1;
    /// All that a draft has, which tells it from any record.
    pub(super) const DRAFT: u64 = ELSEWHERE | NEVER;
}

/// Any message or builder.
#[repr(transparent)]
pub struct Handle(pub(super) NonNull<Head>);

#[repr(C)]
pub(super) struct Head {
    pub(super) present: u64,
    pub(super) table: TableRef,
    pub(super) document: Option<NonNull<Document>>,
}

#[repr(C)]
struct DraftBox {
    head: Head,
    count: Count,
    draft: Draft,
    _schema: Option<Arc<Schema>>,
}

/// What a handle points to.
#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Parsed(Record<'a>),
    Draft(&'a Draft),
    Default,
}

// SAFETY: what a handle shares is immutable (invariant 5), and its counts are atomic.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl UnwindSafe for Handle {}
impl RefUnwindSafe for Handle {}

impl Handle {
    #[inline(always)]
    pub(super) fn head(&self) -> &Head {
        // SAFETY: the head outlives every handle that points to it (invariants 1 and 2).
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn draft_box(&self) -> Option<NonNull<DraftBox>> {
        (self.head().present == present::DRAFT).then(|| self.0.cast())
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &Table {
        &self.head().table
    }

    #[inline(always)]
    pub(crate) fn present_bits(&self) -> u64 {
        self.head().present
    }

    #[inline(always)]
    pub(crate) fn body(&self) -> Body<'_> {
        if self.head().document.is_some() {
            // SAFETY: only the heads of records have a document.
            Body::Parsed(unsafe { Record::of(self) })
        } else {
            // SAFETY: the draft lives as long as this handle, and nobody writes to it while the handle is borrowed.
            self.draft_box().map_or(Body::Default, |boxed| Body::Draft(unsafe { &boxed.as_ref().draft }))
        }
    }

    #[inline(always)]
    pub(crate) fn record(&self) -> Option<Record<'_>> {
        if let Body::Parsed(record) = self.body() { Some(record) } else { None }
    }

    /// Whether both are the very same message, which makes them equal.
    pub(crate) fn ptr_eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    pub(crate) fn from_draft(table: &Table, draft: Draft) -> Self {
        let head = Head { present: present::DRAFT, table: table.home().table(), document: None };
        let schema = table.home().keep_alive();
        // Allocating first lets an empty draft be built in place.
        let boxed = Box::write(Box::new_uninit(), DraftBox { head, count: Count::one(), draft, _schema: schema });
        Self(NonNull::from(Box::leak(boxed)).cast())
    }

    /// The draft, if this is the only handle to one.
    #[inline(always)]
    fn own_draft(&mut self) -> Option<&mut Draft> {
        let mut boxed = self.draft_box()?;
        // SAFETY: the box is alive, and with a count of one this exclusive borrow is the only way to it.
        unsafe { if boxed.as_ref().count.is_one() { Some(&mut boxed.as_mut().draft) } else { None } }
    }

    /// Makes this the only handle to a draft, copying on write.
    #[inline(always)]
    pub(crate) fn edit(&mut self) -> (&Table, &mut Draft) {
        if self.own_draft().is_none() {
            self.open();
        }
        // SAFETY: there is now a draft that only this exclusive borrow leads to, and it keeps its table alive.
        let boxed = unsafe { self.0.cast::<DraftBox>().as_mut() };
        boxed.draft.touch();
        (&boxed.head.table, &mut boxed.draft)
    }

    #[inline(never)]
    fn open(&mut self) {
        *self = match self.body() {
            Body::Default => empty_draft(self.table()),
            Body::Draft(draft) => Self::from_draft(self.table(), draft.fork(self.table())),
            Body::Parsed(_) => Self::from_draft(self.table(), Draft::over(self)),
        };
    }
}

impl Clone for Handle {
    #[inline]
    fn clone(&self) -> Self {
        match (self.head().document, self.draft_box()) {
            // SAFETY: this handle keeps the document alive.
            (Some(document), _) => unsafe { document.as_ref() }.count.increment(),
            // SAFETY: and likewise the draft.
            (None, Some(boxed)) => unsafe { boxed.as_ref() }.count.increment(),
            (None, None) if self.table().home().is_immortal() => {}
            // A default instance has nowhere to keep a count on its schema (invariant 2).
            (None, None) => return empty_draft(self.table()),
        }
        Self(self.0)
    }
}

#[inline(never)]
fn empty_draft(table: &Table) -> Handle {
    Handle::from_draft(table, Draft::default())
}

impl Drop for Handle {
    #[inline]
    fn drop(&mut self) {
        if let Some(document) = self.head().document {
            // SAFETY: an owned handle holds a count (invariant 1), and gives it up here.
            unsafe { Document::release(document) }
        } else if let Some(boxed) = self.draft_box() {
            // SAFETY: as above. The last handle takes back the box that `from_draft` leaked.
            unsafe {
                if boxed.as_ref().count.decrement() {
                    drop_draft(Box::from_raw(boxed.as_ptr()));
                }
            }
        }
    }
}

/// Drops by recursion, which is faster, until drafts nest too deep for that.
#[inline(never)]
fn drop_draft(mut boxed: Box<DraftBox>) {
    thread_local!(static LEVEL: Cell<u32> = const { Cell::new(0) });
    if boxed.draft.is_leaf() {
        return;
    }
    let level = LEVEL.get();
    if level < 64 {
        LEVEL.set(level + 1);
        drop(boxed);
        LEVEL.set(level);
        return;
    }
    let mut orphans = Vec::new();
    boxed.draft.give_up_children(&mut orphans);
    while let Some(mut orphan) = orphans.pop() {
        if let Some(draft) = orphan.own_draft() {
            draft.give_up_children(&mut orphans);
        }
    }
}
