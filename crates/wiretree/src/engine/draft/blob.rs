//! The strings and bytes that a draft owns.

#![allow(unsafe_code)]

use std::{borrow::Borrow, cmp::Ordering, str};

use bytes::Bytes;

use crate::engine::{View, index::Record};

/// As much as fits beside the other variants. It takes a UUID.
const INLINE: usize = 37;

/// A string or bytes value. It knows for itself whether it is UTF-8, whichever field it is put in.
#[derive(Clone)]
pub struct Blob(Repr);

#[derive(Clone)]
enum Repr {
    Inline { is_text: bool, len: u8, bytes: [u8; INLINE] },
    Shared { is_text: bool, bytes: Bytes },
    Repaired(Box<Repaired>),
}

/// A string that is not UTF-8: its exact bytes, and the text that shows U+FFFD in their place.
#[derive(Clone)]
pub struct Repaired {
    bytes: Box<[u8]>,
    text: Box<str>,
}

impl Repaired {
    pub(in crate::engine) fn new(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), text: String::from_utf8_lossy(bytes).into() }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}

impl Blob {
    #[inline]
    fn copy(source: &[u8], is_text: bool, share: impl FnOnce(&[u8]) -> Bytes) -> Self {
        if source.len() > INLINE {
            return Self(Repr::Shared { is_text, bytes: share(source) });
        }
        let mut bytes = [0; INLINE];
        bytes[..source.len()].copy_from_slice(source);
        Self(Repr::Inline { is_text, len: source.len() as u8, bytes })
    }

    #[inline]
    pub(crate) fn from_text(text: &str) -> Self {
        Self::copy(text.as_bytes(), true, Bytes::copy_from_slice)
    }

    #[inline]
    pub(crate) fn from_slice(bytes: &[u8]) -> Self {
        Self::copy(bytes, false, Bytes::copy_from_slice)
    }

    #[inline]
    pub(crate) fn from_bytes(bytes: Bytes) -> Self {
        Self(Repr::Shared { is_text: false, bytes })
    }

    /// The value of a string or bytes field of a parsed message, sharing its input if it is long.
    pub(crate) fn from_parsed(view: View<'_>, record: Record<'_>) -> Self {
        match view {
            View::Repaired(repaired) => Self(Repr::Repaired(Box::new(repaired.clone()))),
            _ => {
                Self::copy(view.bytes().unwrap_or_default(), matches!(view, View::Text(_)), |bytes| record.share(bytes))
            }
        }
    }

    /// A copy that keeps no larger buffer alive.
    pub(crate) fn detach(&self) -> Self {
        match &self.0 {
            Repr::Shared { is_text, bytes } => Self::copy(bytes, *is_text, Bytes::copy_from_slice),
            _ => self.clone(),
        }
    }

    pub(crate) fn is_inline(&self) -> bool {
        matches!(self.0, Repr::Inline { .. })
    }

    #[inline(always)]
    pub(crate) fn is_text(&self) -> bool {
        !matches!(self.0, Repr::Inline { is_text: false, .. } | Repr::Shared { is_text: false, .. })
    }

    /// The same bytes, readable as a string.
    pub(crate) fn into_text(mut self) -> Self {
        if simdutf8::basic::from_utf8(self.bytes()).is_err() {
            return Self(Repr::Repaired(Box::new(Repaired::new(self.bytes()))));
        }
        if let Repr::Inline { is_text, .. } | Repr::Shared { is_text, .. } = &mut self.0 {
            *is_text = true;
        }
        self
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.0 {
            Repr::Inline { len, bytes, .. } => &bytes[..usize::from(*len)],
            Repr::Shared { bytes, .. } => bytes,
            Repr::Repaired(repaired) => repaired.bytes(),
        }
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        match &self.0 {
            Repr::Repaired(repaired) => View::Repaired(repaired),
            Repr::Inline { is_text: true, .. } | Repr::Shared { is_text: true, .. } => {
                // SAFETY: `is_text` is set only for bytes that came from a `str` or were validated.
                View::Text(unsafe { str::from_utf8_unchecked(self.bytes()) })
            }
            _ => View::Bytes(self.bytes()),
        }
    }
}

impl Borrow<[u8]> for Blob {
    fn borrow(&self) -> &[u8] {
        self.bytes()
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Eq for Blob {}

impl PartialOrd for Blob {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Blob {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.bytes().cmp(other.bytes())
    }
}
