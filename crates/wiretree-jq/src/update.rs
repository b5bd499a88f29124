//! Changing values: what `=`, `|=` and their kin do at each step of a path.
//!
//! A message takes only what its schema allows, and one in which nothing changed is returned as it is, so it keeps its
//! bytes. A list or map that gets elements of another type becomes a plain array or object, as `join` needs; the
//! error comes when that is stored in its message.

use std::mem;
use std::rc::Rc;

use jaq_core::Exn;
use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_json::Num;
use wiretree::reflect::DynamicBuilder;

use super::node::{Collection, Element, Node, Place};
use super::read::bounds;
use super::store::{remove, store};
use super::value::Type;
use super::{Error, Val, ValR, ValX};
use crate::print::count;

/// Gives the replacement for a value; `None` deletes it.
type Replace<'f, 'a> = &'f dyn Fn(Val) -> Result<Option<Val>, Exn<'a, Val>>;
/// Gives the replacements for a value, at most so many.
type ReplaceMany<'f, 'a> = &'f dyn Fn(Val, usize) -> Result<Vec<Val>, Exn<'a, Val>>;

/// How far past its end an array may be assigned to.
const LARGEST_GAP: usize = 1 << 20;

impl Val {
    /// `.[index] |= replace`
    pub(super) fn update<'a>(self, index: &Self, opt: Opt, replace: Replace<'_, 'a>) -> ValX<'a> {
        let fail = |value: Self, error: Error| opt.fail(value, |_| error.into());
        match (self, index) {
            (Self::Message(node), Self::Str(name)) => match node.place_of(name) {
                Ok(place) => {
                    let old = place.clone().read();
                    let new = replace(old.clone())?.unwrap_or_default();
                    Ok(set_fields(&node, [(place, old, new)])?)
                }
                Err(error) => fail(Self::Message(node), error),
            },
            (Self::Map(map), key) => match map.place.key(key) {
                Ok(parsed) => update_element(&map, Element::Key(parsed), key, replace),
                Err(error) => fail(Self::Map(map), error),
            },
            (Self::List(list), Self::Num(_)) if let Some(at) = index.position(list.len()) => {
                update_element(&list, Element::Index(at), index, replace)
            }
            (Self::Object(mut object), key) if let Some(key) = key.to_key() => {
                let entries = Rc::make_mut(&mut object);
                match replace(entries.get_mut(&key).map(mem::take).unwrap_or_default())? {
                    Some(new) => entries.insert(key, new),
                    None => entries.shift_remove(&key),
                };
                Ok(Self::Object(object))
            }
            (Self::Array(mut array), Self::Num(_))
                if let Some(at) = index.position(array.len()).filter(|at| *at < array.len() + LARGEST_GAP) =>
            {
                let items = Rc::make_mut(&mut array);
                match replace(items.get_mut(at).map(mem::take).unwrap_or_default())? {
                    Some(new) => {
                        items.resize(items.len().max(at + 1), Self::Null);
                        items[at] = new;
                    }
                    None if at < items.len() => _ = items.remove(at),
                    None => {}
                }
                Ok(Self::Array(array))
            }
            (array @ (Self::Array(_) | Self::List(_)), Self::Num(_)) => {
                let error = Error::str(format_args!("index {index} is out of bounds for {array}"));
                fail(array, error)
            }
            (array @ (Self::Array(_) | Self::List(_)), Self::Object(_)) => {
                array.update_slice(index.as_range(), opt, replace)
            }
            (Self::Null, _) => {
                let empty = if matches!(index, Self::Str(_)) { Self::object([]) } else { Self::from_iter([]) };
                let new = empty.update(index, opt, replace)?;
                Ok(if new.len() == 0 { Self::Null } else { new })
            }
            (Self::Unset(place), _) => {
                let old = match Self::Unset(place.clone()).get(index) {
                    Ok(old) => old,
                    Err(error) => return fail(Self::Unset(place), error),
                };
                // Creating a message clears the rest of its oneof, so `|= map(..)` on a list that is not there must not.
                let is_collection = matches!(&old, Self::Unset(below) if below.is_collection());
                match replace(old)?.filter(|new| !(new.is_null() || (is_collection && new.is_empty_collection()))) {
                    Some(new) => place.empty().update(index, opt, &|_| Ok(Some(new.clone()))),
                    None => Ok(Self::Unset(place)),
                }
            }
            (other, _) => opt.fail(other, |other| other.not_indexable(index).into()),
        }
    }

