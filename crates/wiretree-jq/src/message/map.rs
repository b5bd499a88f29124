//! A map field with the edits that a filter has made to it.

use std::collections::BTreeSet;
use std::rc::Rc;

use bytes::Bytes;
use rpds::RedBlackTreeMap;
use wiretree::json::{Origin, Provenance};
use wiretree::reflect::{DynamicBuilder, Kind, Value};

use super::conform::conform;
use super::place::{Element, Place};
use super::scalar;
use crate::value::{Type, Val, ValR, keys_for};

#[derive(Clone)]
pub struct Map {
    pub place: Place,
    /// Whether the holder's own entries lie under the edits.
    keeps_stored: bool,
    /// Entries that were changed and fit the field, or removed.
    checked: RedBlackTreeMap<Key, Option<Val>>,
    /// Those that came since. Until the map is assigned to its field, it takes any value.
    unchecked: RedBlackTreeMap<Key, Val>,
    len: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Text(Bytes),
    Bool(bool),
    I32(i32),
    I64(i64),
    U32(u32),
    U64(u64),
}

impl Map {
    pub fn empty(place: Place) -> Self {
        Self { place, keeps_stored: false, checked: RedBlackTreeMap::new(), unchecked: RedBlackTreeMap::new(), len: 0 }
    }

