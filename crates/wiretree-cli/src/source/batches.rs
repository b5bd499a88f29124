//! The records of an input on their way into a table, on every core and in order.

use anyhow::{Context, Result};
use wiretree::reflect::DynamicMessage;
use wiretree_arrow::Features;
use wiretree_arrow::arrow_array::RecordBatch;
use wiretree_arrow::files::{Batcher, share_scan};
use wiretree_records::Threads;

use super::{Source, mapping_damage};

fn threads() -> Threads {
    Threads { stack_size: crate::STACK_SIZE, ..Threads::default() }
}

impl Source {
    /// Reads to the end, and notes the features of all examples.
    pub fn scan(&mut self, features: &mut Features) -> Result<()> {
        while let Some(example) = self.next().transpose()? {
            self.blame(features.add(&example))?;
            let is_plain = self.plainness();
            share_scan(features, &mut self.reader, threads(), is_plain);
        }
        Ok(())
    }

    /// Adds the message that was read last, and gives the batch that it has filled, if any.
    pub fn add_to(&self, batcher: &mut Batcher, message: &DynamicMessage) -> Result<Option<RecordBatch>> {
        self.blame(batcher.push(message))
    }

    /// As [`Source::share_out`], for batches.
    pub fn share_batches(&mut self, batcher: &mut Batcher, take: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        let is_plain = self.plainness();
        batcher.share(&mut self.reader, threads(), is_plain, take)
    }

    fn blame<T>(&self, result: Result<T, wiretree_arrow::Error>) -> Result<T> {
        let record = self.layout().is_stream().then(|| self.last_number());
        result.map_err(|error| mapping_damage(error).in_record(record)).with_context(|| self.name.clone())
    }
}
