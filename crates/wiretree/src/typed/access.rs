//! The calls that generated accessors make. `index` is a field's position in its message's table.

use super::{Builder, Contiguous, Element, IntoElement, List, ListMut, Map, MapMut, Message};
use crate::engine::{self, Blob, Entries, FieldKey, Handle, Lookup, Shape, ValueCell, View, present};

impl Handle {
    /// Applies `read` to a field. It is inlined for a field in a slot, and called for any other.
    ///
    /// The shape comes from a closure so that it is a constant in the called part too.
    #[inline(always)]
    pub(crate) fn read<'a, T, R>(&'a self, index: usize, shape: T, read: impl Fn(Option<View<'a>>) -> R) -> R
    where
        T: Fn() -> Shape,
    {
        #[inline(never)]
        fn elsewhere<'a, R>(
            handle: &'a Handle,
            index: usize,
            shape: impl Fn() -> Shape,
            read: impl Fn(Option<View<'a>>) -> R,
        ) -> R {
            read(handle.view_as(index, shape()))
        }
        match self.look_up(index, shape()) {
            Lookup::Here(view) => read(Some(view)),
            Lookup::Absent => read(None),
            Lookup::Elsewhere => elsewhere(self, index, shape, read),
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
        self.read(index, || T::SHAPE, |view| view.and_then(T::from_view))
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
        self.read(index, || T::LIST_SHAPE, |view| view.map_or(&[][..], T::slice))
    }

    /// A list of strings, bytes or enums.
    #[inline(always)]
    pub fn list<T: Element + ?Sized>(&self, index: usize) -> List<'_, T> {
        self.read(index, || T::LIST_SHAPE, List::new)
    }

    /// A map.
    #[inline]
    pub fn map<K: Element + ?Sized, V: Element + ?Sized>(&self, index: usize) -> Map<'_, K, V> {
        Map::new(if let Some(View::Map(entries)) = self.view_as(index, Shape::Map) { entries } else { Entries::Empty })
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
    #[inline(always)]
    pub fn set<T: Element + ?Sized>(&mut self, index: usize, value: impl IntoElement<T>) {
        let cell = value.into_cell();
        match T::SHAPE {
            Shape::Bits => self.store(index, Shape::Bits, cell.into_bits()),
            Shape::Message => {
                let child = self.adopt(cell.into_message());
                self.store(index, Shape::Message, child);
            }
            shape => self.store(index, shape, cell.into_blob()),
        }
    }

    /// Clears any field.
    pub fn clear(&mut self, index: usize) {
        self.clear_key(FieldKey::Own(index));
    }

    /// Appends to a list.
    #[inline]
    pub fn push<T: Element + ?Sized>(&mut self, index: usize, value: impl IntoElement<T>) {
        let (key, mut cell) = (FieldKey::Own(index), value.into_cell());
        if T::SHAPE == Shape::Message {
            cell = ValueCell::Message(self.adopt(cell.into_message()));
        }
        // Bytes may be meant for a list of strings whose UTF-8 is not verified.
        if T::SHAPE == Shape::Bytes && self.table().slot_shape(index) != Some(Shape::Blobs) {
            return self.push_cell(key, cell);
        }
        self.list_cell_mut(key, T::LIST_SHAPE, 0).push(T::LIST_SHAPE, cell);
    }

    /// Appends all of `values` to a list.
    #[inline]
    pub fn extend<T: Element + ?Sized>(&mut self, index: usize, values: impl IntoIterator<Item: IntoElement<T>>) {
        let values = values.into_iter();
        if T::SHAPE == Shape::Message {
            values.for_each(|value| self.push(index, value));
        } else if let (expected, None | Some(1..)) = values.size_hint() {
            ListMut::<T>::of(self.list_cell_mut(FieldKey::Own(index), T::LIST_SHAPE, expected)).extend(values);
        }
    }

    /// A string, to edit in place. It is set to `default` if it was not set.
    #[inline]
    pub fn string_mut(&mut self, index: usize, default: &str) -> &mut String {
        self.blob_mut(FieldKey::Own(index), Shape::Text, || Blob::from_text(default)).string_mut()
    }

    /// Bytes, to edit in place. They are set to `default` if they were not set.
    #[inline]
    pub fn bytes_mut(&mut self, index: usize, default: &[u8]) -> &mut Vec<u8> {
        self.blob_mut(FieldKey::Own(index), Shape::Bytes, || Blob::from_slice(default)).vec_mut()
    }

    /// The builder of a message field, which is set if it was not.
    #[inline]
    pub fn message_mut<B: Builder>(&mut self, index: usize) -> &mut B {
        engine::wrap_mut(self.child_mut(FieldKey::Own(index)))
    }

    /// The member of a oneof that is set, to edit in place.
    #[inline]
    pub fn member_mut<T: Element + ?Sized>(&mut self, index: usize) -> T::ItemMut<'_> {
        T::from_place(self.place(FieldKey::Own(index), T::SHAPE))
    }

    /// A list, to edit.
    #[inline]
    pub fn list_mut<T: Element + ?Sized>(&mut self, index: usize) -> &mut ListMut<T> {
        ListMut::of(self.list_cell_mut(FieldKey::Own(index), T::LIST_SHAPE, 0))
    }

    /// A map, to edit.
    #[inline]
    pub fn map_mut<K: Element + ?Sized, V: Element + ?Sized>(&mut self, index: usize) -> &mut MapMut<K, V> {
        MapMut::of(self.map_cell_mut(FieldKey::Own(index)))
    }
}
