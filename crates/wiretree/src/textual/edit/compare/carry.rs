//! A message that has moved to another field takes its text along, with the comments and skipped names in it.

use super::Comparison;
use crate::reflect::{DynamicMessage, FieldRef, Value};
use crate::textual::Outcome;
use crate::textual::edit::blocks::{Block, Route};
use crate::textual::edit::changes::{Cargo, Carried, Occupant};
use crate::textual::edit::provenance::{Origin, Trace};
use crate::textual::edit::{Node, Printed, Syntax};

impl<'a, S: Syntax> Comparison<'a, S> {
    /// The old message that a value was moved from.
    pub(super) fn source(&mut self, trace: Trace<'_>, new: &DynamicMessage) -> Option<Block<'a>> {
        let Origin::Moved(path) = trace.origin else { return None };
        self.directory.find(self.syntax, path).filter(|old| old.message.handle().table() == new.handle().table())
    }

    /// Notes that the text of a message is not used, though the message is not deleted.
    pub(super) fn leave_behind(&mut self, block: Block<'a>) {
        self.has_lost_skipped_names = self.has_lost_skipped_names || block.holds_skipped_names(self.syntax);
    }

    /// What is to stand in a place where `value` of `field` is new, given how it prints.
    pub(super) fn new_occupant(
        &mut self,
        printed: Printed,
        like: Option<Node<'a>>,
        (field, value): (FieldRef<'_>, Value<'_>),
        trace: Trace<'_>,
    ) -> Outcome<Occupant<'a>> {
        let syntax = self.syntax;
        let cargo = self.cargo(&printed.value, trace, |node| Block::of_value(syntax, field, &[node], value))?;
        Ok(Occupant::New { printed, cargo, like, succeeds: None })
    }

    /// The old text for the messages that have moved into a printed value. `outermost` finds the messages at its top.
    pub(super) fn cargo(
        &mut self,
        printed: &[u8],
        trace: Trace<'_>,
        outermost: impl FnOnce(Node<'_>) -> Vec<(Route, Block<'_>)>,
    ) -> Outcome<Cargo<'a>> {
        let mut cargo = Cargo::new();
        if !trace.has_parts() && !matches!(trace.origin, Origin::Moved(_)) {
            return Ok(cargo);
        }
        let outline = S::outline_value(printed)?;
        let blocks = outline.root().children().next().map(outermost).unwrap_or_default();
        let mut pending: Vec<_> = blocks.into_iter().map(|(route, block)| (route.follow(trace), block)).collect();
        while let Some((trace, new)) = pending.pop() {
            match self.source(trace, &new.message) {
                Some(old) if old.is_movable && new.is_movable => {
                    let outer = std::mem::take(&mut self.changes);
                    self.message(old.node, [&old.message, &new.message], trace)?;
                    let changes = std::mem::replace(&mut self.changes, outer);
                    cargo.insert(new.node.ids().start, Carried { node: old.node, changes });
                }
                Some(old) => self.leave_behind(old),
                None if trace.has_parts() => {
                    pending
                        .extend(new.inner(self.syntax).into_iter().map(|(route, block)| (route.follow(trace), block)));
                }
                None => {}
            }
        }
        Ok(cargo)
    }
}
