//! Between a generated writer and the [`Fields`] in it. With casts, a writer needs no methods of its own for that, each of
//! which would add to the time that a schema takes to compile.

#![allow(unsafe_code)]

use std::{mem::ManuallyDrop, ptr};

use super::Fields;

/// A generated writer.
///
/// # Safety
///
/// The type is a `repr(transparent)` struct around a `Fields<'a>`, with no invariant of its own. The runtime's macro
/// implements this for structs that it defines itself.
pub unsafe trait WrapsFields<'a>: Sized {}

#[inline(always)]
pub(super) fn wrap<'a, W: WrapsFields<'a>>(fields: Fields<'a>) -> W {
    // SAFETY: a writer is its fields, and those that are read are not dropped.
    unsafe { ptr::from_ref(&ManuallyDrop::new(fields)).cast::<W>().read() }
}

#[inline(always)]
pub(super) fn fields_of<'a, 'w, W: WrapsFields<'a>>(writer: &'w mut W) -> &'w mut Fields<'a> {
    // SAFETY: a writer is its fields.
    unsafe { &mut *ptr::from_mut(writer).cast() }
}
