//! Looking into values: `.[k]`, `.[a:b]` and `.[]`.

use std::ops;
use std::rc::Rc;

use bstr::ByteSlice;
use bytes::Bytes;
use jaq_core::val::Range;

use super::{Type, Val, ValError, ValR};

impl Val {
    /// How many elements, entries, characters or bytes there are.
    pub fn len(&self) -> usize {
        match self.plain() {
            Self::Bytes(bytes) => bytes.len(),
            Self::Array(array) => array.0.len(),
            Self::Object(object) => object.entries.len(),
            Self::Message(node) => node.set_fields().count(),
            Self::List(list) => list.len(),
            Self::Lazy(list) => list.len(),
            Self::Map(map) => map.len(),
            other => other.as_text().map_or(0, |text| text.chars().count()),
        }
    }

    pub fn item(&self, index: usize) -> Self {
        match self.plain() {
            Self::Array(array) => array.0.get(index).cloned().unwrap_or_default(),
            Self::List(list) => list.get(index),
            Self::Lazy(list) => list.get(index),
            Self::Bytes(bytes) => bytes.get(index).map_or(Self::Null, |byte| usize::from(*byte).into()),
            _ => Self::Null,
        }
    }

    /// The elements of an array; nothing for other types.
    pub fn items(self) -> impl Iterator<Item = Self> {
        (0..self.items_to_walk()).map(move |index| self.item(index))
    }

    fn items_to_walk(&self) -> usize {
        match self {
            Self::Lazy(list) if list.begin_walk().is_err() => 0,
            _ if self.type_of() == Type::Array => self.len(),
            _ => 0,
        }
    }

    /// As [`Self::items`], for a caller that holds them all. A few bytes can stand for a lazy list of any length.
    pub fn items_to_hold(self) -> ValR<impl Iterator<Item = Self>> {
        /// As in jq.
        const LONGEST_HELD: usize = 1 << 29;
        if let Self::Lazy(list) = &self
            && list.len() > LONGEST_HELD
        {
            return Err(ValError::str(format_args!("{} elements are too many to hold; take a slice", list.len())));
        }
        Ok(self.items())
    }

    pub fn into_items(self) -> ValR<Vec<Self>> {
        if self.type_of() == Type::Array {
            Ok(self.items_to_hold()?.collect())
        } else {
            Err(ValError::typ(self, "array"))
        }
    }

    /// The entries of an object; nothing for other types.
    pub fn entries(self) -> Box<dyn Iterator<Item = (Bytes, Self)>> {
        match self.into_plain() {
            Self::Object(object) => Box::new((0..object.entries.len()).filter_map(move |index| {
                object.entries.get_index(index).map(|(key, value)| (key.clone(), value.clone()))
            })),
            Self::Message(node) => Box::new(node.entries()),
            Self::Map(map) => Box::new(Rc::clone(&map).entries()),
            _ => Box::new(std::iter::empty()),
        }
    }

    pub fn is_unset_collection(&self) -> bool {
        matches!(self, Self::Unset(place) if place.is_collection())
    }

    pub fn get(&self, index: &Self) -> ValR {
        match (self, index.type_of()) {
            (Self::Message(node), _) if let Some(name) = index.as_text() => Ok(node.get(node.field(name)?)),
            _ if let Some(opening) = index.as_opening() => Ok(opening.open(self)?.into_val()),
            (Self::WellKnown(known), _) => known.get(index),
            (Self::Map(map), _) => Ok(map.get(&map.key(index)?)),
            (Self::Object(object), _) if let Some(key) = object.key(index) => {
                Ok(object.entries.get(&key).cloned().unwrap_or_default())
            }
            (Self::Array(_) | Self::List(_) | Self::Lazy(_) | Self::Bytes(_), Type::Number) => {
                Ok(index.position(self.len()).map_or(Self::Null, |index| self.item(index)))
            }
            (Self::Array(_) | Self::List(_) | Self::Lazy(_), Type::Array) => self.indices(index),
            (Self::Null, Type::String | Type::Number) => Ok(Self::Null),
            (_, Type::Object) => self.slice(index.as_range()?),
            (Self::Unset(place), _) => place.get_below(index),
            _ => Err(self.not_indexable(index)),
        }
    }

    pub fn get_path(&self, path: &[Self]) -> ValR {
        match path {
            [] => Ok(self.clone()),
            [first, rest @ ..] => rest.iter().try_fold(self.get(first)?, |value, step| value.get(step)),
        }
    }

