//! The strings and bytes that a draft owns, each in the space of one pointer.
//!
//! The low bits of the pointer say which of three forms a value has:
//!
//! | Low bits | Form | Holds |
//! |---|---|---|
//! | `x1` | inline | up to seven bytes in the pointer itself, beside a byte with their length |
//! | `00` | copied | a block with a [`CopiedHead`], and then the bytes |
//! | `10` | buffer | a [`Buffer`]: bytes that were moved in, are long, or are edited in place |

#![allow(unsafe_code)]

use std::{mem::ManuallyDrop, num::NonZero, ops::Range, ptr::NonNull, slice, str};

use bytes::Bytes;

use super::block::{self, Counted};
use crate::engine::{View, handle::Count, index::Document};

const INLINE: usize = 0b01;
const BUFFER: usize = 0b10;
/// In an inline value, the bit that says that it is UTF-8. Its length is in the bits above.
const INLINE_TEXT: usize = 0b10;
const MAX_INLINE: usize = size_of::<usize>() - 1;

/// A longer value is shared with the input that it was parsed from, and a shorter one is copied out of it.
pub(super) const MAX_COPIED: usize = 4096;

/// Shorter `Bytes` are copied. That takes less room than holding them, and they may be a slice of a long buffer.
const MIN_MOVED: usize = 64;

/// A string or bytes value. It knows for itself whether it is UTF-8, whichever field it is put in.
#[repr(transparent)]
pub struct Blob(NonNull<u8>);

// SAFETY: what a blob shares is immutable, and its counts are atomic.
unsafe impl Send for Blob {}
// SAFETY: as above.
unsafe impl Sync for Blob {}

#[repr(C)]
struct CopiedHead {
    count: Count,
    len: u32,
    is_text: bool,
}

#[derive(Clone)]
enum Buffer {
    Text(String),
    Bytes(Vec<u8>),
    /// A range of `whole`, which is UTF-8 if `is_text` says so.
    Shared {
        whole: Bytes,
        range: Range<usize>,
        is_text: bool,
    },
    Repaired(Repaired),
    /// A repaired string that was lent out as text. It stands for the exact bytes for as long as that is unchanged.
    Lent(Box<Repaired>, String),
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

    #[cold]
    fn view_as_edited<'a>(&'a self, text: &'a str) -> View<'a> {
        if text == self.text() { View::Repaired(self) } else { View::Text(text) }
    }

    fn for_each_allocation(&self, mut add: impl FnMut(*const u8, usize)) {
        add(self.bytes.as_ptr(), self.bytes.len());
        add(self.text.as_ptr(), self.text.len());
    }
}

/// Up to seven bytes as a little-endian number. Loads that overlap take the place of a loop.
#[inline(always)]
pub(super) fn pack(bytes: &[u8]) -> u64 {
    let byte = |at: usize| u64::from(bytes[at]) << (8 * at);
    match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((first, last)) => {
            u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (bytes.len() - 4))
        }
        None if bytes.is_empty() => 0,
        None => byte(0) | byte(bytes.len() / 2) | byte(bytes.len() - 1),
    }
}

/// Most strings are short enough for two stores that overlap, which spares a call.
///
/// # Safety
///
/// `to` has room for the bytes.
#[inline(always)]
unsafe fn copy_bytes(bytes: &[u8], to: NonNull<u8>) {
    let (from, len) = (NonNull::from(bytes).cast::<u8>(), bytes.len());
    // SAFETY: each copy lies within the first `len` bytes.
    unsafe {
        let ends = |size| [0, len - size].map(|at| to.add(at).copy_from_nonoverlapping(from.add(at), size));
        match len {
            8..16 => _ = ends(8),
            16..=32 => _ = ends(16),
            _ => to.copy_from_nonoverlapping(from, len),
        }
    }
}

/// Making.
impl Blob {
    #[inline(always)]
    pub(crate) fn from_text(text: &str) -> Self {
        // SAFETY: a `str` is UTF-8.
        unsafe { Self::copy(text.as_bytes(), true) }
    }

