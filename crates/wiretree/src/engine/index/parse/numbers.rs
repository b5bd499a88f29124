//! Lists of numbers, packed or not.

use super::{
    Indexer,
    window::{BLOCK, End, ValueWindow, Window, high_bits, part},
};
use crate::{
    engine::{
        Encoding,
        index::{List, Run},
        schema::ShortTag,
    },
    error::WireFault,
    wire::{WireType, read, varint},
};

/// Varints of one byte are widened this many at a time, whether or not there are so many.
const GROUP: usize = 8;

/// The bits of one number of that kind.
#[inline(always)]
pub(super) fn read_bits(kind: Encoding, input: &[u8], at: usize) -> Result<(u64, usize), WireFault> {
    match kind.wire_type() {
        WireType::Fixed32 => read::fixed(input, at).map(|(bytes, next)| (u32::from_le_bytes(bytes).into(), next)),
        WireType::Fixed64 => read::fixed(input, at).map(|(bytes, next)| (u64::from_le_bytes(bytes), next)),
        _ => read::varint(input, at).map(|(value, next)| (kind.bits_of_varint(value), next)),
    }
}

/// Each of these makes a list whose items are those of the shape that goes with the kind.
impl Indexer<'_> {
    /// A run of single numbers with one tag, and the position after it. The first is at `at`, where `window` starts.
    #[inline(always)]
    pub(super) fn unpacked(
        &mut self,
        kind: Encoding,
        tag: Option<ShortTag>,
        window: &ValueWindow,
        at: usize,
        end: End,
    ) -> Option<(List, usize)> {
        #[inline(always)]
        fn varint<T>(item: impl Fn(u64) -> T) -> impl Fn(&ValueWindow) -> Option<(T, usize)> {
            #[inline(always)]
            move |window| varint::read_padded(part(window, 0)).map(|(value, len)| (item(value), len))
        }
        match kind {
            Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32 => {
                self.singles(tag, window, at, end, |window| Some((u32::from_le_bytes(*part(window, 0)), 4)))
            }
            Encoding::Double | Encoding::Fixed64 | Encoding::Sfixed64 => {
                self.singles(tag, window, at, end, |window| Some((u64::from_le_bytes(*part(window, 0)), 8)))
            }
            Encoding::Bool => self.singles(tag, window, at, end, varint(|value| value != 0)),
            Encoding::Sint32 => self.singles(tag, window, at, end, varint(unzigzag32)),
            Encoding::Sint64 => self.singles(tag, window, at, end, varint(varint::unzigzag)),
            Encoding::Int64 | Encoding::Uint64 => self.singles(tag, window, at, end, varint(|value| value)),
            _ => self.singles(tag, window, at, end, varint(|value| value as u32)),
        }
    }

    #[inline(never)]
    fn singles<T: Copy>(
        &mut self,
        tag: Option<ShortTag>,
        window: &ValueWindow,
        at: usize,
        end: End,
        read: impl Fn(&ValueWindow) -> Option<(T, usize)>,
    ) -> Option<(List, usize)> {
        let (mut run, mut next, mut after_last) = (self.index.greedy_run(), Some((at, window)), None);
        while let Some((at, window)) = next
            && let Some((item, len)) = read(window)
            && at + len <= end.get()
        {
            self.index.push(&mut run, item);
            (next, after_last) = (tag.and_then(|tag| self.windows.again(tag, at + len, end)), Some(at + len));
        }
        Some(self.index.close(run)).zip(after_last)
    }

    /// A packed list, or `None` if the bytes from `start` to `end` are not whole elements.
    #[inline(always)]
    pub(super) fn packed(&mut self, kind: Encoding, start: usize, end: End) -> Option<List> {
        match kind {
            Encoding::Float | Encoding::Fixed32 | Encoding::Sfixed32 => self.fixed(start, end, u32::from_le_bytes),
            Encoding::Double | Encoding::Fixed64 | Encoding::Sfixed64 => self.fixed(start, end, u64::from_le_bytes),
            Encoding::Bool => self.varints(start, end, |value| value != 0),
            Encoding::Sint32 => self.varints(start, end, unzigzag32),
            Encoding::Sint64 => self.varints(start, end, varint::unzigzag),
            Encoding::Int64 | Encoding::Uint64 => self.varints(start, end, |value| value),
            _ => self.varints(start, end, |value| value as u32),
        }
    }

    #[inline(never)]
    fn fixed<T: Copy, const N: usize>(&mut self, start: usize, end: End, item: impl Fn([u8; N]) -> T) -> Option<List> {
        let (elements, []) = self.input[start..end.get()].as_chunks() else { return None };
        let mut run = self.index.run(elements.len());
        run.fill(elements.iter().copied().map(item));
        Some(run.finish())
    }

    /// Most real lists are short, and are read here with no loop over blocks and no counting.
    #[inline(never)]
    fn varints<T: Copy>(&mut self, start: usize, end: End, item: impl Fn(u64) -> T + Copy) -> Option<List> {
        let len = end.get() - start;
        if len <= GROUP
            && let Some(window) = self.windows.before(start, end)
            && let Some(mut run) = self.index.run_in_room(GROUP)
        {
            let going_on = high_bits(part(window, 0)) & first_bits(len);
            if going_on == 0 {
                run.push_some(part::<GROUP>(window, 0).map(|byte| item(byte.into())), len);
            } else if unpack_mixed(window, going_on, len, &mut run, item) != Some(len) {
                return None;
            }
            return Some(self.index.close(run));
        }
        self.many_varints(start, end, item)
    }

    /// Finds the ends of all varints in a block at once. No value then waits for the length of the one before it.
    #[inline(never)]
    fn many_varints<T: Copy>(&mut self, mut at: usize, end: End, item: impl Fn(u64) -> T + Copy) -> Option<List> {
        // Counting is spared if the room for one element a byte is there anyway.
        let mut run = match self.index.run_in_room(end.get() - at + GROUP) {
            Some(run) => run,
            None => self.index.run(count_varints(&self.input[at..end.get()]) + GROUP),
        };
        while let Some(window) = self.windows.before(at, end) {
            let len = BLOCK.min(end.get() - at);
            let going_on = high_bits(part(window, 0)) & first_bits(len);
            if going_on != 0 {
                at += unpack_mixed(window, going_on, len, &mut run, item)?;
                continue;
            }
            for from in (0..len).step_by(GROUP) {
                run.push_some(part::<GROUP>(window, from).map(|byte| item(byte.into())), len - from);
            }
            at += len;
        }
        Some(self.index.close(run))
    }
}

