//! Working through a long file on every core, with the results and the errors of doing so in order.
//!
//! Threads deal only with records that are in order. At any other, the work that lies ahead is dropped, and the records
//! go back to the reader, so that damage and notices have one path.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use super::cutter::Piece;
use super::parser::Parser;
use super::{Reader, Record, State};

/// After how many records threads are worth starting.
pub const LONG: u64 = 256;
/// The bytes of records that a thread is given at a time.
const BATCH: usize = 256 << 10;
const BATCHES_PER_THREAD: usize = 3;
/// No further batch is read while this many bytes wait, so that huge records take no more memory than on one thread.
const MOST_READ_AHEAD: usize = 32 << 20;

type Pieces = Arc<Vec<(u64, Piece)>>;

/// The threads of [`Reader::share`].
#[derive(Clone, Copy, Debug)]
pub struct Threads {
    /// How many to start at most, if there are as many cores. Beyond six, the one that reads cannot keep them busy.
    pub most: usize,
    /// The size of each one's stack.
    pub stack_size: usize,
}

impl Default for Threads {
    fn default() -> Self {
        Self { most: 6, stack_size: 8 << 20 }
    }
}

/// Records that follow one another, each parsed when it is asked for. It ends early at one that is not in order.
pub struct Batch<'a> {
    pieces: &'a [(u64, Piece)],
    taken: usize,
    parser: &'a Parser,
    allows_partial: bool,
}

impl Batch<'_> {
    /// Ends the batch before the record that it has just given, which [`Reader::read`] will give again.
    pub fn hand_back(&mut self) {
        self.taken = self.taken.saturating_sub(1);
        self.pieces = &self.pieces[..self.taken];
    }
}

impl Iterator for Batch<'_> {
    type Item = Record;

    #[inline]
    fn next(&mut self) -> Option<Record> {
        let (number, piece) = self.pieces.get(self.taken)?;
        let record = self.parser.record(*number, piece).ok();
        record.filter(|record| self.allows_partial || record.message.is_initialized()).inspect(|_| self.taken += 1)
    }
}

/// Where a worker puts its results. It holds only a few, so a worker that is ahead waits.
pub struct Outbox<T, E>(SyncSender<Event<T, E>>);

impl<T, E> Outbox<T, E> {
    /// False if no further result is wanted.
    #[must_use]
    pub fn send(&self, result: T) -> bool {
        self.0.send(Event::Result(result)).is_ok()
    }
}

enum Event<T, E> {
    Result(T),
    /// How many records of the batch were taken, and how the work on them ended.
    Done(usize, Result<(), E>),
}

