//! Taking bytes without a copy where that is possible.

use bytes::{Bytes, BytesMut};

/// Bytes that a message can keep. An owned buffer is moved, and a reference is copied. A setter also copies an owned
/// buffer of under 64 bytes.
pub trait IntoBytes: Sized {
    /// The bytes, owned.
    fn into_bytes(self) -> Bytes;

    /// The bytes, if taking them would copy them anyway.
    #[doc(hidden)]
    #[inline]
    fn borrowed(&self) -> Option<&[u8]> {
        None
    }
}

macro_rules! moved {
    ($($buffer:ty),*) => {$(
        impl IntoBytes for $buffer {
            #[inline]
            fn into_bytes(self) -> Bytes {
                self.into()
            }
        }
    )*};
}

moved!(Bytes, BytesMut, Box<[u8]>);

/// A vector that is mostly spare room gives that back, since the message would keep it for nothing.
impl IntoBytes for Vec<u8> {
    #[inline]
    fn into_bytes(mut self) -> Bytes {
        if self.capacity() - self.len() > self.len().max(512) {
            self.shrink_to_fit();
        }
        self.into()
    }
}

impl IntoBytes for String {
    #[inline]
    fn into_bytes(self) -> Bytes {
        IntoBytes::into_bytes(Vec::from(self))
    }
}

impl<T: AsRef<[u8]> + ?Sized> IntoBytes for &T {
    #[inline]
    fn into_bytes(self) -> Bytes {
        Bytes::copy_from_slice(self.as_ref())
    }

    #[inline]
    fn borrowed(&self) -> Option<&[u8]> {
        Some((*self).as_ref())
    }
}

impl<const N: usize> IntoBytes for [u8; N] {
    #[inline]
    fn into_bytes(self) -> Bytes {
        Bytes::copy_from_slice(&self)
    }

    #[inline]
    fn borrowed(&self) -> Option<&[u8]> {
        Some(self)
    }
}
