//! MessageSet, an old way of writing extensions: each is a group that holds its number and its bytes.

use super::{Indexer, general::Arrival};
use crate::{
    engine::index::OpenRecord,
    error::ParseError,
    wire::{
        Value, WireType,
        read::{self, Tag},
    },
};

pub(super) const ITEM: Tag = Tag { number: 1, wire_type: WireType::StartGroup };
const TYPE_ID: Tag = Tag { number: 2, wire_type: WireType::Varint };
const PAYLOAD: Tag = Tag { number: 3, wire_type: WireType::LengthDelimited };

impl Indexer<'_> {
    /// The number and the payload come in either order, and the first of each counts.
    pub(super) fn set_item(&mut self, record: OpenRecord<'_>, item: Arrival) -> Result<usize, ParseError> {
        let (_, next) = self.skip(item)?;
        let (mut type_id, mut payload) = (None, None);
        let mut at = item.value_at;
        while let Ok((tag, value_at)) = read::tag(self.input, at)
            && tag.wire_type != WireType::EndGroup
        {
            let part = Arrival { tag, at, value_at, ..item };
            let (value, after) = self.skip(part)?;
            match (tag, value) {
                (TYPE_ID, Value::Varint(number)) => type_id = type_id.or(Some(number as u32)),
                (PAYLOAD, _) => payload = payload.or(Some(part)),
                _ => {}
            }
            at = after;
        }
        let field = type_id.and_then(|number| self.find(record.table(), number));
        match field.filter(|field| field.is_set_item).zip(payload) {
            Some((field, payload)) => _ = self.known(record, field, payload)?,
            None => record.add_unknown_range(&mut self.index, item.at..next),
        }
        Ok(next)
    }
}
