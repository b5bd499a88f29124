//! The maps that a draft owns.
//!
//! Entries are kept as they come, with a hash table to find them by. They are sorted only when somebody iterates, and
//! then by a list of their positions. A map that is opened over a parsed one holds only the keys that were put or
//! removed since, and is read merged with its base.

#![forbid(unsafe_code)]

use std::{
    cmp::Ordering,
    collections::BTreeSet,
    hash::BuildHasher,
    mem,
    ops::Range,
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
};

use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use super::{Blob, Place, ValueCell, blob::pack, block::Counted, wrong_shape};
use crate::{
    engine::{
        Encoding, Entries, TableField, View,
        index::{ParsedEntries, SharedEntries},
    },
    stack::Depth,
};

/// A map of up to this many entries is searched by their hashes alone, without a table.
const MAX_SCANNED: usize = 32;

/// After this many removals from a base it is copied, so that iterating does not skip ever more of it.
const MAX_HIDDEN: usize = 32;

/// After this many edits that nobody has iterated over, sorting anew is cheaper than keeping the order up to date.
const MAX_UNREAD_EDITS: u32 = 64;

/// A map, which drafts share until one of them edits it.
#[derive(Clone)]
#[repr(transparent)]
pub struct MapCell(Counted<Contents>);

#[derive(Clone)]
struct Contents {
    key_kind: Encoding,
    entries: Vec<Entry>,
    /// The positions of the entries by hash, or empty while there are few.
    positions: HashTable<usize>,
    hasher: DefaultHashBuilder,
    /// A bit for each hash that was added, modulo 64. It spares most new keys of a small map their search.
    seen: u64,
    order: Order,
    unchecked: Unchecked,
    base: Option<SharedEntries>,
    /// The number of keys that have a value, here or in the base.
    len: usize,
    /// How many keys were removed from the base.
    hidden: usize,
    /// Whether it was emptied, which overrides the unknown entries of its field.
    was_cleared: bool,
    /// The keys that were put or removed, if its field has unknown entries for them to override.
    edited_keys: Option<BTreeSet<(u64, Vec<u8>)>>,
}

#[derive(Clone)]
struct Entry {
    hash: u64,
    key: ValueCell,
    /// `None` hides the base's entry with this key.
    value: Option<ValueCell>,
}

/// The positions of the entries by ascending key, once somebody has asked for them.
#[derive(Default)]
struct Order {
    positions: OnceLock<Vec<usize>>,
    unread_edits: AtomicU32,
}

impl Clone for Order {
    fn clone(&self) -> Self {
        Self { positions: self.positions.clone(), unread_edits: self.unread_edits.load(Relaxed).into() }
    }
}

/// Which values may lack a required field. It keeps `build()` after each put cheap.
#[derive(Default)]
struct Unchecked {
    /// Those that have changed since the last check that passed, or `None` for all.
    positions: Option<Vec<usize>>,
    /// Whether a check has passed since the last change.
    has_passed: AtomicBool,
}

impl Unchecked {
    #[inline(always)]
    fn add(&mut self, position: usize, entries: usize) {
        if mem::take(self.has_passed.get_mut()) {
            self.positions.get_or_insert_default().clear();
        }
        match &mut self.positions {
            Some(positions) if positions.len() < entries => positions.push(position),
            Some(_) => self.positions = None,
            None => {}
        }
    }
}

impl Clone for Unchecked {
    fn clone(&self) -> Self {
        Self { positions: self.positions.clone(), has_passed: self.has_passed.load(Relaxed).into() }
    }
}

/// A key of any type, such that keys of one type compare as they should: a number by its rank, a string by its bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a>(u64, &'a [u8]);

impl<'a> Key<'a> {
    #[inline(always)]
    fn of(view: View<'a>, kind: Encoding) -> Self {
        match view {
            View::Bits(bits) => Self(kind.rank(bits), &[]),
            _ => Self(0, view.bytes().unwrap_or_default()),
        }
    }

    /// A number that orders most keys without a look at their bytes.
    #[inline(always)]
    fn prefix(self) -> u64 {
        match self.1.first_chunk() {
            Some(first) => u64::from_be_bytes(*first),
            None => self.0 | pack(self.1).swap_bytes(),
        }
    }

    fn to_owned(self) -> (u64, Vec<u8>) {
        (self.0, self.1.to_vec())
    }
}

/// The hash of a key, and the position of its entry if it has one.
type Probe = (u64, Option<usize>);

impl Contents {
    fn new(key_kind: Encoding) -> Self {
        Self {
            key_kind,
            entries: Vec::new(),
            positions: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            seen: 0,
            order: Order::default(),
            unchecked: Unchecked::default(),
            base: None,
            len: 0,
            hidden: 0,
            was_cleared: false,
            edited_keys: None,
        }
    }

