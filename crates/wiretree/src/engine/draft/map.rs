//! The maps that a draft owns.

use std::collections::{BTreeMap, BTreeSet, btree_map};

use super::{Cell, wrong_shape};
use crate::engine::{Blob, Encoding, Entries, TableField, View};

/// A map. A key that is a number is held as bytes that sort as the number does, so one tree serves all key types.
#[derive(Clone)]
pub struct MapCell {
    key_kind: Encoding,
    entries: BTreeMap<Blob, Cell>,
    /// Whether it was emptied, which overrides the unknown entries of its field.
    was_cleared: bool,
    /// The keys that were put or removed, if its field has unknown entries for them to override.
    #[expect(clippy::box_collection, reason = "it is rare, and must not widen every cell")]
    edited_keys: Option<Box<BTreeSet<Blob>>>,
}

impl MapCell {
    pub(crate) fn new(field: &TableField) -> Self {
        let Some([key, _]) = field.map_fields() else { wrong_shape() };
        Self { key_kind: key.kind, entries: BTreeMap::new(), was_cleared: false, edited_keys: None }
    }

    pub(crate) fn collect(field: &TableField, entries: impl Iterator<Item = (Cell, Cell)>) -> Self {
        let mut map = Self::new(field);
        map.entries = entries.map(|(key, value)| (map.own_key(key), value)).collect();
        map
    }

    pub(super) fn noting_edits(&mut self) -> &mut Self {
        self.edited_keys.get_or_insert_default();
        self
    }

    pub(super) fn forget_edits(&mut self) {
        (self.was_cleared, self.edited_keys) = (false, None);
    }

    /// Whether an edit has replaced an unknown entry with this key.
    pub(super) fn overrides(&self, key: Option<View<'_>>) -> bool {
        let was_edited =
            |(keys, key): (&BTreeSet<Blob>, _)| Self::with_key(self.key_kind, key, |key| keys.contains(key));
        self.was_cleared || self.edited_keys.as_deref().zip(key).is_some_and(was_edited)
    }

    #[inline]
    fn note_edit(edited_keys: &mut Option<Box<BTreeSet<Blob>>>, key: &[u8]) {
        if let Some(keys) = edited_keys {
            keys.insert(Blob::from_slice(key));
        }
    }

    #[inline]
    fn own_key(&self, key: Cell) -> Blob {
        match key {
            Cell::Bits(bits) => Blob::from_slice(&self.key_kind.rank(bits).to_be_bytes()),
            key => key.into_blob(),
        }
    }

    fn with_key<T>(key_kind: Encoding, key: View<'_>, use_key: impl FnOnce(&[u8]) -> T) -> T {
        match key {
            View::Bits(bits) => use_key(&key_kind.rank(bits).to_be_bytes()),
            _ => use_key(key.bytes().unwrap_or_default()),
        }
    }

    #[inline]
    pub(crate) fn view_entry<'a>(
        key_kind: Encoding,
        (key, value): (&'a Blob, &'a Cell),
    ) -> Option<(View<'a>, View<'a>)> {
        let key = if key_kind.is_text() {
            key.view()
        } else {
            View::Bits(key_kind.rank(u64::from_be_bytes(key.bytes().try_into().ok()?)))
        };
        Some((key, value.view()?))
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View::Map(Entries::Draft(self))
    }

    pub(crate) fn key_kind(&self) -> Encoding {
        self.key_kind
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn iter(&self) -> btree_map::Iter<'_, Blob, Cell> {
        self.entries.iter()
    }

    pub(crate) fn get(&self, key: View<'_>) -> Option<View<'_>> {
        Self::with_key(self.key_kind, key, |key| self.entries.get(key))?.view()
    }

    pub(crate) fn get_mut(&mut self, key: View<'_>) -> Option<&mut Cell> {
        Self::with_key(self.key_kind, key, |key| {
            self.entries.get_mut(key).inspect(|_| Self::note_edit(&mut self.edited_keys, key))
        })
    }

    #[inline]
    pub(crate) fn get_or_insert_with(&mut self, key: Cell, make: impl FnOnce() -> Cell) -> &mut Cell {
        let key = self.own_key(key);
        Self::note_edit(&mut self.edited_keys, key.bytes());
        self.entries.entry(key).or_insert_with(make)
    }

    /// Says whether the key is new.
    pub(crate) fn insert(&mut self, key: Cell, value: Cell) -> bool {
        let key = self.own_key(key);
        Self::note_edit(&mut self.edited_keys, key.bytes());
        self.entries.insert(key, value).is_none()
    }

    /// Says whether the key was there.
    pub(crate) fn remove(&mut self, key: View<'_>) -> bool {
        Self::with_key(self.key_kind, key, |key| {
            Self::note_edit(&mut self.edited_keys, key);
            self.entries.remove(key).is_some()
        })
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(View<'_>, View<'_>) -> bool) {
        self.entries.retain(|key, value| {
            let is_kept = Self::view_entry(self.key_kind, (key, value)).is_some_and(|(key, value)| keep(key, value));
            if !is_kept {
                Self::note_edit(&mut self.edited_keys, key.bytes());
            }
            is_kept
        });
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.was_cleared = true;
    }

    /// Takes the entries of `other`, which replace those with the same key.
    pub(crate) fn append(&mut self, other: Self) {
        other.entries.keys().for_each(|key| Self::note_edit(&mut self.edited_keys, key.bytes()));
        self.entries.extend(other.entries);
    }

    pub(crate) fn map_entries(self, change: impl FnMut((Blob, Cell)) -> (Blob, Cell)) -> Self {
        Self { entries: self.entries.into_iter().map(change).collect(), ..self }
    }

    pub(super) fn into_values(self) -> impl Iterator<Item = Cell> {
        self.entries.into_values()
    }
}
