//! The quick reading of fields that have no slot. Writers put them last and in order, so they come in one run.

use smallvec::SmallVec;

use super::{
    Indexer,
    values::Stepped,
    window::{End, part},
};
use crate::{
    engine::{
        Label,
        index::{Listed, OpenRecord},
    },
    error::ParseError,
    stack::Depth,
};

impl Indexer<'_> {
    /// Parses the regular fields without a slot that are at `at`, if any, and gives the position after them.
    #[inline(never)]
    pub(super) fn unslotted_run(
        &mut self,
        record: OpenRecord<'_>,
        mut at: usize,
        end: End,
        depth: Depth,
    ) -> Result<usize, ParseError> {
        let table = record.table();
        let mut listed = SmallVec::<[Listed; 16]>::new();
        // Oneofs may share a bit, which only ends the run early.
        let (mut last_number, mut oneofs) = (record.last_listed_number(), 0u64);
        while let Some(window) = self.windows.before(at, end)
            && let Some(step) = table.steps().unslotted(window)
            && let field = &table.fields()[usize::from(step.index)]
            && let oneof = if let Label::Oneof(oneof) = field.label { 1 << (oneof % u64::BITS) } else { 0 }
            && field.number > last_number
            && record.present_bits() & step.conflicts | oneofs & oneof == 0
        {
            let (window, value_at) = (part(window, 2), at + 2);
            let (word, next) = match self.step(step, window, value_at, end) {
                Stepped::Value(word, next) => (word, next),
                Stepped::Message(table)
                    if !step.is_list
                        && let Some(child) = self.enter_message(table, window, value_at, end, depth) =>
                {
                    self.message(child.record, child.rest(), depth.next())
                        .map_err(|error| error.within(&field.name, None))?;
                    (child.record.to_word(), child.rest().end)
                }
                _ => break,
            };
            listed.push(Listed { field: field.into(), word });
            (at, last_number, oneofs) = (next, field.number, oneofs | oneof);
        }
        // SAFETY: the fields are the table's, ascend and have no rivals, and each op fits its field.
        unsafe { record.append_listed(&mut self.index, &listed) };
        Ok(at)
    }
}