    #[inline(always)]
    pub(crate) fn from_slice(bytes: &[u8]) -> Self {
        // SAFETY: nothing is claimed of the bytes.
        unsafe { Self::copy(bytes, false) }
    }

    pub(crate) fn from_bytes(bytes: Bytes) -> Self {
        if bytes.len() < MIN_MOVED {
            return Self::from_slice(&bytes);
        }
        Self::from_buffer(Buffer::Shared { range: 0..bytes.len(), whole: bytes, is_text: false })
    }

    /// A copy of a string or bytes value.
    #[inline]
    pub(super) fn from_view(view: View<'_>) -> Self {
        match view {
            View::Text(text) => Self::from_text(text),
            View::Repaired(repaired) => Self::from_buffer(Buffer::Repaired(repaired.clone())),
            _ => Self::from_slice(view.bytes().unwrap_or_default()),
        }
    }

    /// A string or bytes value of `document`.
    #[inline]
    pub(super) fn from_parsed(view: View<'_>, document: &Document) -> Self {
        match view.bytes().filter(|bytes| bytes.len() > MAX_COPIED).and_then(|bytes| document.locate(bytes)) {
            Some(range) => {
                let (whole, is_text) = (document.input().clone(), matches!(view, View::Text(_)));
                Self::from_buffer(Buffer::Shared { whole, range, is_text })
            }
            None => Self::from_view(view),
        }
    }

    /// # Safety
    ///
    /// If `is_text` is set, the bytes are UTF-8.
    #[inline(never)]
    unsafe fn copy(bytes: &[u8], is_text: bool) -> Self {
        let len = bytes.len();
        if len <= MAX_INLINE {
            let packed = pack(bytes) as usize;
            let content = if cfg!(target_endian = "little") { packed << 8 } else { packed.swap_bytes() };
            let address = const { NonZero::new(INLINE).unwrap() } | (usize::from(is_text) * INLINE_TEXT) | len << 2;
            return Self(NonNull::without_provenance(address | content));
        }
        if len > MAX_COPIED {
            // SAFETY: by the contract.
            return unsafe { Self::copy_long(bytes, is_text) };
        }
        block::allocate_with(
            size_of::<CopiedHead>() + len,
            #[inline(always)]
            move |block| {
                // SAFETY: the block is new, and has room for the head and the bytes.
                unsafe {
                    block.cast().write(CopiedHead { count: Count::one(), len: len as u32, is_text });
                    copy_bytes(bytes, block.add(size_of::<CopiedHead>()));
                }
                Self(block)
            },
        )
    }

    /// # Safety
    ///
    /// As for [`Self::copy`].
    #[cold]
    unsafe fn copy_long(bytes: &[u8], is_text: bool) -> Self {
        Self::from_buffer(match is_text {
            // SAFETY: by the contract.
            true => Buffer::Text(unsafe { str::from_utf8_unchecked(bytes) }.into()),
            false => Buffer::Bytes(bytes.into()),
        })
    }

    #[inline(never)]
    fn from_buffer(buffer: Buffer) -> Self {
        Self(Counted::new(buffer).into_raw().map_addr(|address| address | BUFFER))
    }

    /// The same bytes, readable as a string.
    pub(crate) fn into_text(mut self) -> Self {
        let View::Bytes(bytes) = self.view() else { return self };
        match simdutf8::basic::from_utf8(bytes) {
            Err(_) => Self::from_buffer(Buffer::Repaired(Repaired::new(bytes))),
            Ok(text) if !matches!(self.buffer(), Some(Buffer::Shared { .. })) => Self::from_text(text),
            Ok(_) => {
                if let Some(Buffer::Shared { is_text, .. }) = self.buffer_mut() {
                    *is_text = true;
                }
                self
            }
        }
    }

    /// A copy that keeps no larger buffer alive.
    pub(super) fn detach(&self) -> Self {
        if let Some(Buffer::Shared { .. }) = self.buffer() { Self::from_view(self.view()) } else { self.clone() }
    }
}

/// Reading and editing.
impl Blob {
    #[inline(always)]
    fn has_bits(&self, bits: usize) -> bool {
        self.0.addr().get() & bits != 0
    }

