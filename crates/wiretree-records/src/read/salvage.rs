//! What becomes of damage when a stream is salvaged.
//!
//! A record that is damaged inside can be skipped if its length is sound. A checksum or a line end shows that. A bare
//! length shows it only by what follows: after a wrong one comes noise, and noise often parses as an empty message.

use wiretree::reflect::DynamicMessage;

use super::Notice;
use super::sample::is_mostly_unknown;
use crate::{Error, Framing, Layout};

/// After more bare lengths in a row than this that lead to no message, the reader has lost its place.
const LONGEST_DOUBTFUL_RUN: u64 = 8;

pub struct Salvage {
    has_bare_lengths: bool,
    /// The first error since the last good record, and how many records have had one.
    run: Option<(Error, u64)>,
    skipped: u64,
}

impl Salvage {
    pub fn new(layout: Layout) -> Self {
        let is_bare = matches!(layout.framing, Framing::Delimited | Framing::U32be | Framing::U32le);
        Self { has_bare_lengths: is_bare && layout.has_frames(), run: None, skipped: 0 }
    }

    /// Notes a damaged record, and says whether to go on.
    pub fn skip(&mut self, error: Error) -> bool {
        let (_, length) = self.run.get_or_insert((error, 0));
        *length += 1;
        !self.has_bare_lengths || *length <= LONGEST_DOUBTFUL_RUN
    }

    /// Whether a record that parsed can be believed. `is_typed` says that its fields should be known.
    pub fn accept(&mut self, message: &DynamicMessage, is_typed: bool, notify: impl FnMut(Notice)) -> bool {
        let may_be_noise = || message.serialized_size() == 0 || (is_typed && is_mostly_unknown(message));
        if self.run.is_some() && self.has_bare_lengths && may_be_noise() {
            return false;
        }
        self.confirm_run(notify);
        true
    }

    fn confirm_run(&mut self, mut notify: impl FnMut(Notice)) {
        let Some((first, length)) = self.run.take() else { return };
        if self.skipped == 0 {
            notify(Notice::FirstSkipped(first));
        }
        self.skipped += length;
    }

    /// Ends the stream, at its end if `is_at_end`. Without any good record, nothing is salvaged and the damage is an error.
    pub fn finish(
        &mut self,
        mut damage: Option<Error>,
        is_at_end: bool,
        has_good_record: bool,
        mut notify: impl FnMut(Notice),
    ) -> Result<(), Error> {
        if !has_good_record || (self.has_bare_lengths && !is_at_end) {
            damage = self.run.take().map(|(first, _)| first).or(damage);
        }
        if !has_good_record {
            return damage.map_or(Ok(()), Err);
        }
        self.confirm_run(&mut notify);
        if self.skipped > 0 {
            notify(Notice::Skipped { records: std::mem::take(&mut self.skipped) });
        }
        damage.into_iter().map(Notice::Stopped).for_each(notify);
        Ok(())
    }
}