    #[inline(always)]
    fn key_at(&self, position: usize) -> Key<'_> {
        Key::of(self.entries[position].key.element_view(), self.key_kind)
    }

    #[inline(always)]
    fn find(&self, key: View<'_>) -> Probe {
        let bytes = key.bytes().unwrap_or_default();
        let hash = key.bits().map_or_else(|| self.hasher.hash_one(bytes), |bits| self.hasher.hash_one(bits));
        if self.seen & 1 << (hash % 64) == 0 {
            return (hash, None);
        }
        let bits = key.bits();
        let has_key = move |entry: &Entry| match &entry.key {
            ValueCell::Blob(blob) => blob.bytes() == bytes,
            ValueCell::Bits(own) => bits == Some(*own),
            _ => false,
        };
        if self.positions.is_empty() {
            return (hash, self.entries.iter().position(|entry| entry.hash == hash && has_key(entry)));
        }
        (hash, self.positions.find(hash, |position| has_key(&self.entries[*position])).copied())
    }

    #[inline(always)]
    fn in_base(&self, key: View<'_>) -> Option<View<'_>> {
        self.base.as_ref()?.get().find(key)
    }

    /// Adds an entry for a key that has none, and gives its position.
    #[inline(always)]
    fn add(&mut self, hash: u64, key: View<'_>, value: Option<ValueCell>) -> usize {
        let position = self.entries.len();
        if self.order.positions.get().is_some() {
            self.update_order(key, |order, at| order.insert(at, position));
        }
        if self.entries.capacity() == 0 && self.base.is_none() {
            self.entries.reserve_exact(8);
        }
        let key = key.bits().map_or_else(|| ValueCell::Blob(Blob::from_view(key)), ValueCell::Bits);
        self.entries.push(Entry { hash, key, value });
        self.seen |= 1 << (hash % 64);
        if !self.positions.is_empty() || position == MAX_SCANNED {
            self.index_from(self.positions.len());
        }
        position
    }

    fn index_from(&mut self, first: usize) {
        let hash_at = |position: &usize| self.entries[*position].hash;
        self.positions.reserve(self.entries.len() - first, hash_at);
        for position in first..self.entries.len() {
            self.positions.insert_unique(hash_at(&position), position, hash_at);
        }
    }

    /// Takes out an entry. The last one moves into its place.
    fn delete(&mut self, position: usize) {
        let last = self.entries.len() - 1;
        let [key, last_key] = [position, last].map(|at| self.entries[at].key.clone());
        self.update_order(key.view(), |order, at| _ = order.remove(at));
        if let Ok(indexed) = self.positions.find_entry(self.entries[position].hash, |found| *found == position) {
            indexed.remove();
        }
        if position != last {
            self.update_order(last_key.view(), |order, at| order[at] = position);
            if let Some(moved) = self.positions.find_mut(self.entries[last].hash, |found| *found == last) {
                *moved = position;
            }
        }
        self.unchecked.add(position, self.entries.len());
        self.entries.swap_remove(position);
    }

    /// Calls `update` with the order, if there is one worth keeping, and with where `key` belongs in it.
    #[inline(never)]
    fn update_order(&mut self, key: View<'_>, update: impl FnOnce(&mut Vec<usize>, usize)) {
        let Some(order) = self.order.positions.get() else { return };
        let at = order.partition_point(|position| self.key_at(*position) < Key::of(key, self.key_kind));
        *self.order.unread_edits.get_mut() += 1;
        match self.order.positions.get_mut() {
            Some(order) if *self.order.unread_edits.get_mut() <= MAX_UNREAD_EDITS => update(order, at),
            _ => self.order = Order::default(),
        }
    }

    #[inline]
    fn order(&self) -> &[usize] {
        if self.order.unread_edits.load(Relaxed) != 0 {
            self.order.unread_edits.store(0, Relaxed);
        }
        if self.entries.len() <= 1 {
            return &[0][..self.entries.len()];
        }
        self.order.positions.get_or_init(|| {
            let mut keys: SmallVec<[_; MAX_SCANNED]> =
                (0..self.entries.len()).map(|position| (self.key_at(position).prefix(), position)).collect();
            keys.sort_unstable_by_key(|key| key.0);
            for ties in keys.chunk_by_mut(|a, b| a.0 == b.0).filter(|ties| ties.len() > 1) {
                ties.sort_unstable_by_key(|key| self.key_at(key.1));
            }
            keys.iter().map(|key| key.1).collect()
        })
    }

    /// Copies in the entries of the base, and lets go of it.
    fn absorb_base(&mut self) {
        let Some(base) = self.base.take() else { return };
        let parsed = base.get();
        self.order = Order::default();
        for (key, value) in (0..parsed.len()).filter_map(|index| parsed.get(index)) {
            if let (hash, None) = self.find(key) {
                self.add(hash, key, Some(ValueCell::from_parsed(value, parsed.document())));
            }
        }
        self.keep_entries(|entry| entry.value.is_some());
    }

    /// For a map without a base.
    fn keep_entries(&mut self, keep: impl FnMut(&Entry) -> bool) {
        self.entries.retain(keep);
        self.entries.shrink_to(2 * self.entries.len());
        (self.len, self.hidden) = (self.entries.len(), 0);
        (self.positions, self.order, self.unchecked) = Default::default();
        if self.len > MAX_SCANNED {
            self.index_from(0);
        }
    }

    #[inline(always)]
    fn note_edit(&mut self, key: View<'_>) {
        if let Some(keys) = &mut self.edited_keys {
            keys.insert(Key::of(key, self.key_kind).to_owned());
        }
    }

    fn note_edits(&mut self, positions: impl Iterator<Item = usize>) {
        if let Some(mut keys) = self.edited_keys.take() {
            keys.extend(positions.map(|position| self.key_at(position).to_owned()));
            self.edited_keys = Some(keys);
        }
    }

    /// The position of the value of `key`, which is about to be edited, and so is copied out of the base if it is there.
    /// If there is no value, gives what [`Self::find`] does.
    #[inline(always)]
    fn own_position(&mut self, key: View<'_>) -> Result<usize, Probe> {
        let found = self.find(key);
        let position = match (found, &self.base) {
            ((_, Some(position)), _) if self.entries[position].value.is_some() => position,
            ((hash, None), Some(base)) if let Some(value) = base.get().find(key) => {
                self.add(hash, key, Some(ValueCell::from_parsed(value, base.get().document())))
            }
            _ => return Err(found),
        };
        self.note_edit(key);
        self.unchecked.add(position, self.entries.len());
        Ok(position)
    }

    /// Sets the value of `key`. Gives its position, and whether the key is new.
    #[inline(always)]
    fn insert(&mut self, key: View<'_>, found: Probe, value: ValueCell) -> (usize, bool) {
        self.note_edit(key);
        let (position, is_new) = match found {
            (_, Some(position)) => (position, self.entries[position].value.replace(value).is_none()),
            (hash, None) => (self.add(hash, key, Some(value)), self.in_base(key).is_none()),
        };
        self.len += usize::from(is_new);
        self.unchecked.add(position, self.entries.len());
        (position, is_new)
    }
}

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
        let in_base = 0..self.base().map_or(0, ParsedEntries::len);
        MapCellIter { map: &self.0, order: self.0.order(), in_base, len: self.len() }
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

