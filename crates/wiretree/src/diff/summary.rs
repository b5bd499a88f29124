use std::{
    fmt,
    io::{self, BufRead},
};

use super::tolerance::{Tolerance, are_close};
use crate::reflect::{Value, ValueList};

/// The longest values that are shown in full, or for numbers compared one by one.
const SHORT_BYTES: usize = 64;
const SHORT_STRING: usize = 256;
const SHORT_LIST: usize = 32;

/// How two long sequences differ, counted in bytes or in elements. It prints as in a [`Change`](super::Change).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The length of the first.
    pub before_len: usize,
    /// The length of the second.
    pub after_len: usize,
    /// How many positions differ or are in only one of them. If that is fewer, as after an insertion, the length of the
    /// stretch between their common start and their common end.
    pub differing: usize,
    /// The first position at which they differ.
    pub first: usize,
    unit: &'static str,
}

impl Summary {
    /// Compares two streams of bytes position by position, a buffer at a time. If they are equal, `differing` is 0.
    ///
    /// ```
    /// let summary = wiretree::diff::Summary::of_streams(&b"weights"[..], &b"heights"[..])?;
    /// assert_eq!(summary.to_string(), "1 of 7 bytes differs, first at 0");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If reading either one fails.
    pub fn of_streams(mut before: impl BufRead, mut after: impl BufRead) -> io::Result<Self> {
        let (mut shorter, mut differing, mut first) = (0, 0, None);
        loop {
            let (a, b) = (before.fill_buf()?, after.fill_buf()?);
            let len @ 1.. = a.len().min(b.len()) else { break };
            if a[..len] != b[..len] {
                let piece = Self::of(a[..len].iter(), b[..len].iter(), "bytes", |a, b| a == b);
                differing += piece.differing;
                first.get_or_insert(shorter + piece.first);
            }
            before.consume(len);
            after.consume(len);
            shorter += len;
        }
        let before_len = shorter + io::copy(&mut before, &mut io::sink())? as usize;
        let after_len = shorter + io::copy(&mut after, &mut io::sink())? as usize;
        differing += before_len.abs_diff(after_len);
        Ok(Self { before_len, after_len, differing, first: first.unwrap_or(shorter), unit: "bytes" })
    }

    /// For two values that differ, if they are long strings or bytes.
    pub(super) fn of_blobs([before, after]: [Value<'_>; 2]) -> Option<Self> {
        let short = if before.as_str().and(after.as_str()).is_some() { SHORT_STRING } else { SHORT_BYTES };
        let (before, after) = (before.blob()?, after.blob()?);
        (before.len().max(after.len()) > short).then(|| Self::of(before.iter(), after.iter(), "bytes", |a, b| a == b))
    }

    /// For two lists of numbers, if they are long.
    pub(super) fn of_numbers([before, after]: [ValueList<'_>; 2], tolerance: Option<Tolerance>) -> Option<Self> {
        let is_equal = |a, b| are_close(a, b, tolerance);
        (before.len().max(after.len()) > SHORT_LIST).then(|| Self::of(before.iter(), after.iter(), "values", is_equal))
    }

    fn of<I>(before: I, after: I, unit: &'static str, is_equal: impl Fn(I::Item, I::Item) -> bool) -> Self
    where
        I: DoubleEndedIterator<Item: Copy> + ExactSizeIterator + Clone,
    {
        let (before_len, after_len) = (before.len(), after.len());
        let (shorter, longer) = (before_len.min(after_len), before_len.max(after_len));
        let mut pairs = before.clone().zip(after.clone());
        let first = pairs.position(|(a, b)| !is_equal(a, b)).unwrap_or(shorter);
        let in_place =
            usize::from(first < shorter) + pairs.filter(|&(a, b)| !is_equal(a, b)).count() + longer - shorter;
        let common_end =
            before.rev().zip(after.rev()).take(shorter - first).take_while(|&(a, b)| is_equal(a, b)).count();
        Self { before_len, after_len, differing: in_place.min(longer - first - common_end), first, unit }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { before_len, after_len, differing, first, unit } = *self;
        let verb = if differing == 1 { "differs" } else { "differ" };
        match before_len == after_len {
            true => write!(f, "{differing} of {after_len} {unit} {verb}, first at {first}"),
            false => write!(f, "{before_len} -> {after_len} {unit}, {differing} {verb}, first at {first}"),
        }
    }
}
