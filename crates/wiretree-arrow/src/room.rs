//! Sizing buffers in advance. Growing them by doubling would copy them, and touch twice the memory.

use std::mem;

/// So many rows tell how large the others will be.
pub(crate) const SAMPLE_ROWS: usize = 128;

/// How many times the `bytes` of the first `done` rows the others may take. Room that stays unused costs only addresses,
/// but the first rows may be far from typical, so there is a limit.
pub(crate) fn growth(done: usize, rows: usize, bytes: usize) -> f32 {
    const MOST_BYTES: f32 = (64 << 20) as f32;
    (1.1 * rows.saturating_sub(done) as f32 / done as f32).min(MOST_BYTES / bytes as f32)
}

/// Makes room for `factor` times as many items more. That is only a guess, so it can fail without harm.
pub(crate) fn expect_growth<T>(items: &mut Vec<T>, factor: f32) {
    _ = items.try_reserve_exact((items.len() as f32 * factor) as usize);
}

/// Takes the items, with little spare room.
pub(crate) fn take_fitted<T>(items: &mut Vec<T>) -> Vec<T> {
    if items.capacity() - items.len() > items.len() / 4 + 64 {
        items.shrink_to_fit();
    }
    mem::take(items)
}
