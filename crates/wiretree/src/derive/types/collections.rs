//! Lists and maps.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, Hash},
};

use crate::{
    Contiguous, Message, PathStep, ProtoError,
    derive::{
        decode::{Decode, Source},
        encode::Encode,
        kind::{self, List, Map, Number, Numeric, Single},
        types::pointers::Lent,
    },
    engine::{Entries, View},
    writer::{Form, Slot},
};

impl<K, P, T: Encode<K>> Encode<List<K>, P> for [T] {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        if self.is_empty() { Ok(()) } else { T::encode_all(self, slot) }
    }
}

impl<'a, K: Single, P, T: Decode<'a, K>> Decode<'a, List<K>, P> for Vec<T> {
    #[inline(always)]
    fn decode(list: View<'a>, source: Source<'a>) -> Result<Self, ProtoError> {
        T::decode_all(list, source)
    }

    #[inline(always)]
    fn absent(_: Option<View<'a>>, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(Self::new())
    }
}

impl<'a, K: Single, P, T: Decode<'a, K>, const N: usize> Decode<'a, List<K>, P> for [T; N] {
    #[inline]
    fn decode(list: View<'a>, source: Source<'a>) -> Result<Self, ProtoError> {
        let len = K::items(list).len();
        let items = if len == N { T::decode_all(list, source)? } else { Vec::new() };
        Self::try_from(items).ok().filter(|_| len == N).ok_or_else(|| ProtoError::wrong_length(len, N))
    }
}

impl<'a: 'b, 'b, W: Numeric, P> Decode<'a, List<Number<W>>, P> for Lent<'b, [W::Native]> {
    #[inline(always)]
    fn decode(list: View<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(Lent(W::Native::slice(list)))
    }
}

impl<'a: 'b, 'b, M: Message, P> Decode<'a, List<kind::Message<M>>, P> for Lent<'b, [M]> {
    #[inline(always)]
    fn decode(list: View<'a>, _: Source<'a>) -> Result<Self, ProtoError> {
        Ok(Lent(M::slice(list)))
    }
}

impl<K, V, P, Key: Encode<K>, Value: Encode<V>, S> Encode<Map<K, V>, P> for HashMap<Key, Value, S> {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        encode_entries(self.iter(), slot)
    }
}

impl<K, V, P, Key: Encode<K>, Value: Encode<V>> Encode<Map<K, V>, P> for BTreeMap<Key, Value> {
    #[inline(always)]
    fn encode(&self, slot: Slot<'_>) -> Result<(), ProtoError> {
        encode_entries(self.iter(), slot)
    }
}

#[inline(always)]
fn encode_entries<'a, K, V, Key: Encode<K> + 'a, Value: Encode<V> + 'a>(
    entries: impl Iterator<Item = (&'a Key, &'a Value)>,
    mut slot: Slot<'_>,
) -> Result<(), ProtoError> {
    for (key, value) in entries {
        let written = slot.reborrow().message(|mut entry| {
            key.encode(entry.reborrow().slot(1, Form::Tagged))?;
            value.encode(entry.slot(2, Form::Tagged))
        });
        written.map_err(|error| error.within(PathStep::UnnamedKey))?;
    }
    Ok(())
}

impl<'a, K: Single, V: Single, P, Key, Value, S> Decode<'a, Map<K, V>, P> for HashMap<Key, Value, S>
where
    Key: Decode<'a, K> + Eq + Hash,
    Value: Decode<'a, V>,
    S: BuildHasher + Default,
{
    #[inline]
    fn decode(raw: (Entries<'a>, usize), source: Source<'a>) -> Result<Self, ProtoError> {
        let mut map = Self::with_capacity_and_hasher(raw.0.len(), S::default());
        decode_entries::<K, V, _, _>(raw, source, |key, value| map.insert(key, value))?;
        Ok(map)
    }
}

impl<'a, K: Single, V: Single, P, Key, Value> Decode<'a, Map<K, V>, P> for BTreeMap<Key, Value>
where
    Key: Decode<'a, K> + Ord,
    Value: Decode<'a, V>,
{
    #[inline]
    fn decode(raw: (Entries<'a>, usize), source: Source<'a>) -> Result<Self, ProtoError> {
        let mut map = Self::new();
        decode_entries::<K, V, _, _>(raw, source, |key, value| map.insert(key, value))?;
        Ok(map)
    }
}

/// `insert` gives the value that it replaced. A key type of the program's own may take two keys for the same.
#[inline(always)]
fn decode_entries<'a, K: Single, V: Single, Key: Decode<'a, K>, Value: Decode<'a, V>>(
    (entries, index): (Entries<'a>, usize),
    source: Source<'a>,
    mut insert: impl FnMut(Key, Value) -> Option<Value>,
) -> Result<(), ProtoError> {
    for (key, value) in entries.iter() {
        let (raw_key, raw_value) = K::raw(key).zip(V::raw(value)).expect("a map holds what its schema says");
        let mut add = || match insert(Key::decode(raw_key, source)?, Value::decode(raw_value, source)?) {
            Some(_) => Err(ProtoError::new("the key is converted to the same as an earlier one")),
            None => Ok(()),
        };
        add().map_err(|error| error.within(PathStep::for_error(source.map_key(index, key))))?;
    }
    Ok(())
}