    /// The buffer, without a count of its own.
    #[inline(always)]
    fn counted(&self) -> Option<ManuallyDrop<Counted<Buffer>>> {
        // SAFETY: with these low bits, the rest is the pointer that `from_buffer` took.
        (!self.has_bits(INLINE) && self.has_bits(BUFFER))
            .then(|| ManuallyDrop::new(unsafe { Counted::from_raw(self.0.byte_sub(BUFFER)) }))
    }

    #[inline(always)]
    fn buffer(&self) -> Option<&Buffer> {
        // SAFETY: this blob's count keeps the buffer alive.
        self.counted().map(|buffer| unsafe { NonNull::from(&**buffer).as_ref() })
    }

    fn buffer_mut(&mut self) -> Option<&mut Buffer> {
        let mut counted = self.counted()?;
        let buffer: *mut Buffer = counted.make_mut();
        self.0 = ManuallyDrop::into_inner(counted).into_raw().map_addr(|address| address | BUFFER);
        // SAFETY: this blob now has the only count on the buffer.
        Some(unsafe { &mut *buffer })
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        let (start, len, is_text) = if self.has_bits(INLINE) {
            let start = NonNull::from(self).cast::<u8>();
            // SAFETY: the content lies beside the lowest byte of the address.
            let start = unsafe { start.add(cfg!(target_endian = "little").into()) };
            (start, (self.0.addr().get() & 0xff) >> 2, self.has_bits(INLINE_TEXT))
        } else if let Some(buffer) = self.buffer() {
            return buffer.view();
        } else {
            let head = self.0.cast::<CopiedHead>();
            // SAFETY: it is the block that `copy` wrote.
            unsafe { (head.add(1).cast(), head.as_ref().len as usize, head.as_ref().is_text) }
        };
        // SAFETY: the bytes live as long as this blob, and are UTF-8 if `copy` was told so.
        unsafe { view_of(slice::from_raw_parts(start.as_ptr(), len), is_text) }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        self.view().bytes().unwrap_or_default()
    }

    /// A copy of its bytes, with their number, if they are in the pointer itself.
    #[inline(always)]
    pub(in crate::engine) fn as_inline(&self) -> Option<([u8; size_of::<usize>()], usize)> {
        let address = self.0.addr().get();
        let content = if cfg!(target_endian = "little") { address >> 8 } else { address };
        self.has_bits(INLINE).then(|| (content.to_ne_bytes(), address >> 2 & MAX_INLINE))
    }

    #[inline(always)]
    pub(in crate::engine) fn is_empty(&self) -> bool {
        self.as_inline().map_or_else(|| self.buffer().is_some() && self.bytes().is_empty(), |(_, len)| len == 0)
    }

    /// The value as a string to edit in place. Bytes that are not UTF-8 become U+FFFD once it is changed.
    pub(crate) fn string_mut(&mut self) -> &mut String {
        if !matches!(self.buffer(), Some(Buffer::Text(_) | Buffer::Lent(..))) {
            *self = Self::from_buffer(match self.view() {
                View::Repaired(repaired) => Buffer::Lent(Box::new(repaired.clone()), repaired.text().into()),
                _ => Buffer::Text(String::from_utf8_lossy(self.bytes()).into()),
            });
        }
        match self.buffer_mut() {
            Some(Buffer::Text(text) | Buffer::Lent(_, text)) => text,
            _ => unreachable!("it was just made one of these"),
        }
    }

    /// The value as a vector to edit in place.
    pub(crate) fn vec_mut(&mut self) -> &mut Vec<u8> {
        if !matches!(self.buffer(), Some(Buffer::Bytes(_))) {
            *self = Self::from_buffer(Buffer::Bytes(self.bytes().into()));
        }
        if let Some(Buffer::Bytes(bytes)) = self.buffer_mut() { bytes } else { unreachable!("it was just made one") }
    }

