//! Choosing records by their place.

/// Which records to read: past some at the start, a random share of the rest, and of those at most so many.
///
/// It counts the records that it is asked about, so one selection can be handed from reader to reader.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Selection {
    skip: u64,
    /// The fraction and the seed.
    sample: Option<(f64, u64)>,
    /// How many more may be chosen.
    limit: Option<u64>,
    seen: u64,
}

impl Selection {
    /// Every record.
    pub fn all() -> Self {
        Self::default()
    }

    /// Passes over the first `skip` records.
    pub fn skip(self, skip: u64) -> Self {
        Self { skip, ..self }
    }

    /// Takes each record with this probability. A record's place and the seed alone decide, on every machine alike.
    pub fn sample(self, fraction: f64, seed: u64) -> Self {
        Self { sample: Some((fraction, seed)), ..self }
    }

    /// Stops after `limit` records have been taken.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Whether no further record can be chosen.
    pub fn is_complete(&self) -> bool {
        self.limit == Some(0)
    }

    /// Whether the next record is chosen.
    #[inline]
    pub fn admits_next(&mut self) -> bool {
        let place = self.seen;
        self.seen += 1;
        let is_drawn = |(fraction, seed)| ((mix(mix(seed) ^ place) >> 11) as f64) < fraction * (1u64 << 53) as f64;
        let is_chosen = place >= self.skip && !self.is_complete() && self.sample.is_none_or(is_drawn);
        self.limit = self.limit.map(|limit| limit - u64::from(is_chosen));
        is_chosen
    }

    /// Lets another record take the place of a chosen one that was damaged.
    pub(super) fn refund(&mut self) {
        self.limit = self.limit.map(|limit| limit + 1);
    }
}

/// One step of SplitMix64. It is spelled out so that no update of a library changes whose records a seed draws.
fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
