//! Guessing how large an index will be, so that it takes one allocation with little to spare.
//!
//! The type alone says too little: a list may hold one long string or a thousand messages. But the messages of one type
//! that a program meets are alike. So each thread remembers, for the types that it parses, how many words of index a byte
//! of input has lately taken. A wrong guess costs some room or one more allocation, and changes nothing else.

use std::{cell::Cell, ptr};

use crate::engine::Table;

/// Words for each byte, in units of `2^-SCALE`. Zero means that nothing is known.
type Density = u32;

const SCALE: u32 = 16;

/// No guess is higher, so that one odd message cannot push the next ones past the bound on memory.
const MAX_DENSITY: u64 = 4 << SCALE;

/// Types that fall on the same place share a guess.
const PLACES: usize = 64;

thread_local! {
    static DENSITIES: [Cell<Density>; PLACES] = const { [const { Cell::new(0) }; PLACES] };
}

/// The guess for one parse.
#[derive(Clone, Copy)]
pub(super) struct Forecast {
    place: usize,
    density: Density,
}

impl Forecast {
    #[inline(always)]
    pub(super) fn of(table: &Table) -> Self {
        let hash = (ptr::from_ref(table).addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = (hash >> (u64::BITS - PLACES.ilog2())) as usize;
        Self { place, density: DENSITIES.with(|densities| densities[place].get()) }
    }

    /// The words that an input will take, beside those of its outermost message.
    #[inline(always)]
    pub(super) fn words(self, input_len: usize) -> usize {
        usize::try_from((input_len as u64 * u64::from(self.density)) >> SCALE).unwrap_or(usize::MAX)
    }

    /// Takes in that it took `used` words. The guess creeps down while it holds, and jumps when it is far off or too low.
    #[inline(always)]
    pub(super) fn learn(self, input_len: usize, used: usize) {
        let expected = self.words(input_len);
        let density = if (expected / 2..=expected).contains(&used) {
            self.density - self.density / 256
        } else {
            let seen = (((used as u64 + used as u64 / 16 + 1) << SCALE) / (input_len as u64).max(1)).min(MAX_DENSITY);
            (if self.density == 0 { seen } else { seen.midpoint(self.density.into()) }) as Density
        };
        DENSITIES.with(|densities| densities[self.place].set(density));
    }
}