/// The entries of a map and of its base, merged by ascending key.
#[derive(Clone)]
pub(crate) struct MapCellIter<'a> {
    map: &'a Contents,
    order: &'a [usize],
    in_base: Range<usize>,
    len: usize,
}

impl<'a> MapCellIter<'a> {
    pub(in crate::engine) fn len(&self) -> usize {
        self.len
    }

    /// Takes the entry with the lowest key, or from the back the one with the highest.
    #[inline(always)]
    pub(in crate::engine) fn take<const FROM_BACK: bool>(&mut self) -> Option<(View<'a>, View<'a>)> {
        if self.map.base.is_some() {
            return self.take_merged::<FROM_BACK>();
        }
        let position = if FROM_BACK { self.order.split_off_last() } else { self.order.split_off_first() };
        let Entry { key, value, .. } = &self.map.entries[*position?];
        self.len -= 1;
        Some((key.element_view(), value.as_ref()?.element_view()))
    }

    #[inline(never)]
    fn take_merged<const FROM_BACK: bool>(&mut self) -> Option<(View<'a>, View<'a>)> {
        loop {
            let own = if FROM_BACK { self.order.last() } else { self.order.first() };
            let own = own.map(|position| &self.map.entries[*position]);
            let index = if FROM_BACK { self.in_base.clone().next_back() } else { self.in_base.clone().next() };
            let parsed = index.and_then(|index| self.map.base.as_ref()?.get().get(index));
            // `Less` if our own entry is the next one, and `Equal` if it also hides the base's.
            let turn = match (own, parsed) {
                (None, None) => return None,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(own), Some((key, _))) => {
                    let order = Key::of(own.key.view(), self.map.key_kind).cmp(&Key::of(key, self.map.key_kind));
                    if FROM_BACK { order.reverse() } else { order }
                }
            };
            if turn.is_ge() {
                _ = if FROM_BACK { self.in_base.next_back() } else { self.in_base.next() };
            }
            if turn.is_le() {
                _ = if FROM_BACK { self.order.split_off_last() } else { self.order.split_off_first() };
            }
            let entry = match own {
                Some(own) if turn.is_le() => own.value.as_ref().map(|value| (own.key.view(), value.view())),
                _ => parsed,
            };
            if entry.is_some() {
                self.len -= 1;
                return entry;
            }
        }
    }
}
