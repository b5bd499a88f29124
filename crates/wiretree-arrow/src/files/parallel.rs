//! Spreading independent pieces of work over the cores.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::{iter, mem, panic, thread};

use arrow_array::RecordBatch;

use super::ahead::STACK_SIZE;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// What `work` makes of each item, in order. Each thread takes the next item when it is free.
pub fn map<T, R: Send, E: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let helpers = items.len().min(*CORES).saturating_sub(1);
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || Vec::from_iter(iter::from_fn(next).map(|(index, item)| (index, work(item))));
    let mut results = thread::scope(|scope| {
        // The share of a thread that cannot start goes to the others.
        let start = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, drain).ok();
        let helpers = Vec::from_iter((0..helpers).filter_map(start));
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Batches that wait until there are enough to be worth the threads.
pub struct Backlog {
    batches: Vec<RecordBatch>,
    size: usize,
    limit: usize,
}

impl Backlog {
    pub fn new(limit: usize) -> Self {
        Self { batches: Vec::new(), size: 0, limit }
    }

    /// Gives all batches once they take the limit's bytes.
    pub fn push(&mut self, batch: &RecordBatch) -> Option<Vec<RecordBatch>> {
        self.size += batch.get_array_memory_size();
        self.batches.push(batch.clone());
        (self.size >= self.limit).then(|| self.take())
    }

    pub fn take(&mut self) -> Vec<RecordBatch> {
        self.size = 0;
        mem::take(&mut self.batches)
    }
}
