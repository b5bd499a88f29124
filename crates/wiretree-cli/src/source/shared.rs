//! Printing what the records of a long file give, on every core and in order.

use std::io::{self, Write};
use std::mem;

use anyhow::{Context, Result};
use wiretree::reflect::DynamicMessage;
use wiretree_records::{Batch, Outbox, Record, Threads};

use super::{Partial, Source, hex_ids, is_sequence_example};

/// So much of a worker's output is passed on at a time.
const PIECE: usize = 256 << 10;

/// Where a worker writes what its records give.
pub struct Printed<'a> {
    buffer: Vec<u8>,
    outbox: &'a Outbox<Vec<u8>, anyhow::Error>,
}

impl Write for Printed<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() >= PIECE {
            self.flush()?;
        }
        let part = &bytes[..bytes.len().min(PIECE)];
        self.buffer.extend_from_slice(part);
        Ok(part.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let is_wanted = self.buffer.is_empty() || self.outbox.send(mem::take(&mut self.buffer));
        if is_wanted { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }
}

impl Source {
    pub fn is_worth_sharing(&self) -> bool {
        self.reader.is_worth_sharing()
    }

    /// Tells the records of which there is nothing to say, so that any thread may deal with them.
    pub(super) fn plainness(&self) -> impl Fn(&DynamicMessage) -> bool + Copy + Sync + use<> {
        let (allows_partial, expects_examples) = (self.partial == Partial::Allow, self.expects_examples);
        let may_have_hex_ids = self.may_have_hex_ids;
        move |message| {
            (allows_partial || message.is_initialized())
                && !(expects_examples && is_sequence_example(message))
                && !(may_have_hex_ids && hex_ids::are_misread(message))
        }
    }

    /// To be called between records. Once a file has proved long, this runs its records through workers, of which `hire`
    /// makes one in each thread, and writes what they print to `out`. It stops before any record that there is something
    /// to say about, so the caller goes on iterating afterwards.
    pub fn share_out<W>(&mut self, out: &mut impl Write, hire: impl Fn() -> W + Sync) -> Result<()>
    where
        W: FnMut(Record, &mut Printed<'_>) -> Result<()>,
    {
        let is_plain = self.plainness();
        let hire = || {
            let mut worker = hire();
            move |batch: &mut Batch<'_>, outbox: &Outbox<Vec<u8>, anyhow::Error>| {
                let (mut printed, mut outcome) = (Printed { buffer: Vec::new(), outbox }, Ok(()));
                while outcome.is_ok()
                    && let Some(record) = batch.next()
                {
                    if !is_plain(&record.message) {
                        batch.hand_back();
                    } else {
                        outcome = worker(record, &mut printed);
                    }
                }
                printed.flush()?;
                outcome
            }
        };
        let mut has_output_failed = false;
        let take = |bytes: Vec<u8>| Ok(out.write_all(&bytes).inspect_err(|_| has_output_failed = true)?);
        let shared = self.reader.share(Threads { stack_size: crate::STACK_SIZE, ..Threads::default() }, hire, take);
        if has_output_failed { shared } else { shared.with_context(|| self.last_place()) }
    }
}