#[inline(always)]
fn unzigzag32(varint: u64) -> u32 {
    Encoding::Sint32.bits_of_varint(varint) as u32
}

#[inline(always)]
fn first_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// Appends the varints that end within `len` bytes, and gives their length, unless there are none or one is too long.
#[inline(always)]
fn unpack_mixed<T: Copy>(
    window: &Window,
    going_on: u32,
    len: usize,
    run: &mut Run<'_, T>,
    item: impl Fn(u64) -> T,
) -> Option<usize> {
    let ends = first_bits(len) & !going_on;
    if going_on & going_on << 1 == 0 {
        unpack(window, ends, run, |bytes, _| Some(item(varint::of_short(*part(bytes, 0)))))
    } else {
        unpack(window, ends, run, |bytes, len| varint::of_len(bytes, len).map(&item))
    }
}

/// The same, for the varints whose last bytes are marked in `ends`.
#[inline(always)]
fn unpack<T: Copy>(
    window: &Window,
    mut ends: u32,
    run: &mut Run<'_, T>,
    decode: impl Fn(&[u8; varint::MAX_LEN], usize) -> Option<T>,
) -> Option<usize> {
    let mut from = 0;
    while ends != 0 {
        let to = ends.trailing_zeros() as usize + 1;
        run.push_some([decode(part(window, from), to - from)?], 1);
        (from, ends) = (to, ends & (ends - 1));
    }
    (from != 0).then_some(from)
}

#[inline(never)]
fn count_varints(bytes: &[u8]) -> usize {
    // Sums that fit in a byte are made many at a time.
    let going_on = |chunk: &[u8]| usize::from(chunk.iter().map(|byte| byte >> 7).fold(0, u8::wrapping_add));
    bytes.len() - bytes.chunks(224).map(going_on).sum::<usize>()
}
