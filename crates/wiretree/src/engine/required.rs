//! Checking required fields.

use crate::{
    engine::{
        Body, Entries, Handle, Label, Shape, TableField, View,
        draft::{Draft, note},
        present,
        record::StoredFields,
    },
    error::MissingFields,
    path::{FieldPath, PathStep},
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
        self.missing_fields(usize::MAX).map_or_else(|| Ok(self.build()), |(missing, _)| Err(missing))
    }
}

#[inline(always)]
fn is_known_complete(message: &Handle) -> bool {
    match message.body() {
        Body::Parsed(record) if record.document().is_complete() => true,
        Body::Draft(draft) if draft.has_note(note::COMPLETE) => true,
        _ => !message.table().reaches_required(),
    }
}

/// For most drafts this is one test of their presence bits.
#[inline(always)]
fn is_complete(message: &Handle, depth: Depth) -> bool {
    let (table, present) = (message.table(), message.present_bits());
    match message.draft() {
        Some(draft) if present & present::ELSEWHERE == 0 => {
            table.required_bits() & !(present & present::FIELDS) == 0
                && (present & table.bits().checked == 0 || draft.has_note(note::COMPLETE) || check_slots(draft, depth))
        }
        _ => is_known_complete(message) || check_any(message, depth),
    }
}

/// Whether the messages in a draft's slots are complete.
#[inline(never)]
fn check_slots(draft: Draft<'_>, depth: Depth) -> bool {
    let Some(depth) = depth.shallow().filter(|_| draft.document().is_none_or(|document| document.is_complete())) else {
        return check_all(draft.stored_fields(), Some(draft), depth);
    };
    // What the draft has left as it was in a complete document needs no look.
    for stored in draft.owned_slots().only(draft.table().bits().checked) {
        let is_complete = match stored.field().shape {
            Shape::Message => stored.view_as(Shape::Message).message().is_none_or(|child| is_complete(child, depth)),
            Shape::Messages => {
                stored.owned_list().is_none_or(|list| list.all_complete(|child| is_complete(child, depth)))
            }
            _ => holds_complete(&stored.view(), depth),
        };
        if !is_complete {
            return false;
        }
    }
    draft.add_note(note::COMPLETE);
    true
}

#[inline(never)]
fn check_any(message: &Handle, depth: Depth) -> bool {
    let required = message.stored_fields().filter(|stored| stored.field().label == Label::Required);
    required.count() == message.table().required_count() && check_all(message.stored_fields(), message.draft(), depth)
}

/// Whether the messages in all the fields are complete, which is then noted on their draft.
#[inline(never)]
fn check_all(mut fields: StoredFields<'_>, draft: Option<Draft<'_>>, depth: Depth) -> bool {
    let is_complete = depth.descend(|depth| {
        fields.all(|stored| match stored.owned_list() {
            _ if !stored.field().child().is_some_and(|child| child.reaches_required()) => true,
            Some(list) => list.all_complete(|child| is_complete(child, depth)),
            None => holds_complete(&stored.view(), depth),
        })
    });
    draft.filter(|_| is_complete).inspect(|draft| draft.add_note(note::COMPLETE));
    is_complete
}

/// Whether every message in a value is complete.
#[inline(never)]
fn holds_complete(view: &View<'_>, depth: Depth) -> bool {
    let is_fine = |view: View<'_>| view.message().is_none_or(|child| is_complete(child, depth));
    match *view {
        View::Map(Entries::Draft(map)) if map.base().is_none_or(|base| base.document().is_complete()) => {
            map.all_complete(is_fine)
        }
        View::Map(entries) => entries.iter().all(|entry| is_fine(entry.1)),
        view => is_fine(view) && view.elements().all(is_fine),
    }
}

/// The slow walk that names what is missing.
struct Search {
    missing: MissingFields,
    room: usize,
    offset: Option<usize>,
}

impl Search {
    #[cold]
    fn run(message: &Handle, room: usize) -> (MissingFields, usize) {
        let mut search = Self { missing: MissingFields::NONE, room, offset: None };
        search.message(message, &FieldPath::ROOT, 0, Depth::ROOT);
        (search.missing, search.offset.unwrap_or(0))
    }

    fn message(&mut self, message: &Handle, path: &FieldPath, outer_offset: usize, depth: Depth) {
        if self.missing.abridged || is_known_complete(message) {
            return;
        }
        let offset = match message.body() {
            Body::Parsed(record) => record
                .original()
                .and_then(|bytes| record.document().locate(bytes))
                .map_or(outer_offset, |range| range.start),
            _ => outer_offset,
        };
        let is_missing = |field: &&TableField| field.label == Label::Required && message.view(field.key()).is_none();
        for field in message.table().fields().iter().filter(is_missing) {
            self.offset.get_or_insert(offset);
            if self.room == 0 {
                self.missing.abridged = true;
                return;
            }
            self.room = self.room.saturating_sub(self.missing.add(path.join(PathStep::named(&field.name))));
        }
        for (field, view) in message.fields().filter(|(field, _)| field.child().is_some()) {
            let path = path.join(PathStep::named(&field.name));
            let mut visit = |child: View<'_>, step: Option<PathStep>| {
                let Some(child) = child.message() else { return };
                let path = step.map_or_else(|| path.clone(), |step| path.join(step));
                depth.descend(|depth| self.message(child, &path, offset, depth));
            };
            match (view, field.map_fields()) {
                (View::Messages(_), _) => {
                    view.elements().enumerate().for_each(|(at, child)| visit(child, Some(PathStep::Index(at))));
                }
                (View::Map(entries), Some([key_field, _])) => entries.iter().for_each(|(key, value)| {
                    visit(value, Some(PathStep::for_error(Some(key_field.kind.map_key(key)))));
                }),
                _ => visit(view, None),
            }
        }
    }
}
