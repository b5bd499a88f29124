//! The maps that a draft owns.
//!
//! Entries are kept as they come, with a hash table to find them by. They are sorted only when somebody iterates, and
//! then by a list of their positions. A map that is opened over a parsed one holds only the keys that were put or
//! removed since, and is read merged with its base.

#![forbid(unsafe_code)]

mod contents;
mod iter;

use std::{collections::BTreeSet, mem, sync::atomic::Ordering::Relaxed};

use self::contents::{Contents, Entry, Key, Unchecked};
pub(crate) use self::iter::MapCellIter;
use super::{Place, ValueCell, block::Counted, wrong_shape};
use crate::{
    engine::{
        Entries, TableField, View,
        index::{ParsedEntries, SharedEntries},
    },
    stack::Depth,
};

/// After this many removals from a base it is copied, so that iterating does not skip ever more of it.
const MAX_HIDDEN: usize = 32;

/// A map, which drafts share until one of them edits it.
#[derive(Clone)]
#[repr(transparent)]
pub struct MapCell(Counted<Contents>);

impl MapCell {
    pub(crate) fn new(field: &TableField) -> Self {
        let Some([key, _]) = field.map_fields() else { wrong_shape() };
        Self(Counted::new(Contents::new(key.kind)))
    }

    pub(super) fn over(base: ParsedEntries<'_>) -> Self {
        Self(Counted::new(Contents {
            base: Some(base.share()),
            len: base.len(),
            ..Contents::new(base.key_field().kind)
        }))
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View::Map(Entries::Draft(self))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len
    }

