//! Changing the value at a path: what `=`, `|=`, `setpath` and their kin come down to.
//!
//! Arrays and objects change in place unless they are shared. A message takes only what its schema allows, and one in
//! which nothing changed stays as it is, so it keeps its bytes.

use std::mem;
use std::rc::Rc;

use super::read::bounds;
use super::{Type, Val, ValError, ValX, count};
use crate::stack;

/// How far past its end an array may be assigned to.
const LARGEST_GAP: usize = 1 << 20;

/// What became of the value at the end of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Assigned,
    /// The filter gave back what it got. A field that is not set stays so.
    Same,
    /// Nothing is to be created on the way there.
    Skipped,
}

pub type Change<'c, 'a> = &'c mut dyn FnMut(&mut Val) -> ValX<'a, Outcome>;

impl Val {
    pub fn assign(&mut self, new: Self) -> Outcome {
        *self = new;
        Outcome::Assigned
    }

    /// Replaces this value with what `filter` makes of it. If that is nothing, the caller must delete it.
    pub fn replace<'a>(&mut self, filter: impl FnOnce(Self) -> Option<ValX<'a>>) -> ValX<'a, Outcome> {
        // What nobody shares is moved, so that the filter can append to it without a copy.
        let is_movable = match &*self {
            Self::Array(array) => Rc::strong_count(array) == 1,
            Self::Object(object) => Rc::strong_count(object) == 1,
            Self::Str(content) | Self::Bytes(content) => content.is_unique(),
            _ => false,
        };
        let old = if is_movable { mem::take(self) } else { self.clone() };
        let Some(new) = filter(old).transpose()? else { return Ok(Outcome::Skipped) };
        let outcome = if !is_movable && new.is_same(self) { Outcome::Same } else { Outcome::Assigned };
        *self = new;
        Ok(outcome)
    }

    /// Applies `change` to the value at `path`.
    pub fn update<'a>(&mut self, path: &[Self], change: Change<'_, 'a>) -> ValX<'a, Outcome> {
        let Some((step, rest)) = path.split_first() else { return change(self) };
        stack::deeper(|| match (&mut *self, step.type_of()) {
            (Self::Message(node), _) if let Some(name) = step.as_text() => {
                let outcome = node.update(node.field(name)?, !rest.is_empty(), |child| child.update(rest, change))?;
                *self = node.clone().into_val();
                Ok(outcome)
            }
            _ if let Some(opening) = step.as_opening() => opening.update(self, |inside| inside.update(rest, change)),
            (Self::WellKnown(known), _) => {
                known.ensure_unambiguous(path)?;
                self.open_well_known(step, |inside| inside.update(path, change))
            }
            (Self::Lazy(_), _) => {
                *self = mem::take(self).items_to_hold()?.collect();
                self.update(path, change)
            }
            (Self::Map(map), _) => {
                let key = map.key(step)?;
                let mut child = map.get(&key);
                let outcome = child.update(rest, change)?;
                if outcome == Outcome::Assigned {
                    Rc::make_mut(map).set(key, child);
                }
                Ok(outcome)
            }
            (Self::List(list), Type::Number) if let Some(at) = step.position(list.len()) => {
                let mut child = list.get(at);
                let outcome = child.update(rest, change)?;
                if outcome == Outcome::Assigned && at > list.len() {
                    let (place, len) = (&list.place, count(list.len(), "element"));
                    return Err(ValError::str(format_args!("{place}[{at}]: the list has only {len}")).into());
                } else if outcome == Outcome::Assigned {
                    Rc::make_mut(list).set(at, child);
                }
                Ok(outcome)
            }
            (Self::Object(object), _) if let Some(key) = object.key(step) => {
                let entries = object.entries_mut();
                match entries.get_mut(&key) {
                    Some(child) => child.update(rest, change),
                    None => create(rest, change, |child| _ = entries.insert(key, child)),
                }
            }
            (Self::Array(array), Type::Number)
                if let Some(at) = step.position(array.0.len()).filter(|at| *at < array.0.len() + LARGEST_GAP) =>
            {
                let items = &mut Rc::make_mut(array).0;
                match items.get_mut(at) {
                    Some(child) => child.update(rest, change),
                    None => create(rest, change, |child| {
                        items.resize(at, Self::Null);
                        items.push(child);
                    }),
                }
            }
            (Self::Array(_) | Self::List(_), Type::Number) => match Self::Null.update(rest, change)? {
                Outcome::Skipped => Ok(Outcome::Skipped),
                _ => Err(ValError::str(format_args!("index {step} is out of bounds for {self}")).into()),
            },
            (Self::Array(_) | Self::List(_) | Self::Null, Type::Object) => self.update_slice(step, rest, change),
            (Self::Null, Type::String | Type::Number) => {
                let mut created =
                    if step.type_of() == Type::Number { Self::array(Vec::new()) } else { Self::Object(Rc::default()) };
                let outcome = created.update(path, change)?;
                if outcome != Outcome::Skipped {
                    *self = created;
                }
                Ok(outcome)
            }
            (Self::Unset(place), _) => {
                let (place, old) = (place.clone(), place.get_for_update(path)?);
                let mut leaf = old.clone();
                let outcome = change(&mut leaf)?;
                // Creating a message clears the rest of its oneof, so `|= map(..)` on a list that is not there must not.
                let is_nothing =
                    leaf.is_null() || (old.is_unset_collection() && leaf.type_of() >= Type::Array && leaf.len() == 0);
                if outcome != Outcome::Assigned || (is_nothing && !place.can_hold_null()) {
                    return Ok(if outcome == Outcome::Skipped { outcome } else { Outcome::Same });
                }
                *self = place.empty()?;
                self.update(path, &mut |slot| Ok(slot.assign(leaf.clone())))
            }
            _ => Err(self.not_indexable(step).into()),
        })
    }

    fn update_slice<'a>(&mut self, step: &Self, rest: &[Self], change: Change<'_, 'a>) -> ValX<'a, Outcome> {
        let mut slice = self.get(step)?;
        let outcome = slice.update(rest, change)?;
        if outcome != Outcome::Skipped {
            let range = bounds(step.as_range()?, self.len())?;
            let mut items: Vec<_> = mem::take(self).items_to_hold()?.collect();
            items.splice(range, slice.into_items()?);
            *self = Self::array(items);
        }
        Ok(outcome)
    }

    /// Whether both are one list or map field, with whatever edits.
    pub fn is_edit_of(&self, old: &Self) -> bool {
        match (self, old) {
            (Self::List(new), Self::List(old)) => new.place.is_same(&old.place),
            (Self::Map(new), Self::Map(old)) => new.place.is_same(&old.place),
            _ => false,
        }
    }

    /// Whether storing `self` in place of `old` would change nothing, as far as that shows without a deep walk.
    pub fn is_same(&self, old: &Self) -> bool {
        match (self, old) {
            _ if let (Some(new), Some(old)) = (self.as_node(), old.as_node()) => new.is_same(old),
            (_, Self::WellKnown(old)) => self.is_same(&old.view),
            (Self::List(new), Self::List(old)) => new.is_same(old),
            (Self::Map(new), Self::Map(old)) => new.is_same(old),
            (Self::Array(_) | Self::Lazy(_), Self::List(old)) => {
                self.len() == old.len() && self.clone().items().enumerate().all(|(at, item)| item.is_same(&old.get(at)))
            }
            (Self::Object(new), Self::Map(map)) => {
                let is_kept =
                    |(key, old): (_, Self)| new.entries.get::<bytes::Bytes>(&key).is_some_and(|new| new.is_same(&old));
                new.entries.len() == map.len() && old.clone().entries().all(is_kept)
            }
            (Self::Str(new), Self::Str(old)) | (Self::Bytes(new) | Self::Decoded(new), Self::Bytes(old)) => {
                std::ptr::eq(&new[..], &old[..]) || new == old
            }
            (Self::Enum(new), Self::Enum(old)) => new.number == old.number && new.ty() == old.ty(),
            (Self::Num(new), Self::Num(old)) => new.is_same(old),
            (Self::Bool(new), Self::Bool(old)) => new == old,
            (Self::Null | Self::Unset(_), _) => old.is_null(),
            _ => false,
        }
    }
}

/// Updates a child that is not there yet, and hands it to `insert` if it is wanted.
fn create<'a>(path: &[Val], change: Change<'_, 'a>, insert: impl FnOnce(Val)) -> ValX<'a, Outcome> {
    let mut child = Val::Null;
    let outcome = child.update(path, change)?;
    if outcome != Outcome::Skipped {
        insert(child);
    }
    Ok(outcome)
}
