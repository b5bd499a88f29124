//! Casts between types that have the same layout.

use std::{any::TypeId, mem::ManuallyDrop, ptr, slice};

use super::Handle;
use crate::engine::Run;

/// A message or builder type.
///
/// # Safety
///
/// The type is a `repr(transparent)` struct around a [`Handle`], with no invariant of its own. The
/// runtime's macro implements this for structs that it defines itself.
pub unsafe trait Wrapper: Sized {
    /// The run that generated the type.
    const RUN: Option<&'static Run> = None;
}

/// Fails to compile unless `W` is laid out as a handle is.
#[inline(always)]
const fn assert_layout<W: Wrapper>() {
    const { assert!(size_of::<W>() == size_of::<Handle>() && align_of::<W>() == align_of::<Handle>()) }
}

#[inline(always)]
pub(crate) fn wrap<W: Wrapper>(handle: Handle) -> W {
    assert_layout::<W>();
    // SAFETY: a wrapper is a handle, and the one that is read is not dropped.
    unsafe { ptr::from_ref(&ManuallyDrop::new(handle)).cast::<W>().read() }
}

/// The handle in `value`, if that is a `W`. It lets generic code move a message that it could otherwise only clone.
#[inline(always)]
pub(crate) fn try_unwrap<W: Wrapper + 'static, T>(value: T) -> Result<Handle, T> {
    assert_layout::<W>();
    if typeid::of::<T>() != TypeId::of::<W>() {
        return Err(value);
    }
    // SAFETY: the value is a wrapper, and so a handle, and the one that is read is not dropped.
    Ok(unsafe { ptr::from_ref(&ManuallyDrop::new(value)).cast::<Handle>().read() })
}

#[inline(always)]
pub(crate) fn wrap_ref<W: Wrapper>(handle: &Handle) -> &W {
    &wrap_slice(slice::from_ref(handle))[0]
}

#[inline(always)]
pub(crate) fn wrap_mut<W: Wrapper>(handle: &mut Handle) -> &mut W {
    &mut wrap_slice_mut(slice::from_mut(handle))[0]
}

#[inline(always)]
pub(crate) fn wrap_slice<W: Wrapper>(handles: &[Handle]) -> &[W] {
    assert_layout::<W>();
    // SAFETY: a wrapper is a handle.
    unsafe { slice::from_raw_parts(handles.as_ptr().cast(), handles.len()) }
}

#[inline(always)]
pub(crate) fn wrap_slice_mut<W: Wrapper>(handles: &mut [Handle]) -> &mut [W] {
    assert_layout::<W>();
    // SAFETY: a wrapper is a handle, and any handle may be written in its place.
    unsafe { slice::from_raw_parts_mut(handles.as_mut_ptr().cast(), handles.len()) }
}

#[inline(always)]
pub(crate) fn handle_of<W: Wrapper>(wrapper: &W) -> &Handle {
    assert_layout::<W>();
    // SAFETY: a wrapper is a handle.
    unsafe { &*ptr::from_ref(wrapper).cast() }
}

#[inline(always)]
pub(crate) fn handle_mut<W: Wrapper>(wrapper: &mut W) -> &mut Handle {
    assert_layout::<W>();
    // SAFETY: a wrapper is a handle, and any handle may be written in its place.
    unsafe { &mut *ptr::from_mut(wrapper).cast() }
}

/// A number for which every bit pattern is valid.
///
/// # Safety
///
/// That is so, and the type has no padding.
pub(crate) unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($number:ty)*) => {$(
        // SAFETY: it is a primitive integer or float.
        unsafe impl Plain for $number {}
    )*};
}

plain!(u32 i32 f32 u64 i64 f64);

#[inline(always)]
pub(crate) fn cast_slice<A: Plain, B: Plain>(items: &[A]) -> &[B] {
    const { assert!(size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()) };
    // SAFETY: the layouts are the same, and all bits are valid for both.
    unsafe { slice::from_raw_parts(items.as_ptr().cast(), items.len()) }
}

#[inline(always)]
pub(crate) fn cast_slice_mut<A: Plain, B: Plain>(items: &mut [A]) -> &mut [B] {
    const { assert!(size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()) };
    // SAFETY: as above.
    unsafe { slice::from_raw_parts_mut(items.as_mut_ptr().cast(), items.len()) }
}

/// The part of a word that holds a 32-bit number.
#[inline(always)]
pub(crate) fn low_half(word: &u64) -> &u32 {
    // SAFETY: a word is two halves, each aligned.
    let halves = unsafe { &*ptr::from_ref(word).cast::<[u32; 2]>() };
    &halves[usize::from(cfg!(target_endian = "big"))]
}

#[inline(always)]
pub(crate) fn low_half_mut(word: &mut u64) -> &mut u32 {
    // SAFETY: as above, and all bits are valid for both.
    let halves = unsafe { &mut *ptr::from_mut(word).cast::<[u32; 2]>() };
    &mut halves[usize::from(cfg!(target_endian = "big"))]
}

/// The part of a word that holds a bool.
#[inline(always)]
pub(crate) fn as_bool_mut(word: &mut u64) -> &mut bool {
    *word = u64::from(*word != 0);
    // SAFETY: the word's lowest byte was just made 0 or 1.
    unsafe { &mut *ptr::from_mut(word).cast::<bool>().add(if cfg!(target_endian = "big") { 7 } else { 0 }) }
}
