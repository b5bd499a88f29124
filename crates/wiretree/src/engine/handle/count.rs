//! A reference count with no weak half, so that asking whether it is unique is a plain load.

use std::sync::atomic::{
    AtomicUsize,
    Ordering::{Acquire, Relaxed, Release},
    fence,
};

pub(in crate::engine) struct Count(AtomicUsize);

impl Count {
    #[inline]
    pub(in crate::engine) fn one() -> Self {
        Self::new(1)
    }

    #[inline]
    pub(in crate::engine) fn new(owners: usize) -> Self {
        Self(AtomicUsize::new(owners))
    }

    #[inline(always)]
    pub(in crate::engine) fn is_one(&self) -> bool {
        self.0.load(Acquire) == 1
    }

    #[inline]
    pub(in crate::engine) fn increment(&self) {
        // Only forgotten handles can get this far. Wrapping around would free what is in use.
        if self.0.fetch_add(1, Relaxed) > isize::MAX as usize {
            std::process::abort();
        }
    }

    /// Whether the caller held the last count. A sole owner cannot be raced, and is spared the atomic write.
    #[inline]
    pub(in crate::engine) fn decrement(&self) -> bool {
        if self.is_one() {
            return true;
        }
        let was_last = self.0.fetch_sub(1, Release) == 1;
        fence(Acquire);
        was_last
    }
}