    pub fn stored(place: Place) -> Self {
        Self { keeps_stored: true, len: place.stored().as_map().map_or(0, |map| map.len()), ..Self::empty(place) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_edited(&self) -> bool {
        !(self.keeps_stored && self.checked.is_empty() && self.unchecked.is_empty())
    }

    /// `key` as a key of this map. Numbers and booleans are found by their strings too.
    pub fn key(&self, key: &Val) -> ValR<Key> {
        let kind = self.place.descriptor().map_field_refs().map_or(Kind::String, |[key, _]| key.kind());
        let parsed = match key.type_of() {
            _ if let (Val::Bytes(bytes), Kind::String) = (key.plain(), kind) => {
                let found = keys_for(bytes).map(Key::Text).find(|key| self.contains(key));
                found.or_else(|| key.to_key().map(Key::Text))
            }
            _ if let Some(value) = scalar::write(kind, key).filter(|_| kind != Kind::String) => Some(Key::of(value)),
            Type::Boolean | Type::Number | Type::String => Key::parse(kind, key.to_text()),
            _ => None,
        };
        parsed.ok_or_else(|| self.place.error(format_args!("expected a key of type {kind}, found {key}")))
    }

    pub fn contains(&self, key: &Key) -> bool {
        let is_stored =
            || self.keeps_stored && self.place.stored().as_map().is_some_and(|map| map.contains_key(key.as_value()));
        self.unchecked.contains_key(key) || self.checked.get(key).map_or_else(is_stored, Option::is_some)
    }

    pub fn get(&self, key: &Key) -> Val {
        self.unchecked
            .get(key)
            .cloned()
            .or_else(|| self.get_checked(key))
            .unwrap_or_else(|| self.place_of(key).absent())
    }

    fn get_checked(&self, key: &Key) -> Option<Val> {
        self.checked.get(key).cloned().unwrap_or_else(|| self.keeps_stored.then(|| self.place_of(key).read())?)
    }

    fn place_of(&self, key: &Key) -> Place {
        self.place.at(Element::Key(key.clone()))
    }

    pub fn set(&mut self, key: Key, value: Val) {
        self.len += usize::from(!self.contains(&key));
        self.unchecked.insert_mut(key, value);
    }

    pub fn remove(&mut self, key: Key) {
        let is_there = self.contains(&key);
        // A text may have an entry that its parser skipped.
        if is_there || self.place.holder.context.is_traced {
            self.len -= usize::from(is_there);
            self.unchecked.remove_mut(&key);
            self.checked.insert_mut(key, None);
        }
    }

    /// The entries, by key.
    pub fn entries(self: Rc<Self>) -> impl Iterator<Item = (Bytes, Val)> {
        self.place.note_reading();
        let stored = self.place.stored().as_map().filter(|_| self.keeps_stored).into_iter().flatten();
        let edited = self.checked.keys().chain(self.unchecked.keys()).cloned();
        let mut keys: BTreeSet<_> = stored.map(|(key, _)| Key::of(key)).chain(edited).collect();
        keys.retain(|key| self.unchecked.contains_key(key) || !matches!(self.checked.get(key), Some(None)));
        keys.into_iter().map(move |key| (key.to_val().to_text(), self.get(&key)))
    }

    /// Checks the entries that came since the last check. A null adds no entry, unless the field can hold one.
    pub fn check(&mut self) -> ValR<()> {
        for (key, new) in &std::mem::take(&mut self.unchecked) {
            let (place, old) = (self.place_of(key), self.get_checked(key));
            if old.is_none() && new.is_null() && !place.can_hold_null() {
                self.len -= 1;
                continue;
            }
            let new = conform(&place, old.as_ref().unwrap_or(&Val::Null), new.clone())?;
            if !old.is_some_and(|old| new.is_same(&old)) {
                self.checked.insert_mut(key.clone(), Some(new));
            }
        }
        Ok(())
    }

    pub fn is_same(&self, old: &Self) -> bool {
        (self.place.is_same(&old.place) && self.keeps_stored == old.keeps_stored)
            && (self.checked.ptr_eq(&old.checked) && self.unchecked.ptr_eq(&old.unchecked))
    }

    /// Of a checked map.
    pub fn provenance(&self) -> Provenance {
        let origin = if self.keeps_stored { Origin::Kept } else { self.place.origin_of_replacement() };
        self.checked.iter().fold(Provenance::new(origin), |whole, (key, value)| {
            let part = value.as_ref().map(|value| self.place_of(key).provenance_of(value));
            whole.with(key.step(), part.unwrap_or_else(|| Provenance::new(Origin::Removed)))
        })
    }

    /// Applies the edits of a checked map to a builder of its holder.
    pub fn write(&self, builder: &mut DynamicBuilder) -> ValR<()> {
        let field = self.place.descriptor();
        if !self.keeps_stored {
            builder.clear_field(field).map_err(|error| self.place.error(error))?;
        }
        self.checked.iter().try_for_each(|(key, value)| match value {
            Some(value) => {
                self.place_of(key).write(value, |value| builder.put_map_entry(field, key.as_value(), value).map(drop))
            }
            None => builder.remove_map_entry(field, key.as_value()).map(drop).map_err(|error| self.place.error(error)),
        })
    }
}

impl Key {
    fn of(key: Value<'_>) -> Self {
        match key {
            Value::Bool(key) => Self::Bool(key),
            Value::I32(key) => Self::I32(key),
            Value::I64(key) => Self::I64(key),
            Value::U32(key) => Self::U32(key),
            Value::U64(key) => Self::U64(key),
            text => Self::Text(Bytes::copy_from_slice(scalar::content(text))),
        }
    }

    fn parse(kind: Kind, text: Bytes) -> Option<Self> {
        if kind == Kind::String {
            return Some(Self::Text(text));
        }
        scalar::write(kind, &Val::parse_json(&text).ok()?).map(Self::of)
    }

    pub fn as_value(&self) -> Value<'_> {
        match self {
            Self::Text(text) => scalar::text_value(text),
            Self::Bool(key) => Value::Bool(*key),
            Self::I32(key) => Value::I32(*key),
            Self::I64(key) => Value::I64(*key),
            Self::U32(key) => Value::U32(*key),
            Self::U64(key) => Value::U64(*key),
        }
    }

    pub fn to_val(&self) -> Val {
        match self {
            Self::Text(text) => Val::Str(text.clone()),
            other => scalar::read_plain(other.as_value()).unwrap_or_default(),
        }
    }
}
