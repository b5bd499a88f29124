//! Best times. `upb/worker.cc` has the same limits.

use std::time::{Duration, Instant};

/// Short enough that the cells of a round meet the same machine.
const MIN_TIME: Duration = Duration::from_millis(20);
/// The first pass also faults in the heap.
const MIN_PASSES: u32 = 2;

/// About this much of a workload is timed at once. A slow library's whole pass would seldom run undisturbed.
pub const SLICE_BYTES: usize = 128 << 10;

/// Goes through the slices a few times, and returns the best time of each.
pub fn fastest_of_each<S>(slices: &mut [S], mut work: impl FnMut(&mut S)) -> Vec<Duration> {
    let mut best = vec![Duration::MAX; slices.len()];
    let (start, mut passes) = (Instant::now(), 0);
    while passes < MIN_PASSES || start.elapsed() < MIN_TIME {
        for (slice, best) in slices.iter_mut().zip(&mut best) {
            let before = Instant::now();
            work(slice);
            *best = before.elapsed().min(*best);
        }
        passes += 1;
    }
    best
}

/// The time of the fastest of a few passes.
pub fn fastest(mut pass: impl FnMut()) -> Duration {
    fastest_of_each(&mut [()], |()| pass())[0]
}
