//! Telling where the parts of an output came from, for an editor that keeps the text of the input.
//!
//! The edits that lie over a node are the branches. A node that is not where it was read has moved.

use std::iter;

use wiretree::json::{Origin, Provenance};
use wiretree::reflect::Kind;
use wiretree::{FieldPath, MapKey, PathStep};

use super::Node;
use super::map::Key;
use super::place::{Base, Element, Place};
use super::rebuilt::TakenApart;
use crate::stack;
use crate::value::Val;

impl Node {
    /// For the whole output.
    pub fn provenance(&self, taken_apart: Vec<TakenApart>) -> Provenance {
        self.trace(self.base.depth == 0).with_taken_apart(taken_apart.into_iter().filter_map(|message| message.path))
    }

    /// `is_in_place` says that the node was read from, or made for, the place that it has.
    fn trace(&self, is_in_place: bool) -> Provenance {
        let origin = match self.base.is_made {
            true => self.rebuilt_from().and_then(Base::path_in_input).map_or(Origin::Made, Origin::Rebuilt),
            false if is_in_place => Origin::Kept,
            false => self.base.path_in_input().map_or(Origin::Unknown, Origin::Moved),
        };
        let fields = self.edited_fields().fold(Provenance::new(origin), |whole, (field, value)| {
            let part = stack::deeper(|| match value {
                _ if value.as_node().is_none() && value.is_null() || self.has_deleted(field) => {
                    Provenance::new(Origin::Removed)
                }
                Val::List(list) => list.provenance(),
                Val::Map(map) => map.provenance(),
                single => self.place_of(field).provenance_of(single),
            });
            whole.with(PathStep::from(self.descriptor(field)), part)
        });
        let Some(payload) = self.edited_fields().next().and_then(|_| self.payload()) else { return fields };
        let part = match payload.base.is_made && !self.base.is_made {
            // The filter has changed its bytes or its type.
            true => Provenance::default(),
            false => stack::deeper(|| payload.trace(false)),
        };
        fields.with(PathStep::Payload(payload.ty().full_name().into()), part)
    }
}

impl Place {
    /// Of a single value that the filter has put here.
    pub fn provenance_of(&self, value: &Val) -> Provenance {
        let Some(node) = value.as_node().filter(|_| self.holds(Kind::Message)) else {
            return Provenance::new(Origin::Made);
        };
        let Base { place, depth, .. } = &*node.base;
        node.trace(*depth == self.holder.depth + 1 && place.as_ref().is_some_and(|place| place.is_same(self)))
    }

    /// Of a list or map that has replaced the one that was here. One that was made from the old one keeps the enum values
    /// that the schema lacks.
    pub fn origin_of_replacement(&self) -> Origin {
        if self.was_rebuilt() { Origin::Unknown } else { Origin::Made }
    }
}

impl Base {
    /// `None` for a message that the filter made, or found in one that it made.
    pub fn path_in_input(&self) -> Option<FieldPath> {
        let mut steps = Vec::new();
        for base in iter::successors(Some(self), |base| Some(&*base.place.as_ref()?.holder)) {
            if base.is_made {
                return None;
            }
            // A payload has the place of its `Any`, which may be a payload itself.
            let payloads = base.depth - base.place.as_ref().map_or(0, |place| place.holder.depth + 1);
            let types = iter::once(base.ty().full_name()).chain(iter::repeat("google.protobuf.Any"));
            steps.extend(types.take(payloads).map(|name| PathStep::Payload(name.into())));
            if let Some(place) = &base.place {
                steps.extend(match &place.element {
                    Element::Whole => None,
                    Element::Index(index) => Some(PathStep::Index(*index)),
                    Element::Key(key) => Some(key.step()),
                });
                steps.push(place.descriptor().into());
            }
        }
        Some(steps.into_iter().rev().collect())
    }
}

impl Key {
    pub fn step(&self) -> PathStep {
        PathStep::Key(match *self {
            Self::Text(ref text) => MapKey::String(text[..].into()),
            Self::Bool(key) => MapKey::Bool(key),
            Self::I32(key) => MapKey::I32(key),
            Self::I64(key) => MapKey::I64(key),
            Self::U32(key) => MapKey::U32(key),
            Self::U64(key) => MapKey::U64(key),
        })
    }
}
