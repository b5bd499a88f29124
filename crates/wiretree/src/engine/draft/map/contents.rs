//! The entries of a map, with their hash table and their order.

use std::{
    collections::BTreeSet,
    hash::BuildHasher,
    mem,
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
};

use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use crate::engine::{
    Encoding, View,
    draft::{Blob, ValueCell, blob::pack},
    index::SharedEntries,
};

/// A map of up to this many entries is searched by their hashes alone, without a table.
const MAX_SCANNED: usize = 32;

/// After this many edits that nobody has iterated over, sorting anew is cheaper than keeping the order up to date.
const MAX_UNREAD_EDITS: u32 = 64;

/// What the drafts that share a map point to.
#[derive(Clone)]
pub(super) struct Contents {
    pub key_kind: Encoding,
    pub entries: Vec<Entry>,
    /// The positions of the entries by hash, or empty while there are few.
    pub positions: HashTable<usize>,
    pub hasher: DefaultHashBuilder,
    /// A bit for each hash that was added, modulo 64. It spares most new keys of a small map their search.
    pub seen: u64,
    pub order: Order,
    pub unchecked: Unchecked,
    pub base: Option<SharedEntries>,
    /// The number of keys that have a value, here or in the base.
    pub len: usize,
    /// How many keys were removed from the base.
    pub hidden: usize,
    /// Whether it was emptied, which overrides the unknown entries of its field.
    pub was_cleared: bool,
    /// The keys that were put or removed, if its field has unknown entries for them to override.
    pub edited_keys: Option<BTreeSet<(u64, Vec<u8>)>>,
}

#[derive(Clone)]
pub(super) struct Entry {
    hash: u64,
    pub key: ValueCell,
    /// `None` hides the base's entry with this key.
    pub value: Option<ValueCell>,
}

/// The positions of the entries by ascending key, once somebody has asked for them.
#[derive(Default)]
pub(super) struct Order {
    pub positions: OnceLock<Vec<usize>>,
    unread_edits: AtomicU32,
}

impl Clone for Order {
    fn clone(&self) -> Self {
        Self { positions: self.positions.clone(), unread_edits: self.unread_edits.load(Relaxed).into() }
    }
}

/// Which values may lack a required field. It keeps `build()` after each put cheap.
#[derive(Default)]
pub(super) struct Unchecked {
    /// Those that have changed since the last check that passed, or `None` for all.
    pub positions: Option<Vec<usize>>,
    /// Whether a check has passed since the last change.
    pub has_passed: AtomicBool,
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
pub(super) struct Key<'a>(u64, &'a [u8]);

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn of(view: View<'a>, kind: Encoding) -> Self {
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

    pub fn to_owned(self) -> (u64, Vec<u8>) {
        (self.0, self.1.to_vec())
    }
}

/// The hash of a key, and the position of its entry if it has one.
pub(super) type Probe = (u64, Option<usize>);

impl Contents {
    pub fn new(key_kind: Encoding) -> Self {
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
    pub fn find(&self, key: View<'_>) -> Probe {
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
    pub fn in_base(&self, key: View<'_>) -> Option<View<'_>> {
        self.base.as_ref()?.get().find(key)
    }

    /// Adds an entry for a key that has none, and gives its position.
    #[inline(always)]
    pub fn add(&mut self, hash: u64, key: View<'_>, value: Option<ValueCell>) -> usize {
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
    pub fn delete(&mut self, position: usize) {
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
    pub fn order(&self) -> &[usize] {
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
    pub fn absorb_base(&mut self) {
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
    pub fn keep_entries(&mut self, keep: impl FnMut(&Entry) -> bool) {
        self.entries.retain(keep);
        self.entries.shrink_to(2 * self.entries.len());
        (self.len, self.hidden) = (self.entries.len(), 0);
        (self.positions, self.order, self.unchecked) = Default::default();
        if self.len > MAX_SCANNED {
            self.index_from(0);
        }
    }

    #[inline(always)]
    pub fn note_edit(&mut self, key: View<'_>) {
        if let Some(keys) = &mut self.edited_keys {
            keys.insert(Key::of(key, self.key_kind).to_owned());
        }
    }

    pub fn note_edits(&mut self, positions: impl Iterator<Item = usize>) {
        if let Some(mut keys) = self.edited_keys.take() {
            keys.extend(positions.map(|position| self.key_at(position).to_owned()));
            self.edited_keys = Some(keys);
        }
    }

    /// The position of the value of `key`, which is about to be edited, and so is copied out of the base if it is there.
    /// If there is no value, gives what [`Self::find`] does.
    #[inline(always)]
    pub fn own_position(&mut self, key: View<'_>) -> Result<usize, Probe> {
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
    pub fn insert(&mut self, key: View<'_>, found: Probe, value: ValueCell) -> (usize, bool) {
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
