//! An iterator whose items are made by another thread while the last ones are being used.

use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::{io, panic};

/// So many items may wait to be taken.
const LEAD: usize = 2;
pub(super) const STACK_SIZE: usize = 8 << 20;

/// The items of a thread of their own. Once this is dropped, the thread ends with its next item.
pub struct Ahead<T> {
    items: Receiver<T>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Ahead<T> {
    /// Runs `items` in a new thread.
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn of(mut items: impl Iterator<Item = T> + Send + 'static) -> io::Result<Self> {
        Self::produced_by(move |send| _ = items.all(send))
    }

    /// `produce` sends each item, and stops when that gives false.
    pub(super) fn produced_by(produce: impl FnOnce(&dyn Fn(T) -> bool) + Send + 'static) -> io::Result<Self> {
        let (sender, items) = mpsc::sync_channel(LEAD);
        let work = move || produce(&|item| sender.send(item).is_ok());
        Ok(Self { items, thread: Some(thread::Builder::new().stack_size(STACK_SIZE).spawn(work)?) })
    }
}

impl<T> Iterator for Ahead<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = self.items.recv().ok();
        // A thread that has panicked must not pass for one that has come to the end.
        if let Some(Err(panic)) = self.thread.take_if(|_| item.is_none()).map(JoinHandle::join) {
            panic::resume_unwind(panic);
        }
        item
    }
}
