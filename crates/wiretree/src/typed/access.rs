//! The calls that generated accessors make. `index` is a field's position in its message's table.

use super::{Builder, Contiguous, Element, IntoElement, List, ListMut, Map, MapMut, Message};
use crate::engine::{self, Cell, Entries, FieldKey, Handle, Label, Shape, Slot, View, present};

impl Handle {
    /// Applies `read` to a field. It is inlined for a field in a slot, and called for any other.
    #[inline(always)]
    fn read<'a, T>(&'a self, index: usize, shape: Shape, read: impl Fn(Option<View<'a>>) -> T) -> T {
        #[inline(never)]
        fn elsewhere<'a, T>(handle: &'a Handle, index: usize, read: impl Fn(Option<View<'a>>) -> T) -> T {
            read(handle.view(FieldKey::Own(index)))
        }
        match self.slot(index, shape) {
            Slot::Here(view) => read(Some(view)),
            Slot::Absent => read(None),
            Slot::Elsewhere => elsewhere(self, index, read),
        }
    }

    /// Whether a field with presence is set.
    #[inline]
    pub fn has(&self, index: usize) -> bool {
        let present = self.present_bits();
        (index < engine::SLOTS && present >> index & 1 != 0)
            || (present & present::ELSEWHERE != 0 && self.view(FieldKey::Own(index)).is_some())
    }

    /// A singular field, if it is set.
    #[inline(always)]
    pub fn get<T: Element + ?Sized>(&self, index: usize) -> Option<T::Item<'_>> {
        self.read(index, T::SHAPE, |view| view.and_then(T::from_view))
    }

    /// A singular field, or its default.
    #[inline(always)]
    pub fn get_or<'a, T: Element + ?Sized>(&'a self, index: usize, default: T::Item<'a>) -> T::Item<'a> {
        self.get::<T>(index).unwrap_or(default)
    }

    /// A message field, or the default instance.
    #[inline(always)]
    pub fn message<M: Message>(&self, index: usize) -> &M {
        self.get::<M>(index).unwrap_or_else(|| M::default_instance())
    }

    /// A list of numbers or messages.
    #[inline(always)]
    pub fn slice<T: Contiguous>(&self, index: usize) -> &[T] {
        self.read(index, T::LIST_SHAPE, |view| view.map_or(&[][..], T::slice))
    }

    /// A list of strings, bytes or enums.
    #[inline(always)]
    pub fn list<T: Element + ?Sized>(&self, index: usize) -> List<'_, T> {
        self.read(index, T::LIST_SHAPE, List::new)
    }

    /// A map.
    #[inline]
    pub fn map<K: Element + ?Sized, V: Element + ?Sized>(&self, index: usize) -> Map<'_, K, V> {
        Map::new(if let Some(View::Map(entries)) = self.view(FieldKey::Own(index)) { entries } else { Entries::Empty })
    }

    /// The index of the field that is set in the oneof at `index`.
    #[inline]
    pub fn oneof_case(&self, index: usize) -> Option<usize> {
        let oneof = self.table().oneof(index);
        match self.present_bits() & oneof.bits {
            0 => None,
            present::ELSEWHERE => self.first_set(&oneof.members),
            bits => Some(bits.trailing_zeros() as usize),
        }
    }

    #[inline(never)]
    fn first_set(&self, indices: &[usize]) -> Option<usize> {
        indices.iter().copied().find(|index| self.has(*index))
    }

    /// Sets a singular field.
    #[inline]
    pub fn set<T: Element + ?Sized>(&mut self, index: usize, value: impl IntoElement<T>) {
        self.offer(index, value, Self::set_cell);
    }

    /// Clears any field.
    pub fn clear(&mut self, index: usize) {
        self.clear_key(FieldKey::Own(index));
    }

    /// Appends to a list.
    #[inline]
    pub fn push<T: Element + ?Sized>(&mut self, index: usize, value: impl IntoElement<T>) {
        self.offer(index, value, Self::push_cell);
    }

    /// Appends all of `values` to a list.
    #[inline]
    pub fn extend<T: Element + ?Sized>(&mut self, index: usize, values: impl IntoIterator<Item: IntoElement<T>>) {
        let values = values.into_iter();
        if T::SHAPE != Shape::Bits || self.table().field(FieldKey::Own(index)).label != Label::Packed {
            values.for_each(|value| self.push(index, value));
        } else if let Some(values) = self.try_append_packed(index, values, |value| value.into_cell().into_bits()) {
            self.list_mut::<T>(index).extend(values);
        }
    }

    /// Offers a value to the tape before it is made into a cell for `store`.
    #[inline(always)]
    fn offer<T: Element + ?Sized>(
        &mut self,
        index: usize,
        value: impl IntoElement<T>,
        store: fn(&mut Self, FieldKey, Cell),
    ) {
        if T::SHAPE == Shape::Bits {
            let bits = value.into_cell().into_bits();
            if !self.try_append(index, View::Bits(bits)) {
                store(self, FieldKey::Own(index), Cell::Bits(bits));
            }
        } else if !value.peek().is_some_and(|view| self.try_append(index, view)) {
            store(self, FieldKey::Own(index), value.into_cell());
        }
    }

    /// The builder of a message field, which is set if it was not.
    #[inline]
    pub fn message_mut<B: Builder>(&mut self, index: usize) -> &mut B {
        engine::wrap_mut(self.child_mut(FieldKey::Own(index)))
    }

    /// A list, to edit.
    #[inline]
    pub fn list_mut<T: Element + ?Sized>(&mut self, index: usize) -> &mut ListMut<T> {
        ListMut::of(self.list_cell_mut(FieldKey::Own(index)))
    }

    /// A map, to edit.
    #[inline]
    pub fn map_mut<K: Element + ?Sized, V: Element + ?Sized>(&mut self, index: usize) -> &mut MapMut<K, V> {
        MapMut::of(self.map_cell_mut(FieldKey::Own(index)))
    }
}
