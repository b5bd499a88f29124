//! Working through a long file of records on every core, with the output and the errors of doing so in order.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::Result;
use wiretree::reflect::DynamicMessage;

use super::binary::Parser;
use super::records::{Frame, NextFrame, Reader};
use super::{Damage, Partial, Source};

/// After how many records threads are worth starting.
const LONG: u64 = 256;
/// The bytes of records that a thread is given at a time.
const BATCH: usize = 256 << 10;
/// Beyond this, the one thread that reads cannot keep the others busy.
const MOST_THREADS: usize = 6;
const BATCHES_PER_THREAD: usize = 3;
/// No further batch is read while this many bytes wait, so that huge records take no more memory than on one thread.
const MOST_READ_AHEAD: usize = 32 << 20;

/// Where a worker writes what its records give.
pub type Printed = BufWriter<Relay>;

pub struct Relay(SyncSender<Event>);

impl Write for Relay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = &bytes[..bytes.len().min(BATCH)];
        self.0.send(Event::Output(part.to_vec())).map(|()| part.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Numbers count records from the start of the batch.
enum Event {
    Output(Vec<u8>),
    Incomplete(u64, DynamicMessage),
    Damaged(u64, Damage),
    Failed(u64, anyhow::Error),
    Done(u64),
}

/// What the workers leave of the input.
enum Rest {
    Unread,
    Damaged(Damage),
    Nothing,
}

impl Source {
    /// To be called between records. Once a file has proved long, this runs the rest of it through workers, of which `hire`
    /// makes one in each thread, and writes what they print to `out`. It stops before damage, and leaves alone what
    /// cannot be read ahead or where threads cannot start, so the caller goes on iterating afterwards.
    pub fn share_out<W>(&mut self, out: &mut impl Write, hire: impl Fn() -> W + Sync) -> Result<()>
    where
        W: FnMut(DynamicMessage, &mut Printed) -> Result<()>,
    {
        if self.records != LONG {
            return Ok(());
        }
        let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
        let can_share =
            |reader: &mut Reader| self.can_read_ahead && threads > 1 && matches!(reader, Reader::Frames(..));
        let Some(Reader::Frames(mut next_frame, parser)) = self.reader.take_if(can_share) else { return Ok(()) };
        let watch_required = self.partial != Partial::Allow;

        let rest = thread::scope(|scope| {
            let mut workers = Vec::new();
            for _ in 0..threads {
                let ((batch_sender, batches), (events, event_receiver)) = (mpsc::channel(), mpsc::sync_channel(8));
                let (hire, parser) = (&hire, &parser);
                let work = move || work(&batches, &events, parser, watch_required, hire());
                if thread::Builder::new().stack_size(crate::STACK_SIZE).spawn_scoped(scope, work).is_err() {
                    return Ok(Rest::Unread);
                }
                workers.push((batch_sender, event_receiver));
            }

            let (mut turns, mut awaited) = (workers.iter().cycle(), VecDeque::new());
            let (mut end, mut read_ahead) = (None, 0);
            loop {
                while end.is_none()
                    && awaited.len() < threads * BATCHES_PER_THREAD
                    && read_ahead < MOST_READ_AHEAD
                    && let Some((batches, events)) = turns.next()
                {
                    let batch;
                    (batch, end) = read_batch(&mut next_frame);
                    let bytes: usize = batch.iter().map(|frame| frame.payload.len()).sum();
                    read_ahead += bytes;
                    // A worker that has gone has said why in its events.
                    _ = batches.send(batch);
                    awaited.push_back((events, bytes));
                }
                let Some((events, bytes)) = awaited.pop_front() else {
                    return anyhow::Ok(end.unwrap_or(Rest::Nothing));
                };
                if let Some(damage) = self.relay_batch(events, out)? {
                    return Ok(Rest::Damaged(damage));
                }
                read_ahead -= bytes;
            }
        })?;
        self.reader = match rest {
            Rest::Unread => Some(Reader::Frames(next_frame, parser)),
            Rest::Damaged(damage) => Some(Reader::failing(damage)),
            Rest::Nothing => None,
        };
        Ok(())
    }

    fn relay_batch(&mut self, events: &Receiver<Event>, out: &mut impl Write) -> Result<Option<Damage>> {
        let first = self.records;
        loop {
            match events.recv()? {
                Event::Output(bytes) => out.write_all(&bytes)?,
                Event::Incomplete(_, _) if self.partial == Partial::Allow => {}
                Event::Incomplete(index, message) => {
                    self.records = first + index;
                    if let Err(broken) = self.incomplete(message) {
                        return Ok(Some(broken.damage));
                    }
                }
                Event::Damaged(index, damage) => {
                    self.records = first + index;
                    return Ok(Some(damage));
                }
                Event::Failed(index, error) => {
                    self.records = first + index + 1;
                    return Err(error.context(self.last_place()));
                }
                Event::Done(count) => {
                    self.records = first + count;
                    return Ok(None);
                }
            }
        }
    }
}

/// Some frames and, if they are the last, what follows them.
fn read_batch(next_frame: &mut NextFrame) -> (Vec<Frame>, Option<Rest>) {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH {
        match next_frame() {
            Ok(Some(frame)) => {
                bytes += frame.payload.len() + size_of::<Frame>();
                batch.push(frame);
            }
            end => return (batch, Some(end.map_or_else(Rest::Damaged, |_| Rest::Nothing))),
        }
    }
    (batch, None)
}

/// Ends when the batches do, or when nobody listens any more.
fn work(
    batches: &Receiver<Vec<Frame>>,
    events: &SyncSender<Event>,
    parser: &Parser,
    mut watch_required: bool,
    mut worker: impl FnMut(DynamicMessage, &mut Printed) -> Result<()>,
) -> Option<()> {
    let mut printed = BufWriter::with_capacity(BATCH, Relay(events.clone()));
    let send = |printed: &mut Printed, event| printed.flush().ok().and_then(|()| events.send(event).ok());
    for batch in batches {
        let count = batch.len() as u64;
        for (index, frame) in (0..).zip(batch) {
            let message = match parser.parse(frame) {
                Ok(message) => message,
                Err(damage) => return send(&mut printed, Event::Damaged(index, damage)),
            };
            if watch_required && !message.is_initialized() {
                watch_required = false;
                send(&mut printed, Event::Incomplete(index, message.clone()))?;
            }
            if let Err(error) = worker(message, &mut printed) {
                return send(&mut printed, Event::Failed(index, error));
            }
        }
        send(&mut printed, Event::Done(count))?;
    }
    Some(())
}