    pub fn has(&self, key: &Self) -> ValR<bool> {
        match (self, key.as_number()) {
            (Self::Message(node), _) if let Some(name) = key.as_text() => {
                Ok(node.find(name).is_some_and(|field| node.has(field)))
            }
            (Self::WellKnown(known), _) => known.has(key),
            (Self::Map(map), _) => Ok(map.contains(&map.key(key)?)),
            (Self::Object(object), _) if let Some(key) = object.key(key) => Ok(object.entries.contains_key(&key)),
            (Self::Array(_) | Self::List(_) | Self::Lazy(_), Some(at)) => {
                Ok((0.0..self.len() as f64).contains(&at.to_f64().trunc()))
            }
            (Self::Null | Self::Unset(_), _) => Ok(false),
            _ => Err(self.not_indexable(key)),
        }
    }

    pub fn slice(&self, range: Range<&Self>) -> ValR {
        if self.is_null() {
            return Ok(if self.is_unset_collection() { self.clone() } else { Self::Null });
        }
        let ops::Range { start, end } = bounds(range, self.len())?;
        match self.plain() {
            Self::Bytes(bytes) => Ok(Self::Bytes(bytes.slice(start..end))),
            string if let Some(text) = string.as_text() => {
                let offset = |index| text.char_indices().nth(index).map_or(text.len(), |(offset, ..)| offset);
                Ok(self.derived(text.slice(offset(start)..offset(end))))
            }
            Self::Lazy(list) => Ok(Self::Lazy(Rc::new(list.slice(start..end)))),
            Self::Array(_) | Self::List(_) => Ok((start..end).map(|index| self.item(index)).collect()),
            _ => Err(ValError::typ(self.clone(), "array or string")),
        }
    }

    /// Where `part` stands in a string or an array. In bytes, positions count bytes, as their slices do.
    pub fn indices(&self, part: &Self) -> ValR {
        let found: Vec<usize> = match self.type_of() {
            Type::String => match self.searchable(part)? {
                Some((whole, part)) if !part.is_empty() => {
                    let starts: Box<dyn Iterator<Item = usize>> = match self.plain() {
                        Self::Bytes(_) => Box::new(0..whole.len()),
                        _ => Box::new(whole.char_indices().map(|(offset, ..)| offset)),
                    };
                    starts
                        .enumerate()
                        .filter(|(_, at)| whole[*at..].starts_with(part))
                        .map(|(index, _)| index)
                        .collect()
                }
                _ => Vec::new(),
            },
            Type::Array => {
                let run = part.clone().into_items().unwrap_or_else(|_| vec![part.clone()]);
                let starts = if run.is_empty() { 0 } else { (self.items_to_walk() + 1).saturating_sub(run.len()) };
                (0..starts).filter(|start| run.iter().zip(*start..).all(|(item, at)| *item == self.item(at))).collect()
            }
            _ if self.is_unset_collection() => return Ok(Self::Null),
            _ => return self.get(part),
        };
        Ok(found.into_iter().map(Self::from).collect())
    }

    /// The position that this number means among `len` elements, where negative ones count from the end.
    pub fn position(&self, len: usize) -> Option<usize> {
        let index = self.as_number().filter(|index| !index.is_nan())?.to_f64().trunc();
        if index < 0.0 { len.checked_sub(-index as usize) } else { Some(index as usize) }
    }

    /// The slice that a step of a path stands for.
    pub fn as_range(&self) -> ValR<Range<&Self>> {
        let bound =
            |name: &str| if let Self::Object(object) = self { object.entries.get(name.as_bytes()) } else { None };
        let range = bound("start").zip(bound("end")).map(|(start, end)| Some(start)..Some(end));
        range.ok_or_else(|| ValError::typ(self.clone(), "index or slice"))
    }

    #[cold]
    pub fn not_indexable(&self, index: &Self) -> ValError {
        match (self, index) {
            (Self::List(list), Self::Str(name)) => {
                let (list, name) = (&list.place, name.as_bstr());
                ValError::str(format_args!("{list}.{name}: {list} is a list; did you mean {list}[].{name}?"))
            }
            _ => ValError::index(self.clone(), index.clone()),
        }
    }
}

/// The positions that a slice covers among `len` elements. As in jq, fractions widen it.
pub fn bounds(range: Range<&Val>, len: usize) -> ValR<ops::Range<usize>> {
    let bound = |bound: Option<&Val>, default: usize| {
        let given = bound.filter(|bound| !bound.is_null()).map(Val::number).transpose()?;
        let at = given.filter(|number| !number.is_nan()).map_or(default as f64, |number| number.to_f64());
        ValR::Ok(if at < 0.0 { at + len as f64 } else { at }.clamp(0.0, len as f64))
    };
    let start = bound(range.start, 0)?.floor() as usize;
    Ok(start..(bound(range.end, len)?.ceil() as usize).max(start))
}