    pub(in crate::engine) fn base(&self) -> Option<ParsedEntries<'_>> {
        self.0.base.as_ref().map(SharedEntries::get)
    }

    #[inline]
    pub(in crate::engine) fn iter(&self) -> MapCellIter<'_> {
        MapCellIter::new(&self.0)
    }

    /// Whether `is_complete` holds for each value that is not the base's. It is asked only about those that have changed
    /// since it last did.
    pub(in crate::engine) fn all_complete(&self, is_complete: impl Fn(View<'_>) -> bool) -> bool {
        let Contents { entries, unchecked, .. } = &*self.0;
        let is_fine = |entry: &Entry| entry.value.as_ref().is_none_or(|value| is_complete(value.element_view()));
        let has_passed = match &unchecked.positions {
            _ if unchecked.has_passed.load(Relaxed) => return true,
            Some(positions) => positions.iter().filter_map(|position| entries.get(*position)).all(is_fine),
            None => entries.iter().all(is_fine),
        };
        unchecked.has_passed.store(has_passed, Relaxed);
        has_passed
    }

    /// The keys and values that are not the base's, in no order.
    pub(in crate::engine) fn own_cells(&self) -> impl Iterator<Item = &ValueCell> {
        self.0.entries.iter().flat_map(|entry| [Some(&entry.key), entry.value.as_ref()]).flatten()
    }

    #[inline]
    pub(in crate::engine) fn get(&self, key: View<'_>) -> Option<View<'_>> {
        match self.0.find(key).1 {
            Some(position) => self.0.entries[position].value.as_ref().map(ValueCell::element_view),
            None => self.0.in_base(key),
        }
    }

    pub(in crate::engine) fn get_bits(&self, key: View<'_>) -> Option<&u64> {
        let Some(position) = self.0.find(key).1 else { return self.base()?.find_bits(key) };
        if let Some(ValueCell::Bits(bits)) = &self.0.entries[position].value { Some(bits) } else { None }
    }

    /// All entries by ascending key, to edit their values.
    pub(crate) fn entries_mut(&mut self) -> Vec<(View<'_>, Place<'_>)> {
        let map = self.0.make_mut();
        map.absorb_base();
        map.note_edits(0..map.entries.len());
        map.unchecked = Unchecked::default();
        let order = map.order().to_vec();
        let lend = map.entries.iter_mut().map(|Entry { key, value, .. }| Some((key.view(), value.as_mut()?.place())));
        let mut entries: Vec<_> = lend.collect();
        order.into_iter().filter_map(|position| entries[position].take()).collect()
    }

    pub(crate) fn get_mut(&mut self, key: View<'_>) -> Option<&mut ValueCell> {
        let map = self.0.make_mut();
        let position = map.own_position(key).ok()?;
        map.entries[position].value.as_mut()
    }

    /// The value of `key`, which is set to what `default` makes if it has none.
    #[inline]
    pub(crate) fn get_or_insert_with(&mut self, key: View<'_>, default: impl FnOnce() -> ValueCell) -> &mut ValueCell {
        let map = self.0.make_mut();
        let position = map.own_position(key).unwrap_or_else(|found| map.insert(key, found, default()).0);
        map.entries[position].value.as_mut().expect("it is the position of a value")
    }

    /// Says whether the key is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: View<'_>, value: ValueCell) -> bool {
        let map = self.0.make_mut();
        map.insert(key, map.find(key), value).1
    }

    /// Says whether the key was there.
    pub(crate) fn remove(&mut self, key: View<'_>) -> bool {
        let map = self.0.make_mut();
        map.note_edit(key);
        let ((hash, position), is_in_base) = (map.find(key), map.in_base(key).is_some());
        let was_there = position.map_or(is_in_base, |position| map.entries[position].value.take().is_some());
        match position {
            Some(position) if !is_in_base => map.delete(position),
            None if is_in_base => _ = map.add(hash, key, None),
            _ => {}
        }
        map.len -= usize::from(was_there);
        map.hidden += usize::from(was_there && is_in_base);
        if map.hidden > MAX_HIDDEN {
            map.absorb_base();
        }
        was_there
    }

    /// `keep` sees the entries by ascending key.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(View<'_>, View<'_>) -> bool) {
        let map = self.0.make_mut();
        map.absorb_base();
        // All verdicts come first, so that a panic in `keep` changes nothing.
        let mut verdicts = vec![false; map.entries.len()];
        for &position in map.order() {
            let Entry { key, value, .. } = &map.entries[position];
            verdicts[position] = value.as_ref().is_some_and(|value| keep(key.view(), value.view()));
        }
        map.note_edits((0..verdicts.len()).filter(|position| !verdicts[*position]));
        let mut verdicts = verdicts.into_iter();
        map.keep_entries(|_| verdicts.next() == Some(true));
    }

    pub(crate) fn clear(&mut self) {
        self.0 = Counted::new(Contents { was_cleared: true, ..Contents::new(self.0.key_kind) });
    }

    /// Takes the entries of `other`, which replace those with the same key.
    pub(super) fn append(&mut self, mut other: Self) {
        let other = other.0.make_mut();
        other.absorb_base();
        for Entry { key, value, .. } in mem::take(&mut other.entries) {
            value.map(|value| self.insert(key.view(), value));
        }
    }

    /// A map without a base, whose values are what `change` makes of these.
    pub(super) fn map_values(mut self, mut change: impl FnMut(ValueCell) -> ValueCell) -> Self {
        let map = self.0.make_mut();
        map.absorb_base();
        map.unchecked = Unchecked::default();
        map.entries.iter_mut().for_each(|entry| entry.value = entry.value.take().map(&mut change));
        self
    }

    /// Calls `add` with the start and size of each piece of memory that it has for itself.
    pub(super) fn for_each_allocation(&self, mut add: impl FnMut(*const u8, usize)) {
        let map = &*self.0;
        add((&raw const *map).cast(), Counted::<Contents>::SIZE);
        add(map.entries.as_ptr().cast(), map.entries.capacity() * size_of::<Entry>());
        map.positions.iter().next().inspect(|&first| add((&raw const *first).cast(), map.positions.allocation_size()));
        map.order.positions.get().inspect(|order| add(order.as_ptr().cast(), order.capacity() * size_of::<usize>()));
    }

    /// Drops it as part of a draft at `depth`.
    #[inline(never)]
    pub(super) fn drop_at(self, depth: Depth) {
        let Some(map) = self.0.into_last() else { return };
        map.entries.into_iter().filter_map(|entry| entry.value).for_each(|value| value.drop_at(depth));
    }
}

/// Which unknown entries of its field the edits of a map override.
impl MapCell {
    pub(super) fn start_noting_edits(&mut self) {
        self.0.make_mut().edited_keys.get_or_insert_default();
    }

    pub(super) fn has_noted_edits(&self) -> bool {
        self.0.was_cleared || self.0.edited_keys.is_some()
    }

    pub(super) fn forget_edits(&mut self) {
        let map = self.0.make_mut();
        (map.was_cleared, map.edited_keys) = (false, None);
    }

    /// Whether an edit has replaced an unknown entry with this key.
    pub(super) fn overrides(&self, key: Option<View<'_>>) -> bool {
        let was_edited = |(keys, key): (&BTreeSet<_>, _)| keys.contains(&Key::of(key, self.0.key_kind).to_owned());
        self.0.was_cleared || self.0.edited_keys.as_ref().zip(key).is_some_and(was_edited)
    }
}
