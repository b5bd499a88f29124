//! Recursion that survives any depth.
//!
//! Builders nest without limit and `max_depth` can be raised, so a walk cannot count on the stack that it starts on.
//! One that goes very deep watches what is left, and grows the stack.

/// How many levels a walk has gone down.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Depth(u32);

impl Depth {
    pub(crate) const ROOT: Self = Self(0);

    /// Levels that run without a look at the stack.
    pub(crate) const SHALLOW: u32 = 128;

    pub(crate) fn level(self) -> u32 {
        self.0
    }

    /// One level down, for a caller that does not recurse or stays within [`Self::SHALLOW`].
    #[inline]
    pub(crate) fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The same, where a check has just shown that it is shallow.
    #[inline(always)]
    pub(crate) fn next_shallow(self) -> Self {
        Self(self.0 + 1)
    }

    /// One level back up.
    #[inline(always)]
    pub(crate) fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    /// One level down, for a walk with large frames, unless it has gone deeper than real messages do.
    #[inline(always)]
    pub(crate) fn shallow(self) -> Option<Self> {
        (self.0 < 32).then(|| Self(self.0 + 1))
    }

    /// Runs `walk` one level down, after a look at the stack unless it is [shallow](Self::shallow).
    #[inline]
    pub(crate) fn descend_heavily<T>(self, walk: impl FnOnce(Self) -> T) -> T {
        match self.shallow() {
            Some(depth) => walk(depth),
            None => with_room(move || walk(self.next())),
        }
    }

    /// Runs `walk` one level down.
    #[inline(always)]
    pub(crate) fn descend<T>(self, walk: impl FnOnce(Self) -> T) -> T {
        if self.0 < Self::SHALLOW { walk(Self(self.0 + 1)) } else { with_room(move || walk(self.next())) }
    }
}

#[cold]
#[inline(never)]
fn with_room<T>(walk: impl FnOnce() -> T) -> T {
    /// Ample for one level of unoptimised and sanitised frames, and for a caller's writer below them.
    const ROOM: usize = 256 << 10;
    /// Pages that are never touched cost nothing.
    const GROWTH: usize = 8 << 20;
    stacker::maybe_grow(ROOM, GROWTH, walk)
}
