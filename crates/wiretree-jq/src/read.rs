//! Looking into values: `.[k]`, `.[a:b]` and `.[]`.

use std::ops;
use std::rc::Rc;

use bstr::ByteSlice;
use bytes::Bytes;
use jaq_core::val::Range;
use jaq_std::ValT as _;

use super::node::Element;
use super::value::Type;
use super::{Error, Val, ValR};

impl Val {
    /// How many elements, entries, characters or bytes there are.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Str(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Array(items) => items.len(),
            Self::Object(entries) => entries.len(),
            Self::Message(node) => node.message.fields().count(),
            Self::List(collection) | Self::Map(collection) => collection.len(),
            Self::Null | Self::Unset(_) | Self::Bool(_) | Self::Num(_) => 0,
        }
    }

    fn item(&self, index: usize) -> Self {
        match self {
            Self::Array(items) => items.get(index).cloned().unwrap_or_default(),
            Self::List(list) => list.get_or_unset(Element::Index(index)),
            Self::Bytes(bytes) => bytes.get(index).map_or(Self::Null, |byte| usize::from(*byte).into()),
            _ => Self::Null,
        }
    }

    /// The elements of an array; nothing for other types.
    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        let len = if self.type_of() == Type::Array { self.len() } else { 0 };
        (0..len).map(move |index| self.item(index))
    }

    /// The entries of an object; nothing for other types.
    pub(super) fn entries(self) -> Box<dyn Iterator<Item = (Bytes, Self)>> {
        match self {
            Self::Object(entries) => Box::new(Rc::unwrap_or_clone(entries).into_iter()),
            Self::Message(node) => Box::new(node.entries()),
            Self::Map(map) => Box::new(map.entries()),
            _ => Box::new(std::iter::empty()),
        }
    }

    pub(super) fn get(self, index: &Self) -> ValR {
        match (&self, index) {
            (Self::Message(node), Self::Str(name)) => Ok(node.place_of(name)?.read()),
            (Self::Map(map), key) => Ok(map.get_or_unset(Element::Key(map.place.key(key)?))),
            (Self::Object(entries), key) if let Some(key) = key.to_key() => {
                Ok(entries.get(&key).cloned().unwrap_or_default())
            }
            (Self::Array(_) | Self::List(_) | Self::Bytes(_), Self::Num(_)) => {
                Ok(index.position(self.len()).map_or(Self::Null, |index| self.item(index)))
            }
            (Self::Array(_) | Self::List(_) | Self::Str(_) | Self::Bytes(_), Self::Object(_)) => {
                self.slice(index.as_range())
            }
            (Self::Array(_) | Self::List(_), Self::Array(_) | Self::List(_)) => self.indices(index),
            (Self::Null, _) => Ok(Self::Null),
            // Below a null everything is null, as in jq, and not its default.
            (Self::Unset(place), _) => Ok(match place.empty().get(index)? {
                Self::List(collection) | Self::Map(collection) => collection.place.clone().unset(),
                unset @ Self::Unset(_) => unset,
                _ => Self::Null,
            }),
            _ => Err(self.not_indexable(index)),
        }
    }

    pub(super) fn has(&self, key: &Self) -> ValR<bool> {
        match (self, key) {
            (Self::Message(node), Self::Str(name)) => {
                Ok(node.shape.find(name).is_some_and(|field| node.message.has_field(field)))
            }
            (Self::Map(map), key) => Ok(map.get(Element::Key(map.place.key(key)?)).is_some()),
            (Self::Object(entries), key) if let Some(key) = key.to_key() => Ok(entries.contains_key(&key)),
            (Self::Array(_) | Self::List(_), Self::Num(_)) => {
                Ok(key.as_f64().is_some_and(|at| (0.0..self.len() as f64).contains(&at)))
            }
            (Self::Null | Self::Unset(_), _) => Ok(false),
            _ => Err(self.not_indexable(key)),
        }
    }

    pub(super) fn slice(&self, range: Range<&Self>) -> ValR {
        let ops::Range { start, end } = bounds(range, self.len())?;
        match self {
            Self::Null | Self::Unset(_) => Ok(Self::Null),
            Self::Bytes(bytes) => Ok(Self::Bytes(bytes.slice(start..end))),
            Self::Str(text) => {
                let offset = |index| text.char_indices().nth(index).map_or(text.len(), |(offset, ..)| offset);
                Ok(Self::Str(text.slice(offset(start)..offset(end))))
            }
            Self::Array(_) | Self::List(_) => Ok((start..end).map(|index| self.item(index)).collect()),
            _ => Err(Error::typ(self.clone(), "array or string")),
        }
    }

    /// Where `part` stands in a string or an array.
    pub(super) fn indices(&self, part: &Self) -> ValR {
        let found: Vec<usize> = match (self, part) {
            (Self::Null | Self::Unset(_), _) => return Ok(Self::Null),
            (Self::Str(text), Self::Str(part)) => {
                let starts =
                    text.char_indices().map(|(offset, ..)| !part.is_empty() && text[offset..].starts_with(part));
                starts.enumerate().filter_map(|(index, found)| found.then_some(index)).collect()
            }
            (Self::Array(_) | Self::List(_), _) => {
                let run: Vec<_> = part.clone().into_seq().unwrap_or_else(|single| vec![single]);
                let starts = if run.is_empty() { 0 } else { (self.len() + 1).saturating_sub(run.len()) };
                (0..starts).filter(|start| run.iter().zip(*start..).all(|(item, at)| *item == self.item(at))).collect()
            }
            _ => return Err(self.not_indexable(part)),
        };
        Ok(found.into_iter().map(Self::from).collect())
    }

    /// The position that this number means among `len` elements, where negative ones count from the end.
    pub(super) fn position(&self, len: usize) -> Option<usize> {
        let index = self.as_f64().filter(|index| !index.is_nan())?.floor();
        if index < 0.0 { len.checked_sub(-index as usize) } else { Some(index as usize) }
    }

    /// The slice that a step of a path stands for.
    pub(super) fn as_range(&self) -> Range<&Self> {
        let bound = |name: &str| if let Self::Object(entries) = self { entries.get(name.as_bytes()) } else { None };
        bound("start")..bound("end")
    }

    #[cold]
    pub(super) fn not_indexable(&self, index: &Self) -> Error {
        match (self, index) {
            (Self::List(list), Self::Str(name)) => {
                let (list, name) = (&list.place, name.as_bstr());
                Error::str(format_args!("{list}.{name}: {list} is a list; did you mean {list}[].{name}?"))
            }
            _ => Error::index(self.clone(), index.clone()),
        }
    }

    #[cold]
    pub(super) fn not_iterable(self) -> Error {
        Error::typ(self, "array or object")
    }
}

/// The positions that a slice covers among `len` elements.
pub fn bounds(range: Range<&Val>, len: usize) -> ValR<ops::Range<usize>> {
    let bound = |bound: Option<&Val>, default| match bound.filter(|bound| !bound.is_null()) {
        None => Ok(default),
        Some(number @ Val::Num(_)) => Ok(number.position(len).unwrap_or(0).min(len)),
        Some(other) => Err(Error::typ(other.clone(), "number")),
    };
    let start = bound(range.start, 0)?;
    Ok(start..bound(range.end, len)?.max(start))
}