    /// `.[] |= replace`
    pub(super) fn update_each<'a>(self, opt: Opt, replace: ReplaceMany<'_, 'a>) -> ValX<'a> {
        let replace_one = |value| Ok::<_, Exn<'a, Val>>(replace(value, 1)?.pop());
        match self {
            Self::Message(ref node) => {
                let mut changes = Vec::new();
                for (name, old) in self.clone().entries() {
                    changes.push((node.place_of(&name)?, old.clone(), replace_one(old)?.unwrap_or_default()));
                }
                Ok(set_fields(node, changes)?)
            }
            Self::Array(_) | Self::List(_) => {
                let (mut items, mut changed) = (Vec::new(), false);
                for old in self.clone().items() {
                    let new = replace(old.clone(), usize::MAX)?;
                    changed |= !matches!(&new[..], [new] if new.is_same(&old));
                    items.extend(new);
                }
                Ok(if changed { Self::Array(Rc::new(items)) } else { self })
            }
            Self::Object(_) | Self::Map(_) => {
                let (mut entries, mut changed) = (Vec::new(), false);
                for (key, old) in self.clone().entries() {
                    let new = replace_one(old.clone())?;
                    changed |= !new.as_ref().is_some_and(|new| new.is_same(&old));
                    entries.extend(new.map(|new| (key, new)));
                }
                Ok(if changed { Self::object(entries) } else { self })
            }
            Self::Unset(_) => Ok(self),
            other => opt.fail(other, |other| other.not_iterable().into()),
        }
    }

    /// `.[start:end] |= replace`
    pub(super) fn update_slice<'a>(self, range: Range<&Self>, opt: Opt, replace: Replace<'_, 'a>) -> ValX<'a> {
        if !matches!(self.type_of(), Type::Array | Type::Null) {
            return opt.fail(self, |other| Error::typ(other, "array").into());
        }
        let range = bounds(range, self.len())?;
        let mut items: Vec<_> = self.items().collect();
        let new = replace(items[range.clone()].iter().cloned().collect())?.unwrap_or_else(|| Self::from_iter([]));
        if new.type_of() != Type::Array {
            return Err(Error::typ(new, "array").into());
        }
        items.splice(range, new.items());
        Ok(Self::Array(Rc::new(items)))
    }

    /// A plain array or object with the same children, which are as lazy as before.
    pub(super) fn loosen(self) -> Self {
        match self {
            Self::List(_) => self.items().collect(),
            Self::Message(_) | Self::Map(_) => Self::object(self.entries()),
            plain => plain,
        }
    }

    /// Whether storing `self` in place of `old` would change nothing, as far as that shows without a walk.
    pub(super) fn is_same(&self, old: &Self) -> bool {
        match (self, old) {
            (Self::Message(new), Self::Message(old)) => Rc::ptr_eq(new, old),
            (Self::List(new), Self::List(old)) | (Self::Map(new), Self::Map(old)) => Rc::ptr_eq(new, old),
            (Self::Str(new), Self::Str(old)) | (Self::Bytes(new), Self::Bytes(old)) => {
                std::ptr::eq(&new[..], &old[..]) || new == old
            }
            (Self::Num(Num::Float(new)), Self::Num(Num::Float(old))) => new.to_bits() == old.to_bits(),
            (Self::Num(Num::Float(_)), _) | (_, Self::Num(Num::Float(_))) => false,
            (Self::Num(_) | Self::Bool(_) | Self::Null | Self::Unset(_), _) => self == old,
            (Self::Array(_), Self::List(_)) | (Self::Object(_), Self::Map(_)) => self.len() == 0 && old.len() == 0,
            _ => false,
        }
    }

    fn is_empty_collection(&self) -> bool {
        self.type_of() >= Type::Array && self.len() == 0
    }
}

/// The message of `node` with each place changed from its old value to its new one.
pub fn set_fields(node: &Rc<Node>, changes: impl IntoIterator<Item = (Place, Val, Val)>) -> ValR {
    let mut builder: Option<DynamicBuilder> = None;
    for (place, old, new) in changes {
        if new.is_same(&old) || (new.is_null() && !node.message.has_field(place.field)) {
            continue;
        }
        match new {
            // The field was updated within a copy of this very message, so its other elements need not be stored again.
            Val::List(own) | Val::Map(own)
                if builder.is_none()
                    && Rc::ptr_eq(&own.place.node, node)
                    && std::ptr::eq(own.place.field, place.field) =>
            {
                builder = Some(own.holder().to_builder());
            }
            new => store(builder.get_or_insert_with(|| node.message.to_builder()), &place, new)?,
        }
    }
    Ok(builder.map_or_else(|| Val::Message(node.clone()), |builder| node.with(builder.build_partial(), node.shape)))
}

/// Updates the one element of a list or map that `index` means.
fn update_element<'a>(
    collection: &Rc<Collection>,
    element: Element,
    index: &Val,
    replace: Replace<'_, 'a>,
) -> ValX<'a> {
    let old = collection.get_or_unset(element.clone());
    let new = replace(old.clone())?;
    if new.as_ref().map_or(old.is_null(), |new| new.is_same(&old)) {
        return Ok(collection.to_val());
    }
    let place = collection.place.at(element);
    if matches!(place.element, Element::Index(at) if at > collection.len()) {
        return Err(Error::str(format_args!(
            "{place}: the list has only {}",
            count(collection.len() as u64, "element")
        ))
        .into());
    }
    let mut builder = collection.holder().to_builder();
    match new {
        None => remove(&mut builder, &place)?,
        Some(new) if store(&mut builder, &place, new.clone()).is_err() => {
            return collection.to_val().loosen().update(index, Opt::Essential, &|_| Ok(Some(new.clone())));
        }
        Some(_) => {}
    }
    Ok(Rc::new(Collection { place: collection.place.clone(), edited: Some(builder.build_partial()) }).to_val())
}
