//! What glibc's allocator has handed out, which is the one measure that C and Rust share.

/// `struct mallinfo2`.
#[repr(C)]
struct Statistics {
    before: [usize; 4],
    /// `hblkhd`
    mapped: usize,
    between: [usize; 2],
    /// `uordblks`
    in_use: usize,
    after: [usize; 2],
}

// SAFETY: this is the function's signature in glibc, and it has no preconditions.
unsafe extern "C" {
    safe fn mallinfo2() -> Statistics;
}

/// The bytes of all live blocks, with the allocator's headers and padding.
pub fn in_use() -> usize {
    let heap = mallinfo2();
    heap.in_use + heap.mapped
}
