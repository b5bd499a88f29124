//! Numbers and `bool` as elements.

use std::slice;

use super::{Addressable, AsKey, Contiguous, Element, IntoElement};
use crate::engine::{
    Entries, ListCell, Place, Shape, ValueCell, View, as_bool_mut, cast_slice, cast_slice_mut, low_half,
};

/// How a list holds a number of some width, and so where in a word that number lies.
trait Width {
    fn within(word: &u64) -> &Self;

    fn at(place: Place<'_>) -> &mut Self;
}

impl Width for bool {
    #[inline(always)]
    fn within(word: &u64) -> &Self {
        if *word == 0 { &false } else { &true }
    }

    #[inline(always)]
    fn at(place: Place<'_>) -> &mut Self {
        as_bool_mut(place.word64())
    }
}

impl Width for u32 {
    #[inline(always)]
    fn within(word: &u64) -> &Self {
        low_half(word)
    }

    #[inline(always)]
    fn at(place: Place<'_>) -> &mut Self {
        place.word32()
    }
}

impl Width for u64 {
    #[inline(always)]
    fn within(word: &u64) -> &Self {
        word
    }

    #[inline(always)]
    fn at(place: Place<'_>) -> &mut Self {
        place.word64()
    }
}

macro_rules! number {
    ($number:ty, $list:ident<$item:ty>, $cast:path, $cast_mut:path, |$bits:ident| $from_bits:expr, |$value:ident| $to_bits:expr) => {
        impl Element for $number {
            type Item<'a> = Self;
            type ItemMut<'a> = &'a mut Self;
            type Fallback = Self;
            const SHAPE: Shape = Shape::Bits;
            const LIST_SHAPE: Shape = Shape::$list;

            #[inline(always)]
            fn from_view(view: View<'_>) -> Option<Self> {
                view.bits().map(|$bits| $from_bits)
            }

            #[inline(always)]
            fn from_place(place: Place<'_>) -> &mut Self {
                &mut $cast_mut(slice::from_mut(<$item>::at(place)))[0]
            }

            fn from_fallback<'a>(fallback: Self) -> Self::Item<'a> {
                fallback
            }
        }

        impl Addressable for $number {
            fn in_map<'a>(entries: Entries<'a>, key: View<'_>) -> Option<&'a Self> {
                $cast(slice::from_ref(<$item>::within(entries.get_bits(key)?))).first()
            }
        }

        impl Contiguous for $number {
            type Mut = Self;

            #[inline(always)]
            fn slice(view: View<'_>) -> &[Self] {
                if let View::$list(items) = view { $cast(items) } else { &[] }
            }

            #[inline]
            fn mut_items(list: &ListCell) -> &[Self] {
                $cast(list.items::<$item>())
            }

            #[inline]
            fn mut_items_mut(list: &mut ListCell) -> &mut [Self] {
                $cast_mut(list.items_mut_from::<$item>(0))
            }
        }

        impl IntoElement<$number> for $number {
            #[inline(always)]
            fn into_cell(self) -> ValueCell {
                let $value = self;
                ValueCell::Bits($to_bits)
            }
        }

        impl IntoElement<$number> for &$number {
            #[inline(always)]
            fn into_cell(self) -> ValueCell {
                (*self).into_cell()
            }
        }

        impl AsKey<$number> for $number {
            #[inline]
            fn as_view(&self) -> View<'_> {
                let $value = *self;
                View::Bits($to_bits)
            }
        }

        impl AsKey<$number> for &$number {
            #[inline]
            fn as_view(&self) -> View<'_> {
                (**self).as_view()
            }
        }
    };
}

number!(bool, Bools<bool>, std::convert::identity, std::convert::identity, |bits| bits != 0, |value| value.into());
number!(i32, Words32<u32>, cast_slice, cast_slice_mut, |bits| bits as i32, |value| (value as u32).into());
number!(u32, Words32<u32>, cast_slice, cast_slice_mut, |bits| bits as u32, |value| value.into());
number!(f32, Words32<u32>, cast_slice, cast_slice_mut, |bits| f32::from_bits(bits as u32), |value| value
    .to_bits()
    .into());
number!(i64, Words64<u64>, cast_slice, cast_slice_mut, |bits| bits as i64, |value| value as u64);
number!(u64, Words64<u64>, cast_slice, cast_slice_mut, |bits| bits, |value| value);
number!(f64, Words64<u64>, cast_slice, cast_slice_mut, |bits| f64::from_bits(bits), |value| value.to_bits());
