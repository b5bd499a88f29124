//! Phase 5: from `name = value` to options messages.
//!
//! Custom options have types that the compilation itself declares, and those types depend on standard options such as
//! `packed` and `features`. So there are two passes. The first reads what it can with the built-in `descriptor.proto`,
//! and reports nothing. The second reads the rest with a pool that is built from the result, if anything is left.
//! A `descriptor.proto` of the user's own has the last word, so with one the second pass reads everything again.

mod assemble;
mod literal;
mod pool;
mod setting;
mod target;
mod usage;
mod value;
mod vendored;

use wiretree::descriptor::FeatureSet;
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, DynamicMessage};

use self::assemble::Retention;
use self::setting::{Encoded, Failure, Reader};
use crate::ast::OptionsId;
use crate::link::Linked;
use crate::report::{FileId, Problem, Report};

/// The options of one declaration.
pub struct Interpreted {
    /// All of them, as a message of the built-in type. Custom options are its unknown fields.
    all: DynamicMessage,
    /// What the descriptor gets: nothing, if all of them had source retention.
    output: Option<DynamicMessage>,
    /// Where each setting lies in `output`, if it is there.
    pub paths: Vec<Option<Vec<i32>>>,
}

impl Interpreted {
    pub fn is_stripped(&self) -> bool {
        self.output.is_none()
    }
}

/// By file and [`OptionsId`].
pub struct Options {
    lists: Vec<Vec<Interpreted>>,
    /// Why custom options could not be read. Validation normally finds the cause, and explains it better.
    pub obstacle: Option<Problem>,
}

impl Options {
    pub fn of_file(&self, file: FileId) -> &[Interpreted] {
        &self.lists[file]
    }

    /// The options as written, or the defaults.
    pub fn all<M: Message>(&self, file: FileId, list: Option<OptionsId>) -> M {
        list.and_then(|list| self.lists[file][list].all.to_message().ok()).unwrap_or_default()
    }

    /// The options to put in the descriptor.
    pub fn output<M: Message>(&self, file: FileId, list: Option<OptionsId>) -> Option<M> {
        self.lists[file][list?].output.as_ref()?.to_message().ok()
    }

    /// The features that a declaration sets itself.
    pub fn features(&self, file: FileId, list: Option<OptionsId>) -> Option<FeatureSet> {
        let all = &self.lists[file][list?].all;
        let field = all.descriptor().field_by_name("features").filter(|field| all.has_field(field))?;
        all.field(&field).as_message()?.to_message().ok()
    }
}

/// By file, list and setting: what has been read so far.
type Progress = Vec<Vec<Vec<Option<Encoded>>>>;

pub fn interpret(linked: &Linked<'_>, retain: bool, report: &mut Report) -> Options {
    let units = &linked.loaded.units;
    let mut progress: Progress = units
        .iter()
        .map(|unit| unit.file.option_lists.iter().map(|list| vec![None; list.settings.len()]).collect())
        .collect();
    read_pending(linked, None, &mut progress, &mut Report::default());

    let order = &linked.loaded.order;
    let first_vendored = order.iter().position(|&id| vendored::is_vendored(&units[id]));
    let (mut obstacle, mut vendored_pool) = (None, None);
    if first_vendored.is_some() || progress.iter().flatten().flatten().any(Option::is_none) {
        let pool = pool::build(linked, &progress, report).unwrap_or_else(|error| {
            obstacle = Some(Problem::unplaced(format!("cannot read custom options: {error}")));
            DescriptorPool::well_known()
        });
        if let Some(first) = first_vendored {
            // protoc is done with the files before it by then.
            order[first..].iter().for_each(|&id| progress[id].iter_mut().for_each(|list| list.fill(None)));
            vendored_pool = Some(pool.clone());
        }
        read_pending(linked, Some(&pool), &mut progress, report);
        // No setting is ever dropped in silence.
        let written = units.iter().flat_map(|unit| &unit.file.option_lists).flat_map(|list| &list.settings);
        let unread = written.zip(progress.iter().flatten().flatten()).find(|(_, slot)| slot.is_none());
        let message = "this option names a type that cannot be used here";
        obstacle = obstacle.or(unread.map(|(setting, _)| Problem::new(setting.span(), message)));
    }

    let lists = units.iter().zip(&progress).map(|(unit, lists)| {
        let retentions = match &vendored_pool {
            _ if retain => vec![Retention::Keep; lists.len()],
            Some(pool) => vendored::retentions(&unit.file, pool),
            None => vec![Retention::Strip; lists.len()],
        };
        let lists = unit.file.option_lists.iter().zip(lists).zip(retentions);
        let assembled = lists.map(|((list, encoded), retention)| {
            usage::check(unit, list, encoded, report);
            assemble::assemble(list, encoded, retention, report)
        });
        assembled.collect()
    });
    Options { lists: lists.collect(), obstacle }
}

fn read_pending(linked: &Linked<'_>, pool: Option<&DescriptorPool>, progress: &mut Progress, report: &mut Report) {
    for (unit, lists) in linked.loaded.units.iter().zip(progress) {
        let reader = Reader { unit, view: linked.view(unit.id), pool };
        for (list, slots) in unit.file.option_lists.iter().zip(lists) {
            for (setting, slot) in list.settings.iter().zip(slots).filter(|(_, slot)| slot.is_none()) {
                match reader.read(list, setting) {
                    Ok(encoded) => *slot = Some(encoded),
                    Err(Failure::Wrong(_)) if report.is_full() => return,
                    Err(Failure::Wrong(problem)) => {
                        report.reject(problem);
                    }
                    Err(Failure::Unavailable) => {}
                }
            }
        }
    }
}