    /// Calls `add` with the start and size of each piece of memory that it keeps alive.
    pub(super) fn for_each_allocation(&self, mut add: impl FnMut(*const u8, usize)) {
        let Some(buffer) = self.buffer() else {
            if !self.has_bits(INLINE) {
                add(self.0.as_ptr(), (size_of::<CopiedHead>() + self.bytes().len()).next_multiple_of(8));
            }
            return;
        };
        add(self.0.as_ptr().wrapping_sub(BUFFER), Counted::<Buffer>::SIZE);
        match buffer {
            Buffer::Text(text) => add(text.as_ptr(), text.capacity()),
            Buffer::Bytes(bytes) => add(bytes.as_ptr(), bytes.capacity()),
            Buffer::Shared { whole, .. } => add(whole.as_ptr(), whole.len()),
            Buffer::Repaired(repaired) => repaired.for_each_allocation(add),
            Buffer::Lent(repaired, text) => {
                add((&raw const **repaired).cast(), size_of::<Repaired>());
                add(text.as_ptr(), text.capacity());
                repaired.for_each_allocation(add);
            }
        }
    }

    /// An owner of `part`, if that lies in memory which this blob shares with its clones.
    pub(super) fn share(&self, part: &[u8]) -> Option<Bytes> {
        let (own, wanted) = (self.bytes().as_ptr_range(), part.as_ptr_range());
        if self.has_bits(INLINE) || wanted.start < own.start || own.end < wanted.end {
            return None;
        }
        Some(match self.buffer() {
            Some(Buffer::Shared { whole, .. }) => whole.slice_ref(part),
            _ => Bytes::from_owner(self.clone()).slice_ref(part),
        })
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

impl Buffer {
    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Self::Text(text) => View::Text(text),
            Self::Bytes(bytes) => View::Bytes(bytes),
            // SAFETY: `is_text` is set only for bytes that came from a `str` or were validated.
            Self::Shared { whole, range, is_text } => unsafe { view_of(&whole[range.clone()], *is_text) },
            Self::Repaired(repaired) => View::Repaired(repaired),
            Self::Lent(repaired, text) => repaired.view_as_edited(text),
        }
    }
}

/// # Safety
///
/// If `is_text` is set, the bytes are UTF-8.
#[inline(always)]
unsafe fn view_of(bytes: &[u8], is_text: bool) -> View<'_> {
    // SAFETY: by the contract.
    if is_text { View::Text(unsafe { str::from_utf8_unchecked(bytes) }) } else { View::Bytes(bytes) }
}

impl Clone for Blob {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(buffer) = self.counted() {
            Counted::clone(&buffer).into_raw();
        } else if !self.has_bits(INLINE) {
            // SAFETY: it is the block that `copy` wrote.
            unsafe { self.0.cast::<CopiedHead>().as_ref() }.count.increment();
        }
        Self(self.0)
    }
}

impl Drop for Blob {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.has_bits(INLINE) {
            release(ManuallyDrop::new(Self(self.0)));
        }
    }
}

/// Gives up the count of a blob that is not inline.
#[inline(never)]
fn release(blob: ManuallyDrop<Blob>) {
    #[inline(never)]
    fn release_buffer(buffer: ManuallyDrop<Counted<Buffer>>) {
        drop(ManuallyDrop::into_inner(buffer));
    }
    if let Some(buffer) = blob.counted() {
        return release_buffer(buffer);
    }
    let head = blob.0.cast::<CopiedHead>();
    // SAFETY: it is the block that `copy` wrote, and the last holder frees it.
    unsafe {
        if head.as_ref().count.decrement() {
            block::free(blob.0, size_of::<CopiedHead>() + head.as_ref().len as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_keeps_its_bytes_and_knows_whether_they_are_text() {
        for len in (0..20).chain([MIN_MOVED, MAX_COPIED, MAX_COPIED + 1]) {
            let text: String = ('a'..='z').cycle().take(len).collect();
            let moved = Blob::from_bytes(text.clone().into());
            for blob in [Blob::from_slice(text.as_bytes()), moved] {
                let mut string = blob.clone().into_text();
                assert_eq!((blob.bytes(), blob.view().text()), (text.as_bytes(), None));
                assert_eq!(string.view().text(), Some(&text[..]));

                let before = string.clone();
                string.string_mut().push('!');
                assert_eq!((before.bytes(), string.bytes()), (text.as_bytes(), format!("{text}!").as_bytes()));
            }
        }
    }
}
