//! The pool in which custom options find their types.

use wiretree::ReflectError;
use wiretree::reflect::DescriptorPool;

use super::assemble::{self, Retention};
use super::{Options, Progress, vendored};
use crate::ast::Value;
use crate::emit::{self, Purpose};
use crate::lex::Kind;
use crate::link::Linked;
use crate::load::Unit;
use crate::report::Report;

/// Builds a pool of the files that options may need, leaving out those with errors in or under them.
pub fn build(linked: &Linked<'_>, progress: &Progress, report: &Report) -> Result<DescriptorPool, ReflectError> {
    let (units, order) = (&linked.loaded.units, &linked.loaded.order);
    let mut is_sound = vec![false; units.len()];
    for &id in order {
        let imports_are_sound = units[id].imports().all(|(_, import)| is_sound[import]);
        is_sound[id] = imports_are_sound && linked.is_fully_resolved(id) && !report.has_errors_in(id);
    }
    let mut is_needed: Vec<_> = units.iter().map(|unit| is_sound[unit.id] && may_supply_types(unit)).collect();
    for &id in order.iter().rev() {
        for (_, import) in units[id].imports() {
            is_needed[import] |= is_needed[id];
        }
    }

    // The final assembly finds the same problems again, and reports them.
    let mut unseen = Report::default();
    let lists = units.iter().zip(progress).map(|(unit, lists)| {
        let lists = unit.file.option_lists.iter().zip(lists).filter(|_| is_needed[unit.id]);
        lists.map(|(list, encoded)| assemble::assemble(list, encoded, Retention::Keep, &mut unseen)).collect()
    });
    let options = Options { lists: lists.collect(), obstacle: None };
    let needed = order.iter().filter(|&&id| is_needed[id]);
    DescriptorPool::from_files(needed.map(|&id| emit::file(linked, id, Purpose::OptionTypes(&options))))
}

fn may_supply_types(unit: &Unit) -> bool {
    // The type URL of an `Any` may name a message of the file itself, or of any import.
    let has_type_url = |value: &Value| match value {
        Value::Message(tokens) => unit.tokens[tokens.clone()].iter().any(|token| token.kind == Kind::Symbol(b'/')),
        _ => false,
    };
    unit.name == "google/protobuf/descriptor.proto"
        || vendored::is_vendored(unit)
        || unit.file.fields.iter().any(|field| field.extendee.is_some())
        || unit.file.option_lists.iter().flat_map(|list| &list.settings).any(|setting| has_type_url(&setting.value))
}
