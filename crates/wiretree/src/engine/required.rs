//! Checking required fields.

use std::fmt::Write;

use crate::{
    engine::{Body, Handle, Label, TableField, View},
    error::MissingFields,
    stack::Depth,
};

impl Handle {
    #[inline]
    pub(crate) fn is_initialized(&self) -> bool {
        is_complete(self, Depth::ROOT)
    }

    /// The required fields that are missing, until their paths fill `room` bytes, and where in its input the first
    /// one's message starts.
    #[inline]
    pub(crate) fn missing_fields(&self, room: usize) -> Option<(MissingFields, usize)> {
        (!self.is_initialized()).then(|| Search::run(self, room))
    }

    /// A second handle to this message, if no required field is missing.
    #[inline]
    pub(crate) fn try_build(&self) -> Result<Self, MissingFields> {
        self.missing_fields(usize::MAX).map_or_else(|| Ok(self.clone()), |(missing, _)| Err(missing))
    }
}

#[inline(always)]
fn is_known_complete(message: &Handle) -> bool {
    match message.body() {
        Body::Parsed(record) if record.is_complete() => true,
        Body::Draft(draft) if draft.is_complete() || draft.is_complete_tape(message.table()) => true,
        _ => !message.table().reaches_required(),
    }
}

#[inline]
fn is_complete(message: &Handle, depth: Depth) -> bool {
    is_known_complete(message) || depth.descend(|depth| check(message, depth))
}

fn check(message: &Handle, depth: Depth) -> bool {
    let table = message.table();
    let Body::Draft(draft) = message.body() else {
        return count_required(message.stored_fields(), depth) == Some(table.required_count());
    };
    let counts = draft.required_on_tape(table).zip(count_required(draft.entries(table), depth));
    let is_complete = counts.is_some_and(|(taped, entries)| taped + entries == table.required_count());
    if is_complete {
        draft.mark_complete();
    }
    is_complete
}

/// How many of the fields are required ones, or `None` if a message in them is incomplete.
#[inline(always)]
fn count_required<'a>(mut fields: impl Iterator<Item = (&'a TableField, View<'a>)>, depth: Depth) -> Option<usize> {
    fields.try_fold(0, |count, (field, view)| {
        let is_complete = match view {
            View::Message(child) => is_complete(child, depth),
            View::Messages(children) => children.iter().all(|child| is_complete(child, depth)),
            View::Map(entries) => {
                entries.iter().filter_map(|entry| entry.1.message()).all(|child| is_complete(child, depth))
            }
            _ => true,
        };
        is_complete.then(|| count + usize::from(field.label == Label::Required))
    })
}

/// The slow walk that names what is missing.
struct Search {
    missing: MissingFields,
    room: usize,
    path: String,
    offset: Option<usize>,
}

impl Search {
    #[cold]
    fn run(message: &Handle, room: usize) -> (MissingFields, usize) {
        let missing = MissingFields { paths: Vec::new(), abridged: false };
        let mut search = Self { missing, room, path: String::new(), offset: None };
        search.message(message, 0, Depth::ROOT);
        (search.missing, search.offset.unwrap_or(0))
    }

    fn message(&mut self, message: &Handle, outer_offset: usize, depth: Depth) {
        if self.missing.abridged || is_known_complete(message) {
            return;
        }
        let offset = match message.body() {
            Body::Parsed(record) => {
                record.original().and_then(|bytes| record.locate(bytes)).map_or(outer_offset, |range| range.start)
            }
            _ => outer_offset,
        };
        let is_missing = |field: &&TableField| field.label == Label::Required && message.view(field.key()).is_none();
        for field in message.table().fields().iter().filter(is_missing) {
            self.offset.get_or_insert(offset);
            if self.room == 0 {
                self.missing.abridged = true;
                return;
            }
            let path = [&self.path, &*field.name].concat();
            self.room = self.room.saturating_sub(path.len());
            self.missing.paths.push(path);
        }
        for (field, view) in message.fields() {
            let mut visit = |child: View<'_>, step: std::fmt::Arguments<'_>| {
                let Some(child) = child.message() else { return };
                let len = self.path.len();
                _ = write!(self.path, "{}{step}.", field.name);
                depth.descend(|depth| self.message(child, offset, depth));
                self.path.truncate(len);
            };
            match view {
                View::Messages(_) => {
                    view.elements().enumerate().for_each(|(at, child)| visit(child, format_args!("[{at}]")))
                }
                View::Map(entries) => {
                    entries.iter().enumerate().for_each(|(at, entry)| visit(entry.1, format_args!("[{at}].value")))
                }
                _ => visit(view, format_args!("")),
            }
        }
    }
}
