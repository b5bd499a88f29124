//! Replacing some fields in the bytes of a message, without decoding the others.

use crate::{
    engine::TableField,
    wire::{read, varint},
};

/// A part of the patched message.
pub(in crate::engine) enum Part<'a> {
    /// Whole fields, as they were.
    Kept(&'a [u8]),
    /// The place of a field's new value.
    Changed(&'a TableField),
}

/// Folds over the parts of `original` once the `changed` fields, by ascending number, are replaced.
///
/// Every occurrence of such a field is left out. Its new value goes before the first kept field with a higher number,
/// so fields that were in order stay in order.
#[inline(always)]
pub(in crate::engine) fn patch<'a, T>(
    original: &'a [u8],
    changed: &[&'a TableField],
    mut state: T,
    mut fold: impl FnMut(T, Part<'a>) -> T,
) -> T {
    let number_of = |field: Option<&&TableField>| field.map_or(0, |field| field.number);
    let candidates = number_of(changed.first())..=number_of(changed.last());
    let (mut unplaced, mut kept_from, mut at) = (changed, 0, 0);
    loop {
        // Past the end stands a field with a number above all, so that everything has one way out.
        let (number, next) = if at < original.len() { skip_field(original, at) } else { (u32::MAX, at) };
        let is_replaced =
            candidates.contains(&number) && changed.binary_search_by_key(&number, |field| field.number).is_ok();
        if is_replaced || next == at || unplaced.first().is_some_and(|field| field.number < number) {
            if kept_from < at {
                state = fold(state, Part::Kept(&original[kept_from..at]));
            }
            kept_from = if is_replaced { next } else { at };
            while let Some((field, later)) = unplaced.split_first().filter(|(field, _)| field.number < number)
                && !is_replaced
            {
                state = fold(state, Part::Changed(field));
                unplaced = later;
            }
            if next == at {
                return state;
            }
        }
        at = next;
    }
}

/// The number of the field at `at`, and the position after it.
#[inline(always)]
fn skip_field(fields: &[u8], at: usize) -> (u32, usize) {
    let quick = varint::read(fields, at).and_then(|(tag, at)| {
        let next = match tag & 7 {
            2 => varint::read(fields, at).map(|(len, at)| at + len as usize)?,
            0 => varint::read(fields, at)?.1,
            _ => return None,
        };
        Some(((tag >> 3) as u32, next))
    });
    quick.unwrap_or_else(|| skip_any_field(fields, at))
}

#[inline(never)]
fn skip_any_field(fields: &[u8], at: usize) -> (u32, usize) {
    let skipped = read::tag(fields, at)
        .and_then(|(tag, at)| Ok((tag.number, read::value(fields, at, tag, read::Nesting::UNLIMITED)?.1)));
    skipped.expect("it parsed before")
}