impl Reader<'_> {
    /// Whether [`Reader::share`] would start threads now: the input is a file that has proved long, and is not salvaged.
    #[inline]
    pub fn is_worth_sharing(&self) -> bool {
        self.records >= self.shares_from
            && self.size.is_some()
            && self.salvage.is_none()
            && self.pending.is_empty()
            && matches!(self.state, State::Stream(_))
    }

    /// Runs further records through workers, of which `hire` makes one in each thread, and gives their results to `take`,
    /// in order.
    ///
    /// Call it between reads, and go on reading afterwards. It stops before a record that is damaged or handed back, and
    /// does nothing if it is not worth it or threads cannot start.
    ///
    /// # Errors
    ///
    /// The first of a worker or of `take`. [`Reader::last_number`] is then the worker's last record.
    pub fn share<T: Send, E: Send, W>(
        &mut self,
        threads: Threads,
        hire: impl Fn() -> W + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E>
    where
        W: FnMut(&mut Batch<'_>, &Outbox<T, E>) -> Result<(), E>,
    {
        if !self.is_worth_sharing() {
            return Ok(());
        }
        self.shares_from = u64::MAX;
        let count = thread::available_parallelism().map_or(1, |cores| cores.get().min(threads.most));
        if count < 2 {
            return Ok(());
        }
        let (parser, allows_partial) = (self.parser.clone(), self.head.options.allow_partial);
        thread::scope(|scope| {
            let mut workers = Vec::new();
            for _ in 0..count {
                let ((batch_sender, batches), (events, event_receiver)) = (mpsc::channel(), mpsc::sync_channel(8));
                let (hire, parser) = (&hire, &parser);
                let work = move || work(&batches, &Outbox(events), parser, allows_partial, hire());
                if thread::Builder::new().stack_size(threads.stack_size).spawn_scoped(scope, work).is_err() {
                    return Ok(());
                }
                workers.push((batch_sender, event_receiver));
            }

            let (mut turns, mut awaited, mut read_ahead) = (workers.iter().cycle(), VecDeque::new(), 0);
            loop {
                while awaited.len() < count * BATCHES_PER_THREAD
                    && read_ahead < MOST_READ_AHEAD
                    && let Some((pieces, size)) = self.cut_batch()
                    && let Some((batches, events)) = turns.next()
                {
                    read_ahead += size;
                    // A worker that has gone has said why in its events.
                    _ = batches.send(Arc::clone(&pieces));
                    awaited.push_back((pieces, size, events));
                }
                let Some((pieces, size, events)) = awaited.pop_front() else { return Ok(()) };
                read_ahead -= size;
                let (taken, outcome) = relay(events, &mut take)?;
                if let Some((number, _)) = pieces[..taken].last() {
                    self.count(*number, taken as u64);
                }
                outcome?;
                if taken < pieces.len() {
                    let later = awaited.into_iter().map(|(pieces, ..)| (pieces, 0));
                    self.take_back(std::iter::once((pieces, taken)).chain(later));
                    return Ok(());
                }
            }
        })
    }

    /// Some records, and their size. An error is left for after all of them.
    fn cut_batch(&mut self) -> Option<(Pieces, usize)> {
        let (mut pieces, mut size) = (Vec::with_capacity(512), 0);
        while size < BATCH {
            match self.cut_piece() {
                Ok(Some(next)) => {
                    size += next.1.size() + size_of_val(&next);
                    pieces.push(next);
                }
                Ok(None) => break,
                Err(error) => self.pending.push_back(Err(error)),
            }
        }
        (!pieces.is_empty()).then(|| (Arc::new(pieces), size))
    }

    /// Puts the records of each batch from its index on before any error that is pending.
    fn take_back(&mut self, batches: impl DoubleEndedIterator<Item = (Pieces, usize)>) {
        for (pieces, start) in batches.rev() {
            pieces[start..].iter().rev().for_each(|piece| self.pending.push_front(Ok(piece.clone())));
        }
        // Doubling keeps the dropped work a small part of the whole, however many records are out of order.
        self.shares_from = self.records * 2;
    }
}

/// Passes on the results of one batch.
fn relay<T, E>(
    events: &Receiver<Event<T, E>>,
    take: &mut impl FnMut(T) -> Result<(), E>,
) -> Result<(usize, Result<(), E>), E> {
    loop {
        match events.recv() {
            Ok(Event::Result(result)) => take(result)?,
            Ok(Event::Done(taken, outcome)) => return Ok((taken, outcome)),
            // The worker has panicked, which the scope passes on.
            Err(_) => return Ok((0, Ok(()))),
        }
    }
}

/// Ends when the batches do, or when nobody listens any more.
fn work<T, E>(
    batches: &Receiver<Pieces>,
    outbox: &Outbox<T, E>,
    parser: &Parser,
    allows_partial: bool,
    mut worker: impl FnMut(&mut Batch<'_>, &Outbox<T, E>) -> Result<(), E>,
) {
    for pieces in batches {
        let mut batch = Batch { pieces: &pieces, taken: 0, parser, allows_partial };
        let outcome = worker(&mut batch, outbox);
        if outbox.0.send(Event::Done(batch.taken, outcome)).is_err() {
            return;
        }
    }
}
