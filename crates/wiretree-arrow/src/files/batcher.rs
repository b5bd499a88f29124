//! The records of a reader as batches, for a caller who does the reading.
//!
//! Such a caller reads a record, deals with it, and then offers the reader to the threads. Those take only records that
//! need no word, and hand any other back. So warnings and errors have one path, whatever the number of threads.

use std::convert::Infallible;

use arrow_array::RecordBatch;
use wiretree::reflect::DynamicMessage;
use wiretree_records::{Batch, Outbox, Reader, Threads};

use crate::{BatchBuilder, Error, Features, Mapping};

/// Gathers messages into batches, in order.
pub struct Batcher {
    mapping: Mapping,
    builder: BatchBuilder,
}

impl Batcher {
    /// For batches of this mapping.
    pub fn new(mapping: &Mapping) -> Self {
        Self { mapping: mapping.clone(), builder: mapping.builder() }
    }

    /// Adds a message, and gives the batch that it has filled, if any.
    ///
    /// # Errors
    /// If the message does not fit the mapping. The caller knows its number, and should put that in for the row.
    pub fn push(&mut self, message: &DynamicMessage) -> Result<Option<RecordBatch>, Error> {
        self.builder.push(message)?;
        Ok(self.builder.is_full().then(|| self.builder.finish()))
    }

    /// The messages that are in no batch yet.
    pub fn flush(&mut self) -> Option<RecordBatch> {
        (!self.builder.is_empty()).then(|| self.builder.finish())
    }

    /// If the input has proved long, lets threads make batches of its next records, for as long as those are `is_plain`.
    /// Call it between reads, and go on reading afterwards.
    ///
    /// # Errors
    /// The first that `take` gives.
    pub fn share<E: Send>(
        &mut self,
        reader: &mut Reader<'_>,
        threads: Threads,
        is_plain: impl Fn(&DynamicMessage) -> bool + Sync,
        mut take: impl FnMut(RecordBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        if threads.most < 2 || !reader.is_worth_sharing() {
            return Ok(());
        }
        self.flush().map_or(Ok(()), &mut take)?;
        let (mapping, is_plain) = (&self.mapping, &is_plain);
        let hire = || {
            let mut batcher = Self::new(mapping);
            move |records: &mut Batch<'_>, outbox: &Outbox<RecordBatch, E>| {
                while let Some(record) = records.next() {
                    match is_plain(&record.message).then(|| batcher.push(&record.message)) {
                        Some(Ok(None)) => {}
                        Some(Ok(Some(batch))) => _ = outbox.send(batch),
                        None | Some(Err(_)) => records.hand_back(),
                    }
                }
                _ = batcher.flush().map(|batch| outbox.send(batch));
                Ok(())
            }
        };
        reader.share(threads, hire, take)
    }
}

/// As [`Batcher::share`], for the scan that finds the features of examples.
pub fn share_scan(
    features: &mut Features,
    reader: &mut Reader<'_>,
    threads: Threads,
    is_plain: impl Fn(&DynamicMessage) -> bool + Sync,
) {
    let worker = |records: &mut Batch<'_>, outbox: &Outbox<Features, Infallible>| {
        let mut found = Features::default();
        while let Some(record) = records.next() {
            if !is_plain(&record.message) || found.add(&record.message).is_err() {
                records.hand_back();
            }
        }
        _ = outbox.send(found);
        Ok(())
    };
    let take = |found| {
        features.merge(&found);
        Ok(())
    };
    let Ok(()) = reader.share(threads, || worker, take);
}
