//! Adding up wire bytes by field path, in bounded memory.
//!
//! This walks the bytes and not the parsed message, so that tags, lengths, unknown fields and values that a later one
//! overrides are all counted where they stand.
//!
//! A recursive type has no end of paths. They are kept by their number of steps, and when they outgrow their room, the
//! longest are given up for good. A path's total includes all below it, so those that stay are exact.

use std::collections::BTreeMap;

use wiretree::reflect::{FieldDescriptor, MessageDescriptor};
use wiretree::{FieldPath, MapKey, PathStep};

use super::fields::{body, fields, find_field};

/// The keys of a map, and the unknown numbers of a message, beyond these are counted together.
const MOST_KEYS: usize = 100;
const LONGEST_KEY: usize = 1024;
const MOST_UNKNOWN_NUMBERS: usize = 1000;

/// The memory for all paths, and about what one takes, besides its text, by the time that it is printed.
const ROOM: usize = 48 << 20;
const ROOM_PER_PATH: usize = 1024;

pub struct Tally {
    /// The paths of no step (the whole message), of one, of two, and so on.
    levels: Vec<Vec<Total>>,
    most_steps: usize,
    room_used: usize,
    is_cut_short: bool,
    redacts: bool,
}

/// All occurrences of one path.
#[derive(Default)]
struct Total {
    path: FieldPath,
    bytes: u64,
    count: u64,
    holds: Holds,
    /// The positions, in the next level, of the paths that are a step longer.
    by_number: BTreeMap<u32, usize>,
    by_key: BTreeMap<Vec<u8>, usize>,
    unknown_numbers: usize,
    others: Option<usize>,
    external_data: Option<usize>,
}

#[derive(Clone, Default)]
enum Holds {
    /// Nothing that is split further.
    #[default]
    Value,
    Message(Option<MessageDescriptor>),
    /// With the type of its values, if they are messages.
    Map(Option<MessageDescriptor>),
}

#[derive(Clone, Copy)]
struct Position {
    steps: usize,
    index: usize,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(u32),
    /// `None` for a key that is not a string.
    Key(Option<&'a [u8]>),
    ExternalData,
}

pub struct Row {
    pub path: String,
    pub bytes: u64,
    /// How many times the field stands on the wire; a packed list stands once.
    pub count: u64,
}

const ROOT: Position = Position { steps: 0, index: 0 };

impl Tally {
    /// If it `redacts`, a redacted field is not split: its keys and parts would tell of its value.
    pub fn new(ty: Option<MessageDescriptor>, most_steps: usize, redacts: bool) -> Self {
        let root = Total { holds: Holds::Message(ty), ..Total::default() };
        Self { levels: vec![vec![root]], most_steps, room_used: 0, is_cut_short: false, redacts }
    }

    pub fn add(&mut self, message: &[u8]) {
        self.add_message(ROOT, message);
    }

    /// Adds `bytes` that lie in another file to the message at `path`, such as `graph.initializer[3]`.
    pub fn add_external(&mut self, path: &str, bytes: u64) {
        let mut names = path.split('.').map(|step| step.split_once('[').map_or(step, |(name, _)| name));
        let tensor = names.try_fold(ROOT, |parent, name| {
            let Holds::Message(Some(ty)) = &self.total(parent)?.holds else { return None };
            let step = Step::Field(ty.field_by_name(name)?.number());
            self.count(parent, step, bytes, 0)
        });
        tensor.and_then(|tensor| self.count(tensor, Step::ExternalData, bytes, 1));
    }

    /// The most steps that a path has, if longer ones were given up for lack of room.
    pub fn cut_at(&self) -> Option<usize> {
        self.is_cut_short.then_some(self.most_steps)
    }

    /// Every path, largest first; a field comes before its own fields.
    pub fn into_rows(mut self) -> Vec<Row> {
        let (mut rows, mut pending) = (Vec::new(), vec![ROOT]);
        while let Some(position) = pending.pop() {
            let Some(total) = self.total(position).map(std::mem::take) else { continue };
            let longer = total.by_number.into_values().chain(total.by_key.into_values());
            let longer = longer.chain(total.others).chain(total.external_data);
            pending.extend(longer.rev().map(|index| Position { steps: position.steps + 1, index }));
            rows.extend((position.steps > 0).then_some(Row {
                path: total.path.to_string(),
                bytes: total.bytes,
                count: total.count,
            }));
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.bytes));
        rows
    }

    fn add_message(&mut self, parent: Position, message: &[u8]) {
        for (number, value, bytes) in fields(message) {
            let Some(field) = self.count(parent, Step::Field(number), bytes, 1) else { return };
            match (self.total(field).map(|total| &total.holds), body(value)) {
                (Some(Holds::Message(_)), Some(message)) => self.add_message(field, message),
                (Some(Holds::Map(_)), Some(entry)) => self.add_entry(field, entry, bytes),
                _ => {}
            }
        }
    }

