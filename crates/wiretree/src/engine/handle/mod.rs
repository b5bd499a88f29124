//! The handle. The invariants that its comments cite are those of [the engine](super).
//!
//! A [`Handle`] is one pointer to a [`Head`], which starts one of three things:
//!
//! | | [`present::DRAFT`] | `document` | Kept alive by |
//! |---|---|---|---|
//! | a record in a parsed index | clear | set | a count on the whole document |
//! | a draft | set | that of its base, if any | its own count |
//! | a default instance | clear | unset | its schema |

#![allow(unsafe_code)]

mod cast;
mod count;

use std::{
    mem::ManuallyDrop,
    panic::{RefUnwindSafe, UnwindSafe},
    ptr::NonNull,
};

pub use cast::Wrapper;
pub(crate) use cast::{
    as_bool_mut, cast_slice, cast_slice_mut, handle_mut, handle_of, low_half, low_half_mut, try_unwrap, wrap, wrap_mut,
    wrap_ref, wrap_slice, wrap_slice_mut,
};
pub(super) use count::Count;

use crate::{
    engine::{Table, draft::Draft, index::Document, record::Record, schema::TableRef},
    stack::Depth,
};

/// How many of a message's fields have a slot and a presence bit in its record. The others are kept in a list.
pub(crate) const SLOTS: usize = 60;

/// The flags above the presence bits.
pub(crate) mod present {
    /// The message may have fields that have no slot.
    pub(crate) const ELSEWHERE: u64 = 1 << 63;
    /// There are no slots at all.
    pub(crate) const SLOTLESS: u64 = 1 << 62;
    /// The record has a rest, which it points to in place of its span.
    pub(crate) const REST: u64 = 1 << 61;
    /// The message is a draft.
    pub(crate) const DRAFT: u64 = 1 << 60;
    /// The presence bits themselves.
    pub(crate) const FIELDS: u64 = DRAFT - 1;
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

/// What a handle points to.
#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    Parsed(Record<'a>),
    Draft(Draft<'a>),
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
    pub(crate) fn table(&self) -> &Table {
        &self.head().table
    }

    #[inline(always)]
    pub(crate) fn present_bits(&self) -> u64 {
        self.head().present
    }

    #[inline(always)]
    pub(crate) fn body(&self) -> Body<'_> {
        match self.draft() {
            Some(draft) => Body::Draft(draft),
            // SAFETY: what has a document and is no draft is a parsed record, which this handle keeps alive.
            None if self.head().document.is_some() => Body::Parsed(unsafe { Record::at(self.0.cast()) }),
            None => Body::Default,
        }
    }

    #[inline(always)]
    pub(super) fn draft(&self) -> Option<Draft<'_>> {
        // SAFETY: only drafts have that flag.
        (self.present_bits() & present::DRAFT != 0).then(|| unsafe { self.as_draft() })
    }

    #[inline(always)]
    pub(crate) fn record(&self) -> Option<Record<'_>> {
        if let Body::Parsed(record) = self.body() { Some(record) } else { None }
    }

    /// The document that the message is a part of, or was opened over.
    #[inline(always)]
    pub(super) fn document(&self) -> Option<&Document> {
        // SAFETY: this handle, or its draft, keeps the document alive.
        self.head().document.map(|document| unsafe { document.as_ref() })
    }

    /// Whether both are the very same message, which makes them equal.
    pub(crate) fn ptr_eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// Drops it as the child of a draft at `depth`.
    #[inline(always)]
    pub(super) fn drop_below(self, depth: Depth) {
        let this = ManuallyDrop::new(self);
        // SAFETY: an owned handle holds a count (invariant 1), and gives it up here.
        unsafe {
            match (this.draft(), this.head().document) {
                (Some(draft), _) => draft.release(depth),
                (None, Some(document)) => Document::release(document),
                (None, None) => {}
            }
        }
    }
}

impl Clone for Handle {
    #[inline]
    fn clone(&self) -> Self {
        match self.body() {
            Body::Parsed(record) => record.document().count.increment(),
            Body::Draft(draft) => draft.count().increment(),
            Body::Default if self.table().home().is_immortal() => {}
            Body::Default => return self.owned_default(),
        }
        Self(self.0)
    }
}

impl Handle {
    /// A default instance has nowhere to keep a count on its schema (invariant 2).
    #[inline(never)]
    fn owned_default(&self) -> Self {
        Self::empty_draft(self.table())
    }
}

impl Drop for Handle {
    #[inline]
    fn drop(&mut self) {
        Self(self.0).drop_below(Depth::ROOT);
    }
}
