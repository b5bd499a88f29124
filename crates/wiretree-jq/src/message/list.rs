//! A repeated field with the edits that a filter has made to it.

use std::rc::Rc;

use rpds::RedBlackTreeMap;
use wiretree::PathStep;
use wiretree::json::{Origin, Provenance};
use wiretree::reflect::{DynamicBuilder, Kind};

use super::conform::conform;
use super::place::{Element, Place};
use super::scalar;
use crate::value::{Val, ValR};

#[derive(Clone)]
pub struct List {
    pub place: Place,
    /// The elements under the edits, where they are not the holder's own.
    replacement: Option<Rc<Vec<Val>>>,
    /// Where a replacement is the holder's list less some elements: the index that each had, unless it was appended.
    former_indexes: Option<Rc<Vec<Option<usize>>>>,
    /// Elements that were changed or appended, and fit the field.
    checked: RedBlackTreeMap<usize, Val>,
    /// Those that came since. Until the list is assigned to its field it is an array like any other, and takes anything.
    unchecked: RedBlackTreeMap<usize, Val>,
    len: usize,
}

impl List {
    pub fn stored(place: Place) -> Self {
        let len = stored_len(&place);
        Self {
            place,
            replacement: None,
            former_indexes: None,
            checked: RedBlackTreeMap::new(),
            unchecked: RedBlackTreeMap::new(),
            len,
        }
    }

    /// `items` fit the field.
    pub fn of(place: Place, items: Vec<Val>) -> Self {
        Self { len: items.len(), replacement: Some(Rc::new(items)), ..Self::stored(place) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Val {
        self.place.note_reading();
        self.unchecked.get(&index).cloned().unwrap_or_else(|| self.get_checked(index))
    }

    fn get_checked(&self, index: usize) -> Val {
        let place = || self.place.at(Element::Index(index));
        let under_edits = || match &self.replacement {
            Some(items) => items.get(index).cloned(),
            None if self.place.holds(Kind::Message) => place().read(),
            None => scalar::read_plain(self.place.stored().as_list()?.get(index)?).or_else(|| place().read()),
        };
        self.checked.get(&index).cloned().or_else(under_edits).unwrap_or_else(|| place().absent())
    }

    /// `index` is at most the length, which appends.
    pub fn set(&mut self, index: usize, value: Val) {
        self.unchecked.insert_mut(index, value);
        self.len = self.len.max(index + 1);
    }

    pub fn push(&mut self, value: Val) {
        self.set(self.len, value);
    }

    /// This list less the elements at some indexes, remembering where the others were. Nothing if that is not known, or
    /// if they are messages, which remember it themselves.
    pub fn without(&self, is_removed: impl Fn(usize) -> bool) -> Option<Self> {
        let is_followed = self.replacement.is_none() || self.former_indexes.is_some();
        if !is_followed || !self.unchecked.is_empty() || self.place.holds(Kind::Message) {
            return None;
        }
        let stored = stored_len(&self.place);
        let former_index = |index| match &self.former_indexes {
            Some(indexes) => indexes.get(index).copied().flatten(),
            None => (index < stored).then_some(index),
        };
        let kept = (0..self.len).filter(|index| !is_removed(*index));
        let (items, indexes) = kept.map(|index| (self.get_checked(index), former_index(index))).unzip();
        Some(Self { former_indexes: Some(Rc::new(indexes)), ..Self::of(self.place.clone(), items) })
    }

    /// Checks the elements that came since the last check.
    pub fn check(&mut self) -> ValR<()> {
        for (index, new) in &std::mem::take(&mut self.unchecked) {
            let old = self.get_checked(*index);
            let new = conform(&self.place.at(Element::Index(*index)), &old, new.clone())?;
            if !new.is_same(&old) {
                self.checked.insert_mut(*index, new);
            }
        }
        Ok(())
    }

    pub fn is_same(&self, old: &Self) -> bool {
        if !self.place.is_same(&old.place) || self.len != old.len {
            return false;
        }
        if self.replacement.as_ref().map(Rc::as_ptr) != old.replacement.as_ref().map(Rc::as_ptr) {
            return (0..self.len).all(|index| self.get(index).is_same(&old.get(index)));
        }
        self.checked.ptr_eq(&old.checked) && self.unchecked.ptr_eq(&old.unchecked)
    }

    /// Of a checked list. Scalars do not remember where they were, so in other replacements nothing is said of them.
    pub fn provenance(&self) -> Provenance {
        if let Some(indexes) = &self.former_indexes {
            return (0..self.len).fold(Provenance::default(), |whole, index| {
                let origin = indexes.get(index).copied().flatten().map_or(Origin::Added, Origin::Shifted);
                whole.with(PathStep::Index(index), Provenance::new(origin))
            });
        }
        let (origin, before_appending) = match &self.replacement {
            Some(items) => (self.place.origin_of_replacement(), items.len()),
            None => (Origin::Kept, stored_len(&self.place)),
        };
        let messages = self.replacement.iter().flat_map(|items| items.iter().enumerate());
        let messages = messages.filter(|(index, item)| item.as_node().is_some() && !self.checked.contains_key(index));
        let listed = messages.chain(self.checked.iter().map(|(index, value)| (*index, value)));
        listed.fold(Provenance::new(origin), |whole, (index, value)| {
            let mut part = self.place.at(Element::Index(index)).provenance_of(value);
            if index >= before_appending && value.as_node().is_none_or(|node| node.base.is_made) {
                part = part.with_origin(Origin::Added);
            }
            whole.with(PathStep::Index(index), part)
        })
    }

    /// Applies the edits of a checked list to a builder of its holder.
    pub fn write(&self, builder: &mut DynamicBuilder) -> ValR<()> {
        let (field, place) = (self.place.descriptor(), |index| self.place.at(Element::Index(index)));
        let mut kept = stored_len(&self.place);
        if self.former_indexes.is_some() {
            // Clearing the field would also drop the enum values that the schema lacks.
            for last in (0..std::mem::take(&mut kept)).rev() {
                builder.remove_repeated_field(field, last).map_err(|error| self.place.error(error))?;
            }
        } else if self.replacement.is_some() {
            builder.clear_field(field).map_err(|error| self.place.error(error))?;
            kept = 0;
        }
        for (index, value) in self.checked.range(..kept) {
            place(*index).write(value, |value| builder.set_repeated_field(field, *index, value).map(drop))?;
        }
        for index in kept..self.len {
            place(index).write(&self.get(index), |value| builder.add_repeated_field(field, value).map(drop))?;
        }
        Ok(())
    }
}

fn stored_len(place: &Place) -> usize {
    place.stored().as_list().map_or(0, |list| list.len())
}
