//! Dealing the rows of batches out to the files of a table, in turn.

use anyhow::Result;
use arrow_select::interleave::interleave_record_batch;
use wiretree_arrow::arrow_array::RecordBatch;
use wiretree_arrow::arrow_schema::SchemaRef;
use wiretree_arrow::files::{TableFormat, TableWriter};
use wiretree_records::{Compression, Compressor};

use crate::output::Output;

type Writer = TableWriter<Compressor<Output>>;

/// Rows wait until there are this many bytes for each shard, or a quarter of a writer's memory for all.
const HAND: usize = 256 << 10;
const LEAST_MEMORY: usize = 1 << 20;

pub struct Shards {
    writers: Vec<Writer>,
    waiting: Vec<RecordBatch>,
    waiting_size: usize,
    /// The shard of the first row that waits.
    turn: usize,
}

impl Shards {
    pub fn new(
        outputs: Vec<Output>,
        format: TableFormat,
        compression: Compression,
        schema: &SchemaRef,
    ) -> Result<Self> {
        let memory = (2 * Writer::MEMORY / outputs.len()).clamp(LEAST_MEMORY, Writer::MEMORY);
        let writer = |out| Writer::with_memory(Compressor::new(out, compression), format, schema, memory);
        let writers = outputs.into_iter().map(writer).collect::<Result<_, _>>()?;
        Ok(Self { writers, waiting: Vec::new(), waiting_size: 0, turn: 0 })
    }

    pub fn write(&mut self, batch: RecordBatch) -> Result<()> {
        if let [only] = &mut self.writers[..] {
            return Ok(only.write(&batch)?);
        }
        self.waiting_size += batch.get_array_memory_size();
        self.waiting.push(batch);
        if self.waiting_size >= (HAND * self.writers.len()).min(Writer::MEMORY / 4) { self.deal() } else { Ok(()) }
    }

    fn deal(&mut self) -> Result<()> {
        let (batches, mut hands) = (Vec::from_iter(&self.waiting), vec![Vec::new(); self.writers.len()]);
        for (index, batch) in batches.iter().enumerate() {
            for row in 0..batch.num_rows() {
                hands[self.turn].push((index, row));
                self.turn = (self.turn + 1) % hands.len();
            }
        }
        for (writer, hand) in self.writers.iter_mut().zip(hands).filter(|(_, hand)| !hand.is_empty()) {
            writer.write(&interleave_record_batch(&batches, &hand)?)?;
        }
        (self.waiting, self.waiting_size) = (Vec::new(), 0);
        Ok(())
    }

    /// Ends the tables. The outputs are then still to be put in place.
    pub fn close(mut self) -> Result<Vec<Output>> {
        self.deal()?;
        self.writers.into_iter().map(|writer| Ok(writer.finish()?.finish()?)).collect()
    }
}
