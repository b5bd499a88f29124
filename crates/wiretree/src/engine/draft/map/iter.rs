//! Reading a map in the order of its keys.

use std::{cmp::Ordering, ops::Range};

use super::contents::{Contents, Entry, Key};
use crate::engine::View;

/// The entries of a map and of its base, merged by ascending key.
#[derive(Clone)]
pub(crate) struct MapCellIter<'a> {
    map: &'a Contents,
    order: &'a [usize],
    in_base: Range<usize>,
    len: usize,
}

impl<'a> MapCellIter<'a> {
    #[inline]
    pub(super) fn new(map: &'a Contents) -> Self {
        let in_base = 0..map.base.as_ref().map_or(0, |base| base.get().len());
        Self { map, order: map.order(), in_base, len: map.len }
    }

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