    fn add_entry(&mut self, map: Position, entry: &[u8], bytes: u64) {
        let part = |wanted| {
            fields(entry).filter(move |(number, ..)| *number == wanted).filter_map(|(_, value, _)| body(value))
        };
        if let Some(value) = self.count(map, Step::Key(part(1).last()), bytes, 1)
            && self.total(value).is_some_and(|total| matches!(total.holds, Holds::Message(_)))
        {
            part(2).for_each(|message| self.add_message(value, message));
        }
    }

    /// `None` once its level has been given up.
    fn total(&mut self, position: Position) -> Option<&mut Total> {
        self.levels.get_mut(position.steps)?.get_mut(position.index)
    }

    /// Adds to the path that is one `step` longer than `parent`, unless paths so long are not kept.
    fn count(&mut self, parent: Position, step: Step<'_>, bytes: u64, count: u64) -> Option<Position> {
        let steps = Some(parent.steps + 1).filter(|steps| *steps <= self.most_steps)?;
        let (vacancy, redacts) = (self.levels.get(steps).map_or(0, Vec::len), self.redacts);
        let (index, new) = self.total(parent)?.follow(step, vacancy, redacts);
        if let Some(new) = new {
            self.insert(steps, new);
        }
        let position = Position { steps, index };
        let total = self.total(position)?;
        total.bytes = total.bytes.saturating_add(bytes);
        total.count += count;
        Some(position)
    }

    fn insert(&mut self, steps: usize, total: Total) {
        if steps == self.levels.len() {
            self.levels.push(Vec::new());
        }
        self.room_used += total.room();
        self.levels[steps].push(total);
        while self.room_used > ROOM
            && let Some(longest) = self.levels.pop()
        {
            self.room_used -= longest.iter().map(Total::room).sum::<usize>();
            self.most_steps = self.levels.len() - 1;
            self.is_cut_short = true;
            // What leads to them takes memory too.
            for total in &mut self.levels[self.most_steps] {
                (total.by_number, total.by_key) = Default::default();
            }
        }
    }
}

impl Total {
    /// The index in the next level that `step` leads to. If that is the `vacancy`, also the total to put there.
    fn follow(&mut self, step: Step<'_>, vacancy: usize, redacts: bool) -> (usize, Option<Self>) {
        let known = match step {
            Step::Field(number) => self.by_number.get(&number),
            Step::Key(key) => key.and_then(|key| self.by_key.get(key)),
            Step::ExternalData => self.external_data.as_ref(),
        };
        if let Some(&index) = known {
            return (index, None);
        }
        let ty = match &self.holds {
            Holds::Message(ty) | Holds::Map(ty) => ty.as_ref(),
            Holds::Value => None,
        };
        let map_value = || ty.map_or(Holds::Value, |ty| Holds::Message(Some(ty.clone())));
        let (path, holds) = match step {
            Step::Field(number)
                if let field = ty.and_then(|ty| find_field(ty, number))
                    && (field.is_some() || self.unknown_numbers < MOST_UNKNOWN_NUMBERS) =>
            {
                self.by_number.insert(number, vacancy);
                self.unknown_numbers += usize::from(field.is_none());
                let path = self.path.join(field.as_ref().map_or(PathStep::Unknown(number), PathStep::from));
                (path, field.filter(|field| !(redacts && field.is_redacted())).map_or(Holds::Value, Holds::of))
            }
            Step::Key(Some(key)) if self.by_key.len() < MOST_KEYS && key.len() <= LONGEST_KEY => {
                self.by_key.insert(key.to_vec(), vacancy);
                (self.path.join(PathStep::Key(MapKey::String(key.into()))), map_value())
            }
            Step::ExternalData => {
                self.external_data = Some(vacancy);
                (self.path.join(PathStep::Field("(external data)".into())), Holds::Value)
            }
            _ if let Some(index) = self.others => return (index, None),
            Step::Field(_) => {
                self.others = Some(vacancy);
                (self.path.join(PathStep::Field("(other numbers)".into())), Holds::Value)
            }
            Step::Key(_) => {
                self.others = Some(vacancy);
                (self.path.join(PathStep::UnnamedKey), map_value())
            }
        };
        (vacancy, Some(Self { path, holds, ..Self::default() }))
    }

    fn room(&self) -> usize {
        ROOM_PER_PATH + self.path.as_str().len()
    }
}

impl Holds {
    fn of(field: FieldDescriptor) -> Self {
        match (field.map_value(), field.message_type()) {
            (Some(value), _) => Self::Map(value.message_type()),
            (None, Some(ty)) => Self::Message(Some(ty)),
            (None, None) => Self::Value,
        }
    }
}
