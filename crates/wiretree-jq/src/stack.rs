//! Keeping recursion from overflowing the stack. A filter can nest values, and calls, without limit.

/// More than the frames between two checks need, in a debug build too.
const RED_ZONE: usize = 256 << 10;
const SEGMENT: usize = 4 << 20;

/// Runs one level of a walk over a value, on a new piece of stack if this one is nearly used up.
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}

/// Whether a filter must stop recursing. It gets no more stack, since it may never end.
pub fn is_used_up() -> bool {
    stacker::remaining_stack().is_some_and(|remaining| remaining < 2 * RED_ZONE)
}
